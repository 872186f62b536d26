//! Looking words up in the vocabulary.

use std::borrow::Cow;
use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;

use super::tokens::{Token, word_at};
use super::vocabulary::{RUN_TIME_VERBS, VERBS};

type TableEntry = Vec<Cow<'static, str>>;

/// Lower-case words and phrases, separated by commas. `n't` stands for any negation, and `'ll` and
/// `'d` for each word that ends so. "I've" is `i`, and "has also been" is `has been`.
pub struct Table {
    entries: &'static str,
    /// Their entries are its own too, so that a word stands once.
    includes: &'static [&'static Table],
    forms: NounForms,
    by_first_word: OnceLock<FxHashMap<Cow<'static, str>, Vec<TableEntry>>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum NounForms {
    /// An included table keeps its own forms.
    AsWritten,
    Singular,
    Plural,
    Both,
}

impl Table {
    pub const fn new(entries: &'static str) -> Self {
        Self::extending(&[], entries)
    }

    /// Each entry counts in the plural too.
    pub const fn nouns(entries: &'static str) -> Self {
        Self::inflected(NounForms::Both, &[], entries)
    }

    pub const fn extending(includes: &'static [&'static Table], entries: &'static str) -> Self {
        Self::inflected(NounForms::AsWritten, includes, entries)
    }

    pub const fn inflected(
        forms: NounForms,
        includes: &'static [&'static Table],
        entries: &'static str,
    ) -> Self {
        Self { entries, includes, forms, by_first_word: OnceLock::new() }
    }

    #[cfg(test)]
    pub fn entries(&self) -> impl Iterator<Item = String> {
        self.in_forms(self.forms).into_iter().map(|phrase| phrase.join(" "))
    }

    /// Its own entries and those that it includes.
    fn in_forms(&self, forms: NounForms) -> Vec<TableEntry> {
        let forms = if forms == NounForms::AsWritten { self.forms } else { forms };
        let has_plural = matches!(forms, NounForms::Plural | NounForms::Both);
        let mut all = Vec::from_iter(self.includes.iter().flat_map(|it| it.in_forms(forms)));
        for phrase in phrases(self.entries) {
            let phrase = Vec::from_iter(phrase.into_iter().map(Cow::Borrowed));
            all.extend(has_plural.then(|| in_the_plural(phrase.clone())));
            all.extend((forms != NounForms::Plural).then_some(phrase));
        }
        all
    }

    pub fn has(&self, word: &str) -> bool {
        self.beginning(word).iter().any(|phrase| phrase.len() == 1)
    }

    /// The length of the longest entry that `tokens` begin with.
    pub fn length_at(&self, tokens: &[Token]) -> Option<usize> {
        self.length_in(|at| word_at(tokens, at))
    }

    /// The same for words that are given by their index.
    pub fn length_in<'w>(&self, word: impl Fn(usize) -> &'w str) -> Option<usize> {
        let length = |phrase: &TableEntry| {
            phrase[1..].iter().try_fold(1, |at, next| {
                let at = at + usize::from(word(at) != next && matches!(word(at), "also" | "now"));
                (word(at) == next).then_some(at + 1)
            })
        };
        self.beginning(word(0)).iter().filter_map(length).max()
    }

    pub fn starts(&self, tokens: &[Token]) -> bool {
        self.length_at(tokens).is_some()
    }

    pub fn ends(&self, tokens: &[Token]) -> bool {
        (0..tokens.len()).any(|at| self.is(&tokens[at..]))
    }

    pub fn is(&self, tokens: &[Token]) -> bool {
        self.length_at(tokens) == Some(tokens.len())
    }

    pub fn occurs_in(&self, tokens: &[Token]) -> bool {
        (0..tokens.len()).any(|at| self.starts(&tokens[at..]))
    }

    fn beginning(&self, word: &str) -> &[TableEntry] {
        // A name or a path is no word.
        if word.is_empty() {
            return &[];
        }
        let index = self.by_first_word.get_or_init(|| {
            let mut index = FxHashMap::<_, Vec<_>>::default();
            for phrase in self.in_forms(self.forms) {
                index.entry(phrase[0].clone()).or_default().push(phrase);
            }
            index
        });
        let contracted = || match word.rsplit_once('\'') {
            Some((_, "t")) => Some("n't"),
            Some((start, "ve" | "re")) => Some(start),
            Some((start, "ll" | "d")) => Some(&word[start.len()..]),
            _ => matches!(word, "not" | "cannot").then_some("n't"),
        };
        index.get(word).or_else(|| index.get(contracted()?)).map_or(&[], Vec::as_slice)
    }
}

fn phrases(entries: &'static str) -> impl Iterator<Item = Vec<&'static str>> {
    entries.split_terminator(',').map(|entry| entry.split_whitespace().collect())
}

fn in_the_plural(mut phrase: TableEntry) -> TableEntry {
    if let Some(noun) = phrase.last_mut() {
        *noun = Cow::Owned(match noun.strip_suffix('y').filter(|it| !it.ends_with(['a', 'e'])) {
            Some(stem) => format!("{stem}ies"),
            None if noun.ends_with(['s', 'x']) => format!("{noun}es"),
            None => format!("{noun}s"),
        });
    }
    phrase
}

/// What a verb says happened to its object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VerbEffect {
    Add,
    Remove,
    Change,
    Touch,
    Replace,
    Rename,
    Move,
}

/// Verbs that mean the same.
pub struct Verbs {
    direction: VerbEffect,
    accuses: bool,
    forms: &'static str,
}

impl Verbs {
    /// Verbs that say plainly what happened, so that the states can prove them false.
    pub const fn accusing(direction: VerbEffect, forms: &'static str) -> Self {
        Self { direction, accuses: true, forms }
    }

    #[cfg(test)]
    pub fn words(&self) -> impl Iterator<Item = &'static str> {
        phrases(self.forms).flatten()
    }

    /// Verbs whose claims are confirmed or left alone.
    pub const fn confirming(direction: VerbEffect, forms: &'static str) -> Self {
        Self { direction, accuses: false, forms }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VerbForm {
    Base,
    Third,
    Past,
    Gerund,
}

#[derive(Clone, Copy, Debug)]
pub struct Verb {
    pub base: &'static str,
    pub direction: VerbEffect,
    pub accuses: bool,
    pub form: VerbForm,
    pub tells_of_run_time: bool,
}

impl Verb {
    /// What "`x` is gone" says of `x`.
    pub const GONE: Self = Self {
        base: "go",
        direction: VerbEffect::Remove,
        accuses: false,
        form: VerbForm::Past,
        tells_of_run_time: false,
    };

    /// "Updated", unlike "rewrote" or "fixed", is true of any edit.
    pub fn is_about_any_edit(self) -> bool {
        self.direction == VerbEffect::Change && self.accuses && self.base != "rewrite"
    }

    pub fn is_past(word: &str) -> bool {
        Self::of(word).is_some_and(|verb| verb.form == VerbForm::Past)
    }

    pub fn of(word: &str) -> Option<Self> {
        static BY_WORD: LazyLock<FxHashMap<&str, Verb>> = LazyLock::new(|| {
            let forms =
                [VerbForm::Base, VerbForm::Third, VerbForm::Past, VerbForm::Gerund, VerbForm::Past];
            let mut by_word = FxHashMap::default();
            for verbs in VERBS {
                let words = phrases(verbs.forms).flat_map(|verb| {
                    let base = verb[0];
                    verb.into_iter().zip(forms).map(move |it| (base, it))
                });
                for (base, (word, form)) in words {
                    by_word.entry(word).or_insert(Verb {
                        base,
                        direction: verbs.direction,
                        accuses: verbs.accuses,
                        form,
                        tells_of_run_time: RUN_TIME_VERBS.has(word),
                    });
                }
            }
            by_word
        });
        BY_WORD.get(word).copied()
    }
}
