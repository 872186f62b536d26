//! Tells where an expression ends, and whether the grammar can read it.

use std::ops::Range;

use super::code::{Code, Sort};

impl Code<'_> {
    /// The comma, semicolon or bracket after an expression. There is none if that runs on into a
    /// declaration, for a missing semicolon must not hide what follows it.
    pub fn item_end(&self, mut at: usize) -> Option<usize> {
        while !matches!(self.text(at), b"," | b";") && self.sort(at) != Sort::Close {
            let next = self.after_template_arguments(at).unwrap_or(self.after(at));
            let runs_on = match self.sort(at) {
                Sort::Name | Sort::Builtin | Sort::ClassKey => self.sort(next) == Sort::Name,
                Sort::Open => self.text(at) == b"{" && self.is_word(next),
                sort => sort == Sort::Directive,
            };
            at = Some(next).filter(|_| !runs_on)?;
        }
        Some(at)
    }

    /// The one that ends a list of expressions.
    pub fn semicolon(&self, start: usize) -> Option<usize> {
        let end = self.items(start).last()??.end;
        (self.text(end) == b";").then_some(end)
    }

    /// Those of a list, up to the first that has no end.
    fn items(&self, start: usize) -> impl Iterator<Item = Option<Range<usize>>> {
        let item = |start| Some(start..self.item_end(start)?);
        std::iter::successors(Some(item(start)), move |previous| {
            let comma = previous.as_ref()?.end;
            (self.text(comma) == b",").then(|| item(comma + 1))
        })
    }

    /// Where `<` may also compare, only what follows the `>` tells the two apart.
    pub fn after_template_arguments(&self, angle: usize) -> Option<usize> {
        let end = self.after_angles(angle).filter(|_| self.is_name(angle.wrapping_sub(1)))?;
        let is_logic = |at: usize| {
            matches!(self.text(at), b"&&" | b"||" | b"?")
                && !matches!(self.text(at + 1), b">" | b"," | b"...")
        };
        let are_arguments = match self.text(end) {
            b"::" | b"{" | b")" | b"}" | b"," | b";" | b"..." => true,
            b"?" | b":" | b"&&" | b"||" | b"==" | b"!=" => true,
            b"(" => !self.outermost(angle).take_while(|&at| at < end).any(is_logic),
            _ => false,
        };
        are_arguments.then_some(end)
    }

    /// Whether this is the macro of `"%" PRIu64`, and no prefix or suffix of the string.
    pub fn joins_string(&self, name: usize) -> bool {
        let is_string = |at| self.text(at).starts_with(b"\"");
        let next = self.after_call(name);
        self.is_name(name)
            && if is_string(next) {
                !self.touches_next(name) || self.text(name).len() > "u8R".len()
            } else {
                is_string(name.wrapping_sub(1))
                    && (!self.touches_next(name - 1) || self.sort(name) == Sort::Macro)
            }
    }

    /// `(std::max)(a, b)` keeps a macro of Windows away, and is no cast.
    pub fn guards_name(&self, parenthesis: usize) -> bool {
        let closer = self.inside(parenthesis).end;
        self.text(closer + 1) == b"("
            && matches!(self.text(closer - 1), b"min" | b"max")
            && self.text(closer - 2) == b"::"
    }

    /// Whether a call has arguments that are no expressions, as only a macro can.
    pub fn has_odd_arguments(&self, parenthesis: usize) -> bool {
        let inside = self.inside(parenthesis);
        let is_odd = |argument: Option<Range<usize>>| match (self.sort(parenthesis - 1), argument) {
            (Sort::Macro, Some(argument)) => self.is_type(&argument) || self.is_fragment(&argument),
            (Sort::Name, Some(argument)) => self.is_type(&argument),
            (callee, _) => callee == Sort::Macro,
        };
        !inside.is_empty() && self.is_name(parenthesis - 1) && self.items(inside.start).any(is_odd)
    }

    fn is_type(&self, argument: &Range<usize>) -> bool {
        let first = argument.start;
        match self.sort(first) {
            Sort::Builtin => self.sort(first + 1) != Sort::Open,
            Sort::Specifier | Sort::ClassKey => self.text(first) != b"typename",
            _ => {
                let last = self.text(argument.end - 1);
                let declares = |end: usize| self.text(end - 1) == b">" && self.is_name(end);
                matches!(last, b"*" | b"&" | b"&&")
                    || (argument.len() == 1 && last.ends_with(b"_t"))
                    || self.path(first).is_some_and(|path| declares(path.pieces.end))
            }
        }
    }

    /// Nothing, a statement, a list, or an operator that lacks an operand.
    fn is_fragment(&self, argument: &Range<usize>) -> bool {
        let (first, last) = (argument.start, argument.end - 1);
        let starts_oddly = match (self.sort(first), self.text(first)) {
            (_, b"(") => self.after(first) == argument.end,
            (_, b"{") => true,
            (Sort::Keyword, word) => !matches!(word, b"this" | b"sizeof" | b"new"),
            (Sort::Mark, mark) => !matches!(mark, b"!" | b"-" | b"+" | b"~" | b"*" | b"&" | b"::"),
            _ => false,
        };
        let ends_oddly = self.sort(last) == Sort::Mark && !matches!(self.text(last), b"..." | b">");
        argument.is_empty() || starts_oddly || ends_oddly || self.text(argument.end) == b";"
    }

    /// Whether valid code that the grammar rejects starts at `at`.
    pub fn trips_grammar(&self, at: usize) -> bool {
        let next = self.text(at + 1);
        match self.text(at) {
            b"requires" | b"decltype" | b"operator" | b"typeid" | b"noexcept" => true,
            b"offsetof" | b"alignof" | b"__alignof" | b"__alignof__" => true,
            b"->" | b"::" => next == b"*",
            b"." => next == b"*" || self.text(at + 2) == b"{",
            // `({ statements })` and `(a = 1, b)`
            b"(" if self.text(at + 2) == b"=" => {
                self.outermost(at + 1).any(|at| self.text(at) == b",")
            }
            b"(" => next == b"{",
            [b'"', ..] => self.is_name(at + 1) && self.is_name(at + 2),
            b"new" => {
                let type_end = self.path(at + 1).map_or(at + 2, |path| path.pieces.end);
                self.sort(at + 1) == Sort::Specifier || self.text(type_end) == b"*"
            }
            b"unsigned" | b"signed" | b"long" | b"short" | b"auto" => matches!(next, b"(" | b"{"),
            // Only in `TYPE name` does the grammar take a word after a macro.
            _ if self.sort(at) == Sort::Macro => {
                self.is_word(self.after_call(at)) && self.sort(at + 1) != Sort::Name
            }
            _ => self.sort(at) == Sort::Directive,
        }
    }
}
