//! All that is known of a change. Verdicts rest on this alone.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::warnings::{FileNotes, Warning};
use super::{Comparison, Fact, Fate, Incidental};
use crate::data::{DataChange, is_lock_file, is_lock_of};
use crate::scanner::testing::TestSource;
use crate::scanner::{Outline, Unreadable};
use crate::sides::Sides;
use crate::states::Status;

#[derive(Clone, Debug, Default)]
pub struct Evidence {
    /// The changed files and those that claims name, sorted by path.
    pub files: Vec<FileEvidence>,
    /// What each claimed path stands for, by its spelling.
    pub located: BTreeMap<String, Located>,
    /// None of them is disclosed yet. Missing under a narrower [`Extent`](super::Extent).
    pub warnings: Vec<Warning>,
}

impl Evidence {
    /// The index of the file with exactly this path.
    pub fn index_of(&self, path: &str) -> Option<usize> {
        let by_path = |file: &FileEvidence| file.path.as_str().cmp(path);
        self.files.binary_search_by(by_path).ok()
    }

    /// If `path` is a lock file, the changed manifests that it follows.
    pub fn manifests_of(&self, path: &str) -> impl Iterator<Item = (usize, &FileEvidence)> {
        let files = if is_lock_file(path) { &self.files[..] } else { &[] };
        files.iter().enumerate().filter(move |(_, it)| it.is_change && is_lock_of(path, &it.path))
    }

    /// The facts of the change, file by file.
    pub fn facts(&self) -> impl Iterator<Item = &Fact> {
        let files = self.files.iter().filter(|file| file.facts_count());
        files.flat_map(|file| &file.comparison.findings).map(|finding| &finding.fact)
    }
}

#[derive(Clone, Debug)]
pub struct FileEvidence {
    pub path: String,
    pub status: Status,
    /// It is among the changes. Any other file is here only because a claim names it.
    pub is_change: bool,
    /// The comparison leaves its path out, whether or not anything lies there.
    pub is_skipped: bool,
    /// Why its content is not analysed.
    pub unread: Option<Unread>,
    /// A hidden source file is parsed if a claim names it, though it counts as not analysed.
    pub is_parsed: bool,
    /// It has pairs only where the outlines are kept.
    pub comparison: Comparison,
    /// Kept where claims ask for names. A side without the file has an empty one.
    pub outlines: Option<Box<Sides<Outline>>>,
    /// Found where the outlines are kept.
    pub incidental: Incidental,
    pub notes: FileNotes,
    /// Its tokens, if the change may have touched test code in it.
    pub test_source: Option<Arc<TestSource>>,
    /// For a data file or a manifest that differs and parses. The keys of a whole file that came or
    /// went are read only if a claim may be about them.
    pub data: Option<DataChange>,
    /// For one half of a renamed pair, a hash of its bytes.
    pub content: Option<blake3::Hash>,
}

impl FileEvidence {
    /// Whether one of these lines, in order and on the side after, lies in a function that changed.
    pub fn has_change_around(&self, lines: &[u32]) -> bool {
        let Some(outlines) = &self.outlines else { return false };
        let changed = self.comparison.pairs.iter().filter(|pair| pair.fate != Fate::Same);
        changed
            .filter_map(|pair| pair.symbols.after)
            .any(|at| outlines.after.symbols[at].count_of(lines) > 0)
    }

    /// Whether its facts need explaining.
    pub fn facts_count(&self) -> bool {
        self.is_change && self.unread != Some(Unread::Hidden)
    }
}

/// Why a file's content is not analysed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
pub enum Unread {
    #[strum(to_string = "it is in no supported language")]
    OtherLanguage,
    #[strum(to_string = "it is in a hidden folder")]
    Hidden,
    #[strum(to_string = "it is left out by --exclude")]
    Excluded,
    #[strum(to_string = "it is inside a submodule or behind a link")]
    OutOfReach,
    #[strum(to_string = "it is a link")]
    Link,
    #[strum(to_string = "it is a submodule")]
    Submodule,
    #[strum(to_string = "it is no regular file")]
    Special,
    #[strum(to_string = "the hook kept no copy of it, as it may hold credentials")]
    Unkept,
    #[strum(to_string = "it is a folder")]
    Folder,
    #[strum(to_string = "it is a folder that only the new side ignores")]
    IgnoredFolder,
    #[strum(transparent)]
    Source(Unreadable),
}

/// The file that a claimed path stands for.
#[derive(Clone, Debug)]
pub struct Located {
    pub path: String,
    /// If the path exists on neither side, the changed files that end with it.
    pub longer_paths: Vec<String>,
}

impl Located {
    pub(super) fn at(path: &str) -> Self {
        Self { path: path.to_owned(), longer_paths: Vec::new() }
    }

    /// The one changed file that ends with the path, or else the path itself.
    pub fn best_path(&self) -> &str {
        match &self.longer_paths[..] {
            [only] => only,
            _ => &self.path,
        }
    }
}
