//! GitHub Copilot CLI, which also runs the entries in Claude Code's settings.
//!
//! Under event names in Claude Code's style it sends fields in that style too, and names the event.

use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use serde_json::Value;

use super::{Adapter, EntryShape, Payload, Reply, claude, on, on_tools};
use crate::hook::event::{Event, ShellCommand, ToolUse, TurnEnd, WrittenFile};
use crate::hook::tail::{newest_record, output_in};
use crate::runs::ShellEnding;

pub static ADAPTER: Adapter = Adapter {
    title: "Copilot CLI",
    project_files: &[".github/hooks/nowreck.json"],
    user_file: ".copilot/hooks/nowreck.json",
    moved_by: Some(("COPILOT_HOME", "hooks/nowreck.json")),
    events: &[on("UserPromptSubmit"), on_tools("PostToolUse", "Bash|Write|Edit"), on("Stop")],
    entries: EntryShape::Flat { timeout: 30 },
    caveat: "Copilot CLI runs a project's hooks only in a trusted folder, and shows no line: see `nowreck hook last`",
    read,
    reply: |answer, _| Reply::deciding(answer, "block"),
};

/// It writes its transcript about 0.1 s late.
const PAUSE: Duration = Duration::from_millis(10);
const MOST_PAUSES: usize = 200;

/// Only Gemini CLI's events, which have other names, carry a time too.
pub(super) fn has_sent(payload: &Payload) -> bool {
    payload.has("tool_result") || payload.has("timestamp") && !payload.has("permission_mode")
}

fn read(payload: &Payload) -> Option<Event> {
    let is_subagents = payload.has("parent_agent_id");
    Some(match (payload.name(), payload.text("tool_name")) {
        ("UserPromptSubmit", _) if !is_subagents => {
            Event::Prompt(payload.prompt_or_notices("<system_notification>", ended_task))
        }
        ("PostToolUse", Some("Bash")) => {
            let result = payload["tool_result"]["text_result_for_llm"].as_str();
            let (output, ending) =
                result.and_then(outcome).unwrap_or((String::new(), ShellEnding::CutShort));
            let line = payload.argument("command")?;
            Event::Tool(ToolUse::Command(ShellCommand { line, folder: None, output, ending }))
        }
        ("PostToolUse", Some("Write" | "Edit")) => {
            let text = payload.argument("file_text").or(payload.argument("new_str"))?;
            Event::Tool(ToolUse::Wrote(vec![WrittenFile { path: payload.argument("path")?, text }]))
        }
        ("Stop", _) if !is_subagents => {
            let end = claude::end_of_turn(payload);
            let message = end.message.clone().or_else(|| closing_message(payload));
            Event::EndOfTurn(TurnEnd { message: Some(message.unwrap_or_default()), ..end })
        }
        _ => return None,
    })
}

/// A command that has ended has the last line `<shellId: 1 completed with exit code 0>`.
fn outcome(result: &str) -> Option<(String, ShellEnding)> {
    let (output, last) = result.trim_end().rsplit_once('\n').unwrap_or(("", result.trim_end()));
    let last = last.strip_prefix('<')?.strip_suffix('>')?;
    let Some((_, status)) = last.split_once(" with exit code ") else {
        let task = Some(last.strip_prefix("command started in background with shellId: ")?.into());
        return Some((String::new(), ShellEnding::Background { task, log: None }));
    };
    let first = output.lines().next().filter(|it| it.starts_with("Output too large"));
    let output = match first.and_then(|line| line.split_once("Saved to: ")) {
        Some((_, file)) => output_in(Path::new(file))?,
        None => output.to_owned(),
    };
    Some((output, ShellEnding::Exited(status.parse().ok()?)))
}

/// From `Shell command "x" (shellId: 0) has exited with exit code 1.`
fn ended_task(notice: &str) -> Option<(String, i32)> {
    let (id, rest) = notice.rsplit_once("(shellId: ")?.1.split_once(')')?;
    let (status, _) = rest.split_once("exit code ")?.1.split_once('.')?;
    Some((id.to_owned(), status.parse().ok()?))
}

/// `None` if the transcript does not catch up with the event, so that no older message is judged.
fn closing_message(payload: &Payload) -> Option<String> {
    let (transcript, ended) = (payload.text("transcript_path")?, payload.text("timestamp")?);
    let is_recent = |record: &Value| Some(record["timestamp"].as_str()? >= ended);
    let mut pauses = 0..MOST_PAUSES;
    while !newest_record(transcript, "\"timestamp\"", is_recent).unwrap_or_default() {
        pauses.next()?;
        sleep(PAUSE);
    }
    let text = |record: &Value| match record["type"].as_str()? {
        _ if !record["agentId"].is_null() => None,
        "assistant.message" => Some(record["data"]["content"].as_str().map(str::to_owned)),
        "user.message" => Some(None),
        _ => None,
    };
    newest_record(transcript, ".message\"", text)?
}
