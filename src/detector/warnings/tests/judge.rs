//! The warnings for each test that went, came or changed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::event::{TestEvent, Weakening};
use super::ledger::{Assertions, Gains, Ledger, can_fail, differences};
use super::other_code::OtherCode;
use super::pairing::TestPairs;
use super::strength::{has_other_value, is_split_expectation, weakening};
use crate::detector::warnings::moves::cancel;
use crate::scanner::testing::{
    Assertion, Hindrance, Relation, Repetition, SkipState, TestKey, TestRole, TracedTest,
};
use crate::sides::Sides;

/// A test, the line to point to, and what happened.
pub type TestFinding<'t> = (&'t TracedTest, u32, TestEvent);

pub fn judge<'t>(tests: &TestPairs<'t>, other_code: &OtherCode) -> Vec<TestFinding<'t>> {
    let open: Vec<_> = tests.pairs.iter().map(|pair| differences(pair.map(Some))).collect();
    let loses_any = !tests.single.before.is_empty() || open.iter().any(|it| !it.before.is_empty());
    let gains = if loses_any { gains_of(tests, &open) } else { Gains::default() };
    let judge = Judge { gains, other_code };
    let mut findings = judge.removals(tests);
    let changes = tests.pairs.iter().zip(open).filter_map(|(&pair, open)| judge.change(pair, open));
    findings.extend(changes);
    findings.extend(
        tests.single.after.iter().filter_map(|&test| Some((test, test.line, new_test(test)?))),
    );
    let focused = tests.pairs.iter().filter(|it| it.before.focus.is_none()).map(|it| it.after);
    let mut marks = FxHashSet::default();
    for test in focused.chain(tests.single.after.iter().copied()) {
        let line = test.focus.filter(|&line| marks.insert((test.file, line)));
        findings.extend(line.map(|line| (test, line, TestEvent::Focused)));
    }
    findings
}

fn gains_of<'t>(tests: &TestPairs<'t>, open: &[Sides<Assertions<'t>>]) -> Gains<'t> {
    let old = tests.pairs.iter().map(|it| it.before).chain(tests.single.before.iter().copied());
    let new = tests.pairs.iter().map(|it| it.after).chain(tests.single.after.iter().copied());
    let called: FxHashSet<_> = old.flat_map(|it| &it.steps).map(|it| it.callee).collect();
    let steps =
        new.flat_map(|it| &it.steps).filter(|it| it.may_check && !called.contains(&it.callee));
    let gained = open.iter().flat_map(|it| &it.after).copied();
    Gains::new(
        gained.chain(tests.single.after.iter().flat_map(|it| &it.assertions)),
        steps.collect(),
    )
    .with_new_tests(&tests.single.after)
}

fn new_test(test: &TracedTest) -> Option<TestEvent> {
    if let Some(skip) = test.skip.filter(|&skip| skip > SkipState::OnCondition) {
        return Some(TestEvent::Skipped(skip));
    }
    let least = test.assertions.iter().map(|it| it.hindrance).min();
    let is_harmless =
        !test.is_partial && !test.assertions.iter().any(can_fail) && test.skip.is_none();
    (is_harmless && (test.is_empty || least.is_some()))
        .then_some(TestEvent::CannotFail(least.flatten()))
}

struct Judge<'j, 't> {
    gains: Gains<'t>,
    other_code: &'j OtherCode<'j>,
}

impl<'t> Judge<'_, 't> {
    fn removals(&self, tests: &TestPairs<'t>) -> Vec<TestFinding<'t>> {
        if tests.single.before.is_empty() {
            return Vec::new();
        }
        let new = tests.pairs.iter().map(|it| it.after).chain(tests.single.after.iter().copied());
        let new = new.filter(|it| it.role < TestRole::Helper);
        let assertions = new.clone().flat_map(|it| &it.assertions).filter(|it| can_fail(it));
        let steps = new.flat_map(|it| &it.steps).map(|it| it.contents.key());
        let kept: FxHashSet<TestKey> = assertions.map(|it| it.meaning).chain(steps).collect();
        // A test that went with its subtests is one warning.
        let path = |test: &'t TracedTest| {
            (test.file, test.suite.iter().chain([&test.title]).collect::<Vec<_>>())
        };
        let gone: FxHashMap<_, _> = tests.single.before.iter().map(|&it| (path(it), it)).collect();
        let outermost = |test: &'t TracedTest| {
            let (file, titles) = path(test);
            (1..titles.len())
                .find_map(|end| gone.get(&(file, titles[..end].to_vec())).copied())
                .unwrap_or(test)
        };
        let mut told = FxHashSet::default();
        let events = tests
            .single
            .before
            .iter()
            .filter_map(|&test| Some((outermost(test), self.removal(test, &kept)?)));
        let events = events.filter(|(test, _)| told.insert(std::ptr::from_ref(*test)));
        events.map(|(test, event)| (test, test.line, event)).collect()
    }

    /// `kept` has the assertions and the steps of all touched tests.
    fn removal(&self, test: &TracedTest, kept: &FxHashSet<TestKey>) -> Option<TestEvent> {
        if test.skip >= Some(SkipState::ReturnsEarly)
            || test.role == TestRole::Helper
            || test.is_empty
        {
            return None;
        }
        let live: Vec<_> = test.assertions.iter().filter(|it| can_fail(it)).collect();
        let lost: Vec<_> = live
            .iter()
            .copied()
            .filter(|it| !self.gains.has(it) && !self.gains.restates(it))
            .collect();
        let lives_on = match live.len() {
            0 => {
                test.steps.iter().all(|it| kept.contains(&it.contents.key()))
                    && (test.has_subtests || !test.steps.is_empty())
            }
            all => {
                lost.iter().all(|it| kept.contains(&it.meaning))
                    || lost.len() * 2 <= all && !self.other_code.is_same()
            }
        };
        if lives_on || test.contents().any(|it| self.other_code.has_lost(it)) {
            return None;
        }
        let is_merged = lost.len() * 2 <= live.len() && !live.is_empty();
        let lost: Vec<_> = lost.into_iter().filter(|it| !kept.contains(&it.meaning)).collect();
        let how = Weakening::LostAssertions { lost: sites(&lost), total: sites(&live) };
        Some(if is_merged {
            TestEvent::Weakened { how, is_helper: false }
        } else {
            TestEvent::Removed
        })
    }

    fn change(
        &self,
        pair: Sides<&'t TracedTest>,
        mut open: Sides<Assertions<'t>>,
    ) -> Option<TestFinding<'t>> {
        let Sides { before: old, after: new } = pair;
        let is_helper = new.role >= TestRole::Helper;
        if old.is_in_named_file && !new.is_in_named_file && !is_helper {
            return Some((old, old.line, TestEvent::OutOfReach));
        }
        if let Some(skip) =
            new.skip.filter(|_| new.skip > old.skip && old.skip < Some(SkipState::ReturnsEarly))
        {
            let event = if new.role == TestRole::Hooks {
                TestEvent::Deselects
            } else {
                TestEvent::Skipped(skip)
            };
            return (new.role != TestRole::Helper).then_some((new, new.line, event));
        }
        if old.skip >= Some(SkipState::ReturnsEarly) || old.is_partial || new.is_partial {
            return None;
        }
        // The test code now defines the function that it used to import.
        let mut producers = open.before.iter().filter_map(|it| {
            it.operands.first()?.producer.filter(|name| !it.contents.members.contains(name))
        });
        let replaces_subject =
            producers.any(|it| new.helpers.contains(&it) && !old.helpers.contains(&it));
        // An assertion that one row does not reach still runs for the others.
        let running: FxHashSet<_> =
            new.assertions.iter().filter(|it| can_fail(it)).map(|it| it.written).collect();
        open.after.retain(|it| {
            it.hindrance != Some(Hindrance::Unreachable) || !running.contains(&it.written)
        });
        // Nobody knows how much a new matcher or helper checks.
        let is_new = |it: &Assertion| old.assertions.iter().all(|old| old.written != it.written);
        let is_unsure = open
            .after
            .iter()
            .any(|it| it.relation == Relation::Unknown && can_fail(it) && is_new(it));
        let mut ledger = Ledger::new(open, &self.gains);
        let is_code_same = self.other_code.is_same();
        // Without a handler, an error fails a test by itself.
        let forbids_errors = |it: &Assertion| it.relation == Relation::Raises && it.is_negated;
        let called =
            pair.map(|test| FxHashSet::from_iter(test.contents().flat_map(|it| &it.calls)));
        // A call that went may have moved, with its checks, into a helper that nobody read.
        let has_new_helper =
            new.steps.iter().any(|it| it.takes_runner && !called.before.contains(&it.callee));
        let has_moved = |it: &Assertion| {
            has_new_helper && it.contents.calls.iter().any(|call| !called.after.contains(call))
        };
        ledger.lost.retain(|it| {
            !is_unsure
                && !has_moved(it)
                && (new.has_handler
                    || !forbids_errors(it)
                    || !old.has_handler && !it.operands.is_empty())
                && !self.gains.is_in_new_test(new.file, it)
                && (is_code_same || !self.other_code.has_lost(&it.contents))
        });
        // What `raises(Error, match="empty")` asked of the message, another assertion may ask.
        let checked: Vec<_> =
            new.assertions.iter().filter(|it| can_fail(it)).map(|it| &it.contents).collect();
        ledger.replaced.retain(|it| !is_split_expectation(it.before, it.after, &checked));
        // In a test that was rewritten to check more, which assertion replaced which is a guess.
        if ledger.added.iter().any(|it| {
            it.relation == Relation::Equal && !it.is_negated && can_fail(it) && is_new(it)
        }) {
            ledger.replaced.retain(|it| {
                it.before.written == it.after.written
                    && it.before.contents.shape == it.after.contents.shape
                    || it.before.meaning == it.after.meaning
            });
        }
        // A condition that other rows had already is no new one.
        let guarded = old.assertions.iter().filter(|it| it.hindrance.is_some());
        let guarded: FxHashSet<_> = guarded.map(|it| it.written).collect();
        ledger.replaced.retain(|it| {
            it.after.hindrance != Some(Hindrance::Conditional)
                || it.before.hindrance.is_some()
                || !guarded.contains(&it.after.written)
        });
        let replaced = ledger
            .replaced
            .iter()
            .filter_map(|it| Some((weakening(it.before, it.after, is_code_same)?, it.after.line)));
        if let Some((how, line)) =
            replaced.chain(loss(pair, &ledger).map(|it| (it, new.line))).max()
        {
            return Some((new, line, TestEvent::Weakened { how, is_helper }));
        }
        if !is_code_same {
            return None;
        }
        if replaces_subject {
            return Some((
                new,
                new.line,
                TestEvent::Weakened { how: Weakening::Hindered(Hindrance::Mocked), is_helper },
            ));
        }
        let values: FxHashSet<_> = new.contents().flat_map(|it| &it.values).copied().collect();
        // A test that calls other functions in place of the old ones may get the same values anew.
        let is_rewritten =
            !called.before.is_subset(&called.after) && !called.after.is_subset(&called.before);
        let adjusted = ledger.replaced.iter().find(|it| {
            (!is_rewritten || it.before.contents.shape == it.after.contents.shape)
                && has_other_value(it.before, it.after, &values)
        });
        let line = adjusted
            .map(|it| it.after.line)
            .or_else(|| other_input(pair, &values))
            .filter(|_| !is_helper);
        let is_mocking = new.mocks.len() > old.mocks.len();
        line.map(|line| (new, line, TestEvent::OtherValue)).or(is_mocking.then_some((
            new,
            new.line,
            TestEvent::NewMock { is_helper },
        )))
    }
}

fn sites(assertions: &[&Assertion]) -> usize {
    assertions.iter().map(|it| it.site).collect::<FxHashSet<_>>().len()
}

fn loss(pair: Sides<&TracedTest>, ledger: &Ledger) -> Option<Weakening> {
    let (lost, first) = (&ledger.lost[..], ledger.lost.first()?);
    let live =
        pair.map(|test| test.assertions.iter().filter(|it| can_fail(it)).collect::<Vec<_>>());
    let still_written: FxHashSet<_> = live.after.iter().map(|it| it.written).collect();
    let is_row =
        |it: &Assertion| it.repetition == Repetition::Case && still_written.contains(&it.written);
    let whole: Vec<_> = lost.iter().copied().filter(|it| !is_row(it)).collect();
    let at_site = |all: &[&Assertion]| all.iter().filter(|it| it.site == first.site).count();
    // A rewritten test has lost nothing unless it has fewer than it had.
    let fewer = sites(&live.before).saturating_sub(sites(&live.after)).min(sites(&whole));
    if fewer > 0 {
        return Some(Weakening::LostAssertions { lost: fewer, total: sites(&live.before) });
    }
    // A row that now takes another branch, as with `wantErr: true`, is still a case.
    let cases = live.as_ref().map(|all| FxHashSet::from_iter(all.iter().map(|it| it.case)).len());
    let is_cut_off = ledger.added.is_empty()
        && pair.after.assertions.iter().any(|it| it.meaning == first.meaning && !can_fail(it));
    let has_fewer_cases = first.repetition == Repetition::Case
        && live.after.len() < live.before.len()
        && (cases.after < cases.before || is_cut_off);
    has_fewer_cases
        .then(|| Weakening::LostCases { lost: at_site(lost), total: at_site(&live.before) })
}

/// The line of a call that is as it was, but for a value that the test no longer has.
fn other_input(pair: Sides<&TracedTest>, values: &FxHashSet<TestKey>) -> Option<u32> {
    let mut steps = pair.map(|test| test.steps.iter().collect::<Vec<_>>());
    cancel(&mut steps, |it| Some(it.contents.key()));

    let changed =
        steps.before.iter().filter(|it| it.contents.values.iter().any(|it| !values.contains(it)));
    let shapes: FxHashSet<_> = changed.map(|it| it.contents.shape).collect();
    steps.after.iter().find(|it| shapes.contains(&it.contents.shape)).map(|it| it.line)
}
