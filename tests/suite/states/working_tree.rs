use super::*;

fn committed(paths: &[&str]) -> Project {
    let project = Project::repository();
    for path in paths {
        project.write(path, format!("# {path}\n"));
    }
    project.commit("Start");
    project
}

fn uncommitted(project: &Project) -> Vec<String> {
    changes(&*compare(project, "HEAD"))
}

fn remove(project: &Project, path: &str) {
    std::fs::remove_file(project.root.join(path)).unwrap();
}

#[test]
fn staged_unstaged_and_untracked_work_counts_from_any_folder() {
    let project = committed(&["a-b.py", "a/gone.py", "a/same.py", "a.py", "undone.py"]);
    project.write("a-b.py", "staged").write("undone.py", "staged");
    project.git(&["add", "."]);
    project.write("undone.py", "# undone.py\n").write("a.py", "# a.pY\n");
    project.write("a/b/new.py", "").write(".nowreck/config.json", "{}");
    remove(&project, "a/gone.py");
    let index = std::fs::read(project.root.join(".git/index")).unwrap();
    let states = nowreck::states::compare(&project.root.join("a"), "HEAD", &Filter::default());
    let expected = ["Modified a-b.py", "Modified a.py", "Created a/b/new.py", "Deleted a/gone.py"];
    assert_eq!(changes(&*states.unwrap()), expected);
    assert_eq!(std::fs::read(project.root.join(".git/index")).unwrap(), index);
}

#[test]
fn a_report_that_the_shell_redirects_is_no_change() {
    let project = committed(&["a.py"]);
    let report = std::fs::File::create(project.root.join("report.json")).unwrap();
    let status = std::process::Command::new(env!("CARGO_BIN_EXE_nowreck"))
        .args(["fix", "--compare", "HEAD", "--strict", "--json"])
        .current_dir(&project.root)
        .stdout(report)
        .status();
    assert!(status.unwrap().success(), "{}", project.read("report.json"));
    // To a later run, it is a file like any other.
    assert_eq!(project.report(&["--compare", "HEAD", "--strict"])["success"], false);
}

#[test]
fn the_git_folder_is_a_folder_to_run_in() {
    let project = committed(&["a.py"]);
    let mut fix = project.nowreck(&["fix", "--compare", "HEAD"]);
    fix.current_dir(project.root.join(".git")).assert().success();
}

#[test]
fn before_the_first_commit_everything_is_new() {
    let project = Project::repository();
    project.write("a.py", "");
    assert_eq!(uncommitted(&project), ["Created a.py"]);
}

#[test]
fn a_tracked_file_is_never_skipped() {
    let project = committed(&["gen/old.py"]);
    project.write(".gitignore", "gen/\n").commit("Ignore");
    for name in ["old", "forced", "ignored"] {
        project.write(format!("gen/{name}.py"), "");
    }
    project.git(&["add", "--force", "gen/forced.py"]);
    assert_eq!(uncommitted(&project), ["Created gen/forced.py", "Modified gen/old.py"]);
    let files = nowreck::states::unignored_files(&project.root).unwrap();
    assert_eq!(files, [".gitignore", "gen/forced.py", "gen/old.py"].map(std::path::PathBuf::from));
}

#[test]
fn exclude_files_count_for_both_sides_and_a_new_ignore_file_for_one() {
    let project = committed(&["a.py"]);
    project.write(".git/info/exclude", "local.py\n").write(".git/global", "global.py\n");
    project.git(&["config", "core.excludesFile", ".git/global"]);
    project.write(".gitignore", "hidden.py\nnode_modules\n");
    for path in ["local.py", "global.py", "hidden.py", "node_modules/a.js", "venv/a.py"] {
        project.write(path, "");
    }
    project.write("venv/.gitignore", "*\n");
    let expected = ["Created .gitignore", "Created hidden.py", "Created node_modules (Folder)"];
    assert_eq!(uncommitted(&project), expected);
}

#[test]
fn index_flags_hide_no_edit() {
    let project = committed(&["assumed.py", "skipped.py"]);
    project.git(&["update-index", "--assume-unchanged", "assumed.py"]);
    project.git(&["update-index", "--skip-worktree", "skipped.py"]);
    project.write("assumed.py", "").write("skipped.py", "").write("soon.py", "x");
    project.git(&["add", "--intent-to-add", "soon.py"]);
    let expected = ["Modified assumed.py", "Modified skipped.py", "Created soon.py"];
    assert_eq!(uncommitted(&project), expected);
    assert_eq!(text_after(&*compare(&project, "HEAD"), "soon.py"), "x");
}

#[test]
fn a_conflict_is_read_from_the_disk() {
    let project = committed(&["a.py"]);
    project.write("a.py", "ours\n").commit("Ours");
    project.git(&["checkout", "--quiet", "-b", "topic", "HEAD~1"]);
    project.write("a.py", "theirs\n").commit("Theirs");
    project.git(&["read-tree", "-m", "HEAD~1", "HEAD", "main"]);
    project.write("a.py", "<<<<<<<\n");
    assert_eq!(uncommitted(&project), ["Modified a.py"]);
    assert_eq!(text_after(&*compare(&project, "HEAD"), "a.py"), "<<<<<<<\n");
}

#[test]
fn what_git_converts_is_no_change() {
    let project = committed(&["same.txt", "edited.txt", "wide.ps1"]);
    project.write("id.c", "$Id$\n").commit("More");
    project.git(&["config", "core.autocrlf", "true"]);
    project.git(&["config", "core.safecrlf", "true"]);
    project.write(".git/info/attributes", "*.c ident\n*.ps1 working-tree-encoding=UTF-16\n");
    project.write("same.txt", "# same.txt\r\n").write("edited.txt", "1\r\n2\n");
    project.write("id.c", "$Id: 123 $\n");
    let wide = "\u{feff}# wide.ps1\n".encode_utf16().flat_map(u16::to_le_bytes);
    project.write("wide.ps1", Vec::from_iter(wide));
    assert_eq!(uncommitted(&project), ["Modified edited.txt"]);
    assert_eq!(text_after(&*compare(&project, "HEAD"), "edited.txt"), "1\n2\n");
}

#[test]
fn a_file_in_lfs_is_compared_with_its_pointer_and_no_filter_runs() {
    let hello = "2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824";
    let pointer =
        format!("version https://git-lfs.github.com/spec/v1\noid sha256:{hello}\nsize 5\n");
    let project = Project::repository();
    project.write("same.bin", &pointer).write("edited.bin", &pointer);
    project.write(".gitattributes", "*.bin filter=lfs\n").commit("Start");
    project.git(&["config", "filter.lfs.clean", "touch ran; cat"]);
    project.write("same.bin", "hello").write("edited.bin", "jello");
    assert_eq!(uncommitted(&project), ["Modified edited.bin"]);
    assert!(!project.root.join("ran").exists());
}

#[test]
fn a_file_left_out_by_a_sparse_checkout_is_not_deleted() {
    let origin = committed(&["in/a.py", "out/.gitignore", "out/deep/b.py", "far/c.py"]);
    origin.write("far/c.py", "edited").commit("Edit");
    for index in ["--sparse-index", "--no-sparse-index"] {
        let project = clone_of(&origin, &["--filter=blob:none", "--sparse"]);
        project.git(&["sparse-checkout", "set", "--cone", index, "in"]);
        assert_eq!(uncommitted(&project), NONE);
        assert_eq!(look_up(&*compare(&project, "HEAD"), "out/deep/b.py").0, Status::Same);
        project.write("out/new.py", "");
        remove(&project, "in/a.py");
        let expected = ["Modified far/c.py", "Deleted in/a.py", "Created out/new.py"];
        assert_eq!(changes(&*compare(&project, "HEAD~1")), expected);
    }
}

#[test]
fn a_linked_worktree_has_its_own_head_and_index() {
    let (project, linked) = (committed(&["a.py"]), Project::new());
    project.git(&["worktree", "add", "--quiet", "-b", "topic", linked.root.to_str().unwrap()]);
    project.write("main.py", "").write(".git/info/exclude", "local.py");
    linked.write("topic.py", "").commit("Topic");
    linked.write("a.py", "").write("local.py", "");
    assert_eq!(changes(&*compare(&linked, "main")), ["Modified a.py", "Created topic.py"]);
}

#[test]
fn a_submodule_is_its_commit() {
    let project = Project::repository();
    project.write("lib/a.py", "");
    project.git(&["-C", "lib", "init", "--quiet"]);
    let commit_inside =
        |message| project.git(&["-C", "lib", "commit", "--allow-empty", "-m", message]);
    commit_inside("One");
    assert_eq!(uncommitted(&project), ["Created lib (Submodule)"]);
    project.commit("Add");
    assert_eq!(uncommitted(&project), NONE);
    assert_eq!(uncommitted(&clone_of(&project, &[])), NONE);

    commit_inside("Two");
    assert_eq!(uncommitted(&project), ["Modified lib (Submodule)"]);
    project.commit("Bump");
    let states = compare(&project, "HEAD~1..HEAD");
    assert_eq!(changes(&*states), ["Modified lib (Submodule)"]);
    assert_eq!(text_after(&*states, "lib"), project.git(&["rev-parse", "HEAD:lib"]));
    let claim = r#"[{"type": "FILE_CREATED", "file_path": "lib/a.py"}]"#;
    let report = project.report(&["--compare", "HEAD~1..HEAD", "--claims", claim]);
    assert_eq!(report["results"][0]["verdict"], "UNVERIFIABLE");
    assert_eq!(report["not_analysed"][0]["file_path"], "lib");
}

#[cfg(unix)]
#[test]
fn a_tracked_link_is_its_target() {
    let project = committed(&["src/a.py"]);
    let link = |target, path| std::os::unix::fs::symlink(target, project.root.join(path)).unwrap();
    link("src/a.py", "link.py");
    project.commit("Link");
    assert_eq!(uncommitted(&project), NONE);
    assert_eq!(uncommitted(&clone_of(&project, &["--config=core.symlinks=false"])), NONE);

    std::fs::rename(project.root.join("src"), project.home.join("src")).unwrap();
    link("../home/src", "src");
    assert_eq!(uncommitted(&project), ["Created src (Link)", "Deleted src/a.py"]);
    let files = nowreck::states::unignored_files(&project.root).unwrap();
    assert!(files.is_empty(), "{files:?}");
}

#[test]
fn folders_commits_and_the_working_tree_agree() {
    let mut random = fastrand::Rng::with_seed(1);
    let (project, copies) = (committed(&[]), Project::new());
    std::fs::create_dir(copies.root.join("0")).unwrap();
    for round in 1..=6 {
        project.git(&["rm", "-r", "--quiet", "--ignore-unmatch", "."]);
        for _ in 0..30 {
            let names =
                (0..random.usize(1..4)).map(|_| ["a", "a-", "a.b", "a0"][random.usize(..4)]);
            let path = project.root.join(Vec::from_iter(names).join("/"));
            let text = random.u8(..2).to_string();
            // A name that is taken by a file cannot be a folder, and the reverse.
            if std::fs::create_dir_all(path.parent().unwrap()).is_ok()
                && std::fs::write(&path, &text).is_ok()
            {
                let relative = path.strip_prefix(&project.root).unwrap();
                copies.write(std::path::Path::new(&round.to_string()).join(relative), text);
            }
        }
        let [pre, post] = [round - 1, round].map(|it| copies.root.join(it.to_string()));
        let expected =
            changes(&*nowreck::states::folders(&pre, &post, &Filter::default()).unwrap());
        assert_eq!(uncommitted(&project), expected);
        project.commit("Round");
        assert_eq!(changes(&*compare(&project, "HEAD~1")), expected);
        assert_eq!(changes(&*compare(&project, "HEAD~1..HEAD")), expected);
        let by_git = project.git(&["diff", "--name-only", "--no-renames", "HEAD~1"]);
        assert_eq!(by_git.lines().count(), expected.len());
    }
}

#[cfg(unix)]
#[test]
fn the_executable_bit_is_a_change_where_git_trusts_it() {
    let project = committed(&["run.sh", "run.py"]);
    project.make_executable("run.sh").make_executable("run.py");
    let expected = ["Modified run.py", "Modified run.sh"];
    assert_eq!(uncommitted(&project), expected);
    let report = project.report(&["--compare", "HEAD", "--summary", "Updated `run.sh`."]);
    assert_eq!(report["results"][0]["verdict"], "CONFIRMED");
    assert_eq!(report["summary"]["unexplained_count"], 0);

    project.git(&["config", "core.fileMode", "false"]);
    assert_eq!(uncommitted(&project), NONE);
    project.git(&["update-index", "--chmod=+x", "run.sh", "run.py"]);
    assert_eq!(uncommitted(&project), expected);
    project.commit("Make them executable");
    assert_eq!(uncommitted(&project), NONE);
    assert_eq!(changes(&*compare(&project, "HEAD~..HEAD")), expected);
}
