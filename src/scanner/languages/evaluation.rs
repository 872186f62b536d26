//! What a definition evaluates at once, which decides how freely it may move.

use tree_sitter::Node;

use crate::scanner::language::Role;
use crate::scanner::order::{Effect, Order, name_hash};
use crate::scanner::outline::SymbolKind;
use crate::scanner::site::{Level, NodeContext, parts};

/// What reaching one node does.
pub enum Evaluates {
    /// A constant, or the body of a function.
    Nothing,
    Name,
    Code,
    Parts,
    /// The parts that are of none of these kinds.
    PartsBut(&'static [&'static str]),
    Fields(&'static [&'static str]),
}

/// The order of a function or type, which may read names as long as it runs no code.
pub fn header<'t>(
    site: &NodeContext<'_, 't>,
    node: Node<'t>,
    evaluates: impl Fn(Node<'t>) -> Evaluates,
) -> Order {
    let (mut order, mut pending) = (Order::from(Effect::Binds), vec![node]);
    while let Some(node) = pending.pop() {
        match evaluates(node) {
            Evaluates::Nothing => {}
            Evaluates::Name => order.reads.push(name_hash(site.bytes(node))),
            Evaluates::Code => return Effect::Runs.into(),
            Evaluates::Parts if node.child_count() == 0 => {}
            Evaluates::Parts => pending.extend(parts(node)),
            Evaluates::PartsBut(kinds) => {
                pending.extend(parts(node).filter(|part| !kinds.contains(&part.kind())));
            }
            Evaluates::Fields(fields) => {
                pending.extend(fields.iter().filter_map(|field| site.rules.field(node, field)));
            }
        }
    }
    order
}

/// The effect of a variable with this value. Only a literal runs no code.
pub fn initialiser<'t>(
    site: &NodeContext<'_, 't>,
    value: Option<Node<'t>>,
    evaluates: impl Fn(Node<'t>) -> Evaluates,
) -> Effect {
    let strictly = |node| match evaluates(node) {
        Evaluates::Name => Evaluates::Code,
        other => other,
    };
    value.map_or(Effect::Binds, |value| header(site, value, strictly).effect)
}

/// For a language that says nothing of order: it counts wherever it does in a script.
pub fn scripted(_: &NodeContext, role: &Role) -> Order {
    match role {
        Role::Define(it) if it.kind == SymbolKind::Variable => Order::from(Effect::Runs),
        Role::Import(_) => return Effect::Imports.into(),
        _ => Effect::Binds.into(),
    }
    .overriding()
}

/// For a compiled language: only variables and local definitions have an order.
pub fn compiled<'t>(
    site: &NodeContext<'_, 't>,
    role: &Role,
    value: impl FnOnce() -> Effect,
) -> Order {
    match role {
        Role::Define(it) if it.kind == SymbolKind::Variable => value().into(),
        // The members of a local type stand at the level of a function too.
        Role::Define(_)
            if site.level == Level::Local && !site.parent().kind().ends_with("_body") =>
        {
            Effect::Binds.into()
        }
        _ => Effect::Hoisted.into(),
    }
}
