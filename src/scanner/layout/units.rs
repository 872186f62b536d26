//! Splits a file into units: runs of whole lines that the parser can read, or skip, on their own.

use std::ops::Range;

use super::lexer::Kind;
use super::source::Source;

/// Containers deeper than this stay in one piece, which bounds the recursion.
const MAX_DEPTH: usize = 12;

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

#[derive(Debug)]
pub struct Unit {
    /// With the comments above it.
    pub range: Range<usize>,
    pub code_start: usize,
    pub is_pinned: bool,
    pub body: Option<Body>,
}

#[derive(Debug)]
pub struct Body {
    pub range: Range<usize>,
    pub members: Vec<Unit>,
}

/// The file's top-level units, or none if its brackets do not pair up.
pub fn split(source: &Source, ending: Ending, classify: Classifier) -> Vec<Unit> {
    if ending == Ending::Unknown || !source.is_balanced() {
        return Vec::new();
    }
    Splitter { source, ending, classify }.units(0..source.tokens.len() - 1, 0)
}

/// Works in token indices.
struct Splitter<'s> {
    source: &'s Source<'s>,
    ending: Ending,
    classify: Classifier,
}

impl<'s> Splitter<'s> {
    fn units(&self, tokens: Range<usize>, depth: usize) -> Vec<Unit> {
        let mut units: Vec<Unit> = Vec::new();
        let mut header = Vec::new();
        let mut first = tokens.start;
        while first < tokens.end {
            let end = self.unit_end(first..tokens.end);
            let body = self.read_header(first..end, &mut header);
            let (from, to) = (self.cut_before(first), self.cut_before(end));
            let code_start = self.source.tokens[first].start();
            let range = from.unwrap_or(code_start)..to.unwrap_or(self.source.tokens[end].start());
            let shape = (self.classify)(&header);
            let is_pinned = shape == Shape::Pinned || from.is_none() || to.is_none();
            if let (Shape::Continuation, Some(previous)) = (shape, units.last_mut()) {
                previous.range.end = range.end;
                previous.is_pinned |= is_pinned;
            } else {
                let body = body.filter(|_| shape == Shape::Container && depth < MAX_DEPTH);
                let body = body.and_then(|body| self.body(body, depth + 1));
                units.push(Unit { range, code_start, is_pinned, body });
            }
            first = end;
        }
        units
    }

    fn body(&self, tokens: Range<usize>, depth: usize) -> Option<Body> {
        let members = self.units(tokens, depth);
        let range = members.first()?.range.start..members.last()?.range.end;
        Some(Body { range, members })
    }

    fn cut_before(&self, index: usize) -> Option<usize> {
        if index == 0 {
            Some(0)
        } else {
            // A repair may have joined the lines.
            let is_seen = |&cut: &usize| self.source.parser_text()[cut - 1] == b'\n';
            self.source.tokens[index].line_break().filter(is_seen)
        }
    }

    fn outermost(&self, tokens: Range<usize>) -> impl Iterator<Item = usize> {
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
