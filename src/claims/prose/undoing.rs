//! Attempts that a text says were undone: "I added `f()`. I removed it again."

use rustc_hash::FxHashSet;

use super::lists::{is_adjective, is_noun};
use super::table::{Verb, VerbEffect, VerbForm};
use super::tokens::{Token, word_at};
use super::vocabulary::{FILE_NOUNS, PASSIVES, SCRATCH_WORDS, UNDOINGS};
use crate::claims::{Action, Claim, Says};
use crate::paths::file_name;

/// Everything in it is a name or a file's name.
#[derive(Default)]
pub struct Undone {
    taken_back: FxHashSet<String>,
    added: FxHashSet<String>,
    removed: FxHashSet<String>,
    /// What the text says anything of but that it is unchanged.
    changed: FxHashSet<String>,
    /// What "it" stands for: the subjects of the last sentence with a claim.
    latest: Vec<String>,
    /// What "the script" may stand for.
    created_files: Vec<String>,
}

impl Undone {
    /// Notes the next sentence and its claims.
    pub fn note(&mut self, tokens: &[Token], claims: &[Claim]) {
        let is_of_scratch = SCRATCH_WORDS.occurs_in(tokens) && tokens.iter().all(Token::is_word);
        // "Actually, I did not."
        let is_retraction =
            matches!(tokens, [.., i, _, not, _] if i.word() == "i" && not.is_negation());
        if is_of_scratch
            || is_retraction
            || UNDOINGS.occurs_in(tokens)
            || undoes_it(tokens)
            || removes_the_aforesaid(tokens)
        {
            self.take_back(tokens);
        }
        if !claims.is_empty() {
            self.latest = claims.iter().map(|it| key(it).to_owned()).collect();
        }
        for claim in claims {
            let name = key(claim).to_owned();
            if claim.says.action() != Some(&Action::Keep) {
                self.changed.insert(name.clone());
            }
            if let Says::File(_, Action::Add) = claim.says {
                self.created_files.push(name.clone());
            }
            match claim.says.action() {
                Some(Action::Add) => self.added.insert(name),
                Some(Action::Remove) => self.removed.insert(name),
                Some(Action::Rename { old: Some(old), .. }) => {
                    self.removed.insert(file_name(old).to_owned())
                }
                _ => continue,
            };
        }
    }

    pub fn holds(&self, claim: &Claim) -> bool {
        let name = key(claim);
        // After "updated `a.py`", "`a.py` is unchanged" is about a part of it, or a later step.
        self.taken_back.contains(name)
            || claim.says.action() == Some(&Action::Keep) && self.changed.contains(name)
            || self.added.contains(name) && self.removed.contains(name)
    }

    fn take_back(&mut self, tokens: &[Token]) {
        let names = tokens.iter().filter_map(|it| Some(&*it.name()?.name));
        let files = tokens.iter().filter_map(Token::path).map(file_name);
        let named: Vec<_> = names.chain(files).map(str::to_owned).collect();
        if named.is_empty() {
            self.taken_back.extend(self.latest.drain(..));
            if FILE_NOUNS.occurs_in(tokens) {
                self.taken_back.extend(self.created_files.drain(..));
            }
        }
        self.taken_back.extend(named);
    }
}

/// "Removed it", "renamed them", "put it back", "it was deleted", "since removed".
fn undoes_it(tokens: &[Token]) -> bool {
    let undoes = |word| {
        Verb::of(word).is_some_and(|verb| {
            verb.form == VerbForm::Past
                && (matches!(
                    verb.direction,
                    VerbEffect::Remove | VerbEffect::Replace | VerbEffect::Rename
                ) || verb.direction == VerbEffect::Add && verb.base.starts_with("re"))
        })
    };
    let is_pronoun = |word| matches!(word, "it" | "them" | "both" | "that");
    (0..tokens.len()).any(|at| {
        let word = |after: usize| word_at(tokens, at + after);
        let participle = 1 + PASSIVES.length_at(&tokens[at + 1..]).unwrap_or(0);
        undoes(word(0)) && (is_pronoun(word(1)) || word(1) == "again")
            || matches!(word(0), "it" | "them") && matches!(word(1), "back" | "out" | "away")
            || (word(0) == "it" && participle > 1 || matches!(word(0), "since" | "now"))
                && (undoes(word(participle)) || word(participle) == "later")
            || word(0) == "cleaned" && is_pronoun(word(1))
            || word(0) == "then" && undoes(word(1)) && word(2) == "."
    })
}

/// "Removed the helper" and "deleted the repro script", but not "removed the old helper".
fn removes_the_aforesaid(tokens: &[Token]) -> bool {
    let is_removal =
        |verb: Verb| (verb.direction, verb.form) == (VerbEffect::Remove, VerbForm::Past);
    (0..tokens.len()).any(|at| {
        let word = |after: usize| word_at(tokens, at + after);
        let noun =
            2 + usize::from(!is_noun(word(2)) && !is_adjective(word(2)) && !word(2).is_empty());
        Verb::of(word(0)).is_some_and(is_removal)
            && matches!(word(1), "the" | "that" | "those" | "my")
            && is_noun(word(noun))
            && matches!(word(noun + 1), "." | "," | "again" | "after" | "once" | "")
            && tokens.get(at + noun + 1).is_none_or(Token::is_word)
    })
}

/// What tells that two sentences speak of one thing.
pub fn key(claim: &Claim) -> &str {
    match &claim.says {
        Says::TestsAdded => "tests",
        says => file_name(says.subject().unwrap_or_default()),
    }
}
