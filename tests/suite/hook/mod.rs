//! The hook, driven by the events that the four agents document.

mod conversations;
mod settings;

use serde_json::{Value, json};

use crate::support::Project;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Agent {
    Claude,
    Codex,
    Cursor,
    Gemini,
}

const AGENTS: [Agent; 4] = [Agent::Claude, Agent::Codex, Agent::Cursor, Agent::Gemini];

#[derive(Debug, PartialEq)]
enum Outcome {
    Silent,
    Told(String),
    SentBack(String),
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
                assert_eq!(
                    self.send("afterAgentResponse", json!({"text": message})),
                    Outcome::Silent
                );
                self.send("stop", json!({"status": "completed", "loop_count": self.loops}))
            }
        };
        if let Outcome::SentBack(reason) = &outcome {
            self.loops += 1;
            // The others hand the reason to the model as a new prompt.
            if self.agent != Agent::Claude {
                assert_eq!(self.submit(reason), Outcome::Silent);
            }
        }
        outcome
    }

    fn send(&self, name: &str, mut event: Value) -> Outcome {
        let common = match self.agent {
            Agent::Claude => {
                json!({"session_id": self.id, "cwd": self.folder, "transcript_path": "t.jsonl", "permission_mode": "default"})
            }
            Agent::Codex => {
                json!({"session_id": self.id, "turn_id": "1", "cwd": self.folder, "transcript_path": null, "model": "m"})
            }
            Agent::Cursor => {
                json!({"conversation_id": self.id, "generation_id": "1", "workspace_roots": [self.folder], "cursor_version": "3.0"})
            }
            Agent::Gemini => {
                json!({"session_id": self.id, "cwd": self.folder, "timestamp": "2027-01-01T00:00:00Z"})
            }
        };
        event["hook_event_name"] = name.into();
        event.as_object_mut().unwrap().extend(common.as_object().unwrap().clone());
        // A user's hook does not run in the project.
        let mut hook = self.project.nowreck(&["hook"]);
        hook.current_dir(&self.project.home).write_stdin(event.to_string());
        let output = hook.assert().success().get_output().clone();
        let reply = serde_json::from_slice(&output.stdout).unwrap();
        self.outcome(&reply, String::from_utf8(output.stderr).unwrap().trim())
    }

    /// Accepts only the replies that this agent documents.
    fn outcome(&self, reply: &Value, log: &str) -> Outcome {
        let fields = reply.as_object().unwrap().iter();
        let fields = Vec::from_iter(fields.map(|(key, value)| (&**key, value.as_str().unwrap())));
        match (self.agent, &fields[..], log) {
            (_, [], "") => Outcome::Silent,
            (Agent::Cursor, [], line) => Outcome::Told(line.into()),
            (Agent::Cursor, [("followup_message", reason)], "")
            | (Agent::Gemini, [("decision", "deny"), ("reason", reason)], "")
            | (Agent::Claude | Agent::Codex, [("decision", "block"), ("reason", reason)], "") => {
                Outcome::SentBack((*reason).into())
            }
            (agent, [("systemMessage", line)], "") if agent != Agent::Cursor => {
                Outcome::Told((*line).into())
            }
            (agent, ..) => panic!("{agent:?} does not take {reply} with {log:?}"),
        }
    }
}
