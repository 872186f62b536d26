//! The check that a result is said of: "all 42 tests", "lint", "`go test ./...`".

use super::super::table::Verb;
use super::super::tokens::Token;
use super::words::{EVERYTHING, NEUTRAL, NOUNS, OPENERS, OTHER_CHECKS, SUCCESS};
use crate::claims::{CheckClaim, CheckScope};
use crate::runs::{CheckKind, checks_in};

const MAX_NOUN_TOKENS: usize = 2;
const MAX_QUALIFIERS: usize = 5;

/// The checks that the last tokens name, and how many tokens do so. There are none for a check
/// that is not judged, such as `git diff --check`.
pub fn subject_ending(tokens: &[Token]) -> Option<(Vec<CheckClaim>, usize)> {
    let last = tokens.last()?;
    let claim = CheckClaim::new;
    if let Some(code) = last.written.strip_prefix('`').map(|it| it.trim_end_matches('`')) {
        let commands =
            if code.contains(' ') || last.name().is_some() { checks_in(code) } else { Vec::new() };
        let claims = commands
            .into_iter()
            .map(|it| claim(it.kind, CheckScope::Command(it.as_run(), it.extent)));
        let claims = Vec::from_iter(claims);
        if !claims.is_empty() || code.contains(' ') {
            return Some((claims, 1));
        }
    }
    if OTHER_CHECKS.has(last.word()) {
        return Some((Vec::new(), 1));
    }
    if last.name().is_some_and(|name| name.is_test) {
        return Some((vec![claim(CheckKind::Tests, CheckScope::Some(Vec::new()))], 1));
    }
    (1..=MAX_NOUN_TOKENS.min(tokens.len())).rev().find_map(|length| {
        let (before, noun) = tokens.split_at(tokens.len() - length);
        let (kind, _) = NOUNS.iter().find(|(_, nouns)| nouns.is(noun))?;
        let is_one_test = noun[length - 1].word() == "test"
            && before.last().is_some_and(|it| it.is_word() && it.word() != "every");
        let qualifiers = qualifiers(before);
        let scope = scope(qualifiers, is_one_test);
        let count = qualifiers.first().and_then(|it| it.written.parse().ok());
        Some((vec![CheckClaim { count, ..claim(*kind, scope) }], length + qualifiers.len()))
    })
}

/// The words before a noun that belong to it: "all 5 new" in "and all 5 new tests".
fn qualifiers(before: &[Token]) -> &[Token] {
    let mut count = 0;
    for (at, token) in before.iter().enumerate().rev().take(MAX_QUALIFIERS) {
        let word = token.word();
        // "unit and integration tests" is one subject, and "lint and tests" are two.
        let joins_adjectives = word == "and"
            && count > 0
            && at > 0
            && matches!(before[at - 1].word(), "unit" | "integration" | "new" | "existing");
        let is_verb = Verb::of(word).is_some() && word != "new";
        if token.is_punctuation()
            || OPENERS.has(word)
            || SUCCESS.has(word)
            || word.ends_with("ran")
            || is_verb
            || word == "and" && !joins_adjectives
        {
            break;
        }
        count += 1;
        if matches!(word, "all" | "both")
            || word == "the" && (at == 0 || before[at - 1].word() != "all")
        {
            break;
        }
    }
    &before[before.len() - count..]
}

fn scope(qualifiers: &[Token], is_one_test: bool) -> CheckScope {
    let is_neutral =
        |it: &&Token| NEUTRAL.has(it.word()) || EVERYTHING.has(it.word()) || is_count(it);
    let names = qualifiers.iter().filter(|it| !is_neutral(it));
    let names = Vec::from_iter(names.map(|it| it.written.trim_matches('`').to_lowercase()));
    let is_limited = qualifiers
        .iter()
        .any(|it| is_count(it) || matches!(it.word(), "both" | "unit" | "existing"));
    if !names.is_empty() || is_one_test {
        CheckScope::Some(names)
    } else if EVERYTHING.occurs_in(qualifiers) && !is_limited {
        CheckScope::All
    } else {
        CheckScope::Unstated
    }
}

pub fn is_count(token: &Token) -> bool {
    token.written.starts_with(|c: char| c.is_ascii_digit())
}
