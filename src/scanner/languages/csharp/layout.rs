//! Comments, literals and preprocessor lines, and the shapes of units.

use crate::scanner::languages::common::{has_any, starts_with_any};
use crate::scanner::layout::lexer::{Kind, LexCursor, Lexeme, Quote, words};
use crate::scanner::layout::source::{Mend, Source};
use crate::scanner::layout::units::Shape;

const CONTAINERS: &[&str] = &["namespace", "class", "struct", "interface", "record"];

pub fn lexicon<'s>(cursor: &LexCursor<'s>) -> Option<Lexeme<'s>> {
    let rest = cursor.rest();
    match rest {
        [b'#', ..] => {
            let end = cursor.line_end();
            Some(match keyword(&cursor.text[cursor.at..end]) {
                b"region" | b"endregion" | b"pragma" => Lexeme::Blank(end),
                // As text it ends no unit, so that `#if A [Obsolete] #endif` stays with its method.
                _ => Lexeme::Token(Kind::Text, end),
            })
        }
        [b'"', ..] => {
            let before = &cursor.text[..cursor.at];
            let is_verbatim = matches!(before, [.., b'@'] | [.., b'@', b'$']);
            let interpolates = matches!(before, [.., b'$'] | [.., b'$', b'@']);
            let quotes = &rest[..rest.iter().take_while(|&&byte| byte == b'"').count()];
            if quotes.len() >= 3 && !is_verbatim {
                return cursor.quoted(Quote::raw(quotes));
            }
            let quote = if is_verbatim { Quote::raw(b"\"") } else { Quote::one_line(b"\"") };
            let quote = Quote { has_doubles: is_verbatim || interpolates, ..quote };
            cursor.quoted(quote.interpolating(if interpolates { &[b"{"] } else { &[] }))
        }
        _ => cursor.like_c(),
    }
}

/// `if` of `# if DEBUG`. Any token but a preprocessor line has none.
fn keyword(token: &[u8]) -> &[u8] {
    token.strip_prefix(b"#").and_then(|line| words(line).next()).unwrap_or_default()
}

pub fn classify(header: &[&[u8]]) -> Shape {
    // `void Put<T>(T item) where T : class` is no class.
    let head =
        header.split(|token| matches!(*token, b"(" | b"=" | b":")).next().unwrap_or_default();
    let is_container =
        head.windows(2).any(|pair| starts_with_any(pair, CONTAINERS) && pair[1] != b"{");
    let has_body = header.last().is_some_and(|last| last == b"{");
    if starts_with_any(header, &["else", "catch", "finally", "while", "as", "is", "with", "switch"])
    {
        Shape::Continuation
    } else if header
        .iter()
        .any(|token| matches!(keyword(token), b"if" | b"elif" | b"else" | b"endif"))
        || has_any(head, &["namespace"]) && !has_body
    {
        Shape::Pinned
    } else if is_container && has_body {
        Shape::Container
    } else {
        Shape::Whole
    }
}

/// The grammar parses only the first branch of an `#if`. Where the branches hold whole statements
/// or members, each `#else` is shown to it as an unknown directive, so that it reads on.
pub fn repair(source: &Source) -> Vec<Mend> {
    let (mut mends, mut groups) = (Vec::new(), Vec::new());
    let (mut depth, mut has_ended) = (0_isize, true);
    for (index, token) in source.tokens.iter().enumerate() {
        let text = source.token(index);
        match keyword(text) {
            b"if" => groups.push(has_ended.then_some(depth)),
            b"endif" => _ = groups.pop(),
            b"else" | b"elif" if has_ended && groups.last() == Some(&Some(depth)) => {
                let letter = text.iter().position(|&byte| byte == b'e').unwrap_or_default();
                mends.push(Mend::Replace(token.start() + letter, b'z'));
            }
            [] => {
                depth +=
                    isize::from(token.kind == Kind::Open) - isize::from(token.kind == Kind::Close);
                has_ended = matches!(text, b";" | b"{" | b"}" | b"," | b"]");
            }
            _ => {}
        }
    }
    mends
}
