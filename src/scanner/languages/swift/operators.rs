//! Precedence. The grammar reads `a + b.f(1)` as `(a + b.f)(1)`.

use tree_sitter::Node;

use crate::scanner::language::Role;
use crate::scanner::precedence::Operator::{self, Fixed, Parentheses, Varying};
use crate::scanner::precedence::Precedence::{self, Left, Neither, Right};
use crate::scanner::precedence::parentheses;
use crate::scanner::site::{NodeContext, only_part};

/// How far out an operator is looked for.
const MAX_CHAIN: usize = 32;

const ADDITIVE: Precedence = Left(9);
const MULTIPLICATIVE: Precedence = Left(10);
const POSTFIX: Operator = Fixed(Left(13));

pub const OPERATORS: &[(&str, Operator)] = &[
    ("tuple_expression", Parentheses),
    ("assignment", Fixed(Right(0))),
    ("try_expression", Fixed(Right(0))),
    ("await_expression", Fixed(Right(0))),
    ("infix_expression", Fixed(Neither(0))),
    ("open_start_range_expression", Fixed(Neither(0))),
    ("open_end_range_expression", Fixed(Neither(0))),
    ("ternary_expression", Fixed(Right(1))),
    ("disjunction_expression", Fixed(Left(2))),
    ("conjunction_expression", Fixed(Left(3))),
    ("equality_expression", Fixed(Neither(4))),
    ("comparison_expression", Fixed(Neither(4))),
    ("nil_coalescing_expression", Fixed(Right(5))),
    ("as_expression", Fixed(Neither(6))),
    ("check_expression", Fixed(Neither(6))),
    ("range_expression", Fixed(Neither(7))),
    ("additive_expression", Fixed(ADDITIVE)),
    ("multiplicative_expression", Fixed(MULTIPLICATIVE)),
    ("bitwise_operation", Varying(bitwise)),
    ("prefix_expression", Fixed(Right(12))),
    ("postfix_expression", POSTFIX),
    ("call_expression", POSTFIX),
    ("navigation_expression", POSTFIX),
];

fn bitwise(node: Node) -> Precedence {
    match node.child_by_field_name("op").map(|sign| sign.kind()) {
        Some("|" | "^") => ADDITIVE,
        Some("&") => MULTIPLICATIVE,
        _ => Neither(11),
    }
}

/// Parentheses stay around a tuple, around the optional chain of `(a?.b).c`, and beside an
/// operator that the program declares, whose precedence is unknown.
pub fn tuple<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let ends_chain = site.bytes(site.node).contains(&b'?')
        && matches!(site.next_token(), b"." | b"!" | b"?" | b"(" | b"[");
    let mut expressions = site
        .ancestors
        .iter()
        .rev()
        .take(MAX_CHAIN)
        .take_while(|&&node| site.rules.operator(node).is_some());
    let is_beside_custom = expressions.any(|node| node.kind() == "infix_expression");
    if only_part(site.node).is_none() || ends_chain || is_beside_custom {
        Role::Plain
    } else {
        parentheses(site)
    }
}
