//! Rust.

mod conventions;
mod doctests;
mod macros;
mod modules;
mod name_forms;
mod repair;
mod testing;

use tree_sitter::Node;

use super::common::{
    call_of, caseless, class, closure, enumeration, function, group_if, has_any, interface, named,
    prefix, skip_if, starts_with_any, verbatim, whole_import, without_parentheses,
};
use crate::scanner::language::{BlockHead, Definition, Imported, Language, Name, Role};
use crate::scanner::layout::lexer::{LexCursor, Lexeme, Quote, words};
use crate::scanner::layout::units::{Ending, Shape};
use crate::scanner::order::{Effect, Order};
use crate::scanner::outline::SymbolKind;
use crate::scanner::site::{Level, NodeContext, child_of_kind, descend, only_part, parts};

pub static RUST: Language = Language {
    name: "Rust",
    extensions: &["rs"],
    conventions: &conventions::CONVENTIONS,
    testing: &testing::TESTING,
    folders_are_packages: true,
    grammar: || tree_sitter_rust::LANGUAGE.into(),
    nodes: &[&[
        ("function_item", function),
        ("function_signature_item", function),
        ("macro_definition", function),
        ("struct_item", class),
        ("union_item", class),
        ("enum_item", enumeration),
        ("trait_item", interface),
        ("type_item", type_alias),
        ("const_item", variable),
        ("static_item", variable),
        ("impl_item", implementation),
        ("mod_item", module),
        ("foreign_mod_item", module),
        ("attribute_item", prefix),
        ("closure_expression", closure),
        ("let_declaration", named_closure),
        ("use_declaration", use_declaration),
        ("extern_crate_declaration", whole_import),
        ("call_expression", call),
        ("macro_invocation", macros::invocation),
        ("macro_rule", macros::rule),
        ("token_tree", macros::tree),
        ("identifier", macros::word),
        ("line_comment", doctests::comment),
        ("block_comment", doctests::comment),
        ("parenthesized_expression", grouping),
        ("tuple_pattern", parenthesized),
        ("tuple_type", parenthesized),
        ("block", block),
        ("integer_literal", caseless),
        ("float_literal", caseless),
        ("string_literal", string),
        ("raw_string_literal", verbatim),
    ]],
    tokens: &[
        (",", comma),
        (";", semicolon),
        ("|", leading_bar),
        ("(", macros::parenthesis),
        (")", macros::parenthesis),
        ("default", macros::word),
        ("union", macros::word),
    ],
    order,
    members: &[
        ("field_declaration", "name"),
        ("enum_variant", "name"),
        ("const_item", "name"),
        ("static_item", "name"),
        ("type_item", "name"),
        ("associated_type", "name"),
    ],
    targets: &[("let_declaration", "pattern"), ("assignment_expression", "left")],
    lexicon,
    ending: Ending::Semicolon,
    classify,
    repair: Some(repair::repair),
    name_forms: name_forms::FORMS,
    ..Language::DEFAULTS
};

fn lexicon<'s>(spot: &LexCursor<'s>) -> Option<Lexeme<'s>> {
    const RAW_END: &[u8] = b"\"################################";
    match spot.rest() {
        [b'/', b'*', ..] => spot.nesting_comment(),
        rest @ [b'"' | b'#', ..] if matches!(spot.prefix(), b"r" | b"br" | b"cr") => {
            let hashes = rest.iter().take_while(|&&byte| byte == b'#').count();
            (rest.get(hashes) == Some(&b'"'))
                .then(|| spot.quoted(Quote::raw(RAW_END.get(..=hashes)?)))?
        }
        [b'"', ..] => spot.quoted(Quote::multiline(b"\"")),
        // Any other apostrophe starts a lifetime.
        [b'\'', b'\\' | 0x80.., ..] | [b'\'', _, b'\'', ..] | [b'/', ..] => spot.like_c(),
        _ => None,
    }
}

fn classify(header: &[&[u8]]) -> Shape {
    if starts_with_any(header, &["else"]) {
        Shape::Continuation
    } else if has_any(header, &["macro_rules"]) || matches!(header, [b"#", .., b"mod", _, b";"]) {
        // What stands below it may use its macros.
        Shape::Pinned
    } else if has_any(header, &["impl", "trait", "mod"]) && !has_any(header, &["fn"]) {
        Shape::Container
    } else {
        Shape::Whole
    }
}

/// Items hold in all of their scope. Only a macro holds from where it stands.
fn order(site: &NodeContext, _: &Role) -> Order {
    match site.node.kind() {
        "macro_definition" => Effect::Directs,
        "mod_item" if words(site.attributes()).any(|word| word == b"macro_use") => Effect::Directs,
        _ => Effect::Hoisted,
    }
    .into()
}

/// An `impl`'s associated types are top-level code.
fn type_alias<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    named(site, SymbolKind::TypeAlias).filter(|_| site.level != Level::Member).into()
}

fn variable<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let variable = named(site, SymbolKind::Variable)
        .filter(|variable| site.level == Level::Top && variable.names[0].text != "_");
    match variable {
        Some(variable) if holds_closure(site) => Role::Define(Definition {
            kind: SymbolKind::Function,
            also_kind: Some(SymbolKind::Variable),
            ..variable
        }),
        Some(variable) => Role::Define(variable),
        None => Role::Closure,
    }
}

fn holds_closure(site: &NodeContext) -> bool {
    site.field("value")
        .is_some_and(|value| without_parentheses(value).kind() == "closure_expression")
}

/// Its position decides what it captures.
fn named_closure<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let name = site
        .field("pattern")
        .filter(|pattern| pattern.kind() == "identifier" && holds_closure(site));
    name.map(|name| Definition {
        holds_position: true,
        ..Definition::new(SymbolKind::Function, site.name(name))
    })
    .into()
}

fn implementation<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let (Some(owner), Some(body)) = (site.field("type").map(last_name), site.field("body")) else {
        return Role::Plain;
    };
    let scopes = site.field("trait").map(|name| site.text(last_name(name))).into_iter().collect();
    let text = site.compact(owner).replace(",)", ")");
    Role::Block(BlockHead { scopes, owner: Some(Name { text, range: owner.byte_range() }), body })
}

fn module<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let scopes = site.field("name").map(|name| site.text(name)).into_iter().collect();
    site.field("body").map_or_else(
        || whole_import(site),
        |body| Role::Block(BlockHead { scopes, owner: None, body }),
    )
}

fn use_declaration<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let visibility = child_of_kind(site.node, "visibility_modifier")
        .map(|node| site.compact(node))
        .unwrap_or_default();
    let mut pending: Vec<_> =
        site.field("argument").map(|tree| (String::new(), tree)).into_iter().collect();
    let mut imports = Vec::new();
    while let Some((prefix, tree)) = pending.pop() {
        let field = |name: &str| tree.child_by_field_name(name).map(|node| site.compact(node));
        let path = |rest: Option<String>| format!("{prefix}{}", rest.unwrap_or_default());
        match tree.kind() {
            "use_list" => pending.extend(parts(tree).map(|entry| (prefix.clone(), entry))),
            "scoped_use_list" => pending.extend(
                tree.child_by_field_name("list").map(|list| (path(field("path")) + "::", list)),
            ),
            "use_wildcard" => imports.push(Imported::unnamed(path(Some(site.compact(tree))))),
            kind => {
                let path = path(if kind == "use_as_clause" {
                    field("path")
                } else {
                    Some(site.compact(tree))
                });
                imports.push(Imported::from_path(
                    path.trim_end_matches("::self"),
                    "::",
                    field("alias"),
                ));
            }
        }
    }
    // Any number of traits may be imported as `_`.
    imports.iter_mut().filter(|import| import.name == "_").for_each(|import| import.name.clear());
    Role::Import(imports.into_iter().map(|import| import.with(&visibility)).collect())
}

fn call<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    call_of(
        site,
        site.field("function").map(last_name).filter(|name| name.kind().ends_with("identifier")),
    )
}

/// The last name of a path or type, without references and type arguments.
fn last_name(path: Node) -> Node {
    descend(path, |node| match node.kind() {
        "scoped_identifier" | "scoped_type_identifier" => node.child_by_field_name("name"),
        "generic_type" | "reference_type" | "pointer_type" => node.child_by_field_name("type"),
        "dynamic_type" => node.child_by_field_name("trait"),
        "generic_function" => node.child_by_field_name("function"),
        "field_expression" => node.child_by_field_name("field"),
        "bounded_type" => parts(node).next(),
        "parenthesized_expression" => only_part(node),
        _ => None,
    })
}

/// `(a.f)()` calls a field, and `a.f()` a method.
fn grouping<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let calls_field = site.parent().kind() == "call_expression"
        && without_parentheses(site.node).kind() == "field_expression";
    // The grammar may group `a .. *b` as if it had the parentheses of `(a..) * b`.
    let ends_open_operand = site.position == 0
        && matches!(
            site.parent().kind(),
            "binary_expression"
                | "assignment_expression"
                | "compound_assignment_expr"
                | "range_expression"
        )
        && matches!(
            without_parentheses(site.node).kind(),
            "range_expression" | "return_expression" | "closure_expression"
        );
    // It also takes the `&` of `..&a` for an operator between two operands.
    let starts_range =
        site.parent().kind() == "binary_expression" && site.bytes(site.node).starts_with(b"(..");
    group_if(!(calls_field || ends_open_operand || starts_range))
}

/// rustfmt adds and drops the braces of a match arm or a closure.
fn block<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let is_body = matches!(site.parent().kind(), "match_arm" | "closure_expression");
    group_if(is_body && only_part(site.node).is_some())
}

/// After a backslash at the end of a line, indentation is no part of a string. The `"C"` that
/// rustfmt puts after `extern` is the default.
fn string<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let written = site.bytes(site.node);
    if written == b"\"C\"" && site.parent().kind() == "extern_modifier" {
        return Role::Skip;
    }
    if !written.contains(&b'\n') {
        return verbatim(site);
    }
    let mut text = Vec::new();
    for line in written.split_inclusive(|&byte| byte == b'\n') {
        let backslashes = text.iter().rev().skip(1).take_while(|&&byte| byte == b'\\').count();
        text.extend(if backslashes % 2 == 1 { line.trim_ascii_start() } else { line });
    }
    Role::Text(text.into())
}

fn parenthesized<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    group_if(only_part(site.node).is_some())
}

fn comma<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    match site.parent().kind() {
        "token_tree" => macros::comma(site),
        "token_tree_pattern" | "token_repetition" | "token_repetition_pattern" => Role::Plain,
        "tuple_expression" | "tuple_pattern" | "tuple_type"
            if only_part(site.parent()).is_some() =>
        {
            Role::Plain
        }
        _ => skip_if(
            matches!(site.next_token(), b")" | b"]" | b"}" | b">")
                || site.node.end_byte() == site.parent().end_byte(),
        ),
    }
}

fn semicolon<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let statement = site.parent();
    skip_if(match statement.kind() {
        "expression_statement" => statement.child(0).is_some_and(|first| {
            matches!(
                first.kind(),
                "return_expression"
                    | "break_expression"
                    | "continue_expression"
                    | "for_expression"
                    | "while_expression"
            )
        }),
        "empty_statement" => match site.token_before(site.node) {
            b"}" => site.next_token() != b"}",
            before => before == b";",
        },
        "token_tree" => macros::ends_jump(site),
        "macro_definition" => true,
        _ => false,
    })
}

fn leading_bar<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    skip_if(site.position == 0 && site.parent().kind() == "or_pattern")
}
