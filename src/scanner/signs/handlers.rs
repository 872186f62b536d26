//! Handlers that catch every error and do nothing.

use std::ops::Range;

use super::Sign;
use super::suppressions::comment_marker;
use super::tokens::{TokenReader, is_todo};
use crate::scanner::conventions::{Blocks, lists};
use crate::scanner::layout::lexer::{Kind, first_word};

/// A comment of so many words gives a reason.
const WORDS_OF_A_REASON: usize = 3;
/// More tokens than this make no head of a handler, and no empty body.
const MOST_TOKENS: usize = 32;

/// So many tokens before a handler tell what it guards.
const GUARDED_TOKENS: usize = 6;

pub fn find(reader: &TokenReader) -> Vec<Sign> {
    let conventions = reader.conventions;
    let patterns = conventions.empty_handlers.iter().copied();
    let mut keywords: Vec<_> =
        patterns.chain([conventions.handler]).filter_map(first_word).collect();
    keywords.iter_mut().for_each(|word| *word = word.split('$').next().unwrap_or(word));
    keywords.dedup();
    let mut found = Vec::new();
    for keyword in keywords {
        for offset in reader.find(keyword) {
            let index = reader.source.token_index(offset);
            if reader.start(index) != offset || reader.source.token(index) != keyword.as_bytes() {
                continue;
            }
            let by_pattern =
                conventions.empty_handlers.iter().find_map(|it| reader.past(index, it));
            let end = by_pattern.or_else(|| empty_clause(reader, index));
            if end.is_some_and(|end| !gives_reason(reader, index..end)) {
                let context = reader.hash((index.saturating_sub(GUARDED_TOKENS)..index).rev());
                let line = reader.source.line(offset);
                found.push(Sign { marker: keyword, text: String::new(), context, line });
            }
        }
    }
    found
}

/// The index after a clause such as `except Exception: pass`, if one starts at `keyword`.
fn empty_clause(reader: &TokenReader, keyword: usize) -> Option<usize> {
    let (source, conventions) = (reader.source, reader.conventions);
    if source.token(keyword) != conventions.handler.as_bytes()
        || source.token_before(keyword) == b"."
    {
        return None;
    }
    let mut ahead = source.outermost(keyword + 1).take(MOST_TOKENS);
    let (head_end, body, end) = match conventions.blocks {
        Blocks::Braces => {
            let open = ahead.find(|&index| source.token(index) == b"{")?;
            let close = Some(source.partner(open)).filter(|&close| close > open)?;
            (open, open + 1..close, close + 1)
        }
        Blocks::Indented => {
            let colon = ahead.find(|&index| source.token(index) == b":")?;
            let depth = source.indentation(reader.start(keyword));
            let end = ahead.find(|&index| {
                reader.starts_line(index) && source.indentation(reader.start(index)) <= depth
            })?;
            (colon, colon + 1..end, end)
        }
        // `total = sum(rows) rescue nil`
        Blocks::EndedBy(_)
            if !reader.starts_line(keyword) && source.token_before(keyword) != b";" =>
        {
            let end = keyword + 2;
            return (reader.starts_line(end) && reader.past_idle(keyword + 1..end) == end)
                .then_some(end);
        }
        Blocks::EndedBy(closers) => {
            let start = ahead.find(|&index| reader.starts_line(index))?;
            let is_closer = |&index: &usize| lists(closers, source.token(index));
            let end = std::iter::once(start).chain(ahead).find(is_closer)?;
            (start, start..end, end)
        }
    };
    let is_empty = reader.past_idle(body.clone()) == body.end;
    (is_empty && catches_everything(reader, keyword + 1..head_end)).then_some(end)
}

fn catches_everything(reader: &TokenReader, head: Range<usize>) -> bool {
    let source = reader.source;
    if head.clone().any(|index| lists(reader.conventions.handler_guard, source.token(index))) {
        return false;
    }
    // In `rescue => error`, the name is no type.
    let types = head.take_while(|&index| reader.past(index, "=>").is_none());
    let mut words = types.filter(|&index| reader.kind(index) == Kind::Word).peekable();
    // `Net::Exception` is a library's own, where `std::exception` is the root.
    let is_a_librarys = |index: usize| {
        index >= 3
            && source.reads(index - 2, &[":", ":"])
            && source.token(index - 3).first().is_some_and(u8::is_ascii_uppercase)
    };
    words.peek().is_none()
        || words.any(|it| {
            lists(reader.conventions.broad_errors, source.token(it)) && !is_a_librarys(it)
        })
}

fn gives_reason(reader: &TokenReader, handler: Range<usize>) -> bool {
    // A call such as `.catch(() => {})` has its reason on the line before.
    let line_start =
        reader.source.token_index(reader.line_around(reader.start(handler.start)).start);
    let above =
        (reader.source.token_before(handler.start) == b".").then(|| reader.gap_before(line_start));
    let above = above.into_iter().flat_map(|gap| gap.split(|&byte| byte == b'\n').skip(1));
    let comments = reader.comments_in(handler).chain(above).map(|line| {
        let start = line.iter().position(|byte| !b" \t#/*".contains(byte));
        &line[start.unwrap_or(line.len())..]
    });
    let mut words = 0;
    for comment in comments {
        if is_todo(comment) {
            return false;
        }
        let all = comment.split(u8::is_ascii_whitespace);
        let plain = all.filter(|word| word.iter().any(|&it| it.is_ascii_lowercase() || it > 0x7f));
        // No space parts Chinese or Japanese words, which have about two letters.
        let count = plain.map(|word| (word.iter().filter(|&&it| it >= 0xe0).count() / 2).max(1));
        let directive = comment_marker(reader, comment).map_or(0, |it| it.split(' ').count());
        words += count.sum::<usize>().saturating_sub(directive);
    }
    words >= WORDS_OF_A_REASON
}
