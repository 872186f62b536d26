//! The changes that could alter the result of a check.

use anyhow::Result;

use crate::data::DataChange;
use crate::detector::{FactType, Finding, compare};
use crate::paths::file_name;
use crate::scanner::{self, FileKind, Names, is_test_path};
use crate::sides::Sides;
use crate::states::{EntryKind, PathState, States, Status};
use crate::text::is_listed;

const OTHER_DOCUMENTS: &str = "txt org tex pdf png jpg jpeg gif svg webp";
const DOCUMENT_NAMES: &str =
    "readme license licence notice authors changelog codeowners .gitignore";
/// Lists that only look like documents.
const BUILD_INPUTS: [&str; 3] = ["requirements", "constraints", "cmakelists"];
/// What runs and tools leave behind where git does not ignore it.
const LEFTOVERS: &str =
    "log out pyc lcov prof tsbuildinfo tmp bak orig patch diff coverage ds_store";

/// A file that differs in more than formatting, comments and docstrings, and is no document.
pub struct CodeChange {
    pub file: PathState,
    /// For source that is on both sides.
    pub findings: Vec<Finding>,
    /// For a data file that is on both sides.
    pub keys: Vec<String>,
}

/// Source comes first. A file is parsed only when its turn comes.
pub fn code_changes(states: &dyn States) -> Result<impl Iterator<Item = Result<CodeChange>>> {
    let mut files = states.changes()?;
    files.retain(may_be_read_by_a_check);
    files.sort_by_key(|file| !FileKind::of(&file.path).is_source());
    Ok(files.into_iter().filter_map(|file| code_change(states, file).transpose()))
}

fn may_be_read_by_a_check(file: &PathState) -> bool {
    let name = file_name(&file.path).to_lowercase();
    let has = |list| is_listed(list, name.rsplit('.').next().unwrap_or_default());
    let is_document =
        (FileKind::is_document(&name) || has(OTHER_DOCUMENTS) || is_listed(DOCUMENT_NAMES, &name))
            && !BUILD_INPUTS.iter().any(|it| name.starts_with(it))
            && (!is_test_path(&file.path) || name.starts_with("readme"));
    // `go build` leaves a program in the folder, and the agent may delete it again.
    let is_program = file.status != Status::Modified
        && !name.contains('.')
        && file.entries.as_ref().into_iter().flatten().any(|it| it.is_executable);
    // Among tests, `total.out` is what they expect.
    let is_expected =
        is_test_path(&file.path) && file.status == Status::Modified && !has("pyc log");
    // Hidden folders hold workflows, agents' settings and tools' caches.
    !file.in_hidden_folder() && (!has(LEFTOVERS) || is_expected) && !is_document && !is_program
}

fn code_change(states: &dyn States, file: PathState) -> Result<Option<CodeChange>> {
    let mut change = CodeChange { file, findings: Vec::new(), keys: Vec::new() };
    let PathState { path, entries, .. } = &change.file;
    let kind = FileKind::of(path);
    let readable = entries.as_ref().try_map(|entry| {
        entry
            .as_ref()
            .filter(|it| it.kind == EntryKind::File && it.size <= kind.size_limit().0)
            .ok_or(())
    });
    let (Ok(entries), false) = (readable, matches!(kind, FileKind::Other)) else {
        return Ok(Some(change));
    };
    let bytes = entries.try_map(|entry| states.read(entry))?;
    let bytes = bytes.as_ref().map(Vec::as_slice);
    if let Some(language) = kind.language() {
        let findings = |bytes: Sides<&[u8]>| {
            let outlines = scanner::scan_differences(language, bytes, &Names::default()).ok()?;
            Some(compare(path, outlines.as_ref().map(Some)).findings)
        };
        let Some(found) = findings(bytes) else { return Ok(Some(change)) };
        let has_only_new_docstrings = || {
            let bare =
                bytes.try_map(|it| scanner::without_docstrings(language, it).ok_or(())).ok()?;
            Some(
                bare.before == bare.after || findings(bare.as_ref().map(Vec::as_slice))?.is_empty(),
            )
        };
        // A docstring adds and removes no symbol and no call.
        let may_be_docstrings = found.iter().all(|it| is_an_edit(it.fact.change_type));
        if found.is_empty() || may_be_docstrings && has_only_new_docstrings() == Some(true) {
            return Ok(None);
        }
        change.findings = found;
    } else {
        let Some(data) = DataChange::between(path, bytes.map(Some)) else {
            return Ok(Some(change));
        };
        change.keys = data.keys.into_iter().map(|key| key.name).collect();
    }
    Ok(Some(change).filter(|it| !it.findings.is_empty() || !it.keys.is_empty()))
}

fn is_an_edit(fact: FactType) -> bool {
    !fact.is_call() && !matches!(fact, FactType::Add(_) | FactType::Remove(_))
}
