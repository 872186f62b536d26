//! Sentences about dependencies and settings: "Bumped `zod` to 3.1.0", "Set `retries` to 5 in
//! `config.yaml`". Their verbs and names are others than those of code, so they have a reader of
//! their own.

mod phrases;
mod words;

use self::phrases::{EntryPhrase, entry_phrases, is_like_a_version};
use self::words::EntryVerb;
use super::clauses::lead_length;
use super::sections::Setting;
use super::table::{Verb, VerbForm};
use super::tokens::{Token, word_at};
use super::vocabulary::{AUTHORS, CONJUNCTIONS, PASSIVES, RELATIVES};
use super::voice::{Previous, Voice};
use crate::claims::{Action, Claim, Part, Says, Softener, Stance};
use crate::data::DataChange;

/// Adds a sentence's claims about entries to those that were read as about code. `place` is the file
/// that a label has named.
pub fn read(
    tokens: &[Token],
    setting: &Setting,
    advises: bool,
    place: Option<&str>,
    (claims, parts): (&mut Vec<Claim>, &mut Vec<Part>),
) {
    let listed = setting.list_verb.and_then(|verb| {
        let entry_verb = EntryVerb { form: verb.form, ..EntryVerb::of(verb.base)? };
        Some((entry_verb, Stance::Tentative(Softener::Aside), tokens.iter().collect()))
    });
    let updated = file_updated_to(tokens, claims);
    let uses = tokens.split(|token| token.word() == ";").flat_map(|part| verb_uses(part, advises));
    for (verb, stance, body) in listed.into_iter().chain(uses) {
        // "Updated `c.yaml` to set `pool` to 20" is "set `pool` to 20 in `c.yaml`".
        let sets_a_value = |(path, _): &&(String, Stance)| {
            let is_set = |it: &EntryPhrase| it.is_plain && it.claim.value.is_some();
            body.iter().all(|it| it.path().is_none())
                && entry_phrases(&body, &verb, Some(path)).iter().any(is_set)
        };
        let (place, stance) = match updated.as_ref().filter(sets_a_value) {
            Some((path, of_file)) => {
                claims.retain(|claim| claim.says != Says::about_file(path, Action::Change));
                (Some(&**path), *of_file)
            }
            None => (place, stance),
        };
        for phrase in entry_phrases(&body, &verb, place) {
            let stance = stance.only_if(verb.accuses && phrase.is_plain, Softener::Object);
            if phrase.is_surely_entry {
                // That the file changed bears out nothing that is said of its entries.
                claims.retain(|claim| !restates(&claim.says, &phrase));
                // A plain claim gets a verdict of its own, and needs no part to stand in for it.
                let is_judged = |name: &str| !stance.is_tentative() && phrase.is_written_as(name);
                parts.retain(|part| !is_judged(&part.name) && !phrase.lies_in(&part.name));
            }
            claims.push(Claim::in_prose(Says::Entry(phrase.claim), stance));
        }
    }
}

/// The file of "updated `config.yaml` to set ..." or "updated `config.yaml`: ...", and how plainly that is said.
fn file_updated_to(tokens: &[Token], claims: &[Claim]) -> Option<(String, Stance)> {
    let Claim { says: Says::File(file, Action::Change), stance, .. } = claims.first()? else {
        return None;
    };
    let at = tokens.iter().position(|it| it.path() == Some(&file.path))?;
    let is_means = match word_at(tokens, at + 1) {
        "to" => EntryVerb::of(word_at(tokens, at + 2)).is_some(),
        next => matches!(next, ":" | "—" | "(" | "so" | "with"),
    };
    (is_means && DataChange::reads(&file.path)).then(|| (file.path.clone(), *stance))
}

fn restates(says: &Says, phrase: &EntryPhrase) -> bool {
    let subject = says.subject().filter(|_| matches!(says, Says::File(..) | Says::Symbol(..)));
    subject.is_some_and(|subject| {
        phrase.is_written_as(subject)
            || says.action() == Some(&Action::Touch) && phrase.lies_in(subject)
    })
}

/// Each verb that the author stands by, with its stance and its objects.
fn verb_uses(tokens: &[Token], advises: bool) -> Vec<(EntryVerb, Stance, Vec<&Token>)> {
    let states = (0..tokens.len()).filter_map(|at| new_state(tokens, at));
    let mut uses = Vec::from_iter(passive(tokens).into_iter().chain(states));
    let mut previous = Previous::Nothing;
    let mut at = 0;
    while at < tokens.len() {
        let (before, rest) = tokens.split_at(at);
        at += 1;
        if !begins_clause(before, rest) {
            continue;
        }
        let (lead, rest) = rest.split_at(lead_length(rest));
        let Some(verb) = EntryVerb::of(word_at(rest, 0)) else { continue };
        at += lead.len();
        // "Set" is its own past.
        let is_past = AUTHORS.occurs_in(lead) || before.iter().any(|it| Verb::is_past(it.word()));
        let form = if rest[0].word() == "set" && is_past { VerbForm::Past } else { verb.form };
        let is_lower_case = rest[0].written == rest[0].word();
        let stance = Voice { before, lead, form, is_lower_case, previous, advises }.stance();
        previous = match stance {
            None => Previous::Hedged,
            Some(stance) if stance.is_tentative() => Previous::Other,
            Some(_) => Previous::Plain(form),
        };
        uses.extend(stance.map(|stance| (verb, stance, Vec::from_iter(objects(&rest[1..])))));
    }
    uses
}

fn begins_clause(before: &[Token], rest: &[Token]) -> bool {
    let is_joint = |joint: &Token| joint.is_punctuation() || CONJUNCTIONS.has(joint.word());
    before.last().is_none_or(is_joint) || AUTHORS.starts(rest)
}

/// The tokens up to the next verb, or to what only describes them.
fn objects(tokens: &[Token]) -> &[Token] {
    let is_next_clause = |&at: &usize| {
        let (before, rest) = tokens.split_at(at);
        RELATIVES.starts(rest)
            || at > 0
                && begins_clause(before, rest)
                && EntryVerb::is_any_verb(word_at(rest, lead_length(rest)))
    };
    &tokens[..(0..tokens.len()).find(is_next_clause).unwrap_or(tokens.len())]
}

/// Reads "`zod` has been added as a dependency" as "added `zod` as a dependency". A passive may tell
/// of the past, so it only confirms.
fn passive(tokens: &[Token]) -> Option<(EntryVerb, Stance, Vec<&Token>)> {
    let (subject, rest) = tokens.split_first()?;
    let rest = &rest[PASSIVES.length_at(rest).unwrap_or(0)..];
    let word = word_at(rest, 0);
    let verb = EntryVerb::of(word).filter(|it| it.form == VerbForm::Past || word == "set")?;
    let body = [subject].into_iter().chain(objects(&rest[1..]));
    subject
        .written
        .starts_with('`')
        .then(|| (verb, Stance::Tentative(Softener::Voice), body.collect()))
}

/// Reads "`pool` is now 20", "`pool` 5 → 20" and "(`pool: 20`)" as "set `pool` to 20". In "`build` is
/// now faster", no value is named.
fn new_state(tokens: &[Token], at: usize) -> Option<(EntryVerb, Stance, Vec<&Token>)> {
    let (subject, rest) = tokens[at..].split_first().filter(|it| it.0.written.starts_with('`'))?;
    let follows_file = at >= 2 && tokens[at - 2].path().is_some_and(DataChange::reads);
    let (link, rest) = match [0, 1, 2, 3].map(|at| word_at(rest, at)) {
        ["is", "now", "set", "to"] => (rest.get(3), &rest[4..]),
        ["is", "now", ..] => (rest.get(1), &rest[2..]),
        [old, "→", ..] if is_like_a_version(old) => (rest.get(1), &rest[2..]),
        _ if follows_file && subject.written.contains([':', '=']) => (None, &[][..]),
        _ => return None,
    };
    let is_literal = rest.first().is_none_or(|value| {
        !value.is_word()
            || is_like_a_version(value.word())
            || matches!(value.word(), "true" | "false")
    });
    let body = [subject].into_iter().chain(link).chain(objects(rest)).collect();
    is_literal.then_some((EntryVerb::of("set")?, Stance::Tentative(Softener::Voice), body))
}
