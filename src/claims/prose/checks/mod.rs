//! Sentences that say a check passed: "All 42 tests pass and lint is clean".

mod admission;
mod subject;
#[cfg(test)]
mod tests;
mod words;

use self::admission::admits_failure;
use self::subject::{is_count, subject_ending};
use self::words::*;
use super::layout::{Passage, PassageRole};
use super::table::Verb;
use super::tokens::{Token, word_at};
use super::vocabulary::HEDGES;
use crate::claims::{CheckClaim, CheckScope, Claim, Says, Sentence, Softener, Stance};
use crate::runs::CheckKind;

const MAX_LINKS: usize = 8;
const MAX_PLACE_TOKENS: usize = 5;
const TICKS: [char; 3] = ['✅', '✓', '✔'];

/// Reads the sentences of one text in order.
#[derive(Default)]
pub struct CheckReader {
    /// The list or section is about CI.
    is_elsewhere: bool,
    /// The list is of commands that were run to verify the work.
    lists_verification: bool,
    admits_failure: bool,
    /// Those of each sentence.
    claims: Vec<Vec<Claim>>,
}

impl CheckReader {
    /// `is_set_aside` holds in a section of next steps or the like. Its list claims nothing, but a
    /// paragraph may be the message's last word.
    pub fn read(&mut self, passage: &Passage, tokens: &[Token], is_set_aside: bool) {
        self.admits_failure |= admits_failure(tokens);
        let is_item = matches!(passage.role, PassageRole::Item(_));
        let is_local = tokens.iter().any(|it| it.word() == "locally");
        let mut claims = Vec::new();
        let is_question = tokens.last().is_some_and(|it| it.word() == "?");
        if !passage.is_skipped && !is_question && !(is_item && (self.is_elsewhere || is_set_aside))
        {
            let is_plain = !CONDITIONS.occurs_in(tokens) && !is_set_aside;
            let stance = Stance::Reported.only_if(is_plain, Softener::OtherTime);
            for at in (0..tokens.len()).filter(|&at| is_local || !is_elsewhere(tokens, at)) {
                add(&mut claims, reported_at(tokens, at), stance);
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
        }
        self.claims.push(claims);
    }

    /// Adds the claims to their sentences. An admission often stands in another one than theirs.
    pub fn finish(self, sentences: &mut [Sentence]) {
        for (sentence, mut claims) in sentences.iter_mut().zip(self.claims) {
            for claim in &mut claims {
                if let Says::CheckPassed(check) = &mut claim.says {
                    check.admits_failure = self.admits_failure;
                }
            }
            sentence.claims.append(&mut claims);
        }
    }
}

fn add(claims: &mut Vec<Claim>, checks: Vec<CheckClaim>, stance: Stance) {
    for says in checks.into_iter().map(Says::CheckPassed) {
        if claims.iter().all(|it| it.says != says) {
            claims.push(Claim::in_prose(says, stance));
        }
    }
}

/// Whether CI is named before a token, or in the rest of its clause.
fn is_elsewhere(tokens: &[Token], at: usize) -> bool {
    let end = tokens[at..].iter().position(|it| it.is_punctuation() || it.word() == "and");
    SUCCESS.starts(&tokens[at..])
        && ELSEWHERE.occurs_in(&tokens[..end.map_or(tokens.len(), |end| at + end)])
}

/// The checks of which the token at an index reports a success.
fn reported_at(tokens: &[Token], at: usize) -> Vec<CheckClaim> {
    let (before, rest) = tokens.split_at(at);
    let of_kind = |kind| vec![CheckClaim::new(kind, CheckScope::Unstated)];
    if SUCCESS.length_at(rest).is_some_and(|length| ends_result(&rest[length..])) {
        return subjects(before);
    } else if !is_reported(before) {
        return Vec::new();
    }
    let opens_clause = before.last().is_none_or(|it| it.is_punctuation() || it.word() == "and");
    let noun = rest.get(1..2).and_then(subject_ending).map(|(checks, _)| checks);
    match (rest[0].word(), noun) {
        // "Clean build", "no lint errors".
        ("clean", Some(checks)) if opens_clause && ends_result(&rest[2..]) => checks,
        ("no", Some(checks)) if opens_clause && FINDINGS.has(word_at(rest, 2)) => checks,
        ("no", None)
            if opens_clause && (word_at(rest, 1), word_at(rest, 2)) == ("type", "errors") =>
        {
            of_kind(CheckKind::Types)
        }
        (word, _) if BUILD_VERBS.has(word) => {
            let subject = before.last().map_or("", Token::word);
            let is_of_project = opens_clause
                || matches!(subject, "everything" | "all" | "code" | "changes" | "project");
            let is_whole = CLEANLY.has(word_at(rest, 1))
                || rest.get(1).is_none_or(Token::is_punctuation) && word != "compile";
            let is_joined = word_at(rest, 1) != "and" || SUCCESS.occurs_in(rest);
            if is_of_project && is_whole && is_joined && word_at(rest, 1) != ":" {
                of_kind(CheckKind::Build)
            } else {
                Vec::new()
            }
        }
        _ => Vec::new(),
    }
}

/// Whether what follows lets a word be a result. "Tests pass the parameter" reports none.
fn ends_result(after: &[Token]) -> bool {
    after.first().is_none_or(|next| {
        next.is_punctuation() || AFTER_SUCCESS.has(next.word()) || next.word().ends_with("ly")
    }) && after.first().is_none_or(|next| next.word() != "only")
}

/// Whether the clause that these tokens lead into states a fact, and no goal or denial.
fn is_reported(before: &[Token]) -> bool {
    let clause = before.rsplit(Token::is_punctuation).next().unwrap_or_default();
    let is_owned = |it: &Token| it.word().ends_with("'s");
    !HEDGES.occurs_in(clause) && !NOT_REPORTED.occurs_in(clause) && !clause.iter().any(is_owned)
}

/// The checks that stand before a result: all of "Build, vet, and tests all".
fn subjects(before: &[Token]) -> Vec<CheckClaim> {
    let Some((mut checks, mut rest)) = nearest_subject(before) else {
        return Vec::new();
    };
    let clause_end =
        rest.len() + before[rest.len()..].iter().take_while(|it| !it.is_punctuation()).count();
    let without_links = &before[..clause_end.min(linked_length(before))];
    if !is_reported(without_links)
        || counts_a_part(&before[rest.len()..])
        || rest.last().is_some_and(|it| it.word() != "confirmed" && Verb::of(it.word()).is_some())
    {
        return Vec::new();
    }
    loop {
        let joints = rest.iter().rev().take_while(|it| matches!(it.word(), "and" | ",")).count();
        let earlier = &rest[..rest.len() - joints];
        let Some((more, length)) = subject_ending(earlier).filter(|_| joints > 0) else {
            return checks;
        };
        rest = &earlier[..earlier.len() - length];
        // In "I fixed the build and tests pass", the build is an object.
        if rest
            .last()
            .is_some_and(|it| !it.is_punctuation() && !matches!(it.word(), "and" | "ran" | "both"))
        {
            return checks;
        }
        checks.splice(..0, more);
    }
}

/// "3/12", "3 of 12" and "0".
fn counts_a_part(tokens: &[Token]) -> bool {
    let is_part = |token: &Token| match token.written.split_once('/') {
        Some((some, all)) => is_count(token) && some != all,
        None => token.written == "0",
    };
    let is_of_more =
        |it: &[Token]| is_count(&it[0]) && it[1].word() == "of" && it[0].written != it[2].written;
    tokens.iter().any(is_part) || tokens.windows(3).any(is_of_more)
}

/// The length of `before` without the links and counts at its end, or up to a check among those.
fn linked_length(before: &[Token]) -> usize {
    let mut end = before.len();
    for _ in 0..MAX_LINKS {
        let tokens = &before[..end];
        let link = (1..=end.min(2)).rev().find(|length| LINKS.is(&tokens[end - length..]));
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
    // "12/12 pass", "335 passed".
    if matches!(before, [count] if is_count(count)) {
        return Some((vec![CheckClaim::new(CheckKind::Tests, CheckScope::Unstated)], &[]));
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

/// The checks that have only a tick after them, and the commands in a list of what was verified.
fn implied(text: &str, tokens: &[Token], is_verification: bool) -> Vec<CheckClaim> {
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
