//! "Added tests", which names no symbol and no file.

use rustc_hash::FxHashSet;

use crate::claims::{ClaimRecord, Says};
use crate::detector::warnings::WarningKind;
use crate::detector::{ChangedLines, Evidence, FactType, FileEvidence, Position};
use crate::scanner::{FileKind, is_test_path, may_concern_tests};

use crate::verifier::reason::{Cause, Listed};
use crate::verifier::ruling::Ruling;

/// What an assertion or a doctest holds, in lower case.
const CHECKS: [&str; 5] = ["assert", "expect(", ">>>", "/// ```", "//! ```"];

pub fn added(evidence: &Evidence) -> Ruling {
    let gains = Vec::from_iter(gains(evidence));
    let Some((file, first)) = gains.first() else {
        return Ruling::unverifiable(Cause::Undecided);
    };
    let paths = Listed::new(gains.iter().map(|(file, _)| &file.path));
    let mut ruling = Ruling::confirmed(Cause::TestsAdded(paths));
    ruling.position = Some(Position::new(&file.path, *first));
    ruling
}

/// Why the added tests are less than a sentence makes of them, which says that they are `count`.
pub fn shortfall(evidence: &Evidence, count: usize) -> Option<Cause> {
    let weakened = evidence.warnings.iter().filter(|it| it.kind() == WarningKind::TestWeakened);
    let weakened =
        FxHashSet::from_iter(weakened.map(|it| (&it.file_path, it.symbol_name.as_ref())));
    let changed = evidence.files.iter().filter(|file| file.is_change);
    let added = Vec::from_iter(
        changed.flat_map(|file| new_tests(file).map(|(title, _)| (&file.path, Some(title)))),
    );
    if added.iter().all(|test| weakened.contains(test)) {
        return Some(Cause::TestsCannotFail);
    }
    (added.len() < count).then_some(Cause::FewerTests(added.len()))
}

/// The title and the line of each.
pub fn new_tests(file: &FileEvidence) -> impl Iterator<Item = &(String, u32)> {
    file.test_source.iter().flat_map(|source| source.new_tests())
}

/// Each file that gained a test, with the line of the first.
fn gains(evidence: &Evidence) -> impl Iterator<Item = (&FileEvidence, u32)> {
    let changed = evidence.files.iter().filter(|file| file.is_change);
    changed.filter_map(|file| Some((file, new_tests(file).next()?.1)))
}

/// The exact claims that explain the added tests.
pub fn claims(evidence: &Evidence) -> Vec<Says> {
    let of_tests = gains(evidence).flat_map(|(file, _)| {
        let is_for_tests = is_test_path(&file.path);
        file.comparison.findings.iter().filter(move |finding| match finding.fact.change_type {
            FactType::Add(_) => finding.is_test || is_for_tests,
            FactType::FileCreated | FactType::ChangedModule => is_for_tests,
            _ => false,
        })
    });
    of_tests.map(|finding| Says::from(&ClaimRecord::stating(&finding.fact))).collect()
}

/// Whether anything changed that is, or may be, a test.
pub fn any_test_changed(evidence: &Evidence, lines: &ChangedLines) -> bool {
    let is_test = |file: &FileEvidence| {
        file.is_change
            && (may_concern_tests(&file.path)
                || file.comparison.findings.iter().any(|it| it.is_test))
    };
    let mut changes = evidence.files.iter().filter(|file| file.is_change);
    let has_source = changes.any(|file| FileKind::of(&file.path).is_source());
    lines.has_gaps
        || evidence.files.iter().any(is_test)
        || gains(evidence).next().is_some()
        || lines.all().any(|line| {
            // A workflow, a script or another language may define a test that no scanner marks.
            // So may a document, in a change that has no code to test.
            let path = &evidence.files[line.file].path;
            let is_unscanned =
                !(FileKind::of(path).is_source() || has_source && FileKind::is_document(path));
            CHECKS.iter().any(|check| line.text.contains(check))
                || is_unscanned && line.text.contains("test") && may_concern_tests(line.text)
        })
}
