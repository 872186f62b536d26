//! Kotlin's comments and literals.
//!
//! The grammar's scanner misreads some strings and aborts the process on deeply nested ones, so it
//! sees none. A string is disguised as a number, and a template as an indexed one:
//!
//! ```text
//! "a ${f(x)} b $y ${z.w} c"
//! 0000[f(x),0000000,z.w,00]
//! ```

use std::ops::Range;

use tree_sitter::Node;

use crate::scanner::language::Role;
use crate::scanner::languages::common::caseless;
use crate::scanner::layout::lexer::{Kind, LexCursor, Lexeme, Quote};
use crate::scanner::layout::source::{Mend, Source};
use crate::scanner::site::NodeContext;

/// A byte that the grammar has no use for.
pub const WRONG: u8 = b'#';

const RAW: &[u8] = b"\"\"\"";

pub fn lexicon<'s>(spot: &LexCursor<'s>) -> Option<Lexeme<'s>> {
    // After `$$`, one dollar sign starts no template.
    let templates: &[&[u8]] = if spot.prefix().starts_with(b"$$") { &[] } else { &[b"${"] };
    let string = |quote: Quote<'s>| spot.quoted(quote.interpolating(templates));
    let follows_text =
        spot.previous.is_some_and(|token| token.kind == Kind::Text && token.end() == spot.at);
    match spot.rest() {
        [b'#', b'!', ..] if spot.at == 0 => Some(Lexeme::Token(Kind::Directive, spot.line_end())),
        [b'/', b'*', ..] => block_comment(spot),
        // A raw string ends with the last three of a run of quotes.
        [b'"', ..] if follows_text => Some(Lexeme::Token(Kind::Text, spot.at + 1)),
        [b'"', b'"', b'"', ..] => string(Quote::raw(RAW)),
        [b'"', ..] => string(Quote::one_line(b"\"")),
        [b'`', name @ ..] => {
            let length = memchr::memchr2(b'`', b'\n', name)?;
            (name[length] == b'`').then_some(Lexeme::Token(Kind::Word, spot.at + length + 2))
        }
        _ => spot.like_c(),
    }
}

/// One that never ends is a token, so that it shows as an error and hides no code.
fn block_comment<'s>(spot: &LexCursor<'s>) -> Option<Lexeme<'s>> {
    match spot.nesting_comment()? {
        Lexeme::Blank(end) if !spot.text[..end].ends_with(b"*/") => {
            Some(Lexeme::Token(Kind::Text, end))
        }
        comment => Some(comment),
    }
}

/// Disguises the run of text that starts at token `first`, and returns the token after it.
/// It `resumes` a string if it follows the code of a template.
pub fn disguise(source: &Source, first: usize, resumes: bool, mends: &mut Vec<Mend>) -> usize {
    let mut last = first;
    while let Some(next) = joined_text(source, last) {
        last = next;
    }
    let mut range = source.span(first..last + 1);
    // Only a literal that is never closed takes in the last line end.
    if range.end == source.text.len() {
        mends.push(Mend::Fill(range, WRONG));
        return last + 1;
    }
    let touches_word =
        source.touches_previous(first) && source.tokens[first - 1].kind == Kind::Word;
    let has_dollars = touches_word && source.token_before(first).starts_with(b"$");
    if has_dollars {
        range.start = source.tokens[first - 1].start();
    }
    mends.push(Mend::Fill(range.clone(), b'0'));
    if resumes {
        mends.push(Mend::Replace(range.start - 1, b','));
    } else if touches_word && !has_dollars {
        // Digits would join the word in `return"a"`.
        mends.push(Mend::Replace(range.start, b'.'));
    }
    match (resumes, opens_code(source, last)) {
        (false, false) => {}
        (false, true) => mends.push(Mend::Replace(range.end, b'[')),
        (true, true) => mends.push(Mend::Replace(range.end, b',')),
        (true, false) => mends.push(Mend::Replace(range.end - 1, b']')),
    }
    last + 1
}

/// Whether this token is text that ends in the `$` of `${`.
pub fn opens_code(source: &Source, index: usize) -> bool {
    source.tokens[index].kind == Kind::Text && source.token(index).ends_with(b"$")
}

/// The next text token of the same string, if at most a `${name}` lies between.
fn joined_text(source: &Source, index: usize) -> Option<usize> {
    let holds_name = opens_code(source, index)
        && source
            .token(index + 2)
            .first()
            .is_some_and(|&byte| byte.is_ascii_alphabetic() || byte == b'_')
        && source.token(index + 3) == b"}";
    let next = index + if holds_name { 4 } else { 1 };
    (source.touches_previous(next) && source.tokens[next].kind == Kind::Text).then_some(next)
}

/// A number, or the text that is disguised as one.
pub fn literal<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let range = site.node.byte_range();
    let source = site.source;
    if source.tokens[source.token_index(range.end.saturating_sub(1))].kind != Kind::Text {
        return caseless(site);
    }
    let text = without_needless_braces(source, range);
    Role::Text(trimmed(site, &text).unwrap_or(text).into())
}

/// A piece of a raw string as `trimIndent()` or `trimMargin()` leaves it, if one of them follows.
/// Formatters indent such strings.
fn trimmed(site: &NodeContext, piece: &[u8]) -> Option<Vec<u8>> {
    let string = whole_string(site);
    let trim = Trim::of(site, string)?;
    let is_first = site.node.start_byte() == string.start_byte();
    let opening_quotes = if is_first { RAW.len() } else { 0 };
    let closing_quotes = (site.node.end_byte() + RAW.len()).saturating_sub(string.end_byte());
    let content = piece.get(opening_quotes..piece.len().checked_sub(closing_quotes)?)?;
    let mut lines = content.split(|&byte| byte == b'\n').peekable();
    // A later piece starts in the middle of a line. Blank first and last lines are dropped.
    let resumed = lines.next_if(|line| !is_first || is_blank(line)).filter(|_| !is_first);
    let mut lines: Vec<_> = lines.collect();
    lines.pop_if(|line| is_blank(line));
    let mut text = resumed.unwrap_or_default().to_vec();
    for line in lines {
        text.push(b'\n');
        trim.write(line, &mut text);
    }
    Some(text)
}

fn is_blank(line: &[u8]) -> bool {
    line.trim_ascii().is_empty()
}

fn indentation(line: &[u8]) -> usize {
    line.len() - line.trim_ascii_start().len()
}

#[derive(Clone, Copy)]
enum Trim {
    Margin,
    /// That of the first line. Counting from it shows the same moves as counting from the leftmost.
    Indentation(usize),
}

impl Trim {
    fn of(site: &NodeContext, string: Node) -> Option<Self> {
        let content = site.bytes(string).strip_prefix(RAW)?;
        let after = site.source.token_index(string.end_byte());
        let is_followed_by = |method| site.source.reads(after, &[".", method, "(", ")"]);
        if is_followed_by("trimIndent") {
            let blanks = content[..indentation(content)].rsplit(|&byte| byte == b'\n').next();
            return blanks.map(|blanks| Self::Indentation(blanks.len()));
        }
        is_followed_by("trimMargin").then_some(Self::Margin)
    }

    fn write(self, line: &[u8], text: &mut Vec<u8>) {
        match (self, line.trim_ascii_start()) {
            (Self::Margin, [b'|', rest @ ..]) => text.extend(rest),
            (Self::Margin, _) => text.extend(line),
            (Self::Indentation(_), []) => {}
            (Self::Indentation(first), rest) => {
                text.extend(indentation(line).wrapping_sub(first).to_le_bytes());
                text.extend(rest);
            }
        }
    }
}

/// The template that a piece of text is part of, or else the piece itself.
fn whole_string<'t>(site: &NodeContext<'_, 't>) -> Node<'t> {
    let piece = site.node;
    if site.source.text[..piece.start_byte()].ends_with(b"}")
        && site.parent().kind() == "indexing_suffix"
    {
        site.ancestor(2)
    } else if site.bytes(piece).ends_with(b"$") {
        site.parent()
    } else {
        piece
    }
}

/// `${name}` as `$name`, where no letter follows.
fn without_needless_braces(source: &Source, range: Range<usize>) -> Vec<u8> {
    let starts_word = |index| {
        let text = source.token(index).utf8_chunks().next();
        text.is_some_and(|text| {
            text.valid().starts_with(|next: char| next.is_alphanumeric() || next == '_')
        })
    };
    let mut plain = Vec::with_capacity(range.len());
    for index in source.token_index(range.start)..=source.token_index(range.end - 1) {
        let token = source.tokens[index];
        let is_needless = match token.kind {
            Kind::Open => !starts_word(index + 3),
            Kind::Close => !starts_word(index + 1),
            _ => false,
        };
        if !is_needless {
            plain.extend(&source.text[token.start().max(range.start)..token.end().min(range.end)]);
        }
    }
    plain
}
