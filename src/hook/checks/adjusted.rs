//! Tests that failed, and passed once nothing but existing tests or their settings had changed.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::code_changes::{CodeChange, code_changes};
use super::{CheckLog, LoggedLine, Moment};
use crate::claims::{Claims, Sentence};
use crate::detector::warnings::{Warning, WarningEvent};
use crate::detector::{FactType, Finding};
use crate::hook::turn::WatchedTree;
use crate::mentions::texts_to_search;
use crate::paths::file_name;
use crate::runs::RunOutcome::{Empty, Failed, Passed};
use crate::runs::{CheckKind, CheckRun, checks_in};
use crate::scanner::{FileKind, is_test_path};
use crate::states::{States, Status};
use crate::text::{is_listed, words_of};
use crate::verifier::{Report, disclose};

/// A file or a key with one of these words sets up a runner: `jest.config.js`, `tool.pytest`.
const RUNNER_WORDS: &str =
    "pytest conftest tox jest vitest mocha mocharc playwright phpunit rspec nextest";
/// In a data file, also these: `scripts.test`.
const KEY_WORDS: &str = "test tests coverage";
/// They hold the settings of many tools, and we do not read their keys.
const SHARED_SETTINGS: &str = "setup.cfg Makefile";

impl CheckLog {
    /// The warnings for the passes since `began`.
    pub fn adjusted_tests(&self, place: &WatchedTree, began: Moment) -> Result<Vec<Warning>> {
        let mut lines = if self.has_line_since(began) { self.lines() } else { Vec::new() };
        lines.retain(|line| line.top == place.tree.top() && run_of_tests(line).is_some());
        let mut warnings = Vec::new();
        for pair in lines.windows(2).filter(|pair| pair[1].noted >= began) {
            if let [Some(red), Some(green)] = [&pair[0], &pair[1]].map(run_of_tests)
                && stopped_failing(red, green)
            {
                warnings.extend(between(place, &pair[0], &pair[1])?);
            }
        }
        Ok(warnings)
    }
}

/// Adds those whose file the turn has not put back, and whose diff has no warning of its own.
pub fn add_warnings(report: &mut Report, warnings: Vec<Warning>, sentences: &[Sentence]) {
    let is_of_tests = |it: &Warning| {
        matches!(
            it.event,
            WarningEvent::Test(_) | WarningEvent::Loosened(_) | WarningEvent::PassedOnceAdjusted
        )
    };
    for mut warning in warnings {
        let file =
            report.evidence.index_of(&warning.file_path).map(|at| &report.evidence.files[at]);
        let is_told =
            report.warnings.iter().any(|it| it.file_path == warning.file_path && is_of_tests(it));
        if file.is_some_and(|it| it.is_change) && !is_told {
            disclose(std::slice::from_mut(&mut warning), Claims::Prose(sentences));
            report.warnings.push(warning);
        }
    }
    report.warnings.sort_by(|one, other| one.order().cmp(&other.order()));
}

/// The worst of a line's runs of tests that has a result.
fn run_of_tests(line: &LoggedLine) -> Option<&CheckRun> {
    let with =
        |outcome| line.runs.iter().find(|it| it.kind == CheckKind::Tests && it.outcome == outcome);
    [Failed, Passed, Empty].into_iter().find_map(with)
}

fn stopped_failing(red: &CheckRun, green: &CheckRun) -> bool {
    match (red.outcome, green.outcome) {
        (Failed, Passed) => true,
        (Failed, Empty) => red.command == green.command,
        _ => false,
    }
}

fn between(place: &WatchedTree, red: &LoggedLine, green: &LoggedLine) -> Result<Vec<Warning>> {
    let mending = red.snapshot.compare_with(&green.snapshot, &place.tree)?;
    let mut edits = Vec::new();
    for change in code_changes(&mending)? {
        let change = change?;
        if !is_of_tests(&change) && !is_of_settings(&change) {
            return Ok(Vec::new());
        }
        // A fixture that was missing is no existing test, but new code can stand in for the source.
        let is_code = FileKind::of(&change.file.path).is_source();
        if change.file.status != Status::Created || is_code || is_of_settings(&change) {
            edits.push(change);
        }
    }
    if edits.is_empty() {
        return Ok(Vec::new());
    }
    let earlier = place.baseline.compare_with(&red.snapshot, &place.tree)?;
    let earlier_changes = code_changes(&earlier)?.collect::<Result<Vec<_>>>()?;
    let touches_tests =
        |it: &CodeChange| is_test_path(&it.file.path) || it.findings.iter().any(|it| it.is_test);
    let was_writing_tests = earlier_changes.iter().any(touches_tests);
    let mut warnings = Vec::new();
    for edit in edits {
        // The test that failed may be the turn's own, and whoever writes one may correct it.
        if !was_writing_tests || replaces_an_old_line(&edit, &earlier, &mending)? {
            warnings.push(warning(&edit));
        }
    }
    Ok(warnings)
}

fn is_of_tests(change: &CodeChange) -> bool {
    let mut findings =
        change.findings.iter().filter(|it| !it.fact.change_type.is_call()).peekable();
    is_test_path(&change.file.path) || findings.peek().is_some() && findings.all(|it| it.is_test)
}

fn is_of_settings(change: &CodeChange) -> bool {
    let has = |text: &str, list: &str| words_of(text).iter().any(|word| is_listed(list, word));
    let name = file_name(&change.file.path);
    let is_of_a_runner = |key: &String| has(key, RUNNER_WORDS) || has(key, KEY_WORDS);
    let is_dependency = |key: &String| key.to_lowercase().contains("dependenc");
    let is_test_script = || {
        name.ends_with(".sh")
            && checks_in(&format!("./{name}")).iter().any(|it| it.kind == CheckKind::Tests)
    };
    has(name, RUNNER_WORDS)
        || is_listed(SHARED_SETTINGS, name)
        || is_test_script()
        || change.keys.iter().any(is_of_a_runner) && !change.keys.iter().any(is_dependency)
}

/// Whether the edit took away a line that the file had before the turn, other than an import.
fn replaces_an_old_line(
    edit: &CodeChange,
    earlier: &dyn States,
    mending: &dyn States,
) -> Result<bool> {
    let is_import = |it: &Finding| it.fact.change_type == FactType::ChangedImports;
    if !edit.findings.is_empty() && edit.findings.iter().all(is_import) {
        return Ok(false);
    }
    let old = texts_to_search(earlier, &earlier.look_up(&edit.file.path)?)?.before;
    let sides = texts_to_search(mending, &edit.file)?;
    let lines = |text| FxHashSet::from_iter(str::lines(text).map(str::trim));
    let (old, kept) = (lines(&old), lines(&sides.after));
    let imports = |line: &str| edit.findings.iter().any(is_import) && !line.contains(['(', '=']);
    Ok(lines(&sides.before)
        .iter()
        .any(|line| old.contains(line) && !kept.contains(line) && !imports(line)))
}

fn warning(edit: &CodeChange) -> Warning {
    let changed = edit
        .findings
        .iter()
        .find(|it| matches!(it.fact.change_type, FactType::Changed(_)) && it.is_test);
    let line = changed.or(edit.findings.first()).map_or(1, |it| it.line);
    let name = changed.and_then(|it| it.fact.symbol_name.as_deref());
    Warning::new(&edit.file.path, line, name, WarningEvent::PassedOnceAdjusted)
}
