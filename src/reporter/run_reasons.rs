//! The words for the verdict on a claim that a check passed.

use crate::runs::CheckKind;
use crate::verifier::RunCause;

/// In characters.
const LONGEST_COMMAND: usize = 60;

pub fn words(kind: CheckKind, cause: &RunCause) -> String {
    let (check, the_check, run) = match kind {
        CheckKind::Tests => ("tests", "the tests", "test run"),
        CheckKind::Lint => ("lint", "the linter", "lint run"),
        CheckKind::Types => ("type check", "the type check", "type check"),
        CheckKind::Build => ("build", "the build", "build"),
    };
    match cause {
        RunCause::Passed(command) => format!("{check} passed ({})", quoted(command)),
        RunCause::Failed { command, .. } => format!("{check} failed ({})", quoted(command)),
        RunCause::Admitted(command) => {
            format!("{check} failed ({}), and the message tells of a failure", quoted(command))
        }
        RunCause::OnlyPart { failed, passed } => {
            format!("{} failed, and since then only {} passed", quoted(failed), quoted(passed))
        }
        RunCause::Errored(command) => format!("{} exited with an error", quoted(command)),
        RunCause::Stale { path, had_failed } => {
            let verb = if *had_failed { "failed, and no run followed" } else { "ran" };
            format!("`{path}` changed after {the_check} {verb}")
        }
        RunCause::Unfinished(command) => format!("{} was not seen to end", quoted(command)),
        RunCause::Unreadable(command) => format!("{} showed no result", quoted(command)),
        RunCause::Empty(command) => format!("{} ran no test", quoted(command)),
        RunCause::OnlyOther(command) => format!("only {} was seen to run", quoted(command)),
        RunCause::NotSeen => format!("no {run} was seen"),
    }
}

fn quoted(command: &str) -> String {
    let mark = if command.chars().count() > LONGEST_COMMAND { "…" } else { "" };
    format!("`{command:.LONGEST_COMMAND$}{mark}`")
}
