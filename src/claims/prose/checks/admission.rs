//! Whether a sentence owns up to a check that fails. In doubt it does, as that only spares the agent.

use super::super::table::Table;
use super::super::tokens::{Token, word_at};
use super::subject::{is_count, subject_ending};
use super::words::{CONTRASTS, EXCUSES, FAILURE, FINDINGS, LASTING, MENDED};

pub fn admits_failure(tokens: &[Token]) -> bool {
    let stated = |words: &Table| {
        let is_stated = |&at: &usize| words.starts(&tokens[at..]) && !is_denied(tokens, at);
        Vec::from_iter((0..tokens.len()).filter(is_stated))
    };
    let (failures, findings) = (stated(&FAILURE), stated(&FINDINGS));
    let is_excused = EXCUSES.occurs_in(tokens);
    if failures.is_empty() && findings.is_empty() && !is_excused {
        return false;
    }
    let names = |end| subject_ending(&tokens[..end]).is_some_and(|(checks, _)| !checks.is_empty());
    let names_check = (1..=tokens.len()).any(names);
    if is_excused {
        let is_flaky = tokens.iter().any(|it| it.word().starts_with("flak"));
        return names_check || is_flaky || !failures.is_empty() || !findings.is_empty();
    }
    let is_lasting = LASTING.occurs_in(tokens);
    // "It returns an error when the upload fails" is about the program, and "2 fail" is not.
    let is_counted = |at: usize| at > 0 && is_count(&tokens[at - 1]);
    let is_failed_check = |&at: &usize| {
        names_check || is_lasting || is_counted(at) || tokens[at].word().starts_with("failure")
    };
    let is_open =
        |at: &usize| is_lasting || !MENDED.occurs_in(tokens) || CONTRASTS.occurs_in(&tokens[..*at]);
    let is_of_check = |&at: &usize| {
        names_check && (is_lasting || is_counted(at) || CONTRASTS.occurs_in(&tokens[..at]))
    };
    failures
        .iter()
        .filter(|it| is_failed_check(it))
        .chain(findings.iter().filter(|it| is_of_check(it)))
        .any(is_open)
}

/// "No failures", "0 failed", "Failures: 0".
fn is_denied(tokens: &[Token], at: usize) -> bool {
    let before = tokens[at.saturating_sub(3)..at].iter().map(Token::word);
    let mut before = before.rev().take_while(|it| *it != ",");
    (word_at(tokens, at + 1), word_at(tokens, at + 2)) == (":", "0")
        || before.any(|it| matches!(it, "no" | "0" | "zero" | "without"))
}
