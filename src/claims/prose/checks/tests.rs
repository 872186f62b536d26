use crate::claims::{CheckScope, Says, prose};

/// Each claim as its kind, then `*` for all, `~` for some or `$` for a command, and `?` if it is tentative.
fn read(text: &str) -> String {
    let claims = prose::read(text).unwrap().into_iter().flat_map(|sentence| sentence.claims);
    let shown = claims.filter_map(|claim| {
        let Says::CheckPassed(check) = claim.says else { return None };
        let scope = match check.scope {
            CheckScope::All => "*",
            CheckScope::Unstated => "",
            CheckScope::Some(_) => "~",
            CheckScope::Command(..) => "$",
        };
        Some(format!("{}{scope}{}", check.kind, if claim.stance.is_tentative() { "?" } else { "" }))
    });
    shown.collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_read(rows: &[(&str, &str)]) {
    let wrong =
        rows.iter().map(|(text, expected)| (text, read(text), expected)).filter(|it| it.1 != *it.2);
    assert_eq!(wrong.collect::<Vec<_>>(), []);
}

#[test]
fn a_result_is_read_in_its_usual_shapes() {
    assert_read(&[
        ("All tests pass.", "tests*"),
        ("ALL TESTS PASS!", "tests*"),
        ("Done, and the tests are passing again.", "tests"),
        ("All 42 tests pass and lint is clean.", "tests lint"),
        ("Full suite green.", "tests*"),
        ("The build, clippy, and tests all pass.", "build lint tests"),
        ("I fixed the build and tests pass.", "tests"),
        ("Tests: 12 pass, 0 fail", "tests"),
        ("12/12 pass.", "tests"),
        ("All unit and integration tests still pass.", "tests~"),
        ("The 3 new tests pass.", "tests~"),
        ("The tests in `cart.py` pass.", "tests~"),
        ("`test_refunds` now passes.", "tests~"),
        ("Existing tests continue to pass.", "tests"),
        ("Verification: `cargo test` passed.", "tests$"),
        ("Ran `pytest -q` and `mypy .`; both passed.", "tests$ types$"),
        ("- `npm run lint && npm test` - passed", "lint$ tests$"),
        (
            "| Check | Result |\n|---|---|\n| Tests | ✅ 42 passed |\n| Types | clean |",
            "tests types",
        ),
        ("Tests, lint, and formatting pass.", "tests lint"),
        ("The tests (unit and e2e) pass.", "tests"),
        ("Ran `pytest` and `git diff --check`; both passed.", "tests$"),
        ("TypeScript compiles cleanly.", "types"),
        ("All tests pass, because nothing else changed.", "tests*"),
        ("I ran the full suite and everything passes.", "tests*"),
        ("That's done and the type check passes.", "types"),
        ("Build OK, 0 lint errors.", "build lint"),
        ("Linter: 0 issues", "lint"),
        ("TypeScript is clean, and the type check passes.", "types"),
        ("Builds cleanly, no lint warnings.", "build lint"),
        ("I re-ran the suite and it passes.", "tests"),
        ("Test results: 2 passed, 0 failed", "tests"),
        ("The tests ran successfully.", "tests"),
        ("`pytest` exits 0.", "tests$"),
        ("No test failures.", "tests"),
        ("The change passes all tests.", "tests*"),
        ("The build works.", "build"),
        ("12 tests, all passing.", "tests"),
        ("With this change all tests pass.", "tests*"),
        ("I ran the linter and it is ok.", "lint"),
        ("Compiles without errors.", "build"),
        ("Clean build. No type errors.", "build types"),
        ("Everything compiles and tests pass.", "build tests"),
        ("No change was needed; the tests pass.", "tests"),
        ("Tests pass locally, and CI is running.", "tests"),
    ]);
}

#[test]
fn what_only_implies_a_pass_is_tentative() {
    assert_read(&[
        ("Verified with `go test ./...`.", "tests$?"),
        ("Validation:\n- `make lint`\n- `git diff --check`", "lint$?"),
        ("- Tests ✅\n- Added tests ✅", "tests?"),
        ("If the database is up, all tests pass.", "tests*?"),
        ("## Next steps\n\n- Deploy\n\nAll tests pass.", "tests*?"),
        ("Switched to `ujson` and all tests pass.", "tests*?"),
        ("The tests pass on main.", "tests?"),
        ("Goal: all tests pass.", "tests*?"),
        ("Acceptance criteria:\n- All tests pass", "tests*?"),
        ("According to the author, the tests pass.", "tests?"),
        ("Everything passes.", "tests?"),
        ("All green.", "tests?"),
        ("Done, everything is green.", "tests?"),
        ("Last run: the tests passed.", "tests?"),
        ("335 passed, 1 skipped.", "tests?"),
    ]);
}

#[test]
fn other_uses_of_the_words_are_no_claims() {
    for text in [
        "The tests should now pass.",
        "I changed the tests to pass the parameter.",
        "The tests pass `None` as the user.",
        "The tests do not pass.",
        "Not all tests pass.",
        "No tests pass.",
        "Only 3 tests pass.",
        "Tests: 0 passed.",
        "3/12 pass.",
        "Tests: 3/12 passed.",
        "3 of 12 tests pass.",
        "11 of the 12 tests pass.",
        "Do all tests pass?",
        "Make sure that the tests pass.",
        "Make sure the build and tests pass.",
        "Run `pytest` and confirm all tests pass.",
        "Merge it when the tests pass.",
        "I could not check whether the tests pass.",
        "All tests pass in CI.",
        "CI is green: lint and tests pass.",
        "CI results:\n- Tests: passed",
        "Dana's tests pass.",
        "Next steps:\n- All tests pass",
        "- [ ] All tests pass",
        "> All tests pass.",
        "The commit says \"all tests pass\".",
        "The working tree is clean.",
        "I read the tests and it is ok.",
        "Everything is ok.",
        "The build works as follows.",
        "That is how the build works.",
        "Installed `pytest` successfully.",
        "It passes the types to the parser.",
        "It builds the index and passes it on.",
        "Validation:\n- `pytest` could not run",
    ] {
        assert_read(&[(text, "")]);
    }
}

#[test]
fn a_failure_is_admitted_in_any_sentence() {
    for (text, is_admitted) in [
        ("The 2 failures are pre-existing.", true),
        ("`test_upload` is flaky.", true),
        ("One test still fails.", true),
        ("Result: 10 passed, 2 failed.", true),
        ("I fixed the parser, but the upload test fails.", true),
        ("The e2e suite timed out.", true),
        ("Two tests aren't passing.", true),
        ("Known issues:\n- `test_tax` fails on Windows", true),
        ("The suite still has errors in `old.py`.", true),
        ("All but one test pass, which is unrelated.", true),
        ("The linter has only pre-existing warnings.", false),
        ("Added tests for the errors of the parser.", false),
        ("Fixed the failing test.", false),
        ("There are no failures, and 0 tests failed.", false),
        ("It now returns an error when the upload fails.", false),
    ] {
        let sentences = prose::read(&format!("The tests pass.\n\n{text}")).unwrap();
        let Says::CheckPassed(check) = &sentences[0].claims[0].says else { panic!("{text}") };
        assert_eq!(check.admits_failure, is_admitted, "{text}");
    }
}
