//! Splits a file into units: runs of whole lines that the parser can read, or skip, on their own.

use std::ops::Range;

use super::lexer::Kind;
use super::source::Source;

/// Units deeper than this stay in one piece, which bounds the recursion.
pub const MAX_DEPTH: usize = 12;

/// How a language ends its statements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Semicolon,
    SemicolonOrLineEnd,
    Indentation,
    /// The language has no layout, so its files have no units.
    Unknown,
}

/// Says what a run of lines is from its header: its tokens up to the body, without what stands
/// in brackets.
pub type Classifier = fn(&[&[u8]]) -> Shape;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A definition or statement.
    Whole,
    /// A class or namespace, whose members are units too.
    Container,
    /// Gives meaning to what follows, as `public:` does, so the parser always sees it.
    Pinned,
    /// Belongs to the unit before, as `else` does.
    Continuation,
}

#[derive(Clone, Debug)]
pub struct Unit {
    /// With the comments above it.
    pub range: Range<usize>,
    pub tokens: Range<usize>,
    /// The tokens before its body, or all of them.
    pub header: Range<usize>,
    /// The tokens of its first block, if it has one.
    pub(super) body: Range<usize>,
    pub is_container: bool,
    pub is_pinned: bool,
}

/// The tokens within a unit that hold units of their own.
#[derive(Clone)]
pub struct InnerBlock {
    pub tokens: Range<usize>,
    /// It holds the rows of a list, and no statements.
    pub is_list: bool,
}

/// Works in token indices.
pub struct Splitter<'s> {
    pub(super) source: &'s Source<'s>,
    ending: Ending,
    classify: Classifier,
}

impl<'s> Splitter<'s> {
    pub fn new(source: &'s Source<'s>, ending: Ending, classify: Classifier) -> Self {
        Self { source, ending, classify }
    }

    /// The file's units, or none if its brackets do not pair up.
    pub fn top_level(&self) -> Vec<Unit> {
        let has_layout = self.ending != Ending::Unknown && self.source.is_balanced();
        self.units(0..if has_layout { self.source.tokens.len() - 1 } else { 0 })
    }

    /// Only a container has any.
    pub fn members(&self, unit: &Unit) -> Vec<Unit> {
        self.units(if unit.is_container { unit.body.clone() } else { 0..0 })
    }

    /// Each outermost block or list of several lines: a body, a branch, a callback, a table. Only
    /// with `has_arguments` may parentheses hold a list, since those of a header tell overloads apart.
    pub fn blocks(&self, unit: &Unit, has_arguments: bool) -> Vec<InnerBlock> {
        let (mut blocks, mut index) = (Vec::new(), unit.tokens.start);
        // Python's `:` starts no block within brackets.
        let mut brackets_end = index;
        while index < unit.tokens.end {
            let statements = || match self.ending {
                _ if index == unit.tokens.start => None,
                Ending::Indentation if index <= brackets_end => None,
                Ending::Indentation => self.indented_block(index..unit.tokens.end, unit),
                _ => self.braced_block(index),
            };
            let list = || self.list(index, has_arguments);
            let block = match self.ending {
                Ending::Indentation => {
                    statements().map(|it| (it, false)).or_else(|| Some((list()?, true)))
                }
                _ => list().map(|it| (it, true)).or_else(|| Some((statements()?, false))),
            };
            brackets_end = brackets_end.max(self.source.partner(index));
            index = block.as_ref().map_or(index, |(tokens, _)| tokens.end) + 1;
            blocks.extend(block.map(|(tokens, is_list)| InnerBlock { tokens, is_list }));
        }
        blocks
    }

    /// The units of a block. Those are pinned without which the rest would not parse as it does.
    pub fn contents(&self, block: &InnerBlock) -> Vec<Unit> {
        if block.is_list {
            return self.rows(block.tokens.clone());
        }
        let mut units = self.units(block.tokens.clone());
        if let (Ending::Indentation, Some(last)) = (self.ending, units.last_mut()) {
            // It shows where the block ends.
            last.is_pinned = true;
        } else if let Some(first) = units.first_mut() {
            // A switch starts with a label.
            first.is_pinned |= self.outermost(first.header.clone()).any(|it| self.is_label_end(it));
        }
        units
    }

    fn is_label_end(&self, index: usize) -> bool {
        self.source.token(index) == b":" && self.cut_before(index + 1).is_some()
    }

    fn indented_block(&self, rest: Range<usize>, unit: &Unit) -> Option<Range<usize>> {
        let ends_block = |&index: &usize| {
            self.cut_before(index).is_some() && self.column(index) <= self.column(unit.tokens.start)
        };
        let end = || self.outermost(rest.clone()).find(ends_block).unwrap_or(rest.end);
        self.is_label_end(rest.start - 1).then(|| rest.start..end())
    }

    /// Braces after `=` or `(`, or with no brackets in them, may hold the names of an import or of a
    /// pattern, each of which is a fact of its own.
    fn braced_block(&self, opener: usize) -> Option<Range<usize>> {
        let source = self.source;
        let inside = opener + 1..source.partner(opener);
        let is_block = source.token(opener) == b"{"
            && self.cut_before(inside.end).is_some()
            && (matches!(source.tokens[opener - 1].kind, Kind::Word | Kind::Close)
                || matches!(source.token(opener - 1), b">" | b"|" | b"?"))
            && !matches!(source.token(inside.end + 1), b"=" | b":")
            && source.tokens[inside.clone()].iter().any(|token| token.kind == Kind::Open);
        is_block.then_some(inside)
    }

    fn units(&self, tokens: Range<usize>) -> Vec<Unit> {
        let mut units: Vec<Unit> = Vec::new();
        let mut words = Vec::new();
        let mut first = tokens.start;
        while first < tokens.end {
            let end = self.unit_end(first..tokens.end);
            let body = self.read_header(first..end, &mut words);
            let (range, is_on_own_lines) = self.lines_of(first..end);
            let shape = (self.classify)(&words);
            let is_pinned = shape == Shape::Pinned || !is_on_own_lines;
            if let (Shape::Continuation, Some(previous)) = (shape, units.last_mut()) {
                (previous.range.end, previous.tokens.end) = (range.end, end);
                previous.is_pinned |= is_pinned;
            } else {
                let body = body.unwrap_or(end..end);
                let is_container = shape == Shape::Container && !body.is_empty();
                let (tokens, header) = (first..end, first..body.start);
                units.push(Unit { range, tokens, header, body, is_container, is_pinned });
            }
            first = end;
        }
        units
    }

    /// The bytes of some tokens with the comments above them, and whether those are whole lines.
    pub(super) fn lines_of(&self, tokens: Range<usize>) -> (Range<usize>, bool) {
        let (from, to) = (self.cut_before(tokens.start), self.cut_before(tokens.end));
        let start = |index: usize| self.source.tokens[index].start();
        let bytes = from.unwrap_or(start(tokens.start))..to.unwrap_or(start(tokens.end));
        (bytes, from.is_some() && to.is_some())
    }

    pub(super) fn cut_before(&self, index: usize) -> Option<usize> {
        if index == 0 {
            Some(0)
        } else {
            // A repair may have joined the lines.
            let is_seen = |&cut: &usize| self.source.parser_text()[cut - 1] == b'\n';
            self.source.tokens[index].line_break().filter(is_seen)
        }
    }

    pub fn outermost(&self, tokens: Range<usize>) -> impl Iterator<Item = usize> {
        self.source.outermost(tokens.start).take_while(move |&index| index < tokens.end)
    }

    fn unit_end(&self, tokens: Range<usize>) -> usize {
        let first = tokens.start;
        let mut line_start = first;
        for index in self.outermost(tokens.clone()).skip(1) {
            if self.cut_before(index).is_some() {
                let after_decorator = self.source.token(line_start) == b"@";
                if self.starts_unit(index, first, after_decorator) {
                    return index;
                }
                line_start = index;
            }
        }
        tokens.end
    }

    fn starts_unit(&self, index: usize, first: usize, after_decorator: bool) -> bool {
        let lines_up = || !after_decorator && self.column(index) <= self.column(first);
        if self.ending == Ending::Indentation {
            return lines_up();
        }
        let [previous, next] = [index - 1, index].map(|at| self.source.tokens[at].kind);
        let may_start = matches!(next, Kind::Word | Kind::Directive)
            || matches!(self.source.token(index), [b'@' | b'#' | b'~' | b'a'..=b'z', ..])
            // An attribute.
            || self.ending == Ending::Semicolon && self.source.token(index) == b"[";
        let has_ended = match (previous, self.source.token(index - 1)) {
            (Kind::Directive, _) | (_, b";" | b"}") | (Kind::Close, [b'#', ..]) => true,
            // A label, such as `public:`.
            (_, b":") => self.ending == Ending::Semicolon && index == first + 2,
            (Kind::Close | Kind::Word | Kind::Text, _) => {
                self.ending == Ending::SemicolonOrLineEnd && lines_up()
            }
            _ => false,
        };
        may_start && has_ended
    }

    fn column(&self, index: usize) -> usize {
        self.source.indentation(self.source.tokens[index].start())
    }

    /// Fills `header`, and returns the tokens of the body that follows it.
    fn read_header(
        &self,
        tokens: Range<usize>,
        header: &mut Vec<&'s [u8]>,
    ) -> Option<Range<usize>> {
        header.clear();
        for index in self.outermost(tokens.clone()) {
            if self.ending == Ending::Indentation {
                if self.cut_before(index).is_some()
                    && header.last().is_some_and(|last| last == b":")
                {
                    return Some(index..tokens.end);
                }
                header.push(self.source.token(index));
                continue;
            }
            header.push(self.source.token(index));
            let closer = self.source.partner(index);
            match self.source.token(index) {
                [b'{' | b'#', ..] if closer > index => return Some(index + 1..closer),
                // A word that opens a block: `class A < B`, or `do |item|`.
                [b'a'..=b'z', ..] if closer > index => {
                    let mut inside = self.outermost(index + 1..closer);
                    let first = inside.find(|&at| self.cut_before(at).is_some())?;
                    let goes_on = self.source.tokens[first - 1].kind == Kind::Mark
                        && self.source.token(first - 1) != b"|";
                    return (!goes_on).then_some(first..closer);
                }
                // A call that ends the unit with a callback: `describe("x", () => { ... });`
                b"(" if self.source.token(closer - 1) == b"}" && closer + 2 >= tokens.end => {
                    return Some(self.source.partner(closer - 1) + 1..closer - 1);
                }
                _ => {}
            }
        }
        None
    }
}
