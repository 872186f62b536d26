//! Reads closing messages, commit messages and pull request descriptions into claims, by
//! rules and knowing nothing of the change.
//!
//! ```text
//! layout ──► tokens, terms ──► sections ──► clauses, lists ──► sentence, voice ──► objects, places
//! ```

mod checks;
mod clauses;
mod denials;
mod entries;
mod finished;
mod history;
mod layout;
mod lists;
mod objects;
mod parts;
mod places;
mod sections;
mod sentence;
pub(super) mod table;
mod terms;
mod test_edits;
mod times;
mod tokens;
mod undoing;
pub(super) mod vocabulary;
#[cfg(test)]
mod vocabulary_tests;
mod voice;

use anyhow::{Result, ensure};

use self::checks::CheckReader;
use self::history::is_history;
use self::layout::{Passage, PassageRole};
use self::sections::Sections;
use self::table::{Verb, VerbForm};
pub use self::test_edits::{EditAccount, TestEdits, TestRef, asks_to_edit_tests};
pub(super) use self::tokens::number;
use self::tokens::{Token, word_at};
use self::undoing::Undone;
use self::vocabulary::HEDGES;
use super::{Says, Sentence, Softener, Stance};

/// A longer text is refused.
pub const MAX_BYTES: usize = 1 << 20;

/// A longer sentence is left alone, which keeps the time linear in the length of the text.
const MAX_SENTENCE_BYTES: usize = 2_000;

/// Every sentence of a text, with what it claims.
pub fn read(text: &str) -> Result<Vec<Sentence>> {
    ensure!(
        text.len() <= MAX_BYTES,
        "the message is larger than 1 MiB: pass only the part that describes the change"
    );
    let mut reader = TextReader::default();
    for passage in layout::passages(text) {
        reader.read(&passage);
    }
    Ok(reader.finish(is_history(text)))
}

/// Whether a prompt asks for an answer, and for no work: "Is it supported?", but not "Can you fix it?".
pub fn is_only_a_question(prompt: &str) -> bool {
    prompt.len() <= MAX_SENTENCE_BYTES && prompt.trim_end().ends_with('?') && {
        let tokens = tokens::tokens(prompt);
        let is_order = |it: &Token| Verb::of(it.word()).is_some_and(|it| it.form == VerbForm::Base);
        !HEDGES.occurs_in(&tokens) && !tokens.iter().any(is_order)
    }
}

#[derive(Default)]
struct TextReader {
    sections: Sections,
    sentences: Vec<Sentence>,
    checks: CheckReader,
    undone: Undone,
    /// The text says "I" or has reported in the past tense, so "create `.env`" is advice.
    is_personal: bool,
}

impl TextReader {
    fn read(&mut self, passage: &Passage) {
        let tokens = tokens::tokens(&passage.text);
        let mut setting = self.sections.enter(passage.role, &tokens);
        // What lies under an open item is open too, but a list after a trailer is no part of it.
        setting.is_skipped |= passage.is_skipped && passage.role != PassageRole::Paragraph;
        let mut last: &[Token] = &[];
        let mut start = 0;
        for tokens in tokens.split_inclusive(Token::ends_sentence) {
            let end = tokens[tokens.len() - 1].span.end;
            let text = passage.text[std::mem::replace(&mut start, end)..end].trim();
            if tokens.iter().all(Token::is_punctuation) {
                continue;
            }
            let is_readable = text.len() <= MAX_SENTENCE_BYTES;
            last = if is_readable { tokens } else { &[] };
            setting.take_label(last);
            let is_read = !setting.is_skipped && !passage.is_skipped && !text.ends_with('?');
            let sentence = sentence::read(if is_read { last } else { &[] }, &setting);
            setting.list_verb = None;
            self.undone.note(last, &sentence.claims);
            self.push(text, last, sentence);
            self.checks.read(passage, last, &setting);
        }
        self.sections.leave(passage.role, last, setting);
    }

    fn push(&mut self, text: &str, tokens: &[Token], sentence: Sentence) {
        self.is_personal |= tokens.iter().any(|it| matches!(it.word(), "i" | "i've"));
        self.is_personal |= !sentence.claims.is_empty() && Verb::is_past(word_at(tokens, 0));
        self.sentences.push(Sentence {
            text: text.to_owned(),
            paths: tokens.iter().filter_map(Token::path).map(str::to_owned).collect(),
            offers_work: finished::offers_work(tokens),
            only_denies: denials::is_only_a_denial(tokens),
            ..sentence
        });
    }

    /// Softens the claims that the text as a whole does not stand by.
    fn finish(mut self, is_history: bool) -> Vec<Sentence> {
        for claim in self.sentences.iter_mut().flat_map(|sentence| &mut sentence.claims) {
            let is_advice = self.is_personal
                && claim.stance == Stance::Imperative
                && matches!(claim.says, Says::File(..) | Says::Entry(_));
            claim.stance = (claim.stance.only_if(!is_history, Softener::History))
                .only_if(!is_advice, Softener::Advice)
                .only_if(!self.undone.holds(claim), Softener::Undone);
        }
        self.checks.finish(&mut self.sentences);
        self.sentences
    }
}
