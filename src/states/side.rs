//! The new side by itself: what lies at a path, and all of its files, changed or not.

use std::sync::{Arc, Mutex};

use anyhow::Result;
use gix::bstr::{BString, ByteSlice};
use rustc_hash::FxHashMap;

use super::comparison::TreeComparison;
use super::names::shown;
use super::walk::{Folder, OpenFolder};
use super::{BlobFiles, Entry, EntryKind, Location, PathState, Skipped};

type Listing = FxHashMap<BString, Entry>;

pub struct NewSide<'a> {
    comparison: &'a TreeComparison,
    /// By the folder's path.
    listings: Mutex<FxHashMap<String, Arc<Listing>>>,
}

/// A regular file that git tracks or does not ignore.
pub struct SideFile {
    pub path: String,
    /// In a commit, its size is not known.
    pub entry: Entry,
    pub is_excluded: bool,
}

impl<'a> NewSide<'a> {
    pub(super) fn of(comparison: &'a TreeComparison) -> Self {
        Self { comparison, listings: Mutex::default() }
    }

    /// For a reader of so many files.
    pub fn blob_files(&self, files: usize) -> Option<BlobFiles<'a>> {
        BlobFiles::of(self.comparison, files)
    }

    /// What lies at a path, ignored or not, or else the link or submodule that the path is behind.
    pub fn entry(&self, path: &str) -> Result<Option<Entry>> {
        let mut entry = Entry::at(EntryKind::Folder, self.comparison.tops.after.clone());
        let mut start = 0;
        for name in path.split_terminator('/') {
            match entry.kind {
                EntryKind::Folder => {}
                EntryKind::Link | EntryKind::Submodule => break,
                EntryKind::File | EntryKind::Special | EntryKind::Unkept => return Ok(None),
            }
            match self.listing(&path[..start], &entry.location)?.get(name.as_bytes().as_bstr()) {
                Some(inner) => entry = inner.clone(),
                None => return Ok(None),
            }
            start += name.len() + 1;
        }
        Ok(Some(entry))
    }

    fn listing(&self, prefix: &str, folder: &Location) -> Result<Arc<Listing>> {
        if let Some(listing) = self.listings.lock().unwrap().get(prefix) {
            return Ok(listing.clone());
        }
        let listed = self.comparison.list(prefix.into(), folder)?.into_iter();
        let listing: Arc<Listing> =
            Arc::new(listed.map(|(name, (entry, _))| (name, entry)).collect());
        self.listings.lock().unwrap().insert(prefix.to_owned(), listing.clone());
        Ok(listing)
    }

    /// The files in the folders whose paths `enters` accepts, in no order.
    pub fn files(&self, enters: impl Fn(&str) -> bool + Sync) -> Result<Vec<SideFile>> {
        let comparison = self.comparison;
        let mut top = comparison.top(comparison.reads_disk())?;
        top.locations.before = None;
        let (mut files, mut level) = (Vec::new(), vec![top]);
        while !level.is_empty() {
            let visit = |folder| self.visit(folder, &enters);
            for (found, below) in comparison.each(std::mem::take(&mut level), visit)? {
                files.extend(found);
                level.extend(below);
            }
        }
        Ok(files)
    }

    fn visit(
        &self,
        folder: Folder,
        enters: &impl Fn(&str) -> bool,
    ) -> Result<(Vec<SideFile>, Vec<Folder>)> {
        let OpenFolder { folder, children } = self.comparison.open(folder)?;
        let (mut files, mut below) = (Vec::new(), Vec::new());
        for child in children {
            let Some(entry) = &child.entries.after else { continue };
            let bytes = folder.path_of(&child);
            if !child.tracked && folder.hides(bytes.as_bstr(), entry.is_folder()).after {
                continue;
            }
            let (path, skipped) =
                (shown(&bytes), self.comparison.skipped_by_run(&folder, &bytes, entry.is_folder()));
            match entry.kind {
                _ if skipped == Some(Skipped::Ignored) => {}
                EntryKind::Folder if enters(&path) => {
                    below.push(self.comparison.enter(&folder, &child))
                }
                EntryKind::File => files.push(SideFile {
                    path,
                    entry: entry.clone(),
                    is_excluded: skipped.is_some(),
                }),
                _ => {}
            }
        }
        Ok((files, below))
    }

    /// The changes in the hidden folders at the top that `enters` accepts, where a comparison of
    /// two folders leaves them out.
    pub fn hidden_changes(&self, enters: impl Fn(&str) -> bool) -> Result<Vec<PathState>> {
        let comparison = self.comparison;
        let mut changes = Vec::new();
        if !comparison.skips.hidden_folders {
            return Ok(changes);
        }
        let top = comparison.open_once(BString::default(), || comparison.top(true))?;
        for child in top.children.iter().filter(|child| child.name.starts_with(b".")) {
            if enters(&shown(&child.name)) && child.has(Entry::is_folder) {
                let folder = comparison.enter(&top.folder, child);
                if folder.skipped == Some(Skipped::Ignored) {
                    changes.extend(comparison.changes_in(Folder { skipped: None, ..folder })?);
                }
            }
        }
        Ok(changes)
    }
}
