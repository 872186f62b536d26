//! One thing that differs between the two states.

use strum::IntoEnumIterator;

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

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fact {
    pub change_type: FactType,
    pub file_path: String,
    pub symbol_name: Option<String>,
    pub parent_class: Option<String>,
    pub line_number: Option<u32>,
    pub caller_name: Option<String>,
    pub called_name: Option<String>,
}

impl Fact {
    /// A fact about a file as a whole.
    pub fn about_file(change_type: FactType, path: &str) -> Self {
        Self {
            change_type,
            file_path: path.to_owned(),
            symbol_name: None,
            parent_class: None,
            line_number: None,
            caller_name: None,
            called_name: None,
        }
    }

    /// The symbol or caller with its type, as in `Cart.total`.
    pub fn qualified_symbol(&self) -> Option<String> {
        let name = self.symbol_name.as_ref().or(self.caller_name.as_ref())?;
        Some(self.parent_class.as_ref().map_or_else(|| name.clone(), |it| format!("{it}.{name}")))
    }

    /// Sorts facts as NoWreck 0.17 lists them.
    pub fn order(&self) -> impl Ord + '_ {
        (
            self.change_type.rank(),
            &self.file_path,
            &self.symbol_name,
            &self.parent_class,
            self.line_number,
            &self.caller_name,
            &self.called_name,
        )
    }
}

impl FactType {
    pub fn all() -> impl Iterator<Item = Self> {
        SymbolKind::iter()
            .flat_map(|kind| [Self::Add(kind), Self::Remove(kind), Self::Changed(kind)])
            .chain([
                Self::FileCreated,
                Self::FileDeleted,
                Self::CallDetected,
                Self::CallRemoved,
                Self::ChangedImports,
                Self::ChangedModule,
            ])
    }

    pub fn is_call(self) -> bool {
        matches!(self, Self::CallDetected | Self::CallRemoved)
    }

    fn rank(self) -> (u8, Option<SymbolKind>, bool) {
        match self {
            Self::Add(kind) => (0, Some(kind), false),
            Self::Remove(kind) => (0, Some(kind), true),
            Self::Changed(kind) => (1, Some(kind), false),
            Self::FileCreated => (2, None, false),
            Self::FileDeleted => (3, None, false),
            Self::CallDetected => (4, None, false),
            Self::CallRemoved => (5, None, false),
            Self::ChangedImports => (6, None, false),
            Self::ChangedModule => (7, None, false),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub path: String,
    pub line: u32,
}

impl Position {
    pub fn new(path: &str, line: u32) -> Self {
        let path = path.to_owned();
        Self { path, line }
    }
}

impl std::fmt::Display for Position {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}:{}", self.path, self.line)
    }
}
