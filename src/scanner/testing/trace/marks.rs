//! Runs one test: its marks, the hooks around it, its fixtures, and each row of its tables.

use super::Tracer;
use super::cases::CaseTable;
use super::folding::truth;
use crate::scanner::testing::model::{Hindrance, Repetition, SkipState};
use crate::scanner::testing::suites::DeclaredTest;
use crate::scanner::testing::syntax::{Chain, Expr, ExprKind, ExprRef, Link, Routine};
use crate::scanner::testing::table::{Meaning, SyntaxTrait};

/// They run anew for each test, so that more would take quadratic time.
const MOST_HOOKS: usize = 256;

/// What a test's marks ask of its run.
#[derive(Default)]
struct Plan<'a> {
    tables: Vec<CaseTable<'a>>,
    /// Those of marks such as `[InlineData(1, 2)]`.
    rows: Vec<ExprRef<'a>>,
    expected_error: Option<ExprRef<'a>>,
}

impl<'a> Tracer<'_, 'a> {
    /// Runs the hooks around a test that `is_wanted` accepts, and reads its marks.
    fn prepare(&mut self, test: &DeclaredTest<'a>, is_wanted: fn(&Expr) -> bool) -> Plan<'a> {
        let mut suites: Vec<_> = self.library.module(self.test.file).around(test.suite).collect();
        suites.reverse();
        let stops_early = std::mem::take(&mut self.stops_early);
        let hooks = suites.iter().flat_map(|(_, suite)| &suite.prelude).take(MOST_HOOKS);
        hooks.filter(|it| is_wanted(it)).for_each(|statement| self.run_hook(statement));
        self.stops_early = stops_early;
        self.anchor = test.position;
        let mut plan = Plan::default();
        for mark in suites.iter().flat_map(|(_, suite)| &suite.marks).chain(&test.marks) {
            self.read_mark(mark, &mut plan);
        }
        if test.function.means(Meaning::SkippedName) {
            self.skip(SkipState::Always);
        }
        plan
    }

    pub fn read_marks_only(&mut self, test: &DeclaredTest<'a>) {
        self.prepare(test, |hook| hook.holds(|it| it.means(Meaning::Skip) || it.may_disable()));
        self.fuel = 0;
    }

    pub fn run_test(&mut self, test: &DeclaredTest<'a>) {
        let mut plan = self.prepare(test, |_| true);
        if !plan.rows.is_empty() {
            plan.tables
                .push(CaseTable { pattern: None, rows: Expr::of(ExprKind::List, plan.rows) });
        }
        self.frame = self.new_frame(0, self.test.file);
        let function = self.evaluate(&test.function);
        // An arrow without braces returns its value.
        self.ends_with_body = function.routine().is_some_and(|it| {
            (it.parameters().is_empty() || calls_done_itself(it))
                && it.tokens.text(it.body_tokens.start.wrapping_sub(1)) == "{"
        });
        plan.tables.extend(self.fixture_tables(&function));
        if self
            .table()
            .lists(Meaning::RowSource)
            .any(|name| self.library.find(self.test.file, 0, name).is_some())
        {
            self.repetition = Repetition::UnknownCases;
        }
        let (first, skip) = (self.test.assertions.len(), self.test.skip);
        // `@Test(expected = Refusal.class)` still fails by an assertion.
        let takes_failures = plan.expected_error.as_ref().map(|it| self.takes_failures(it));
        self.with(
            |it| &mut it.is_caught,
            takes_failures == Some(true),
            |it| it.run_rows(&function, &plan.tables, &[]),
        );
        if skip < Some(SkipState::Always)
            && self.test.skip == Some(SkipState::Always)
            && function.routine().is_some_and(|it| !it.directives().is_empty())
        {
            self.test.skip = Some(SkipState::OnCondition);
        }
        let must_raise = self.must_raise_since.is_some_and(|it| it < self.effects.len());
        if plan.tables.is_empty() && (must_raise || takes_failures == Some(false)) {
            self.cut_off_after_error(first);
        }
        if let Some(error) = plan.expected_error {
            self.expect_error(&error, self.effects.last().cloned());
        }
        let own = &self.test.assertions[first..];
        let is_unreachable =
            !own.is_empty() && own.iter().all(|it| it.hindrance == Some(Hindrance::Unreachable));
        let statements = function.routine().map(|it| &it.body().parts);
        let is_idle = |it: &ExprRef| {
            it.is_literal()
                || matches!(it.form, ExprKind::Return | ExprKind::Other)
                    && it.parts.iter().all(|it| it.parts.is_empty() && !it.is_name())
        };
        // An import leaves no statement, and may fail.
        let imports = function.routine().is_some_and(|it| {
            let mut followed = it.body_tokens.clone().rev().skip(1);
            it.meanings().has(Meaning::Import)
                && followed.any(|at| it.tokens.meanings(at).has(Meaning::Import))
        });
        self.test.is_empty = !imports && statements.is_some_and(|it| it.iter().all(is_idle));
        let returns =
            statements.is_some_and(|it| it.iter().any(|it| matches!(it.form, ExprKind::Return)));
        if is_unreachable && returns {
            self.skip(SkipState::ReturnsEarly);
        }
    }

    /// What a hook assigns, every test sees.
    pub fn run_hook(&mut self, statement: &ExprRef<'a>) {
        let (flow, count) = (self.flow.clone(), self.test.assertions.len());
        let launches = |it: &Routine| {
            it.body_tokens
                .clone()
                .any(|at| it.parameters().iter().any(|own| own.text == it.tokens.text(at)))
        };
        if statement.means(Meaning::Launcher) && statement.routine().is_some_and(|it| !launches(it))
        {
            self.skip(SkipState::Always);
        }
        self.is_caught |= statement.means(Meaning::Launcher)
            && statement.routine().is_some_and(|it| drops_status(it));
        // The test never sees the `stream = null` of its teardown.
        let is_teardown = statement.routine().is_some()
            && (statement.means(Meaning::Teardown)
                || statement.parts.iter().any(|mark| Chain::of(mark).means(Meaning::Teardown)));
        let variables = is_teardown.then(|| self.frames[0].variables.clone());
        // No test sees the variable of a loop beside it.
        let frame = self.frame;
        if matches!(statement.form, ExprKind::Loop) {
            self.frame = self.new_frame(frame, self.frames[frame].file);
        }
        self.run(statement.routine().map_or(statement, |hook| hook.body()));
        self.frame = frame;
        if let Some(variables) = variables {
            self.frames[0].variables = variables;
        }
        // `BENCHMARK(run)` beside the tests runs once, and its assertions are none of theirs.
        if statement.routine().is_none() {
            self.test.assertions.truncate(count);
        }
        self.reached.extend((!statement.text.is_empty()).then_some(statement.text_key));
        // A hook resets its mocks before the test has done anything.
        (self.flow, self.has_forgotten) = (flow, false);
    }

    fn read_mark(&mut self, mark: &ExprRef<'a>, plan: &mut Plan<'a>) {
        match mark.form {
            ExprKind::If if mark.parts.len() == 3 => self.read_choice(mark, plan),
            ExprKind::If => {
                let condition = self.evaluate(&mark.parts[0]);
                self.skip_if(truth(&condition).map(|holds| !holds));
            }
            ExprKind::Loop => {
                let (pattern, rows) = (Some(mark.parts[0].clone()), mark.parts[1].clone());
                // The rows of `describe.each` go to the suite's parameters, and not to the test's.
                plan.tables.retain(|it| it.pattern.is_some() || it.rows.digest != rows.digest);
                plan.tables.push(CaseTable { pattern, rows });
            }
            ExprKind::List | ExprKind::Binary => {
                mark.parts.iter().for_each(|mark| self.read_mark(mark, plan))
            }
            ExprKind::Pair => self.read_option(&mark.parts[0], &mark.parts[1], plan),
            // Each tag of `"[text][!mayfail]"` counts.
            ExprKind::Text => {
                for tag in mark.text.split_inclusive(']') {
                    let meanings = self.table().meanings(tag);
                    if meanings.has(Meaning::Only) && tag.contains(':') {
                        self.test.focus = Some(self.test.line);
                    }
                    if meanings.has(Meaning::SkippedName) {
                        let may_fail = meanings.has(Meaning::ExpectsFailure);
                        self.skip(if may_fail {
                            SkipState::ExpectedToFail
                        } else {
                            SkipState::Always
                        });
                    }
                }
            }
            _ => {
                // `slow = pytest.mark.skip(...)`, and then `@slow`.
                let alias = mark.is_name().then(|| self.look_up(&mark.text)).flatten();
                let mark = alias.as_ref().filter(|it| it.routine().is_none()).unwrap_or(mark);
                match mark.form {
                    ExprKind::If => return self.read_choice(mark, plan),
                    // `test("pays", onLinux, ...)`, with `onLinux = { skip: ... }`
                    ExprKind::List => {
                        let options = mark.parts.iter().filter_map(|it| it.pair());
                        return options.for_each(|(key, value)| self.read_option(key, value, plan));
                    }
                    _ => {}
                }
                let chain = Chain::of(mark);
                if chain.links.first().is_some_and(|it| self.is_shadowed_by_skip(it.name)) {
                    self.skip(SkipState::Always);
                }
                if chain.means(Meaning::Mock) {
                    self.note_mock(&chain);
                }
                for (index, link) in chain.links.iter().enumerate() {
                    let is_repeated =
                        index > 0 && std::ptr::eq(chain.links[index - 1].name, link.name);
                    // `#[cfg(test)]` holds in every run of tests.
                    let is_given = link.name.means(Meaning::Configured)
                        && link.given().iter().all(|it| it.means(Meaning::TestMark));
                    if !is_repeated && !is_given {
                        self.read_link(link, plan);
                    }
                }
            }
        }
    }

    /// `const it = () => {}` or `const it = test.skip`
    fn is_shadowed_by_skip(&self, name: &Expr) -> bool {
        let skips = |node: &ExprRef| match node.routine() {
            Some(routine) => routine.body_tokens.is_empty(),
            None => node.meanings.has_any(&[Meaning::Skip, Meaning::SkippedName]),
        };
        name.meanings.has_any(&[Meaning::TestBlock, Meaning::SuiteBlock])
            && self
                .seen_from(self.test.file, &name.text)
                .is_some_and(|(file, nodes)| file == self.test.file && nodes.into_iter().all(skips))
    }

    /// `isSlow ? it.skip : it`
    fn read_choice(&mut self, choice: &ExprRef<'a>, plan: &mut Plan<'a>) {
        let [condition, first, second] = &choice.parts[..] else { return };
        let links = [first, second].map(|it| Chain::of(it).links);
        match truth(&self.evaluate(condition)) {
            Some(holds) => {
                links[usize::from(!holds)].iter().for_each(|it| self.read_link(it, plan))
            }
            None if links.iter().flatten().any(|it| it.name.means(Meaning::Skip)) => {
                self.skip_if(None)
            }
            None => {}
        }
    }

    fn read_link(&mut self, link: &Link<'_, 'a>, plan: &mut Plan<'a>) {
        use Meaning::{
            Configured, ExpectsError, ExpectsFailure, MarksIf, Only, Row, SkipIf, SkipUnless,
            SkippedName, SuiteBlock, TestBlock, TestMark,
        };
        let (meanings, given) = (link.name.meanings, link.given());
        if meanings.has(Only) {
            self.test.focus =
                Some(self.library.module(self.test.file).tokens.line(link.name.position));
        }
        if meanings.has(ExpectsFailure) {
            let is_conditional =
                given.first().is_some_and(|it| it.pair().is_none() && !it.is_literal());
            self.skip(if is_conditional {
                SkipState::MayFailOnCondition
            } else {
                SkipState::ExpectedToFail
            });
        } else if meanings.has_any(&[Meaning::Skip, SkippedName]) {
            self.skip_if(Some(true));
        } else if meanings.has_any(&[SkipIf, SkipUnless, Configured]) {
            let condition = given.first().filter(|it| !it.is_text()).map(|it| self.evaluate(it));
            self.skip_if(
                condition.and_then(|it| truth(&it)).map(|holds| holds == meanings.has(SkipIf)),
            );
        } else if meanings.has(MarksIf) {
            if given.iter().skip(1).any(|mark| mark.holds(|it| it.means(Meaning::Skip))) {
                self.skip_if(None);
            }
        } else if meanings.has(Meaning::UsesFixtures) {
            given.iter().for_each(|name| self.run_fixture(name));
        } else if meanings.has(ExpectsError) {
            plan.expected_error = Some(Expr::of(ExprKind::List, given.to_vec()));
        } else if meanings.has(Meaning::Table) {
            plan.tables.push(self.case_table(given));
        } else if meanings.has(Row) {
            plan.rows.push(match given {
                [_, cells @ ..] if meanings.has(Meaning::TitleFirst) => {
                    Expr::of(ExprKind::List, cells.to_vec())
                }
                [only] if only.is_list() => only.clone(),
                _ => Expr::of(ExprKind::List, given.to_vec()),
            });
        } else if meanings.has_any(&[TestMark, TestBlock, SuiteBlock]) {
            // Options, as in `[Fact(Skip = "flaky")]`, `{ skip: true }` and `@Test(.disabled())`.
            given.iter().for_each(|option| self.read_mark(option, plan));
            // `it "pays", :skip`
            let is_tag =
                |it: &ExprRef| it.is_text() && self.table().meanings(&it.text).has(Meaning::Skip);
            if self.table().has(SyntaxTrait::Commands) && given.iter().skip(1).any(is_tag) {
                self.skip(SkipState::Always);
            }
        }
    }

    fn read_option(&mut self, key: &ExprRef<'a>, value: &ExprRef<'a>, plan: &mut Plan<'a>) {
        use Meaning::*;
        if key.meanings.has_any(&[Meaning::Skip, SkipIf, SkipUnless]) {
            let holds = truth(&self.evaluate(value));
            self.skip_if(holds.map(|holds| holds != key.means(SkipUnless)));
        } else if !matches!(value.form, ExprKind::Bool(false)) {
            self.read_link(&Link { name: key, arguments: Some(std::slice::from_ref(value)) }, plan);
        }
    }
}

/// A test that calls `done()` in its own body waits for no callback.
fn calls_done_itself(test: &Routine) -> bool {
    let mut calls = test.body().parts.iter().filter_map(|statement| statement.call());
    calls.any(|(callee, given)| given.is_empty() && callee.digest == test.parameters()[0].digest)
}

/// `m.Run(); os.Exit(0)`, or an exit with any status after that of the run was dropped.
fn drops_status(launcher: &Routine) -> bool {
    let Some((last, earlier)) = launcher.body().parts.split_last() else { return false };
    let Some((exit, [status])) = last.call() else { return false };
    let is_run = |it: &ExprRef| it.call().is_some_and(|(callee, _)| callee.means(Meaning::Subtest));
    exit.means(Meaning::Pass) && (status.number() == Some(0.0) || earlier.iter().any(is_run))
}
