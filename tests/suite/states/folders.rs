use super::*;

fn folders_with(project: &Project, filter: &Filter) -> Box<dyn States> {
    let [pre, post] = ["pre", "post"].map(|side| project.root.join(side));
    for side in [&pre, &post] {
        std::fs::create_dir_all(side).unwrap();
    }
    nowreck::states::folders(&pre, &post, filter).unwrap()
}

fn folders(project: &Project) -> Box<dyn States> {
    folders_with(project, &Filter::default())
}

fn with_files(files: &[(&str, &str)]) -> Project {
    let project = Project::new();
    for (path, text) in files {
        project.write(path, text);
    }
    project
}

#[test]
fn files_are_compared_by_their_bytes_to_the_last() {
    let long = "x".repeat(300_000);
    let project = with_files(&[
        ("pre/same.py", &long),
        ("post/same.py", &long),
        ("pre/a/long.py", &format!("{long}1")),
        ("post/a/long.py", &format!("{long}2")),
        ("pre/a.py", ""),
        ("post/b.py", ""),
    ]);
    let expected = ["Deleted a.py", "Modified a/long.py", "Created b.py"];
    assert_eq!(changes(&*folders(&project)), expected);
    assert_eq!(look_up(&*folders(&project), "a"), (Status::Modified, None));
    assert_eq!(look_up(&*folders(&project), "B.py"), (Status::Absent, None));
}

#[test]
fn a_file_can_become_a_folder() {
    let project = with_files(&[("pre/chart.js", "1"), ("post/chart.js/index.js", "1")]);
    let expected = ["Deleted chart.js", "Created chart.js/index.js"];
    assert_eq!(changes(&*folders(&project)), expected);
}

#[test]
fn what_both_sides_ignore_is_skipped_but_can_be_looked_up() {
    let rules = "build/\n*.gen.py\n!kept.gen.py\n!build/out.py\n";
    let project = with_files(&[
        ("pre/.gitignore", rules),
        ("post/.gitignore", rules),
        ("post/build/out.py", "built"),
        ("post/src/a.gen.py", ""),
        ("post/src/kept.gen.py", ""),
        ("post/.cache/a.py", ""),
    ]);
    let states = folders(&project);
    assert_eq!(changes(&*states), ["Created src/kept.gen.py"]);
    for path in ["build/out.py", "src/a.gen.py", ".cache/a.py"] {
        assert_eq!(look_up(&*states, path), (Status::Created, Some(Skipped::Ignored)));
    }
    assert_eq!(text_after(&*states, "build/out.py"), "built");

    let filter = Filter { no_ignore: true, ..Filter::default() };
    let all = ["Created build/out.py", "Created src/a.gen.py", "Created src/kept.gen.py"];
    assert_eq!(changes(&*folders_with(&project, &filter)), all);
}

#[test]
fn a_change_cannot_hide_itself() {
    let project = with_files(&[
        ("post/.gitignore", "secret.py\nsrc/\n"),
        ("post/secret.py", ""),
        ("pre/src/a.py", "1"),
        ("post/src/a.py", "2"),
        ("pre/lib/a.py", "1"),
        ("post/lib/.gitignore", "*"),
        ("post/lib/a.py", "2"),
    ]);
    let expected = [
        "Created .gitignore",
        "Created lib/.gitignore",
        "Modified lib/a.py",
        "Created secret.py",
        "Modified src/a.py",
    ];
    assert_eq!(changes(&*folders(&project)), expected);
}

#[test]
fn a_newly_ignored_folder_is_listed_once_and_a_virtualenv_not_at_all() {
    let project = with_files(&[
        ("post/.gitignore", "node_modules/\nvenv/\n"),
        ("post/node_modules/pad/index.js", ""),
        ("post/venv/.gitignore", "# Made by venv\n*\n"),
        ("post/venv/lib/site.py", ""),
        ("post/env/.gitignore", "*\r\n"),
        ("post/env/lib/site.py", ""),
    ]);
    let expected = ["Created .gitignore", "Created node_modules (Folder)"];
    assert_eq!(changes(&*folders(&project)), expected);
}

#[test]
fn excluded_paths_and_own_files_are_no_change() {
    let paths = ["a/vendor/x.py", "a/x.min.js", "top.py", "a/top.py", "claims.json"];
    let project = Project::new();
    for path in paths {
        project.write(format!("post/{path}"), "");
    }
    let filter = Filter {
        exclude: ["vendor", "*.min.{js,css}", "./top.py"].map(String::from).into(),
        own_files: vec![project.root.join("post/claims.json")],
        no_ignore: true,
    };
    let states = folders_with(&project, &filter);
    assert_eq!(changes(&*states), ["Created a/top.py"]);
    assert_eq!(look_up(&*states, "a/vendor/x.py").1, Some(Skipped::Excluded));
    assert_eq!(look_up(&*states, "vendor/not/there.py").1, Some(Skipped::Excluded));
}

#[test]
fn a_missing_folder_is_named() {
    let project = Project::new();
    let missing = project.root.join("missing");
    let states = nowreck::states::folders(&project.root, &missing, &Filter::default());
    let error = states.err().unwrap().to_string();
    assert!(error.ends_with("missing is not a folder: check --post"), "{error}");
}

#[test]
fn the_listing_follows_ignore_files_outside_a_repository() {
    let project = with_files(&[
        (".gitignore", "build/"),
        ("build/a.py", ""),
        ("src/a.py", ""),
        (".nowreck/config.json", ""),
    ]);
    let files = nowreck::states::unignored_files(&project.root).unwrap();
    assert_eq!(files, [".gitignore", "src/a.py"].map(std::path::PathBuf::from));
}

#[cfg(unix)]
#[test]
fn links_are_not_followed_and_pipes_not_opened() {
    let project = with_files(&[("outside/a.py", "secret"), ("post/keep", ""), ("pre/keep", "")]);
    for (target, link) in [
        ("../outside", "post/out"),
        ("loop.py", "post/loop.py"),
        ("old", "pre/dangling.py"),
        ("new", "post/dangling.py"),
    ] {
        std::os::unix::fs::symlink(target, project.root.join(link)).unwrap();
    }
    let pipes = ["post/x.py", "post/.gitignore", "pre/.gitignore"];
    project.command("mkfifo").args(pipes).assert().success();
    let states = folders(&project);
    let expected = [
        "Modified dangling.py (Link)",
        "Created loop.py (Link)",
        "Created out (Link)",
        "Created x.py (Special)",
    ];
    assert_eq!(changes(&*states), expected);
    assert_eq!(text_after(&*states, "out"), "../outside");
    assert_eq!(text_after(&*states, "x.py"), "");
    let behind = look_up(&*states, "out/a.py");
    assert_eq!(behind, (Status::Absent, Some(Skipped::OutOfReach)));
    assert_eq!(look_up(&*states, "../outside/a.py").0, Status::Absent);
}

#[cfg(unix)]
#[test]
fn what_cannot_be_read_is_an_error() {
    use std::os::unix::fs::PermissionsExt;
    for locked in ["post/src", "post/src/a.py"] {
        let project = with_files(&[("pre/src/a.py", "1"), ("post/src/a.py", "1")]);
        let locked = project.root.join(locked);
        let set_mode = |mode| std::fs::set_permissions(&locked, PermissionsExt::from_mode(mode));
        set_mode(0).unwrap();
        // The superuser reads everything.
        let is_readable = std::fs::File::open(&locked).is_ok();
        let result = folders(&project).changes();
        set_mode(0o700).unwrap();
        assert_eq!(result.is_ok(), is_readable);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_are_not_utf8_stay_apart() {
    use std::os::unix::ffi::OsStrExt;
    let project = with_files(&[("post/é #1.py", "")]);
    project.write(std::ffi::OsStr::from_bytes(b"post/\xe8/\xe9.py"), "acute");
    project.write(std::ffi::OsStr::from_bytes(b"post/\xe8/\xe8.py"), "grave");
    let states = folders(&project);
    let expected = ["Created %E8/%E8.py", "Created %E8/%E9.py", "Created é #1.py"];
    assert_eq!(changes(&*states), expected);
    assert_eq!(text_after(&*states, "%E8/%E9.py"), "acute");
}
