//! Precedence. The TypeScript grammar misgroups `a + b!`, `await f<T>()` and `a ?? b as T`.

use tree_sitter::Node;

use crate::scanner::languages::common::operator;
use crate::scanner::precedence::Operator::{self, Fixed, Parentheses, Varying};
use crate::scanner::precedence::Precedence::{self, Either, Left, Right};

const ASSIGNMENT: Operator = Fixed(Right(1));
const RELATION: Precedence = Left(9);
const PREFIX: Operator = Fixed(Right(14));
const POSTFIX: Operator = Fixed(Left(16));

pub const OPERATORS: &[(&str, Operator)] = &[
    ("parenthesized_expression", Parentheses),
    ("arrow_function", ASSIGNMENT),
    ("yield_expression", ASSIGNMENT),
    ("assignment_expression", ASSIGNMENT),
    ("augmented_assignment_expression", ASSIGNMENT),
    ("ternary_expression", ASSIGNMENT),
    ("binary_expression", Varying(binary)),
    ("as_expression", Fixed(RELATION)),
    ("satisfies_expression", Fixed(RELATION)),
    ("unary_expression", PREFIX),
    ("await_expression", PREFIX),
    ("type_assertion", PREFIX),
    ("update_expression", Fixed(Left(15))),
    ("non_null_expression", POSTFIX),
    ("instantiation_expression", POSTFIX),
    ("call_expression", POSTFIX),
    ("member_expression", POSTFIX),
    ("subscript_expression", POSTFIX),
];

fn binary(node: Node) -> Precedence {
    match operator(node).unwrap_or_default() {
        "??" => Either(2),
        "||" => Either(3),
        "&&" => Either(4),
        "|" => Left(5),
        "^" => Left(6),
        "&" => Left(7),
        "==" | "!=" | "===" | "!==" => Left(8),
        "<<" | ">>" | ">>>" => Left(10),
        "+" | "-" => Left(11),
        "*" | "/" | "%" => Left(12),
        "**" => Right(13),
        _ => RELATION,
    }
}
