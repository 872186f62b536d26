//! Where statements end, and the simple ones: assignments, jumps and calls.

use std::ops::Range;

use super::expr::{Expr, ExprKind, ExprRef};
use super::parser::TestParser;
use super::tokens::{ASSIGNMENTS, IMPLIED_BLOCK, TokenSort};
use crate::scanner::testing::table::{BlockStyle, Meaning, SyntaxTrait};

/// The text of a statement that is compiled on a condition.
const CONFIGURED: &str = "#[cfg]";

impl<'a> TestParser<'a> {
    /// All the statements that are left.
    pub fn block(mut self) -> ExprRef<'a> {
        let mut statements = Vec::new();
        while !self.is_done() {
            let start = self.at;
            if self.starts_bare_handler(start) && !self.is_among_members {
                return self.bare_handler(Expr::of(ExprKind::Block, statements));
            }
            statements.extend(self.statement());
            self.at = self.at.max(self.after(start));
        }
        // `#[cfg(unix)] a(); #[cfg(not(unix))] b();` are the arms of one branch.
        if statements.iter().filter(|it| is_configured(it)).nth(1).is_some() {
            let arms = statements.iter_mut().filter(|it| is_configured(it));
            arms.for_each(|arm| *arm = arm.parts[1].clone());
        }
        Expr::of(ExprKind::Block, statements)
    }

    pub fn statement(&mut self) -> Option<ExprRef<'a>> {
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
        // `#[cfg(unix)] assert!(ready);`
        let condition = marks.iter().find(|it| it.callee_or_self().means(Meaning::Configured));
        if let Some(condition) = condition.filter(|_| !self.is_among_members) {
            let parts =
                [Expr::new(ExprKind::Other, "", condition.parts.clone()).at(0), self.body()];
            return Some(Expr::new(ExprKind::If, CONFIGURED, parts.into()).at(condition.position));
        }
        if self.means(self.at, Meaning::Modifier) && self.starts_compound(self.at + 1) {
            self.at += 1;
        }
        // `{ a => b }.each` starts with a table, and `fun check() = { ... }` gives a function.
        let is_value = |it: &Self| {
            it.text(it.after(it.at)) == "." || it.tokens.text(it.at.wrapping_sub(1)) == "="
        };
        if self.opens_block(self.at) && !is_value(self) {
            return Some(self.body());
        }
        if self.starts_compound(self.at) {
            return self.compound();
        }
        let range = self.at..self.statement_end();
        self.at = range.end;
        self.simple(range)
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
        let is_mark = |at| self.kind(at) == Some(TokenSort::Mark);
        let joins_back = is_mark(index)
            && !matches!(self.text(index), "@" | "#" | "!" | "*" | "++" | "--" | "[");
        if self.has(SyntaxTrait::EndsAtLine) {
            let ends = ["++", "--", "!", ">", "*", ":", "?", "]"].contains(&self.text(previous));
            !joins_back && (!is_mark(previous) || ends && self.text(previous) != ":")
        } else {
            // `SECTION("empty") { ... }` needs no `;`.
            !joins_back && self.opens_block(previous) || !is_mark(previous) && self.declares(index)
        }
    }

    /// A macro needs no `;` before such a line: `PUSH_WARNINGS(4503)`, then `namespace` or `TEST(`.
    pub fn declares(&self, index: usize) -> bool {
        use Meaning::{Class, SuiteBlock, TestBlock};
        self.starts_line(index)
            && (self.means(index, Class)
                || self.meanings(index).has_any(&[TestBlock, SuiteBlock])
                    && self.opens(index + 1, b'('))
    }

    pub fn simple(&self, range: Range<usize>) -> Option<ExprRef<'a>> {
        use Meaning::*;
        if range.is_empty() {
            return None;
        }
        if let Some(guarded) = self.with_trailing_condition(range.clone()) {
            return Some(guarded);
        }
        let first = self.meanings(range.start);
        let mut rest = self.part(range.start + 1..range.end);
        let jumps =
            [(Return, ExprKind::Return), (Yield, ExprKind::Yield), (Throw, ExprKind::Throw)];
        let jumps =
            jumps.into_iter().chain([(Continue, ExprKind::Continue), (Break, ExprKind::Break)]);
        if let Some((_, form)) = jumps.into_iter().find(|(meaning, _)| first.has(*meaning)) {
            // `return@forEach` leaves only its own function.
            rest.at += if self.text(range.start + 1) == "@" { 2 } else { 0 };
            let value = (!rest.is_done()).then(|| rest.values());
            return Some(self.named(form, range.start, value.into_iter().collect()));
        }
        if first.has(Import) && !matches!(self.text(range.start + 1), "=" | "." | ":=") {
            return None;
        }
        if first.has(Delete) {
            let (name, nothing) = (rest.values(), Expr::leaf(ExprKind::Null));
            // `del rows["empty"]` and `delete rows.empty`
            if let (ExprKind::Index | ExprKind::Member, [table, key @ ..]) =
                (&name.form, &name.parts[..])
            {
                let key = key.first().cloned().unwrap_or_else(|| Expr::string(name.text.clone()));
                let remove = self.named(ExprKind::Member, range.start, vec![table.clone()]);
                return Some(Expr::of(ExprKind::Call, vec![remove, key]));
            }
            return name.is_name().then(|| Expr::of(ExprKind::Assign, vec![name, nothing]));
        }
        // A test ends at a command that fails, such as `[ "$status" -eq 0 ]`.
        if first.has(Assert) && self.text(range.end - 1) == "]" && !self.is_word(range.start) {
            let callee = self.named(ExprKind::Name, range.start, Vec::new());
            return Some(Expr::of(
                ExprKind::Call,
                vec![callee, Expr::of(ExprKind::Other, rest.words())],
            ));
        }
        if first.has(Command) {
            let callee = self.named(ExprKind::Name, range.start, Vec::new());
            let condition = rest.items().into_iter().next()?;
            // Java's `assert ready : "why"`.
            let condition = condition.pair().map_or(&condition, |(first, _)| first).clone();
            return Some(Expr::of(ExprKind::Call, vec![callee, condition]));
        }
        Some(self.assignment(range.clone()).unwrap_or_else(|| self.expression_statement(range)))
    }

    /// `skip "later" unless linux?`
    fn with_trailing_condition(&self, range: Range<usize>) -> Option<ExprRef<'a>> {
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
            condition = Expr::not(condition);
        }
        Some(Expr::of(ExprKind::If, vec![condition, self.part(range.start..keyword).block()]))
    }

    fn assignment(&self, range: Range<usize>) -> Option<ExprRef<'a>> {
        let assigns = |&at: &usize| {
            self.kind(at) == Some(TokenSort::Mark) && ASSIGNMENTS.contains(&self.text(at))
        };
        let operator = self.outermost(range.clone()).find(assigns)?;
        let (mut left, mut right) = (range.start..operator, operator + 1..range.end);
        if left.is_empty() {
            (left, right) = (right, left);
        }
        let (target, mut value) = (self.target(left), self.part(right).values());
        if !matches!(self.text(operator), "=" | ":=") {
            value =
                Expr::new(ExprKind::Other, self.text(operator), vec![target.clone(), value]).at(0);
        }
        Some(Expr::of(ExprKind::Assign, vec![target, value]))
    }

    /// Beside the tests, `tester.run("rule", { valid: [...] })` may hand most of a file to a library.
    fn hands_over_table(&self, range: Range<usize>) -> bool {
        const LONGEST_READ: usize = 500;
        let [object, method, opener] = [0, 2, 3].map(|offset| range.start + offset);
        let ends_in_table = || {
            let mut given = self.outermost(self.inside(opener));
            given.any(|at| self.text(at) == "," && self.after(at + 1) - at > LONGEST_READ)
        };
        self.is_among_members
            && range.len() > LONGEST_READ
            && [object, method]
                .into_iter()
                .all(|at| self.is_word(at) && self.meanings(at).is_empty())
            && self.opens(opener, b'(')
            && self.after(opener) == range.end
            && ends_in_table()
    }

    fn expression_statement(&self, range: Range<usize>) -> ExprRef<'a> {
        if self.hands_over_table(range.clone()) {
            return Expr::new(ExprKind::Other, self.tokens.source(range), Vec::new()).at(0);
        }
        let expression = self.part(range.clone()).values();
        if self.means(range.start, Meaning::Await) && expression.call().is_some() {
            return Expr::clone(&expression)
                .meaning(self.meanings(range.start))
                .at(expression.position);
        }
        // C++ declares `ring` by `Ring ring(4);`, and a mock by `MockRing ring;`.
        if let (ExprKind::Other, [kind, made]) = (&expression.form, &expression.parts[..])
            && let Some((name, arguments)) =
                made.call().or(kind.means(Meaning::MockMaker).then_some((made, &[])))
            && name.is_name()
            && matches!(kind.form, ExprKind::Name | ExprKind::Member)
            && !self.has(SyntaxTrait::EndsAtLine)
        {
            let value = Expr::of(ExprKind::Call, [std::slice::from_ref(kind), arguments].concat());
            return Expr::of(ExprKind::Assign, vec![name.clone(), value]);
        }
        expression
    }
}

fn is_configured(statement: &Expr) -> bool {
    matches!(statement.form, ExprKind::If) && statement.text == CONFIGURED
}
