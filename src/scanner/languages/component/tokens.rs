//! Markup, its expressions and its styles, as tokens that formatting does not change.

use std::ops::Range;

use super::Framework;
use crate::scanner::embedded::{LineCounter, MarkupToken};
use crate::scanner::languages::javascript::JAVASCRIPT;
use crate::scanner::layout::lexer::{Kind, LexCursor, Lexeme, Token, lex};
use crate::scanner::outline::MentionForm;

/// What stands on one side of some white space.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    /// The start or end of an element's content.
    Inner,
    /// An element, from outside.
    Outer,
    Text,
}

pub struct MarkupTokens<'t> {
    pub list: Vec<MarkupToken>,
    text: &'t [u8],
    framework: Framework,
    lines: LineCounter<'t>,
    last_edge: Edge,
    /// If white space has come since then, whether it holds a line break.
    space: Option<bool>,
}

impl<'t> MarkupTokens<'t> {
    pub fn new(text: &'t [u8], framework: Framework) -> Self {
        let lines = LineCounter::new(text);
        Self { list: Vec::new(), text, framework, lines, last_edge: Edge::Inner, space: None }
    }

    pub fn line(&mut self, offset: usize) -> u32 {
        self.lines.line(offset)
    }

    pub fn space(&mut self, byte: u8) {
        self.space = Some(byte == b'\n' || self.space == Some(true));
    }

    /// White space prints as one space, unless the framework drops it there.
    pub fn begin(&mut self, edge: Edge, offset: usize) {
        let Some(has_break) = self.space.take() else {
            return;
        };
        let edges = [self.last_edge, edge];
        let is_inside = edges.contains(&Edge::Inner);
        let is_dropped = match self.framework {
            Framework::Svelte => is_inside,
            Framework::Vue if edges.contains(&Edge::Text) => is_inside && has_break,
            Framework::Vue => is_inside || has_break,
        };
        if !is_dropped {
            self.push(b" ", offset, MentionForm::InString);
        }
    }

    pub fn end(&mut self, edge: Edge) {
        self.last_edge = edge;
    }

    pub fn mark(&mut self, mark: &[u8], offset: usize) {
        self.push(mark, offset, MentionForm::Used);
    }

    pub fn name(&mut self, range: Range<usize>) {
        self.push(&self.text[range.clone()], range.start, MentionForm::Used);
    }

    pub fn text(&mut self, range: Range<usize>) {
        self.push(&self.text[range.clone()], range.start, MentionForm::InString);
    }

    /// An expression, without its layout, its quote style and its trailing commas.
    pub fn code(&mut self, range: Range<usize>) {
        let (text, code) = (self.text, &self.text[range.clone()]);
        // `{#snippet row(item)}` and `{@const total = 1}` define names.
        let defines = code.starts_with(b"{#snippet") || code.starts_with(b"{@const");
        let form = if defines { MentionForm::InMacro } else { MentionForm::Used };
        let tokens = lex(JAVASCRIPT.lexicon, text, range);
        let is_wrapped = code.starts_with(b"(") && is_one_group(&tokens);
        let tokens = if is_wrapped { &tokens[1..tokens.len() - 1] } else { &tokens };
        for &[token, next] in tokens.array_windows() {
            let start = token.start();
            match &text[token.range()] {
                b"," | b";" if matches!(next.kind, Kind::Close | Kind::End) => {}
                _ if token.kind == Kind::Text => self.push_either_quotes(token),
                // `a - -b` is not `a--b`.
                &[sign @ (b'+' | b'-')] if text.get(token.end()) == Some(&sign) => {
                    self.push(&[sign; 2], start, form)
                }
                other => self.push(other, start, form),
            }
        }
    }

    /// `a .b` is not `a.b`, so white space counts but beside punctuation.
    pub fn styles(&mut self, range: Range<usize>) {
        let text = self.text;
        for &[token, next] in lex(style_lexicon, text, range).array_windows() {
            let [own, following] = [token, next].map(|token| &text[token.range()]);
            if own != b";" || following != b"}" {
                self.push_either_quotes(token);
            }
            let is_free = matches!(own, b"{" | b"}" | b";" | b"," | b">" | b":" | b"(")
                || matches!(following, b"{" | b"}" | b";" | b"," | b">" | b")" | b"!" | b"");
            if token.end() < next.start() && !is_free {
                self.push(b" ", token.end(), MentionForm::InString);
            }
        }
    }

    fn push_either_quotes(&mut self, token: Token) {
        match &self.text[token.range()] {
            [b'"' | b'\'', content @ .., _] => {
                self.push(&[b"\"", content].concat(), token.start(), MentionForm::InString)
            }
            _ => self.text(token.range()),
        }
    }

    fn push(&mut self, text: &[u8], offset: usize, form: MentionForm) {
        let line = self.line(offset);
        self.list.push(MarkupToken { text: text.to_vec(), line, form });
    }
}

/// Whether the first bracket closes at the last token: `(a + b)`, but not `(a) + (b)`.
fn is_one_group(tokens: &[Token]) -> bool {
    let mut depth = 0;
    let closer = tokens.iter().position(|token| {
        depth += i32::from(token.kind == Kind::Open) - i32::from(token.kind == Kind::Close);
        depth == 0
    });
    closer.is_some_and(|closer| closer + 2 == tokens.len())
}

/// The `//` of `url(//host/a.png)` starts no comment.
fn style_lexicon<'s>(cursor: &LexCursor<'s>) -> Option<Lexeme<'s>> {
    let follows_space = cursor.text[..cursor.at].last().is_some_and(u8::is_ascii_whitespace);
    if cursor.rest().starts_with(b"//") && !follows_space { None } else { cursor.like_c() }
}
