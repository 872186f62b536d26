//! Calls of the test runner: skips, failures and subtests.

use super::conditions::Expectation;
use super::folding::truth;
use super::matchers::{MatcherWords, WordCue};
use super::{Liveness, Tracer};
use crate::scanner::testing::model::{Relation, Repetition, SkipState, TestRole, TracedTest};
use crate::scanner::testing::syntax::{Chain, Expr, ExprKind, ExprRef};
use crate::scanner::testing::table::Meaning;

impl<'a> Tracer<'_, 'a> {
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
        // `expect.objectContaining(fields)` is an expected value, also as a helper's result.
        if let [first, _] = &chain.links[..]
            && first.name.means(Subject)
            && first.arguments.is_none()
            && MatcherWords::of(&link.name.text).has(WordCue::Partial)
        {
            return None;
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
                if holds == Some(true)
                    && self.repetition == Repetition::Case
                    && self.flow.reach() == Liveness::Always
                {
                    self.skip_if(None);
                    self.flow.after_return = Liveness::Never;
                }
                // It may hold for one row alone.
                self.skip_if(holds.filter(|&holds| !holds || self.repetition == Repetition::Once));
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
