//! Comments and attributes that silence a linter, a type checker or a coverage tool.

use memchr::{memchr3_iter, memmem};

use super::Sign;
use super::tokens::TokenReader;
use crate::scanner::layout::lexer::{Kind, is_word_byte};
use crate::scanner::site::spell;

/// Those of tools that read many languages.
const SHARED_COMMENTS: &[&str] =
    &["NOSONAR", "nosemgrep", "skipcq", "LCOV_EXCL_LINE", "LCOV_EXCL_START"];
/// What ends a directive, and starts its reason or the next one.
const ENDS: &[&str] = &["\n", " -- ", " - ", " #", " //", "*/"];
const LONGEST_DIRECTIVE: usize = 200;

pub fn find(reader: &TokenReader) -> Vec<Sign> {
    let text = &*reader.source.text;
    let mut found = Vec::new();
    let openers = reader.parsed.iter().flat_map(|part| {
        memchr3_iter(b'#', b'/', b'*', &text[part.clone()]).map(|offset| part.start + offset)
    });
    for opener in openers {
        let start = opener + 1 + text[opener + 1..].iter().take_while(|&&it| it == b' ').count();
        if let Some(marker) = comment_marker(reader, &text[start..])
            && opens_comment(reader, opener)
        {
            found.push(sign(reader, marker, start, comment_end(text, start)));
        }
    }
    for marker in reader.conventions.silencing_code {
        let (first, later) = marker.split_once('…').unwrap_or((marker, ""));
        for start in reader.find(first) {
            let end = match reader.is_code(start) {
                true => code_end(reader, start),
                false if is_dropped_directive(reader, start) => comment_end(text, start),
                false => continue,
            };
            if memmem::find(&text[start..end], later.as_bytes()).is_some() {
                found.push(sign(reader, marker, start, end));
            }
        }
    }
    found
}

/// The directive that the text of a comment starts with.
pub fn comment_marker(reader: &TokenReader, text: &[u8]) -> Option<&'static str> {
    let first = text
        .first()
        .filter(|&&byte| byte.is_ascii_alphabetic() || matches!(byte, b'@' | b':' | b'$'))?;
    let markers = reader.conventions.silencing_comments.iter().chain(SHARED_COMMENTS);
    let mut likely = markers.filter(|marker| marker.as_bytes()[0].eq_ignore_ascii_case(first));
    likely.find(|marker| starts_with_marker(text, marker)).copied()
}

fn starts_with_marker(mut text: &[u8], marker: &str) -> bool {
    for part in marker.split(' ') {
        match text.trim_ascii_start().split_at_checked(part.len()) {
            Some((start, rest)) if start.eq_ignore_ascii_case(part.as_bytes()) => text = rest,
            _ => return false,
        }
    }
    // `nosec` is no `nosecret`.
    let last = marker.as_bytes()[marker.len() - 1];
    !(is_word_byte(last) && text.first().is_some_and(|&next| is_word_byte(next)))
}

/// Neither the `/` of a division or a URL, nor a comment that quotes "`# noqa`".
fn opens_comment(reader: &TokenReader, opener: usize) -> bool {
    let (text, index) = (&reader.source.text, reader.source.token_index(opener));
    let comment_start = match reader.kind(index) {
        _ if reader.start(index) > opener => reader.start(index) - reader.gap_before(index).len(),
        // `#include <x> // NOLINT` is one token.
        Kind::Directive => reader.start(index),
        _ => return false,
    };
    let before = &text[comment_start..opener];
    let lead = before.iter().rfind(|byte| !matches!(byte, b'/' | b'*'));
    (text[opener] != b'/' || before.ends_with(b"/")) && !matches!(lead, Some(b'`' | b'"' | b'\''))
}

/// The lexer of C# passes over `#pragma` as it does over a comment, and takes `#nullable` for text.
fn is_dropped_directive(reader: &TokenReader, start: usize) -> bool {
    let source = reader.source;
    source.text[start] == b'#'
        && source.indentation(start) == source.point(start).column
        && reader.start(source.token_index(start)) >= start
}

fn comment_end(text: &[u8], start: usize) -> usize {
    let rest = &text[start..text.len().min(start + LONGEST_DIRECTIVE)];
    let ends = ENDS.iter().filter_map(|end| memmem::find(rest, end.as_bytes()));
    start + ends.min().unwrap_or(rest.len())
}

/// The end of the first bracket on the line, or else of the line.
fn code_end(reader: &TokenReader, start: usize) -> usize {
    let (source, first) = (reader.source, reader.source.token_index(start));
    let on_line = (first + 1..first + 8).take_while(|&index| !reader.starts_line(index));
    let end = match { on_line }.find(|&index| reader.kind(index) == Kind::Open) {
        Some(open) => source.tokens[source.partner(open)].end(),
        None => comment_end(&source.text, start),
    };
    end.min(start + LONGEST_DIRECTIVE)
}

fn sign(reader: &TokenReader, marker: &'static str, start: usize, end: usize) -> Sign {
    let source = reader.source;
    // With no code before it on its line, it applies to the line of code that follows.
    let line_start = start - source.point(start).column;
    let first = source.token_index(line_start);
    let first = if reader.start(first) == start { source.token_index(end) } else { first };
    let code = (first..).take_while(|&index| index == first || !reader.starts_line(index));
    let written = spell(&source.text[start..end]);
    Sign {
        marker,
        text: Vec::from_iter(written.split_whitespace()).join(" "),
        context: reader.hash(code),
        line: source.line(start),
    }
}
