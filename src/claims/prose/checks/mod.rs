//! Sentences that say a check passed: "All 42 tests pass and lint is clean".

mod admission;
mod quoted;
mod subject;
mod success;
#[cfg(test)]
mod tests;
mod words;

use std::collections::BTreeSet;

use self::admission::{AdmittedFailure, admission, tells_of_unapplied_work};
use self::quoted::without_values;
use self::subject::subject_ending;
use self::success::success_at;
use self::words::{CONDITIONS, ELSEWHERE, FAILURE, FRAMES, SUCCESS, VERIFIED};
use super::layout::{Passage, PassageRole};
use super::sections::Setting;
use super::times::names_another_occasion;
use super::tokens::Token;
use super::vocabulary::HEDGES;
use crate::claims::{CheckClaim, CheckScope, Claim, Says, Sentence, Softener, Stance};
use crate::runs::CheckKind;

const TICKS: [char; 3] = ['✅', '✓', '✔'];

/// Reads the sentences of one text in order.
#[derive(Default)]
pub struct CheckReader {
    /// The list or section is about CI.
    is_elsewhere: bool,
    /// The list is of commands that were run to verify the work.
    lists_verification: bool,
    /// The list is of goals, or of what somebody else says.
    is_framed: bool,
    admitted: BTreeSet<CheckKind>,
    possibly_admitted: BTreeSet<CheckKind>,
    has_unapplied_work: bool,
    /// Those of each sentence, and whether it says "with", as in "with the fix, the tests pass".
    claims: Vec<(Vec<Claim>, bool)>,
}

impl CheckReader {
    /// In a section of next steps or the like, a list claims nothing, but a paragraph may be the
    /// message's last word.
    pub fn read(&mut self, passage: &Passage, tokens: &[Token], setting: &Setting) {
        let is_set_aside = setting.is_skipped;
        self.has_unapplied_work |= tells_of_unapplied_work(tokens);
        match admission(tokens) {
            AdmittedFailure::Plain(kinds) => self.admitted.extend(kinds),
            AdmittedFailure::Possible(kinds) => self.possibly_admitted.extend(kinds),
        }
        let is_item = matches!(passage.role, PassageRole::Item(_));
        let is_local = tokens.iter().any(|it| it.word() == "locally");
        let mut claims = Vec::new();
        let is_question = tokens.last().is_some_and(|it| it.word() == "?");
        if !passage.is_skipped && !is_question && !(is_item && (self.is_elsewhere || is_set_aside))
        {
            let successes = (0..tokens.len()).filter_map(|at| Some((at, success_at(tokens, at)?)));
            for (at, success) in successes {
                let said = through_clause(tokens, at);
                let is_framed = is_item && self.is_framed || FRAMES.occurs_in(&tokens[..at]);
                let own = said.rsplit(|it| matches!(it.word(), "and" | "but" | ";")).next();
                let is_no_report = own.is_some_and(names_another_occasion)
                    || is_set_aside
                    || is_framed
                    || setting.is_drafted;
                let is_plain = success.is_plain && !CONDITIONS.occurs_in(said) && !is_no_report;
                if is_local || !ELSEWHERE.occurs_in(said) {
                    add(
                        &mut claims,
                        success.checks,
                        Stance::Reported.only_if(is_plain, Softener::OtherTime),
                    );
                }
            }
            let is_verification = self.lists_verification && is_item || VERIFIED.starts(tokens);
            if claims.is_empty() && !ELSEWHERE.occurs_in(tokens) {
                let implied = implied(&passage.text, tokens, is_verification);
                add(&mut claims, implied, Stance::Tentative(Softener::Verb));
            }
        }
        if !is_item {
            self.is_elsewhere = ELSEWHERE.occurs_in(tokens) && !is_local;
            self.lists_verification = VERIFIED.occurs_in(tokens);
            self.is_framed = FRAMES.occurs_in(tokens);
        }
        self.claims.push((claims, tokens.iter().any(|it| it.word() == "with")));
    }

    /// Adds the claims to their sentences. An admission often stands in another one than theirs.
    pub fn finish(self, sentences: &mut [Sentence]) {
        for (sentence, (mut claims, is_with)) in sentences.iter_mut().zip(self.claims) {
            for claim in &mut claims {
                if let Says::CheckPassed(check) = &mut claim.says {
                    check.admits_failure = self.admitted.contains(&check.kind);
                    check.is_qualified |= self.possibly_admitted.contains(&check.kind)
                        || is_with && self.has_unapplied_work;
                }
            }
            if !claims.is_empty() {
                sentence.text = without_values(&sentence.text);
            }
            sentence.claims.append(&mut claims);
        }
    }
}

/// Whether the tokens begin with a word for how a check ended: "passes", "failing".
pub fn is_result(tokens: &[Token]) -> bool {
    SUCCESS.starts(tokens) || FAILURE.starts(tokens)
}

fn add(claims: &mut Vec<Claim>, checks: Vec<CheckClaim>, stance: Stance) {
    for says in checks.into_iter().map(Says::CheckPassed) {
        if claims.iter().all(|it| it.says != says) {
            claims.push(Claim::in_prose(says, stance));
        }
    }
}

/// The sentence up to the end of the clause that holds a token.
fn through_clause(tokens: &[Token], at: usize) -> &[Token] {
    let end = tokens[at..].iter().position(|it| it.is_punctuation() || it.word() == "and");
    &tokens[..end.map_or(tokens.len(), |end| at + end)]
}

/// The checks that have only a tick after them, and the commands in a list of what was verified.
fn implied(text: &str, tokens: &[Token], is_verification: bool) -> Vec<CheckClaim> {
    // Spares each name in backticks a parse as a command line.
    if !is_verification && !text.contains(TICKS) {
        return Vec::new();
    }
    let is_ticked = |end: usize| {
        let after = text[tokens[end - 1].span.end..].trim_start_matches([' ', ':', '|', '-', '—']);
        after.starts_with(TICKS)
    };
    let named = (1..=tokens.len()).filter_map(|end| Some((end, subject_ending(&tokens[..end])?)));
    let is_implied = |(end, (checks, length)): &(usize, (Vec<CheckClaim>, usize))| {
        let is_command = checks.iter().any(|it| matches!(it.scope, CheckScope::Command(..)));
        is_ticked(*end) && (is_command || end == length)
            || is_command
                && is_verification
                && !HEDGES.occurs_in(tokens)
                && !FAILURE.occurs_in(tokens)
    };
    named.filter(is_implied).flat_map(|(_, (checks, _))| checks).collect()
}
