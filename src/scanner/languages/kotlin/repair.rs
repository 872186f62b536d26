//! Valid Kotlin that the grammar gets wrong, and what to show it instead.

use std::ops::Range;

use super::literals::{self, WRONG};
use super::modifiers;
use crate::scanner::layout::lexer::Kind;
use crate::scanner::layout::source::{Mend, Source};

pub fn repair(source: &Source) -> Vec<Mend> {
    let mut repairer = Repairer {
        source,
        mends: Vec::new(),
        bracket: Bracket::default(),
        outer_brackets: Vec::new(),
        closed: Bracket::default(),
        plain_until: 0,
    };
    let mut index = 0;
    while index < source.tokens.len() {
        repairer.hide_comments_before(index);
        index = repairer.step(index);
    }
    repairer.mends
}

/// What a pair of brackets holds. The file counts as a block.
#[derive(Clone, Copy, Default, PartialEq)]
enum Holds {
    #[default]
    Block,
    /// A block with a declaration in it, and so perhaps the body of a type.
    Declarations,
    /// What `if` or `while` asks.
    Condition,
    /// What `for` goes through.
    Loop,
    /// The code in `${}`.
    Template,
    List,
}

#[derive(Clone, Copy, Default)]
struct Bracket {
    holds: Holds,
    has_enum: bool,
}

/// Works in token indices.
struct Repairer<'s> {
    source: &'s Source<'s>,
    mends: Vec<Mend>,
    bracket: Bracket,
    outer_brackets: Vec<Bracket>,
    /// The one that closed last.
    closed: Bracket,
    /// The words before this token look like modifiers, but no declaration follows.
    plain_until: usize,
}

impl<'s> Repairer<'s> {
    /// Returns the next token to look at.
    fn step(&mut self, index: usize) -> usize {
        match self.source.tokens[index].kind {
            Kind::Text => {
                let resumes = self.before(index) == b"}" && self.closed.holds == Holds::Template;
                return literals::disguise(self.source, index, resumes, &mut self.mends);
            }
            Kind::Open => self.open(index),
            Kind::Close => self.close(index),
            Kind::Word | Kind::Mark => {
                if let Some(end) = self.merge_modifiers(index) {
                    return end;
                }
                self.mend_token(index);
            }
            Kind::Directive | Kind::End => {}
        }
        index + 1
    }

    fn open(&mut self, index: usize) {
        let holds = match [self.before(index), self.source.token(index)] {
            [_, b"{"] if index > 0 && literals::opens_code(self.source, index - 1) => {
                Holds::Template
            }
            [_, b"{"] => Holds::Block,
            [b"if" | b"while", _] => Holds::Condition,
            [b"for", _] => Holds::Loop,
            _ => Holds::List,
        };
        // The grammar would take it for a call or an index of the line before.
        if holds == Holds::List && self.starts_statement(index) {
            self.end_statement_before(index);
        }
        let inner = Bracket {
            holds,
            has_enum: false,
        };
        self.outer_brackets
            .push(std::mem::replace(&mut self.bracket, inner));
    }

    fn close(&mut self, index: usize) {
        let outer = self.outer_brackets.pop().unwrap_or_default();
        self.closed = std::mem::replace(&mut self.bracket, outer);
        // The grammar would end a loop at the line break before its body.
        if self.closed.holds == Holds::Loop {
            self.join_to_line_before(index + 1);
        }
        // The grammar wants the last member of `class A { val a = 1 }` ended too.
        if self.closed.holds == Holds::Declarations
            && self.source.tokens[index].line_break().is_none()
        {
            self.end_statement_before(index);
        }
    }

    fn mend_token(&mut self, index: usize) {
        let range = self.source.tokens[index].range();
        let after = |count: usize| self.source.token(index + count);
        let mend = match self.source.token(index) {
            b"class" | b"interface" | b"object" | b"fun" | b"val" | b"var" | b"typealias"
            | b"init" | b"constructor" => {
                if self.bracket.holds == Holds::Block {
                    self.bracket.holds = Holds::Declarations;
                }
                self.bracket.has_enum |= self.before(index) == b"enum";
                return;
            }
            b"@" if after(1) == b"file" && index > 0 => return self.end_statement_before(index),
            b":" if after(1) == b":" && self.starts_statement(index) => {
                return self.end_statement_before(index);
            }
            b"-" if after(1) == b">" => return self.join_to_line_before(index),
            b"?" if after(1) == b":" && after(2) == b":" => Mend::Hide(range),
            b";" if self.is_empty_statement(index) => Mend::Fill(range, b'\t'),
            b"\"" => Mend::Fill(range, WRONG),
            [b'`', _, ..] => Mend::Fill(range.start + 1..range.end - 1, b'_'),
            _ if self.is_misread_name(index) => Mend::Fill(range, b'_'),
            _ => return,
        };
        self.mends.push(mend);
    }

    /// An enum without entries starts with a semicolon.
    fn is_empty_statement(&self, index: usize) -> bool {
        let may_be_enum = self
            .outer_brackets
            .last()
            .is_some_and(|outer| outer.has_enum);
        matches!(self.before(index), b"{" | b";" | b"") && !may_be_enum
    }

    /// A name that the grammar takes for a keyword.
    fn is_misread_name(&self, index: usize) -> bool {
        let after = |count: usize| self.source.token(index + count);
        match self.source.token(index) {
            b"catch" => self.before(index) != b"}" || after(1) != b"(",
            b"finally" => self.before(index) != b"}" || after(1) != b"{",
            b"where" => after(2) != b":" && after(1) != b"@",
            b"dynamic" => true,
            b"get" => {
                after(1) == b"(" && !matches!([after(2), after(3)], [b")", b"=" | b"{" | b":"])
            }
            _ => false,
        }
    }

    /// Returns the token after the modifiers, if some start here.
    fn merge_modifiers(&mut self, first: usize) -> Option<usize> {
        if first < self.plain_until && self.source.token(first) != b"@" {
            return None;
        }
        let (mut end, annotations_end) = modifiers::run_ends(self.source, first);
        let tokens = &self.source.tokens;
        // As in `return override`.
        let ends_line =
            || tokens[first].line_break().is_none() && tokens[first + 1].line_break().is_some();
        if end == first || self.before(first) == b"." || ends_line() {
            return None;
        }
        if modifiers::takes_modifiers(self.source, end) {
            self.join_lines(first, end);
        } else {
            self.plain_until = end;
            end = Some(annotations_end).filter(|&end| end > first)?;
        }
        let range = tokens[first].start()..tokens[end - 1].end();
        if self.source.token(end) == b"(" {
            // In `@Composable () -> Unit` the grammar takes the parentheses for arguments.
            self.mends.push(Mend::Hide(range));
        } else {
            self.mends.push(Mend::Fill(range.clone(), b'_'));
            self.mends.push(Mend::Replace(range.start, b'@'));
        }
        Some(end)
    }

    /// Keeps a declaration in one unit with its modifiers, and a class with its constructor.
    fn join_lines(&mut self, first: usize, keyword: usize) {
        self.join_to_line_before(keyword);
        if self.source.token(keyword) == b"constructor"
            && self.before(first.wrapping_sub(1)) == b"class"
        {
            self.join_to_line_before(first);
        }
    }

    fn join_to_line_before(&mut self, index: usize) {
        if self.source.tokens[index].line_break().is_some() {
            self.mends.push(Mend::Fill(self.gap_before(index), b' '));
        }
    }

    fn before(&self, index: usize) -> &'s [u8] {
        self.source.token(index.wrapping_sub(1))
    }

    fn gap_before(&self, index: usize) -> Range<usize> {
        let start = index
            .checked_sub(1)
            .map_or(0, |before| self.source.tokens[before].end());
        start..self.source.tokens[index].start()
    }

    /// Where a comment stands, the grammar often ends a statement too early or too late.
    fn hide_comments_before(&mut self, index: usize) {
        let gap = self.gap_before(index);
        if gap.len() > 1 && self.source.text[gap.clone()].contains(&b'/') {
            self.mends.push(Mend::Hide(gap));
        }
    }

    fn end_statement_before(&mut self, index: usize) {
        let gap = self.gap_before(index);
        if !gap.is_empty() && self.before(index) != b";" {
            self.mends.push(Mend::Replace(gap.start, b';'));
        }
    }

    fn starts_statement(&self, index: usize) -> bool {
        matches!(self.bracket.holds, Holds::Block | Holds::Declarations)
            && self.source.tokens[index].line_break().is_some()
            && self.follows_operand(index)
    }

    /// Words in a row take turns as operand and infix function, as in `a and b`.
    fn follows_operand(&self, next: usize) -> bool {
        let mut is_operand = true;
        for index in (0..next).rev() {
            let token = self.source.tokens[index];
            match (token.kind, self.source.token(index)) {
                (Kind::Word, b"class" | b"fun" | b"constructor") if self.before(index) != b":" => {
                    return false;
                }
                (
                    Kind::Word,
                    b"if" | b"else" | b"when" | b"do" | b"catch" | b"throw" | b"in" | b"is" | b"as"
                    | b"by",
                ) => return !is_operand,
                (Kind::Word, b"return" | b"val" | b"var") if index + 1 < next => {
                    return !is_operand;
                }
                (Kind::Word, _) if token.line_break().is_none() => is_operand = !is_operand,
                (Kind::Close, _) if matches!(self.closed.holds, Holds::Condition | Holds::Loop) => {
                    return !is_operand;
                }
                (Kind::Word | Kind::Close | Kind::Text, _) | (_, b"?") => return is_operand,
                (_, mark @ (b"!" | b"+" | b"-")) if self.before(index) == mark => {
                    return is_operand;
                }
                _ => return !is_operand,
            }
        }
        !is_operand
    }
}
