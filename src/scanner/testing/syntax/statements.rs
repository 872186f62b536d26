//! Statements: assignments, branches, loops and handlers.

use std::ops::Range;

use super::parser::Parser;
use super::term::{Form, Node, Term};
use super::tokens::{ASSIGNMENTS, IMPLIED_BLOCK, PieceKind};
use crate::scanner::testing::table::{BlockStyle, Meaning, SyntaxTrait};

impl<'a> Parser<'a> {
    /// All the statements that are left.
    pub fn block(mut self) -> Node<'a> {
        let mut statements = Vec::new();
        while !self.is_done() {
            let start = self.at;
            statements.extend(self.statement());
            self.at = self.at.max(self.after(start));
        }
        Term::of(Form::Block, statements)
    }

    fn statement(&mut self) -> Option<Node<'a>> {
        if matches!(self.text(self.at), ";" | ",") {
            return None;
        }
        if let Some(marks) = self.scope_marks() {
            return Some(marks);
        }
        let mut marks = self.marks();
        if let Some(definition) = self.definition(&mut marks) {
            return Some(definition);
        }
        if self.means(self.at, Meaning::Modifier) && self.starts_compound(self.at + 1) {
            self.at += 1;
        }
        // Ruby's `rescue` needs no `begin`: the rest of its block runs only after an error.
        if self.means(self.at, Meaning::Catch)
            && self.has(SyntaxTrait::Commands)
            && !self.is_among_members
        {
            let rest = self.part(self.statement_end()..self.end).block();
            self.at = self.end;
            return Some(Term::of(Form::If, vec![Term::leaf(Form::Other), rest]));
        }
        if self.opens_block(self.at) {
            return Some(self.body());
        }
        if self.starts_compound(self.at) {
            return self.compound();
        }
        let range = self.at..self.statement_end();
        self.at = range.end;
        self.simple(range)
    }

    /// `match = pattern.match(text)` and `when(x).thenReturn(y)` start no statement of their own.
    pub fn starts_compound(&self, index: usize) -> bool {
        use Meaning::*;
        self.meanings(index).has_any(&[If, Unless, For, While, Switch, Try, With])
            && index + 1 < self.end
            && !matches!(self.text(index + 1), "=" | "." | "," | ":=" | "?")
            && (!self.meanings(index).has_any(&[Switch, Try]) || self.block_after(index).is_some())
    }

    pub fn compound(&mut self) -> Option<Node<'a>> {
        let meanings = self.meanings(self.at);
        if meanings.has(Meaning::Try) {
            return Some(self.attempt());
        }
        let header = self.header();
        let body = self.body();
        Some(if meanings.has(Meaning::For) {
            self.iteration(header, body)
        } else if meanings.has(Meaning::While) {
            let items = Term::of(Form::Other, vec![self.part(header).sequence()]);
            Term::of(Form::Loop, vec![Term::leaf(Form::List), items, body])
        } else if meanings.has_any(&[Meaning::With, Meaning::Switch]) {
            Term::of(Form::With, vec![self.resources(header), body])
        } else {
            self.branch(header, body, meanings.has(Meaning::Unless))
        })
    }

    /// The tokens between a keyword and its body. It stops at the body.
    fn header(&mut self) -> Range<usize> {
        let start = self.at + 1;
        if !self.has(SyntaxTrait::BareHeaders) && self.opens(start, b'(') {
            self.at = self.after(start);
            return self.inside(start);
        }
        self.at = self.block_after(self.at).unwrap_or(start);
        start..self.at
    }

    /// The block of the header at `keyword`, past the literal in `for range []int{1, 2} {`.
    pub fn block_after(&self, keyword: usize) -> Option<usize> {
        const MAX_HEADER_TOKENS: usize = 200;
        let is_literal = |index| {
            (self.touches_previous(index)
                || self.touches_previous(self.after(index)) && self.opens_block(self.after(index)))
                && self.has(SyntaxTrait::NameFirst)
                || matches!(self.text(self.after(index)), "=" | "=>")
        };
        let is_block = |&index: &usize| match self.tokens.table.blocks {
            BlockStyle::Braces => self.opens_block(index) && !is_literal(index),
            _ => self.opens_block(index),
        };
        let is_indented = self.tokens.table.blocks == BlockStyle::Indentation;
        let header = self.outermost(keyword + 1..self.end).take(MAX_HEADER_TOKENS);
        header.take_while(|&index| !(is_indented && self.starts_line(index))).find(is_block)
    }

    fn body(&mut self) -> Node<'a> {
        let start = self.at;
        if self.opens_block(start) {
            self.at = self.after(start);
            return self.part(self.inside(start)).block();
        }
        let mut rest = self.part(start..self.end);
        let statement = if rest.is_done() { None } else { rest.statement() };
        self.at = rest.at + usize::from(self.text(rest.at) == ";");
        Term::of(Form::Block, statement.into_iter().collect())
    }

    fn branch(&mut self, header: Range<usize>, body: Node<'a>, is_negated: bool) -> Node<'a> {
        // `if got := Port(); got != 443 {`
        let separator = self.find(header.clone(), ";").filter(|&at| at + 1 < header.end);
        let setup = separator.and_then(|end| self.simple(header.start..end));
        let condition = separator.map_or(header.start, |end| end + 1)..header.end;
        let position = self.position(condition.start);
        let condition = self.part(condition).sequence();
        let mut parts = vec![if is_negated { Term::not(condition) } else { condition }, body];
        if self.means(self.at, Meaning::ElseIf) && !self.is_too_deep() {
            let mut rest = self.part(self.at..self.end);
            parts.extend(rest.compound());
            self.at = rest.at;
        } else if self.means(self.at, Meaning::Else) {
            self.at += 1;
            parts.push(self.body());
        }
        let branch = Term::new(Form::If, "", parts).at(position);
        match setup {
            Some(setup) => Term::of(Form::Block, vec![setup, branch]),
            None => branch,
        }
    }

    fn iteration(&self, header: Range<usize>, body: Node<'a>) -> Node<'a> {
        let joins = |&at: &usize| self.meanings(at).has_any(&[Meaning::In, Meaning::As]);
        let Some(joint) = self.outermost(header.clone()).find(joins) else {
            let items = Term::of(Form::Other, vec![self.part(header).block()]);
            return Term::of(Form::Loop, vec![Term::leaf(Form::List), items, body]);
        };
        let (mut names, mut items) = (header.start..joint, joint + 1..header.end);
        if !self.means(joint, Meaning::In) {
            (names, items) = (items, names);
        }
        names.end -= usize::from(matches!(self.text(names.end.wrapping_sub(1)), ":=" | "="));
        names.end = names.end.max(names.start);
        // Go's `i, row := range` and PHP's `as $key => $row` name the key first.
        let arrow = self.find(names.clone(), "=>");
        let is_keyed = arrow.is_some() || self.has(SyntaxTrait::NameFirst);
        let pattern = match arrow {
            Some(at) => Term::of(
                Form::List,
                vec![self.target(names.start..at), self.target(at + 1..names.end)],
            ),
            None if is_keyed => Term::of(Form::List, self.patterns(names)),
            None => self.target(names),
        };
        let parts = vec![pattern, self.part(items).values(), body];
        Term::new(Form::Loop, if is_keyed { "keyed" } else { "" }, parts).at(self.position(joint))
    }

    /// `open(path) as file, lock`
    fn resources(&self, header: Range<usize>) -> Node<'a> {
        let resources = self.split(header).into_iter().filter_map(|range| {
            match self.outermost(range.clone()).find(|&at| self.means(at, Meaning::As)) {
                Some(at) => {
                    let value = self.part(range.start..at).sequence();
                    Some(Term::of(Form::Assign, vec![self.target(at + 1..range.end), value]))
                }
                None => self.simple(range),
            }
        });
        Term::of(Form::Block, resources.collect())
    }

    fn attempt(&mut self) -> Node<'a> {
        let resources = self.header();
        let block = Term::of(Form::Block, vec![self.part(resources).block(), self.body()]);
        let (mut parts, mut afterwards) = (vec![block], Vec::new());
        while self.meanings(self.at).has_any(&[Meaning::Catch, Meaning::Else, Meaning::Finally]) {
            let is_handler = self.means(self.at, Meaning::Catch);
            let (header, body) = (self.header(), self.body());
            if is_handler {
                let words = header.filter(|&at| self.is_word(at));
                let words = words.map(|at| self.named(Form::Name, at, Vec::new())).collect();
                parts.push(Term::of(Form::Pair, vec![Term::of(Form::List, words), body]));
            } else {
                afterwards.push(body);
            }
        }
        afterwards.insert(0, Term::of(Form::Try, parts));
        Term::of(Form::Block, afterwards)
    }

    pub fn statement_end(&self) -> usize {
        let mut previous = self.at;
        for index in self.outermost(self.at..self.end) {
            if self.text(index) == ";" || index > self.at && self.starts_statement(previous, index)
            {
                return index;
            }
            previous = index;
        }
        self.end
    }

    fn starts_statement(&self, previous: usize, index: usize) -> bool {
        if !self.starts_line(index) {
            return self.means(index, Meaning::Else)
                && self.tokens.table.blocks == BlockStyle::Braces;
        }
        if self.tokens.table.blocks == BlockStyle::Indentation {
            return true;
        }
        let is_mark = |at| self.kind(at) == Some(PieceKind::Mark);
        let joins_back =
            is_mark(index) && !matches!(self.text(index), "@" | "#" | "!" | "*" | "++" | "--");
        if self.has(SyntaxTrait::EndsAtLine) {
            let ends = ["++", "--", "!", ">", "*", ":", "?"].contains(&self.text(previous));
            !joins_back && (!is_mark(previous) || ends && self.text(previous) != ":")
        } else {
            // `SECTION("empty") { ... }` needs no `;`.
            !joins_back && self.opens_block(previous)
        }
    }

    fn simple(&self, range: Range<usize>) -> Option<Node<'a>> {
        use Meaning::*;
        if range.is_empty() {
            return None;
        }
        if let Some(guarded) = self.with_trailing_condition(range.clone()) {
            return Some(guarded);
        }
        let first = self.meanings(range.start);
        let mut rest = self.part(range.start + 1..range.end);
        let jumps = [(Return, Form::Return), (Yield, Form::Yield), (Throw, Form::Throw)];
        let jumps = jumps.into_iter().chain([(Continue, Form::Continue), (Break, Form::Break)]);
        if let Some((_, form)) = jumps.into_iter().find(|(meaning, _)| first.has(*meaning)) {
            // `return@forEach` leaves only its own function.
            rest.at += if self.text(range.start + 1) == "@" { 2 } else { 0 };
            let value = (!rest.is_done()).then(|| rest.values());
            return Some(self.named(form, range.start, value.into_iter().collect()));
        }
        if first.has(Import) && !matches!(self.text(range.start + 1), "=" | "." | ":=") {
            return None;
        }
        if first.has(Command) {
            let callee = self.named(Form::Name, range.start, Vec::new());
            let condition = rest.items().into_iter().next()?;
            // Java's `assert ready : "why"`.
            let condition = condition.pair().map_or(&condition, |(first, _)| first).clone();
            return Some(Term::of(Form::Call, vec![callee, condition]));
        }
        Some(self.assignment(range.clone()).unwrap_or_else(|| self.expression_statement(range)))
    }

    /// `skip "later" unless linux?`
    fn with_trailing_condition(&self, range: Range<usize>) -> Option<Node<'a>> {
        if !self.has(SyntaxTrait::Commands) || self.is_too_deep() {
            return None;
        }
        let is_keyword = |&at: &usize| self.meanings(at).has_any(&[Meaning::If, Meaning::Unless]);
        let keyword = self.outermost(range.clone()).skip(1).find(is_keyword)?;
        if self.outermost(range.clone()).any(|at| self.opens(at, IMPLIED_BLOCK)) {
            return None;
        }
        let mut condition = self.part(keyword + 1..range.end).sequence();
        if self.means(keyword, Meaning::Unless) {
            condition = Term::not(condition);
        }
        Some(Term::of(Form::If, vec![condition, self.part(range.start..keyword).block()]))
    }

    fn assignment(&self, range: Range<usize>) -> Option<Node<'a>> {
        let assigns = |&at: &usize| {
            self.kind(at) == Some(PieceKind::Mark) && ASSIGNMENTS.contains(&self.text(at))
        };
        let operator = self.outermost(range.clone()).find(assigns)?;
        let (mut left, mut right) = (range.start..operator, operator + 1..range.end);
        if left.is_empty() {
            (left, right) = (right, left);
        }
        let (target, mut value) = (self.target(left), self.part(right).values());
        if !matches!(self.text(operator), "=" | ":=") {
            value = Term::of(Form::Other, vec![target.clone(), value]);
        }
        Some(Term::of(Form::Assign, vec![target, value]))
    }

    fn expression_statement(&self, range: Range<usize>) -> Node<'a> {
        let expression = self.part(range.clone()).values();
        if self.means(range.start, Meaning::Await) && expression.call().is_some() {
            return Term::clone(&expression)
                .meaning(self.meanings(range.start))
                .at(expression.position);
        }
        // C++ declares `ring` by `Ring ring(4);`.
        if let (Form::Other, [kind, made]) = (&expression.form, &expression.parts[..])
            && let Some((name, arguments)) = made.call().filter(|(name, _)| name.is_name())
            && matches!(kind.form, Form::Name | Form::Member)
            && !self.has(SyntaxTrait::EndsAtLine)
        {
            let value = Term::of(Form::Call, [std::slice::from_ref(kind), arguments].concat());
            return Term::of(Form::Assign, vec![name.clone(), value]);
        }
        expression
    }
}
