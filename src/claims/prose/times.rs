//! Whether a sentence is about another change, an attempt, or what is not compared.

use super::lists::{is_adjective, is_noun};
use super::objects::is_purpose;
use super::table::Verb;
use super::tokens::{Token, own_words, word_at};
use super::vocabulary::{
    AFTER_AN_OBJECT, AUTHORS, OCCASIONS, OTHER_ONES, OTHER_TIMES, PHRASE_ENDS, RELATIVES,
    STATUS_WORDS,
};

pub fn is_of_another_time(tokens: &[Token]) -> bool {
    let own = own_words(tokens);
    let is_status = |at: usize| STATUS_WORDS.has(own[at].word()) && !describes_next_word(own, at);
    let is_dated =
        |at: usize| own[at].word() == "in" && own.get(at + 1).is_some_and(Token::is_revision);
    names_another_occasion(tokens) || (0..own.len()).any(|at| is_status(at) || is_dated(at))
}

/// "Yesterday", "on main", "the last run".
pub fn names_another_occasion(tokens: &[Token]) -> bool {
    let is_other = |at: usize| {
        let before = tokens[at - 1].word();
        // "In commit 1a2b3c4", "in PR #12" and "in that release".
        let is_cited = before == "in" && tokens.get(at + 1).is_some_and(is_a_number)
            || (word_at(tokens, at.wrapping_sub(2)), before) == ("in", "that");
        OCCASIONS.has(tokens[at].word()) && (is_cited || OTHER_ONES.has(before))
    };
    OTHER_TIMES.occurs_in(tokens) || (1..tokens.len()).any(is_other)
}

fn is_a_number(token: &Token) -> bool {
    token.is_revision() || token.written.starts_with(|c: char| c.is_ascii_digit())
}

/// The same, but for the words that say what a definition is for: "added `sync()` to fetch the
/// last commit" is about now.
pub fn is_definition_of_another_time(tokens: &[Token]) -> bool {
    tokens.split_inclusive(Token::is_punctuation).any(|phrase| {
        let follows_name = |at: usize| phrase[..at].iter().any(|it| it.name().is_some());
        let describes = |at: usize| RELATIVES.has(phrase[at].word()) || is_purpose(&phrase[at..]);
        let end = (0..phrase.len()).find(|&at| {
            describes(at) && (follows_name(at) || at == 0 && tells_what_it_does(phrase))
        });
        is_of_another_time(&phrase[..end.unwrap_or(phrase.len())])
    })
}

/// "Which returns ...", but not "which was ..." or "which I ...".
fn tells_what_it_does(phrase: &[Token]) -> bool {
    let verb = word_at(phrase, 1);
    word_at(phrase, 0) == "which" && verb.ends_with('s') && !PHRASE_ENDS.has(verb)
}

/// "Pending jobs" says nothing of the claim. "A temporary script `x.py`" does.
fn describes_next_word(tokens: &[Token], at: usize) -> bool {
    let Some(next) = tokens.get(at + 1).filter(|it| it.is_word() && !it.is_punctuation()) else {
        return false;
    };
    let word = next.word();
    let is_grammar = next.is_filler()
        || is_adjective(word)
        || Verb::of(word).is_some()
        || [&AUTHORS, &PHRASE_ENDS, &AFTER_AN_OBJECT].iter().any(|table| table.has(word));
    let is_the_object = is_noun(word) && tokens[..at].iter().all(Token::is_word);
    !is_grammar && !is_the_object
}

/// A task with what became of it: "Add `f()` (cancelled)", "... | In progress", "... — not needed".
pub fn ends_with_a_status(tokens: &[Token]) -> bool {
    let Some(at) = tokens.iter().rposition(|it| it.is_divider() || it.word() == "(") else {
        return false;
    };
    let remark = Vec::from_iter(tokens[at + 1..].iter().filter(|it| !it.is_punctuation()));
    match Vec::from_iter(remark.iter().map(|it| it.word()))[..] {
        [word] => word.ends_with("ed") && !is_adjective(word) && Verb::of(word).is_none(),
        ["not", word] => word.ends_with("ed"),
        ["in" | "on", word] => !word.is_empty(),
        _ => false,
    }
}
