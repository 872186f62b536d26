//! The end of a file that grows with a conversation, so that its length costs nothing.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use memchr::{memchr, memmem, memrchr};
use serde_json::Value;

use crate::text::decode;

/// The last `most` bytes.
pub fn tail_of(file: &Path, most: u64) -> io::Result<Vec<u8>> {
    // Opening a pipe would wait for its writer.
    let size = Some(file.metadata()?).filter(|it| it.is_file()).map(|it| it.len());
    let size = size.ok_or(io::ErrorKind::InvalidInput)?;
    let mut file = File::open(file)?;
    file.seek(SeekFrom::Start(size.saturating_sub(most)))?;
    let mut bytes = Vec::with_capacity(size.min(most) as usize);
    file.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The end of a command's output that was saved to a file: enough for any runner's summary.
pub fn output_in(file: &Path) -> Option<String> {
    Some(decode(&tail_of(file, 64 << 10).ok()?).into_owned())
}

/// What `pick` finds in the newest line of JSON that holds `needle`, near the end of a transcript.
pub fn newest_record<T>(
    transcript: &str,
    needle: &str,
    pick: impl Fn(&Value) -> Option<T>,
) -> Option<T> {
    const MOST: u64 = 256 << 10;
    let bytes = tail_of(Path::new(transcript), MOST).ok()?;
    let mut rest = &bytes[..];
    while let Some(at) = memmem::rfind(rest, needle.as_bytes()).filter(|_| !needle.is_empty()) {
        let start = memrchr(b'\n', &rest[..at]).map_or(0, |it| it + 1);
        let end = memchr(b'\n', &rest[at..]).map_or(rest.len(), |it| at + it);
        let record = serde_json::from_slice(&rest[start..end]).ok();
        if let Some(found) = record.as_ref().and_then(&pick) {
            return Some(found);
        }
        rest = &rest[..start];
    }
    None
}
