//! What a language says about its tests: where they lie, and what its words mean.

use std::mem::ManuallyDrop;
use std::sync::OnceLock;

pub use super::meaning::Meaning;
use super::vocabulary::Vocabulary;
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
    /// Writes the macros of a file as functions, with all else in its place. Nothing if it has none.
    pub macros_as_functions: fn(&[u8]) -> Option<Vec<u8>>,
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
    /// `map` runs its function only for the items that somebody takes.
    LazyMaps,
    /// A block in braces is an expression.
    BlockValues,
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
            macros_as_functions: |_| None,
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

    pub(super) fn vocabulary(&self) -> &Vocabulary {
        self.vocabulary.get_or_init(|| Vocabulary::new(self.words))
    }

    pub(super) fn meanings(&self, word: &str) -> Meanings {
        let vocabulary = self.vocabulary();
        vocabulary.meanings(vocabulary.look_up(word))
    }
}

#[derive(Clone, Copy, Default)]
pub struct Meanings(u128);

impl Meanings {
    pub fn of(meaning: Meaning) -> Self {
        Self(1 << meaning as u8)
    }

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
