//! The rows of a long list, such as a table of test cases, which are units as statements are.

use std::ops::Range;

use super::lexer::Kind;
use super::units::{Splitter, Unit};

/// Two rows always stay, so a shorter list has too little to skip.
const FEWEST_ROWS: usize = 4;

impl Splitter<'_> {
    /// The tokens in the bracket at `opener`, if they are items on lines of their own.
    ///
    /// Items with no brackets in them, or before `=`, may be the names of an import or of a pattern,
    /// each of which is a fact of its own.
    pub(super) fn list(&self, opener: usize, has_arguments: bool) -> Option<Range<usize>> {
        let source = self.source;
        let inside = opener + 1..source.partner(opener);
        if inside.is_empty() || self.cut_before(inside.start).is_none() {
            return None;
        }
        let is_bracket = match source.token(opener) {
            b"(" => has_arguments,
            bracket => matches!(bracket, b"[" | b"{"),
        };
        if !is_bracket || source.token(inside.end + 1) == b"=" {
            return None;
        }
        let (mut rows, mut other_lines, mut has_brackets) = (1, 0, false);
        for index in self.outermost(inside.clone()).skip(1) {
            has_brackets |= source.tokens[index].kind == Kind::Open;
            match (source.token(index - 1), self.cut_before(index)) {
                (b";", _) => return None,
                (b",", Some(_)) => rows += 1,
                (_, Some(_)) => other_lines += usize::from(source.tokens[index].kind == Kind::Word),
                _ => {}
            }
        }
        (rows >= FEWEST_ROWS && rows > other_lines && has_brackets).then_some(inside)
    }

    /// One unit for each item, so that a list which was only wrapped anew lines up item by item. The
    /// first and the last are pinned: `(a, b)` must not become `(a,)` or `(b)`.
    pub(super) fn rows(&self, list: Range<usize>) -> Vec<Unit> {
        let commas = self.outermost(list.clone()).filter(|&at| self.source.token(at) == b",");
        let ends = commas.map(|comma| comma + 1).filter(|&end| end < list.end).chain([list.end]);
        let mut first = list.start;
        let row = |end: usize| {
            let tokens = std::mem::replace(&mut first, end)..end;
            let (range, is_on_own_lines) = self.lines_of(tokens.clone());
            let is_pinned = !is_on_own_lines || tokens.start == list.start || end == list.end;
            let (header, body) = (tokens.clone(), end..end);
            Unit { range, tokens, header, body, is_container: false, is_pinned }
        };
        ends.map(row).collect()
    }
}
