//! A claim about a dependency, or about a key or list item of a data file. Only prose makes one.

use std::cmp::Ordering;

use super::claim::Action;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntryClaim {
    pub name: String,
    pub noun: EntryNoun,
    /// `Touch` is "set", which an entry that is new bears out too.
    pub action: Action,
    /// The value or version that it is said to have now.
    pub value: Option<String>,
    /// The number that it is said to have had: "from 2 to 3".
    pub old_value: Option<String>,
    /// How the new value is said to compare with the old: `Less` for "downgraded".
    pub trend: Option<Ordering>,
    /// The key that it is said to lie under: "to the `build` job".
    pub section: Option<String>,
    pub file: Option<String>,
}

/// What a sentence calls the entry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum EntryNoun {
    #[default]
    Unstated,
    Key,
    Dependency,
    DevDependency,
}

impl EntryClaim {
    pub fn is_of_dependency(&self) -> bool {
        self.noun >= EntryNoun::Dependency
    }

    pub fn may_be_of_key(&self) -> bool {
        !self.is_of_dependency() && (self.file.is_some() || self.value.is_some())
    }
}
