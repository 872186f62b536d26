//! How a working tree's `HEAD` moved, and the work that lies behind it and beside it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use gix::ObjectId;
use serde::{Deserialize, Serialize};

use super::{PathState, Snapshot, WorkingTree, branch_point, refs};
use crate::cache::items_in;
use crate::sides::Sides;

/// Where a working tree stood at one moment.
#[derive(Serialize, Deserialize)]
pub struct Checkout {
    pub top: PathBuf,
    head: Option<String>,
    /// The length of `HEAD`'s reflog.
    logged: usize,
    worktrees: BTreeSet<PathBuf>,
}

/// The files that a merge, pull or checkout changed, each with the last such change.
/// A merge that is under way has none to give.
pub type Arrivals = BTreeMap<String, Option<PathState>>;

/// What happened to a working tree apart from edits.
pub struct GitActivity {
    pub arrivals: Arrivals,
    pub has_head_moved: bool,
    pub has_new_worktree: bool,
}

impl WorkingTree {
    pub fn checkout(&self) -> Result<Checkout> {
        Ok(Checkout {
            top: self.top().into(),
            head: self.head()?,
            logged: self.repository.with(refs::head_log).len(),
            worktrees: self.linked_worktrees()?.collect(),
        })
    }

    /// The tops of the repository's worktrees, but for the main one.
    fn linked_worktrees(&self) -> Result<impl Iterator<Item = PathBuf> + use<>> {
        Ok(items_in(&self.shared_folder()?.join("worktrees")).filter_map(|folder| {
            let link = fs::read_to_string(folder.join("gitdir")).ok()?;
            folder.join(link.trim_end()).parent()?.canonicalize().ok()
        }))
    }

    pub fn activity_since(&self, then: &Checkout) -> Result<GitActivity> {
        let head = self.head()?;
        let mut arrivals = Arrivals::new();
        for jump in self.jumps(then, &head) {
            let changes = self.between(jump.as_ref())?.changes;
            arrivals.extend(changes.into_iter().map(|it| (it.path.clone(), Some(it))));
        }
        if let Some(theirs) = self.incoming() {
            let changes = self.between(theirs.map(Some).as_ref())?.changes;
            arrivals.extend(changes.into_iter().map(|it| (it.path, None)));
        }
        Ok(GitActivity {
            arrivals,
            has_head_moved: head != then.head,
            has_new_worktree: self.linked_worktrees()?.any(|it| !then.worktrees.contains(&it)),
        })
    }

    /// The moves of `HEAD` other than by a new commit. History alone cannot tell a fast-forward
    /// pull from commits made here. Moves in a row are one, so that a rebase leaves one's own edits.
    fn jumps(&self, then: &Checkout, now: &Option<String>) -> Vec<Sides<Option<String>>> {
        const COMMITS: [&str; 5] =
            ["commit:", "commit (amend):", "commit (initial):", "revert:", "cherry-pick:"];
        let log = self.repository.with(refs::head_log);
        let lines = gix::refs::file::log::iter::forward(log.get(then.logged..).unwrap_or_default());
        let mut jumps = vec![Sides::new(then.head.clone(), then.head.clone())];
        for line in lines.flatten().filter(|line| !line.new_oid().is_null()) {
            let reached = Some(line.new_oid.to_string());
            if COMMITS.iter().any(|it| line.message.starts_with(it.as_bytes())) {
                jumps.push(Sides::new(reached.clone(), reached));
            } else if let Some(jump) = jumps.last_mut() {
                jump.after = reached;
            }
        }
        // The reflog may be switched off.
        if let Some(jump) = jumps.last_mut() {
            jump.after.clone_from(now);
        }
        jumps.retain(|jump| jump.before != jump.after);
        jumps
    }

    /// The ends of what an unfinished merge brings.
    fn incoming(&self) -> Option<Sides<String>> {
        self.repository.with(|git| {
            let named = fs::read_to_string(git.git_dir().join("MERGE_HEAD")).ok()?;
            let theirs: ObjectId = named.lines().next()?.parse().ok()?;
            let shared = git.merge_base(refs::head(git).ok()??, theirs).ok()??;
            Some(Sides::new(shared.to_string(), theirs.to_string()))
        })
    }

    pub fn at_head(&self) -> Result<Snapshot> {
        Ok(Snapshot::of_commit(self.head()?))
    }

    /// Where the committed work may be said to begin: before each of the last commits, and where the
    /// branch left the default one. A first commit is no work: it made every file.
    pub fn earlier_states(&self, last_commits: usize) -> Result<Vec<Snapshot>> {
        let head = self.head()?;
        let mut commits = self.repository.with(|git| {
            let parent = |id: &String| {
                let commit = git.find_commit(id.parse::<ObjectId>().ok()?).ok()?;
                let parent = commit.parent_ids().next()?;
                git.has_object(parent).then(|| parent.to_string())
            };
            Vec::from_iter(std::iter::successors(head, parent).skip(1).take(last_commits).map(Some))
        });
        let branched = branch_point(self.top())?.map(|point| Some(point.commit));
        commits.extend(branched.filter(|commit| !commits.contains(commit)));
        Ok(commits.into_iter().map(Snapshot::of_commit).collect())
    }

    /// The repository's other working trees.
    pub fn siblings(&self) -> Result<Vec<Self>> {
        let shared = self.shared_folder()?;
        let main = shared.parent().filter(|_| shared.ends_with(".git")).map(PathBuf::from);
        let tops = main.into_iter().chain(self.linked_worktrees()?);
        let others = tops.filter(|top| top != self.top());
        Ok(others.filter_map(|top| Self::discover(&top).ok()?).collect())
    }
}
