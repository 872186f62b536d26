//! Looking words up in the vocabulary.

use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;

use super::tokens::Token;
use super::vocabulary::{RUN_TIME_VERBS, VERBS};

type TableEntry = Vec<&'static str>;

/// Lower-case words and phrases, separated by commas. `n't`, `'ll` and `'d` stand for each word that
/// ends so.
pub struct Table {
    entries: &'static str,
    by_first_word: OnceLock<FxHashMap<&'static str, Vec<TableEntry>>>,
}

impl Table {
    pub const fn new(entries: &'static str) -> Self {
        Self { entries, by_first_word: OnceLock::new() }
    }

    #[cfg(test)]
    pub fn entries(&self) -> impl Iterator<Item = String> {
        phrases(self.entries).map(|phrase| phrase.join(" "))
    }

    pub fn has(&self, word: &str) -> bool {
        self.beginning(word).iter().any(|phrase| phrase.len() == 1)
    }

    /// The length of the longest entry that `tokens` begin with.
    pub fn length_at(&self, tokens: &[Token]) -> Option<usize> {
        let matches = |phrase: &&TableEntry| {
            let words = tokens.iter().take(phrase.len()).map(Token::word);
            words.skip(1).eq(phrase[1..].iter().copied()) && phrase.len() <= tokens.len()
        };
        let candidates = self.beginning(tokens.first()?.word());
        candidates.iter().filter(matches).map(Vec::len).max()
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
            for phrase in phrases(self.entries) {
                index.entry(phrase[0]).or_default().push(phrase);
            }
            index
        });
        let ending = || ["n't", "'ll", "'d"].into_iter().find(|ending| word.ends_with(ending));
        index.get(word).or_else(|| index.get(ending()?)).map_or(&[], Vec::as_slice)
    }
}

fn phrases(entries: &'static str) -> impl Iterator<Item = TableEntry> {
    let entries = entries.split(',');
    entries.map(|entry| entry.split_whitespace().collect())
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
