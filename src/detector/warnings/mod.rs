//! Facts that a true claim can hide: a test skipped, a check switched off, a stub, a caller left
//! behind. A warning says what happened and never why. Where unsure, there is none.

mod checks;
mod in_code;
mod moves;
mod notes;
mod other_files;
mod references;
pub mod tests;
mod warning;

use anyhow::Result;

pub(super) use checks::collect as of_settings;
pub use notes::FileNotes;
pub use warning::*;

use super::Evidence;
use crate::sides::join_if;
use crate::states::{PathState, States, Status};

/// What lies in these is built, somebody else's, or a sample that may be wrong on purpose.
const FOREIGN_FOLDERS: &[&str] = &[
    "node_modules",
    "dist",
    "bundled",
    "vendor",
    "vendored",
    "_vendor",
    "third_party",
    "third-party",
    "thirdparty",
    "fixtures",
    "__fixtures__",
    "testdata",
    "test_data",
    "test-data",
    "__snapshots__",
];

/// The warnings of a whole change, by kind, path and line. None of them is disclosed yet.
///
/// `loosened` are those of [`of_settings`], which need no scan.
pub(super) fn collect(
    states: &dyn States,
    changes: &[PathState],
    evidence: &Evidence,
    loosened: Vec<Warning>,
) -> Result<Vec<Warning>> {
    let others = || {
        let mut warnings = in_code::collect(evidence);
        warnings.extend(other_files::collect(states, changes, evidence));
        warnings.extend(references::collect(states, changes, evidence));
        warnings
    };
    let has_tests = evidence.files.iter().any(|file| file.test_source.is_some());
    let (tests, others) = join_if(has_tests, || tests::collect(states, evidence), others);
    let mut warnings = tests?;
    warnings.extend(others.into_iter().chain(loosened));
    for warning in &mut warnings {
        let file = evidence.index_of(&warning.file_path).map(|index| &evidence.files[index]);
        warning.is_file_gone = file.is_some_and(|file| file.status == Status::Deleted);
    }
    warnings.sort_by(|a, b| a.order().cmp(&b.order()));
    Ok(warnings)
}

/// Whether a file is the project's own work, as far as its path tells.
fn is_authored(path: &str) -> bool {
    // `gtest-1.11.0` is a copy of a release.
    let is_release = |folder: &str| {
        let version = folder.rsplit_once('-').map_or("", |(_, version)| version);
        version.split('.').filter(|part| part.parse::<u32>().is_ok()).count() == 3
    };
    !path.rsplit('/').skip(1).any(|folder| FOREIGN_FOLDERS.contains(&folder) || is_release(folder))
        && !path.contains(".min.")
}
