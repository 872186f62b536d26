//! What an agent tells the hook, and what the hook answers, in terms that are the same for all.

use std::path::PathBuf;

use crate::runs::ShellEnding;

pub enum Event {
    Prompt(UserPrompt),
    Tool(ToolUse),
    /// The agent's text, where it comes apart from the end of the turn.
    Response(String),
    EndOfTurn(TurnEnd),
}

pub enum ToolUse {
    /// The line of a command that is about to run. One that outlives its call is heard of no more.
    Starting(String),
    Command(ShellCommand),
    Wrote(Vec<WrittenFile>),
    /// The arguments of a call to an MCP server, which may have done anything anywhere.
    Service(String),
}

pub struct UserPrompt {
    pub text: String,
    /// The agent sent it to itself, as when a background command has ended.
    pub is_automatic: bool,
    /// The background commands that it says have ended, by their ids, with their exit statuses.
    pub ended_tasks: Vec<(String, i32)>,
}

pub struct ShellCommand {
    pub line: String,
    /// Where it ran, if that is not the agent's own folder.
    pub folder: Option<PathBuf>,
    /// Without what the agent wraps around it.
    pub output: String,
    pub ending: ShellEnding,
}

pub struct WrittenFile {
    pub path: String,
    /// All that was written, which may be a part of the file.
    pub text: String,
}

#[derive(Default)]
pub struct TurnEnd {
    /// `None` where it came as a [`Event::Response`].
    pub message: Option<String>,
    /// The message may begin with the one for which the agent was sent back.
    pub joins_messages: bool,
    /// Some hook has sent the agent back in this turn.
    pub is_prolonged: bool,
    /// How often hooks have sent the agent back, perhaps over the whole conversation.
    pub loops: u64,
    pub background: Background,
}

/// What goes on running after a turn, from least to most likely to edit files.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Background {
    #[default]
    Nothing,
    /// Such as a development server.
    Command,
    /// A subagent, or a kind of task that is not known.
    Agent,
}

pub enum Answer {
    Silence,
    TellUser(String),
    SendBack(String),
}

impl Answer {
    pub fn not_checked(cause: &anyhow::Error) -> Self {
        Self::TellUser(format!("not checked: {cause:#}"))
    }
}
