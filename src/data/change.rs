//! What differs between two versions of a data file or a manifest.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::keys;
use super::locks::is_lock_file;
use super::manifests::{Dependency, Manifest, requirement};
use super::tree::{DataFormat, DataNode, DataValue};
use crate::secrets::{is_secret_key, is_secret_name, possible_secrets, without_secrets};
use crate::sides::Sides;
use crate::text::words_of;

/// A longer value is a script or a text, which a report has no room for.
const LONGEST_SHOWN: usize = 60;

/// Empty if only layout, comments, quoting or the order of keys changed.
#[derive(Clone, Debug, Default)]
pub struct DataChange {
    pub dependencies: Vec<EntryChange>,
    /// In the order of the file. For a report, use [`Self::listed_keys`].
    pub keys: Vec<EntryChange>,
    /// It is a manifest in another format, such as `pom.xml`, so its other keys are unknown.
    pub has_only_dependencies: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum EntryEdit {
    Added,
    Removed,
    Changed,
}

/// One key, list item or dependency.
#[derive(Clone, Debug)]
pub struct EntryChange {
    /// A dependency's name, or the keys that lead to it, as in `server.port`. An item has its list's.
    pub name: String,
    pub edit: EntryEdit,
    /// On the side after, unless it went.
    pub line: u32,
    pub is_item: bool,
    /// Another change stands for it: the table that it came or went with, or its dependency.
    pub is_covered: bool,
    /// A key that is a dependency's name.
    pub is_of_dependency: bool,
    /// The dependency as it is now, or as it was if it went.
    pub dependency: Option<Dependency>,
    /// A list or a table has none. Reports take [`Self::shown_values`].
    pub(crate) values: Sides<Option<String>>,
    pub(super) is_private: bool,
}

impl DataChange {
    /// Whether files of this name are read. A lock file only follows its manifest.
    pub fn reads(path: &str) -> bool {
        Manifest::of(path).is_some() || DataFormat::of(path).is_some() && !is_lock_file(path)
    }

    /// `None` if a side does not parse, so that only its bytes can be compared.
    pub fn between(path: &str, bytes: Sides<Option<&[u8]>>) -> Option<Self> {
        let mut change =
            Self { has_only_dependencies: DataFormat::of(path).is_none(), ..Self::default() };
        let read = |bytes: Option<&[u8]>| match bytes.zip(DataFormat::of(path)) {
            Some((bytes, format)) => format.read(bytes),
            None => Ok(DataNode::empty()),
        };
        let trees = bytes.try_map(read).ok()?;
        change.keys = keys::changes(trees.as_ref());
        if let Some(manifest) = Manifest::of(path) {
            let sides = bytes.zip(trees.as_ref());
            let listed = sides.try_map(|(bytes, tree)| match bytes {
                Some(bytes) => manifest.dependencies_in(bytes, tree).ok_or(()),
                None => Ok(Vec::new()),
            });
            change.dependencies = dependency_changes(listed.ok()?);
            change.cover_keys_of_dependencies();
            for key in change.keys.iter_mut().filter(|key| !key.is_item) {
                let table = key.name.rsplit('.').nth(1);
                key.is_of_dependency = table.is_some_and(Manifest::is_table_of_dependencies);
            }
        }
        let is_private = !change.keys.is_empty()
            && (is_secret_name(path) || trees.as_ref().into_iter().any(holds_a_secret_key));
        for key in &mut change.keys {
            key.is_private = is_private || may_hold_a_secret(&key.name);
        }
        Some(change)
    }

    /// The keys that no other change stands for.
    pub fn listed_keys(&self) -> impl Iterator<Item = &EntryChange> {
        self.keys.iter().filter(|key| !key.is_covered)
    }

    /// `dependencies.zod` and `dependencies.serde.version` are told as dependencies, but
    /// `dependencies.serde.features` is not.
    fn cover_keys_of_dependencies(&mut self) {
        let changed = self.dependencies.iter().filter_map(|it| it.dependency.as_ref());
        let names = FxHashSet::from_iter(
            changed.map(|it| it.alias.as_ref().unwrap_or(&it.name)).map(String::as_str),
        );
        for key in self.keys.iter_mut().filter(|_| !names.is_empty()) {
            let is_named =
                |name: &str| names.contains(name.strip_suffix(".version").unwrap_or(name));
            let mut ends = key.name.match_indices('.').map(|(dot, _)| &key.name[dot + 1..]);
            let item = key.values.as_ref().into_iter().flatten().next().filter(|_| key.is_item);
            key.is_covered |= key.name.split('.').any(Manifest::is_table_of_dependencies)
                && match item {
                    Some(item) => requirement(item, key.line).is_some_and(|it| is_named(&it.name)),
                    None => {
                        ends.any(is_named)
                            || key.name.rsplit('.').take(1).any(Manifest::is_table_of_dependencies)
                    }
                };
        }
    }
}

impl EntryChange {
    pub(super) fn new(
        name: String,
        edit: EntryEdit,
        line: u32,
        values: Sides<Option<String>>,
    ) -> Self {
        let (is_item, is_covered, is_of_dependency, is_private) = Default::default();
        Self {
            name,
            edit,
            line,
            is_item,
            is_covered,
            is_of_dependency,
            dependency: None,
            values,
            is_private,
        }
    }

    /// The values or versions, as far as they are short and cannot be secrets.
    pub fn shown_values(&self) -> Sides<Option<&str>> {
        self.values.as_ref().map(|value| {
            value.as_deref().filter(|value| {
                let is_short = (1..=LONGEST_SHOWN).contains(&value.len()) && !value.contains('\n');
                !self.is_private
                    && is_short
                    && !gives_a_credential(value)
                    && possible_secrets(value, false).is_empty()
            })
        })
    }

    /// The name, without a key that is itself a token.
    pub fn shown_name(&self) -> String {
        without_secrets(&self.name)
    }
}

/// A value that is left out costs the reader little, so `stripe_key` and `db_pw` count too.
fn may_hold_a_secret(key: &str) -> bool {
    let words = words_of(key.rsplit('.').next().unwrap_or(key));
    is_secret_key(key) || matches!(&words[..], [_, .., last] if last == "key" || last == "pw")
}

/// However short: `--password=hunter2`, `?token=abc` or `user:hunter2@tcp(db)`.
fn gives_a_credential(value: &str) -> bool {
    let mut parts = value.split([' ', '?', '&', ';']);
    let has_login = |part: &str| {
        let login = part.split_once('@').and_then(|(start, _)| start.rsplit('/').next());
        login.is_some_and(|login| login.contains(':'))
    };
    parts.any(|part| {
        has_login(part) || part.split_once('=').is_some_and(|(name, _)| is_secret_key(name))
    })
}

/// `password: hunter2` marks a file as one with secrets. `token: ${{ secrets.TOKEN }}` does not.
fn holds_a_secret_key(node: &DataNode) -> bool {
    let is_literal = |node: &DataNode| match &node.value {
        DataValue::Scalar(text) | DataValue::Literal(text) => {
            !matches!(&**text, "" | "null" | "true" | "false" | "write") && !text.starts_with('$')
        }
        DataValue::List(_) | DataValue::Map(_) => false,
    };
    // Kubernetes writes `kind: Secret`, and `name: DB_PASSWORD` beside a `value`.
    let label = node.get("kind").or(node.get("value").and(node.get("name").or(node.get("key"))));
    label.and_then(DataNode::text).is_some_and(is_secret_key)
        || node.items().iter().any(|item| {
            let assigned = item.text().and_then(|text| text.split_once('='));
            assigned.is_some_and(|(name, _)| is_secret_key(name)) || holds_a_secret_key(item)
        })
        || (node.entries().iter()).any(|(key, value)| {
            is_literal(value) && is_secret_key(key) || holds_a_secret_key(value)
        })
}

/// One that only moved to another group, or gained a feature, is the same dependency.
fn dependency_changes(listed: Sides<Vec<Dependency>>) -> Vec<EntryChange> {
    let mut by_name: BTreeMap<String, Sides<Vec<Dependency>>> = BTreeMap::new();
    for dependency in listed.before {
        by_name.entry(dependency.plain_name()).or_default().before.push(dependency);
    }
    for dependency in listed.after {
        by_name.entry(dependency.plain_name()).or_default().after.push(dependency);
    }
    let changes = by_name.into_values().filter_map(|Sides { before, after }| {
        let only_in = |own: &[Dependency], others: &[Dependency]| {
            let versions = FxHashSet::from_iter(others.iter().map(|other| &other.version));
            own.iter().find(|it| !versions.contains(&it.version)).cloned()
        };
        let (old, new) = (only_in(&before, &after), only_in(&after, &before));
        let edit = match (&old, &new) {
            _ if before.is_empty() => EntryEdit::Added,
            _ if after.is_empty() => EntryEdit::Removed,
            (None, None) => return None,
            _ => EntryEdit::Changed,
        };
        let sides = Sides::new(old.or(before.first().cloned()), new.or(after.first().cloned()));
        let values = sides.as_ref().map(|side| Some(side.as_ref()?.version.clone()));
        let dependency = sides.after.or(sides.before)?;
        let change = EntryChange::new(dependency.name.clone(), edit, dependency.line, values);
        Some(EntryChange { dependency: Some(dependency), ..change })
    });
    changes.collect()
}
