//! What the fuzz targets share. An input is a few fields, with a NUL between them.

use std::path::Path;

use anyhow::Result;
use nowreck::check::{Check, add_overview, check};
use nowreck::claims::{Claims, prose};
use nowreck::reporter::{Format, Style, render};
use nowreck::sides::Sides;
use nowreck::states::{Entry, EntryKind, Location, PathState, States, Status};
use nowreck::verifier::Policy;

/// A field that the input lacks is empty.
pub fn fields<const COUNT: usize>(input: &[u8]) -> [&[u8]; COUNT] {
    let mut fields = input.splitn(COUNT, |&byte| byte == 0);
    std::array::from_fn(|_| fields.next().unwrap_or_default())
}

/// Checks `PATH, BEFORE, AFTER, MESSAGE` from end to end, in memory, if the target wants that path.
pub fn check_change(input: &[u8], wants: fn(&str) -> bool) {
    let [path, before, after, message] = fields(input);
    let Some(path) = str::from_utf8(path).ok().filter(|path| wants(path)) else { return };
    let states = OneFile { path, bytes: Sides::new(before, after) };
    let message = String::from_utf8_lossy(message);
    let Ok(sentences) = prose::read(&message) else { return };
    let claims = Claims::Prose(&sentences);
    let request = Check { runs: Some(&[]), ..Check::new(&states, claims, Policy::default()) };
    let mut report = check(request).expect("states in memory can be read");
    add_overview(&mut report, &states, &message).expect("states in memory can be read");
    for format in [Format::Text, Format::Json, Format::Markdown] {
        render(&report, format, &Style::default());
    }
}

/// A project of one file. A side with no bytes lacks it.
struct OneFile<'a> {
    path: &'a str,
    bytes: Sides<&'a [u8]>,
}

impl States for OneFile<'_> {
    fn changes(&self) -> Result<Vec<PathState>> {
        let differs = self.bytes.before != self.bytes.after;
        Ok(if differs { vec![self.look_up(self.path)?] } else { Vec::new() })
    }

    fn look_up(&self, path: &str) -> Result<PathState> {
        let entries = self.bytes.map(|bytes| {
            let is_there = path == self.path && !bytes.is_empty();
            is_there.then(|| Entry::in_memory(EntryKind::File, bytes))
        });
        let status = match (&entries.before, &entries.after) {
            (None, None) => Status::Absent,
            (None, Some(_)) => Status::Created,
            (Some(_), None) => Status::Deleted,
            _ if self.bytes.before == self.bytes.after => Status::Same,
            _ => Status::Modified,
        };
        Ok(PathState { path: path.to_owned(), entries, status, skipped: None })
    }

    fn read(&self, entry: &Entry) -> Result<Vec<u8>> {
        let Location::Memory(bytes) = &entry.location else { anyhow::bail!("not in memory") };
        Ok(bytes.to_vec())
    }

    fn roots(&self) -> Vec<&Path> {
        Vec::new()
    }
}
