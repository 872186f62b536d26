//! Claude Code.

use std::path::{Path, PathBuf};

use super::payload::new_text;
use super::{Adapter, EntryShape, Payload, Reply, on, on_tools};
use crate::hook::event::{Background, Event, ShellCommand, ToolUse, TurnEnd, WrittenFile};
use crate::hook::tail::output_in;
use crate::runs::ShellEnding;

pub static ADAPTER: Adapter = Adapter {
    title: "Claude Code",
    project_files: &[".claude/settings.json", ".claude/settings.local.json"],
    user_file: ".claude/settings.json",
    moved_by: Some(("CLAUDE_CONFIG_DIR", "settings.json")),
    events: &[
        on("UserPromptSubmit"),
        on_tools("PostToolUse", "Bash|Write|Edit|MultiEdit|NotebookEdit|mcp__.*"),
        on_tools("PostToolUseFailure", "Bash"),
        on("Stop"),
    ],
    entries: EntryShape::Grouped { timeout: 30 },
    caveat: "Started in a subfolder, Claude Code ignores the project's hooks: start it at the top, or install with --user",
    read,
    reply: |answer, _| Reply::deciding(answer, "block"),
};

fn read(payload: &Payload) -> Option<Event> {
    Some(match (payload.name(), payload.text("tool_name")) {
        ("UserPromptSubmit", _) => {
            Event::Prompt(payload.prompt_or_notices("<task-notification>", ended_task))
        }
        ("PostToolUse" | "PostToolUseFailure", Some("Bash")) => {
            let (output, ending) =
                outcome(payload).unwrap_or((String::new(), ShellEnding::CutShort));
            let line = payload.argument("command")?;
            Event::Tool(ToolUse::Command(ShellCommand { line, folder: None, output, ending }))
        }
        ("PostToolUse", Some("Write" | "Edit" | "MultiEdit" | "NotebookEdit")) => {
            let path = payload.argument("file_path").or(payload.argument("notebook_path"))?;
            Event::Tool(ToolUse::Wrote(vec![WrittenFile {
                path,
                text: new_text(&payload["tool_input"]),
            }]))
        }
        ("PostToolUse", _) => payload.service_call()?,
        ("Stop", _) => Event::EndOfTurn(end_of_turn(payload)),
        _ => return None,
    })
}

/// From `<task-id>b1</task-id> ... <summary>... failed with exit code 1</summary>`.
fn ended_task(notice: &str) -> Option<(String, i32)> {
    let (id, rest) = notice.split_once("<task-id>")?.1.split_once("</task-id>")?;
    let (_, status) = rest.split_once("</summary>")?.0.rsplit_once("exit code ")?;
    Some((id.to_owned(), status.trim_end_matches(')').parse().ok()?))
}

pub(super) fn end_of_turn(payload: &Payload) -> TurnEnd {
    let tasks = payload["background_tasks"].as_array().into_iter().flatten();
    let kinds = tasks.map(|task| match task["type"].as_str() {
        Some("shell" | "monitor") => Background::Command,
        _ => Background::Agent,
    });
    TurnEnd {
        message: payload.text("last_assistant_message").map(str::to_owned),
        is_prolonged: payload["stop_hook_active"] == true,
        background: kinds.max().unwrap_or_default(),
        ..TurnEnd::default()
    }
}

fn outcome(payload: &Payload) -> Option<(String, ShellEnding)> {
    if payload.name() == "PostToolUseFailure" {
        let error = payload.text("error").filter(|_| payload["is_interrupt"] != true)?;
        let (first, output) = error.split_once('\n').unwrap_or((error, ""));
        let status = first.strip_prefix("Exit code ")?.trim().parse().ok()?;
        return Some((output.to_owned(), ShellEnding::Exited(status)));
    }
    let response = &payload["tool_response"];
    let field = |name: &str| response[name].as_str();
    // The event holds only the start of a long output, and a summary stands at the end.
    let output = match field("persistedOutputPath") {
        Some(file) => output_in(Path::new(file))?,
        None => match field("stderr").filter(|it| !it.is_empty()) {
            Some(errors) => format!("{}\n{errors}", field("stdout")?),
            None => field("stdout")?.to_owned(),
        },
    };
    let ending = if let Some(task) = field("backgroundTaskId") {
        let log = field("backgroundOutputPath").map(PathBuf::from);
        ShellEnding::Background { task: Some(task.to_owned()), log }
    } else if response["interrupted"] == true || !response["timedOutAfterMs"].is_null() {
        ShellEnding::CutShort
    } else if field("returnCodeInterpretation").is_some() {
        // The status was not 0, but Claude Code holds it harmless, as that of `| grep FAIL`.
        ShellEnding::Unknown
    } else {
        ShellEnding::Exited(0)
    };
    Some((output, ending))
}
