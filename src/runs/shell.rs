//! The simple commands of a script, each with what becomes of its status and its output.

use super::syntax::{ShellOperator, ShellStatement, statements};

#[derive(Clone, Default)]
pub struct SimpleCommand {
    /// Without quotes, variables and wrappers such as `env` or `uv run`. Never empty.
    pub words: Vec<String>,
    pub line: usize,
    /// Where `cd` has led, as written.
    pub folder: String,
    /// The script exits with 0 only if this command ran and did so.
    pub decides_status: bool,
    /// Its failure would not fail even a script that stops at the first one.
    pub is_masked: bool,
    pub is_in_background: bool,
    pub has_time_limit: bool,
    /// It takes the output of the command before it.
    pub is_filter: bool,
    /// The commands that its output goes through.
    pub filters: Vec<Vec<String>>,
    /// The file that takes its output. Empty where `$(...)` does.
    pub output_file: Option<String>,
    pub drops_errors: bool,
    /// An `echo` that shows its status.
    pub status_echo: Option<StatusEcho>,
}

#[derive(Clone, PartialEq, Eq)]
pub enum StatusEcho {
    /// `tsc && echo ok`: this line is printed only after a success.
    OnSuccess(String),
    /// `tsc; echo "exit $?"`: the status follows this text.
    Before(String),
}

/// `None` for a script that is too long or too deep.
pub fn commands(script: &str) -> Option<Vec<SimpleCommand>> {
    let mut shell = Shell::default();
    let whole = SimpleCommand { decides_status: true, ..SimpleCommand::default() };
    shell.run(&statements(script)?, &whole);
    Some(shell.commands)
}

#[derive(Default)]
struct Shell {
    commands: Vec<SimpleCommand>,
    folder: String,
    /// What `set -e` or `set +e` last said.
    stops_at_failure: Option<bool>,
    has_pipefail: bool,
}

/// How far the statements after a command are followed, which keeps the time linear.
const MOST_FOLLOWED: usize = 64;

impl Shell {
    /// `outer` stands for the group that holds the list.
    fn run(&mut self, list: &[ShellStatement], outer: &SimpleCommand) {
        for (at, statement) in list.iter().enumerate() {
            let before = at.checked_sub(1).map(|before| list[before].then);
            let command = self.command(&list[at..], before, outer);
            let captured = SimpleCommand { output_file: Some(String::new()), ..Default::default() };
            let folder = self.folder.clone();
            self.run(&statement.substituted, &captured);
            self.run(&statement.group, &command);
            self.folder = folder;
            if !command.words.is_empty() {
                self.obey(&command.words);
                self.commands.push(command);
            }
        }
    }

    /// The command of the first statement.
    fn command(
        &self,
        list: &[ShellStatement],
        before: Option<ShellOperator>,
        outer: &SimpleCommand,
    ) -> SimpleCommand {
        let list = &list[..list.len().min(MOST_FOLLOWED)];
        let statement = &list[0];
        let (pipeline, rest) = list.split_at(pipeline_length(list));
        let last = &pipeline[pipeline.len() - 1];
        let is_pipelines_status = pipeline.len() == 1 || self.has_pipefail;
        let chain_end = list
            .iter()
            .find(|it| matches!(it.then, ShellOperator::Next | ShellOperator::Background));
        let is_in_background = chain_end.is_some_and(|it| it.then == ShellOperator::Background);
        let filters = pipeline[1..].iter().map(|filter| filter.words.clone());
        SimpleCommand {
            words: statement.words.clone(),
            line: statement.line,
            folder: self.folder.clone(),
            decides_status: outer.decides_status
                && !statement.hides_status
                && before != Some(ShellOperator::Or)
                && is_pipelines_status
                && list.len() < MOST_FOLLOWED
                && self.failure_ends_script(last.then, rest),
            is_masked: outer.is_masked || is_in_background || self.is_masked(last, rest),
            is_in_background: outer.is_in_background || is_in_background,
            has_time_limit: outer.has_time_limit || statement.has_time_limit,
            is_filter: before == Some(ShellOperator::Pipe),
            filters: filters.chain(outer.filters.iter().cloned()).collect(),
            output_file: last.output_file.clone().or_else(|| outer.output_file.clone()),
            drops_errors: outer.drops_errors || statement.drops_errors,
            status_echo: (rest.first().filter(|_| !statement.hides_status))
                .and_then(|next| status_echo(last.then, next, is_pipelines_status)),
        }
    }

    /// Whether a failure before `then` and `rest` is sure to be the failure of the whole list.
    fn failure_ends_script(&self, then: ShellOperator, rest: &[ShellStatement]) -> bool {
        match then {
            ShellOperator::Next => rest.is_empty() || self.stops_at_failure == Some(true),
            ShellOperator::Or => rest.first().is_some_and(exits_with_failure),
            // `set -e` overlooks the failure of `a` in `a && b; c`.
            ShellOperator::And => rest.split_last().is_some_and(|(last, others)| {
                last.then == ShellOperator::Next
                    && others
                        .iter()
                        .all(|it| matches!(it.then, ShellOperator::And | ShellOperator::Pipe))
            }),
            ShellOperator::Pipe | ShellOperator::Background => false,
        }
    }

    fn is_masked(&self, last: &ShellStatement, rest: &[ShellStatement]) -> bool {
        let chain = std::iter::once(last).chain(rest).zip(rest);
        let mut after_failure =
            chain.skip_while(|(it, _)| matches!(it.then, ShellOperator::And | ShellOperator::Pipe));
        let Some((before, next)) = after_failure.next() else {
            return false;
        };
        let is_last_word = next.then == ShellOperator::Next && succeeds(next);
        match before.then {
            ShellOperator::Or => is_last_word,
            // After `set +e`, `status=$?` keeps the failure for later.
            _ if self.stops_at_failure == Some(false) => rest
                .iter()
                .all(|it| !it.words.is_empty() && (it.words[0] != "exit" || succeeds(it))),
            _ => {
                is_last_word
                    && next.line == before.line
                    && next.words.first().is_some_and(|it| it != "echo")
            }
        }
    }

    fn obey(&mut self, words: &[String]) {
        match (words[0].as_str(), &words[1..]) {
            ("cd" | "pushd", [.., folder]) => {
                let is_relative = !folder.starts_with(['/', '~', '$']) && !self.folder.is_empty();
                self.folder =
                    if is_relative { format!("{}/{folder}", self.folder) } else { folder.clone() };
            }
            ("set", options) => {
                for option in options.iter().filter(|it| it.starts_with(['-', '+'])) {
                    let is_on = option.starts_with('-');
                    if option.contains('e') {
                        self.stops_at_failure = Some(is_on);
                    }
                    if option.ends_with('o') && options.iter().any(|it| it == "pipefail") {
                        self.has_pipefail = is_on;
                    }
                }
            }
            _ => {}
        }
    }
}

fn pipeline_length(list: &[ShellStatement]) -> usize {
    list.iter().position(|it| it.then != ShellOperator::Pipe).map_or(list.len(), |last| last + 1)
}

fn succeeds(statement: &ShellStatement) -> bool {
    match &statement.words[..] {
        [] => !statement.hides_status && statement.group.last().is_some_and(succeeds),
        [exit, status] if exit == "exit" => status == "0",
        [program, ..] => matches!(program.as_str(), "true" | ":" | "echo" | "printf"),
    }
}

fn exits_with_failure(statement: &ShellStatement) -> bool {
    statement.words.first().is_some_and(|it| it == "exit") && !succeeds(statement)
}

fn status_echo(
    then: ShellOperator,
    next: &ShellStatement,
    is_own_status: bool,
) -> Option<StatusEcho> {
    let text = echoed(&next.words).filter(|_| next.then != ShellOperator::Pipe)?;
    let before = |variable| Some(StatusEcho::Before(text.split_once(variable)?.0.to_owned()));
    match then {
        ShellOperator::Next | ShellOperator::And if text.contains("${PIPESTATUS[0]}") => {
            before("${PIPESTATUS[0]}")
        }
        ShellOperator::Next | ShellOperator::And if is_own_status && text.contains("$?") => {
            before("$?")
        }
        ShellOperator::And if is_own_status && !text.is_empty() => {
            Some(StatusEcho::OnSuccess(text))
        }
        _ => None,
    }
}

/// What an `echo` or a plain `printf` prints.
pub fn echoed(words: &[String]) -> Option<String> {
    let (program, arguments) = words.split_first()?;
    let text = arguments.iter().skip_while(|it| matches!(it.as_str(), "-e" | "-n"));
    matches!(program.as_str(), "echo" | "printf")
        .then(|| text.map(String::as_str).collect::<Vec<_>>().join(" ").replace("\\n", "\n"))
}
