//! Whether a change could alter the result of a check.

use anyhow::Result;

use crate::data::DataChange;
use crate::detector::compare;
use crate::scanner::{self, FileKind, MAX_FILE_BYTES, Names};
use crate::states::{EntryKind, PathState, States, Status};
use crate::text::file_name;

const DOCUMENTS: &str = "md mdx markdown rst adoc txt org tex pdf png jpg jpeg gif svg webp";
const DOCUMENT_NAMES: &str =
    "readme license licence notice authors changelog codeowners .gitignore";
/// Lists that only look like documents.
const BUILD_INPUTS: [&str; 3] = ["requirements", "constraints", "cmakelists"];
/// What runs and tools leave behind where git does not ignore it.
const LEFTOVERS: &str =
    "log out pyc lcov prof tsbuildinfo tmp bak orig patch diff coverage ds_store";

/// A file whose code differs. Formatting, comments and documents do not count.
pub fn changed_code(states: &dyn States) -> Result<Option<String>> {
    let mut changes = states.changes()?;
    // Source says more to the user than the lock file that changed with it.
    changes.sort_by_key(|change| !FileKind::of(&change.path).is_source());
    for change in changes.into_iter().filter(may_be_read_by_a_check) {
        if differs_in_code(states, &change)? {
            return Ok(Some(change.path));
        }
    }
    Ok(None)
}

fn may_be_read_by_a_check(change: &PathState) -> bool {
    let name = file_name(&change.path).to_lowercase();
    let has = |list: &str| list.split(' ').any(|it| Some(it) == name.rsplit('.').next());
    let is_document = (has(DOCUMENTS) || DOCUMENT_NAMES.split(' ').any(|it| it == name))
        && !BUILD_INPUTS.iter().any(|it| name.starts_with(it));
    let is_test_data = change.path.split('/').any(|it| matches!(it, "testdata" | "fixtures"));
    // Workflows, agents' settings and tools' caches.
    !change.in_hidden_folder() && !has(LEFTOVERS) && (!is_document || is_test_data)
}

fn differs_in_code(states: &dyn States, change: &PathState) -> Result<bool> {
    let entries = change.entries.as_ref().map(Option::as_ref);
    let is_readable = entries
        .into_iter()
        .flatten()
        .all(|it| it.kind == EntryKind::File && it.size <= MAX_FILE_BYTES);
    let kind = FileKind::of(&change.path);
    if change.status != Status::Modified {
        // `go build` leaves a program in the folder, and the agent may delete it again.
        let is_program = entries.into_iter().flatten().any(|it| it.is_executable)
            && !file_name(&change.path).contains('.');
        return Ok(kind.is_source() || !is_program);
    }
    if !is_readable || matches!(kind, FileKind::Other) {
        return Ok(true);
    }
    let bytes = entries.try_map(|entry| entry.map_or(Ok(Vec::new()), |it| states.read(it)))?;
    let (path, bytes) = (&change.path, bytes.as_ref().map(Vec::as_slice));
    Ok(match kind.language() {
        Some(language) => scanner::scan_differences(language, bytes, &Names::default())
            .map_or(true, |it| !compare(path, it.as_ref().map(Some)).findings.is_empty()),
        None => DataChange::between(path, bytes.map(Some)).is_none_or(|it| !it.keys.is_empty()),
    })
}
