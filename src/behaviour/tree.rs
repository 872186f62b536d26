//! The project's files: those that git does not ignore, and what is installed among them.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rayon::prelude::*;

use crate::states;

/// The extensions of compiled modules.
pub const NATIVE_MODULES: &[&str] = &["so", "pyd", "node"];

pub struct Tree {
    pub root: PathBuf,
    /// Relative to the root, as are all paths here.
    pub files: BTreeSet<PathBuf>,
}

impl Tree {
    pub fn list(root: &Path) -> Result<Self> {
        let files =
            states::unignored_files_and_links(root).context("The files cannot be listed")?;
        Ok(Self { root: root.into(), files: files.into_iter().collect() })
    }

    /// Counts these files in, even if git ignores them.
    pub fn include(&mut self, paths: impl Iterator<Item = PathBuf>) {
        for path in paths.filter_map(|path| dunce::canonicalize(path).ok()) {
            if let Some(file) = path.strip_prefix(&self.root).ok().filter(|_| path.is_file()) {
                self.files.insert(file.into());
            }
        }
    }

    /// A hash of every file's path and bytes.
    pub fn fingerprint(&self) -> Result<String> {
        let files: Vec<_> = self.files.iter().collect();
        let hashes: Vec<_> = files
            .par_iter()
            .map(|file| {
                hash(&self.root, file).with_context(|| format!("{} cannot be read", file.display()))
            })
            .collect::<Result<_>>()?;
        let mut whole = blake3::Hasher::new();
        for hash in hashes {
            whole.update(hash.as_bytes());
        }
        Ok(format!("blake3:{}", whole.finalize()))
    }

    /// What lies beside the files and is none of them. Such folders are not entered.
    pub fn ignored(&self) -> io::Result<Vec<PathBuf>> {
        let folders: BTreeSet<_> =
            self.files.iter().flat_map(|file| file.ancestors().skip(1)).collect();
        let mut ignored = Vec::new();
        for folder in &folders {
            for entry in fs::read_dir(self.root.join(folder))? {
                let path = folder.join(entry?.file_name());
                if !self.files.contains(&path) && !folders.contains(path.as_path()) {
                    ignored.push(path);
                }
            }
        }
        ignored.sort();
        Ok(ignored)
    }

    /// Whether this is a folder that no link leads to.
    pub fn is_real_folder(&self, folder: &Path) -> bool {
        let path = self.root.join(folder);
        path.is_dir() && dunce::canonicalize(&path).is_ok_and(|real| real == path)
    }
}

/// Whether a folder holds installed packages.
pub fn is_dependency(folder: &Path) -> bool {
    let is_mark = |name: &str| {
        ["pyvenv.cfg", "conda-meta"].contains(&name)
            || name.ends_with(".dist-info")
            || name.starts_with("__editable__.")
    };
    let entries = || fs::read_dir(folder).into_iter().flatten().flatten();
    folder.ends_with("node_modules")
        || folder.ends_with("vendor")
        || has_extension(folder, &["egg-info"])
        || entries().any(|entry| entry.file_name().to_str().is_some_and(is_mark))
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|one| own.eq_ignore_ascii_case(one)))
}

/// A link's target counts as its bytes.
fn hash(root: &Path, file: &Path) -> io::Result<blake3::Hash> {
    let path = root.join(file);
    let mut hasher = blake3::Hasher::new();
    hasher.update(file.as_os_str().as_encoded_bytes());
    match path.read_link() {
        Ok(target) => hasher.update(b"\0link").update(target.as_os_str().as_encoded_bytes()),
        Err(_) => hasher.update(b"\0file").update_reader(File::open(path)?)?,
    };
    Ok(hasher.finalize())
}
