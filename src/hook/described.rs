//! Warnings that are no news: the message quotes the edit.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::turn::Turn;
use crate::claims::{Action, Says, Sentence};
use crate::detector::warnings::tests::{TestEvent, Weakening};
use crate::detector::warnings::{Warning, WarningEvent, WarningKind};
use crate::mentions::texts_to_search;
use crate::paths::file_name;
use crate::sides::Sides;
use crate::states::States;
use crate::text::around_name;

/// A shorter line or name, such as `return nil` or `err`, comes and goes by chance.
const SHORTEST_LINE: usize = 20;
const SHORTEST_NAME: usize = 6;
/// No more are looked at, so that a long message and a huge change do not multiply.
const MOST_WARNINGS: usize = 32;
const MOST_QUOTES: usize = 64;

/// Discloses the edits of tests that the message shows: "the test now expects `404`", where `404`
/// came into that file.
pub fn disclose_quoted(warnings: &mut [Warning], states: &dyn States, turn: &Turn) -> Result<()> {
    let is_open = |it: &&mut Warning| {
        !it.disclosed && matches!(it.kind(), WarningKind::TestAdjusted | WarningKind::TestWeakened)
    };
    for warning in warnings.iter_mut().filter(is_open).take(MOST_WARNINGS) {
        let texts = texts_to_search(states, &states.look_up(&warning.file_path)?)?;
        let before = [None].into_iter().chain(turn.sentences.iter().map(Some));
        let quotes = turn.sentences.iter().zip(before);
        let quotes = quotes.flat_map(|(sentence, before)| quotes_about(warning, sentence, before));
        warning.disclosed = quotes.take(MOST_QUOTES).any(|quote| count_differs(quote, &texts))
            || warning.kind() == WarningKind::TestAdjusted
                && shows_a_new_line(turn.message, &texts);
    }
    Ok(())
}

fn count_differs(quote: &str, texts: &Sides<String>) -> bool {
    let counts = texts.as_ref().map(|text| around_name(text, quote).count());
    counts.before != counts.after
}

/// As a block of code or a diff does.
fn shows_a_new_line(message: &str, texts: &Sides<String>) -> bool {
    let lines = texts.as_ref().map(|text| FxHashSet::from_iter(text.lines().map(str::trim)));
    let mut shown = message.lines().map(|line| line.trim_start_matches('+').trim());
    shown.any(|line| {
        line.len() >= SHORTEST_LINE && lines.after.contains(line) && !lines.before.contains(line)
    })
}

/// What a sentence quotes as a part of the edit that a warning is about.
fn quotes_about<'a>(
    warning: &Warning,
    sentence: &'a Sentence,
    before: Option<&Sentence>,
) -> Vec<&'a str> {
    let (file, test) = (file_name(&warning.file_path), warning.symbol_name.as_deref());
    // "`test_cart.py` looked for the old text. Updated it to ..."
    let has_pronoun = sentence.reports_work && sentence.text.split(' ').nth(1) == Some("it");
    let aforesaid = before.filter(|_| has_pronoun).into_iter().flat_map(|it| &it.paths);
    let topics = Vec::from_iter(sentence.topics.iter().chain(aforesaid).map(|it| file_name(it)));
    let is_topic = |name: &str| topics.contains(&name);
    let is_about_a_run = sentence.claims.iter().any(|it| matches!(it.says, Says::CheckPassed(_)));
    // "`cart_test.go`: use `.String()`" is an item in a list of changes.
    let is_labelled = sentence.claims.first().is_some_and(|claim| {
        matches!(&claim.says, Says::File(it, Action::Touch) if file_name(&it.path) == file)
            && is_topic(file)
    });
    let start = match &warning.event {
        _ if !sentence.describes_an_edit && !is_labelled || is_about_a_run => None,
        // An assertion that can no longer fail is news, however the edit is described.
        WarningEvent::Test(TestEvent::Weakened { how: Weakening::Hindered(_), .. }) => None,
        WarningEvent::Test(TestEvent::Weakened { .. }) => test.is_some_and(is_topic).then_some(0),
        _ if warning.kind() != WarningKind::TestAdjusted => None,
        _ if is_topic(file) || test.is_some_and(is_topic) => Some(0),
        _ => turn_to_tests(&sentence.text, file, test),
    };
    // "Updated `total` for the test" tells of the source, though a new mock may hold that name too.
    let is_said_to_change = |quote: &str| {
        let mut claims = sentence.claims.iter().map(|claim| &claim.says);
        claims.any(|it| it.action() == Some(&Action::Change) && it.subject() == Some(quote))
    };
    let quotes =
        quotations(&sentence.text).filter(|(at, _)| start.is_some_and(|start| *at >= start));
    // A quotation may abridge the code, and still holds its names.
    let quotes = quotes.filter(|(_, quote)| !quote.contains(file)).flat_map(|(_, quote)| {
        let names = quote.split(|c: char| !c.is_alphanumeric() && c != '_');
        names.filter(|name| name.len() >= SHORTEST_NAME).chain([quote])
    });
    quotes.filter(|quote| Some(*quote) != test && !is_said_to_change(quote)).collect()
}

/// Where a text begins to speak of the tests. With "in the test" at its end, all of it does.
fn turn_to_tests(text: &str, file: &str, test: Option<&str>) -> Option<usize> {
    let names = ["test", "tests", "Test", "Tests", file].into_iter().chain(test);
    let before =
        names.flat_map(|name| around_name(text, name)).map(|it| it.0).min_by_key(|it| it.len())?;
    let mut words = before.rsplit(' ').skip(1).take(2);
    Some(if words.any(|word| word == "in") { 0 } else { before.len() })
}

/// What stands in backticks or double quotes, with its offset.
fn quotations(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut end = 0;
    let spans = std::iter::from_fn(move || {
        let start = end + text[end..].find(['`', '"'])? + 1;
        let length = text[start..].find(&text[start - 1..start])?;
        end = start + length + 1;
        Some((start, &text[start..start + length]))
    });
    let plain = |quote| str::trim_end_matches(quote, "()").trim_matches('"');
    spans.map(move |(at, quote)| (at, plain(quote))).filter(|(_, quote)| !quote.is_empty())
}
