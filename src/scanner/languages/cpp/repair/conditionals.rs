//! Finds the `#if` groups that do not hold whole statements. Of those, the parser sees the first
//! branch alone, as a compiler would see one.

use std::ops::Range;

use crate::scanner::languages::cpp::lexicon::keyword_of;
use crate::scanner::languages::cpp::names::is_macro;
use crate::scanner::layout::lexer::Kind;
use crate::scanner::layout::source::Source;

/// How far back the name before a closing parenthesis is looked for.
const MAX_MACRO_TOKENS: usize = 256;

/// An `#if` that is still open.
struct ConditionalGroup {
    /// Its `#if`, `#elif` and `#else` lines so far.
    lines: Vec<usize>,
    /// How many brackets each branch leaves open.
    branches: Vec<isize>,
    /// The depth of brackets at its start, and the least since.
    depth: isize,
    lowest: isize,
    holds_statements: bool,
}

/// The ranges of tokens to hide, in order and apart.
pub fn hidden_tokens(source: &Source) -> Vec<Range<usize>> {
    let (mut hidden, mut groups, mut depth) = (Vec::new(), Vec::<ConditionalGroup>::new(), 0);
    for (index, token) in source.tokens.iter().enumerate() {
        if !matches!(token.kind, Kind::Open | Kind::Close | Kind::Directive) {
            continue;
        }
        let mut lowest = depth;
        match (token.kind, keyword_of(source.token(index)), groups.last_mut()) {
            (Kind::Open, [], _) => depth += 1,
            (Kind::Close, [], _) => (depth, lowest) = (depth - 1, depth - 1),
            (Kind::Open, ..) => groups.push(ConditionalGroup::new(source, index, depth)),
            (Kind::Close, _, Some(group)) => {
                group.end_branch(source, index, depth);
                (depth, lowest) = (group.close(&mut hidden), group.lowest);
                groups.pop();
            }
            (_, [b'e', b'l', ..], Some(group)) => {
                group.end_branch(source, index, depth);
                depth = group.depth;
            }
            _ => {}
        }
        if let Some(group) = groups.last_mut() {
            group.lowest = group.lowest.min(lowest);
        }
    }
    hidden.sort_by_key(|range| range.start);
    hidden.dedup_by(|inner, outer| inner.end <= outer.end);
    hidden
}

impl ConditionalGroup {
    fn new(source: &Source, index: usize, depth: isize) -> Self {
        let holds_statements = is_between_statements(source, index);
        Self { lines: vec![index], branches: Vec::new(), depth, lowest: depth, holds_statements }
    }

    fn end_branch(&mut self, source: &Source, index: usize, depth: isize) {
        self.lines.push(index);
        self.branches.push(depth - self.depth);
        self.holds_statements &= depth == self.depth
            && self.lowest == self.depth
            && is_between_statements(source, index);
    }

    /// Returns the depth after the group.
    fn close(&self, hidden: &mut Vec<Range<usize>>) -> isize {
        let open: isize = self.branches.iter().sum();
        if open != 0 && self.branches.contains(&0) {
            // These are no alternatives for one bracket, and one may hold a syntax error.
            hidden.extend(self.lines.iter().map(|&line| line..line + 1));
            return self.depth + open;
        }
        if let ([start, second, ..], Some(end), false) =
            (&self.lines[..], self.lines.last(), self.holds_statements)
        {
            hidden.extend([*start..start + 1, *second..end + 1]);
        }
        self.depth + self.branches[0]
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
