//! The hook, driven by events of the shapes that the agents send.

mod adjusted;
mod baselines;
mod cache;
mod checks;
mod conversations;
mod copilot;
mod described;
mod line;
mod sending_back;
mod settings;

use serde_json::{Value, json};

use crate::support::Project;
use Outcome::{SentBack, Silent, Told};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Agent {
    Claude,
    Codex,
    Cursor,
    Gemini,
}

const AGENTS: [Agent; 4] = [Agent::Claude, Agent::Codex, Agent::Cursor, Agent::Gemini];

const APP: &str = "def greet():\n    return 1\n";
const WITH_SCRUB: &str = "def greet():\n    return 1\n\ndef scrub_input(text):\n    return text\n";
const CLAIM: &str = "Added `scrub_input()` to `app.py`.";
const CONFIRMED: &str = "✓ 1 claim confirmed; 1 file changed";

#[derive(Debug, PartialEq)]
enum Outcome {
    Silent,
    Told(String),
    SentBack(String),
}

impl Outcome {
    #[track_caller]
    fn assert_tells(&self, words: &str) {
        assert!(matches!(self, Told(line) if line.contains(words)), "{self:?}");
    }

    #[track_caller]
    fn assert_sends_back(&self) {
        assert!(matches!(self, SentBack(_)), "{self:?}");
    }
}

fn project() -> Project {
    let project = Project::repository();
    project.write("app.py", APP).commit("Start");
    project
}

fn told(line: &str) -> Outcome {
    Told(format!("nowreck: {line}"))
}

/// A conversation with Claude Code whose first prompt has been sent.
fn begin(project: &Project) -> Chat<'_> {
    let mut chat = Chat::new(Agent::Claude, project);
    assert_eq!(chat.prompt(), Silent);
    chat
}

/// Plays an agent's side of one conversation.
struct Chat<'a> {
    agent: Agent,
    id: &'a str,
    project: &'a Project,
    folder: std::path::PathBuf,
    /// How often this turn was sent back.
    loops: u32,
}

impl<'a> Chat<'a> {
    fn new(agent: Agent, project: &'a Project) -> Self {
        let folder = project.root.clone();
        Self { agent, id: "one", project, folder, loops: 0 }
    }

    fn prompt(&mut self) -> Outcome {
        self.loops = 0;
        self.submit("Please get on with it.")
    }

    fn submit(&self, prompt: &str) -> Outcome {
        let name = match self.agent {
            Agent::Claude | Agent::Codex => "UserPromptSubmit",
            Agent::Cursor => "beforeSubmitPrompt",
            Agent::Gemini => "BeforeAgent",
        };
        self.send(name, json!({"prompt": prompt}))
    }

    /// Tells of a command that has ended. It is not run.
    fn ran(&self, line: &str, output: &str, status: i32) {
        let (name, mut event) = match self.agent {
            Agent::Claude if status == 0 => (
                "PostToolUse",
                json!({"tool_name": "Bash", "tool_response": {"stdout": output, "stderr": "", "interrupted": false}}),
            ),
            Agent::Claude => (
                "PostToolUseFailure",
                json!({"tool_name": "Bash", "error": format!("Exit code {status}\n{output}"), "is_interrupt": false}),
            ),
            Agent::Codex => {
                let item = json!({"type": "CommandExecution", "id": "exec-1", "exit_code": status});
                let record = json!({"payload": {"type": "item_completed", "item": item}});
                std::fs::write(self.transcript(), format!("{record}\n")).unwrap();
                let event =
                    json!({"tool_name": "Bash", "tool_use_id": "exec-1", "tool_response": output});
                ("PostToolUse", event)
            }
            Agent::Cursor => {
                let result = json!({"exitCode": status, "stdout": output}).to_string();
                ("postToolUse", json!({"tool_name": "Shell", "tool_output": result}))
            }
            Agent::Gemini => {
                let exit = if status == 0 { "".into() } else { format!("Exit Code: {status}\n") };
                let content = format!(
                    "<untrusted_context>\nOutput: {output}\n{exit}Process Group PGID: 7\n</untrusted_context>"
                );
                let response = json!({"llmContent": content});
                ("AfterTool", json!({"tool_name": "run_shell_command", "tool_response": response}))
            }
        };
        event["tool_input"] = json!({"command": line});
        assert_eq!(self.send(name, event), Silent);
    }

    /// Writes a file, as the agent's own tool does.
    fn wrote(&self, path: &str, text: &str) {
        let file = self.project.write(path, text).root.join(path);
        let input = json!({"file_path": file, "content": text});
        let (name, event) = match self.agent {
            Agent::Claude => ("PostToolUse", json!({"tool_name": "Write", "tool_input": input})),
            Agent::Codex => {
                let lines = text.replace('\n', "\n+");
                let patch =
                    format!("*** Begin Patch\n*** Add File: {path}\n+{lines}\n*** End Patch");
                (
                    "PostToolUse",
                    json!({"tool_name": "apply_patch", "tool_input": {"command": patch}}),
                )
            }
            Agent::Cursor => {
                let edits = json!([{"old_string": "", "new_string": text}]);
                ("afterFileEdit", json!({"file_path": file, "edits": edits}))
            }
            Agent::Gemini => ("AfterTool", json!({"tool_name": "write_file", "tool_input": input})),
        };
        assert_eq!(self.send(name, event), Silent);
    }

    fn transcript(&self) -> std::path::PathBuf {
        self.project.home.join("transcript.jsonl")
    }

    fn end(&mut self, message: &str) -> Outcome {
        let active = self.loops > 0;
        let outcome = match self.agent {
            Agent::Claude | Agent::Codex => self.send(
                "Stop",
                json!({"last_assistant_message": message, "stop_hook_active": active}),
            ),
            Agent::Gemini => self.send(
                "AfterAgent",
                json!({"prompt": "", "prompt_response": message, "stop_hook_active": active}),
            ),
            Agent::Cursor => {
                assert_eq!(self.send("afterAgentResponse", json!({"text": message})), Silent);
                self.send("stop", json!({"status": "completed", "loop_count": self.loops}))
            }
        };
        if let SentBack(reason) = &outcome {
            self.loops += 1;
            // The others hand the reason to the model as a new prompt.
            if self.agent != Agent::Claude {
                assert_eq!(self.submit(reason), Silent);
            }
        }
        outcome
    }

    fn send(&self, name: &str, mut event: Value) -> Outcome {
        let common = match self.agent {
            Agent::Claude => {
                json!({"session_id": self.id, "cwd": self.folder, "permission_mode": "default"})
            }
            Agent::Codex => {
                json!({"session_id": self.id, "turn_id": "1", "cwd": self.folder, "model": "m"})
            }
            Agent::Cursor => {
                json!({"conversation_id": self.id, "generation_id": "1", "workspace_roots": [self.folder], "cursor_version": "3.0"})
            }
            Agent::Gemini => {
                json!({"session_id": self.id, "cwd": self.folder, "timestamp": "2027-01-01T00:00:00Z"})
            }
        };
        event["hook_event_name"] = name.into();
        event["transcript_path"] = json!(self.transcript());
        event.as_object_mut().unwrap().extend(common.as_object().unwrap().clone());
        // A user's hook does not run in the project.
        let mut hook = self.project.nowreck(&["hook"]);
        hook.current_dir(&self.project.home).write_stdin(event.to_string());
        let output = hook.assert().success().get_output().clone();
        let mut reply: Value = serde_json::from_slice(&output.stdout).unwrap();
        if name == "beforeSubmitPrompt" {
            assert_eq!(reply.as_object_mut().unwrap().remove("continue"), Some(true.into()));
        }
        self.outcome(&reply, String::from_utf8(output.stderr).unwrap().trim())
    }

    /// Accepts only the replies that this agent documents.
    fn outcome(&self, reply: &Value, log: &str) -> Outcome {
        let fields = reply.as_object().unwrap().iter();
        let fields = Vec::from_iter(fields.map(|(key, value)| (&**key, value.as_str().unwrap())));
        match (self.agent, &fields[..], log) {
            (_, [], "") => Silent,
            (Agent::Cursor, [], line) => Told(line.into()),
            (Agent::Cursor, [("followup_message", reason)], "")
            | (Agent::Gemini, [("decision", "deny"), ("reason", reason)], "")
            | (Agent::Claude | Agent::Codex, [("decision", "block"), ("reason", reason)], "") => {
                SentBack((*reason).into())
            }
            (agent, [("systemMessage", line)], "") if agent != Agent::Cursor => {
                Told((*line).into())
            }
            (agent, ..) => panic!("{agent:?} does not take {reply} with {log:?}"),
        }
    }
}
