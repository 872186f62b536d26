//! Whether a test now expects or feeds another value, or replaces more code.

use rustc_hash::{FxHashMap, FxHashSet};

use super::edit::{NAMES_OF_A_PLAIN_EDIT, NAMES_OF_A_SMALL_EDIT, TestEdit, cases};
use super::event::TestEvent;
use super::ledger::live;
use super::strength::{expects_other_constant, feeds_more, has_same_subject, is_within, strength};
use crate::detector::warnings::moves::cancel;
use crate::scanner::testing::{Assertion, Contents, Relation, Repetition, TestKey, TestStep};
use crate::sides::Sides;

impl TestEdit<'_> {
    /// With its line. There is none where other source changed.
    pub fn adjustment(&self, is_helper: bool) -> Option<(u32, TestEvent)> {
        let Sides { before: old, after: new } = self.pair;
        if !self.is_code_same {
            return None;
        }
        let line = (!is_helper).then(|| {
            self.other_expectation().or_else(|| self.other_input()).or_else(|| self.lost_value())
        });
        let is_mocking = new.file == old.file
            && self.own_names.before == 0
            && new.mocks.len() > old.mocks.len()
            && new.mockings > old.mockings
            && live(new).count() >= live(old).count();
        (line.flatten().map(|line| (line, TestEvent::OtherValue)))
            .or(is_mocking.then_some((new.line, TestEvent::NewMock { is_helper })))
    }

    fn other_expectation(&self) -> Option<u32> {
        let (called, values) = (&self.called, self.values.as_ref());
        // A test that calls other functions in place of the old ones may get the same values anew.
        let is_rewritten =
            !called.before.is_subset(&called.after) && !called.after.is_subset(&called.before);
        let has_only_more_rows = cases(self.pair.after) > cases(self.pair.before)
            && values.before.is_subset(values.after);
        let adjusted = self.ledger.replaced.iter().find(|it| {
            (!is_rewritten || it.before.contents.shape == it.after.contents.shape)
                && has_other_value(it.before, it.after, values)
                && (self.expects_otherwise(**it)
                    || self.spells_other_value(it.map(|it| &it.contents)))
        });
        adjusted.filter(|_| !has_only_more_rows).map(|it| it.after.line)
    }

    /// Whether the assertion itself shows it: another constant, the opposite, or another name.
    fn expects_otherwise(&self, Sides { before: old, after: new }: Sides<&Assertion>) -> bool {
        let most_names =
            if self.is_among_many { NAMES_OF_A_PLAIN_EDIT } else { NAMES_OF_A_SMALL_EDIT };
        let is_reworded = old.written != new.written && has_same_subject(old, new);
        self.own_names.after <= most_names
            && (expects_other_constant(old, new)
                || is_reworded && (!self.is_among_many || old.is_negated != new.is_negated))
    }

    /// Whether a plain edit brought or took one of the values that differ, which did not merely move.
    fn spells_other_value(&self, contents: Sides<&Contents>) -> bool {
        let values = contents.map(|it| FxHashSet::from_iter(&it.values));
        let is_edited = self.pair.before.code != self.pair.after.code;
        let came_or_went = |value: &TestKey| match self.pair.map(|it| it.words.contains(value)) {
            // It stands in a hook, or it is worked out.
            Sides { before: false, after: false } => {
                !is_edited || self.own_names == Sides::default()
            }
            spelled => spelled.before != spelled.after,
        };
        // `"integer"` became `Types.INTEGER`, which may be the same.
        let got_name = self.values.after.is_subset(&self.values.before) && self.own_names.after > 0;
        self.own_names.into_iter().all(|count| count <= NAMES_OF_A_PLAIN_EDIT)
            && !got_name
            && values.before.symmetric_difference(&values.after).any(|it| came_or_went(it))
    }

    /// The line of the checks that took the place of one with a value which the test no longer meets,
    /// although it calls and names nothing new that could give that value.
    fn lost_value(&self) -> Option<u32> {
        let names = self.pair.map(|test| {
            FxHashSet::from_iter(test.contents().flat_map(|it| it.calls.iter().chain(&it.names)))
        });
        let is_read = |it: &Assertion| {
            it.relation != Relation::Unknown
                && it.repetition != Repetition::UnknownCases
                && !it.contents.assembles_text
        };
        let is_missed = |old: &Assertion| {
            matches!(old.relation, Relation::Equal | Relation::Near)
                && old
                    .operands
                    .first()
                    .and_then(|it| it.producer)
                    .is_some_and(|it| self.called.after.contains(&it))
                && old.contents.values.iter().any(|it| !self.values.after.contains(it))
        };
        let successor = self.ledger.replaced.iter().find(|it| {
            is_missed(it.before) && it.before.contents.shape == it.after.contents.shape
        })?;
        (!self.is_among_many
            && names.after.is_subset(&names.before)
            && live(self.pair.after).all(is_read))
        .then_some(successor.after.line)
    }

    /// The line of a call that is as it was, but for a value that the test no longer has.
    fn other_input(&self) -> Option<u32> {
        let mut steps =
            self.pair.map(|test| Vec::from_iter(test.steps.iter().filter(|it| !it.is_idle)));
        cancel(&mut steps, |it| Some(it.contents.key()));
        let has_lost_value =
            |it: &&&TestStep| it.contents.values.iter().any(|it| !self.values.after.contains(it));
        let changed = steps.before.iter().filter(has_lost_value);
        let by_shape: FxHashMap<_, _> =
            changed.map(|it| (it.contents.shape, &it.contents)).collect();
        let differs = |new: &Contents| {
            by_shape
                .get(&new.shape)
                .is_some_and(|old| self.spells_other_value(Sides::new(old, new)))
        };
        steps.after.iter().find(|it| differs(&it.contents)).map(|it| it.line)
    }
}

/// Whether `new`, which took the place of `old`, expects or feeds another value. `all` has the
/// values of their tests.
fn has_other_value(old: &Assertion, new: &Assertion, all: Sides<&FxHashSet<TestKey>>) -> bool {
    let (before, after) = (&old.contents, &new.contents);
    let swaps_values = before.values.iter().any(|it| !all.after.contains(it))
        && !is_within(&after.values, &before.values);
    // Values differ as a matter of course between assertions about different things.
    let swaps_values = swaps_values && (has_same_subject(old, new) || before.calls == after.calls);
    // `"%s/cart" % base` and `base + "/cart"` differ in their literals, and not in their value.
    let swaps_expected = expects_other_constant(old, new);
    // A field that was left out, as `skip: false` may be, brings no value.
    let has_new_value = after.values.iter().any(|it| !all.before.contains(it));
    let assembles_text = before.assembles_text || after.assembles_text;
    let swaps_values = swaps_values
        && (swaps_expected || has_new_value && before.calls == after.calls && !assembles_text);
    if old.relation != new.relation {
        return swaps_values && strength(new) <= strength(old) && has_same_subject(old, new);
    }
    if old.is_negated != new.is_negated {
        return has_same_subject(old, new)
            && (strength(new) <= strength(old) || before.values == after.values);
    }
    if before.shape == after.shape {
        let is_tighter = old.slack.zip(new.slack).is_some_and(|(old, new)| new < old);
        return before.values != after.values && !is_tighter;
    }
    match (&old.operands[..], &new.operands[..]) {
        // A value that only got a name, in a file that did not change, may be the same.
        ([subject, expected], [same, other])
            if subject.key == same.key && old.relation != Relation::Unknown =>
        {
            let has_other_name = expected.is_name && other.is_name && expected.key != other.key;
            let has_same_values = is_within(&before.values, &after.values)
                && is_within(&after.values, &before.values);
            // What was worked out may be the very value that is now written out, and the reverse.
            let is_inlined = match expected.is_constant {
                true => !other.is_constant && !is_within(&after.calls, &before.calls),
                false => other.is_constant || !is_within(&before.calls, &after.calls),
            };
            let is_unsure = is_inlined || assembles_text && !swaps_expected;
            has_other_name || !(expected.is_name || other.is_name || has_same_values || is_unsure)
        }
        _ => {
            old.relation != Relation::Unknown && swaps_values
                || feeds_more(old, new) && before.calls == after.calls && !assembles_text
        }
    }
}
