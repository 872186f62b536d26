//! The hook's entries in an agent's settings file.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::{Map, Value, json};

use crate::states::WorkingTree;
use crate::{atomic, text};

/// A teammate may have no `nowreck`, or NoWreck 0.17, whose exit status 2 would erase each prompt.
const COMMAND: &str = "nowreck hook || echo {}";
const TIMEOUT_SECONDS: u32 = 30;

type Settings = Map<String, Value>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Agent {
    Claude,
    Codex,
    Cursor,
    Gemini,
}

impl Agent {
    /// The user's settings file, or that of the project around the current folder.
    pub fn settings_file(self, for_user: bool) -> Result<PathBuf> {
        let base = if for_user {
            etcetera::home_dir().context("no home folder; set HOME")?
        } else {
            let here = std::env::current_dir()?;
            WorkingTree::discover(&here)?.map_or(here, |tree| tree.top().into())
        };
        Ok(base.join(match self {
            Self::Claude => ".claude/settings.json",
            Self::Codex => ".codex/hooks.json",
            Self::Cursor => ".cursor/hooks.json",
            Self::Gemini => ".gemini/settings.json",
        }))
    }

    fn events(self) -> &'static [&'static str] {
        match self {
            Self::Claude | Self::Codex => &["UserPromptSubmit", "Stop"],
            Self::Cursor => &["beforeSubmitPrompt", "afterAgentResponse", "stop"],
            Self::Gemini => &["BeforeAgent", "AfterAgent"],
        }
    }

    fn entry(self) -> Value {
        let group = |timeout| json!({"hooks": [{"type": "command", "command": COMMAND, "timeout": timeout}]});
        match self {
            Self::Claude | Self::Codex => group(TIMEOUT_SECONDS),
            Self::Cursor => json!({"command": COMMAND, "timeout": TIMEOUT_SECONDS}),
            Self::Gemini => group(TIMEOUT_SECONDS * 1000),
        }
    }
}

/// Returns whether the file changed.
pub fn install(agent: Agent, file: &Path) -> Result<bool> {
    edit(file, |settings| {
        if agent == Agent::Cursor {
            settings.entry("version").or_insert(json!(1));
        }
        let hooks = settings.entry("hooks").or_insert(json!({}));
        let hooks = hooks.as_object_mut().context("`hooks` is no object")?;
        for &event in agent.events() {
            let entries = hooks.entry(event).or_insert(json!([])).as_array_mut();
            let entries = entries.with_context(|| format!("`hooks.{event}` is no list"))?;
            if !entries.iter().any(has_ours) {
                entries.push(agent.entry());
            }
        }
        Ok(())
    })
}

/// Returns whether the file changed.
pub fn uninstall(agent: Agent, file: &Path) -> Result<bool> {
    edit(file, |settings| {
        let Some(Value::Object(hooks)) = settings.get_mut("hooks") else {
            return Ok(());
        };
        let events = hooks.len();
        hooks.retain(|_, entries| !is_emptied(entries));
        // Cursor needs the key.
        if hooks.is_empty() && events > 0 && agent != Agent::Cursor {
            settings.shift_remove("hooks");
        }
        Ok(())
    })
}

fn is_ours(entry: &Value) -> bool {
    let command = entry["command"].as_str().unwrap_or_default();
    command.split_whitespace().take(2).eq(["nowreck", "hook"])
}

fn has_ours(entry: &Value) -> bool {
    is_ours(entry) || (entry["hooks"].as_array()).is_some_and(|group| group.iter().any(is_ours))
}

/// Takes our entries out of a list and of the groups in it, and tells if that left nothing.
fn is_emptied(list: &mut Value) -> bool {
    let Some(entries) = list.as_array_mut().filter(|it| !it.is_empty()) else {
        return false;
    };
    entries.retain_mut(|entry| !is_ours(entry) && !entry.get_mut("hooks").is_some_and(is_emptied));
    entries.is_empty()
}

fn edit(file: &Path, change: impl FnOnce(&mut Settings) -> Result<()>) -> Result<bool> {
    let bytes = match fs::read(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        read => read.with_context(|| format!("cannot read {}", file.display()))?,
    };
    let untouched =
        || format!("{} is left as it is; make it plain JSON and try again", file.display());
    let bytes = text::without_bom(&bytes);
    let old_text = str::from_utf8(&bytes).with_context(untouched)?;
    let old: Settings = match old_text.trim() {
        "" => Settings::new(),
        json => serde_json::from_str(json).with_context(untouched)?,
    };
    let mut new = old.clone();
    change(&mut new).with_context(untouched)?;
    if new == old {
        return Ok(false);
    }
    atomic::write(file, laid_out_like(old_text, &new)?.as_bytes())?;
    Ok(true)
}

/// Keeps the indentation and line ends, so that the team's diff shows our entries alone.
fn laid_out_like(old: &str, settings: &Settings) -> Result<String> {
    let mut indents = old.lines().map(|line| &line[..line.len() - line.trim_ascii_start().len()]);
    let indent = indents.find(|it| !it.is_empty()).unwrap_or("  ");
    let formatter = PrettyFormatter::with_indent(indent.as_bytes());
    let mut bytes = Vec::new();
    settings.serialize(&mut Serializer::with_formatter(&mut bytes, formatter))?;
    let line_end = if old.contains("\r\n") { "\r\n" } else { "\n" };
    Ok((String::from_utf8(bytes)? + "\n").replace('\n', line_end))
}
