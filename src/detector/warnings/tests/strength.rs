//! How much an assertion demands, and of what.

use rustc_hash::FxHashSet;

use crate::scanner::testing::{Assertion, Contents, Operand, Relation, TestKey};
use crate::sides::Sides;

/// Below this, a tolerance only allows for the rounding of floating-point numbers.
pub const ROUNDING: f64 = 1e-5;

/// How little passes it, if that is known.
pub fn strength(assertion: &Assertion) -> Option<u8> {
    Some(match (assertion.relation, assertion.is_negated) {
        (Relation::Unknown | Relation::Called | Relation::Shown, _) => return None,
        (Relation::Equal, false) => 5,
        (Relation::Near, false) if assertion.slack.is_none_or(|it| it < ROUNDING) => 5,
        (Relation::Near, false) => 4,
        (Relation::Below | Relation::Part | Relation::Raises, _) => 3,
        (Relation::Type | Relation::True, _) => 2,
        (Relation::Equal | Relation::Near | Relation::Vague, _) => 1,
    })
}

/// Whether it asks for a value, an error or a call, and not for just anything.
pub fn is_demanding(assertion: &Assertion) -> bool {
    assertion.relation == Relation::Raises
        || strength(assertion).is_none_or(|strength| strength == 5)
}

pub fn is_weaker(old: &Assertion, new: &Assertion) -> bool {
    if new.relation == Relation::Shown {
        let had_value = old.operands.iter().any(|it| it.is_constant && !it.is_empty);
        return had_value && !new.is_negated && has_same_subject(old, new);
    }
    // `toHaveBeenCalledTimes(1)` became `calls.length >= 1`.
    if (old.relation, new.relation) == (Relation::Called, Relation::Below) {
        return has_constant(old) && is_about_part(new, old);
    }
    // `is_leap(2000) is True` became a check of its type.
    if old.is_exact && old.relation == Relation::True && new.relation == Relation::Type {
        return has_same_subject(old, new) && new.operands[0].key == old.operands[0].key;
    }
    // `items == []` and `not items` say the same.
    let is_emptiness = old.operands.iter().any(|it| it.is_empty)
        && new.is_negated
        && new.relation == Relation::True;
    // `is None` became `is not None`, which is another value.
    let is_flipped = old.relation == new.relation
        && subjects(new).next().is_some()
        && old
            .operands
            .iter()
            .any(|old| old.is_empty && new.operands.iter().any(|new| new.key == old.key));
    // To answer `false` in place of an error is other behaviour, and so is an error in place of a
    // value. An error's type is the error.
    let is_other_answer = old.relation == Relation::Raises
        && matches!(new.relation, Relation::True | Relation::Type)
        || (new.relation, new.is_negated) == (Relation::Raises, false);
    // So is `is True` for `== "yes"`, and `not total` for `total == 5`.
    let is_other_truth = old.is_exact && new.is_exact && old.relation == new.relation;
    let is_other_value = (new.is_exact
        || new.is_negated && !old.is_negated && new.relation == Relation::True)
        && matches!(&new.operands[..], [only] if subjects(old).any(|it| it.key == only.key));
    // And so are `toMatchObject({ id: 1 })`, `is_err()` and `user.ok is True` for a null.
    let is_filled = old.relation == Relation::Equal
        && old.operands.iter().any(|it| it.is_empty)
        && match (new.relation, new.is_negated) {
            (Relation::Part, false) => new.operands.iter().any(|it| it.is_constant && !it.is_empty),
            (Relation::Type, _) => new.operands.len() == 1,
            _ => new.is_exact,
        };
    // Whatever `toHaveTextContent("Go")` demands, it is more than `toBeDefined()`.
    let expects_value = has_constant(old) && !old.is_negated;
    let least = (expects_value && has_same_subject(old, new)).then_some(2);
    strength(old).or(least).zip(strength(new)).is_some_and(|(old, new)| new < old)
        && !is_emptiness
        && !is_flipped
        && !is_other_value
        && !is_other_truth
        && !is_filled
        && !is_other_answer
}

pub fn has_constant(assertion: &Assertion) -> bool {
    assertion.operands.iter().any(|it| it.is_constant)
}

pub fn subjects(assertion: &Assertion) -> impl Iterator<Item = &Operand> {
    assertion.operands.iter().filter(|it| !it.is_constant)
}

/// Whether `new` takes only a part of a subject of `old`, as `len(names)` does of `names`.
pub fn reduces(old: &Assertion, new: &Assertion) -> bool {
    subjects(new).any(|new| subjects(old).any(|old| new.reduces.contains(&old.key)))
}

/// Whether a subject of `part` is drawn from one of `whole`, as `user.name` is from `user`.
pub fn is_about_part(part: &Assertion, whole: &Assertion) -> bool {
    subjects(part).any(|part| subjects(whole).any(|whole| part.wholes.contains(&whole.key)))
}

pub fn has_same_subject(old: &Assertion, new: &Assertion) -> bool {
    let is_of = |new: &Operand, old: &Operand| new.key == old.key || new.wholes.contains(&old.key);
    // Of two computed operands, either may be the expected value.
    let candidates = if subjects(new).count() == 1 { usize::MAX } else { 1 };
    subjects(new).any(|new| subjects(old).take(candidates).any(|old| is_of(new, old)))
}

pub fn expects_other_constant(old: &Assertion, new: &Assertion) -> bool {
    let expected = Sides::new(old, new)
        .map(|it| Vec::from_iter(it.operands.iter().filter(|it| it.is_constant).map(|it| it.key)));
    !expected.before.is_empty() && !expected.after.is_empty() && expected.before != expected.after
}

/// `fee(100) == 5` became `fee(100, "EUR") == 5` or `fee(100) - 1 == 5`.
pub fn feeds_more(old: &Assertion, new: &Assertion) -> bool {
    let ([subject, expected], [other, same]) = (&old.operands[..], &new.operands[..]) else {
        return false;
    };
    expected.key == same.key
        && subject.producer.is_some()
        && subject.producer == other.producer
        && !is_within(&new.contents.values, &old.contents.values)
        && is_within(&new.contents.calls, &old.contents.calls)
}

/// Whether `wholes` together have all the values and names of `part`.
pub fn holds_all(wholes: &[&Contents], part: &Contents) -> bool {
    let values: Vec<_> = wholes.iter().flat_map(|it| &it.values).copied().collect();
    let names: FxHashSet<_> = wholes.iter().flat_map(|it| it.all_names()).collect();
    is_within(&part.values, &values) && part.all_names().all(|name| names.contains(&name))
}

/// Whether each key is in `whole` at least as often as in `part`.
pub fn is_within(part: &[TestKey], whole: &[TestKey]) -> bool {
    let [part, whole] = [part, whole].map(|keys| {
        let mut sorted = keys.to_vec();
        sorted.sort_unstable();
        sorted
    });
    let mut whole = whole.into_iter();
    part.into_iter().all(|key| whole.any(|other| other == key))
}
