use super::*;

/// The hook's entry, with the variables that pre-commit sets for a push to `origin`.
fn push(project: &Project, variables: &[(&str, &str)]) -> assert_cmd::assert::Assert {
    let manifest = include_str!("../../../.pre-commit-hooks.yaml");
    let entry = manifest.split_once("entry: |").unwrap().1;
    let words = shlex::split(entry.split_once("\n  language:").unwrap().0).unwrap();
    with_nowreck(project, &words[0])
        .args(&words[1..])
        .env("PRE_COMMIT_REMOTE_NAME", "origin")
        .envs(variables.iter().copied())
        .assert()
}

fn push_range(project: &Project, from: &str) -> assert_cmd::assert::Assert {
    push(project, &[("PRE_COMMIT_FROM_REF", from), ("PRE_COMMIT_TO_REF", "HEAD")])
}

#[test]
fn a_first_push_checks_the_root_commit_of_the_pushed_branch() {
    for (message, status) in [("Add greet()", 0), ("Add made_up()", 1)] {
        let project = Project::repository();
        add_function(&project, "greet", message);
        add_function(&project, "wave", "Add wave()");
        project.git(&["switch", "--quiet", "--orphan", "elsewhere"]);
        push(&project, &[("PRE_COMMIT_LOCAL_BRANCH", "refs/heads/main")]).code(status);
    }
}

#[test]
fn an_amended_commit_is_judged_with_all_that_it_holds() {
    let project = Project::repository();
    project.commit("Start");
    let pushed = add_function(&project, "greet", "Add greet()");
    project.write("greet.py", "def greet(): pass\n\ndef wave(): pass\n");
    project.git(&["commit", "--all", "--amend", "--message", "Add greet() and wave()"]);
    push_range(&project, &pushed).code(0);
    project.git(&["commit", "--amend", "--message", "Add greet() and made_up()"]);
    push_range(&project, &pushed).code(1);
}

#[test]
fn commits_that_the_remote_has_do_not_block_a_push() {
    let project = Project::repository();
    let pushed = project.commit("Start");
    let theirs = add_function(&project, "other", "Add made_up()");
    add_function(&project, "greet", "Add greet()");
    push_range(&project, &pushed).code(1);
    project.git(&["update-ref", "refs/remotes/origin/main", &theirs]);
    push_range(&project, &pushed).code(0);
}
