//! The test to run, which must lie in the repository and never pass for an option.

use std::path::{Component, Path};

use anyhow::{Context, Result, ensure};

/// `PATH` or `PATH::TEST`.
pub struct Target {
    pub path: String,
    pub test: Option<String>,
}

impl Target {
    pub fn parse(text: &str) -> Result<Self> {
        let (path, test) = match text.split_once("::") {
            Some((path, test)) => (path, Some(test)),
            None => (text, None),
        };
        let path = path.replace('\\', "/");
        ensure!(
            !path.is_empty() && test != Some(""),
            "the target '{text}' is incomplete: give PATH or PATH::TEST"
        );
        ensure!(
            stays_below(Path::new(&path)),
            "the target '{text}' must be relative to the repository, with no '..'"
        );
        Ok(Self { path, test: test.map(str::to_owned) })
    }
}

/// Whether the path, as written, leads nowhere above the folder that it is joined to.
pub fn stays_below(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// Fails unless `path` exists in `repo` once links are followed.
pub fn ensure_inside(repo: &Path, path: &str) -> Result<()> {
    ensure!(!path.starts_with('-'), "'{path}' looks like an option");
    let real = dunce::canonicalize(repo.join(path))
        .ok()
        .with_context(|| format!("'{path}' does not exist in {}", repo.display()))?;
    ensure!(
        stays_below(Path::new(path)) && real.starts_with(repo),
        "'{path}' leads out of the repository"
    );
    ensure!(real.is_file() || real.is_dir(), "'{path}' is no file or folder");
    Ok(())
}
