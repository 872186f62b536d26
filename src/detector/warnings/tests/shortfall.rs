//! The assertions and cases that a test lost, and that nothing makes up for.

use rustc_hash::FxHashSet;

use super::edit::{
    NAMES_OF_A_PLAIN_EDIT, NAMES_OF_A_SMALL_EDIT, TestEdit, cases, own_steps, sites,
};
use super::event::Weakening;
use super::judge::Judge;
use super::ledger::{MOST_CANDIDATES, live};
use super::strength::{has_same_subject, is_about_part, is_demanding, is_weaker};
use crate::scanner::testing::{Assertion, Hindrance, Relation, Repetition};
use crate::sides::Sides;

impl TestEdit<'_> {
    pub fn excuse_losses(&mut self, judge: &Judge) {
        if self.ledger.lost.is_empty() {
            return;
        }
        let Sides { before: old, after: new } = self.pair;
        // Nobody knows how much a new matcher or function checks: `findByText` fails by itself.
        // One that only took the place of another, as `sample_basket()` of `basket()`, adds nothing.
        let steps = self.pair.map(|test| own_steps(test).count());
        let has_other_steps = self.has_new_step
            && steps.after != steps.before
            && new.idle_subjects <= old.idle_subjects;
        if has_other_steps || self.fresh.iter().any(|it| it.relation == Relation::Unknown) {
            // No such call stands for a row, while the other rows are checked as they were.
            let running: FxHashSet<_> = live(new)
                .filter(|it| it.repetition == Repetition::Case)
                .map(|it| it.written)
                .collect();
            self.ledger.lost.retain(|it| {
                it.repetition == Repetition::Case
                    && running.contains(&it.written)
                    && self.fresh.is_empty()
            });
        }
        // That a test under another name, in another file or in parts is the same one is a guess.
        let has_moved = old.file != new.file || old.title != new.title && self.own_names.after > 0;
        let is_divided = new.has_subtests && !old.has_subtests;
        let is_plain = self.is_code_same
            && self.own_names.after <= NAMES_OF_A_PLAIN_EDIT
            && !judge.gains.has_new_tests();
        if (has_moved || is_divided) && !is_plain {
            return self.ledger.lost.clear();
        }
        if self.is_among_many {
            let is_deletion = self.own_names.after == 0 && self.ledger.added.is_empty();
            self.ledger.lost.retain(|it| is_deletion && !it.is_in_helper);
        }
        let is_reworded = |it: &Sides<&Assertion>| {
            it.before.contents.shape != it.after.contents.shape
                && it.before.written != it.after.written
                && !is_weaker(it.before, it.after)
        };
        let has_other_checks =
            !self.ledger.added.is_empty() || self.ledger.replaced.iter().any(is_reworded);
        let is_only_less = self.is_code_same
            && self.fresh.is_empty()
            && self.ledger.replaced.is_empty()
            && !has_other_checks
            && !self.has_new_step;
        if !is_only_less
            && self.own_names.after
                > if has_other_checks { NAMES_OF_A_PLAIN_EDIT } else { NAMES_OF_A_SMALL_EDIT }
        {
            // Of a test that has nothing left to fail by, that much is sure.
            return self.ledger.lost.retain(|_| live(new).next().is_none());
        }
        self.excuse_guards();
        self.excuse_restated(judge);
        if self.loss().is_some() {
            self.ledger.lost.retain(|it| !judge.lost_code.is_used_by([&it.contents].into_iter()));
        }
    }

    /// For assertions that this test or another now makes in some other way.
    fn excuse_restated(&mut self, judge: &Judge) {
        let Sides { before: old, after: new } = self.pair;
        // Without a handler, an error fails a test by itself.
        let is_implied = |it: &Assertion| {
            (it.relation, it.is_negated) == (Relation::Raises, true)
                && (new.handlers < old.handlers
                    || new.handlers == 0
                        && it.contents.calls.iter().all(|it| self.called.after.contains(it)))
        };
        // Both arms of a branch made the same check in other words, or the branch is gone.
        let checked: FxHashSet<_> = live(new)
            .map(|it| (it.contents.key(), it.is_under_if.then_some(it.is_negated)))
            .collect();
        let is_twin = |it: &Assertion| {
            it.is_in_branch
                && [None, Some(it.is_negated)]
                    .iter()
                    .any(|&sense| checked.contains(&(it.contents.key(), sense)))
        };
        // Where assertions were rewritten, fewer of them may well check more. One that only expects
        // another value was not rewritten.
        let forms: FxHashSet<_> = old
            .assertions
            .iter()
            .map(|it| (it.relation, it.is_negated, it.contents.shape))
            .collect();
        let rewritten = self
            .fresh
            .iter()
            .filter(|it| !forms.contains(&(it.relation, it.is_negated, it.contents.shape)));
        let rewritten = Vec::from_iter(rewritten.take(MOST_CANDIDATES));
        // `"a" in text` and `"b" in text` became `"a b" in text`.
        let searches = self.ledger.replaced.iter().filter(|Sides { before, after }| {
            (after.relation, after.is_negated) == (Relation::Part, false)
                && before.contents.values != after.contents.values
        });
        let searches = Vec::from_iter(searches.map(|it| it.after).take(MOST_CANDIDATES));
        let is_merged = |lost: &Assertion| {
            lost.relation == Relation::Part && searches.iter().any(|it| has_same_subject(lost, it))
        };
        let is_restated = |lost: &Assertion| {
            rewritten.iter().any(|new| {
                is_demanding(new)
                    || !is_weaker(lost, new)
                    || !self.is_code_same && !is_about_part(lost, new)
            }) || is_merged(lost)
        };
        let is_in_new_test = |it: &Assertion| {
            judge.gains.is_in_new_test(new.file, it)
                || self.is_code_same && judge.gains.may_be_in_new_test(new.file, it)
        };
        self.ledger.lost.retain(|it| {
            !is_implied(it)
                && !is_twin(it)
                && !is_restated(it)
                && !is_in_new_test(it)
                && !judge.successors.have_taken_over(old, Some(new), [&it.contents].into_iter())
        });
    }

    /// For assertions that only saw to it that the test could go on, as a call may by itself.
    fn excuse_guards(&mut self) {
        let Sides { before: old, after: new } = self.pair;
        // `total, err := sum()` became `total := sum()`.
        let went_with_result = |it: &Assertion| {
            let mut producers = it.operands.iter().filter_map(|it| it.producer);
            it.is_guard
                && !self.is_code_same
                && producers.any(|it| {
                    old.unpacked.contains(&it)
                        && !new.unpacked.contains(&it)
                        && self.called.after.contains(&it)
                })
        };
        // A helper that only has guards sets the test up, and the test may do without it.
        let checking_lines: FxHashSet<_> =
            live(old).filter(|it| !it.is_guard).map(|it| it.line).collect();
        let is_helper_gone = old.helpers.iter().any(|it| !new.helpers.contains(it));
        let can_still_fail = live(new).next().is_some();
        let went_with_set_up = |it: &Assertion| {
            let went = it.is_in_helper && is_helper_gone && !checking_lines.contains(&it.line);
            // One that stays had to follow the other code.
            can_still_fail && (went || it.is_in_set_up && !self.is_code_same)
        };
        // The test still calls a helper, which now lies in a file that nobody read.
        let is_helper_unread = old.helpers.iter().any(|it| {
            !new.helpers.contains(it)
                && self.called.after.contains(it)
                && !self.called.before.contains(it)
        });
        // `expect(findByText("Go")).toBeTruthy()` asks no more than `await findByText("Go")`.
        let steps: FxHashSet<_> = own_steps(new).map(|it| it.contents.key()).collect();
        let is_a_step_now = |it: &Assertion| {
            it.relation == Relation::Vague && !it.is_plain && steps.contains(&it.contents.key())
        };
        // `listen((err) => assert.ifError(err))` became `await listen()`, which throws by itself.
        let went_with_source = |it: &Assertion| {
            let mut producers = it.operands.iter().filter_map(|it| it.producer);
            it.is_guard
                && self.own_names.after > 0
                && (can_still_fail || new.has_subtests)
                && producers.all(|it| !self.called.after.contains(&it))
        };
        self.ledger.lost.retain(|it| {
            !(went_with_result(it)
                || went_with_source(it)
                || went_with_set_up(it)
                || is_a_step_now(it)
                || it.is_in_helper && is_helper_unread)
        });
    }

    pub fn loss(&self) -> Option<Weakening> {
        let Self { pair, ledger, .. } = self;
        let (lost, first) = (&ledger.lost[..], ledger.lost.first()?);
        let live = pair.map(|test| Vec::from_iter(live(test).filter(|it| !it.is_remote)));
        let at_site = |all: &[&Assertion]| all.iter().filter(|it| it.site == first.site).count();
        // A row that now takes another branch, as with `wantErr: true`, is still a case.
        let fewer_cases = cases(pair.before).saturating_sub(cases(pair.after));
        let has_fewer_cases = fewer_cases > 0;
        let still_written: FxHashSet<_> =
            pair.after.assertions.iter().map(|it| it.written).collect();
        let is_row = |it: &Assertion| {
            it.repetition == Repetition::Case && still_written.contains(&it.written)
        };
        let whole: Vec<_> = lost.iter().copied().filter(|it| !is_row(it)).collect();
        // A rewritten test has lost nothing unless it has fewer than it had.
        let fewer = sites(&live.before).saturating_sub(sites(&live.after)).min(sites(&whole));
        if fewer > 0
            && !(has_fewer_cases && lost.iter().all(|it| it.repetition == Repetition::Case))
        {
            return Some(Weakening::LostAssertions { lost: fewer, total: sites(&live.before) });
        }
        let is_cut_off = ledger.added.is_empty()
            && pair.after.assertions.iter().any(|it| {
                it.meaning == first.meaning && it.hindrance == Some(Hindrance::Unreachable)
            });
        let has_lost_cases = first.repetition == Repetition::Case
            && live.after.len() < live.before.len()
            && self.fresh.is_empty()
            && (has_fewer_cases || is_cut_off);
        let rows = |all: &[&Assertion]| {
            FxHashSet::from_iter(all.iter().map(|it| it.case).filter(|&case| case > 0)).len()
        };
        let (lost, total) = match has_fewer_cases {
            true => (rows(lost).min(fewer_cases), rows(&live.before)),
            false => (at_site(lost), at_site(&live.before)),
        };
        has_lost_cases.then_some(Weakening::LostCases { lost, total })
    }
}
