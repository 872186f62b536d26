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
    /// Whether its last declaration is a property that has no value so far.
    awaits_value: bool,
}

/// Works in token indices.
struct Repairer<'s> {
    source: &'s Source<'s>,
    mends: Vec<Mend>,
    bracket: Bracket,
    outer_brackets: Vec<Bracket>,
    /// The one that closed last.
    closed: Bracket,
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
                self.note(index);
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
        if self.is_name_in_parentheses(index) {
            self.mends
                .push(Mend::Fill(self.source.tokens[index + 1].range(), b'0'));
        } else if self.source.reads(index.saturating_sub(1), &["=", "[", "]"]) {
            let brackets = self.source.tokens[index].start()..self.source.tokens[index + 1].end();
            self.mends.push(Mend::Fill(brackets, b'_'));
        }
        self.enter(holds);
    }

    /// Where it starts a statement, the grammar takes `(name)` for a pattern, but not a number.
    fn is_name_in_parentheses(&self, index: usize) -> bool {
        let source = self.source;
        source.token(index) == b"("
            && source.token(index + 2) == b")"
            && source.tokens[index + 1].kind == Kind::Word
            && !matches!(source.token(index + 3), b"=" | b"," | b":")
            && !source.reads(index + 3, &["-", ">"])
            && (matches!(self.before(index), b"{" | b";" | b"else" | b"")
                || self.before(index.wrapping_sub(1)) == b"-" && self.before(index) == b">"
                || self.starts_statement(index))
    }

    fn enter(&mut self, holds: Holds) {
        let inner = Bracket {
            holds,
            ..Bracket::default()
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

    fn note(&mut self, index: usize) {
        match self.source.token(index) {
            b"=" | b"by" => self.bracket.awaits_value = false,
            keyword @ (b"class" | b"interface" | b"object" | b"fun" | b"val" | b"var"
            | b"typealias" | b"init" | b"constructor") => {
                if self.bracket.holds == Holds::Block {
                    self.bracket.holds = Holds::Declarations;
                }
                self.bracket.has_enum |= self.before(index) == b"enum";
                self.bracket.awaits_value = matches!(keyword, b"val" | b"var");
            }
            _ => {}
        }
    }

    fn mend_token(&mut self, index: usize) {
        let source = self.source;
        let range = source.tokens[index].range();
        match source.token(index) {
            b"@" if source.reads(index, &["@", "file"]) && index > 0 => {
                self.end_statement_before(index)
            }
            b":" if source.reads(index, &[":", ":"]) && self.starts_statement(index) => {
                self.end_statement_before(index)
            }
            b"-" if source.reads(index, &["-", ">"]) => self.join_to_line_before(index),
            b"?" if source.reads(index, &["?", ":", ":"]) => self.mends.push(Mend::Hide(range)),
            // A tab keeps the token, which a space would drop.
            b";" if self.is_empty_statement(index) => self.mends.push(Mend::Fill(range, b'\t')),
            b"\"" => self.mends.push(Mend::Fill(range, WRONG)),
            [b'`', _, ..] => self
                .mends
                .push(Mend::Fill(range.start + 1..range.end - 1, b'_')),
            b"field" => self.mend_backing_field(index),
            _ if self.is_misread_name(index) => self.mends.push(Mend::Fill(range, b'_')),
            _ => {}
        }
    }

    /// Shows the `field: B = b` below `val a: A` as `val a: A & B = b`.
    fn mend_backing_field(&mut self, index: usize) {
        let [field, next] = [index, index + 1].map(|at| self.source.tokens[at]);
        let is_below_property = self.bracket.holds == Holds::Declarations
            && self.bracket.awaits_value
            && field.line_break().is_some();
        if is_below_property && matches!(self.source.token(index + 1), b"=" | b":") {
            self.mends.push(Mend::Hide(field.range()));
            if self.source.token(index + 1) == b":" {
                self.mends.push(Mend::Replace(next.start(), b'&'));
            }
        }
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
            word => {
                modifiers::is_modifier(word) && matches!(after(1), b":" | b"=" | b"." | b"," | b")")
            }
        }
    }

    /// Returns the token after the modifiers, if some start here.
    fn merge_modifiers(&mut self, first: usize) -> Option<usize> {
        let source = self.source;
        let keyword = modifiers::declaration_after(source, first);
        let end = keyword
            .or_else(|| modifiers::annotation_end(source, first))
            .or_else(|| modifiers::context_end(source, first))?;
        let range = source.tokens[first].start()..source.tokens[end - 1].end();
        self.mends.push(Mend::Fill(range.clone(), b'_'));
        self.mends.push(Mend::Replace(range.start, b'@'));
        if keyword.is_some() {
            // No unit may end among the modifiers, or before a primary constructor.
            self.join_to_line_before(end);
            if source.token(end) == b"constructor" && self.before(first.wrapping_sub(1)) == b"class"
            {
                self.join_to_line_before(first);
            }
        } else if source.token(end) == b"(" {
            self.shield_parentheses(range);
            self.join_to_line_before(end);
            self.enter(Holds::List);
            return Some(end + 1);
        }
        Some(end)
    }

    /// Ends an annotation, so that it does not take the `()` of `@Composable () -> Unit`.
    fn shield_parentheses(&mut self, annotation: Range<usize>) {
        if annotation.len() < "@A()".len() {
            self.mends.push(Mend::Hide(annotation));
        } else {
            self.mends.push(Mend::Replace(annotation.end - 2, b'('));
            self.mends.push(Mend::Replace(annotation.end - 1, b')'));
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
                (Kind::Word, _)
                    if self.before(index) == b"@" && self.before(index - 1) == b"return" =>
                {
                    return index + 1 == next || !is_operand;
                }
                (_, b"?") if self.before(index) == b"as" => return !is_operand,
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
