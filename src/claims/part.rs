//! What a sentence names besides its claims. It gets a tick only if all of that is borne out.

use crate::scanner::SymbolKind;

/// A name, a file or the tests of a sentence, and what the change must show of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Part {
    /// The name or path. Empty for tests.
    pub name: String,
    pub expected: Expected,
    /// The file, folder or type that it is said to be in.
    pub place: Option<String>,
    /// The functions or types whose code is said to hold it: `login` in "wired `check` into `login`".
    pub hosts: Vec<String>,
    /// A place that is named as no path is: "to the `auth` module".
    pub module: Option<String>,
    /// What the noun beside it calls it: "a `Coupon` enum".
    pub kind: Option<SymbolKind>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Expected {
    /// It occurs in what changed: "... to honour `busy`".
    Involved,
    /// Code holds it more often, perhaps as a field, a parameter or a call.
    Came,
    Went,
    /// Its definition came: "added `sub()`".
    Defined,
    /// Its definition came or changed, and is no stub.
    Implemented,
    Changed,
    /// It occurs in what changed among the tests.
    Tested,
    /// The file came, went or changed as claimed, or is itself a value on a changed line.
    File,
    /// More than comments and formatting changed in the file: "rewrote `a.py`".
    FileWithCode,
    /// The file was there to be added to. One that is not may be the program's own, or another project's.
    Receiver,
    /// So many tests came, and one of them can fail.
    Tests(usize),
}

impl Part {
    pub fn new(name: &str, expected: Expected) -> Self {
        Self {
            name: name.to_owned(),
            expected,
            place: None,
            hosts: Vec::new(),
            module: None,
            kind: None,
        }
    }
}
