//! Finds the tests of a file, the suites around them, and the definitions that they may use.

use rustc_hash::{FxHashMap, FxHashSet};

use super::key_of;
use super::paths::is_named_after_test;
use super::syntax::{Chain, Expr, ExprKind, ExprRef, TestTokens, digest_of, parse_file};
use super::table::Meaning;
use crate::paths::file_name;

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
    suite: usize,
    parameters: Vec<ExprRef<'a>>,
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
    runs_by_name: bool,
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

    fn function(&mut self, function: &ExprRef<'a>, suite: usize) {
        let marks: Vec<_> = function.parts.iter().map(Chain::of).collect();
        let is_marked = |meaning| marks.iter().any(|mark| mark.means(meaning));
        let switches_on = |option: &ExprRef| {
            option.pair().is_some_and(|(key, value)| {
                key.means(Meaning::Hook) && !matches!(value.form, ExprKind::Bool(false))
            })
        };
        let is_hook = function.means(Meaning::Hook)
            || is_marked(Meaning::Hook)
            || marks.iter().flat_map(Chain::arguments).any(switches_on);
        let is_named = function.means(Meaning::TestName) && self.suites[suite].runs_by_name;
        let is_custom =
            |mark: &Chain| mark.links.last().is_some_and(|it| is_named_after_test(&it.name.text));
        let has_test_mark = is_marked(Meaning::TestMark);
        if marks.iter().any(|mark| is_custom(mark) && !mark.means(Meaning::TestMark)) && !is_hook {
            self.possible_tests.insert(function.key());
        }
        let is_test = has_test_mark || is_named && !is_hook && !is_marked(Meaning::Fixture);
        if is_test && !is_marked(Meaning::Private) {
            let (title, marks) = (function.text.to_string(), function.parts.clone());
            let (function, position) = (function.clone(), function.position);
            self.declare(title, suite, marks, function, position);
            // `#[test] fn recv()` is named after the `socket.recv()` that it calls, and is not that.
            if has_test_mark {
                return;
            }
        } else if !self.suites[suite].is_test_code && !function.parts.iter().any(is_only_for_tests)
        {
            return self.note_other(function, suite);
        } else if declares_tests(function) {
            return self.shared_suite(&function.text, function, suite);
        } else if is_hook {
            self.suites[suite].prelude.push(function.clone());
        }
        self.define(&function.text, function, suite);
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

    fn class(&mut self, class: &ExprRef<'a>, outer: usize) {
        let [marks, header, members] = &class.parts[..] else { return };
        let suite = self.open(outer, Some(class.text.to_string()), marks.parts.clone());
        let needs_base = self.tokens.table.lists(Meaning::SuiteBase).next().is_some();
        self.suites[suite].runs_by_name = self.suites[0].runs_by_name
            && (!needs_base
                || class.means(Meaning::SuiteName)
                || self.bases.contains(&digest_of(&*class.text))
                || header.holds(|it| it.means(Meaning::SuiteBase)));
        // pytest passes over a class with a constructor, unless unittest makes its objects.
        let has_constructor = members.parts.iter().any(|it| it.means(Meaning::Constructor));
        self.suites[suite].runs_by_name &=
            !(needs_base && has_constructor && header.is_list() && header.parts.is_empty());
        // `class CartTest : FunSpec({ test("adds") { ... } })`
        let (mut bodies, tests) = (Vec::new(), self.tests.len());
        header.walk(&mut |term| {
            bodies.extend(term.routine().cloned());
            true
        });
        bodies.iter().for_each(|routine| self.read(routine.body(), suite));
        self.read(members, suite);
        // JUnit passes over an inner class without `@Nested`.
        let needs_mark = self.tokens.table.lists(Meaning::InnerSuite).next().is_some();
        if needs_mark && outer > 0 && !marks.holds(|it| it.means(Meaning::InnerSuite)) {
            self.tests.truncate(tests);
        }
        if !self.suites[suite].is_test_code {
            self.note_other(header, outer);
        } else if self.tests.len() == tests {
            self.define(&class.text, class, outer);
        }
    }

    fn variable(&mut self, assignment: &ExprRef<'a>, suite: usize) {
        let (target, value) = (&assignment.parts[0], &without_folders(&assignment.parts[1]));
        let is_defined = |all: &Vec<(usize, ExprRef)>| all.iter().any(|(own, _)| *own == suite);
        if !self.suites[suite].is_test_code {
            self.note_other(assignment, suite);
        } else if self.tokens.table.redefines
            && target.means(Meaning::TestName)
            && value.is_literal()
        {
            // `test_total = None`
            self.tests.retain(|test| test.suite != suite || test.title != target.text);
            self.define(&target.text, value, suite);
        } else if value.call().is_some_and(opens_suite) {
            // `var _ = Describe("cart", func() { ... })`
            self.call(value, suite);
        } else if declares_tests(value) {
            self.shared_suite(&target.text, value, suite);
        } else if target.parts.first().is_some_and(|it| it.means(Meaning::Exports)) {
            // `exports.check = check` defines nothing new.
            if !value.is_name() {
                self.define(&target.text, value, suite);
            }
        } else if target.means(Meaning::Exports) {
            let members =
                value.parts.iter().filter_map(|it| it.pair()).filter(|(_, it)| !it.is_name());
            members.for_each(|(name, member)| self.define(&name.text, member, suite));
        } else if target.means(Meaning::Marks) {
            self.suites[suite].marks.push(value.clone());
        } else if target.means(Meaning::SkipUnless) {
            self.suites[suite].marks.push(Expr::of(ExprKind::If, vec![value.clone()]));
        } else if target.is_name() && !self.definitions.get(&*target.text).is_some_and(is_defined) {
            self.define(&target.text, value, suite);
        } else if target.text == "{"
            && target.parts.iter().all(|it| it.is_name())
            && !value.is_list()
        {
            // `const { parse, print } = require("./text")`
            // The whole gets a name that no code can spell, so that it is evaluated once.
            let whole = format!("{{{}", target.parts.first().map_or("", |it| &it.text));
            self.define(&whole, value, suite);
            let whole = Expr::new(ExprKind::Name, whole, Vec::new()).at(value.position);
            for name in &target.parts {
                let member = Expr::new(ExprKind::Member, name.text.clone(), vec![whole.clone()]);
                self.define(&name.text, &member.at(name.position), suite);
            }
        } else {
            self.suites[suite].prelude.push(assignment.clone());
        }
    }

    /// A function that declares the same tests for each of its callers.
    fn shared_suite(&mut self, name: &str, function: &ExprRef<'a>, outer: usize) {
        let suite = self.open(outer, None, Vec::new());
        let parameters = function.routine().map(|it| it.parameters()).unwrap_or_default();
        if !parameters.is_empty() {
            let shared = SharedSuite { suite, parameters: parameters.to_vec(), rows: Vec::new() };
            self.shared_suites.insert(key_of(name), shared);
        }
        self.read_body(function, suite);
    }

    pub fn read_body(&mut self, function: &ExprRef<'a>, suite: usize) {
        function.routine().into_iter().for_each(|routine| self.read(routine.body(), suite));
    }

    /// Drops the functions that are named as tests and still do not run as such.
    fn settle_names(&mut self) {
        // Beside `TEST(...)` blocks, a function named `test_sizes` is their helper.
        let is_block = |test: &DeclaredTest| test.function.text.is_empty();
        if self.tests.iter().any(is_block) {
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

/// `require("../src/cart")` is the same module after its test has moved. A package's name is no value.
fn without_folders<'a>(value: &ExprRef<'a>) -> ExprRef<'a> {
    match value.call() {
        Some((callee, [path])) if callee.means(Meaning::Loader) && path.is_text() => {
            let name = path.text.starts_with('.').then(|| file_name(&path.text).to_owned());
            value.with_parts([callee.clone()].into_iter().chain(name.map(Expr::string)).collect())
        }
        _ => value.clone(),
    }
}

/// Whether a definition is one of `const { parse, print } = whole`.
pub fn is_unpacked(node: &Expr) -> bool {
    matches!(node.form, ExprKind::Member) && node.parts[0].text.starts_with('{')
}

fn opens_suite((callee, given): (&ExprRef, &[ExprRef])) -> bool {
    callee.is_name()
        && callee.means(Meaning::SuiteBlock)
        && given.iter().any(|it| it.routine().is_some())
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
fn is_only_for_tests(mark: &ExprRef) -> bool {
    mark.call().is_some_and(|(callee, _)| callee.means(Meaning::Configured))
        && mark.holds(|term| term.means(Meaning::TestMark))
        && !mark.holds(|term| {
            term.call().is_some_and(|(_, given)| given.iter().any(|it| it.means(Meaning::TestMark)))
                && term.parts[0].text == "not"
        })
}
