//! What the hook keeps between events: a folder for each conversation and each working tree.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Agent;
use crate::atomic::write_private;
use crate::cache::{self, DAY, Shelf};
use crate::states::prune_copies;

const KEPT_FOR: Duration = DAY.saturating_mul(30);

/// A JSON file that is replaced whole. One that is missing, damaged or of another version is empty.
pub struct Record(PathBuf);

impl Record {
    pub fn at(file: PathBuf) -> Self {
        Self(file)
    }

    pub fn load<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_slice(&fs::read(&self.0).ok()?).ok()
    }

    pub fn save(&self, content: &impl Serialize) -> Result<()> {
        write_private(&self.0, &serde_json::to_vec(content)?)
    }

    /// The state of the conversation that has this folder, and a lock to hold while changing it:
    /// a hook that is installed twice runs twice at once. Tool events need neither.
    pub fn of_conversation(folder: &Path) -> Result<(Self, File)> {
        let lock = cache::private_file().write(true).open(folder.join("lock"))?;
        lock.lock()?;
        Ok((Self(folder.join("state.json")), lock))
    }

    pub fn of_last_turn(top: &Path) -> Result<Self> {
        Ok(Self(Shelf::WorkingTrees.folder(top)?.join("last.json")))
    }
}

/// Notes that an agent has run the hook in a working tree.
pub fn note_visit(agent: Agent, top: &Path) -> Result<()> {
    let file = Shelf::WorkingTrees.open(top)?.join(format!("ran-{agent}"));
    Ok(cache::private_file().write(true).open(file)?.set_modified(SystemTime::now())?)
}

/// How long ago each agent last ran the hook in a working tree.
pub fn visits(top: &Path) -> Result<BTreeMap<String, Duration>> {
    let visit = |file: PathBuf| {
        Some((file.file_name()?.to_str()?.strip_prefix("ran-")?.to_owned(), cache::age(&file)?))
    };
    Ok(cache::items_in(&Shelf::WorkingTrees.folder(top)?).filter_map(visit).collect())
}

/// Saving a record renews the time of its folder.
pub fn prune() -> Result<()> {
    for shelf in [Shelf::Conversations, Shelf::WorkingTrees] {
        cache::prune(&shelf.path()?, KEPT_FOR);
    }
    prune_copies()?;
    remove_old_copies()
}

/// Removes what is kept of one working tree, or of all and of every conversation.
pub fn clear(top: Option<&Path>) -> Result<()> {
    match top {
        Some(top) => remove(&Shelf::WorkingTrees.folder(top)?)?,
        None => {
            remove(&Shelf::WorkingTrees.path()?)?;
            remove(&Shelf::Conversations.path()?)?;
        }
    }
    remove_old_copies()
}

/// Version 1.0.0 kept copies of all uncommitted files, credentials too, with each conversation.
fn remove_old_copies() -> Result<()> {
    cache::items_in(&Shelf::Conversations.path()?).try_for_each(|it| remove(&it.join("copies")))
}

fn remove(folder: &Path) -> Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(())
        }
        removed => removed.with_context(|| format!("cannot remove {}", folder.display())),
    }
}
