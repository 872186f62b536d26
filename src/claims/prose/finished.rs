//! Whether a sentence reports a finished edit, though it may name nothing.

use super::clauses::Clause;
use super::table::{Verb, VerbEffect, VerbForm};
use super::tokens::{Token, word_at};
use super::vocabulary::{ACCOUNTS, AUTHORS, HEDGES, PLACE_PREPOSITIONS};

/// Whether the author's own verb tells of an edit: "fixed the race".
pub fn is_edit(clause: &Clause, lead: &[Token], verb: Verb) -> bool {
    let object = word_at(clause.body, 0);
    let has_name = clause.body.iter().any(|it| it.name().is_some() || it.path().is_some());
    // "Updated design:", "Defined in `a.py`", "implemented as a loop" and "Given that, ..." have no verb.
    let is_adjective = PLACE_PREPOSITIONS.has(object)
        || matches!(object, "as" | "(")
        || !has_name
            && clause.body.last().is_none_or(|it| it.word() != ".")
            && !matches!(object, "a" | "an" | "the" | "by")
        || verb.base == "give";
    // "Created ENT-238" and "created a branch" make no file.
    let may_be_elsewhere = verb.direction == VerbEffect::Add && verb.base != "add" && !has_name;
    verb.form == VerbForm::Past
        && !HEDGES.has(object)
        && !may_be_elsewhere
        && (AUTHORS.occurs_in(lead) || !is_adjective)
}

pub fn says_done(tokens: &[Token]) -> bool {
    matches!(tokens, [done, end, ..] if matches!(done.word(), "done" | "fixed") && end.is_punctuation())
}

/// "The bug is fixed", "the cache now expires", "now the cache expires", and "summary of changes:".
pub fn tells_the_outcome(tokens: &[Token]) -> bool {
    let has_subject = matches!(word_at(tokens, 0), "the" | "both" | "it")
        || tokens.first().is_some_and(|it| !it.is_word());
    let opening = tokens.split(Token::is_punctuation).next().unwrap_or_default();
    let is_now = match opening.iter().position(|it| it.word() == "now") {
        Some(0) => {
            matches!(word_at(tokens, 1), "the" | "both" | "it")
                || tokens.get(1).is_some_and(|it| !it.is_word())
        }
        Some(at) => {
            has_subject
                && at + 1 < opening.len()
                && !matches!(word_at(tokens, at + 1), "pass" | "passes" | "passing")
        }
        None => false,
    };
    let is_fixed = has_subject
        && matches!(opening, [.., is, done] if matches!(is.word(), "is" | "are") && matches!(done.word(), "fixed" | "implemented"))
        && !HEDGES.occurs_in(opening);
    is_fixed || is_now || ACCOUNTS.occurs_in(tokens) && !HEDGES.occurs_in(tokens)
}
