//! Lists of expressions, and operators.

use std::sync::Arc;

use super::expr::{Expr, ExprKind, ExprRef};
use super::parser::TestParser;
use super::tokens::TokenSort;
use crate::scanner::testing::table::{BlockStyle, Meaning, SyntaxTrait};

/// How tightly an operator binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum BindingPower {
    Lowest,
    Choice,
    Or,
    And,
    Comparison,
    Range,
    Sum,
    Product,
}

impl<'a> TestParser<'a> {
    /// All that is left: one value, or a list of those between commas.
    pub fn values(&mut self) -> ExprRef<'a> {
        let has_comma = self.text(self.end.wrapping_sub(1)) == ",";
        let mut items = self.items();
        if items.len() == 1 && !has_comma {
            items.remove(0)
        } else {
            Expr::of(ExprKind::List, items)
        }
    }

    pub fn items(&mut self) -> Vec<ExprRef<'a>> {
        let mut items = Vec::new();
        while !self.is_done() {
            let mut item = self.sequence();
            if self.is_separator(self.at) && self.text(self.at) != "," {
                self.at += 1;
                item = Expr::of(ExprKind::Pair, vec![item, self.sequence()]);
            }
            if self.starts_comprehension() {
                item = self.comprehension(item);
            }
            items.push(item);
            self.at += 1;
        }
        items
    }

    fn is_separator(&self, index: usize) -> bool {
        self.kind(index) == Some(TokenSort::Mark)
            && matches!(self.text(index), "," | ":" | "=" | "=>")
    }

    fn starts_comprehension(&self) -> bool {
        self.tokens.table.blocks == BlockStyle::Indentation && self.means(self.at, Meaning::For)
    }

    /// `item for name in items if condition`
    fn comprehension(&mut self, item: ExprRef<'a>) -> ExprRef<'a> {
        let mut clauses = Vec::new();
        while self.meanings(self.at).has_any(&[Meaning::For, Meaning::If]) {
            let joint = self.outermost(self.at..self.end).find(|&at| self.means(at, Meaning::In));
            let joint = joint.filter(|_| self.means(self.at, Meaning::For));
            let pattern = joint.map(|joint| self.target(self.at + 1..joint));
            self.at = joint.unwrap_or(self.at) + 1;
            clauses.push((pattern, self.expression(BindingPower::Choice)));
        }
        clauses.into_iter().rev().fold(item, |inner, clause| match clause {
            (Some(pattern), items) => {
                Expr::of(ExprKind::Comprehension, vec![pattern, items, inner])
            }
            (None, condition) => Expr::of(ExprKind::If, vec![condition, inner]),
        })
    }

    /// The expressions up to the next separator. Several in a row, as in a cast, are one node.
    pub fn sequence(&mut self) -> ExprRef<'a> {
        let goes_on =
            |it: &Self| !it.is_done() && !it.is_separator(it.at) && !it.starts_comprehension();
        let mut parts = Vec::new();
        while goes_on(self) {
            let part = self.expression(BindingPower::Lowest);
            if parts.is_empty() && !goes_on(self) {
                return part;
            }
            parts.push(part);
        }
        if !parts.is_empty() && parts.iter().all(|part| matches!(part.form, ExprKind::Text)) {
            return Expr::string(parts.iter().map(|part| &*part.text).collect::<String>());
        }
        Expr::of(ExprKind::Other, parts)
    }

    /// An expression whose operators bind more tightly than `floor`.
    pub fn expression(&mut self, floor: BindingPower) -> ExprRef<'a> {
        if self.is_too_deep() {
            self.at = self.end;
            return Expr::leaf(ExprKind::Other);
        }
        self.nesting += 1;
        let mut left = self.operand();
        while let Some(precedence) = self.operator().filter(|&precedence| precedence > floor) {
            left = self.operation(left, precedence);
        }
        self.nesting -= 1;
        left
    }

    fn operator(&self) -> Option<BindingPower> {
        use Meaning::*;
        let meanings = self.meanings(self.at);
        let is_infix_call = self.has(SyntaxTrait::LambdaBraces) && !self.has(SyntaxTrait::Commands);
        Some(match self.text(self.at) {
            _ if !matches!(self.kind(self.at)?, TokenSort::Mark | TokenSort::Word) => return None,
            "?" => BindingPower::Choice,
            "!=" | "!==" | "<" | ">" | "<=" | ">=" | "=~" => BindingPower::Comparison,
            ".." | "..=" | "..<" => BindingPower::Range,
            "+" | "-" | "|" | "^" | "&" | "<<" | "??" | "?:" | "." => BindingPower::Sum,
            "*" | "/" | "//" | "%" | "**" => BindingPower::Product,
            _ if meanings.has(If) && self.tokens.table.blocks == BlockStyle::Indentation => {
                BindingPower::Choice
            }
            _ if meanings.has(Or) => BindingPower::Or,
            _ if meanings.has(And) => BindingPower::And,
            _ if meanings.has_any(&[Equals, Within, InstanceOf]) => BindingPower::Comparison,
            _ if meanings.has(Not) && self.means(self.at + 1, Within) => BindingPower::Comparison,
            _ if meanings.has(Cast) => BindingPower::Product,
            _ if is_infix_call && meanings.has_any(&[Assert, ListOf]) => BindingPower::Choice,
            _ => return None,
        })
    }

    fn operation(&mut self, left: ExprRef<'a>, precedence: BindingPower) -> ExprRef<'a> {
        // `not in` and `is not`.
        let mut is_negated = self.means(self.at, Meaning::Not);
        let operator = self.at + usize::from(is_negated);
        self.at = operator + 1;
        if self.is_word(operator)
            && self.is_word(self.at)
            && self.means(self.at, Meaning::Not)
            && precedence == BindingPower::Comparison
        {
            (is_negated, self.at) = (true, self.at + 1);
        }
        let right = self.expression(precedence);
        let meanings = self.meanings(operator);
        let operation = match self.text(operator) {
            "?" => self.choice(left, right),
            "!=" | "!==" => {
                let equals = Expr::new(ExprKind::Binary, "==", vec![left, right]);
                Expr::not(Arc::new(equals.meaning(self.tokens.table.meanings("=="))))
            }
            _ if meanings.has(Meaning::If) => self.choice(right, left),
            _ if meanings.has(Meaning::Cast) => left,
            _ if meanings.has(Meaning::ListOf) => Expr::of(ExprKind::List, vec![left, right]),
            _ if precedence == BindingPower::Choice => Expr::of(
                ExprKind::Call,
                vec![self.named(ExprKind::Member, operator, vec![left]), right],
            ),
            _ => self.named(ExprKind::Binary, operator, vec![left, right]),
        };
        if is_negated { Expr::not(operation) } else { operation }
    }

    fn choice(&mut self, condition: ExprRef<'a>, chosen: ExprRef<'a>) -> ExprRef<'a> {
        let mut parts = vec![condition, chosen];
        if self.text(self.at) == ":" || self.means(self.at, Meaning::Else) {
            self.at += 1;
            parts.push(self.expression(BindingPower::Lowest));
        }
        Expr::of(ExprKind::If, parts)
    }
}
