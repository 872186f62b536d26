//! What a run leaves out whatever git says: `--exclude`, and its own files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use same_file::Handle;

use super::{Entry, EntryKind, Filter, Location, Skipped};
use crate::own_folder::NAME as OWN_FOLDER;
use crate::paths::file_name;

pub struct Skips {
    excluded: Gitignore,
    /// Relative to the compared root.
    own_files: Vec<PathBuf>,
    /// The files that the shell redirected a standard stream to or from.
    streams: Vec<Handle>,
    pub hidden_folders: bool,
}

impl Skips {
    pub fn new(filter: &Filter, roots: &[PathBuf]) -> Result<Self> {
        let mut own_files = Vec::new();
        for file in &filter.own_files {
            if let Ok(file) = file.canonicalize() {
                let inside = roots.iter().filter_map(|root| file.strip_prefix(root).ok());
                own_files.extend(inside.map(Path::to_owned));
            }
        }
        let streams = [Handle::stdin(), Handle::stdout(), Handle::stderr()];
        let is_file = |stream: &Handle| stream.as_file().metadata().is_ok_and(|it| it.is_file());
        Ok(Self {
            excluded: filter.excluded()?,
            own_files,
            streams: streams.into_iter().flatten().filter(is_file).collect(),
            hidden_folders: false,
        })
    }

    /// Judges the last component of `path` alone: the walk has judged the folders above it.
    pub fn reason(&self, path: &str, is_folder: bool) -> Option<Skipped> {
        if self.excluded.matched(path, is_folder).is_ignore() {
            return Some(Skipped::Excluded);
        }
        let name = file_name(path);
        let skipped = if is_folder {
            name == OWN_FOLDER || (self.hidden_folders && name.starts_with('.'))
        } else {
            self.own_files.iter().any(|own| own == Path::new(path))
        };
        skipped.then_some(Skipped::Ignored)
    }

    pub fn is_stream(&self, entry: &Entry) -> bool {
        match (&entry.location, entry.kind) {
            (Location::Disk(path), EntryKind::File) if !self.streams.is_empty() => {
                Handle::from_path(path).is_ok_and(|file| self.streams.contains(&file))
            }
            _ => false,
        }
    }
}

impl Filter {
    /// What `--exclude` matches.
    pub fn excluded(&self) -> Result<Gitignore> {
        globs(&self.exclude).context("--exclude needs a valid glob")
    }
}

fn globs(globs: &[String]) -> Result<Gitignore, ignore::Error> {
    if globs.is_empty() {
        return Ok(Gitignore::empty());
    }
    let mut builder = GitignoreBuilder::new(".");
    for glob in globs {
        let anchored = glob.strip_prefix("./").map(|rest| format!("/{rest}"));
        builder.add_line(None, anchored.as_ref().unwrap_or(glob))?;
    }
    builder.build()
}
