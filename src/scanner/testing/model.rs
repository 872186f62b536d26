//! What the reader says of a test. Nothing here depends on a language.

use rustc_hash::FxHashSet;

use super::words::TestWords;

/// A hash of a name or a value, the same in any language and any formatting.
pub type TestKey = u64;

#[derive(Clone, Debug, Default)]
pub struct TracedTest {
    /// Its file, as an index into those that were read.
    pub file: usize,
    /// Its declaration, or that of the test around it, as an index into those of its file.
    pub(super) declaration: usize,
    /// The titles of the classes, suites and tests around it, outermost first.
    pub suite: Vec<String>,
    pub title: String,
    pub line: u32,
    /// A digest of its function, or that of the test around it.
    pub code: TestKey,
    pub role: TestRole,
    pub skip: Option<SkipState>,
    /// How many skips it meets in its helpers, whether or not they apply.
    pub skips_met: usize,
    /// The line of a mark such as `.only` on it or on its suite.
    pub focus: Option<u32>,
    /// Its runner finds only files of certain names, and this file has such a name.
    pub is_in_named_file: bool,
    /// The same, but this file has another name. Only a setting can make it run.
    pub is_passed_over: bool,
    /// One for each case of a table, with those of the helpers that it calls.
    pub assertions: Vec<Assertion>,
    /// Its other calls of code that was not read.
    pub steps: Vec<TestStep>,
    /// The names of what it replaces.
    pub mocks: Vec<TestKey>,
    /// How many times it replaces something, by whatever name.
    pub mockings: usize,
    /// Each class that it extends, with a method of it that it replaces.
    pub overrides: Vec<[TestKey; 2]>,
    /// The names of the functions of the test code that it calls.
    pub helpers: Vec<TestKey>,
    /// Empty where the change can have weakened or adjusted no test.
    pub words: TestWords,
    /// Of a test that went, the most words that its title shares with that of one that stays.
    pub words_shared_with_stayer: usize,
    /// Of a test that went or came, the title of the last one before it that stays.
    pub gap: Option<TestKey>,
    /// The code of the conditions and loops that it meets.
    pub forks: FxHashSet<TestKey>,
    /// The functions whose result it takes apart: `total, err := sum()`.
    pub unpacked: FxHashSet<TestKey>,
    pub has_subtests: bool,
    /// How many of its statements are an `expect(total)` without a matcher.
    pub idle_subjects: usize,
    /// How many times it catches some error.
    pub handlers: usize,
    /// Its body has no statement that does anything.
    pub is_empty: bool,
    /// It was too long to follow to the end.
    pub is_partial: bool,
}

impl TracedTest {
    pub fn contents(&self) -> impl Iterator<Item = &Contents> + Clone {
        let of_assertions = self.assertions.iter().map(|assertion| &assertion.contents);
        of_assertions.chain(self.steps.iter().map(|step| &step.contents))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TestRole {
    #[default]
    Test,
    /// A titled part of a test, such as `t.Run("empty", ...)`.
    Subtest,
    /// A changed function that no changed test calls. Tests in other files may.
    Helper,
    /// What a file without tests, such as `conftest.py`, does to the tests of other files.
    Hooks,
}

/// Why a test may not count, from the least to the most certain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SkipState {
    MayFailOnCondition,
    OnCondition,
    ExpectedToFail,
    ReturnsEarly,
    Always,
}

#[derive(Clone, Debug)]
pub struct Assertion {
    /// In the test's own file: the line of the assertion, or of the call that leads to it.
    pub line: u32,
    /// The same for all the cases of one assertion, within one side.
    pub site: TestKey,
    /// Its code, with the variables that it names. In a helper, also that of the test's call.
    pub written: TestKey,
    /// What it checks, with the values of those variables.
    pub meaning: TestKey,
    pub relation: Relation,
    pub is_negated: bool,
    /// The larger, the more passes: a tolerance, or a bound.
    pub slack: Option<f64>,
    pub operands: Vec<Operand>,
    pub contents: Contents,
    pub hindrance: Option<Hindrance>,
    /// It stands in a branch, if only in one whose other arm checks too.
    pub is_in_branch: bool,
    /// It stands under a condition, even one whose answer is known.
    pub is_under_if: bool,
    pub is_in_helper: bool,
    /// It stands neither in a helper nor in a callback, where `ok(true)` may prove the call.
    pub is_plain: bool,
    /// It stands in a callback of a helper, such as the handler of a fake server, which may never run.
    pub is_remote: bool,
    /// It only stops the test if something went wrong: a `throw`, or the check that there is no error.
    pub is_guard: bool,
    /// It stands in a helper that the test calls for a result, or gives nothing to check.
    pub is_in_set_up: bool,
    /// It demands `true` or `false` itself, and not mere truth.
    pub is_exact: bool,
    pub repetition: Repetition,
    /// The row of a table or the turn of a loop that it runs for, within its test.
    pub case: u32,
    /// How many of its expected values equal anything.
    pub wildcards: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Repetition {
    #[default]
    Once,
    /// It stands for one row of a table, or one turn of a loop.
    Case,
    /// It stands for all the rows of a table that is computed, or read from a file.
    UnknownCases,
}

/// What an assertion demands of its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Equal,
    Near,
    /// One is below the other. Negated, it is above.
    Below,
    /// One holds or matches the other.
    Part,
    Type,
    True,
    /// Anything will do that is not empty, or that meets one of several demands.
    Vague,
    /// An element is on the page.
    Shown,
    Raises,
    /// A mock was called. Further operands say how often, and with what.
    Called,
    /// A matcher that the reader does not know.
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Operand {
    pub key: TestKey,
    pub is_constant: bool,
    /// It is a name from outside the test, whose value nobody knows here.
    pub is_name: bool,
    /// The function that gives it.
    pub producer: Option<TestKey>,
    /// It is null, or an empty list or string.
    pub is_empty: bool,
    /// The values that it is drawn from: `names` for `names[0]` and for `len(names)`.
    pub wholes: Vec<TestKey>,
    /// Those of them that it blurs, as `len` and `round` do.
    pub reduces: Vec<TestKey>,
    /// The values that a function made it of, which may be any: `name` for `tidy(name)`.
    pub inputs: Vec<TestKey>,
    /// A mock gives it.
    pub is_faked: bool,
}

/// What an assertion or a step is made of.
#[derive(Clone, Debug, Default)]
pub struct Contents {
    /// All but its literals.
    pub shape: TestKey,
    /// Its literals, in order.
    pub values: Vec<TestKey>,
    /// The functions that it calls.
    pub calls: Vec<TestKey>,
    /// The other names that come from outside the test.
    pub names: Vec<TestKey>,
    /// Those of its calls and names that are members, and the keys of its records.
    pub members: Vec<TestKey>,
    /// It puts a text together from parts that are not all known.
    pub assembles_text: bool,
}

impl Contents {
    pub fn all_names(&self) -> impl Iterator<Item = TestKey> {
        self.calls.iter().chain(&self.names).chain(&self.members).copied()
    }

    pub fn all_keys(&self) -> impl Iterator<Item = TestKey> {
        self.values.iter().copied().chain(self.all_names())
    }

    pub fn key(&self) -> TestKey {
        super::syntax::digest_of((self.shape, &self.values))
    }
}

/// Why an assertion may not fail, from the least to the most certain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Hindrance {
    /// The test may end before it runs.
    Unawaited,
    Conditional,
    /// Its table goes through a filter, a slice or the like, whose outcome nobody knows here.
    Sifted,
    /// `total ?? 5` must be 5.
    FallsBack,
    /// `order.total = 5` comes right before it.
    SetByTest,
    /// It compares the results of two calls that are the same, as a test of a cache may.
    Mirrored,
    /// The test replaces what it calls.
    Mocked,
    Caught,
    /// `got == got`
    OneValue,
    Constant,
    Unreachable,
}

#[derive(Clone, Debug)]
pub struct TestStep {
    pub line: u32,
    pub callee: TestKey,
    /// Nothing takes its result, and it is not known to check nothing.
    pub may_check: bool,
    /// It is known to check nothing, as `print` and `suppress` are.
    pub is_inert: bool,
    /// It only prints, or sets up the runner, so its values feed nothing.
    pub is_idle: bool,
    pub contents: Contents,
}
