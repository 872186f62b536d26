//! Whether an assertion checks what another did, in other words.

use super::ledger::MOST_CANDIDATES;
use super::loosening::{blurs_result, weakening};
use super::strength::{
    feeds_more, has_constant, has_same_subject, holds_all, is_about_part, is_weaker, reduces,
    subjects,
};
use crate::scanner::testing::{Assertion, Contents, Operand, Relation, Repetition};

/// Whether `new` may check what `old` did, in other words.
pub fn may_restate(old: &Assertion, new: &Assertion) -> bool {
    let is_opaque =
        matches!(new.relation, Relation::True | Relation::Unknown) && !has_same_subject(old, new);
    let is_opposite = old.relation == new.relation && old.is_negated != new.is_negated;
    new.hindrance <= old.hindrance
        && (new.contents.shape != old.contents.shape
            || new.relation == Relation::Unknown && old.relation != new.relation)
        && !is_opposite
        && !feeds_more(old, new)
        && !blurs_result(old, new)
        && (is_opaque || new.relation == Relation::Unknown || !is_weaker(old, new))
        && weakening(old, new, false).is_none()
}

/// Whether `new` checks something larger, and with it what `old` did.
pub fn covers(old: &Assertion, new: &Assertion) -> bool {
    // `EqualError(err, "why")` also says that there is an error.
    let is_null_check =
        |it: &Assertion| it.relation == Relation::Equal && it.operands.iter().any(|it| it.is_empty);
    if is_null_check(old) && old.is_negated && !new.is_negated && !is_null_check(new) {
        return matches!(new.relation, Relation::Equal | Relation::Part)
            && pins_down(new, old)
            && new.hindrance <= old.hindrance;
    }
    // Constants are the last operands, so this is the expected value if there is one.
    let keeps_value = old.contents.values.last().is_some_and(|it| new.contents.values.contains(it));
    let is_covered = match (old.relation, new.relation) {
        // `toHaveBeenCalledWith(5)` and `mock.calls == [[5]]`, either way round.
        (Relation::Called, Relation::Equal) => is_about_part(new, old),
        (_, Relation::Called) => is_about_part(old, new),
        // `path == "/cart"` for `path.startswith("/")`.
        (Relation::Part | Relation::Type | Relation::Below, Relation::Equal)
            if pins_down(new, old) =>
        {
            true
        }
        // `items == ["a", "b"]` for `items[0] == "a"` and `len(items) == 2`.
        (_, Relation::Equal) => is_about_part(old, new) && (keeps_value || reduces(new, old)),
        // `toMatchObject({ id: 1 })` for `user.id == 1`.
        (_, Relation::Part) => is_about_part(old, new) && keeps_value && has_constant(old),
        (Relation::Raises, _) => false,
        // `toThrow("empty")` for `error.message == "empty"` in a handler.
        (_, Relation::Raises) => old.contents.calls.is_empty() && keeps_value,
        _ => false,
    };
    is_covered && !new.is_negated && !old.is_negated && new.hindrance <= old.hindrance
}

/// Whether `new` compares a subject of `old` with a constant.
fn pins_down(new: &Assertion, old: &Assertion) -> bool {
    matches!(&new.operands[..], [subject, expected]
        if expected.is_constant && subjects(old).any(|old| old.key == subject.key))
}

/// Whether a loop in `parts` picks items of what `old` checked, and none of `all` checks their number.
pub fn picks_items(old: &Assertion, parts: &[&Assertion], all: &[&Assertion]) -> bool {
    parts.iter().all(|it| it.repetition > old.repetition && is_about_part(it, old))
        && all.len() <= MOST_CANDIDATES
        && !all.iter().any(|it| reduces(old, it))
}

/// Whether `new` runs for rows that nobody knows here, among which that of `old` may be.
pub fn may_have_row(old: &Assertion, new: &Assertion) -> bool {
    let is_of_same = |new: &Operand| {
        new.producer.is_some() && subjects(old).any(|old| old.producer == new.producer)
    };
    new.repetition == Repetition::UnknownCases
        && old.repetition != new.repetition
        && !is_about_part(new, old)
        && (old.written == new.written || subjects(new).any(is_of_same))
}

/// Whether both expect an error or a call, and what only `old` said of it is now among `checked`.
pub fn is_split_expectation(old: &Assertion, new: &Assertion, checked: &[&Contents]) -> bool {
    // A spy's library has its own names for the same demands.
    let demands = match old.relation {
        Relation::Called if !old.contents.values.is_empty() => {
            Contents { values: old.contents.values.clone(), ..Contents::default() }
        }
        _ => Contents { members: Vec::new(), ..old.contents.clone() },
    };
    old.relation == new.relation
        && matches!(old.relation, Relation::Raises | Relation::Called)
        && (old.is_negated, old.hindrance) == (new.is_negated, new.hindrance)
        && holds_all(checked, &demands)
}
