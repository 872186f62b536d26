//! One statement about a change, and its types.

use crate::scanner::SymbolKind;

/// Displays as claims spell it: `ADD_FUNCTION`, `CALLS_FUNCTION`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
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
}

#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    pub claim_type: ClaimType,
    /// Empty for a claim from prose that names no file and matches no fact.
    pub file_path: String,
    pub symbol_name: Option<String>,
    pub parent_class: Option<String>,
    pub line_number: Option<u32>,
    pub caller_name: Option<String>,
    pub called_name: Option<String>,
    pub confidence: f64,
    pub explanation: Option<String>,
    pub old_name: Option<String>,
    pub old_file_path: Option<String>,
}
