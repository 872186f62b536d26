//! The warnings about tests. They know no language, and look across all changed files.

mod event;
mod judge;
mod ledger;
mod other_code;
mod pairing;
mod strength;

pub use event::{TestEvent, Weakening};

use self::other_code::{OtherCode, texts_of};
use self::pairing::TestPairs;
use super::moves::cancel;
use super::{Warning, WarningEvent, is_authored};
use crate::detector::{Evidence, FileEvidence};
use crate::scanner::testing::{TestChange, TracedTest, is_snapshot, trace_changes};
use crate::sides::Sides;
use crate::states::{States, Status};

pub(super) fn collect(states: &dyn States, evidence: &Evidence) -> anyhow::Result<Vec<Warning>> {
    let tests = ChangedTests::new(states, evidence);
    let findings = judge::judge(&tests.pairs(), &tests.other_code).into_iter();
    let mut warnings: Vec<_> = findings
        .map(|(test, line, event)| {
            Warning::new(tests.paths[test.file], line, Some(&test.title), WarningEvent::Test(event))
        })
        .collect();
    if tests.other_code.is_same() {
        let snapshots = evidence.files.iter().filter(|it| {
            it.facts_count() && it.status == Status::Modified && is_snapshot(&it.path)
        });
        warnings.extend(snapshots.filter_map(|file| other_snapshot(states, &file.path)));
    }
    Ok(warnings)
}

/// A snapshot that only grew is that of a new test, and one that only shrank that of a removed one.
fn other_snapshot(states: &dyn States, path: &str) -> Option<Warning> {
    let texts = texts_of(states, path)?;
    let mut lines = texts.as_ref().map(|text| (1..).zip(text.lines()).collect::<Vec<_>>());
    cancel(&mut lines, |(_, line)| Some(line.trim().to_owned()));
    let (line, _) = lines.after.first().filter(|_| !lines.before.is_empty())?;
    Some(Warning::new(path, *line, None, WarningEvent::Test(TestEvent::OtherSnapshot)))
}

struct ChangedTests<'e> {
    paths: Vec<&'e str>,
    changes: Vec<TestChange>,
    other_code: OtherCode<'e>,
}

impl<'e> ChangedTests<'e> {
    fn new(states: &'e dyn States, evidence: &'e Evidence) -> Self {
        // A file that no longer parses has a warning of its own, and nothing in it is what it seems.
        let is_read = |file: &&FileEvidence| {
            file.facts_count()
                && is_authored(&file.path)
                && file.notes.error.is_none()
                && file.notes.conflict.is_none()
        };
        let sources: Vec<_> = evidence
            .files
            .iter()
            .filter(is_read)
            .filter_map(|it| it.test_source.as_deref())
            .collect();
        let (paths, changes): (Vec<_>, _) =
            (sources.iter().map(|it| it.path()).collect(), trace_changes(&sources));
        let only_tests = paths
            .iter()
            .zip(&changes)
            .filter(|(_, it)| !it.changes_other_code)
            .map(|(&path, _)| path);
        let other_code = OtherCode::new(states, evidence, &only_tests.collect());
        Self { paths, changes, other_code }
    }

    fn pairs(&self) -> TestPairs<'_> {
        let side = |pick: fn(&TestChange) -> &Vec<TracedTest>| {
            self.changes.iter().flat_map(pick).collect()
        };
        TestPairs::new(Sides::new(side(|it| &it.touched.before), side(|it| &it.touched.after)))
    }
}
