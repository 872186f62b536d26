//! `nowreck check`, and the digest that it shares with `fix`.

use crate::support::{Project, Run, run};

const APP: &str = "def main():\n    start()\n\ndef old():\n    return 1\n";

fn project() -> Project {
    let project = Project::repository();
    project.write("app.py", APP).commit("Start");
    project
}

fn check(project: &Project, args: &[&str]) -> Run {
    run(project, &[&["check"], args].concat())
}

fn module(number: usize) -> String {
    (0..4).map(|n| format!("def f{number}_{n}():\n    return g{number}({n})\n")).collect()
}

#[test]
fn a_look_names_every_changed_symbol_and_exits_0() {
    let project = project();
    project.write(
        "app.py",
        "import os\n\ndef main():\n    stop()\n\nclass Cart:\n    def total(self): pass\n",
    );
    let expected = "  Since HEAD: 1 file changed; symbols: 1 added, 1 changed, 1 removed

  Removed definitions
    app.py: removed old

  Source
    app.py: added Cart, Cart.total; changed main, imports

  No claims were checked.
";
    assert_eq!(check(&project, &[]).exits(0).out, expected);
    check(&project, &["--strict"]).exits(0);
    check(&project, &["--fail-on", "unexplained"]).exits(1);
    assert!(check(&project, &["--verbose"]).exits(0).out.contains("! ADD_CLASS Cart"));
    assert!(check(&project, &["--json"]).exits(0).out.contains(r#""success": true"#));
}

#[test]
fn a_branch_is_compared_with_where_it_left_the_default_one() {
    let project = project();
    project.git(&["switch", "--quiet", "--create", "feature"]);
    project.write("mine.py", "def mine(): pass\n").commit("Mine");
    project.git(&["switch", "--quiet", "main"]);
    project.write("theirs.py", "def theirs(): pass\n").commit("Theirs");
    assert!(check(&project, &[]).out.contains("Since HEAD: 0 files changed"));

    project.git(&["switch", "--quiet", "feature"]);
    project.write("draft.py", "def draft(): pass\n");
    let out = check(&project, &[]).exits(0).out;
    assert!(out.contains("Since main: 2 files changed") && !out.contains("theirs"), "{out}");
    assert!(!check(&project, &["HEAD"]).out.contains("mine"));
    assert!(check(&project, &["feature..main"]).out.contains("theirs.py (new)"));
}

#[test]
fn the_remote_names_the_default_branch_and_beats_a_stale_local_one() {
    let project = project();
    project.git(&["branch", "develop"]);
    project.git(&["switch", "--quiet", "--create", "feature"]);
    let merged = project.write("theirs.py", "def theirs(): pass\n").commit("Theirs");
    project.git(&["update-ref", "refs/remotes/origin/develop", &merged]);
    project.git(&["symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/develop"]);
    project.write("mine.py", "def mine(): pass\n").commit("Mine");
    assert!(check(&project, &[]).out.contains("Since origin/develop: 1 file changed"));
}

#[test]
fn a_word_that_is_no_ref_goes_to_no_model() {
    check(&project(), &["add a test"]).stops_with(&["unknown ref `add a test`"]);
}

#[test]
fn a_large_change_fits_one_screen_with_what_matters_first() {
    let project = project();
    (0..114).for_each(|n| _ = project.write(format!("a/deep/m{n}.py"), module(n)));
    project.write("legacy.py", "def legacy(): pass\n").commit("More");
    project.git(&["mv", "a", "b"]);
    project.git(&["rm", "--quiet", "legacy.py"]);
    project.write("b/deep/m7.py", module(7) + "def extra(): pass\n");
    (200..500).for_each(|n| _ = project.write(format!("src/p{}/m{n}.py", n % 70), module(n)));
    project.write(".github/workflows/ci.yml", "on: push\n").write("db/migrations/0002_x.sql", "");
    project.write("tests/test_m.py", "def test_m():\n    assert m() == 1\n");
    let lie = "I added `frobnicate()` to `app.py`.";
    for format in ["text", "markdown"] {
        let out = check(&project, &["--format", format, "--summary", lie]).exits(1).out;
        let plain = out.replace('`', "");
        let in_order = [
            "frobnicate",
            ".github/workflows/ci.yml",
            "0002_x.sql",
            "legacy.py (deleted",
            "114 files moved from a/ to b/",
            "added extra",
            "src/p",
            "tests/test_m.py",
        ];
        let places =
            in_order.map(|text| plain.find(text).unwrap_or_else(|| panic!("{text}: {out}")));
        assert!(places.is_sorted() && out.lines().count() <= 60, "{out}");
    }
}

#[test]
fn what_must_be_cut_is_cut_from_the_bottom() {
    let project = project();
    project.write("new.py", "def new(): pass\n");
    let lie =
        |n| format!(r#"{{"type": "ADD_FUNCTION", "symbol_name": "f{n}", "file_path": "app.py"}}"#);
    let claims = format!("[{}]", Vec::from_iter((0..80).map(lie)).join(","));
    let out = check(&project, &["--claims", &claims]).exits(1).out;
    let shown = out.matches('✗').count();
    assert!(shown > 40 && out.contains(&format!("and {} more", 80 - shown)), "{out}");
    assert!(out.contains("No room for: Source") && out.lines().count() <= 60, "{out}");
}

#[test]
fn renamed_and_moved_symbols_are_no_removals() {
    let project = project();
    project
        .write("app.py", "def newer():\n    return 1\n")
        .write("cli.py", "import a\n\ndef main():\n    start()\n\ndef more(): pass\n\nX = 1\n");
    let out = check(&project, &[]).out;
    assert!(out.contains("app.py: renamed old to newer"), "{out}");
    assert!(
        out.contains("1 symbol moved from app.py to cli.py: main") && !out.contains("removed"),
        "{out}"
    );
}

#[test]
fn a_tick_needs_a_confirmed_claim_and_nothing_open() {
    let project = project();
    project.write("app.py", format!("{APP}\ndef greet():\n    wave()\n"));
    let markdown = |command, summary| {
        let args = [command, "--compare", "HEAD", "--format", "markdown", "--summary", summary];
        run(&project, &args).exits(0).out
    };
    for command in ["check", "fix"] {
        assert!(markdown(command, "Added `greet()`.").starts_with("## ✅"));
        assert!(!markdown(command, "Made it friendlier.").contains('✅'));
    }
    project.write("billing.py", "def charge():\n    card.debit()\n");
    let out = markdown("check", "Added `greet()`.");
    assert!(!out.contains('✅') && out.contains("`billing.py` (new, not mentioned)"), "{out}");
}

#[test]
fn a_manifest_stands_for_its_lock_file_and_an_unread_change_is_not_called_formatting() {
    let project = project();
    let write = |dependency: &str, goal: &str| {
        project.write("package.json", format!(r#"{{"dependencies": {{{dependency}}}}}"#));
        project.write("package-lock.json", format!("{{{dependency}}}"));
        project.write(
            "pom.xml",
            format!("<project><build><defaultGoal>{goal}</defaultGoal></build></project>"),
        );
    };
    write("", "test");
    project.commit("Build files");
    write(r#""zod": "3.1.0""#, "package");
    let out = check(&project, &[]).out;
    assert!(
        out.contains("Dependencies\n    package.json (with its lock file): +zod 3.1.0\n"),
        "{out}"
    );
    assert!(out.contains("Settings\n    pom.xml\n"), "{out}");
}

#[test]
fn a_symbol_that_no_claim_explains_is_marked() {
    let project = project();
    project.write("app.py", APP.replace("start", "stop") + "def greet(): pass\n");
    let claims = r#"[{"type": "ADD_FUNCTION", "symbol_name": "greet", "file_path": "app.py"}]"#;
    let out = check(&project, &["--claims", claims]).exits(1).out;
    assert!(out.contains("! app.py: added greet; changed main (unexplained)"), "{out}");
    assert!(out.contains("✓ ADD_FUNCTION greet") && out.contains("1 file unexplained"), "{out}");
}

#[test]
fn commit_messages_are_checked_beside_the_digest_of_their_range() {
    let project = project();
    project.git(&["switch", "--quiet", "--create", "feature"]);
    let id = project
        .write("cart.py", "def total(): pass\n")
        .commit("Added `sub_total_of()` to `app.py`");
    let out = check(&project, &["--commit-messages"]).exits(1).out;
    assert!(out.contains(&id[..10]) && out.contains("cart.py (new"), "{out}");
}
