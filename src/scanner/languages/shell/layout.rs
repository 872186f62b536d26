//! Comments and quotes, the words that open and close blocks, and the shapes of units.

use super::gaps;
use crate::scanner::languages::common::{has_any, starts_with_any};
use crate::scanner::languages::literals::heredoc_label;
use crate::scanner::layout::lexer::{Heredoc, Kind, LexCursor, Lexeme, Quote};
use crate::scanner::layout::source::{Mend, Source};
use crate::scanner::layout::units::Shape;

pub fn lexicon<'s>(cursor: &LexCursor<'s>) -> Option<Lexeme<'s>> {
    let before = &cursor.text[..cursor.at];
    match cursor.rest() {
        // Within a word it starts no comment: `$#`, `${name#prefix}`.
        [b'#', ..] if matches!(before, [] | [.., b' ' | b'\t' | b'\n' | b';']) => {
            Some(Lexeme::Blank(cursor.line_end()))
        }
        [b'\\', b'\n', ..] => Some(Lexeme::Blank(cursor.at + 2)),
        [b'\\', _, ..] => Some(Lexeme::Token(Kind::Text, cursor.at + 2)),
        [b'"', ..] => cursor.quoted(Quote::multiline(b"\"").interpolating(&[b"$("])),
        [b'`', ..] => cursor.quoted(Quote::multiline(b"`")),
        [b'\'', ..] if before.ends_with(b"$") => cursor.quoted(Quote::multiline(b"'")),
        [b'\'', ..] => cursor.quoted(Quote::raw(b"'")),
        [b'<', b'<', b'<', ..] => Some(Lexeme::Token(Kind::Mark, cursor.at + 3)),
        [b'<', b'<', rest @ ..] => {
            let may_indent = rest.starts_with(b"-");
            let rest = rest[usize::from(may_indent)..].trim_ascii_start();
            let rest = rest.strip_prefix(b"\\").unwrap_or(rest);
            let (label, length) = heredoc_label(rest)?;
            Some(Lexeme::Heredoc(
                cursor.text.len() - rest.len() + length,
                Heredoc { label, may_indent },
            ))
        }
        _ => None,
    }
}

pub fn classify(header: &[&[u8]]) -> Shape {
    // Patterns and `;;` keep the items of a `case` apart, whichever of their commands are skipped.
    if starts_with_any(header, &["do", "in", ";", "("]) || has_any(header, &[")"]) {
        return Shape::Pinned;
    }
    match header {
        // Scripts that are piped to a shell wrap all their functions in braces.
        [b"{"] | [.., b"case" | b"for"] => Shape::Container,
        _ => Shape::Whole,
    }
}

/// Makes brackets of `if` and `fi` and their kin, and mere marks of square brackets. If they do not
/// pair up, the file has no units and is parsed whole.
pub fn repair(source: &Source) -> Vec<Mend> {
    let (mut mends, mut open) = (Vec::new(), Vec::new());
    // What the line holds so far.
    let (mut has_pattern, mut has_brace) = (false, false);
    for index in 0..source.tokens.len() {
        let (token, starts_line) =
            (source.token(index), source.tokens[index].line_break().is_some());
        has_pattern &= !starts_line;
        has_brace = has_brace && !starts_line || token == b"{";
        let case = || open.last().copied().filter(|&opener| source.token(opener) == b"case");
        let is_pattern = || {
            case().is_some() && token != b"esac" && matches!(source.token(index + 1), b")" | b"|")
        };
        let is_keyword =
            || starts_command(source, index) && ends_word(source, index) && !is_pattern();
        let kind = match token {
            b"[" | b"]" => Kind::Mark,
            // As directives, the end of a pattern, a `;;` and a `do` each border a unit.
            b")" if let Some(case) = case() => {
                has_pattern = true;
                mends.extend(has_brace.then(|| keep_whole(source, case)).flatten());
                Kind::Directive
            }
            b";" if let Some(case) = case().filter(|_| ends_item(source, index)) => {
                if !starts_line {
                    mends.extend((!has_pattern).then(|| keep_whole(source, case)).flatten());
                    continue;
                }
                Kind::Directive
            }
            b"do" if starts_line && is_keyword() => Kind::Directive,
            b"(" | b"{" => Kind::Open,
            b")" | b"}" => Kind::Close,
            b"if" | b"case" | b"for" | b"while" | b"until" | b"select" if is_keyword() => {
                Kind::Open
            }
            b"fi" | b"esac" | b"done" if is_keyword() => Kind::Close,
            _ => continue,
        };
        match kind {
            Kind::Open => open.push(index),
            Kind::Close => {
                mends.extend(
                    open.pop().and_then(|opener| gaps::plain_operand(source, opener, index)),
                );
            }
            _ => {}
        }
        mends.push(Mend::Recast(index, kind));
    }
    mends.extend(gaps::mends(source));
    mends
}

/// The start of `;;`, `;&` or `;;&`.
fn ends_item(source: &Source, index: usize) -> bool {
    let at = source.tokens[index].start();
    matches!(source.text[at + 1], b';' | b'&') && !source.text[..at].ends_with(b";")
}

/// A header that ends in a mark goes on, so such a `case` has no members. That is for the layouts in
/// which [`classify`] would not see a pattern or a `;;`.
fn keep_whole(source: &Source, case: usize) -> Option<Mend> {
    const LONGEST_HEADER: usize = 64;
    let mut header = source.tokens[case..].array_windows().take(LONGEST_HEADER).enumerate();
    let (at, [last, _]) = header.find(|(_, [_, next])| next.line_break().is_some())?;
    (at > 0 && matches!(last.kind, Kind::Word | Kind::Text))
        .then_some(Mend::Recast(case + at, Kind::Mark))
}

pub fn starts_command(source: &Source, index: usize) -> bool {
    let previous = source.token_before(index);
    source.tokens[index].line_break().is_some()
        || matches!(previous, b"" | b";" | b"&" | b"|" | b"(" | b")" | b"{" | b"!")
        || matches!(previous, b"then" | b"do" | b"else" | b"fi" | b"done" | b"esac")
        || matches!(previous, b"if" | b"elif" | b"while" | b"until" | b"time")
}

/// `done=1` and `if-up` are other words.
fn ends_word(source: &Source, index: usize) -> bool {
    b" \t\n;)(<>|&".contains(&source.text[source.tokens[index].end()])
}
