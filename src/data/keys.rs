//! The keys and list items in which two trees differ.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use rustc_hash::FxHashMap;

use super::change::{EntryChange, EntryEdit};
use super::tree::{DataNode, DataValue};
use crate::sides::Sides;

/// What lies deeper is compared as one value, which bounds the time and the length of names.
const DEEPEST: usize = 24;
/// A longer key is cut in the names of those below it.
const LONGEST_NAME: usize = 512;
/// The keys by which the items of a list are known, as a workflow's steps are by `name`.
const IDENTITIES: [&str; 6] = ["id", "name", "key", "uses", "repo", "path"];

pub fn changes(trees: Sides<&DataNode>) -> Vec<EntryChange> {
    let mut found = Vec::new();
    // A second YAML document makes a list of a file that was a table.
    match trees.map(|tree| matches!(tree.value, DataValue::List(_))) {
        Sides { before: false, after: false } => KeyPath::default().compare(trees, &mut found),
        _ => KeyPath::default().compare_items(trees.map(documents), 1, &mut found),
    }
    found
}

fn documents(tree: &DataNode) -> &[DataNode] {
    match &tree.value {
        DataValue::List(items) => items,
        DataValue::Map(entries) if entries.is_empty() => &[],
        _ => std::slice::from_ref(tree),
    }
}

#[derive(Default)]
struct KeyPath {
    name: String,
    depth: usize,
}

impl KeyPath {
    fn below(&self, key: &str) -> Self {
        let parent = &self.name[..self.name.floor_char_boundary(LONGEST_NAME)];
        let joint = if parent.is_empty() || key.is_empty() { "" } else { "." };
        Self { name: format!("{parent}{joint}{key}"), depth: self.depth + 1 }
    }

    fn compare(&self, nodes: Sides<&DataNode>, found: &mut Vec<EntryChange>) {
        let line = nodes.after.line;
        match (&nodes.before.value, &nodes.after.value) {
            (DataValue::Map(before), DataValue::Map(after)) if self.depth < DEEPEST => {
                self.compare_entries(Sides::new(before, after), found)
            }
            (DataValue::List(before), DataValue::List(after)) if self.depth < DEEPEST => {
                self.compare_items(Sides::new(before, after), line, found)
            }
            _ if digest(nodes.before) == digest(nodes.after) => {}
            _ => {
                let has_other_type = nodes.before.text() == nodes.after.text();
                let values = nodes.map(|node| match &node.value {
                    DataValue::Scalar(text) if has_other_type => Some(format!("\"{text}\"")),
                    _ => node.text().map(str::to_owned),
                });
                found.push(EntryChange::new(self.name.clone(), EntryEdit::Changed, line, values));
                // `on: push` may grow into a table.
                self.list_inside(nodes.before, EntryEdit::Removed, found);
                self.list_inside(nodes.after, EntryEdit::Added, found);
            }
        }
    }

    fn compare_entries(&self, entries: Sides<&[(String, DataNode)]>, found: &mut Vec<EntryChange>) {
        let by_key =
            entries.map(|side| FxHashMap::from_iter(side.iter().map(|(key, it)| (key, it))));
        for (key, node) in entries.after {
            match by_key.before.get(key) {
                // Of a key that stands twice, the last counts.
                _ if !std::ptr::eq(by_key.after[key], node) => {}
                Some(old) if old.text().is_some() && digest(old) == digest(node) => {}
                Some(old) => self.below(key).compare(Sides::new(old, node), found),
                None => self.below(key).list(node, EntryEdit::Added, false, found),
            }
        }
        for (key, node) in entries.before.iter().filter(|(key, _)| !by_key.after.contains_key(key))
        {
            self.below(key).list(node, EntryEdit::Removed, false, found);
        }
    }

    fn compare_items(&self, items: Sides<&[DataNode]>, line: u32, found: &mut Vec<EntryChange>) {
        let digests = items.map(|side| Vec::from_iter(side.iter().map(digest)));
        if digests.before == digests.after {
            return;
        }
        let (known, inside) = (found.len(), self.below(""));
        let mut rest = items.map(Vec::from_iter);
        take_pairs(&mut rest, |item| Some(digest(item)));
        let mut pairs = take_pairs(&mut rest, |item| item.entries().first().and(identity(item)));
        // Tables and lists that have no name are paired in order.
        pairs.extend(take_pairs(&mut rest, |item| identity(item).is_none().then_some(())));
        pairs.into_iter().for_each(|pair| inside.compare(pair, found));
        rest.after.into_iter().for_each(|item| inside.list(item, EntryEdit::Added, true, found));
        rest.before.into_iter().for_each(|item| inside.list(item, EntryEdit::Removed, true, found));
        if found.len() == known {
            // Only the order differs, which in a list counts.
            found.push(EntryChange::new(
                self.name.clone(),
                EntryEdit::Changed,
                line,
                Sides::default(),
            ));
        }
    }

    /// Notes a key or an item that came or went, and all that it holds.
    fn list(&self, node: &DataNode, edit: EntryEdit, is_item: bool, found: &mut Vec<EntryChange>) {
        let value = if is_item { identity(node) } else { node.text() };
        let values = Sides::new(None, value.map(str::to_owned));
        let values = if edit == EntryEdit::Added { values } else { values.swapped() };
        found.push(EntryChange {
            is_item,
            ..EntryChange::new(self.name.clone(), edit, node.line, values)
        });
        self.list_inside(node, edit, found);
    }

    fn list_inside(&self, node: &DataNode, edit: EntryEdit, found: &mut Vec<EntryChange>) {
        let known = found.len();
        if self.depth < DEEPEST {
            node.entries()
                .iter()
                .for_each(|(key, it)| self.below(key).list(it, edit, false, found));
            node.items().iter().for_each(|item| self.below("").list(item, edit, true, found));
        }
        found[known..].iter_mut().for_each(|inner| inner.is_covered = true);
    }
}

/// Takes out the items of the two sides that have equal keys, in order.
fn take_pairs<'a, K: Hash + Eq>(
    items: &mut Sides<Vec<&'a DataNode>>,
    key: impl Fn(&'a DataNode) -> Option<K>,
) -> Vec<Sides<&'a DataNode>> {
    let mut waiting: FxHashMap<K, Vec<usize>> = FxHashMap::default();
    for (index, item) in items.before.iter().enumerate().rev() {
        key(item).into_iter().for_each(|key| waiting.entry(key).or_default().push(index));
    }
    let mut old = Vec::from_iter(items.before.drain(..).map(Some));
    let mut pairs = Vec::new();
    items.after.retain(|&item| {
        let partner = key(item).and_then(|key| old[waiting.get_mut(&key)?.pop()?].take());
        pairs.extend(partner.map(|partner| Sides::new(partner, item)));
        partner.is_none()
    });
    items.before.extend(old.into_iter().flatten());
    pairs
}

/// What an item is called: its text, or the value of its naming key.
fn identity(item: &DataNode) -> Option<&str> {
    // `actions/checkout@v4` and `actions/checkout@v5` are one step.
    let name = || IDENTITIES.iter().find_map(|key| item.get(key)?.text());
    item.text().or_else(|| name().map(|name| name.split_once("@v").map_or(name, |(name, _)| name)))
}

/// The same whatever the order of keys.
fn digest(node: &DataNode) -> u64 {
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    match &node.value {
        DataValue::Scalar(text) => hasher.hash_one(text),
        DataValue::Literal(text) => !hasher.hash_one(text),
        DataValue::List(items) => hasher.hash_one(Vec::from_iter(items.iter().map(digest))),
        DataValue::Map(entries) => (entries.iter())
            .map(|(key, value)| hasher.hash_one((key, digest(value))))
            .fold(0, u64::wrapping_add),
    }
}
