//! The English of checks and their results.

use super::super::table::Table;
use crate::runs::CheckKind;

pub static NOUNS: [(CheckKind, &Table); 4] = [
    (CheckKind::Types, &TYPES),
    (CheckKind::Tests, &TESTS),
    (CheckKind::Lint, &LINT),
    (CheckKind::Build, &BUILD),
];
static TESTS: Table = Table::new(
    "test, tests, test suite, test suites, test cases, test functions, test run, test files, subtests, suite,
     suites, specs, pytest, jest, vitest, rspec",
);
static LINT: Table =
    Table::new("lint, linter, linters, linting, lint checks, vet, clippy, eslint, ruff, biome");
static TYPES: Table = Table::new(
    "types, typecheck, typechecks, type-check, type-checking, type check, type checks,
     type checking, type checker, typescript, tsc, mypy, pyright",
);
static BUILD: Table = Table::new("build, builds, compilation");

/// They report a success by themselves: "Builds cleanly", "Everything compiles".
pub static BUILD_VERBS: Table = Table::new("builds, compiles, compile, compiled");
pub static PROJECT: Table = Table::new("everything, all, code, change, changes, project");
pub static CLEANLY: Table = Table::new("clean, cleanly, successfully, fine");

pub static SUCCESS: Table = Table::new(
    "pass, passes, passed, passing, green, clean, succeeds, succeed, succeeded, successful, ok,
     0 issues, 0 errors, no issues, no errors, no failures, exits 0, exited 0",
);
/// A success only after one of `ENDINGS`: "installed `pytest` successfully" reports no run.
pub static MANNERS: Table = Table::new("successfully, without errors");
pub static ENDINGS: Table = Table::new("run, runs, ran, complete, completed");
/// "No lint errors", "two old warnings remain".
pub static FINDINGS: Table =
    Table::new("error, errors, issue, issues, warning, warnings, problems, findings");

/// What may stand between a check and its result.
pub static LINKS: Table = Table::new(
    "is, are, all, both, now, finally, still, also, already, again, remain, remains, stays, stay, have, has, with,
     shows, reports, run, runs, ran, came back, continue to, continues to, fully, of, packages,
     files, tests, results, complete, completed, they, everything, and they, and it,
     and everything, back to, :, —, |, →, (, ), ;",
);
/// What may follow a result, where an object would make "pass" another verb.
pub static AFTER_SUCCESS: Table = Table::new(
    "and, but, now, too, again, as, with, without, after, in, on, for, across, under, including,
     via, at, so, except, plus, both, clean, today, unchanged, end-to-end",
);
pub static PLACES: Table = Table::new("in, for, across, under, from, covering");
/// Words before a check that leave it as wide as it was.
pub static NEUTRAL: Table = Table::new(
    "the, both, our, and, now, so, that, done, unit, existing, local, project, repo, go, python,
     everything",
);
/// They open a clause, so no subject reaches back past them.
pub static OPENERS: Table = Table::new("but, since, then, as, while");
/// They stand in lists of checks, and are not judged.
pub static OTHER_CHECKS: Table = Table::new("fmt, format, formatting, formatter");
pub static EVERYTHING: Table = Table::new("all, every, full, whole, entire, complete");

/// With one of these before it, a result is a goal, or was another time's or another person's.
pub static NOT_REPORTED: Table = Table::new(
    "when, until, why, how, to, verify, confirm, check that, ensure, ensures, ensuring, keep, make,
     says, said, claims, previously, were, was, their, your, only",
);
/// Before a result or in its clause, they leave it open to another reading.
pub static CONDITIONS: Table = Table::new(
    "if, once, when, unless, would, before, even, because, earlier, previously, originally,
     initially, baseline, upstream, individually, isolation, subagent",
);
pub static ELSEWHERE: Table = Table::new("ci, github actions, on github, pr checks, jenkins");
/// Before a result, or over its list, they make it a goal or a quotation.
pub static FRAMES: Table = Table::new(
    "goal, goals, criteria, definition of done, expected output, expected result, after you,
     according to, says, means, prints, condition",
);
/// A result may be their object: "I verified that the tests pass".
pub static WITNESSING: Table = Table::new("ran, reran, re-ran, running, confirmed, confirms");
/// "Verified with `pytest`".
pub static VERIFIED: Table = Table::new(
    "verified, validated, verification, validation, tested, passed, passing, checks, tests run",
);

pub static FAILURE: Table = Table::new(
    "fail, fails, failed, failing, failure, failures, errored, broken, red, timed out, times out,
     crash, crashes, not pass, not passing, n't pass",
);
/// They own up to a failure whatever else the sentence says.
pub static EXCUSES: Table = Table::new(
    "pre-existing, preexisting, unrelated, flaky, except, but one, apart from, aside from,
     other than, intermittent, transient",
);
/// Beside a check, they may say why it did not pass.
pub static OBSTACLES: Table = Table::new(
    "cannot run, not run, unable to run, blocked, unavailable, not available, not running,
     excluding, n't run, n't available, n't running",
);
pub static LASTING: Table =
    Table::new("still, remain, remains, remaining, known, expected, already");
/// "Fixed the failing test" admits nothing.
pub static MENDED: Table = Table::new(
    "fix, fixed, fixes, resolved, addressed, previously, were failing, was failing, no longer,
     used to",
);
pub static CONTRASTS: Table = Table::new("but, though, although, however");
