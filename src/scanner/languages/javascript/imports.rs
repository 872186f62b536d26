//! Imports, `require` and export lists.

use tree_sitter::Node;

use super::unquoted;
use crate::scanner::language::{Imported, Role};
use crate::scanner::languages::common::plainly;
use crate::scanner::site::{Level, NodeContext, child_of_kind, descend, leaves, parts};

/// An `import`, or an `export` of names that are defined elsewhere.
pub fn statement<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let is_export = site.node.kind() == "export_statement";
    let module = site.field("source").map(|source| unquoted(site, source));
    if module.is_none() && is_export && child_of_kind(site.node, "export_clause").is_none() {
        return Role::Plain;
    }
    let is_list =
        |node: Node| matches!(node.kind(), "import_clause" | "named_imports" | "export_clause");
    let entries = parts(site.node).filter(|&part| is_list(part));
    let entries: Vec<_> = entries
        .flat_map(|list| leaves(list, |node| is_list(node).then(|| parts(node).collect())))
        .collect();
    if entries.is_empty() {
        return Role::Import(vec![Imported::unnamed(
            spelling(site, site.node).trim_end_matches(';').to_owned(),
        )]);
    }
    let attributes =
        child_of_kind(site.node, "import_attribute").map(|attributes| spelling(site, attributes));
    let types_only = child_of_kind(site.node, "type").is_some();
    let module = module.unwrap_or_default();
    let entry = |entry: Node| {
        let field = |name: &str| entry.child_by_field_name(name).map(|name| spelling(site, name));
        let mut import = match entry.kind() {
            "identifier" => Imported::new(&module, "default".to_owned(), Some(site.text(entry))),
            "namespace_import" => Imported::new(
                &module,
                "*".to_owned(),
                parts(entry).next().map(|name| site.text(name)),
            ),
            _ => Imported::new(&module, field("name").unwrap_or_default(), field("alias")),
        };
        if is_export {
            import = import.with("export");
        }
        if types_only || child_of_kind(entry, "type").is_some() {
            import = import.with("type");
        }
        import.with(attributes.as_deref().unwrap_or_default())
    };
    Role::Import(entries.into_iter().map(entry).collect())
}

/// `const pattern = require("m")`, perhaps of one of its properties.
pub fn required<'t>(
    site: &NodeContext<'_, 't>,
    pattern: Node<'t>,
    value: Node<'t>,
) -> Option<Role<'t>> {
    let call = descend(value, |node| {
        (node.kind() == "member_expression").then(|| node.child_by_field_name("object"))?
    });
    if !is_require(site, call) {
        return None;
    }
    let module = spelling(site, value);
    let annotation =
        site.field("type").map(|annotation| spelling(site, annotation)).unwrap_or_default();
    let entry = |entry: Node| {
        let field = |name: &str| entry.child_by_field_name(name).map(|name| spelling(site, name));
        let original = field("key").unwrap_or_else(|| spelling(site, entry));
        let binds_whole = if entry == pattern { "whole" } else { "" };
        Imported::new(&module, original, field("value")).with(binds_whole).with(&annotation)
    };
    let entries =
        if pattern.kind() == "object_pattern" { parts(pattern).collect() } else { vec![pattern] };
    Some(Role::Import(entries.into_iter().map(entry).collect()))
}

/// `require("m");`
pub fn bare_require<'t>(site: &NodeContext<'_, 't>) -> Option<Role<'t>> {
    let is_import = is_top_level_statement(site) && is_require(site, site.node);
    is_import.then(|| Role::Import(vec![Imported::unnamed(spelling(site, site.node))]))
}

/// `module.exports = { a, b: c }`
pub fn export_list<'t>(site: &NodeContext<'_, 't>, target: Node, value: Node) -> Option<Role<'t>> {
    let is_name = |entry: Node| {
        entry.child_by_field_name("value").unwrap_or(entry).kind().ends_with("identifier")
    };
    let is_list = is_top_level_statement(site)
        && site.bytes(target) == b"module.exports"
        && value.kind() == "object"
        && parts(value).all(is_name);
    let entries =
        || parts(value).map(|entry| spelling(site, entry).replace('"', "")).chain([String::new()]);
    is_list.then(|| {
        Role::Import(entries().map(|entry| Imported::unnamed(format!("exports {entry}"))).collect())
    })
}

fn is_top_level_statement(site: &NodeContext) -> bool {
    site.level == Level::Top && site.parent().kind() == "expression_statement"
}

fn is_require(site: &NodeContext, call: Node) -> bool {
    call.kind() == "call_expression"
        && call.child(0).is_some_and(|callee| site.bytes(callee) == b"require")
}

/// Text without its quote style and trailing commas.
fn spelling(site: &NodeContext, node: Node) -> String {
    plainly(site, node, ")}")
}
