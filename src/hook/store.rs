//! The private folder of one conversation, in the user's cache.

use std::collections::HashSet;
use std::fs::{self, DirBuilder, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::atomic::write_private;

const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);
const COPIES: &str = "copies";
const RECORD: &str = "conversation.json";

pub struct Store {
    folder: PathBuf,
    /// A hook that is installed twice runs twice at once.
    _lock: File,
}

impl Store {
    pub fn open(conversation: &str) -> Result<Self> {
        let home = etcetera::choose_base_strategy().context("no home folder; set HOME")?;
        let all = home.cache_dir().join("nowreck").join("conversations");
        let folder = all.join(&blake3::hash(conversation.as_bytes()).to_hex()[..32]);
        if !folder.exists() {
            create_private(&folder.join(COPIES))
                .with_context(|| format!("cannot create {}", folder.display()))?;
            // The home folder may itself be a working tree.
            write_private(&folder.join(".gitignore"), b"*\n")?;
            prune(&all);
        }
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let lock = options.write(true).create(true).open(folder.join("lock"))?;
        lock.lock()?;
        Ok(Self { folder, _lock: lock })
    }

    /// A record that is missing, damaged or of another version is a fresh start.
    pub fn load<T: DeserializeOwned + Default>(&self) -> T {
        let bytes = fs::read(self.folder.join(RECORD)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    pub fn save(&self, record: &impl Serialize) -> Result<()> {
        write_private(&self.folder.join(RECORD), &serde_json::to_vec(record)?)
    }

    /// Where snapshots keep their copies of files.
    pub fn copies(&self) -> PathBuf {
        self.folder.join(COPIES)
    }

    pub fn keep_only(&self, needed: &HashSet<&str>) {
        for copy in fs::read_dir(self.copies()).into_iter().flatten().flatten() {
            if !needed.contains(&*copy.file_name().to_string_lossy()) {
                _ = fs::remove_file(copy.path());
            }
        }
    }
}

fn create_private(folder: &Path) -> std::io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Saving a record renews the time of its folder. What cannot be removed is tried again next time.
fn prune(all: &Path) {
    for folder in fs::read_dir(all).into_iter().flatten().flatten() {
        let modified = folder.metadata().and_then(|it| it.modified());
        if modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > KEPT_FOR)) {
            _ = fs::remove_dir_all(folder.path());
        }
    }
}
