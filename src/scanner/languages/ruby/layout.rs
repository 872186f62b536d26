//! Comments and literals, the words that open and close blocks, and the shapes of units.

use super::VISIBILITIES;
use crate::scanner::languages::common::{has_any, starts_with_any};
use crate::scanner::languages::literals::heredoc_label;
use crate::scanner::layout::lexer::{Heredoc, Kind, LexCursor, Lexeme, Quote, is_word_byte};
use crate::scanner::layout::source::{Mend, Source};
use crate::scanner::layout::units::Shape;

const INTERPOLATIONS: &[&[u8]] = &[b"#{"];

pub fn lexicon<'s>(cursor: &LexCursor<'s>) -> Option<Lexeme<'s>> {
    let rest = cursor.rest();
    let code_in = |close| cursor.quoted(Quote::multiline(close).interpolating(INTERPOLATIONS));
    match rest {
        // `$'` and `$/` are variables.
        _ if cursor.prefix() == b"$" => None,
        [b'#', ..] => Some(Lexeme::Blank(cursor.line_end())),
        [b'\\', b'\n', ..] => Some(Lexeme::Blank(cursor.at + 2)),
        [b'=', ..] if rest.starts_with(b"=begin") => Some(Lexeme::Blank(cursor.past(0, b"\n=end"))),
        [b'"', ..] => code_in(b"\""),
        [b'\'', ..] => cursor.quoted(Quote::multiline(b"'")),
        [b'<', b'<', ..] => heredoc(cursor),
        _ if !expects_operand(cursor) => None,
        [b'`' | b'/', ..] => code_in(&rest[..1]),
        [b'%', ..] => percent_literal(cursor),
        [b'?', b'"' | b'\'' | b'#' | b'/' | b'`', ..] => {
            Some(Lexeme::Token(Kind::Text, cursor.at + 2))
        }
        _ => None,
    }
}

/// `a / b` divides, where `split /b/` passes a pattern.
fn expects_operand(cursor: &LexCursor) -> bool {
    let Some(previous) = cursor.previous else {
        return true;
    };
    let gap = &cursor.text[previous.end()..cursor.at];
    let starts_argument =
        !gap.is_empty() && !matches!(cursor.rest().get(1), Some(b' ' | b'=' | b'\n'));
    match (previous.kind, cursor.previous_text()) {
        _ if gap.contains(&b'\n') => true,
        (_, b"def" | b".") => false,
        (_, b":") => !gap.is_empty(),
        (Kind::Mark | Kind::Open, _)
        | (_, b"when" | b"if" | b"unless" | b"and" | b"or" | b"return") => true,
        (Kind::Word, [b'a'..=b'z' | b'_', ..]) => starts_argument,
        _ => false,
    }
}

/// `<<END`, `<<-END` or `<<~'END'`. `list <<item` appends.
fn heredoc<'s>(cursor: &LexCursor<'s>) -> Option<Lexeme<'s>> {
    let rest = &cursor.rest()[2..];
    let may_indent = matches!(rest.first(), Some(b'-' | b'~'));
    let rest = &rest[usize::from(may_indent)..];
    let is_constant = rest.first().is_some_and(|first| !first.is_ascii_lowercase());
    let is_mark = may_indent || is_constant && cursor.prefix().is_empty();
    let (label, length) =
        heredoc_label(rest).filter(|_| is_mark && cursor.previous_text() != b"class")?;
    Some(Lexeme::Heredoc(cursor.text.len() - rest.len() + length, Heredoc { label, may_indent }))
}

/// `%w[a b]`, `%r{a}` or `%(a)`, whose brackets nest.
fn percent_literal<'s>(cursor: &LexCursor<'s>) -> Option<Lexeme<'s>> {
    let start = cursor.at + 1 + usize::from(b"qQwWiIrsx".contains(cursor.rest().get(1)?));
    let open =
        *cursor.text.get(start).filter(|&&byte| !is_word_byte(byte) && !b" \n=".contains(&byte))?;
    let close = b"([{<".iter().position(|&bracket| bracket == open).map_or(open, |at| b")]}>"[at]);
    let (mut at, mut depth) = (start + 1, 1);
    while let Some(&byte) = cursor.text.get(at).filter(|_| depth > 0) {
        depth += if byte == close { -1 } else { i32::from(byte == open) };
        at += if byte == b'\\' { 2 } else { 1 };
    }
    Some(Lexeme::Token(Kind::Text, at.min(cursor.text.len())))
}

pub fn classify(header: &[&[u8]]) -> Shape {
    let is_suite = has_any(header, &["describe", "context"]) && header.ends_with(&[b"do"]);
    if starts_with_any(header, VISIBILITIES)
        || starts_with_any(header, &["rescue", "else", "ensure"])
    {
        Shape::Pinned
    } else if starts_with_any(header, &["class", "module"]) || is_suite {
        Shape::Container
    } else {
        Shape::Whole
    }
}

/// Makes brackets of the words that open a block, and of each `end`. If they do not pair up, the
/// file has no units and is parsed whole.
pub fn repair(source: &Source) -> Vec<Mend> {
    let mut mends = Vec::new();
    // The `do` of `while more do` opens no second block.
    let mut awaits_do = false;
    for (index, token) in source.tokens.iter().enumerate() {
        awaits_do &= token.line_break().is_none();
        let word = source.token(index);
        let kind = match word {
            b"end" => Kind::Close,
            b"class" | b"module" | b"begin" | b"case" | b"def" | b"do" => Kind::Open,
            b"if" | b"unless" | b"while" | b"until" | b"for"
                if starts_expression(source, index) =>
            {
                Kind::Open
            }
            // No statement ends in one of these.
            b"if" | b"unless" | b"and" | b"or" | b"not" => Kind::Mark,
            // What follows is no code.
            b"__END__" => Kind::Open,
            b"&" if is_taken_for_block(source, index) => {
                mends.push(Mend::Replace(token.start(), b'^'));
                continue;
            }
            _ => continue,
        };
        if !is_keyword(source, index) || word == b"def" && is_endless(source, index) {
            continue;
        }
        if !(word == b"do" && std::mem::take(&mut awaits_do)) {
            mends.push(Mend::Recast(index, kind));
        }
        awaits_do |= matches!(word, b"while" | b"until" | b"for");
    }
    mends
}

/// The grammar reads `u&0xf` as a call with a block. It is shown an operator that binds a little less
/// tightly, so only where no other stands to the left.
fn is_taken_for_block(source: &Source, sign: usize) -> bool {
    let is_word = |index: usize| source.tokens[index].kind == Kind::Word;
    sign >= 2
        && (is_word(sign - 1) && source.touches_previous(sign))
        && (is_word(sign + 1) && source.touches_previous(sign + 1))
        && matches!(source.token(sign - 2), b"(" | b"[" | b"=" | b",")
}

/// `range.end`, `:end`, `end: 1`, `@end` and `def end` are names.
fn is_keyword(source: &Source, index: usize) -> bool {
    let is_named_after = match source.token_before(index) {
        b"." => source.token(index.wrapping_sub(2)) != b"." || !source.touches_previous(index - 1),
        b"def" => true,
        b":" | b"@" => source.touches_previous(index),
        _ => false,
    };
    let is_suffixed =
        source.touches_previous(index + 1) && matches!(source.token(index + 1), b":" | b"?" | b"!");
    !is_named_after && !is_suffixed
}

/// `if` opens a block, unless it follows a statement: `return if done`.
fn starts_expression(source: &Source, index: usize) -> bool {
    if index == 0 || source.tokens[index].line_break().is_some() {
        return true;
    }
    match (source.tokens[index - 1].kind, source.token(index - 1)) {
        (_, b"?" | b"!") => !source.touches_previous(index - 1),
        (Kind::Mark | Kind::Open, _) => true,
        (_, word) => matches!(word, b"then" | b"else" | b"do" | b"begin" | b"and" | b"or"),
    }
}

/// `def limit = 10` has no `end`, where `def limit=(value)` has.
fn is_endless(source: &Source, def: usize) -> bool {
    let last = source.tokens.len() - 1;
    let is_in_name =
        |&at: &usize| source.touches_previous(at) && !matches!(source.token(at), b"(" | b";");
    let next = (def + 2..last).find(|at| !is_in_name(at)).unwrap_or(last);
    let next = if source.token(next) == b"(" { source.partner(next) + 1 } else { next };
    source.token(next) == b"="
}
