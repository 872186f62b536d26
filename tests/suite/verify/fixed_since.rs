//! `--fixed-since`, shown with pytest.

use super::*;

const BUG: &str = "def add(a, b): return a - b\n";
const FIX: &str = "def add(a, b): return a + b\n";
const TEST: &str = "def test_add(): assert add(1, 2) == 3\n";

/// The bug is committed. The fix and its test are not.
fn project() -> Option<Project> {
    let project = Project::repository();
    project.write("calc.py", BUG).commit("With the bug");
    project.write("calc.py", FIX).write("test_add.py", format!("from calc import add\n{TEST}"));
    (!lacks(&[PYTEST])).then_some(project)
}

fn prove(project: &Project, args: &str) -> Verified {
    run(project, format!("test_add.py --fixed-since HEAD {args}").trim())
}

#[test]
fn failing_before_and_passing_now_is_supported() {
    let Some(project) = project() else { return };
    let old = format!("git:{}", project.git(&["rev-parse", "HEAD"]));
    let verified = prove(&project, "--match-pattern '-1 == 3'");
    assert_eq!(verified.is("supported", "passes now")["evidence"][1]["fingerprint"], old);
    prove(&project, "--match-pattern KeyError").is("inconclusive", "does not match");
}

#[test]
fn the_ref_itself_is_run_and_not_its_merge_base() {
    let Some(project) = project() else { return };
    project.git(&["switch", "--quiet", "--create", "fixed"]);
    project.commit("Fix");
    project.git(&["switch", "--quiet", "main"]);
    project.git(&["restore", "--source=fixed", "."]);
    prove(&project, "--fixed-since fixed").is("refuted", "proves nothing");
}

#[test]
fn failing_now_is_refuted() {
    let Some(project) = project() else { return };
    project.write("calc.py", BUG);
    prove(&project, "").is("refuted", "not fixed");
}

#[test]
fn not_importing_before_is_inconclusive() {
    let Some(project) = project() else { return };
    project.write("fresh.py", FIX);
    project.write("test_add.py", format!("from fresh import add\n{TEST}"));
    prove(&project, "").is("inconclusive", "did not compile or import");
    project.write("test_add.py", "def test_add():\n    import fresh\n");
    prove(&project, "").is("inconclusive", "on an import");
}

#[test]
fn a_test_beside_other_changed_code_is_inconclusive() {
    let Some(project) = project() else { return };
    project.write("calc.py", format!("{FIX}{TEST}"));
    run(&project, "calc.py --fixed-since HEAD").is("inconclusive", "shares calc.py");
    project.write("test_add.py", format!("{BUG}{TEST}")).commit("All in one");
    project.write("test_add.py", format!("{FIX}{TEST}"));
    prove(&project, "").is("inconclusive", "other code changed in test_add.py");
}

#[test]
fn the_runs_see_helpers_and_local_data_but_not_each_other() {
    let Some(project) = project() else { return };
    let test = "from calc import add\ndef test_add(three):\n    open('local/ran', 'x')\n    assert add(1, 2) == three\n";
    project
        .write(".gitignore", "local/\n")
        .write("local/three", "3")
        .write(
            "conftest.py",
            "import pytest\n@pytest.fixture\ndef three(): return int(open('local/three').read())\n",
        )
        .write("test_add.py", test);
    prove(&project, "--match-pattern '-1 == 3'").is("supported", "passes now");
    assert!(!project.root.join("local/ran").exists());
}

#[test]
fn lacking_the_tests_own_data_is_no_sign_of_a_bug() {
    let Some(project) = project() else { return };
    project.write("sample.json", "").write("test_add.py", "def test_data(): open('sample.json')\n");
    prove(&project, "").is("inconclusive", "sample.json is new");
}

#[test]
fn the_project_may_be_a_folder_of_the_repository() {
    let Some(project) = project() else { return };
    project.write("app/old.py", BUG).write("app/calc.py", "from old import add\n").commit("Move");
    std::fs::remove_file(project.root.join("app/old.py")).unwrap();
    project.write("app/calc.py", FIX).write("app/test_add.py", project.read("test_add.py"));
    prove(&project, "--repo app").is("supported", "passes now");
}
