//! The working tree as git sees it: the disk, read with the help of the index.

use std::fs::Metadata;
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use gix::ObjectId;
use gix::bstr::{BStr, BString, ByteSlice};
use gix::index::entry::{Flags, Mode, Stage, stat::Time};

use super::conversions::Filters;
use super::names::pair_up;
use super::repository::{self, Repository};
use super::{Entry, EntryKind, Location, disk, refs};

pub struct Index {
    pub repository: Arc<Repository>,
    pub state: gix::index::State,
    trusts_ctime: bool,
    has_links: bool,
    has_modes: bool,
    precomposes: bool,
    /// Made for the first file that needs them.
    pub filters: Mutex<Option<Filters>>,
}

/// What the index holds under one name of a folder.
enum Tracked<'a> {
    Entry(&'a gix::index::Entry),
    Folder(&'a [gix::index::Entry]),
}

impl Index {
    pub fn open(repository: Arc<Repository>, top: &Path) -> Result<Self> {
        let (path, hash) = repository.with(|git| (git.index_path(), git.object_hash()));
        // Git does not verify the checksum either, which costs more than the reading.
        let file = gix::index::File::at_or_default(path, hash, true, Default::default())
            .context("cannot read git's index: see what `git status` says")?;
        let mut index = Self {
            state: file.into(),
            trusts_ctime: repository.flag("core.trustCTime").unwrap_or(true),
            has_links: repository.flag("core.symlinks").unwrap_or(true),
            has_modes: cfg!(unix) && repository.flag("core.fileMode").unwrap_or(true),
            precomposes: repository.flag("core.precomposeUnicode").unwrap_or(false),
            filters: Mutex::default(),
            repository,
        };
        if index.state.is_sparse() {
            index.expand_folders_on_disk(top)?;
        }
        Ok(index)
    }

    /// A sparse index has one entry for a folder that is left out, yet files may appear in it.
    fn expand_folders_on_disk(&mut self, top: &Path) -> Result<()> {
        let mut folders = Vec::new();
        self.state.remove_entries(|_, path, entry| {
            let expand = entry.mode.is_sparse() && top.join(path.to_path_lossy()).is_dir();
            folders.extend(expand.then(|| (path.to_owned(), entry.id, entry.flags)));
            expand
        });
        for (prefix, tree, flags) in folders {
            let inner = self.repository.with(|git| git.index_from_tree(&tree))?;
            for entry in inner.entries() {
                let path = [&prefix[..], entry.path(&inner)].concat();
                let (stat, id, mode) = (entry.stat, entry.id, entry.mode);
                self.state.dangerously_push_entry(stat, id, flags, mode, path.as_bstr());
            }
        }
        self.state.sort_entries();
        Ok(())
    }

    pub fn paths(&self) -> impl Iterator<Item = &BStr> {
        let entries = self.state.entries().iter();
        entries.map(|entry| entry.path(&self.state))
    }

    pub fn submodules(&self) -> impl Iterator<Item = &BStr> {
        let entries = self.state.entries().iter();
        let submodules = entries.filter(|entry| entry.mode.is_submodule());
        submodules.map(|entry| entry.path(&self.state))
    }

    /// What a folder holds, and whether git tracks it. An untouched file is given as its blob.
    pub fn list(&self, prefix: &BStr, folder: &Path) -> Result<Vec<(BString, (Entry, bool))>> {
        let mut on_disk = disk::list(folder)?;
        if self.precomposes {
            for (name, _) in &mut on_disk {
                *name = gix::utils::str::precompose_bstr(name.as_bstr().into()).into_owned();
            }
        }
        let mut listing = Vec::with_capacity(on_disk.len());
        for (name, found, tracked) in pair_up(on_disk, self.tracked_in(prefix)) {
            let entry = match (found, &tracked) {
                (Some((entry, metadata)), _) => Some(self.present(entry, &metadata, &tracked)?),
                (None, Some(tracked)) => left_out(tracked, &folder.join(name.to_path_lossy())),
                (None, None) => None,
            };
            listing.extend(entry.map(|entry| (name, (entry, tracked.is_some()))));
        }
        Ok(listing)
    }

    fn tracked_in(&self, prefix: &BStr) -> Vec<(&BStr, Tracked<'_>)> {
        let path = |entry: &gix::index::Entry| entry.path(&self.state);
        let mut rest = self.state.prefixed_entries(prefix).unwrap_or_default();
        let mut found = Vec::new();
        while let Some(first) = rest.first() {
            let below = &path(first)[prefix.len()..];
            let (name, count, tracked) = match below.find_byte(b'/') {
                Some(slash) if slash + 1 == below.len() => (slash, 1, Tracked::Entry(first)),
                Some(slash) => {
                    let folder = &path(first)[..=prefix.len() + slash];
                    let count = rest.partition_point(|entry| path(entry).starts_with(folder));
                    (slash, count, Tracked::Folder(&rest[..count]))
                }
                None => (below.len(), 1, Tracked::Entry(first)),
            };
            found.push((below[..name].as_bstr(), tracked));
            rest = &rest[count..];
        }
        // A conflict has an entry for each stage.
        found.dedup_by_key(|(name, _)| *name);
        found
    }

    fn present(
        &self,
        found: Entry,
        metadata: &Metadata,
        tracked: &Option<Tracked>,
    ) -> Result<Entry> {
        let Location::Disk(path) = &found.location else {
            return Ok(found);
        };
        let known = match (found.kind, tracked) {
            (EntryKind::Folder, Some(Tracked::Folder(_))) => None,
            (EntryKind::Folder, Some(Tracked::Entry(entry))) if entry.mode.is_submodule() => {
                Some(Entry::submodule(&checked_out(path).unwrap_or(entry.id)))
            }
            (EntryKind::Folder, _) => checked_out(path).map(|commit| Entry::submodule(&commit)),
            (_, Some(Tracked::Entry(entry))) if self.is_untouched(entry, metadata) => {
                recorded(entry)
            }
            (_, Some(Tracked::Entry(entry))) if entry.mode == Mode::SYMLINK && !self.has_links => {
                Some(Entry::in_memory(EntryKind::Link, &disk::read(path)?))
            }
            _ => None,
        };
        let is_marked = found.is_executable;
        let entry = known.unwrap_or(found);
        let is_executable = match tracked {
            _ if self.has_modes => is_marked && entry.kind == EntryKind::File,
            Some(Tracked::Entry(tracked)) => tracked.mode == Mode::FILE_EXECUTABLE,
            _ => false,
        };
        Ok(Entry { is_executable, ..entry })
    }

    /// The bytes of the file at `path`, if it is `blob` checked out and untouched since.
    pub fn read_checked_out(&self, top: &Path, path: &str, blob: ObjectId) -> Option<Vec<u8>> {
        let entry = self.state.entry_by_path(path.into()).filter(|entry| entry.id == blob)?;
        let file = top.join(path);
        let metadata = file.symlink_metadata().ok().filter(Metadata::is_file)?;
        self.is_untouched(entry, &metadata).then(|| disk::read(&file).ok())?
    }

    /// `assume-unchanged` and `skip-worktree` are not believed: they would hide an edit.
    fn is_untouched(&self, entry: &gix::index::Entry, metadata: &Metadata) -> bool {
        let modified = metadata.modified().ok();
        let Some(modified) = modified.and_then(|time| Time::try_from(time).ok()) else {
            return false;
        };
        // Not every git records nanoseconds.
        let agrees = |then: Time, now: Time| then == now || then == Time { nsecs: 0, ..now };
        let changed = status_changed(metadata).filter(|_| self.trusts_ctime);
        entry.stage() == Stage::Unconflicted
            && !entry.flags.contains(Flags::INTENT_TO_ADD)
            && entry.stat.size == metadata.len() as u32
            // Git records a size of 0 for a file that it is unsure of.
            && (entry.stat.size > 0 || entry.id.is_empty_blob())
            && agrees(entry.stat.mtime, modified)
            && changed.is_none_or(|changed| agrees(entry.stat.ctime, changed))
            // An edit in the instant that the index was written may have left the time as it was.
            && modified < self.state.timestamp()
    }
}

fn recorded(entry: &gix::index::Entry) -> Option<Entry> {
    let mode = entry.mode.to_tree_entry_mode()?;
    Some(Entry { size: entry.stat.size.into(), ..repository::entry(mode.kind(), entry.id) })
}

/// What a sparse checkout leaves out is not deleted.
fn left_out(tracked: &Tracked, path: &Path) -> Option<Entry> {
    let is_left_out = |entry: &gix::index::Entry| entry.flags.contains(Flags::SKIP_WORKTREE);
    match tracked {
        Tracked::Entry(entry) => recorded(entry).filter(|_| is_left_out(entry)),
        Tracked::Folder(entries) => (entries.iter().any(is_left_out))
            .then(|| Entry::at(EntryKind::Folder, Location::Disk(path.into()))),
    }
}

/// The commit of a folder that is a repository of its own.
fn checked_out(folder: &Path) -> Option<ObjectId> {
    if !folder.join(".git").exists() {
        return None;
    }
    let inner = gix::open_opts(folder, gix::open::Options::isolated()).ok()?;
    refs::head(&inner).ok()?
}

#[cfg(unix)]
pub fn status_changed(metadata: &Metadata) -> Option<Time> {
    use std::os::unix::fs::MetadataExt;
    Some(Time { secs: metadata.ctime() as u32, nsecs: metadata.ctime_nsec() as u32 })
}

#[cfg(not(unix))]
pub fn status_changed(_: &Metadata) -> Option<Time> {
    None
}
