//! A passage in, words, punctuation, names and paths out.

use std::ops::Range;

use super::terms::{Term, WrittenName};
use super::vocabulary::{FILLERS, NUMBERS, RELATIVES};

#[derive(Clone, Debug)]
pub struct Token {
    pub term: Term,
    pub written: String,
    /// Where it stands in its passage.
    pub span: Range<usize>,
}

impl Token {
    /// A word in lower case, or punctuation. Empty for names, paths and code.
    pub fn word(&self) -> &str {
        match &self.term {
            Term::Word(word) => word,
            _ => "",
        }
    }

    pub fn name(&self) -> Option<&WrittenName> {
        match &self.term {
            Term::Name(name) => Some(name),
            _ => None,
        }
    }

    pub fn path(&self) -> Option<&str> {
        self.term.path()
    }

    pub fn name_or_path(&self) -> Option<&str> {
        self.name().map(|it| &*it.name).or(self.path())
    }

    pub fn is_word(&self) -> bool {
        matches!(self.term, Term::Word(_))
    }

    pub fn is_punctuation(&self) -> bool {
        self.is_word() && !self.word().contains(char::is_alphanumeric)
    }

    /// Whether it parts a label from what the label is about, as a colon or a dash does.
    pub fn is_divider(&self) -> bool {
        matches!(self.word(), ":" | "—" | "|")
    }

    /// Whether it may stand before a verb without changing who did what.
    pub fn is_filler(&self) -> bool {
        FILLERS.has(self.word()) || self.word().ends_with("ly") && self.word() != "apply"
    }

    /// As "Close" is, and "HTTP" and "GitLab" are not.
    pub fn is_capitalised(&self) -> bool {
        let rest = self.written.strip_prefix(char::is_uppercase);
        rest.is_some_and(|rest| rest.chars().all(char::is_lowercase))
    }

    /// Whether it is written as `#12`, `v2.1` or a commit's id is.
    pub fn is_revision(&self) -> bool {
        let text = self.written.trim_matches('`');
        let number = text.strip_prefix(['#', 'v']).unwrap_or_default();
        let is_id = text.len() >= 7 && text.bytes().all(|b| b.is_ascii_hexdigit());
        is_id || number.starts_with(|c: char| c.is_ascii_digit()) && self.path().is_none()
    }

    /// "Not", by itself or as the end of "wasn't".
    pub fn is_negation(&self) -> bool {
        self.word() == "not" || self.word().ends_with("n't")
    }

    pub fn ends_sentence(&self) -> bool {
        matches!(self.word(), "." | "!" | "?")
    }
}

/// The word at an index, or nothing past the end.
pub fn word_at(tokens: &[Token], index: usize) -> &str {
    tokens.get(index).map_or("", Token::word)
}

/// The tokens before "that", "so" or the like. What follows tells what the code does.
pub fn own_words(tokens: &[Token]) -> &[Token] {
    let relative = tokens.iter().position(|token| RELATIVES.has(token.word()));
    &tokens[..relative.unwrap_or(tokens.len())]
}

/// How far the end of a word, a quotation or a parenthesis is looked for.
const MAX_TOKEN_CHARS: usize = 300;

pub fn tokens(text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut at = 0;
    while at < text.len() {
        let (length, terms) = next_terms(&text[at..]);
        let span = at..at + length;
        at += length;
        tokens.extend(terms.into_iter().map(|term| Token {
            term,
            written: text[span.clone()].to_owned(),
            span: span.clone(),
        }));
    }
    tokens
}

/// What a text that is not empty begins with, and its length in bytes.
fn next_terms(text: &str) -> (usize, Vec<Term>) {
    let first = text.chars().next().unwrap_or_default();
    let one = |length, word: &str| (length, vec![Term::Word(word.to_owned())]);
    if let Some(length) = enclosed(text, '`', '`') {
        return (length, vec![Term::from_code(&text[1..length - 1])]);
    }
    if let Some(length) = enclosed(text, '"', '"').or_else(|| enclosed(text, '“', '”')) {
        return (length, vec![Term::Other]);
    }
    match &text[..word_length(text)] {
        "-" | "--" => one(word_length(text), "—"),
        "->" | "=>" => one(2, "→"),
        "&" | "+" | "/" => one(1, "and"),
        "" if text.starts_with("!:") => one(2, ":"),
        "" => match first {
            '–' => one(first.len_utf8(), "—"),
            ',' | ';' | ':' | '.' | '!' | '?' | '(' | ')' | '|' | '—' | '→' => {
                one(first.len_utf8(), &first.to_string())
            }
            _ => (first.len_utf8(), Vec::new()),
        },
        word => (word.len(), Term::from_bare(word)),
    }
}

/// The length of a text's beginning, from `open` to `close`.
fn enclosed(text: &str, open: char, close: char) -> Option<usize> {
    let mut inside = text.strip_prefix(open)?.char_indices().take(MAX_TOKEN_CHARS);
    let (end, _) = inside.find(|&(_, c)| c == close)?;
    Some(open.len_utf8() + end + close.len_utf8())
}

/// A word takes in the parentheses of `f(x)`, and leaves out the punctuation after it.
fn word_length(text: &str) -> usize {
    const TRAILING: [char; 4] = ['.', ':', '!', '?'];
    let is_in_word = |c: char| {
        c.is_alphanumeric() || c == '’' || c.is_ascii_graphic() && !"`\",;()|[]".contains(c)
    };
    if text.starts_with([':', '!', '?']) || text.starts_with("...") {
        return 0;
    }
    // "10,000" is not 10.
    let groups_digits = |at: usize| {
        let digits = text[at + 1..].bytes().take(4).take_while(u8::is_ascii_digit);
        text[..at].ends_with(|c: char| c.is_ascii_digit()) && digits.count() == 3
    };
    let word = text.char_indices().take(MAX_TOKEN_CHARS);
    let word = word.take_while(|&(at, c)| is_in_word(c) || c == ',' && groups_digits(at));
    let end = word.map(|(_, c)| c.len_utf8()).sum();
    match &text[..end] {
        "e.g." | "i.e." | "vs." | "cf." => end,
        word if word.ends_with(|c: char| c.is_alphanumeric() || c == '_') => {
            end + enclosed(&text[end..], '(', ')').unwrap_or(0)
        }
        word => word.trim_end_matches(TRAILING).len(),
    }
}

/// What "3" and "three" stand for.
pub fn number(word: &str) -> Option<usize> {
    let spelled = || NUMBERS.iter().position(|it| *it == word).map(|at| at + 1);
    word.parse().ok().or_else(spelled)
}
