//! Strings, regular expressions and JSX text.

use tree_sitter::Node;

use crate::scanner::language::Role;
use crate::scanner::languages::common::{plain_number, without_quote_escapes};
use crate::scanner::layout::lexer::{Kind, LexCursor, Lexeme, Quote, is_word_byte};
use crate::scanner::layout::source::{Mend, Source};
use crate::scanner::site::{NodeContext, only_part, parts, spell};

/// How far JSX text may run from an ampersand to its closing tag.
const MAX_TEXT_TOKENS: usize = 200;

pub fn lexicon<'s>(spot: &LexCursor<'s>) -> Option<Lexeme<'s>> {
    match spot.rest() {
        [b'#', b'!', ..] if spot.at == 0 => Some(Lexeme::Blank(spot.line_end())),
        [b'`', ..] => spot.quoted(Quote::multiline(b"`").interpolating(&[b"${"])),
        // An address in JSX text.
        [b'/', b'/', ..]
            if [&b"http:"[..], b"https:"]
                .iter()
                .any(|scheme| spot.text[..spot.at].ends_with(scheme)) =>
        {
            None
        }
        [b'/', b'/' | b'*', ..] | [b'"' | b'\'', ..] => spot.like_c(),
        [b'/', ..] if expects_operand(spot) => {
            regex_end(spot).map(|end| Lexeme::Token(Kind::Text, end))
        }
        _ => None,
    }
}

fn expects_operand(spot: &LexCursor) -> bool {
    match (spot.previous.map(|token| token.kind), spot.previous_text()) {
        (Some(Kind::Word), word) => matches!(
            word,
            b"return" | b"case" | b"typeof" | b"yield" | b"await" | b"else" | b"default"
        ),
        (Some(Kind::Close | Kind::Text), _) | (_, b"<") => false,
        _ => true,
    }
}

fn regex_end(spot: &LexCursor) -> Option<usize> {
    let (mut at, mut in_class) = (spot.at + 1, false);
    loop {
        match *spot.text.get(at)? {
            b'\n' => return None,
            b'\\' => at += 1,
            b'[' => in_class = true,
            b']' => in_class = false,
            b'/' if !in_class => return Some(at + 1),
            _ => {}
        }
        at += 1;
    }
}

/// The TSX grammar rejects an `&` in text or an attribute that starts no entity.
pub fn mend_ampersands(source: &Source) -> impl Iterator<Item = Mend> {
    let is_text = |&at: &usize| {
        let index = source.token_index(at);
        let Some(token) = source.tokens.get(index).filter(|token| token.start() <= at) else {
            return false;
        };
        if token.kind == Kind::Text {
            return source.token(index.wrapping_sub(1)) == b"=";
        }
        let is_doubled = source.text[at + 1] == b'&' || source.token(index.wrapping_sub(1)) == b"&";
        let mut ahead = (index..source.tokens.len()).take(MAX_TEXT_TOKENS);
        let end = ahead
            .find(|&index| matches!(source.token(index), b"<" | b">" | b";" | b"=" | b"{" | b"}"));
        !is_doubled && end.is_some_and(|end| source.reads(end, &["<", "/"]))
    };
    memchr::memchr_iter(b'&', &source.text).filter(is_text).map(|at| Mend::Replace(at, b'+'))
}

pub fn unquoted(site: &NodeContext, string: Node) -> String {
    spell(&without_quote_escapes(content(site, string)))
}

fn content<'t>(site: &NodeContext<'_, 't>, string: Node) -> &'t [u8] {
    let quoted = site.bytes(string);
    quoted.get(1..quoted.len().saturating_sub(1)).unwrap_or_default()
}

/// The quotes of a plain key are formatting.
pub fn string<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let (content, parent) = (content(site, site.node), site.parent());
    let is_key = match parent.kind() {
        "pair"
        | "pair_pattern"
        | "property_signature"
        | "method_signature"
        | "abstract_method_signature"
        | "method_definition"
        | "public_field_definition"
        | "field_definition"
        | "enum_assignment"
        | "enum_body" => parent.child_by_field_name("value") != Some(site.node),
        "jsx_attribute" => return Role::Text(with_plain_quotes(content).into()),
        _ => false,
    };
    if is_key && content.iter().copied().all(is_word_byte) {
        Role::Token(content.into())
    } else {
        Role::Text(without_quote_escapes(content))
    }
}

fn with_plain_quotes(attribute: &[u8]) -> Vec<u8> {
    spell(attribute).replace("&quot;", "\"").replace("&apos;", "'").into_bytes()
}

/// All numbers have one type, so formatters write `5.` as `5`.
pub fn number<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let mut plain = plain_number(site);
    if plain.ends_with(b".") {
        plain.to_mut().pop();
    }
    Role::Token(plain)
}

pub fn regex_flags<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let mut flags = site.bytes(site.node).to_vec();
    flags.sort_unstable();
    Role::Token(flags.into())
}

/// Text as JSX renders it: a run of white space is one space, or none if it breaks the line
/// beside a tag.
pub fn jsx_text<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let (range, all) = (site.node.byte_range(), &site.source.text);
    let mut text = Vec::with_capacity(range.len());
    let mut at = range.start;
    for run in all[range].chunk_by(|a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace()) {
        let is_beside_tag = matches!(all[at - 1], b'>' | b'}')
            || matches!(all.get(at + run.len()), Some(b'<' | b'{'));
        if !run[0].is_ascii_whitespace() {
            text.extend(run);
        } else if !(is_beside_tag && run.contains(&b'\n')) {
            text.push(b' ');
        }
        at += run.len();
    }
    if text.is_empty() { Role::Skip } else { Role::Text(text.into()) }
}

/// `{" "}` is a space, and `{/* ... */}` a comment.
pub fn jsx_expression<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let is_space =
        only_part(site.node).is_some_and(|only| matches!(site.bytes(only), b"\" \"" | b"' '"));
    if is_space && site.parent().kind() == "jsx_element" {
        Role::Text(b" ".into())
    } else if parts(site.node).next().is_none() {
        Role::Skip
    } else {
        Role::Plain
    }
}
