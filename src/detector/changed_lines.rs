//! The lines that came or went in all changed files, data and documents included.

use std::borrow::Cow;

use anyhow::Result;
use imara_diff::{Algorithm, Diff, InternedInput};
use memchr::{memchr, memmem};

use super::Evidence;
use crate::scanner::FileKind;
use crate::sides::Sides;
use crate::states::{Entry, EntryKind, States};
use crate::text::{decode, is_whole_name, without_bom};

/// A larger file is not read, and could hold anything.
const MAX_BYTES: u64 = 64 << 20;

#[derive(Debug, Default)]
pub struct ChangedLines {
    /// All of them in lower case, each ending in a line feed.
    text: String,
    /// The same without `_` and `-`, and then the changed paths.
    folded: String,
    lines: Vec<LineStart>,
    /// All of each changed source file, as it is now.
    sources: String,
    /// A submodule or a very large file changed, so some changed lines are not here.
    pub has_gaps: bool,
}

#[derive(Debug)]
struct LineStart {
    start: usize,
    file: usize,
    number: Option<u32>,
}

/// A line that came or went.
pub struct ChangedLine<'a> {
    /// An index into [`Evidence::files`].
    pub file: usize,
    /// From 1, on the side after. None for a line that went.
    pub number: Option<u32>,
    /// In lower case.
    pub text: &'a str,
}

impl ChangedLines {
    pub fn read(states: &dyn States, evidence: &Evidence) -> Result<Self> {
        let mut changed = Self::default();
        let files = || evidence.files.iter().enumerate().filter(|(_, file)| file.is_change);
        for (index, file) in files() {
            let Some(texts) = texts_of(states, &file.path)? else {
                changed.has_gaps = true;
                continue;
            };
            changed.add_differences(index, texts.as_ref().map(|text| &**text));
            if FileKind::of(&file.path).is_source() {
                changed.sources.push_str(&texts.after);
            }
        }
        changed.folded = fold(&changed.text);
        changed.folded.extend(files().map(|(_, file)| fold(&file.path) + "\n"));
        Ok(changed)
    }

    fn add_differences(&mut self, file: usize, texts: Sides<&str>) {
        let mut input = InternedInput::default();
        input.update_before(texts.before.lines());
        input.update_after(texts.after.lines());
        for hunk in Diff::compute(Algorithm::Histogram, &input).hunks() {
            let gone = hunk.before.map(|at| (input.before[at as usize], None));
            let new = hunk.after.map(|at| (input.after[at as usize], Some(at + 1)));
            for (line, number) in gone.chain(new) {
                let start = self.text.len();
                self.lines.push(LineStart { start, file, number });
                self.text.extend([&input.interner[line].to_lowercase(), "\n"]);
            }
        }
    }

    /// Whether a changed line or path holds a name, even within a longer one or spelt otherwise.
    pub fn resemble(&self, name: &str) -> bool {
        memmem::find(self.folded.as_bytes(), fold(name).as_bytes()).is_some()
    }

    /// The lines that hold a whole name or file name, in any letter case.
    pub fn naming(&self, name: &str) -> Vec<ChangedLine<'_>> {
        let name = name.to_lowercase();
        let is_whole = |&at: &usize| is_whole_name(&self.text, at..at + name.len());
        let found = memmem::find_iter(self.text.as_bytes(), &name).filter(is_whole);
        let line_at = |at| self.line(self.lines.partition_point(|line| line.start <= at) - 1);
        found.map(line_at).collect()
    }

    /// Whether any line of a changed source file holds this text, changed or not.
    pub fn is_in_a_source(&self, text: &str) -> bool {
        memmem::find(self.sources.as_bytes(), text.as_bytes()).is_some()
    }

    pub fn all(&self) -> impl Iterator<Item = ChangedLine<'_>> {
        (0..self.lines.len()).map(|index| self.line(index))
    }

    fn line(&self, index: usize) -> ChangedLine<'_> {
        let LineStart { start, file, number } = self.lines[index];
        let end = self.lines.get(index + 1).map_or(self.text.len(), |next| next.start);
        ChangedLine { file, number, text: self.text[start..end].trim() }
    }
}

/// Both sides of a file as text. `None` if one is a submodule or too large to read.
pub(super) fn texts_of(states: &dyn States, path: &str) -> Result<Option<Sides<String>>> {
    let entries = states.look_up(path)?.entries;
    let is_gap = |entry: &Entry| entry.kind == EntryKind::Submodule || entry.size > MAX_BYTES;
    if entries.as_ref().into_iter().flatten().any(is_gap) {
        return Ok(None);
    }
    let read = |entry: Option<Entry>| match entry.filter(|it| it.kind == EntryKind::File) {
        Some(entry) => anyhow::Ok(
            text_of(&FileKind::of(path).without_outputs(states.read(&entry)?)).into_owned(),
        ),
        None => Ok(String::new()),
    };
    entries.try_map(read).map(Some)
}

/// A binary file has no lines, but a NUL in a string literal does not make a file binary.
fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    let is_binary = memchr(0, &without_bom(bytes)).is_some() && str::from_utf8(bytes).is_err();
    decode(if is_binary { &[] } else { bytes })
}

/// Drops what differs between the spellings of one name: letter case, `_` and `-`.
pub fn fold(text: &str) -> String {
    text.to_lowercase().replace(['_', '-'], "")
}
