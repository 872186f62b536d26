//! A claim that a check passed. Only prose makes one, and only the hook knows what ran.

use crate::runs::{CheckKind, Extent};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CheckClaim {
    pub kind: CheckKind,
    pub scope: CheckScope,
    /// The message says somewhere that a check fails.
    pub admits_failure: bool,
    /// Its words leave room for a failure, and tell of none: "the tests pass in Docker".
    pub is_qualified: bool,
    /// The 11 of "11 tests pass", which may be true beside a failure. "All 11" has none.
    pub count: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum CheckScope {
    /// "All tests pass", "the full suite is green".
    All,
    /// "Tests pass", "all 12 tests pass".
    Unstated,
    /// "The new parser tests pass", with the words that say which, in lower case.
    Some(Vec<String>),
    /// "`go test ./cart` passed", with the command as a run would show it.
    Command(String, Extent),
}

impl CheckClaim {
    pub fn new(kind: CheckKind, scope: CheckScope) -> Self {
        Self { kind, scope, admits_failure: false, is_qualified: false, count: None }
    }
}
