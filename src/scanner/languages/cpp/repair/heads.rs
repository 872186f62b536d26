//! Reads what a declaration starts with.

use std::ops::Range;

use super::code::{Code, MAX_WORDS, Sort};
use super::paths::Path;
use crate::scanner::languages::cpp::names::is_attribute_macro;

pub enum Head {
    /// The keyword of a `using`, after any template header.
    Using(usize),
    Type(TypeHead),
    /// The types and macros before the first declarator, and where that starts.
    Specifiers(Vec<Word>, usize),
}

/// A class or enum, up to its body.
pub struct TypeHead {
    pub key: usize,
    pub name: Option<Path>,
    /// The opening brace, or the semicolon of a forward declaration.
    pub end: usize,
}

/// A name with all that belongs to it, or a built-in type.
pub struct Word {
    pub pieces: Range<usize>,
    pub sort: Sort,
}

impl Code<'_> {
    pub fn head(&self, mut at: usize) -> Option<Head> {
        let mut words: Vec<Word> = Vec::new();
        for _ in 0..MAX_WORDS {
            if self.sort(at) == Sort::ClassKey
                && let Some(head) = self.type_head(at)
            {
                return may_be_macros(&words).then_some(Head::Type(head));
            }
            at = match (self.sort(at), self.text(at)) {
                (_, b"using") => return may_be_macros(&words).then_some(Head::Using(at)),
                (_, b"template") => self.after_angles(at + 1)?,
                (_, b"requires") => self.after_constraint(at)?,
                (_, b"extern") if self.sort(at + 1) == Sort::Literal => at + 2,
                (Sort::Specifier | Sort::ClassKey, _) => self.after_specifier(at),
                _ if self.opens_attribute(at) => self.after(at),
                (_, b"*" | b"&" | b"&&" | b"^" | b"(") => return specifiers(words, at),
                (_, b";" | b"," | b"=" | b"{" | b"[" | b":") => return self.variable_head(words),
                (sort, _) => match self.word(at, words.is_empty()) {
                    Some(word) => {
                        let end = word.pieces.end;
                        words.push(word);
                        end
                    }
                    None if sort == Sort::Macro && ends_in_variable(&words) => {
                        return self.variable_head(words);
                    }
                    None => return specifiers(words, at),
                },
            };
        }
        None
    }

    /// The type, macro or variable at `at`. There is none where any other declarator starts.
    fn word(&self, at: usize, is_first: bool) -> Option<Word> {
        if self.sort(at) == Sort::Builtin {
            let (pieces, sort) = (at..at + 1, Sort::Builtin);
            return Some(Word { pieces, sort });
        }
        let path = self.path(at)?;
        let (name, next) = (path.last.start, path.pieces.end);
        let sort = if self.is_macro(&path) { Sort::Macro } else { Sort::Name };
        let end = match self.text(next) {
            // The `A::*` of a pointer to a member.
            b"::" => return None,
            b"(" if self.text(name) == b"decltype" => next,
            b"(" if self.is_name(name) && self.groups_declarator(next) => next,
            b"(" if sort == Sort::Macro => {
                let is_attribute = !is_first && is_attribute_macro(self.text(name));
                (is_attribute || !self.ends_head(next)).then(|| self.after(next))?
            }
            b"(" => return None,
            _ => next,
        };
        Some(Word { pieces: at..end, sort })
    }

    /// Whether nothing but qualifiers follows these parentheses, which makes them parameters.
    fn ends_head(&self, parenthesis: usize) -> bool {
        let next = self.after_trailer(parenthesis).map(|end| self.text(end));
        matches!(next, Some(b";" | b"," | b"=" | b"{" | b":" | b"try"))
    }

    /// Takes a variable's name, and the macros after it, off the end of `words`.
    fn variable_head(&self, mut words: Vec<Word>) -> Option<Head> {
        while let [rest @ .., last] = &words[..]
            && let [_, .., before] = rest
            && last.sort == Sort::Macro
            && before.sort != Sort::Builtin
            && (ends_in_variable(rest) || is_attribute_macro(self.text(last.pieces.start)))
        {
            words.pop();
        }
        let name = words.pop().filter(|name| name.sort != Sort::Builtin)?;
        specifiers(words, name.pieces.start)
    }

    /// Has no answer where the keyword only starts the type of something else: `struct stat st;`.
    fn type_head(&self, key: usize) -> Option<TypeHead> {
        let (names, next) = self.type_names(key)?;
        let is_attribute =
            |name: &Path| self.is_macro(name) && is_attribute_macro(self.text(name.last.start));
        let may_be_name = |name: &&Path| match (self.text(key), self.text(next)) {
            (b"struct" | b"union" | b"enum", b";") => !is_attribute(name),
            _ => !self.is_macro(name),
        };
        if names.iter().filter(may_be_name).count() > 1 {
            return None;
        }
        let likelihood = |name: &Path| (!self.is_macro(name), !is_attribute(name));
        let name = names.into_iter().max_by_key(likelihood);
        let end = self.find(next, &["{"]).filter(|&end| {
            end == next
                || self.text(end) == b"{"
                || (self.text(key), self.text(end)) == (b"enum", b";")
        })?;
        Some(TypeHead { key, name, end })
    }

    /// The names after a class key, and the `{`, `:` or `;` after them.
    fn type_names(&self, key: usize) -> Option<(Vec<Path>, usize)> {
        let (mut names, mut at) = (Vec::new(), key + 1);
        for _ in 0..MAX_WORDS {
            at = match (self.sort(at), self.text(at)) {
                (_, b"{" | b":" | b";") => return Some((names, at)),
                (Sort::ClassKey, _) if at == key + 1 => at + 1,
                (_, b"final") => at + 1,
                (Sort::Specifier | Sort::Macro, _) if self.text(at + 1) == b"(" => {
                    self.after_call(at)
                }
                _ if self.opens_attribute(at) => self.after(at),
                _ => {
                    names.push(self.path(at)?);
                    names.last()?.pieces.end
                }
            };
        }
        None
    }
}

fn specifiers(words: Vec<Word>, end: usize) -> Option<Head> {
    let is_one_type =
        plain(&words).count() <= 1 || plain(&words).all(|word| word.sort == Sort::Builtin);
    is_one_type.then_some(Head::Specifiers(words, end))
}

fn may_be_macros(words: &[Word]) -> bool {
    plain(words).next().is_none()
}

/// The words that are no macros. The first name may be one, since not all are in capitals.
fn plain(words: &[Word]) -> impl Iterator<Item = &Word> {
    let mut plain = words.iter().filter(|word| word.sort != Sort::Macro).peekable();
    plain.next_if(|word| word.sort == Sort::Name && word.pieces.len() == 1);
    plain
}

/// Whether a type is followed by a plain name.
fn ends_in_variable(words: &[Word]) -> bool {
    words.split_last().is_some_and(|(last, before)| {
        last.sort == Sort::Name && before.iter().any(|word| word.sort != Sort::Macro)
    })
}
