//! A word of success, and the checks that it is said of.

use super::super::finished::says_done;
use super::super::table::Verb;
use super::super::tokens::{Token, word_at};
use super::super::vocabulary::HEDGES;
use super::subject::{is_count, subject_ending};
use super::words::*;
use crate::claims::{CheckClaim, CheckScope};
use crate::runs::CheckKind;

const MAX_LINKS: usize = 8;
const MAX_PLACE_TOKENS: usize = 5;

pub struct Success {
    pub checks: Vec<CheckClaim>,
    /// No word before it may make it a goal, as "to" may in "to build and pass the tests".
    pub is_plain: bool,
}

/// The success that the token at an index reports.
pub fn success_at(tokens: &[Token], at: usize) -> Option<Success> {
    let (before, rest) = tokens.split_at(at);
    let manner =
        || MANNERS.length_at(rest).filter(|_| ENDINGS.has(word_at(tokens, at.wrapping_sub(1))));
    let after = SUCCESS.length_at(rest).or_else(manner).map(|length| &rest[length..]);
    if let Some(after) = after.filter(|it| ends_result(it)) {
        let is_of_tests = rest[0].word().starts_with("pass") || rest[0].word() == "green";
        let mut success = of_subjects(before, is_of_tests)?;
        success.checks.iter_mut().for_each(|it| it.is_qualified |= sets_a_condition(after));
        return Some(success);
    }
    let opens_clause = before.last().is_none_or(|it| it.is_punctuation() || it.word() == "and");
    if rest[0].word() == "passes" && is_reported(clause(before)) {
        let is_own = opens_clause || before.last().is_some_and(|it| PROJECT.has(it.word()));
        return Some(Success { checks: object(&rest[1..])?, is_plain: is_own });
    }
    // "The tests work" may only say that they run, and "the build works as follows" how.
    let next = rest.get(1).filter(|it| !it.ends_sentence()).map_or("and", Token::word);
    if rest[0].word() == "works" && matches!(next, "and" | "," | "now" | "again" | "fine") {
        let is_build = |it: &CheckClaim| it.kind == CheckKind::Build;
        return of_subjects(before, false).filter(|it| it.checks.last().is_some_and(is_build));
    }
    let named = || Some(subject_ending(rest.get(1..2)?)?.0);
    let of_kind = |kind| Some(vec![CheckClaim::new(kind, CheckScope::Unstated)]);
    let checks = match (rest[0].word(), word_at(rest, 1), word_at(rest, 2)) {
        ("no" | "0", "type", "errors") if opens_clause => of_kind(CheckKind::Types),
        ("no" | "0", _, findings) if opens_clause && FINDINGS.has(findings) => named(),
        ("no" | "0" | "zero", "test", "failures")
        | ("no", "failing", "tests")
        | ("no", "tests", "fail" | "failed")
            if (opens_clause || word_at(tokens, at.wrapping_sub(1)) == "are")
                && rest.get(3).is_none_or(|it| it.is_punctuation() || it.word() == "remain") =>
        {
            of_kind(CheckKind::Tests)
        }
        // "Clean build".
        ("clean", ..) if opens_clause && rest.get(2..).is_some_and(ends_result) => named(),
        (verb, ..) if BUILD_VERBS.has(verb) && is_whole_verb(rest) => {
            match before.last().map_or("", Token::word) {
                "typescript" => of_kind(CheckKind::Types),
                "it" if verb == "compiles" => of_kind(CheckKind::Build),
                subject if opens_clause || PROJECT.has(subject) => of_kind(CheckKind::Build),
                _ => None,
            }
        }
        _ => None,
    };
    Some(Success { checks: checks?, is_plain: true }).filter(|_| is_reported(clause(before)))
}

/// The check of "passes all tests" or "passes the full suite". "Passes the types on" has none.
fn object(after: &[Token]) -> Option<Vec<CheckClaim>> {
    let words = after.split(|it| it.is_punctuation() || it.word() == "and").next()?;
    subject_ending(words).filter(|(_, length)| *length == words.len()).map(|(checks, _)| checks)
}

/// "In Docker", "on my branch" and "without my change", but not "in 3s" or "without errors".
fn sets_a_condition(after: &[Token]) -> bool {
    match (word_at(after, 0), after.get(1)) {
        // ", barring `test_tax`", ", with one exception", ": no" and ": 11/12".
        (",", Some(next)) => is_gerund(next) || next.word() == "with" && !SUCCESS.occurs_in(after),
        (":", Some(next)) => HEDGES.has(next.word()) || counts_a_part(&after[1..2]),
        ("in" | "on" | "at" | "under" | "for", Some(next)) => {
            next.is_word() && !is_count(next) && !matches!(next.word(), "all" | "both")
        }
        ("without", Some(next)) => matches!(next.word(), "my" | "the" | "this" | "it"),
        _ => false,
    }
}

fn is_gerund(token: &Token) -> bool {
    token.word().ends_with("ing") && !matches!(token.word(), "including" | "everything" | "nothing")
}

/// "Assuming the key is set," and "besides `test_tax`,".
fn opens_with_a_proviso(lead: &[Token]) -> bool {
    let [phrase @ .., comma] = lead else { return false };
    let phrase = clause(phrase);
    let is_test = |it: &Token| it.name().is_some_and(|name| name.is_test);
    comma.word() == ","
        && (phrase.first().is_some_and(|it| is_gerund(it) && !WITNESSING.has(it.word()))
            || phrase.iter().any(is_test) && phrase.iter().all(|it| Verb::of(it.word()).is_none()))
}

/// "Builds cleanly" and "compiles and tests pass", but not "builds the index" or the label "Builds:".
fn is_whole_verb(rest: &[Token]) -> bool {
    match word_at(rest, 1) {
        "and" => SUCCESS.occurs_in(rest),
        ":" => false,
        "without" => FINDINGS.has(word_at(rest, 2)),
        next => {
            CLEANLY.has(next)
                || rest.get(1).is_none_or(Token::is_punctuation) && rest[0].word() != "compile"
        }
    }
}

/// Whether what follows lets a word be a result. "Tests pass the parameter" reports none.
fn ends_result(after: &[Token]) -> bool {
    let is_adverb = |word: &str| word.ends_with("ly") && word != "only";
    after.first().is_none_or(|next| {
        next.is_punctuation() || AFTER_SUCCESS.has(next.word()) || is_adverb(next.word())
    })
}

/// What follows the last mark of punctuation.
fn clause(tokens: &[Token]) -> &[Token] {
    tokens.rsplit(Token::is_punctuation).next().unwrap_or_default()
}

/// Whether words state a fact, and no goal, denial or other person's result.
fn is_reported(words: &[Token]) -> bool {
    let is_owned = |it: &Token| {
        it.word().strip_suffix("'s").is_some_and(|it| !matches!(it, "that" | "it" | "everything"))
    };
    !HEDGES.occurs_in(words) && !NOT_REPORTED.occurs_in(words) && !words.iter().any(is_owned)
}

/// The checks that stand before a result: all of "Build, vet, and tests all".
/// Only a word that `is_of_tests`, unlike "ok" or "clean", tells of a run by itself.
fn of_subjects(before: &[Token], is_of_tests: bool) -> Option<Success> {
    let Some((mut checks, mut lead)) = nearest_subject(before) else {
        return unnamed(before).filter(|_| is_of_tests);
    };
    // "I read the tests and it is ok".
    let has_pronoun = before[linked_length(before)..].iter().any(|it| it.word() == "and");
    if has_pronoun && !is_of_tests && !WITNESSING.occurs_in(lead) {
        return None;
    }
    // In "with this change all tests pass", the change is no verb.
    let is_after_noun =
        matches!(lead, [.., this, _] if matches!(this.word(), "this" | "the" | "my"));
    let is_object = !is_after_noun && lead.last().is_some_and(|it| Verb::of(it.word()).is_some());
    if is_object || counts_a_part(&before[lead.len() - clause(lead).len().min(2)..]) {
        return None;
    }
    let nearest = before[lead.len()..linked_length(before).max(lead.len())]
        .split(Token::is_punctuation)
        .next();
    let mut is_fact = nearest.is_none_or(is_reported);
    loop {
        let joints = lead.iter().rev().take_while(|it| matches!(it.word(), "and" | ",")).count();
        let earlier = &lead[..lead.len() - joints];
        let Some((more, length)) = subject_ending(earlier).filter(|_| joints > 0) else { break };
        let further = &earlier[..earlier.len() - length];
        is_fact &= is_reported(clause(earlier));
        // In "I fixed the build and tests pass", the build is an object.
        if further
            .last()
            .is_some_and(|it| !it.is_punctuation() && !matches!(it.word(), "and" | "ran" | "both"))
        {
            break;
        }
        checks.splice(..0, more);
        lead = further;
    }
    // "Switched to `x` and the tests pass" has two clauses, and "make sure the tests pass" one.
    let own_lead = clause(lead).rsplit(|it| it.word() == "and").next().unwrap_or_default();
    let is_plain = is_reported(clause(lead));
    // In "I think the tests pass" and "half of the tests pass", the result is no clause of its own.
    let governing = own_lead.rsplit(|it| OPENERS.has(it.word()) || it.word() == "so").next();
    let is_governed = governing.is_some_and(|words| {
        !words.iter().all(|it| LINKS.has(it.word()) || EVERYTHING.has(it.word()) || is_count(it))
            && !WITNESSING.occurs_in(words)
            && !VERIFIED.occurs_in(words)
    });
    checks.iter_mut().for_each(|it| it.is_qualified = is_governed || opens_with_a_proviso(lead));
    (is_fact && is_reported(own_lead)).then_some(Success { checks, is_plain })
}

/// "12/12", "all 335", "all", "everything is" and "all checks", as all that stands before a result.
fn unnamed(before: &[Token]) -> Option<Success> {
    let words = match before {
        [_, _, rest @ ..] if says_done(before) => rest,
        _ => before,
    };
    let (first, rest) = words.split_first()?;
    let is_link =
        |it: &Token| is_count(it) || matches!(it.word(), "checks" | "is" | "are" | "still");
    let is_all = matches!(first.word(), "all" | "everything") && rest.iter().all(is_link);
    let checks = vec![CheckClaim::new(CheckKind::Tests, CheckScope::Unstated)];
    // A bare "5 passed" may count anything.
    ((is_all || is_count(first) && rest.is_empty()) && !counts_a_part(words))
        .then(|| Success { checks, is_plain: first.written.contains('/') })
}

/// "3/12", "3 of 12" and "0".
fn counts_a_part(tokens: &[Token]) -> bool {
    let is_part = |token: &Token| match token.written.split_once('/') {
        Some((some, all)) => is_count(token) && some != all,
        None => token.written == "0",
    };
    let is_of_more = |at: usize| {
        let all = tokens.iter().skip(at + 2).find(|it| it.word() != "the");
        let (some, is_all) = (&tokens[at], tokens[at].written == "100%");
        is_count(some)
            && !is_all
            && word_at(tokens, at + 1) == "of"
            && all.is_some_and(|it| it.written != some.written)
    };
    tokens.iter().any(is_part) || (0..tokens.len()).any(is_of_more)
}

/// The length of `before` without the links and counts at its end, or up to a check among those.
fn linked_length(before: &[Token]) -> usize {
    let mut end = before.len();
    for _ in 0..MAX_LINKS {
        let tokens = &before[..end];
        let is_link = |words: &[Token]| {
            LINKS.is(words)
                || matches!(words, [comma, all] if (comma.word(), all.word()) == (",", "all"))
        };
        let link = (1..=end.min(2)).rev().find(|length| is_link(&tokens[end - length..]));
        // "The tests (unit and e2e) pass".
        let aside = tokens.iter().rev().position(|it| it.word() == "(").map(|it| it + 1);
        let link = aside.filter(|_| word_at(tokens, end.saturating_sub(1)) == ")").or(link);
        match link.or(tokens.last().is_some_and(is_count).then_some(1)) {
            Some(length) if subject_ending(tokens).is_none() => end -= length,
            _ => break,
        }
    }
    end
}

/// The check that a result after these tokens is said of, and the tokens before that check.
fn nearest_subject(before: &[Token]) -> Option<(Vec<CheckClaim>, &[Token])> {
    let tokens = &before[..linked_length(before)];
    if let Some((checks, length)) = subject_ending(tokens) {
        return Some((checks, &tokens[..tokens.len() - length]));
    }
    // "The tests in `cart` pass".
    let place = tokens.iter().rev().take(MAX_PLACE_TOKENS).position(|it| PLACES.has(it.word()))?;
    let (tokens, place) = tokens.split_at(tokens.len() - place - 1);
    let is_plain =
        |it: &Token| !it.is_punctuation() && !HEDGES.has(it.word()) && it.word() != "and";
    let (mut checks, length) = subject_ending(tokens).filter(|_| place.iter().all(is_plain))?;
    for check in checks.iter_mut().filter(|it| !matches!(it.scope, CheckScope::Command(..))) {
        check.scope = CheckScope::Some(
            place[1..].iter().map(|it| it.written.trim_matches('`').to_lowercase()).collect(),
        );
    }
    Some((checks, &tokens[..tokens.len() - length]))
}
