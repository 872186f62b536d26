//! Brings each check into one form, so that `assert a == b` and `assertEqual(b, a)` are the same.

use super::contents::{unwrapped, with_plain_size};
use super::demands::{checks_of, raises};
use super::folding::truth;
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
}

/// An expected value that equals anything.
pub fn is_wildcard(expected: &ExprRef) -> bool {
    let name = expected.callee_or_self();
    name.means(Meaning::Wildcard) || name.means(Meaning::Lenient) && name.text.is_empty()
}
