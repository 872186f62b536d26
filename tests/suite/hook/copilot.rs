//! Copilot CLI, by the events and the transcript of its version 1.0.102.

use serde_json::{Value, json};

use super::{WITH_SCRUB, project};
use crate::support::Project;

const NOW: &str = "2027-01-02T12:00:05.000Z";

fn send(project: &Project, name: &str, mut event: Value) -> Value {
    let common = json!({"hook_event_name": name, "session_id": "one", "timestamp": NOW, "cwd": project.root});
    for (field, value) in common.as_object().unwrap() {
        event.as_object_mut().unwrap().entry(field).or_insert(value.clone());
    }
    let output = project.nowreck(&["hook"]).write_stdin(event.to_string()).output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap()
}

fn run_of(result: &str) -> Value {
    let result = json!({"result_type": "success", "text_result_for_llm": result});
    json!({"tool_name": "Bash", "tool_input": {"command": "pytest"}, "tool_result": result})
}

/// The transcript's last record is of the time `written`.
fn end(project: &Project, message: &str, written: &str) -> Value {
    let records = [
        json!({"type": "user.message", "data": {"content": "Go on."}}),
        json!({"type": "assistant.message", "data": {"content": message}}),
        json!({"type": "assistant.message", "data": {"content": "Added `x()`."}, "agentId": "two"}),
        json!({"type": "hook.start", "timestamp": written}),
    ];
    let transcript = project.home.join("events.jsonl");
    std::fs::write(&transcript, records.map(|it| format!("{it}\n")).concat()).unwrap();
    send(
        project,
        "Stop",
        json!({"transcript_path": transcript, "stop_reason": "end_turn", "stop_hook_active": false}),
    )
}

#[test]
fn the_message_comes_from_the_transcript_once_that_has_caught_up() {
    let project = project();
    send(&project, "UserPromptSubmit", json!({"prompt": "Go on."}));
    assert_eq!(end(&project, super::CLAIM, "2027-01-02T12:00:04.000Z"), json!({}));
    send(&project, "UserPromptSubmit", json!({"prompt": "Go on."}));
    assert_eq!(end(&project, super::CLAIM, NOW)["decision"], "block");
    project.write("app.py", WITH_SCRUB);
    assert_eq!(
        end(&project, super::CLAIM, NOW)["systemMessage"],
        format!("nowreck: {}", super::CONFIRMED)
    );
}

#[test]
fn a_command_has_ended_only_if_its_result_says_so() {
    for (result, line) in [
        ("\n<shellId: 0 completed with exit code 0>", "✓ tests passed (`pytest`)"),
        ("no module\n<shellId: 0 completed with exit code 1>", "⚠ `pytest` exited with an error"),
        ("<command started in background with shellId: 3>", "⚠ `pytest` was not seen to end"),
    ] {
        let project = project();
        send(&project, "UserPromptSubmit", json!({"prompt": "Go on."}));
        let mut in_subagent = run_of(result);
        (in_subagent["session_id"], in_subagent["parent_agent_id"]) = ("two".into(), "one".into());
        send(&project, "PostToolUse", in_subagent);
        assert_eq!(
            send(&project, "Stop", json!({"session_id": "two", "parent_agent_id": "one"})),
            json!({})
        );
        assert_eq!(
            end(&project, "All tests pass.", NOW)["systemMessage"],
            format!("nowreck: {line}")
        );
    }
}

#[test]
fn a_notification_ends_a_command_but_shows_no_output() {
    let project = project();
    send(&project, "UserPromptSubmit", json!({"prompt": "Go on."}));
    let mut run = run_of("<command started in background with shellId: 3>");
    run["tool_input"]["command"] = "mypy . | tail; pytest".into();
    send(&project, "PostToolUse", run);
    let notice = "Shell command \"run\" (shellId: 3) has exited with exit code 0.";
    send(
        &project,
        "UserPromptSubmit",
        json!({"prompt": format!("<system_notification>\n{notice}\n</system_notification>")}),
    );
    let reply = end(&project, "Tests and types pass.", NOW);
    assert_eq!(reply["systemMessage"], "nowreck: ⚠ `mypy .` showed no result");
}

#[test]
fn the_hook_is_installed_in_a_file_of_its_own() {
    let project = project();
    project.nowreck(&["hook", "install", "copilot"]).assert().success();
    let file = std::fs::read(project.root.join(".github/hooks/nowreck.json")).unwrap();
    let settings: Value = serde_json::from_slice(&file).unwrap();
    assert_eq!(settings["version"], 1);
    assert_eq!(settings["hooks"]["Stop"][0]["command"], "nowreck hook || echo {}");
    assert_eq!(settings["hooks"]["PostToolUse"][0]["matcher"], "Bash|Write|Edit");
}
