//! A throwaway copy of the tree that sees the project's installed dependencies.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
#[cfg(unix)]
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use walkdir::{DirEntry, WalkDir};

use super::old_code::{OldCode, OldFile};
use super::tree::{NATIVE_MODULES, Tree, has_extension, is_dependency};

/// Ignored files that an install writes. Others may hold secrets, and stay out of the sandbox.
const INSTALLED_FILES: &[&str] =
    &["Cargo.lock", "go.work", "go.work.sum", "_version.py", "version.py"];
/// Made from today's code, or git's own.
const GENERATED: &[&str] = &[".git", "__pycache__", "target", "build", "dist", "out"];
/// The most that is copied of one ignored file or folder.
const MAX_DATA_BYTES: u64 = 64 << 20;
const MAX_DATA_FILES: usize = 2_000;

pub struct Scratch<'a> {
    pub root: PathBuf,
    /// Ignored folders of installed packages that are linked or mounted, and not copied.
    pub dependencies: Vec<PathBuf>,
    tree: &'a Tree,
    base: PathBuf,
    ignored_files: Vec<PathBuf>,
    sandboxed: bool,
}

impl<'a> Scratch<'a> {
    /// Prepares a place for the copy under `base`.
    pub fn new(tree: &'a Tree, base: &Path, sandboxed: bool) -> Result<Self> {
        let (mut dependencies, others): (Vec<_>, Vec<_>) = (tree.ignored()?.into_iter())
            .partition(|path| tree.is_real_folder(path) && is_dependency(&tree.root.join(path)));
        let mut ignored_files = Vec::new();
        for path in others {
            let is_installed = has_extension(&path, NATIVE_MODULES)
                || INSTALLED_FILES.iter().any(|name| path.ends_with(name));
            if is_installed || tree.root.join(&path).is_symlink() {
                ignored_files.push(path);
            } else if !sandboxed {
                ignored_files.extend(files_to_copy(tree, &path, GENERATED).unwrap_or_default());
            }
        }
        // Through a link, a test would write to the real folder. A virtual environment cannot move.
        dependencies.retain(|folder| {
            let can_move =
                !sandboxed && (folder.ends_with("vendor") || folder.ends_with("node_modules"));
            let files = can_move.then(|| files_to_copy(tree, folder, &[".cache"])).flatten();
            files.map(|files| ignored_files.extend(files)).is_none()
        });

        let parent = base.join("copy");
        let root = parent.join(tree.root.file_name().context("it is the whole disk")?);
        fs::create_dir_all(&root)?;
        if !sandboxed {
            link_neighbours(&tree.root, &parent);
        }
        Ok(Self { root, dependencies, tree, base: base.into(), ignored_files, sandboxed })
    }

    /// Makes the copy afresh, so that no run sees what another left. Its path stays the same, so
    /// that compilers reuse their work.
    pub fn fill(&self, old_code: Option<&OldCode>) -> Result<()> {
        let used = tempfile::tempdir_in(&self.base)?;
        fs::rename(&self.root, used.path().join("used"))?;
        fs::create_dir(&self.root)?;

        let no_files = BTreeMap::new();
        let old_files = old_code.map_or(&no_files, |old| &old.files);
        // Links come last, so that nothing is written through one.
        let mut links = Vec::new();
        let todays = self.tree.files.iter().chain(&self.ignored_files);
        for file in todays.filter(|file| !old_files.contains_key(*file)) {
            let original = self.tree.root.join(file);
            if original.is_symlink() {
                links.push((file, original.read_link()?));
            } else if original.is_file() {
                fs::copy(original, self.place_for(file)?)?;
            }
        }
        for (file, old) in old_files {
            match old {
                OldFile::Absent => {}
                OldFile::Link(target) => links.push((file, target.clone())),
                OldFile::File { bytes, executable } => {
                    write_old_file(&self.place_for(file)?, bytes, *executable)?;
                }
            }
        }
        let places: Vec<_> = links.iter().map(|(file, _)| self.place_for(file)).collect();
        if !self.sandboxed {
            for folder in &self.dependencies {
                self.link_dependency(folder)?;
            }
        }
        for ((file, target), place) in links.iter().zip(places) {
            let (target, link) = (self.link_target(file, target), place?);
            symlink(&target, &link)?;
        }
        Ok(())
    }

    /// A workspace's own packages are links in `node_modules`, and must lead into the copy.
    fn link_dependency(&self, path: &Path) -> io::Result<()> {
        let original = self.tree.root.join(path);
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if original.is_symlink() {
            let target = self.link_target(path, &original.read_link()?);
            symlink(&target, &self.place_for(path)?)
        } else if name == "node_modules" || name == ".bin" || name.starts_with('@') {
            for entry in fs::read_dir(original)? {
                self.link_dependency(&path.join(entry?.file_name()))?;
            }
            Ok(())
        } else if name == ".cache" {
            Ok(())
        } else {
            symlink(&original, &self.place_for(path)?)
        }
    }

    /// Where a link must lead from the copy, to mean what it means in the tree.
    fn link_target(&self, link: &Path, target: &Path) -> PathBuf {
        let full = self.tree.root.join(parent_of(link)).join(target);
        match dunce::canonicalize(full) {
            Ok(real) if !self.sandboxed && target.is_absolute() => {
                match real.strip_prefix(&self.tree.root) {
                    Ok(inside) => self.root.join(inside),
                    Err(_) => real,
                }
            }
            _ => target.into(),
        }
    }

    fn place_for(&self, file: &Path) -> io::Result<PathBuf> {
        fs::create_dir_all(self.root.join(parent_of(file)))?;
        Ok(self.root.join(file))
    }
}

/// The files at an ignored path that a test may need, such as settings. None if it is too large.
fn files_to_copy(tree: &Tree, path: &Path, left_out: &[&str]) -> Option<Vec<PathBuf>> {
    let is_kept = |entry: &DirEntry| !left_out.iter().any(|name| entry.file_name() == *name);
    let (mut files, mut bytes) = (Vec::new(), 0);
    for entry in WalkDir::new(tree.root.join(path)).into_iter().filter_entry(is_kept) {
        let entry = entry.ok()?;
        bytes += entry.metadata().ok()?.len();
        if bytes > MAX_DATA_BYTES || files.len() > MAX_DATA_FILES {
            return None;
        }
        files.push(entry.path().strip_prefix(&tree.root).ok()?.to_owned());
    }
    Some(files)
}

#[cfg(windows)]
fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    if parent_of(link).join(target).is_file() {
        std::os::windows::fs::symlink_file(target, link)
    } else {
        std::os::windows::fs::symlink_dir(target, link)
    }
}

fn parent_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// Keeps a dependency such as `../library` within reach. Few projects have one, so this may fail.
fn link_neighbours(root: &Path, copy_parent: &Path) {
    for entry in fs::read_dir(parent_of(root)).into_iter().flatten().flatten() {
        let (path, link) = (entry.path(), copy_parent.join(entry.file_name()));
        if path.is_dir() {
            let _ = symlink(&path, &link);
        }
    }
}

fn write_old_file(path: &Path, bytes: &[u8], executable: bool) -> io::Result<()> {
    let mut options = File::options();
    if executable {
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o777);
    }
    let mut file = options.write(true).create_new(true).open(path)?;
    file.write_all(bytes)?;
    // Cargo goes by times, and some file systems round them to two seconds.
    file.set_modified(SystemTime::now() + Duration::from_secs(2))
}
