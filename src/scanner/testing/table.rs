//! What a language says about its tests: where they lie, and what its words mean.

use std::mem::ManuallyDrop;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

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

/// What a word or an operator stands for. It may have several meanings.
#[derive(Clone, Copy)]
pub enum Meaning {
    // Syntax.
    Function,
    Class,
    Import,
    /// Changes nothing that a test checks: `const`, `await`, `public`.
    Modifier,
    If,
    Unless,
    Else,
    ElseIf,
    For,
    While,
    /// Stands between a loop's variable and its items.
    In,
    /// The same, with the items first.
    As,
    Switch,
    Try,
    Catch,
    Finally,
    With,
    Return,
    Yield,
    Throw,
    Continue,
    Break,
    /// Opens a block in [`BlockStyle::Keywords`].
    Begin,
    /// Takes the rest of its statement as arguments: `assert x, "why"`.
    Command,
    Lambda,
    Arrow,
    Access,
    Spread,
    Cast,
    And,
    Or,
    Not,
    Equals,
    /// An operator that tests for a part, such as `in`.
    Within,
    /// An operator that tests for a type.
    InstanceOf,
    True,
    False,
    Null,
    This,
    /// The parameter of a function that names none.
    Implicit,
    Constructor,
    /// Marks a function whose body runs only once it is awaited.
    Async,
    Await,
    /// A method that lets anything pass by returning true.
    Lenient,

    // Declaring tests.
    TestName,
    /// In a language that lists bases, a class needs this name or base for its tests to run.
    SuiteName,
    SuiteBase,
    /// Hides a function from the runner.
    Private,
    /// A block that has its own name before that of its fixture.
    TitleFirst,
    TestMark,
    /// `it("title", ...)`
    TestBlock,
    SuiteBlock,
    /// `t.Run("title", ...)` within a test.
    Subtest,
    /// Runs around each test of its scope: a function's name, a mark or a call.
    Hook,
    /// Marks a function that serves a parameter of its name.
    Fixture,
    /// `let(:cart) { ... }`
    Let,
    /// A variable that holds the marks of its scope.
    Marks,
    /// Gives a test many cases.
    Table,
    /// Gives a test one case.
    Row,
    /// The parameter by which a fixture gets its row.
    RowHolder,

    // Skipping them.
    Skip,
    /// The name of a test or block that does not run.
    SkippedName,
    SkipIf,
    SkipUnless,
    /// Compiles its item on a condition, unless that is only a [`Meaning::TestMark`].
    Configured,
    /// Applies the marks among its arguments on a condition.
    MarksIf,
    ExpectsFailure,
    Only,
    /// A mark or option by which the whole test must raise.
    ExpectsError,

    // Checking.
    Assert,
    /// Takes the subject, and checks nothing without a matcher: `expect(x)`.
    Subject,
    /// What a runner's calls are made on: `t`, `pytest`.
    Handle,
    /// A handle that assertions take as their first argument.
    Runner,
    /// An assertion, if it is a statement and made on a handle: `t.is(a, b)`.
    HandleAssert,
    Fail,
    /// An error type that takes in a failed assertion.
    Failure,
    /// The type that every error has.
    AnyError,
    /// Runs code and drops its failures.
    Swallow,
    Mock,
    /// A mock that is called on what it replaces.
    MockResult,
    /// An expected value that equals anything.
    Wildcard,
    /// A call that checks nothing, such as `print`.
    Inert,

    // Lists.
    /// Makes a list of its arguments.
    ListOf,
    /// Gives the same items again.
    SameItems,
    Each,
    Map,
    Filter,
    All,
    Any,
    Zip,
    Enumerate,
    Range,
    Slice,
    Take,
    Append,
    Pop,
}

/// What most languages took from C and from each other.
const COMMON_WORDS: &[(Meaning, &str)] = &[
    (Meaning::If, "if"),
    (Meaning::Else, "else"),
    (Meaning::For, "for"),
    (Meaning::While, "while"),
    (Meaning::Return, "return"),
    (Meaning::Continue, "continue"),
    (Meaning::Break, "break"),
    (Meaning::Access, ". ?. ::"),
    (Meaning::And, "&&"),
    (Meaning::Or, "||"),
    (Meaning::Not, "!"),
    (Meaning::Equals, "== ==="),
    (Meaning::True, "true"),
    (Meaning::False, "false"),
];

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
        let fitting = vocabulary.patterns.iter().filter(|(pattern, _)| fits(pattern, word));
        let exact = vocabulary.words.get(word).copied().unwrap_or_default();
        Meanings(fitting.fold(exact, |all, (_, bit)| all | bit))
    }
}

/// A table's words by their spelling, built when its first test file is read.
#[derive(Default)]
pub struct Vocabulary {
    words: FxHashMap<&'static str, u128>,
    patterns: Vec<(&'static str, u128)>,
}

impl Vocabulary {
    fn new(words: &[(Meaning, &'static str)]) -> Self {
        let mut vocabulary = Self::default();
        for &(meaning, list) in COMMON_WORDS.iter().chain(words) {
            let bit = 1 << meaning as u8;
            for word in list.split_ascii_whitespace() {
                if word.contains('*') && word.len() > 2 {
                    vocabulary.patterns.push((word, bit));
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

pub fn is_listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|pattern| fits(pattern, word))
}

fn fits(pattern: &str, word: &str) -> bool {
    match pattern.as_bytes() {
        [start @ .., b'*'] => word.as_bytes().starts_with(start),
        [b'*', end @ ..] => word.as_bytes().ends_with(end),
        _ => pattern == word,
    }
}
