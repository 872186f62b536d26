//! The checks that a command line runs, and what came of them. Nothing here starts a process.
//!
//! ```text
//! shell, wrappers ──► purpose, tasks ──► plan ──► outcome
//!                         ▲                          ▲
//!                         └──────── runners ─────────┘
//! ```

mod outcome;
mod output;
mod plan;
mod purpose;
mod runners;
mod shell;
mod shown;
mod syntax;
mod tasks;
#[cfg(test)]
mod tests;
mod wrappers;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use plan::CheckPlan;
use purpose::Purpose;

/// Displays as the `symbol_name` of a `CHECK_PASSED` result.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
)]
#[strum(serialize_all = "lowercase")]
pub enum CheckKind {
    Tests,
    Lint,
    Types,
    Build,
}

/// How a command line ended, as far as the agent tells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ShellEnding {
    Exited(i32),
    /// It ended, but the agent gives no status.
    Unknown,
    /// It goes on, as the agent's task of this name, and writes to this file.
    Background {
        task: Option<String>,
        log: Option<PathBuf>,
    },
    /// It was stopped, or the event is of a shape that we do not know.
    CutShort,
}

/// One check that ran. It holds no output, and no value of a variable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CheckRun {
    pub kind: CheckKind,
    /// The command as it may be shown.
    pub command: String,
    pub extent: Extent,
    /// Where `cd` led before it. Empty if it ran where the line did.
    pub folder: String,
    /// A short hash of the whole line, which tells apart two runs that are shown alike.
    pub line_hash: u16,
    /// How many tests passed, if the output says so.
    pub passes: Option<u32>,
    pub outcome: RunOutcome,
}

/// A run, and what has happened since.
#[derive(Clone, Debug)]
pub struct SeenRun {
    /// Its folder is from the top of the working tree.
    pub run: CheckRun,
    /// A file whose code is no longer what the run saw.
    pub changed_since: Option<String>,
    /// It may no longer fail: it may have run again unseen, or a comment has satisfied a linter.
    pub may_be_superseded: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum RunOutcome {
    Passed,
    /// The runner's own summary shows a failure.
    Failed,
    /// Only the exit status tells of a failure, as it also does when the runner is not installed.
    Errored,
    /// It found no test, or skipped all.
    Empty,
    Unfinished,
    Unreadable,
}

/// How much of a project's checks of one kind a command asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Extent {
    /// `pytest`, `npm test`.
    Whole,
    /// A suite of its own, which the whole may leave out: `npm run test:e2e`.
    Suite,
    /// Chosen files or tests: `pytest -k refund`.
    Part,
}

/// A check that a script names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CheckCommand {
    pub kind: CheckKind,
    /// The command as it may be shown.
    pub shown: String,
    pub extent: Extent,
    /// Without its wrappers and quotes. Any of them may be a secret.
    pub words: Vec<String>,
    /// Its failure would not fail the script, as in `pytest || true`.
    pub is_masked: bool,
    /// The line within the script, from 0.
    pub line: usize,
}

impl CheckCommand {
    /// The command as a [`CheckRun`] of it would have it.
    pub fn as_run(&self) -> String {
        shown::stored(&self.words)
    }
}

impl CheckRun {
    /// Whether it is known to ask for the same checks. `./test.sh …` may have chosen any.
    pub fn is_like(&self, other: &Self) -> bool {
        let hides_its_choice = self.extent == Extent::Part && self.command.contains(shown::HIDDEN);
        (&self.command, &self.folder) == (&other.command, &other.folder)
            && (!hides_its_choice || self.line_hash == other.line_hash)
    }
}

/// Whether a script runs something that may be any check, such as `make ci` or `./run.sh`.
pub fn may_hide_checks(script: &str) -> bool {
    let is_opaque = |command: &shell::SimpleCommand| match Purpose::of(&command.words) {
        Purpose::Check(check) => check.kind.is_none(),
        purpose => matches!(purpose, Purpose::Unknown),
    };
    shell::commands(script).is_none_or(|commands| commands.iter().any(is_opaque))
}

/// Whether a text holds a runner's summary of tests that passed, and none of a failure.
pub fn shows_passing_tests(text: &str) -> bool {
    let runners = || runners::RUNNERS.iter().filter(|it| it.kind == CheckKind::Tests);
    runners().any(|it| it.shows(it.passed, text) || it.shows(it.partly_passed, text))
        && !runners().any(|it| it.shows(it.failed, text))
}

/// Whether the failure of `nowreck fix` or `nowreck check` is masked. `None` if the script runs neither.
pub fn masks_own_check(script: &str) -> Option<bool> {
    let is_own = |pair: &[String]| {
        wrappers::program_name(&pair[0]) == "nowreck" && matches!(&*pair[1], "fix" | "check")
    };
    // Spares most scripts a second parse.
    let commands = script.contains("nowreck").then(|| shell::commands(script))??;
    commands.iter().find(|it| it.words.windows(2).any(is_own)).map(|it| it.is_masked)
}

/// The checks in a script that stops at its first failure, such as a step of a workflow.
pub fn checks_in(script: &str) -> Vec<CheckCommand> {
    let check = |command: shell::SimpleCommand| match Purpose::of(&command.words) {
        Purpose::Check(check) => Some(CheckCommand {
            kind: check.kind?,
            shown: shown::command(&command.words),
            extent: check.extent,
            is_masked: command.is_masked,
            line: command.line,
            words: command.words,
        }),
        _ => None,
    };
    shell::commands(script).unwrap_or_default().into_iter().filter_map(check).collect()
}
