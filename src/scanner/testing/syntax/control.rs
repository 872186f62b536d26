//! Branches, loops and handlers.

use super::expr::{Expr, ExprKind, ExprRef, KEYED, SWITCH};
use super::parser::TestParser;
use super::tokens::IMPLIED_BLOCK;
use crate::scanner::testing::table::{BlockStyle, Meaning, SyntaxTrait};
use std::ops::Range;
use std::sync::Arc;

impl<'a> TestParser<'a> {
    /// `match = pattern.match(text)` and `when(x).thenReturn(y)` start no statement of their own.
    pub fn starts_compound(&self, index: usize) -> bool {
        use Meaning::*;
        self.meanings(index).has_any(&[If, Unless, For, While, Switch, Try, With])
            && index + 1 < self.end
            && !matches!(self.text(index + 1), "=" | "." | "," | ":=" | "?")
            && (!self.meanings(index).has_any(&[Switch, Try]) || self.block_after(index).is_some())
    }

    pub fn compound(&mut self) -> Option<ExprRef<'a>> {
        let meanings = self.meanings(self.at);
        if meanings.has(Meaning::Try) {
            return Some(self.attempt());
        }
        let header = self.header();
        let body = self.body();
        Some(if meanings.has(Meaning::For) {
            self.iteration(header, body)
        } else if meanings.has(Meaning::While) {
            let items = Expr::of(ExprKind::Other, vec![self.part(header).sequence()]);
            Expr::of(ExprKind::Loop, vec![Expr::leaf(ExprKind::List), items, body])
        } else if meanings.has_any(&[Meaning::With, Meaning::Switch]) {
            let is_switch = meanings.has(Meaning::Switch) || header.is_empty();
            let parts = vec![self.resources(header), body];
            Arc::new(Expr::new(ExprKind::With, if is_switch { SWITCH } else { "" }, parts))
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

    pub fn body(&mut self) -> ExprRef<'a> {
        let start = self.at;
        if self.opens_block(start) {
            self.at = self.after(start);
            return self.part(self.inside(start)).block();
        }
        let mut rest = self.part(start..self.end);
        let statement = if rest.is_done() { None } else { rest.statement() };
        self.at = rest.at + usize::from(self.text(rest.at) == ";");
        Expr::of(ExprKind::Block, statement.into_iter().collect())
    }

    fn branch(&mut self, header: Range<usize>, body: ExprRef<'a>, is_negated: bool) -> ExprRef<'a> {
        // `if got := Port(); got != 443 {`
        let separator = self.find(header.clone(), ";").filter(|&at| at + 1 < header.end);
        let setup = separator.and_then(|end| self.simple(header.start..end));
        let condition = separator.map_or(header.start, |end| end + 1)..header.end;
        let position = self.position(condition.start);
        // `if let user = response.user {`
        let condition = match self.find(condition.clone(), "=") {
            Some(_) => Expr::of(ExprKind::Other, self.part(condition).items()),
            None => self.part(condition).sequence(),
        };
        let mut parts = vec![if is_negated { Expr::not(condition) } else { condition }, body];
        if self.means(self.at, Meaning::ElseIf) && !self.is_too_deep() {
            let mut rest = self.part(self.at..self.end);
            parts.extend(rest.compound());
            self.at = rest.at;
        } else if self.means(self.at, Meaning::Else) {
            self.at += 1;
            parts.push(self.body());
        }
        let branch = Expr::new(ExprKind::If, "", parts).at(position);
        match setup {
            Some(setup) => Expr::of(ExprKind::Block, vec![setup, branch]),
            None => branch,
        }
    }

    fn iteration(&self, header: Range<usize>, body: ExprRef<'a>) -> ExprRef<'a> {
        let joins = |&at: &usize| self.meanings(at).has_any(&[Meaning::In, Meaning::As]);
        let Some(joint) = self.outermost(header.clone()).find(joins) else {
            let items = Expr::of(ExprKind::Other, vec![self.part(header).block()]);
            return Expr::of(ExprKind::Loop, vec![Expr::leaf(ExprKind::List), items, body]);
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
            Some(at) => Expr::of(
                ExprKind::List,
                vec![self.target(names.start..at), self.target(at + 1..names.end)],
            ),
            None if is_keyed => Expr::of(ExprKind::List, self.patterns(names)),
            None => self.target(names),
        };
        let parts = vec![pattern, self.part(items).values(), body];
        Expr::new(ExprKind::Loop, if is_keyed { KEYED } else { "" }, parts).at(self.position(joint))
    }

    /// `open(path) as file, lock`
    fn resources(&self, header: Range<usize>) -> ExprRef<'a> {
        // `with (patch(...), raises(Error)):`
        let is_grouped = self.opens(header.start, b'(') && self.after(header.start) == header.end;
        let header = if is_grouped { self.inside(header.start) } else { header };
        let resources = self.split(header).into_iter().filter_map(|range| {
            match self.outermost(range.clone()).find(|&at| self.means(at, Meaning::As)) {
                Some(at) => {
                    let value = self.part(range.start..at).sequence();
                    Some(Expr::of(ExprKind::Assign, vec![self.target(at + 1..range.end), value]))
                }
                None => self.simple(range),
            }
        });
        Expr::of(ExprKind::Block, resources.collect())
    }

    /// Ruby's `rescue` needs no `begin`: it guards all of its block or function.
    pub fn starts_bare_handler(&self, index: usize) -> bool {
        self.has(SyntaxTrait::Commands) && self.means(index, Meaning::Catch)
    }

    pub fn bare_handler(&self, guarded: ExprRef<'a>) -> ExprRef<'a> {
        let line = self.at + 1..self.statement_end();
        let end = line.clone().find(|&at| self.opens(at, IMPLIED_BLOCK)).unwrap_or(line.end);
        let handler = self.handler(line.start..end, self.part(end..self.end).block());
        Expr::of(ExprKind::Block, vec![Expr::of(ExprKind::Try, vec![guarded, handler])])
    }

    fn handler(&self, header: Range<usize>, body: ExprRef<'a>) -> ExprRef<'a> {
        let words = header.filter(|&at| self.is_word(at));
        let words = words.map(|at| self.named(ExprKind::Name, at, Vec::new())).collect();
        Expr::of(ExprKind::Pair, vec![Expr::of(ExprKind::List, words), body])
    }

    fn attempt(&mut self) -> ExprRef<'a> {
        let resources = self.header();
        let block = Expr::of(ExprKind::Block, vec![self.part(resources).block(), self.body()]);
        let (mut parts, mut afterwards) = (vec![block], Vec::new());
        while self.meanings(self.at).has_any(&[Meaning::Catch, Meaning::Else, Meaning::Finally]) {
            let is_handler = self.means(self.at, Meaning::Catch);
            let is_final = self.means(self.at, Meaning::Finally);
            let (header, body) = (self.header(), self.body());
            if is_handler {
                parts.push(self.handler(header, body));
            } else {
                // `finally: return` drops any error, as an empty handler does.
                if is_final && body.parts.iter().any(|it| matches!(it.form, ExprKind::Return)) {
                    let nothing = [ExprKind::List, ExprKind::Block].map(Expr::leaf);
                    parts.push(Expr::of(ExprKind::Pair, nothing.into()));
                }
                afterwards.push(body);
            }
        }
        afterwards.insert(0, Expr::of(ExprKind::Try, parts));
        Expr::of(ExprKind::Block, afterwards)
    }
}
