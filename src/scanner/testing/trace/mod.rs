//! Follows a test as it would run, without running it.
//!
//! Variables are replaced by their values, helpers by their bodies and loops by their turns, so
//! that these three come to the same two assertions:
//!
//! ```text
//! assert f(1) == 2        for n, m in [(1, 2), (3, 4)]:        check(1, 2)
//! assert f(3) == 4            assert f(n) == m                 check(3, 4)
//! ```

mod assertions;
mod callbacks;
mod calls;
mod cases;
mod comparisons;
mod conditions;
mod contents;
mod counting;
mod demands;
mod folding;
mod functions;
mod handlers;
mod influence;
mod library;
mod lists;
mod marks;
mod matchers;
mod mock_calls;
mod mocks;
mod objects;
mod own_matchers;
mod record;
mod runner;
mod sifting;
mod statements;
mod tautologies;
mod values;
mod variables;

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use library::{Library, TraceExtent};
pub use matchers::{is_lenient_word, is_matcher_word};
pub use sifting::may_drop_rows;

use super::model::{Repetition, TestKey, TracedTest};
use super::syntax::{Expr, ExprKind, ExprRef, Routine};
use super::table::{Meaning, Testing};

/// The most nodes that are evaluated for one test.
const FUEL: usize = 40_000;

/// The deepest that evaluation nests, through all helpers.
const MAX_NESTING: usize = 96;

/// A longer function is not searched for a word, as each of its statements might ask anew.
const MOST_SEARCHED_TOKENS: usize = 4096;

/// Whether code runs.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Liveness {
    #[default]
    Always,
    Maybe,
    Never,
}

/// Where one run of a function stands.
#[derive(Clone, Default)]
struct Flow<'a> {
    /// A hook has none, as all tests see its variables.
    routine: Option<Arc<Routine<'a>>>,
    /// Of its call.
    outer: Liveness,
    /// By the branches that are open within it.
    branch: Liveness,
    /// By the `return`, `continue` and `break` statements so far.
    after_return: Liveness,
    after_continue: Liveness,
    after_break: Liveness,
    /// The condition of the innermost open branch, and the reach of the code around that branch.
    guard: Option<(ExprRef<'a>, Liveness)>,
    /// The condition of the last branch that may have left early.
    exit_guard: Option<ExprRef<'a>>,
    /// What it may return, and under which condition each.
    results: Vec<ExprRef<'a>>,
    result_guards: Vec<Option<ExprRef<'a>>>,
    yields: Vec<ExprRef<'a>>,
}

impl<'a> Flow<'a> {
    fn tokens(&self) -> Option<Range<usize>> {
        self.routine.as_ref().map(|it| it.body_tokens.clone())
    }

    fn within_function(&self) -> Liveness {
        self.branch.max(self.after_return).max(self.after_continue).max(self.after_break)
    }

    pub fn clone_exits(&self) -> ([Liveness; 3], Option<ExprRef<'a>>) {
        ([self.after_return, self.after_continue, self.after_break], self.exit_guard.clone())
    }

    pub fn restore_exits(&mut self, (exits, guard): ([Liveness; 3], Option<ExprRef<'a>>)) {
        ([self.after_return, self.after_continue, self.after_break], self.exit_guard) =
            (exits, guard);
    }

    fn spells(&self, meanings: &[Meaning]) -> bool {
        self.routine.as_ref().is_some_and(|it| it.meanings().has_any(meanings))
    }

    fn reach(&self) -> Liveness {
        self.outer.max(self.within_function())
    }
}

/// The variables of one run of a function. The first frame has those of hooks, and all fields.
struct TraceFrame<'a> {
    variables: FxHashMap<TestKey, ExprRef<'a>>,
    outer: Option<usize>,
    /// The file whose definitions it sees.
    file: usize,
}

struct Tracer<'m, 'a> {
    library: &'m Library<'m, 'a>,
    suite: usize,
    frames: Vec<TraceFrame<'a>>,
    frame: usize,
    flow: Flow<'a>,
    /// The functions that are running, each with the position of its call.
    running: Vec<(usize, u32)>,
    /// The position of the statement of the test itself that is running.
    anchor: u32,
    statement: Option<ExprRef<'a>>,
    is_caught: bool,
    /// The block of a `with` that waits for the `yield` of its generator, and the frame of that block.
    waiting_block: Option<(ExprRef<'a>, usize)>,
    /// How many assertions came before the last call that was made as a statement.
    checks_before_effect: usize,
    /// How many statements had run when a call said that the test must end in an error.
    must_raise_since: Option<usize>,
    is_sifted: bool,
    /// The last call made a mock forget its calls.
    has_forgotten: bool,
    is_returning: bool,
    /// The running helper was not called as a statement.
    is_result_used: bool,
    /// The runner waits only for what the test awaits or returns: it has no `done` to call.
    ends_with_body: bool,
    is_unawaited: bool,
    repetition: Repetition,
    /// The running turn of a known loop, and how many there were so far.
    case: u32,
    cases: u32,
    /// The digests of each member that the test set since its last call, and of its value.
    stored: Vec<[u64; 2]>,
    /// No code that is not read has run since the last constant was assigned.
    has_fresh_constant: bool,
    /// In a loop or callback that runs an unknown number of times.
    is_repeating: bool,
    /// In a callback that a helper hands to other code.
    is_remote: bool,
    /// The values of the calls that were made as statements.
    effects: Vec<ExprRef<'a>>,
    /// The names of the functions and modules that the test has replaced, each with the number of
    /// statements that had run by then.
    mocked: FxHashMap<TestKey, u32>,
    /// The values of the definitions that were needed so far.
    known: FxHashMap<(usize, TestKey), ExprRef<'a>>,
    /// The names of the helpers that ran.
    reached: FxHashSet<TestKey>,
    /// A loop makes the same calls over and over, and each counts once.
    noted_steps: FxHashSet<u64>,
    fuel: usize,
    /// It is enough to know that the test can fail.
    stops_early: bool,
    /// Nobody will ask what it calls, or what its assertions are made of.
    is_brief: bool,
    nesting: usize,
    /// The value of a statement that has none.
    nothing: ExprRef<'a>,
    test: TracedTest,
    subtests: Vec<TracedTest>,
}

impl<'m, 'a> Tracer<'m, 'a> {
    fn new(library: &'m Library<'m, 'a>, suite: usize, test: TracedTest) -> Self {
        Self {
            library,
            suite,
            frames: vec![TraceFrame {
                variables: FxHashMap::default(),
                outer: None,
                file: test.file,
            }],
            frame: 0,
            flow: Flow::default(),
            running: Vec::new(),
            anchor: 0,
            statement: None,
            is_caught: false,
            waiting_block: None,
            checks_before_effect: 0,
            must_raise_since: None,
            is_sifted: false,
            has_forgotten: false,
            is_returning: false,
            is_result_used: false,
            ends_with_body: false,
            is_unawaited: false,
            repetition: Repetition::Once,
            case: 0,
            cases: 0,
            stored: Vec::new(),
            has_fresh_constant: true,
            is_repeating: false,
            is_remote: false,
            effects: Vec::new(),
            mocked: FxHashMap::default(),
            known: FxHashMap::default(),
            reached: FxHashSet::default(),
            noted_steps: FxHashSet::default(),
            fuel: FUEL,
            stops_early: false,
            is_brief: false,
            nesting: 0,
            nothing: Expr::leaf(ExprKind::Other),
            test,
            subtests: Vec::new(),
        }
    }

    fn table(&self) -> &'static Testing {
        self.library.module(self.test.file).tokens.table
    }

    fn line(&self) -> u32 {
        self.library.module(self.test.file).tokens.line(self.anchor).max(self.test.line)
    }

    /// Does `work` with a flag of the tracer set, if `is_set`.
    fn with<T>(
        &mut self,
        flag: fn(&mut Self) -> &mut bool,
        is_set: bool,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let was_set = *flag(self);
        *flag(self) |= is_set;
        let result = work(self);
        *flag(self) = was_set;
        result
    }
}
