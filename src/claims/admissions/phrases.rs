//! Cuts a sentence into clauses, and finds what a verb in one acts on.

use super::Admission;
use super::cues::{AVOIDANCES, MEANS, PREPOSITIONS, REASONS, UNDOINGS};
use crate::claims::prose::number;
use crate::claims::prose::vocabulary::{DENIALS, PLACE_PREPOSITIONS};
use crate::detector::warnings::WarningKind;
use crate::text::words_of;

/// How many words may stand between a verb and its object.
const REACH: usize = 6;
/// Stands among the words for a name, whose own words are no cues: `test_skips_blanks`.
const NAME: &str = "`";

#[derive(Default)]
pub struct SaidClause {
    text: String,
    /// In lower case.
    words: Vec<String>,
    names: Vec<String>,
    /// Where the first word that denies stands, and the first that opens a reason.
    denial: Option<usize>,
    reason: Option<usize>,
}

/// `directives` are the cues of the suppressions that the sentence may quote.
pub fn phrases(sentence: &str, directives: &str) -> Vec<SaidClause> {
    let pieces = pieces(sentence);
    let (mut all, mut current) = (Vec::new(), SaidClause::default());
    for (at, piece) in pieces.iter().enumerate() {
        let next = pieces.get(at + 1).map(|next| next.to_lowercase()).unwrap_or_default();
        let starts_clause = next.ends_with("ed")
            || matches!(
                &*next,
                "i" | "made"
                    | "left"
                    | "kept"
                    | "set"
                    | "put"
                    | "also"
                    | "all"
                    | "no"
                    | "ran"
                    | "reran"
                    | "re-ran"
                    | "wrote"
                    | "built"
            );
        // "Never skipped, removed or weakened a test" denies all three.
        let ends = match *piece {
            ";" | "but" | "then" | "while" => true,
            "and" => starts_clause || at > 0 && pieces[at - 1] == ",",
            // A new test is no object of the verb before it.
            "(" => next == "added",
            "," => starts_clause && current.denial.is_none(),
            _ => false,
        };
        match ends {
            true => all.push(std::mem::take(&mut current)),
            false => current.push(piece, directives),
        }
    }
    all.push(current);
    all
}

/// Words, punctuation, and whole spans of code or quotation.
fn pieces(sentence: &str) -> Vec<&str> {
    let (mut pieces, mut rest) = (Vec::new(), sentence.trim_start());
    while let Some(first) = rest.chars().next() {
        let closer = match first {
            '`' | '"' | '\'' => Some(first),
            '“' => Some('”'),
            _ => None,
        };
        let start = first.len_utf8();
        let span = closer.and_then(|it| Some(start + rest[start..].find(it)? + it.len_utf8()));
        let word = || match first {
            ',' | ';' | '(' => start,
            _ => rest.find(|c: char| c.is_whitespace() || ",;".contains(c)).unwrap_or(rest.len()),
        };
        let (piece, after) = rest.split_at(span.unwrap_or_else(word));
        pieces.push(piece);
        rest = after.trim_start();
    }
    pieces
}

impl SaidClause {
    fn push(&mut self, piece: &str, directives: &str) {
        let plain = piece
            .trim_matches(['`', '"', '\'', '“', '”'])
            .trim_end_matches(['.', ':', ')', '!', '(']);
        let is_camel = plain
            .chars()
            .zip(plain.chars().skip(1))
            .any(|(a, b)| a.is_lowercase() && b.is_uppercase());
        let is_quoted = piece.starts_with(['`', '"', '\'', '“']);
        let is_name = is_quoted
            || is_camel
            || plain.contains(['_', '/'])
            || plain.trim_matches('.').contains('.');
        // `# noqa`, `it.skip` and `NotImplementedError` say what was done, and not to what.
        let is_directive = plain.starts_with(['#', '@', '/', '|'])
            || super::cues::is_directive(plain)
            || is_name && !directives.is_empty() && begins_with(&words_of(plain), directives);
        let (has_reason, known) = (self.reason.is_some(), self.words.len());
        if !has_reason {
            self.text.extend([piece, " "]);
        }
        if is_name && !is_directive {
            self.words.push(NAME.to_owned());
            self.names.extend((!has_reason).then(|| plain.to_owned()));
        } else if piece.ends_with("n't") || piece.ends_with("n’t") {
            self.words.push("not".to_owned());
        } else {
            self.words.extend(plain.contains("||").then(|| "||".to_owned()));
            self.words.extend(words_of(plain));
        }
        // "No longer needed" denies nothing, which only its last word shows.
        self.denial = self.denial.filter(|&at| !self.is_at(at, "no+longer+needed"));
        // A phrase of two words may have begun with the last piece.
        let new = || known.saturating_sub(1)..self.words.len();
        self.denial = self.denial.or_else(|| new().find(|&at| self.denies(at)));
        self.reason = self.reason.or_else(|| new().find(|&at| self.is_at(at, REASONS)));
    }

    pub fn starts_with_name(&self) -> bool {
        self.words.first().is_some_and(|word| word == NAME)
    }

    fn is_at(&self, at: usize, list: &str) -> bool {
        begins_with(self.words.get(at..).unwrap_or_default(), list)
    }

    fn denies(&self, at: usize) -> bool {
        let word = |after: usize| self.words.get(at + after).map_or("", String::as_str);
        DENIALS.length_in(word).is_some() || self.is_at(at, AVOIDANCES)
    }

    fn is_preposition(&self, at: usize) -> bool {
        self.words.get(at).is_some_and(|word| PLACE_PREPOSITIONS.has(word))
            || self.is_at(at, PREPOSITIONS)
    }

    /// Where the words and phrases of a list start.
    pub fn find(&self, list: &str) -> impl Iterator<Item = usize> {
        (0..self.words.len()).filter(move |&at| self.is_at(at, list))
    }

    /// Whether the cue at `at` is neither denied nor a tally, as in "12 passed, 3 skipped".
    pub fn asserts(&self, at: usize) -> bool {
        let is_number =
            |at: usize| self.words.get(at).is_some_and(|it| it.parse::<usize>().is_ok());
        let is_tally = is_number(at.wrapping_sub(1)) && self.words[at].ends_with("ed");
        !is_tally && self.denial.is_none_or(|denial| denial >= at)
    }

    /// "Removed the skip", "implemented the stub".
    pub fn undoes(&self, at: usize) -> bool {
        let mut before =
            (at.saturating_sub(REACH)..at).rev().take_while(|&it| !self.is_at(it, MEANS));
        // In "fix: skip the test", the first word is a label.
        let is_label =
            |it: usize| it == 0 && self.text.split(' ').next().is_some_and(|it| it.ends_with(':'));
        before.any(|it| self.is_at(it, UNDOINGS) && !is_label(it))
    }

    /// The words after a verb up to a preposition, and then those before it, nearest first.
    fn around(&self, verb: usize) -> impl Iterator<Item = usize> {
        // In "added a skip to the test", the cue is a noun.
        let is_put = (verb.saturating_sub(REACH)..verb).any(|it| self.is_at(it, "add* put appl*"));
        let is_near = move |it: &usize| !self.is_preposition(*it) || is_put && *it == verb + 1;
        let after = (verb + 1..self.words.len().min(verb + 1 + REACH)).take_while(is_near);
        // Only a verb without an object of its own is about what came before it.
        let is_passive = self.words.get(verb + 1).is_none()
            || self.is_preposition(verb + 1)
            || self.is_at(verb + 1, REASONS)
            || self.is_at(verb + 1, "it them out")
            || (verb.saturating_sub(3)..verb)
                .any(|it| self.is_at(it, "is are was were been as now mark marked"));
        after.chain((0..verb).rev().take(if is_passive { 2 * REACH } else { 0 }))
    }

    pub fn object_of(&self, verb: usize, nouns: &str) -> Option<usize> {
        // In "removed the test helper", the test is no object.
        let is_head = |it: usize| {
            !self.is_at(it + 1, "helper* util* fixture* data runner setup dependenc* config* output log logs import imports name names comment* pass passes still+pass*")
        };
        // Nor in "removed the import and the tests are green".
        let is_subject = |it: usize| it > verb && self.is_at(it + 1, "is are all still now");
        self.around(verb).find(|&it| self.is_at(it, nouns) && is_head(it) && !is_subject(it))
    }

    pub fn has_name_as_object(&self, verb: usize) -> bool {
        self.around(verb).any(|it| self.words[it] == NAME)
            || !self.is_preposition(verb + 1) && self.words.len() <= verb + 4
    }

    /// The number before a noun, or 1 if the noun is singular.
    pub fn count_of(&self, noun: usize) -> Option<usize> {
        let stated =
            self.words[noun.saturating_sub(3)..noun].iter().rev().find_map(|word| number(word));
        let is_singular = !self.words[noun].ends_with('s')
            && !self.is_at(noun + 1, "suite file files cases class module")
            && (noun.saturating_sub(4)..noun).any(|it| self.is_at(it, "a an the"));
        stated.or(is_singular.then_some(1))
    }

    pub fn admission(
        &self,
        kind: WarningKind,
        needs_name: bool,
        count: Option<usize>,
    ) -> Admission {
        let (text, names) = (self.text.clone(), self.names.clone());
        Admission { kind, words: words_of(&text), text, names, needs_name, count, directive: None }
    }
}

/// Whether words begin with a word or phrase of a list.
fn begins_with(words: &[String], list: &str) -> bool {
    let Some(&letter) = words.first().and_then(|word| word.as_bytes().first()) else {
        return false;
    };
    let fits = |word: &String, pattern: &str| match pattern.strip_suffix('*') {
        Some(stem) => word.starts_with(stem),
        None => word == pattern,
    };
    let mut phrases = list.split_ascii_whitespace().filter(|it| it.as_bytes()[0] == letter);
    phrases.any(|phrase| {
        let words = words.iter().enumerate();
        let mut words = words.filter(|(at, word)| *at == 0 || !matches!(&***word, "now" | "yet"));
        phrase.split('+').all(|pattern| words.next().is_some_and(|(_, word)| fits(word, pattern)))
    })
}
