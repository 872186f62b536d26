//! The files of one working tree.

use std::fs::FileType;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use ignore::{WalkBuilder, WalkState};
use rustc_hash::FxHashSet;

use super::disk;
use super::index::Index;
use super::repository::Repository;
use crate::own_folder::NAME as OWN_FOLDER;

/// The regular files under `folder` that git tracks or does not ignore, sorted and relative to it.
/// Outside a repository, the `.gitignore` files under `folder` decide.
pub fn unignored_files(folder: &Path) -> Result<Vec<PathBuf>> {
    unignored(folder, |kind| kind.is_file())
}

/// As [`unignored_files`], with the links among them, which are not followed.
pub fn unignored_files_and_links(folder: &Path) -> Result<Vec<PathBuf>> {
    unignored(folder, |kind| kind.is_file() || kind.is_symlink())
}

fn unignored(folder: &Path, is_wanted: fn(FileType) -> bool) -> Result<Vec<PathBuf>> {
    let folder = (folder.canonicalize()).with_context(|| disk::cannot_read(folder))?;
    let repository = Repository::discover(&folder).unwrap_or_default();
    let in_git = repository.is_some();
    let walk = WalkBuilder::new(&folder)
        .hidden(false)
        .ignore(false)
        .parents(in_git)
        .require_git(in_git)
        .git_global(in_git)
        .filter_entry(|item| item.file_name() != ".git" && item.file_name() != OWN_FOLDER)
        .build_parallel();
    let (found, items) = std::sync::mpsc::channel();
    walk.run(|| {
        Box::new(|item| found.send(item).map_or(WalkState::Quit, |()| WalkState::Continue))
    });
    let mut files = FxHashSet::default();
    for item in items.try_iter() {
        let item = item.context("cannot list the project's files")?;
        if item.file_type().is_some_and(is_wanted) {
            files.insert(item.into_path());
        }
    }
    if let Some((top, index)) = index_of(repository)? {
        for path in index.paths() {
            let file = top.join(gix::path::from_bstr(path)?);
            if !files.contains(&file) && is_plain_file(&file) {
                files.insert(file);
            }
        }
    }
    let inside = files.iter().filter_map(|it| it.strip_prefix(&folder).ok());
    let is_own = |file: &&Path| file.iter().any(|name| name == OWN_FOLDER);
    let mut files = Vec::from_iter(inside.filter(|file| !is_own(file)).map(Path::to_owned));
    files.sort_unstable_by(|one, other| one.as_os_str().cmp(other.as_os_str()));
    Ok(files)
}

/// A regular file with no link on the way to it.
fn is_plain_file(path: &Path) -> bool {
    path.is_file() && path.canonicalize().is_ok_and(|real| real == path)
}

/// What git puts before the paths in `folder`: `web/app/`, or nothing at the top or outside git.
pub fn path_from_top(folder: &Path) -> String {
    let below_top = || {
        let folder = folder.canonicalize().ok()?;
        let top = Repository::discover(&folder).ok()??.top.clone()?;
        let names = folder.strip_prefix(top).ok()?.iter();
        Some(names.map(|name| format!("{}/", name.display())).collect())
    };
    below_top().unwrap_or_default()
}

/// The paths in git's index that lie under `folder`, relative to it. No ignore rule hides them.
pub fn tracked_files(folder: &Path) -> Result<FxHashSet<String>> {
    let prefix = path_from_top(folder);
    let index = index_of(Repository::discover(folder).unwrap_or_default())?;
    let paths = index.iter().flat_map(|(_, index)| index.paths());
    let inside = paths.filter_map(|path| str::from_utf8(path).ok()?.strip_prefix(&prefix));
    Ok(inside.map(str::to_owned).collect())
}

/// The top of a working tree, and its index.
fn index_of(repository: Option<Arc<Repository>>) -> Result<Option<(PathBuf, Index)>> {
    let Some((top, repository)) = repository.and_then(|it| Some((it.top.clone()?, it))) else {
        return Ok(None);
    };
    let index = Index::open(repository, &top)?;
    Ok(Some((top, index)))
}
