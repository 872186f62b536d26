//! Strings and their replacement fields.

use std::borrow::Cow;

use tree_sitter::Node;

use crate::scanner::language::Role;
use crate::scanner::layout::lexer::{LexCursor, Lexeme, Quote};
use crate::scanner::site::{NodeContext, parts};

pub fn lexicon<'s>(spot: &LexCursor<'s>) -> Option<Lexeme<'s>> {
    match spot.rest() {
        [b'#', ..] => Some(Lexeme::Blank(spot.line_end())),
        [b'\\', b'\n', ..] => Some(Lexeme::Blank(spot.at + 2)),
        rest @ ([b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..]) => {
            spot.quoted(Quote::multiline(&rest[..3]))
        }
        [b'"' | b'\'', ..] => spot.like_c(),
        _ => None,
    }
}

/// Adjacent strings are one.
pub fn string<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    if site.parent().kind() == "concatenated_string" { Role::Splice } else { Role::Plain }
}

fn has_prefix(site: &NodeContext, string: Node, letter: u8) -> bool {
    let mut prefix = site.bytes(string).iter().take_while(|byte| byte.is_ascii_alphabetic());
    prefix.any(|byte| byte.eq_ignore_ascii_case(&letter))
}

/// The first of adjacent strings stands for the prefixes of all.
pub fn string_start<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let whole = site.ancestor(2);
    let pieces = match whole.kind() {
        "concatenated_string" if whole.start_byte() < site.node.start_byte() => return Role::Skip,
        "concatenated_string" => parts(whole).collect(),
        _ => vec![site.parent()],
    };
    let is_used = |letter: &u8| pieces.iter().any(|piece| has_prefix(site, *piece, *letter));
    Role::Token(b"bft".iter().copied().filter(is_used).chain([b'"']).collect())
}

pub fn string_content<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let (string, mut content) = (site.parent(), Cow::Borrowed(site.bytes(site.node)));
    if content.iter().any(|byte| b"\\{}".contains(byte)) {
        let has_fields = has_prefix(site, string, b'f') || has_prefix(site, string, b't');
        content = Cow::Owned(as_one_style(&content, has_prefix(site, string, b'r'), has_fields));
    }
    // Formatters indent and trim every string that is a statement.
    let holder = site.ancestor(2);
    if holder.kind() == "expression_statement"
        && holder.child_count() == 1
        && string.child_count() == 3
    {
        content = Cow::Owned(docstring(&content));
    }
    Role::Text(content)
}

/// In a doctest, indentation counts from the prompt on.
fn docstring(content: &[u8]) -> Vec<u8> {
    let mut prompt = None;
    let lines = content.trim_ascii_end().split(|&byte| byte == b'\n').enumerate();
    let lines = lines.map(|(number, line)| {
        let column = line.len() - line.trim_ascii_start().len();
        prompt = match line.trim_ascii() {
            [] => None,
            [b'>', b'>', b'>', ..] if number > 0 => Some(column),
            _ => prompt,
        };
        line[prompt.map_or(column, |prompt| column.min(prompt))..].trim_ascii_end()
    });
    Vec::from_iter(lines.skip_while(|line| line.is_empty())).join(&b'\n')
}

/// Spells content the same way whatever the string's quotes and prefix.
fn as_one_style(mut rest: &[u8], is_raw: bool, has_fields: bool) -> Vec<u8> {
    let mut plain = Vec::with_capacity(rest.len());
    while !rest.is_empty() {
        let hex_escape = |digits: usize| {
            let length = rest.len().min(2 + digits);
            (Cow::Owned([&rest[..2], &rest[2..length].to_ascii_lowercase()].concat()), length)
        };
        let (kept, length): (Cow<[u8]>, usize) = match rest {
            [b'{', b'{', ..] | [b'}', b'}', ..] if has_fields => (rest[..1].into(), 2),
            [b'\\', ..] if is_raw => (br"\\".into(), 1),
            [b'\\', b'"' | b'\'', ..] => (rest[1..2].into(), 2),
            [b'\\', b'x', ..] => hex_escape(2),
            [b'\\', b'u', ..] => hex_escape(4),
            [b'\\', b'U', ..] => hex_escape(8),
            [b'\\', b'\\', ..] => (rest[..2].into(), 2),
            _ => (rest[..1].into(), 1),
        };
        plain.extend_from_slice(&kept);
        rest = &rest[length..];
    }
    plain
}

/// Spaces are printed after the `:` of `{x: >8}`, and around the `=` of `{x = }`.
pub fn field_mark<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let field = site.parent();
    match field.kind() {
        "format_specifier" | "interpolation" => Role::Token(site.bytes(field).into()),
        _ => Role::Plain,
    }
}
