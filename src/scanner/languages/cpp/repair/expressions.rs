//! Expressions are parsed as they are, but for their types. One that the grammar would reject
//! although it is valid, such as a macro with a type for an argument, is hidden whole.

use std::ops::Range;

use super::code::{Code, Sort};
use super::{Mender, Scope};

impl Mender<'_> {
    /// Returns whether the parser can be shown these pieces. If not, it has mended nothing.
    pub(super) fn expression(&mut self, pieces: Range<usize>) -> bool {
        self.attempt(|mender| {
            let mut at = pieces.start;
            while at < pieces.end {
                at = mender.step(at, pieces.start)?;
            }
            Some(())
        })
        .is_some()
    }

    fn step(&mut self, at: usize, start: usize) -> Option<usize> {
        let code = self.code;
        let previous = at.wrapping_sub(1);
        match (code.sort(at), code.text(at)) {
            (Sort::Directive, _) => None,
            _ if code.opens_attribute(at) => Some(self.hide(at..code.after(at))),
            (_, b"[") => Some(self.lambda(at).unwrap_or(at + 1)),
            (_, b"<") => Some(
                code.after_template_arguments(at)
                    .map_or(at + 1, |end| self.hide(at..end)),
            ),
            (Sort::Name | Sort::Macro, _) if code.joins_string(at) => {
                Some(self.hide_code(at..code.after_call(at)))
            }
            (_, b"template" | b"typename") => Some(self.hide(at..at + 1)),
            (_, b"(") if at > start && code.is_name(previous) && code.has_odd_arguments(at) => {
                Some(self.hide_code(code.inside(at)))
            }
            (_, b"(") if code.guards_name(at) => {
                let closer = code.inside(at).end;
                self.hide(at..at + 1);
                self.hide(closer..closer + 1);
                Some(at + 1)
            }
            _ => (!code.trips_grammar(at, start)).then_some(at + 1),
        }
    }

    /// Shows a lambda as `[] { body }`.
    fn lambda(&mut self, bracket: usize) -> Option<usize> {
        let code = self.code;
        if code.ends_operand(bracket.wrapping_sub(1)) {
            return None;
        }
        let header = code.after(bracket);
        let brace = code.after_trailer(code.after_angles(header).unwrap_or(header))?;
        (code.text(brace) == b"{").then(|| {
            self.hide_list(code.inside(bracket));
            self.hide(header..brace);
            self.body(brace, Scope::Function)
        })
    }

    /// The initialiser or width at `start`, if there is one.
    pub(super) fn value(&mut self, start: usize) -> Option<usize> {
        let code = self.code;
        if !matches!(code.text(start), b"=" | b"{" | b":") {
            return Some(start);
        }
        let step = |&at: &usize| {
            Some(
                code.after_template_arguments(at)
                    .unwrap_or_else(|| code.after(at)),
            )
        };
        let end = std::iter::successors(Some(start), step)
            .find(|&at| matches!(code.text(at), b"," | b";") || code.sort(at) == Sort::Close)?;
        if code.text(start) == b":" || !self.expression(start..end) {
            self.hide_code(start..end);
        }
        Some(end)
    }

    /// Shows `Type name(a)` as `Type name{a}`, which cannot be taken for a function.
    pub(super) fn constructor_arguments(&mut self, parenthesis: usize) -> Option<usize> {
        let code = self.code;
        let inside = code.inside(parenthesis);
        if code.text(inside.end) != b")" {
            return None;
        }
        if code.has_odd_arguments(parenthesis) || !self.expression(inside.clone()) {
            self.hide_code(inside.clone());
        }
        self.show_as(parenthesis, b"{");
        self.show_as(inside.end, b"}");
        Some(inside.end + 1)
    }

    /// Those of a constructor, from the colon on.
    pub(super) fn initialisers(&mut self, pieces: Range<usize>) {
        let has_macro = self.has_macro_item(pieces.start + 1..pieces.end);
        if has_macro || !self.expression(pieces.clone()) {
            self.hide_code(pieces);
        }
    }

    pub(super) fn enumerators(&mut self, brace: usize) {
        let code = self.code;
        let inside = code.inside(brace);
        let is_odd = |at: usize| {
            code.is_name(at)
                && matches!(code.text(at - 1), b"{" | b",")
                && !matches!(code.text(at + 1), b"," | b"=" | b"}")
        };
        if code.outermost(inside.start).any(is_odd) || !self.expression(inside.clone()) {
            self.hide_code(inside);
        }
    }

    fn has_macro_item(&self, list: Range<usize>) -> bool {
        let code = self.code;
        code.outermost(list.start)
            .take_while(|&at| at < list.end)
            .any(|at| {
                code.sort(at) == Sort::Macro
                    && !(code.sort(at + 1) == Sort::Open
                        && matches!(code.text(at - 1), b":" | b"," | b"::"))
            })
    }
}

impl Code<'_> {
    /// Where `<` may also compare, only what follows the `>` tells the two apart.
    fn after_template_arguments(&self, angle: usize) -> Option<usize> {
        let end = self
            .after_angles(angle)
            .filter(|_| self.is_name(angle.wrapping_sub(1)))?;
        let compares = || {
            self.outermost(angle).take_while(|&at| at < end).any(|at| {
                matches!(self.text(at), b"&&" | b"||" | b"?")
                    && !matches!(self.text(at + 1), b">" | b"," | b"...")
            })
        };
        match self.text(end) {
            b"::" | b"{" | b")" | b"}" | b"," | b";" | b"?" | b":" | b"&&" | b"||" | b"=="
            | b"!=" | b"..." => Some(end),
            b"(" => (!compares()).then_some(end),
            _ => None,
        }
    }

    /// Whether this is the macro of `"%" PRIu64`, and no prefix or suffix of the string.
    fn joins_string(&self, name: usize) -> bool {
        let is_apart = |first: usize| {
            self.bytes(first..first + 1).end < self.bytes(first + 1..first + 2).start
        };
        let is_string = |at| self.text(at).starts_with(b"\"");
        let end = self.after_call(name);
        if is_string(end) {
            is_apart(end - 1) || self.text(name).len() > "u8R".len()
        } else {
            is_string(name.wrapping_sub(1))
                && (is_apart(name - 1) || self.sort(name) == Sort::Macro)
        }
    }

    /// `(std::max)(a, b)` keeps a macro of Windows away, and is no cast.
    fn guards_name(&self, parenthesis: usize) -> bool {
        let end = self.after(parenthesis);
        self.text(end) == b"("
            && matches!(self.text(end.wrapping_sub(2)), b"min" | b"max")
            && self.text(end.wrapping_sub(3)) == b"::"
    }

    fn ends_operand(&self, at: usize) -> bool {
        self.is_name(at)
            || matches!(self.sort(at), Sort::Literal | Sort::Builtin)
            || matches!(self.text(at), b"]" | b"delete" | b"operator")
    }

    /// Whether a call's arguments are no expressions, which makes it a macro.
    fn has_odd_arguments(&self, parenthesis: usize) -> bool {
        let inside = self.inside(parenthesis);
        let is_macro = self.sort(parenthesis - 1) == Sort::Macro;
        let ends_argument = |at| matches!(self.text(at), b"," | b")");
        let mut at = inside.start;
        while at < inside.end {
            let next = self
                .after_template_arguments(at)
                .unwrap_or_else(|| self.after(at));
            let starts_argument = matches!(self.text(at - 1), b"(" | b",");
            let is_odd = match (self.sort(at), self.text(at)) {
                (Sort::Builtin, _) => starts_argument && self.sort(next) != Sort::Open,
                (Sort::Specifier | Sort::ClassKey, word) => starts_argument && word != b"typename",
                (_, b"*" | b"&" | b"&&") => ends_argument(next),
                _ if !is_macro => false,
                (Sort::Mark, b"," | b";") => {
                    starts_argument || ends_argument(next) || self.text(at) == b";"
                }
                (Sort::Mark, mark) => {
                    mark != b"..."
                        && (ends_argument(next) && self.text(at - 1) != mark
                            || starts_argument
                                && !matches!(mark, b"!" | b"-" | b"+" | b"~" | b"::"))
                }
                (Sort::Keyword, word) => {
                    starts_argument && !matches!(word, b"this" | b"sizeof" | b"new")
                }
                (Sort::Open, bracket) => {
                    starts_argument
                        && (bracket == b"{" || self.text(at + 1) == b")" || self.has_type_first(at))
                }
                (Sort::Name, _) => self.is_name(next),
                _ => false,
            };
            if is_odd {
                return true;
            }
            at = next;
        }
        false
    }

    fn has_type_first(&self, bracket: usize) -> bool {
        matches!(self.text(self.after(bracket)), b"," | b")") && self.text(bracket) == b"("
    }

    /// Whether valid code that the grammar rejects starts at `at`.
    fn trips_grammar(&self, at: usize, start: usize) -> bool {
        let (next, follows) = (self.text(at + 1), self.sort(at + 1));
        match (self.sort(at), self.text(at)) {
            (
                _,
                b"requires" | b"decltype" | b"operator" | b"typeid" | b"offsetof" | b"noexcept"
                | b"alignof" | b"__alignof" | b"__alignof__",
            ) => true,
            (_, b"throw") => at > start,
            (_, b"->" | b"::") => next == b"*",
            (_, b".") => next == b"*" || self.text(at + 2) == b"{",
            (_, b"(") => {
                next == b"{"
                    || (self.text(at + 2) == b"="
                        && self.outermost(at + 1).any(|at| self.text(at) == b","))
            }
            (_, b"new") => {
                let name = self.path(at + 1).map_or(at + 2, |path| path.pieces.end);
                follows == Sort::Specifier || self.text(name) == b"*"
            }
            (Sort::Builtin, b"unsigned" | b"signed" | b"long" | b"short" | b"auto") => {
                matches!(next, b"(" | b"{")
            }
            (Sort::Macro, _) => {
                let end = self.after_call(at);

                self.sort(end) == Sort::Macro
                    || (end > at + 1 && self.is_word(end))
                    || matches!(
                        self.sort(end),
                        Sort::Builtin | Sort::Specifier | Sort::Keyword
                    )
            }
            _ => false,
        }
    }
}
