//! The names and paths that a conversation's commands, outputs and written files held.
//!
//! Those texts hold secrets, so each name is kept as five bytes of a hash. The file has no other
//! structure and is searched as bytes: events append to it without a lock, and a write that was cut
//! off spoils no other.

use std::hash::{BuildHasher, Hash};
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
use crate::text::is_listed;

/// Of a longer text, only so much of each end is looked at.
const BYTES_AT_EACH_END: usize = 64 << 10;
/// Older sightings are forgotten. That is about 800,000 names.
const BYTES_RECALLED: u64 = 4 << 20;

/// The words of a command that show an activity. A commit that leaves `HEAD` where it was went to
/// another repository.
const ACTIVITY_WORDS: [(&str, Activity); 2] = [
    ("gh glab push commit", Activity::CalledService),
    ("ssh scp rsync worktree clone", Activity::LeftTheTree),
];

/// Where a name was seen.
#[derive(Clone, Copy)]
pub enum SightingSource {
    /// The line or output of a command that did not fail, or the arguments of an MCP call.
    Command,
    WrittenText,
    WrittenPath,
    /// The key of a claim that stood in an earlier turn.
    SettledClaim,
}

/// What an agent did, whatever the names in it.
#[derive(Clone, Copy)]
pub enum Activity {
    RanCommand,
    PrintedDiff,
    WroteFile,
    /// An MCP server, or the host of the repository.
    CalledService,
    /// It ran `ssh`, `git worktree` or the like.
    LeftTheTree,
    /// The prompt holds the output of tests that passed.
    WasShownAPass,
}

type ShortHash = [u8; 5];

pub struct SightingLog(PathBuf);

impl SightingLog {
    pub fn in_folder(conversation: &Path) -> Self {
        Self(conversation.join("sightings"))
    }

    pub fn note(&self, tool: &ToolUse) -> Result<()> {
        match tool {
            ToolUse::Starting(line) => self.append(marks(SightingSource::Command, line)),
            ToolUse::Command(ShellCommand { ending: ShellEnding::Exited(status), .. })
                if *status != 0 =>
            {
                Ok(())
            }
            ToolUse::Command(ShellCommand { line, output, .. }) => {
                let names = marks(SightingSource::Command, line)
                    .chain(marks(SightingSource::Command, output));
                self.append(names.chain(activities(line, output).map(Activity::mark)))
            }
            ToolUse::Service(arguments) => self.append(
                marks(SightingSource::Command, arguments).chain([Activity::CalledService.mark()]),
            ),
            ToolUse::Wrote(files) => self.append(files.iter().flat_map(|file| {
                let name = mark(SightingSource::WrittenPath, last_part(&file.path));
                marks(SightingSource::WrittenText, &file.text)
                    .chain([name, Activity::WroteFile.mark()])
            })),
        }
    }

    pub fn note_activity(&self, activity: Activity) -> Result<()> {
        self.append([activity.mark()].into_iter())
    }

    pub fn note_settled<'a>(&self, said: impl IntoIterator<Item = &'a Sentence>) -> Result<()> {
        let claims = said.into_iter().flat_map(|sentence| &sentence.claims);
        let reported = claims.filter(|claim| claim.stance == Stance::Reported);
        self.append(reported.map(|claim| mark(SightingSource::SettledClaim, &claim.says.key())))
    }

    fn append(&self, marks: impl Iterator<Item = ShortHash>) -> Result<()> {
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
    pub fn show(&self, activity: Activity) -> bool {
        memmem::find(&self.0, &activity.mark()).is_some()
    }

    pub fn is_settled(&self, claim: &Claim) -> bool {
        memmem::find(&self.0, &mark(SightingSource::SettledClaim, &claim.says.key())).is_some()
    }

    /// Whether a name, or the last part of a path, was seen there.
    pub fn hold(&self, source: SightingSource, name: &str) -> bool {
        memmem::find(&self.0, &mark(source, last_part(name))).is_some()
    }
}

fn activities(line: &str, output: &str) -> impl Iterator<Item = Activity> {
    let has_hunk = memmem::find(output.as_bytes(), b"\n@@ -").is_some();
    let has = |list| line.split_whitespace().any(|word| is_listed(list, word));
    let by_words = ACTIVITY_WORDS.map(|(list, activity)| (has(list), activity));
    let found = [(true, Activity::RanCommand), (has_hunk, Activity::PrintedDiff)].into_iter();
    found.chain(by_words).filter(|(is_so, _)| *is_so).map(|it| it.1)
}

fn last_part(path: &str) -> &str {
    path.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or(path)
}

impl Activity {
    fn mark(self) -> ShortHash {
        short_hash(("activity", self as u8))
    }
}

fn mark(source: SightingSource, name: &str) -> ShortHash {
    short_hash((source as u8, name))
}

fn short_hash(value: impl Hash) -> ShortHash {
    let [a, b, c, d, e, ..] = FxBuildHasher.hash_one(value).to_le_bytes();
    [a, b, c, d, e]
}

/// `src/cart-total.test.js` holds `src`, `cart-total.test.js`, `cart`, `total`, `test` and `js`.
fn marks(source: SightingSource, text: &str) -> impl Iterator<Item = ShortHash> {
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
