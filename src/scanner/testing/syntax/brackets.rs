//! What stands in brackets within an expression: lists, records, indices and blocks.

use std::ops::Range;

use super::expr::{Expr, ExprKind, ExprRef};
use super::parser::TestParser;
use super::tokens::TokenSort;
use crate::scanner::testing::table::{BlockStyle, Meaning, SyntaxTrait};

impl<'a> TestParser<'a> {
    pub fn list(&self, opener: usize, name: &'a str) -> ExprRef<'a> {
        let mut items = self.part(self.inside(opener)).items();
        if matches!(&items[..], [only] if matches!(only.form, ExprKind::Comprehension)) {
            return items.remove(0);
        }
        // `{ total }` is `{ total: total }`.
        if self.has_object_literals() && self.opens(opener, b'{') {
            let short = items.iter_mut().filter(|it| it.is_name());
            short.for_each(|it| *it = Expr::of(ExprKind::Pair, vec![it.clone(), it.clone()]));
        }
        Expr::new(ExprKind::List, name, items).at(self.position(opener))
    }

    pub fn holds_statements(&self, opener: usize) -> bool {
        let inside = self.inside(opener);
        let is_map = || matches!(self.text(inside.start + 1), ":" | "=>") || inside.is_empty();
        match self.tokens.table.blocks {
            BlockStyle::Indentation => false,
            BlockStyle::Keywords => self.text(opener) != "{" || !is_map(),
            BlockStyle::Braces if self.has(SyntaxTrait::LambdaBraces) => true,
            BlockStyle::Braces => {
                let shows_code = |at| self.text(at) == ";" || self.declares_function(at);
                !self.has(SyntaxTrait::EndsAtLine) && self.outermost(inside).any(shows_code)
            }
        }
    }

    fn has_object_literals(&self) -> bool {
        self.has(SyntaxTrait::BareMethods) && self.has(SyntaxTrait::EndsAtLine)
    }

    fn declares_function(&self, index: usize) -> bool {
        self.is_word(index + 1) && self.means(index, Meaning::Function)
    }

    pub fn index(&self, object: &ExprRef<'a>, inside: Range<usize>) -> ExprRef<'a> {
        let end = |range: Range<usize>| match range.is_empty() {
            true => Expr::leaf(ExprKind::Null),
            false => self.part(range).values(),
        };
        let colon = self.find(inside.clone(), ":").filter(|_| !self.has(SyntaxTrait::Commands));
        let parts = match colon.or_else(|| self.find(inside.clone(), "..")) {
            Some(at) => vec![object.clone(), end(inside.start..at), end(at + 1..inside.end)],
            None if inside.is_empty() => return object.clone(),
            // `rows[::2]` has some of them, and `rows[::-1]` all.
            None if self.text(inside.start) == "::"
                && self.kind(inside.start + 1) == Some(TokenSort::Number) =>
            {
                vec![object.clone(), Expr::leaf(ExprKind::Other), end(inside.start + 1..inside.end)]
            }
            None => vec![object.clone(), end(inside)],
        };
        // `it["skip"](...)`
        if let [_, key] = &parts[..]
            && key.is_text()
            && let meanings = self.tokens.table.meanings(&key.text)
            && meanings.has_any(&[Meaning::Skip, Meaning::Only])
            && object.meanings.has_any(&[Meaning::TestBlock, Meaning::SuiteBlock])
        {
            let member = Expr::new(ExprKind::Member, key.text.clone(), vec![object.clone()]);
            return member.meaning(meanings).at(key.position);
        }
        Expr::of(ExprKind::Index, parts)
    }

    /// A block that is a last argument, or the fields of a record: `Point { x: 1 }`.
    pub fn braces_after(&self, node: &ExprRef<'a>) -> ExprRef<'a> {
        let is_block = self.holds_statements(self.at) || self.has(SyntaxTrait::LambdaBraces);
        match node.call() {
            // `{ total(cart) { ... } }` is `{ total: (cart) => { ... } }`.
            Some((name, _))
                if self.has_object_literals()
                    && name.is_name()
                    && let Some(opener) = self.opener_before(b'(') =>
            {
                let form = self.function_form(self.inside(opener), self.inside(self.at));
                let method = Expr::new(form, "", Vec::new()).at(name.position);
                Expr::of(ExprKind::Pair, vec![name.clone(), method])
            }
            Some(_) => {
                node.with_parts([node.parts.clone(), vec![self.block_function(self.at)]].concat())
            }
            None if is_block => {
                Expr::of(ExprKind::Call, vec![node.clone(), self.block_function(self.at)])
            }
            None if node.is_list() && self.has(SyntaxTrait::NameFirst) => self.struct_rows(),
            None => self.list(self.at, self.text(self.at - 1)),
        }
    }

    /// The partner of the bracket that closes right before the cursor.
    fn opener_before(&self, bracket: u8) -> Option<usize> {
        let closer =
            self.at.checked_sub(1).filter(|&at| self.kind(at) == Some(TokenSort::Close))?;
        let mut earlier = (0..closer).rev();
        earlier.find(|&at| self.after(at) == self.at).filter(|&at| self.opens(at, bracket))
    }

    /// The rows of `[]struct{ year int; want bool }{{2024, true}}`, with the names of their fields.
    fn struct_rows(&self) -> ExprRef<'a> {
        let rows = self.list(self.at, "");
        let Some(opener) = self.opener_before(b'{') else { return rows };
        let is_field =
            |&at: &usize| self.starts_line(at) || matches!(self.text(at - 1), "{" | ";" | ",");
        let fields: Vec<_> = self.outermost(self.inside(opener)).filter(is_field).collect();
        let name = |(&field, value): (&usize, &ExprRef<'a>)| {
            Expr::of(
                ExprKind::Pair,
                vec![self.named(ExprKind::Name, field, Vec::new()), value.clone()],
            )
        };
        let named = |row: &ExprRef<'a>| match row.parts.iter().any(|part| part.pair().is_some()) {
            false if row.is_list() && row.parts.len() == fields.len() => {
                row.with_parts(fields.iter().zip(&row.parts).map(name).collect())
            }
            _ => row.clone(),
        };
        rows.with_parts(rows.parts.iter().map(named).collect())
    }
}
