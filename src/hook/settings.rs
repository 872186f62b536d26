//! The hook's entries in an agent's settings file. All else in the file stays, byte for byte.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result};
use jsonc_parser::cst::{CstArray, CstInputValue, CstObject, CstRootNode};
use serde_json::{Map, Value};

use super::agents::{Agent, EntryShape, Subscription};
use super::own_command::{COMMAND, OwnCommand, is_nowreck};
use crate::{atomic, text};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Installation {
    Absent,
    /// Some events are missing, such as the tool events in the entries of version 1.0.0.
    Outdated,
    Current,
}

pub struct AgentSettings<'a> {
    agent: Agent,
    path: &'a Path,
    root: CstRootNode,
    old_text: String,
}

impl<'a> AgentSettings<'a> {
    /// A file that is missing or empty has no settings.
    pub fn open(agent: Agent, path: &'a Path) -> Result<Self> {
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            read => read.with_context(|| format!("cannot read {}", path.display()))?,
        };
        let parse = || {
            let old_text = match str::from_utf8(&text::without_bom(&bytes))? {
                blank if blank.trim().is_empty() => "{}\n".to_owned(),
                json => json.to_owned(),
            };
            // The agents read plain JSON, and the editing parser would take more.
            serde_json::from_str::<Map<String, Value>>(&old_text)?;
            let root = CstRootNode::parse(&old_text, &Default::default())?;
            anyhow::Ok(Self { agent, path, root, old_text })
        };
        parse().with_context(|| left_alone(path))
    }

    pub fn installation(&self) -> Installation {
        let events = self.agent.adapter().events;
        match events.iter().filter(|it| self.is_subscribed(it)).count() {
            all if all == events.len() => Installation::Current,
            _ if self.lists().iter().any(|list| !ours_in(list).is_empty()) => {
                Installation::Outdated
            }
            _ => Installation::Absent,
        }
    }

    /// Adds the events that are missing. They run the hook as the entries that are there do.
    pub fn install(&self) -> Result<()> {
        let adapter = self.agent.adapter();
        let mut present = self.lists().into_iter().flat_map(|list| ours_in(&list));
        let command = present.find_map(|entry| {
            Some(OwnCommand::find(&text_at(&entry, "command")?)?.text().to_owned())
        });
        let settings = self.root.object_value_or_set();
        if matches!(adapter.entries, EntryShape::Flat { .. }) && settings.get("version").is_none() {
            settings.append("version", 1.into());
        }
        let hooks = settings.object_value_or_create("hooks");
        let hooks = hooks.context("`hooks` is no object").with_context(|| left_alone(self.path))?;
        for wanted in adapter.events.iter().filter(|it| !self.is_subscribed(it)) {
            let list = (hooks.array_value_or_create(wanted.event))
                .with_context(|| format!("`hooks.{}` is no list", wanted.event))
                .with_context(|| left_alone(self.path))?;
            remove_ours(&list);
            list.ensure_multiline();
            list.append(entry(adapter.entries, wanted, command.as_deref().unwrap_or(COMMAND)));
        }
        self.save()
    }

    pub fn uninstall(&self) -> Result<()> {
        let Some(hooks) = self.hooks() else { return Ok(()) };
        let events = hooks.properties();
        for event in &events {
            if event.array_value().is_some_and(|list| remove_ours(&list)) {
                event.clone().remove();
            }
        }
        // A file that states its version needs the key.
        let is_needed = matches!(self.agent.adapter().entries, EntryShape::Flat { .. });
        if !events.is_empty() && hooks.properties().is_empty() && !is_needed {
            self.root.object_value_or_set().get("hooks").into_iter().for_each(|it| it.remove());
        }
        self.save()
    }

    /// Whether some command still runs the hook, in a way that only its author can undo.
    pub fn names_the_hook(&self) -> bool {
        self.hooks().is_some_and(|hooks| hooks.to_string().contains("nowreck hook"))
    }

    fn hooks(&self) -> Option<CstObject> {
        self.root.object_value()?.object_value("hooks")
    }

    fn lists(&self) -> Vec<CstArray> {
        let events = self.hooks().into_iter().flat_map(|hooks| hooks.properties());
        events.filter_map(|event| event.array_value()).collect()
    }

    fn is_subscribed(&self, wanted: &Subscription) -> bool {
        let list = self.hooks().and_then(|hooks| hooks.array_value(wanted.event));
        list.iter().flat_map(objects_in).any(|group| {
            let matcher = text_at(&group, "matcher").filter(|it| !matches!(&**it, "" | "*"));
            let covers = |tools: &str| {
                let listed =
                    |tool| matcher.as_ref().is_none_or(|it| it.split('|').any(|it| it == tool));
                tools.split('|').all(listed)
            };
            wanted.tools.is_none_or(covers) && entries_of(group.clone()).iter().any(is_ours)
        })
    }

    fn save(&self) -> Result<()> {
        match self.root.to_string() {
            text if text == self.old_text => Ok(()),
            text => atomic::write(self.path, text.as_bytes()),
        }
    }
}

fn left_alone(file: &Path) -> String {
    format!("{} is left as it is; make it plain JSON and try again", file.display())
}

fn entry(shape: EntryShape, wanted: &Subscription, command: &str) -> CstInputValue {
    let field = |name: &str, value: CstInputValue| (name.to_owned(), value);
    let mut fields = Vec::from_iter(wanted.tools.map(|tools| field("matcher", tools.into())));
    let command = field("command", command.into());
    match shape {
        EntryShape::Flat { timeout } => fields.extend([command, field("timeout", timeout.into())]),
        EntryShape::Grouped { timeout } => {
            let hook = [field("type", "command".into()), command, field("timeout", timeout.into())];
            let hooks = vec![CstInputValue::Object(hook.into())];
            fields.push(field("hooks", CstInputValue::Array(hooks)));
        }
    }
    CstInputValue::Object(fields)
}

fn objects_in(list: &CstArray) -> Vec<CstObject> {
    list.elements().iter().filter_map(|it| it.as_object()).collect()
}

/// The entries of a group, or a flat entry itself.
fn entries_of(item: CstObject) -> Vec<CstObject> {
    item.array_value("hooks").map_or_else(|| vec![item.clone()], |group| objects_in(&group))
}

fn ours_in(list: &CstArray) -> Vec<CstObject> {
    objects_in(list).into_iter().flat_map(entries_of).filter(is_ours).collect()
}

fn text_at(object: &CstObject, key: &str) -> Option<String> {
    object.get(key)?.value()?.as_string_lit()?.decoded_value().ok()
}

fn is_ours(entry: &CstObject) -> bool {
    let command = text_at(entry, "command").unwrap_or_default();
    match entry.array_value("args") {
        // With `args`, Claude Code runs the command without a shell.
        Some(args) => {
            is_nowreck(&command) && args.elements().iter().map(ToString::to_string).eq(["\"hook\""])
        }
        None => OwnCommand::find(&command).is_some(),
    }
}

/// Takes our commands out of an event's list, and tells whether that emptied it.
fn remove_ours(list: &CstArray) -> bool {
    let was_empty = list.elements().is_empty();
    for item in objects_in(list) {
        let is_emptied = match item.array_value("hooks") {
            Some(group) => remove_ours(&group),
            None => is_ours(&item) && !keep_the_rest(&item),
        };
        if is_emptied {
            item.remove();
        }
    }
    !was_empty && list.elements().is_empty()
}

/// Cuts our part out of `nowreck hook && ./notify.sh`, and tells whether anything is left.
fn keep_the_rest(entry: &CstObject) -> bool {
    let line = text_at(entry, "command").unwrap_or_default();
    let rest = OwnCommand::find(&line).and_then(|ours| ours.rest());
    let command = entry.get("command").zip(rest);
    command.map(|(command, rest)| command.set_value(rest.into())).is_some()
}
