//! Precedence. The grammar misgroups `x := a if b else c`, `*a + b` and `a ^ b & c`.

use tree_sitter::Node;

use crate::scanner::languages::common::operator;
use crate::scanner::precedence::Operator::{self, Fixed, Parentheses, Varying};
use crate::scanner::precedence::Precedence::{self, Either, Left, Neither, Right};

const POSTFIX: Operator = Fixed(Left(16));
const UNION: Precedence = Either(7);

pub const OPERATORS: &[(&str, Operator)] = &[
    ("parenthesized_expression", Parentheses),
    ("as_pattern", Fixed(Neither(0))),
    ("named_expression", Fixed(Neither(1))),
    ("list_splat", Fixed(Neither(1))),
    ("dictionary_splat", Fixed(Neither(1))),
    ("lambda", Fixed(Right(2))),
    ("conditional_expression", Fixed(Right(2))),
    ("boolean_operator", Varying(binary)),
    ("not_operator", Fixed(Right(5))),
    ("comparison_operator", Fixed(Neither(6))),
    ("binary_operator", Varying(binary)),
    ("unary_operator", Fixed(Right(13))),
    ("await", Fixed(Right(15))),
    ("call", POSTFIX),
    ("attribute", POSTFIX),
    ("subscript", POSTFIX),
    // An annotation has these nodes, but within parentheses it has the ones above.
    ("type", POSTFIX),
    ("generic_type", POSTFIX),
    ("member_type", POSTFIX),
    ("union_type", Fixed(UNION)),
];

fn binary(node: Node) -> Precedence {
    match operator(node).unwrap_or_default() {
        "or" => Left(3),
        "and" => Left(4),
        "|" => UNION,
        "^" => Left(8),
        "&" => Left(9),
        "<<" | ">>" => Left(10),
        "+" | "-" => Left(11),
        "**" => Right(14),
        _ => Left(12),
    }
}
