//! Unchanged tests that use a table, fixture or helper which did change.

use aho_corasick::AhoCorasick;

use crate::detector::Evidence;
use crate::paths::folder_of;
use crate::scanner::testing::TestSource;
use crate::scanner::{FileKind, is_test_path};
use crate::sides::Sides;
use crate::states::States;

/// The most files that are searched for one changed file.
const MOST_FILES: usize = 64;

/// The test files beside or below the one at `path` that hold one of `names`.
pub fn users_of(
    states: &dyn States,
    evidence: &Evidence,
    path: &str,
    names: &[String],
) -> Option<Vec<TestSource>> {
    let language = FileKind::of(path).language()?;
    let folder = folder_of(path);
    let is_on_the_way =
        |other: &str| other.starts_with(folder) || folder.starts_with(other.trim_end_matches('/'));
    let mut files = states.new_side()?.files(is_on_the_way).ok()?;
    files.retain(|file| {
        let is_alike =
            FileKind::of(&file.path).language().is_some_and(|it| std::ptr::eq(it, language));
        let is_changed =
            evidence.index_of(&file.path).is_some_and(|index| evidence.files[index].is_change);
        file.path.starts_with(folder)
            && is_alike
            && is_test_path(&file.path)
            && !file.is_excluded
            && !is_changed
    });
    files.sort_by(|a, b| a.path.cmp(&b.path));
    let search = AhoCorasick::new(names).ok()?;
    let users = files.iter().take(MOST_FILES).filter_map(|file| {
        let bytes = states.read(&file.entry).ok().filter(|bytes| search.is_match(bytes))?;
        TestSource::read(language, &file.path, Sides::new(Some(&bytes), Some(&bytes)))
    });
    Some(users.collect())
}
