//! Strings, heredocs, and the HTML around the code.

use crate::scanner::language::Role;
use crate::scanner::languages::common::{dedented, verbatim};
use crate::scanner::layout::lexer::{Kind, LexCursor, Lexeme, Quote, is_word_byte, words};
use crate::scanner::site::{NodeContext, child_of_kind, parts};

pub fn lexicon<'s>(spot: &LexCursor<'s>) -> Option<Lexeme<'s>> {
    match spot.rest() {
        rest if spot.at == 0 || rest.starts_with(b"?>") => {
            let tag = spot.past(0, b"<?");
            let has_name =
                spot.text.get(tag..tag + 3).is_some_and(|name| name.eq_ignore_ascii_case(b"php"));
            Some(Lexeme::Token(Kind::Directive, if has_name { tag + 3 } else { tag }))
        }
        [b'#', b'[', ..] => None,
        [b'#', ..] | [b'/', b'/', ..] => {
            let line = &spot.text[spot.at..spot.line_end()];
            Some(Lexeme::Blank(spot.at + memchr::memmem::find(line, b"?>").unwrap_or(line.len())))
        }
        [b'<', b'<', b'<', ..] => heredoc_end(spot).map(|end| Lexeme::Token(Kind::Text, end)),
        rest @ [b'"' | b'\'' | b'`', ..] => spot.quoted(Quote::multiline(&rest[..1])),
        _ => spot.like_c(),
    }
}

fn heredoc_end(spot: &LexCursor) -> Option<usize> {
    let mut at = spot.line_end();
    let opening = spot.text[spot.at + 3..at].trim_ascii();
    let label = words(opening).next().filter(|label| opening.len() <= label.len() + 2)?;
    for line in spot.text[at..].split_inclusive(|&byte| byte == b'\n') {
        let rest = line.trim_ascii_start().strip_prefix(label);
        at += line.len();
        if let Some(rest) =
            rest.filter(|rest| !rest.first().is_some_and(|&byte| is_word_byte(byte)))
        {
            return Some(at - rest.len());
        }
    }
    Some(at)
}

/// A string with nothing interpolated is spelled the same way whatever its quotes.
pub fn string<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let is_double_quoted = site.node.kind() == "encapsed_string";
    let is_plain =
        parts(site.node).all(|part| matches!(part.kind(), "string_content" | "escape_sequence"));
    let ([b'"' | b'\'', content @ .., _], true) = (site.bytes(site.node), is_plain) else {
        return Role::Plain;
    };
    let (mut plain, mut rest) = (Vec::with_capacity(content.len()), content);
    while !rest.is_empty() {
        let (kept, length): (&[u8], usize) = match (rest, is_double_quoted) {
            ([b'\\', b'\\', ..], _) => (br"\\", 2),
            ([b'\\', b'\'', ..], false) | ([b'\\', b'"' | b'$', ..], true) => (&rest[1..2], 2),
            (
                [b'\\', b'n' | b'r' | b't' | b'v' | b'e' | b'f' | b'x' | b'u' | b'0'..=b'7', ..],
                true,
            ) => (&rest[..2], 2),
            ([b'\\', ..], _) => (br"\\", 1),
            _ => (&rest[..1], 1),
        };
        plain.extend(kept);
        rest = &rest[length..];
    }
    Role::Text(plain.into())
}

/// Text between interpolations. A heredoc's is counted with its label.
pub fn piece<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    if site.parent().kind() == "heredoc_body" { Role::Skip } else { verbatim(site) }
}

/// The label stands for all the lines, because the tree leaves out their line ends.
pub fn heredoc<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let whole = site.bytes(site.parent());
    let lines = memchr::memchr(b'\n', whole).map_or(whole, |first_line| &whole[first_line..]);
    Role::Text([site.bytes(site.node), &dedented(lines)].concat().into())
}

/// All that is printed up to the first tag, of which the tree leaves out the white space.
pub fn before_tags<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    Role::Template(printed(site, 0).into())
}

/// Even white space before it is printed, after which no header can be sent.
pub fn first_tag<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let before = &site.source.text[..site.node.start_byte()];
    let start = if before.trim_ascii_start().is_empty() { 0 } else { before.len() };
    Role::Token(site.source.text[start..site.node.end_byte()].to_ascii_lowercase().into())
}

/// From `?>` to the next tag. PHP drops a line break right after `?>`, and formatters a last `?>`.
pub fn between_tags<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let start = site.node.start_byte() + "?>".len();
    let start = start + usize::from(site.source.text.get(start) == Some(&b'\n'));
    let tag = child_of_kind(site.node, "php_tag").map(|tag| site.bytes(tag).to_ascii_lowercase());
    let text = [b"?>", printed(site, start), &tag.unwrap_or_default()].concat();
    if text == b"?>" { Role::Skip } else { Role::Template(text.into()) }
}

/// The text from `start` up to the next tag, or up to the white space that ends the file.
fn printed<'t>(site: &NodeContext<'_, 't>, start: usize) -> &'t [u8] {
    let rest = site.source.text.get(start..).unwrap_or_default();
    let own = site.node.end_byte().saturating_sub(start);
    let tag = child_of_kind(site.node, "php_tag").map(|tag| tag.start_byte().saturating_sub(start));
    let end = tag.unwrap_or(rest.len() - rest[own..].trim_ascii_start().len());
    if end == rest.len() { rest.trim_ascii_end() } else { &rest[..end] }
}
