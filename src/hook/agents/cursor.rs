//! Cursor, which also runs the entries in Claude Code's settings.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::payload::new_text;
use super::{Adapter, EntryShape, Payload, Reply, on, on_tools, signed};
use crate::hook::event::{Answer, Event, ShellCommand, ToolUse, TurnEnd, WrittenFile};
use crate::runs::ShellEnding;

pub static ADAPTER: Adapter = Adapter {
    title: "Cursor",
    project_files: &[".cursor/hooks.json"],
    user_file: ".cursor/hooks.json",
    moved_by: None,
    events: &[
        on("beforeSubmitPrompt"),
        on_tools("postToolUse", "Shell"),
        on_tools("postToolUseFailure", "Shell"),
        on("afterFileEdit"),
        on("afterAgentResponse"),
        on("stop"),
    ],
    entries: EntryShape::Flat { timeout: 30 },
    caveat: "Cursor runs a project's hooks only in a trusted workspace, and shows no line: see `nowreck hook last`",
    read,
    reply,
};

fn read(payload: &Payload) -> Option<Event> {
    let is_completed = payload.text("status").is_none_or(|status| status == "completed");
    Some(match payload.name() {
        "beforeSubmitPrompt" | "UserPromptSubmit" => Event::Prompt(payload.prompt()),
        "postToolUse" | "postToolUseFailure" if payload["tool_name"] == "Shell" => {
            let (output, ending) =
                outcome(payload).unwrap_or((String::new(), ShellEnding::CutShort));
            let folders =
                [payload["tool_input"]["working_directory"].as_str(), payload.text("cwd")];
            let folder = folders.into_iter().flatten().find(|it| !it.is_empty()).map(PathBuf::from);
            let line = payload.argument("command")?;
            Event::Tool(ToolUse::Command(ShellCommand { line, folder, output, ending }))
        }
        "afterFileEdit" => {
            let path = payload.text("file_path")?.to_owned();
            let text = new_text(&json!({"edits": payload["edits"]}));
            Event::Tool(ToolUse::Wrote(vec![WrittenFile { path, text }]))
        }
        "afterAgentResponse" => Event::Response(payload.text("text")?.to_owned()),
        "stop" | "Stop" if is_completed => Event::EndOfTurn(TurnEnd {
            loops: payload["loop_count"].as_u64().unwrap_or_default(),
            ..super::claude::end_of_turn(payload)
        }),
        _ => return None,
    })
}

/// The documentation has `stdout` where some versions send `output`.
fn outcome(payload: &Payload) -> Option<(String, ShellEnding)> {
    let result: Value = serde_json::from_str(payload.text("tool_output")?).ok()?;
    let status = result["exitCode"].as_i64()?.try_into().ok()?;
    let texts = ["output", "stdout", "stderr"].into_iter().filter_map(|it| result[it].as_str());
    Some((Vec::from_iter(texts).join("\n"), ShellEnding::Exited(status)))
}

fn reply(answer: Answer, payload: &Payload) -> Reply {
    let go_on = match payload.name() {
        "beforeSubmitPrompt" => json!({"continue": true}),
        _ => json!({}),
    };
    match answer {
        Answer::Silence => Reply { json: go_on, log: None },
        Answer::TellUser(line) => Reply { json: go_on, log: Some(signed(&line)) },
        Answer::SendBack(reason) => Reply { json: json!({"followup_message": reason}), log: None },
    }
}
