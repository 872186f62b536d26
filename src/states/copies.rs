//! The copies of one working tree's uncommitted files, which all its snapshots share.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::index::status_changed;
use super::{Entry, EntryKind, PathState, States};
use crate::atomic::write_private;
use crate::cache::{self, DAY, Shelf};
use crate::scanner::{FileKind, MAX_FILE_BYTES};
use crate::secrets::{holds_secret, is_secret_key, is_secret_name, possible_secrets};
use crate::text::decode;

const COPIES: &str = "copies";
const KNOWN: &str = "known.json";
const KEPT_FOR: Duration = DAY.saturating_mul(7);

/// What a snapshot knows of one file.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Saved {
    pub kind: EntryKind,
    pub size: u64,
    pub is_executable: bool,
    /// Names the copy. A file too large to parse is not read, and has its stamp here.
    pub hash: String,
    pub stamp: Option<String>,
    pub has_copy: bool,
}

pub(super) struct Copies {
    top: PathBuf,
    folder: PathBuf,
}

/// The files of the newest snapshot by their stamps, so that one is read only once.
type Known = HashMap<String, Saved>;

impl Copies {
    pub fn of(top: &Path) -> Result<Self> {
        Ok(Self { top: top.into(), folder: Shelf::WorkingTrees.open(top)? })
    }

    /// Saves the new side of each change. `None` stands for a file that was deleted.
    pub fn save(&self, states: &dyn States, changes: &[PathState]) -> Result<Vec<Option<Saved>>> {
        let list = self.folder.join(KNOWN);
        let known: Known =
            serde_json::from_slice(&fs::read(&list).unwrap_or_default()).unwrap_or_default();
        let save = |change: &PathState| {
            let after = change.entries.after.as_ref();
            after.map(|entry| self.save_one(states, change, entry, &known)).transpose()
        };
        let all = changes.iter().map(save).collect::<Result<Vec<_>>>()?;
        let stamped = all.iter().flatten().filter_map(|it| Some((it.stamp.clone()?, it.clone())));
        let now = Known::from_iter(stamped);
        if now != known {
            write_private(&list, &serde_json::to_vec(&now)?)?;
        }
        Ok(all)
    }

    fn save_one(
        &self,
        states: &dyn States,
        change: &PathState,
        entry: &Entry,
        known: &Known,
    ) -> Result<Saved> {
        let stamp = self.stamp(&change.path, entry);
        if let Some(saved) = stamp.as_ref().and_then(|stamp| known.get(stamp))
            && (!saved.has_copy || self.renew(&saved.hash))
        {
            return Ok(saved.clone());
        }
        let (hash, has_copy) = match &stamp {
            Some(stamp) if entry.size > MAX_FILE_BYTES => (stamp.clone(), false),
            _ => {
                let bytes = states.read(entry)?;
                let hash = hash_of(&bytes);
                let is_there = self.renew(&hash);
                let is_new = !is_there && is_worth_a_copy(states, change, entry, &bytes)?;
                if is_new {
                    cache::create_private(&self.folder.join(COPIES))?;
                    write_private(&self.path(&hash), &bytes)?;
                }
                (hash, is_there || is_new)
            }
        };
        let Entry { kind, size, is_executable, .. } = *entry;
        Ok(Saved { kind, size, is_executable, hash, stamp, has_copy })
    }

    /// Where the bytes are, unless they were never kept or have been pruned.
    pub fn find(&self, saved: &Saved) -> Option<PathBuf> {
        Some(self.path(&saved.hash)).filter(|copy| saved.has_copy && copy.is_file())
    }

    fn path(&self, hash: &str) -> PathBuf {
        self.folder.join(COPIES).join(hash)
    }

    /// Keeps a copy from being pruned, and tells whether there is one.
    fn renew(&self, hash: &str) -> bool {
        let copy = self.path(hash);
        let touch = || File::options().write(true).open(&copy)?.set_modified(SystemTime::now());
        cache::age(&copy).is_some_and(|age| age < DAY || touch().is_ok())
    }

    /// A name that any edit of the file changes. A fresh file has none, as file times are coarse.
    pub fn stamp(&self, path: &str, entry: &Entry) -> Option<String> {
        const SETTLED: Duration = Duration::from_secs(2);
        let metadata = self.top.join(path).symlink_metadata().ok().filter(|it| it.is_file())?;
        let modified = metadata.modified().ok()?;
        let is_settled = modified.elapsed().is_ok_and(|age| age > SETTLED);
        let stamp = (path, metadata.len(), modified, status_changed(&metadata));
        (is_settled || entry.size > MAX_FILE_BYTES)
            .then(|| hash_of(format!("{stamp:?}").as_bytes()))
    }
}

pub(super) fn hash_of(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..32].to_owned()
}

pub(super) fn is_parsed(path: &str) -> bool {
    !matches!(FileKind::of(path), FileKind::Other)
}

/// A test's fake key, which the commit holds already, is no reason to withhold the file.
fn is_worth_a_copy(
    states: &dyn States,
    change: &PathState,
    entry: &Entry,
    bytes: &[u8],
) -> Result<bool> {
    if entry.kind != EntryKind::File {
        return Ok(true);
    }
    if !is_parsed(&change.path) || is_secret_name(&change.path) {
        return Ok(false);
    }
    // Local settings are what people keep out of git, so there a value that may be a secret is one.
    let sets_secret = |line: &str| is_secret_key(line) && !possible_secrets(line, false).is_empty();
    let is_local_data = change.entries.before.is_none() && !FileKind::of(&change.path).is_source();
    if is_local_data && decode(bytes).lines().any(sets_secret) {
        return Ok(false);
    }
    if !holds_secret(&decode(bytes)) {
        return Ok(true);
    }
    let committed = change.entries.before.as_ref().map(|it| states.read(it)).transpose()?;
    let (old, new) = (committed.unwrap_or_default(), decode(bytes));
    let old = decode(&old);
    let old_lines = std::collections::HashSet::<_>::from_iter(old.lines());
    let new_lines = Vec::from_iter(new.lines().filter(|line| !old_lines.contains(line)));
    Ok(holds_secret(&old) && !holds_secret(&new_lines.join("\n")))
}

/// Removes the copies that no snapshot has needed for a week, in every working tree.
pub fn prune_copies() -> Result<()> {
    for tree in cache::items_in(&Shelf::WorkingTrees.path()?) {
        cache::prune(&tree.join(COPIES), KEPT_FOR);
    }
    Ok(())
}
