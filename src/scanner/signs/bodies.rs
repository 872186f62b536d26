//! Whether a function does any work.

use std::ops::Range;

use memchr::memmem;

use super::tokens::{TokenReader, is_todo, says_unimplemented};
use super::{IdleBody, SymbolBytes};
use crate::scanner::conventions::{Blocks, lists};
use crate::scanner::layout::lexer::{Kind, lex, words};
use crate::scanner::outline::{Outline, SymbolKind};
use crate::text::words_of;

/// A longer literal is data that somebody took care over.
const LONGEST_CONSTANT: usize = 16;
/// A subclass is looked for among so many mentions of a class.
const MOST_MENTIONS: usize = 64;
/// In the name or the bases of a class, these say that others are to fill it in.
const BASE_WORDS: &[&str] = &["abc", "abstract", "base", "interface", "mixin", "protocol"];

/// `None` for a function that does work.
pub fn classify(
    reader: &TokenReader,
    outline: &Outline,
    places: &[SymbolBytes],
    index: usize,
) -> Option<IdleBody> {
    let (source, symbol, place) = (reader.source, &outline.symbols[index], &places[index]);
    let whole = source.token_index(place.whole.start)..source.token_index(place.whole.end);
    let name = source.token_index(place.name.start);
    let Some(body) = body_of(reader, name..whole.end) else {
        return Some(IdleBody::Other);
    };
    let form = form_of(reader, reader.past_idle(body.clone())..body.end)?;
    // A repair may have hidden a macro that does the work.
    let bytes = source.tokens[body.start - 1].end()..reader.start(body.end);
    let has_repairs = source.parser_text()[bytes.clone()] != source.text[bytes.clone()];
    if has_repairs && lex(reader.lexicon, &source.text, bytes).len() > body.len() + 1 {
        return None;
    }
    let holder = symbol.container.map(|index| (&outline.symbols[index], &places[index]));
    let is_abstract = (whole.start..name)
        .any(|index| lists(reader.conventions.abstract_marks, source.token(index)))
        || holder.is_some_and(|(it, _)| {
            [Some(it.kind), it.also_kind].contains(&Some(SymbolKind::Interface))
        });
    let is_constructor = symbol.parent_class.as_deref()
        == Some(symbol.name.trim_start_matches('~'))
        || lists(reader.conventions.constructors, symbol.name.as_bytes());
    Some(match form {
        _ if is_abstract => IdleBody::Other,
        IdleBody::Unimplemented => {
            let class = holder.filter(|(holder, _)| holder.kind.is_type());
            match class.filter(|_| !reader.conventions.informally_abstract.is_empty()) {
                Some((_, class)) if is_left_to_subclasses(reader, class, body) => IdleBody::Other,
                Some(_) => IdleBody::Overridable,
                None => form,
            }
        }
        IdleBody::Empty | IdleBody::Constant if has_todo(reader, whole.clone(), body.start) => {
            IdleBody::Todo
        }
        IdleBody::Empty if is_constructor => IdleBody::Other,
        _ => form,
    })
}

/// The tokens of the body, given those from the function's name to its end.
fn body_of(reader: &TokenReader, function: Range<usize>) -> Option<Range<usize>> {
    let (source, conventions) = (reader.source, reader.conventions);
    let last = function.clone().rfind(|&index| !matches!(source.token(index), b";" | b","))?;
    let braced = |open: usize| {
        (source.token(open) == b"{" && source.partner(open) == last).then_some(open + 1..last)
    };
    let mut ahead = source.outermost(function.start + 1).take_while(|&index| index <= last);
    ahead.find_map(|index| match conventions.blocks {
        Blocks::Indented => (source.token(index) == b":").then_some(index + 1..last + 1),
        // `def limit = 10` has no `end`.
        Blocks::EndedBy(_) if source.token(index) == b"=" && !source.touches_previous(index) => {
            Some(index + 1..last + 1)
        }
        Blocks::EndedBy(_) => {
            (reader.starts_line(index) || source.token_before(index) == b";").then_some(index..last)
        }
        Blocks::Braces => braced(index).or_else(|| {
            let start = reader.past(index, conventions.expression_body).filter(|&it| it > index)?;
            braced(start).or(Some(start..last + 1))
        }),
    })
}

/// Takes a body without the idle statements that it starts with.
fn form_of(reader: &TokenReader, body: Range<usize>) -> Option<IdleBody> {
    let source = reader.source;
    let returns = source.token(body.start) == b"return";
    let start = (body.start + usize::from(returns)).min(body.end);
    let body = if returns { without_dead_code(reader, body) } else { body };
    let is_constant = |&index: &usize| is_part_of_constant(reader, index);
    let first_other = (start..body.end).find(|index| !is_constant(index));
    let Some(first_other) = first_other else {
        let length = (start..body.end).filter(|&index| source.token(index) != b";").count();
        return Some(match length {
            0 => IdleBody::Empty,
            1..=LONGEST_CONSTANT => IdleBody::Constant,
            _ => IdleBody::Other,
        });
    };
    let raises = |index: usize| lists(reader.conventions.raising, source.token(index));
    // A message with a variable in it speaks of something else, as in `"{name} is not implemented"`.
    let prints = lists(reader.conventions.printing, source.token(first_other))
        && !source.text[source.span(body.clone())].iter().any(|byte| b"{$%+".contains(byte));
    if raises(first_other) || prints {
        // After a message, it may still return a constant or fail.
        let rest = statement_end(reader, body.clone())..body.end;
        let value = rest.start + usize::from(source.token(rest.start) == b"return");
        let ends = (value..rest.end).all(|index| is_constant(&index))
            || raises(rest.start) && statement_end(reader, rest.clone()) == rest.end;
        let said = &source.text[source.span(first_other..rest.start.max(first_other + 1))];
        if ends && first_other < rest.start {
            return (says_todo(said) || says_unimplemented(said))
                .then_some(IdleBody::Unimplemented);
        }
    }
    let is_name = (start..body.end).all(|index| {
        reader.kind(index) == Kind::Word || matches!(source.token(index), b"." | b":" | b";")
    });
    (is_name && body.len() <= LONGEST_CONSTANT / 2).then_some(IdleBody::Other)
}

/// Takes a body that starts with `return`. What follows that statement on later lines never runs.
fn without_dead_code(reader: &TokenReader, body: Range<usize>) -> Range<usize> {
    let source = reader.source;
    let depth = |index| source.indentation(reader.start(index));
    let mut later = source.outermost(body.start + 1).take_while(|&index| index < body.end);
    let next = later.find(|&index| reader.starts_line(index)).filter(|&index| {
        let is_ended = reader.kind(index - 1) != Kind::Mark || source.token(index - 1) == b";";
        is_ended
            && index > body.start + 1
            && reader.kind(index) == Kind::Word
            && reader.starts_line(body.start)
            && depth(index) == depth(body.start)
    });
    body.start..next.unwrap_or(body.end)
}

fn is_part_of_constant(reader: &TokenReader, index: usize) -> bool {
    let token = reader.source.token(index);
    match reader.kind(index) {
        // Either may start a variable within a string.
        Kind::Text => !token.contains(&b'$') && !token.contains(&b'{'),
        Kind::Word => {
            let is_key = matches!(reader.source.token_before(index), b"{" | b",")
                && reader.source.token(index + 1) == b":"
                && reader.source.token(index + 2) != b":";
            let is_empty_value =
                token[0].is_ascii_uppercase() && reader.past(index + 1, "{}").is_some();
            token[0].is_ascii_digit()
                || is_key
                || is_empty_value
                || lists(reader.conventions.constants, token)
        }
        Kind::Directive => false,
        _ => true,
    }
}

/// Where the second statement starts, or else the end.
fn statement_end(reader: &TokenReader, body: Range<usize>) -> usize {
    let source = reader.source;
    let mut later = source.outermost(body.start).skip(1).take_while(|&index| index < body.end);
    let next = later.find(|&index| {
        let follows_operator = reader.kind(index - 1) == Kind::Mark;
        source.token(index - 1) == b";"
            || reader.starts_line(index) && reader.kind(index) == Kind::Word && !follows_operator
    });
    next.unwrap_or(body.end)
}

/// `todo!()`, `fail("todo")` and `TODO`, but not `log(todo)` or the heading `"TODO list"`.
fn says_todo(statement: &[u8]) -> bool {
    let holds = |text: &str| memmem::find(statement, text.as_bytes()).is_some();
    words(statement).next() == Some(b"todo")
        || ["\"todo\"", "\"todo:", "'todo'", "\"Todo\""].into_iter().any(holds)
        || words(statement).any(|word| word == b"TODO") && !holds("TODO list")
}

/// In a comment within the function or on the line before it, or in its docstring.
fn has_todo(reader: &TokenReader, function: Range<usize>, body_start: usize) -> bool {
    let line_before = reader.gap_before(function.start).split(|&byte| byte == b'\n').skip(1);
    let line_before = Vec::from_iter(line_before).into_iter().nth_back(1);
    let docstring = (reader.conventions.has_docstrings && reader.kind(body_start) == Kind::Text)
        .then(|| reader.source.token(body_start));
    reader.comments_in(function).chain(line_before).chain(docstring).any(is_todo)
}

/// Whether a method that raises is abstract by custom: its class is called a base, its message
/// speaks of subclasses, or its file has one.
fn is_left_to_subclasses(reader: &TokenReader, class: &SymbolBytes, body: Range<usize>) -> bool {
    let (source, keyword) = (reader.source, reader.conventions.informally_abstract);
    let line_from = |start: usize| &source.text[start..reader.line_around(start).end];
    let header = String::from_utf8_lossy(line_from(class.name.start));
    let name = &source.text[class.name.clone()];
    // The base in `class Cart(BaseModel)` says nothing of `Cart`.
    let is_own = |word: &&str| word.as_bytes() == name || !word.starts_with("Base");
    let own_words = header.split(|c: char| !c.is_alphanumeric() && c != '_').filter(is_own);
    let said = String::from_utf8_lossy(&source.text[source.span(body)]).to_lowercase();
    own_words.flat_map(words_of).any(|word| BASE_WORDS.contains(&word.as_str()))
        || ["subclass", "overrid", "abstract", "child class"].iter().any(|it| said.contains(it))
        || memmem::find_iter(&source.text, name).take(MOST_MENTIONS).any(|at| {
            let line = &source.text[reader.line_around(at).start..at];
            at != class.name.start && words(line).take(2).any(|word| word == keyword.as_bytes())
        })
}
