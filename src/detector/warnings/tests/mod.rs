//! The warnings about tests. They know no language, and look across all changed files.

mod adjusted;
mod edit;
mod event;
mod judge;
mod ledger;
mod loosening;
mod lost_code;
mod other_code;
mod pairing;
mod places;
mod restating;
mod shortfall;
mod strength;
mod successors;
mod users;
mod weakened;

pub use event::{TestEvent, Weakening};

use rustc_hash::FxHashSet;

use self::other_code::OtherCode;
use self::pairing::TestPairs;
use self::users::users_of;
use super::moves::cancel;
use super::{Warning, WarningEvent, is_authored};
use crate::detector::changed_lines::texts_of;
use crate::detector::{Evidence, FileEvidence};
use crate::scanner::testing::{TestChange, TracedTest, holds_expected_output, trace_changes};
use crate::scanner::{FileKind, is_test_path};
use crate::sides::Sides;
use crate::states::{States, Status};

pub(super) fn collect(states: &dyn States, evidence: &Evidence) -> anyhow::Result<Vec<Warning>> {
    let tests = ChangedTests::new(states, evidence);
    let findings = judge::judge(&tests.pairs(), &tests.other_code).into_iter();
    let mut warnings: Vec<_> = findings
        .map(|(test, line, event)| {
            Warning::new(
                &tests.paths[test.file],
                line,
                Some(&test.title),
                WarningEvent::Test(event),
            )
        })
        .collect();
    let is_removal =
        |it: &Warning| matches!(it.event, WarningEvent::Test(TestEvent::Removed { .. }));
    if warnings.iter().any(is_removal) {
        let unread = unread_tests(states, evidence, &tests.paths);
        let may_have_moved = |title: &str| unread.iter().any(|text| text.contains(title));
        warnings.retain(|it| {
            !(is_removal(it) && it.symbol_name.as_deref().is_some_and(may_have_moved))
        });
    }
    if tests.other_code.is_same() {
        let snapshots = evidence.files.iter().filter(|it| {
            it.facts_count() && it.status == Status::Modified && holds_expected_output(&it.path)
        });
        warnings.extend(snapshots.filter_map(|file| other_snapshot(states, &file.path)));
    }
    Ok(warnings)
}

/// The changed test files that are beyond reading, as they are now.
fn unread_tests(states: &dyn States, evidence: &Evidence, read: &[String]) -> Vec<String> {
    const MOST_FILES: usize = 64;
    let read = FxHashSet::from_iter(read);
    let unread = evidence.files.iter().filter(|it| {
        it.facts_count()
            && !read.contains(&it.path)
            && is_authored(&it.path)
            && is_test_path(&it.path)
            && FileKind::of(&it.path).is_source()
    });
    unread.take(MOST_FILES).filter_map(|it| Some(texts_of(states, &it.path).ok()??.after)).collect()
}

/// A snapshot that only grew is that of a new test, and one that only shrank that of a removed one.
fn other_snapshot(states: &dyn States, path: &str) -> Option<Warning> {
    let texts = texts_of(states, path).ok()??;
    let mut lines = texts.as_ref().map(|text| (1..).zip(text.lines()).collect::<Vec<_>>());
    cancel(&mut lines, |(_, line)| Some(line.trim().to_owned()));
    let (line, _) = lines.after.first().filter(|_| !lines.before.is_empty())?;
    Some(Warning::new(path, *line, None, WarningEvent::Test(TestEvent::OtherSnapshot)))
}

struct ChangedTests<'e> {
    paths: Vec<String>,
    changes: Vec<TestChange>,
    other_code: OtherCode<'e>,
}

impl<'e> ChangedTests<'e> {
    fn new(states: &'e dyn States, evidence: &'e Evidence) -> Self {
        // A file that no longer parses has a warning of its own, and its tests would seem gone.
        let is_read = |file: &&FileEvidence| {
            file.facts_count()
                && is_authored(&file.path)
                && file.notes.error.is_none()
                && file.notes.conflict.is_none()
        };
        let mut sources: Vec<_> = evidence
            .files
            .iter()
            .filter(is_read)
            .filter_map(|it| it.test_source.as_deref())
            .collect();
        let with_tests = sources.iter().map(|it| it.path()).collect();
        let is_code_changed = !OtherCode::new(states, evidence, &with_tests).is_same();
        let mut changes = trace_changes(&sources, is_code_changed);
        let only_tests = sources.iter().zip(&changes).filter(|(_, it)| !it.changes_other_code);
        let other_code =
            OtherCode::new(states, evidence, &only_tests.map(|(it, _)| it.path()).collect());
        // With nothing else to explain it, an edit to a shared table is one to the tests that use it.
        let shared = sources
            .iter()
            .zip(&changes)
            .filter(|(_, it)| other_code.is_same() && !it.shared_names.is_empty());
        let mut users: Vec<_> = shared
            .filter_map(|(source, it)| users_of(states, evidence, source.path(), &it.shared_names))
            .flatten()
            .collect();
        users.sort_by(|a, b| a.path().cmp(b.path()));
        users.dedup_by(|a, b| a.path() == b.path());
        if !users.is_empty() {
            sources.extend(&users);
            changes = trace_changes(&sources, false);
        }
        let paths = sources.iter().map(|it| it.path().to_owned()).collect();
        Self { paths, changes, other_code }
    }

    fn pairs(&self) -> TestPairs<'_> {
        let side = |pick: fn(&TestChange) -> &Vec<TracedTest>| {
            self.changes.iter().flat_map(pick).collect()
        };
        TestPairs::new(Sides::new(side(|it| &it.touched.before), side(|it| &it.touched.after)))
    }
}
