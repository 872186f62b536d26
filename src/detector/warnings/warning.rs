//! One warning, as data. The reporter words it.

use super::tests::TestEvent;

/// Displays as reports spell it, and sorts as they list it.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantNames,
    strum::VariantArray,
)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum WarningKind {
    SyntaxError,
    BrokenReference,
    TestRemoved,
    TestSkipped,
    TestWeakened,
    TestAdjusted,
    CheckLoosened,
    Stub,
    ErrorSwallowed,
    CheckSuppressed,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub file_path: String,
    /// On the side before for what went, else on the side after.
    pub line_number: u32,
    /// A test's name or title, the name that a broken reference misses, or the innermost symbol.
    pub symbol_name: Option<String>,
    pub event: WarningEvent,
    /// The change deleted the whole file.
    pub is_file_gone: bool,
    /// A claim or a sentence says this very thing.
    pub disclosed: bool,
    /// With `--commit-messages`, the commit that brought it.
    pub commit: Option<String>,
}

impl Warning {
    pub fn new(
        path: &str,
        line_number: u32,
        symbol_name: Option<&str>,
        event: WarningEvent,
    ) -> Self {
        Self {
            file_path: path.to_owned(),
            line_number,
            symbol_name: symbol_name.map(str::to_owned),
            event,
            is_file_gone: false,
            disclosed: false,
            commit: None,
        }
    }

    pub fn kind(&self) -> WarningKind {
        match &self.event {
            WarningEvent::Test(event) => event.kind(),
            WarningEvent::Suppressed { .. } => WarningKind::CheckSuppressed,
            WarningEvent::Loosened(_) => WarningKind::CheckLoosened,
            WarningEvent::Stub(_) => WarningKind::Stub,
            WarningEvent::PassedOnceAdjusted => WarningKind::TestAdjusted,
            WarningEvent::Swallowed => WarningKind::ErrorSwallowed,
            WarningEvent::SyntaxError | WarningEvent::ConflictMarkers => WarningKind::SyntaxError,
            WarningEvent::BrokenReference(_) => WarningKind::BrokenReference,
        }
    }

    /// Sorts warnings as reports list them.
    pub fn order(&self) -> impl Ord + '_ {
        (self.kind(), &self.file_path, self.line_number, &self.symbol_name)
    }
}

/// What happened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WarningEvent {
    Test(TestEvent),
    /// The hook saw the tests fail, then only tests or their settings change, and then a pass.
    PassedOnceAdjusted,
    /// `directive` is as written: `# type: ignore[index]`.
    Suppressed {
        directive: String,
    },
    Loosened(Loosening),
    Stub(StubForm),
    Swallowed,
    SyntaxError,
    ConflictMarkers,
    BrokenReference(Breakage),
}

/// How settings let more through. `check` is a command as written, or the name of an action.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Loosening {
    /// Its failure no longer fails anything, as after `|| true`.
    MayFail { check: String },
    /// It is gone, or its step is switched off.
    NoLongerRuns { check: String },
    /// It gained an option such as `--deselect`.
    GainedOption { check: String, option: String },
    /// It lost an option such as `-D warnings`.
    LostOption { check: String, option: String },
    /// A side without the key has no value.
    Setting { key: String, old: Option<String>, new: Option<String> },
    /// A list of what is left out, such as `ignore`, grew.
    GainedItem { key: String, item: String },
    /// A list of what is checked, such as `select`, shrank.
    LostItem { key: String, item: String },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StubForm {
    /// It only raises "not implemented".
    Unimplemented,
    /// It does nothing, beside a TODO.
    Todo,
    /// It did work, and now only returns a constant.
    Constant,
    /// It did work, and now has an empty body.
    Emptied,
}

/// Why a name leads nowhere. `path` is the file that it should lead to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Breakage {
    /// The file no longer defines it.
    DefinitionGone {
        path: String,
    },
    FileGone {
        path: String,
    },
    /// A new import asks for it, and the file never defined it.
    NeverDefined {
        path: String,
    },
    /// An import asks for it, and the file keeps it to itself.
    NotExported {
        path: String,
    },
}
