//! The project as it is, and as a patch would leave it.

use std::path::Path;

use anyhow::Result;

use super::Patch;
use crate::states::{Entry, EntryKind, NewSide, PathState, Skipped, States, Status};

pub struct Overlay<'a> {
    /// The project on both sides.
    pub untouched: &'a dyn States,
    pub patch: &'a Patch,
}

impl States for Overlay<'_> {
    fn changes(&self) -> Result<Vec<PathState>> {
        let mut changes: Vec<_> =
            self.patch.paths().map(|path| self.look_up(path)).collect::<Result<_>>()?;
        changes.retain(|change| change.skipped.is_none());
        Ok(changes)
    }

    fn look_up(&self, path: &str) -> Result<PathState> {
        let on_disk = self.untouched.look_up(path)?;
        let Some(file) = self.patch.files.get(path) else {
            return Ok(on_disk);
        };
        let entries =
            file.bytes.as_ref().map(|side| Some(Entry::in_memory(EntryKind::File, side.as_ref()?)));
        let status = Status::of(entries.as_ref().map(Option::as_ref), |_, _| Ok(false))?;
        // The model cannot hide new code by putting it at an ignored path.
        let skipped = on_disk.skipped.filter(|&why| why == Skipped::Excluded);
        Ok(PathState { entries, status, skipped, ..on_disk })
    }

    fn read(&self, entry: &Entry) -> Result<Vec<u8>> {
        self.untouched.read(entry)
    }

    fn new_side(&self) -> Option<NewSide<'_>> {
        self.untouched.new_side()
    }

    fn roots(&self) -> Vec<&Path> {
        self.untouched.roots()
    }
}
