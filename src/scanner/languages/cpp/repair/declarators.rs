//! Reads the declared name and what surrounds it, as in `*(*name[3])(int) const`.

use super::code::{Code, MAX_WORDS, Sort};
use super::paths::Path;
use crate::scanner::languages::cpp::names::is_attribute_macro;

pub struct Declarator {
    pub name: Path,
    /// The parenthesis of a function's parameters, or of a variable's arguments.
    pub parameters: Option<usize>,
    /// After any array sizes, qualifiers and return type.
    pub end: usize,
}

impl Code<'_> {
    pub fn declarator(&self, start: usize) -> Option<Declarator> {
        let name = self.declared_name(start)?;
        let group = self.outermost(start).take_while(|&at| at < name.pieces.start).last();
        let group = group.filter(|&group| self.after(group) > name.pieces.end);
        let rest = group.map_or(name.pieces.end, |group| self.after(group));
        // In `(*name)(int)`, the parameters belong to what the name points to.
        let points = |at| matches!(self.text(at), b"*" | b"&" | b"&&" | b"^");
        let is_pointer = group.is_some_and(|group| (group..name.pieces.start).any(points));
        let places = [name.pieces.end].into_iter().chain((!is_pointer).then_some(rest));
        Some(Declarator {
            parameters: places.into_iter().find(|&at| self.text(at) == b"("),
            end: self.after_trailer(rest)?,
            name,
        })
    }

    fn declared_name(&self, mut at: usize) -> Option<Path> {
        for _ in 0..MAX_WORDS {
            at = match (self.sort(at), self.text(at)) {
                (_, b"(" | b"*" | b"&" | b"&&" | b"^") => at + 1,
                (Sort::Specifier, _) => self.after_specifier(at),
                _ if self.qualifies_name(at) => self.after_call(at),
                _ => match self.path(at)? {
                    owner if self.text(owner.pieces.end) == b"::" => owner.pieces.end + 1,
                    name => return Some(name),
                },
            };
        }
        None
    }

    /// Whether this is a macro before the name, as in `* CALL name` and `* nonnull name`.
    fn qualifies_name(&self, at: usize) -> bool {
        let next = self.after_call(at);
        let may_be_macro = match self.sort(at) {
            Sort::Name => next == at + 1 && self.text(at.wrapping_sub(1)) == b"*",
            sort => sort == Sort::Macro,
        };
        may_be_macro
            && match (self.sort(next), self.text(next)) {
                (Sort::Name, name) => !matches!(name, b"override" | b"final" | b"asm"),
                (Sort::Macro, name) => {
                    self.sort(at) == Sort::Macro && next == at + 1 && !is_attribute_macro(name)
                }
                (_, b"const") => next == at + 1,
                (_, text) => matches!(text, b"operator" | b"*"),
            }
    }

    pub fn after_specifier(&self, at: usize) -> usize {
        match self.text(at) {
            b"explicit" | b"alignas" | b"__attribute__" | b"__declspec" => self.after_call(at),
            _ => at + 1,
        }
    }

    /// Past what may follow a name or its parameters.
    pub fn after_trailer(&self, mut at: usize) -> Option<usize> {
        for _ in 0..MAX_WORDS {
            at = match self.text(at) {
                b"(" | b"[" | b"&" | b"&&" | [b'_', b'_', ..] => self.after(at),
                b"const" | b"volatile" | b"mutable" | b"constexpr" => at + 1,
                b"noexcept" | b"throw" | b"override" | b"final" | b"asm" => at + 1,
                b"requires" => self.after_constraint(at)?,
                b"->" => self.find(at, &["{", "=", "requires"])?,
                _ if self.sort(at) == Sort::Macro => at + 1,
                _ => return Some(at),
            };
        }
        None
    }

    pub fn after_constraint(&self, mut at: usize) -> Option<usize> {
        loop {
            at += 1 + usize::from(self.text(at + 1) == b"!");
            at = match (self.sort(at), self.text(at)) {
                (_, b"requires") => self.after(self.after_call(at)),
                (Sort::Open | Sort::Literal, _) => self.after(at),
                (Sort::Macro, _) if self.text(at + 1) == b"(" => self.after_call(at),
                _ => self.path(at)?.pieces.end,
            };
            if !matches!(self.text(at), b"&&" | b"||" | b"and" | b"or") {
                return Some(at);
            }
        }
    }

    /// Whether these are the first parentheses of `(*f)(int)`, `(&a)[3]` or `(max)()`.
    pub fn groups_declarator(&self, parenthesis: usize) -> bool {
        let next = self.after(parenthesis);
        matches!(self.text(next), b"(" | b"[")
            && !self.opens_attribute(next)
            && self.find(parenthesis + 1, &[","]) == Some(next - 1)
    }

    /// Whether these parentheses hold the arguments of `Type name(1, 2);`, and no parameters.
    pub fn holds_arguments(&self, parenthesis: usize) -> bool {
        let next_item = |&item: &usize| {
            let comma = self.find(item, &[","])?;
            (self.text(comma) == b",").then_some(comma + 1)
        };
        std::iter::successors(Some(parenthesis + 1), next_item).any(|item| self.starts_value(item))
    }

    fn starts_value(&self, at: usize) -> bool {
        let Some(path) = self.path(at) else {
            return match self.text(at) {
                b"&" | b"*" | b"-" | b"!" | b"{" | b"new" | b"sizeof" => true,
                b"[" => !self.opens_attribute(at),
                _ => self.sort(at) == Sort::Literal,
            };
        };
        let next = path.pieces.end;
        match self.text(next) {
            b"(" => {
                !self.is_macro(&path)
                    && self.is_name(path.last.start)
                    && !self.groups_declarator(next)
            }
            // A constant by its spelling: `kLimit`.
            b"," | b")" => matches!(self.text(path.last.start), [b'k', b'A'..=b'Z', ..]),
            next => matches!(next, b"." | b"->" | b"+" | b"-" | b"|" | b"{" | [b'"', ..]),
        }
    }
}
