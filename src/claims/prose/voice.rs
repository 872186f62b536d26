//! Whether a verb is the author's own account of this change.

use super::table::{Verb, VerbForm};
use super::tokens::{Token, word_at};
use super::vocabulary::{AUTHORS, CHECKS, CONJUNCTIONS, HEDGES};
use crate::claims::{Softener, Stance};

/// The clause before, which a verb with no subject goes on from.
#[derive(Clone, Copy, PartialEq)]
pub enum Previous {
    /// None that claims anything.
    Nothing,
    /// Negated, future or conditional.
    Hedged,
    /// A plain claim that no other verb can hide in.
    Plain(VerbForm),
    Other,
}

/// The surroundings of a verb.
pub struct Voice<'a> {
    /// The sentence before the clause.
    pub before: &'a [Token],
    /// The clause before the verb: its subject, auxiliaries and adverbs.
    pub lead: &'a [Token],
    pub form: VerbForm,
    pub is_lower_case: bool,
    pub previous: Previous,
    /// An imperative is addressed to whoever reads it.
    pub advises: bool,
}

impl Voice<'_> {
    /// How plainly the verb is claimed. None if it is negated, future or conditional.
    pub fn stance(&self) -> Option<Stance> {
        if self.is_hedged() {
            return None;
        }
        let has_author = AUTHORS.occurs_in(self.lead);
        if has_author && !self.may_begin_account() || serves_a_check(self.before) && !self.opens() {
            return Some(Stance::Tentative(Softener::Voice));
        }
        // "I did add", "I had to add".
        let is_done = matches!(self.lead, [.., had, to] if to.word() == "to" && matches!(had.word(), "had" | "managed"))
            || self.lead.last().is_some_and(|it| it.word() == "did");
        if has_author && (self.form == VerbForm::Past || is_done) {
            let is_own = self
                .lead
                .iter()
                .any(|it| matches!(it.word(), "i" | "i've" | "we" | "we've" | "my"));
            return Some(if is_own { Stance::Reported } else { Stance::Present });
        }
        if self.inherits_hedge() {
            return None;
        }
        let is_plain = self.opens() || self.is_joined();
        let stance = match self.form {
            VerbForm::Third if has_author => return Some(Stance::Present),
            // In "Client A: modifies `a.ts`", the label is the subject.
            VerbForm::Third if self.has_actor() => Stance::Tentative(Softener::Voice),
            VerbForm::Third => Stance::Present.only_if(!self.advises, Softener::Advice),
            VerbForm::Base => {
                // "Just delete `a.json`" speaks to the reader.
                let advises = self.advises || matches!(word_at(self.lead, 0), "just" | "simply");
                Stance::Imperative.only_if(!has_author && !advises, Softener::Advice)
            }
            VerbForm::Past | VerbForm::Gerund => Stance::Reported,
        };
        Some(stance.only_if(is_plain, Softener::Voice))
    }

    /// "I added" is an account where it begins a sentence or a clause. In "when we added" and "I think
    /// we added" it is not.
    fn may_begin_account(&self) -> bool {
        let is_joint =
            |it: &Token| !it.is_word() || it.is_punctuation() || CONJUNCTIONS.has(it.word());
        self.before
            .last()
            .is_none_or(|it| is_joint(it) && !it.is_revision() && it.word() != "while")
            || matches!(word_at(self.before, 0), "to" | "next")
    }

    /// Whether a label of several plain words stands before a verb in lower case.
    fn has_actor(&self) -> bool {
        matches!(self.before, [_, _, .., colon] if colon.word() == ":")
            && self.is_lower_case
            && self.before.iter().all(|it| it.is_word() && it.word() != "(")
    }

    fn joint(&self) -> &str {
        self.before.last().map_or("", Token::word)
    }

    /// A gerund reports work only in "by adding `a` and removing `b`".
    fn is_hedged(&self) -> bool {
        let is_means = self.joint() == "by" || self.previous == Previous::Plain(VerbForm::Gerund);
        HEDGES.occurs_in(self.lead)
            || HEDGES.has(self.joint())
            || self.form == VerbForm::Gerund && !is_means
    }

    /// "I will add `a` and remove `b`", but not "I did not add `a`, but removed `b`".
    fn inherits_hedge(&self) -> bool {
        match self.previous {
            _ if self.before.is_empty() => false,
            Previous::Hedged => !(self.joint() == "but" && self.goes_on_reporting()),
            Previous::Nothing => HEDGES.occurs_in(self.before) && !self.goes_on_reporting(),
            Previous::Plain(_) | Previous::Other => false,
        }
    }

    fn opens(&self) -> bool {
        // "Part 1 of 3 for: Add ..." and "the log says: Added ..." go on to quote.
        let is_unfinished = match self.before {
            [commit, id, _] if commit.word() == "commit" => id.is_revision(),
            [.., last, _] => matches!(last.word(), "for" | "of" | "to" | "says" | "said" | "wrote"),
            _ => false,
        };
        let follows_label =
            |joint: &Token| joint.is_divider() && !is_unfinished && !HEDGES.occurs_in(self.before);
        self.before.last().is_none_or(follows_label)
    }

    /// Whether it shares the subject of a plain claim or an account before it.
    fn is_joined(&self) -> bool {
        // "Uncommitted work (`a.py`, modified `b.py`)" only lists things.
        let bracket = self.before.iter().rfind(|it| matches!(it.word(), "(" | ")"));
        !matches!(self.joint(), "to" | "or" | "nor")
            && bracket.is_none_or(|it| it.word() == ")")
            && (self.previous == Previous::Plain(self.form) || self.goes_on_reporting())
    }

    fn goes_on_reporting(&self) -> bool {
        let label = self.before.iter().position(Token::is_divider);
        let after_label = &self.before[label.map_or(0, |at| at + 1)..];
        matches!(self.form, VerbForm::Past | VerbForm::Gerund)
            && (is_report(self.before) || is_report(after_label))
            && !tells_of_others(self.before)
    }
}

/// "To verify, ...", "tested by ...", "confirmed it by ...".
fn serves_a_check(before: &[Token]) -> bool {
    let is_means = |at: usize| {
        let pronoun = usize::from(matches!(word_at(before, at + 1), "it" | "this"));
        matches!(before[at].word(), "tested" | "verified" | "confirmed" | "reproduced")
            && word_at(before, at + 1 + pronoun) == "by"
    };
    CHECKS.occurs_in(before) || (0..before.len()).any(is_means)
}

/// Whether words begin as an account of the author's work: "I ...", "Bumped ...".
fn is_report(tokens: &[Token]) -> bool {
    let rest = &tokens[tokens.iter().take_while(|token| token.is_filler()).count()..];
    is_past(word_at(rest, 0)) || AUTHORS.starts(tokens) || AUTHORS.starts(rest)
}

/// Whether a relative clause has begun a story of its own: "..., which created `a` and".
fn tells_of_others(tokens: &[Token]) -> bool {
    let is_relative = |token: &Token| matches!(token.word(), "that" | "which");
    let relative = tokens.iter().rposition(is_relative);
    relative.is_some_and(|at| (at..at + 3).any(|at| is_past(word_at(tokens, at))))
}

fn is_past(word: &str) -> bool {
    word.ends_with("ed") || Verb::is_past(word)
}
