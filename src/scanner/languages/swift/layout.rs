//! Comments, literals and compiler directives, and the shapes of units.

use crate::scanner::languages::common::{has_any, starts_with_any};
use crate::scanner::layout::lexer::{Kind, LexCursor, Lexeme, Quote, words};
use crate::scanner::layout::source::{Mend, Source};
use crate::scanner::layout::units::Shape;

const MULTILINE: &[u8] = br#"""""#;
const CONTAINERS: &[&str] = &["class", "struct", "actor", "enum", "extension", "protocol"];

pub fn lexicon<'s>(cursor: &LexCursor<'s>) -> Option<Lexeme<'s>> {
    match cursor.rest() {
        [b'/', b'*', ..] => cursor.nesting_comment(),
        [b'/', b'/', ..] => cursor.like_c(),
        [b'"', b'"', b'"', ..] => {
            cursor.quoted(Quote::multiline(MULTILINE).interpolating(&[b"\\("]))
        }
        [b'"', ..] => cursor.quoted(Quote::one_line(b"\"").interpolating(&[b"\\("])),
        [b'`', ..] => cursor.quoted(Quote::one_line(b"`")),
        [b'#', b'!', ..] => Some(Lexeme::Token(Kind::Directive, cursor.line_end())),
        [b'#', b'#' | b'"' | b'/', ..] => raw_literal(cursor),
        [b'#', rest @ ..]
            if matches!(words(rest).next(), Some(b"if" | b"elseif" | b"else" | b"endif")) =>
        {
            Some(Lexeme::Token(Kind::Directive, cursor.line_end()))
        }
        _ => None,
    }
}

/// `#"a"#`, `##"""a"""##` or the regular expression `#/a/#`.
fn raw_literal<'s>(cursor: &LexCursor<'s>) -> Option<Lexeme<'s>> {
    let rest = cursor.rest();
    let (hashes, rest) = rest.split_at(rest.iter().take_while(|&&byte| byte == b'#').count());
    let quote = match rest {
        [b'"', b'"', b'"', b'\n', ..] => MULTILINE,
        [b'"' | b'/', ..] => &rest[..1],
        _ => return Some(Lexeme::Token(Kind::Mark, cursor.at + hashes.len())),
    };
    Some(Lexeme::Token(
        Kind::Text,
        cursor.past(hashes.len() + quote.len(), &[quote, hashes].concat()),
    ))
}

pub fn classify(header: &[&[u8]]) -> Shape {
    // `class func` and `class var` are members.
    let is_member = has_any(header, &["func", "var", "let", "subscript", "import"]);
    if starts_with_any(header, &["else", "catch", "while", "where", "throws", "async", "as", "is"])
    {
        Shape::Continuation
    } else if header.iter().any(|token| matches!(token, [b'#', _, ..])) {
        Shape::Pinned
    } else if has_any(header, CONTAINERS) && !is_member {
        Shape::Container
    } else {
        Shape::Whole
    }
}

pub fn repair(source: &Source) -> Vec<Mend> {
    lone_modifiers(source).chain(empty_tuples(source)).collect()
}

/// The grammar rejects the `()` of `.success(())`, so it sees a name there.
fn empty_tuples(source: &Source) -> impl Iterator<Item = Mend> {
    let is_value = |&index: &usize| {
        source.reads(index, &["(", ")"])
            && matches!(source.token_before(index), b"(" | b":" | b",")
            && matches!(source.token(index + 2), b")" | b",")
    };
    (0..source.tokens.len())
        .filter(is_value)
        .map(|index| Mend::Fill(source.span(index..index + 2), b'z'))
}

/// A modifier on a line of its own belongs to the declaration below, so the two lines are joined.
fn lone_modifiers(source: &Source) -> impl Iterator<Item = Mend> {
    let is_modifier = |index: usize| {
        let is_keyword = matches!(
            source.token(index),
            b"public"
                | b"private"
                | b"fileprivate"
                | b"internal"
                | b"static"
                | b"override"
                | b"mutating"
        );
        is_keyword && source.token_before(index) != b"."
    };
    let pairs = source.tokens.array_windows().enumerate();
    let broken =
        pairs.filter(move |(index, [_, next])| next.line_break().is_some() && is_modifier(*index));
    broken.map(|(_, [modifier, next])| Mend::Fill(modifier.end()..next.start(), b' '))
}
