//! Puts a patch on disk.

use std::fs;

use anyhow::{Context, Result, ensure};

use super::{Patch, PatchedFile, read_plain_file};
use crate::atomic;

impl Patch {
    /// Writes every file, or none: a failure puts back those already written.
    pub fn write(&self) -> Result<()> {
        for (path, file) in &self.files {
            let now = read_plain_file(&self.root, path).context(path.clone())?;
            ensure!(
                now.map(|(bytes, _)| bytes) == file.bytes.before,
                "{path} has changed since it was read"
            );
        }
        // Deletions come last, so that a run that is killed cannot lose a renamed file.
        let mut files = Vec::from_iter(&self.files);
        files.sort_by_key(|(_, file)| file.bytes.after.is_none());
        for (done, (path, file)) in files.iter().enumerate() {
            if let Err(error) = self.put(path, file, &file.bytes.after) {
                for (path, file) in &files[..done] {
                    self.put(path, file, &file.bytes.before)
                        .with_context(|| format!("{error:#}; and {path} could not be put back"))?;
                }
                return Err(error);
            }
        }
        Ok(())
    }

    fn put(&self, path: &str, file: &PatchedFile, bytes: &Option<Vec<u8>>) -> Result<()> {
        let target = self.root.join(path);
        let Some(bytes) = bytes else {
            return fs::remove_file(target).with_context(|| format!("cannot delete {path}"));
        };
        let is_new = !target.exists();
        atomic::write(&target, bytes)?;
        match &file.permissions {
            Some(permissions) if is_new => fs::set_permissions(target, permissions.clone())?,
            #[cfg(unix)]
            None if file.is_executable => {
                use std::os::unix::fs::PermissionsExt;
                let mode = target.metadata()?.permissions().mode();
                // Whoever may read it may run it.
                fs::set_permissions(
                    target,
                    fs::Permissions::from_mode(mode | (mode & 0o444) >> 2),
                )?;
            }
            _ => {}
        }
        Ok(())
    }
}
