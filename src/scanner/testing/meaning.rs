//! What the words of test code may mean.

/// What a word or an operator stands for. It may have several meanings.
#[derive(Clone, Copy)]
pub enum Meaning {
    // Syntax.
    Function,
    Class,
    Import,
    /// A function that gives the module at a path.
    Loader,
    /// An object whose members are what its file defines.
    Exports,
    /// Unbinds a name.
    Delete,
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
    /// Runs the block that its function was given.
    RunsBlock,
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
    /// Runs later what it is given, or what follows it: `then`, `resolves`.
    Deferred,
    /// An operator that is read as a call: `typeof x`.
    Prefix,
    /// A method or a field that lets anything pass by being true.
    Lenient,
    /// The method that runs when its object is called, or that calls a function.
    Callable,
    /// The method that ends a `with` block, or reports the failures that its object collected.
    Exit,
    /// Gives a function some of its arguments ahead.
    Partial,
    /// Runs the function that it is given on a condition, or leads to a call that it may leave out.
    Perhaps,
    /// Gives its receiver to the function that it is given.
    HandsOver,
    /// Puts a value into an option or a result, or takes it out.
    Wrapper,
    /// A range that has its end.
    Inclusive,
    /// The type of a parameter that takes `"12"` as a text.
    TextType,

    // Declaring tests.
    TestName,
    /// In a language that lists bases, a class needs this name or base for its tests to run.
    SuiteName,
    SuiteBase,
    /// Without one of these, a class within a class does not run.
    InnerSuite,
    /// Hides a function from the runner.
    Private,
    /// A block that has its own name before that of its fixture, or a row before its cells.
    TitleFirst,
    TestMark,
    /// `it("title", ...)`
    TestBlock,
    SuiteBlock,
    /// `t.Run("title", ...)` within a test.
    Subtest,
    /// Runs around each test of its scope: a function's name, a mark or a call.
    Hook,
    /// A hook that runs after the test.
    Teardown,
    /// A hook that runs the tests through its parameter, or else they do not run.
    Launcher,
    /// Marks a function that serves a parameter of its name.
    Fixture,
    /// `usefixtures("database")` asks for fixtures without a parameter.
    UsesFixtures,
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
    /// A function that computes the rows of the tests beside it.
    RowSource,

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
    /// A definition by which a shared file decides which tests run, or how they end.
    Deselects,
    /// A mark, option or call by which the test or a block must raise.
    ExpectsError,

    // Checking.
    Assert,
    /// Takes the subject, and checks nothing without a matcher: `expect(x)`.
    Subject,
    /// Is given the project's own matchers, by their names.
    AddsMatchers,
    /// What a runner's calls are made on: `t`, `pytest`.
    Handle,
    /// A handle that assertions take as their first argument.
    Runner,
    /// An assertion, if it is a statement and made on a handle: `t.is(a, b)`.
    HandleAssert,
    Fail,
    /// Ends the test, which has passed.
    Pass,
    /// Says how many assertions must run.
    Plan,
    /// It looks like an assertion, and only prints or answers.
    Logger,
    /// An error type that takes in a failed assertion.
    Failure,
    /// The type that every error has.
    AnyError,
    /// Runs code and drops its failures.
    Swallow,
    /// Raises a failure again that was dropped.
    Rethrow,
    Mock,
    /// Gives an object or a function that is a mock.
    MockMaker,
    /// A call or an option by which a mock runs the real code.
    Original,
    /// A mock that is called on what it replaces.
    MockResult,
    /// Makes a mock forget its calls.
    Forgets,
    /// An expected value that equals anything.
    Wildcard,
    /// The least number of calls that a mock must have had.
    AtLeast,
    /// An operator or call whose last operand stands in for a missing value.
    Fallback,
    /// The same, after a key.
    KeyedFallback,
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
    /// Gives each item with its key, or else with its index.
    Entries,
    Range,
    Slice,
    Take,
    Append,
    Pop,
}

/// What most languages took from C and from each other.
pub const COMMON_WORDS: &[(Meaning, &str)] = &[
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
    (Meaning::Fallback, "??"),
    (Meaning::Not, "!"),
    (Meaning::Equals, "== ==="),
    (Meaning::True, "true"),
    (Meaning::False, "false"),
    (Meaning::Teardown, "after* After* tearDown* TearDown* teardown*"),
];
