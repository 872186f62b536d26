//! A file's tokens as C++ has them: operators joined, words sorted, brackets paired.

use std::ops::Range;

use crate::scanner::languages::common::has_any;
use crate::scanner::languages::cpp::names::is_macro;
use crate::scanner::layout::lexer::{Kind, Token};

/// No declaration has more words in a row. This bound and the next keep junk from costing more.
pub const MAX_WORDS: usize = 48;
/// How far a `>`, or the end of a header, is looked for.
const MAX_LOOKAHEAD: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Name,
    /// A name that is spelled as macros are.
    Macro,
    /// A keyword that is a type, or part of one.
    Builtin,
    /// A keyword that qualifies a declaration.
    Specifier,
    ClassKey,
    Keyword,
    Literal,
    Directive,
    Open,
    /// A closing bracket, or the end of the file.
    Close,
    Mark,
}

struct CodePiece<'s> {
    text: &'s [u8],
    start: u32,
    /// The closing bracket, or the piece's own index if it opens none that is closed.
    last: u32,
    sort: Sort,
}

pub struct Code<'s> {
    file: &'s [u8],
    pieces: Vec<CodePiece<'s>>,
}

impl<'s> Code<'s> {
    pub fn new(file: &'s [u8], tokens: impl Iterator<Item = Token>) -> Self {
        let mut pieces: Vec<CodePiece> = Vec::with_capacity(file.len() / 8);
        let mut brackets = Brackets::default();
        let mut end = 0;
        for token in tokens {
            if token.start() < end {
                continue;
            }
            end = match token.kind {
                Kind::Mark => token.start() + operator_length(&file[token.start()..]),
                _ => token.end(),
            };
            let text = &file[token.start()..end];
            let (index, sort) = (pieces.len(), sort_of(token.kind, text));
            if let Some(opener) = brackets.meet(index, text) {
                pieces[opener].last = index as u32;
            }
            pieces.push(CodePiece { text, start: token.start() as u32, last: index as u32, sort });
        }
        // Nothing reads past a bracket that is never closed, so no repair hides it.
        for (index, piece) in pieces.iter_mut().enumerate() {
            if matches!(piece.text, b"(" | b"[") && piece.last as usize == index {
                (piece.sort, piece.text) = (Sort::Close, b")");
            }
        }
        Self { file, pieces }
    }

    pub fn end(&self) -> usize {
        self.pieces.len() - 1
    }

    pub fn text(&self, at: usize) -> &'s [u8] {
        self.pieces.get(at).map_or(&[], |piece| piece.text)
    }

    pub fn sort(&self, at: usize) -> Sort {
        self.pieces.get(at).map_or(Sort::Close, |piece| piece.sort)
    }

    pub fn is_name(&self, at: usize) -> bool {
        matches!(self.sort(at), Sort::Name | Sort::Macro)
    }

    pub fn is_word(&self, at: usize) -> bool {
        use Sort::*;
        matches!(self.sort(at), Name | Macro | Builtin | Specifier | ClassKey | Keyword)
    }

    pub fn opens_attribute(&self, at: usize) -> bool {
        self.text(at) == b"[" && self.text(at + 1) == b"["
    }

    pub fn bytes(&self, pieces: Range<usize>) -> Range<usize> {
        let last = &self.pieces[pieces.end - 1];
        self.pieces[pieces.start].start as usize..last.start as usize + last.text.len()
    }

    pub fn touches_next(&self, at: usize) -> bool {
        self.bytes(at..at + 1).end == self.bytes(at + 1..at + 2).start
    }

    /// Formatters keep an empty line, where they would join or break any other.
    pub fn follows_empty_line(&self, at: usize) -> bool {
        let gap = &self.file[self.bytes(at - 1..at).end..self.pieces[at].start as usize];
        let lines = gap.split_inclusive(|&byte| byte == b'\n');
        lines.skip(1).any(|line| line.ends_with(b"\n") && line.trim_ascii().is_empty())
    }

    /// The index after a piece, and after all that it opens.
    pub fn after(&self, at: usize) -> usize {
        self.pieces.get(at).map_or(at, |piece| piece.last as usize) + 1
    }

    /// The index after a word and its arguments, if it has any.
    pub fn after_call(&self, at: usize) -> usize {
        self.after(if self.text(at + 1) == b"(" { at + 1 } else { at })
    }

    pub fn inside(&self, bracket: usize) -> Range<usize> {
        bracket + 1..(self.after(bracket) - 1).max(bracket + 1)
    }

    /// The pieces from `start` to the end of its statement, but for those in brackets.
    pub fn outermost(&self, start: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(start), |&at| Some(self.after(at)))
            .take_while(|&at| self.sort(at) != Sort::Close && self.text(at) != b";")
    }

    /// The semicolon or closing bracket that ends the statement around `at`.
    pub fn statement_end(&self, at: usize) -> usize {
        self.outermost(at).last().map_or(at, |last| self.after(last))
    }

    /// The first of `wanted` outside brackets and template arguments, or else the statement's end.
    pub fn find(&self, start: usize, wanted: &[&str]) -> Option<usize> {
        let step = |&at: &usize| Some(self.after_angles(at).unwrap_or(self.after(at)));
        std::iter::successors(Some(start), step).take(MAX_LOOKAHEAD).find(|&at| {
            has_any(&[self.text(at)], wanted)
                || self.text(at) == b";"
                || self.sort(at) == Sort::Close
        })
    }

    /// The index after the template arguments that start at `at`.
    pub fn after_angles(&self, at: usize) -> Option<usize> {
        if self.text(at) != b"<" {
            return None;
        }
        let mut depth = 0;
        let closer = self.outermost(at).take(MAX_LOOKAHEAD).find(|&at| {
            match self.text(at) {
                // Only a name has arguments: any other `<` compares.
                b"<" if depth == 0 || self.is_word(at - 1) => depth += 1,
                b">" => depth -= 1,
                _ => {}
            }
            depth == 0
        })?;
        Some(closer + 1)
    }
}

/// Pairs what it can, since a file with a syntax error needs its repairs too.
#[derive(Default)]
struct Brackets {
    open: Vec<(usize, u8)>,
    braces: usize,
}

impl Brackets {
    /// Returns the index of the bracket that this piece closes.
    fn meet(&mut self, index: usize, text: &[u8]) -> Option<usize> {
        let opener = match *text {
            [opener @ (b'(' | b'[' | b'{')] => {
                self.open.push((index, opener));
                self.braces += usize::from(opener == b'{');
                return None;
            }
            [b')'] => b'(',
            [b']'] => b'[',
            [b'}'] if self.braces > 0 => {
                self.braces -= 1;
                while self.open.pop_if(|&mut (_, open)| open != b'{').is_some() {}
                b'{'
            }
            _ => return None,
        };
        self.open.pop_if(|&mut (_, open)| open == opener).map(|(index, _)| index)
    }
}

/// `>>` stays apart, since it may close two templates.
fn operator_length(text: &[u8]) -> usize {
    match text {
        [b'.', b'.', b'.', ..] | [b'<', b'=', b'>', ..] => 3,
        [first @ (b':' | b'&' | b'|' | b'<'), second, ..] if first == second => 2,
        [b'-', b'>', ..] | [b'<' | b'>' | b'=' | b'!', b'=', ..] => 2,
        _ => 1,
    }
}

fn sort_of(kind: Kind, text: &[u8]) -> Sort {
    match (kind, text) {
        (Kind::Word, _) => sort_of_word(text),
        (Kind::Text, _) => Sort::Literal,
        (Kind::Mark, _) => Sort::Mark,
        (_, [b'#', ..]) | (Kind::Directive, _) => Sort::Directive,
        (Kind::Open, _) => Sort::Open,
        (Kind::Close | Kind::End, _) => Sort::Close,
    }
}

#[rustfmt::skip]
fn sort_of_word(word: &[u8]) -> Sort {
    match word {
        [b'0'..=b'9' | b'\'', ..] | b"true" | b"false" | b"nullptr" | b"NULL" => Sort::Literal,
        b"class" | b"struct" | b"union" | b"enum" => Sort::ClassKey,
        b"void" | b"bool" | b"char" | b"short" | b"int" | b"long" | b"float" | b"double"
        | b"signed" | b"unsigned" | b"auto" | b"concept" => Sort::Builtin,
        b"const" | b"volatile" | b"static" | b"extern" | b"inline" | b"constexpr" | b"consteval"
        | b"constinit" | b"virtual" | b"explicit" | b"friend" | b"mutable" | b"register"
        | b"thread_local" | b"typedef" | b"typename" | b"export" | b"noexcept" | b"alignas"
        | b"__attribute__" | b"__declspec" | b"__restrict" | b"__restrict__" => Sort::Specifier,
        b"if" | b"else" | b"for" | b"while" | b"do" | b"switch" | b"case" | b"default" | b"break"
        | b"continue" | b"return" | b"goto" | b"try" | b"catch" | b"throw" | b"new" | b"delete"
        | b"this" | b"sizeof" | b"co_await" | b"co_return" | b"co_yield" | b"and" | b"or" | b"not"
        | b"xor" | b"namespace" | b"using" | b"template" | b"requires" | b"operator" | b"decltype"
        | b"static_assert" | b"public" | b"protected" | b"private" => Sort::Keyword,
        _ if is_macro(word) => Sort::Macro,
        _ => Sort::Name,
    }
}
