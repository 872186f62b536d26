//! Reads each kind of settings file into the tree that data files have.

use crate::data::{DataFormat, DataNode, DataValue};

/// Settings do not nest deeper.
const MOST_DEPTH: usize = 32;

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
}

type KeyedNodes = Vec<(String, DataNode)>;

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
            Self::Code => Some(code(text)),
            Self::Recipes => Some(map(1, vec![("scripts".to_owned(), recipes(text))])),
            Self::Shell => Some(map(1, vec![("run".to_owned(), scalar(1, text))])),
            Self::Lines => {
                let patterns =
                    numbered(text).map(|(line, text)| ("ignore".to_owned(), scalar(line, text)));
                Some(map(1, patterns.collect()))
            }
        }
    }
}

fn scalar(line: u32, text: &str) -> DataNode {
    DataNode { line, value: DataValue::Scalar(text.to_owned()) }
}

fn map(line: u32, entries: KeyedNodes) -> DataNode {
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
    let breaks: Vec<_> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let line_at = |offset: usize| breaks.partition_point(|&it| it < offset) as u32 + 1;
    Some(element(document.root_element(), &line_at, 0))
}

fn element(node: roxmltree::Node, line_at: &dyn Fn(usize) -> u32, depth: usize) -> DataNode {
    let line = line_at(node.range().start);
    let attributes = node
        .attributes()
        .map(|it| (it.name().to_owned(), scalar(line_at(it.range().start), it.value())));
    let children = node.children().filter(|child| child.is_element() && depth < MOST_DEPTH);
    let children =
        children.map(|it| (it.tag_name().name().to_owned(), element(it, line_at, depth + 1)));
    let mut entries: KeyedNodes = attributes.chain(children).collect();
    match node.text().map(str::trim).filter(|text| !text.is_empty()) {
        Some(text) if entries.is_empty() => return scalar(line, text),
        Some(text) => entries.push((String::new(), scalar(line, text))),
        None => {}
    }
    map(line, entries)
}

/// A literal belongs to the key before it, and a bracket to the word or key before it. The items
/// of a list have no key.
fn code(text: &str) -> DataNode {
    let mut open: Vec<(&str, u32, KeyedNodes)> = vec![("", 1, Vec::new())];
    let (mut key, mut word, mut too_deep) = (None, "", 0_usize);
    for (line, text) in (1..).zip(text.lines()) {
        let mut tokens = code_tokens(text).peekable();
        while let Some(token) = tokens.next() {
            let plain = token.trim_matches(['"', '\'', '`']);
            let is_literal =
                plain != token || matches!(token, "true" | "false") || token.parse::<f64>().is_ok();
            let last = open.len() - 1;
            match token {
                "{" | "[" | "(" if open.len() > MOST_DEPTH => too_deep += 1,
                "}" | "]" | ")" if too_deep > 0 => too_deep -= 1,
                "{" | "[" | "(" => open.push((key.take().unwrap_or(word), line, Vec::new())),
                "}" | "]" | ")" if last > 0 => {
                    let (name, line, entries) = open.remove(last);
                    open[last - 1].2.push((name.to_owned(), map(line, entries)));
                }
                _ if tokens.next_if(|next| matches!(*next, ":" | "=")).is_some() => {
                    key = Some(plain)
                }
                _ if is_literal => {
                    open[last].2.push((key.take().unwrap_or(word).to_owned(), scalar(line, plain)))
                }
                _ => key = None,
            }
            word = if token.starts_with(char::is_alphabetic) && !is_literal && key.is_none() {
                token
            } else {
                ""
            };
        }
    }
    map(1, open.swap_remove(0).2)
}

/// The strings, words and marks of a line, up to a comment.
fn code_tokens(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = line;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let first = rest.chars().next().filter(|_| {
            !rest.starts_with("//") && !rest.starts_with("/*") && !rest.starts_with("* ")
        })?;
        let is_in_word =
            |c: char| c.is_alphanumeric() || c == '_' || c == '.' && first.is_ascii_digit();
        let length = match first {
            '"' | '\'' | '`' => rest[1..].find(first).map_or(rest.len(), |end| end + 2),
            _ if is_in_word(first) => rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let (token, after) = rest.split_at(length);
        rest = after;
        Some(token)
    })
}
