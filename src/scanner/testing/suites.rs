//! Finds the tests of a file, the suites around them, and the definitions that they may use.

use rustc_hash::{FxHashMap, FxHashSet};

use super::syntax::{Chain, Form, Node, Term, Tokens, digest_of, parse_file};
use super::table::{Meaning, SyntaxTrait};

/// Suites that nest deeper are passed over.
const MAX_SUITE_DEPTH: usize = 24;

pub struct TestModule<'a> {
    pub tokens: &'a Tokens,
    /// The file itself comes first.
    pub suites: Vec<Suite<'a>>,
    pub tests: Vec<Declared<'a>>,
    /// The functions, classes and variables of its test code, each with its suite.
    pub definitions: FxHashMap<String, Vec<(usize, Node<'a>)>>,
    /// All that is no test code.
    pub other_code: u64,
    /// The names that its classes extend. They inherit the tests of those.
    bases: FxHashSet<u64>,
}

/// A file, a class, a `describe` block, or a loop or branch around tests.
#[derive(Default)]
pub struct Suite<'a> {
    pub outer: Option<usize>,
    pub title: Option<String>,
    pub marks: Vec<Node<'a>>,
    /// The statements and hooks that run before each of its tests.
    pub prelude: Vec<Node<'a>>,
    is_test_code: bool,
    /// Its functions may be tests by their name.
    runs_by_name: bool,
    depth: usize,
}

pub struct Declared<'a> {
    pub title: String,
    pub suite: usize,
    /// For a block, the call that declares it.
    pub marks: Vec<Node<'a>>,
    /// A function, or an expression that gives one.
    pub function: Node<'a>,
    pub position: u32,
}

impl<'a> TestModule<'a> {
    pub fn new(tokens: &'a Tokens, is_test_code: bool) -> Self {
        let runs_by_name = is_test_code;
        let mut module = Self {
            tokens,
            suites: vec![Suite { is_test_code, runs_by_name, ..Suite::default() }],
            tests: Vec::new(),
            definitions: FxHashMap::default(),
            other_code: 0,
            bases: FxHashSet::default(),
        };
        let file = parse_file(tokens);
        let classes = file.parts.iter().filter(|it| matches!(it.form, Form::Class));
        let headers = classes.filter_map(|class| class.parts.get(1));
        module.bases = headers
            .flat_map(|it| it.parts.iter().chain([it]))
            .map(|it| digest_of(&*it.text))
            .collect();
        module.read(&file, 0);
        module.settle_names();
        module
    }

    /// A suite and those around it, innermost first.
    pub fn around(&self, suite: usize) -> impl Iterator<Item = (usize, &Suite<'a>)> {
        let indices = std::iter::successors(Some(suite), |&index| self.suites[index].outer);
        indices.map(|index| (index, &self.suites[index]))
    }

    pub fn titles(&self, suite: usize) -> Vec<String> {
        let mut titles: Vec<_> =
            self.around(suite).filter_map(|(_, it)| it.title.clone()).collect();
        titles.reverse();
        titles
    }

    fn read(&mut self, node: &Node<'a>, suite: usize) {
        match node.form {
            _ if self.suites[suite].depth > MAX_SUITE_DEPTH => {}
            Form::Block => node.parts.iter().for_each(|statement| self.read(statement, suite)),
            Form::Marks => self.suites[suite].marks.extend(node.parts.iter().cloned()),
            Form::Function(_) => self.function(node, suite),
            Form::Class => self.class(node, suite),
            Form::Assign => self.variable(node, suite),
            Form::Loop => {
                self.within(node.with_parts(node.parts[..2].to_vec()), &node.parts[2], suite)
            }
            Form::If => {
                let conditions = [node.parts[0].clone(), Term::not(node.parts[0].clone())];
                for (condition, branch) in conditions.into_iter().zip(&node.parts[1..]) {
                    self.within(Term::of(Form::If, vec![condition]), branch, suite);
                }
            }
            Form::Try => self.read(&node.parts[0], suite),
            Form::With => self.read(&node.parts[1], suite),
            Form::Call => self.call(node, suite),
            _ => self.note_other(node, suite),
        }
    }

    fn note_other(&mut self, node: &Node<'a>, suite: usize) {
        if !self.suites[suite].is_test_code {
            self.other_code = digest_of((self.other_code, node.digest));
        }
    }

    fn open(&mut self, outer: usize, title: Option<String>, marks: Vec<Node<'a>>) -> usize {
        let Suite { is_test_code, runs_by_name, depth, .. } = self.suites[outer];
        let is_test_code = is_test_code || marks.iter().any(is_only_for_tests);
        let (outer, depth, prelude) = (Some(outer), depth + 1, Vec::new());
        self.suites.push(Suite { outer, title, marks, prelude, is_test_code, runs_by_name, depth });
        self.suites.len() - 1
    }

    /// The body of a loop or branch. One that declares no test is a statement like any other.
    fn within(&mut self, header: Node<'a>, body: &Node<'a>, outer: usize) {
        let (tests, suite) = (self.tests.len(), self.open(outer, None, vec![header.clone()]));
        self.read(body, suite);
        let prelude = &self.suites[suite].prelude;
        if self.tests.len() == tests && !prelude.is_empty() {
            let parts = [header.parts.clone(), vec![Term::of(Form::Block, prelude.clone())]];
            self.suites[outer].prelude.push(header.with_parts(parts.concat()));
        }
    }

    fn function(&mut self, function: &Node<'a>, suite: usize) {
        let marks: Vec<_> = function.parts.iter().map(Chain::of).collect();
        let is_marked = |meaning| marks.iter().any(|mark| mark.means(meaning));
        let switches_on = |option: &Node| {
            option.pair().is_some_and(|(key, value)| {
                key.means(Meaning::Hook) && !matches!(value.form, Form::Bool(false))
            })
        };
        let is_hook = function.means(Meaning::Hook)
            || is_marked(Meaning::Hook)
            || marks.iter().flat_map(Chain::arguments).any(switches_on);
        let is_named = function.means(Meaning::TestName) && self.suites[suite].runs_by_name;
        let is_test =
            is_marked(Meaning::TestMark) || is_named && !is_hook && !is_marked(Meaning::Fixture);
        if is_test && !is_marked(Meaning::Private) {
            let (title, marks) = (function.text.to_string(), function.parts.clone());
            let (function, position) = (function.clone(), function.position);
            self.tests.push(Declared { title, suite, marks, function, position });
        } else if !self.suites[suite].is_test_code && !function.parts.iter().any(is_only_for_tests)
        {
            return self.note_other(function, suite);
        } else if declares_tests(function) {
            return self.shared_suite(function, suite);
        } else if is_hook {
            self.suites[suite].prelude.push(function.clone());
        }
        self.define(&function.text, function, suite);
    }

    fn define(&mut self, name: &str, node: &Node<'a>, suite: usize) {
        self.definitions.entry(name.to_owned()).or_default().push((suite, node.clone()));
    }

    fn class(&mut self, class: &Node<'a>, outer: usize) {
        let [marks, header, members] = &class.parts[..] else { return };
        let suite = self.open(outer, Some(class.text.to_string()), marks.parts.clone());
        let needs_base = self.tokens.table.lists(Meaning::SuiteBase).next().is_some();
        self.suites[suite].runs_by_name = self.suites[0].runs_by_name
            && (!needs_base
                || class.means(Meaning::SuiteName)
                || self.bases.contains(&digest_of(&*class.text))
                || header.holds(|it| it.means(Meaning::SuiteBase)));
        // `class CartTest : FunSpec({ test("adds") { ... } })`
        let mut bodies = Vec::new();
        header.walk(&mut |term| {
            bodies.extend(term.routine().cloned());
            true
        });
        bodies.iter().for_each(|routine| self.read(routine.body(), suite));
        self.read(members, suite);
        if self.suites[suite].is_test_code {
            self.define(&class.text, class, outer);
        } else {
            self.note_other(header, outer);
        }
    }

    fn variable(&mut self, assignment: &Node<'a>, suite: usize) {
        let (target, value) = (&assignment.parts[0], &assignment.parts[1]);
        let is_defined = |all: &Vec<(usize, Node)>| all.iter().any(|(own, _)| *own == suite);
        if !self.suites[suite].is_test_code {
            self.note_other(assignment, suite);
        } else if declares_tests(value) {
            self.shared_suite(value, suite);
        } else if target.means(Meaning::Marks) {
            self.suites[suite].marks.push(value.clone());
        } else if target.means(Meaning::SkipUnless) {
            self.suites[suite].marks.push(Term::of(Form::If, vec![value.clone()]));
        } else if target.is_name() && !self.definitions.get(&*target.text).is_some_and(is_defined) {
            self.define(&target.text, value, suite);
        } else {
            self.suites[suite].prelude.push(assignment.clone());
        }
    }

    fn call(&mut self, call: &Node<'a>, suite: usize) {
        use Meaning::*;
        let chain = Chain::of(call);
        let function = chain
            .arguments()
            .chain(&call.parts[1..])
            .rfind(|argument| argument.routine().is_some());
        let first = chain.links.first().filter(|_| chain.root.is_none());
        let is_on_runner = first.is_some_and(|it| {
            it.name.meanings.has_any(&[TestBlock, SuiteBlock, Handle, Hook, Let])
        });
        match function {
            Some(function) if is_on_runner && chain.means(Hook) => {
                self.suites[suite].prelude.push(function.clone())
            }
            Some(function) if is_on_runner && chain.means(Let) => {
                let name = title_of(&chain).unwrap_or_else(|| chain.links[0].name.text.to_string());
                self.define(&name, &Term::of(Form::Call, vec![function.clone()]), suite);
            }
            Some(function) if is_on_runner && chain.means(SuiteBlock) => {
                let inner = self.open(suite, title_of(&chain), vec![without_functions(call)]);
                self.suites[inner].is_test_code = true;
                self.read_body(function, inner);
            }
            _ if is_on_runner && chain.means(TestBlock) && self.block(call, &chain, suite) => {}
            _ if self.suites[suite].is_test_code && self.custom_block(call, &chain, suite) => {}
            Some(function) => self.callback(call, function, suite),
            None if self.suites[suite].is_test_code => {
                self.suites[suite].prelude.push(call.clone())
            }
            None => self.note_other(call, suite),
        }
    }

    /// A function that declares the same tests for each of its callers.
    fn shared_suite(&mut self, function: &Node<'a>, outer: usize) {
        let suite = self.open(outer, None, Vec::new());
        self.read_body(function, suite);
    }

    fn read_body(&mut self, function: &Node<'a>, suite: usize) {
        function.routine().into_iter().for_each(|routine| self.read(routine.body(), suite));
    }

    /// Returns whether the call has a body: `it.todo("pays")` has none.
    fn block(&mut self, call: &Node<'a>, chain: &Chain<'_, 'a>, mut suite: usize) -> bool {
        let given = chain.links.iter().map(|link| link.given());
        let titled = given.rev().find(|given| given.len() > 1 && given[0].is_text());
        let made =
            titled.and_then(|given| given[1..].iter().find(|it| !it.is_literal() && !it.is_list()));
        let Some(function) = chain.arguments().rfind(|it| it.routine().is_some()).or(made) else {
            return false;
        };
        // `TEST(Ring, WrapsAround)`
        if let [name, other, _] = chain.links[0].given()
            && name.is_name()
            && other.is_name()
            && !chain.means(Meaning::TitleFirst)
        {
            suite = self.open(suite, Some(name.text.to_string()), Vec::new());
        }
        let title = title_of(chain).unwrap_or_else(|| chain.links[0].name.text.to_string());
        let (marks, function) = (vec![without_functions(call)], function.clone());
        self.tests.push(Declared { title, suite, marks, function, position: call.position });
        true
    }

    /// A project's own way to declare a test: `itOnUnix("title", ...)`, or `case!(name, ...)`.
    fn custom_block(&mut self, call: &Node<'a>, chain: &Chain<'_, 'a>, suite: usize) -> bool {
        let [callee, title, .., last] = &call.parts[..] else { return false };
        let is_macro = self.tokens.table.has(SyntaxTrait::MacroTests)
            && title.is_name()
            && title.text.starts_with(char::is_lowercase);
        let is_block = title.is_text()
            && last.routine().is_some()
            && last.reports_failure()
            && !matches!(callee.form, Form::Member)
            && !chain.means(Meaning::Mock);
        if is_macro || is_block {
            let others =
                Term::of(Form::Call, [std::slice::from_ref(callee), &call.parts[2..]].concat());
            let function = if last.routine().is_some() { last.clone() } else { others };
            let (title, position) = (title.text.to_string(), call.position);
            self.tests.push(Declared { title, suite, marks: Vec::new(), function, position });
        }
        is_macro || is_block
    }

    /// `rows.forEach((row) => ...)`, Kotest's `"title" { ... }`, or any other call with a function.
    fn callback(&mut self, call: &Node<'a>, function: &Node<'a>, suite: usize) {
        let (callee, tests) = (&call.parts[0], self.tests.len());
        let routine = function.routine().expect("only a function is a callback");
        if callee.is_text() {
            let (title, function) = (callee.text.to_string(), function.clone());
            return self.tests.push(Declared {
                title,
                suite,
                marks: Vec::new(),
                function,
                position: call.position,
            });
        }
        if let (true, Some(items)) = (callee.means(Meaning::Each), callee.parts.first()) {
            let pattern =
                routine.parameters().first().cloned().unwrap_or_else(|| Term::leaf(Form::List));
            return self.within(
                Term::of(Form::Loop, vec![pattern, items.clone()]),
                routine.body(),
                suite,
            );
        }
        if !callee.means(Meaning::Mock) {
            let inner = self.open(suite, None, Vec::new());
            self.read(routine.body(), inner);
        }
        if self.tests.len() == tests && self.suites[suite].is_test_code {
            self.suites[suite].prelude.push(call.clone());
        }
    }

    /// Drops the functions that are named as tests and still do not run as such.
    fn settle_names(&mut self) {
        // Beside `TEST(...)` blocks, a function named `test_sizes` is their helper.
        let is_block = |test: &Declared| test.function.text.is_empty();
        if self.tests.iter().any(is_block) {
            self.tests.retain(|test| {
                is_block(test) || !test.function.means(Meaning::TestName) || !test.marks.is_empty()
            });
        }
        if self.tokens.table.redefines {
            let key = |test: &Declared| digest_of((test.suite, &test.function.text));
            let last: FxHashMap<_, _> =
                self.tests.iter().map(|test| (key(test), test.position)).collect();
            self.tests.retain(|test| is_block(test) || last[&key(test)] == test.position);
        }
    }
}

fn declares_tests(function: &Node) -> bool {
    function.routine().is_some_and(|routine| {
        let tokens = routine.tokens;
        routine.body_tokens.clone().any(|at| {
            tokens.text(at + 1) == "("
                && tokens.text(at + 2).starts_with(['"', '\'', '`'])
                && tokens.text(at.wrapping_sub(1)) != "."
                && tokens.meanings(at).has(Meaning::TestBlock)
        })
    })
}

/// `#[cfg(test)]`
fn is_only_for_tests(mark: &Node) -> bool {
    mark.call().is_some_and(|(callee, _)| callee.means(Meaning::Configured))
        && mark.holds(|term| term.means(Meaning::TestMark))
        && !mark.holds(|term| {
            term.call().is_some_and(|(_, given)| given.iter().any(|it| it.means(Meaning::TestMark)))
                && term.parts[0].text == "not"
        })
}

fn title_of(chain: &Chain) -> Option<String> {
    let has_function =
        |link: &&super::syntax::Link| link.given().iter().any(|it| it.routine().is_some());
    let given = chain.links.iter().rfind(has_function).or(chain.links.last())?.given();
    let mut names = given.iter().filter(|it| matches!(it.form, Form::Name | Form::Member));
    let name = if chain.means(Meaning::TitleFirst) { names.next() } else { names.next_back() };
    let mut title = given.iter().find(|it| it.is_text()).or(name).map(|it| it.text.to_string());
    // `"adds " + name`
    given.first()?.walk(&mut |term| {
        title = title.take().or_else(|| term.is_text().then(|| term.text.to_string()));
        title.is_none()
    });
    title
}

/// A block's call without its body, so that an edit within a suite leaves its marks the same.
fn without_functions<'a>(call: &Node<'a>) -> Node<'a> {
    let parts = call.parts.iter().filter(|part| part.routine().is_none());
    call.with_parts(parts.cloned().collect())
}
