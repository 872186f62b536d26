//! The functions, classes and variables of a suite: which are tests, hooks or helpers.

use super::key_of;
use super::paths::is_named_after_test;
use super::suites::{SharedSuite, TestModule, declares_tests, is_only_for_tests};
use super::syntax::{Chain, Expr, ExprKind, ExprRef, digest_of};
use super::table::Meaning;
use crate::paths::file_name;

impl<'a> TestModule<'a> {
    pub fn function(&mut self, function: &ExprRef<'a>, suite: usize) {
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

    pub fn class(&mut self, class: &ExprRef<'a>, outer: usize) {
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

    pub fn variable(&mut self, assignment: &ExprRef<'a>, suite: usize) {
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
        // Another suite's variable may have the name of a parameter.
        for name in parameters.iter().filter(|it| it.is_name()) {
            let unknown = Expr::new(ExprKind::Name, format!("given {}", name.text), Vec::new());
            self.define(&name.text, &unknown.at(name.position), suite);
        }
        if !parameters.is_empty() {
            let shared = SharedSuite { suite, parameters: parameters.to_vec(), rows: Vec::new() };
            self.shared_suites.insert(key_of(name), shared);
        }
        self.read_body(function, suite);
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
