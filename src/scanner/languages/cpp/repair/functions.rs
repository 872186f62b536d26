//! Cuts a function down to `Type name() { body }`.

use super::code::Sort;
use super::declarations::DeclaredShape;
use super::declarators::Declarator;
use super::heads::Word;
use super::{Mender, RepairScope};
use crate::scanner::languages::cpp::names::is_compound_macro;
use crate::scanner::layout::source::Mend;

impl<'s> Mender<'s> {
    pub(super) fn function(
        &mut self,
        start: usize,
        words: &[Word],
        declarator: &Declarator,
        scope: RepairScope<'s>,
    ) -> Option<usize> {
        let (code, end) = (self.code, declarator.end);
        let next = code.text(end);
        if !matches!(next, b"{" | b":" | b"try")
            && self.declares_no_function(words, declarator, scope)
        {
            return (next == b";").then(|| self.hide_code(start..end + 1));
        }
        // The grammar takes a constructor's initialisers only where there is no type.
        let has_type = !words.is_empty() && !matches!(next, b":" | b"try");
        let head = start..declarator.name.pieces.start;
        if has_type {
            self.show_first_word(head)?;
        } else {
            self.hide(head);
        }
        self.show_declarator(declarator, DeclaredShape::Objects(scope));
        match (next, code.text(end + 1)) {
            (b"=", b"0" | b"default" | b"delete") => {
                let shown = if has_type { end } else { end + 2 };
                Some(self.hide(shown..code.after_call(end + 1)))
            }
            (b";", _) => Some(end + 1),
            (b",", _) => self.declarators(end + 1, end + 1, DeclaredShape::Objects(scope)),
            _ => self.function_body(end),
        }
    }

    /// A macro call looks like a prototype, and so does a friend that is another class's member.
    fn declares_no_function(
        &self,
        words: &[Word],
        declarator: &Declarator,
        scope: RepairScope,
    ) -> bool {
        let name = self.code.text(declarator.name.last.start);
        let is_all_macros =
            is_compound_macro(name) && words.iter().all(|word| word.sort == Sort::Macro);
        let lacks_type = (words.is_empty() || is_all_macros)
            && !self.code.is_special_member(&declarator.name, scope);
        lacks_type || (matches!(scope, RepairScope::Class(_)) && declarator.name.owner.is_some())
    }

    /// With any `try`, initialisers and handlers.
    fn function_body(&mut self, start: usize) -> Option<usize> {
        let code = self.code;
        let mut at = start + usize::from(code.text(start) == b"try");
        if code.text(at) == b":" {
            at = self.initialisers(at)?;
        }
        at = (code.text(at) == b"{").then(|| self.body(at, RepairScope::Function))?;
        while code.text(at) == b"catch" && code.text(at + 1) == b"(" {
            self.hide(code.inside(at + 1));
            at = self.body(code.after_call(at), RepairScope::Function);
        }
        // The grammar would read the braces of `void f() {};` as an initialiser.
        if code.text(at) == b";" {
            self.mends.push(Mend::Drop(code.bytes(at..at + 1).start));
            at += 1;
        }
        Some(at)
    }

    fn initialisers(&mut self, colon: usize) -> Option<usize> {
        let code = self.code;
        // Other braces hold the value of a member.
        let opens_body = |&at: &usize| {
            code.text(at) == b"{"
                && match code.sort(at - 1) {
                    Sort::Macro => !matches!(code.text(code.after(at)), b"," | b"{"),
                    sort => sort != Sort::Name && code.text(at - 1) != b">",
                }
        };
        let body = code.outermost(colon).find(opens_body)?;
        let is_no_member = |at: usize| {
            code.sort(at) == Sort::Macro
                && (code.sort(at + 1) != Sort::Open
                    || !matches!(code.text(at - 1), b":" | b"," | b"::"))
        };
        if code.outermost(colon).take_while(|&at| at < body).any(is_no_member)
            || !self.expression(colon..body)
        {
            self.hide_code(colon..body);
        }
        Some(body)
    }
}
