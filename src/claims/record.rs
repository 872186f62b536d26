//! The wire form of a claim, which JSON gives and reports show.

use std::collections::BTreeMap;
use std::str::FromStr;
use std::sync::LazyLock;

use strum::IntoEnumIterator;

use crate::detector::{Fact, FactType};
use crate::scanner::SymbolKind;

/// Displays as claims spell it: `ADD_FUNCTION`, `CALLS_FUNCTION`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum ClaimType {
    #[strum(to_string = "ADD_{0}")]
    Add(SymbolKind),
    #[strum(to_string = "REMOVE_{0}")]
    Remove(SymbolKind),
    #[strum(to_string = "CHANGED_{0}")]
    Changed(SymbolKind),
    FileCreated,
    FileDeleted,
    FileModified,
    FileRenamed,
    CallsFunction,
    RemoveCall,
    RenameSymbol,
    Unchanged,
    /// Only the hook gives it, so JSON cannot claim it.
    CheckPassed,
    /// Only prose claims it: a dependency, key or list item, which `symbol_name` names.
    DataEntry,
}

/// One statement about a change.
#[derive(Clone, Debug, PartialEq, schemars::JsonSchema)]
#[schemars(rename = "Claim", extend("allOf" = super::schema::field_rules()))]
pub struct ClaimRecord {
    #[schemars(rename = "type")]
    pub claim_type: ClaimType,
    /// Empty for a claim from prose that names no file and matches no fact.
    #[schemars(description = "From the top of the repository. For a rename, the new path.")]
    pub file_path: String,
    /// The bare name. For a rename, the new one.
    pub symbol_name: Option<String>,
    /// The type that a method or caller belongs to.
    pub parent_class: Option<String>,
    /// Only a hint.
    pub line_number: Option<u32>,
    /// The function that makes the call.
    pub caller_name: Option<String>,
    pub called_name: Option<String>,
    #[schemars(with = "Option<f64>", range(min = 0, max = 1))]
    pub confidence: f64,
    /// For people. It has no part in the verdict.
    pub explanation: Option<String>,
    /// The name before a rename.
    pub old_name: Option<String>,
    /// The path before a rename or move.
    pub old_file_path: Option<String>,
}

impl ClaimRecord {
    /// A claim with only the two required fields, made with full confidence.
    pub fn new(claim_type: ClaimType, file_path: impl Into<String>) -> Self {
        Self {
            claim_type,
            file_path: file_path.into(),
            symbol_name: None,
            parent_class: None,
            line_number: None,
            caller_name: None,
            called_name: None,
            confidence: 1.0,
            explanation: None,
            old_name: None,
            old_file_path: None,
        }
    }

    /// The claim that states a fact.
    pub fn stating(fact: &Fact) -> Self {
        let claim_type = match fact.change_type {
            FactType::Add(kind) => ClaimType::Add(kind),
            FactType::Remove(kind) => ClaimType::Remove(kind),
            FactType::Changed(kind) => ClaimType::Changed(kind),
            FactType::FileCreated => ClaimType::FileCreated,
            FactType::FileDeleted => ClaimType::FileDeleted,
            FactType::CallDetected => ClaimType::CallsFunction,
            FactType::CallRemoved => ClaimType::RemoveCall,
            FactType::ChangedImports | FactType::ChangedModule => ClaimType::FileModified,
        };
        Self {
            symbol_name: fact.symbol_name.clone(),
            parent_class: fact.parent_class.clone(),
            line_number: fact.line_number,
            caller_name: fact.caller_name.clone(),
            called_name: fact.called_name.clone(),
            ..Self::new(claim_type, &fact.file_path)
        }
    }
}

impl ClaimType {
    /// Those that JSON can claim.
    pub fn all() -> impl Iterator<Item = Self> {
        SymbolKind::iter()
            .flat_map(|kind| [Self::Add(kind), Self::Remove(kind), Self::Changed(kind)])
            .chain([
                Self::FileCreated,
                Self::FileDeleted,
                Self::FileModified,
                Self::FileRenamed,
                Self::CallsFunction,
                Self::RemoveCall,
                Self::RenameSymbol,
                Self::Unchanged,
            ])
    }

    pub fn is_rename(self) -> bool {
        matches!(self, Self::FileRenamed | Self::RenameSymbol)
    }
}

/// Reads a type in any letter case. The error names the nearest one.
impl FromStr for ClaimType {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        static TYPES: LazyLock<BTreeMap<String, ClaimType>> =
            LazyLock::new(|| ClaimType::all().map(|it| (it.to_string(), it)).collect());
        let upper = text.trim().to_ascii_uppercase();
        TYPES.get(&upper).copied().ok_or_else(|| {
            let likeness = |name: &&String| strsim::jaro_winkler(name, &upper);
            let nearest = TYPES.keys().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
            let nearest = nearest.expect("there are types");
            anyhow::anyhow!("{text:?} is no claim type; the nearest is {nearest} (see --help)")
        })
    }
}
