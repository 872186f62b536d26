//! The annotations and modifiers before a declaration.
//!
//! No modifier is reserved, so the grammar may read `internal open class A {}` as a chain of infix
//! calls, with no error. It is shown one long annotation in their place, which has one reading.

use super::DECLARING;
use crate::scanner::language::Role;
use crate::scanner::languages::common::has_any;
use crate::scanner::layout::lexer::Kind;
use crate::scanner::layout::source::Source;
use crate::scanner::site::NodeContext;

/// Each of them may start a search for the declaration, so the search needs a bound.
const MAX_MODIFIERS: usize = 64;

/// The token that starts the declaration, if its modifiers start at `first`.
pub fn declaration_after(source: &Source, first: usize) -> Option<usize> {
    let next =
        |&index: &usize| annotation_end(source, index).or_else(|| modifier_end(source, index));
    let keyword = std::iter::successors(next(&first), next).take(MAX_MODIFIERS).last()?;
    let starts_line = |index: usize| index == 0 || source.tokens[index].line_break().is_some();
    // As in `return override`.
    let is_name = matches!(source.token_before(first), b"." | b"val" | b"var")
        || (!starts_line(first) && starts_line(first + 1));
    (!is_name && takes_modifiers(source, keyword)).then_some(keyword)
}

pub fn is_modifier(word: &[u8]) -> bool {
    is_likely_name(word)
        || matches!(
            word,
            b"public"
                | b"private"
                | b"protected"
                | b"internal"
                | b"abstract"
                | b"override"
                | b"sealed"
                | b"lateinit"
                | b"const"
                | b"inline"
                | b"suspend"
                | b"tailrec"
                | b"infix"
                | b"vararg"
        )
}

/// The modifiers that are taken for names at the end of a line.
fn is_likely_name(word: &[u8]) -> bool {
    matches!(
        word,
        b"value"
            | b"data"
            | b"open"
            | b"final"
            | b"inner"
            | b"actual"
            | b"expect"
            | b"external"
            | b"operator"
            | b"annotation"
    )
}

fn modifier_end(source: &Source, index: usize) -> Option<usize> {
    let (word, next) = (source.token(index), index + 1);
    if word == b"context" && source.token(next) == b"(" {
        let is_call = matches!(source.token_before(index), b"=" | b"fun" | b"return");
        return bracket_end(source, next).filter(|_| !is_call);
    }
    let is_name = || is_likely_name(word) && source.tokens[next].line_break().is_some();
    (is_modifier(word) && !is_name()).then_some(next)
}

/// The token after the `context(A)` of a function type.
pub fn context_end(source: &Source, index: usize) -> Option<usize> {
    let is_in_type = source.token(index) == b"context"
        && matches!(source.token_before(index), b":" | b"suspend");
    let end = is_in_type.then(|| modifier_end(source, index))??;
    let goes_on = source.token(end) == b"(" || source.tokens[end].kind == Kind::Word;
    (goes_on && source.tokens[end].line_break().is_none()).then_some(end)
}

pub fn annotation_end(source: &Source, at: usize) -> Option<usize> {
    if source.token(at) != b"@"
        || (source.touches_previous(at) && source.tokens[at - 1].kind == Kind::Word)
    {
        return None;
    }
    let mut name = at + 1;
    if source.token(name + 1) == b":" {
        name = Some(name + 2).filter(|_| source.token(name) != b"file")?;
    }
    if source.token(name) == b"[" {
        return bracket_end(source, name);
    }
    while source.token(name + 1) == b"." {
        name += 2;
    }
    source.tokens.get(name).filter(|token| token.kind == Kind::Word)?;
    if source.token(name + 1) == b"<" {
        name = source.closing_angle(name + 1)?;
    }
    if source.token(name + 1) != b"(" {
        return Some(name + 1);
    }
    let end = bracket_end(source, name + 1).unwrap_or(name + 1);
    // After a space, the parentheses mostly belong to a type or an expression.
    let heads_declaration = source.tokens[at].line_break().is_some()
        && source.tokens[name + 1].line_break().is_none()
        && source.tokens[end].kind == Kind::Word;
    Some(if source.touches_previous(name + 1) || heads_declaration { end } else { name + 1 })
}

/// Counts for itself, so that a bracket left open elsewhere in the file makes no difference.
fn bracket_end(source: &Source, opener: usize) -> Option<usize> {
    let mut depth = 0;
    let is_argument = |&index: &usize| {
        !matches!(source.token(index), b"@" | b"context" | b"fun")
            || source.token(index + 1) == b":"
    };
    let closer = (opener..source.tokens.len()).take_while(is_argument).find(|&index| {
        let kind = source.tokens[index].kind;
        depth += i32::from(kind == Kind::Open) - i32::from(kind == Kind::Close);
        depth == 0
    });
    closer.map(|closer| closer + 1)
}

/// Whether the token after some modifiers is one that takes them.
fn takes_modifiers(source: &Source, index: usize) -> bool {
    match [source.token(index), source.token(index + 1)] {
        [b"enum", b"class"]
        | [b"companion", b"object"]
        | [b"constructor", b"("]
        | [b"get" | b"set", b"(" | b";" | b"}"] => true,
        [b"get" | b"set", _] => source.tokens[index + 1].line_break().is_some(),
        [word, _] => has_any(&[word], DECLARING),
    }
}

/// Whether `word` is among the modifiers right before the keyword at `offset`.
pub fn has_modifier(source: &Source, offset: usize, word: &[u8]) -> bool {
    let before = (0..source.token_index(offset)).rev();
    before
        .take_while(|&index| modifier_end(source, index).is_some())
        .any(|index| source.token(index) == word)
}

/// The tokens that an annotation stands for, without trailing commas.
pub fn annotation<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let source = site.source;
    let tokens =
        source.token_index(site.node.start_byte())..source.token_index(site.node.end_byte());
    let mut text = Vec::with_capacity(2 * site.node.byte_range().len());
    for index in tokens {
        match source.token(index) {
            b"," if source.tokens[index + 1].kind == Kind::Close => continue,
            number @ [b'0'..=b'9', ..] => text.extend(number.to_ascii_lowercase()),
            token => text.extend(token),
        }
        text.push(b' ');
    }
    Role::Text(text.into())
}
