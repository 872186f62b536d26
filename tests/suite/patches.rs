//! What a model's patch does in memory, with `--apply`, and once saved for `git apply`.

use std::fs;

use serde_json::{Value, json};

use crate::model_server::{APP, APP_WITH_GREET, Server, adds_greet, app_and_server, fix, says};
use crate::support::{Project, Run};

const NOTES: &str = "one\ntwo\nthree\n\nfour\n  five\n";

/// Runs `--apply` on a patch, with claims such as `FILE_MODIFIED a.txt`.
pub fn apply(project: &Project, patch: &str, claims: &[&str], options: &[&str]) -> Run {
    let claim = |claim: &&str| {
        let (claim_type, path) = claim.split_once(' ').unwrap();
        json!({"type": claim_type, "file_path": path})
    };
    let reply = json!({"claims": Value::from_iter(claims.iter().map(claim)), "patch": patch});
    Server::playing(&[says(reply)]).serve(project);
    fix(project, &[&["--apply", "--json"], options].concat())
}

#[track_caller]
fn patched(before: impl AsRef<[u8]>, patch: &str) -> Vec<u8> {
    let project = Project::new();
    project.write("n.txt", before);
    apply(&project, patch, &["FILE_MODIFIED n.txt"], &[]).exits(0);
    fs::read(project.root.join("n.txt")).unwrap()
}

/// Checks that the patch fails the run for the given reason, and that `n.txt` stays.
#[track_caller]
fn assert_refused(project: &Project, patch: &str, reason: &str) {
    let before = project.read("n.txt");
    let run =
        apply(project, patch, &["FILE_MODIFIED n.txt"], &["--fail-on", "contradicted"]).exits(1);
    let report: Value = serde_json::from_str(&run.out).unwrap();
    assert_eq!(report["evidence"]["patch_applied"], false, "{patch}");
    let result = &report["results"][0];
    assert_eq!(result["verdict"], "UNVERIFIABLE");
    assert!(result["reason"].as_str().unwrap().contains(reason), "{patch}: {result}");
    assert_eq!(project.read("n.txt"), before);
}

fn project_with_notes() -> Project {
    let project = Project::repository();
    project.write("n.txt", NOTES);
    project
}

#[test]
fn sloppy_headers_are_forgiven() {
    for header in [
        "--- a/n.txt\n+++ b/n.txt\n@@ -40,9 +77,1 @@",
        "--- n.txt\n+++ n.txt\n@@ ... @@",
        "--- ./n.txt\t2026-01-01\n+++ b/./n.txt\t2026-01-02\n@@",
        "Here is the diff:\ndiff --git a/n.txt b/n.txt\nindex 1..2 100644\n--- a/n.txt\n+++ b/n.txt",
        "```diff\n--- a/n.txt\n+++ b/n.txt\n@@ -1 +1 @@",
        "*** Begin Patch\n*** Update File: n.txt\n@@ one",
    ] {
        let after = patched(NOTES, &format!("{header}\n one\n-two\n+2\n three"));
        assert_eq!(after, NOTES.replace("two", "2").as_bytes(), "{header}");
    }
}

#[test]
fn sloppy_hunks_are_forgiven() {
    for (before, hunks, after) in [
        (NOTES, "@@\nthree\n\n-four \n+4\n  five\n \n\n", "one\ntwo\nthree\n\n4\n  five\n"),
        (NOTES, "@@\n two\n-three\n+3\n@@\n-one\n+1\n two\n", "1\ntwo\n3\n\nfour\n  five\n"),
        ("x\ny\nx\n", "@@ -3 +3 @@\n-x\n+z\n", "x\ny\nz\n"),
        ("x\n", "@@ -1,0 +2 @@\n+y\n", "x\ny\n"),
        ("-- x\ny\n", "@@\n--- x\n+++ z\n y\n", "++ z\ny\n"),
        ("x\n", "@@\n-x\n+y\n--- a/n.txt\n+++ b/n.txt\n@@\n-y\n+z\n", "z\n"),
    ] {
        assert_eq!(
            patched(before, &format!("--- a/n.txt\n+++ b/n.txt\n{hunks}")),
            after.as_bytes(),
            "{hunks}"
        );
    }
}

#[test]
fn line_ends_and_encodings_are_kept() {
    let patch = "--- a/n.txt\n+++ b/n.txt\n@@\n café\n+thé\n";
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(patched("café\r\nz\r\n", patch), "café\r\nthé\r\nz\r\n".as_bytes());
    assert_eq!(patched("café\n", &patch.replace('\n', "\r\n")), "café\nthé\n".as_bytes());
    assert_eq!(patched("\u{feff}café", patch), "\u{feff}café\nthé".as_bytes());
    assert_eq!(patched(b"caf\xe9\n\x81\n", patch), b"caf\xe9\nth\xe9\n\x81\n");
    assert_eq!(patched(utf16("\u{feff}café\r\n"), patch), utf16("\u{feff}café\r\nthé\r\n"));
    let no_break = "\\ No newline at end of file\n";
    assert_eq!(patched("x", &format!("--- n.txt\n+++ n.txt\n@@\n-x\n{no_break}+y\n")), b"y\n");
    assert_eq!(patched("x\n", &format!("--- n.txt\n+++ n.txt\n@@\n-x\n+y\n{no_break}")), b"y");
}

#[test]
fn a_place_is_never_guessed() {
    let project = Project::new();
    project.write("n.txt", "x\ny\nx\n  z\n");
    for (hunks, reason) in [
        ("@@ ... @@\n-x\n+z\n", "ambiguous"),
        ("@@ -2 +2 @@\n-x\n+z\n", "ambiguous"),
        ("@@ -2,0 +3 @@\n+z\n", "no context"),
        ("@@\n-z\n+w\n", "no line `z`"),
        ("@@\n y\n-  z\n", "not together"),
        ("@@\n-y\n+1\n@@\n-y\n+2\n", "two hunks"),
    ] {
        assert_refused(&project, &format!("--- a/n.txt\n+++ b/n.txt\n{hunks}"), reason);
    }
}

#[test]
fn a_patch_applies_whole_or_not_at_all() {
    let project = project_with_notes();
    project.write("other.txt", "x\ny\n");
    for (second, reason) in [
        ("--- a/other.txt\n+++ b/other.txt\n@@\n-w\n+z\n", "other.txt: hunk 1"),
        ("--- /dev/null\n+++ b/other.txt\n@@\n+z\n", "already exists"),
        ("--- a/gone.txt\n+++ b/gone.txt\n@@ -1 +1 @@\n-x\n+z\n", "no such file"),
        ("--- a/other.txt\n+++ /dev/null\n@@\n-x\n", "holds more"),
        ("*** Add File: d\n+x\n*** Add File: d/e\n+x\n", "as a file and as a folder"),
        ("diff --git a/other.txt b/other.txt\nold mode 100644\nnew mode 100755\n", "only text"),
        ("diff --git a/l b/l\nnew file mode 120000\n", "link"),
    ] {
        assert_refused(
            &project,
            &format!("--- a/n.txt\n+++ b/n.txt\n@@\n-one\n+1\n{second}"),
            reason,
        );
    }
}

#[test]
fn no_patch_is_no_pass() {
    let project = project_with_notes();
    assert_refused(&project, "I replaced one with 1.", "not a unified diff");
    assert_refused(&project, " \n", "empty");
    assert_refused(&project, "--- a/n.txt\n+++ b/n.txt\n@@\n-one\n+one\n", "changes nothing");
    apply(&project, "", &[], &[]).exits(1);
}

#[test]
fn a_patch_stays_inside_the_project() {
    let project = project_with_notes();
    let absolute = project.home.join("new").display().to_string();
    for (path, reason) in [
        ("b/../home/new", "outside"),
        (&absolute, "outside"),
        ("b/.git/new", "may touch"),
        ("b/sub/.GIT/new", "may touch"),
        ("b/.nowreck/new", "may touch"),
    ] {
        assert_refused(&project, &format!("--- /dev/null\n+++ {path}\n@@\n+x\n"), reason);
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&project.home, project.root.join("out")).unwrap();
        std::os::unix::fs::symlink("n.txt", project.root.join("alias")).unwrap();
        assert_refused(&project, "--- /dev/null\n+++ b/out/new\n@@\n+x\n", "out is a link");
        assert_refused(&project, "--- a/alias\n+++ b/alias\n@@\n-one\n+1\n", "alias is a link");
    }
    assert!(!project.home.join("new").exists());
}

#[test]
fn ignored_files_and_credentials_are_neither_shown_nor_lost() {
    let project = project_with_notes();
    let token = format!("TOKEN = 'hunter2-{}'\n", "q8Zt3".repeat(4));
    project
        .write(".gitignore", "*.db\n")
        .write("data.db", "hunter2\n")
        .write(".env", "DB=hunter2\n")
        .write("client.py", token);
    for (path, cause) in [
        ("data.db", "git ignores"),
        (".env", "looks like credentials"),
        ("client.py", "looks like credentials"),
    ] {
        for patch in [
            format!("*** Delete File: {path}\n"),
            format!("*** Update File: {path}\n*** Move to: public.txt\n"),
        ] {
            let run = apply(&project, &patch, &[&format!("FILE_DELETED {path}")], &[]).exits(1);
            assert!(run.out.contains(&format!("{path}, which {cause}")), "{}", run.out);
            assert!(!run.out.contains("hunter2"));
            assert!(project.read(path).contains("hunter2"));
        }
    }
}

#[test]
fn a_folder_named_a_is_no_prefix() {
    let project = project_with_notes();
    project.write("a/n.txt", NOTES);
    apply(&project, "--- a/n.txt\n+++ a/n.txt\n@@\n-one\n+1\n", &["FILE_MODIFIED a/n.txt"], &[])
        .exits(0);
    assert_eq!(project.read("n.txt"), NOTES);
}

#[test]
fn apply_wants_a_confirmed_claim_for_every_patched_file() {
    let mut reply = adds_greet();
    reply["patch"] =
        format!("{}--- /dev/null\n+++ b/.ci/run\n@@\n+make\n", reply["patch"].as_str().unwrap())
            .into();
    let (project, _) = app_and_server(&[says(reply)]);
    fix(&project, &[]).exits(0);
    let run = fix(&project, &["--apply", "--json"]).exits(1);
    assert!(run.err.contains("no confirmed claim names .ci/run"), "{}", run.err);
    assert!(run.out.contains(r#""success": false"#));
    assert_eq!(project.read("app.py"), APP);
    assert!(!project.root.join(".ci").exists());
}

#[test]
fn apply_refuses_a_file_that_was_saved_meanwhile() {
    let project = Project::new();
    project.write("app.py", APP);
    let (file, saved) = (project.root.join("app.py"), format!("import os\n{APP}"));
    let content = saved.clone();
    Server::answering(move |_| {
        fs::write(&file, &content).unwrap();
        says(adds_greet())
    })
    .serve(&project);
    assert!(
        fix(&project, &["--apply"]).exits(1).err.contains("app.py has changed since it was read")
    );
    assert_eq!(project.read("app.py"), saved);
}

#[cfg(unix)]
#[test]
fn apply_keeps_modes() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    let mut reply = adds_greet();
    reply["patch"] = format!(
        "{}diff --git a/x b/y\nrename from x\nrename to y\n",
        reply["patch"].as_str().unwrap()
    )
    .into();
    let renamed = json!({"type": "FILE_RENAMED", "old_file_path": "x", "file_path": "y"});
    reply["claims"].as_array_mut().unwrap().push(renamed);
    let (project, _) = app_and_server(&[says(reply)]);
    project.write("x", "make\n").make_executable("x").commit("Start");
    for name in ["app.py", "x"] {
        fs::set_permissions(project.root.join(name), fs::Permissions::from_mode(0o750)).unwrap();
    }
    fix(&project, &["--apply"]).exits(0);
    assert_eq!(project.read("app.py"), APP_WITH_GREET);
    assert!(!project.root.join("x").exists());
    for name in ["app.py", "y"] {
        assert_eq!(project.root.join(name).metadata().unwrap().mode() & 0o777, 0o750);
    }
}

#[test]
fn a_saved_patch_gives_git_what_apply_writes() {
    let patch = "--- n.txt\n+++ n.txt\n@@ ... @@\n-two\n+2\n\
        *** Add File: new dir/é.txt\n+x\n\n+y\n*** Add File: empty\n*** Delete File: old\n";
    let claims = [
        "FILE_MODIFIED n.txt",
        "FILE_CREATED new dir/é.txt",
        "FILE_CREATED empty",
        "FILE_DELETED old",
    ];
    let mut project = Project::repository();
    project.write("sub/n.txt", b"\xe9\r\n\r\ntwo").write("sub/old", "x\n").commit("Start");
    project.root.push("sub");
    let saved = project.home.join("fix.patch").display().to_string();
    apply(&project, patch, &claims, &["--save-patch", &saved]).exits(0);
    assert_eq!(project.read("new dir/é.txt"), "x\n\ny\n");

    project.git(&["add", "-A"]);
    let applied = project.git(&["write-tree"]);
    project.git(&["reset", "--hard"]);
    project.git(&["apply", "--index", &saved]);
    assert_eq!(project.git(&["write-tree"]), applied);
}

/// Any edit that `git diff` describes, with every number in its hunk headers taken out.
#[test]
fn random_edits_survive_the_loss_of_their_line_numbers() {
    let mut random = fastrand::Rng::with_seed(4);
    let project = Project::repository();
    let names = Vec::from_iter((0..40).map(|number| format!("{number}.txt")));
    let lines = Vec::from_iter((0..40).map(|number| format!("line {number}\n")));
    for name in &names {
        project.write(name, lines.concat());
    }
    project.commit("Start");
    for name in &names {
        let edit = |line: &String| match random.u8(..14) {
            0 => String::new(),
            1 => format!("-- {line}"),
            2 => format!("{line}\n++ x\n"),
            _ => line.clone(),
        };
        let text: String = lines.iter().map(edit).collect();
        project.write(name, if random.bool() { &text } else { text.trim_end() });
    }
    project.git(&["add", "-A"]);
    let (wanted, diff) = (project.git(&["write-tree"]), project.git(&["diff", "HEAD"]));
    project.git(&["reset", "--hard"]);

    let patch =
        Vec::from_iter(diff.lines().map(|line| if line.starts_with("@@") { "@@" } else { line }));
    let patch =
        nowreck::prompt::Patch::apply(&project.root, &Default::default(), &patch.join("\n"));
    patch.unwrap().write().unwrap();
    project.git(&["add", "-A"]);
    assert_eq!(project.git(&["write-tree"]), wanted);
}
