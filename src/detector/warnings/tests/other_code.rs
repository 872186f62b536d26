//! What the change did outside its tests.

use rustc_hash::FxHashSet;

use crate::detector::{Evidence, FileEvidence};
use crate::scanner::testing::is_test_setting;
use crate::scanner::{FileKind, is_test_path};
use crate::states::States;

pub struct OtherCode<'e> {
    pub states: &'e dyn States,
    /// The changed files that are neither tests nor documents.
    pub files: Vec<&'e FileEvidence>,
}

impl<'e> OtherCode<'e> {
    /// `only_tests` has the source files in which nothing but their own tests changed.
    pub fn new(
        states: &'e dyn States,
        evidence: &'e Evidence,
        only_tests: &FxHashSet<&str>,
    ) -> Self {
        let is_other = |file: &&FileEvidence| {
            let is_formatting = file.is_parsed && file.comparison.findings.is_empty();
            let path = file.path.as_str();
            file.facts_count()
                && !is_formatting
                && !only_tests.contains(path)
                && !is_test_path(path)
                && !is_test_setting(path)
                && !FileKind::is_document(path)
        };
        Self { states, files: evidence.files.iter().filter(is_other).collect() }
    }

    pub fn is_same(&self) -> bool {
        self.files.is_empty()
    }
}
