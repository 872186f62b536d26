//! Cuts each declaration down to a stand-in for its type, its names, their values and its body.

use std::ops::Range;

use super::code::Sort;
use super::declarators::Declarator;
use super::heads::{Head, TypeHead, Word};
use super::paths::Path;
use super::{Mender, RepairScope};
use crate::scanner::languages::cpp::names::is_attribute_macro;
use crate::scanner::layout::source::Mend;

/// What the names of a declaration are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DeclaredShape<'s> {
    Types,
    Objects(RepairScope<'s>),
}

impl<'s> Mender<'s> {
    pub(super) fn declaration(&mut self, start: usize, scope: RepairScope<'s>) -> Option<usize> {
        match self.code.head(start)? {
            Head::Using(keyword) => self.using(start, keyword, scope),
            Head::Type(head) if self.code.text(head.end) == b";" => {
                Some(self.hide_code(start..head.end + 1))
            }
            Head::Type(head) => Some(self.type_definition(start, head, scope)),
            Head::Specifiers(words, end) => {
                let (first, declared) =
                    (self.code.declarator(end)?, self.declared(start..end, scope));
                if self.is_function(&first, declared) {
                    self.function(start, &words, &first, scope)
                } else {
                    let shown = self.show_type(start..end, &words, declared)?;
                    self.declarators(shown, end, declared)
                }
            }
        }
    }

    fn declared(&self, mut specifiers: Range<usize>, scope: RepairScope<'s>) -> DeclaredShape<'s> {
        if specifiers.any(|at| self.code.text(at) == b"typedef") {
            DeclaredShape::Types
        } else {
            DeclaredShape::Objects(scope)
        }
    }

    fn is_function(&self, declarator: &Declarator, declared: DeclaredShape) -> bool {
        let may_be_variable = matches!(self.code.text(declarator.end), b";" | b",");
        declarator.parameters.is_some_and(|parameters| match declared {
            DeclaredShape::Types | DeclaredShape::Objects(RepairScope::Function) => false,
            DeclaredShape::Objects(RepairScope::Class(_)) => true,
            DeclaredShape::Objects(RepairScope::Namespace) => {
                !(may_be_variable && self.code.holds_arguments(parameters))
            }
        })
    }

    /// The last word of the type stands in for it, so that the rest counts for all of its names.
    fn show_type(
        &mut self,
        head: Range<usize>,
        words: &[Word],
        declared: DeclaredShape,
    ) -> Option<usize> {
        let code = self.code;
        // As in `f(*p)(x)`.
        let is_call = declared == DeclaredShape::Objects(RepairScope::Function)
            && code.text(head.end) == b"("
            && words.iter().all(|word| word.sort != Sort::Builtin);
        let last = &words.last().filter(|_| !is_call)?.pieces;
        let pieces = code.outermost(last.start).take_while(|at| last.contains(at));
        let stand_in =
            pieces.filter(|&at| code.is_word(at) || code.text(at)[0].is_ascii_digit()).last()?;
        self.hide_specifiers(head.start..stand_in);
        Some(self.show_as_name(stand_in..stand_in + 1))
    }

    /// Hides all but a `typedef`.
    fn hide_specifiers(&mut self, pieces: Range<usize>) {
        match pieces.clone().find(|&at| self.code.text(at) == b"typedef") {
            Some(typedef) => self.hide_around(pieces, typedef..typedef + 1),
            None => self.hide(pieces),
        };
    }

    /// Shows each declarator from `at` on as `name` or `name = value`, and nothing else from `shown` on.
    pub(super) fn declarators(
        &mut self,
        mut shown: usize,
        mut at: usize,
        declared: DeclaredShape,
    ) -> Option<usize> {
        let code = self.code;
        loop {
            let declarator = code.declarator(at)?;
            self.hide(shown..declarator.name.pieces.start);
            self.show_declarator(&declarator, declared);
            let end = self.value(declarator.end)?;
            match code.text(end) {
                b";" => return Some(end + 1),
                b"," => (shown, at) = (end + 1, end + 1),
                _ => return None,
            }
        }
    }

    /// From its name on.
    pub(super) fn show_declarator(&mut self, declarator: &Declarator, declared: DeclaredShape) {
        let code = self.code;
        let name = match declared {
            DeclaredShape::Objects(RepairScope::Namespace) => self.show_path(&declarator.name),
            DeclaredShape::Objects(RepairScope::Function) => declarator.name.pieces.end,
            _ => self.show_last_name(declarator.name.pieces.start, &declarator.name),
        };
        let rest = name..declarator.end;
        match declarator.parameters.filter(|_| declared != DeclaredShape::Types) {
            Some(parameters) if self.is_function(declarator, declared) => {
                self.hide(code.inside(parameters));
                self.hide_around(rest, parameters..code.after(parameters))
            }
            Some(arguments) if rest == (arguments..code.after(arguments)) => {
                self.constructor_arguments(arguments)
            }
            _ if declared == DeclaredShape::Objects(RepairScope::Function)
                && code.text(name) == b"[" =>
            {
                self.hide_list(rest)
            }
            _ => self.hide(rest),
        };
    }

    /// Shows the names of a path, without their template arguments.
    fn show_path(&mut self, path: &Path) -> usize {
        let code = self.code;
        let mut at = path.pieces.start;
        while at < path.last.start {
            at = if matches!(code.text(at), b"::" | b"template") {
                self.hide(at..at + 1)
            } else {
                self.show_as_name(at..at + 1);
                self.hide(at + 1..code.after_angles(at + 1).unwrap_or(code.after_call(at))) + 1
            };
        }
        self.show_last_name(path.last.start, path)
    }

    fn show_last_name(&mut self, shown: usize, path: &Path) -> usize {
        self.show_as_name(path.last.clone());
        self.hide_around(shown..path.pieces.end, path.last.clone())
    }

    fn using(&mut self, start: usize, keyword: usize, scope: RepairScope) -> Option<usize> {
        let code = self.code;
        let (name, end) = (keyword + 1, code.semicolon(keyword + 1)?);
        match code.after_trailer(name + 1).filter(|&at| code.is_name(name) && code.text(at) == b"=")
        {
            Some(equals) => {
                self.show_as_name(name..name + 1);
                self.hide(name + 1..equals);
                self.show_first_word(equals + 1..end)?;
            }
            None if matches!(scope, RepairScope::Class(_)) => {
                return Some(self.hide_code(start..end + 1));
            }
            None if name < end => _ = self.show_as_name(name..end),
            None => return None,
        }
        self.hide(start..keyword);
        Some(end + 1)
    }

    fn type_definition(&mut self, start: usize, head: TypeHead, scope: RepairScope<'s>) -> usize {
        let (code, brace) = (self.code, head.end);
        self.hide_specifiers(start..head.key);
        let name = head.name.as_ref().map_or(brace..brace, |name| name.pieces.clone());
        self.hide_around(head.key + 1..brace, name);
        let name = head.name.map_or(&[][..], |name| {
            self.show_path(&name);
            code.text(name.last.start)
        });
        let end = match code.text(head.key) {
            b"enum" => self.enumerators(brace),
            _ => self.body(brace, RepairScope::Class(name)),
        };
        // The members stay mended even if what follows them is wrong.
        let declared = self.declared(start..head.key, scope);
        self.attempt(|mender| mender.after_body(end, declared))
            .unwrap_or_else(|| self.miss_semicolon(end))
    }

    /// The grammar would take the type for the return type of whatever follows.
    fn miss_semicolon(&mut self, at: usize) -> usize {
        if self.code.is_word(at) && !self.code.touches_next(at - 1) {
            self.mends.push(Mend::Replace(self.code.bytes(at - 1..at).end, b'@'));
        }
        at
    }

    /// The attributes and names after the body of a type.
    fn after_body(&mut self, start: usize, declared: DeclaredShape) -> Option<usize> {
        let code = self.code;
        let is_attribute = |at| {
            code.text(at) == b"__attribute__"
                || (declared != DeclaredShape::Types && is_attribute_macro(code.text(at)))
        };
        let mut next = start;
        while is_attribute(next) {
            next = code.after_call(next);
        }
        match code.text(next) {
            b";" => Some(self.hide(start..next) + 1),
            _ => self.declarators(start, next, declared),
        }
    }
}
