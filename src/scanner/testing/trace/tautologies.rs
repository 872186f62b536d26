//! Checks that hold whatever the code does.

use std::iter::successors;
use std::sync::Arc;

use super::conditions::Expectation;
use crate::scanner::testing::model::Relation;
use crate::scanner::testing::syntax::{Expr, ExprKind, ExprRef};
use crate::scanner::testing::table::Meaning;

impl<'a> Expectation<'a> {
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
