//! What headings, labels and introductions say about the sentences under them.

use super::denials::is_title_of_denial;
use super::layout::PassageRole;
use super::lists::{List, is_adjective, is_noun};
use super::places::introduced_file;
use super::table::{Verb, VerbEffect, VerbForm};
use super::times::is_of_another_time;

use super::tokens::{Token, word_at};
use super::vocabulary::{
    ADVISING_SECTIONS, AUTHORS, CHANGE_SECTIONS, CHECKS, DRAFTS, FILLERS, HEDGES, OUTLINES,
    PLACE_PREPOSITIONS, SKIPPED_SECTION_OPENERS, SKIPPED_SECTIONS, TEST_NOUNS, TITLE_WORDS,
    UNDOINGS,
};
use crate::claims::TESTS_PATH;

/// How to take the sentences of one passage.
#[derive(Clone, Default)]
pub struct Setting {
    pub is_skipped: bool,
    /// An imperative is addressed to whoever reads it.
    pub advises: bool,
    /// It lies under a heading such as "Changes".
    pub is_account: bool,
    /// It lies under headings, and under none such.
    pub is_wished: bool,
    /// The list may tell of another change.
    pub is_of_another_time: bool,
    /// The list may describe what a program does.
    pub describes: bool,
    /// It is a text that the author offers, such as a commit message.
    pub is_drafted: bool,
    /// The list is of what was left alone.
    pub denies: bool,
    /// The verb of "Added:", which each bullet is an object of.
    pub list_verb: Option<Verb>,
    /// The file that the section is about.
    pub place: Option<String>,
    /// The tests and files that a label, a title, an introduction or an outer item has named.
    pub topics: Vec<String>,
}

/// The headings, titles and items that the next passage may lie under, outermost first.
#[derive(Default)]
pub struct Sections {
    open: Vec<(PassageRole, Setting)>,
    previous: Option<PassageRole>,
    /// A draft with titles of its own has begun, and nothing shows where it ends.
    is_in_draft: bool,
    /// The last passage ended with a colon.
    has_introduced: bool,
}

const MAX_LABEL_TOKENS: usize = 6;
/// Each sentence gets a copy of them.
const MOST_TOPICS: usize = 8;

impl Sections {
    /// The setting in which a passage begins.
    pub fn enter(&mut self, role: PassageRole, tokens: &[Token]) -> Setting {
        let reopens = label(tokens).is_some_and(|label| CHANGE_SECTIONS.occurs_in(label));
        let rank =
            if reopens && role == PassageRole::Paragraph { PassageRole::Title } else { role };
        let follows_offer = self.open.last().is_some_and(|(outer, it)| {
            it.is_drafted && matches!(outer, PassageRole::Title | PassageRole::Paragraph)
        });
        self.is_in_draft |= follows_offer && self.has_introduced && role <= PassageRole::Title;
        self.open.retain(|(outer, _)| *outer < rank);
        let (outer, mut setting) = self.open.last().cloned().unwrap_or((role, Setting::default()));
        // Nothing but the next title shows where a title's section ends, and a later paragraph may
        // have left it.
        let follows_title =
            self.previous.replace(role) == Some(outer) && outer <= PassageRole::Title;
        if (outer, role) == (PassageRole::Title, PassageRole::Paragraph) && !follows_title {
            setting = Setting {
                advises: setting.advises || setting.is_skipped,
                is_of_another_time: setting.is_skipped && !AUTHORS.occurs_in(tokens),
                ..Setting::default()
            };
        }
        if !matches!(role, PassageRole::Item(_)) {
            (setting.list_verb, setting.denies) = (None, false);
            setting.place =
                setting.place.filter(|_| follows_title && role == PassageRole::Paragraph);
            let is_title = role <= PassageRole::Title && CHANGE_SECTIONS.occurs_in(tokens);
            if setting.is_skipped && (reopens || is_title) {
                (setting.is_skipped, setting.advises) = (false, true);
            }
        }
        if role <= PassageRole::Title {
            setting.take_title(tokens);
        }
        // Under "Requirements" or "Review comments", an imperative asks for work.
        if role < PassageRole::Title {
            let names_work = |it: &Token| !it.is_word() || Verb::of(it.word()).is_some();
            let is_account = CHANGE_SECTIONS.occurs_in(tokens)
                || OUTLINES.is(tokens)
                || tokens.iter().any(names_work);
            setting.is_wished = !is_account && !setting.is_account;
            setting.is_account |= is_account;
        }
        setting.is_drafted |= self.is_in_draft;
        setting
    }

    /// Notes a passage, by its last sentence, as what the next ones may lie under.
    pub fn leave(&mut self, role: PassageRole, last: &[Token], mut setting: Setting) {
        let end = last.last().map_or("", Token::word);
        self.has_introduced = end == ":";
        let words = &last[..last.len() - usize::from(end == ":")];
        if end == ":" || role <= PassageRole::Title {
            setting.list_verb = list_verb(words);
            setting.denies = is_title_of_denial(words);
            setting.is_drafted |= DRAFTS.occurs_in(words);
        } else {
            (setting.list_verb, setting.denies) = (None, false);
            setting.is_skipped |= end == "?";
        }
        if end == ":" {
            setting.take_introduction(words);
        } else if role > PassageRole::Paragraph && words.len() <= MAX_LABEL_TOKENS / 2 {
            setting.take_title(words);
        }
        match end == ":" || role != PassageRole::Paragraph {
            true => setting.take_topics(words),
            false => setting.topics.clear(),
        }
        let subject = List::parse(words);
        if let Some(path) = subject.only_file().map(str::to_owned).or(introduced_file(words)) {
            setting.place = Some(path);
        } else if matches!(role, PassageRole::Item(_)) && !subject.is_bare() {
            setting.describes |= !words.iter().all(Token::is_word);
        }
        self.open.push((role, setting));
    }
}

impl Setting {
    /// Heeds a label such as "TODO:" at the start of a sentence, for the rest of its passage.
    pub fn take_label(&mut self, sentence: &[Token]) {
        if let Some(label) = label(sentence) {
            self.take_title(label);
            if label.iter().all(|it| !it.is_word() || matches!(it.word(), "," | "and")) {
                self.take_topics(label);
            }
        }
    }

    fn take_topics(&mut self, tokens: &[Token]) {
        let is_topic = |it: &&Token| it.name().is_none_or(|name| name.is_test);
        let named = tokens.iter().filter(is_topic).filter_map(Token::name_or_path);
        let is_of_tests = tokens.len() <= MAX_LABEL_TOKENS && TEST_NOUNS.occurs_in(tokens);
        let topics = named.chain(is_of_tests.then_some(TESTS_PATH)).map(str::to_owned);
        self.topics.extend(topics.take(MOST_TOPICS - self.topics.len()));
    }

    fn take_title(&mut self, tokens: &[Token]) {
        let parts = tokens.split(|token| token.is_punctuation());
        let mut parts = parts.filter(|part| part.iter().any(|t| t.word().parse::<u16>().is_err()));
        let title = parts.next().unwrap_or_default();
        let is_claim = title.len() > 1 && Verb::of(title[0].word()).is_some();
        if is_claim || is_title_of_denial(title) || title.len() > MAX_LABEL_TOKENS {
            return;
        }
        let is_title_word =
            |it: &Token| SKIPPED_SECTIONS.has(it.word()) || TITLE_WORDS.has(it.word());
        let is_compound = SKIPPED_SECTIONS.occurs_in(title) && title.iter().all(is_title_word);
        // "Rejected approaches", "Alternatives considered": something else was done with them.
        let is_weighed = |it: &Token| it.word().ends_with("ed") && Verb::of(it.word()).is_none();
        self.advises |= ADVISING_SECTIONS.ends(title)
            || SKIPPED_SECTIONS.ends(title)
            || HEDGES.occurs_in(title)
            || title.iter().any(is_weighed) && !CHANGE_SECTIONS.occurs_in(title);
        self.is_drafted |= DRAFTS.occurs_in(title);
        self.is_of_another_time |= is_of_another_time(tokens)
            || CHECKS.starts(title)
            || UNDOINGS.is(title)
            || matches!(word_at(title, 0), "your" | "their" | "upstream" | "abandoned")
            || matches!(title, [version] if version.is_revision() && !version.written.starts_with('#'));
        self.is_skipped |=
            SKIPPED_SECTION_OPENERS.starts(title) || SKIPPED_SECTIONS.is(title) || is_compound;
    }

    /// "You could also:" makes advice of a list, and "The script:" a description.
    fn take_introduction(&mut self, words: &[Token]) {
        if is_title_of_denial(words) {
            return;
        }
        let is_past = |token: &Token| Verb::is_past(token.word());
        let is_account = CHANGE_SECTIONS.occurs_in(words) || words.iter().any(is_past);
        // "We intend to:" and "Feel free to:".
        let is_hedged = HEDGES.occurs_in(words)
            || !is_account && words.last().is_some_and(|it| it.word() == "to");
        let is_claim = Verb::of(word_at(words, 0)).is_some();
        let lead_in = words.rsplit(|token| matches!(token.word(), "," | ";")).next();
        self.is_skipped |=
            lead_in.is_some_and(|it| HEDGES.occurs_in(it)) && !is_account && !is_claim;
        self.advises |=
            is_hedged || word_at(words, 0) == "to" || words.iter().any(|it| it.word() == "how");
        self.is_of_another_time |= is_of_another_time(words) && !is_claim;
        self.describes = !CHANGE_SECTIONS.occurs_in(words);
    }
}

/// The few words before a sentence's first colon or dash.
fn label(sentence: &[Token]) -> Option<&[Token]> {
    let end = sentence.iter().take(MAX_LABEL_TOKENS + 1).position(Token::is_divider)?;
    Some(&sentence[..end])
}

/// The verb of a title that lacks only its objects: "Added", "Files changed", "I removed these".
fn list_verb(words: &[Token]) -> Option<Verb> {
    let mut objects =
        words.split(|token| PLACE_PREPOSITIONS.has(token.word()) || token.word() == "(");
    let is_empty = |word: &str| {
        is_noun(word)
            || is_adjective(word)
            || [&AUTHORS, &FILLERS, &TEST_NOUNS].iter().any(|t| t.has(word))
    };
    let words = objects.next()?;
    let mut others = words.iter().map(Token::word).filter(|word| !is_empty(word));
    let verb = match (others.next(), others.next()) {
        (Some(word), None) => Verb::of(word)?,
        (None, _) => Verb::of(word_at(words, 0))?,
        _ => return None,
    };
    // "Changes" and "Fixes" are nouns.
    (verb.form == VerbForm::Past || verb.direction != VerbEffect::Change).then_some(verb)
}
