//! `.nowreck/`, where a project's settings, cache and last report are kept.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::atomic::write_private;

pub const NAME: &str = ".nowreck";

/// Where the file `name` is kept. Links are refused, since the folder can arrive with a clone.
pub fn path(root: &Path, name: &str) -> Result<PathBuf> {
    let path = root.join(NAME).join(name);
    for part in path.ancestors().take_while(|part| *part != root) {
        ensure!(
            !part.is_symlink(),
            "{} is a link, which nowreck does not follow; remove it",
            part.display()
        );
    }
    Ok(path)
}

/// Writes a file that only the user can read and that git ignores.
pub fn write(root: &Path, name: &str, bytes: &[u8]) -> Result<PathBuf> {
    let target = path(root, name)?;
    let ignore_file = path(root, ".gitignore")?;
    let rules = fs::read_to_string(&ignore_file).unwrap_or_default();
    // The last rule wins.
    if rules.lines().last() != Some("*") {
        let rules: String = rules.lines().chain(["*"]).flat_map(|rule| [rule, "\n"]).collect();
        write_private(&ignore_file, rules.as_bytes())?;
    }
    write_private(&target, bytes)?;
    Ok(target)
}
