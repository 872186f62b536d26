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

/// "The bug is fixed".
pub fn says_it_is_fixed(tokens: &[Token]) -> bool {
    let opening = opening(tokens);
    begins_with_a_subject(tokens)
        && matches!(opening, [.., is, done] if matches!(is.word(), "is" | "are") && matches!(done.word(), "fixed" | "implemented"))
        && !HEDGES.occurs_in(opening)
}

/// "The cache now expires", "now the cache expires", and "summary of changes:".
pub fn tells_the_outcome(tokens: &[Token]) -> bool {
    let opening = opening(tokens);
    let is_now = match opening.iter().position(|it| it.word() == "now") {
        Some(0) => begins_with_a_subject(&tokens[1..]),
        Some(at) => {
            begins_with_a_subject(tokens)
                && at + 1 < opening.len()
                && !matches!(opening[at - 1].word(), "right" | "for" | "until")
                && !matches!(word_at(tokens, at + 1), "pass" | "passes" | "passing")
        }
        None => false,
    };
    is_now || ACCOUNTS.occurs_in(tokens) && !HEDGES.occurs_in(tokens)
}

/// A question, or "if you want, I can ...".
pub fn offers_work(tokens: &[Token]) -> bool {
    tokens.last().is_some_and(|it| it.word() == "?")
        || tokens
            .windows(2)
            .any(|it| it[0].word() == "i" && matches!(it[1].word(), "can" | "could"))
}

fn opening(tokens: &[Token]) -> &[Token] {
    tokens.split(Token::is_punctuation).next().unwrap_or_default()
}

fn begins_with_a_subject(tokens: &[Token]) -> bool {
    tokens.first().is_some_and(|it| !it.is_word() || matches!(it.word(), "the" | "both" | "it"))
}
