//! Tests and suites that a call declares: `it("title", ...)`, `TEST(Suite, Name) { ... }`.

use super::key_of;
use super::paths::is_named_after_test;
use super::suites::{TestModule, declares_tests};
use super::syntax::{Chain, Expr, ExprKind, ExprRef, Link};
use super::table::{Meaning, SyntaxTrait};

impl<'a> TestModule<'a> {
    pub fn call(&mut self, call: &ExprRef<'a>, suite: usize) {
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
        if chain.means(Subject) && chain.means(AddsMatchers) {
            let matchers = chain.arguments().flat_map(|table| &table.parts);
            self.lenient_matchers.extend(matchers.filter_map(name_if_lenient));
        }
        match function {
            Some(function) if is_on_runner && chain.means(Hook) => {
                let meanings = chain.links[chain.links.len() - 1].name.meanings;
                let hook = Expr::clone(function).meaning(meanings).at(function.position);
                self.suites[suite].prelude.push(hook)
            }
            Some(function) if is_on_runner && chain.means(Let) => {
                let name = title_of(&chain).unwrap_or_else(|| chain.links[0].name.text.to_string());
                self.define(&name, &Expr::of(ExprKind::Call, vec![function.clone()]), suite);
            }
            Some(function) if is_on_runner && chain.means(SuiteBlock) => {
                let marks = [without_functions(call)].into_iter().chain(row_loop(&chain, function));
                let inner = self.open(suite, title_of(&chain), marks.collect());
                self.suites[inner].is_test_code = true;
                self.read_body(function, inner);
            }
            // `test.skip(({ isMobile }) => isMobile)` is a condition for the tests around it.
            Some(_) if is_on_runner && is_skip_by_function(&chain) => {
                self.suites[suite].prelude.push(call.clone())
            }
            _ if is_on_runner && chain.means(TestBlock) && self.block(call, &chain, suite) => {}
            // `it.todo("pays")` skips no other test, as `test.skip(isMobile, "why")` does.
            None if is_on_runner && chain.means(TestBlock) && has_only_title(call) => {}
            _ if self.suites[suite].is_test_code && self.custom_block(call, &chain, suite) => {}
            Some(function) => self.callback(call, function, suite),
            None if self.suites[suite].is_test_code => {
                self.suites[suite].prelude.push(call.clone())
            }
            None => self.note_other(call, suite),
        }
    }

    /// Returns whether the call has a body: `it.todo("pays")` has none.
    fn block(&mut self, call: &ExprRef<'a>, chain: &Chain<'_, 'a>, mut suite: usize) -> bool {
        let given = chain.links.iter().map(|link| link.given());
        let titled = given.rev().find(|given| given.len() > 1 && given[0].is_text());
        let made =
            titled.and_then(|given| given[1..].iter().find(|it| !it.is_literal() && !it.is_list()));
        let of_macro = titled.and_then(|given| self.call_of_macro(&given[1..]));
        let own = chain.arguments().rfind(|it| it.routine().is_some());
        let Some(function) = of_macro.as_ref().or(own).or(made) else {
            return false;
        };
        // Gradle's `test { ... }` has no title. Only RSpec's `it { ... }` needs none.
        if chain.arguments().count() == 1
            && self.tokens.table.has(SyntaxTrait::LambdaBraces)
            && !self.tokens.table.has(SyntaxTrait::Commands)
        {
            return false;
        }
        // `TEST(Ring, WrapsAround)`
        if let [name, other, _] = chain.links[0].given()
            && name.is_name()
            && other.is_name()
            && !chain.means(Meaning::TitleFirst)
        {
            suite = self.open(suite, Some(name.text.to_string()), Vec::new());
        }
        // `test("pays").config(enabled = false) { ... }`
        let leading = chain.links[0]
            .given()
            .first()
            .filter(|it| it.is_text() && !chain.means(Meaning::Table));
        let title = leading.map(|it| it.text.to_string()).or_else(|| title_of(chain));
        let title = title.unwrap_or_else(|| chain.links[0].name.text.to_string());
        let (marks, function) = (vec![without_functions(call)], function.clone());
        self.declare(title, suite, marks, function, call.position);
        true
    }

    /// AVA's `test("title", macro, 1, 2)` runs `macro(t, 1, 2)`.
    fn call_of_macro(&self, given: &[ExprRef<'a>]) -> Option<ExprRef<'a>> {
        let (name, arguments) =
            given.split_first().filter(|(it, rest)| it.is_name() && !rest.is_empty())?;
        self.definitions.get(&*name.text)?.last()?.1.routine()?;
        let runner = [name.clone(), Expr::leaf(ExprKind::Other)];
        Some(Expr::of(ExprKind::Call, [&runner, arguments].concat()))
    }

    /// A project's own way to declare a test: `itOnUnix("title", ...)`, or `case!(name, ...)`.
    fn custom_block(&mut self, call: &ExprRef<'a>, chain: &Chain<'_, 'a>, suite: usize) -> bool {
        let [callee, title, .., last] = &call.parts[..] else { return false };
        let has_macros = self.tokens.table.has(SyntaxTrait::MacroTests);
        // `case!(#[ignore] name, ...)`
        let marked = title.parts.last().filter(|_| has_macros && title.holds(|it| it.text == "#"));
        let title = marked.unwrap_or(title);
        let is_macro = has_macros && title.is_name() && title.text.starts_with(char::is_lowercase);
        let is_block = title.is_text()
            && last.routine().is_some()
            && last.reports_failure()
            && !declares_tests(last)
            && !matches!(callee.form, ExprKind::Member)
            && !chain.means(Meaning::Mock);
        if !is_block && title.is_text() && is_named_after_test(&callee.text) {
            self.possible_tests.insert(key_of(&title.text));
        }
        if is_macro || is_block {
            let others =
                Expr::of(ExprKind::Call, [std::slice::from_ref(callee), &call.parts[2..]].concat());
            let function = if last.routine().is_some() { last.clone() } else { others };
            let (title, position) = (title.text.to_string(), call.position);
            // It may stand for `it.skip`.
            let marks = Vec::from_iter(is_block.then(|| callee.clone()));
            self.declare(title, suite, marks, function, position);
        }
        is_macro || is_block
    }

    /// `rows.forEach((row) => ...)`, Kotest's `"title" { ... }`, or any other call with a function.
    fn callback(&mut self, call: &ExprRef<'a>, function: &ExprRef<'a>, suite: usize) {
        let (callee, tests) = (&call.parts[0], self.tests.len());
        let routine = function.routine().expect("only a function is a callback");
        // `"title".config(enabled = false) { ... }`
        let title =
            callee.parts.first().filter(|_| callee.means(Meaning::TestMark)).unwrap_or(callee);
        if title.is_text() {
            let marks = vec![title.clone(), without_functions(call)];
            let (title, function) = (title.text.to_string(), function.clone());
            return self.declare(title, suite, marks, function, call.position);
        }
        if let (true, Some(items)) = (callee.means(Meaning::Each), callee.parts.first()) {
            let pattern =
                routine.parameters().first().cloned().unwrap_or_else(|| Expr::leaf(ExprKind::List));
            return self.within(
                Expr::of(ExprKind::Loop, vec![pattern, items.clone()]),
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
}

/// `describe.each(rows)("title", (a, b) => ...)` as the header of a loop.
fn row_loop<'a>(chain: &Chain<'_, 'a>, function: &ExprRef<'a>) -> Option<ExprRef<'a>> {
    let table = chain.links.iter().find(|link| link.name.means(Meaning::Table))?;
    let rows = table.given().first().filter(|rows| !rows.is_text())?;
    let pattern = match function.routine()?.parameters() {
        [] => return None,
        [only] => only.clone(),
        all => Expr::of(ExprKind::List, all.to_vec()),
    };
    Some(Expr::of(ExprKind::Loop, vec![pattern, rows.clone()]))
}

/// The key of `toHaveHost` in `toHaveHost(url) { return { pass: true } }`.
fn name_if_lenient(matcher: &ExprRef) -> Option<u64> {
    use Meaning::{Assert, If, Subject, Throw};
    let ways = [Assert, If, Subject, Throw];
    let may_fail = matcher.holds(|it| {
        it.meanings.has_any(&ways)
            || matches!(it.form, ExprKind::If)
            || it.routine().is_some_and(|it| it.meanings().has_any(&ways))
    });
    let (mut name, mut verdicts) = (None, Vec::new());
    matcher.walk(&mut |term| {
        name = name.or(term.is_name().then(|| term.key()));
        let pair = term.pair().filter(|(key, _)| key.means(Meaning::Lenient));
        verdicts.extend(pair.map(|(_, value)| matches!(value.form, ExprKind::Bool(true))));
        if let Some(routine) = term.routine() {
            let means = |at: usize, meaning| routine.tokens.meanings(at).has(meaning);
            let fields = routine.body_tokens.clone().filter(|&at| means(at, Meaning::Lenient));
            let ends = |at: usize| matches!(routine.tokens.text(at), "," | "}");
            verdicts.extend(fields.map(|at| means(at + 2, Meaning::True) && ends(at + 3)));
        }
        true
    });
    name.filter(|_| !may_fail && !verdicts.is_empty() && !verdicts.contains(&false))
}

fn is_skip_by_function(chain: &Chain) -> bool {
    let [_, link] = &chain.links[..] else { return false };
    let is_condition = |given: &ExprRef| {
        given.routine().is_some_and(|it| !it.parameters().is_empty()) && !given.reports_failure()
    };
    link.name.means(Meaning::Skip) && link.given().first().is_some_and(is_condition)
}

fn has_only_title(call: &ExprRef) -> bool {
    matches!(&call.parts[1..], [title] if title.is_text() || matches!(title.form, ExprKind::Template))
}

fn title_of(chain: &Chain) -> Option<String> {
    let has_function = |link: &&Link| link.given().iter().any(|it| it.routine().is_some());
    let given = chain.links.iter().rfind(has_function).or(chain.links.last())?.given();
    let mut names = given.iter().filter(|it| matches!(it.form, ExprKind::Name | ExprKind::Member));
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
fn without_functions<'a>(call: &ExprRef<'a>) -> ExprRef<'a> {
    let parts = call.parts.iter().filter(|part| part.routine().is_none());
    call.with_parts(parts.cloned().collect())
}
