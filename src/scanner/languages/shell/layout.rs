//! Comments and quotes, the words that open and close blocks, and the shapes of units.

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

/// Scripts that are piped to a shell wrap all their functions in braces.
pub fn classify(header: &[&[u8]]) -> Shape {
    if header == [b"{"] { Shape::Container } else { Shape::Whole }
}

/// Makes brackets of `if` and `fi` and their kin, and mere marks of square brackets and of the
/// parenthesis after a pattern. If they do not pair up, the file has no units and is parsed whole.
pub fn repair(source: &Source) -> Vec<Mend> {
    let (mut mends, mut open) = (Vec::new(), Vec::new());
    for index in 0..source.tokens.len() {
        let token = source.token(index);
        let is_keyword = || starts_command(source, index) && ends_word(source, index);
        let kind = match token {
            b"[" | b"]" => Kind::Mark,
            b")" if open.last() == Some(&&b"case"[..]) => Kind::Mark,
            b"(" | b"{" => Kind::Open,
            b")" | b"}" => Kind::Close,
            b"if" | b"case" | b"for" | b"while" | b"until" | b"select" if is_keyword() => {
                Kind::Open
            }
            b"fi" | b"esac" | b"done" if is_keyword() => Kind::Close,
            _ => continue,
        };
        match kind {
            Kind::Open => open.push(token),
            Kind::Close => _ = open.pop(),
            _ => {}
        }
        mends.push(Mend::Recast(index, kind));
    }
    mends.extend(broken_words(source));
    mends
}

/// A backslash and line break in the middle of a word do not end it, as the grammar thinks.
fn broken_words(source: &Source) -> impl Iterator<Item = Mend> {
    let words =
        source.tokens.array_windows().filter(|[a, b]| a.kind == Kind::Word && b.kind == Kind::Word);
    let gaps = words.map(|[first, second]| first.end()..second.start());
    gaps.filter(|gap| source.text[gap.clone()] == *b"\\\n").map(|gap| Mend::Fill(gap, b'z'))
}

fn starts_command(source: &Source, index: usize) -> bool {
    let previous = source.token_before(index);
    source.tokens[index].line_break().is_some()
        || matches!(previous, b"" | b";" | b"&" | b"|" | b"(" | b")" | b"{" | b"!")
        || matches!(previous, b"then" | b"do" | b"else" | b"fi" | b"done" | b"esac")
}

/// `done=1` and `if-up` are other words.
fn ends_word(source: &Source, index: usize) -> bool {
    b" \t\n;)(<>|&".contains(&source.text[source.tokens[index].end()])
}
