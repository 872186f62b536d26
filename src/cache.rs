//! The private folders that the hook keeps in the user's cache.

use std::fs::{self, DirBuilder};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use etcetera::BaseStrategy;

use crate::atomic::write_private;

pub const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// A cache folder that holds one folder for each key.
#[derive(Clone, Copy)]
pub enum Shelf {
    /// By the agent's id of the conversation.
    Conversations,
    /// By the path of the top.
    WorkingTrees,
}

impl Shelf {
    pub fn path(self) -> Result<PathBuf> {
        let home = etcetera::choose_base_strategy().context("no home folder; set HOME")?;
        Ok(home.cache_dir().join("nowreck").join(match self {
            Self::Conversations => "conversations",
            Self::WorkingTrees => "trees",
        }))
    }

    /// The folder of one key, which may not exist.
    pub fn folder(self, key: impl AsRef<Path>) -> Result<PathBuf> {
        let hash = blake3::hash(key.as_ref().as_os_str().as_encoded_bytes());
        Ok(self.path()?.join(&hash.to_hex()[..32]))
    }

    /// The folder of one key, made if need be.
    pub fn open(self, key: impl AsRef<Path>) -> Result<PathBuf> {
        let folder = self.folder(key)?;
        if !folder.exists() {
            create_private(&folder)?;
            // The home folder may itself be a working tree.
            write_private(&folder.join(".gitignore"), b"*\n")?;
        }
        Ok(folder)
    }
}

pub fn create_private(folder: &Path) -> Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    let created = builder.recursive(true).create(folder);
    created.with_context(|| format!("cannot create {}", folder.display()))
}

/// Options for opening a file that, if it is created, only the user can read.
pub fn private_file() -> fs::OpenOptions {
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true);
    options
}

/// What a folder holds. One that cannot be listed holds nothing.
pub fn items_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|item| item.path())
}

/// How long ago a file or folder was last changed. `None` if it is not there.
pub fn age(path: &Path) -> Option<Duration> {
    let modified = path.symlink_metadata().and_then(|it| it.modified()).ok()?;
    Some(modified.elapsed().unwrap_or_default())
}

/// Removes what has not been changed for `time`. What cannot be removed is tried again next time.
pub fn prune(folder: &Path, time: Duration) {
    for item in items_in(folder).filter(|item| age(item).is_some_and(|age| age > time)) {
        _ = fs::remove_file(&item).or_else(|_| fs::remove_dir_all(&item));
    }
}
