//! The keys with literal values in a program, such as `jest.config.js`, `build.gradle` or a Jenkinsfile.

use super::syntaxes::{KeyedNodes, MOST_DEPTH, map, scalar};
use crate::data::DataNode;

const QUOTES: [&str; 5] = ["'''", "\"\"\"", "'", "\"", "`"];

struct CodeToken<'a> {
    text: &'a str,
    line: u32,
    /// What stands before it on its line, after any brace.
    header: &'a str,
}

/// A literal belongs to the key before it, and a bracket to the word or key before it. A block after
/// a call, as in `tasks.named("test") {`, belongs to that call. The items of a list have no key.
pub fn read(text: &str) -> DataNode {
    let mut open: Vec<(&str, u32, KeyedNodes)> = vec![("", 1, Vec::new())];
    let (mut key, mut word, mut too_deep) = (None, "", 0_usize);
    let mut tokens = tokens(text).peekable();
    while let Some(CodeToken { text: token, line, header }) = tokens.next() {
        let quote = QUOTES.into_iter().find(|quote| token.starts_with(quote)).unwrap_or_default();
        let plain = token[quote.len()..].strip_suffix(quote).unwrap_or(&token[quote.len()..]);
        let is_literal =
            plain != token || matches!(token, "true" | "false") || token.parse::<f64>().is_ok();
        let last = open.len() - 1;
        match token {
            "{" | "[" | "(" if open.len() > MOST_DEPTH => too_deep += 1,
            "}" | "]" | ")" if too_deep > 0 => too_deep -= 1,
            "{" if header.trim_end().ends_with([')', '>']) => {
                open.push((header.trim(), line, Vec::new()))
            }
            "{" | "[" | "(" => open.push((key.take().unwrap_or(word), line, Vec::new())),
            "}" | "]" | ")" if last > 0 => {
                let (name, line, entries) = open.remove(last);
                open[last - 1].2.push((name.to_owned(), map(line, entries)));
            }
            _ if tokens.next_if(|next| matches!(next.text, ":" | "=")).is_some() => {
                key = Some(plain)
            }
            _ if is_literal => {
                open[last].2.push((key.take().unwrap_or(word).to_owned(), scalar(line, plain)))
            }
            _ => key = None,
        }
        let is_word = token.starts_with(char::is_alphabetic) && !is_literal && key.is_none();
        word = if is_word { token } else { "" };
    }
    map(1, open.swap_remove(0).2)
}

/// Strings, words and marks, without comments. Only a string in three quotes goes past its line.
fn tokens(text: &str) -> impl Iterator<Item = CodeToken<'_>> {
    let (mut at, mut line, mut header) = (0, 1, 0);
    let pieces = std::iter::from_fn(move || {
        let (length, counts) = next_piece(&text[at..])?;
        let token = CodeToken { text: &text[at..at + length], line, header: &text[header..at] };
        let breaks = token.text.matches('\n').count() as u32;
        (at, line) = (at + length, line + breaks);
        if breaks > 0 || matches!(token.text, "{" | "}") {
            header = at;
        }
        Some(counts.then_some(token))
    });
    pieces.flatten()
}

/// The length of what a text starts with, and whether that is a token.
fn next_piece(text: &str) -> Option<(usize, bool)> {
    let first = text.chars().next()?;
    let line_end = || text.find('\n').unwrap_or(text.len());
    let is_in_word =
        |c: char| c.is_alphanumeric() || c == '_' || c == '.' && first.is_ascii_digit();
    Some(match QUOTES.into_iter().find(|quote| text.starts_with(quote)) {
        Some(quote) if quote.len() > 1 => {
            (text[quote.len()..].find(quote).map_or(text.len(), |end| end + 2 * quote.len()), true)
        }
        Some(_) => {
            let end = text[1..].find([first, '\n']).map_or(text.len(), |end| end + 1);
            (end + usize::from(text[end..].starts_with(first)), true)
        }
        None if ["//", "/*", "* ", "# "].iter().any(|it| text.starts_with(it)) => {
            (line_end(), false)
        }
        None if is_in_word(first) => (text.find(|c| !is_in_word(c)).unwrap_or(text.len()), true),
        None => (first.len_utf8(), !first.is_whitespace()),
    })
}
