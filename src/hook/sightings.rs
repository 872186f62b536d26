//! The names and paths that a conversation's commands, outputs and written files held.
//!
//! Those texts hold secrets, so each name is kept as five bytes of a hash. The file has no other
//! structure and is searched as bytes: events append to it without a lock, and a write that was cut
//! off spoils no other.

use std::hash::BuildHasher;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use memchr::memmem;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::event::{ShellCommand, ToolUse};
use super::tail::tail_of;
use crate::cache::private_file;
use crate::claims::{Claim, Sentence, Stance};
use crate::runs::ShellEnding;

/// Of a longer text, only so much of each end is looked at.
const BYTES_AT_EACH_END: usize = 64 << 10;
/// Older sightings are forgotten. That is about 800,000 names.
const BYTES_RECALLED: u64 = 4 << 20;

/// Where a name was seen.
#[derive(Clone, Copy, Hash)]
pub enum Source {
    /// The line or output of a command that did not fail.
    Command,
    /// A command printed a diff.
    Diff,
    WrittenText,
    WrittenPath,
    /// The key of a claim that stood in an earlier turn.
    SettledClaim,
}

/// Stands for whatever was seen in one source.
const ANY: &str = "*";

type Mark = [u8; 5];

pub struct SightingLog(PathBuf);

impl SightingLog {
    pub fn in_folder(conversation: &Path) -> Self {
        Self(conversation.join("sightings"))
    }

    pub fn note(&self, tool: &ToolUse) -> Result<()> {
        match tool {
            ToolUse::Starting(line) => self.append(marks(Source::Command, line)),
            ToolUse::Command(ShellCommand { ending: ShellEnding::Exited(status), .. })
                if *status != 0 =>
            {
                Ok(())
            }
            ToolUse::Command(ShellCommand { line, output, .. }) => {
                let names = marks(Source::Command, line).chain(marks(Source::Command, output));
                let has_hunk = memmem::find(output.as_bytes(), b"\n@@ -").is_some();
                self.append(names.chain(has_hunk.then(|| mark(Source::Diff, ANY))))
            }
            ToolUse::Wrote(files) => self.append(files.iter().flat_map(|file| {
                let name = mark(Source::WrittenPath, last_part(&file.path));
                marks(Source::WrittenText, &file.text).chain([name, mark(Source::WrittenPath, ANY)])
            })),
        }
    }

    pub fn note_settled<'a>(&self, said: impl IntoIterator<Item = &'a Sentence>) -> Result<()> {
        let claims = said.into_iter().flat_map(|sentence| &sentence.claims);
        let reported = claims.filter(|claim| claim.stance == Stance::Reported);
        self.append(reported.map(|claim| mark(Source::SettledClaim, &claim.says.key())))
    }

    fn append(&self, marks: impl Iterator<Item = Mark>) -> Result<()> {
        let bytes = Vec::from_iter(FxHashSet::from_iter(marks).into_iter().flatten());
        if !bytes.is_empty() {
            private_file().append(true).open(&self.0)?.write_all(&bytes)?;
        }
        Ok(())
    }

    /// Where the next sighting will stand.
    pub fn end(&self) -> u64 {
        self.0.metadata().map_or(0, |it| it.len())
    }

    /// What was seen from the position `start` on.
    pub fn recall(&self, start: u64) -> Sightings {
        let bytes = self.end().saturating_sub(start).min(BYTES_RECALLED);
        Sightings(tail_of(&self.0, bytes).unwrap_or_default())
    }
}

pub struct Sightings(Vec<u8>);

impl Sightings {
    /// Only a written path and a diff are noted so.
    pub fn hold_any(&self, source: Source) -> bool {
        self.hold(source, ANY)
    }

    pub fn is_settled(&self, claim: &Claim) -> bool {
        memmem::find(&self.0, &mark(Source::SettledClaim, &claim.says.key())).is_some()
    }

    /// Whether a name, or the last part of a path, was seen there.
    pub fn hold(&self, source: Source, name: &str) -> bool {
        memmem::find(&self.0, &mark(source, last_part(name))).is_some()
    }
}

fn last_part(path: &str) -> &str {
    path.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or(path)
}

fn mark(source: Source, name: &str) -> Mark {
    let [a, b, c, d, e, ..] = FxBuildHasher.hash_one((source as u8, name)).to_le_bytes();
    [a, b, c, d, e]
}

/// `src/cart-total.test.js` holds `src`, `cart-total.test.js`, `cart`, `total`, `test` and `js`.
fn marks(source: Source, text: &str) -> impl Iterator<Item = Mark> {
    let (start, rest) = text.split_at(text.floor_char_boundary(BYTES_AT_EACH_END));
    let end = &rest[rest.floor_char_boundary(rest.len().saturating_sub(BYTES_AT_EACH_END))..];
    let is_gap = |c: char| !c.is_alphanumeric() && !matches!(c, '_' | '$' | '.' | '-');
    let runs = start.split(is_gap).chain(end.split(is_gap)).map(|run| run.trim_end_matches('.'));
    let names = runs.filter(|run| run.contains(char::is_alphabetic)).flat_map(|run| {
        let parts = run.split(['.', '-']).filter(move |part| part.len() < run.len());
        parts.chain([run])
    });
    names.map(move |name| mark(source, name))
}
