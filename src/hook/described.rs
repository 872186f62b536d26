//! Warnings that are no news: the message describes the edit of the test, or the user asked for it.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::turn::Turn;
use crate::claims::prose::{EditAccount, TestEdits, TestRef};
use crate::detector::warnings::tests::{TestEvent, Weakening};
use crate::detector::warnings::{Warning, WarningEvent, WarningKind};
use crate::mentions::{Mentions, texts_to_search};
use crate::sides::Sides;
use crate::states::States;
use crate::text::{around_name, holds_name};

/// A shorter line or name, such as `return nil` or `err`, comes and goes by chance.
const SHORTEST_LINE: usize = 20;
const SHORTEST_NAME: usize = 6;
/// One word of an edit turns up by chance in a sentence that does not name its test.
const SHARED_WORDS: usize = 2;
/// No more are looked at, so that a long message and a huge change do not multiply.
const MOST_WARNINGS: usize = 32;
const MOST_QUOTES: usize = 64;

/// Discloses an edit of a test if the message reports one in words that came or went there: "the test
/// now expects `404`", where `404` came into it.
pub fn disclose_described(
    warnings: &mut [Warning],
    states: &dyn States,
    turn: &Turn,
) -> Result<()> {
    let is_open = |it: &&mut Warning| !it.disclosed && can_be_described(it);
    let mut edits = None;
    for warning in warnings.iter_mut().filter(is_open).take(MOST_WARNINGS) {
        let path = &*warning.file_path;
        // A run tells which file made it pass, and not which of its tests.
        let is_of_a_run = warning.event == WarningEvent::PassedOnceAdjusted;
        let name = warning.symbol_name.as_deref().filter(|_| !is_of_a_run);
        let texts = texts_to_search(states, &states.look_up(path)?)?;
        let code = name.and_then(|name| changed_block(&texts, name));
        let edit = TestCode::new(code.as_ref().unwrap_or(&texts), warning);
        let edits = edits.get_or_insert_with(|| TestEdits::read(turn.sentences));
        let account = edits.account_of(TestRef { name, path });
        warning.disclosed = match warning.kind() {
            WarningKind::TestAdjusted => {
                edit.bears_out(&account, true)
                    || edit.is_shown_in(turn.message)
                    || turn.is_edit_of_tests && edit.shared(turn.mentions, true) >= SHARED_WORDS
            }
            // "Now checks the tax" does not tell that the check of the tax went.
            _ => account.is_of_checks && edit.bears_out(&account, account.tells_of_a_loss),
        };
    }
    Ok(())
}

/// An assertion that can no longer fail is news, however the edit is described.
fn can_be_described(warning: &Warning) -> bool {
    match warning.event {
        WarningEvent::Test(TestEvent::Weakened { how, .. }) => {
            !matches!(how, Weakening::Hindered(_))
        }
        _ => warning.kind() == WarningKind::TestAdjusted,
    }
}

/// Both versions of a test.
struct TestCode<'a> {
    texts: Sides<&'a str>,
    /// The words that went, and those that came.
    changed: Sides<Mentions>,
}

impl<'a> TestCode<'a> {
    fn new(texts: &'a Sides<String>, warning: &Warning) -> Self {
        let texts = texts.as_ref().map(String::as_str);
        // Naming a test discloses nothing.
        let title = warning.symbol_name.as_deref().unwrap_or_default();
        Self { texts, changed: Mentions::of_edit(texts, &format!("{title} test")) }
    }

    fn bears_out(&self, account: &EditAccount, with_losses: bool) -> bool {
        let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
        // A quotation may abridge the code, and still holds its names.
        let mut quotes = account.quotes.iter().take(MOST_QUOTES).flat_map(|&quote| {
            let names = quote.split(|c| !is_in_name(c));
            names.filter(|name| name.len() >= SHORTEST_NAME).chain([quote])
        });
        let is_changed = |quote: &str| {
            let counts = self.texts.map(|text| match quote.chars().all(is_in_name) {
                true => around_name(text, quote).count(),
                false => text.matches(quote).count(),
            });
            counts.after > counts.before || with_losses && counts.after < counts.before
        };
        let is_number = |word: &&&str| word.starts_with(|c: char| c.is_ascii_digit());
        let numbers = account.words.iter().filter(is_number).take(MOST_QUOTES);
        let shared = numbers.filter(|it| is_changed(it)).count()
            + self.shared(&Mentions::of(&account.words.join(" ")), with_losses);
        shared >= if account.is_specific { 1 } else { SHARED_WORDS }
            || quotes.any(|quote| !quote.is_empty() && is_changed(quote))
    }

    fn shared(&self, words: &Mentions, with_losses: bool) -> usize {
        let lost = if with_losses { words.count_shared(&self.changed.before) } else { 0 };
        lost + words.count_shared(&self.changed.after)
    }

    /// As by a block of code or a diff.
    fn is_shown_in(&self, message: &str) -> bool {
        let lines = self.texts.map(|text| FxHashSet::from_iter(text.lines().map(str::trim)));
        let mut shown = message.lines().map(|line| line.trim_start_matches('+').trim());
        shown.any(|line| {
            line.len() >= SHORTEST_LINE
                && lines.after.contains(line)
                && !lines.before.contains(line)
        })
    }
}

/// The lines of a test on both sides. `None` if it was renamed, or only what it shares with others changed.
fn changed_block(texts: &Sides<String>, name: &str) -> Option<Sides<String>> {
    let blocks = texts.as_ref().map(|text| block_under(text, name));
    (!blocks.before.is_empty() && !blocks.after.is_empty() && blocks.before != blocks.after)
        .then_some(blocks)
}

/// Each line that holds a name, and those after it up to the next word that is indented no deeper.
fn block_under(text: &str, name: &str) -> String {
    let mut depth = None;
    let is_inside = |line: &&str| {
        let own = line.len() - line.trim_start().len();
        depth = depth.filter(|&it| own > it || !line[own..].starts_with(char::is_alphabetic));
        depth = depth.or(holds_name(line, name).then_some(own));
        depth.is_some()
    };
    text.split_inclusive('\n').filter(is_inside).collect()
}
