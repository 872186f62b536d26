//! Literals, names, calls and anonymous functions.

use super::expr::{Expr, ExprKind, ExprRef, GENERATOR};
use super::expressions::BindingPower;
use super::parser::TestParser;
use super::tokens::{IMPLIED_BLOCK, TokenSort};
use crate::scanner::testing::table::{BlockStyle, Meaning, Meanings, SyntaxTrait};

impl<'a> TestParser<'a> {
    pub fn operand(&mut self) -> ExprRef<'a> {
        while self.means(self.at, Meaning::Modifier) && self.is_before_operand() {
            self.at += 1;
        }
        if self.is_done() {
            return Expr::leaf(ExprKind::Other);
        }
        if let Some(function) = self.anonymous_function() {
            return self.postfix(function);
        }
        let start = self.at;
        let meanings = self.meanings(start);
        if self.tokens.table.blocks != BlockStyle::Indentation && self.starts_compound(start) {
            return self.compound().unwrap_or_else(|| Expr::leaf(ExprKind::Other));
        }
        if meanings.has(Meaning::Prefix) && self.is_before_operand() {
            self.at += 1;
            let operator = self.named(ExprKind::Name, start, Vec::new());
            return Expr::of(
                ExprKind::Call,
                vec![operator, self.expression(BindingPower::Product)],
            );
        }
        let prefix = match self.text(start) {
            _ if meanings.has(Meaning::Not) => Some(ExprKind::Not),
            _ if meanings.has(Meaning::Spread) => Some(ExprKind::Spread),
            "&" => Some(ExprKind::Reference),
            "-" | "+" | "*" => Some(ExprKind::Other),
            _ => None,
        };
        let Some(form) = prefix else {
            let primary = self.primary();
            return self.postfix(primary);
        };
        self.at += 1;
        // `not a == b` negates the comparison, and `!a == b` does not.
        let operand = self.expression(if self.is_word(start) {
            BindingPower::And
        } else {
            BindingPower::Product
        });
        match (self.text(start), operand.number()) {
            ("-", Some(number)) => Expr::leaf(ExprKind::Number(0.0 - number)),
            ("+" | "*", _) if matches!(form, ExprKind::Other) => operand,
            _ => Expr::of(form, vec![operand]),
        }
    }

    fn is_before_operand(&self) -> bool {
        let next = self.at + 1;
        self.is_word(next) || matches!(self.text(next), "(" | "[" | "{" | "|" | "||" | "\\" | "&")
    }

    fn primary(&mut self) -> ExprRef<'a> {
        let start = self.at;
        self.at = self.after(start);
        let (meanings, text) = (self.meanings(start), self.text(start));
        let literal = |form, text| Expr::new(form, text, Vec::new()).at(self.position(start));
        match self.kind(start) {
            Some(TokenSort::Number) => {
                literal(number(text).map_or(ExprKind::Text, ExprKind::Number), text)
            }
            Some(TokenSort::Text) => literal(ExprKind::Text, unquoted(text)),
            Some(TokenSort::Template) => literal(ExprKind::Template, unquoted(text)),
            Some(TokenSort::Word) if meanings.has(Meaning::Null) => literal(ExprKind::Null, ""),
            Some(TokenSort::Word) if meanings.has_any(&[Meaning::True, Meaning::False]) => {
                literal(ExprKind::Bool(meanings.has(Meaning::True)), "")
            }
            Some(TokenSort::Word) => self.named(ExprKind::Name, start, Vec::new()),
            Some(TokenSort::Open(b'(')) => match self.part(self.inside(start)).values() {
                inner if matches!(inner.form, ExprKind::Comprehension) => {
                    Expr::new(ExprKind::Comprehension, GENERATOR, inner.parts.clone())
                        .at(inner.position)
                }
                inner => inner,
            },
            // The type in `[]int{1, 2}`.
            Some(TokenSort::Open(b'[')) if self.is_before_type() => {
                self.at += usize::from(self.text(self.at) == "*");
                self.expression(BindingPower::Product)
            }
            Some(TokenSort::Open(b'{' | IMPLIED_BLOCK)) if self.holds_statements(start) => {
                // In `let total = { ... };` the block runs at once, and after `async` it does not.
                let is_deferred =
                    self.tokens.meanings(start.wrapping_sub(1)).has(Meaning::Deferred);
                match self.has(SyntaxTrait::BlockValues) && !is_deferred {
                    true => self.part(self.inside(start)).block(),
                    false => self.block_function(start),
                }
            }
            Some(TokenSort::Open(_)) => self.list(start, ""),
            // Ruby's `@field`, Swift's `.member` and C++'s `::name`.
            _ if self.is_word(self.at)
                && self.touches_previous(self.at)
                && matches!(text, "." | "@" | "::") =>
            {
                self.at += 1;
                self.named(ExprKind::Name, start + 1, Vec::new())
            }
            _ => self.named(ExprKind::Other, start, Vec::new()),
        }
    }

    fn is_before_type(&self) -> bool {
        self.has(SyntaxTrait::NameFirst)
            && self.touches_previous(self.at)
            && (self.is_word(self.at) || matches!(self.text(self.at), "*" | "["))
    }

    fn postfix(&mut self, mut node: ExprRef<'a>) -> ExprRef<'a> {
        while let Some(longer) = self.suffix(&node) {
            node = longer;
        }
        node
    }

    fn suffix(&mut self, node: &ExprRef<'a>) -> Option<ExprRef<'a>> {
        let start = self.at;
        let is_named = matches!(node.form, ExprKind::Name | ExprKind::Member);
        let call = |mut parts: Vec<ExprRef<'a>>| {
            parts.insert(0, node.clone());
            Expr::of(ExprKind::Call, parts)
        };
        let (end, longer) = match self.kind(start)? {
            TokenSort::Open(b'(')
                if self.touches_previous(start) || !self.has(SyntaxTrait::Commands) =>
            {
                (self.after(start), call(self.part(self.inside(start)).items()))
            }
            TokenSort::Open(b'[') if self.touches_previous(start) => {
                self.at = self.after(start);
                // The type in `map[string]int{`.
                if self.is_before_type() && self.is_word(self.at) {
                    return Some(self.primary());
                }
                (self.at, self.index(node, self.inside(start)))
            }
            TokenSort::Open(b'{') if self.tokens.table.blocks != BlockStyle::Indentation => {
                (self.after(start), self.braces_after(node))
            }
            TokenSort::Mark if self.means(start, Meaning::Access) => {
                match self.after_type_arguments(start + 1) {
                    Some(end) => (end, node.clone()),
                    None if self.is_word(start + 1)
                        || self.kind(start + 1) == Some(TokenSort::Number) =>
                    {
                        let member =
                            Expr::new(ExprKind::Member, self.name(start + 1), vec![node.clone()]);
                        let mut meanings = self.meanings(start + 1);
                        if self.means(start, Meaning::Perhaps) {
                            meanings = meanings.and(Meanings::of(Meaning::Perhaps));
                        }
                        (start + 2, member.meaning(meanings).at(self.position(start + 1)))
                    }
                    None => (start + 1, node.clone()),
                }
            }
            TokenSort::Mark if self.touches_previous(start) => match self.text(start) {
                // A macro's arguments, in any brackets.
                "!" if is_named && self.opens_macro_arguments(start + 1) => {
                    (self.after(start + 1), call(self.part(self.inside(start + 1)).items()))
                }
                "!" | "?" => (start + 1, node.clone()),
                "<" if is_named => (self.after_type_arguments(start)?, self.with_type(node)),
                _ => return None,
            },
            // A tagged template.
            TokenSort::Text | TokenSort::Template if is_named && self.touches_previous(start) => {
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

    fn opens_macro_arguments(&self, index: usize) -> bool {
        self.opens(index, b'[')
            || self.opens(index, b'{')
                && self.has(SyntaxTrait::MacroTests)
                && !self.holds_statements(index)
    }

    /// `Throws<Exception>` takes any error.
    fn with_type(&self, name: &ExprRef<'a>) -> ExprRef<'a> {
        let meanings = self.meanings(self.at + 1);
        match meanings.has(Meaning::AnyError) {
            true => Expr::clone(name).meaning(name.meanings.and(meanings)).at(name.position),
            false => name.clone(),
        }
    }

    /// What is left, split at spaces. A word with a `$` has a value that nobody knows here.
    pub fn words(&self) -> Vec<ExprRef<'a>> {
        let mut starts: Vec<_> =
            self.outermost(self.at..self.end).filter(|&at| !self.touches_previous(at)).collect();
        starts.push(self.end);
        let word = |ends: &[usize]| {
            // The body of `@test "title" {`.
            if self.opens(ends[0], b'{') && self.starts_line(ends[0] + 1) {
                return self.block_function(ends[0]);
            }
            let text = self.tokens.source(ends[0]..ends[1]).trim_matches(['"', '\'']);
            let form = if text.contains(['$', '`']) { ExprKind::Name } else { ExprKind::Text };
            Expr::new(form, text, Vec::new()).at(self.position(ends[0]))
        };
        starts.windows(2).map(word).collect()
    }

    fn starts_command_argument(&self, index: usize) -> bool {
        use Meaning::*;
        let is_prefix =
            matches!(self.text(index), "@" | "-" | "!") && self.touches_previous(index + 1);
        self.has(SyntaxTrait::Commands)
            && !self.touches_previous(index)
            && (self.kind(index) != Some(TokenSort::Mark) || is_prefix)
            && !self.meanings(index).has_any(&[And, Or, If, Unless, Else, In])
    }
}

pub fn unquoted(literal: &str) -> &str {
    if let Some(pattern) = literal.strip_prefix('/').and_then(|it| it.strip_suffix('/')) {
        return pattern;
    }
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
pub fn number(text: &str) -> Option<f64> {
    if let Ok(whole) = text.parse::<u32>() {
        return Some(whole.into());
    }
    let digits = text.replace(['_', '\''], "").to_ascii_lowercase();
    if let Some(hex) = digits.strip_prefix("0x") {
        return u64::from_str_radix(hex.trim_end_matches(['u', 'l']), 16).ok().map(|it| it as f64);
    }
    let end = digits.find(['u', 'i', 'l', 'f', 'd', 'm', 'n']).unwrap_or(digits.len());
    digits[..end].parse().ok()
}
