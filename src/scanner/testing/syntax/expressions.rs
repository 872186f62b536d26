//! Lists of expressions, and operators.

use std::sync::Arc;

use super::parser::Parser;
use super::term::{Form, Node, Term};
use super::tokens::PieceKind;
use crate::scanner::testing::table::{BlockStyle, Meaning, SyntaxTrait};

/// How tightly an operator binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    Lowest,
    Choice,
    Or,
    And,
    Comparison,
    Range,
    Sum,
    Product,
}

impl<'a> Parser<'a> {
    /// All that is left: one value, or a list of those between commas.
    pub fn values(&mut self) -> Node<'a> {
        let has_comma = self.text(self.end.wrapping_sub(1)) == ",";
        let mut items = self.items();
        if items.len() == 1 && !has_comma { items.remove(0) } else { Term::of(Form::List, items) }
    }

    pub fn items(&mut self) -> Vec<Node<'a>> {
        let mut items = Vec::new();
        while !self.is_done() {
            let mut item = self.sequence();
            if self.is_separator(self.at) && self.text(self.at) != "," {
                self.at += 1;
                item = Term::of(Form::Pair, vec![item, self.sequence()]);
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
        self.kind(index) == Some(PieceKind::Mark)
            && matches!(self.text(index), "," | ":" | "=" | "=>")
    }

    fn starts_comprehension(&self) -> bool {
        self.tokens.table.blocks == BlockStyle::Indentation && self.means(self.at, Meaning::For)
    }

    /// `item for name in items if condition`
    fn comprehension(&mut self, item: Node<'a>) -> Node<'a> {
        let mut clauses = Vec::new();
        while self.meanings(self.at).has_any(&[Meaning::For, Meaning::If]) {
            let joint = self.outermost(self.at..self.end).find(|&at| self.means(at, Meaning::In));
            let joint = joint.filter(|_| self.means(self.at, Meaning::For));
            let pattern = joint.map(|joint| self.target(self.at + 1..joint));
            self.at = joint.unwrap_or(self.at) + 1;
            clauses.push((pattern, self.expression(Precedence::Choice)));
        }
        clauses.into_iter().rev().fold(item, |inner, clause| match clause {
            (Some(pattern), items) => Term::of(Form::Comprehension, vec![pattern, items, inner]),
            (None, condition) => Term::of(Form::If, vec![condition, inner]),
        })
    }

    /// The expressions up to the next separator. Several in a row, as in a cast, are one node.
    pub fn sequence(&mut self) -> Node<'a> {
        let mut parts = Vec::new();
        while !self.is_done() && !self.is_separator(self.at) && !self.starts_comprehension() {
            parts.push(self.expression(Precedence::Lowest));
        }
        if parts.len() > 1 && parts.iter().all(|part| matches!(part.form, Form::Text)) {
            return Term::string(parts.iter().map(|part| &*part.text).collect::<String>());
        }
        if parts.len() == 1 { parts.remove(0) } else { Term::of(Form::Other, parts) }
    }

    /// An expression whose operators bind more tightly than `floor`.
    pub fn expression(&mut self, floor: Precedence) -> Node<'a> {
        if self.is_too_deep() {
            self.at = self.end;
            return Term::leaf(Form::Other);
        }
        self.nesting += 1;
        let mut left = self.operand();
        while let Some(precedence) = self.operator().filter(|&precedence| precedence > floor) {
            left = self.operation(left, precedence);
        }
        self.nesting -= 1;
        left
    }

    fn operator(&self) -> Option<Precedence> {
        use Meaning::*;
        let meanings = self.meanings(self.at);
        let is_infix_call = self.has(SyntaxTrait::LambdaBraces) && !self.has(SyntaxTrait::Commands);
        Some(match self.text(self.at) {
            _ if !matches!(self.kind(self.at)?, PieceKind::Mark | PieceKind::Word) => return None,
            "?" => Precedence::Choice,
            "!=" | "!==" | "<" | ">" | "<=" | ">=" | "=~" => Precedence::Comparison,
            ".." | "..=" | "..<" => Precedence::Range,
            "+" | "-" | "|" | "^" | "&" | "<<" | "??" | "." => Precedence::Sum,
            "*" | "/" | "//" | "%" | "**" => Precedence::Product,
            _ if meanings.has(If) && self.tokens.table.blocks == BlockStyle::Indentation => {
                Precedence::Choice
            }
            _ if meanings.has(Or) => Precedence::Or,
            _ if meanings.has(And) => Precedence::And,
            _ if meanings.has_any(&[Equals, Within, InstanceOf]) => Precedence::Comparison,
            _ if meanings.has(Not) && self.means(self.at + 1, Within) => Precedence::Comparison,
            _ if meanings.has(Cast) => Precedence::Product,
            _ if is_infix_call && meanings.has_any(&[Assert, ListOf]) => Precedence::Choice,
            _ => return None,
        })
    }

    fn operation(&mut self, left: Node<'a>, precedence: Precedence) -> Node<'a> {
        // `not in` and `is not`.
        let mut is_negated = self.means(self.at, Meaning::Not);
        let operator = self.at + usize::from(is_negated);
        self.at = operator + 1;
        if self.is_word(operator)
            && self.is_word(self.at)
            && self.means(self.at, Meaning::Not)
            && precedence == Precedence::Comparison
        {
            (is_negated, self.at) = (true, self.at + 1);
        }
        let right = self.expression(precedence);
        let meanings = self.meanings(operator);
        let operation = match self.text(operator) {
            "?" => self.choice(left, right),
            "!=" | "!==" => {
                let equals = Term::new(Form::Binary, "==", vec![left, right]);
                Term::not(Arc::new(equals.meaning(self.tokens.table.meanings("=="))))
            }
            _ if meanings.has(Meaning::If) => self.choice(right, left),
            _ if meanings.has(Meaning::Cast) => left,
            _ if meanings.has(Meaning::ListOf) => Term::of(Form::List, vec![left, right]),
            _ if precedence == Precedence::Choice => {
                Term::of(Form::Call, vec![self.named(Form::Member, operator, vec![left]), right])
            }
            _ => self.named(Form::Binary, operator, vec![left, right]),
        };
        if is_negated { Term::not(operation) } else { operation }
    }

    fn choice(&mut self, condition: Node<'a>, chosen: Node<'a>) -> Node<'a> {
        let mut parts = vec![condition, chosen];
        if self.text(self.at) == ":" || self.means(self.at, Meaning::Else) {
            self.at += 1;
            parts.push(self.expression(Precedence::Lowest));
        }
        Term::of(Form::If, parts)
    }
}
