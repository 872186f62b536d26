//! What runs when Ruby reaches a definition. The body of a class does, and that of a method not.

use tree_sitter::Node;

use super::VISIBILITIES;
use crate::scanner::language::Role;
use crate::scanner::languages::common::has_any;
use crate::scanner::languages::evaluation::{Evaluates, header, initialiser};
use crate::scanner::order::{Effect, Order};
use crate::scanner::outline::SymbolKind;
use crate::scanner::site::NodeContext;

/// Calls that touch only the class that makes them.
const PASSIVE_CALLS: &[&str] = &["attr_accessor", "attr_reader", "attr_writer"];

pub fn order<'t>(site: &NodeContext<'_, 't>, role: &Role<'t>) -> Order {
    let Role::Define(definition) = role else {
        // `require` runs a file, and no formatter sorts such lines.
        return Effect::Runs.into();
    };
    match definition.kind {
        SymbolKind::Class => header(site, site.node, |node| evaluates(site, node)),
        SymbolKind::Variable if !assigns_literal(site) => Effect::Runs.into(),
        _ => Effect::Binds.into(),
    }
    .overriding()
}

pub fn assigns_literal(site: &NodeContext) -> bool {
    site.field("left").is_some_and(|left| matches!(left.kind(), "constant" | "identifier"))
        && initialiser(site, site.field("right"), |node| evaluates(site, node)) == Effect::Binds
}

fn evaluates(site: &NodeContext, node: Node) -> Evaluates {
    let called = site.bytes(node.child_by_field_name("method").unwrap_or(node));
    match node.kind() {
        "method" | "singleton_method" | "lambda" => Evaluates::Nothing,
        "constant" => Evaluates::Name,
        "call" if called == b"freeze" => Evaluates::Fields(&["receiver"]),
        "call" | "identifier"
            if has_any(&[called], PASSIVE_CALLS) || has_any(&[called], VISIBILITIES) =>
        {
            Evaluates::Fields(&["arguments"])
        }
        "call" | "identifier" | "global_variable" | "subshell" | "heredoc_beginning" => {
            Evaluates::Code
        }
        _ => Evaluates::Parts,
    }
}
