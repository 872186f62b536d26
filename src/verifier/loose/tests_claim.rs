//! "Added tests", which names no symbol and no file.

use rustc_hash::FxHashSet;

use crate::claims::{Claim, ClaimType};
use crate::detector::{ChangedLines, Evidence, FactType, FileEvidence};
use crate::scanner::{FileKind, Test};
use crate::text::words_of;
use crate::verifier::wording::list;
use crate::verifier::{ClaimResult, Position, Verdict};

/// The path under which reports show the claim.
pub const TESTS_PATH: &str = "tests";

const PATH_WORDS: [&str; 11] = [
    "test", "tests", "spec", "specs", "testing", "testdata", "conftest", "e2e", "cy", "bats",
    "stories",
];

/// What an assertion or a doctest holds, in lower case.
const CHECKS: [&str; 5] = ["assert", "expect(", ">>>", "/// ```", "//! ```"];

/// The tests that a change adds.
pub struct AddedTests {
    pub verdict: ClaimResult,
    /// The ordinary claims that explain them.
    pub claims: Vec<Claim>,
}

impl AddedTests {
    pub fn find(evidence: &Evidence) -> Option<Self> {
        let changes = evidence.files.iter().filter(|file| file.is_change);
        let gains: Vec<_> =
            changes.filter_map(|file| Some((file, first_new_test(file)?))).collect();
        let (file, first) = gains.first()?;
        let paths = list(gains.iter().map(|(file, _)| file.path.clone()));
        let claim = Claim::new(ClaimType::FileModified, TESTS_PATH);
        Some(Self {
            verdict: ClaimResult {
                position: Some(Position::new(&file.path, first.line)),
                ..ClaimResult::new(
                    claim,
                    Verdict::Confirmed,
                    format!("tests were added in {paths}"),
                )
            },
            claims: gains.iter().flat_map(|(file, _)| claims_of_tests(file)).collect(),
        })
    }
}

fn first_new_test(file: &FileEvidence) -> Option<&Test> {
    let old: FxHashSet<_> = file.tests.before.iter().map(|test| &test.title).collect();
    file.tests.after.iter().find(|test| !old.contains(&test.title))
}

fn claims_of_tests(file: &FileEvidence) -> Vec<Claim> {
    let is_for_tests = is_test_path(&file.path);
    let findings = file.comparison.findings.iter();
    let of_tests = findings.filter(|finding| match finding.fact.change_type {
        FactType::Add(_) => finding.is_test || is_for_tests,
        FactType::FileCreated | FactType::ChangedModule => is_for_tests,
        _ => false,
    });
    of_tests.map(|finding| Claim::stating(&finding.fact)).collect()
}

fn is_test_path(path: &str) -> bool {
    words_of(path).iter().any(|word| PATH_WORDS.contains(&word.as_str()))
}

/// Whether anything changed that is, or may be, a test.
pub fn any_test_changed(evidence: &Evidence, lines: &ChangedLines) -> bool {
    let is_test = |file: &FileEvidence| {
        file.is_change
            && (is_test_path(&file.path) || file.comparison.findings.iter().any(|it| it.is_test))
    };
    let mut changes = evidence.files.iter().filter(|file| file.is_change);
    let has_source = changes.any(|file| FileKind::of(&file.path).is_source());
    lines.has_gaps
        || evidence.files.iter().any(is_test)
        || lines.all().any(|line| {
            // A workflow, a script or another language may define a test that no scanner marks.
            // So may a document, in a change that has no code to test.
            let path = &evidence.files[line.file].path;
            let is_unscanned =
                !FileKind::of(path).is_source() && !(has_source && path.ends_with(".md"));
            CHECKS.iter().any(|check| line.text.contains(check))
                || is_unscanned && line.text.contains("test") && is_test_path(line.text)
        })
}
