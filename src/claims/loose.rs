//! Claims as sentences make them: a direction, a name, and perhaps a file or type.

use crate::scanner::SymbolKind;

/// One sentence of a text, with what it claims. Most sentences claim nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sentence {
    /// What a verdict quotes.
    pub text: String,
    pub claims: Vec<LooseClaim>,
    /// Every file and folder that it states. One that is not compared rules out an accusation.
    pub paths: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LooseClaim {
    pub action: Action,
    pub subject: Subject,
    /// The file, folder or type that the subject is said to be in, or to have gone to.
    pub place: Option<String>,
    pub stance: Stance,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    Add,
    Remove,
    Change,
    /// Changed or added: "implemented `x`", "`x` now ...", "... in `x`".
    Touch,
    /// The subject is the new name or path.
    Rename {
        old: String,
    },
    /// The subject kept its name, and left this file, folder or type.
    Move {
        from: Option<String>,
    },
    /// The subject now calls this function.
    Call {
        callee: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Symbol {
        /// Without qualifiers or parentheses.
        name: String,
        /// The type, object or module that qualifies the name.
        owner: Option<String>,
        /// What it seems to be. Reports show it, and no verdict depends on it.
        kind: Option<SymbolKind>,
    },
    /// A path, or the end of one.
    File(String),
    /// Tests in general, as in "added tests".
    Tests,
}

/// How plainly a claim is made, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stance {
    /// The words may mean something else, so the claim can be confirmed but never contradicted.
    Passing,
    /// "Add `x()`": a report in a commit message, but advice at the end of an agent's turn.
    Imperative,
    /// "Added `x()`", "this commit adds `x()`".
    Reported,
}

impl Stance {
    /// This stance where the words leave no doubt, and otherwise a passing one.
    pub fn only_if(self, is_plain: bool) -> Self {
        if is_plain { self } else { Self::Passing }
    }
}
