//! Expressions are parsed as they are, but for their types. One that is valid and that the grammar
//! would reject, such as a macro with a type for an argument, is hidden whole.

use std::ops::Range;

use super::code::Sort;
use super::{Mender, RepairScope};

impl Mender<'_> {
    /// Returns whether the parser can be shown these pieces. If not, it has mended nothing.
    pub(super) fn expression(&mut self, pieces: Range<usize>) -> bool {
        let mend_all = |mender: &mut Self| {
            let mut at = pieces.start;
            while at < pieces.end {
                at = mender.step(at, pieces.start)?;
            }
            Some(at)
        };
        self.attempt(mend_all).is_some()
    }

    fn step(&mut self, at: usize, start: usize) -> Option<usize> {
        let code = self.code;
        Some(match code.text(at) {
            b"[" if code.opens_attribute(at) => self.hide(at..code.after(at)),
            b"[" => self.lambda(at).unwrap_or(at + 1),
            b"<" => code.after_template_arguments(at).map_or(at + 1, |end| self.hide(at..end)),
            b"template" | b"typename" => self.hide(at..at + 1),
            b"(" if at > start && code.has_odd_arguments(at) => self.hide_code(code.inside(at)),
            b"(" if code.guards_name(at) => {
                self.hide_around(at..code.after(at), code.inside(at));
                at + 1
            }
            b"throw" if at > start => return None,
            _ if code.joins_string(at) => self.hide_code(at..code.after_call(at)),
            _ if code.trips_grammar(at) => return None,
            _ => at + 1,
        })
    }

    /// Shows a lambda as `[] { body }`.
    fn lambda(&mut self, bracket: usize) -> Option<usize> {
        let code = self.code;
        let previous = bracket.wrapping_sub(1);
        let is_subscript = code.is_name(previous)
            || code.sort(previous) == Sort::Builtin
            || code.text(previous) == b"]";
        let header = Some(code.after(bracket)).filter(|_| !is_subscript)?;
        let brace = code.after_trailer(code.after_angles(header).unwrap_or(header))?;
        (code.text(brace) == b"{").then(|| {
            self.hide_list(code.inside(bracket));
            self.hide(header..brace);
            self.body(brace, RepairScope::Function)
        })
    }

    /// The initialiser or width at `start`, if there is one.
    pub(super) fn value(&mut self, start: usize) -> Option<usize> {
        let code = self.code;
        if !matches!(code.text(start), b"=" | b"{" | b":") {
            return Some(start);
        }
        let end = code.item_end(start)?;
        if code.text(start) == b":" || !self.expression(start..end) {
            self.hide_code(start..end);
        }
        Some(end)
    }

    /// Shows `Type name(a)` as `Type name{a}`, which cannot be taken for a function.
    pub(super) fn constructor_arguments(&mut self, parenthesis: usize) -> usize {
        let inside = self.code.inside(parenthesis);
        if self.code.has_odd_arguments(parenthesis) || !self.expression(inside.clone()) {
            self.hide_code(inside.clone());
        }
        self.show_as(parenthesis, b"{");
        self.show_as(inside.end, b"}");
        self.code.after(parenthesis)
    }

    pub(super) fn enumerators(&mut self, brace: usize) -> usize {
        let code = self.code;
        let inside = code.inside(brace);
        let has_macro = |at: usize| {
            code.is_name(at)
                && matches!(code.text(at - 1), b"{" | b",")
                && !matches!(code.text(at + 1), b"," | b"=" | b"}")
        };
        if code.outermost(inside.start).any(has_macro) || !self.expression(inside.clone()) {
            self.hide_code(inside);
        }
        code.after(brace)
    }
}
