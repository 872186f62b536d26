//! A working tree at one moment: a commit, and the files that differed from it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::copies::{Copies, Saved, hash_of, is_parsed};
use super::history::Arrivals;
use super::working_tree::WalkedTree;
use super::{Entry, EntryKind, Location, PathState, Skipped, States, Status, WorkingTree};
use crate::paths::folders_of;
use crate::scanner::MAX_FILE_BYTES;
use crate::sides::Sides;

const MOST_FILES: usize = 20_000;
const MOST_BYTES: u64 = 1 << 30;

#[derive(Clone, Serialize, Deserialize)]
pub struct Snapshot {
    commit: Option<String>,
    /// `None` for a file that was deleted.
    files: BTreeMap<String, Option<Saved>>,
}

impl Snapshot {
    pub fn take(tree: &WorkingTree) -> Result<Self> {
        let commit = tree.head()?;
        let WalkedTree { states, changes } = &*tree.against(&commit)?;
        let sizes = changes.iter().filter_map(|it| Some(it.entries.after.as_ref()?.size));
        ensure!(
            changes.len() <= MOST_FILES
                && sizes.filter(|size| *size <= MAX_FILE_BYTES).sum::<u64>() <= MOST_BYTES,
            "more than {MOST_FILES} files or 1 GB are uncommitted: commit or ignore them"
        );
        let saved = Copies::of(tree.top())?.save(states, changes)?;
        Ok(Self { commit, files: changes.iter().map(|it| it.path.clone()).zip(saved).collect() })
    }

    /// A clean checkout of a commit, or of the empty tree.
    pub fn of_commit(commit: Option<String>) -> Self {
        Self { commit, files: BTreeMap::new() }
    }

    /// Compares this snapshot with the working tree as it is now.
    pub fn compare(&self, tree: &WorkingTree) -> Result<Since<'_>> {
        Since::new(tree, tree.against(&self.commit)?, Sides::new(Some(self), None))
    }

    /// Compares this snapshot with a later one of the same working tree.
    pub fn compare_with<'a>(&'a self, later: &'a Self, tree: &WorkingTree) -> Result<Since<'a>> {
        let commits = tree.between(Sides::new(&self.commit, &later.commit))?;
        Since::new(tree, Arc::new(commits), Sides::new(Some(self), Some(later)))
    }
}

/// A comparison of commits, or of one with the working tree, with snapshots laid over its sides.
pub struct Since<'a> {
    beneath: Arc<WalkedTree>,
    snapshots: Sides<Option<&'a Snapshot>>,
    copies: Copies,
    arrivals: Arrivals,
}

impl<'a> Since<'a> {
    fn new(
        tree: &WorkingTree,
        beneath: Arc<WalkedTree>,
        snapshots: Sides<Option<&'a Snapshot>>,
    ) -> Result<Self> {
        let copies = Copies::of(tree.top())?;
        Ok(Self { beneath, snapshots, copies, arrivals: Arrivals::new() })
    }

    /// Leaves out what a merge, pull or checkout brought.
    pub fn without(self, arrivals: Arrivals) -> Self {
        Self { arrivals, ..self }
    }

    /// Whether a repository inside this one has moved, or holds uncommitted work.
    pub fn has_work_in_submodules(&self, tree: &WorkingTree) -> Result<bool> {
        let is_submodule = |change: &&PathState| {
            let after = change.entries.after.as_ref();
            after.is_some_and(|entry| entry.kind == EntryKind::Submodule)
        };
        let WalkedTree { states, changes } = &*self.beneath;
        let tracked = states.index.iter().flat_map(|index| index.submodules());
        let others = changes.iter().filter(is_submodule).map(|it| it.path.clone());
        for path in tracked.map(ToString::to_string).chain(others) {
            if WorkingTree::has_work_in(&tree.top().join(path))? {
                return Ok(true);
            }
        }
        Ok(self.changes()?.iter().any(|it| is_submodule(&it)))
    }

    fn overlay(&self, state: PathState) -> Result<PathState> {
        let saved = self.snapshots.map(|snapshot| snapshot?.files.get(&state.path));
        let state = match (saved.before, saved.after) {
            (None, None) => state,
            _ => self.with_saved(state, saved)?,
        };
        let is_changed = !matches!(state.status, Status::Same | Status::Absent);
        match self.arrivals.get(&state.path).filter(|_| is_changed) {
            None => Ok(state),
            Some(Some(arrived)) if saved.before.is_none() => {
                let before = arrived.entries.after.clone();
                let entries = Sides::new(before, state.entries.after);
                let is_same = |before: &Entry, after: &Entry| {
                    Ok(before.is_like(after) && self.read(before)? == self.read(after)?)
                };
                let status = Status::of(entries.as_ref().map(Option::as_ref), is_same)?;
                Ok(PathState { entries, status, ..state })
            }
            Some(_) => Ok(unknown(state)),
        }
    }

    fn with_saved(
        &self,
        state: PathState,
        saved: Sides<Option<&Option<Saved>>>,
    ) -> Result<PathState> {
        let path = state.path;
        let mut entries = saved.zip(state.entries).map(|(saved, beneath)| match saved {
            Some(saved) => saved.as_ref().map(|saved| self.entry(&path, saved, beneath)),
            None => beneath,
        });
        // A folder is a change only where it is ignored, and that one was there before.
        let was_folder = entries.before.as_ref().is_some_and(Entry::is_folder);
        entries.after = entries.after.filter(|entry| was_folder || !entry.is_folder());
        let saved = saved.map(|it| it.and_then(Option::as_ref));
        let status = Status::of(entries.as_ref().map(Option::as_ref), |before, after| {
            self.is_same(&path, saved.zip(Sides::new(before, after)))
        })?;
        Ok(PathState { path, entries, status, skipped: None })
    }

    /// Without a copy, the lines that changed are taken from the committed version, and are too many.
    /// That only spares an accusation. Facts would be wrong, so such a file is not parsed.
    fn entry(&self, path: &str, saved: &Saved, committed: Option<Entry>) -> Entry {
        let Saved { kind, size, is_executable, .. } = *saved;
        let stand_in = match self.copies.find(saved) {
            Some(copy) => Entry { size, ..Entry::at(kind, Location::Disk(copy)) },
            None if size > MAX_FILE_BYTES => Entry { size, ..Entry::in_memory(kind, b"") },
            None if is_parsed(path) => Entry::in_memory(EntryKind::Unkept, b""),
            None => (committed.filter(|it| it.kind == kind))
                .unwrap_or_else(|| Entry::in_memory(kind, b"")),
        };
        Entry { is_executable, ..stand_in }
    }

    fn is_same(&self, path: &str, sides: Sides<(Option<&Saved>, &Entry)>) -> Result<bool> {
        let shapes = sides.map(|(saved, entry)| match saved {
            Some(saved) => (saved.kind, saved.is_executable),
            None => (entry.kind, entry.is_executable),
        });
        if shapes.before != shapes.after {
            return Ok(false);
        }
        if let (Some(then), None, (_, now)) = (sides.before.0, self.snapshots.after, sides.after)
            && then.stamp.is_some()
            && then.stamp == self.copies.stamp(path, now)
        {
            return Ok(true);
        }
        let hashes = sides.try_map(|(saved, entry)| match saved {
            Some(saved) => anyhow::Ok(Some(saved.hash.clone())),
            None if entry.size > MAX_FILE_BYTES => Ok(None),
            None => Ok(Some(hash_of(&self.read(entry)?))),
        })?;
        Ok(hashes.before == hashes.after)
    }
}

fn unknown(state: PathState) -> PathState {
    let skipped = Some(Skipped::OutOfReach);
    PathState { entries: Sides::default(), status: Status::Absent, skipped, ..state }
}

impl States for Since<'_> {
    fn changes(&self) -> Result<Vec<PathState>> {
        let mut candidates = self.beneath.changes.clone();
        let mut listed = BTreeSet::from_iter(self.beneath.changes.iter().map(|it| &it.path));
        for path in self.snapshots.into_iter().flatten().flat_map(|it| it.files.keys()) {
            if listed.insert(path) {
                candidates.push(self.beneath.states.look_up(path)?);
            }
        }
        let states = candidates.into_iter().map(|state| self.overlay(state));
        let mut changes = states.collect::<Result<Vec<_>>>()?;
        changes.retain(|state| !matches!(state.status, Status::Same | Status::Absent));
        changes.sort_unstable_by(|one, other| one.path.cmp(&other.path));
        Ok(changes)
    }

    fn look_up(&self, path: &str) -> Result<PathState> {
        let state = self.overlay(self.beneath.states.look_up(path)?)?;
        let was_listed = |folder| {
            let saved = self.snapshots.before.and_then(|it| it.files.get(folder)?.as_ref());
            saved.is_some_and(|saved| saved.kind == EntryKind::Folder)
        };
        // No copy is kept of what git ignores, so nobody knows what it held.
        let is_ignored = state.skipped.is_some() || folders_of(path).any(was_listed);
        Ok(if is_ignored { unknown(state) } else { state })
    }

    fn read(&self, entry: &Entry) -> Result<Vec<u8>> {
        self.beneath.states.read(entry)
    }

    fn new_side(&self) -> Option<super::NewSide<'_>> {
        // What lies beneath a later snapshot is not what it saw.
        self.beneath.states.new_side().filter(|_| self.snapshots.after.is_none())
    }

    fn roots(&self) -> Vec<&std::path::Path> {
        self.beneath.states.roots()
    }
}
