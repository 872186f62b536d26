//! Where the checked-out branch left the default one.

use std::path::Path;

use anyhow::Result;
use gix::ObjectId;

use super::commits::as_commit;
use super::refs;
use super::repository::Repository;

/// Where no remote names its default branch, the first of these that exists is it.
const USUAL_DEFAULTS: [&str; 3] = ["main", "master", "trunk"];

pub struct BranchPoint {
    /// The default branch, as `main` or `origin/main`.
    pub branch: String,
    /// In full, as hexadecimal digits. If a shallow clone lacks it, the tip of `branch`.
    pub commit: String,
}

/// `None` on the default branch itself, and where there is none or it shares no history.
pub fn branch_point(folder: &Path) -> Result<Option<BranchPoint>> {
    Repository::open(folder)?.with(|git| {
        let commit_of = |name: &str| as_commit(git, refs::find(git, name).ok()??);
        let remote_default = refs::target_of(git, "refs/remotes/origin/HEAD")?;
        let named =
            remote_default.as_deref().and_then(|it| it.strip_prefix("refs/remotes/origin/"));
        let own = refs::target_of(git, "HEAD")?;
        let Some(head) = commit_of("HEAD") else { return Ok(None) };
        for name in named.into_iter().chain(USUAL_DEFAULTS) {
            let local = format!("refs/heads/{name}");
            if own.as_ref() == Some(&local) {
                return Ok(None);
            }
            let remote = format!("refs/remotes/origin/{name}");
            let mut newest: Option<(String, ObjectId)> = None;
            for (branch, full) in [(name.to_owned(), local), (format!("origin/{name}"), remote)] {
                let Some(tip) = commit_of(&full) else { continue };
                let base = match git.merge_base(tip, head)? {
                    Some(base) => base.detach(),
                    None if git.is_shallow()? => tip,
                    None => continue,
                };
                // A stale `main` would add all that others have merged into `origin/main` since.
                if let Some((_, older)) = newest
                    && git.merge_base(older, base)?.is_some_and(|shared| shared == base)
                {
                    continue;
                }
                newest = Some((branch, base));
            }
            if let Some((branch, commit)) = newest {
                return Ok(Some(BranchPoint { branch, commit: commit.to_string() }));
            }
        }
        Ok(None)
    })
}
