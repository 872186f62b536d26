//! What an assertion demands of the calls of a mock.

use super::conditions::{Expectation, is_wildcard};
use super::matchers::{MatcherWords, WordCue};
use crate::scanner::testing::model::Relation;
use crate::scanner::testing::syntax::{Expr, ExprKind, ExprRef};

/// Each demand is one operand, so that `assert_called_once()` has some of those of
/// `assert_called_once_with(5)`, and the same as `toHaveBeenCalledTimes(1)`.
pub fn expect_calls<'a>(
    phrase: MatcherWords,
    is_negated: bool,
    mut operands: Vec<ExprRef<'a>>,
    given: Vec<ExprRef<'a>>,
) -> Expectation<'a> {
    if !phrase.has(WordCue::With) && matches!(&given[..], [count] if count.number() == Some(0.0)) {
        return Expectation::new(Relation::Called, !is_negated, operands);
    }
    operands.extend(phrase.has(WordCue::Once).then(|| Expr::leaf(ExprKind::Number(1.0))));
    if !phrase.has(WordCue::With) {
        operands.extend(given);
    } else if given.is_empty() || !given.iter().all(is_wildcard) {
        operands.push(Expr::of(ExprKind::List, given));
    }
    Expectation::new(Relation::Called, is_negated, operands)
}
