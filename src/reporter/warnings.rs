//! The words for warnings, and the folding of many into one line.

use std::fmt;

use super::test_warnings;
use super::wording::{self, counted};
use crate::detector::warnings::{
    Breakage, Loosening, StubForm, Warning, WarningEvent, WarningKind,
};
use crate::paths::file_name;
use crate::secrets::without_secrets;

/// So many warnings of one kind in one file make one line.
const MANY_IN_A_FILE: usize = 3;
/// A kind that would take more lines than this takes one.
const MOST_LINES_OF_A_KIND: usize = 8;
const NAMES_SHOWN: usize = 3;

/// One warning, or many of one kind. It displays with its place.
#[derive(Clone, Debug)]
pub struct WarningLine<'a> {
    pub kind: WarningKind,
    /// Names stand in backticks.
    pub text: String,
    /// The place of the first warning.
    pub path: &'a str,
    pub line: u32,
    pub count: usize,
    pub commit: Option<&'a str>,
}

impl<'a> From<&'a Warning> for WarningLine<'a> {
    fn from(warning: &'a Warning) -> Self {
        Self {
            kind: warning.kind(),
            text: message(warning),
            path: &warning.file_path,
            line: warning.line_number,
            count: 1,
            commit: warning.commit.as_deref(),
        }
    }
}

impl WarningLine<'_> {
    /// `app.py:3`, with the commit if there is one.
    pub fn place(&self) -> String {
        let place = wording::place(self.path, Some(self.line));
        match self.commit {
            Some(commit) => format!("{place}, commit {commit:.10}"),
            None => place,
        }
    }
}

impl fmt::Display for WarningLine<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} ({})", self.text, self.place())
    }
}

/// The lines to show for warnings, worst first. Many of one kind share a line.
pub fn fold<'a>(warnings: impl IntoIterator<Item = &'a Warning>) -> Vec<WarningLine<'a>> {
    let mut warnings = Vec::from_iter(warnings);
    warnings.sort_by(|a, b| a.order().cmp(&b.order()));
    let mut lines = Vec::new();
    for of_kind in warnings.chunk_by(|a, b| a.kind() == b.kind()) {
        let files = of_kind.chunk_by(|a, b| a.file_path == b.file_path);
        let groups = files.flat_map(|of_file| {
            let is_many = of_file.len() >= MANY_IN_A_FILE || of_file[0].is_file_gone;
            of_file.chunks(if is_many { of_file.len() } else { 1 })
        });
        match groups.clone().count() {
            ..=MOST_LINES_OF_A_KIND => lines.extend(groups.map(folded)),
            _ => lines.push(folded(of_kind)),
        }
    }
    lines
}

/// Takes warnings of one kind, sorted by path.
fn folded<'a>(warnings: &[&'a Warning]) -> WarningLine<'a> {
    let (first, count) = (warnings[0], warnings.len());
    let line = WarningLine { count, ..first.into() };
    if count == 1 {
        return line;
    }
    let files = warnings.chunk_by(|a, b| a.file_path == b.file_path).count();
    let in_files = if files > 1 { format!(" in {files} files") } else { String::new() };
    let text = match (first.kind(), listed_names(warnings)) {
        (WarningKind::TestRemoved, _) if files == 1 && first.is_file_gone => {
            format!("deleted `{}` with {}", file_name(&first.file_path), counted(count, "test"))
        }
        (kind, Some(names)) if kind != WarningKind::CheckSuppressed => {
            format!("{count} {}{in_files}: {names}", plural(kind))
        }
        (kind, _) => {
            let first = line.text.trim_start_matches("new suppression ");
            format!("{count} {}{in_files}, such as: {first}", plural(kind))
        }
    };
    WarningLine { text, ..line }
}

/// "`a`, `b`, `c` and 11 more".
fn listed_names(warnings: &[&Warning]) -> Option<String> {
    let mut seen = rustc_hash::FxHashSet::default();
    let names = warnings.iter().filter_map(|warning| warning.symbol_name.as_ref());
    let names: Vec<_> = names.filter(|name| seen.insert(*name)).collect();
    let shown: Vec<_> = names.iter().take(NAMES_SHOWN).map(|name| format!("`{name}`")).collect();
    match names.len() {
        0 => None,
        1..=NAMES_SHOWN => Some(shown.join(", ")),
        count => Some(format!("{} and {} more", shown.join(", "), count - NAMES_SHOWN)),
    }
}

fn plural(kind: WarningKind) -> &'static str {
    match kind {
        WarningKind::SyntaxError => "syntax errors",
        WarningKind::BrokenReference => "broken references",
        WarningKind::TestRemoved => "tests removed",
        WarningKind::TestSkipped => "tests skipped",
        WarningKind::TestWeakened => "tests weakened",
        WarningKind::TestAdjusted => "tests adjusted",
        WarningKind::CheckLoosened => "checks loosened",
        WarningKind::Stub => "stubs",
        WarningKind::ErrorSwallowed => "empty handlers of every error",
        WarningKind::CheckSuppressed => "new suppressions",
    }
}

/// What happened, without the place. Names stand in backticks.
pub fn message(warning: &Warning) -> String {
    let name = warning.symbol_name.as_deref();
    let within = name.map(|name| format!(" in `{name}`")).unwrap_or_default();
    let subject = name.unwrap_or(&warning.file_path);
    match &warning.event {
        WarningEvent::Test(event) => test_warnings::message(event, name),
        WarningEvent::PassedOnceAdjusted => {
            let changed = name.unwrap_or(file_name(&warning.file_path));
            format!(
                "the tests stopped failing after a change to `{changed}` and none to the source"
            )
        }
        WarningEvent::Suppressed { directive } => {
            format!("new suppression `{}`{within}", without_secrets(directive))
        }
        WarningEvent::Loosened(loosening) => without_secrets(&loosened(loosening)),
        WarningEvent::Stub(form) => format!("`{subject}` {}", stub(*form)),
        WarningEvent::Swallowed => {
            format!("a new handler{within} catches every error and does nothing")
        }
        WarningEvent::SyntaxError => format!("`{}` does not parse", file_name(&warning.file_path)),
        WarningEvent::ConflictMarkers => {
            format!("`{}` holds conflict markers", file_name(&warning.file_path))
        }
        WarningEvent::BrokenReference(Breakage::DefinitionGone { path }) => {
            format!("`{subject}` is still used, but `{path}` no longer defines it")
        }
        WarningEvent::BrokenReference(Breakage::FileGone { path }) => {
            format!("`{subject}` is still used, but `{path}` is gone")
        }
        WarningEvent::BrokenReference(Breakage::NotExported { path }) => {
            format!("`{subject}` is imported from `{path}`, which does not export it")
        }
        WarningEvent::BrokenReference(Breakage::NeverDefined { path }) => {
            format!("`{subject}` is imported from `{path}`, which does not define it")
        }
    }
}

fn stub(form: StubForm) -> &'static str {
    match form {
        StubForm::Unimplemented => "only says that it is not implemented",
        StubForm::Todo => "does no work, and holds a TODO",
        StubForm::Constant => "did work, and now only returns a constant",
        StubForm::Emptied => "did work, and is now empty",
    }
}

fn loosened(loosening: &Loosening) -> String {
    match loosening {
        Loosening::MayFail { check } => format!("a failure of `{check}` is now ignored"),
        Loosening::NoLongerRuns { check } => format!("`{check}` no longer runs here"),
        Loosening::GainedOption { check, option } => format!("`{check}` now runs with `{option}`"),
        Loosening::LostOption { check, option } => format!("`{check}` now runs without `{option}`"),
        Loosening::Setting { key, old, new } => match (old, new) {
            (Some(old), Some(new)) => format!("`{key}` went from `{old}` to `{new}`"),
            (None, Some(new)) => format!("`{key}` is now `{new}`"),
            (Some(old), None) => format!("`{key}` was `{old}`, and is gone"),
            (None, None) => format!("`{key}` is gone"),
        },
        Loosening::GainedItem { key, item } => format!("`{key}` now lists `{item}`"),
        Loosening::LostItem { key, item } => format!("`{key}` no longer lists `{item}`"),
    }
}
