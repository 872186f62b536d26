//! One thing that differs between the two states.

use crate::scanner::SymbolKind;

/// Displays as reports spell it: `ADD_FUNCTION`, `CALL_DETECTED`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum FactType {
    #[strum(to_string = "ADD_{0}")]
    Add(SymbolKind),
    #[strum(to_string = "REMOVE_{0}")]
    Remove(SymbolKind),
    #[strum(to_string = "CHANGED_{0}")]
    Changed(SymbolKind),
    FileCreated,
    FileDeleted,
    CallDetected,
    CallRemoved,
    ChangedImports,
    ChangedModule,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fact {
    pub change_type: FactType,
    pub file_path: String,
    pub symbol_name: Option<String>,
    pub parent_class: Option<String>,
    pub line_number: Option<u32>,
    pub caller_name: Option<String>,
    pub called_name: Option<String>,
}
