//! How an assertion that took the place of another lets more pass.

use super::event::Weakening;
use super::restating::covers;
use super::strength::{
    ROUNDING, expects_other_constant, feeds_more, has_constant, has_same_subject, holds_all,
    is_about_part, is_demanding, is_weaker, is_within, reduces, strength, subjects,
};
use crate::scanner::testing::{Assertion, Hindrance, Operand, Relation, Repetition};

/// How `new`, which took the place of `old`, lets more pass. An assertion about something else is
/// looser only if the code under test is the same.
pub fn weakening(old: &Assertion, new: &Assertion, is_code_same: bool) -> Option<Weakening> {
    if let Some(hindrance) = new_hindrance(old, new, is_code_same) {
        return Some(Weakening::Hindered(hindrance));
    }
    // `results` is the literal `[]`, which a callback fills.
    let is_of_literal = subjects(new).next().is_none()
        && old
            .operands
            .first()
            .zip(new.operands.first())
            .is_some_and(|(old, new)| old.key == new.key && old.is_empty);
    let has_subject = has_same_subject(old, new) || is_of_literal;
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
        && (old.relation, old.is_negated) == (Relation::Raises, false)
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
    // `got == want` became a loop over `got`, which may be short or empty.
    let goes_by_result = (old.relation, old.is_negated) == (Relation::Equal, false)
        && (old.repetition, new.repetition) == (Repetition::Once, Repetition::UnknownCases)
        && is_about_part(new, old);
    if steps_back
        || goes_by_result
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
            && (!matches!(new.relation, Relation::Vague | Relation::True) || is_within(&new.contents.calls, &old.contents.calls))
            && !holds_all(&[&new.contents], &old.contents)
    };
    let is_inverted = old.relation == new.relation && !is_alike && keys(old) == keys(new);
    let how = if is_inverted { Weakening::Inverted } else { Weakening::Looser };
    (is_looser && (has_subject || asks_less())).then_some(how)
}

/// What keeps `new` from failing, and did not keep `old`.
fn new_hindrance(old: &Assertion, new: &Assertion, is_code_same: bool) -> Option<Hindrance> {
    let is_same = old.meaning == new.meaning || old.written == new.written;
    let shares_operand =
        old.operands.iter().any(|old| new.operands.iter().any(|it| it.key == old.key));
    let is_telling = |hindrance: &Hindrance| match hindrance {
        Hindrance::Conditional if old.is_in_branch => false,
        // An error that had to come is now checked only if it does.
        Hindrance::Conditional if old.relation == Relation::Raises && shares_operand => true,
        // `slug.decode() == "a-b"` still expects that value of that function.
        Hindrance::Conditional | Hindrance::Sifted if expects_same(old, new) => true,
        Hindrance::Unawaited | Hindrance::Conditional => is_same || is_code_same,
        // A new assertion inside `raises(...)` is not the old one that went.
        Hindrance::Caught => {
            is_code_same || is_same || shares_operand || has_same_subject(old, new)
        }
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
        return Some(hindrance);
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
        return Some(Hindrance::Mirrored);
    }
    // `fee(100) == 5` became `Mock(return_value=5)(100) == 5`.
    let is_real = |it: &Operand| it.producer.is_some() && !it.is_faked;
    if (shares_operand || old.written == new.written)
        && old.operands.first().is_some_and(is_real)
        && new.operands.first().is_some_and(|it| it.is_faked)
    {
        return Some(Hindrance::Mocked);
    }
    None
}

fn expects_same(old: &Assertion, new: &Assertion) -> bool {
    has_constant(old)
        && has_constant(new)
        && !expects_other_constant(old, new)
        && !old.contents.calls.is_empty()
        // Within `outcome?.run { ... }`, a field has no call before it.
        && (new.contents.calls.is_empty() || is_within(&old.contents.calls, &new.contents.calls))
}

fn has_twins(assertion: &Assertion) -> bool {
    matches!(&assertion.operands[..], [left, right] if left.key == right.key && !left.is_constant)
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
pub fn blurs_result(old: &Assertion, new: &Assertion) -> bool {
    // `page().getContent()` only takes what was compared before.
    let is_getter =
        |name| new.contents.members.contains(&name) && new.contents.values == old.contents.values;
    exact_operands(old, new).is_some_and(|(subject, expected)| {
        !new.operands[0].producer.is_some_and(|it| Some(it) != subject.producer && is_getter(it))
            && new.operands[0].inputs.contains(&subject.key)
            && new.operands[1].key == expected.key
    })
}
