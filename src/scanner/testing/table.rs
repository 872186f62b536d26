//! What a language says about its tests: where they lie, and what its words mean.

use std::mem::ManuallyDrop;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::meaning::COMMON_WORDS;
pub use super::meaning::Meaning;

/// How a language and its usual frameworks write tests. A table ends in `..Testing::defaults()`.
///
/// Lists are split at spaces, and a `*` at either end of an entry stands for any text.
pub struct Testing {
    /// The names of its test files, without the extension.
    pub files: &'static str,
    /// Its runners pass over a file of any other name, as `go test` does.
    pub needs_file_name: bool,
    /// The names of the files that configure its runners.
    pub settings: &'static str,
    /// Bytes that show tests in any other file, as `#[test]` does.
    pub signs: &'static str,
    /// A second test of the same name takes the place of the first.
    pub redefines: bool,
    pub blocks: BlockStyle,
    pub traits: &'static [SyntaxTrait],
    /// What starts a mark in a comment, as `@` does in `/** @test */`.
    pub comment_mark: Option<&'static str>,
    /// A directive that hides all code up to its end.
    pub dead_region: Option<&'static str>,
    /// Besides `COMMON_WORDS`.
    pub words: &'static [(Meaning, &'static str)],
    /// A static cannot take its defaults from a value that has to be dropped.
    pub vocabulary: ManuallyDrop<OnceLock<Vocabulary>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BlockStyle {
    Braces,
    Indentation,
    /// From a header or `do` to `end`.
    Keywords,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SyntaxTrait {
    /// A statement needs no `;`.
    EndsAtLine,
    /// `if ready {`, without parentheses.
    BareHeaders,
    /// `void run() {`, without a keyword.
    BareMethods,
    /// `{ it + 1 }` is a function.
    LambdaBraces,
    /// `assert_equal 1, total` is a call.
    Commands,
    /// `check a b` has two arguments.
    WordArguments,
    /// `count int`, with the type last.
    NameFirst,
    /// A macro among tests declares one, if it is given a name first.
    MacroTests,
    /// `[Fact]` is a mark.
    BracketMarks,
}

pub static NO_TESTS: Testing = Testing::defaults();

impl Testing {
    pub const fn defaults() -> Self {
        Self {
            files: "",
            needs_file_name: false,
            settings: "",
            signs: "",
            redefines: false,
            blocks: BlockStyle::Braces,
            traits: &[],
            comment_mark: None,
            dead_region: None,
            words: &[],
            vocabulary: ManuallyDrop::new(OnceLock::new()),
        }
    }

    pub(super) fn has(&self, wanted: SyntaxTrait) -> bool {
        self.traits.contains(&wanted)
    }

    /// The lists that give `meaning`. Reading these needs no vocabulary built.
    pub(super) fn lists(&self, meaning: Meaning) -> impl Iterator<Item = &'static str> {
        let fitting = self.words.iter().filter(move |(own, _)| *own as u8 == meaning as u8);
        fitting.map(|(_, list)| *list)
    }

    pub(super) fn meanings(&self, word: &str) -> Meanings {
        let vocabulary = self.vocabulary.get_or_init(|| Vocabulary::new(self.words));
        let mut all = vocabulary.words.get(word).copied().unwrap_or_default();
        let has_end =
            |ends: u128, end: Option<&u8>| end.is_some_and(|end| ends >> (end & 127) & 1 != 0);
        let bytes = word.as_bytes();
        if has_end(vocabulary.first_bytes, bytes.first())
            || has_end(vocabulary.last_bytes, bytes.last())
        {
            let fitting = vocabulary.patterns.iter().filter(|(pattern, _)| fits(pattern, word));
            all = fitting.fold(all, |all, (_, bit)| all | bit);
        }
        Meanings(all)
    }
}

/// A table's words by their spelling, built when its first test file is read.
#[derive(Default)]
pub struct Vocabulary {
    words: FxHashMap<&'static str, u128>,
    patterns: Vec<(&'static str, u128)>,
    /// A bit for each byte that a pattern starts or ends with, which rules out most words.
    first_bytes: u128,
    last_bytes: u128,
}

impl Vocabulary {
    fn new(words: &[(Meaning, &'static str)]) -> Self {
        let mut vocabulary = Self::default();
        for &(meaning, list) in COMMON_WORDS.iter().chain(words) {
            let bit = 1 << meaning as u8;
            for word in list.split_ascii_whitespace() {
                if word.contains('*') && !word.trim_matches('*').is_empty() {
                    vocabulary.patterns.push((word, bit));
                    match word.as_bytes() {
                        [b'*', .., last] => vocabulary.last_bytes |= 1 << (last & 127),
                        bytes => vocabulary.first_bytes |= 1 << (bytes[0] & 127),
                    }
                } else {
                    *vocabulary.words.entry(word).or_default() |= bit;
                }
            }
        }
        vocabulary
    }
}

#[derive(Clone, Copy, Default)]
pub struct Meanings(u128);

impl Meanings {
    pub fn has(self, meaning: Meaning) -> bool {
        self.0 & (1 << meaning as u8) != 0
    }

    pub fn has_any(self, meanings: &[Meaning]) -> bool {
        self.0 != 0 && meanings.iter().any(|&meaning| self.has(meaning))
    }
}

/// Whether a word fits one of the patterns in a list, such as `test_*` or `*Test`.
pub fn fits_any(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|pattern| fits(pattern, word))
}

fn fits(pattern: &str, word: &str) -> bool {
    match pattern.as_bytes() {
        [start @ .., b'*'] => {
            word.len() >= start.len() && word.bytes().zip(start).all(|(a, &b)| a == b)
        }
        [b'*', end @ ..] => word.as_bytes().ends_with(end),
        _ => pattern == word,
    }
}
