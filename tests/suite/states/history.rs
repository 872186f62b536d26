use super::*;

/// `main` gained `main.py` and `topic`, which is checked out, gained `topic.py`.
fn forked() -> Project {
    let project = Project::repository();
    project.write("base.py", "base").commit("Base");
    project.write("main.py", "main").commit("Main");
    project.git(&["checkout", "--quiet", "-b", "topic", "HEAD~1"]);
    project.write("topic.py", "topic").commit("Topic");
    project
}

#[test]
fn ranges_mean_what_they_mean_to_git_diff() {
    let project = forked();
    project.git(&["tag", "--annotate", "--message=1", "v1", "main"]);
    project.write("loose.py", "");
    let of = |spec| changes(&*compare(&project, spec));
    assert_eq!(of("main..topic"), ["Deleted main.py", "Created topic.py"]);
    assert_eq!(of("v1...topic"), ["Created topic.py"]);
    assert_eq!(of("...main"), ["Created main.py"]);
    assert_eq!(of("main"), ["Created loose.py", "Created topic.py"]);
}

#[test]
fn the_empty_tree_is_a_base() {
    let project = forked();
    let empty = project.git(&["mktree"]);
    for spec in [format!("{empty}..HEAD"), empty] {
        let expected = ["Created base.py", "Created topic.py"];
        assert_eq!(changes(&*compare(&project, &spec)), expected);
    }
}

#[test]
fn equal_subtrees_are_not_opened() {
    let project = Project::repository();
    project.write("same/a.py", "").commit("One");
    project.write("b.py", "").commit("Two");
    let tree = project.git(&["rev-parse", "HEAD:same"]);
    let object = format!(".git/objects/{}/{}", &tree[..2], &tree[2..]);
    std::fs::rename(project.root.join(object), project.root.join(".git/lost")).unwrap();
    assert_eq!(changes(&*compare(&project, "HEAD~1..HEAD")), ["Created b.py"]);
}

#[test]
fn committed_files_count_whatever_hides_or_rewrites_them() {
    let project = Project::repository();
    project.write(".gitignore", "gen/\n");
    project.write(".gitattributes", "gen export-ignore\n*.py export-subst\n");
    project.commit("Rules");
    project.write("gen/a.py", "$Format:%H$").write(".github/b.py", "");
    project.write(".nowreck/config.json", "{}");
    project.git(&["add", "--force", "gen"]);
    project.commit("Files");
    let states = compare(&project, "HEAD~1..HEAD");
    assert_eq!(changes(&*states), ["Created .github/b.py", "Created gen/a.py"]);
    assert_eq!(text_after(&*states, "gen/a.py"), "$Format:%H$");
    assert!(states.look_up(".github/b.py").unwrap().in_hidden_folder());
    assert!(!states.look_up(".gitignore").unwrap().in_hidden_folder());
    let never_committed = look_up(&*states, "gen/b.py");
    assert_eq!(never_committed, (Status::Absent, Some(Skipped::Ignored)));
}

#[test]
fn a_bare_repository_compares_commits_only() {
    let bare = clone_of(&forked(), &["--bare"]);
    assert_eq!(changes(&*compare(&bare, "main...topic")), ["Created topic.py"]);
    assert!(refusal(&bare, "main").contains("use --compare main..HEAD"));
}

#[test]
fn refusals_name_the_cause_and_the_way_out() {
    let project = forked();
    assert!(refusal(&project, "mian..HEAD").starts_with("unknown ref `mian`"));
    assert!(refusal(&project, &"1".repeat(40)).starts_with("unknown ref"));
    assert!(refusal(&Project::new(), "HEAD").contains("not in a git repository"));
    project.git(&["checkout", "--quiet", "--orphan", "apart"]);
    project.commit("Apart");
    assert!(refusal(&project, "main").contains("no merge base"));
}

#[test]
fn a_shallow_clone_says_how_to_fetch_more() {
    let shallow = clone_of(&forked(), &["--depth=1", "--no-single-branch"]);
    for spec in ["HEAD~1", "origin/main", "origin/main...HEAD"] {
        assert!(refusal(&shallow, spec).contains("git fetch --unshallow"), "{spec}");
    }
    assert_eq!(changes(&*compare(&shallow, "origin/main..HEAD")).len(), 2);
    let commits = nowreck::states::commits(&shallow.root, "origin/main..HEAD").unwrap();
    let error = commits[0].states(&Filter::default()).err().unwrap();
    assert!(error.to_string().contains("git fetch --unshallow"));
}

#[test]
fn a_partial_clone_fails_only_on_reading_what_it_lacks() {
    let partial = clone_of(&forked(), &["--filter=blob:none"]);
    let states = compare(&partial, "HEAD...origin/main");
    assert_eq!(changes(&*states), ["Created main.py"]);
    let entry = states.look_up("main.py").unwrap().entries.after.unwrap();
    let error = states.read(&entry).unwrap_err();
    assert!(error.to_string().contains("partial clone"));
}

#[test]
fn a_sha256_repository_works() {
    let project = Project::new();
    project.git(&["init", "--quiet", "--object-format=sha256"]);
    project.write("a.py", "1").write("b.py", "1");
    assert_eq!(changes(&*compare(&project, "HEAD")).len(), 2);
    project.commit("One");
    project.write("a.py", "2").write("b.py", "1");
    assert_eq!(changes(&*compare(&project, "HEAD")), ["Modified a.py"]);
    project.commit("Two");
    assert_eq!(changes(&*compare(&project, "HEAD~1..")), ["Modified a.py"]);
}

#[test]
fn each_commit_of_a_range_stands_against_its_parent() {
    let project = forked();
    project.git(&["merge", "--quiet", "--no-edit", "main"]);
    let last = project.write("base.py", "edited").commit("Edit\n\nWhy.");
    let commits = nowreck::states::commits(&project.root, "main").unwrap();
    let seen = Vec::from_iter(commits.iter().map(|commit| {
        let states = commit.states(&Filter::default()).unwrap();
        (commit.message.trim(), changes(&*states).join(", "))
    }));
    let expected = [("Topic", "Created topic.py"), ("Edit\n\nWhy.", "Modified base.py")];
    assert_eq!(seen, expected.map(|(message, files)| (message, files.to_owned())));
    assert_eq!(commits[1].id, last);
}
