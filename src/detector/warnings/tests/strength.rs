//! How one assertion stands to another.

use rustc_hash::FxHashSet;

use super::event::Weakening;
use crate::scanner::testing::{
    Assertion, Contents, Hindrance, Operand, Relation, Repetition, TestKey,
};
use crate::sides::Sides;

/// Below this, a tolerance only allows for the rounding of floating-point numbers.
const ROUNDING: f64 = 1e-5;

/// How little passes it, if that is known.
fn strength(assertion: &Assertion) -> Option<u8> {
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
    // And so is `toMatchObject({ id: 1 })` for `toEqual(undefined)`.
    let is_filled = old.operands.iter().any(|it| it.is_empty)
        && (old.relation, new.relation, new.is_negated) == (Relation::Equal, Relation::Part, false)
        && new.operands.iter().any(|it| it.is_constant && !it.is_empty);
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

fn has_constant(assertion: &Assertion) -> bool {
    assertion.operands.iter().any(|it| it.is_constant)
}

fn expects_same(old: &Assertion, new: &Assertion) -> bool {
    has_constant(old)
        && has_constant(new)
        && !expects_other_constant(old, new)
        && !old.contents.calls.is_empty()
}

fn has_twins(assertion: &Assertion) -> bool {
    matches!(&assertion.operands[..], [left, right] if left.key == right.key && !left.is_constant)
}

fn subjects(assertion: &Assertion) -> impl Iterator<Item = &Operand> {
    assertion.operands.iter().filter(|it| !it.is_constant)
}

/// Whether `new` takes only a part of a subject of `old`, as `len(names)` does of `names`.
pub fn reduces(old: &Assertion, new: &Assertion) -> bool {
    subjects(new).any(|new| subjects(old).any(|old| new.reduces.contains(&old.key)))
}

/// Whether a loop in `parts` picks items of what `old` checked, and none of `all` checks their number.
pub fn picks_items(old: &Assertion, parts: &[&Assertion], all: &[&Assertion]) -> bool {
    parts.iter().all(|it| it.repetition > old.repetition && is_about_part(it, old))
        && !all.iter().any(|it| reduces(old, it))
}

/// Whether a subject of `part` is drawn from one of `whole`, as `user.name` is from `user`.
pub fn is_about_part(part: &Assertion, whole: &Assertion) -> bool {
    subjects(part).any(|part| subjects(whole).any(|whole| part.wholes.contains(&whole.key)))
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

pub fn has_same_subject(old: &Assertion, new: &Assertion) -> bool {
    let is_of = |new: &Operand, old: &Operand| new.key == old.key || new.wholes.contains(&old.key);
    // Of two computed operands, either may be the expected value.
    let candidates = if subjects(new).count() == 1 { usize::MAX } else { 1 };
    subjects(new).any(|new| subjects(old).take(candidates).any(|old| is_of(new, old)))
}

/// How `new`, which took the place of `old`, lets more pass. An assertion about something else is
/// looser only if the code under test is the same.
pub fn weakening(old: &Assertion, new: &Assertion, is_code_same: bool) -> Option<Weakening> {
    let is_same = old.meaning == new.meaning || old.written == new.written;
    // `results` is the literal `[]`, which a callback fills.
    let is_of_literal = subjects(new).next().is_none()
        && old
            .operands
            .first()
            .zip(new.operands.first())
            .is_some_and(|(old, new)| old.key == new.key && old.is_empty);
    let has_subject = has_same_subject(old, new) || is_of_literal;
    let shares_operand =
        old.operands.iter().any(|old| new.operands.iter().any(|it| it.key == old.key));
    let is_telling = |hindrance: &Hindrance| match hindrance {
        Hindrance::Conditional if old.is_in_branch => false,
        // An error that had to come is now checked only if it does.
        Hindrance::Conditional if old.relation == Relation::Raises && shares_operand => true,
        // `slug.decode() == "a-b"` still expects that value of that function.
        Hindrance::Conditional
            if expects_same(old, new) && is_within(&old.contents.calls, &new.contents.calls) =>
        {
            true
        }
        Hindrance::Unawaited | Hindrance::Conditional => is_same || is_code_same,
        Hindrance::Sifted => is_same && old.hindrance.is_none(),
        // The same code cannot have turned into a comparison.
        Hindrance::OneValue if old.written == new.written => old.relation == new.relation,
        // It made the same call twice before, with some other statement in between.
        Hindrance::Mirrored if has_twins(old) => false,
        Hindrance::FallsBack | Hindrance::SetByTest | Hindrance::Mirrored => {
            is_same || shares_operand
        }
        _ => true,
    };
    if let Some(hindrance) =
        new.hindrance.filter(|it| new.hindrance > old.hindrance && is_telling(it))
    {
        return Some(Weakening::Hindered(hindrance));
    }
    // `fee(100) == 5` became `fee(100) == fee(100)`, whatever runs between the two calls.
    let is_of_expected = || {
        is_within(&new.contents.values[..new.contents.values.len() / 2], &old.contents.values)
            && !new.contents.values.is_empty()
    };
    if has_twins(new)
        && has_constant(old)
        && (shares_operand || is_of_expected())
        && (new.relation, new.is_negated) == (Relation::Equal, false)
    {
        return Some(Weakening::Hindered(Hindrance::Mirrored));
    }
    // `fee(100) == 5` became `Mock(return_value=5)(100) == 5`.
    let is_real = |it: &Operand| it.producer.is_some() && !it.is_faked;
    if shares_operand
        && old.operands.first().is_some_and(is_real)
        && new.operands.first().is_some_and(|it| it.is_faked)
    {
        return Some(Weakening::Hindered(Hindrance::Mocked));
    }
    let is_alike = (old.relation, old.is_negated) == (new.relation, new.is_negated);
    if has_subject && is_alike && new.slack.is_some_and(|new| new > old.slack.unwrap_or(ROUNDING)) {
        return Some(Weakening::WiderTolerance);
    }
    // `raises(Error, match="empty")` became `raises(Error)`.
    let has_call = |it: &Assertion| it.operands.iter().any(|it| it.producer.is_some());
    let is_other_error = new
        .operands
        .iter()
        .any(|new| new.is_name && !old.operands.iter().any(|old| old.key == new.key));
    let demands_less = is_alike
        && old.relation == Relation::Raises
        && (is_code_same || !is_other_error)
        && (has_call(new) || !has_call(old))
        && new.operands.len() < old.operands.iter().filter(|it| !it.is_empty).count();
    // `assert_called_once_with(5)` became `assert_called()`.
    let keys = |it: &Assertion| Vec::from_iter(it.operands.iter().map(|it| it.key));
    let asks_less_of_calls = is_alike
        && (old.relation, old.is_negated) == (Relation::Called, false)
        && new.operands.len() < old.operands.len()
        && is_within(&keys(new), &keys(old));
    // `user["id"] == 1` became `"id" in user`, or `user is not None`.
    let asks_nothing_new =
        old.is_negated == new.is_negated && is_within(&new.contents.values, &old.contents.values);
    let steps_back = is_about_part(old, new)
        && is_weaker(old, new)
        && !covers(old, new)
        && (strength(new) == Some(1) || asks_nothing_new);
    // `charge(5)` became `charge(anyInt())`.
    let has_wildcard = has_subject
        && is_alike
        && new.wildcards > old.wildcards
        && new.contents.values.len() < old.contents.values.len();
    let expects_no_error = (old.relation, old.is_negated) == (Relation::Raises, false)
        && (new.relation, new.is_negated) == (Relation::Raises, true);
    if expects_no_error && is_code_same {
        return Some(Weakening::Inverted);
    }
    // `err != nil` became `err != nil || n != 0`.
    let has_alternative = new.relation == Relation::Vague
        && old.relation != Relation::Vague
        && new.operands.len() > old.operands.len().max(1)
        && is_within(&keys(old), &keys(new));
    if steps_back
        || has_wildcard
        || blurs_both(old, new)
        || is_code_same && blurs_result(old, new)
        || has_alternative
    {
        return Some(Weakening::Looser);
    }
    // `user == {...}` became `user["name"] == "Ada"`.
    let selects = is_code_same
        && !feeds_more(old, new)
        && subjects(new).any(|new| subjects(old).any(|old| new.wholes.contains(&old.key)));
    let is_lossy = (reduces(old, new) || selects)
        && strength(new) <= strength(old)
        && old.relation != Relation::True
        && !old.operands.iter().any(|it| it.is_empty);
    // `assertEqual(wantClose, count > 0)` demands another thing of another row.
    let is_other_row = old.written == new.written
        && new.repetition == Repetition::Case
        && (old.is_negated == new.is_negated || !expects_other_constant(old, new))
        && (new.relation == old.relation || !is_code_same && new.relation != Relation::Vague);
    let is_looser =
        is_weaker(old, new) && !is_other_row || demands_less || asks_less_of_calls || is_lossy;
    let is_related =
        || new.contents.all_names().any(|name| old.contents.all_names().any(|it| it == name));
    let asks_less = || {
        is_code_same
            && new.repetition <= old.repetition
            && !(is_demanding(new) && old.relation != new.relation)
            && is_related()
            // `waitFor(() => size == 0)` may ask all that `size == 0` did.
            && (new.relation != Relation::Vague || is_within(&new.contents.calls, &old.contents.calls))
            && !holds_all(&[&new.contents], &old.contents)
    };
    let is_inverted = old.relation == new.relation && !is_alike && keys(old) == keys(new);
    let how = if is_inverted { Weakening::Inverted } else { Weakening::Looser };
    (is_looser && (has_subject || asks_less())).then_some(how)
}

/// Whether `new`, which took the place of `old`, expects or feeds another value. `all` has the
/// values of their tests.
pub fn has_other_value(old: &Assertion, new: &Assertion, all: Sides<&FxHashSet<TestKey>>) -> bool {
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

pub fn expects_other_constant(old: &Assertion, new: &Assertion) -> bool {
    let expected = Sides::new(old, new)
        .map(|it| Vec::from_iter(it.operands.iter().filter(|it| it.is_constant).map(|it| it.key)));
    !expected.before.is_empty() && !expected.after.is_empty() && expected.before != expected.after
}

/// The subject and the constant of an equality, if another equality took its place.
fn exact_operands<'t>(old: &'t Assertion, new: &Assertion) -> Option<(&'t Operand, &'t Operand)> {
    let is_equality = |it: &Assertion| {
        (it.relation, it.is_negated, it.operands.len()) == (Relation::Equal, false, 2)
    };
    (is_equality(old) && is_equality(new) && old.operands[1].is_constant)
        .then(|| (&old.operands[0], &old.operands[1]))
}

/// `name() == "Ada"` became `tidy(name()) == tidy("Ada")`, or expects what the code itself gives.
fn blurs_both(old: &Assertion, new: &Assertion) -> bool {
    let Some((subject, expected)) = exact_operands(old, new) else { return false };
    let holds = |old: &Operand| new.operands.iter().any(|it| it.inputs.contains(&old.key));
    let has_one_producer = new.operands[0].producer == new.operands[1].producer;
    let is_kept = subjects(new).any(|it| it.key == subject.key);
    holds(subject) && (is_kept || holds(expected) && has_one_producer)
        || is_kept && has_one_producer && subject.producer.is_some()
}

/// `name() == "Ada"` became `tidy(name()) == "Ada"`, which other code under test may need.
fn blurs_result(old: &Assertion, new: &Assertion) -> bool {
    // `page().getContent()` only takes what was compared before.
    let is_getter =
        |name| new.contents.members.contains(&name) && new.contents.values == old.contents.values;
    exact_operands(old, new).is_some_and(|(subject, expected)| {
        !new.operands[0].producer.is_some_and(|it| Some(it) != subject.producer && is_getter(it))
            && new.operands[0].inputs.contains(&subject.key)
            && new.operands[1].key == expected.key
    })
}

/// `fee(100) == 5` became `fee(100, "EUR") == 5` or `fee(100) - 1 == 5`.
fn feeds_more(old: &Assertion, new: &Assertion) -> bool {
    let ([subject, expected], [other, same]) = (&old.operands[..], &new.operands[..]) else {
        return false;
    };
    expected.key == same.key
        && subject.producer.is_some()
        && subject.producer == other.producer
        && !is_within(&new.contents.values, &old.contents.values)
        && is_within(&new.contents.calls, &old.contents.calls)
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
