//! The checks that an equality or an order comes to.

use super::conditions::{Expectation, is_wildcard};
use super::contents::{unwrapped, with_plain_size};
use super::demands::tolerance;
use super::folding::{item_at, truth};
use super::matchers::{MatcherWords, WordCue};
use crate::scanner::testing::model::{Hindrance, Relation};
use crate::scanner::testing::syntax::{Expr, ExprKind, ExprRef};

impl<'a> Expectation<'a> {
    pub fn of_equality(left: &ExprRef<'a>, right: &ExprRef<'a>, is_negated: bool) -> Vec<Self> {
        let [left, right] = [left, right].map(|it| with_plain_size(unwrapped(it).clone()));
        for (subject, expected) in [(&left, &right), (&right, &left)] {
            match (&expected.form, expected.call()) {
                (ExprKind::Bool(truth), _)
                    if expected.is_constant && !(subject.is_literal() && subject.is_constant) =>
                {
                    let is_exact = !is_negated && !matches!(subject.form, ExprKind::Not);
                    let checks = Self::of_condition(subject, is_negated == *truth).into_iter();
                    return checks.map(|it| Self { is_exact, ..it }).collect();
                }
                (ExprKind::Number(0.0), _)
                    if subject.text == "length" && !subject.parts.is_empty() =>
                {
                    return Self::of_equality(
                        &subject.parts[0],
                        &Expr::leaf(ExprKind::List),
                        is_negated,
                    );
                }
                (ExprKind::Number(0.0), _)
                    if matches!(subject.form, ExprKind::Binary) && subject.text == "-" =>
                {
                    return Self::of_equality(&subject.parts[0], &subject.parts[1], is_negated);
                }
                // `cmp.Diff(want, got, options)` must be empty.
                (ExprKind::Text | ExprKind::List, _)
                    if truth(expected) == Some(false)
                        && let Some((callee, [want, got, options @ ..])) = subject.call()
                        && let phrase = MatcherWords::of(&callee.text)
                        && phrase.has(WordCue::Difference)
                        && !phrase.is_custom
                        && !callee.is_name() =>
                {
                    let omits = |it: &Expr| MatcherWords::of(&it.text).has(WordCue::Omission);
                    return match options.iter().any(|it| omits(it.callee_or_self())) {
                        true => vec![Self::new(
                            Relation::Part,
                            is_negated,
                            vec![got.clone(), want.clone()],
                        )],
                        false => Self::of_equality(got, want, is_negated),
                    };
                }
                // `{ ...order, count: 2 }` takes the rest from the result itself.
                (ExprKind::List, _)
                    if !subject.is_constant
                        && expected.parts.iter().any(|it| spreads(it, subject)) =>
                {
                    let own =
                        expected.parts.rsplit(|it| spreads(it, subject)).next().unwrap_or_default();
                    // `[...items, 4]` is no record, and `{ count: 2, ...order }` demands nothing.
                    let is_idle = own.is_empty() && expected.parts[0].pair().is_some();
                    let operands = vec![subject.clone(), expected.with_parts(own.to_vec())];
                    let hindrance = is_idle.then_some(Hindrance::Constant);
                    return vec![Self {
                        hindrance,
                        ..Self::new(Relation::Part, is_negated, operands)
                    }];
                }
                // A list of the rows that went wrong must be empty.
                (ExprKind::List, _)
                    if expected.parts.is_empty() && !is_negated && is_filtered(subject) =>
                {
                    return Self::all(
                        subject.parts.iter().map(|it| Self::of_condition(&it.parts[0], true)),
                    );
                }
                (_, Some((callee, [value, extras @ ..])))
                    if MatcherWords::of(&callee.text).has(WordCue::Approximate) =>
                {
                    let slack = tolerance(MatcherWords::default(), extras);
                    return vec![Self {
                        slack,
                        ..Self::new(
                            Relation::Near,
                            is_negated,
                            vec![subject.clone(), value.clone()],
                        )
                    }];
                }
                // `Approx(98.6).epsilon(0.05)`
                (_, Some((callee, extras)))
                    if let Some((maker, [value])) =
                        callee.parts.first().and_then(|it| it.call())
                        && MatcherWords::of(&maker.text).has(WordCue::Approximate) =>
                {
                    let operands = vec![subject.clone(), value.clone()];
                    let slack = tolerance(MatcherWords::default(), extras);
                    return vec![Self { slack, ..Self::new(Relation::Near, is_negated, operands) }];
                }
                _ if is_wildcard(expected) => {
                    return vec![Self::new(Relation::Vague, is_negated, vec![subject.clone()])];
                }
                (_, Some((callee, [part])))
                    if MatcherWords::of(&callee.text).has(WordCue::Partial) =>
                {
                    return vec![Self::new(
                        Relation::Part,
                        is_negated,
                        vec![subject.clone(), part.clone()],
                    )];
                }
                _ => {}
            }
        }
        // `(f(1), f(2)) == (3, 4)` is two checks.
        let is_computed = |it: &ExprRef| it.parts.iter().any(|it| !it.is_constant);
        let is_row =
            |it: &ExprRef| it.is_list() && it.parts.len() == left.parts.len() && it.is_small();
        if is_row(&left)
            && is_row(&right)
            && !is_negated
            && (is_computed(&left) || is_computed(&right))
        {
            return Self::all(
                (0..left.parts.len())
                    .map(|at| Self::of_equality(&item_at(&left, at), &item_at(&right, at), false)),
            );
        }
        // `name == ""` and `name.empty()` say the same.
        let is_blank = |it: &ExprRef| {
            it.is_constant && matches!(it.form, ExprKind::Text) && it.text.is_empty()
        };
        let operands =
            [left, right].map(|it| if is_blank(&it) { Expr::leaf(ExprKind::List) } else { it });
        vec![Self::new(Relation::Equal, is_negated, operands.into())]
    }

    /// `low < high`. With a number on the left, it is the negation of the opposite.
    pub fn of_order(low: &ExprRef<'a>, high: &ExprRef<'a>, is_negated: bool) -> Self {
        let (subject, bound, is_negated) = match low.is_constant && !high.is_constant {
            true => (high, low, !is_negated),
            false => (low, high, is_negated),
        };
        if let Some(operands) = distant_values(subject) {
            return Self {
                slack: bound.number(),
                ..Self::new(Relation::Near, is_negated, operands)
            };
        }
        let slack = bound.number().map(|it| if is_negated { -it } else { it });
        Self {
            slack,
            ..Self::new(Relation::Below, is_negated, vec![subject.clone(), bound.clone()])
        }
    }
}

/// The `a` and `b` of `abs(a - b)`, `(a - b).abs()` or `a.abs_diff(b)`.
fn distant_values<'a>(distance: &Expr<'a>) -> Option<Vec<ExprRef<'a>>> {
    let (callee, given) = distance.call()?;
    let inner = given.first().or(callee.parts.first())?;
    match callee.text.to_ascii_lowercase().as_str() {
        "abs" | "fabs" if inner.text == "-" => Some(inner.parts.clone()),
        "abs_diff" => Some([&callee.parts, given].concat()),
        _ => None,
    }
}

fn spreads(item: &Expr, whole: &Expr) -> bool {
    matches!(item.form, ExprKind::Spread) && item.parts[0].digest == whole.digest
}

fn is_filtered(list: &Expr) -> bool {
    matches!(list.form, ExprKind::List | ExprKind::Other)
        && !list.parts.is_empty()
        && list.parts.iter().all(|it| matches!(it.form, ExprKind::If))
}
