//! A model's patch, applied in memory: whole or not at all, forgiving but never guessing.

mod hunks;
mod overlay;
mod parse;
mod refusals;
mod unified;
mod write;

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, Permissions};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

pub use overlay::Overlay;
use parse::FileDiff;

use super::file_text::FileText;
use crate::own_folder;
use crate::paths::folders_of;
use crate::scanner::MAX_FILE_BYTES;
use crate::secrets::{holds_secret, is_secret_name};
use crate::sides::Sides;
use crate::states::unignored_files;
use crate::text::decode;

/// The files that a patch changes, before and after. Only [`Patch::write`] touches the disk.
pub struct Patch {
    root: PathBuf,
    files: BTreeMap<String, PatchedFile>,
}

#[derive(Default)]
struct PatchedFile {
    /// `None` on a side that has no such file.
    bytes: Sides<Option<Vec<u8>>>,
    /// Those of the file on disk, or of the one that it is renamed from.
    permissions: Option<Permissions>,
    is_executable: bool,
    /// The patch deletes or moves it, and may put another file in its place.
    is_given_up: bool,
}

/// The bytes of the files that the model saw, by path.
pub type SeenFiles = BTreeMap<String, Vec<u8>>;

impl Patch {
    /// Applies `diff` to the files as the model saw them, and to all others as they are on disk.
    pub fn apply(root: &Path, seen: &SeenFiles, diff: &str) -> Result<Self> {
        ensure!(!diff.trim().is_empty(), "the patch is empty");
        let mut patch = Self { root: root.to_owned(), files: BTreeMap::new() };
        patch.apply_all(seen, diff).context("the patch does not apply")?;
        patch.files.retain(|_, file| file.bytes.before != file.bytes.after);
        ensure!(!patch.files.is_empty(), "the patch is empty: it changes nothing");
        patch.spare_private_files(seen)?;
        Ok(patch)
    }

    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.files.keys()
    }

    /// The report would show such a file, and git could not bring it back.
    fn spare_private_files(&self, seen: &SeenFiles) -> Result<()> {
        let unseen = self.files.iter().filter(|(path, _)| !seen.contains_key(*path));
        let unseen = Vec::from_iter(
            unseen.filter_map(|(path, file)| Some((path, file.bytes.before.as_ref()?))),
        );
        if unseen.is_empty() {
            return Ok(());
        }
        let unignored = HashSet::<_>::from_iter(unignored_files(&self.root)?);
        for (path, bytes) in unseen {
            ensure!(
                !is_secret_name(path) && !holds_secret(&decode(bytes)),
                "the patch may not touch {path}, which looks like credentials"
            );
            ensure!(
                unignored.contains(Path::new(path)),
                "the patch may not touch {path}, which git ignores"
            );
        }
        Ok(())
    }

    fn apply_all(&mut self, seen: &SeenFiles, diff: &str) -> Result<()> {
        for diff in parse::parse(diff)? {
            let paths = self
                .paths_of(&diff)
                .try_map(|path| path.as_deref().map(checked_path).transpose())?;
            let name = paths.before.clone().or(paths.after.clone()).context("it names no file")?;
            self.apply_to_file(seen, paths, &diff).context(name)?;
        }
        for path in self.paths() {
            if let Some(folder) = folders_of(path).find(|folder| self.files.contains_key(*folder)) {
                bail!("it uses {folder} as a file and as a folder");
            }
        }
        Ok(())
    }

    /// Takes off the `a/` and `b/` prefixes, unless they are folders of the project.
    fn paths_of(&self, diff: &FileDiff) -> Sides<Option<String>> {
        fn bare(path: &str) -> &str {
            path.strip_prefix("a/").or(path.strip_prefix("b/")).unwrap_or(path)
        }
        let exists = |path: &str| self.files.contains_key(path) || self.root.join(path).is_file();
        let (old, new) = (diff.old.as_deref(), diff.new.as_deref());
        let before = old.map(|path| {
            let is_as_written = exists(path) && (old == new || !exists(bare(path)));
            if is_as_written { path } else { bare(path) }
        });
        let after = match new {
            Some(_) if old.map(bare) == new.map(bare) => before,
            _ => new.map(|path| path.strip_prefix("b/").unwrap_or(path)),
        };
        Sides::new(before, after).map(|path| path.map(str::to_owned))
    }

    fn apply_to_file(
        &mut self,
        seen: &SeenFiles,
        paths: Sides<Option<String>>,
        diff: &FileDiff,
    ) -> Result<()> {
        let (mut bytes, mut permissions) = (Vec::new(), None);
        if let Some(path) = &paths.before {
            let starts_empty = matches!(&diff.hunks[..], [only] if only.stated_line == Some(0));
            let file = self.load(seen, path)?;
            permissions.clone_from(&file.permissions);
            file.is_given_up |= paths.after.as_ref() != Some(path);
            let old = file.bytes.after.take().or(starts_empty.then(Vec::new));
            bytes = old.context("there is no such file")?;
        }
        if !diff.hunks.is_empty() {
            let old = FileText::decode(&bytes).context("it is binary")?;
            let text = hunks::apply(&old.text, &diff.hunks)?;
            ensure!(
                paths.after.is_some() || text.trim().is_empty(),
                "it holds more than the lines that its deletion removes"
            );
            bytes = old
                .encode(&text)
                .context("it is not UTF-8, and its encoding lacks a new character")?;
        }
        if let Some(path) = &paths.after {
            let file = self.load(seen, path)?;
            ensure!(file.bytes.after.is_none(), "the new file {path} already exists");
            file.bytes.after = Some(bytes);
            file.permissions = permissions.or(file.permissions.take());
            file.is_executable |= diff.is_executable;
        }
        Ok(())
    }

    /// A file as the patch has left it so far.
    fn load(&mut self, seen: &SeenFiles, path: &str) -> Result<&mut PatchedFile> {
        if !self.files.contains_key(path) {
            let (on_disk, permissions) = read_plain_file(&self.root, path)?.unzip();
            let bytes = seen.get(path).cloned().or(on_disk);
            let file = PatchedFile {
                bytes: Sides::new(bytes.clone(), bytes),
                permissions,
                ..PatchedFile::default()
            };
            self.files.insert(path.to_owned(), file);
        }
        Ok(self.files.entry(path.to_owned()).or_default())
    }
}

/// The path in its plain spelling, if a patch may touch it.
fn checked_path(path: &str) -> Result<String> {
    let names: Vec<&str> = path.split('/').filter(|name| !matches!(*name, "" | ".")).collect();
    let is_absolute = path.starts_with('/') || path.get(1..2) == Some(":");
    ensure!(!is_absolute && !names.contains(&".."), "{path} is outside the project");
    let rules = gix::validate::path::component::Options {
        protect_windows: cfg!(windows),
        ..Default::default()
    };
    // Git's rules know every spelling of `.git`.
    let is_refused = |name: &&str| {
        gix::validate::path::component((*name).into(), None, rules).is_err()
            || name.trim_end_matches(['.', ' ']).eq_ignore_ascii_case(own_folder::NAME)
            || name.contains(char::is_control)
    };
    ensure!(
        !names.is_empty() && !names.iter().any(is_refused),
        "{path} is no path that a patch may touch"
    );
    Ok(names.join("/"))
}

/// A regular file with no link on the way to it, or `None` if nothing is there.
fn read_plain_file(root: &Path, path: &str) -> Result<Option<(Vec<u8>, Permissions)>> {
    if let Some(link) = Path::new(path)
        .ancestors()
        .find(|part| part.file_name().is_some() && root.join(part).is_symlink())
    {
        bail!("{} is a link", link.display());
    }
    let file = root.join(path);
    let metadata = match fs::metadata(&file) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        metadata => metadata?,
    };
    ensure!(metadata.is_file(), "it is not a regular file");
    ensure!(metadata.len() <= MAX_FILE_BYTES, "it is too large to patch");
    Ok(Some((fs::read(file)?, metadata.permissions())))
}
