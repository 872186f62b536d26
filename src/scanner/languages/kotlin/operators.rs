//! Precedence. The grammar reads `a + listOf<T>(b).size` as `(a + listOf)<T>(b).size`.

use crate::scanner::precedence::Operator::{self, Fixed, Parentheses};
use crate::scanner::precedence::Precedence::{Left, Neither, Right};

const POSTFIX: Operator = Fixed(Left(14));

pub const OPERATORS: &[(&str, Operator)] = &[
    ("parenthesized_expression", Parentheses),
    ("if_expression", Fixed(Right(0))),
    ("jump_expression", Fixed(Right(0))),
    ("spread_expression", Fixed(Right(0))),
    ("disjunction_expression", Fixed(Left(1))),
    ("conjunction_expression", Fixed(Left(2))),
    ("equality_expression", Fixed(Left(3))),
    ("comparison_expression", Fixed(Neither(4))),
    ("check_expression", Fixed(Left(5))),
    ("elvis_expression", Fixed(Left(6))),
    ("infix_expression", Fixed(Left(7))),
    ("range_expression", Fixed(Left(8))),
    ("additive_expression", Fixed(Left(9))),
    ("multiplicative_expression", Fixed(Left(10))),
    ("as_expression", Fixed(Left(11))),
    ("prefix_expression", Fixed(Right(12))),
    ("postfix_expression", POSTFIX),
    ("call_expression", POSTFIX),
    ("indexing_expression", POSTFIX),
    ("navigation_expression", POSTFIX),
];
