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

impl Walker<'_> {
    /// Asked as each node ends. `has_error` can be set with no error node in sight.
    pub(super) fn note_damage(&mut self, node: Node) {
        let is_source_of_error = node.is_error() || self.damaged.len() == self.frame.damaged_before;
        if !(node.has_error() && is_source_of_error) {
            return;
        }
        // Outside a function, the nodes near an error may be misread definitions.
        let island = self.island.clone().filter(|_| !self.builder.in_function());
        self.damaged.push(island.unwrap_or(node.byte_range()));
        if self.language.ending == Ending::Indentation
            && !self.nodes.iter().rev().nth(1).is_some_and(Node::is_error)
        {
            self.emit_indentation(node.byte_range());
        }
    }

    /// Where the blocks are lost, only their indentation shows that a statement moved.
    fn emit_indentation(&mut self, range: Range<usize>) {
        let tokens = &self.source.tokens
            [self.source.token_index(range.start)..self.source.token_index(range.end)];
        let line_starts = tokens.iter().filter(|token| token.line_break().is_some());
        let columns: Vec<u8> = line_starts
            .map(|token| self.source.point(token.start()).column as u8)
            .collect();
        self.emit(&columns, range.end);
    }
}

pub fn describe(
    source: &Source,
    mut ranges: Vec<Range<usize>>,
    symbols: &[Written],
) -> Vec<Damage> {
    ranges.sort_by_key(|range| range.start);
    if let Some(first) = ranges.first_mut().filter(|_| !source.is_balanced()) {
        // After a bracket that is never closed, nothing is certain.
        *first = first.start - source.point(first.start).column..source.text.len();
    }
    ranges.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    let recognised: FxHashSet<usize> = if ranges.is_empty() {
        FxHashSet::default()
    } else {
        symbols.iter().map(|symbol| symbol.name.start).collect()
    };
    ranges
        .into_iter()
        .map(|range| describe_one(source, range, &recognised))
        .collect()
}

fn describe_one(source: &Source, range: Range<usize>, recognised: &FxHashSet<usize>) -> Damage {
    let text = &source.text[range.clone()];
    let visible: Vec<u8> = text
        .iter()
        .copied()
        .filter(|byte| !byte.is_ascii_whitespace())
        .collect();
    // Misled by the brackets, a repair may have hidden anything before the error.
    let mut offset = if source.is_balanced() { range.start } else { 0 };
    let runs = source.text[offset..range.end]
        .chunk_by(|&a, &b| is_word_byte(a) == is_word_byte(b))
        .filter(|run| {
            let is_unread = offset >= range.start || source.parser_text()[offset] == b' ';
            let is_lost_word = is_word_byte(run[0]) && is_unread && !recognised.contains(&offset);
            offset += run.len();
            is_lost_word
        });
    let line = source.line(range.end - text.trim_ascii_start().len());
    Damage {
        line,
        digest: digest(&visible),
        words: runs.map(spell).collect(),
    }
}
