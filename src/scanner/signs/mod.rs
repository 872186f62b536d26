//! What a file's tokens show of silenced checks, swallowed errors and unwritten functions.
//!
//! A sign in a range that the shortcut skipped is on both sides, so none is looked for there.

mod bodies;
mod handlers;
mod suppressions;
mod tokens;

use std::ops::Range;

use memchr::memmem;

use self::tokens::TokenReader;
use super::conventions::Blocks;
use super::language::{DEFAULT_EXPORT, Language};
use super::layout::source::Source;
use super::outline::{Damage, Outline, SymbolKind};
use super::parse::without;

/// The parser may mark an error so many lines before its cause.
const LINES_OF_AN_ERROR: u32 = 8;
/// A generator says so within this many bytes.
const HEADER_BYTES: usize = 600;

#[derive(Clone, Debug, Default)]
pub struct CodeSigns {
    pub suppressions: Vec<Sign>,
    /// The handlers that catch everything and do nothing, without a word of why.
    pub empty_handlers: Vec<Sign>,
    /// The functions that do no work, by their index in [`Outline::symbols`], in order.
    pub idle_bodies: Vec<(usize, IdleBody)>,
    /// The symbols that start with the word that exports them, by their index, in order.
    pub exported: Vec<usize>,
    /// The line that exports something as the file's default.
    pub default_export: Option<u32>,
    /// The line of the first conflict marker.
    pub conflict: Option<u32>,
    /// The line of a syntax error that is no mere gap in the grammar.
    pub sure_error: Option<u32>,
    pub is_generated: bool,
}

#[derive(Clone, Debug)]
pub struct Sign {
    /// How its convention spells it: `type: ignore`.
    pub marker: &'static str,
    /// As written: `type: ignore[index]`.
    pub text: String,
    /// A hash of the code that it applies to, which tells whether it only moved.
    pub context: u64,
    pub line: u32,
}

/// What a function has in the place of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IdleBody {
    /// It only raises "not implemented".
    Unimplemented,
    /// The same, in a method that may be meant for a subclass in another file to override.
    Overridable,
    /// It is empty or returns a constant, beside a TODO.
    Todo,
    Constant,
    Empty,
    /// It has no body, is abstract, or hands on a name or a long literal.
    Other,
}

/// Where a symbol is written.
pub struct SymbolBytes {
    /// With its decorators and attributes.
    pub whole: Range<usize>,
    pub name: Range<usize>,
}

/// `places` has one item for each symbol of `outline`.
pub fn read(
    language: &Language,
    source: &Source,
    outline: &Outline,
    skips: &[Range<usize>],
    places: impl Iterator<Item = SymbolBytes>,
) -> CodeSigns {
    let parsed = &without(0..source.text.len(), skips);
    let reader = TokenReader {
        source,
        parsed,
        conventions: language.conventions,
        lexicon: language.lexicon,
    };
    let places: Vec<_> = places.collect();
    let functions = (0..places.len())
        .filter(|&index| outline.symbols[index].kind == SymbolKind::Function)
        .filter(|_| source.is_balanced());
    let body = |index| Some((index, bodies::classify(&reader, outline, &places, index)?));
    let mark = language.conventions.modules.map_or("", |modules| modules.export_mark);
    let is_exported = |&index: &usize| {
        !mark.is_empty()
            && source.token(source.token_index(places[index].whole.start)) == mark.as_bytes()
    };
    let unrepaired =
        hides_a_sign(&reader).then(|| Source::new(&source.text, language.lexicon, None).ok());
    let unrepaired = unrepaired.flatten();
    let plain = TokenReader { source: unrepaired.as_ref().unwrap_or(source), ..reader };
    CodeSigns {
        suppressions: suppressions::find(&plain),
        empty_handlers: handlers::find(&plain),
        idle_bodies: functions.filter_map(body).collect(),
        exported: (0..places.len()).filter(is_exported).collect(),
        default_export: default_export(&reader, mark),
        conflict: conflict(&reader),
        sure_error: (outline.damage.first())
            .filter(|damage| is_sure_error(&reader, damage))
            .map(|damage| damage.line)
            .or_else(|| missing_block(&reader)),
        is_generated: is_generated(&source.text),
    }
}

/// A repair hides C++'s `catch (...)` and some of Kotlin's annotations, and drops their tokens.
fn hides_a_sign(reader: &TokenReader) -> bool {
    let (text, seen) = (&*reader.source.text, reader.source.parser_text());
    let starts = reader.conventions.silencing_code.iter().filter_map(|it| it.split('…').next());
    let mut words = starts.chain([reader.conventions.handler]).filter(|word| !word.is_empty());
    let is_hidden = |at: usize, word: &str| {
        seen[at] != text[at] && text[at + word.len()..].trim_ascii_start().starts_with(b"(")
    };
    !std::ptr::eq(text, seen) && words.any(|word| reader.find(word).any(|at| is_hidden(at, word)))
}

fn is_sure_error(reader: &TokenReader, damage: &Damage) -> bool {
    let (source, conventions) = (reader.source, reader.conventions);
    let first_on = |line| source.tokens.partition_point(|token| source.line(token.start()) < line);
    let mut near =
        first_on(damage.line.saturating_sub(1))..first_on(damage.last_line + LINES_OF_AN_ERROR);
    let is_unread =
        |index| conventions.unread_syntax.iter().any(|it| reader.past(index, it).is_some());
    // The text ends in a line break, which only a literal that is never closed takes in.
    let ends_in_literal =
        source.tokens.iter().nth_back(1).is_some_and(|it| it.end() == source.text.len());
    !source.is_balanced() || ends_in_literal || conventions.trusts_grammar && !near.any(is_unread)
}

/// The line of a header such as `except OSError:` with nothing indented below it, which Python's
/// grammar accepts.
fn missing_block(reader: &TokenReader) -> Option<u32> {
    let source = reader.source;
    if reader.conventions.blocks != Blocks::Indented || !source.is_balanced() {
        return None;
    }
    let depth = |index| source.indentation(reader.start(index));
    let is_continued = |index| reader.gap_before(index).contains(&b'\\');
    let (end, mut header) = (source.tokens.len().checked_sub(1)?, 0);
    let mut tokens = source.outermost(0).take_while(|&index| index <= end);
    tokens.find_map(|index| {
        if index < end && !reader.starts_line(index) {
            return None;
        }
        let header = std::mem::replace(&mut header, index);
        let lacks_block = source.token_before(index) == b":"
            && (index == end || depth(index) <= depth(header))
            && !is_continued(header)
            && !is_continued(index);
        lacks_block.then(|| source.line(reader.start(header)))
    })
}

fn default_export(reader: &TokenReader, mark: &str) -> Option<u32> {
    let text = if mark.is_empty() { &[] } else { &*reader.source.text };
    let mut words = memmem::find_iter(text, DEFAULT_EXPORT).filter(|&at| reader.is_code(at));
    let follows_mark =
        |&at: &usize| reader.source.token_before(reader.source.token_index(at)) == mark.as_bytes();
    words.find(follows_mark).map(|at| reader.source.line(at))
}

fn conflict(reader: &TokenReader) -> Option<u32> {
    let text = &*reader.source.text;
    let first = |marker: &str| {
        let starts_line = |&at: &usize| at == 0 || text[at - 1] == b'\n';
        memmem::find_iter(text, marker).filter(starts_line).find(|&at| reader.is_code(at))
    };
    let start = first("<<<<<<< ")?;
    first(">>>>>>> ").map(|_| reader.source.line(start))
}

/// Whether a file's first lines say that a program wrote it.
pub fn is_generated(text: &[u8]) -> bool {
    let header = &text[..text.len().min(HEADER_BYTES)];
    memmem::find_iter(header, "enerated").next().is_some() && {
        let header = String::from_utf8_lossy(header).to_lowercase();
        ["@generated", "do not edit", "auto-generated", "autogenerated", "automatically generated"]
            .iter()
            .any(|mark| header.contains(mark))
    }
}
