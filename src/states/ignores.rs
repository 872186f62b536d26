//! What the `.gitignore` files of one side hide.

use std::sync::Arc;

use gix::bstr::{BStr, ByteSlice};
use gix::glob::pattern::{Case, Mode};
use gix::glob::{Pattern, wildmatch};

/// The rules in force in one folder.
#[derive(Clone, Default)]
pub struct Ignores {
    /// Outermost first, each with the length of its folder's path.
    files: Vec<(usize, Arc<[Pattern]>)>,
    case: Case,
    /// The folder itself is ignored, and nothing inside can undo that.
    pub everything: bool,
}

impl Ignores {
    pub fn new(case: Case) -> Self {
        Self { case, ..Self::default() }
    }

    /// Adds the ignore file of the folder whose paths start with `prefix`.
    pub fn add(&mut self, prefix: &[u8], text: &[u8]) {
        self.files.push((prefix.len(), patterns(text).collect()));
    }

    pub fn hides(&self, path: &BStr, is_folder: bool) -> bool {
        let deciding = || {
            self.files.iter().rev().find_map(|(start, patterns)| {
                let path = path[*start..].as_bstr();
                let name = path.rfind_byte(b'/').map(|slash| slash + 1);
                let mode = wildmatch::Mode::NO_MATCH_SLASH_LITERAL;
                patterns.iter().rfind(|pattern| {
                    pattern.matches_repo_relative_path(path, name, Some(is_folder), self.case, mode)
                })
            })
        };
        self.everything || deciding().is_some_and(|pattern| !pattern.is_negative())
    }
}

/// Whether an ignore file hides all of its folder, as a virtualenv's does.
pub fn hides_own_folder(text: &[u8]) -> bool {
    let matches_all = |pattern: Pattern| {
        matches!(&pattern.text[..], b"*" | b"**" | b"**/*")
            && !pattern.mode.contains(Mode::MUST_BE_DIR)
    };
    patterns(text).any(matches_all) && !patterns(text).any(|pattern| pattern.is_negative())
}

fn patterns(text: &[u8]) -> impl Iterator<Item = Pattern> {
    gix::ignore::parse(text, false).map(|(pattern, ..)| pattern)
}
