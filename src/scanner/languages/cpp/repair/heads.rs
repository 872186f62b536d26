//! Reads the parts of a declaration, and changes nothing.

use std::ops::Range;

use super::Scope;
use super::code::{Code, Sort};
use crate::scanner::languages::cpp::names::is_attribute_macro;

/// No real declaration has more words in a row, and the bound keeps junk from costing more.
const MAX_WORDS: usize = 48;

/// A name with its qualifiers and template arguments.
#[derive(Clone)]
pub struct Path {
    pub pieces: Range<usize>,
    /// Such as `f`, `~T` or `operator==`.
    pub last: Range<usize>,
    /// The name before the last.
    pub owner: Option<usize>,
}

/// What a declaration starts with.
pub enum Head {
    /// The keyword of a `using`, after any template header.
    Using(usize),
    /// A class or enum, up to its body. A forward declaration ends in a semicolon instead.
    Type {
        key: usize,
        name: Option<Path>,
        end: usize,
    },
    /// The types and macros before the first declarator, and where that starts.
    Specifiers { words: Vec<Word>, end: usize },
}

#[derive(Clone, Copy)]
pub struct Word {
    pub pieces: (usize, usize),
    /// `Name`, `Macro` or `Builtin`.
    pub sort: Sort,
}

pub struct Declarator {
    pub name: Path,
    /// The parenthesis that opens them, if this is a function.
    pub parameters: Option<usize>,
    /// After any array sizes, qualifiers and return type.
    pub end: usize,
}

impl Code<'_> {
    pub fn head(&self, mut at: usize) -> Option<Head> {
        let mut words: Vec<Word> = Vec::new();
        for _ in 0..MAX_WORDS {
            at = match (self.sort(at), self.text(at)) {
                (_, b"template") => self.after_angles(at + 1)?,
                (_, b"requires") => self.after_constraint(at)?,
                (_, b"using") => return is_one_type(&words).then_some(Head::Using(at)),
                _ if self.opens_attribute(at) => self.after(at),
                (Sort::Literal, _) if self.text(at.wrapping_sub(1)) == b"extern" => at + 1,
                (Sort::Specifier, _) => self.after_specifier(at),
                (Sort::ClassKey, _) => match self.type_head(at) {
                    Some(head) => {
                        return words
                            .iter()
                            .all(|word| word.sort != Sort::Builtin)
                            .then_some(head)
                            .filter(|_| is_one_type(&words));
                    }
                    None => at + 1,
                },
                (_, b"*" | b"&" | b"&&" | b"^") => return specifiers(words, at),
                (_, b"(") => return specifiers(words, at),
                (_, b";" | b"," | b"=" | b"{" | b"[" | b":") => return self.before_variable(words),
                _ => match self.word(at, &words)? {
                    Some(word) => {
                        words.push(word);
                        word.pieces.1
                    }
                    None if self.sort(at) == Sort::Macro && ends_in_variable(&words) => {
                        return self.before_variable(words);
                    }
                    None => return specifiers(words, at),
                },
            };
        }
        None
    }

    /// The type, macro or variable at `at`. The inner answer is none where a declarator starts.
    fn word(&self, at: usize, before: &[Word]) -> Option<Option<Word>> {
        let word = |end, sort| {
            Some(Some(Word {
                pieces: (at, end),
                sort,
            }))
        };
        if self.sort(at) == Sort::Builtin {
            return word(at + 1, Sort::Builtin);
        }
        let path = self.path(at)?;
        let end = path.pieces.end;
        let is_macro = end == at + 1 && self.sort(at) == Sort::Macro;
        let sort = if is_macro { Sort::Macro } else { Sort::Name };
        match self.text(end) {
            // The `A::*` of a pointer to a member.
            b"::" => Some(None),
            b"(" if self.text(path.last.start) == b"decltype" => word(end, sort),
            b"(" if self.is_name(path.last.start) && self.groups_declarator(end) => word(end, sort),
            b"(" if is_macro => {
                let is_attribute = is_attribute_macro(self.text(at)) && !before.is_empty();
                let ends_head = self.after_trailer(end).is_some_and(|end| {
                    matches!(self.text(end), b";" | b"," | b"=" | b"{" | b":" | b"try")
                });
                if ends_head && !is_attribute {
                    Some(None)
                } else {
                    word(self.after(end), sort)
                }
            }
            b"(" => Some(None),
            _ => word(end, sort),
        }
    }

    /// Takes the variable's name, and the macros after it, off the end of `words`.
    fn before_variable(&self, mut words: Vec<Word>) -> Option<Head> {
        while let [rest @ .., last] = &words[..]
            && last.sort == Sort::Macro
            && rest.len() > 1
            && rest[rest.len() - 1].sort != Sort::Builtin
            && (ends_in_variable(rest) || is_attribute_macro(self.text(last.pieces.0)))
        {
            words.pop();
        }
        let name = words.pop().filter(|name| name.sort != Sort::Builtin)?;
        specifiers(words, name.pieces.0)
    }

    fn type_head(&self, key: usize) -> Option<Head> {
        let mut at = key + 1 + usize::from(self.sort(key + 1) == Sort::ClassKey);
        let mut names: Vec<Path> = Vec::new();
        while !matches!(self.text(at), b"{" | b":" | b";") {
            at = match (self.sort(at), self.text(at)) {
                _ if names.len() == MAX_WORDS => return None,
                (_, b"final") => at + 1,
                _ if self.opens_attribute(at) => self.after(at),
                (Sort::Specifier, b"alignas" | [b'_', ..]) => self.after_call(at),
                (Sort::Macro, _) if self.text(at + 1) == b"(" => self.after_call(at),
                _ => {
                    names.push(self.path(at)?);
                    names[names.len() - 1].pieces.end
                }
            };
        }
        let is_macro =
            |name: &Path| name.pieces.len() == 1 && self.sort(name.last.start) == Sort::Macro;
        let is_attribute =
            |name: &Path| is_macro(name) && is_attribute_macro(self.text(name.last.start));
        let may_be_type = |name: &&Path| match self.text(at) {
            // In `struct FILE file;` it is one.
            b";" if self.text(key) != b"class" => !is_attribute(name),
            _ => !is_macro(name),
        };
        if names.iter().filter(may_be_type).count() > 1 {
            return None;
        }
        let name = names
            .into_iter()
            .max_by_key(|name| (!is_macro(name), !is_attribute(name)));
        let end = match self.text(at) {
            b":" => self.find_outside_angles(at, |text| text == b"{")?,
            _ => at,
        };
        (self.sort(end) != Sort::Close).then_some(Head::Type { key, name, end })
    }

    pub fn declarator(&self, start: usize) -> Option<Declarator> {
        let (mut at, mut group, mut is_pointer) = (start, None, false);
        let name = loop {
            at = match (self.sort(at), self.text(at)) {
                _ if at > start + MAX_WORDS * 4 => return None,
                (_, b"(") => {
                    group.get_or_insert(at);
                    at + 1
                }
                (_, b"*" | b"&" | b"&&" | b"^" | b"::") if self.path(at).is_none() => {
                    is_pointer |= group.is_some();
                    at + 1
                }
                (Sort::Specifier, _) => self.after_specifier(at),
                (Sort::Macro, _) if self.precedes_name(at) => self.after_call(at),
                // Not every macro is in capitals: `T* nonnull name`.
                (Sort::Name, _)
                    if self.text(at.wrapping_sub(1)) == b"*" && self.may_name_next(at) =>
                {
                    at + 1
                }
                _ => match self.path(at)? {
                    owner if self.text(owner.pieces.end) == b"::" => owner.pieces.end,
                    name => break name,
                },
            };
        };
        let rest = group.map_or(name.pieces.end, |group| self.after(group));
        let parameters = [Some(name.pieces.end), Some(rest).filter(|_| !is_pointer)]
            .into_iter()
            .flatten()
            .find(|&at| self.text(at) == b"(");
        let end = self
            .after_trailer(rest)
            .filter(|_| rest >= name.pieces.end)?;
        Some(Declarator {
            name,
            parameters,
            end,
        })
    }

    fn may_name_next(&self, at: usize) -> bool {
        self.sort(at + 1) == Sort::Name
            || matches!(self.text(at + 1), b"operator" | b"const" | b"*")
    }

    /// Whether the macro at `at` qualifies a name that is still to come.
    fn precedes_name(&self, at: usize) -> bool {
        let next = self.after_call(at);
        match (self.sort(next), self.text(next)) {
            (Sort::Name, b"override" | b"final") => false,
            (Sort::Macro, name) => next == at + 1 && !is_attribute_macro(name),
            (Sort::Name, _) | (_, b"operator" | b"*") => true,
            _ => false,
        }
    }

    pub fn path(&self, start: usize) -> Option<Path> {
        let (mut at, mut owner) = (start + usize::from(self.text(start) == b"::"), None);
        loop {
            at += usize::from(self.text(at) == b"template" && at > start);
            let last = at..match self.text(at) {
                b"operator" => self.operator_end(at)?,
                b"decltype" => self.after_call(at),
                b"~" if self.is_name(at + 1) => at + 2,
                _ if self.is_name(at) => at + 1,
                _ => return None,
            };
            let end = self.after_angles(last.end).unwrap_or(last.end);
            if self.text(end) != b"::" || self.text(end + 1) == b"*" {
                return Some(Path {
                    pieces: start..end,
                    last,
                    owner,
                });
            }
            (at, owner) = (end + 1, Some(at));
        }
    }

    fn operator_end(&self, keyword: usize) -> Option<usize> {
        let first = keyword + 1;
        let end = match self.sort(first) {
            Sort::Open => self.after(first),
            Sort::Mark if self.text(first) == b"::" => {
                self.find_outside_angles(first, |text| text == b"(")?
            }
            // Up to any template arguments: `operator<< <T>`.
            Sort::Mark if self.text(first + 1) == b"<" => first + 1,
            Sort::Mark => self
                .outermost(first)
                .take(4)
                .find(|&at| matches!(self.text(at), b"(" | b"<") && at > first)?,
            _ => self.find_outside_angles(first, |text| text == b"(")?,
        };
        matches!(self.text(end), b"(" | b"<").then_some(end)
    }

    fn after_specifier(&self, at: usize) -> usize {
        match self.text(at) {
            b"explicit" | b"alignas" | b"__attribute__" | b"__declspec" => self.after_call(at),
            _ => at + 1,
        }
    }

    /// Past what may follow a name or its parameters.
    pub fn after_trailer(&self, mut at: usize) -> Option<usize> {
        for _ in 0..MAX_WORDS {
            at = match (self.sort(at), self.text(at)) {
                (Sort::Macro, _)
                | (
                    _,
                    b"(" | b"[" | b"&" | b"&&" | b"const" | b"volatile" | b"noexcept" | b"throw",
                )
                | (
                    _,
                    b"override" | b"final" | b"asm" | b"mutable" | b"constexpr" | [b'_', b'_', ..],
                ) => self.after(at),
                (_, b"requires") => self.after_constraint(at)?,
                (_, b"->") => {
                    self.find_outside_angles(at, |text| matches!(text, b"{" | b"=" | b"requires"))?
                }
                _ => return Some(at),
            };
        }
        None
    }

    fn after_constraint(&self, mut at: usize) -> Option<usize> {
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

    /// The first piece that `is_wanted` outside brackets and template arguments, or else the end
    /// of the statement.
    fn find_outside_angles(
        &self,
        start: usize,
        is_wanted: impl Fn(&[u8]) -> bool,
    ) -> Option<usize> {
        let step = |&at: &usize| Some(self.after_angles(at).unwrap_or_else(|| self.after(at)));
        std::iter::successors(Some(start), step)
            .take(MAX_WORDS * 16)
            .find(|&at| {
                is_wanted(self.text(at)) || self.text(at) == b";" || self.sort(at) == Sort::Close
            })
    }

    /// Whether these are the first parentheses of `(*f)(int)`, `(&a)[3]` or `(max)()`.
    fn groups_declarator(&self, parenthesis: usize) -> bool {
        let next = self.after(parenthesis);
        matches!(self.text(next), b"(" | b"[")
            && !self.opens_attribute(next)
            && self.find_outside_angles(parenthesis + 1, |text| text == b",") == Some(next - 1)
    }

    /// Whether these parentheses hold the arguments of `Type name(1, 2);`, and no parameters.
    pub fn holds_arguments(&self, parenthesis: usize) -> bool {
        let next_item = |&item: &usize| {
            let comma = self.find_outside_angles(item, |text| text == b",")?;
            (self.text(comma) == b",").then_some(comma + 1)
        };
        std::iter::successors(Some(parenthesis + 1), next_item).any(|item| self.starts_value(item))
    }

    fn starts_value(&self, at: usize) -> bool {
        let Some(path) = self.path(at) else {
            return self.sort(at) == Sort::Literal
                || matches!(
                    self.text(at),
                    b"&" | b"*" | b"-" | b"!" | b"{" | b"new" | b"sizeof"
                )
                || (self.text(at) == b"[" && !self.opens_attribute(at));
        };
        let (name, end) = (path.last.start, path.pieces.end);
        match self.text(end) {
            b"(" => self.sort(name) == Sort::Name && !self.groups_declarator(end),
            b"," | b")" => matches!(self.text(name), [b'k', b'A'..=b'Z', ..]),
            next => matches!(
                next,
                [b'.'] | b"->" | b"+" | b"-" | b"|" | b"{" | [b'"', ..]
            ),
        }
    }

    pub fn may_start_statement(&self, at: usize) -> bool {
        self.is_word(at)
            || matches!(self.text(at), [b'#' | b'~', ..] | b"::")
            || self.opens_attribute(at)
    }

    /// Whether a declarator starts at `at`, so that the macro before it is its type.
    pub fn needs_type(&self, at: usize, scope: Scope) -> bool {
        self.path(at).is_some_and(|name| {
            let is_macro = self.sort(name.last.start) == Sort::Macro;
            match self.text(name.pieces.end) {
                b"(" => {
                    !is_macro
                        && scope != Scope::Function
                        && !self.is_special_member(&name, scope)
                        && self.text(name.last.start) != b"decltype"
                }
                b";" | b"," | b"=" | b"[" => !is_macro && scope != Scope::Function,
                _ => false,
            }
        })
    }

    /// Whether this names a constructor, a destructor or an operator, which need no type.
    pub fn is_special_member(&self, name: &Path, scope: Scope) -> bool {
        let last = self.text(name.last.start);
        matches!(last, b"~" | b"operator")
            || scope == Scope::Class(last)
            || name.owner.is_some_and(|owner| self.text(owner) == last)
    }
}

fn specifiers(words: Vec<Word>, end: usize) -> Option<Head> {
    is_one_type(&words).then_some(Head::Specifiers { words, end })
}

/// Macros aside. One unknown word may come first, since not every macro is in capitals.
fn is_one_type(words: &[Word]) -> bool {
    let mut plain = words
        .iter()
        .filter(|word| word.sort != Sort::Macro)
        .peekable();
    plain.next_if(|word| word.sort == Sort::Name && word.pieces.1 == word.pieces.0 + 1);
    let first = plain.next();
    plain.all(|word| {
        word.sort == Sort::Builtin && first.is_some_and(|first| first.sort == Sort::Builtin)
    })
}

/// Whether a type is followed by a plain name.
fn ends_in_variable(words: &[Word]) -> bool {
    matches!(words, [before @ .., last] if last.sort == Sort::Name && before.iter().any(|word| word.sort != Sort::Macro))
}
