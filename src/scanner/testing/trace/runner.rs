//! Calls of the test runner: skips, subtests and mocks.

use super::conditions::Expectation;
use super::folding::truth;
use super::{Liveness, Tracer};
use crate::scanner::testing::key_of;
use crate::scanner::testing::model::{Relation, Repetition, SkipState, TestRole, TracedTest};
use crate::scanner::testing::syntax::{Chain, Expr, ExprKind, ExprRef, Link};
use crate::scanner::testing::table::{Meaning, SyntaxTrait};

impl<'a> Tracer<'_, 'a> {
    /// The target of `patch("cart.total")`, `spyOn(cart, "total")` or `when(cart.total())`.
    pub fn note_mock(&mut self, chain: &Chain<'_, 'a>) {
        let Some(index) = chain.links.iter().position(|it| it.arguments.is_some()) else { return };
        self.test.mockings += 1;
        let (link, given) = (&chain.links[index], chain.links[index].given());
        let named = given.iter().take(2).find(|it| it.is_text());
        let first = given
            .first()
            .map(|it| it.routine().and_then(|it| it.body().parts.first()).unwrap_or(it));
        let called = first.and_then(|it| it.call()).map(|(callee, _)| callee);
        // In `total.mockReturnValue("five")`, the argument is the result.
        let receiver = link.receiver().filter(|_| link.name.means(Meaning::MockResult));
        // `doReturn(7).when(stock).left()`
        if let [_, Link { arguments: Some([object]), .. }, method] = &chain.links[index..]
            && link.name.means(Meaning::Mock)
            && !method.name.means(Meaning::Mock)
        {
            let method = method.name.with_parts(vec![self.evaluate(object)]);
            return self.mock_from_now([method.digest]);
        }
        // `when(channel.size())` says nothing of `filter.size()`.
        if let (None, Some(method)) = (receiver.or(named), called.filter(|it| !it.is_name())) {
            let method = self.evaluate(method);
            self.mock_from_now([method.digest]);
        } else if let Some(factory) =
            given.get(1).and_then(|it| it.routine()).filter(|it| it.meanings().has(Meaning::Spread))
        {
            // `mock("./page", () => ({ ...original, ratio: fake }))` replaces only what it names.
            let keys = factory.body_tokens.clone().filter(|&at| factory.tokens.text(at + 1) == ":");
            self.mock_from_now(keys.map(|at| key_of(factory.tokens.text(at))));
        } else if let Some(target) = receiver.or(named).or(called) {
            let count = if target.text.contains('/') { 2 } else { 1 };
            self.mock_from_now(target.text.rsplit(['.', '/']).take(count).map(key_of));
        }
    }

    fn mock_from_now(&mut self, targets: impl IntoIterator<Item = u64>) {
        let now = self.effects.len() as u32;
        self.mocked.extend(targets.into_iter().map(|target| (target, now)));
    }

    /// Skips, failures, subtests and assertions.
    pub fn runner_call(
        &mut self,
        node: &ExprRef<'a>,
        chain: &Chain<'_, 'a>,
        is_statement: bool,
    ) -> Option<ExprRef<'a>> {
        use Meaning::*;
        let last = chain.links.len().checked_sub(1)?;
        let link = &chain.links[last];
        let meanings = link.name.meanings;
        if meanings.has(Plan) && last == 1 && chain.links[0].name.means(Subject) {
            // It fails the test if no error leads to the assertions in a handler.
            self.note(node, Expectation::new(Relation::Raises, true, Vec::new()), 0);
            return Some(Expr::leaf(ExprKind::Other));
        }
        let is_known = meanings.has_any(&[Fail, Pass, Meaning::Skip, SkipIf, SkipUnless, Subtest])
            || meanings.has(ExpectsFailure)
                && last == 0
                && link.given().iter().all(|it| it.is_text())
                && meanings.has(Swallow);
        // `{"nil", Skip(), Error(nil)}` is a row with the project's own functions.
        let is_value = last == 0
            && !is_statement
            && meanings.has(Meaning::Skip)
            && self.table().lists(Runner).next().is_some();
        if !is_known || is_value || !chain.is_on_runner(last) || self.is_helper(chain, last) {
            return self.assertion(node, chain, is_statement);
        }
        let given = self.evaluate_all(link.given());
        let function = given.iter().find(|it| it.routine().is_some());
        let condition = given.first().filter(|it| !it.is_text() && it.pair().is_none());
        match function {
            Some(function) if meanings.has(Subtest) => self.subtest(link.given(), function),
            _ if meanings.has(Fail) => self.fail(node, true),
            _ if meanings.has(Pass) => drop(self.evaluate(&Expr::leaf(ExprKind::Return))),
            // `XCTExpectFailure("why")`, with no block, holds for the rest of the test.
            _ if meanings.has(Swallow) => self.skip(SkipState::ExpectedToFail),
            _ if meanings.has_any(&[SkipIf, SkipUnless]) => {
                let holds =
                    condition.and_then(|it| truth(it)).map(|holds| holds == meanings.has(SkipIf));
                // It may hold for one row alone.
                self.skip_if(holds.filter(|&holds| !holds || self.repetition == Repetition::Once));
            }
            // `{ pending(state) { ... } }` defines a method.
            Some(_)
                if meanings.has(Meaning::Skip)
                    && last == 0
                    && !self.table().has(SyntaxTrait::Commands) =>
            {
                return None;
            }
            // Playwright's `test.skip(isMobile)` takes a condition, and `t.Skip(why)` a reason.
            _ if meanings.has(Meaning::Skip) => {
                let takes_one = given.len() > 1 || chain.links[0].name.means(TestBlock);
                let holds = |it: &ExprRef| truth(it).filter(|_| it.routine().is_none());
                self.skip_if(condition.filter(|_| takes_one).map_or(Some(true), holds))
            }
            _ => return None,
        }
        Some(Expr::new(ExprKind::Other, "", Vec::new()).meaning(meanings).at(0))
    }

    /// Whether the test code itself defines the link at `index`, which may look like the runner's.
    pub fn is_helper(&mut self, chain: &Chain<'_, 'a>, index: usize) -> bool {
        let link = &chain.links[index];
        let defined = self.variable(&link.name.text).filter(|_| index == 0);
        let defined =
            defined.or_else(|| self.definition(&link.name.text, Some(link.given().len())));
        let is_on_handle = link
            .receiver()
            .is_some_and(|it| it.means(Meaning::Handle) && !link.name.means(Meaning::Assert));
        !is_on_handle && defined.is_some_and(|it| it.routine().is_some_and(|it| self.may_enter(it)))
    }

    pub fn skip_if(&mut self, holds: Option<bool>) {
        match holds {
            Some(true) => self.skip(SkipState::Always),
            Some(false) => self.test.skips_met += usize::from(!self.is_in_own_body()),
            None => self.skip(SkipState::OnCondition),
        }
    }

    pub fn skip(&mut self, skip: SkipState) {
        self.test.skips_met += usize::from(!self.is_in_own_body());
        let skip = match self.flow.reach() {
            Liveness::Never => return,
            // One row of a table is skipped, and the others still run.
            Liveness::Always if self.repetition > Repetition::Once && self.flow.guard.is_some() => {
                SkipState::OnCondition
            }
            Liveness::Always => skip,
            Liveness::Maybe => SkipState::OnCondition,
        };
        self.test.skip = self.test.skip.max(Some(skip));
    }

    /// A subtest with a title of its own is a test. One for each row of a table is a case.
    fn subtest(&mut self, written: &[ExprRef<'a>], function: &ExprRef<'a>) {
        let Some(title) = written.first().filter(|it| {
            matches!(it.form, ExprKind::Text)
                && self.repetition == Repetition::Once
                && self.is_in_own_body()
        }) else {
            return drop(self.invoke(function, None, 0));
        };
        let subtest = TracedTest {
            suite: [&self.test.suite[..], std::slice::from_ref(&self.test.title)].concat(),
            title: title.text.to_string(),
            line: self.line(),
            role: TestRole::Subtest,
            file: self.test.file,
            is_in_named_file: self.test.is_in_named_file,
            ..TracedTest::default()
        };
        let parent = std::mem::replace(&mut self.test, subtest);
        let (mocked, steps) = (self.mocked.clone(), std::mem::take(&mut self.noted_steps));
        self.invoke(function, None, 0);
        self.noted_steps = steps;
        // What one subtest replaces, the next one makes anew.
        self.mocked
            .iter_mut()
            .filter(|(name, _)| !mocked.contains_key(name))
            .for_each(|(_, at)| *at = u32::MAX);
        self.subtests.push(std::mem::replace(&mut self.test, parent));
    }
}
