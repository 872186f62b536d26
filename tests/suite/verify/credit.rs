//! What gets no credit: a pattern in a listing, a test that no longer runs, and luck.

use super::*;

const BUG: &str = "def add(a, b): return a - b\n";
const FIX: &str = "def add(a, b): return a + b\n";
const TEST: &str = "def test_add(): assert calc.add(1, 2) == 3\n";

/// The bug is committed, and the fix is not.
fn fixed(tests: &str) -> Project {
    let project = Project::repository();
    project.write("calc.py", BUG).commit("With the bug");
    project.write("calc.py", FIX).write("test_a.py", format!("import os, pytest, calc\n{tests}"));
    project
}

fn prove(project: &Project, more: &str) -> Verified {
    run(project, format!("test_a.py --fixed-since HEAD {more}").trim())
}

#[test]
fn a_pytest_pattern_sees_the_failure_and_not_the_listing() {
    if lacks(&[PYTEST]) {
        return;
    }
    let project = Project::new();
    let test = "import pytest\n@pytest.mark.parametrize('kind', ['Overflow'])\n\
        def test_named(kind):\n    '''Documented'''\n    print('    printed')\n    \
        with pytest.raises(TypeError):\n        pass\n";
    project.write("test_filed.py", test);
    let listing = "'TypeError|Overflow|test_named|Documented|filed|raises'";
    for options in ["", "-vl --tb=native", "--no-summary --tb=no"] {
        project.write("pytest.ini", format!("[pytest]\naddopts = {options}\n"));
        let check = |pattern| run(&project, &format!("test_filed.py --match-pattern {pattern}"));
        check(listing).is("inconclusive", "does not match");
        check("'(?s)DID NOT RAISE.*TypeError.*printed'").is("supported", "predicted output");
    }
}

#[test]
fn a_failed_subtest_is_a_failure() {
    if lacks(&[PYTEST]) {
        return;
    }
    let project = fixed(
        "import unittest\nclass T(unittest.TestCase):\n    def test_add(self):\n        \
         with self.subTest(a=1): self.assertEqual(calc.add(1, 2), 3)\n",
    );
    project.write("pytest.ini", "[pytest]\naddopts = --no-summary\n");
    prove(&project, "--match-pattern '-1 != 3'").is("supported", "passes now");
}

#[test]
fn the_very_tests_that_failed_must_pass_now() {
    if lacks(&[PYTEST]) {
        return;
    }
    let is_fixed = "calc.add(1, 2) == 3";
    for mark in [format!("skipif({is_fixed}, reason='')"), format!("xfail({is_fixed}, reason='')")]
    {
        let project =
            fixed(&format!("def test_other(): pass\n@pytest.mark.{mark}\ndef test_add(): 1 / 0\n"));
        prove(&project, "").is("inconclusive", "test_a.py::test_add is now skipped");
    }
    let project = fixed(&format!("def test_other(): pass\n{TEST}"));
    project.write("calc.py", BUG).write("pytest.ini", "[pytest]\naddopts = -k other\n");
    prove(&project, "").is("inconclusive", "test_add is now skipped");
}

#[test]
fn luck_is_no_fix() {
    if lacks(&[PYTEST]) {
        return;
    }
    let project = fixed(
        "def test_a():\n    path = os.path.expanduser('~/runs')\n    open(path, 'a').write('x')\n    \
         assert os.path.getsize(path) % 2\n",
    );
    let report = prove(&project, "").is("inconclusive", "flaky").clone();
    assert_eq!(report["evidence"].as_array().unwrap().len(), 3);
    project.write("calc.py", BUG);
    std::fs::remove_file(project.home.join("runs")).unwrap();
    prove(&project, "").is("inconclusive", "no fix to credit");
}

#[test]
fn lacking_a_new_helper_is_no_bug_unless_a_pattern_says_so() {
    if lacks(&[PYTEST]) {
        return;
    }
    let project = fixed("def test_a(): assert calc.twice(1) == 2\n");
    project.write("calc.py", format!("{BUG}def twice(a): return 2 * a\n"));
    prove(&project, "").is("inconclusive", "`twice`, which that code lacks");
    prove(&project, "--match-pattern AttributeError").is("supported", "passes now");

    project.write("calc.py", "def twice(a): return 2 * a.rael\n").commit("With a typing mistake");
    project.write("calc.py", "def twice(a): return 2 * a.real\n");
    prove(&project, "").is("supported", "passes now");
}

#[test]
fn a_test_does_not_write_to_installed_packages() {
    if lacks(&[PYTEST]) {
        return;
    }
    let project = fixed(&format!("open('vendor/build/a.txt', 'r+').write('new')\n{TEST}"));
    project.write(".git/info/exclude", "vendor/\n").write("vendor/build/a.txt", "old");
    prove(&project, "").is("supported", "passes now");
    assert_eq!(project.read("vendor/build/a.txt"), "old");
}

#[test]
fn a_fix_is_proved_in_a_reftable_repository() {
    let Some(project) = Project::reftable_repository().filter(|_| !lacks(&[PYTEST])) else {
        return;
    };
    project.write("calc.py", BUG).commit("With the bug");
    project.write("calc.py", FIX).write("test_a.py", format!("import calc\n{TEST}"));
    prove(&project, "").is("supported", "passes now");
}

#[test]
fn go_tests_end_in_many_ways() {
    if lacks(&[GO]) {
        return;
    }
    let project = Project::new();
    project.write("go.mod", "module calc\ngo 1.18\n").write(
        "a_test.go",
        r#"package a
import ("fmt"; "log"; "testing")
func TestSkips(t *testing.T) { t.Run("a", func(t *testing.T) { t.Run("b", func(t *testing.T) { t.Skip() }) }) }
func TestPrints(t *testing.T) { fmt.Print("no line break") }
func TestPrintsAndFails(t *testing.T) { fmt.Print("boom"); t.Fail() }
func TestExits(t *testing.T) { log.Fatal("boom") }
func TestNamed_boom(t *testing.T) { panic("other") }
"#,
    );
    for (test, verdict, reason) in [
        ("Skips", "inconclusive", "skipped"),
        ("Prints", "refuted", "passed"),
        ("PrintsAndFails", "supported", "failed"),
        ("Exits", "supported", "failed"),
        ("Named_boom", "inconclusive", "does not match"),
    ] {
        run(&project, &format!("a_test.go::Test{test} --match-pattern boom")).is(verdict, reason);
    }
}

#[test]
fn node_tests_end_in_many_ways() {
    if lacks(&[NODE]) {
        return;
    }
    let project = Project::new();
    for (path, test, verdict, reason) in [
        ("app/[id]/(a).test.js", "'a', () => { throw Error('boom') }", "supported", "failed"),
        (
            "boom.test.js",
            "'boom', () => assert.throws(() => {}, {name: 'boom'})",
            "inconclusive",
            "does not match",
        ),
        (
            "todo.test.js",
            "'a', {todo: true}, () => { throw Error('boom') }",
            "inconclusive",
            "skipped",
        ),
        ("skips.test.js", "'a', t => t.test('b', {skip: true})", "inconclusive", "skipped"),
    ] {
        project.write(
            path,
            format!("const assert = require('assert')\nrequire('node:test')({test})\n"),
        );
        run(&project, &format!("'{path}' --match-pattern boom")).is(verdict, reason);
    }
    // Node.js before 24.14 ignores the option, and the test then fails.
    project.write(
        "a.test.js",
        "require('node:test')('a', {expectFailure: true}, () => { throw Error() })",
    );
    run(&project, "a.test.js --match-pattern boom").is("inconclusive", "");
}

#[test]
fn a_cargo_pattern_does_not_see_names_or_warnings() {
    let project = Project::new();
    project.write("Cargo.toml", "[package]\nname = 'calc'\nedition = '2021'\n").write(
        "src/lib.rs",
        "#[test] fn boom() { let unused = \"boom\"; panic!(\"{}\", 7 * 191) }",
    );
    run(&project, "src/lib.rs --match-pattern boom").is("inconclusive", "does not match");
    run(&project, "src/lib.rs --match-pattern 1337").is("supported", "failed");
}
