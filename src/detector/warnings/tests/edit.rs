//! How one test that stays was weakened or adjusted.

use rustc_hash::FxHashSet;

use super::event::{TestEvent, Weakening};
use super::ledger::{Assertions, Gains, Ledger, can_fail, live};
use super::other_code::OtherCode;
use super::strength::{has_other_value, is_demanding, is_split_expectation, weakening};
use crate::detector::warnings::moves::cancel;
use crate::scanner::testing::{Assertion, Hindrance, Relation, Repetition, TestKey, TracedTest};
use crate::sides::Sides;

pub struct TestEdit<'t> {
    pair: Sides<&'t TracedTest>,
    ledger: Ledger<'t>,
    is_code_same: bool,
    /// The assertions that can fail, and whose code and meaning the test did not have.
    fresh: Assertions<'t>,
    called: Sides<FxHashSet<TestKey>>,
    /// All the values that the test has now.
    values: FxHashSet<TestKey>,
    /// The test code now defines a function that it used to import.
    replaces_subject: bool,
}

impl<'t> TestEdit<'t> {
    /// `open` has the assertions that only one side has.
    pub fn new(
        pair: Sides<&'t TracedTest>,
        mut open: Sides<Assertions<'t>>,
        gains: &Gains,
        other_code: &OtherCode,
    ) -> Self {
        let Sides { before: old, after: new } = pair;
        let mut producers = open.before.iter().filter_map(|it| {
            it.operands.first()?.producer.filter(|name| !it.contents.members.contains(name))
        });
        let replaces_subject =
            producers.any(|it| new.helpers.contains(&it) && !old.helpers.contains(&it));
        // An assertion that one row does not reach still runs for the others.
        let running: FxHashSet<_> = live(new).map(|it| it.written).collect();
        open.after.retain(|it| {
            it.hindrance != Some(Hindrance::Unreachable) || !running.contains(&it.written)
        });
        let known: FxHashSet<_> =
            old.assertions.iter().flat_map(|it| [it.written, it.meaning]).collect();
        let is_fresh = |it: &&Assertion| {
            can_fail(it) && !known.contains(&it.written) && !known.contains(&it.meaning)
        };
        let mut edit = Self {
            pair,
            fresh: open.after.iter().copied().filter(is_fresh).collect(),
            ledger: Ledger::new(open, gains),
            is_code_same: other_code.is_same(),
            called: pair.map(|test| test.contents().flat_map(|it| &it.calls).copied().collect()),
            values: new.contents().flat_map(|it| &it.values).copied().collect(),
            replaces_subject,
        };
        edit.excuse_losses(gains, other_code);
        edit.excuse_replacements();
        edit
    }

    fn excuse_losses(&mut self, gains: &Gains, other_code: &OtherCode) {
        let (Sides { before: old, after: new }, called) = (self.pair, &self.called);
        // Nobody knows how much a new matcher or helper checks.
        if self.fresh.iter().any(|it| it.relation == Relation::Unknown) {
            return self.ledger.lost.clear();
        }
        // Without a handler, an error fails a test by itself.
        let is_implied = |it: &Assertion| {
            (it.relation, it.is_negated) == (Relation::Raises, true)
                && (new.handlers < old.handlers || new.handlers == 0 && it.operands.is_empty())
        };
        // A call that went may have moved, with its checks, into a helper that nobody read.
        let has_new_helper =
            new.steps.iter().any(|it| it.takes_runner && !called.before.contains(&it.callee));
        let has_moved = |it: &Assertion| {
            has_new_helper && it.contents.calls.iter().any(|call| !called.after.contains(call))
        };
        self.ledger.lost.retain(|it| {
            !is_implied(it)
                && !has_moved(it)
                && !gains.is_in_new_test(new.file, it)
                && (self.is_code_same || !other_code.has_lost(&it.contents))
        });
        // Where assertions were rewritten, fewer of them may well check more.
        let mut lost_values = self.ledger.lost.iter().flat_map(|it| &it.contents.values);
        if self.fresh.iter().any(|it| is_demanding(it))
            && (!self.is_code_same || lost_values.all(|it| self.values.contains(it)))
        {
            self.ledger.lost.clear();
        }
    }

    fn excuse_replacements(&mut self) {
        let Ledger { replaced, added, .. } = &mut self.ledger;
        // What `raises(Error, match="empty")` asked of the message, another assertion may ask.
        let checked: Vec<_> = live(self.pair.after).map(|it| &it.contents).collect();
        replaced.retain(|it| !is_split_expectation(it.before, it.after, &checked));
        // In a test that was rewritten to check more, which assertion replaced which is a guess.
        let fresh: FxHashSet<_> = self.fresh.iter().map(|it| it.written).collect();
        if added.iter().any(|it| {
            it.relation == Relation::Equal && !it.is_negated && fresh.contains(&it.written)
        }) {
            replaced.retain(|it| {
                it.before.written == it.after.written
                    && it.before.contents.shape == it.after.contents.shape
                    || it.before.meaning == it.after.meaning
            });
        }
        // A condition that other rows had already is no new one.
        let guarded = self.pair.before.assertions.iter().filter(|it| it.hindrance.is_some());
        let guarded: FxHashSet<_> = guarded.map(|it| it.written).collect();
        replaced.retain(|it| {
            it.after.hindrance != Some(Hindrance::Conditional)
                || it.before.hindrance.is_some()
                || !guarded.contains(&it.after.written)
        });
    }

    /// The worst one, with its line.
    pub fn weakening(&self) -> Option<(Weakening, u32)> {
        let line = self.pair.after.line;
        let replaced = (self.ledger.replaced.iter()).filter_map(|it| {
            Some((weakening(it.before, it.after, self.is_code_same)?, it.after.line))
        });
        let mocked = (self.replaces_subject && self.is_code_same)
            .then_some(Weakening::Hindered(Hindrance::Mocked));
        let worst = replaced.chain(loss(self.pair, &self.ledger).map(|it| (it, line))).max();
        worst.or(mocked.map(|it| (it, line)))
    }

    /// Another value or a new mock, with its line, where no other source changed.
    pub fn adjustment(&self, is_helper: bool) -> Option<(u32, TestEvent)> {
        let (Sides { before: old, after: new }, called) = (self.pair, &self.called);
        if !self.is_code_same {
            return None;
        }
        // A test that calls other functions in place of the old ones may get the same values anew.
        let is_rewritten =
            !called.before.is_subset(&called.after) && !called.after.is_subset(&called.before);
        let adjusted = self.ledger.replaced.iter().find(|it| {
            (!is_rewritten || it.before.contents.shape == it.after.contents.shape)
                && has_other_value(it.before, it.after, &self.values)
        });
        let line =
            adjusted.map(|it| it.after.line).or_else(|| other_input(self.pair, &self.values));
        let is_mocking = new.file == old.file && new.mocks.len() > old.mocks.len();
        (line.filter(|_| !is_helper).map(|line| (line, TestEvent::OtherValue)))
            .or(is_mocking.then_some((new.line, TestEvent::NewMock { is_helper })))
    }
}

pub fn sites(assertions: &[&Assertion]) -> usize {
    assertions.iter().map(|it| it.site).collect::<FxHashSet<_>>().len()
}

fn loss(pair: Sides<&TracedTest>, ledger: &Ledger) -> Option<Weakening> {
    let (lost, first) = (&ledger.lost[..], ledger.lost.first()?);
    let live = pair.map(|test| Vec::from_iter(live(test)));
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
