//! "... in `x`" says that `x` changed.

use super::lists::List;
use super::objects::tentative;
use super::tokens::{Token, own_words};
use super::vocabulary::{CHANGE_SECTIONS, HEDGES, PLACE_PREPOSITIONS, REFERENCES, STATIVES};
use crate::claims::{Action, Claim};

/// The places in what follows a verb of change. "A new `x`" was added.
pub fn after_verb(tokens: &[Token]) -> Vec<Claim> {
    places(tokens, |at| match tokens[at].word() {
        "(" => tokens.get(at + 1).and_then(Token::path).is_some(),
        "to" => !REFERENCES.ends(&tokens[at.saturating_sub(1)..at]),
        word => word == "new" || PLACE_PREPOSITIONS.has(word),
    })
}

/// "Handle empty input in `x`" has a verb that the reader does not know. "It was in `x`" has none.
pub fn without_verb(tokens: &[Token]) -> Vec<Claim> {
    let own = own_words(tokens);
    let has_now = tokens.iter().any(|token| token.word() == "now");
    let is_state = STATIVES.occurs_in(own) && !has_now && !CHANGE_SECTIONS.occurs_in(own);
    if is_state || HEDGES.occurs_in(own) || HEDGES.starts(tokens) {
        return Vec::new();
    }
    places(tokens, |at| matches!(tokens[at].word(), "in" | "inside" | "within"))
}

/// The file that an introduction is about: "In `a.py`,", "Changes to `a.py`".
pub fn introduced_file(tokens: &[Token]) -> Option<String> {
    let title = CHANGE_SECTIONS.length_at(tokens).unwrap_or(0);
    let [preposition, file, rest @ ..] = &tokens[title..] else {
        return None;
    };
    let is_place = preposition.word() == "in" || title > 0 && preposition.word() == "to";
    let is_whole = is_place && rest.iter().all(Token::is_punctuation);
    file.path().filter(|_| is_whole).map(str::to_owned)
}

fn places(tokens: &[Token], leads_to_place: impl Fn(usize) -> bool) -> Vec<Claim> {
    let is_hedged = |at: usize| HEDGES.occurs_in(&tokens[at.saturating_sub(3)..at]);
    let action = |at: usize| match tokens[at].word() {
        "new" => Action::Add,
        _ => Action::Touch,
    };
    let starts = (0..tokens.len()).filter(|&at| leads_to_place(at) && !is_hedged(at));
    starts.flat_map(|at| tentative(&action(at), &List::parse(&tokens[at + 1..]))).collect()
}
