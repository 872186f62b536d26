//! Valid Kotlin that the grammar gets wrong, and what to show it instead.

use std::ops::Range;

use super::literals::{self, WRONG};
use super::modifiers;
use super::nesting::{Holds, NestedDeclaration, OpenBrackets};
use crate::scanner::layout::lexer::Kind;
use crate::scanner::layout::source::{Mend, Source};

pub fn repair(source: &Source) -> Vec<Mend> {
    let mut repairer = Repairer { source, mends: Vec::new(), nesting: OpenBrackets::default() };
    let mut index = 0;
    while index < source.tokens.len() {
        repairer.hide_comments_before(index);
        index = repairer.step(index);
    }
    repairer.mends
}

/// Works in token indices.
struct Repairer<'s> {
    source: &'s Source<'s>,
    mends: Vec<Mend>,
    nesting: OpenBrackets,
}

impl Repairer<'_> {
    /// Returns the next token to look at.
    fn step(&mut self, index: usize) -> usize {
        let source = self.source;
        let kind = source.tokens[index].kind;
        if kind == Kind::Text {
            let resumes =
                source.token_before(index) == b"}" && self.nesting.closed.holds == Holds::Template;
            return literals::disguise(source, index, resumes, &mut self.mends);
        }
        if let Some(end) = self.merge_modifiers(index) {
            return end;
        }
        match kind {
            Kind::Word => self.mend_word(index),
            Kind::Open => self.mend_opener(index),
            Kind::Close => self.mend_closer(index),
            _ => self.mend_mark(index),
        }
        self.nesting.pass(source, index);
        index + 1
    }

    /// Returns the token after the modifiers, if some start here.
    fn merge_modifiers(&mut self, first: usize) -> Option<usize> {
        let source = self.source;
        let Some(keyword) = modifiers::declaration_after(source, first) else {
            let end = modifiers::annotation_end(source, first)
                .or_else(|| modifiers::context_end(source, first))?;
            return Some(self.mend_annotation(first..end));
        };
        self.show_as_annotation(first..keyword);
        // No unit may end among the modifiers, or before a primary constructor.
        self.join_to_line_before(keyword);
        if source.token(keyword) == b"constructor"
            && source.token(first.wrapping_sub(2)) == b"class"
        {
            self.join_to_line_before(first);
        }
        Some(keyword)
    }

    /// One that stands on a type or an expression. Returns the next token to look at.
    fn mend_annotation(&mut self, tokens: Range<usize>) -> usize {
        let (source, next) = (self.source, tokens.end);
        let is_on_supertype = matches!(source.token_before(tokens.start), b":" | b",")
            && self.nesting.inner.declared == Some(NestedDeclaration::OtherType);
        let bytes = source.span(tokens.clone());
        if is_on_supertype || (source.token(next) == b"(" && bytes.len() < "@A()".len()) {
            self.mends.push(Mend::Hide(bytes));
            return next;
        }
        self.show_as_annotation(tokens);
        if source.token(next) != b"(" {
            return next;
        }
        // With no arguments of its own, it would take those of `@Composable () -> Unit`.
        self.mends.extend([Mend::Replace(bytes.end - 2, b'('), Mend::Replace(bytes.end - 1, b')')]);
        self.join_to_line_before(next);
        self.nesting.pass(source, next);
        next + 1
    }

    fn show_as_annotation(&mut self, tokens: Range<usize>) {
        let bytes = self.source.span(tokens);
        self.mends.extend([Mend::Fill(bytes.clone(), b'_'), Mend::Replace(bytes.start, b'@')]);
    }

    fn mend_word(&mut self, index: usize) {
        let bytes = self.source.tokens[index].range();
        match self.source.token(index) {
            [b'`', ..] => self.mends.push(Mend::Fill(bytes.start + 1..bytes.end - 1, b'_')),
            b"field" => self.mend_backing_field(index),
            _ if self.needs_plain_name(index) => self.mends.push(Mend::Fill(bytes, b'_')),
            _ => {}
        }
    }

    /// A name that the grammar takes for a keyword, or whose letters it lacks.
    fn needs_plain_name(&self, index: usize) -> bool {
        let source = self.source;
        let after = |count: usize| source.token(index + count);
        match source.token(index) {
            b"catch" => source.token_before(index) != b"}" || after(1) != b"(",
            b"finally" => source.token_before(index) != b"}" || after(1) != b"{",
            b"where" => after(2) != b":" && after(1) != b"@",
            b"dynamic" => true,
            b"get" => {
                after(1) == b"(" && !matches!([after(2), after(3)], [b")", b"=" | b"{" | b":"])
            }
            // In a `when`, only other branches may have a guard.
            b"else" => {
                after(1) == b"if"
                    && (after(2) != b"("
                        || source.reads(source.partner(index + 2), &[")", "-", ">"]))
            }
            word if modifiers::is_modifier(word) => {
                matches!(after(1), b":" | b"=" | b"." | b"," | b")")
            }
            word => word.iter().any(|&byte| byte == b'$' || !byte.is_ascii()),
        }
    }

    /// Shows the `field: B = b` below `val a: A` as `val a: A & B = b`.
    fn mend_backing_field(&mut self, index: usize) {
        let [field, next] = [index, index + 1].map(|at| self.source.tokens[at]);
        let around = self.nesting.inner;
        if around.holds != Holds::Block
            || around.declared != Some(NestedDeclaration::PropertyWithoutValue)
            || field.line_break().is_none()
        {
            return;
        }
        match self.source.token(index + 1) {
            b"=" => self.mends.push(Mend::Hide(field.range())),
            b":" => {
                self.mends.extend([Mend::Hide(field.range()), Mend::Replace(next.start(), b'&')])
            }
            _ => {}
        }
    }

    fn mend_opener(&mut self, index: usize) {
        let source = self.source;
        // The grammar would take it for a call or an index of the line before.
        let starts_line =
            source.token(index) != b"{" && self.nesting.starts_statement(source, index);
        if starts_line {
            self.end_statement_before(index);
        }
        let starts_statement = starts_line
            || matches!(source.token_before(index), b"{" | b";" | b"else" | b"")
            || source.reads(index.saturating_sub(2), &["-", ">"]);
        if starts_statement && self.is_name_in_parentheses(index) {
            self.mends.extend([index, index + 2].map(|at| Mend::Drop(source.tokens[at].start())));
        } else if source.reads(index.saturating_sub(1), &["=", "[", "]"]) {
            self.mends.push(Mend::Fill(source.span(index..index + 2), b'_'));
        }
    }

    /// A `(name)` that is no pattern, though the grammar takes it for one.
    fn is_name_in_parentheses(&self, index: usize) -> bool {
        let source = self.source;
        [source.token(index), source.token(index + 2)] == [b"(", b")"]
            && source.tokens[index + 1].kind == Kind::Word
            && !matches!(source.token(index + 3), b"=" | b"," | b":")
            && !source.reads(index + 3, &["-", ">"])
    }

    fn mend_closer(&mut self, index: usize) {
        let (source, closing) = (self.source, self.nesting.inner);
        match closing.holds {
            // The grammar would end a loop at the line break before its body.
            Holds::Loop => self.join_to_line_before(index + 1),
            Holds::Parameter if source.token_before(index) == b"," => {
                self.mends.push(Mend::Drop(source.tokens[index - 1].start()))
            }
            // It wants the last member of `class A { val a = 1 }` ended too.
            Holds::Block
                if closing.declared.is_some() && source.tokens[index].line_break().is_none() =>
            {
                self.end_statement_before(index)
            }
            _ => {}
        }
    }

    fn mend_mark(&mut self, index: usize) {
        let source = self.source;
        let mark = source.tokens[index];
        match [source.token(index), source.token(index + 1)] {
            [b"@", b"file"] if index > 0 => self.end_statement_before(index),
            [b":", b":"] if self.nesting.starts_statement(source, index) => {
                self.end_statement_before(index)
            }
            [b"-", b">"] => self.join_to_line_before(index),
            [b"?", b":"] if source.token(index + 2) == b":" => {
                self.mends.push(Mend::Hide(mark.range()))
            }
            [b";", _] if self.is_empty_statement(index) => {
                self.mends.push(Mend::Drop(mark.start()))
            }
            [b"\"", _] => self.mends.push(Mend::Replace(mark.start(), WRONG)),
            _ => {}
        }
    }

    fn is_empty_statement(&self, semicolon: usize) -> bool {
        match self.source.token_before(semicolon) {
            b";" | b"" => true,
            // An enum without entries needs it.
            b"{" => !self.nesting.is_in_enum(),
            _ => false,
        }
    }

    fn gap_before(&self, index: usize) -> Range<usize> {
        let tokens = &self.source.tokens;
        index.checked_sub(1).map_or(0, |before| tokens[before].end())..tokens[index].start()
    }

    /// Where a comment stands, the grammar often ends a statement too early or too late.
    fn hide_comments_before(&mut self, index: usize) {
        let gap = self.gap_before(index);
        if gap.len() > 1 && self.source.text[gap.clone()].contains(&b'/') {
            self.mends.push(Mend::Hide(gap));
        }
    }

    fn join_to_line_before(&mut self, index: usize) {
        if self.source.tokens[index].line_break().is_some() {
            self.mends.push(Mend::Fill(self.gap_before(index), b' '));
        }
    }

    fn end_statement_before(&mut self, index: usize) {
        let gap = self.gap_before(index);
        if !gap.is_empty() && self.source.token_before(index) != b";" {
            self.mends.push(Mend::Replace(gap.start, b';'));
        }
    }
}
