//! One adapter for each agent: where its settings lie, what it sends, and what it takes in return.

mod claude;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod payload;

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::event::{Answer, Event};
use crate::text::printable;
pub use payload::Payload;

/// Opens each line to the user.
pub const LINE_PREFIX: &str = "nowreck: ";

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Agent {
    Claude,
    Codex,
    Copilot,
    Cursor,
    Gemini,
}

pub struct Adapter {
    /// As its makers write it.
    pub title: &'static str,
    /// From the top of a project. The hook is installed in the first.
    pub project_files: &'static [&'static str],
    /// From the user's home folder.
    pub user_file: &'static str,
    /// A variable that moves the user's settings, and the file's path from the folder that it names.
    pub moved_by: Option<(&'static str, &'static str)>,
    pub events: &'static [Subscription],
    pub entries: EntryShape,
    /// Why a hook that is installed may never run.
    pub caveat: &'static str,
    /// `None` for an event that is of no concern, or of a shape that is not known.
    pub read: fn(&Payload) -> Option<Event>,
    pub reply: fn(Answer, &Payload) -> Reply,
}

pub struct Subscription {
    pub event: &'static str,
    /// For a tool event, a pattern of the tools' names.
    pub tools: Option<&'static str>,
}

const fn on(event: &'static str) -> Subscription {
    Subscription { event, tools: None }
}

const fn on_tools(event: &'static str, tools: &'static str) -> Subscription {
    Subscription { event, tools: Some(tools) }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EntryShape {
    /// `{"matcher": ..., "hooks": [{"type": "command", "command": ...}]}`
    Grouped { timeout: u32 },
    /// `{"matcher": ..., "command": ...}`, in a file that states its `version`.
    Flat { timeout: u32 },
}

impl Agent {
    pub(super) fn adapter(self) -> &'static Adapter {
        match self {
            Self::Claude => &claude::ADAPTER,
            Self::Codex => &codex::ADAPTER,
            Self::Copilot => &copilot::ADAPTER,
            Self::Cursor => &cursor::ADAPTER,
            Self::Gemini => &gemini::ADAPTER,
        }
    }

    /// All entries run the same command, and some agents load Claude Code's, so the event must tell.
    pub(super) fn that_sent(payload: &Payload) -> Self {
        let knows =
            |agent: Self| agent.adapter().events.iter().any(|it| it.event == payload.name());
        if knows(Self::Cursor) || payload.has("cursor_version") {
            Self::Cursor
        } else if knows(Self::Gemini) {
            Self::Gemini
        } else if payload.has("turn_id") {
            Self::Codex
        } else if copilot::has_sent(payload) {
            Self::Copilot
        } else {
            Self::Claude
        }
    }

    /// The settings file that holds for all of the user's projects.
    pub fn user_file(self) -> Result<PathBuf> {
        let Adapter { moved_by, user_file, .. } = self.adapter();
        if let Some((variable, file)) = moved_by
            && let Some(folder) = std::env::var_os(variable).filter(|it| !it.is_empty())
        {
            return Ok(PathBuf::from(folder).join(file));
        }
        Ok(etcetera::home_dir().context("no home folder; set HOME")?.join(user_file))
    }
}

/// An answer in the agent's own terms.
pub struct Reply {
    /// For standard output.
    pub json: Value,
    /// For standard error, which an agent that has no field for the user may log.
    pub log: Option<String>,
}

impl Reply {
    /// The reply that most agents take. `refusal` is their word for sending back.
    fn deciding(answer: Answer, refusal: &str) -> Self {
        let json = match answer {
            Answer::Silence => json!({}),
            Answer::TellUser(line) => json!({"systemMessage": signed(&line)}),
            Answer::SendBack(reason) => json!({"decision": refusal, "reason": reason}),
        };
        Self { json, log: None }
    }

    /// Tells the user of a failure that came before any event was read.
    pub fn failure(cause: &anyhow::Error) -> Self {
        Self::deciding(Answer::not_checked(cause), "")
    }
}

fn signed(line: &str) -> String {
    format!("{LINE_PREFIX}{}", printable(line))
}
