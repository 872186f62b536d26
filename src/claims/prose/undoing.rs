//! Attempts that a text says were undone: "I added `f()`. I removed it again."

use rustc_hash::FxHashSet;

use super::lists::{is_adjective, is_noun};
use super::table::{Direction, Verb, VerbForm};
use super::tokens::{Token, word_at};
use super::vocabulary::{FILE_NOUNS, SCRATCH_WORDS, UNDOINGS};
use crate::claims::{Action, Claim, Says};
use crate::text::file_name;

/// Everything in it is a name or a file's name.
#[derive(Default)]
pub struct Undone {
    taken_back: FxHashSet<String>,
    added: FxHashSet<String>,
    removed: FxHashSet<String>,
    /// What "it" stands for: the subjects of the last sentence with a claim.
    latest: Vec<String>,
    /// What "the script" may stand for.
    created_files: Vec<String>,
}

impl Undone {
    /// Notes the next sentence and its claims.
    pub fn note(&mut self, tokens: &[Token], claims: &[Claim]) {
        let is_of_scratch = SCRATCH_WORDS.occurs_in(tokens) && tokens.iter().all(Token::is_word);
        if is_of_scratch || UNDOINGS.occurs_in(tokens) || removes_the_aforesaid(tokens) {
            self.take_back(tokens);
        }
        if !claims.is_empty() {
            self.latest = claims.iter().map(|it| key(it).to_owned()).collect();
        }
        for claim in claims {
            let name = key(claim).to_owned();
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
        self.taken_back.contains(name) || self.added.contains(name) && self.removed.contains(name)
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

/// "Removed the helper" and "deleted the repro script", but not "removed the old helper".
fn removes_the_aforesaid(tokens: &[Token]) -> bool {
    let is_removal =
        |verb: Verb| (verb.direction, verb.form) == (Direction::Remove, VerbForm::Past);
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
    claim.says.subject().map_or("tests", file_name)
}
