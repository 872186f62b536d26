//! The regions that the grammar could not read.

use std::ops::Range;

use rustc_hash::FxHashSet;
use tree_sitter::Node;

use super::Walker;
use super::builder::Written;
use super::stream::digest;
use crate::scanner::layout::lexer::is_word_byte;
use crate::scanner::layout::source::Source;
use crate::scanner::layout::units::Ending;
use crate::scanner::outline::Damage;
use crate::scanner::site::spell;

/// An error, as the walker met it.
pub struct Error {
    pub range: Range<usize>,
    /// The innermost symbol around it, if it lies in a function.
    pub within: Option<usize>,
}

impl Walker<'_> {
    /// Asked as each node ends. `has_error` can be set with no error node in sight.
    pub(super) fn note_damage(&mut self, node: Node) {
        let is_source_of_error = node.is_error() || self.errors.len() == self.frame.errors_before;
        if !(node.has_error() && is_source_of_error) {
            return;
        }
        let within = self.builder.symbol().filter(|_| self.builder.in_function());
        // Outside a function, the nodes near an error may be misread definitions.
        let island = self.island.clone().filter(|_| within.is_none());
        self.errors.push(Error { range: island.unwrap_or(node.byte_range()), within });
        // The error counts itself, since what is missing may be a token that never counts.
        if !self.nodes.iter().rev().nth(1).is_some_and(Node::is_error) {
            self.emit(&self.indentation(node.byte_range()), node.end_byte());
        }
    }

    /// Asked as each token passes. Rejected tokens before it lie in a skipped range.
    pub(super) fn note_rejected(&mut self, token: Node) {
        while let [offset, rest @ ..] = self.rejected
            && *offset < token.end_byte()
        {
            self.rejected = rest;
            if *offset >= token.start_byte() {
                self.errors.push(Error { range: token.byte_range(), within: None });
                self.emit(b"", *offset);
            }
        }
    }

    /// Where the blocks are lost, only their indentation shows that a statement moved.
    fn indentation(&self, range: Range<usize>) -> Vec<u8> {
        if self.language.ending != Ending::Indentation {
            return Vec::new();
        }
        let tokens = &self.source.tokens
            [self.source.token_index(range.start)..self.source.token_index(range.end)];
        let line_starts = tokens.iter().filter(|token| token.line_break().is_some());
        line_starts.map(|token| self.source.point(token.start()).column as u8).collect()
    }
}

/// Errors that lie together, and the code that they may have had misread.
struct Region {
    errors: Range<usize>,
    reach: Range<usize>,
}

pub fn describe(source: &Source, errors: Vec<Error>, symbols: &[Written]) -> Vec<Damage> {
    if errors.is_empty() {
        return Vec::new();
    }
    let region = |Error { range, within }| {
        let function = within.map_or(&range, |index: usize| &symbols[index].range);
        Region { reach: span(&range, function), errors: range }
    };
    let mut regions: Vec<_> = errors.into_iter().map(region).collect();
    regions.sort_by_key(|region| region.reach.start);
    if !source.is_balanced() {
        // After a bracket that is never closed, nothing is certain.
        let Region { errors, reach } = &mut regions[0];
        *errors = errors.start - source.point(errors.start).column..source.text.len();
        *reach = span(reach, errors);
    }
    regions.dedup_by(|next, kept| {
        let overlaps = next.reach.start < kept.reach.end;
        if overlaps {
            (kept.errors, kept.reach) =
                (span(&kept.errors, &next.errors), span(&kept.reach, &next.reach));
        }
        overlaps
    });
    let recognised = symbols.iter().map(|symbol| symbol.name.start).collect();
    regions.into_iter().map(|region| describe_one(source, region, &recognised)).collect()
}

fn span(one: &Range<usize>, other: &Range<usize>) -> Range<usize> {
    one.start.min(other.start)..one.end.max(other.end)
}

fn describe_one(
    source: &Source,
    Region { errors, reach }: Region,
    recognised: &FxHashSet<usize>,
) -> Damage {
    let text = &source.text[errors.clone()];
    let visible: Vec<u8> =
        text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect();
    // Misled by the brackets, a repair may have hidden anything before the error.
    let mut offset = if source.is_balanced() { reach.start } else { 0 };
    let runs = source.text[offset..reach.end]
        .chunk_by(|&a, &b| is_word_byte(a) == is_word_byte(b))
        .filter(|run| {
            let is_unread = offset >= reach.start || source.parser_text()[offset] == b' ';
            let is_lost_word = is_word_byte(run[0]) && is_unread && !recognised.contains(&offset);
            offset += run.len();
            is_lost_word
        });
    Damage {
        line: source.line(errors.end - text.trim_ascii_start().len()),
        last_line: source.line(errors.end),
        is_endless: !source.is_balanced(),
        digest: digest(&visible),
        words: runs.map(spell).collect(),
    }
}
