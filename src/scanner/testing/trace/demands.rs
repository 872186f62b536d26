//! The checks that a matcher makes of its operands.

use super::conditions::Expectation;
use super::contents::size_of;
use super::matchers::{Demand, MatcherWords, WordCue};
use super::mock_calls::expect_calls;
use crate::scanner::testing::model::Relation;
use crate::scanner::testing::syntax::{Expr, ExprKind, ExprRef};
use crate::scanner::testing::table::Meaning;

pub fn raises<'a>(is_negated: bool, operands: Vec<ExprRef<'a>>) -> Expectation<'a> {
    // `Exception`, or `Exception.class`.
    let is_any_error = operands.iter().any(|it| match it.form {
        ExprKind::Member => it.holds(|it| it.means(Meaning::AnyError)),
        _ => it.means(Meaning::AnyError),
    });
    Expectation::new(
        if is_any_error && operands.len() <= 2 { Relation::Vague } else { Relation::Raises },
        is_negated,
        operands,
    )
}

pub fn checks_of<'a>(
    demand: Option<Demand>,
    phrase: MatcherWords,
    is_negated: bool,
    subject: Vec<ExprRef<'a>>,
    given: Vec<ExprRef<'a>>,
) -> Vec<Expectation<'a>> {
    if demand == Some(Demand::Called) && !(subject.is_empty() && given.is_empty()) {
        // `sinon.assert.callCount(send, 3)` is given its subject.
        let (own, given) = given.split_at(usize::from(subject.is_empty()));
        return vec![expect_calls(phrase, is_negated, [&subject, own].concat(), given.to_vec())];
    }
    // `isOne()` is no `oneOf(...)`.
    let demand = demand.filter(|&it| it != Demand::Either || !given.is_empty());
    let (options, placed): (Vec<_>, Vec<_>) =
        given.iter().cloned().partition(|it| it.pair().is_some());
    let is_fluent = !subject.is_empty();
    let mut operands = [subject, placed].concat();
    let arity = match demand {
        Some(Demand::Null | Demand::Present | Demand::Empty | Demand::Truthy | Demand::True) => 1,
        Some(Demand::Positive | Demand::Negative | Demand::Either) => 1,
        Some(Demand::NamedType) if phrase.has(WordCue::Copula) => 1,
        Some(Demand::Raises | Demand::Called | Demand::Snapshot) | None => usize::MAX,
        Some(Demand::Part | Demand::Equal) if is_fluent => usize::MAX,
        Some(_) => 2,
    };
    // A message stands last, or in JUnit 4 first.
    let is_message = |it: &ExprRef| it.holds(Expr::is_text) && it.call().is_none() && !it.is_list();
    if operands.len() > arity && operands[0].is_text() && !operands[arity..].iter().any(is_message)
    {
        operands.remove(0);
    }
    let extras = [operands.split_off(arity.min(operands.len())), options].concat();
    let slack = tolerance(phrase, &extras);
    let check = |relation, operands| vec![Expectation::new(relation, is_negated, operands)];
    let with = |expected| [&operands[..], &[expected]].concat();
    let Some(first) = operands.first() else {
        return check(Relation::Unknown, extras);
    };
    match (demand, &operands[1..]) {
        (Some(Demand::True), _) => Expectation::of_condition(first, is_negated),
        (Some(Demand::Truthy), _)
            if matches!(first.form, ExprKind::Binary | ExprKind::Not) || first.is_constant =>
        {
            Expectation::of_condition(first, is_negated)
        }
        (Some(Demand::Truthy | Demand::Either), _) => check(Relation::Vague, operands.clone()),
        (Some(Demand::Null), _) => check(Relation::Equal, with(Expr::leaf(ExprKind::Null))),
        // `assertFileExists(path)` does not ask whether `path` is there.
        (Some(Demand::Present), _) if phrase.is_custom => {
            check(Relation::Unknown, operands.clone())
        }
        (Some(Demand::Present), _) => {
            vec![Expectation::new(Relation::Equal, !is_negated, with(Expr::leaf(ExprKind::Null)))]
        }
        (Some(Demand::Empty), _) => {
            Expectation::of_equality(first, &Expr::leaf(ExprKind::List), is_negated)
        }
        (Some(Demand::Size), [size]) => {
            Expectation::of_equality(&size_of(first.clone()), size, is_negated)
        }
        // `assert_list_eq("[1]", "[1]")` does some work of its own.
        (Some(Demand::Equal), [second])
            if phrase.is_custom && first.is_text() && second.is_text() =>
        {
            check(Relation::Unknown, operands.clone())
        }
        (Some(Demand::Equal), [second]) if slack.is_none() => {
            Expectation::of_equality(first, second, is_negated)
        }
        (Some(Demand::Equal), [_, _, ..]) => Expectation::of_equality(
            first,
            &Expr::of(ExprKind::List, operands[1..].to_vec()),
            is_negated,
        ),
        (Some(Demand::Equal | Demand::Near), [_]) => {
            vec![Expectation {
                slack,
                ..Expectation::new(Relation::Near, is_negated, operands.clone())
            }]
        }
        (Some(Demand::Below), [second]) => vec![Expectation::of_order(first, second, is_negated)],
        (Some(Demand::Above), [second]) => vec![Expectation::of_order(second, first, is_negated)],
        // They spell no bound: of whole numbers, `isPositive()` is `>= 1` as much as `> 0`.
        (Some(Demand::Positive), []) => {
            vec![Expectation::new(Relation::Below, !is_negated, operands.clone())]
        }
        (Some(Demand::Negative), []) => check(Relation::Below, operands.clone()),
        // `within(1, 3)`
        (None, [_, _]) if phrase.has(WordCue::Tolerance) => check(Relation::Part, operands.clone()),
        // `BeNumerically(">=", 0)`
        (None, [operator, second]) if operator.is_text() && operator.text.len() <= 2 => {
            match operator.text.trim_end_matches('=') {
                "<" => vec![Expectation::of_order(first, second, is_negated)],
                ">" => vec![Expectation::of_order(second, first, is_negated)],
                _ => check(Relation::Unknown, operands.clone()),
            }
        }
        // `toBeInTheDocument()`
        (Some(Demand::Part | Demand::Shown), [])
            if phrase.is_custom || demand == Some(Demand::Shown) =>
        {
            check(Relation::Shown, operands.clone())
        }
        (Some(Demand::Part), _) => check(Relation::Part, operands.clone()),
        (Some(Demand::Type), _) | (Some(Demand::NamedType), []) => {
            check(Relation::Type, operands.clone())
        }
        (Some(Demand::Raises), _) => vec![raises(is_negated, [operands.clone(), extras].concat())],
        _ => check(Relation::Unknown, [operands.clone(), extras].concat()),
    }
}

/// The largest number among the extra arguments. `places=2` and `toBeCloseTo(x, 2)` count digits.
pub fn tolerance(phrase: MatcherWords, extras: &[ExprRef]) -> Option<f64> {
    let tolerances = extras.iter().filter_map(|extra| {
        let (key, value) = extra.pair().map_or(("", extra), |(key, value)| (&*key.text, value));
        let share = || match &value.parts[..] {
            [whole, parts] if value.text == "/" => Some(whole.number()? / parts.number()?),
            _ => None,
        };
        let number = value.number().or_else(share).or_else(|| value.call()?.1.first()?.number())?;
        let counts_digits = match key {
            "" => phrase.has(WordCue::Digits) && value.is_literal() && number.fract() == 0.0,
            _ => MatcherWords::of(key).has(WordCue::Digits),
        };
        Some(if counts_digits { 10_f64.powf(-number) } else { number })
    });
    tolerances.reduce(f64::max)
}
