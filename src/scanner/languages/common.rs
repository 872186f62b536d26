//! Rules that several languages use.

use std::borrow::Cow;

use tree_sitter::Node;

use crate::scanner::language::{Definition, Imported, Role};
use crate::scanner::layout::source::{Mend, Source};
use crate::scanner::outline::SymbolKind;
use crate::scanner::site::{NodeContext, descend, only_part};

/// How many parentheses may stand between two links of a chain.
const MAX_WRAPPERS: usize = 4;

pub fn skip<'t>(_: &NodeContext<'_, 't>) -> Role<'t> {
    Role::Skip
}

pub fn group<'t>(_: &NodeContext<'_, 't>) -> Role<'t> {
    Role::Group
}

pub fn closure<'t>(_: &NodeContext<'_, 't>) -> Role<'t> {
    Role::Closure
}

pub fn declaration<'t>(_: &NodeContext<'_, 't>) -> Role<'t> {
    Role::Declaration
}

/// A number as formatters spell it: in lower case, `1.50` as `1.5`, `.5` as `0.5`, `1e+3` as `1e3`.
pub fn number<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    Role::Token(plain_number(site))
}

pub fn plain_number<'t>(site: &NodeContext<'_, 't>) -> Cow<'t, [u8]> {
    let written = site.bytes(site.node);
    if written.iter().all(u8::is_ascii_digit) {
        return written.into();
    }
    let mut plain = site.text(site.node).to_ascii_lowercase().replace("e+", "e");
    if let Some((whole, rest)) = plain.split_once('.').filter(|_| !plain.starts_with("0x")) {
        let (fraction, suffix) =
            rest.split_at(rest.find(char::is_alphabetic).unwrap_or(rest.len()));
        plain = format!("{whole:0>1}.{}{suffix}", fraction.trim_end_matches('0'));
    }
    plain.into_bytes().into()
}

/// A number whose digits no formatter touches.
pub fn caseless<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    Role::Token(site.bytes(site.node).to_ascii_lowercase().into())
}

/// A definition whose name is its `name` field.
pub fn named(site: &NodeContext, kind: SymbolKind) -> Option<Definition> {
    let name = site.field("name").filter(|name| !name.is_missing())?;
    Some(Definition::new(kind, site.name(name)))
}

pub fn function<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    named(site, SymbolKind::Function).into()
}

pub fn class<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    named(site, SymbolKind::Class).into()
}

pub fn interface<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    named(site, SymbolKind::Interface).into()
}

pub fn enumeration<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    named(site, SymbolKind::Enum).into()
}

pub fn type_alias<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    named(site, SymbolKind::TypeAlias).into()
}

pub fn prefix<'t>(_: &NodeContext<'_, 't>) -> Role<'t> {
    Role::Prefix
}

/// A `return` on its own differs from one that takes the next line as its value.
pub fn bare_keyword<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    if site.node.child_count() == 1 {
        Role::Token([site.bytes(site.node), b";"].concat().into())
    } else {
        Role::Plain
    }
}

/// Text in which each byte counts.
pub fn verbatim<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    Role::Text(site.bytes(site.node).into())
}

/// An import that binds no one name, such as a package line.
pub fn whole_import<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    Role::Import(vec![Imported::unnamed(site.compact(site.node))])
}

/// A call of `name`, if the callee has one.
pub fn call_of<'t>(site: &NodeContext<'_, 't>, name: Option<Node>) -> Role<'t> {
    name.filter(|name| !name.is_missing()).map_or(Role::Plain, |name| Role::Call(site.name(name)))
}

pub fn skip_if<'t>(is_formatting: bool) -> Role<'t> {
    if is_formatting { Role::Skip } else { Role::Plain }
}

pub fn group_if<'t>(is_formatting: bool) -> Role<'t> {
    if is_formatting { Role::Group } else { Role::Plain }
}

pub fn inert_if<'t>(runs_no_code: bool) -> Role<'t> {
    if runs_no_code { Role::Inert } else { Role::Plain }
}

/// A node's compact text with one style of quotes, and with no comma before any of `closers`.
pub fn plainly(site: &NodeContext, node: Node, closers: &str) -> String {
    site.compact_with(node, |token, next| match token {
        b"," if next.len() == 1 && closers.as_bytes().contains(&next[0]) => Cow::Borrowed(&[]),
        [b'\'' | b'"', content @ .., _] => {
            [b"\"", &*without_quote_escapes(content), b"\""].concat().into()
        }
        _ => token.into(),
    })
}

pub fn without_parentheses(expression: Node) -> Node {
    descend(expression, |node| {
        (node.kind() == "parenthesized_expression").then(|| only_part(node))?
    })
}

/// Makes one flat list of a chain such as `a && (b && c)`, which formatters and grammars nest as
/// they like. `link` gives the operator of a node that forms such chains.
pub fn chained<'t>(
    site: &NodeContext<'_, 't>,
    link: fn(Node<'t>) -> Option<&'t str>,
    otherwise: Role<'t>,
) -> Role<'t> {
    let operator = inside_parentheses(site).and_then(link);
    if operator.is_some() && operator == outside_parentheses(site).and_then(link) {
        Role::Splice
    } else {
        otherwise
    }
}

/// The node, or what it wraps.
fn inside_parentheses<'t>(site: &NodeContext<'_, 't>) -> Option<Node<'t>> {
    std::iter::successors(Some(site.node), |&node| only_part(node))
        .take(MAX_WRAPPERS)
        .find(|&node| !is_wrapper(node))
}

/// The nearest ancestor that is no mere wrapper.
fn outside_parentheses<'t>(site: &NodeContext<'_, 't>) -> Option<Node<'t>> {
    let ancestors = site.ancestors.iter().rev().take(MAX_WRAPPERS);
    ancestors.copied().find(|&node| !is_wrapper(node))
}

fn is_wrapper(node: Node) -> bool {
    node.kind().starts_with("parenthesized")
}

pub fn operator(node: Node<'_>) -> Option<&str> {
    Some(node.child_by_field_name("operator")?.kind())
}

/// Shows the parser a semicolon at the line break before a token, which ends a statement there.
pub fn end_statement_before(source: &Source, next: usize) -> Option<[Mend; 2]> {
    let gap = source.tokens[next - 1].end()..source.tokens[next].line_break()? - 1;
    Some([Mend::Fill(gap.clone(), b' '), Mend::Replace(gap.start, b';')])
}

/// Lines without the indentation that they share, which a text block or heredoc drops.
pub fn dedented(lines: &[u8]) -> Vec<u8> {
    let lines = || lines.split(|&byte| byte == b'\n');
    let indentation = |line: &[u8]| line.len() - line.trim_ascii_start().len();
    let shared =
        lines().filter(|line| !line.trim_ascii().is_empty()).map(indentation).min().unwrap_or(0);
    lines().map(|line| &line[shared.min(line.len())..]).collect::<Vec<_>>().join(&b'\n')
}

/// Whether a unit's header holds any of `words`.
pub fn has_any(header: &[&[u8]], words: &[&str]) -> bool {
    header.iter().any(|token| words.iter().any(|word| word.as_bytes() == *token))
}

pub fn starts_with_any(header: &[&[u8]], words: &[&str]) -> bool {
    has_any(&header[..header.len().min(1)], words)
}

/// A string's content without the backslashes before quotes, which depend on the quote style.
pub fn without_quote_escapes(content: &[u8]) -> Cow<'_, [u8]> {
    if !content.contains(&b'\\') {
        return Cow::Borrowed(content);
    }
    let (mut plain, mut rest) = (Vec::with_capacity(content.len()), content);
    while !rest.is_empty() {
        let (kept, length) = match rest {
            [b'\\', b'"' | b'\'', ..] => (&rest[1..2], 2),
            [b'\\', _, ..] => (&rest[..2], 2),
            _ => (&rest[..1], 1),
        };
        plain.extend(kept);
        rest = &rest[length..];
    }
    Cow::Owned(plain)
}
