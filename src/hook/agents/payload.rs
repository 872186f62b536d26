//! The JSON object that an agent writes to the hook.

use std::borrow::Cow;
use std::path::PathBuf;

use anyhow::{Context, Result};
use regex::Regex;
use serde_json::Value;

use crate::hook::event::{Event, ToolUse, UserPrompt};
use crate::text;

/// A field that is missing, null or of another type reads as absent.
pub struct Payload(Value);

impl Payload {
    pub fn parse(input: &[u8]) -> Result<Self> {
        const NO_EVENT: &str = "the input is no agent's hook event";
        let json = text::decode(input);
        let value: Value = serde_json::from_str(&json)
            .or_else(|_| serde_json::from_str(&without_surrogates(&json)))
            .context(NO_EVENT)?;
        anyhow::ensure!(value.is_object(), NO_EVENT);
        Ok(Self(value))
    }

    pub fn name(&self) -> &str {
        self.text("hook_event_name").unwrap_or_default()
    }

    pub fn conversation(&self) -> Result<&str> {
        // A subagent of Copilot CLI has a session of its own.
        let ids = ["parent_agent_id", "conversation_id", "session_id"];
        let id = ids.into_iter().find_map(|field| self.text(field));
        id.context("the event has no session_id or conversation_id")
    }

    /// Where the agent works, which need not be where the hook runs. Never empty.
    pub fn folders(&self) -> Vec<PathBuf> {
        let roots = self["workspace_roots"].as_array().into_iter().flatten();
        let roots = Vec::from_iter(roots.filter_map(Value::as_str).map(PathBuf::from));
        if roots.is_empty() { vec![self.text("cwd").unwrap_or(".").into()] } else { roots }
    }

    pub(super) fn has(&self, field: &str) -> bool {
        !self[field].is_null()
    }

    pub(super) fn text(&self, field: &str) -> Option<&str> {
        self[field].as_str()
    }

    /// A text among the arguments of a tool.
    pub(super) fn argument(&self, name: &str) -> Option<String> {
        self["tool_input"][name].as_str().map(str::to_owned)
    }

    /// `None` unless the tool is an MCP server's.
    pub(super) fn service_call(&self) -> Option<Event> {
        let arguments = self["tool_input"].as_object()?.values().map(|value| match value {
            Value::String(text) => text.clone(),
            other => other.to_string().replace("\\n", " "),
        });
        let call = || Event::Tool(ToolUse::Service(Vec::from_iter(arguments).join("\n")));
        self.text("tool_name")?.starts_with("mcp_").then(call)
    }

    /// Nobody types an empty prompt, but some agents send one when they go on by themselves.
    pub(super) fn prompt(&self) -> UserPrompt {
        let text = self.text("prompt");
        let is_automatic = text.is_some_and(|it| it.trim().is_empty());
        UserPrompt {
            text: text.unwrap_or_default().to_owned(),
            is_automatic,
            ended_tasks: Vec::new(),
        }
    }

    /// The agent also prompts itself, with notices that each begin with `opening`.
    pub(super) fn prompt_or_notices(
        &self,
        opening: &str,
        ended_task: fn(&str) -> Option<(String, i32)>,
    ) -> UserPrompt {
        let mut prompt = self.prompt();
        if prompt.text.trim_start().starts_with(opening) {
            prompt.is_automatic = true;
            prompt.ended_tasks = prompt.text.split(opening).filter_map(ended_task).collect();
        }
        prompt
    }
}

impl std::ops::Index<&str> for Payload {
    type Output = Value;

    fn index(&self, field: &str) -> &Value {
        &self.0[field]
    }
}

/// The text that an edit puts in, from `content`, `new_string` or a list of `edits`.
pub(super) fn new_text(edit: &Value) -> String {
    let edits = edit["edits"].as_array().into_iter().flatten();
    let fields = |edit| ["content", "new_string", "new_source"].map(|it| Value::get(edit, it));
    let texts = [edit].into_iter().chain(edits).flat_map(fields).flatten();
    Vec::from_iter(texts.filter_map(Value::as_str)).join("\n")
}

/// JavaScript writes half an emoji where it cut a text off, and no Rust string can hold that.
fn without_surrogates(json: &str) -> Cow<'_, str> {
    let escapes = Regex::new(r"(\\\\)|\\u[dD][89a-fA-F]..").expect("the pattern is valid");
    escapes.replace_all(json, "$1")
}
