//! What a command line says of its checks, before any output is read.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::purpose::{CheckCall, Purpose};
use super::shell::{self, SimpleCommand, StatusEcho, echoed};
use super::wrappers::program_name;
use super::{CheckKind, Extent, shown};
use crate::paths::split_extension;
use crate::text::{is_listed, words_of};

/// A line with more is not read.
const MOST_CHECKS: usize = 32;

/// It can be stored until a command in the background ends, and then holds no value of the line.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct CheckPlan {
    pub(super) checks: Vec<PlannedCheck>,
    /// The line also prints a log, which may hold the summary of another run.
    pub(super) views_log: bool,
    /// What the line prints by itself, such as `echo "12 passed"`.
    #[serde(skip)]
    pub(super) echoes: Vec<String>,
    pub(super) line_hash: u16,
    has_unknown_command: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct PlannedCheck {
    pub command: String,
    pub kind: Option<CheckKind>,
    #[serde(skip)]
    pub runner: Option<usize>,
    pub extent: Extent,
    pub is_named_reliably: bool,
    #[serde(skip)]
    pub folder: String,
    pub decides_status: bool,
    /// No command after it could have made the line fail.
    pub is_last: bool,
    pub is_in_background: bool,
    pub has_time_limit: bool,
    /// The line changed files afterwards, so the working tree is no longer what it checked.
    pub is_undone: bool,
    pub view: OutputView,
    #[serde(skip)]
    pub status_echo: Option<StatusEcho>,
}

/// How much of a check's output reaches the agent.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct OutputView {
    /// It goes to a file that the line does not print.
    pub is_hidden: bool,
    /// The number of lines that `head` keeps.
    pub head: Option<usize>,
    /// The number of lines that `tail` keeps.
    pub tail: Option<usize>,
    /// Some lines are dropped, by `grep` or a filter that we do not know.
    pub is_sifted: bool,
    /// The words of which `grep` wants one, in lower case if it ignores case.
    #[serde(skip)]
    pub wanted: Vec<(String, bool)>,
}

impl CheckPlan {
    pub fn of(line: &str) -> Self {
        let unread = || Self { has_unknown_command: true, ..Self::default() };
        let Some(commands) = shell::commands(line) else {
            return unread();
        };
        let mut plan = Self { line_hash: FxBuildHasher.hash_one(line) as u16, ..Self::default() };
        let mut logs: Vec<(usize, &str)> = Vec::new();
        for command in &commands {
            if plan.checks.len() > MOST_CHECKS {
                return unread();
            }
            let purpose = Purpose::of(&command.words);
            let is_quiet = matches!(purpose, Purpose::Idles | Purpose::Views);
            if !command.is_filter && (!is_quiet || command.words[0] != "echo") {
                plan.checks.last_mut().into_iter().for_each(|it| it.is_last = false);
            }
            let written =
                if command.is_filter { command.output_file.as_deref() } else { log_of(command) };
            let redirects_to_code = is_quiet && written.is_some_and(is_code);
            match purpose {
                _ if redirects_to_code => plan.undo_checks(),
                Purpose::Check(call) => {
                    logs.extend(log_of(command).map(|log| (plan.checks.len(), log)));
                    plan.checks.push(PlannedCheck::new(command, &call));
                }
                Purpose::Views if !command.is_filter => plan.view(command, &logs),
                Purpose::Idles if echoed(&command.words).and(own_log(command, &logs)).is_some() => {
                    plan.view(command, &logs)
                }
                Purpose::Writes(paths)
                    if paths.is_empty() || paths.iter().any(|it| is_code(it)) =>
                {
                    plan.undo_checks();
                }
                Purpose::Unknown => plan.has_unknown_command |= !command.is_filter,
                _ => plan.echoes.extend(echoed(&command.words)),
            }
        }
        plan
    }

    /// Whether any command may run a check that we can read.
    pub fn has_checks(&self) -> bool {
        !self.checks.is_empty()
    }

    /// Whether it may have run a check without our seeing which.
    pub fn may_hide_a_check(&self) -> bool {
        let is_opaque =
            |it: &PlannedCheck| !it.is_named_reliably && !it.command.starts_with("git ");
        self.has_unknown_command || self.checks.iter().any(is_opaque)
    }

    /// The same line, where its output is lost. Silence then shows nothing.
    pub fn without_output(mut self) -> Self {
        self.checks.iter_mut().for_each(|check| check.view.is_hidden = true);
        self
    }

    fn undo_checks(&mut self) {
        self.checks.iter_mut().for_each(|check| check.is_undone = true);
    }

    /// `pytest > log; tail log` shows the output as `pytest | tail` does.
    fn view(&mut self, command: &SimpleCommand, logs: &[(usize, &str)]) {
        match own_log(command, logs) {
            Some(at) if self.checks[at].view.is_hidden => {
                let filters = std::iter::once(&command.words).chain(&command.filters);
                self.checks[at].view = OutputView::through(filters);
            }
            Some(_) => {}
            None => {
                self.views_log |= command.output_file.is_none() && may_print_a_log(&command.words)
            }
        }
    }
}

impl PlannedCheck {
    fn new(command: &SimpleCommand, call: &CheckCall) -> Self {
        let mut view = OutputView::through(command.filters.iter());
        view.is_hidden = command.output_file.is_some();
        view.is_sifted |= command.drops_errors;
        Self {
            command: shown::stored(&command.words),
            kind: call.kind,
            runner: call.runner,
            extent: call.extent,
            is_named_reliably: call.is_named_reliably,
            folder: command.folder.clone(),
            decides_status: command.decides_status,
            is_last: true,
            is_in_background: command.is_in_background,
            has_time_limit: command.has_time_limit,
            is_undone: false,
            view,
            status_echo: command.status_echo.clone(),
        }
    }
}

impl OutputView {
    fn through<'a>(filters: impl Iterator<Item = &'a Vec<String>>) -> Self {
        let mut view = Self::default();
        for words in filters {
            let arguments = words.get(1..).unwrap_or_default();
            match words.first().map_or("", |it| program_name(it)) {
                "cat" | "tee" | "echo" | "printf" => {}
                "head" => view.head = Some(line_count(arguments)),
                "tail" => view.tail = Some(line_count(arguments)),
                "grep" | "egrep" | "rg" => view.grep(arguments),
                _ => (view.is_sifted, view.wanted) = (true, Vec::new()),
            }
        }
        view
    }

    fn grep(&mut self, arguments: &[String]) {
        let has = |flag| {
            arguments
                .iter()
                .any(|it| it.starts_with('-') && !it.starts_with("--") && it.contains(flag))
        };
        let patterns = arguments.iter().filter(|it| !it.starts_with('-') || it.contains(' '));
        let words = patterns
            .flat_map(|it| it.split(['|', '(', ')']))
            .map(|it| it.trim_matches(['^', '$', '\\']));
        let words: Vec<_> =
            words.filter(|it| !it.is_empty()).map(|it| (it.to_owned(), has('i'))).collect();
        // `grep -v '^ok'` drops noise, unless it is the failures that it drops.
        let drops_failures = words
            .iter()
            .any(|(it, _)| ["fail", "err"].iter().any(|word| it.to_lowercase().contains(word)));
        if !has('v') || drops_failures {
            self.wanted = if self.is_sifted || has('v') { Vec::new() } else { words };
            self.is_sifted = true;
        }
    }

    /// Whether a line with this text would get through `grep`.
    pub fn lets_through(&self, line: &str) -> bool {
        let is_wanted = |(word, ignores_case): &(String, bool)| match ignores_case {
            true => line.to_lowercase().contains(&word.to_lowercase()),
            false => line.contains(word.as_str()),
        };
        !self.is_sifted || self.wanted.iter().any(is_wanted)
    }
}

/// The check whose output a command prints, from a file or from `out=$(pytest)`.
fn own_log(command: &SimpleCommand, logs: &[(usize, &str)]) -> Option<usize> {
    let prints_variables = echoed(&command.words).is_some();
    let is_printed = |log: &str| {
        let is_it = |word: &String| word == log || word.replace(['{', '}'], "") == log;
        command.words.iter().any(is_it) && (!prints_variables || log.starts_with('$'))
    };
    logs.iter().rfind(|(_, log)| is_printed(log)).map(|&(at, _)| at)
}

/// The file that takes a command's output, by `>` or by `tee`.
fn log_of(command: &SimpleCommand) -> Option<&str> {
    let tee = command.filters.iter().find(|words| words.first().is_some_and(|it| it == "tee"));
    tee.and_then(|words| words.last()).or(command.output_file.as_ref()).map(String::as_str)
}

/// `git diff` and `grep -n x src` print no line that begins as a summary does.
fn may_print_a_log(words: &[String]) -> bool {
    let is_log = |word: &String| {
        let is_named_so =
            words_of(word).iter().any(|it| is_listed("log logs out output txt tmp", it));
        is_named_so || word.starts_with('$')
    };
    words[0] != "git" && words[1..].iter().any(is_log)
}

/// The count of `head -20`, `head -n 20` or a bare `head`.
fn line_count(arguments: &[String]) -> usize {
    let digits = arguments.iter().map(|it| it.trim_start_matches(|c: char| !c.is_ascii_digit()));
    let is_in_bytes = arguments.iter().any(|it| it.starts_with("-c"));
    if is_in_bytes { 0 } else { digits.into_iter().find_map(|it| it.parse().ok()).unwrap_or(10) }
}

/// Whether a path that is written to may be code of the project.
fn is_code(path: &str) -> bool {
    let (stem, extension) = split_extension(path);
    !path.starts_with(['$', '~'])
        && !path.starts_with("/dev/")
        && !path.split('/').any(|name| name == "tmp")
        // `Makefile`, but not a folder such as `build`.
        && (!extension.is_empty() || stem.ends_with("file"))
        && !is_listed("log out txt md bak", extension)
}
