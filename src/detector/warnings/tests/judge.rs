//! The warnings for each test that went, came or changed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::edit::{TestEdit, own_steps, sites};
use super::event::{TestEvent, Weakening};
use super::ledger::{Assertions, Gains, can_fail, differences, live};
use super::lost_code::LostCode;
use super::other_code::OtherCode;
use super::pairing::TestPairs;
use super::places::Places;
use super::successors::Successors;
use crate::scanner::testing::{Hindrance, SkipState, TestKey, TestRole, TracedTest};
use crate::sides::Sides;

/// Who bends tests bends a few. With more edited in a file, or tests in more files, they are being reworked.
const FEW_TESTS: usize = 5;

/// A test, the line to point to, and what happened.
pub type TestFinding<'t> = (&'t TracedTest, u32, TestEvent);

pub fn judge<'t>(tests: &TestPairs<'t>, other_code: &OtherCode) -> Vec<TestFinding<'t>> {
    let open: Vec<_> = tests.pairs.iter().map(|pair| differences(pair.map(Some))).collect();
    let loses_any = !tests.single.before.is_empty() || open.iter().any(|it| !it.before.is_empty());
    let gains = if loses_any { gains_of(tests, &open) } else { Gains::default() };
    let successors = Successors::new(tests, other_code.is_same());
    let losers = tests.pairs.iter().zip(&open).filter(|(_, open)| !open.before.is_empty());
    let losers = losers.map(|(pair, _)| pair.before).chain(tests.single.before.iter().copied());
    let lost_code = LostCode::new(other_code, losers.collect());
    let judge = Judge {
        gains,
        successors,
        places: Places::new(tests),
        lost_code,
        reworked: reworked_files(tests),
        is_code_same: other_code.is_same(),
    };
    let mut findings = judge.removals(tests);
    let changes = tests.pairs.iter().zip(open).filter_map(|(&pair, open)| judge.change(pair, open));
    findings.extend(changes);
    // A `conftest.py` that moved brings nothing.
    let has_left = |it: &Sides<&TracedTest>| {
        it.before.role == TestRole::Hooks && it.before.skip > it.after.skip
    };
    if tests.pairs.iter().any(has_left) {
        findings.retain(|(_, _, event)| *event != TestEvent::Deselects);
    }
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

fn reworked_files(tests: &TestPairs) -> FxHashSet<usize> {
    let edited =
        tests.pairs.iter().filter(|it| it.before.code != it.after.code).map(|it| it.before);
    let all = edited.chain(tests.single.before.iter().copied());
    let mut counts = FxHashMap::<_, usize>::default();
    all.filter(|it| it.role == TestRole::Test)
        .for_each(|it| *counts.entry(it.file).or_default() += 1);
    let is_broad = counts.len() > FEW_TESTS;
    counts
        .into_iter()
        .filter(|&(_, count)| is_broad || count > FEW_TESTS)
        .map(|(file, _)| file)
        .collect()
}

fn gains_of<'t>(tests: &TestPairs<'t>, open: &[Sides<Assertions<'t>>]) -> Gains<'t> {
    let old = tests.pairs.iter().map(|it| it.before).chain(tests.single.before.iter().copied());
    let new = tests.pairs.iter().map(|it| it.after).chain(tests.single.after.iter().copied());
    // `assertThrows(Full.class, seats::book)` calls `book` too.
    let named = old.clone().flat_map(|it| &it.assertions).flat_map(|it| &it.contents.members);
    let called: FxHashSet<_> =
        old.flat_map(|it| &it.steps).map(|it| &it.callee).chain(named).collect();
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
        return Some(TestEvent::Skipped { how: skip, is_new: true });
    }
    let least = test.assertions.iter().map(|it| it.hindrance).min();
    let is_harmless = !test.is_partial
        && test.assertions.iter().all(|it| !can_fail(it) && it.is_plain)
        && test.skip.is_none();
    // Between two assertions, a mock may have been taken back or handed on.
    let is_steady = least != Some(Some(Hindrance::Mocked)) || test.assertions.len() == 1;
    // A call that the test makes for its own sake may set up what the tracer takes for the same value.
    let is_steady = is_steady
        && (least >= Some(Some(Hindrance::Constant)) || !own_steps(test).any(|it| it.may_check));
    (is_harmless && is_steady && (test.is_empty || least.is_some()))
        .then_some(TestEvent::CannotFail(least.flatten()))
}

pub struct Judge<'j, 't> {
    pub gains: Gains<'t>,
    pub successors: Successors<'t>,
    places: Places<'t>,
    pub lost_code: LostCode<'j>,
    pub is_code_same: bool,
    /// The files in which many tests were edited or removed.
    reworked: FxHashSet<usize>,
}

impl<'t> Judge<'_, 't> {
    /// Whether a test's edit is one of many, as in a move to another framework.
    pub fn is_among_many(&self, test: &TracedTest) -> bool {
        self.reworked.contains(&test.file)
    }

    fn removals(&self, tests: &TestPairs<'t>) -> Vec<TestFinding<'t>> {
        if tests.single.before.is_empty() {
            return Vec::new();
        }
        let new = tests.pairs.iter().map(|it| it.after).chain(tests.single.after.iter().copied());
        let new = new.filter(|it| it.role < TestRole::Helper);
        let assertions = new.clone().flat_map(live);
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
            || test.is_passed_over && test.assertions.is_empty()
        {
            return None;
        }
        let live: Vec<_> = live(test).collect();
        if live.iter().any(|it| self.gains.has_only_sifted(it)) {
            return Some(TestEvent::Weakened {
                how: Weakening::Hindered(Hindrance::Sifted),
                is_helper: false,
            });
        }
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
                    || lost.len() * 2 <= all && !self.is_code_same
            }
        };
        if lives_on
            || self.successors.have_taken_over(test, None, test.contents())
            || self.places.show_rewriting(
                test,
                &self.successors,
                self.is_among_many(test) || !self.is_code_same,
            )
            || self.lost_code.is_used_by(test.contents())
        {
            return None;
        }
        let is_merged = lost.len() * 2 <= live.len() && !live.is_empty();
        let lost: Vec<_> = lost.into_iter().filter(|it| !kept.contains(&it.meaning)).collect();
        let how = Weakening::LostAssertions { lost: sites(&lost), total: sites(&live) };
        match is_merged {
            true => {
                (!self.is_among_many(test)).then_some(TestEvent::Weakened { how, is_helper: false })
            }
            false => {
                let near = self.places.in_place_of(test).iter().filter(|it| it.role == test.role);
                Some(TestEvent::Removed {
                    in_its_place: near.take(2).map(|it| it.title.clone()).collect(),
                })
            }
        }
    }

    fn change(
        &self,
        pair: Sides<&'t TracedTest>,
        open: Sides<Assertions<'t>>,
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
                TestEvent::Skipped { how: skip, is_new: false }
            };
            // Under another title it may as well be a new test, which may have its conditions.
            let may_be_new = skip <= SkipState::OnCondition
                && (old.title != new.title || old.file != new.file && old.code != new.code);
            // `skipBefore(8)` became `skipBefore("8")`, and only the tracer lost track.
            let is_old = skip <= SkipState::OnCondition
                && old.skip.is_none()
                && new.skips_met > 0
                && old.skips_met >= new.skips_met;
            return (new.role != TestRole::Helper && !may_be_new && !is_old)
                .then_some((new, new.line, event));
        }
        if old.skip >= Some(SkipState::ReturnsEarly) || old.is_partial || new.is_partial {
            return None;
        }
        let edit = TestEdit::new(pair, open, self);
        let weakened =
            edit.weakening().map(|(how, line)| (line, TestEvent::Weakened { how, is_helper }));
        let (line, event) = weakened.or_else(|| edit.adjustment(is_helper))?;
        Some((new, line, event))
    }
}
