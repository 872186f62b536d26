//! Line ends and indentation, of which the grammar accepts too much and too little.

use crate::scanner::languages::pragmas::join_long_runs;
use crate::scanner::layout::lexer::{Kind, Token};
use crate::scanner::layout::source::{Mend, Source};

/// The grammar ends a block at a line in brackets that is indented less than its statement. And it
/// reads on past a line that ends too soon or starts in the wrong column.
pub fn repair(source: &Source) -> Vec<Mend> {
    let mut mends = Vec::from_iter(join_long_runs(source, b'#'));
    if !source.is_balanced() {
        return mends;
    }
    let (mut blocks, mut depth) = (vec![0], 0);
    for &[previous, token] in source.tokens.array_windows() {
        depth += i32::from(previous.kind == Kind::Open) - i32::from(previous.kind == Kind::Close);
        if token.line_break().is_none() || token.kind == Kind::End {
            continue;
        }
        let column = source.indentation(token.start());
        if depth == 0 {
            mends.extend(misplaced(source, [previous, token], column, &mut blocks));
        } else if blocks.last().is_some_and(|&block| column < block) {
            mends.push(Mend::Fill(previous.end()..token.start(), b' '));
        }
    }
    mends
}

/// Checks the first token of a statement against the columns of the open blocks, and updates them.
fn misplaced(
    source: &Source,
    [previous, token]: [Token; 2],
    column: usize,
    blocks: &mut Vec<usize>,
) -> Option<Mend> {
    let is_deeper = blocks.last().is_some_and(|&block| column > block);
    blocks.truncate(blocks.partition_point(|&block| block <= column));
    let lines_up = blocks.last() == Some(&column);
    if !lines_up {
        blocks.push(column);
    }
    let culprit = match &source.text[previous.range()] {
        b":" => (!is_deeper).then_some(previous),
        b"and" | b"or" | b"not" | b"in" | b"is" => Some(previous),
        [last] if b"+-/%&|^<>=@".contains(last) => Some(previous),
        _ => (!lines_up).then_some(token),
    };
    culprit.map(|token| Mend::Reject(token.start()))
}
