//! Codex CLI.

use super::{Adapter, EntryShape, Payload, Reply, claude, on, on_tools};
use crate::hook::event::{Event, ShellCommand, ToolUse, WrittenFile};
use crate::hook::tail::newest_record;
use crate::runs::ShellEnding;

pub static ADAPTER: Adapter = Adapter {
    title: "Codex",
    project_files: &[".codex/hooks.json"],
    user_file: ".codex/hooks.json",
    moved_by: Some(("CODEX_HOME", "hooks.json")),
    events: &[
        on("UserPromptSubmit"),
        // A command that goes on in the background has no other event.
        on_tools("PreToolUse", "Bash"),
        on_tools("PostToolUse", "Bash|apply_patch|mcp__.*"),
        on("Stop"),
    ],
    entries: EntryShape::Grouped { timeout: 30 },
    caveat: "Codex skips new or changed entries until you approve them with /hooks",
    read,
    reply: |answer, _| Reply::deciding(answer, "block"),
};

fn read(payload: &Payload) -> Option<Event> {
    Some(match (payload.name(), payload.text("tool_name")) {
        ("UserPromptSubmit", _) => Event::Prompt(payload.prompt()),
        ("PreToolUse", Some("Bash")) => {
            Event::Tool(ToolUse::Starting(payload.argument("command")?))
        }
        ("PostToolUse", Some("Bash")) => {
            let output = payload.text("tool_response");
            let ending = match output {
                Some(_) => exit_status(payload).map_or(ShellEnding::Unknown, ShellEnding::Exited),
                None => ShellEnding::CutShort,
            };
            let (line, output) = (payload.argument("command")?, output.unwrap_or_default().into());
            Event::Tool(ToolUse::Command(ShellCommand { line, folder: None, output, ending }))
        }
        ("PostToolUse", Some("apply_patch")) => {
            Event::Tool(ToolUse::Wrote(patched_files(&payload.argument("command")?)))
        }
        ("PostToolUse", _) => payload.service_call()?,
        ("Stop", _) => Event::EndOfTurn(claude::end_of_turn(payload)),
        _ => return None,
    })
}

/// Only the transcript has it. Its format is declared unstable, so nothing else is taken from there.
fn exit_status(payload: &Payload) -> Option<i32> {
    let id = payload.text("tool_use_id")?;
    newest_record(payload.text("transcript_path")?, id, |record| {
        let item = &record["payload"]["item"];
        let is_its_end = record["payload"]["type"] == "item_completed" && item["id"] == id;
        item["exit_code"].as_i64().filter(|_| is_its_end)?.try_into().ok()
    })
}

fn patched_files(patch: &str) -> Vec<WrittenFile> {
    const HEADERS: [&str; 4] =
        ["*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "];
    let mut files: Vec<WrittenFile> = Vec::new();
    for line in patch.lines() {
        if let Some(path) = HEADERS.iter().find_map(|header| line.strip_prefix(header)) {
            files.push(WrittenFile { path: path.trim().to_owned(), text: String::new() });
        } else if let (Some(added), Some(file)) = (line.strip_prefix('+'), files.last_mut()) {
            file.text.extend([added, "\n"]);
        }
    }
    files
}
