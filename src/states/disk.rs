//! Files and folders on disk. No link is followed, and no special file opened.

use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gix::bstr::BString;

use super::{Entry, EntryKind, Location};

pub fn cannot_read(path: &Path) -> String {
    format!("cannot read {} (make it readable, or leave it out with --exclude)", path.display())
}

/// What a folder holds, but for `.git`. What vanishes meanwhile is not there.
pub fn list(folder: &Path) -> Result<Vec<(BString, (Entry, Metadata))>> {
    let mut found = Vec::new();
    let items = if_present(fs::read_dir(folder)).with_context(|| cannot_read(folder))?;
    for item in items.into_iter().flatten() {
        let item = item.with_context(|| cannot_read(folder))?;
        let name = item.file_name();
        if name == ".git" {
            continue;
        }
        let described =
            item.metadata().and_then(|metadata| Ok((entry(item.path(), &metadata)?, metadata)));
        let described = if_present(described).with_context(|| cannot_read(&item.path()))?;
        found.extend(described.map(|described| (name.into_encoded_bytes().into(), described)));
    }
    Ok(found)
}

fn entry(path: PathBuf, metadata: &Metadata) -> io::Result<Entry> {
    Ok(if metadata.is_file() {
        Entry {
            size: metadata.len(),
            is_executable: is_executable(&metadata.permissions()),
            ..Entry::at(EntryKind::File, Location::Disk(path))
        }
    } else if metadata.is_dir() {
        Entry::at(EntryKind::Folder, Location::Disk(path))
    } else if metadata.is_symlink() {
        let target = fs::read_link(path)?;
        Entry::in_memory(EntryKind::Link, target.as_os_str().as_encoded_bytes())
    } else {
        Entry::in_memory(EntryKind::Special, b"")
    })
}

#[cfg(unix)]
pub fn is_executable(permissions: &Permissions) -> bool {
    std::os::unix::fs::PermissionsExt::mode(permissions) & 0o100 != 0
}

#[cfg(not(unix))]
pub fn is_executable(_: &Permissions) -> bool {
    false
}

fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

pub fn open(path: &Path) -> Result<File> {
    File::open(path).with_context(|| cannot_read(path))
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| cannot_read(path))
}

/// Compares two files of one size, a piece at a time.
pub fn same_bytes(one: &Path, other: &Path, size: u64) -> Result<bool> {
    const PIECE: u64 = 128 * 1024;
    let piece = || vec![0; size.min(PIECE) as usize];
    let mut sides = [(one, open(one)?, piece()), (other, open(other)?, piece())];
    for start in (0..size).step_by(PIECE as usize) {
        for (path, file, piece) in &mut sides {
            piece.truncate((size - start).min(PIECE) as usize);
            file.read_exact(piece).with_context(|| cannot_read(path))?;
        }
        if sides[0].2 != sides[1].2 {
            return Ok(false);
        }
    }
    Ok(true)
}
