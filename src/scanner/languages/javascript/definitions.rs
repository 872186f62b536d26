//! The many ways in which JavaScript binds a function, class or value to a name.

use tree_sitter::Node;

use super::{imports, last_name, order, unquoted};
use crate::scanner::language::{DEFAULT_EXPORT, Definition, Name, Role};
use crate::scanner::languages::common::inert_if;
use crate::scanner::order::Effect;
use crate::scanner::outline::SymbolKind;
use crate::scanner::site::{Level, NodeContext, descend, leaves, parts};

/// Calls whose result stands for the function that they are given.
const WRAPPERS: &[&[u8]] = &[b"memo", b"forwardRef", b"useCallback"];

/// How far above a misread statement its error may show.
const MAX_MISREAD_DEPTH: usize = 4;

pub fn method<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    // After a syntax error, the parser takes `if (x) {}` for a method.
    let is_statement = |&key: &Node| {
        matches!(site.bytes(key), b"if" | b"for" | b"while" | b"switch" | b"catch" | b"function")
            && site.ancestors.iter().rev().take(MAX_MISREAD_DEPTH).any(Node::has_error)
    };
    let key = site.field("name").filter(|key| !is_statement(key));
    key.map(|key| Definition::new(SymbolKind::Function, key_name(site, key))).into()
}

/// A function or class expression that no binding has absorbed.
pub fn expression<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let named = site.field("name").and_then(|name| bound(site, vec![site.name(name)], site.node));
    named.map_or(Role::Closure, |named| Role::Define(Definition { holds_position: true, ..named }))
}

/// A local value is no symbol, and must not count as part of a function declared beside it.
pub fn variables<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    if site.level == Level::Top || parts(site.node).nth(1).is_none() {
        Role::Declaration
    } else {
        Role::Plain
    }
}

pub fn variable<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let Some(pattern) = site.field("name") else {
        return Role::Plain;
    };
    let value = site.field("value");
    let function = value
        .filter(|_| pattern.kind() == "identifier")
        .and_then(|value| chain(site, pattern, value));
    if function.is_some() || site.level != Level::Top {
        return function.into();
    }
    value.and_then(|value| imports::required(site, pattern, value)).unwrap_or_else(|| {
        let names = bound_names(pattern).into_iter().map(|name| site.name(name)).collect();
        Some(Definition::of_each(SymbolKind::Variable, names)).into()
    })
}

pub fn assignment<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let (Some(target), Some(value)) = (site.field("left"), site.field("right")) else {
        return Role::Plain;
    };
    let is_statement = match site.parent().kind() {
        "assignment_expression" | "variable_declarator" => return Role::Plain,
        kind => kind == "expression_statement",
    };
    let holds_position = !is_statement || site.level == Level::Local;
    let function =
        chain(site, target, value).map(|function| Definition { holds_position, ..function });
    imports::export_list(site, target, value).unwrap_or_else(|| function.into())
}

/// A member of an object, or a field of a class.
pub fn property<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let key = ["key", "property", "name"].into_iter().find_map(|field| site.field(field));
    let value = site.field("value").filter(|&value| callable(site, value).is_some());
    match key.zip(value) {
        Some((key, value)) => bound(site, vec![key_name(site, key)], value).into(),
        None => inert_if(site.node.kind() != "pair" && order::value(site) == Effect::Binds),
    }
}

pub fn export<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    if site.field("declaration").is_some() {
        return Role::Declaration;
    }
    match site.field("value") {
        Some(value) => bound(site, vec![default_name(site, value)], value).into(),
        None => imports::statement(site),
    }
}

/// `a = b.c = function () {}` defines a function under each name.
fn chain<'t>(
    site: &NodeContext<'_, 't>,
    first: Node<'t>,
    mut value: Node<'t>,
) -> Option<Definition> {
    let mut targets = vec![first];
    while value.kind() == "assignment_expression" {
        targets.push(value.child_by_field_name("left")?);
        value = value.child_by_field_name("right")?;
    }
    callable(site, value)?;
    let name = |&target: &Node| match site.bytes(target) {
        b"module.exports" | b"exports" => Some(default_name(site, value)),
        _ => Some(site.name(last_name(target)?)),
    };
    let mut names: Vec<_> = targets.iter().filter_map(name).collect();
    names.dedup_by(|next, kept| next.text == kept.text);
    let mut definition = bound(site, names, value)?;
    let object = |member: Node<'t>| {
        member.child_by_field_name("object").filter(|_| member.kind() == "member_expression")
    };
    match object(first).and_then(|holder| Some((holder, last_name(holder)?))) {
        Some((holder, name)) if site.bytes(name) == b"prototype" => {
            definition.owner = object(holder).and_then(last_name).map(|class| site.name(class));
        }
        Some((_, name)) => definition.scopes.push(site.text(name)),
        None => {}
    }
    Some(definition)
}

/// The function or class that `value` stands for, under `names`.
fn bound<'t>(site: &NodeContext<'_, 't>, names: Vec<Name>, value: Node<'t>) -> Option<Definition> {
    let callable = callable(site, value)?;
    let kind = if callable.kind() == "class" { SymbolKind::Class } else { SymbolKind::Function };
    Some(Definition { absorbs: Some(callable.id()), ..Definition::of_each(kind, names) })
}

fn callable<'t>(site: &NodeContext<'_, 't>, value: Node<'t>) -> Option<Node<'t>> {
    let inner = descend(value, |node| match node.kind() {
        "parenthesized_expression" | "as_expression" | "satisfies_expression" => parts(node).next(),
        "type_assertion" => parts(node).last(),
        "call_expression" => {
            let callee = last_name(node.child_by_field_name("function")?)?;
            WRAPPERS
                .contains(&site.bytes(callee))
                .then(|| parts(node.child_by_field_name("arguments")?).next())?
        }
        _ => None,
    });
    matches!(
        inner.kind(),
        "arrow_function" | "function_expression" | "generator_function" | "class"
    )
    .then_some(inner)
}

/// A default export keeps the name that it gives itself.
fn default_name<'t>(site: &NodeContext<'_, 't>, value: Node<'t>) -> Name {
    let own_name = callable(site, value).and_then(|callable| callable.child_by_field_name("name"));
    own_name.map_or_else(|| site.implied_name(DEFAULT_EXPORT), |name| site.name(name))
}

fn key_name(site: &NodeContext, key: Node) -> Name {
    let (text, range) = match key.kind() {
        "string" => (unquoted(site, key), key.byte_range()),
        // The words in the brackets stay code, where a claim that spells them otherwise finds them.
        "computed_property_name" => {
            (site.compact(key).replace('\'', "\""), key.start_byte()..key.start_byte())
        }
        _ => (site.text(key), key.byte_range()),
    };
    Name { text, range }
}

fn bound_names(pattern: Node) -> Vec<Node> {
    leaves(pattern, |node| {
        let field = |name: &str| Some(node.child_by_field_name(name).into_iter().collect());
        match node.kind() {
            "object_pattern" | "array_pattern" | "rest_pattern" => Some(parts(node).collect()),
            "pair_pattern" => field("value"),
            "assignment_pattern" | "object_assignment_pattern" => field("left"),
            _ => None,
        }
    })
}
