//! Tests and suites that a call declares: `it("title", ...)`, `TEST(Suite, Name) { ... }`.

use super::key_of;
use super::paths::is_named_after_test;
use super::suites::{TestModule, declares_tests};
use super::syntax::{Chain, Expr, ExprKind, ExprRef, Link};
use super::table::{Meaning, Meanings, SyntaxTrait};

impl<'a> TestModule<'a> {
    pub fn call(&mut self, call: &ExprRef<'a>, suite: usize) {
        use Meaning::*;
        let call = &self.without_alias(call);
        let chain = Chain::of(call);
        let function = chain
            .arguments()
            .chain(&call.parts[1..])
            .rfind(|argument| argument.routine().is_some());
        let first = chain.links.first().filter(|_| chain.root.is_none());
        let is_on_runner = first.is_some_and(|it| {
            it.name.meanings.has_any(&[TestBlock, SuiteBlock, Handle, Hook, Let])
        });
        let (callee, given) = (&call.parts[0], &call.parts[1..]);
        if let Some(shared) = self.shared_suites.get_mut(&callee.text_key) {
            if given.iter().all(|it| it.is_constant) {
                return shared.rows.push(Expr::of(ExprKind::List, given.to_vec()));
            }
            // Some of its rows are not known.
            self.shared_suites.remove(&callee.text_key);
        }
        if chain.means(Subject) && chain.means(AddsMatchers) {
            return self.add_matchers(&chain, suite);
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
            _ if self.writes_tests(&call.parts[0].text) => {
                // `case! { name: empty, ... }` has a title, and `cases! { empty: "" => 0, ... }` many.
                let first =
                    call.parts.get(1).and_then(|it| it.parts.get(1)).filter(|it| it.is_name());
                let title = first.unwrap_or(&call.parts[0]).text.to_string();
                self.declare(title, suite, Vec::new(), call.clone(), call.position)
            }
            Some(function) => self.callback(call, function, suite),
            None if self.suites[suite].is_test_code => {
                self.suites[suite].prelude.push(call.clone())
            }
            None => self.note_other(call, suite),
        }
    }

    /// `core("cart", ...)`, after `const core = describe.only`.
    fn without_alias(&self, call: &ExprRef<'a>) -> ExprRef<'a> {
        let (callee, given) = call.parts.split_at(1);
        let own = self
            .definitions
            .get(&*callee[0].text)
            .filter(|_| callee[0].is_name() && callee[0].meanings.is_empty());
        let is_block = |it: &&ExprRef| {
            matches!(it.form, ExprKind::Member)
                && it.parts[0].is_name()
                && it.parts[0].meanings.has_any(&[Meaning::TestBlock, Meaning::SuiteBlock])
        };
        match own
            .filter(|all| all.len() == 1)
            .and_then(|it| it.last())
            .map(|(_, node)| node)
            .filter(is_block)
        {
            Some(block) => call.with_parts([std::slice::from_ref(block), given].concat()),
            None => call.clone(),
        }
    }

    /// `expect.extend({ toBeEven(n) { ... } })` or `expect()->extend("toBeEven", function ...)`
    fn add_matchers(&mut self, chain: &Chain<'_, 'a>, suite: usize) {
        let given = Vec::from_iter(chain.arguments());
        let named = match given[..] {
            [name, function] => vec![(name, function)],
            _ => given.iter().flat_map(|it| &it.parts).filter_map(|it| it.pair()).collect(),
        };
        for (name, function) in named.into_iter().filter(|(_, it)| it.routine().is_some()) {
            let matcher = Expr::clone(function).meaning(Meanings::of(Meaning::AddsMatchers));
            self.define(&name.text, &matcher.at(name.position), suite);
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

    /// Whether a macro of that name makes a test of each row that it is given.
    fn writes_tests(&self, name: &str) -> bool {
        let is_marked =
            |it: &Expr| it.routine().is_some_and(|it| it.meanings().has(Meaning::TestMark));
        let mut nodes = self.definitions.get(name).into_iter().flatten();
        nodes.any(|(_, node)| matches!(node.form, ExprKind::Macro) && node.holds(is_marked))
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
