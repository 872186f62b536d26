//! Comments, literals and preprocessor lines, and the shapes of units.

use crate::scanner::languages::common::{has_any, starts_with_any};
use crate::scanner::layout::lexer::{Kind, LexCursor, Lexeme, is_word_byte};
use crate::scanner::layout::units::Shape;

const MAX_RAW_DELIMITER: usize = 16;

/// Words that a colon makes the start of a section of a class. The last two are Qt's.
pub const ACCESS_LABELS: &[&str] = &["public", "protected", "private", "signals", "Q_SIGNALS"];

pub fn lexicon<'s>(spot: &LexCursor<'s>) -> Option<Lexeme<'s>> {
    match (spot.prefix(), spot.rest()) {
        (_, [b'#', ..]) if starts_line(spot) => Some(directive(spot)),
        (_, [b'\\', ..]) => past_continuation(spot.text, spot.at).map(Lexeme::Blank),
        (_, [b'/', b'/', ..]) => Some(Lexeme::Blank(line_comment_end(spot.text, spot.at))),
        (b"R" | b"LR" | b"uR" | b"UR" | b"u8R", [b'"', ..]) => raw_string(spot),
        // A digit separator, as in `1'000`.
        ([b'0'..=b'9' | b'\'', ..], [b'\'', digits @ ..]) => {
            Some(Lexeme::Token(Kind::Word, spot.at + 1 + word_length(digits)))
        }
        _ => spot.like_c(),
    }
}

pub fn classify(header: &[&[u8]]) -> Shape {
    let keyword = header.first().map(|first| keyword_of(first));
    let has_label =
        header.windows(2).any(|pair| pair[1] == b":" && starts_with_any(pair, ACCESS_LABELS));
    let opens_scope = has_any(header, &["namespace", "extern", "class", "struct", "union"])
        && !has_any(header, &["typedef", "enum", "(", "="]);
    match (keyword, header) {
        (Some([b'e', b'l', ..]), _) => Shape::Pinned,
        _ if has_label => Shape::Pinned,
        (Some([b'i', b'f', ..]), _) => Shape::Container,
        // The names after the body of a type.
        (Some([]), [_, b";" | b"," | b"=", ..] | [b"catch", ..]) => Shape::Continuation,
        _ if opens_scope => Shape::Container,
        _ => Shape::Whole,
    }
}

/// `define` of `#  define X`. Any token but a preprocessor line has none.
pub fn keyword_of(token: &[u8]) -> &[u8] {
    let line = token.strip_prefix(b"#").unwrap_or_default();
    let line = line.trim_ascii_start();
    &line[..word_length(line)]
}

fn word_length(text: &[u8]) -> usize {
    text.iter().take_while(|&&byte| is_word_byte(byte)).count()
}

fn starts_line(spot: &LexCursor) -> bool {
    let before = &spot.text[..spot.at];
    let indentation = before.iter().rev().take_while(|byte| b" \t\x0c".contains(byte));
    match &before[..spot.at - indentation.count()] {
        [.., b'\\', b'\n'] => false,
        rest => matches!(rest, [] | [.., b'\n']),
    }
}

fn directive<'s>(spot: &LexCursor<'s>) -> Lexeme<'s> {
    let end = directive_end(spot.text, spot.at);
    match keyword_of(&spot.text[spot.at..end]) {
        b"if" | b"ifdef" | b"ifndef" => Lexeme::Token(Kind::Open, end),
        b"endif" => Lexeme::Token(Kind::Close, end),

        _ => Lexeme::Token(Kind::Directive, end),
    }
}

fn directive_end(text: &[u8], mut at: usize) -> usize {
    let mut quote = None;
    loop {
        at = match (quote, &text[at..]) {
            (_, [] | [b'\n', ..]) => return at,
            (_, [b'\\', _, ..]) => past_continuation(text, at).unwrap_or(at + 2),
            (None, [b'/', b'/', ..]) => return line_comment_end(text, at),
            (None, [b'/', b'*', ..]) => {
                let previous = None;
                LexCursor { text, at, previous }.past(2, b"*/")
            }
            (_, &[byte, ..]) => {
                if quote == Some(byte) {
                    quote = None;
                } else if byte == b'"' || (byte == b'\'' && !is_word_byte(text[at - 1])) {
                    quote = quote.or(Some(byte));
                }
                at + 1
            }
        };
    }
}

/// The start of the next line, if the backslash at `at` ends its own.
fn past_continuation(text: &[u8], at: usize) -> Option<usize> {
    let spaces = text[at + 1..].iter().take_while(|byte| b" \t".contains(byte));
    let line_end = at + 1 + spaces.count();
    (text.get(line_end) == Some(&b'\n')).then_some(line_end + 1)
}

fn line_comment_end(text: &[u8], start: usize) -> usize {
    let mut line_ends = memchr::memchr_iter(b'\n', &text[start..]).map(|length| start + length);
    line_ends.find(|&end| text[end - 1] != b'\\').unwrap_or(text.len())
}

fn raw_string<'s>(spot: &LexCursor<'s>) -> Option<Lexeme<'s>> {
    let inside = &spot.rest()[1..];
    let mut opening = inside.iter().take(MAX_RAW_DELIMITER + 1);
    let length = opening.position(|&byte| byte == b'(')?;
    let close = [b")", &inside[..length], b"\""].concat();
    Some(Lexeme::Token(Kind::Text, spot.past(length + 2, &close)))
}
