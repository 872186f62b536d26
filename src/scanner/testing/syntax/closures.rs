//! Anonymous functions.

use super::expr::{Expr, ExprRef};
use super::parser::TestParser;
use crate::scanner::testing::table::{BlockStyle, Meaning, SyntaxTrait};
use std::ops::Range;

impl<'a> TestParser<'a> {
    /// `{ item -> ... }`, `do |item| ... end`, or a plain block.
    pub fn block_function(&self, opener: usize) -> ExprRef<'a> {
        let Range { start, end } = self.inside(opener);
        let (mut parameters, mut body) = (0..0, start..end);
        if self.text(start) == "|"
            && let Some(bar) = self.find(start + 1..end, "|")
        {
            (parameters, body) = (start + 1..bar, bar + 1..end);
        } else if self.has(SyntaxTrait::LambdaBraces) {
            let is_parameter = |at: usize| {
                (self.is_word(at) && !self.starts_compound(at)
                    || matches!(self.text(at), "," | ":" | "("))
                    && (at == start || !self.starts_line(at))
            };
            let is_past = |&at: &usize| self.means(at, Meaning::Arrow) || !is_parameter(at);
            let arrow = self.outermost(start..end).find(is_past);
            if let Some(arrow) = arrow.filter(|&at| self.means(at, Meaning::Arrow)) {
                (parameters, body) = (start..arrow, arrow + 1..end);
            }
        }
        Expr::new(self.function_form(parameters, body), "", Vec::new()).at(self.position(opener))
    }

    pub fn anonymous_function(&mut self) -> Option<ExprRef<'a>> {
        let start = self.at;
        let meanings = self.meanings(start);
        let (parameters, body) = if meanings.has(Meaning::Function) || self.is_capture_list(start) {
            let opener = self.outermost(start..self.end).take(4).find(|&at| self.opens(at, b'('));
            let body = self.function_body(self.after(opener.unwrap_or(start)))?;
            (opener.map_or(0..0, |opener| self.inside(opener)), body)
        } else if meanings.has(Meaning::Lambda) {
            let (parameters, end) = match self.text(start) {
                "||" => (0..0, start),
                "|" => self.find(start + 1..self.end, "|").map(|end| (start + 1..end, end))?,
                _ if self.tokens.table.blocks == BlockStyle::Indentation => {
                    self.find(start..self.end, ":").map(|end| (start + 1..end, end))?
                }
                _ => (self.inside(start + 1), self.find(start..self.end, "=>")?),
            };
            (parameters, self.arrow_body(end + 1))
        } else {
            let arrow = self.after_result_type(start).unwrap_or(self.after(start));
            if !self.means(arrow, Meaning::Arrow) || self.has(SyntaxTrait::LambdaBraces) {
                return None;
            }
            let parameters =
                if self.opens(start, b'(') { self.inside(start) } else { start..arrow };
            (parameters, self.arrow_body(arrow + 1))
        };
        Some(
            Expr::new(self.function_form(parameters, body), "", Vec::new())
                .at(self.position(start)),
        )
    }

    /// The index past the type in `(total: number): Promise<void> =>`. In `a ? (b) : c` it is none.
    fn after_result_type(&self, opener: usize) -> Option<usize> {
        let colon = self.after(opener);
        let has_type = self.opens(opener, b'(')
            && self.text(colon) == ":"
            && self.tokens.text(opener.wrapping_sub(1)) != "?";
        let mut at = has_type.then_some(colon + 1)?;
        while self.is_word(at) || matches!(self.text(at), "." | "|" | "[" | "{" | "<") {
            at = self.after_type_arguments(at).unwrap_or(self.after(at));
        }
        Some(at)
    }

    /// C++ starts a function with `[&](int n) {`.
    fn is_capture_list(&self, index: usize) -> bool {
        self.opens(index, b'[')
            && self.has(SyntaxTrait::BareMethods)
            && matches!(self.text(self.after(index)), "(" | "{")
    }

    fn arrow_body(&mut self, start: usize) -> Range<usize> {
        if self.opens_block(start) {
            self.at = self.after(start);
            return self.inside(start);
        }
        self.at = self.find(start..self.end, ",").unwrap_or(self.end).max(start);
        start..self.at
    }
}
