//! Literals, names, calls and anonymous functions.

use std::ops::Range;

use super::expressions::Precedence;
use super::parser::Parser;
use super::term::{Form, Node, Term};
use super::tokens::{IMPLIED_BLOCK, PieceKind};
use crate::scanner::testing::table::{BlockStyle, Meaning, SyntaxTrait};

impl<'a> Parser<'a> {
    pub fn operand(&mut self) -> Node<'a> {
        while self.means(self.at, Meaning::Modifier) && self.is_before_operand() {
            self.at += 1;
        }
        if self.is_done() {
            return Term::leaf(Form::Other);
        }
        if let Some(function) = self.anonymous_function() {
            return self.postfix(function);
        }
        let start = self.at;
        let meanings = self.meanings(start);
        if self.tokens.table.blocks != BlockStyle::Indentation && self.starts_compound(start) {
            return self.compound().unwrap_or_else(|| Term::leaf(Form::Other));
        }
        let prefix = match self.text(start) {
            _ if meanings.has(Meaning::Not) => Some(Form::Not),
            _ if meanings.has(Meaning::Spread) => Some(Form::Spread),
            "&" => Some(Form::Reference),
            "-" | "+" | "*" => Some(Form::Other),
            _ => None,
        };
        let Some(form) = prefix else {
            let primary = self.primary();
            return self.postfix(primary);
        };
        self.at += 1;
        // `not a == b` negates the comparison, and `!a == b` does not.
        let operand = self.expression(if self.is_word(start) {
            Precedence::And
        } else {
            Precedence::Product
        });
        match (self.text(start), operand.number()) {
            ("-", Some(number)) => Term::leaf(Form::Number(0.0 - number)),
            ("+" | "*", _) if matches!(form, Form::Other) => operand,
            _ => Term::of(form, vec![operand]),
        }
    }

    fn is_before_operand(&self) -> bool {
        let next = self.at + 1;
        self.is_word(next) || matches!(self.text(next), "(" | "[" | "{" | "|" | "||" | "\\" | "&")
    }

    fn primary(&mut self) -> Node<'a> {
        let start = self.at;
        self.at = self.after(start);
        let (meanings, text) = (self.meanings(start), self.text(start));
        let literal = |form, text| Term::new(form, text, Vec::new()).at(self.position(start));
        match self.kind(start) {
            Some(PieceKind::Number) => literal(number(text).map_or(Form::Text, Form::Number), text),
            Some(PieceKind::Text) => literal(Form::Text, unquoted(text)),
            Some(PieceKind::Template) => literal(Form::Template, unquoted(text)),
            Some(PieceKind::Word) if meanings.has(Meaning::Null) => literal(Form::Null, ""),
            Some(PieceKind::Word) if meanings.has_any(&[Meaning::True, Meaning::False]) => {
                literal(Form::Bool(meanings.has(Meaning::True)), "")
            }
            Some(PieceKind::Word) => self.named(Form::Name, start, Vec::new()),
            Some(PieceKind::Open(b'(')) => self.part(self.inside(start)).values(),
            // The type in `[]int{1, 2}`.
            Some(PieceKind::Open(b'[')) if self.is_before_type() => {
                self.at += usize::from(self.text(self.at) == "*");
                self.expression(Precedence::Product)
            }
            Some(PieceKind::Open(b'{' | IMPLIED_BLOCK)) if self.holds_statements(start) => {
                self.block_function(start)
            }
            Some(PieceKind::Open(_)) => self.list(start, ""),
            // Ruby's `@field` and Swift's `.member`.
            _ if self.is_word(self.at)
                && self.touches_previous(self.at)
                && matches!(text, "." | "@") =>
            {
                self.at += 1;
                self.named(Form::Name, start + 1, Vec::new())
            }
            _ => self.named(Form::Other, start, Vec::new()),
        }
    }

    fn is_before_type(&self) -> bool {
        self.has(SyntaxTrait::NameFirst)
            && self.touches_previous(self.at)
            && (self.is_word(self.at) || matches!(self.text(self.at), "*" | "["))
    }

    fn list(&self, opener: usize, name: &'a str) -> Node<'a> {
        let mut items = self.part(self.inside(opener)).items();
        if matches!(&items[..], [only] if matches!(only.form, Form::Comprehension)) {
            return items.remove(0);
        }
        Term::new(Form::List, name, items).at(self.position(opener))
    }

    fn holds_statements(&self, opener: usize) -> bool {
        let inside = self.inside(opener);
        let is_map = || matches!(self.text(inside.start + 1), ":" | "=>") || inside.is_empty();
        match self.tokens.table.blocks {
            BlockStyle::Indentation => false,
            BlockStyle::Keywords => self.text(opener) != "{" || !is_map(),
            BlockStyle::Braces if self.has(SyntaxTrait::LambdaBraces) => true,
            BlockStyle::Braces => {
                !self.has(SyntaxTrait::EndsAtLine) && self.find(inside, ";").is_some()
            }
        }
    }

    /// `{ item -> ... }`, `do |item| ... end`, or a plain block.
    fn block_function(&self, opener: usize) -> Node<'a> {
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
        Term::new(self.function_form(parameters, body), "", Vec::new()).at(self.position(opener))
    }

    fn anonymous_function(&mut self) -> Option<Node<'a>> {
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
            let arrow = self.after(start);
            if !self.means(arrow, Meaning::Arrow) || self.has(SyntaxTrait::LambdaBraces) {
                return None;
            }
            let parameters =
                if self.opens(start, b'(') { self.inside(start) } else { start..arrow };
            (parameters, self.arrow_body(arrow + 1))
        };
        Some(
            Term::new(self.function_form(parameters, body), "", Vec::new())
                .at(self.position(start)),
        )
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

    fn postfix(&mut self, mut node: Node<'a>) -> Node<'a> {
        while let Some(longer) = self.suffix(&node) {
            node = longer;
        }
        node
    }

    fn suffix(&mut self, node: &Node<'a>) -> Option<Node<'a>> {
        let start = self.at;
        let is_named = matches!(node.form, Form::Name | Form::Member);
        let call = |arguments: Vec<Node<'a>>| {
            Term::of(Form::Call, [vec![node.clone()], arguments].concat())
        };
        let (end, longer) = match self.kind(start)? {
            PieceKind::Open(b'(')
                if self.touches_previous(start) || !self.has(SyntaxTrait::Commands) =>
            {
                (self.after(start), call(self.part(self.inside(start)).items()))
            }
            PieceKind::Open(b'[') if self.touches_previous(start) => {
                self.at = self.after(start);
                // The type in `map[string]int{`.
                if self.is_before_type() && self.is_word(self.at) {
                    return Some(self.primary());
                }
                (self.at, self.index(node, self.inside(start)))
            }
            PieceKind::Open(b'{') if self.tokens.table.blocks != BlockStyle::Indentation => {
                (self.after(start), self.braces_after(node))
            }
            PieceKind::Mark if self.means(start, Meaning::Access) => {
                match self.after_type_arguments(start + 1) {
                    Some(end) => (end, node.clone()),
                    None if self.is_word(start + 1)
                        || self.kind(start + 1) == Some(PieceKind::Number) =>
                    {
                        (start + 2, self.named(Form::Member, start + 1, vec![node.clone()]))
                    }
                    None => (start + 1, node.clone()),
                }
            }
            PieceKind::Mark if self.touches_previous(start) => match self.text(start) {
                // A macro's arguments, in any brackets.
                "!" if is_named && self.opens(start + 1, b'[') => {
                    (self.after(start + 1), call(self.part(self.inside(start + 1)).items()))
                }
                "!" | "?" => (start + 1, node.clone()),
                "<" if is_named => (self.after_type_arguments(start)?, node.clone()),
                _ => return None,
            },
            // A tagged template.
            PieceKind::Text | PieceKind::Template if is_named && self.touches_previous(start) => {
                (start + 1, call(vec![self.primary()]))
            }
            _ if is_named
                && self.has(SyntaxTrait::WordArguments)
                && !self.touches_previous(start) =>
            {
                (self.end, call(self.words()))
            }
            _ if is_named && self.starts_command_argument(start) => {
                let is_block = |&at: &usize| self.opens(at, b'{') && self.text(at) != "{";
                let end = self.outermost(start..self.end).find(is_block).unwrap_or(self.end);
                (end, call(self.part(start..end).items()))
            }
            _ => return None,
        };
        self.at = end;
        Some(longer)
    }

    /// What is left, split at spaces. A word with a `$` has a value that nobody knows here.
    fn words(&self) -> Vec<Node<'a>> {
        let mut starts: Vec<_> =
            self.outermost(self.at..self.end).filter(|&at| !self.touches_previous(at)).collect();
        starts.push(self.end);
        let word = |ends: &[usize]| {
            let text = self.tokens.source(ends[0]..ends[1]).trim_matches(['"', '\'']);
            let form = if text.contains(['$', '`']) { Form::Name } else { Form::Text };
            Term::new(form, text, Vec::new()).at(self.position(ends[0]))
        };
        starts.windows(2).map(word).collect()
    }

    fn starts_command_argument(&self, index: usize) -> bool {
        use Meaning::*;
        let is_prefix =
            matches!(self.text(index), "@" | "-" | "!") && self.touches_previous(index + 1);
        self.has(SyntaxTrait::Commands)
            && !self.touches_previous(index)
            && (self.kind(index) != Some(PieceKind::Mark) || is_prefix)
            && !self.meanings(index).has_any(&[And, Or, If, Unless, Else, In])
    }

    fn index(&self, object: &Node<'a>, inside: Range<usize>) -> Node<'a> {
        let end = |range: Range<usize>| match range.is_empty() {
            true => Term::leaf(Form::Null),
            false => self.part(range).values(),
        };
        let colon = self.find(inside.clone(), ":").filter(|_| !self.has(SyntaxTrait::Commands));
        let parts = match colon.or_else(|| self.find(inside.clone(), "..")) {
            Some(at) => vec![object.clone(), end(inside.start..at), end(at + 1..inside.end)],
            None if inside.is_empty() => return object.clone(),
            None => vec![object.clone(), end(inside)],
        };
        Term::of(Form::Index, parts)
    }

    /// A block that is a last argument, or the fields of a record: `Point { x: 1 }`.
    fn braces_after(&self, node: &Node<'a>) -> Node<'a> {
        let is_block = self.holds_statements(self.at) || self.has(SyntaxTrait::LambdaBraces);
        match node.call() {
            Some(_) => {
                node.with_parts([node.parts.clone(), vec![self.block_function(self.at)]].concat())
            }
            None if is_block => {
                Term::of(Form::Call, vec![node.clone(), self.block_function(self.at)])
            }
            None if node.is_list() && self.has(SyntaxTrait::NameFirst) => self.struct_rows(),
            None => self.list(self.at, self.text(self.at - 1)),
        }
    }

    /// The rows of `[]struct{ year int; want bool }{{2024, true}}`, with the names of their fields.
    fn struct_rows(&self) -> Node<'a> {
        let rows = self.list(self.at, "");
        let Some(opener) =
            (0..self.at).rev().find(|&at| self.after(at) == self.at && self.opens(at, b'{'))
        else {
            return rows;
        };
        let is_field =
            |&at: &usize| self.starts_line(at) || matches!(self.text(at - 1), "{" | ";" | ",");
        let fields: Vec<_> = self.outermost(self.inside(opener)).filter(is_field).collect();
        let name = |(&field, value): (&usize, &Node<'a>)| {
            Term::of(Form::Pair, vec![self.named(Form::Name, field, Vec::new()), value.clone()])
        };
        let named = |row: &Node<'a>| match row.parts.iter().any(|part| part.pair().is_some()) {
            false if row.is_list() && row.parts.len() == fields.len() => {
                row.with_parts(fields.iter().zip(&row.parts).map(name).collect())
            }
            _ => row.clone(),
        };
        rows.with_parts(rows.parts.iter().map(named).collect())
    }
}

fn unquoted(literal: &str) -> &str {
    let Some(start) = literal.find(['"', '\'', '`']) else {
        return literal.trim_start_matches(':');
    };
    let (prefix, quoted) = literal.split_at(start);
    let quoted = if prefix.ends_with('#') { quoted.trim_end_matches('#') } else { quoted };
    let is_triple =
        quoted.len() >= 6 && (quoted.starts_with("\"\"\"") || quoted.starts_with("'''"));
    let width = if is_triple { 3 } else { 1 };
    quoted.get(width..quoted.len().saturating_sub(width)).unwrap_or(literal)
}

/// `1_000u32` and `1000.0` are the same number.
fn number(text: &str) -> Option<f64> {
    let digits = text.replace(['_', '\''], "").to_ascii_lowercase();
    if let Some(hex) = digits.strip_prefix("0x") {
        return u64::from_str_radix(hex.trim_end_matches(['u', 'l']), 16).ok().map(|it| it as f64);
    }
    let end = digits.find(['u', 'i', 'l', 'f', 'd', 'm', 'n']).unwrap_or(digits.len());
    digits[..end].parse().ok()
}
