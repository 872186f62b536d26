//! One working tree of a repository, and how its `HEAD` moves.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::Result;
use gix::ObjectId;
use serde::{Deserialize, Serialize};

use super::commits::tree_of;
use super::comparison::Comparison;
use super::repository::Repository;
use super::{Filter, Location, PathState, States, refs};

pub struct WorkingTree {
    repository: Arc<Repository>,
    top: PathBuf,
    walks: Mutex<HashMap<Option<String>, Arc<Walked>>>,
}

/// The working tree against one commit.
pub(super) struct Walked {
    pub states: Comparison,
    pub changes: Vec<PathState>,
}

/// Where a working tree stood at one moment.
#[derive(Serialize, Deserialize)]
pub struct Standing {
    top: PathBuf,
    head: Option<String>,
    /// The length of `HEAD`'s reflog.
    logged: usize,
    worktrees: BTreeSet<String>,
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
    pub(super) fn against(&self, commit: &Option<String>) -> Result<Arc<Walked>> {
        let mut walks = self.walks.lock().unwrap();
        if let Some(walked) = walks.get(commit) {
            return Ok(walked.clone());
        }
        let before = self.repository.with(|git| match commit {
            Some(commit) => tree_of(git, commit.parse()?),
            None => Ok(ObjectId::empty_tree(git.object_hash())),
        })?;
        let after = Location::Disk(self.top.clone());
        let states = Comparison::in_git(&self.repository, before, after, &Filter::default())?;
        let changes = states.changes()?;
        let walked = Arc::new(Walked { states, changes });
        walks.insert(commit.clone(), walked.clone());
        Ok(walked)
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

    pub fn standing(&self) -> Result<Standing> {
        let linked = fs::read_dir(self.shared_folder()?.join("worktrees"));
        let linked = linked.into_iter().flatten().flatten();
        Ok(Standing {
            top: self.top.clone(),
            head: self.head()?,
            logged: self.reflog().len(),
            worktrees: linked.map(|it| it.file_name().to_string_lossy().into()).collect(),
        })
    }

    fn reflog(&self) -> Vec<u8> {
        self.repository.with(refs::head_log)
    }

    /// Whether this is the same worktree, none was added, and only new commits moved `HEAD`.
    pub fn has_only_committed_since(&self, then: &Standing) -> Result<bool> {
        let now = self.standing()?;
        // History alone cannot tell a fast-forward pull from commits made here.
        let log = self.reflog();
        let mut head = then.head.clone();
        for line in gix::refs::file::log::iter::forward(log.get(then.logged..).unwrap_or_default())
        {
            let Ok(line) = line else { return Ok(false) };
            let commits =
                ["commit:", "commit (amend):", "commit (initial):", "revert:", "cherry-pick:"];
            let reached = Some(line.new_oid.to_string());
            if commits.iter().any(|it| line.message.starts_with(it.as_bytes())) {
                head = reached;
            } else if reached != head && !line.new_oid().is_null() {
                return Ok(false);
            }
        }
        Ok(now.top == then.top && now.head == head && now.worktrees.is_subset(&then.worktrees))
    }
}
