//! The tools that check code, one row each. `fixtures/runs` has a pass and a failure of every one.

use regex::{Captures, Regex, RegexBuilder};

use super::CheckKind::{self, Build, Lint, Tests, Types};
use super::wrappers::after_opening;

/// The patterns are matched against output without colours and without a task runner's prefixes.
pub struct CheckRunner {
    /// The words that start it.
    pub commands: &'static [&'static str],
    pub kind: CheckKind,
    /// What else a pass shows, as a compiler checks the types.
    pub implies: &'static [CheckKind],
    /// Output with none of these matches no pattern, which then need not be compiled. One that
    /// begins with a space must follow a digit.
    pub hints: &'static [&'static str],
    pub failed: &'static str,
    /// It could not start, as when a path is mistyped. That is no failure of the code.
    pub broken: &'static str,
    /// A summary of the whole run, which a failure would have changed.
    pub passed: &'static str,
    /// A pass of one part, such as a package. A filter may have cut off the failure of another.
    pub partly_passed: &'static str,
    /// What `grep` must let through for a failure to show beside `partly_passed`.
    pub failure_word: &'static str,
    /// A failure shows at the very end, so that `tail` keeps it.
    pub ends_with_failure: bool,
    /// No test ran, unless a pass shows too.
    pub empty: &'static str,
    /// For a summary that counts skipped tests among those that ran: all tests, then the skipped.
    pub skipped_of: &'static str,
}

impl CheckRunner {
    pub fn shows(&self, pattern: &str, output: &str) -> bool {
        let is_there = |hint: &&str| match hint.starts_with(' ') {
            true => output
                .match_indices(hint)
                .any(|(at, _)| output[..at].ends_with(|c: char| c.is_ascii_digit())),
            false => output.contains(hint),
        };
        !pattern.is_empty() && self.hints.iter().any(is_there) && compile(pattern).is_match(output)
    }

    pub fn has_skipped_all(&self, output: &str) -> bool {
        self.shows(self.skipped_of, output) && {
            let (pattern, passes) = (compile(self.skipped_of), [self.passed, self.partly_passed]);
            let rest =
                pattern.replace_all(output, |counts: &Captures| match counts[1] == counts[2] {
                    true => String::new(),
                    false => counts[0].to_owned(),
                });
            rest.len() < output.len() && !passes.iter().any(|pass| self.shows(pass, &rest))
        }
    }

    /// A test may print the summary of a run that it started, and the runner's own comes last.
    pub fn passes_after_failure(&self, output: &str) -> bool {
        let last = |pattern| compile(pattern).find_iter(output).last();
        last(self.passed).zip(last(self.failed)).is_some_and(|(pass, it)| pass.start() > it.end())
    }
}

/// The index of the row that a command starts, and the arguments that it gives.
pub fn runner_of(words: &[String]) -> Option<(usize, &[String])> {
    let arguments = |row: &CheckRunner| row.commands.iter().find_map(|it| after_opening(words, it));
    RUNNERS.iter().enumerate().find_map(|(at, row)| Some((at, arguments(row)?)))
}

fn compile(pattern: &str) -> Regex {
    RegexBuilder::new(pattern).multi_line(true).build().expect("the pattern is valid")
}

const TESTS: CheckRunner = CheckRunner {
    commands: &[],
    kind: Tests,
    implies: &[],
    hints: &[],
    failed: "",
    broken: "",
    passed: "",
    partly_passed: "",
    failure_word: "",
    ends_with_failure: true,
    empty: "",
    skipped_of: "",
};
const COMPILED_TESTS: CheckRunner = CheckRunner { implies: &[Build, Types], ..TESTS };
const LINT: CheckRunner = CheckRunner { kind: Lint, ..TESTS };
const TYPES: CheckRunner = CheckRunner { kind: Types, ..TESTS };
const COMPILER: CheckRunner = CheckRunner { kind: Build, implies: &[Types], ..TESTS };

pub static RUNNERS: &[CheckRunner] = &[
    CheckRunner {
        commands: &["go test", "gotestsum"],
        hints: &["ok  ", "ok \t", "FAIL", "--- PASS", "DONE ", "[no test"],
        failed: r"^ *--- FAIL: \S|^FAIL[ \t]+\S+[ \t]+([0-9.]+s|\[build failed\])|^(ok |\? |===|---) (?s:.)*^FAIL$|^DONE [0-9]+ tests.* [0-9]+ (failure|error)",
        broken: r"^FAIL\s.*\[setup failed\]$",
        passed: r"^DONE [1-9][0-9]* tests(, [0-9]+ skipped)? in ",
        partly_passed: r"^ok [ \t]+\S+[ \t]+([0-9.]+s|\(cached\))([ \t]+coverage: .*)?$|^--- PASS: \S",
        failure_word: "FAIL",
        empty: r"\[no tests to run\]$|\[no test files\]$",
        skipped_of: r"^DONE ([0-9]+) tests, ([0-9]+) skipped in ",
        ..COMPILED_TESTS
    },
    CheckRunner {
        commands: &["cargo test", "cargo t"],
        hints: &["test result: ", "error: test failed"],
        failed: r"^test result: FAILED\. |^error: test failed, to rerun",
        partly_passed: r"^test result: ok\. [1-9]",
        failure_word: "test result: FAILED.",
        empty: r"^test result: ok\. 0 passed",
        ..COMPILED_TESTS
    },
    CheckRunner {
        commands: &["cargo nextest run"],
        hints: &["Summary ["],
        failed: r"^ *Summary \[.* run: .* [1-9][0-9]* (failed|timed out)",
        passed: r"^ *Summary \[.*\] [1-9][0-9]* tests? run: [0-9]+ passed",
        ..COMPILED_TESTS
    },
    CheckRunner {
        commands: &["pytest", "py.test"],
        hints: &[
            " passed",
            " failed",
            " error",
            " skipped",
            " deselected",
            "xfailed",
            "no tests ran",
        ],
        failed: r"^(=+ )?([0-9]+ [a-z ]+, )*[1-9][0-9]* (failed|errors?)(, [0-9]+ [a-z ]+)* in [0-9.]+ ?s",
        broken: r"^!+ KeyboardInterrupt !+$",
        passed: r"^(=+ )?[1-9][0-9]* passed(, [0-9]+ [a-z ]+)* in [0-9.]+ ?s",
        empty: r"^(=+ )?([0-9]+ (skipped|deselected|xfailed).*|no tests ran) in [0-9.]+ ?s",
        ..TESTS
    },
    CheckRunner {
        commands: &["unittest"],
        hints: &[" test in ", " tests in ", "FAILED ("],
        failed: r"^FAILED \((failures|errors|unexpected successes)=[0-9]",
        passed: r"^Ran [1-9][0-9]* tests? in [0-9.]+s\n+OK( \(.*\))?$",
        empty: r"^Ran 0 tests in ",
        skipped_of: r"^Ran ([0-9]+) tests? in .*\n+OK \(skipped=([0-9]+)\)$",
        ..TESTS
    },
    CheckRunner {
        commands: &["jest"],
        hints: &["Tests: ", "Test Suites: ", "No tests found"],
        failed: r"^Test(s| Suites): +[1-9][0-9]* failed",
        passed: r"^Test Suites: +([0-9]+ skipped, )?[1-9][0-9]* passed",
        partly_passed: r"^Tests: +([0-9]+ (skipped|todo), )*[1-9][0-9]* passed",
        failure_word: "Tests: 1 failed",
        ends_with_failure: false,
        empty: r"^No tests found|^Tests: +([0-9]+ (skipped|todo), )+[0-9]+ total$",
        ..TESTS
    },
    CheckRunner {
        commands: &["vitest run", "vitest"],
        hints: &["Tests  ", "Test Files  ", "No test files found"],
        failed: r"^ *(Test Files|Tests)  +[1-9][0-9]* failed|^ +Errors  +[1-9][0-9]* errors?$",
        passed: r"^ *Test Files  +[1-9][0-9]* passed",
        partly_passed: r"^ *Tests  +[1-9][0-9]* passed",
        failure_word: "      Tests  1 failed",
        ends_with_failure: false,
        empty: r"^No test files found|^ *Test Files  +[0-9]+ skipped",
        ..TESTS
    },
    CheckRunner {
        commands: &["mocha"],
        hints: &[" passing", " failing"],
        failed: r"^ +[1-9][0-9]* failing$",
        partly_passed: r"^ *[1-9][0-9]* passing \([0-9]+m?[sm]\)$",
        failure_word: "  1 failing",
        empty: r"^ *0 passing \(",
        ..TESTS
    },
    CheckRunner {
        commands: &["bun test"],
        hints: &[" pass\n", " fail\n"],
        failed: r"^ ?[1-9][0-9]* fail$|^ ?0 fail\n [1-9][0-9]* errors?$",
        passed: r"^ ?0 fail$",
        empty: r"^ ?0 pass$",
        ..TESTS
    },
    CheckRunner {
        commands: &["node --test", "tsx --test"],
        hints: &["# fail ", "ℹ fail "],
        failed: r"^(#|ℹ) (fail|cancelled) [1-9][0-9]*$",
        passed: r"^(#|ℹ) fail 0$",
        empty: r"^(#|ℹ) pass 0$",
        ..TESTS
    },
    CheckRunner {
        commands: &["ava"],
        hints: &["test passed", "tests passed", "test failed", "tests failed"],
        failed: r"^  [1-9][0-9]* tests? failed$",
        passed: r"^  ─\n\n  [1-9][0-9]* tests? passed$",
        ..TESTS
    },
    CheckRunner {
        commands: &["playwright test"],
        hints: &[" passed (", " failed\n"],
        failed: r"^  [1-9][0-9]* failed\n    \S",
        partly_passed: r"^ *[1-9][0-9]* passed \([0-9.]+m?[smh]\)$",
        failure_word: "  1 failed",
        ends_with_failure: false,
        ..TESTS
    },
    CheckRunner {
        commands: &["deno test"],
        hints: &[" passed"],
        failed: r"^FAILED \| [0-9]+ passed",
        passed: r"^ok \| [1-9][0-9]* passed.* \| 0 failed",
        ..TESTS
    },
    // Maven and Gradle are started as task runners, by the name of a goal.
    CheckRunner {
        hints: &["Tests run: ", "Tests are skipped", "No tests to run"],
        failed: r"^(\[ERROR\] )?Tests run: [0-9]+, Failures: ([1-9]|0, Errors: [1-9])",
        partly_passed: r"^(\[(INFO|WARNING)\] )?Tests run: [1-9][0-9]*, Failures: 0, Errors: 0, Skipped: [0-9]+$",
        failure_word: "[ERROR] Tests run: 1, Failures: 1",
        empty: r"Tests run: 0, |^\[INFO\] (Tests are skipped|No tests to run)\.$",
        skipped_of: r"Tests run: ([0-9]+), Failures: 0, Errors: 0, Skipped: ([0-9]+)$",
        ..COMPILED_TESTS
    },
    CheckRunner {
        hints: &["completed, ", "failing tests", "BUILD SUCCESSFUL", "NO-SOURCE"],
        failed: r"^[0-9]+ tests? completed, [1-9][0-9]* failed|^> There were failing tests",
        passed: r"^> Task \S*:test( UP-TO-DATE| FROM-CACHE)?$(?s:.)*^BUILD SUCCESSFUL in ",
        empty: r"^> Task :test NO-SOURCE$",
        ..COMPILED_TESTS
    },
    CheckRunner {
        commands: &["dotnet test"],
        hints: &["Failed:", "Test summary: "],
        failed: r"^Failed! +- Failed: +[1-9]|^Test summary: total: [0-9]+, failed: [1-9]",
        passed: r"^Test summary: total: [1-9][0-9]*, failed: 0,",
        partly_passed: r"^Passed! +- Failed: +0, Passed: +[1-9]",
        empty: r"^(Passed|Skipped)! +- Failed: +0, Passed: +0,",
        skipped_of: r"^Test summary: total: ([0-9]+), failed: 0, succeeded: 0, skipped: ([0-9]+)",
        failure_word: "Failed!  - Failed:     1, Passed:",
        ends_with_failure: false,
        ..COMPILED_TESTS
    },
    CheckRunner {
        commands: &["phpunit", "pest", "php artisan test"],
        hints: &["OK (", "OK, but", "Assertions: ", "No tests executed"],
        failed: r"^Tests: [0-9]+, Assertions: [0-9]+, (Errors|Failures): [1-9]",
        passed: r"^OK \([1-9][0-9]* tests?, |^OK, but .*\nTests: [1-9]",
        empty: r"^No tests executed!",
        skipped_of: r"^Tests: ([0-9]+), Assertions: 0, (?:Skipped|Incomplete): ([0-9]+)",
        ..TESTS
    },
    CheckRunner {
        commands: &["rspec"],
        hints: &[" example, ", " examples, "],
        failed: r"^[0-9]+ examples?, ([1-9][0-9]* failures?|.* errors? occurred outside)",
        passed: r"^[1-9][0-9]* examples?, 0 failures",
        empty: r"^0 examples, ",
        skipped_of: r"^([0-9]+) examples?, 0 failures, ([0-9]+) pending",
        ..TESTS
    },
    CheckRunner {
        commands: &["rails test"],
        hints: &[" assertions, "],
        failed: r"^[0-9]+ (runs|tests), [0-9]+ assertions, ([1-9]|0 failures, [1-9])",
        passed: r"^[1-9][0-9]* (runs|tests), [0-9]+ assertions, 0 failures, 0 errors",
        empty: r"^0 (runs|tests), ",
        skipped_of: r"^([0-9]+) (?:runs|tests), 0 assertions, 0 failures, 0 errors, ([0-9]+) skips",
        ..TESTS
    },
    CheckRunner {
        commands: &["ctest"],
        hints: &["% tests passed", "tests FAILED:", "No tests were found"],
        failed: r"^[0-9]+% tests passed, [1-9]|^The following tests FAILED:$",
        passed: r"^100% tests passed(, 0 tests failed)? out of [1-9]",
        empty: r"^No tests were found",
        ..TESTS
    },
    // GoogleTest's programs have names of the project's own.
    CheckRunner {
        hints: &["[  PASSED  ]", "FAILED TEST", "[  FAILED  ]"],
        failed: r"^\[  FAILED  \] [1-9][0-9]* tests?, listed|^ *[1-9][0-9]* FAILED TESTS?$",
        partly_passed: r"^\[  PASSED  \] [1-9][0-9]* tests?\.$",
        failure_word: "[  FAILED  ] 1 test, listed below:",
        empty: r"^\[  PASSED  \] 0 tests",
        ..TESTS
    },
    CheckRunner {
        commands: &["swift test"],
        hints: &["Executed ", "Test run with "],
        failed: r"^\s*Executed [0-9]+ tests?, with ([0-9]+ tests? skipped and )?[1-9][0-9]* failure|Test run with [0-9]+ tests? .*failed after ",
        partly_passed: r"^\s*Executed [1-9][0-9]* tests?, with ([0-9]+ tests? skipped and )?0 failures|Test run with [1-9][0-9]* tests? .*passed after ",
        failure_word: "Executed 1 test, with 1 failure",
        empty: r"^\s*Executed 0 tests",
        skipped_of: r"Executed ([0-9]+) tests?, with ([0-9]+) tests? skipped and 0 failures",
        ..COMPILED_TESTS
    },
    CheckRunner {
        commands: &["tsc", "vue-tsc", "tsgo"],
        hints: &["error TS"],
        failed: r"^\S.*(\([0-9]+,[0-9]+\):|:[0-9]+:[0-9]+ -) error TS[0-9]+: ",
        ..TYPES
    },
    CheckRunner {
        commands: &["mypy"],
        hints: &["Success: no", " error"],
        failed: r"^Found [1-9][0-9]* errors? in [0-9]+ files? \(",
        passed: r"^Success: no issues found in [1-9]",
        ..TYPES
    },
    CheckRunner {
        commands: &["pyright", "basedpyright"],
        hints: &[" information", " note"],
        failed: r"^[1-9][0-9]* errors?, [0-9]+ warnings?, [0-9]+ (information|note)",
        passed: r"^0 errors, [0-9]+ warnings?, [0-9]+ (information|note)",
        ..TYPES
    },
    CheckRunner {
        commands: &["biome check", "biome lint", "biome ci"],
        hints: &[" file in ", " files in "],
        failed: r"^Checked [0-9]+ files? in .*\nFound [1-9][0-9]* errors?\.$",
        partly_passed: r"^Checked [1-9][0-9]* files? in ",
        failure_word: "Found 1 error.",
        ..LINT
    },
    CheckRunner {
        commands: &["ruff check"],
        hints: &["All checks passed!", " error"],
        failed: r"^Found [1-9][0-9]* errors?(\.| \([0-9]+ fixed, [1-9][0-9]* remaining\)\.)$",
        passed: r"^All checks passed!$|^Found [0-9]+ errors? \([0-9]+ fixed, 0 remaining\)\.$",
        ..LINT
    },
    CheckRunner {
        commands: &["eslint", "next lint"],
        hints: &[" problem", "No ESLint"],
        failed: r"^✖ [0-9]+ problems? \([1-9][0-9]* errors?, |^ESLint found too many warnings",
        passed: r"^✖ [0-9]+ problems? \(0 errors, |^✔ No ESLint warnings or errors$",
        ..LINT
    },
    CheckRunner {
        commands: &["golangci-lint run"],
        hints: &[" issues"],
        failed: r"^[1-9][0-9]* issues:$",
        passed: r"^0 issues\.$",
        ..LINT
    },
    CheckRunner {
        commands: &["cargo clippy"],
        implies: &[Build, Types],
        hints: &["rust-clippy"],
        failed: r"rust-clippy/(?s:.)*^error: could not compile ",
        ..LINT
    },
    CheckRunner { commands: &["go vet"], implies: &[Build, Types], ..LINT },
    CheckRunner {
        commands: &["go build"],
        hints: &[".go:"],
        failed: r"^# \S+\n\S+\.go:[0-9]+:[0-9]+: ",
        ..COMPILER
    },
    CheckRunner {
        commands: &["cargo build", "cargo check"],
        hints: &["error[E"],
        failed: r"^error\[E[0-9]+\]: (?s:.)*^error: could not compile ",
        ..COMPILER
    },
    // These are known by their exit status, or by printing no complaint.
    CheckRunner { commands: &["dotnet build", "swift build", "cmake --build"], ..COMPILER },
    CheckRunner {
        commands: &["vite build", "next build", "astro build", "tsup"],
        kind: Build,
        ..TESTS
    },
    CheckRunner { commands: &["deno check", "svelte-check", "ty check", "phpstan"], ..TYPES },
    CheckRunner {
        commands: &[
            "flake8",
            "pylint",
            "oxlint",
            "deno lint",
            "stylelint",
            "rubocop",
            "staticcheck",
            "shellcheck",
            "swiftlint",
            "ktlint",
            "phpcs",
            "actionlint",
        ],
        ..LINT
    },
    CheckRunner {
        commands: &["tox", "mix test", "dart test", "flutter test", "bazel test", "bats"],
        ..TESTS
    },
];
