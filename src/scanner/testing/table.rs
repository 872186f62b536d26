//! What a language says about its tests: where they lie, and what its words mean.

use std::mem::ManuallyDrop;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::meaning::COMMON_WORDS;
pub use super::meaning::Meaning;
use crate::paths::fits_pattern;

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
    pub comment_marks: &'static [&'static str],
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
            comment_marks: &[],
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

    #[inline]
    pub(super) fn meanings(&self, word: &str) -> Meanings {
        let vocabulary = self.vocabulary.get_or_init(|| Vocabulary::new(self.words));
        Meanings(match word.as_bytes() {
            &[only] => vocabulary.single_bytes[slot(only)],
            _ => vocabulary.meanings(word),
        })
    }
}

/// A table's words by their spelling, built when its first test file is read.
pub struct Vocabulary {
    /// Each has the meanings of the patterns that it fits too.
    words: FxHashMap<&'static str, u128>,
    /// Half of all tokens are one byte long.
    single_bytes: [u128; 128],
    /// For each first byte, a bit for each length of a word. That rules out most others.
    lengths: [u32; 128],
    patterns: Vec<(&'static str, u128)>,
    /// For each first and each last byte, a bit for each of the patterns that may fit.
    by_first_byte: [u64; 128],
    by_last_byte: [u64; 128],
}

impl Vocabulary {
    fn new(words: &[(Meaning, &'static str)]) -> Self {
        let mut vocabulary = Self {
            words: FxHashMap::with_capacity_and_hasher(256, Default::default()),
            single_bytes: [0; 128],
            lengths: [0; 128],
            patterns: Vec::new(),
            by_first_byte: [0; 128],
            by_last_byte: [0; 128],
        };
        for &(meaning, list) in COMMON_WORDS.iter().chain(words) {
            list.split_ascii_whitespace().for_each(|word| vocabulary.add(word, 1 << meaning as u8));
        }
        let mut words = std::mem::take(&mut vocabulary.words);
        words.iter_mut().for_each(|(word, all)| *all |= vocabulary.of_patterns(word));
        vocabulary.words = words;
        for byte in 0..128_u8 {
            vocabulary.single_bytes[slot(byte)] =
                vocabulary.meanings(char::from(byte).encode_utf8(&mut [0]));
        }
        vocabulary
    }

    fn add(&mut self, word: &'static str, meaning: u128) {
        let holder = match word.as_bytes() {
            [b'*', .., last] if *last != b'*' => &mut self.by_last_byte[slot(*last)],
            [first, .., b'*'] if *first != b'*' => &mut self.by_first_byte[slot(*first)],
            bytes => {
                self.lengths[slot(bytes[0])] |= length_bit(word);
                return *self.words.entry(word).or_default() |= meaning;
            }
        };
        *holder |= 1_u64.checked_shl(self.patterns.len() as u32).expect("a table has few patterns");
        self.patterns.push((word, meaning));
    }

    fn meanings(&self, word: &str) -> u128 {
        let may_be_listed =
            word.bytes().next().is_some_and(|it| self.lengths[slot(it)] & length_bit(word) != 0);
        let listed = may_be_listed.then(|| self.words.get(word).copied()).flatten();
        listed.unwrap_or_else(|| self.of_patterns(word))
    }

    fn of_patterns(&self, word: &str) -> u128 {
        let Some((&first, &last)) = word.as_bytes().first().zip(word.as_bytes().last()) else {
            return 0;
        };
        let (mut all, mut open) =
            (0, self.by_first_byte[slot(first)] | self.by_last_byte[slot(last)]);
        while open != 0 {
            let (pattern, meaning) = self.patterns[open.trailing_zeros() as usize];
            all |= if fits_pattern(pattern, word) { meaning } else { 0 };
            open &= open - 1;
        }
        all
    }
}

fn slot(byte: u8) -> usize {
    usize::from(byte & 127)
}

fn length_bit(word: &str) -> u32 {
    1 << word.len().min(31)
}

#[derive(Clone, Copy, Default)]
pub struct Meanings(u128);

impl Meanings {
    pub fn has(self, meaning: Meaning) -> bool {
        self.0 & (1 << meaning as u8) != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline(always)]
    pub fn has_any(self, meanings: &[Meaning]) -> bool {
        self.0 & meanings.iter().fold(0, |all, &meaning| all | 1 << meaning as u8) != 0
    }
}

/// Whether a word fits one of the patterns in a list, such as `test_*` or `*Test`.
pub fn fits_any(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|pattern| fits_pattern(pattern, word))
}
