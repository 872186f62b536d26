//! Pairs brackets, and puts some around the blocks that indentation or keywords mark.

use super::tokens::{IMPLIED_BLOCK, TestToken, TokenSort};
use crate::scanner::layout::source::Source;
use crate::scanner::testing::table::{BlockStyle, Meaning, Meanings, Testing};

/// Words that end one block of their statement, and start the header of the next.
const CLAUSES: &[Meaning] = &[Meaning::Else, Meaning::ElseIf, Meaning::Catch, Meaning::Finally];
const HEADERS: &[Meaning] = &[
    Meaning::Function,
    Meaning::Class,
    Meaning::If,
    Meaning::For,
    Meaning::While,
    Meaning::Switch,
    Meaning::Try,
    Meaning::With,
];

pub struct BlockMarker<'s> {
    table: &'static Testing,
    source: &'s Source<'s>,
    text: &'s str,
    pieces: Vec<TestToken>,
    /// The index of each open bracket, and for a block the indentation of its header.
    open: Vec<(usize, Option<usize>)>,
    /// The indentation of a header whose block has yet to open, and how many brackets it is in.
    header: Option<(usize, usize)>,
}

impl<'s> BlockMarker<'s> {
    pub fn new(table: &'static Testing, source: &'s Source<'s>, text: &'s str) -> Self {
        let pieces = Vec::with_capacity(source.tokens.len());
        Self { table, source, text, pieces, open: Vec::new(), header: None }
    }

    #[inline(always)]
    pub fn add(&mut self, piece: TestToken) {
        match self.table.blocks {
            BlockStyle::Braces => self.push(piece),
            BlockStyle::Indentation if !piece.starts_line && self.header.is_none() => {
                self.push(piece)
            }
            BlockStyle::Indentation => self.add_indented(piece),
            BlockStyle::Keywords => self.add_keyword(piece),
        }
    }

    pub fn finish(mut self) -> Option<Vec<TestToken>> {
        while self.is_in_block() {
            self.imply(TokenSort::Close);
        }
        self.open.is_empty().then_some(self.pieces)
    }

    #[inline(never)]
    fn add_indented(&mut self, mut piece: TestToken) {
        let is_in_brackets = self.open.last().is_some_and(|(_, header)| header.is_none());
        piece.starts_line &= !is_in_brackets;
        if piece.starts_line {
            let column = self.source.indentation(piece.start as usize);
            while self.open.last().is_some_and(|&(_, header)| header >= Some(column)) {
                self.imply(TokenSort::Close);
            }
            let meanings = self.meanings(piece);
            let is_header = meanings.has_any(HEADERS)
                || meanings.has_any(CLAUSES)
                || meanings.has(Meaning::Modifier);
            self.header = is_header.then_some((column, self.open.len()));
        } else if self.is_in_header() && self.text_of(piece) == ":" {
            return self.imply(TokenSort::Open(IMPLIED_BLOCK));
        }
        self.push(piece);
    }

    /// The language's repair has made brackets of the words that `end` closes.
    #[inline(never)]
    fn add_keyword(&mut self, mut piece: TestToken) {
        let meanings = self.meanings(piece);
        let is_separator = self.text_of(piece) == ";";
        if self.is_in_header() && (piece.starts_line || is_separator) {
            self.imply(TokenSort::Open(IMPLIED_BLOCK));
        }
        let is_keyword =
            matches!(piece.kind, TokenSort::Open(first) if first.is_ascii_alphabetic());
        if is_keyword && meanings.has(Meaning::Begin) {
            piece.kind = TokenSort::Open(b'{');
        } else if meanings.has(Meaning::Begin) {
            return;
        } else if is_keyword || meanings.has_any(CLAUSES) && self.is_in_block() {
            if !is_keyword {
                self.imply(TokenSort::Close);
            }
            piece.kind = TokenSort::Word;
            self.header = Some((0, self.open.len()));
        } else if piece.kind == TokenSort::Close && self.is_in_header() {
            self.imply(TokenSort::Open(IMPLIED_BLOCK));
        }
        self.push(piece);
    }

    fn is_in_header(&self) -> bool {
        self.header.is_some_and(|(_, depth)| depth == self.open.len())
    }

    fn is_in_block(&self) -> bool {
        self.open.last().is_some_and(|(_, header)| header.is_some())
    }

    fn imply(&mut self, kind: TokenSort) {
        let end = self.pieces.last().map_or(0, |last| last.end);
        self.push(TestToken { kind, starts_line: false, start: end, end, partner: 0 });
    }

    #[inline(always)]
    fn push(&mut self, piece: TestToken) {
        let index = self.pieces.len();
        match piece.kind {
            TokenSort::Open(IMPLIED_BLOCK) => {
                self.open.push((index, self.header.take().map(|(column, _)| column)));
            }
            TokenSort::Open(_) => self.open.push((index, None)),
            TokenSort::Close => {
                if let Some((opener, _)) = self.open.pop() {
                    self.pieces[opener].partner = index as u32;
                }
            }
            _ => {}
        }
        self.pieces.push(TestToken { partner: index as u32, ..piece });
    }

    fn text_of(&self, piece: TestToken) -> &'s str {
        self.text.get(piece.start as usize..piece.end as usize).unwrap_or_default()
    }

    fn meanings(&self, piece: TestToken) -> Meanings {
        self.table.meanings(self.text_of(piece))
    }
}
