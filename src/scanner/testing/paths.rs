//! Which paths and names belong to tests.

use super::table::{Meaning, Testing, fits_any};
use crate::paths::{file_name, split_extension};
use crate::scanner::FileKind;
use crate::scanner::languages::LANGUAGES;
use crate::text::words_of;

/// In any letter case, but for the endings of `Shop.Tests` and `jvmTest`.
const TEST_FOLDERS: &str = "test tests spec __tests__ __fixtures__ __mocks__ __snapshots__ \
    testdata testFixtures test-support test_support test-helpers test_helpers unittest unittests e2e";
const TEST_FOLDER_ENDINGS: &str = "*Test *Tests *_tests *-tests";

/// Words that may stand for tests, though no runner goes by them alone.
const TEST_WORDS: &str = "test tests spec specs testing testdata conftest e2e cy bats stories";

const EXPECTED_WORDS: &str = "expected golden snapshot snapshots baseline";

/// Expected output that a runner records.
const SNAPSHOTS: &str = "*.snap *.ambr *.golden *.approved.txt *.verified.txt *.verified.json";

/// Whether a file holds tests, or the helpers, data or snapshots of tests.
pub fn is_test_path(path: &str) -> bool {
    let is_test_folder = |folder: &str| {
        TEST_FOLDERS.split_ascii_whitespace().any(|own| own.eq_ignore_ascii_case(folder))
            || fits_any(TEST_FOLDER_ENDINGS, folder)
    };
    let is_named = |language: &crate::scanner::Language| is_named_for_tests(language.testing, path);
    path.rsplit('/').skip(1).any(is_test_folder)
        || FileKind::of(path).language().is_some_and(is_named)
        || is_snapshot(path)
}

/// Whether a file lies in a library of mocks, such as `org/mockito`. To its tests, a mock is the subject.
pub(super) fn is_in_mock_library(path: &str) -> bool {
    let mut rests = path.rsplit('/').skip(1).filter_map(|folder| folder.strip_prefix("mock"));
    rests.any(|rest| rest.starts_with(char::is_lowercase) && !matches!(rest, "s" | "ed" | "ing"))
}

/// Whether a file only says how tests run, as `pytest.ini` does.
pub fn is_test_setting(path: &str) -> bool {
    LANGUAGES.iter().any(|language| fits_any(language.testing.settings, file_name(path)))
}

/// A snapshot, or test data that is named as what a test expects: `tests/expected/cart.json`.
pub fn holds_expected_output(path: &str) -> bool {
    let is_named = || words_of(path).iter().any(|word| fits_any(EXPECTED_WORDS, word));
    is_snapshot(path) || is_test_path(path) && !FileKind::of(path).is_source() && is_named()
}

fn is_snapshot(path: &str) -> bool {
    fits_any(SNAPSHOTS, path) || path.rsplit('/').skip(1).any(|folder| folder == "__snapshots__")
}

/// Whether a path or a line has a word for tests. That is enough to spare a claim, and no more.
pub fn may_concern_tests(text: &str) -> bool {
    words_of(text).iter().any(|word| fits_any(TEST_WORDS, word))
}

/// Whether a name reads as that of a test in some language: `test_total`, but not `testimony`.
pub fn is_test_name(name: &str) -> bool {
    LANGUAGES.iter().any(|language| has_test_name(language.testing, name))
}

pub(super) fn has_test_name(table: &Testing, name: &str) -> bool {
    let starts = table
        .lists(Meaning::TestName)
        .flat_map(str::split_ascii_whitespace)
        .map(|it| it.trim_end_matches(['*', '_']));
    let mut rests = starts.filter_map(|start| name.strip_prefix(start));
    rests.any(|rest| rest.starts_with(|next: char| next == '_' || next.is_uppercase()))
}

pub(super) fn is_named_for_tests(table: &Testing, path: &str) -> bool {
    fits_any(table.files, stem(path))
}

pub(super) fn stem(path: &str) -> &str {
    split_extension(file_name(path)).0
}

/// As a library's own way to declare a test is: `browserTest`, `async_test`, `itOnUnix`.
pub(super) fn is_named_after_test(name: &str) -> bool {
    let goes_on =
        |start| name.strip_prefix(start).is_some_and(|it| it.starts_with(char::is_uppercase));
    name.ends_with("Test") || name.ends_with("_test") || goes_on("it") || goes_on("test")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_path_is_one_that_runners_go_by() {
        let tests = "tests/util.rs test_cart.py pkg/conftest.py cart_test.go src/cart.spec.tsx \
            Shop.Tests/Cart.java okio/src/jvmTest/Util.kt db/db_test.cc a/badge.test.js.snap";
        for path in tests.split_ascii_whitespace() {
            assert!(is_test_path(path), "{path}");
        }
        for path in ["src/latest.py", "contest/main.go", "test_mode.go", "docs/testing.md"] {
            assert!(!is_test_path(path), "{path}");
        }
    }

    #[test]
    fn a_test_name_goes_on_with_a_new_word() {
        assert!(["test_total", "testTotal", "TestTotal"].into_iter().all(is_test_name));
        assert!(!["testimony", "test", "latest"].into_iter().any(is_test_name));
    }
}
