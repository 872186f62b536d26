//! Reads each kind of settings file into the tree that data files have.

use crate::data::{DataFormat, DataNode, DataValue, LineBreaks};

/// Settings do not nest deeper.
pub const MOST_DEPTH: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Json,
    Yaml,
    Toml,
    Xml,
    Ini,
    /// The keys with literal values in a program, such as `jest.config.js` or `build.gradle`.
    Code,
    /// Targets, each with indented commands. They are read as `scripts`.
    Recipes,
    /// One script, read as `run`.
    Shell,
    /// One pattern on each line, read as `ignore`.
    Lines,
    /// The options of a command line, read as `options`.
    Options,
    /// CMake's names in capitals that `ON` or `OFF` follows on their line.
    Switches,
}

pub type KeyedNodes = Vec<(String, DataNode)>;

impl Syntax {
    pub fn read(self, text: &str) -> Option<DataNode> {
        let data = |format: DataFormat, text: &str| format.read(text.as_bytes()).ok();
        match self {
            _ if text.trim().is_empty() => Some(DataNode::empty()),
            Self::Json => data(DataFormat::Json, text),
            // PHPStan's dialect indents with tabs.
            Self::Yaml => data(DataFormat::Yaml, &text.replace('\t', "  ")),
            Self::Toml => data(DataFormat::Toml, text),
            Self::Xml => xml(text),
            Self::Ini => Some(ini(text)),
            Self::Code => Some(super::code::read(text)),
            Self::Recipes => Some(map(1, vec![("scripts".to_owned(), recipes(text))])),
            Self::Shell => Some(map(1, vec![("run".to_owned(), scalar(1, text))])),
            Self::Options => {
                let lines = Vec::from_iter(numbered(text).map(|(_, line)| line));
                Some(map(1, vec![("options".to_owned(), scalar(1, &lines.join(" ")))]))
            }
            Self::Switches => Some(map(1, numbered(text).filter_map(switch).collect())),
            Self::Lines => {
                let patterns =
                    numbered(text).map(|(line, text)| ("ignore".to_owned(), scalar(line, text)));
                Some(map(1, patterns.collect()))
            }
        }
    }
}

pub fn scalar(line: u32, text: &str) -> DataNode {
    DataNode { line, value: DataValue::Scalar(text.to_owned()) }
}

pub fn map(line: u32, entries: KeyedNodes) -> DataNode {
    DataNode { line, value: DataValue::Map(entries) }
}

/// The lines that are neither blank nor comments.
fn numbered(text: &str) -> impl Iterator<Item = (u32, &str)> {
    let is_content =
        |line: &str| !line.trim().is_empty() && !line.trim_start().starts_with(['#', ';']);
    (1..).zip(text.lines()).filter(move |(_, line)| is_content(line))
}

/// Adds a line to the last value of `entries`.
fn continue_last(entries: &mut KeyedNodes, text: &str) {
    if let Some((_, DataNode { value: DataValue::Scalar(value), .. })) = entries.last_mut() {
        value.extend(["\n", text.trim()]);
    }
}

fn switch((line, text): (u32, &str)) -> Option<(String, DataNode)> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    let mut capitals = words.filter(|word| word.len() > 1 && !word.contains(char::is_lowercase));
    let value = capitals.next_back().filter(|value| matches!(*value, "ON" | "OFF"))?;
    Some((capitals.find(|name| name.contains('_'))?.to_owned(), scalar(line, value)))
}

fn ini(text: &str) -> DataNode {
    let mut sections: Vec<(&str, u32, KeyedNodes)> = vec![("", 1, Vec::new())];
    for (line, text) in numbered(text) {
        let last = sections.len() - 1;
        if let Some(name) = text.trim_end().strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
            sections.push((name, line, Vec::new()));
        } else if text.starts_with([' ', '\t']) {
            continue_last(&mut sections[last].2, text);
        } else if let Some((key, value)) = text.split_once(['=', ':']) {
            sections[last].2.push((key.trim().to_owned(), scalar(line, value.trim())));
        }
    }
    let named = sections.into_iter().map(|(name, line, keys)| (name.to_owned(), map(line, keys)));
    map(1, named.collect())
}

/// Each command under the name of its target, as the shell gets it.
fn recipes(text: &str) -> DataNode {
    let (mut commands, mut target, mut goes_on) = (KeyedNodes::new(), "", false);
    for (line, text) in numbered(text) {
        if goes_on && !target.is_empty() {
            continue_last(&mut commands, &without_variables(text));
        } else if !text.starts_with([' ', '\t']) {
            let rule = text
                .split_once(':')
                .filter(|(name, rest)| !name.contains('=') && !rest.starts_with('='));
            let is_conditional = ["if", "else", "endif"].iter().any(|word| text.starts_with(word));
            target = rule.map_or(if is_conditional { target } else { "" }, |(name, _)| name.trim());
        } else if !target.is_empty() {
            let command = text.trim_start().trim_start_matches(['@', '+', '-']);
            let may_fail = text[..text.len() - command.len()].contains('-');
            let key = format!("{}{target}", if may_fail { "-" } else { "" });
            commands.push((key, scalar(line, &without_variables(command))));
        }
        goes_on = text.ends_with('\\');
    }
    map(1, commands)
}

/// `$(CARGO) test` is most likely `cargo test`.
fn without_variables(command: &str) -> String {
    let mut parts = command.split("$(");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |plain, part| match part.split_once(')') {
        Some((name, rest)) if !name.contains(' ') => plain + &name.to_lowercase() + rest,
        _ => plain + "$(" + part,
    })
}

fn xml(text: &str) -> Option<DataNode> {
    let document = roxmltree::Document::parse(text).ok()?;
    Some(element(document.root_element(), &LineBreaks::of(text), 0))
}

fn element(node: roxmltree::Node, lines: &LineBreaks, depth: usize) -> DataNode {
    let line = lines.line_at(node.range().start);
    let attributes = node
        .attributes()
        .map(|it| (it.name().to_owned(), scalar(lines.line_at(it.range().start), it.value())));
    let children = node.children().filter(|child| child.is_element() && depth < MOST_DEPTH);
    let children = children.map(|it| (key_of(it).to_owned(), element(it, lines, depth + 1)));
    let mut entries: KeyedNodes = attributes.chain(children).collect();
    match node.text().map(str::trim).filter(|text| !text.is_empty()) {
        Some(text) if entries.is_empty() => return scalar(line, text),
        Some(text) => entries.push((String::new(), scalar(line, text))),
        None => {}
    }
    map(line, entries)
}

/// Maven's plugins all have one tag, so each goes by its artifact.
fn key_of<'a>(element: roxmltree::Node<'a, '_>) -> &'a str {
    let tag = element.tag_name().name();
    let mut children = element.children().filter(|_| tag == "plugin");
    let artifact = children.find(|child| child.tag_name().name() == "artifactId");
    artifact.and_then(|artifact| artifact.text()).unwrap_or(tag)
}
