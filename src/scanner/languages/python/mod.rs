//! Python.

mod comments;
mod conventions;
mod lines;
mod literals;
mod modules;
mod operators;
mod order;
mod testing;

use tree_sitter::Node;

use super::common::{
    bare_keyword, closure, declaration, function, group, group_if, has_any, inert_if, named,
    number, plainly, skip, skip_if, starts_with_any, without_parentheses,
};
use crate::scanner::NameForms;
use crate::scanner::language::{Definition, Imported, Language, Role};
use crate::scanner::layout::units::{Ending, Shape};
use crate::scanner::order::Effect;
use crate::scanner::outline::SymbolKind;
use crate::scanner::precedence::parentheses;
use crate::scanner::site::{Level, NodeContext, child_of_kind, descend, leaves, only_part, parts};

pub static PYTHON: Language = Language {
    name: "Python",
    extensions: &["py", "pyi", "pyw"],
    conventions: &conventions::CONVENTIONS,
    testing: &testing::TESTING,
    folders_are_packages: true,
    grammar: || tree_sitter_python::LANGUAGE.into(),
    nodes: &[&[
        ("function_definition", function),
        ("class_definition", class),
        ("decorated_definition", declaration),
        ("type_alias_statement", type_alias),
        ("assignment", assignment),
        ("augmented_assignment", assignment),
        ("lambda", closure),
        ("call", call),
        ("import_statement", import),
        ("import_from_statement", import),
        ("future_import_statement", import),
        ("pass_statement", pass),
        ("return_statement", bare_keyword),
        ("raise_statement", bare_keyword),
        ("yield", bare_keyword),
        ("comment", comments::comment),
        ("line_continuation", skip),
        ("parenthesized_expression", parentheses),
        ("type_parameter", type_arguments),
        ("parenthesized_list_splat", group),
        ("tuple", tuple),
        ("tuple_pattern", tuple),
        ("with_clause", group),
        ("argument_list", arguments),
        ("generator_expression", group),
        ("integer", number),
        ("float", number),
        ("string", literals::string),
        ("string_start", literals::string_start),
        ("string_content", literals::string_content),
        ("string_end", skip),
    ]],
    tokens: &[(",", comma), (";", skip), (":", literals::field_mark), ("=", literals::field_mark)],
    operators: operators::OPERATORS,
    order: order::order,
    members: &[],
    targets: &[
        ("assignment", "left"),
        ("named_expression", "name"),
        ("for_statement", "left"),
        ("as_pattern", "alias"),
    ],
    uncalled_words: "for if while with",
    lexicon: literals::lexicon,
    ending: Ending::Indentation,
    classify,
    repair: Some(lines::repair),
    name_forms: NameForms {
        empty_qualifiers: "self cls",
        keywords: "async def class",
        ..NameForms::NONE
    },
    ..Language::DEFAULTS
};

fn classify(header: &[&[u8]]) -> Shape {
    if starts_with_any(header, &["else", "elif", "except", "finally"]) {
        Shape::Continuation
    } else if starts_with_any(header, &["pass"]) {
        // Whether it counts depends on its neighbours.
        Shape::Pinned
    } else if has_any(header, &["class"]) {
        Shape::Container
    } else {
        Shape::Whole
    }
}

fn class<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let bases = site.field("superclasses").into_iter().flat_map(parts);
    let also_kind = bases.filter_map(|base| Some(site.bytes(last_name(base)?))).find_map(|base| {
        let is_enum = base.ends_with(b"Enum") || matches!(base, b"Flag" | b"IntFlag");
        is_enum
            .then_some(SymbolKind::Enum)
            .or((base == b"Protocol").then_some(SymbolKind::Interface))
    });
    named(site, SymbolKind::Class).map(|class| Definition { also_kind, ..class }).into()
}

fn type_alias<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let name = site.field("left").map(|left| descend(left, |node| node.named_child(0)));
    // The grammar also reads `type(x).y = z` as an alias.
    let name = name
        .filter(|_| !site.bytes(site.node)[b"type".len()..].trim_ascii_start().starts_with(b"("));
    name.map(|name| Definition::new(SymbolKind::TypeAlias, site.name(name))).into()
}

fn assignment<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let Some(left) = site.field("left").filter(|_| site.parent().kind() != "assignment") else {
        return Role::Plain;
    };
    let right = |node: Node<'t>| node.child_by_field_name("right");
    let chain: Vec<_> = std::iter::successors(Some(site.node), |&node| {
        right(node).filter(|next| next.kind() == "assignment")
    })
    .collect();
    let value = chain.last().copied().and_then(right).map(without_parentheses);
    if site.level == Level::Top && site.bytes(left) == b"__all__" {
        return value.and_then(|value| exports(site, value)).unwrap_or(Role::Plain);
    }
    let is_lambda = value.is_some_and(|value| value.kind() == "lambda");
    if site.node.kind() != "assignment" {
        return Role::Plain;
    }
    if !(is_lambda || site.level == Level::Top) {
        let is_field = site.level == Level::Member && left.kind() == "identifier";
        return inert_if(is_field && order::assigned_value(site) == Effect::Binds);
    }
    let targets =
        chain.iter().filter_map(|node| node.child_by_field_name("left")).flat_map(|left| {
            leaves(left, |node| node.kind().contains("pattern").then(|| parts(node).collect()))
        });
    let names = targets.filter(|target| target.kind() == "identifier").map(|name| site.name(name));
    let kind = if is_lambda { SymbolKind::Function } else { SymbolKind::Variable };
    let is_alias = site
        .field("type")
        .and_then(only_part)
        .and_then(last_name)
        .is_some_and(|name| site.bytes(name) == b"TypeAlias");
    Some(Definition {
        also_kind: is_alias.then_some(SymbolKind::TypeAlias),
        ..Definition::of_each(kind, names.collect())
    })
    .into()
}

/// The names of `__all__`, or the expression that computes them.
fn exports<'t>(site: &NodeContext<'_, 't>, list: Node<'t>) -> Option<Role<'t>> {
    let statement = site.compact(site.node);
    let (head, _) = statement.split_once('=')?;
    if !matches!(list.kind(), "list" | "tuple" | "expression_list") {
        return Some(Role::Import(vec![Imported::unnamed(spelling(site, list)).with(head)]));
    }
    let entries = parts(list).map(|entry| match (entry.kind(), entry.child_count()) {
        ("string", 3) => entry.child(1).map(|content| site.text(content)).unwrap_or_default(),
        _ => format!("({})", site.compact(entry)),
    });
    let entries =
        entries.chain([String::new()]).map(|entry| Imported::unnamed(format!("{head} {entry}")));
    Some(Role::Import(entries.collect()))
}

/// Text without its quote style and trailing commas. That of `(x,)` stays.
fn spelling(site: &NodeContext, node: Node) -> String {
    let text = plainly(site, node, "]");
    let plain = plainly(site, node, "])");
    if plain.contains(',') || node.kind() == "call" { plain } else { text }
}

fn import<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let module = match site.node.kind() {
        "future_import_statement" => Some("__future__".to_owned()),
        _ => site.field("module_name").map(|module| site.compact(module)),
    };
    if child_of_kind(site.node, "wildcard_import").is_some() {
        return Role::Import(module.map(Imported::unnamed).into_iter().collect());
    }
    let entry = |entry: Node| {
        let path = site.compact(entry.child_by_field_name("name").unwrap_or(entry));
        let alias = entry.child_by_field_name("alias").map(|alias| site.text(alias));
        Imported::new(module.as_deref().unwrap_or_default(), path, alias)
    };
    Role::Import(
        site.node.children_by_field_name("name", &mut site.node.walk()).map(entry).collect(),
    )
}

fn call<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    if site.level == Level::Top
        && site.bytes(site.node).starts_with(b"__all__.")
        && site.parent().kind() == "expression_statement"
    {
        return Role::Import(vec![Imported::unnamed(spelling(site, site.node))]);
    }
    let callee = site.field("function").map(without_parentheses);
    // The grammar reads `*f(x)` as a call of `*f`.
    let callee = callee.map(|callee| {
        only_part(callee).filter(|_| callee.kind() == "list_splat").unwrap_or(callee)
    });
    let name = callee.filter(|callee| callee.kind() != "subscript").and_then(last_name);
    name.map_or(Role::Plain, |name| Role::Call(site.name(name)))
}

/// `c` of `c`, `a.b.c` or `a.c[T]`.
fn last_name(expression: Node) -> Option<Node> {
    let name = descend(expression, |node| match node.kind() {
        "attribute" => node.child_by_field_name("attribute"),
        "subscript" => node.child_by_field_name("value"),
        _ => None,
    });
    (name.kind() == "identifier").then_some(name)
}

/// The parentheses of `class A():` and of a call's only generator are formatting.
fn arguments<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    group_if(match only_part(site.node) {
        Some(only) => without_parentheses(only).kind() == "generator_expression",
        None => site.parent().kind() == "class_definition" && parts(site.node).next().is_none(),
    })
}

/// The parentheses of a tuple are formatting, unless they are all there is of it.
fn tuple<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let parent = site.parent();
    let is_whole_list = match parent.kind() {
        "subscript" => site.position == 1 && parts(parent).nth(2).is_none(),
        kind => kind == "except_clause",
    };
    match parts(site.node).next() {
        None => Role::Token(b"()".into()),
        Some(_) if is_whole_list => Role::Splice,
        Some(_) => Role::Group,
    }
}

/// The `pass` that fills an empty class goes when its first member comes.
fn pass<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let (source, class) = (site.source, site.ancestor(2));
    // The tree may leave out members that are the same on both sides.
    let ends_class = || {
        let next =
            source.tokens[source.token_index(site.node.end_byte()).min(source.tokens.len() - 1)];
        next.line_break().is_some()
            && source.indentation(next.start()) <= source.indentation(class.start_byte())
    };
    skip_if(
        class.kind() == "class_definition" && site.token_before(site.node) == b":" && ends_class(),
    )
}

/// Within parentheses, the grammar reads `list[T]` as a subscript, which is flat.
fn type_arguments<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    if site.parent().kind() == "generic_type" { Role::Splice } else { Role::Plain }
}

/// Nesting already separates the items of a list. The comma after the first item makes a tuple.
fn comma<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let first_item = match site.parent().kind() {
        "tuple" if site.ancestor(2).kind() == "with_item" => return Role::Skip,
        "tuple"
        | "tuple_pattern"
        | "expression_list"
        | "pattern_list"
        | "expression_statement"
        | "match_statement"
        | "case_clause"
        | "except_clause" => 1,
        "type_parameter" if holds_type_arguments(site) => 1,
        "subscript" => 2,
        _ => return Role::Skip,
    };
    skip_if(site.position != first_item)
}

/// Whether a token stands in the brackets of `list[T]`, and not in those of a definition.
fn holds_type_arguments(site: &NodeContext) -> bool {
    let generic = site.ancestor(2);
    generic.kind() == "generic_type" && site.token_before(generic) != b"type"
}
