//! A change as a reviewer counts it: in files and symbols, with moves as moves.

mod edits;
mod moved_files;
mod purpose;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

pub use edits::{SymbolChange, SymbolEdit};
pub use purpose::FilePurpose;

use super::{Evidence, FactType, FileEvidence, Finding, compare};
use crate::data::DataChange;
use crate::scanner::{self, FileKind, MAX_FILE_BYTES, Names};
use crate::sides::Sides;
use crate::states::{EntryKind, States, Status};
use moved_files::Fingerprint;

#[derive(Clone, Debug, Default)]
pub struct Overview {
    /// Sorted by path. A moved file stands once, under its new path.
    pub files: Vec<ChangedFile>,
    /// The ref that the working tree is compared with, where the user named none.
    pub chosen_base: Option<String>,
}

#[derive(Clone, Debug)]
pub struct ChangedFile {
    pub path: String,
    /// A file that moved with the same bytes is `Same`.
    pub status: Status,
    pub moved_from: Option<String>,
    pub purpose: FilePurpose,
    pub is_parsed: bool,
    pub data: Option<DataChange>,
    /// A lock file beside a changed manifest, which stands for both.
    pub follows_a_manifest: bool,
    pub has_a_changed_lock: bool,
    pub symbols: Vec<SymbolEdit>,
    pub changes_imports: bool,
    pub changes_top_level: bool,
    /// There is a description, and nothing in it points to this file.
    pub is_unmentioned: bool,
}

impl ChangedFile {
    fn new(file: &FileEvidence, findings: &[Finding]) -> Self {
        let has = |wanted| findings.iter().any(|finding| finding.fact.change_type == wanted);
        Self {
            path: file.path.clone(),
            status: file.status,
            moved_from: None,
            purpose: FilePurpose::of(&file.path, file.data.as_ref()),
            data: file.data.clone(),
            is_parsed: file.is_parsed,
            symbols: edits::symbol_edits(findings),
            changes_imports: has(FactType::ChangedImports),
            changes_top_level: has(FactType::ChangedModule),
            follows_a_manifest: false,
            has_a_changed_lock: false,
            is_unmentioned: false,
        }
    }

    /// Whether parsing showed that only layout, comments or the path changed.
    pub fn has_same_code(&self) -> bool {
        let has_facts = self.changes_imports || self.changes_top_level || !self.symbols.is_empty();
        let has_entries = |it: &DataChange| !it.dependencies.is_empty() || !it.keys.is_empty();
        let is_read =
            self.is_parsed || self.data.as_ref().is_some_and(|it| !it.has_only_dependencies);
        let differs = !is_read || has_facts || self.data.as_ref().is_some_and(has_entries);
        self.status == Status::Same || (self.status == Status::Modified && !differs)
    }
}

impl Overview {
    /// Reads files again only if some were deleted and some created.
    pub fn of(states: &dyn States, evidence: &Evidence) -> Self {
        let changed = || evidence.files.iter().filter(|file| file.is_change);
        let with = |status| Vec::from_iter(changed().filter(|file| file.status == status));
        let moves = find_moves(states, Sides::new(with(Status::Deleted), with(Status::Created)));
        let halves = FxHashSet::from_iter(moves.iter().copied().flatten().map(|file| &file.path));
        let stayed = changed().filter(|file| !halves.contains(&file.path));
        let mut files =
            Vec::from_iter(stayed.map(|file| ChangedFile::new(file, &file.comparison.findings)));
        if !moves.is_empty() {
            files.par_extend(moves.par_iter().map(|&halves| moved_file(states, halves)));
            files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        }
        join_lock_files(&mut files, evidence);
        edits::join_moves_and_renames(&mut files);
        Self { files, chosen_base: None }
    }
}

fn join_lock_files(files: &mut [ChangedFile], evidence: &Evidence) {
    let mut locked = FxHashSet::default();
    for lock in files.iter_mut().filter(|file| file.status == Status::Modified) {
        let manifests = Vec::from_iter(evidence.manifests_of(&lock.path).map(|(_, it)| &it.path));
        lock.follows_a_manifest = !manifests.is_empty();
        locked.extend(manifests);
    }
    files.iter_mut().for_each(|file| file.has_a_changed_lock = locked.contains(&file.path));
}

fn find_moves<'e>(
    states: &dyn States,
    files: Sides<Vec<&'e FileEvidence>>,
) -> Vec<Sides<&'e FileEvidence>> {
    if files.before.is_empty() || files.after.is_empty() {
        return Vec::new();
    }
    let fingerprint = |&file: &&'e FileEvidence| {
        let bytes = bytes_of(states, file)?;
        Some((file, Fingerprint::new(&file.path, &bytes)))
    };
    let read: Sides<(Vec<_>, Vec<_>)> =
        files.map(|it| it.par_iter().filter_map(fingerprint).unzip());
    let halves = |pair: Sides<usize>| read.as_ref().zip(pair).map(|((files, _), at)| files[at]);
    let fingerprints = read.as_ref().map(|(_, fingerprints)| &fingerprints[..]);
    let pairs = moved_files::pair(fingerprints, |pair| may_be_one_file(halves(pair)));
    pairs.into_iter().map(halves).collect()
}

/// Two short classes under the same licence header share most of their lines, but no name.
fn may_be_one_file(halves: Sides<&FileEvidence>) -> bool {
    let names = halves.map(|file| {
        let facts = file.comparison.findings.iter().map(|finding| &finding.fact);
        FxHashSet::from_iter(facts.filter_map(|fact| fact.symbol_name.as_ref()))
    });
    names.before.is_empty() || !names.before.is_disjoint(&names.after)
}

/// A file that cannot be read, as in a partial clone, is no half of a move.
fn bytes_of(states: &dyn States, file: &FileEvidence) -> Option<Vec<u8>> {
    let entry = states.look_up(&file.path).ok()?.entries.into_iter().flatten().next()?;
    let has_bytes = matches!(entry.kind, EntryKind::File | EntryKind::Link);
    (has_bytes && entry.size <= MAX_FILE_BYTES).then(|| states.read(&entry).ok())?
}

fn moved_file(states: &dyn States, halves: Sides<&FileEvidence>) -> ChangedFile {
    let bytes = halves.map(|file| bytes_of(states, file).unwrap_or_default());
    let bytes = bytes.as_ref().map(Vec::as_slice);
    let is_same = bytes.before == bytes.after;
    let path = &halves.after.path;
    let language = FileKind::of(path).language();
    let outlines = language
        .filter(|_| !is_same && halves.after.is_parsed)
        .and_then(|language| scanner::scan_differences(language, bytes, &Names::default()).ok());
    let comparison = outlines.as_ref().map(|it| compare(path, it.as_ref().map(Some)));
    ChangedFile {
        status: if is_same { Status::Same } else { Status::Modified },
        moved_from: Some(halves.before.path.clone()),
        is_parsed: outlines.is_some(),
        data: DataChange::reads(path).then(|| DataChange::between(path, bytes.map(Some))).flatten(),
        ..ChangedFile::new(halves.after, &comparison.unwrap_or_default().findings)
    }
}
