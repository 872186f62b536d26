//! One thing that was said about a change, in JSON or in prose.

use super::check_claim::{CheckClaim, CheckScope};
use super::entry_claim::EntryClaim;
use super::part::Part;
use super::record::{ClaimRecord, ClaimType};
use super::stance::Stance;
use crate::runs::CheckKind;
use crate::scanner::SymbolKind;

/// The path under which reports show "added tests".
pub const TESTS_PATH: &str = "tests";

/// All that was said about one change.
#[derive(Clone, Copy)]
pub enum Claims<'a> {
    Listed(&'a [Claim]),
    Prose(&'a [Sentence]),
}

/// One sentence of a text. Most claim nothing.
#[derive(Clone, Debug, Default)]
pub struct Sentence {
    /// What a verdict quotes.
    pub text: String,
    pub claims: Vec<Claim>,
    pub parts: Vec<Part>,
    /// Every file and folder that it states. One that is not compared rules out an accusation.
    pub paths: Vec<String>,
    /// It tells of a finished edit in the author's own voice, even with no name: "Fixed the race".
    pub reports_work: bool,
    /// Its report is one that a design or an explanation makes too: "The cache now expires".
    pub only_describes: bool,
    /// It asks, or says what its author could do.
    pub offers_work: bool,
    /// It opens with "Done." or "Fixed!", which may as well tell of a command.
    pub says_done: bool,
    /// It is no question or quotation, and lies in no section that is skipped.
    pub is_read: bool,
    /// The tests and files that a label, a title, an introduction or an outer item has named for it.
    /// Under a title such as "Test fixes", also [`TESTS_PATH`].
    pub topics: Vec<String>,
    /// It says no more than that something was left alone.
    pub only_denies: bool,
}

/// A claim in prose, by the index of its sentence and its own index there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClaimId {
    pub sentence: usize,
    pub claim: usize,
}

#[derive(Clone, Debug)]
pub struct Claim {
    pub says: Says,
    pub stance: Stance,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Says {
    Symbol(SymbolRef, Action),
    File(FileRef, Action),
    Call {
        caller: SymbolRef,
        callee: String,
        is_removed: bool,
    },
    TestsAdded,
    /// Nothing still uses this name or file, or for `None` anything that went: "all callers updated".
    NoReferences(Option<String>),
    CheckPassed(CheckClaim),
    Entry(EntryClaim),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SymbolRef {
    pub name: String,
    /// The type, object or module that qualifies the name.
    pub owner: Option<String>,
    pub kind: Option<SymbolKind>,
    /// Its file. Prose may give a folder or a type instead, or nothing.
    pub place: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileRef {
    /// A path, or the end of one.
    pub path: String,
    /// The folder of "moved `a.py` to `lib/`".
    pub folder: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Action {
    Add,
    Remove,
    Change,
    /// Changed or added: "`x` now ...", "... in `x`".
    Touch,
    /// Left unchanged.
    Keep,
    /// It had the name or path `old`, and lay in `from`. A move has no `old`.
    Rename {
        old: Option<String>,
        from: Option<String>,
    },
}

#[derive(Clone, Debug)]
pub enum Origin {
    /// It is exact, so it always gets a verdict. Reports show the record as it was written.
    Json(Box<ClaimRecord>),
    /// Rules read it from a sentence. If it is neither confirmed nor contradicted, it is left alone.
    Prose,
    /// A model read it from a sentence. If it is neither, it is UNVERIFIABLE.
    Model,
}

impl<'a> Claims<'a> {
    pub fn sentences(self) -> Option<&'a [Sentence]> {
        match self {
            Self::Listed(_) => None,
            Self::Prose(sentences) => Some(sentences),
        }
    }

    /// Each claim in order. One from prose comes with its id.
    pub fn iter(self) -> impl Iterator<Item = (Option<ClaimId>, &'a Claim)> {
        let listed = if let Self::Listed(claims) = self { claims } else { &[] };
        let sentences = self.sentences().unwrap_or_default().iter().enumerate();
        let from_prose = sentences.flat_map(|(sentence, said)| {
            let claims = said.claims.iter().enumerate();
            claims.map(move |(claim, it)| (Some(ClaimId { sentence, claim }), it))
        });
        listed.iter().map(|claim| (None, claim)).chain(from_prose)
    }
}

impl Claim {
    pub fn in_prose(says: Says, stance: Stance) -> Self {
        Self { says, stance, origin: Origin::Prose }
    }

    pub fn record(&self) -> ClaimRecord {
        match &self.origin {
            Origin::Json(record) => *record.clone(),
            Origin::Prose | Origin::Model => ClaimRecord::from(&self.says),
        }
    }
}

impl Says {
    pub fn about_file(path: &str, action: Action) -> Self {
        Self::File(FileRef { path: path.to_owned(), folder: None }, action)
    }

    /// The symbol that it is about, which for a call is the caller.
    pub fn symbol(&self) -> Option<&SymbolRef> {
        match self {
            Self::Symbol(symbol, _) | Self::Call { caller: symbol, .. } => Some(symbol),
            _ => None,
        }
    }

    /// The name or path that it is about.
    pub fn subject(&self) -> Option<&str> {
        match self {
            Self::File(file, _) => Some(&file.path),
            Self::Entry(entry) => Some(&entry.name),
            _ => Some(&self.symbol()?.name),
        }
    }

    pub fn action(&self) -> Option<&Action> {
        match self {
            Self::Symbol(_, action) | Self::File(_, action) => Some(action),
            Self::Entry(entry) => Some(&entry.action),
            _ => None,
        }
    }

    /// The file, folder or type that its subject is said to lie in.
    pub fn place(&self) -> Option<&str> {
        match self {
            Self::File(file, _) => file.folder.as_deref(),
            Self::Entry(entry) => entry.file.as_deref(),
            _ => self.symbol()?.place.as_deref(),
        }
    }

    /// The same for each way of saying one thing, and in each version, so that it can be stored.
    pub fn key(&self) -> String {
        let record = ClaimRecord::from(self);
        let owner = self.symbol().and_then(|symbol| symbol.owner.as_deref());
        let names = [owner, self.subject(), record.called_name.as_deref()];
        format!("{} {}", record.claim_type, names.map(Option::unwrap_or_default).join(" "))
    }
}

impl From<ClaimRecord> for Claim {
    fn from(record: ClaimRecord) -> Self {
        let says = Says::from(&record);
        Self { says, stance: Stance::Reported, origin: Origin::Json(Box::new(record)) }
    }
}

impl From<&ClaimRecord> for Says {
    fn from(record: &ClaimRecord) -> Self {
        let named = |name: &Option<String>, kind| SymbolRef {
            name: name.clone().unwrap_or_default(),
            owner: record.parent_class.clone(),
            kind,
            place: Some(record.file_path.clone()),
        };
        let symbol = |kind, action| Self::Symbol(named(&record.symbol_name, kind), action);
        let file = |action| Self::about_file(&record.file_path, action);
        let old_path = record.old_file_path.clone();
        match record.claim_type {
            ClaimType::Add(kind) => symbol(Some(kind), Action::Add),
            ClaimType::Remove(kind) => symbol(Some(kind), Action::Remove),
            ClaimType::Changed(kind) => symbol(Some(kind), Action::Change),
            ClaimType::RenameSymbol => {
                symbol(None, Action::Rename { old: record.old_name.clone(), from: old_path })
            }
            ClaimType::Unchanged if record.symbol_name.is_some() => symbol(None, Action::Keep),
            ClaimType::Unchanged => file(Action::Keep),
            ClaimType::FileCreated => file(Action::Add),
            ClaimType::FileDeleted => file(Action::Remove),
            ClaimType::FileModified | ClaimType::DataEntry => file(Action::Change),
            ClaimType::FileRenamed => file(Action::Rename { old: old_path, from: None }),
            ClaimType::CheckPassed => {
                let kind = record.symbol_name.as_ref().and_then(|it| it.parse().ok());
                Self::CheckPassed(CheckClaim::new(
                    kind.unwrap_or(CheckKind::Tests),
                    CheckScope::Unstated,
                ))
            }
            ClaimType::CallsFunction | ClaimType::RemoveCall => Self::Call {
                caller: named(&record.caller_name, None),
                callee: record.called_name.clone().unwrap_or_default(),
                is_removed: record.claim_type == ClaimType::RemoveCall,
            },
        }
    }
}

impl From<&Says> for ClaimRecord {
    fn from(says: &Says) -> Self {
        let of_symbol = |claim_type, symbol: &SymbolRef| Self {
            parent_class: symbol.owner.clone(),
            ..Self::new(claim_type, symbol.place.clone().unwrap_or_default())
        };
        match says {
            Says::Symbol(symbol, action) => {
                let kind = symbol.kind.unwrap_or(SymbolKind::Function);
                let record = match action.clone() {
                    Action::Add => of_symbol(ClaimType::Add(kind), symbol),
                    Action::Remove => of_symbol(ClaimType::Remove(kind), symbol),
                    Action::Change | Action::Touch => of_symbol(ClaimType::Changed(kind), symbol),
                    Action::Keep => of_symbol(ClaimType::Unchanged, symbol),
                    Action::Rename { old: old_name, from: old_file_path } => Self {
                        old_name,
                        old_file_path,
                        ..of_symbol(ClaimType::RenameSymbol, symbol)
                    },
                };
                Self { symbol_name: Some(symbol.name.clone()), ..record }
            }
            Says::File(FileRef { path, .. }, action) => match action {
                Action::Add => Self::new(ClaimType::FileCreated, path),
                Action::Remove => Self::new(ClaimType::FileDeleted, path),
                Action::Change | Action::Touch => Self::new(ClaimType::FileModified, path),
                Action::Keep => Self::new(ClaimType::Unchanged, path),
                Action::Rename { old, .. } => {
                    Self { old_file_path: old.clone(), ..Self::new(ClaimType::FileRenamed, path) }
                }
            },
            Says::Call { caller, callee, is_removed } => {
                let claim_type =
                    if *is_removed { ClaimType::RemoveCall } else { ClaimType::CallsFunction };
                Self {
                    caller_name: Some(caller.name.clone()),
                    called_name: Some(callee.clone()),
                    ..of_symbol(claim_type, caller)
                }
            }
            Says::TestsAdded => Self::new(ClaimType::FileModified, TESTS_PATH),
            Says::NoReferences(name) => {
                Self { called_name: name.clone(), ..Self::new(ClaimType::RemoveCall, "") }
            }
            Says::Entry(entry) => Self {
                symbol_name: Some(entry.name.clone()),
                ..Self::new(ClaimType::DataEntry, entry.file.clone().unwrap_or_default())
            },
            Says::CheckPassed(check) => Self {
                symbol_name: Some(check.kind.to_string()),
                ..Self::new(ClaimType::CheckPassed, "")
            },
        }
    }
}
