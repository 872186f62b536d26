//! Reads many blobs from the files that they are checked out as, which is faster than to unpack them.

use std::path::Path;

use super::comparison::TreeComparison;
use super::index::Index;
use super::{Location, SideFile, disk};

/// A smaller file costs more to open than to unpack.
const BYTES_WORTH_OPENING: u64 = 1 << 10;
/// To read so much of the index takes a part of the time that one file saves.
const INDEX_BYTES_FOR_A_FILE: u64 = 2 << 10;
const FILES_WORTH_AN_INDEX: usize = 32;

pub struct BlobFiles<'a> {
    top: &'a Path,
    /// None for a working tree, which gives only its untouched files as blobs.
    index: Option<Index>,
}

impl<'a> BlobFiles<'a> {
    /// Nothing if there is none, or if it is not worth opening to read so many files.
    pub(super) fn of(comparison: &'a TreeComparison, files: usize) -> Option<Self> {
        if let Location::Disk(top) = &comparison.tops.after {
            return Some(Self { top, index: None });
        }
        let repository =
            comparison.repository.as_ref().filter(|_| files >= FILES_WORTH_AN_INDEX)?;
        let top = repository.top.as_deref()?;
        let size = repository.with(|git| git.index_path()).metadata().ok()?.len();
        (size <= files as u64 * INDEX_BYTES_FOR_A_FILE).then_some(())?;
        Some(Self { top, index: Some(Index::open(repository.clone(), top).ok()?) })
    }

    /// Nothing if the file has to be unpacked.
    pub fn read(&self, file: &SideFile) -> Option<Vec<u8>> {
        let Location::Git(blob) = file.entry.location else { return None };
        match &self.index {
            Some(index) => index.read_checked_out(self.top, &file.path, blob),
            None if file.entry.size <= BYTES_WORTH_OPENING => None,
            None => disk::read(&self.top.join(&file.path)).ok(),
        }
    }
}
