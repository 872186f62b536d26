//! Finds the tests of a file, the suites around them, and the definitions that they may use.

use rustc_hash::{FxHashMap, FxHashSet};

use super::key_of;
use super::syntax::{Expr, ExprKind, ExprRef, TestTokens, digest_of, parse_file};
use super::table::Meaning;

/// Suites that nest deeper are passed over.
const MAX_SUITE_DEPTH: usize = 24;

pub struct TestModule<'a> {
    pub tokens: &'a TestTokens,
    /// The file itself comes first.
    pub suites: Vec<SuiteScope<'a>>,
    pub tests: Vec<DeclaredTest<'a>>,
    /// The functions, classes and variables of its test code, each with its suite.
    pub definitions: FxHashMap<String, Vec<(usize, ExprRef<'a>)>>,
    /// All that is no test code.
    pub other_code: u64,
    /// The titles that stand by what may be a library's own way to declare a test: `@CartesianTest`.
    pub possible_tests: FxHashSet<u64>,
    /// The names that its classes extend. They inherit the tests of those.
    pub bases: FxHashSet<u64>,
    /// Its classes that a class of another file extends, and whose tests therefore run.
    pub inherited: FxHashSet<u64>,
    /// By the names of their functions.
    pub shared_suites: FxHashMap<u64, SharedSuite<'a>>,
}

/// The tests that a function declares. The arguments of each call of it are a row of their table.
pub struct SharedSuite<'a> {
    pub suite: usize,
    pub parameters: Vec<ExprRef<'a>>,
    pub rows: Vec<ExprRef<'a>>,
}

/// A file, a class, a `describe` block, or a loop or branch around tests.
#[derive(Default)]
pub struct SuiteScope<'a> {
    pub outer: Option<usize>,
    pub title: Option<String>,
    pub marks: Vec<ExprRef<'a>>,
    /// The statements and hooks that run before each of its tests.
    pub prelude: Vec<ExprRef<'a>>,
    pub is_test_code: bool,
    /// Its functions may be tests by their name.
    pub runs_by_name: bool,
    depth: usize,
}

pub struct DeclaredTest<'a> {
    /// Among the tests of its file.
    pub index: usize,
    pub title: String,
    pub suite: usize,
    /// For a block, the call that declares it.
    pub marks: Vec<ExprRef<'a>>,
    /// A function, or an expression that gives one.
    pub function: ExprRef<'a>,
    pub position: u32,
}

impl<'a> TestModule<'a> {
    pub fn new(tokens: &'a TestTokens, is_test_code: bool, inherited: FxHashSet<u64>) -> Self {
        let runs_by_name = is_test_code;
        let mut module = Self {
            tokens,
            suites: vec![SuiteScope { is_test_code, runs_by_name, ..SuiteScope::default() }],
            tests: Vec::new(),
            definitions: FxHashMap::default(),
            other_code: 0,
            possible_tests: FxHashSet::default(),
            bases: FxHashSet::default(),
            inherited,
            shared_suites: FxHashMap::default(),
        };
        let file = parse_file(tokens);
        let classes = file.parts.iter().filter(|it| matches!(it.form, ExprKind::Class));
        let headers = classes.filter_map(|class| class.parts.get(1));
        module.bases = headers
            .flat_map(|it| it.parts.iter().chain([it]))
            .map(|it| digest_of(&*it.text))
            .chain(module.inherited.iter().copied())
            .collect();
        module.read(&file, 0);
        module.settle_names();
        let shared = module.shared_suites.drain().map(|(_, it)| it);
        for SharedSuite { suite, parameters, rows } in shared.filter(|it| !it.rows.is_empty()) {
            let header = [parameters, rows].map(|it| Expr::of(ExprKind::List, it));
            module.suites[suite].marks.push(Expr::of(ExprKind::Loop, header.into()));
        }
        module.tests.iter_mut().enumerate().for_each(|(index, test)| test.index = index);
        module
    }

    /// Reads the file again if it has one of `bases`.
    pub fn take_heirs(&mut self, bases: &FxHashSet<u64>) {
        let titles = self.suites.iter().filter_map(|suite| Some(key_of(suite.title.as_ref()?)));
        let inherited: FxHashSet<_> = titles.filter(|title| bases.contains(title)).collect();
        if !inherited.is_empty() {
            *self = Self::new(self.tokens, self.suites[0].is_test_code, inherited);
        }
    }

    /// A suite and those around it, innermost first.
    pub fn around(&self, suite: usize) -> impl Iterator<Item = (usize, &SuiteScope<'a>)> {
        let indices = std::iter::successors(Some(suite), |&index| self.suites[index].outer);
        indices.map(|index| (index, &self.suites[index]))
    }

    pub fn titles(&self, suite: usize) -> Vec<String> {
        let mut titles: Vec<_> =
            self.around(suite).filter_map(|(_, it)| it.title.clone()).collect();
        titles.reverse();
        titles
    }

    pub fn read(&mut self, node: &ExprRef<'a>, suite: usize) {
        match node.form {
            _ if self.suites[suite].depth > MAX_SUITE_DEPTH => {}
            ExprKind::Block => self.read_block(&node.parts, suite),
            ExprKind::Marks => self.suites[suite].marks.extend(node.parts.iter().cloned()),
            ExprKind::Function(_) => self.function(node, suite),
            ExprKind::Class => self.class(node, suite),
            ExprKind::Macro if self.suites[suite].is_test_code => {
                self.define(&node.text, node, suite)
            }
            ExprKind::Assign => self.variable(node, suite),
            ExprKind::Loop => {
                self.within(node.with_parts(node.parts[..2].to_vec()), &node.parts[2], suite)
            }
            ExprKind::If => {
                let conditions = [node.parts[0].clone(), Expr::not(node.parts[0].clone())];
                for (condition, branch) in conditions.into_iter().zip(&node.parts[1..]) {
                    self.within(Expr::of(ExprKind::If, vec![condition]), branch, suite);
                }
            }
            ExprKind::Try => self.read(&node.parts[0], suite),
            ExprKind::With => self.read(&node.parts[1], suite),
            ExprKind::Call => self.call(node, suite),
            _ => self.note_other(node, suite),
        }
    }

    /// After `if (isSlow) return`, the rest stands under the opposite condition.
    fn read_block(&mut self, statements: &[ExprRef<'a>], mut suite: usize) {
        for statement in statements {
            match (&statement.form, &statement.parts[..]) {
                (ExprKind::If, [condition, body])
                    if suite > 0
                        && body.parts.first().is_some_and(|it| {
                            matches!(it.form, ExprKind::Return | ExprKind::Continue)
                        })
                        && self.suites[suite].depth < MAX_SUITE_DEPTH / 2 =>
                {
                    let mark = Expr::of(ExprKind::If, vec![Expr::not(condition.clone())]);
                    suite = self.open(suite, None, vec![mark]);
                }
                _ => self.read(statement, suite),
            }
        }
    }

    pub fn note_other(&mut self, node: &ExprRef<'a>, suite: usize) {
        if !self.suites[suite].is_test_code {
            self.other_code = digest_of((self.other_code, node.digest));
        }
    }

    pub fn open(&mut self, outer: usize, title: Option<String>, marks: Vec<ExprRef<'a>>) -> usize {
        let SuiteScope { is_test_code, runs_by_name, depth, .. } = self.suites[outer];
        let is_test_code = is_test_code || marks.iter().any(is_only_for_tests);
        let (outer, depth, prelude) = (Some(outer), depth + 1, Vec::new());
        self.suites.push(SuiteScope {
            outer,
            title,
            marks,
            prelude,
            is_test_code,
            runs_by_name,
            depth,
        });
        self.suites.len() - 1
    }

    /// The body of a loop or branch. One that declares no test is a statement like any other.
    pub fn within(&mut self, header: ExprRef<'a>, body: &ExprRef<'a>, outer: usize) {
        let (tests, suite) = (self.tests.len(), self.open(outer, None, vec![header.clone()]));
        self.read(body, suite);
        let prelude = &self.suites[suite].prelude;
        if self.tests.len() == tests && !prelude.is_empty() {
            let parts = [header.parts.clone(), vec![Expr::of(ExprKind::Block, prelude.clone())]];
            self.suites[outer].prelude.push(header.with_parts(parts.concat()));
        }
    }

    pub fn declare(
        &mut self,
        title: String,
        suite: usize,
        marks: Vec<ExprRef<'a>>,
        function: ExprRef<'a>,
        position: u32,
    ) {
        self.tests.push(DeclaredTest { index: 0, title, suite, marks, function, position });
    }

    pub fn define(&mut self, name: &str, node: &ExprRef<'a>, suite: usize) {
        self.definitions.entry(name.to_owned()).or_default().push((suite, node.clone()));
    }

    pub fn read_body(&mut self, function: &ExprRef<'a>, suite: usize) {
        function.routine().into_iter().for_each(|routine| self.read(routine.body(), suite));
    }

    /// Drops the functions that are named as tests and still do not run as such.
    fn settle_names(&mut self) {
        // Beside `TEST(...)` blocks, a function named `test_sizes` is their helper. A runner that
        // finds tests by their names runs both, as Go's does beside Ginkgo's `It`.
        let is_block = |test: &DeclaredTest| test.function.text.is_empty();
        if !self.tokens.table.needs_file_name && self.tests.iter().any(is_block) {
            self.tests.retain(|test| {
                is_block(test) || !test.function.means(Meaning::TestName) || !test.marks.is_empty()
            });
        }
        if self.tokens.table.redefines {
            let key = |test: &DeclaredTest| digest_of((test.suite, &test.function.text));
            let last: FxHashMap<_, _> =
                self.tests.iter().map(|test| (key(test), test.position)).collect();
            self.tests.retain(|test| is_block(test) || last[&key(test)] == test.position);
        }
    }
}

pub fn declares_tests(function: &ExprRef) -> bool {
    use Meaning::{Only, Skip, SkipIf, SkipUnless, Table};
    function.routine().is_some_and(|routine| {
        let tokens = routine.tokens;
        // `test("pays", ...)` or `test.skipIf(isSlow)("pays", ...)`
        let is_called = |at: usize| match tokens.text(at + 1) {
            "(" => tokens.text(at + 2).starts_with(['"', '\'', '`']),
            "." => tokens.meanings(at + 2).has_any(&[Only, Skip, SkipIf, SkipUnless, Table]),
            _ => false,
        };
        routine.body_tokens.clone().any(|at| {
            tokens.word(at).is_some()
                && is_called(at)
                && tokens.text(at.wrapping_sub(1)) != "."
                && tokens.meanings(at).has(Meaning::TestBlock)
        })
    })
}

/// `#[cfg(test)]`
pub fn is_only_for_tests(mark: &ExprRef) -> bool {
    mark.call().is_some_and(|(callee, _)| callee.means(Meaning::Configured))
        && mark.holds(|term| term.means(Meaning::TestMark))
        && !mark.holds(|term| {
            term.call().is_some_and(|(_, given)| given.iter().any(|it| it.means(Meaning::TestMark)))
                && term.parts[0].text == "not"
        })
}
