//! The commands that a workflow, a manifest or an agent's settings run.

use super::ChangedSettings;
use super::files::ScriptPlace;
use super::syntaxes::Syntax;
use crate::data::{DataNode, DataValue};

/// Keys whose value is one command or a list of them.
const COMMAND_KEYS: [&str; 13] = [
    "run",
    "sh",
    "bat",
    "test_script",
    "script",
    "command",
    "commands",
    "cmd",
    "cmds",
    "bash",
    "entry",
    "before_script",
    "test-command",
];
/// Keys under which each command has a name of the project's choice.
const TASK_KEYS: [&str; 2] = ["scripts", "tasks"];
const MAY_FAIL_KEYS: [&str; 6] = [
    "continue-on-error",
    "allow_failure",
    "continueOnError",
    "soft_fail",
    "ignore_error",
    "ignore_outcome",
];
/// Keys and values that keep a step from running by itself.
const OFF_SWITCHES: [(&str, &str); 7] = [
    ("if", "false"),
    ("condition", "false"),
    ("enabled", "false"),
    ("skip", "true"),
    ("when", "manual"),
    ("when", "never"),
    ("stages", "manual"),
];
/// What starts a workflow without a person.
const TRIGGERS: [&str; 7] = [
    "push",
    "pull_request",
    "pull_request_target",
    "merge_group",
    "schedule",
    "workflow_call",
    "workflow_run",
];

/// From strictest to loosest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Enforcement {
    Fails,
    MayFail,
    Off,
}

#[derive(Clone, Debug)]
pub struct Script<'a> {
    pub path: &'a str,
    /// A command line, or the name of an action or of a hook of pre-commit.
    pub text: &'a str,
    pub is_action: bool,
    /// The event of an agent's hook.
    pub event: &'a str,
    pub enforcement: Enforcement,
    pub line: u32,
}

pub fn of<'a>(file: &'a ChangedSettings, tree: &'a DataNode, text: &'a str) -> Vec<Script<'a>> {
    let mut finder = ScriptFinder { file, text, found: Vec::new() };
    let is_automatic = tree.get("on").is_none_or(|on| {
        let names = on.entries().iter().map(|(name, _)| name.as_str());
        names.chain(texts(on)).any(|name| TRIGGERS.contains(&name))
    });
    let enforcement = if is_automatic { Enforcement::Fails } else { Enforcement::Off };
    let top =
        Script { path: file.path, text: "", is_action: false, event: "", enforcement, line: 1 };
    if file.kind.scripts != ScriptPlace::None {
        finder.visit(tree, "", "", top);
    }
    finder.found
}

/// A scalar, or the scalars of a list.
fn texts(node: &DataNode) -> impl Iterator<Item = &str> {
    node.text().into_iter().chain(node.items().iter().filter_map(DataNode::text))
}

struct ScriptFinder<'a> {
    file: &'a ChangedSettings<'a>,
    text: &'a str,
    found: Vec<Script<'a>>,
}

impl<'a> ScriptFinder<'a> {
    /// `around` holds what the node inherits.
    fn visit(
        &mut self,
        node: &'a DataNode,
        key: &'a str,
        outer_key: &'a str,
        mut around: Script<'a>,
    ) {
        if outer_key == "hooks" && self.file.kind.tool == "agent" && around.event.is_empty() {
            around.event = key;
        }
        match &node.value {
            DataValue::Scalar(text) | DataValue::Literal(text) => {
                let is_action = key == "uses" || key == "id" && outer_key == "hooks";
                // Make ignores the failure of a command that starts with `-`.
                let is_recipe = self.file.kind.syntax == Syntax::Recipes;
                if is_recipe && key.starts_with('-') {
                    around.enforcement = Enforcement::MayFail;
                }
                // So does tox, on each line of its commands.
                let is_lenient = |line: &str| line.starts_with("- ");
                if self.file.kind.syntax == Syntax::Ini
                    && key == "commands"
                    && text.lines().any(is_lenient)
                {
                    self.found.extend((node.line..).zip(text.lines()).map(|(line, text)| Script {
                        text: text.trim_start_matches("- "),
                        enforcement: if is_lenient(text) {
                            Enforcement::MayFail
                        } else {
                            around.enforcement
                        },
                        line,
                        ..around
                    }));
                } else if is_action || COMMAND_KEYS.contains(&key) || TASK_KEYS.contains(&outer_key)
                {
                    self.found.push(Script { text, is_action, line: node.line, ..around });
                }
            }
            DataValue::List(items) => {
                items.iter().for_each(|it| self.visit(it, key, outer_key, around.clone()))
            }
            DataValue::Map(entries) => {
                around.enforcement = around.enforcement.max(self.enforcement_of(key, node));
                for (inner, value) in entries {
                    // The argument of `sh("make")` has no key of its own.
                    let inner = if inner.is_empty() { key } else { inner };
                    self.visit(value, inner, key, around.clone());
                }
            }
        }
    }

    fn enforcement_of(&self, header: &str, step: &DataNode) -> Enforcement {
        let is = |key: &str, value: &str| {
            let mut values = step.get(key).into_iter().flat_map(texts).peekable();
            let plain = |text: &str| text.trim_matches(['$', '{', '}', ' ']).to_lowercase();
            values.peek().is_some()
                && values
                    .all(|it| plain(it) == value || plain(it).starts_with(&format!("{value} &&")))
        };
        // A later step may look at the outcome, and fail in its place.
        let id = step.get("id").and_then(DataNode::text);
        let is_watched = || id.is_some_and(|id| self.text.contains(&format!("steps.{id}.outcome")));
        // Jenkins' `catchError` fails the build all the same, unless it names another result.
        let result = header.strip_prefix("catchError").and_then(|it| it.split_once("buildResult"));
        let is_caught = header.starts_with("warnError")
            || result
                .is_some_and(|(_, rest)| !rest.split(',').take(1).any(|it| it.contains("FAILURE")));
        if OFF_SWITCHES.iter().any(|(key, value)| is(key, value)) {
            Enforcement::Off
        } else if is_caught
            || is("failure", "ignore")
            || MAY_FAIL_KEYS.iter().any(|key| is(key, "true")) && !is_watched()
        {
            Enforcement::MayFail
        } else {
            Enforcement::Fails
        }
    }
}
