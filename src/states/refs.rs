//! What a name such as `main` or `HEAD~1` stands for. gix cannot read refs in the reftable format,
//! so there the `git` program is asked. Objects and the index are the same in both formats.

use std::process::Command;

use anyhow::{Context, Result, bail};
use gix::ObjectId;

const NEEDS_GIT: &str = "a reftable repository needs git 2.45 or later on the PATH";

pub fn is_reftable(git: &gix::Repository) -> bool {
    git.config_snapshot().string("extensions.refStorage").is_some_and(|format| format == "reftable")
}

/// The object that a revision names, if it names one that the repository has.
pub fn find(git: &gix::Repository, revision: &str) -> Result<Option<ObjectId>> {
    // Otherwise each id that might be short has the list of packs read again.
    let mut git = git.clone();
    git.objects.refresh_never();
    let id = if is_reftable(&git) {
        let answer =
            ask(&git, &["rev-parse", "--verify", "--quiet", "--end-of-options", revision])?;
        answer.trim().parse().ok()
    } else {
        git.rev_parse_single(revision).ok().map(gix::Id::detach)
    };
    Ok(id.filter(|&id| git.find_object(id).is_ok()))
}

/// `None` before the first commit.
pub fn head(git: &gix::Repository) -> Result<Option<ObjectId>> {
    if is_reftable(git) { find(git, "HEAD") } else { Ok(git.head()?.id().map(gix::Id::detach)) }
}

/// The full name of the ref that a symbolic one points to.
pub fn target_of(git: &gix::Repository, name: &str) -> Result<Option<String>> {
    if is_reftable(git) {
        return Ok(ask(git, &["symbolic-ref", "--quiet", name])?.lines().next().map(str::to_owned));
    }
    let found = git.find_reference(name).ok();
    Ok(found.and_then(|found| Some(found.target().try_name()?.to_string())))
}

/// `HEAD`'s reflog in the form of the file `logs/HEAD`, oldest first. Empty if there is none.
pub fn head_log(git: &gix::Repository) -> Vec<u8> {
    if !is_reftable(git) {
        return std::fs::read(git.git_dir().join("logs/HEAD")).unwrap_or_default();
    }
    // Git does not print an entry's old id or its time, and neither is needed.
    let format = format!("--format={} %H - <-> 0 +0000%x09%gs", git.object_hash().null());
    let log = ask(git, &["log", "--walk-reflogs", "--no-show-signature", &format, "HEAD", "--"]);
    log.unwrap_or_default().split_inclusive('\n').rev().collect::<String>().into_bytes()
}

/// What git prints. Nothing if it fails without a word, as it does for a name that it lacks.
pub fn ask(git: &gix::Repository, args: &[&str]) -> Result<String> {
    let mut command = Command::new("git");
    command.arg("--git-dir").arg(git.git_dir()).args(args).env("GIT_NO_LAZY_FETCH", "1");
    let output = command.output().context(NEEDS_GIT)?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    if !output.status.success() && complaint.to_lowercase().contains("refstorage") {
        bail!(NEEDS_GIT);
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
