//! A working tree at one moment: a commit, and copies of the files that differed from it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::index::status_changed;
use super::working_tree::Walked;
use super::{Entry, EntryKind, Location, PathState, Skipped, States, Status, WorkingTree};
use crate::atomic::write_private;
use crate::sides::Sides;
use crate::text::folders_of;

/// A larger file is never parsed, so its size and times stand for it.
const LARGEST_COPY: u64 = 8 << 20;
const MOST_FILES: usize = 20_000;
const MOST_BYTES: u64 = 1 << 30;

#[derive(Clone, Serialize, Deserialize)]
pub struct Snapshot {
    commit: Option<String>,
    /// `None` for a file that was deleted.
    files: BTreeMap<String, Option<Saved>>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Saved {
    kind: EntryKind,
    size: u64,
    is_executable: bool,
    /// The name of the copy: the file's stamp, or else a hash of its bytes.
    name: String,
}

impl Snapshot {
    /// Copies go into the folder `store`, unless an earlier snapshot left them there.
    pub fn take(tree: &WorkingTree, store: &Path) -> Result<Self> {
        let commit = tree.head()?;
        let Walked { states, changes } = &*tree.against(&commit)?;
        let sizes = changes.iter().filter_map(|it| Some(it.entries.after.as_ref()?.size));
        ensure!(
            changes.len() <= MOST_FILES
                && sizes.filter(|size| *size <= LARGEST_COPY).sum::<u64>() <= MOST_BYTES,
            "more than {MOST_FILES} files or 1 GB are uncommitted: commit or ignore them"
        );
        let mut files = BTreeMap::new();
        for change in changes {
            let file = tree.top().join(&change.path);
            let saved =
                (change.entries.after.as_ref()).map(|entry| save(states, entry, &file, store));
            files.insert(change.path.clone(), saved.transpose()?);
        }
        Ok(Self { commit, files })
    }

    /// The names in the store that this snapshot needs.
    pub fn copies(&self) -> impl Iterator<Item = &str> {
        self.files.values().flatten().map(|saved| &*saved.name)
    }

    /// Compares this snapshot with the working tree as it is now.
    pub fn compare(&self, tree: &WorkingTree, store: &Path) -> Result<Since<'_>> {
        Ok(Since {
            since_commit: tree.against(&self.commit)?,
            files: &self.files,
            top: tree.top().into(),
            store: store.into(),
        })
    }
}

fn save(states: &dyn States, entry: &Entry, file: &Path, store: &Path) -> Result<Saved> {
    let saved = |name| Saved {
        kind: entry.kind,
        size: entry.size,
        is_executable: entry.is_executable,
        name,
    };
    let stamp = stamp(entry, file);
    if let Some(name) = &stamp
        && (entry.size > LARGEST_COPY || store.join(name).exists())
    {
        return Ok(saved(name.clone()));
    }
    let bytes = states.read(entry)?;
    let name = stamp.unwrap_or_else(|| blake3::hash(&bytes).to_string());
    write_private(&store.join(&name), &bytes)?;
    Ok(saved(name))
}

/// A name that any edit of the file changes. A fresh file has none, as file times are coarse.
fn stamp(entry: &Entry, file: &Path) -> Option<String> {
    const SETTLED: Duration = Duration::from_secs(2);
    let metadata = file.symlink_metadata().ok().filter(|it| it.is_file())?;
    let modified = metadata.modified().ok()?;
    let is_settled = modified.elapsed().is_ok_and(|age| age > SETTLED);
    let stamp = (file, metadata.len(), modified, status_changed(&metadata));
    (is_settled || entry.size > LARGEST_COPY)
        .then(|| blake3::hash(format!("{stamp:?}").as_bytes()).to_string())
}

/// The working tree against the snapshot's commit, with the copies laid over the old side.
pub struct Since<'a> {
    since_commit: Arc<Walked>,
    files: &'a BTreeMap<String, Option<Saved>>,
    top: PathBuf,
    store: PathBuf,
}

impl Since<'_> {
    /// Whether a repository inside this one has moved, or holds uncommitted work.
    pub fn has_work_in_submodules(&self) -> Result<bool> {
        let is_submodule = |change: &&PathState| {
            let after = change.entries.after.as_ref();
            after.is_some_and(|entry| entry.kind == EntryKind::Submodule)
        };
        let Walked { states, changes } = &*self.since_commit;
        let tracked = states.index.iter().flat_map(|index| index.submodules());
        let others = changes.iter().filter(is_submodule).map(|it| it.path.clone());
        for path in tracked.map(ToString::to_string).chain(others) {
            if WorkingTree::has_work_in(&self.top.join(path))? {
                return Ok(true);
            }
        }
        Ok(self.changes()?.iter().any(|it| is_submodule(&it)))
    }

    fn with_copy(&self, state: PathState) -> Result<PathState> {
        let Some(saved) = self.files.get(&state.path) else {
            return Ok(state);
        };
        let before = saved.as_ref().map(|saved| Entry {
            kind: saved.kind,
            size: saved.size,
            is_executable: saved.is_executable,
            location: match saved.size {
                ..=LARGEST_COPY => Location::Disk(self.store.join(&saved.name)),
                _ => Location::Memory([].into()),
            },
        });
        // A folder is a change only where it is ignored, and that one was there before.
        let was_folder = before.as_ref().is_some_and(Entry::is_folder);
        let after = (state.entries.after).filter(|entry| was_folder || !entry.is_folder());
        let entries = Sides::new(before, after);
        let status = Status::of(entries.as_ref().map(Option::as_ref), |before, after| {
            let stamp = stamp(after, &self.top.join(&state.path));
            Ok(before.is_like(after)
                && (stamp.as_ref() == saved.as_ref().map(|saved| &saved.name)
                    || (before.size == after.size
                        && before.size <= LARGEST_COPY
                        && self.read(before)? == self.read(after)?)))
        })?;
        Ok(PathState { path: state.path, entries, status, skipped: None })
    }
}

impl States for Since<'_> {
    fn changes(&self) -> Result<Vec<PathState>> {
        let mut candidates = self.since_commit.changes.clone();
        let listed = BTreeSet::from_iter(candidates.iter().map(|it| it.path.clone()));
        for path in self.files.keys().filter(|path| !listed.contains(*path)) {
            candidates.push(self.since_commit.states.look_up(path)?);
        }
        let states = candidates.into_iter().map(|state| self.with_copy(state));
        let mut changes = states.collect::<Result<Vec<_>>>()?;
        changes.retain(|state| !matches!(state.status, Status::Same | Status::Absent));
        changes.sort_unstable_by(|one, other| one.path.cmp(&other.path));
        Ok(changes)
    }

    fn look_up(&self, path: &str) -> Result<PathState> {
        let state = self.with_copy(self.since_commit.states.look_up(path)?)?;
        let was_listed = |folder| matches!(self.files.get(folder), Some(Some(saved)) if saved.kind == EntryKind::Folder);
        if state.skipped.is_none() && !folders_of(path).any(was_listed) {
            return Ok(state);
        }
        // No copy is kept of what git ignores, so nobody knows what it held.
        Ok(PathState {
            entries: Sides::default(),
            status: Status::Absent,
            skipped: Some(Skipped::OutOfReach),
            ..state
        })
    }

    fn read(&self, entry: &Entry) -> Result<Vec<u8>> {
        self.since_commit.states.read(entry)
    }

    fn roots(&self) -> Vec<&Path> {
        self.since_commit.states.roots()
    }
}
