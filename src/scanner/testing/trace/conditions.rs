//! Brings each check into one form, so that `assert a == b` and `assertEqual(b, a)` are the same.

use std::iter::successors;
use std::sync::Arc;

use super::contents::{unwrapped, with_plain_size};
use super::demands::{checks_of, raises, tolerance};
use super::folding::{item_at, truth};
use super::matchers::{Demand, MatcherWords, WordCue};
use crate::scanner::testing::model::{Hindrance, Relation};
use crate::scanner::testing::syntax::{Expr, ExprKind, ExprRef, digest_of};
use crate::scanner::testing::table::{Meaning, Meanings};

/// One condition is split into at most so many checks.
const MAX_CHECKS: usize = 256;

pub struct Expectation<'a> {
    pub relation: Relation,
    pub is_negated: bool,
    pub operands: Vec<ExprRef<'a>>,
    pub slack: Option<f64>,
    /// By a filter or a constant within the condition.
    pub hindrance: Option<Hindrance>,
    pub is_exact: bool,
}

impl<'a> Expectation<'a> {
    pub fn new(relation: Relation, is_negated: bool, operands: Vec<ExprRef<'a>>) -> Self {
        // Every error is an `Error`.
        if let (Relation::Type, false, [subject, kind]) = (relation, is_negated, &operands[..])
            && kind.means(Meaning::AnyError)
        {
            return Self::new(Relation::Vague, false, vec![subject.clone()]);
        }
        let operands = operands.iter().map(|it| with_plain_size(unwrapped(it).clone())).collect();
        Self { relation, is_negated, operands, slack: None, hindrance: None, is_exact: false }
    }

    /// The same in whatever order its operands stand.
    pub fn meaning(&self) -> u64 {
        let keys = self.operands.iter().map(|it| digest_of((it.digest, 1)));
        let keys = keys.fold(0, u64::wrapping_add);
        digest_of((self.relation, self.is_negated, keys, self.slack.map(f64::to_bits)))
    }

    pub fn hindered(self, hindrance: Hindrance) -> Self {
        Self { hindrance: self.hindrance.max(Some(hindrance)), ..self }
    }

    pub fn all(checks: impl Iterator<Item = Vec<Self>>) -> Vec<Self> {
        checks.flatten().take(MAX_CHECKS).collect()
    }

    pub fn of_condition(condition: &ExprRef<'a>, is_negated: bool) -> Vec<Self> {
        let one = |relation| vec![Self::new(relation, is_negated, vec![condition.clone()])];
        let of = |relation| vec![Self::new(relation, is_negated, condition.parts.clone())];
        // `assert (total == 5, "why")` tests a tuple, which is always true.
        let is_tuple = condition.is_list()
            && !is_negated
            && condition.parts.iter().any(|it| matches!(it.form, ExprKind::Binary | ExprKind::Not));
        if truth(condition) == Some(!is_negated) || is_tuple {
            return vec![
                Self::new(Relation::True, is_negated, vec![condition.clone()])
                    .hindered(Hindrance::Constant),
            ];
        }
        match (&condition.form, &condition.parts[..]) {
            _ if !condition.is_small() => one(Relation::Unknown),
            (ExprKind::Not, [inner]) => Self::of_condition(inner, !is_negated),
            (ExprKind::Throw, _) if is_negated => of(Relation::Raises),
            (ExprKind::Throw, _) => vec![raises(false, condition.parts.clone())],
            (ExprKind::List, _) if is_negated => {
                Self::of_equality(condition, &Expr::leaf(ExprKind::List), false)
            }
            (ExprKind::Binary, [left, right]) => match &*condition.text {
                _ if condition.means(if is_negated { Meaning::Or } else { Meaning::And }) => {
                    Self::all(
                        [left, right].into_iter().map(|it| Self::of_condition(it, is_negated)),
                    )
                }
                _ if condition.meanings.has_any(&[Meaning::And, Meaning::Or]) => {
                    Self::of_either(condition, is_negated)
                }
                _ if condition.means(Meaning::Equals) => Self::of_equality(left, right, is_negated),
                _ if condition.means(Meaning::InstanceOf) => of(Relation::Type),
                _ if condition.means(Meaning::Within) => of(Relation::Part),
                "<" | "<=" => vec![Self::of_order(left, right, is_negated)],
                ">" | ">=" => vec![Self::of_order(right, left, is_negated)],
                _ => one(Relation::True),
            },
            (ExprKind::If, [guard, inner]) => {
                let hindrance = if truth(guard) == Some(false) {
                    Hindrance::Unreachable
                } else {
                    Hindrance::Conditional
                };
                Self::of_condition(inner, is_negated)
                    .into_iter()
                    .map(|it| it.hindered(hindrance))
                    .collect()
            }
            // `if (a != b) return false; return true;`
            (ExprKind::If, [guard, first, second]) if truth(first).or(truth(second)).is_some() => {
                let (guard, fixed, other) = match truth(first) {
                    Some(fixed) => (guard.clone(), fixed, second),
                    None => (Expr::not(guard.clone()), truth(second) == Some(true), first),
                };
                let (meaning, guard) =
                    if fixed { (Meaning::Or, guard) } else { (Meaning::And, Expr::not(guard)) };
                let whole = match truth(other) {
                    Some(_) => guard,
                    None => Expr::new(ExprKind::Binary, "", vec![guard, other.clone()])
                        .meaning(Meanings::of(meaning))
                        .at(0),
                };
                Self::of_condition(&whole, is_negated)
            }
            (ExprKind::If, _) => Self::of_either(condition, is_negated),
            (ExprKind::Call, [callee, given @ ..]) => {
                Self::of_predicate(callee, given, is_negated).unwrap_or_else(|| one(Relation::True))
            }
            _ => one(Relation::True),
        }
    }

    /// Its operands are those of each alternative, so that it can be told from one of them alone.
    fn of_either(condition: &ExprRef<'a>, is_negated: bool) -> Vec<Self> {
        let open: Vec<_> = condition.parts.iter().filter(|it| truth(it).is_none()).collect();
        if let [only] = open[..]
            && matches!(condition.form, ExprKind::Binary)
        {
            return Self::of_condition(only, is_negated);
        }
        let alternatives = Self::all(open.into_iter().map(|it| Self::of_condition(it, is_negated)));
        vec![Self::new(
            Relation::Vague,
            false,
            alternatives.into_iter().flat_map(|it| it.operands).collect(),
        )]
    }

    /// `all(...)`, `isinstance(a, B)`, `a.equals(b)` or `DeepEqual(a, b)`.
    fn of_predicate(
        callee: &ExprRef<'a>,
        given: &[ExprRef<'a>],
        is_negated: bool,
    ) -> Option<Vec<Self>> {
        if let [items] = given
            && callee.meanings.has_any(&[Meaning::All, Meaning::Any])
        {
            let checks = Self::all(items.parts.iter().map(|it| Self::of_condition(it, is_negated)));
            return match items.form {
                ExprKind::List | ExprKind::Other if callee.means(Meaning::All) != is_negated => {
                    Some(checks)
                }
                ExprKind::List if checks.len() < 2 => None,
                ExprKind::List | ExprKind::Other if !checks.is_empty() => Some(vec![Self::new(
                    Relation::Vague,
                    false,
                    checks.into_iter().flat_map(|it| it.operands).collect(),
                )]),
                _ => None,
            };
        }
        // `matches!(parse(""), Err(Empty))` leaves nothing open.
        if let [subject, pattern] = given
            && callee.means(Meaning::Equals)
            && !pattern
                .holds(|it| it.means(Meaning::Wildcard) || matches!(&*it.text, ".." | "..=" | "|"))
        {
            return Some(Self::of_equality(subject, pattern, is_negated));
        }
        if let [subject, pattern] = given
            && callee.means(Meaning::Equals)
            && is_wildcard(pattern)
        {
            return Some(vec![Self::new(Relation::Type, is_negated, vec![subject.clone()])]);
        }
        let phrase = MatcherWords::of(&callee.text);
        // `same_file(a, a)` tests that function.
        if phrase.is_custom && matches!(given, [left, right] if left.digest == right.digest) {
            return None;
        }
        // `a.equals(b, ignoreCase = true)`
        let (phrase, given) =
            match given.split_last().and_then(|(last, rest)| Some((last.pair()?, rest))) {
                Some(((key, _), rest)) if MatcherWords::of(&key.text).has(WordCue::Omission) => {
                    (phrase.and(MatcherWords::of(&key.text)), rest)
                }
                _ => (phrase, given),
            };
        let receiver = callee.parts.first().filter(|_| given.len() < 2);
        let demand = match (phrase.demand()?, given.len() + usize::from(receiver.is_some())) {
            (Demand::Empty, 1) => Demand::Empty,
            (Demand::Null, 1) if !phrase.is_custom && phrase.has(WordCue::Copula) => Demand::Null,
            // `parse("").is_err()` tells only of which sort the result is.
            (Demand::Present | Demand::True, 1)
                if given.is_empty() && phrase.has(WordCue::Copula) && !phrase.is_custom =>
            {
                // `is_err()` is `!is_ok()`.
                let is_opposite = (phrase.demand() == Some(Demand::Present)) != phrase.is_negated;
                let operands = receiver.into_iter().cloned().collect();
                return Some(vec![Self::new(Relation::Type, is_negated != is_opposite, operands)]);
            }
            (demand @ (Demand::Equal | Demand::Type | Demand::Part), 2)
            | (demand @ Demand::Near, 2..) => demand,
            _ => return None,
        };
        let operands = receiver.into_iter().chain(given).cloned().collect();
        Some(checks_of(Some(demand), phrase, is_negated != phrase.is_negated, Vec::new(), operands))
    }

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

    /// Whether it compares two values that came about in the same way. The same call may give another
    /// value once a statement has run.
    pub fn is_mirrored(&self) -> bool {
        matches!((self.relation, self.is_negated), (Relation::Equal | Relation::Near, false))
            && matches!(&self.operands[..], [left, right]
                if left.digest == right.digest && times_of(left) == times_of(right))
    }

    /// Of a mirrored one: whether both are one result, or are spelled the same in `written`.
    pub fn is_one_value(&self, written: &Expr) -> bool {
        let is_twice = |term: &Expr| {
            matches!(term.form, ExprKind::Name | ExprKind::Call)
                && written.count(|other| other.digest == term.digest) > 1
        };
        let (left, right) = (&self.operands[0], &self.operands[1]);
        let is_unsure = |it: &ExprRef| it.is_thawed || it.is_list() && !it.is_constant;
        let roots = [left, right]
            .map(|it| successors(Some(it), |it| it.parts.first()).find(|it| it.call().is_some()));
        let is_one_call = matches!(roots, [Some(left), Some(right)] if Arc::ptr_eq(left, right));
        !is_unsure(left) && !is_unsure(right) && (is_one_call || written.holds(is_twice))
    }

    /// `rates.get("eur", 5) == 5`
    pub fn falls_back(&self) -> bool {
        let has_default = |subject: &ExprRef, expected: &ExprRef| {
            let name = subject.callee_or_self();
            // The one argument of `get(key)` is no default.
            let has_key = name.means(Meaning::KeyedFallback) && subject.parts.len() > 2;
            (has_key || name.meanings.has_any(&[Meaning::Fallback, Meaning::Or]))
                && subject.parts.last().is_some_and(|last| last.digest == expected.digest)
        };
        (self.relation, self.is_negated) == (Relation::Equal, false)
            && matches!(&self.operands[..], [a, b] if has_default(a, b) || has_default(b, a))
    }

    /// Whether it passes whatever the code does.
    pub fn is_constant(&self) -> bool {
        match (self.relation, self.is_negated, &self.operands[..]) {
            (Relation::Equal | Relation::Near, false, [left, right]) => {
                left.is_constant && right.is_constant && left.digest == right.digest
            }
            (Relation::Equal, true, [left, right]) => {
                left.is_constant && right.is_constant && left.digest != right.digest
            }
            // `verify(log, atLeast(0))`
            (Relation::Unknown, false, operands) => operands.iter().any(|it| {
                matches!(it.call(), Some((mode, [count])) if count.number() == Some(0.0) && mode.is_name() && mode.means(Meaning::AtLeast))
            }),
            // No size is below 0.
            (Relation::Below, true, [size, _]) => {
                size.text == "length" && self.slack.is_some_and(|it| it > 0.0)
            }
            _ => false,
        }
    }
}

/// An expected value that equals anything.
pub fn is_wildcard(expected: &ExprRef) -> bool {
    let name = expected.callee_or_self();
    name.means(Meaning::Wildcard) || name.means(Meaning::Lenient) && name.text.is_empty()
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

/// When each call in a value was made, and where each member was read.
fn times_of(value: &Expr) -> Vec<u32> {
    let mut times = Vec::new();
    value.walk(&mut |term| {
        times.extend(
            matches!(term.form, ExprKind::Call | ExprKind::Member).then_some(term.position),
        );
        true
    });
    times
}

fn spreads(item: &Expr, whole: &Expr) -> bool {
    matches!(item.form, ExprKind::Spread) && item.parts[0].digest == whole.digest
}

fn is_filtered(list: &Expr) -> bool {
    matches!(list.form, ExprKind::List | ExprKind::Other)
        && !list.parts.is_empty()
        && list.parts.iter().all(|it| matches!(it.form, ExprKind::If))
}
