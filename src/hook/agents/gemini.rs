//! Gemini CLI.

use std::path::PathBuf;

use super::payload::new_text;
use super::{Adapter, EntryShape, Payload, Reply, on, on_tools};
use crate::hook::event::{Event, ShellCommand, ToolUse, TurnEnd, WrittenFile};
use crate::hook::tail::newest_record;
use crate::runs::ShellEnding;

pub static ADAPTER: Adapter = Adapter {
    title: "Gemini CLI",
    project_files: &[".gemini/settings.json"],
    user_file: ".gemini/settings.json",
    moved_by: Some(("GEMINI_CLI_HOME", ".gemini/settings.json")),
    events: &[
        on("BeforeAgent"),
        on_tools("AfterTool", "run_shell_command|write_file|replace|mcp_.*"),
        on("AfterAgent"),
    ],
    entries: EntryShape::Grouped { timeout: 30_000 },
    caveat: "Started in a subfolder, Gemini CLI ignores the project's hooks: start it at the top, or install with --user",
    read,
    reply: |answer, _| Reply::deciding(answer, "deny"),
};

fn read(payload: &Payload) -> Option<Event> {
    let response = &payload["tool_response"];
    Some(match (payload.name(), payload.text("tool_name")) {
        ("BeforeAgent", _) => Event::Prompt(payload.prompt()),
        ("AfterTool", Some("run_shell_command")) => {
            let outcome = response["llmContent"].as_str().and_then(outcome);
            let (output, ending) = outcome.unwrap_or((String::new(), ShellEnding::CutShort));
            let folder = payload.argument("dir_path").map(PathBuf::from);
            let line = payload.argument("command")?;
            Event::Tool(ToolUse::Command(ShellCommand { line, folder, output, ending }))
        }
        ("AfterTool", Some("write_file" | "replace")) if response["error"].is_null() => {
            let path = payload.argument("file_path")?;
            Event::Tool(ToolUse::Wrote(vec![WrittenFile {
                path,
                text: new_text(&payload["tool_input"]),
            }]))
        }
        ("AfterTool", _) => payload.service_call()?,
        ("AfterAgent", _) => Event::EndOfTurn(TurnEnd {
            message: closing_message(payload),
            joins_messages: true,
            is_prolonged: payload["stop_hook_active"] == true,
            ..TurnEnd::default()
        }),
        _ => return None,
    })
}

/// The event joins all that was said in the turn. The transcript tells where the last part begins.
fn closing_message(payload: &Payload) -> Option<String> {
    let joined = payload.text("prompt_response")?;
    let last = payload.text("transcript_path").and_then(|file| {
        newest_record(file, "\"gemini\"", |record| {
            let content = record["content"].as_str().filter(|_| record["type"] == "gemini");
            content.map(|it| it.trim().to_owned())
        })
    });
    let last = last.filter(|last| !last.is_empty() && joined.trim_end().ends_with(last));
    Some(last.unwrap_or_else(|| joined.to_owned()))
}

/// Reads `Output: ...`, and the lines such as `Exit Code: 1` that follow it. Status 0 has no line.
fn outcome(content: &str) -> Option<(String, ShellEnding)> {
    let content = content.trim().trim_start_matches("<untrusted_context>");
    let content = content.trim_end_matches("</untrusted_context>").trim();
    if content.starts_with("Command moved to background") {
        return Some((String::new(), ShellEnding::Background { task: None, log: None }));
    }
    let mut output = content.strip_prefix("Output: ")?;
    let mut take_last = |label: &str| {
        let (rest, last) = output.rsplit_once('\n')?;
        let value = last.strip_prefix(label)?;
        output = rest;
        Some(value)
    };
    let group = take_last("Process Group PGID: ");
    take_last("Background PIDs: ");
    let ending = match (take_last("Signal: "), take_last("Exit Code: ")) {
        (Some(_), _) => ShellEnding::CutShort,
        (None, Some(status)) => ShellEnding::Exited(status.parse().ok()?),
        (None, None) if group.is_some() => ShellEnding::Exited(0),
        (None, None) => ShellEnding::Unknown,
    };
    Some((if output == "(empty)" { "" } else { output }.to_owned(), ending))
}
