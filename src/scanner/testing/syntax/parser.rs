//! A cursor over a range of tokens.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::expr::{Expr, ExprKind, ExprRef, Routine};
use super::tokens::{IMPLIED_BLOCK, TestTokens, TokenSort};
use crate::scanner::testing::table::{BlockStyle, Meaning, Meanings, SyntaxTrait};

/// Code that nests deeper is passed over.
const MAX_NESTING: u8 = 48;

/// The most tokens between the angle brackets of a type.
const MAX_TYPE_TOKENS: usize = 48;

/// The statements of a whole file.
pub fn parse_file(tokens: &TestTokens) -> ExprRef<'_> {
    TestParser { is_among_members: true, ..TestParser::new(tokens, 0..tokens.pieces.len()) }.block()
}

#[derive(Clone, Copy)]
pub(super) struct TestParser<'a> {
    pub tokens: &'a TestTokens,
    pub at: usize,
    pub end: usize,
    pub nesting: u8,
    /// In a file or a class, where `run() {` defines a function.
    pub is_among_members: bool,
}

impl<'a> TestParser<'a> {
    pub fn new(tokens: &'a TestTokens, range: Range<usize>) -> Self {
        Self { tokens, at: range.start, end: range.end, nesting: 0, is_among_members: false }
    }

    pub fn part(&self, range: Range<usize>) -> Self {
        let end = if self.is_too_deep() { range.start } else { range.end };
        Self { nesting: self.nesting.saturating_add(1), ..Self::new(self.tokens, range.start..end) }
    }

    pub fn is_too_deep(&self) -> bool {
        self.nesting >= MAX_NESTING
    }

    pub fn is_done(&self) -> bool {
        self.at >= self.end
    }

    pub fn has(&self, wanted: SyntaxTrait) -> bool {
        self.tokens.table.has(wanted)
    }

    pub fn kind(&self, index: usize) -> Option<TokenSort> {
        (index < self.end).then(|| self.tokens.pieces[index].kind)
    }

    pub fn text(&self, index: usize) -> &'a str {
        if index < self.end { self.tokens.text(index) } else { "" }
    }

    pub fn meanings(&self, index: usize) -> Meanings {
        if index < self.end { self.tokens.meanings(index) } else { Meanings::default() }
    }

    pub fn means(&self, index: usize, meaning: Meaning) -> bool {
        self.meanings(index).has(meaning)
    }

    pub fn is_word(&self, index: usize) -> bool {
        self.kind(index) == Some(TokenSort::Word)
    }

    pub fn opens(&self, index: usize, bracket: u8) -> bool {
        self.kind(index) == Some(TokenSort::Open(bracket))
    }

    pub fn opens_block(&self, index: usize) -> bool {
        self.opens(index, IMPLIED_BLOCK)
            || self.opens(index, b'{') && self.tokens.table.blocks != BlockStyle::Indentation
    }

    pub fn starts_line(&self, index: usize) -> bool {
        index < self.end && self.tokens.pieces[index].starts_line
    }

    pub fn touches_previous(&self, index: usize) -> bool {
        let pieces = &self.tokens.pieces;
        (1..self.end).contains(&index) && pieces[index - 1].end == pieces[index].start
    }

    pub fn position(&self, index: usize) -> u32 {
        self.tokens.position(index)
    }

    /// The index past a token, or past all that its bracket holds.
    pub fn after(&self, index: usize) -> usize {
        self.tokens.pieces.get(index).map_or(index, |piece| piece.partner as usize) + 1
    }

    pub fn inside(&self, opener: usize) -> Range<usize> {
        opener + 1..self.after(opener) - 1
    }

    /// The indices in a range, without what stands in brackets.
    pub fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> + use<'a> {
        let parser = *self;
        let indices = std::iter::successors(Some(range.start), move |&at| Some(parser.after(at)));
        indices.take_while(move |&index| index < range.end)
    }

    pub fn find(&self, range: Range<usize>, text: &str) -> Option<usize> {
        self.outermost(range).find(|&index| self.text(index) == text)
    }

    /// The index past `<A, B>`, if the token at `index` opens the arguments of a type.
    pub fn after_type_arguments(&self, index: usize) -> Option<usize> {
        let mut depth = 0;
        for at in self.outermost(index..self.end).take(MAX_TYPE_TOKENS) {
            match self.text(at) {
                "<" => depth += 1,
                _ if depth == 0 => return None,
                ">" if depth == 1 => return Some(at + 1),
                ">" => depth -= 1,
                ";" | "&&" | "||" | "==" | "!=" => return None,
                _ => {}
            }
        }
        None
    }

    pub fn name(&self, index: usize) -> &'a str {
        self.text(index).trim_matches('`')
    }

    /// A node that is named by the token at `index`.
    pub fn named(&self, form: ExprKind<'a>, index: usize, parts: Vec<ExprRef<'a>>) -> ExprRef<'a> {
        let term = Expr::new(form, self.name(index), parts);
        term.meaning(self.meanings(index)).at(self.position(index))
    }

    pub fn function_form(&self, parameters: Range<usize>, body: Range<usize>) -> ExprKind<'a> {
        ExprKind::Function(Arc::new(Routine {
            tokens: self.tokens,
            parameter_tokens: parameters,
            body_tokens: body,
            parsed: OnceLock::new(),
            meanings: OnceLock::new(),
        }))
    }
}
