//! What a declaration evaluates when it is reached.

use tree_sitter::Node;

use crate::scanner::language::Role;
use crate::scanner::languages::evaluation::{Evaluates, header, initialiser};
use crate::scanner::order::{Effect, Order};
use crate::scanner::outline::SymbolKind;
use crate::scanner::site::{NodeContext, child_of_kind};

pub fn order<'t>(site: &NodeContext<'_, 't>, role: &Role) -> Order {
    let definition = match role {
        Role::Define(definition) => definition,
        Role::Import(_) => return import(site).into(),
        _ => return Effect::Binds.into(),
    };
    let (node, parent) = (site.node, site.parent());
    let is_decorated = site.attributes().starts_with(b"@")
        || child_of_kind(node, "decorator").is_some()
        || (parent.kind() == "export_statement" && child_of_kind(parent, "decorator").is_some());
    // It drops what was assigned to the old object's properties.
    let replaces_exports = site.field("left").is_some_and(|it| site.bytes(it) == b"module.exports");
    let order: Order = match node.kind() {
        _ if is_decorated || replaces_exports => Effect::Runs.into(),
        "type_alias_declaration" => return Effect::Hoisted.into(),
        "method_definition" if is_accessor(node) => return Effect::Hoisted.into(),
        "function_declaration"
        | "generator_function_declaration"
        | "function_signature"
        | "interface_declaration"
        | "method_definition"
        | "method_signature"
        | "abstract_method_signature"
        | "pair" => Effect::Hoisted.into(),
        _ if definition.kind == SymbolKind::Variable => value(site).into(),
        _ => header(site, node, evaluates),
    };
    order.overriding()
}

/// The effect of a variable or a field.
pub fn value(site: &NodeContext) -> Effect {
    initialiser(site, site.field("value"), evaluates)
}

fn is_accessor(method: Node) -> bool {
    child_of_kind(method, "get").or_else(|| child_of_kind(method, "set")).is_some()
}

fn import(site: &NodeContext) -> Effect {
    match site.node.kind() {
        "export_statement" if site.field("source").is_none() => Effect::Hoisted,
        // `import "./polyfill"` and `require("./polyfill")` are there for what they run.
        "import_statement" if site.node.child(1) == site.field("source") => Effect::Runs,
        "call_expression" | "assignment_expression" => Effect::Runs,
        _ => Effect::Imports,
    }
}

fn evaluates(node: Node) -> Evaluates {
    match node.kind() {
        "identifier" | "shorthand_property_identifier" | "this" => Evaluates::Name,
        "call_expression" | "new_expression" | "await_expression" | "class_static_block"
        | "decorator" => Evaluates::Code,
        "arrow_function" | "function_expression" | "generator_function" => Evaluates::Nothing,
        "method_definition" => Evaluates::Fields(&["decorator", "name"]),
        "field_definition" | "public_field_definition" => {
            let is_static = child_of_kind(node, "static").is_some();
            Evaluates::Fields(if is_static { &["decorator", "value"] } else { &["decorator"] })
        }
        "variable_declarator" => Evaluates::Fields(&["value"]),
        // Its only bare name is its own.
        "class_declaration" | "class" | "enum_declaration" => Evaluates::PartsBut(&["identifier"]),
        _ => Evaluates::Parts,
    }
}

/// `"use strict"` only holds at the top, so no definition moves past it.
pub fn statement<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    if matches!(site.bytes(site.node), [b'"' | b'\'', ..]) { Role::Label } else { Role::Plain }
}

/// In an object, it overrides the members before it, and those after it override it.
pub fn spread<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    if site.parent().kind() == "object" { Role::Label } else { Role::Plain }
}
