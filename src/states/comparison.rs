//! Two trees, on disk or in git, and how their entries are listed, read and compared.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use gix::ObjectId;
use gix::bstr::{BStr, BString};
use rustc_hash::FxHashMap;

use super::ignores::Ignores;
use super::index::Index;
use super::repository::Repository;
use super::skips::Skips;
use super::walk::OpenFolder;
use super::{Entry, EntryKind, Filter, Location, NewSide, PathState, States, Status, disk};
use crate::sides::Sides;

/// Compares two folders.
pub fn folders(pre: &Path, post: &Path, filter: &Filter) -> Result<Box<dyn States>> {
    let given = Sides::new(("--pre", pre), ("--post", post));
    let real = given.try_map(|(option, folder)| {
        let wrong = || format!("{} is not a folder: check {option}", folder.display());
        ensure!(folder.is_dir(), wrong());
        folder.canonicalize().with_context(wrong)
    })?;
    let mut roots = Vec::from_iter(real.clone());
    roots.extend([std::path::absolute(pre)?, std::path::absolute(post)?]);
    let mut comparison = TreeComparison::new(real.map(Location::Disk), roots, filter)?;
    comparison.skips.hidden_folders = true;
    Ok(Box::new(comparison))
}

pub struct TreeComparison {
    pub tops: Sides<Location>,
    pub skips: Skips,
    pub no_ignore: bool,
    /// The folders that `look_up` went through, so that many claims list each once.
    pub opened: Mutex<FxHashMap<BString, Arc<OpenFolder>>>,
    roots: Vec<PathBuf>,
    pub repository: Option<Arc<Repository>>,
    /// Set when the new side is a working tree.
    pub index: Option<Index>,
}

impl TreeComparison {
    fn new(tops: Sides<Location>, roots: Vec<PathBuf>, filter: &Filter) -> Result<Self> {
        Ok(Self {
            tops,
            skips: Skips::new(filter, &roots)?,
            no_ignore: filter.no_ignore,
            opened: Mutex::default(),
            roots,
            repository: None,
            index: None,
        })
    }

    /// Compares a tree with another tree, or with the working tree.
    pub fn in_git(
        repository: &Arc<Repository>,
        before: ObjectId,
        after: Location,
        filter: &Filter,
    ) -> Result<Self> {
        let index = match &after {
            Location::Disk(top) => Some(Index::open(repository.clone(), top)?),
            _ => None,
        };
        let roots = Vec::from_iter(repository.top.clone());
        Ok(Self {
            repository: Some(repository.clone()),
            index,
            ..Self::new(Sides::new(Location::Git(before), after), roots, filter)?
        })
    }

    fn repository(&self) -> Result<&Repository> {
        self.repository.as_deref().context("no git repository")
    }

    pub fn reads_disk(&self) -> bool {
        matches!(self.tops.after, Location::Disk(_))
    }

    /// The rules that hold on both sides before any `.gitignore` is read.
    pub fn shared_ignores(&self) -> Result<Ignores> {
        let repository = self.repository.as_deref();
        repository.map_or(Ok(Ignores::default()), Repository::ignores)
    }

    /// What a folder holds, and whether git tracks it.
    pub fn list(&self, prefix: &BStr, folder: &Location) -> Result<Vec<(BString, (Entry, bool))>> {
        Ok(match (folder, &self.index) {
            (Location::Disk(path), Some(index)) => index.list(prefix, path)?,
            (Location::Disk(path), None) => (disk::list(path)?.into_iter())
                .map(|(name, (entry, _))| (name, (entry, false)))
                .collect(),
            (Location::Git(tree), _) => (self.repository()?.list(*tree)?.into_iter())
                .map(|(name, entry)| (name, (entry, true)))
                .collect(),
            (Location::Memory(_), _) => Vec::new(),
        })
    }

    /// Whether the bytes of an entry can be had: a partial clone lacks some.
    pub fn is_available(&self, entry: &Entry) -> Result<bool> {
        match entry.location {
            Location::Git(id) => Ok(self.repository()?.size(id)?.is_some()),
            _ => Ok(true),
        }
    }

    /// Tells what happened at a path. A file that git would convert is replaced by the result.
    pub fn status(&self, path: &BStr, entries: &mut Sides<Option<Entry>>) -> Result<Status> {
        let entries = Sides::new(entries.before.as_mut(), entries.after.as_mut());
        Status::of(entries, |before, after| {
            Ok(self.has_same_bytes(path, before, after)? && before.is_like(after))
        })
    }

    fn has_same_bytes(&self, path: &BStr, before: &Entry, after: &mut Entry) -> Result<bool> {
        if before.kind != after.kind {
            return Ok(false);
        }
        match (&before.location, &after.location, &self.index) {
            (Location::Git(one), Location::Git(other), _) => Ok(one == other),
            (Location::Disk(one), Location::Disk(other), _) => {
                Ok(before.size == after.size && disk::same_bytes(one, other, after.size)?)
            }
            (Location::Git(blob), Location::Disk(file), Some(index)) => {
                if index.holds(file, after.size, *blob)? {
                    return Ok(true);
                }
                let Some(bytes) = index.converted(path, file)? else {
                    return Ok(false);
                };
                (after.size, after.location) = (bytes.len() as u64, Location::Memory(bytes.into()));
                self.has_same_bytes(path, before, after)
            }
            (Location::Git(blob), Location::Memory(bytes), _) => {
                Ok(gix::objs::compute_hash(blob.kind(), gix::objs::Kind::Blob, bytes)? == *blob)
            }
            _ => Ok(self.read(before)? == self.read(after)?),
        }
    }

    /// Trees do not hold sizes, so they are looked up only for the entries that are handed out.
    pub fn fill_in_sizes(&self, entries: &mut Sides<Option<Entry>>) -> Result<()> {
        for entry in [&mut entries.before, &mut entries.after].into_iter().flatten() {
            if let (Location::Git(id), EntryKind::File | EntryKind::Link) =
                (&entry.location, entry.kind)
            {
                entry.size = self.repository()?.size(*id)?.unwrap_or(0);
            }
        }
        Ok(())
    }
}

impl States for TreeComparison {
    fn changes(&self) -> Result<Vec<PathState>> {
        self.all_changes()
    }

    fn look_up(&self, path: &str) -> Result<PathState> {
        self.descend_to(path)
    }

    fn read(&self, entry: &Entry) -> Result<Vec<u8>> {
        match &entry.location {
            _ if entry.is_folder() => Ok(Vec::new()),
            Location::Disk(path) => disk::read(path),
            Location::Git(id) => self.repository()?.read(*id),
            Location::Memory(bytes) => Ok(bytes.to_vec()),
        }
    }

    fn new_side(&self) -> Option<NewSide<'_>> {
        Some(NewSide::of(self))
    }

    fn roots(&self) -> Vec<&Path> {
        self.roots.iter().map(PathBuf::as_path).collect()
    }
}
