//! One working tree of a repository.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::Result;
use gix::ObjectId;

use super::commits::tree_of;
use super::comparison::TreeComparison;
use super::repository::Repository;
use super::{Filter, Location, PathState, States, refs};
use crate::sides::Sides;

pub struct WorkingTree {
    pub(super) repository: Arc<Repository>,
    top: PathBuf,
    walks: Mutex<HashMap<Option<String>, Arc<WalkedTree>>>,
}

/// The working tree or a commit against one commit.
pub(super) struct WalkedTree {
    pub states: TreeComparison,
    pub changes: Vec<PathState>,
}

impl WorkingTree {
    /// The working tree that holds `folder`, if one does.
    pub fn discover(folder: &Path) -> Result<Option<Self>> {
        Ok(Repository::discover(folder)?.and_then(|repository| {
            let top = repository.top.clone()?;
            Some(Self { repository, top, walks: Mutex::default() })
        }))
    }

    pub fn top(&self) -> &Path {
        &self.top
    }

    /// The git folder that all worktrees of the repository share.
    pub fn shared_folder(&self) -> Result<PathBuf> {
        Ok(self.repository.with(|git| git.common_dir().canonicalize())?)
    }

    /// `None` before the first commit.
    pub(super) fn head(&self) -> Result<Option<String>> {
        self.repository.with(|git| Ok(refs::head(git)?.map(|id| id.to_string())))
    }

    /// Compares a commit, or the empty tree, with the working tree. Each is walked only once.
    pub(super) fn against(&self, commit: &Option<String>) -> Result<Arc<WalkedTree>> {
        let mut walks = self.walks.lock().unwrap();
        if let Some(walked) = walks.get(commit) {
            return Ok(walked.clone());
        }
        let walked = Arc::new(self.walk(commit, Location::Disk(self.top.clone()))?);
        walks.insert(commit.clone(), walked.clone());
        Ok(walked)
    }

    pub(super) fn between(&self, commits: Sides<&Option<String>>) -> Result<WalkedTree> {
        self.walk(commits.before, Location::Git(self.tree_of(commits.after)?))
    }

    fn walk(&self, commit: &Option<String>, after: Location) -> Result<WalkedTree> {
        let before = self.tree_of(commit)?;
        let states = TreeComparison::in_git(&self.repository, before, after, &Filter::default())?;
        Ok(WalkedTree { changes: states.changes()?, states })
    }

    fn tree_of(&self, commit: &Option<String>) -> Result<ObjectId> {
        self.repository.with(|git| match commit {
            Some(commit) => tree_of(git, commit.parse()?),
            None => Ok(ObjectId::empty_tree(git.object_hash())),
        })
    }

    /// Whether `folder` is the top of a repository, and holds uncommitted work.
    pub(super) fn has_work_in(folder: &Path) -> Result<bool> {
        if folder.join(".git").exists()
            && let Some(tree) = Self::discover(folder)?
        {
            return Ok(!tree.against(&tree.head()?)?.changes.is_empty());
        }
        Ok(false)
    }
}
