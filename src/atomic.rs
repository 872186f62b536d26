//! Writes that leave the old file or the new one, never a part of either.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};

/// Replaces or creates a file, and the folders above it. An old file keeps its mode.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = match fs::metadata(path) {
        Ok(old) if old.is_file() => replace(path, bytes, 0o600, Some(old.permissions())),
        // A device or a pipe takes the bytes as they come, and a folder gives the right error.
        Ok(_) => fs::write(path, bytes),
        Err(_) => replace(path, bytes, 0o666, None),
    };
    written.with_context(|| cannot_write(path))
}

/// Replaces or creates a file that only the user can read, and the folders above it.
pub fn write_private(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(path, bytes, 0o600, None).with_context(|| cannot_write(path))
}

/// The umask narrows `mode`, but not `kept`.
fn replace(path: &Path, bytes: &[u8], mode: u32, kept: Option<Permissions>) -> io::Result<()> {
    // A link stays a link: its target is what gets replaced.
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = target.parent().unwrap_or(&target);
    fs::create_dir_all(folder)?;
    let mut options = fs::File::options();
    options.write(true).create_new(true);
    set_mode(&mut options, mode);
    let mut draft = tempfile::Builder::new()
        .prefix(".nowreck-")
        .make_in(folder, |draft| options.open(draft))?;
    draft.as_file_mut().write_all(bytes)?;
    if let Some(permissions) = kept {
        draft.as_file().set_permissions(permissions)?;
    }
    draft.persist(target)?;
    Ok(())
}

#[cfg(unix)]
fn set_mode(options: &mut fs::OpenOptions, mode: u32) {
    std::os::unix::fs::OpenOptionsExt::mode(options, mode);
}

#[cfg(not(unix))]
fn set_mode(_: &mut fs::OpenOptions, _: u32) {}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
