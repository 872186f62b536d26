//! Strings, symbols and heredocs.

use std::borrow::Cow;
use std::hash::BuildHasher;

use memchr::memmem;
use rustc_hash::FxBuildHasher;
use tree_sitter::Node;

use crate::scanner::language::Role;
use crate::scanner::languages::common::{dedented, without_quote_escapes};
use crate::scanner::languages::literals::literal;
use crate::scanner::site::{Level, NodeContext, child_of_kind, spell};

/// A string with nothing interpolated is spelled the same way whatever its quotes.
pub fn string<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    if child_of_kind(site.node, "interpolation").is_some() {
        return Role::Plain;
    }
    let text = value(site.bytes(site.node)).unwrap_or(site.bytes(site.node).into());
    // Without a backslash between their lines, two strings are two statements, and must not join.
    let follows_string = matches!(site.token_before(site.node), [.., b'"' | b'\'']);
    if follows_string && site.parent().kind() != "chained_string" {
        return Role::Token([b"\"", &*text].concat().into());
    }
    Role::Text(text)
}

/// The content of a string that both kinds of quotes give the same value.
fn value(literal: &[u8]) -> Option<Cow<'_, [u8]>> {
    let (content, escapes): (_, &[u8]) = match literal {
        [b'"', content @ .., b'"'] => (content, br#"\'""#),
        // Between single quotes, `\"` keeps its backslash.
        [b'\'', content @ .., b'\''] => (content, br"\'"),
        _ => return None,
    };
    let mut bytes = content.iter();
    while bytes.any(|&byte| byte == b'\\') {
        bytes.next().filter(|escaped| escapes.contains(escaped))?;
    }
    Some(without_quote_escapes(content))
}

/// The value of a node that is such a string.
pub fn plain_value(site: &NodeContext, node: Node) -> Option<String> {
    let is_plain = node.kind() == "string" && child_of_kind(node, "interpolation").is_none();
    value(site.bytes(node)).filter(|_| is_plain).map(|value| spell(&value))
}

/// `attr_accessor :owner` defines `owner` and `owner=`, and an `enum` defines `open?` and `open!`.
pub fn symbol<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let name = site.bytes(site.node).strip_prefix(b":").unwrap_or(site.bytes(site.node));
    if is_key(site.parent()) && site.position == 0 {
        return Role::Token(name.into());
    }
    let endings: &[&str] = if site.in_macro { &["", "=", "?", "!"] } else { &[""] };
    Role::Naming(endings.iter().map(|ending| spell(name) + ending).collect())
}

/// `:a => 1` is `a: 1`.
pub fn arrow<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    if is_key(site.parent()) { Role::Token(b":".into()) } else { Role::Plain }
}

fn is_key(pair: Node) -> bool {
    pair.kind() == "pair" && pair.child(0).is_some_and(|key| key.kind() == "simple_symbol")
}

/// `<<-END` and `<<~END` differ only in their text, which counts as Ruby reads it.
pub fn heredoc_mark<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    Role::Token(
        site.bytes(site.node).iter().copied().filter(|byte| !b"-~".contains(byte)).collect(),
    )
}

pub fn heredoc<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    if site.level != Level::Local && follows_its_symbol(site) {
        return Role::Skip;
    }
    literal(site, |part| part.kind() == "interpolation", |text| heredoc_text(site, site.node, text))
}

/// The text of `USAGE = <<~END` stands beside the assignment in the tree, and belongs to it.
pub fn trailing_heredocs(site: &NodeContext) -> u64 {
    if site.level == Level::Local || memmem::find(site.bytes(site.node), b"<<").is_none() {
        return 0;
    }
    let following = std::iter::successors(site.node.next_sibling(), Node::next_sibling);
    let bodies = following.take_while(Node::is_extra).filter(|node| node.kind() == "heredoc_body");
    bodies.fold(0, |salt, body| {
        FxBuildHasher.hash_one((salt, heredoc_text(site, body, site.bytes(body).into())))
    })
}

fn follows_its_symbol(site: &NodeContext) -> bool {
    let mut before = std::iter::successors(site.node.prev_sibling(), Node::prev_sibling);
    before.find(|node| !node.is_extra()).is_some_and(|node| {
        let binds_name = node.kind() == "assignment"
            && site.level == Level::Top
            && node.child(0).is_some_and(|left| matches!(left.kind(), "constant" | "identifier"));
        (binds_name || super::is_method(node)) && memmem::find(site.bytes(node), b"<<").is_some()
    })
}

/// Without the line of its label, and after `<<~` without its indentation.
fn heredoc_text<'t>(site: &NodeContext, body: Node, text: Cow<'t, [u8]>) -> Cow<'t, [u8]> {
    let before = &site.source.text[..body.start_byte()];
    let opening_line = before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    let mut marks = memmem::find_iter(opening_line, b"<<").map(|at| opening_line.get(at + 2));
    let is_dedented = marks.next() == Some(Some(&b'~')) && marks.all(|mark| mark == Some(&b'~'));
    let lines = &text[..text.iter().rposition(|&byte| byte == b'\n').unwrap_or(text.len())];
    if is_dedented { dedented(lines) } else { lines.to_vec() }.into()
}
