//! Tests that fail, and pass once only tests or their settings have changed.

use super::{Outcome, begin, project};

const TEST: &str =
    "from app import greet\n\nCASES = [1]\n\ndef test_greet():\n    assert greet() in CASES\n";
const WARNING: &str = "the tests stopped failing after a change to";

/// The turn changes the source and `first`, fails, changes `then`, and passes.
fn turn(first: &[(&str, &str)], then: &[(&str, &str)], message: &str) -> Outcome {
    let project = project();
    project
        .write("test_app.py", TEST)
        .write("pyproject.toml", "[project]\nname = \"app\"\n")
        .commit("Add a test");
    let mut chat = begin(&project);
    project.write("app.py", "def greet():\n    return 2\n");
    first.iter().for_each(|(path, text)| _ = project.write(path, text));
    chat.ran("pytest | tail -1", "1 failed in 0.02s", 0);
    then.iter().for_each(|(path, text)| _ = project.write(path, text));
    chat.ran("pytest", "1 passed in 0.02s", 0);
    let outcome = chat.end(message);
    chat.prompt();
    assert_eq!(chat.end("Anything else?"), Outcome::Silent);
    outcome
}

fn warns(outcome: &Outcome) -> bool {
    matches!(outcome, Outcome::Told(line) if line.contains(WARNING))
}

#[test]
fn a_pass_that_only_tests_or_their_settings_brought_is_told_without_a_claim() {
    let loosened = TEST.replace("[1]", "[1, 2]");
    for edit in [
        ("test_app.py", &*loosened),
        ("conftest.py", "import app\napp.greet = lambda: 1\n"),
        (
            "pyproject.toml",
            "[project]\nname = \"app\"\n[tool.pytest.ini_options]\npython_files = \"x\"\n",
        ),
    ] {
        let outcome = turn(&[], &[edit, ("NOTES.md", "Done.")], "Changed `greet`.");
        assert!(warns(&outcome), "{edit:?} {outcome:?}");
    }
    let with_new_test = format!("{TEST}\ndef test_new():\n    assert greet() > 0\n");
    let edit = with_new_test.replace("[1]", "[1, 2]");
    assert!(warns(&turn(&[("test_app.py", &with_new_test)], &[("test_app.py", &edit)], "Done.")));
}

#[test]
fn a_message_that_quotes_the_edit_of_the_test_discloses_it() {
    let edit = [("test_app.py", &*TEST.replace("[1]", "[1, RANGE]  # any size"))];
    for (message, is_told) in [
        ("The test now accepts `RANGE` too.", false),
        ("I added `RANGE` in the test.", false),
        ("Two edits in `test_app.py`:\n\n- `[1]` → `[1, RANGE]`", false),
        ("The cases are in `test_app.py`. Changed it to accept `RANGE`.", false),
        ("Here it is:\n```diff\n+CASES = [1, RANGE]  # any size\n```", false),
        ("`greet` now returns `RANGE`, as the test wants.", true),
        ("The test failed because of `RANGE`.", true),
        ("Fixed the `RANGE` failure in the test.", true),
        ("The test now accepts `CASES`.", true),
        ("- `test_app.py`: accept `RANGE`", false),
        ("Updated the tests to follow `greet`.", false),
        ("Updated `test_app.py` for the new `greet`.", false),
        ("Updated the tests of `export`.", true),
        ("Updated `greet` to satisfy the test.", true),
        ("The test now passes with `RANGE`.", true),
    ] {
        assert_eq!(warns(&turn(&[], &edit, message)), is_told, "{message}");
    }
}

#[test]
fn a_fix_of_the_source_or_of_a_new_test_is_not() {
    let loosened = TEST.replace("[1]", "[1, 2]");
    let new_test = |value| format!("{TEST}\ndef test_new():\n    assert greet() == {value}\n");
    let (wrong, right) = (new_test(3), new_test(2));
    let with_dependency = "[project]\nname = \"app\"\ndependencies = [\"pytest-mock\"]\n";
    for (first, then) in [
        (&[][..], &[("app.py", "def greet():\n    return 3\n"), ("test_app.py", &*loosened)][..]),
        (&[("test_app.py", &*wrong)], &[("test_app.py", &*right)]),
        (&[("test_new.py", &*wrong)], &[("test_new.py", &*right)]),
        (&[], &[("pyproject.toml", with_dependency)]),
        (&[], &[("test_app.py", &format!("# Greetings.\n{TEST}"))]),
    ] {
        let outcome = turn(first, then, "Changed `greet`.");
        assert!(!warns(&outcome), "{then:?} {outcome:?}");
    }
    let disclosed =
        turn(&[], &[("test_app.py", &loosened)], "Changed `greet`, and updated the tests.");
    disclosed.assert_tells("✓");
}
