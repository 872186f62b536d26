//! What the four agents send, and what each accepts in return.

use std::borrow::Cow;
use std::path::PathBuf;

use anyhow::{Context, Result};
use regex::Regex;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::text;

/// The fields of all four agents in one. Most may be missing or null.
#[derive(Deserialize)]
pub struct Event {
    hook_event_name: String,
    conversation_id: Option<String>,
    session_id: Option<String>,
    cwd: Option<PathBuf>,
    workspace_roots: Option<Vec<PathBuf>>,
    cursor_version: Option<Value>,
    pub prompt: Option<String>,
    last_assistant_message: Option<String>,
    prompt_response: Option<String>,
    text: Option<String>,
    status: Option<String>,
    pub stop_hook_active: Option<bool>,
    pub loop_count: Option<u64>,
    background_tasks: Option<Vec<Value>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    Prompt,
    /// Cursor sends the agent's text apart from the end of the turn.
    Response,
    EndOfTurn,
}

/// Claude Code and Codex take the same replies.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Claude,
    Cursor,
    Gemini,
}

impl Event {
    pub fn parse(input: &[u8]) -> Result<Self> {
        let json = text::decode(input);
        serde_json::from_str(&json)
            .or_else(|_| serde_json::from_str(&without_surrogates(&json)))
            .context("the input is no agent's hook event")
    }

    /// `None` for an event that is of no concern.
    pub fn moment(&self) -> Option<Moment> {
        let is_cut_short = self.status.as_ref().is_some_and(|it| it != "completed");
        match &*self.hook_event_name {
            "UserPromptSubmit" | "beforeSubmitPrompt" | "BeforeAgent" => Some(Moment::Prompt),
            "afterAgentResponse" => Some(Moment::Response),
            "Stop" | "stop" | "AfterAgent" if !is_cut_short => Some(Moment::EndOfTurn),
            _ => None,
        }
    }

    pub fn dialect(&self) -> Dialect {
        match &*self.hook_event_name {
            "beforeSubmitPrompt" | "afterAgentResponse" | "stop" => Dialect::Cursor,
            "BeforeAgent" | "AfterAgent" => Dialect::Gemini,
            // Cursor also runs the hooks in Claude Code's settings.
            _ if self.cursor_version.is_some() => Dialect::Cursor,
            _ => Dialect::Claude,
        }
    }

    pub fn conversation(&self) -> Result<&str> {
        let id = self.conversation_id.as_ref().or(self.session_id.as_ref());
        Ok(id.context("the event has no session_id or conversation_id")?)
    }

    /// Where the agent works, which need not be where the hook runs.
    pub fn folders(&self) -> Vec<PathBuf> {
        let roots = self.workspace_roots.clone().filter(|it| !it.is_empty());
        roots.unwrap_or_else(|| vec![self.cwd.clone().unwrap_or(".".into())])
    }

    pub fn message(&self) -> Option<&str> {
        let fields = [&self.last_assistant_message, &self.prompt_response, &self.text];
        fields.into_iter().find_map(Option::as_deref)
    }

    pub fn is_still_working(&self) -> bool {
        self.background_tasks.as_ref().is_some_and(|it| !it.is_empty())
    }
}

/// JavaScript writes half an emoji where it cut a text off, and no Rust string can hold that.
fn without_surrogates(json: &str) -> Cow<'_, str> {
    let escapes = Regex::new(r"(\\\\)|\\u[dD][89a-fA-F]..").expect("the pattern is valid");
    escapes.replace_all(json, "$1")
}

pub enum Answer {
    Silence,
    TellUser(String),
    SendBack(String),
}

/// An answer in the agent's own terms.
pub struct Reply {
    /// For standard output.
    pub json: Value,
    /// For standard error: Cursor has no field for the user, but logs this.
    pub log: Option<String>,
}

impl Reply {
    pub(super) fn new(answer: Answer, dialect: Dialect) -> Self {
        let mut log = None;
        let json = match (answer, dialect) {
            (Answer::Silence, _) => json!({}),
            (Answer::TellUser(line), _) => {
                let line = format!("nowreck: {}", text::printable(&line));
                if dialect == Dialect::Cursor {
                    log = Some(line);
                    json!({})
                } else {
                    json!({"systemMessage": line})
                }
            }
            (Answer::SendBack(why), Dialect::Claude) => json!({"decision": "block", "reason": why}),
            (Answer::SendBack(why), Dialect::Gemini) => json!({"decision": "deny", "reason": why}),
            (Answer::SendBack(why), Dialect::Cursor) => json!({"followup_message": why}),
        };
        Self { json, log }
    }

    /// Tells the user of a failure that came before any event was read.
    pub fn failure(cause: &anyhow::Error) -> Self {
        Self::new(Answer::not_checked(cause), Dialect::default())
    }
}

impl Answer {
    pub fn not_checked(cause: &anyhow::Error) -> Self {
        Self::TellUser(format!("not checked: {cause:#}"))
    }
}
