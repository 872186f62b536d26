//! The lines that came or went in all changed files, data and documents included.

use std::borrow::Cow;

use anyhow::Result;
use imara_diff::{Algorithm, Diff, InternedInput};
use memchr::{memchr, memmem};

use super::Evidence;
use crate::scanner::FileKind;
use crate::sides::Sides;
use crate::states::{EntryKind, States};
use crate::text::{decode, without_bom};

/// A larger file is not read, and could hold anything.
const MAX_BYTES: u64 = 64 << 20;

#[derive(Debug, Default)]
pub struct ChangedLines {
    /// All of them in lower case, each ending in a line feed.
    text: String,
    /// The same without `_` and `-`, and then the changed paths.
    folded: String,
    lines: Vec<Line>,
    /// All of each changed source file, as it is now.
    sources: String,
    /// A submodule or a very large file changed, so some changed lines are not here.
    pub has_gaps: bool,
}

#[derive(Debug)]
struct Line {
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
            let bytes = states.look_up(&file.path)?.entries.try_map(|entry| match entry {
                Some(entry) if entry.kind == EntryKind::Submodule || entry.size > MAX_BYTES => {
                    changed.has_gaps = true;
                    Ok(Vec::new())
                }
                Some(entry) if entry.kind == EntryKind::File => states.read(&entry),
                _ => Ok(Vec::new()),
            })?;
            let texts = bytes.as_ref().map(|bytes| text_of(bytes));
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
                self.lines.push(Line { start, file, number });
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
        let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
        let is_whole = |&at: &usize| {
            !self.text[..at].ends_with(is_in_name)
                && !self.text[at + name.len()..].starts_with(is_in_name)
        };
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
        let Line { start, file, number } = self.lines[index];
        let end = self.lines.get(index + 1).map_or(self.text.len(), |next| next.start);
        ChangedLine { file, number, text: self.text[start..end].trim() }
    }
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
