//! A file of settings as paths of keys, each with its values.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::data::{DataNode, DataValue};

pub type KeyPaths<'a> = BTreeMap<Vec<&'a str>, KeyValues<'a>>;

/// The values under one path of keys. A list has several.
pub struct KeyValues<'a> {
    pub values: Vec<&'a str>,
    pub line: u32,
}

/// Items by their [`plain_key`].
pub type KeyedItems<'a> = FxHashSet<(String, &'a str)>;

pub fn flattened(tree: &DataNode) -> KeyPaths<'_> {
    let (mut paths, mut pending) = (KeyPaths::new(), vec![(Vec::new(), tree)]);
    while let Some((keys, node)) = pending.pop() {
        match &node.value {
            DataValue::Scalar(value) | DataValue::Literal(value) => {
                let empty = KeyValues { values: Vec::new(), line: node.line };
                paths.entry(keys).or_insert(empty).values.push(value);
            }
            DataValue::List(items) => {
                pending.extend(items.iter().rev().map(|it| (keys.clone(), it)))
            }
            DataValue::Map(entries) => {
                for (key, value) in entries.iter().rev() {
                    // An item of a list in a program has no key.
                    let own = Some(key.as_str()).filter(|key| !key.is_empty());
                    if !key.to_lowercase().ends_with("dependencies") {
                        pending.push((keys.iter().copied().chain(own).collect(), value));
                    }
                }
            }
        }
    }
    paths
}

/// The items that `other` does not have at the same place.
pub fn lacking<'a>(own: &KeyPaths<'a>, other: &KeyPaths<'a>) -> KeyedItems<'a> {
    let mut found = KeyedItems::default();
    for (keys, here) in own {
        let there = other.get(keys).map_or(&[][..], |it| &it.values);
        if here.values != there {
            let there: FxHashSet<_> = items(there).collect();
            let missing = items(&here.values).filter(|item| !there.contains(item));
            found.extend(missing.map(|item| (plain_key(keys), item)));
        }
    }
    found
}

/// The last key. `extend-ignore` and `ignore` are one list.
pub fn plain_key(keys: &[&str]) -> String {
    let key = keys.last().copied().unwrap_or_default().replace('-', "_");
    key.trim_start_matches("extend_").to_owned()
}

/// INI and XML write a list as one value.
pub fn items<'a>(values: &[&'a str]) -> impl Iterator<Item = &'a str> {
    let split = |value: &&'a str| {
        let is_pattern = value.contains(['{', '(']);
        value.split(move |c| c == '\n' || !is_pattern && matches!(c, ',' | ';'))
    };
    let without_comment = |item: &'a str| item.split(" #").next().unwrap_or(item).trim();
    values.iter().flat_map(split).map(without_comment).filter(|item| !item.is_empty())
}
