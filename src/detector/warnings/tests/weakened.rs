//! Which of the replaced assertions of a test count, and the worst of them.

use rustc_hash::FxHashSet;

use super::edit::{NAMES_OF_A_SMALL_EDIT, TestEdit, own_steps};
use super::event::Weakening;
use super::ledger::{Gains, Ledger, MOST_CANDIDATES, live};
use super::loosening::weakening;
use super::restating::is_split_expectation;
use super::strength::{has_same_subject, is_about_part, is_demanding, reduces};
use crate::scanner::testing::{Assertion, Hindrance, Relation, Repetition, TestKey, TestRole};
use crate::sides::Sides;

/// As in `is not None` or `to.be.ok`.
const NAMES_OF_A_MATCHER: usize = 3;

impl TestEdit<'_> {
    pub fn excuse_replacements(&mut self, gains: &Gains) {
        let Ledger { replaced, added, .. } = &mut self.ledger;
        // What `raises(Error, match="empty")` asked of the message, another assertion may ask.
        let checked: Vec<_> = live(self.pair.after).map(|it| &it.contents).collect();
        replaced.retain(|it| !is_split_expectation(it.before, it.after, &checked));
        replaced.retain(|it| !it.after.is_remote || it.before.meaning == it.after.meaning);
        // The test was split, and each part checks a field.
        replaced.retain(|it| {
            !(is_about_part(it.after, it.before) && gains.has_part_in_new_test(it.before))
        });
        // In a test that was rewritten to check more, which assertion replaced which is a guess.
        let fresh: FxHashSet<_> = self.fresh.iter().map(|it| it.written).collect();
        let successors: FxHashSet<_> = replaced.iter().map(|it| it.after.written).collect();
        // A further item of the old subject, or its size, is not more than the whole.
        let is_less = |new: &Assertion| {
            let is_item = new.operands.first().is_some_and(|it| !it.wholes.is_empty());
            is_item && successors.contains(&new.written)
                || replaced.iter().take(MOST_CANDIDATES).any(|it| reduces(it.before, new))
        };
        let is_more =
            |it: &Assertion| fresh.contains(&it.written) && !(self.is_code_same && is_less(it));
        let asks_all = |it: &Assertion| {
            it.relation == Relation::Unknown
                || (it.relation, it.is_negated) == (Relation::Equal, false)
        };
        if added.iter().any(|it| asks_all(it) && is_more(it)) {
            replaced.retain(|it| {
                it.before.written == it.after.written
                    && it.before.contents.shape == it.after.contents.shape
                    || it.before.meaning == it.after.meaning
            });
        }
        self.excuse_hindrances(&fresh);
    }

    /// For hindrances that may be the tracer's own. `fresh` has the code of the fresh assertions.
    fn excuse_hindrances(&mut self, fresh: &FxHashSet<TestKey>) {
        let replaced = &mut self.ledger.replaced;
        // Where the tracer saw that hindrance before, it may misread the test's helper or macro.
        let seen: FxHashSet<_> =
            self.pair.before.assertions.iter().map(|it| it.hindrance).collect();
        replaced.retain(|Sides { before, after }| {
            after.hindrance < Some(Hindrance::Mocked)
                || !after.is_in_helper
                || !seen.contains(&after.hindrance)
                || before.written == after.written
        });
        // Which branch of a helper runs depends on its arguments, which the tracer may misread.
        let is_plain =
            (self.own_names.after <= NAMES_OF_A_SMALL_EDIT || self.is_code_same)
                && self.fresh.iter().filter(|it| it.hindrance.is_none() || !self.is_code_same).all(
                    |it| !is_demanding(it) || it.operands.iter().any(|it| !it.reduces.is_empty()),
                );
        let is_plain =
            is_plain || self.is_code_same && live(self.pair.after).all(|it| it.hindrance.is_some());
        let is_helper = self.pair.after.role >= TestRole::Helper;
        let has_new_fork = !self.pair.after.forks.is_subset(&self.pair.before.forks);
        let has_lost_fork = !self.pair.before.forks.is_subset(&self.pair.after.forks);
        // `#[cfg(unix)]` became `if cfg!(windows) { return }`, or a condition was put in other words.
        let has_other_guard = has_lost_fork && (self.is_among_many || !self.is_code_same)
            || self.pair.before.skip.is_some();
        let doubts_conditions =
            is_helper || has_other_guard || self.own_names.after > NAMES_OF_A_SMALL_EDIT;
        // With no new condition, it is only the tracer that no longer knows the answer to an old one.
        let is_old_fork =
            |it: &Sides<&Assertion>| !has_new_fork && !self.is_code_same && it.before.is_under_if;
        // The other arm of a new branch asks the same thing of the same subject.
        let subject = |it: &Assertion| (it.relation, it.operands.first().map(|it| it.key));
        let in_other_arms: FxHashSet<_> =
            self.fresh.iter().filter(|it| it.is_under_if).map(|it| subject(it)).collect();
        replaced.retain(|it| match it.after.hindrance {
            _ if it.before.hindrance == it.after.hindrance && !it.after.is_in_helper => true,
            Some(Hindrance::Conditional) if doubts_conditions || is_old_fork(it) => false,
            Some(Hindrance::Unreachable) if in_other_arms.contains(&subject(it.after)) => false,
            Some(Hindrance::Conditional | Hindrance::Unreachable) => {
                is_plain && (fresh.is_empty() || is_demanding(it.before)) || !it.after.is_in_helper
            }
            _ => true,
        });
        // A script among the tests throws where its own work goes wrong.
        replaced.retain(|it| !(is_helper && it.before.is_guard && it.after.hindrance.is_none()));
        // A helper searched a text by a loop of its own, and nobody knows what that demanded.
        replaced.retain(|Sides { before, after }| {
            !(has_lost_fork
                && !has_new_fork
                && before.written == after.written
                && after.hindrance.is_none()
                && matches!(after.relation, Relation::Vague | Relation::Part))
        });
        // A condition that other rows had already is no new one.
        let guarded = self.pair.before.assertions.iter().filter(|it| it.hindrance.is_some());
        let guarded: FxHashSet<_> = guarded.flat_map(|it| [it.written, it.meaning]).collect();
        let mut arms = self.pair.after.assertions.iter().filter(|it| it.is_under_if);
        let has_other_arm =
            arms.next().is_some_and(|first| arms.any(|it| it.written != first.written));
        replaced.retain(|Sides { before, after }| {
            let is_row_now = after.repetition > before.repetition
                && before.written != after.written
                && has_other_arm;
            after.hindrance != Some(Hindrance::Conditional)
                || before.hindrance.is_some()
                || !(is_row_now
                    || guarded.contains(&after.written)
                    || guarded.contains(&after.meaning))
        });
    }

    /// The worst one, with its line.
    pub fn weakening(&self) -> Option<(Weakening, u32)> {
        let line = self.pair.after.line;
        // A row that now takes another branch meets an assertion that was there before.
        let known: FxHashSet<_> = self.pair.before.assertions.iter().map(|it| it.written).collect();
        let is_other_branch = |it: &&Sides<&Assertion>| {
            it.after.repetition == Repetition::Case
                && it.before.written != it.after.written
                && known.contains(&it.after.written)
        };
        let replaced =
            self.ledger.replaced.iter().filter(|it| !is_other_branch(it)).filter_map(|it| {
                let how = weakening(it.before, it.after, self.is_code_same && !self.has_new_step)?;
                // `const before = count()` is there to be compared with a later call.
                let is_kept_result = how == Weakening::Hindered(Hindrance::Mirrored)
                    && it.after.hindrance < Some(Hindrance::Mirrored)
                    && self.own_names.after > 0
                    && (self.own_names.after > 1 && !(self.is_code_same && it.after.is_in_helper)
                        || own_steps(self.pair.after).any(|step| step.may_check));
                (!is_kept_result && (!self.is_among_many || self.is_evident(*it, how)))
                    .then_some((how, it.after.line))
            });
        let mocked = (self.replaces_subject
            && (self.is_code_same || self.pair.before.code == self.pair.after.code)
            && !self.is_among_many)
            .then_some(Weakening::Hindered(Hindrance::Mocked));
        let worst = replaced.chain(self.loss().map(|it| (it, line))).max();
        worst.or(mocked.map(|it| (it, line)))
    }

    /// Whether the test's own text shows it, as it must among many edits.
    fn is_evident(
        &self,
        Sides { before: old, after: new }: Sides<&Assertion>,
        how: Weakening,
    ) -> bool {
        !new.is_in_helper
            && !old.is_in_helper
            && match how {
                Weakening::Hindered(Hindrance::Conditional | Hindrance::Caught) => {
                    old.written == new.written
                }
                Weakening::Hindered(_) => {
                    new.is_plain && self.fresh.is_empty() && old.written != new.written
                }
                _ => has_same_subject(old, new) && self.own_names.after <= NAMES_OF_A_MATCHER,
            }
    }
}
