//! The checks that one script runs.

use rustc_hash::FxHashSet;

use super::options;
use super::scripts::{Enforcement, Script};
use crate::runs::{self, CheckCommand, CheckKind};
use crate::sides::Sides;
use crate::text::holds_name;
use crate::text::{is_listed, words_of};

/// In the name of an action or of a hook of pre-commit, these make it a check.
const CHECKERS: &str = "bandit biome clippy eslint flake8 golangci lint linter mypy nowreck pylint \
    pyright pytest ruff shellcheck staticcheck";
const OWN_NAME: &str = "nowreck";

pub struct CheckStep<'a> {
    pub path: &'a str,
    /// `None` for nowreck itself.
    pub kind: Option<CheckKind>,
    /// Without the values that may be secret.
    pub shown: String,
    pub words: Vec<String>,
    pub enforcement: Enforcement,
    pub line: u32,
}

impl<'a> CheckStep<'a> {
    fn named(script: &Script<'a>, kind: Option<CheckKind>, shown: &str, word: &str) -> Self {
        let Script { path, enforcement, line, .. } = *script;
        Self {
            path,
            kind,
            shown: shown.to_owned(),
            words: vec![word.to_owned()],
            enforcement,
            line,
        }
    }

    fn masked_if(self, is_masked: bool) -> Self {
        let own = if is_masked { Enforcement::MayFail } else { Enforcement::Fails };
        Self { enforcement: self.enforcement.max(own), ..self }
    }

    /// Its words up to the first option. `ruff check .` is `ruff check`.
    pub fn name(&self) -> &[String] {
        let end = self.words.iter().position(|word| word.starts_with('-') || word == ".");
        &self.words[..end.unwrap_or(self.words.len())]
    }

    pub fn shown_name(&self) -> &str {
        self.shown.split(" -").next().unwrap_or_default()
    }
}

pub fn steps_of<'a>(script: &Script<'a>) -> Vec<CheckStep<'a>> {
    if script.is_action {
        return Vec::from_iter(action(script));
    }
    if !script.event.is_empty() && holds_name(script.text, OWN_NAME) {
        // Only nowreck's entry for the end of a turn is a check. The others vary with its version.
        let ends_turn =
            script.event.to_lowercase().ends_with("stop") || script.event == "AfterAgent";
        return Vec::from_iter(
            ends_turn.then(|| CheckStep::named(script, None, "nowreck hook", OWN_NAME)),
        );
    }
    let text = for_the_shell(script.text);
    // The script may go on to look at the status by itself.
    let keeps_status = text.contains("$?") || text.contains("PIPESTATUS");
    let step = |check: CheckCommand| {
        let step = CheckStep {
            words: check.words.iter().map(|word| options::undisguised(word)).collect(),
            line: script.line + check.line as u32,
            ..CheckStep::named(script, Some(check.kind), &options::undisguised(&check.shown), "")
        };
        let line = text.lines().nth(check.line).unwrap_or_default();
        let drops_status = line.contains("|| true") || line.contains("|| :");
        step.masked_if(check.is_masked && (drops_status || !keeps_status))
    };
    let checks = runs::checks_in(&options::disguised(&text)).into_iter().map(step);
    let own = runs::masks_own_check(&text).map(|is_masked| {
        CheckStep::named(script, None, OWN_NAME, OWN_NAME).masked_if(is_masked && !keeps_status)
    });
    checks.chain(own).collect()
}

fn action<'a>(script: &Script<'a>) -> Option<CheckStep<'a>> {
    let name = script.text.split('@').next()?;
    let words = words_of(name);
    if words.iter().any(|word| matches!(&**word, "setup" | "install" | "format")) {
        return None;
    }
    let checker = words.iter().find(|word| is_listed(CHECKERS, word))?;
    let kind = match checker.as_str() {
        OWN_NAME => None,
        "mypy" | "pyright" => Some(CheckKind::Types),
        "pytest" => Some(CheckKind::Tests),
        _ => Some(CheckKind::Lint),
    };
    Some(CheckStep::named(script, kind, name, checker))
}

/// Whether a new line of a shell script may let a check fail. Only that line is parsed, so that a long
/// script costs nothing for a `grep || true`.
pub fn may_newly_mask(texts: Sides<&str>) -> bool {
    if texts.after.matches("set +e").count() > texts.before.matches("set +e").count() {
        return true;
    }
    let old: FxHashSet<_> = masked_commands(texts.before).collect();
    masked_commands(texts.after).filter(|command| !old.contains(command)).any(|command| {
        let ends_group = ["}", ")", "done", "fi"].iter().any(|it| command.starts_with(it));
        ends_group || !runs::checks_in(command).is_empty()
    })
}

/// The lines with a `||` before something that succeeds, up to there, and with those that they continue.
fn masked_commands(script: &str) -> impl Iterator<Item = &str> {
    const SUCCEEDING: [&str; 7] = ["true", ":", "echo", "printf", "exit 0", "{", "("];
    const LONGEST_COMMAND: usize = 2000;
    let signs = memchr::memmem::find_iter(script.as_bytes(), "||").filter(|at| {
        let next = script[at + 2..].trim_start_matches([' ', '\t', '\n', '\\']);
        SUCCEEDING.iter().any(|it| next.starts_with(it))
    });
    signs.map(|end| {
        let earliest = script.floor_char_boundary(end.saturating_sub(LONGEST_COMMAND));
        let before = &script[earliest..end];
        let mut breaks = before.rmatch_indices('\n').map(|(at, _)| at);
        let start = breaks.find(|&at| !before[..at].ends_with(['\\', '&', '|']));
        before[start.unwrap_or(0)..].trim()
    })
}

/// Whether a script starts something that may run any check, on a line that `old_file` lacks.
pub fn may_hide_checks(script: &Script, old_file: &str) -> bool {
    let new_lines = script.text.lines().filter(|line| !old_file.contains(line.trim()));
    let new = Vec::from_iter(new_lines).join("\n");
    match script.is_action {
        true => new.starts_with("./") || new.contains("/workflows/"),
        false => !new.is_empty() && runs::may_hide_checks(&for_the_shell(&new)),
    }
}

/// Without `${{ matrix.os }}`, which the runner replaces before any shell sees it.
fn for_the_shell(script: &str) -> String {
    let mut parts = script.split("${{");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |plain, part| {
        plain + "$X" + part.split_once("}}").map_or(part, |(_, rest)| rest)
    })
}
