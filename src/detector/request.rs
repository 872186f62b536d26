//! What claims want to know, and the files that their paths stand for.

use std::collections::BTreeMap;

use aho_corasick::AhoCorasick;
use anyhow::Result;
use rustc_hash::FxHashMap;

use super::Located;
use crate::paths::ends_of;
use crate::scanner::Names;
use crate::states::{PathState, States, Status};
use crate::text::is_whole_name;

/// What to find out beyond the facts. It chooses what is read, and is never evidence itself.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// By path, as claims spell it.
    pub files: BTreeMap<String, Interest>,
    /// Names to look for in every changed source file.
    pub anywhere: Names,
    /// A claim is about a key, which may be in any data file.
    pub all_keys: bool,
    /// Parses both sides of every changed file whole. Slower, and gives the same facts.
    pub whole_scans: bool,
    pub extent: Extent,
}

/// How much of a change is looked into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Extent {
    /// Only the files in which a name occurs are parsed, so the facts of the others are missing.
    NamedFiles,
    Facts,
    #[default]
    FactsAndWarnings,
}

/// What claims ask about one path.
#[derive(Clone, Debug, Default)]
pub struct Interest {
    /// The path relative to the root and with `/`, which is tried after the exact spelling.
    pub plain_path: String,
    pub names: Names,
    /// A rename or a move is said to start or end in it.
    pub is_renamed: bool,
}

/// Finds any number of names in one pass over a text.
pub(super) struct NameSearch<'a> {
    names: Vec<&'a String>,
    searcher: Option<AhoCorasick>,
}

impl<'a> NameSearch<'a> {
    pub fn new(names: &'a Names) -> Result<Self> {
        let searcher = (!names.is_empty()).then(|| AhoCorasick::new(names)).transpose()?;
        Ok(Self { names: names.iter().collect(), searcher })
    }

    pub fn found_in(&self, text: &[u8]) -> impl Iterator<Item = &'a String> {
        let matches =
            self.searcher.iter().flat_map(move |searcher| searcher.find_overlapping_iter(text));
        matches.map(|found| self.names[found.pattern()])
    }

    /// Those that are not just part of a longer name.
    pub fn whole_in(&self, text: &str) -> impl Iterator<Item = &'a String> {
        let matches =
            self.searcher.iter().flat_map(move |searcher| searcher.find_overlapping_iter(text));
        let whole = matches.filter(move |found| is_whole_name(text, found.range()));
        whole.map(|found| self.names[found.pattern()])
    }
}

/// Finds the file for each path of a request, and those of them that are not among the changes.
pub(super) fn locate(
    states: &dyn States,
    changes: &[PathState],
    request: &Request,
) -> Result<(BTreeMap<String, Located>, Vec<PathState>)> {
    let is_changed = |path: &str| {
        let found = changes.binary_search_by(|change| change.path.as_str().cmp(path));
        found.is_ok()
    };
    let mut located = BTreeMap::new();
    let mut others = BTreeMap::new();
    for (spelling, Interest { plain_path, .. }) in &request.files {
        let path = if is_changed(spelling) { spelling } else { plain_path };
        if !is_changed(path) && !others.contains_key(path) {
            others.insert(path, states.look_up(path)?);
        }
        located.insert(spelling.clone(), Located::at(path));
    }
    let absent = others.values().filter(|file| file.status == Status::Absent);
    let endings = files_ending_with(absent.map(|file| file.path.as_str()), changes);
    for file in located.values_mut() {
        file.longer_paths = endings.get(&*file.path).cloned().unwrap_or_default();
    }
    Ok((located, others.into_values().collect()))
}

/// For each of `endings`, the changed paths that end with the same whole components.
fn files_ending_with<'a>(
    endings: impl Iterator<Item = &'a str>,
    changes: &[PathState],
) -> FxHashMap<&'a str, Vec<String>> {
    let mut found: FxHashMap<_, _> = endings.map(|ending| (ending, Vec::new())).collect();
    if found.is_empty() {
        return found;
    }
    for PathState { path, .. } in changes {
        for ending in ends_of(path).skip(1) {
            if let Some(paths) = found.get_mut(ending) {
                paths.push(path.clone());
            }
        }
    }
    found
}
