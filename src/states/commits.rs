//! What `--compare` names: a base and the working tree, two commits, or each commit between them.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use gix::ObjectId;

use super::comparison::TreeComparison;
use super::repository::Repository;
use super::{Filter, Location, States, refs};

const FETCH_MORE: &str = "this clone is shallow, so run `git fetch --unshallow` (in GitHub Actions, set `fetch-depth: 0`)";

/// Compares what `REF`, `A..B` or `A...B` names, in the repository that holds `folder`.
pub fn compare(folder: &Path, spec: &str, filter: &Filter) -> Result<Box<dyn States>> {
    let repository = Repository::open(folder)?;
    let range = Range::parse(spec);
    let (before, after) = repository.with(|git| -> Result<_> {
        let after = match range.tip {
            Some(tip) => Location::Git(tree_of(git, resolve(git, tip)?)?),
            None => Location::Disk(repository.top.clone().with_context(|| {
                format!("a bare repository has no working tree: use --compare {spec}..HEAD")
            })?),
        };
        Ok((tree_of(git, range.base(git)?)?, after))
    })?;
    Ok(Box::new(TreeComparison::in_git(&repository, before, after, filter)?))
}

/// The ids of the commit that `revision` names and of its tree, in the repository that holds `folder`.
pub fn commit_and_tree(folder: &Path, revision: &str) -> Result<(ObjectId, ObjectId)> {
    Repository::open(folder)?.with(|git| {
        let commit = refs::find(git, revision)?.and_then(|id| as_commit(git, id));
        let commit = commit.with_context(|| format!("unknown ref `{revision}`"))?;
        Ok((commit, tree_of(git, commit)?))
    })
}

/// One commit of a range.
pub struct Commit {
    /// In full, as hexadecimal digits.
    pub id: String,
    pub message: String,
    repository: Arc<Repository>,
    tree: ObjectId,
    parent: Option<ObjectId>,
}

impl Commit {
    /// The commit against its parent.
    pub fn states(&self, filter: &Filter) -> Result<Box<dyn States>> {
        let before = self.repository.with(|git| match self.parent {
            Some(parent) if !git.has_object(parent) => {
                Err(anyhow!("the parent of {} is missing: {FETCH_MORE}", self.id))
            }
            Some(parent) => tree_of(git, parent),
            None => Ok(ObjectId::empty_tree(git.object_hash())),
        })?;
        let after = Location::Git(self.tree);
        Ok(Box::new(TreeComparison::in_git(&self.repository, before, after, filter)?))
    }
}

/// The commits that the new side of `spec` has and the old side lacks, oldest first, but no merges.
pub fn commits(folder: &Path, spec: &str) -> Result<Vec<Commit>> {
    let repository = Repository::open(folder)?;
    let range = Range::parse(spec);
    repository.with(|git| {
        // A shallow clone without the merge base would give a wrong list.
        range.base(git)?;
        let base = as_commit(git, resolve(git, range.base)?);
        let tip = as_commit(git, resolve(git, range.tip.unwrap_or("HEAD"))?);
        let mut commits = Vec::new();
        for found in git.rev_walk(tip).with_hidden(base).all()? {
            let commit = found?.object()?;
            if commit.parent_ids().count() > 1 {
                continue;
            }
            commits.push(Commit {
                id: commit.id.to_string(),
                message: commit.message_raw_sloppy().to_string(),
                repository: repository.clone(),
                tree: commit.tree_id()?.detach(),
                parent: commit.parent_ids().next().map(gix::Id::detach),
            });
        }
        commits.reverse();
        Ok(commits)
    })
}

struct Range<'a> {
    base: &'a str,
    /// None for the working tree.
    tip: Option<&'a str>,
    from_merge_base: bool,
}

impl<'a> Range<'a> {
    fn parse(spec: &'a str) -> Self {
        let or_head = |name: &'a str| if name.is_empty() { "HEAD" } else { name };
        let ends = spec.split_once("...").or_else(|| spec.split_once(".."));
        Self {
            base: ends.map_or(spec, |(base, _)| or_head(base)),
            tip: ends.map(|(_, tip)| or_head(tip)),
            from_merge_base: ends.is_none() || spec.contains("..."),
        }
    }

    /// The commit or tree of the old side.
    fn base(&self, git: &gix::Repository) -> Result<ObjectId> {
        let base = resolve(git, self.base)?;
        let Some(commit) = as_commit(git, base).filter(|_| self.from_merge_base) else {
            return Ok(base);
        };
        let tip_name = self.tip.unwrap_or("HEAD");
        let shared = match as_commit(git, resolve(git, tip_name)?) {
            Some(tip) => git.merge_base(commit, tip)?,
            None => None,
        };
        shared.map(gix::Id::detach).ok_or_else(|| {
            let way_out = format!("use --compare {}..{tip_name}", self.base);
            let cause = format!("{} and {tip_name} have no merge base", self.base);
            refusal(git, &cause, &way_out)
        })
    }
}

/// Before the first commit, `HEAD` is the empty tree.
fn resolve(git: &gix::Repository, name: &str) -> Result<ObjectId> {
    match refs::find(git, name)? {
        Some(id) => Ok(id),
        None if name == "HEAD" && refs::head(git)?.is_none() => {
            Ok(ObjectId::empty_tree(git.object_hash()))
        }
        _ => Err(refusal(
            git,
            &format!("unknown ref `{name}`"),
            "give --compare a branch, tag or commit that `git log` shows, or fetch it",
        )),
    }
}

fn refusal(git: &gix::Repository, cause: &str, way_out: &str) -> anyhow::Error {
    let shallow = git.is_shallow().unwrap_or(false);
    anyhow!("{cause}: {}", if shallow { FETCH_MORE } else { way_out })
}

pub fn as_commit(git: &gix::Repository, id: ObjectId) -> Option<ObjectId> {
    Some(git.find_object(id).ok()?.peel_to_commit().ok()?.id)
}

pub fn tree_of(git: &gix::Repository, id: ObjectId) -> Result<ObjectId> {
    let object = git.find_object(id)?.peel_tags_to_end()?;
    match object.kind {
        gix::objs::Kind::Commit => Ok(object.into_commit().tree_id()?.detach()),
        gix::objs::Kind::Tree => Ok(object.id),
        _ => Err(anyhow!("{id} is a file: give --compare a branch, tag or commit")),
    }
}
