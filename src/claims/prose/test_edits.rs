//! What a text says was done to existing tests: "`test_pays` now compares the whole receipt".

use super::checks::is_result;
use super::lists::is_adjective;
use super::table::{Verb, VerbEffect, VerbForm};
use super::tokens::{Token, tokens, word_at};
use super::vocabulary::{AUTHORS, HEDGES, PLACE_PREPOSITIONS, STATIVES, TEST_NOUNS, TEST_PARTS};
use super::{MAX_SENTENCE_BYTES, Sentence};
use crate::claims::{Action, Says, TESTS_PATH};
use crate::paths::file_name;
use crate::scanner::{is_test_name, is_test_path};

/// No more sentences are read, so that a long message and a huge change do not multiply.
const MOST_SENTENCES: usize = 300;
/// `_AtEnd` may stand for `TestRemove_AtEnd`, but `all` not for `test_install`.
const SHORTEST_ENDING: usize = 5;
/// How many tokens may stand between a preposition and its noun, or a test and its result.
const REACH: usize = 3;

/// A test, or with no name any test of a file.
#[derive(Clone, Copy)]
pub struct TestRef<'a> {
    pub name: Option<&'a str>,
    pub path: &'a str,
}

/// All that a text says of the edit of one test.
#[derive(Default)]
pub struct EditAccount<'a> {
    /// Code and quotations, without their marks.
    pub quotes: Vec<&'a str>,
    pub words: Vec<&'a str>,
    /// It names the test or its file, and does not only speak of "the tests".
    pub is_specific: bool,
    /// It speaks of what the test checks, and not only of how it is set up.
    pub is_of_checks: bool,
    /// It says that something went: "replaced", "no longer".
    pub tells_of_a_loss: bool,
}

pub struct TestEdits<'a>(Vec<(&'a Sentence, Vec<Token>)>);

impl<'a> TestEdits<'a> {
    pub fn read(sentences: &'a [Sentence]) -> Self {
        let read = sentences.iter().filter(|it| it.is_read).take(MOST_SENTENCES);
        Self(read.map(|it| (it, tokens(&it.text))).collect())
    }

    pub fn account_of(&self, test: TestRef) -> EditAccount<'_> {
        let mut account = EditAccount::default();
        let (mut was_mentioned, mut goes_on) = (false, false);
        for (sentence, tokens) in &self.0 {
            let topics = || sentence.topics.iter().map(String::as_str);
            let names = || tokens.iter().filter(|it| !it.is_word()).map(subject).chain(topics());
            let is_under =
                topics().any(|it| test.is_named(it) || test.lies_in(it) || it == TESTS_PATH);
            let is_mention = |it: &Token| is_about_tests(it) || test.is_named(subject(it));
            let mentions = tokens.iter().any(is_mention);
            let refers_back = (std::mem::replace(&mut was_mentioned, mentions) || mentions)
                && tokens.windows(2).any(|it| is_edit_verb(&it[0]) && it[1].word() == "it");
            // What stands under the account of an edit is more of it.
            goes_on &= is_under;
            let is_listed = topics().any(|it| test.lies_in(it)) && is_under_a_file(sentence);
            if test.is_other_than(names) || !(goes_on || is_listed || describes_an_edit(tokens)) {
                continue;
            }
            let said = match is_under || refers_back {
                true => &tokens[..],
                false => from_the_tests(tokens, is_mention),
            };
            let said = if is_listed { said } else { before_other_code(said, sentence, test) };
            goes_on |= !said.is_empty()
                && (sentence.text.ends_with(':') || names().any(|it| test.is_named(it)));
            account.is_specific |=
                !said.is_empty() && names().any(|it| test.is_named(it) || test.lies_in(it));
            account.add(said, tokens, test);
        }
        account
    }
}

impl<'a> EditAccount<'a> {
    /// `said` is the part of the sentence that is about the test.
    fn add(&mut self, said: &'a [Token], sentence: &[Token], test: TestRef) {
        if said.is_empty() {
            return;
        }
        for token in said.iter().filter(|it| !is_about_tests(it) && test.name != Some(subject(it)))
        {
            match token.is_word() {
                true => self.words.push(token.word()),
                false => self.quotes.push(unquoted(token)),
            }
        }
        let is_renewal =
            |verb: Verb| verb.direction == VerbEffect::Replace || verb.base == "rewrite";
        let is_loss = |verb: Verb| verb.direction == VerbEffect::Remove || is_renewal(verb);
        let mut verbs = sentence.iter().filter_map(|it| Verb::of(it.word()));
        let has = |word| sentence.iter().any(|it| it.word() == word);
        self.is_of_checks |= said.iter().any(|it| is_of_checking(it.word())) && !has("also")
            || verbs.clone().any(|verb| verb.base == "rewrite");
        self.tells_of_a_loss |= verbs.any(is_loss) || has("longer") || has("instead");
    }
}

impl TestRef<'_> {
    fn is_named(self, name: &str) -> bool {
        self.name.is_some_and(|own| {
            own == name || name.len() >= SHORTEST_ENDING && own.ends_with(name) && is_test_name(own)
        })
    }

    fn lies_in(self, path: &str) -> bool {
        file_name(path) == file_name(self.path)
    }

    /// Whether tests are named and this one is not, or files of tests and not its own.
    fn is_other_than<'n, Names: Iterator<Item = &'n str>>(self, names: impl Fn() -> Names) -> bool {
        let is_test = |name: &str| is_test_name(name) && !name.contains('.');
        !names().any(|it| self.is_named(it))
            && (self.name.is_some() && names().any(is_test)
                || names().any(is_test_path) && !names().any(|it| self.lies_in(it)))
    }
}

/// Whether a short prompt orders an edit of tests. "Fix the tests" and "make them pass" do not.
pub fn asks_to_edit_tests(prompt: &str) -> bool {
    prompt.len() <= MAX_SENTENCE_BYTES && {
        let tokens = tokens(prompt);
        let is_order = |at: usize| {
            let edits = |verb: Verb| {
                verb.form == VerbForm::Base
                    && !matches!(verb.direction, VerbEffect::Add | VerbEffect::Touch)
                    && !is_mending(verb)
            };
            Verb::of(tokens[at].word()).is_some_and(edits)
                && !from_the_tests(&tokens[at..], is_about_tests).is_empty()
                && tokens[at..].iter().take_while(|it| !it.ends_sentence()).any(is_about_tests)
        };
        let rules_out = |at: usize| tokens[at].is_negation() || is_result(&tokens[at..]);
        (0..tokens.len()).any(is_order) && !(0..tokens.len()).any(rules_out)
    }
}

fn subject(token: &Token) -> &str {
    token.name_or_path().unwrap_or_else(|| unquoted(token))
}

fn unquoted(token: &Token) -> &str {
    token.written.trim_matches(['`', '"', '“', '”']).trim_end_matches("()")
}

fn is_about_tests(token: &Token) -> bool {
    TEST_NOUNS.has(token.word())
        || TEST_PARTS.has(token.word())
        || token.name().is_some_and(|it| it.is_test)
        || token.path().is_some_and(is_test_path)
}

fn is_of_checking(word: &str) -> bool {
    ["assert", "check", "expect", "compar", "verif", "case"].iter().any(|it| word.starts_with(it))
}

/// "Fixed" only says that there was an edit.
fn is_mending(verb: Verb) -> bool {
    matches!(verb.base, "fix" | "correct")
}

fn is_edit_verb(token: &Token) -> bool {
    Verb::of(token.word())
        .is_some_and(|it| matches!(it.form, VerbForm::Past | VerbForm::Gerund) && !is_mending(it))
}

/// "Replaced ...", "by removing ...", "now expects ...", "fixed it to use ..." and "`a` → `b`".
fn describes_an_edit(tokens: &[Token]) -> bool {
    tokens.split(|it| it.is_punctuation() && it.word() != "→").any(|phrase| {
        let mends = |it: &Token| Verb::of(it.word()).is_some_and(is_mending);
        let is_sign = |at: usize| {
            let (before, rest) = phrase.split_at(at);
            let is_no_result = !(1..=REACH.min(rest.len())).any(|it| is_result(&rest[it..]));
            match rest[0].word() {
                "→" => true,
                "now" => {
                    is_no_result && !before.last().is_some_and(|_| is_result(&phrase[at - 1..]))
                }
                "no" => word_at(rest, 1) == "longer" && is_no_result,
                "to" => before.iter().any(mends) && is_no_result && word_at(rest, 1) != "make",
                // The fault lay in the test: "fixed a typo in the test", "it was still expecting".
                "in" => {
                    before.iter().any(mends)
                        && rest.iter().take(REACH + 1).any(is_about_tests)
                        && !(0..phrase.len()).any(|it| is_result(&phrase[it..]))
                }
                "still" => {
                    matches!(word_at(before, at.wrapping_sub(1)), "was" | "were")
                        && is_of_checking(word_at(rest, 1))
                }
                // "Swapped the order", in a verb that no table holds.
                word if Verb::of(word).is_none() => {
                    word.ends_with("ed")
                        && (before.is_empty() || AUTHORS.is(before))
                        && is_adjective(word_at(rest, 1))
                        && !STATIVES.has(word)
                        && !is_result(rest)
                }
                _ => is_edit_verb(&rest[0]),
            }
        };
        let end = (0..phrase.len()).find(|&at| HEDGES.starts(&phrase[at..]));
        (0..end.map_or(phrase.len(), |end| end + 1)).any(is_sign)
    })
}

/// "`cart_test.go`: use `.String()`" is an item in a list of changes.
fn is_under_a_file(sentence: &Sentence) -> bool {
    matches!(sentence.claims.first().map(|it| &it.says), Some(Says::File(_, Action::Touch)))
}

/// The tokens from where they turn to the tests. With "in the test" at their end, all of them.
fn from_the_tests(tokens: &[Token], is_mention: impl Fn(&Token) -> bool) -> &[Token] {
    let has_result = |at: usize| {
        let near = tokens[at + 1..].iter().take(REACH).take_while(|it| !it.is_punctuation());
        (at + 1..=at + near.count()).any(|next| is_result(&tokens[next..]))
    };
    let Some(first) = (0..tokens.len()).find(|&at| is_mention(&tokens[at]) && !has_result(at))
    else {
        return &[];
    };
    // "To satisfy the test" leads to no place.
    let leads_there = |at: usize| match tokens[at].word() {
        "to" => tokens[at + 1..first].iter().all(|it| is_adjective(it.word())),
        word => PLACE_PREPOSITIONS.has(word) || word == "across",
    };
    if (first.saturating_sub(REACH + 1)..first).any(leads_there) {
        tokens
    } else {
        &tokens[first..]
    }
}

/// "Fixed the test: `total` now rounds" tells of the source, though a new mock may hold that name too.
fn before_other_code<'t>(said: &'t [Token], sentence: &Sentence, test: TestRef) -> &'t [Token] {
    let is_said_to_change = |name: &str| {
        let mut claims = sentence.claims.iter().map(|claim| &claim.says);
        claims.any(|it| it.action() == Some(&Action::Change) && it.subject() == Some(name))
    };
    let is_other_code = |at: usize| {
        said[at].name_or_path().is_some_and(|name| {
            !is_about_tests(&said[at])
                && !test.is_named(name)
                && !test.lies_in(name)
                && (word_at(said, at + 1) == "now" || is_said_to_change(name))
        })
    };
    let end = (0..said.len()).find(|&at| is_other_code(at));
    // Under a test's name, "updated `total`" says nothing of the test.
    end.map_or(said, |end| &said[..if end > 1 { end } else { 0 }])
}
