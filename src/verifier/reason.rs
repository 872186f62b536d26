//! Why a claim got its verdict, as data. `reporter/reasons.rs` has the words.

use crate::data::EntryEdit;
use crate::detector::{Fact, Finding, Position, Unread};
use crate::runs::CheckKind;
use crate::scanner::{MentionForm, Symbol, SymbolKind};
use crate::sides::Sides;
use crate::states::Status;

/// How many names a reason lists.
const LISTED: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reason {
    pub cause: Cause,
    /// Where the cause shows, unless it is a fact, which has its own line.
    pub position: Option<Position>,
    pub hint: Option<Hint>,
    /// In a notebook, the cell of that place or fact, from 1.
    pub cell: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    Fact(FactAt),
    /// The fact is what happened in place of the claim.
    Instead(FactAt),
    Symbol(QualifiedName, SymbolCause),
    Call {
        caller: QualifiedName,
        callee: String,
        cause: CallCause,
    },
    File(String, FileCause),
    /// The old half of a rename is untrue, or else the new one.
    Half {
        is_old: bool,
        is_file: bool,
        reason: Box<Reason>,
    },
    TestsAdded(Listed),
    NoTestChanged,
    /// About the dependency, key or list item of this name.
    Entry(String, EntryCause),
    FewerTests(usize),
    TestsCannotFail,
    /// A name that went is still used.
    StillUsed(String),
    Run(CheckKind, RunCause),
    Undecided,
    /// In Prompt Mode, the error that left no second state to compare with.
    PatchFailed(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum SymbolCause {
    AlreadyThere,
    StillThere,
    Unchanged,
    SameCode {
        is_renamed: bool,
    },
    MemberChanged(FactAt),
    MovedAndDiffers {
        from: Position,
    },
    Renamed {
        from: Position,
        to: QualifiedName,
    },
    NotIn(String),
    InNoChangedLine,
    /// Only a comment or a document holds the name.
    OnlyInComment,
    /// Each has the function, type or file that the sentence puts the name in.
    DidNotCome(Option<String>),
    DidNotGo(Option<String>),
    NotInChange(Option<String>),
    NotInTests,
    OnlyMoved(Sides<String>),
    /// It is said to be this function or file under a new name, and has nothing of its code.
    Unrelated(String),
    OtherKind {
        said: SymbolKind,
        is: SymbolKind,
    },
    Stub,
    OnlyImported,
    OnlyUsed,
    /// It occurs in a form that may define it where the scanner sees no symbol.
    OnlyMentioned(MentionForm),
    /// It is a namespace, or a type that is defined in another file.
    OnlyHoldsSymbols,
    NamesItsFile,
    Unparsed,
    PartlyUnparsed,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum CallCause {
    ChangedAndCalls,
    AlreadyCalled,
    StillCalls,
    NeverCalled,
    Fewer(Sides<usize>),
    CallsOthers(Listed),
    /// Nor does any function of the file that the caller leads to.
    NeverReaches(Listed),
    OnlyNames,
    OnlyAtTopLevel,
    WrittenOtherwise,
    Aliased {
        alias: String,
        is_old: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum FileCause {
    Status(Status),
    Modified,
    SameCode,
    RenamedTo(String),
    /// `is_same` is unknown for files past the size limit.
    BytesOf {
        old: String,
        is_same: Option<bool>,
    },
    /// Only these longer paths end so.
    EndOf(Listed),
    NotLookedAt,
    NotAnalysed(Unread),
    NoOutline(Option<Unread>),
    AlreadyThere,
    StillThere,
    Unchanged,
    NotAmongChanges,
}

/// Each text is a command, as it may be shown.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum RunCause {
    Passed(String),
    /// It is certain if the claim is about this run, and no other may have followed.
    Failed {
        command: String,
        is_certain: bool,
    },
    /// It failed, and the message tells of a failure.
    Admitted(String),
    OnlyPart {
        failed: String,
        passed: String,
    },
    Errored(String),
    Stale {
        path: String,
        had_failed: bool,
    },
    Unfinished(String),
    Unreadable(String),
    Empty(String),
    /// The claim is about a command or suite that this is not.
    OnlyOther(String),
    NotSeen,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum EntryCause {
    /// It has a `value` only where that may be shown.
    Edited {
        edit: EntryEdit,
        value: Option<String>,
        is_as_claimed: bool,
    },
    /// In the stated file, or else among the dependencies.
    NoSuchChange(Option<String>),
    NoDependency,
    StillADependency,
    SameVersion,
    FileUntouched(String),
}

/// What may have been meant, or how to restate the claim.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Hint {
    Nearest(FactAt),
    NameTheFunction,
    GiveParent,
    DropParent,
    NotOfKind(SymbolKind),
    HasPrefix(&'static str),
    NotWrittenAs(String),
    ClaimBoth(FactAt),
    ClaimThat,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FactAt {
    pub fact: Box<Fact>,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct QualifiedName {
    pub parent: Option<String>,
    pub name: String,
}

/// The first few names or paths of a list, so that a reason costs the same however long it is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Listed {
    pub first: Vec<String>,
    pub more: usize,
}

impl From<Cause> for Reason {
    fn from(cause: Cause) -> Self {
        Self { cause, position: None, hint: None, cell: None }
    }
}

impl Reason {
    /// For a claim that a check passed, the check and what its runs show.
    pub fn of_run(&self) -> Option<(CheckKind, &RunCause)> {
        match &self.cause {
            Cause::Run(kind, cause) => Some((*kind, cause)),
            _ => None,
        }
    }
}

impl From<&Finding> for FactAt {
    fn from(finding: &Finding) -> Self {
        Self { fact: Box::new(finding.fact.clone()), line: finding.line }
    }
}

impl FactAt {
    pub fn position(&self) -> Position {
        Position::new(&self.fact.file_path, self.line)
    }
}

impl From<&Symbol> for QualifiedName {
    fn from(symbol: &Symbol) -> Self {
        Self { parent: symbol.parent_class.clone(), name: symbol.name.clone() }
    }
}

impl QualifiedName {
    pub fn bare(name: &str) -> Self {
        Self { parent: None, name: name.to_owned() }
    }
}

impl SymbolCause {
    pub fn of(self, name: impl Into<QualifiedName>) -> Cause {
        Cause::Symbol(name.into(), self)
    }
}

impl FileCause {
    pub fn of(self, path: &str) -> Cause {
        Cause::File(path.to_owned(), self)
    }
}

impl Listed {
    pub fn new<T: ToString>(items: impl ExactSizeIterator<Item = T>) -> Self {
        let more = items.len().saturating_sub(LISTED);
        Self { first: items.take(LISTED).map(|it| it.to_string()).collect(), more }
    }
}
