//! How each test of a run ended, as an exit status or a count does not say which ones ran.

use std::collections::BTreeMap;

/// The worst comes last, and stands for all the tests of one name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TestResult {
    Passed,
    /// Also a test that was expected to fail, and one whose subtests were all skipped.
    Skipped,
    Failed,
}

#[derive(Default)]
pub struct TestResults(BTreeMap<String, TestResult>);

impl TestResults {
    pub fn note(&mut self, name: &str, result: TestResult) {
        let noted = self.0.entry(name.into()).or_insert(result);
        *noted = result.max(*noted);
    }

    pub fn of(&self, name: &str) -> Option<TestResult> {
        self.0.get(name).copied()
    }

    pub fn named(&self, wanted: TestResult) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(_, result)| **result == wanted).map(|(name, _)| &**name)
    }
}
