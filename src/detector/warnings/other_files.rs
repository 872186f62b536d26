//! `SYNTAX_ERROR` in files that are no source: data that no longer parses, and conflict markers.

use super::{Warning, WarningEvent, is_authored};
use crate::data::{DataError, DataFormat, is_lock_file};
use crate::detector::Evidence;
use crate::states::{Entry, EntryKind, PathState, States, Status};
use crate::text::decode;

/// Nothing else needs these files, so only so many of this size are read.
const MOST_FILES: usize = 64;
const MOST_BYTES: u64 = 128 << 10;
/// A file that holds one of these is a template, and need not parse before it is filled in.
const TEMPLATE_MARKS: [&str; 3] = [" {{", "{%", "<%"];

pub fn collect(states: &dyn States, changes: &[PathState], evidence: &Evidence) -> Vec<Warning> {
    let is_unread = |change: &&PathState| {
        let file = evidence.index_of(&change.path).map(|index| &evidence.files[index]);
        let mut entries = change.entries.as_ref().into_iter().flatten();
        change.status == Status::Modified
            && file.is_some_and(|file| !file.is_parsed && file.data.is_none())
            && entries.all(|entry| entry.kind == EntryKind::File && entry.size <= MOST_BYTES)
            && is_authored(&change.path)
    };
    let unread = changes.iter().filter(is_unread).take(MOST_FILES);
    unread.filter_map(|change| new_fault(states, change)).collect()
}

fn new_fault(states: &dyn States, change: &PathState) -> Option<Warning> {
    let fault =
        |entry: &Option<Entry>| Some(fault_in(&change.path, &states.read(entry.as_ref()?).ok()?));
    let (line, event) = fault(&change.entries.after)??;
    fault(&change.entries.before)?.is_none().then(|| Warning::new(&change.path, line, None, event))
}

fn fault_in(path: &str, bytes: &[u8]) -> Option<(u32, WarningEvent)> {
    if let Some(line) = conflict_line(bytes) {
        return Some((line, WarningEvent::ConflictMarkers));
    }
    let is_notebook = path.to_ascii_lowercase().ends_with(".ipynb");
    let format = DataFormat::of(path).or(is_notebook.then_some(DataFormat::Json));
    let Err(DataError::Syntax { line }) = format.filter(|_| !is_lock_file(path))?.read(bytes)
    else {
        return None;
    };
    let text = decode(bytes).replace("${{", "");
    (!TEMPLATE_MARKS.iter().any(|mark| text.contains(mark)))
        .then_some((line, WarningEvent::SyntaxError))
}

/// Markers within a fence of a document are an example.
fn conflict_line(bytes: &[u8]) -> Option<u32> {
    memchr::memmem::find(bytes, b"\n>>>>>>> ")?;
    let mut is_fenced = false;
    let mut lines = (1..).zip(bytes.split(|&byte| byte == b'\n'));
    let (number, _) = lines.find(|(_, line)| {
        is_fenced ^= line.starts_with(b"```");
        !is_fenced && line.starts_with(b"<<<<<<< ")
    })?;
    Some(number)
}
