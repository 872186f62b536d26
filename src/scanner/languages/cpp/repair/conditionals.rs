//! Finds the `#if` groups that do not hold whole statements. Of those, the parser sees the first
//! branch alone, as a compiler would see one.

use std::ops::Range;

use crate::scanner::languages::cpp::lexicon::keyword_of;
use crate::scanner::languages::cpp::names::is_macro;
use crate::scanner::layout::lexer::Kind;
use crate::scanner::layout::source::Source;

/// How far back the name before a closing parenthesis is looked for.
const MAX_MACRO_TOKENS: usize = 256;

struct Group {
    start: usize,
    /// The depth of brackets at its start.
    depth: isize,
    /// The least depth so far.
    lowest: isize,
    /// Its first `#elif` or `#else`, and the depth there.
    first_branch_end: Option<(usize, isize)>,
    holds_statements: bool,
}

/// The ranges of tokens to hide, in order and apart.
pub fn hidden_tokens(source: &Source) -> Vec<Range<usize>> {
    let (mut hidden, mut groups, mut depth) = (Vec::new(), Vec::<Group>::new(), 0);
    for (index, token) in source.tokens.iter().enumerate() {
        if !matches!(token.kind, Kind::Open | Kind::Close | Kind::Directive) {
            continue;
        }
        match (
            token.kind,
            keyword_of(source.token(index)),
            groups.last_mut(),
        ) {
            (Kind::Open, [], _) => depth += 1,
            (Kind::Close, [], group) => {
                depth -= 1;
                group
                    .into_iter()
                    .for_each(|group| group.lowest = group.lowest.min(depth));
            }
            (Kind::Open, ..) => groups.push(Group {
                start: index,
                depth,
                lowest: depth,
                first_branch_end: None,
                holds_statements: is_between_statements(source, index),
            }),
            (Kind::Close, _, Some(group)) => {
                group.end_branch(source, index, depth);
                let (first_branch_end, depth_after) =
                    group.first_branch_end.unwrap_or((index, depth));
                depth = depth_after;
                if !group.holds_statements {
                    hidden.extend([group.start..group.start + 1, first_branch_end..index + 1]);
                }
                let lowest = group.lowest;
                groups.pop();
                groups
                    .last_mut()
                    .into_iter()
                    .for_each(|outer| outer.lowest = outer.lowest.min(lowest));
            }
            (_, [b'e', b'l', ..], Some(group)) => {
                group.end_branch(source, index, depth);
                depth = group.depth;
            }
            _ => {}
        }
    }
    hidden.sort_by_key(|range| range.start);
    hidden.dedup_by(|inner, outer| inner.end <= outer.end);
    hidden
}

impl Group {
    fn end_branch(&mut self, source: &Source, index: usize, depth: isize) {
        self.first_branch_end.get_or_insert((index, depth));
        self.holds_statements &= depth == self.depth
            && self.lowest == self.depth
            && is_between_statements(source, index);
    }
}

fn is_between_statements(source: &Source, directive: usize) -> bool {
    let Some(previous) = directive.checked_sub(1) else {
        return true;
    };
    let has_ended = match source.token(previous) {
        [b';' | b'{' | b'}' | b':' | b'#', ..] => true,
        b")" => ends_macro_call(source, previous),
        word => source.tokens[previous].kind == Kind::Word && is_macro(word),
    };
    let goes_on = match source.token(directive + 1) {
        b":" => source.token(directive + 2) != b":",
        b"{" => !matches!(source.token(previous), [b';' | b'{' | b'#', ..]),
        next => matches!(next, b"," | b"="),
    };
    has_ended && !goes_on
}

fn ends_macro_call(source: &Source, closer: usize) -> bool {
    let mut depth = 0;
    let opener = (1..=closer).rev().take(MAX_MACRO_TOKENS).find(|&index| {
        depth += i32::from(source.token(index) == b")") - i32::from(source.token(index) == b"(");
        depth == 0
    });
    opener.is_some_and(|opener| is_macro(source.token(opener - 1)))
}
