//! Cuts each declaration down to a stand-in for its type, its names, their values and its body.

use std::ops::Range;

use super::code::Sort;
use super::heads::{Declarator, Head, Path, Word};
use super::{Mender, Scope};

impl<'s> Mender<'s> {
    pub(super) fn declaration(&mut self, start: usize, scope: Scope<'s>) -> Option<usize> {
        let code = self.code;
        match code.head(start)? {
            Head::Using(keyword) => self.using(start, keyword, scope),
            Head::Type { end, .. } if code.text(end) == b";" => {
                Some(self.hide_code(start..end + 1))
            }
            Head::Type { key, name, end } => self.type_definition(start..end, key, name, scope),
            Head::Specifiers { words, end } => {
                let declarator = code.declarator(end)?;
                let is_typedef = self.typedef_in(start..end).is_some();
                if !is_typedef && self.is_function(&declarator, scope) {
                    return self.function(start..end, &words, &declarator, scope);
                }
                // In a function, `f(*p)(x)` and `a * b` are expressions.
                let is_expression = scope == Scope::Function
                    && !is_typedef
                    && code.text(end) == b"("
                    && words.iter().all(|word| word.sort != Sort::Builtin);
                let last = words.last().filter(|_| !is_expression)?;
                let stand_in = (last.pieces.0..last.pieces.1).rfind(|&at| {
                    code.is_word(at)
                        || code.sort(at) == Sort::Literal && code.text(at)[0].is_ascii_digit()
                })?;
                let stand_in = if self.code.text(last.pieces.1 - 1) == b")" {
                    last.pieces.0
                } else {
                    stand_in
                };
                self.hide_specifiers(start..stand_in);
                self.show_as_name(stand_in..stand_in + 1);
                self.variables(
                    stand_in + 1,
                    end,
                    if is_typedef { Scope::Namespace } else { scope },
                    is_typedef,
                )
            }
        }
    }

    fn typedef_in(&self, pieces: Range<usize>) -> Option<usize> {
        pieces
            .into_iter()
            .find(|&at| self.code.text(at) == b"typedef")
    }

    /// Hides all but a `typedef`.
    fn hide_specifiers(&mut self, pieces: Range<usize>) {
        let typedef = self.typedef_in(pieces.clone());
        self.hide(pieces.start..typedef.unwrap_or(pieces.start));
        self.hide(typedef.map_or(pieces.start, |at| at + 1)..pieces.end);
    }

    /// Shows the names of a path, without their template arguments.
    fn show_path(&mut self, path: &Path) {
        let code = self.code;
        let mut at = path.pieces.start;
        while at < path.last.start {
            let end = code.after_angles(at + 1).unwrap_or(code.after_call(at));
            if code.is_word(at) && code.text(at) != b"template" {
                self.show_as_name(at..at + 1);
                at = self.hide(at + 1..end) + 1;
            } else {
                at = self.hide(at..at + 1);
            }
        }
        self.show_as_name(path.last.clone());
        self.hide(path.last.end..path.pieces.end);
    }

    fn using(&mut self, start: usize, keyword: usize, scope: Scope) -> Option<usize> {
        let code = self.code;
        let end = code.statement_end(keyword);
        if code.text(end) != b";" {
            return None;
        }
        let equals = code
            .after_trailer(keyword + 2)
            .filter(|&at| code.text(at) == b"=" && code.is_name(keyword + 1));
        match equals {
            Some(equals) => {
                let stand_in = (equals..end).find(|&at| code.is_word(at))?;
                self.show_as_name(keyword + 1..keyword + 2);
                self.hide(keyword + 2..equals);
                self.hide(equals + 1..stand_in);
                self.show_as_name(stand_in..stand_in + 1);
                self.hide(stand_in + 1..end);
            }
            None if matches!(scope, Scope::Class(_)) => {
                return Some(self.hide_code(start..end + 1));
            }
            None => self.show_as_name(keyword + 1..end.max(keyword + 2)),
        }
        self.hide(start..keyword);
        // Without its semicolon, this would swallow the declaration after it.
        let is_type_word = |at: usize| code.is_name(at) || code.sort(at) == Sort::Builtin;
        let names = code.outermost(keyword + 1).filter(|&at| {
            code.sort(at) == Sort::Name && is_type_word(at - 1) && code.sort(at - 1) != Sort::Macro
        });
        (names.count() == 0).then_some(end + 1)
    }

    fn type_definition(
        &mut self,
        head: Range<usize>,
        key: usize,
        name: Option<Path>,
        scope: Scope<'s>,
    ) -> Option<usize> {
        let (code, brace) = (self.code, head.end);
        self.hide_specifiers(head.start..key);
        let pieces = name
            .as_ref()
            .map_or(brace..brace, |name| name.pieces.clone());
        self.hide(key + 1..pieces.start);
        name.iter().for_each(|name| self.show_path(name));
        self.hide(pieces.end..brace);
        if code.text(key) == b"enum" {
            self.enumerators(brace);
        } else {
            let name = name.map(|name| code.text(name.last.start));
            self.body(brace, Scope::Class(name.unwrap_or_default()));
        }
        let is_typedef = self.typedef_in(head.start..key).is_some();
        let mut next = code.after(brace);
        while code.text(next) == b"__attribute__"
            || (!is_typedef
                && code.sort(next) == Sort::Macro
                && crate::scanner::languages::cpp::names::is_attribute_macro(code.text(next)))
        {
            next = code.after_call(next);
        }
        let after_body = code.after(brace);
        // Even if what follows is wrong, the members are mended.
        let end = self.attempt(|mender| match code.text(next) {
            b";" => Some(mender.hide(after_body..next) + 1),
            _ => mender.variables(after_body, next, scope, is_typedef),
        });
        Some(end.unwrap_or(after_body))
    }

    fn is_function(&self, declarator: &Declarator, scope: Scope) -> bool {
        let code = self.code;
        declarator.parameters.is_some_and(|parameters| match scope {
            Scope::Function => false,
            Scope::Class(_) => true,
            Scope::Namespace => {
                !(matches!(code.text(declarator.end), b";" | b",")
                    && code.holds_arguments(parameters))
            }
        })
    }

    fn function(
        &mut self,
        head: Range<usize>,
        words: &[Word],
        declarator: &Declarator,
        scope: Scope,
    ) -> Option<usize> {
        let code = self.code;
        let (name, next) = (&declarator.name, code.text(declarator.end));
        let is_macro = code.sort(name.last.start) == Sort::Macro
            && code.text(name.last.start).contains(&b'_')
            && !code
                .text(name.last.start)
                .iter()
                .any(u8::is_ascii_lowercase)
            && words.iter().all(|word| word.sort == Sort::Macro);
        let has_body = matches!(next, b"{" | b":" | b"try");
        let is_macro_call = (words.is_empty() || is_macro) && !code.is_special_member(name, scope);
        let is_foreign_friend = matches!(scope, Scope::Class(_)) && name.owner.is_some();
        if !has_body && (is_macro_call || is_foreign_friend) {
            return (next == b";").then(|| self.hide_code(head.start..declarator.end + 1));
        }
        // The grammar takes a constructor's initialisers only where there is no type.
        let has_type = !words.is_empty() && !matches!(next, b":" | b"try");
        let stand_in = head.clone().find(|&at| has_type && code.is_word(at));
        match stand_in {
            Some(at) => {
                self.hide(head.start..at);
                self.show_as_name(at..at + 1);
                self.hide(at + 1..name.pieces.start)
            }
            None => self.hide(head.start..name.pieces.start),
        };
        let shown = self.show_name(declarator, scope);
        let shown = self.show_parameters(shown, declarator.parameters?);
        self.hide(shown..declarator.end);
        let at = declarator.end;
        match next {
            b"=" => {
                let end = code.statement_end(at);
                let is_known = matches!(code.text(at + 1), b"0" | b"default" | b"delete")
                    && end == code.after_call(at + 1);
                self.hide(if has_type {
                    at..end
                } else {
                    (at + 2).min(end)..end
                });
                is_known.then_some(end + 1)
            }
            b";" => Some(at + 1),
            b"," => self.variables(at + 1, at + 1, scope, false),
            _ => self.function_body(at),
        }
    }

    fn show_name(&mut self, declarator: &Declarator, scope: Scope) -> usize {
        let name = &declarator.name;
        if scope == Scope::Namespace {
            self.show_path(name);
        } else {
            self.hide(name.pieces.start..name.last.start);
            self.show_path(&Path {
                pieces: name.last.start..name.pieces.end,
                ..name.clone()
            });
        }
        name.pieces.end
    }

    fn show_parameters(&mut self, shown: usize, parenthesis: usize) -> usize {
        self.hide(shown..parenthesis);
        self.hide(self.code.inside(parenthesis));
        self.code.after(parenthesis)
    }

    /// With any `try`, initialisers and handlers.
    fn function_body(&mut self, start: usize) -> Option<usize> {
        let code = self.code;
        let colon = start + usize::from(code.text(start) == b"try");
        let mut brace = colon;
        if code.text(colon) == b":" {
            let ends_initialiser = |at| matches!(code.text(at), b")" | b"}" | b"..." | [b'#', ..]);
            brace = code.outermost(colon).find(|&at| {
                code.text(at) == b"{"
                    && (ends_initialiser(at - 1)
                        || code.sort(at - 1) == Sort::Macro
                            && !matches!(code.text(code.after(at)), b"," | b"{"))
            })?;
            self.initialisers(colon..brace);
        }
        let mut end = (code.text(brace) == b"{").then(|| self.body(brace, Scope::Function))?;
        while code.text(end) == b"catch" && code.text(end + 1) == b"(" {
            self.hide(code.inside(end + 1));
            end = self.body(code.after_call(end), Scope::Function);
        }
        Some(end)
    }

    /// Shows each declarator from `at` on as `name` or `name = value`. Before `shown`, all is done.
    fn variables(
        &mut self,
        mut shown: usize,
        mut at: usize,
        scope: Scope,
        is_typedef: bool,
    ) -> Option<usize> {
        let code = self.code;
        loop {
            let declarator = code.declarator(at)?;
            self.hide(shown..declarator.name.pieces.start);
            shown = self.show_name(&declarator, scope);
            match declarator.parameters.filter(|_| !is_typedef) {
                Some(parameters) if self.is_function(&declarator, scope) => {
                    shown = self.show_parameters(shown, parameters)
                }
                Some(arguments)
                    if arguments == shown && code.after(arguments) == declarator.end =>
                {
                    shown = self.constructor_arguments(arguments)?;
                }
                _ => {}
            }
            if scope == Scope::Function && code.text(shown) == b"[" {
                self.hide_list(shown..declarator.end)
            } else {
                self.hide(shown..declarator.end)
            };
            let end = self.value(declarator.end)?;
            match code.text(end) {
                b";" => return Some(end + 1),
                b"," => (shown, at) = (end + 1, end + 1),
                _ => return None,
            }
        }
    }
}
