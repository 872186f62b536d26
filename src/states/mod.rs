//! The two states that are compared, and the files that differ between them.

mod blob_files;
mod branch;
mod commits;
mod comparison;
mod conversions;
mod copies;
mod disk;
mod history;
mod ignores;
mod index;
mod listing;
mod names;
mod refs;
mod repository;
mod side;
mod skips;
mod snapshot;
mod walk;
mod working_tree;

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::sides::Sides;
pub use blob_files::BlobFiles;
pub use branch::{BranchPoint, branch_point};
pub use commits::{Commit, commit_and_tree, commits, compare};
pub use comparison::folders;
pub(crate) use copies::prune_copies;
pub(crate) use disk::is_executable;
pub(crate) use history::{Checkout, GitActivity};
pub use listing::unignored_files;
pub(crate) use listing::{path_from_top, tracked_files, unignored_files_and_links};
pub use side::{NewSide, SideFile};
pub(crate) use snapshot::{Since, Snapshot};
pub(crate) use working_tree::WorkingTree;

/// Two states of a project. Paths are relative to the compared root, with `/`.
pub trait States: Sync {
    /// Every path that differs and is not skipped, sorted by path.
    fn changes(&self) -> Result<Vec<PathState>>;

    /// Any one path, changed or not, skipped or not.
    fn look_up(&self, path: &str) -> Result<PathState>;

    /// The bytes of a file, the target of a link, or the commit of a submodule.
    fn read(&self, entry: &Entry) -> Result<Vec<u8>>;

    /// The folders under which an absolute path counts as inside the compared root.
    fn roots(&self) -> Vec<&Path>;

    /// The files of the new side that are not among the changes, if they can be had.
    fn new_side(&self) -> Option<NewSide<'_>> {
        None
    }
}

/// What lies at one path on each side.
#[derive(Clone, Debug)]
pub struct PathState {
    pub path: String,
    pub entries: Sides<Option<Entry>>,
    pub status: Status,
    /// Why [`States::changes`] leaves this path out, if it does.
    pub skipped: Option<Skipped>,
}

impl PathState {
    /// Git compares such files, but they are only analysed when a claim names them.
    pub fn in_hidden_folder(&self) -> bool {
        let mut folders = self.path.rsplit('/').skip(1);
        folders.any(|name| name.starts_with('.'))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Status {
    Created,
    Deleted,
    Modified,
    Same,
    /// On neither side.
    Absent,
}

impl Status {
    pub(crate) fn of<T>(
        entries: Sides<Option<T>>,
        is_same: impl FnOnce(T, T) -> Result<bool>,
    ) -> Result<Self> {
        Ok(match (entries.before, entries.after) {
            (None, None) => Self::Absent,
            (None, Some(_)) => Self::Created,
            (Some(_), None) => Self::Deleted,
            (Some(before), Some(after)) => match is_same(before, after)? {
                true => Self::Same,
                false => Self::Modified,
            },
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skipped {
    /// Ignored on both sides, in a hidden folder of two compared folders, or the run's own file.
    Ignored,
    /// Under `--exclude`.
    Excluded,
    /// Inside a submodule or behind a link. Nothing there is read, so nothing is known of it.
    OutOfReach,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub kind: EntryKind,
    /// In bytes, so that limits apply before reading and the largest file starts first.
    pub size: u64,
    /// The one part of a file's mode that git records.
    pub is_executable: bool,
    pub location: Location,
}

impl Entry {
    pub fn in_memory(kind: EntryKind, bytes: &[u8]) -> Self {
        Self { size: bytes.len() as u64, ..Self::at(kind, Location::Memory(bytes.into())) }
    }

    /// An entry whose size is not known yet, or means nothing.
    fn at(kind: EntryKind, location: Location) -> Self {
        Self { kind, size: 0, is_executable: false, location }
    }

    fn submodule(commit: &gix::oid) -> Self {
        Self::in_memory(EntryKind::Submodule, commit.to_string().as_bytes())
    }

    /// Whether only their bytes could tell two entries apart.
    fn is_like(&self, other: &Self) -> bool {
        self.kind == other.kind && self.is_executable == other.is_executable
    }

    fn is_folder(&self) -> bool {
        self.kind == EntryKind::Folder
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum EntryKind {
    File,
    Link,
    Submodule,
    /// A pipe, socket or device, which is never opened.
    Special,
    /// Among the changes, only a folder that the new side alone ignores.
    Folder,
    /// A file of which a snapshot has only the hash.
    Unkept,
}

/// Where the bytes of an entry are.
#[derive(Clone, Debug)]
pub enum Location {
    Disk(PathBuf),
    Git(gix::ObjectId),
    Memory(std::sync::Arc<[u8]>),
}

/// Which paths are left out of a comparison.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Globs, as `--exclude` gives them.
    pub exclude: Vec<String>,
    /// Reads what `.gitignore` hides.
    pub no_ignore: bool,
    /// The run's claims, summary and report, which are no change.
    pub own_files: Vec<PathBuf>,
}
