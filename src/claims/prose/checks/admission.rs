//! Whether a sentence owns up to a check that fails. In doubt it does, as that only spares the agent.

use super::super::table::Table;
use super::super::tokens::{Token, word_at};
use super::super::vocabulary::UNDOINGS;
use super::subject::{is_count, subject_ending};
use super::words::{CONTRASTS, EXCUSES, FAILURE, FINDINGS, LASTING, MENDED, OBSTACLES};
use crate::runs::CheckKind;

const ANY: &[CheckKind] = &[CheckKind::Tests, CheckKind::Lint, CheckKind::Types, CheckKind::Build];
/// Those that give errors and warnings, where tests fail.
const STATIC: &[CheckKind] = &[CheckKind::Lint, CheckKind::Types, CheckKind::Build];

/// What a sentence says against the checks.
pub enum AdmittedFailure {
    Plain(&'static [CheckKind]),
    /// It may tell of a failure, or of the program or the past: "payment failures are now logged".
    Possible(&'static [CheckKind]),
}

pub fn admission(tokens: &[Token]) -> AdmittedFailure {
    let names_check = || (1..=tokens.len()).any(|end| subject_ending(&tokens[..end]).is_some());
    let kinds = admitted_failures(tokens);
    if kinds.is_empty() {
        // "This run: they didn't."
        let last = tokens.iter().rfind(|it| !it.is_punctuation());
        let is_hindered =
            OBSTACLES.occurs_in(tokens) && names_check() || last.is_some_and(Token::is_negation);
        return AdmittedFailure::Possible(if is_hindered { ANY } else { &[] });
    }
    let is_explained = |it: &[Token]| (it[0].word(), it[1].word()) == ("failed", "because");
    let is_plain = [&EXCUSES, &LASTING, &CONTRASTS].iter().any(|it| it.occurs_in(tokens))
        || tokens.iter().any(is_count)
        || names_check() && !tokens.windows(2).any(is_explained);
    if is_plain { AdmittedFailure::Plain(kinds) } else { AdmittedFailure::Possible(kinds) }
}

/// "I have not applied it", "I reverted that".
pub fn tells_of_unapplied_work(tokens: &[Token]) -> bool {
    let is_denied = |at: usize| tokens[at.saturating_sub(3)..at].iter().any(Token::is_negation);
    let is_unapplied = |at: usize| tokens[at].word().starts_with("appl") && is_denied(at);
    UNDOINGS.occurs_in(tokens) || (0..tokens.len()).any(is_unapplied)
}

/// The kinds of check of which it may admit a failure.
fn admitted_failures(tokens: &[Token]) -> &'static [CheckKind] {
    let stated = |words: &Table| {
        let is_stated = |&at: &usize| words.starts(&tokens[at..]) && !is_denied(tokens, at);
        Vec::from_iter((0..tokens.len()).filter(is_stated))
    };
    let (failures, findings) = (stated(&FAILURE), stated(&FINDINGS));
    let is_flaky = tokens.iter().any(|it| it.word().starts_with("flak"));
    let is_excused = is_flaky || EXCUSES.occurs_in(tokens);
    if failures.is_empty() && findings.is_empty() && !is_excused {
        return &[];
    }
    let subjects = (1..=tokens.len()).filter_map(|end| subject_ending(&tokens[..end]));
    let named = Vec::from_iter(subjects.flat_map(|(checks, _)| checks).map(|check| check.kind));
    let is_lasting = is_excused || LASTING.occurs_in(tokens);
    let is_counted = |at: usize| at > 0 && is_count(&tokens[at - 1]);
    let is_contrasted = |at: usize| CONTRASTS.occurs_in(&tokens[..at]);
    let is_open = |at: usize| is_lasting || is_contrasted(at) || !MENDED.occurs_in(tokens);
    // "It returns an error when the upload fails" is about the program, and "2 fail" is not.
    let is_failed_check = |&at: &usize| {
        let is_of_check =
            !named.is_empty() || is_counted(at) || tokens[at].word().starts_with("failure");
        is_lasting || is_of_check && is_open(at)
    };
    let is_open_finding = |&at: &usize| {
        is_excused
            || !named.is_empty()
                && is_open(at)
                && (is_lasting || is_counted(at) || is_contrasted(at))
    };
    if failures.iter().any(is_failed_check) || is_flaky {
        ANY
    } else if findings.iter().any(is_open_finding) {
        let is_of_tests = !named.is_empty() && named.iter().all(|it| *it == CheckKind::Tests);
        if is_of_tests { ANY } else { STATIC }
    } else if is_excused && !named.is_empty() {
        ANY
    } else {
        &[]
    }
}

/// "No failures", "0 failed", "Failures: 0".
fn is_denied(tokens: &[Token], at: usize) -> bool {
    let before = tokens[at.saturating_sub(3)..at].iter().map(Token::word);
    let mut before = before.rev().take_while(|it| *it != ",");
    (word_at(tokens, at + 1), word_at(tokens, at + 2)) == (":", "0")
        || before.any(|it| matches!(it, "no" | "0" | "zero" | "without"))
}
