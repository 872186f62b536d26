//! Hides the macros that are statements, with or without a semicolon.

use super::code::Sort;
use super::paths::Path;
use super::{Mender, RepairScope};
use crate::scanner::languages::cpp::names::{
    is_attribute_macro, is_compound_macro, is_statement_macro,
};

impl Mender<'_> {
    /// A macro that could be read as part of the declaration after it, and is not.
    pub(super) fn standalone_macro(&mut self, at: usize, scope: RepairScope) -> Option<usize> {
        let code = self.code;
        let (name, next) = (code.text(at), code.after_call(at));
        let has_arguments = next > at + 1;
        if code.sort(at) != Sort::Macro
            || !self.may_start_statement(next)
            || scope == RepairScope::Class(name)
        {
            return None;
        }
        let is_statement = is_statement_macro(name) || (has_arguments && !is_attribute_macro(name));
        let stands_alone = if scope == RepairScope::Function {
            let is_called = |path: Path| code.text(path.pieces.end) == b"(";
            is_statement
                || has_arguments
                || (is_compound_macro(name) && code.path(next).is_some_and(is_called))
        } else {
            // As in `TEST(Suite, Name) NO_ANALYSIS {`.
            let has_body = code.text(next + 1) == b"{" && code.sort(next) == Sort::Macro;
            code.follows_empty_line(next)
                || (is_statement && !has_body && !self.needs_type(next, scope))
        };
        stands_alone.then(|| self.hide_code(at..next))
    }

    /// A statement that reads as no declaration, but starts with what may be a macro.
    pub(super) fn macro_statement(&mut self, start: usize, scope: RepairScope) -> Option<usize> {
        let code = self.code;
        let at = code.outermost(start).find(|&at| code.sort(at) != Sort::Specifier)?;
        let next = code.after_call(at);
        let is_macro = code.sort(at) == Sort::Macro || code.text(at) == b"foreach";
        let is_call = code.is_name(at) && next > at + 1;
        if !(is_macro || is_call) || scope == RepairScope::Class(code.text(at)) {
            return None;
        }
        let ends_here = self.may_start_statement(next) || matches!(code.text(next), b"}" | b"");
        let end = match scope {
            _ if code.text(next) == b"{" => next,
            RepairScope::Function => (is_macro && ends_here).then_some(next)?,
            _ if ends_here => next,
            _ => code.semicolon(next)? + 1,
        };
        Some(self.hide_code(start..end))
    }

    fn may_start_statement(&self, at: usize) -> bool {
        let code = self.code;
        code.is_word(at)
            || code.opens_attribute(at)
            || matches!(code.text(at), b"::" | [b'#' | b'~', ..])
    }

    /// Whether a declarator starts at `at`, so that the macro before it is its type.
    fn needs_type(&self, at: usize, scope: RepairScope) -> bool {
        let code = self.code;
        let name = code.path(at).filter(|name| code.sort(name.last.start) == Sort::Name);
        name.is_some_and(|name| match code.text(name.pieces.end) {
            b"(" => !code.is_special_member(&name, scope),
            next => matches!(next, b";" | b"," | b"=" | b"["),
        })
    }
}
