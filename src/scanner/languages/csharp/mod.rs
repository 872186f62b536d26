//! C#.

mod conventions;
mod layout;
mod modules;
mod testing;

use tree_sitter::Node;

use super::common::{
    call_of, class, closure, enumeration, function, group, group_if, interface, skip, skip_if,
    type_alias, verbatim, whole_import, without_parentheses,
};
use super::evaluation::compiled;
use super::literals::{literal, separated_number, without_margin};
use crate::scanner::language::{BlockHead, Definition, Imported, Language, Name, Role};
use crate::scanner::layout::lexer::words;
use crate::scanner::layout::units::Ending;
use crate::scanner::order::Effect;
use crate::scanner::outline::SymbolKind;
use crate::scanner::site::{
    NodeContext, child_of_kind, children, descend, only_part, parts, spell,
};

pub static CSHARP: Language = Language {
    name: "C#",
    extensions: &["cs"],
    conventions: &conventions::CONVENTIONS,
    testing: &testing::TESTING,
    grammar: || tree_sitter_c_sharp::LANGUAGE.into(),
    nodes: &[&[
        ("method_declaration", function),
        ("constructor_declaration", function),
        ("local_function_statement", function),
        ("destructor_declaration", |site| function_named(site, "~", "name")),
        ("operator_declaration", |site| function_named(site, "operator", "operator")),
        ("conversion_operator_declaration", |site| function_named(site, "operator", "type")),
        ("property_declaration", property),
        ("indexer_declaration", property),
        ("event_declaration", property),
        ("class_declaration", class),
        ("struct_declaration", class),
        ("record_declaration", class),
        ("union_declaration", class),
        ("interface_declaration", interface),
        ("enum_declaration", enumeration),
        ("delegate_declaration", type_alias),
        ("namespace_declaration", namespace),
        ("file_scoped_namespace_declaration", namespace),
        ("local_declaration_statement", local_lambda),
        ("global_statement", closure),
        ("lambda_expression", closure),
        ("anonymous_method_expression", closure),
        ("using_directive", import),
        ("extern_alias_directive", whole_import),
        ("invocation_expression", |site| call(site, "function")),
        ("object_creation_expression", |site| call(site, "type")),
        ("comment", skip),
        ("documentation_comment", skip),
        ("preproc_region", skip),
        ("preproc_endregion", skip),
        ("preproc_pragma", skip),
        ("preproc_if", label),
        ("preproc_invalid", label),
        ("preproc_endif", label),
        ("preproc_nullable", label),
        ("preproc_else", |_| Role::Opaque),
        ("preproc_arg", |_| Role::Opaque),
        ("parenthesized_expression", parenthesized),
        ("parenthesized_pattern", group),
        ("parameter_list", |site| group_if(is_lone_lambda_parameter(site))),
        ("empty_statement", |site| skip_if(site.parent().kind() == "block")),
        ("integer_literal", separated_number),
        ("real_literal", separated_number),
        ("character_literal", verbatim),
        ("string_literal", verbatim),
        ("verbatim_string_literal", verbatim),
        ("interpolation_format_clause", verbatim),
        ("raw_string_literal", string),
        ("interpolated_string_expression", string),
        ("string_content", skip),
    ]],
    tokens: &[(",", comma), ("#", skip)],
    order: |site, role| compiled(site, role, || Effect::Runs),
    members: &[
        ("variable_declarator", "name"),
        ("property_declaration", "name"),
        ("enum_member_declaration", "name"),
        ("record_declaration", "name"),
    ],
    targets: &[("assignment_expression", "left"), ("parameter", "name")],
    uncalled_words: "catch checked default fixed for foreach if lock nameof sizeof switch typeof \
        unchecked using when while",
    words_before_calls: "await case do else in new return throw",
    lexicon: layout::lexicon,
    ending: Ending::Semicolon,
    classify: layout::classify,
    repair: Some(layout::repair),
    ..Language::DEFAULTS
};

fn label<'t>(_: &NodeContext<'_, 't>) -> Role<'t> {
    Role::Label
}

/// A function whose name runs from a token to the end of a field: `~Cart`, `operator+`.
fn function_named<'t>(site: &NodeContext<'_, 't>, token: &str, field: &str) -> Role<'t> {
    let ends = child_of_kind(site.node, token).zip(site.field(field));
    let name = ends.map(|(first, last)| {
        let space = if field == "type" { " " } else { "" };
        let text = format!("{token}{space}{}", site.compact(last));
        Name { text, range: first.start_byte()..last.end_byte() }
    });
    name.map(|name| Definition::new(SymbolKind::Function, name)).into()
}

/// With a body it is a function. `int Beds { get; set; }` is a field.
fn property<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let mut accessors = site.field("accessors").into_iter().flat_map(parts);
    let has_body =
        site.field("value").is_some_and(|value| value.kind() == "arrow_expression_clause")
            || accessors.any(|accessor| accessor.child_by_field_name("body").is_some());
    let name = site.field("name").or_else(|| child_of_kind(site.node, "this"));
    let name = name.filter(|name| has_body && !name.is_missing());
    name.map(|name| Definition::new(SymbolKind::Function, site.name(name))).into()
}

fn namespace<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    // In `namespace Shop;` the header ends at the semicolon.
    let body = site.field("body").or_else(|| child_of_kind(site.node, ";"));
    let (Some(name), Some(body)) = (site.field("name"), body) else {
        return Role::Plain;
    };
    let scopes = words(site.compact(name).as_bytes()).map(spell).collect();
    Role::Block(BlockHead { scopes, owner: None, body })
}

/// A lambda that is declared alone. Its position decides what it captures.
fn local_lambda<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let declaration = child_of_kind(site.node, "variable_declaration");
    let mut declarators = declaration.into_iter().flat_map(parts).skip(1);
    let only = declarators.next().filter(|_| declarators.next().is_none());
    let name = only.and_then(|declarator| {
        let value = without_parentheses(parts(declarator).last()?);
        declarator.child_by_field_name("name").filter(|_| value.kind() == "lambda_expression")
    });
    let lambda = name.map(|name| Definition::new(SymbolKind::Function, site.name(name)));
    lambda.map(|lambda| Definition { holds_position: true, ..lambda }).into()
}

/// An alias binds a name. Any other `using` takes a namespace or a type whole.
fn import<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let Some(target) = parts(site.node).last() else {
        return Role::Plain;
    };
    let path = site.compact(target);
    let import = match site.field("name").filter(|&alias| alias != target) {
        Some(alias) => Imported::from_path(&path, ".", Some(site.text(alias))),
        None => Imported::unnamed(path),
    };
    let keywords = children(site.node).filter(|child| !child.is_named() && !child.is_extra());
    Role::Import(vec![keywords.fold(import, |import, keyword| import.with(keyword.kind()))])
}

fn call<'t>(site: &NodeContext<'_, 't>, field: &str) -> Role<'t> {
    let last_name = |callee| {
        descend(callee, |node: Node<'t>| match node.kind() {
            "generic_name" => parts(node).next(),
            "conditional_access_expression" | "postfix_unary_expression" => parts(node).last(),
            _ => node.child_by_field_name("name"),
        })
    };
    let name = site.field(field).map(last_name);
    call_of(site, name.filter(|&name| name.kind() == "identifier" && site.bytes(name) != b"nameof"))
}

/// Beside a cast, a pattern, a range or a prefix, the grammar is not trusted to group as C# does.
fn parenthesized<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let inner = only_part(site.node).map_or("", |inner| inner.kind());
    let is_primary = inner.ends_with("_literal")
        || matches!(inner, "identifier" | "member_access_expression" | "invocation_expression");
    group_if(match site.parent().kind() {
        "binary_expression" => is_primary || inner == "binary_expression",
        "assignment_expression" | "conditional_expression" | "lambda_expression" => true,
        "parenthesized_expression" | "initializer_expression" => true,
        parent => is_primary || !(parent.ends_with("_expression") || parent.ends_with("_pattern")),
    })
}

/// `(x) => x` is `x => x`.
fn is_lone_lambda_parameter(site: &NodeContext) -> bool {
    site.parent().kind() == "lambda_expression"
        && only_part(site.node).and_then(only_part).is_some()
}

fn string<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    // `$@"""a"` is a verbatim string that starts with a quote, and keeps its indentation.
    let is_raw = site.bytes(site.node).iter().find(|&&byte| byte != b'$') == Some(&b'"')
        && !site.bytes(site.node).starts_with(b"$@");
    let plain = |text| if is_raw { without_margin(text) } else { text };
    literal(site, |part| part.kind() == "interpolation", plain)
}

/// A comma after the last item is formatting, but that of `int[,]` is not.
fn comma<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    skip_if(
        matches!(site.next_token(), b"}" | b"]") && site.parent().kind() != "array_rank_specifier",
    )
}
