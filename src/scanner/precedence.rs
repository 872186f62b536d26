//! Which parentheses are redundant, by a language's own precedence.
//!
//! Some grammars group operators wrongly: TypeScript's reads `a + b! / 2` as `(a + b)! / 2`. So in
//! a language that lists its operators, an expression counts as one flat list of tokens, with the
//! parentheses that the language needs and no others.

use tree_sitter::Node;

use super::language::Role;
use super::site::{NodeContext, descend, only_part};

/// A kind of node that is part of an expression's flat list.
#[derive(Clone, Copy)]
pub enum Operator {
    Parentheses,
    Fixed(Precedence),
    /// The precedence depends on the node's token, as that of a `binary_expression` does.
    Varying(fn(Node) -> Precedence),
}

/// A level, where higher binds tighter, by how a chain of its operators groups.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precedence {
    /// `(a - b) - c`, and postfix operators.
    Left(u8),
    /// `a = (b = c)`, and prefix operators.
    Right(u8),
    /// `a && b && c` is the same however it groups.
    Either(u8),
    /// Python's `a < b < c` is neither.
    Neither(u8),
}

impl Precedence {
    fn level(self) -> u8 {
        let (Self::Left(level) | Self::Right(level) | Self::Either(level) | Self::Neither(level)) =
            self;
        level
    }
}

/// Whether `operand` starts or ends `expression`, so that an operator outside may compete for it.
pub fn is_outer_operand(operand: Node, expression: Node) -> bool {
    operand.start_byte() == expression.start_byte() || operand.end_byte() == expression.end_byte()
}

/// The rule for [`Operator::Parentheses`].
pub fn parentheses<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let is_parentheses = |node| matches!(site.rules.operator(node), Some(Operator::Parentheses));
    // Of several pairs, the outermost decides.
    if is_parentheses(site.parent()) {
        return Role::Splice;
    }
    if precedence(site, site.parent()).is_none() || !is_outer_operand(site.node, site.parent()) {
        return Role::Group;
    }
    let content = descend(site.node, |node| is_parentheses(node).then(|| only_part(node))?);
    let Some(inner) = loosest_level(site, content) else {
        return Role::Group;
    };
    let holds_left = match neighbour(site, Node::start_byte) {
        Some(Precedence::Right(level) | Precedence::Either(level)) => inner >= level,
        left => left.is_none_or(|left| inner > left.level()),
    };
    let holds_right = match neighbour(site, Node::end_byte) {
        Some(Precedence::Left(level) | Precedence::Either(level)) => inner >= level,
        right => right.is_none_or(|right| inner > right.level()),
    };
    if holds_left && holds_right { Role::Splice } else { Role::Plain }
}

fn precedence(site: &NodeContext, node: Node) -> Option<Precedence> {
    match site.rules.operator(node)? {
        Operator::Parentheses => None,
        Operator::Fixed(precedence) => Some(precedence),
        Operator::Varying(of) => Some(of(node)),
    }
}

/// Of the operators in the flat list of `expression`, which a wrong tree may hold at any depth.
fn loosest_level(site: &NodeContext, expression: Node) -> Option<u8> {
    let (mut loosest, mut pending) = (None, vec![expression]);
    while let Some(node) = pending.pop() {
        if let Some(level) = precedence(site, node).map(Precedence::level) {
            loosest = Some(level.min(loosest.unwrap_or(level)));
            let last = node.child_count().saturating_sub(1);
            pending.extend(node.child(0).into_iter().chain(node.child(last).filter(|_| last > 0)));
        }
    }
    loosest
}

/// The operator that is written next to the node, at the given end of it.
fn neighbour<'t>(site: &NodeContext<'_, 't>, end: fn(&Node<'t>) -> usize) -> Option<Precedence> {
    let mut operand = site.node;
    for &expression in site.ancestors.iter().rev() {
        let precedence = precedence(site, expression)?;
        if end(&expression) != end(&operand) {
            return is_outer_operand(operand, expression).then_some(precedence);
        }
        operand = expression;
    }
    None
}
