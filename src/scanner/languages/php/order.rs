//! What a declaration evaluates when it is reached.

use memchr::memmem;
use tree_sitter::Node;

use crate::scanner::language::Role;
use crate::scanner::languages::evaluation::{Evaluates, initialiser};
use crate::scanner::order::{Effect, Order};
use crate::scanner::site::{NodeContext, child_of_kind, parts};

pub fn order<'t>(site: &NodeContext<'_, 't>, role: &Role) -> Order {
    let value = |value| Order::from(initialiser(site, value, evaluates)).overriding();
    match (site.node.kind(), role) {
        ("namespace_definition", Role::Import(_)) => Effect::Directs.into(),
        ("namespace_use_declaration", _) => Effect::Imports.into(),
        // `require`
        (_, Role::Import(_)) => Effect::Runs.into(),
        ("assignment_expression", _) => value(site.field("right")),
        ("const_element", _) => value(parts(site.node).nth(1)),
        ("function_call_expression", _) => value(site.field("arguments")),
        ("method_declaration", _) if is_route(site) => Effect::Runs.into(),
        ("method_declaration", _) => Effect::Hoisted.into(),
        (_, Role::Define(_)) if is_unconditional(site) => Effect::Hoisted.into(),
        _ => Effect::Binds.into(),
    }
}

/// Of two routes that match, the first wins.
fn is_route(site: &NodeContext) -> bool {
    let attributes = site.field("attributes").map_or(&[][..], |it| site.bytes(it));
    [attributes, site.attributes()].iter().any(|text| memmem::find(text, b"Route").is_some())
}

/// In a branch or a function, a declaration only holds once it has been reached.
fn is_unconditional(site: &NodeContext) -> bool {
    site.parent().kind() == "program" || site.ancestor(2).kind() == "namespace_definition"
}

fn evaluates(node: Node) -> Evaluates {
    match node.kind() {
        "anonymous_function" if child_of_kind(node, "anonymous_function_use_clause").is_none() => {
            Evaluates::Nothing
        }
        "name" => Evaluates::Name,
        "shell_command_expression"
        | "require_expression"
        | "require_once_expression"
        | "include_expression"
        | "include_once_expression" => Evaluates::Code,
        _ => Evaluates::Parts,
    }
}
