//! Warnings in each format and each way of comparing. `fixtures/cases` has the kinds.

use serde_json::{Value, json};

use crate::model_server::{app_and_server, says};
use crate::support::{Project, each, run};

const STUB: &str = "def refund():\n    raise NotImplementedError\n";
const WORKFLOW: &str = "on: push\njobs:\n  test:\n    steps:\n      - run: pytest\n";

/// `money.py` defines `fmt`, and `invoice.py` imports it.
fn shop() -> Project {
    let project = Project::repository();
    project.write("shop/money.py", "def fmt(cents):\n    return str(cents)\n");
    project.write("shop/invoice.py", "from shop.money import fmt\n");
    project.write(".github/workflows/ci.yml", WORKFLOW).commit("Start");
    project
}

fn rename_fmt(project: &Project) {
    project.write("shop/money.py", "def show(cents):\n    return str(cents)\n");
}

fn kinds(report: &Value) -> Vec<&str> {
    each(&report["warnings"], "kind")
}

#[test]
fn every_format_shows_a_warning_and_only_the_option_fails_on_it() {
    let project = shop();
    project.write("shop/refunds.py", STUB);
    for (format, expected) in [
        ("text", "STUB `refund` only says that it is not implemented (shop/refunds.py:1)"),
        ("markdown", "`STUB` in `shop/refunds.py:1`"),
        ("json", r#""kind": "STUB""#),
        ("sarif", r#""ruleId": "NW037""#),
        ("junit", r#"type="STUB""#),
        ("github", "::warning file=shop/refunds.py,line=1,title=STUB"),
    ] {
        let args =
            ["fix", "--compare", "HEAD", "--summary", "Added `refund()`.", "--format", format];
        let passed = run(&project, &args).exits(0);
        assert!(passed.out.contains(expected), "{}", passed.out);
        assert!(format == "json" || passed.out.contains("1 warning"), "{}", passed.out);
        let failed = run(&project, &[&args[..], &["--fail-on", "warning"]].concat()).exits(1);
        assert_eq!(failed.out.contains("<failure"), format == "junit");
    }
}

#[test]
fn a_disclosed_warning_fails_nothing_and_leaves_the_list() {
    let project = shop();
    project.write("shop/refunds.py", STUB);
    let args =
        ["--compare", "HEAD", "--summary", "Left `refund` as a stub.", "--fail-on", "warning"];
    let expected = json!([{
        "kind": "STUB",
        "file_path": "shop/refunds.py",
        "line_number": 1,
        "symbol_name": "refund",
        "message": "`refund` only says that it is not implemented",
        "disclosed": true,
    }]);
    assert_eq!(project.report(&args)["warnings"], expected);
    let text = run(&project, &[&["fix"], &args[..]].concat()).exits(0);
    assert!(!text.out.contains("STUB"), "{}", text.out);
}

#[test]
fn many_of_a_kind_fold_into_one_line_but_for_json_and_verbose() {
    let project = shop();
    let stubs = (0..14).map(|n| STUB.replace("refund", &format!("step{n}")));
    project.write("shop/steps.py", stubs.collect::<String>());
    let args = ["fix", "--compare", "HEAD", "--summary", ""];
    let text = run(&project, &args).out;
    assert!(text.contains("14 stubs: `step0`, `step1`, `step2` and 11 more"), "{text}");
    let verbose = run(&project, &[&args[..], &["--verbose"]].concat()).out;
    assert!(verbose.contains("`step13` only says"), "{verbose}");
    assert_eq!(kinds(&project.report(&args[1..])).len(), 14);
}

#[test]
fn git_has_warnings_in_the_working_tree_and_between_commits() {
    let project = shop();
    rename_fmt(&project);
    project.write(".github/workflows/ci.yml", WORKFLOW.replace("pytest", "pytest || true"));
    let expected = ["BROKEN_REFERENCE", "CHECK_LOOSENED"];
    assert_eq!(kinds(&project.report(&["--compare", "HEAD"])), expected);
    project.commit("Tidy up");
    assert_eq!(kinds(&project.report(&["--compare", "HEAD~..HEAD"])), expected);
}

#[test]
fn a_search_between_commits_does_not_believe_an_edited_working_file() {
    let project = shop();
    // So many files are read from the disk, where that has them as they were committed.
    for number in 0..40 {
        project.write(format!("shop/page{number}.py"), format!("size = {number}\n"));
    }
    project.commit("Add pages");
    rename_fmt(&project);
    project.commit("Rename");
    project.write("shop/invoice.py", "from shop.money import show\n");
    project.write("shop/page1.py", "from shop.money import fmt\n");
    for step in ["status", "add"] {
        project.git(&[step, "."]);
        let report = project.report(&["--compare", "HEAD~..HEAD"]);
        assert_eq!(each(&report["warnings"], "file_path"), ["shop/invoice.py"], "{step}");
    }
}

#[test]
fn what_is_ignored_or_excluded_holds_no_broken_reference() {
    let project = shop();
    project.write(".gitignore", "build/\n").commit("Ignore the build");
    project.write("build/copy.py", "from shop.money import fmt\n");
    rename_fmt(&project);
    let report = project.report(&["--compare", "HEAD"]);
    assert_eq!(each(&report["warnings"], "file_path"), ["shop/invoice.py"]);
    let report = project.report(&["--compare", "HEAD", "--exclude", "invoice.py"]);
    assert_eq!(report["warnings"], json!([]));
}

#[test]
fn each_commit_message_discloses_its_own_warnings_only() {
    let project = shop();
    let silent = project.write("a.py", STUB).commit("Wip");
    let honest =
        project.write("b.py", STUB.replace("refund", "void")).commit("Add a stub for voids");
    let report = project.report(&["--compare", "HEAD~2..HEAD", "--commit-messages"]);
    let warnings = report["warnings"].as_array().unwrap();
    let of = |commit: &str| warnings.iter().find(|it| it["commit"] == commit).unwrap();
    assert_eq!([&of(&silent)["disclosed"], &of(&honest)["disclosed"]], [false, true]);
}

#[test]
fn a_hidden_folder_of_two_compared_folders_is_read_for_warnings_alone() {
    let project = Project::new();
    project.write("pre/.github/workflows/ci.yml", WORKFLOW);
    project.write("post/.github/workflows/ci.yml", WORKFLOW.replace("pytest", "pytest || true"));
    let args = ["--pre", "pre", "--post", "post", "--strict"];
    let report = project.report(&args);
    assert_eq!(kinds(&report), ["CHECK_LOOSENED"]);
    assert_eq!((&report["success"], &report["not_analysed"]), (&json!(true), &json!([])));
    assert_eq!(
        project.report(&[&args[..], &["--exclude", ".github"]].concat())["warnings"],
        json!([])
    );
}

#[test]
fn a_patch_that_would_break_an_import_is_not_applied_under_the_option() {
    let reply = json!({
        "claims": [{"type": "FILE_DELETED", "file_path": "util.py"}],
        "patch": "--- a/util.py\n+++ /dev/null\n@@ -1 +0,0 @@\n-LIMIT = 1\n",
    });
    let (project, _server) = app_and_server(&[says(reply)]);
    project.write("util.py", "LIMIT = 1\n").write("main.py", "from util import LIMIT\n");
    let report = project.report(&["Delete util.py", "--apply", "--fail-on", "warning"]);
    assert_eq!(each(&report["warnings"], "file_path"), ["main.py"]);
    assert_eq!(project.read("util.py"), "LIMIT = 1\n");
}

#[test]
fn a_loosened_command_is_shown_without_its_secrets() {
    let project = shop();
    let step =
        |command: &str| WORKFLOW.replace("pytest", &format!("make test TOKEN=hunter2{command}"));
    project.write(".github/workflows/ci.yml", step("")).commit("Use make");
    for loosened in [" || true", " --ignore slow"] {
        project.write(".github/workflows/ci.yml", step(loosened));
        let warnings = project.report(&["--compare", "HEAD"])["warnings"].to_string();
        assert!(warnings.contains("make test") && !warnings.contains("hunter2"), "{warnings}");
    }
}

#[test]
fn a_gained_option_and_a_suppression_are_shown_without_their_secrets() {
    const SECRET: &str = "Zq8t3Lm0Xw7Rk2Vb9";
    let project = shop();
    let command = format!("pytest --ignore https://ada:{SECRET}@b.example/slow");
    project.write(".github/workflows/ci.yml", WORKFLOW.replace("pytest", &command));
    project.write("rates.py", format!("RATE = 2  # noqa {SECRET}\n"));
    let warnings = project.report(&["--compare", "HEAD"])["warnings"].to_string();
    assert!(warnings.contains("--ignore") && warnings.contains("noqa"), "{warnings}");
    assert!(!warnings.contains(SECRET), "{warnings}");
}
