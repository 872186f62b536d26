//! The English of checks and their results.

use super::super::table::{NounForms, Table};
use super::super::vocabulary::{EARLIER, EXCEPTIONS, RAN, TEST_NOUNS};
use crate::runs::CheckKind;

pub static NOUNS: [(CheckKind, &Table); 4] = [
    (CheckKind::Types, &TYPES),
    (CheckKind::Tests, &TESTS),
    (CheckKind::Lint, &LINT),
    (CheckKind::Build, &BUILD),
];
static TESTS: Table = Table::inflected(
    NounForms::Both,
    &[&TEST_NOUNS],
    "test run, test file, subtest, suite, spec, pytest, jest, vitest, rspec",
);
static LINT: Table =
    Table::nouns("lint, linter, linting, lint check, vet, clippy, eslint, ruff, biome");
static TYPES: Table = Table::nouns(
    "types, typecheck, type-check, type-checking, type check, type checking, type checker,
     typescript, tsc, mypy, pyright",
);
static BUILD: Table = Table::nouns("build, compilation");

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
pub static FINDINGS: Table = Table::nouns("error, issue, warning, problem, finding");

/// What may stand between a check and its result.
pub static LINKS: Table = Table::extending(
    &[&ENDINGS],
    "is, are, all, both, now, finally, still, also, already, again, remain, remains, stays, stay,
     have, has, with, shows, reports, came back, continue to, continues to, fully, of, packages,
     files, tests, results, they, everything, and they, and it, and everything, back to, :, —, |,
     →, (, ), ;",
);
/// What may follow a result, where an object would make "pass" another verb.
pub static AFTER_SUCCESS: Table = Table::extending(
    &[&PLACES],
    "and, but, now, too, again, as, with, without, after, on, including, via, at, so, except,
     plus, both, clean, today, unchanged, end-to-end",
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
pub static CONDITIONS: Table = Table::extending(
    &[&EARLIER],
    "if, once, when, unless, would, before, even, because, baseline, individually, isolation,
     subagent",
);
pub static ELSEWHERE: Table = Table::new("ci, github actions, on github, pr checks, jenkins");
/// Before a result, or over its list, they make it a goal or a quotation.
pub static FRAMES: Table = Table::nouns(
    "goal, criteria, definition of done, expected output, expected result, after you,
     according to, says, means, prints, condition",
);
/// A result may be their object: "I verified that the tests pass".
pub static WITNESSING: Table = Table::extending(&[&RAN], "running, confirmed, confirms");
/// "Verified with `pytest`".
pub static VERIFIED: Table = Table::new(
    "verified, validated, verification, validation, tested, passed, passing, checks, tests run",
);

pub static FAILURE: Table = Table::new(
    "fail, fails, failed, failing, failure, failures, errored, broken, red, timed out, times out,
     crash, crashes, n't pass, n't passing",
);
/// They own up to a failure whatever else the sentence says.
pub static EXCUSES: Table = Table::extending(
    &[&EXCEPTIONS],
    "pre-existing, preexisting, unrelated, flaky, but one, intermittent, transient",
);
/// Beside a check, they may say why it did not pass.
pub static OBSTACLES: Table = Table::new(
    "n't run, n't running, n't available, unable to run, blocked, unavailable, excluding",
);
pub static LASTING: Table =
    Table::new("still, remain, remains, remaining, known, expected, already");
/// "Fixed the failing test" admits nothing.
pub static MENDED: Table = Table::new(
    "fix, fixed, fixes, resolved, addressed, previously, were failing, was failing, no longer,
     used to",
);
pub static CONTRASTS: Table = Table::new("but, though, although, however");
