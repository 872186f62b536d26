//! Repositories whose refs gix cannot read.

use nowreck::states::commits;

use super::{changes, compare, refusal};
use crate::support::{Project, run};

#[test]
fn refs_ranges_and_worktrees_are_read() {
    let Some(mut project) = Project::reftable_repository() else { return };
    project.write("a.py", "1");
    assert_eq!(changes(&*compare(&project, "HEAD")), ["Created a.py"]);
    project.commit("One");
    project.git(&["tag", "--annotate", "--message=First", "v1"]);
    project.write("a.py", "2").commit("Two");
    project.write("b.py", "1");
    for spec in ["v1..main", "HEAD~1...", "main@{1}..HEAD"] {
        assert_eq!(changes(&*compare(&project, spec)), ["Modified a.py"]);
    }
    assert_eq!(changes(&*compare(&project, "HEAD")), ["Created b.py"]);
    assert_eq!(commits(&project.root, "v1").unwrap()[0].message, "Two\n");
    for unknown in ["nowhere", "--all"] {
        assert!(refusal(&project, unknown).starts_with("unknown ref"));
    }

    project.git(&["worktree", "add", "--quiet", "-b", "side", "../linked", "v1"]);
    project.root.set_file_name("linked");
    project.write("c.py", "1").commit("Three");
    assert_eq!(changes(&*compare(&project, "main")), ["Created c.py"]);
}

#[test]
fn a_submodule_that_moved_is_a_change() {
    let Some(mut project) = Project::reftable_repository() else { return };
    project.git(&["init", "--quiet", "--ref-format=reftable", "inner"]);
    let commit_inside = |project: &mut Project| {
        project.root.push("inner");
        project.commit("Inside");
        project.root.pop();
    };
    commit_inside(&mut project);
    project.commit("Outside");
    commit_inside(&mut project);
    assert_eq!(changes(&*compare(&project, "HEAD")), ["Modified inner (Submodule)"]);
}

#[test]
fn the_lack_of_git_is_named() {
    let Some(project) = Project::reftable_repository() else { return };
    run(&project, &["fix", "--compare", "HEAD"]).exits(0);
    let mut without_git = project.nowreck(&["fix", "--compare", "HEAD"]);
    crate::support::assert_refused(without_git.env("PATH", ""), "needs git 2.45");
}
