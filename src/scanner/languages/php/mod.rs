//! PHP.

mod annotations;
mod conventions;
mod literals;
mod modules;
mod order;
mod testing;

use tree_sitter::Node;

use super::common::{
    call_of, chained, class, closure, declaration, enumeration, function, group, group_if, has_any,
    interface, number, operator, skip, skip_if, starts_with_any, without_parentheses,
};
use super::pragmas::join_long_runs;
use crate::scanner::NameForms;
use crate::scanner::language::{ANY_TOKEN, BlockHead, Definition, Imported, Language, Name, Role};
use crate::scanner::layout::source::{Mend, Source};
use crate::scanner::layout::units::{Ending, Shape};
use crate::scanner::outline::SymbolKind;
use crate::scanner::site::{Level, NodeContext, child_of_kind, descend, leaves, only_part, parts};

pub static PHP: Language = Language {
    name: "PHP",
    extensions: &["php"],
    conventions: &conventions::CONVENTIONS,
    testing: &testing::TESTING,
    folders_are_packages: true,
    grammar: || tree_sitter_php::LANGUAGE_PHP.into(),
    nodes: &[&[
        ("function_definition", function),
        ("method_declaration", function),
        ("class_declaration", class),
        ("trait_declaration", class),
        ("interface_declaration", interface),
        ("enum_declaration", enumeration),
        ("const_element", constant),
        ("const_declaration", declaration),
        ("assignment_expression", assignment),
        ("anonymous_function", closure),
        ("arrow_function", closure),
        ("anonymous_class", closure),
        ("namespace_definition", namespace),
        ("namespace_use_declaration", import),
        ("require_expression", require),
        ("require_once_expression", require),
        ("include_expression", require),
        ("include_once_expression", require),
        ("function_call_expression", function_call),
        ("member_call_expression", method_call),
        ("nullsafe_member_call_expression", method_call),
        ("scoped_call_expression", method_call),
        ("object_creation_expression", construction),
        ("comment", annotations::comment),
        ("parenthesized_expression", parenthesized),
        ("binary_expression", |site| chained(site, logical_operator, Role::Plain)),
        ("exit_statement", group),
        ("arguments", arguments),
        ("integer", number),
        ("float", number),
        ("boolean", any_case),
        ("null", any_case),
        ("cast_type", any_case),
        ("primitive_type", any_case),
        ("php_tag", literals::first_tag),
        ("text_interpolation", literals::between_tags),
        ("string", literals::string),
        ("encapsed_string", literals::string),
        ("string_content", literals::piece),
        ("escape_sequence", literals::piece),
        ("nowdoc_string", skip),
        ("heredoc_start", literals::heredoc),
        ("text", literals::before_tags),
    ]],
    tokens: &[
        (",", comma),
        (";", semicolon),
        ("array", array),
        ("list", array),
        ("(", array),
        (")", array),
        (ANY_TOKEN, any_case),
    ],
    order: order::order,
    members: &[
        ("property_element", "name"),
        ("const_element", ""),
        ("enum_case", "name"),
        ("property_promotion_parameter", "name"),
    ],
    targets: &[
        ("assignment_expression", "left"),
        ("reference_assignment_expression", "left"),
        ("static_variable_declaration", "name"),
    ],
    lexicon: literals::lexicon,
    ending: Ending::Semicolon,
    classify,
    repair: Some(repair),
    name_forms: NameForms {
        empty_qualifiers: "$this self",
        keywords: "public private static function class trait",
        ..NameForms::NONE
    },
    ..Language::DEFAULTS
};

fn classify(header: &[&[u8]]) -> Shape {
    // `if (...):` and its `endif;` may be units apart, and so may the tags around them.
    let is_tag = |token: &&[u8]| matches!(token, [b'<', b'?', ..] | [b'?', b'>', ..]);
    let is_end = |token: &&[u8]| token.get(..3).is_some_and(|it| it.eq_ignore_ascii_case(b"end"));
    let is_part =
        header.iter().any(is_end) || header.windows(2).any(|it| matches!(it, [b"(", b":"]));
    let is_definition =
        has_any(header, &["function", "use", "const", "public", "protected", "private"]);
    if header.iter().any(is_tag) || (is_part && !is_definition) {
        Shape::Pinned
    } else if starts_with_any(header, &["else", "elseif", "catch", "finally", "while"]) {
        Shape::Continuation
    } else if is_definition {
        Shape::Whole
    } else if has_any(header, &["class", "trait", "interface", "enum", "namespace"])
        && !has_any(header, &["=", ";"])
    {
        Shape::Container
    } else if starts_with_any(header, &["namespace", "declare"]) {
        Shape::Pinned
    } else {
        Shape::Whole
    }
}

/// The grammar does not know the `(void)` cast.
fn repair(source: &Source) -> Vec<Mend> {
    let openers = source.find_word("void").filter_map(|index| index.checked_sub(1));
    let casts = openers.filter(|&index| source.reads(index, &["(", "void", ")"]));
    casts.map(|index| source.hide(index..index + 3)).chain(join_long_runs(source, b'#')).collect()
}

fn constant<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let name = site.node.child(0).filter(|_| site.level == Level::Top);
    name.map(|name| Definition::new(SymbolKind::Variable, site.name(name))).into()
}

/// Variables are named without their `$`.
fn assignment<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let value = site.field("right").map(without_parentheses);
    let is_function =
        value.is_some_and(|value| matches!(value.kind(), "anonymous_function" | "arrow_function"));
    let is_symbol =
        (is_function || site.level == Level::Top) && site.parent().kind() == "expression_statement";
    let Some(target) = site.field("left").filter(|_| is_symbol) else {
        return Role::Plain;
    };
    let targets =
        leaves(target, |node| (node.kind() == "list_literal").then(|| parts(node).collect()));
    let names =
        targets.into_iter().filter(|target| target.kind() == "variable_name").filter_map(only_part);
    let kind = if is_function { SymbolKind::Function } else { SymbolKind::Variable };
    Some(Definition::of_each(kind, names.map(|name| site.name(name)).collect())).into()
}

fn namespace<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let name = site.field("name").map(|name| site.compact(name)).unwrap_or_default();
    let scopes = name.split_terminator('\\').map(str::to_owned).collect();
    match site.field("body") {
        Some(body) => Role::Block(BlockHead { scopes, owner: None, body }),
        None => Role::Import(vec![Imported::unnamed(name).with("namespace")]),
    }
}

fn import<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let prefix = child_of_kind(site.node, "namespace_name")
        .map(|prefix| site.compact(prefix) + "\\")
        .unwrap_or_default();
    let kind_of = |node: Node| {
        node.child_by_field_name("type").map(|kind| site.text(kind).to_ascii_lowercase())
    };
    let entry = |clause: Node| {
        let path = format!("{prefix}{}", site.compact(parts(clause).next()?));
        let alias = clause.child_by_field_name("alias").map(|alias| site.text(alias));
        let kind = kind_of(clause).or_else(|| kind_of(site.node)).unwrap_or_default();
        Some(Imported::from_path(path.trim_start_matches('\\'), "\\", alias).with(&kind))
    };
    let clauses = parts(site.field("body").unwrap_or(site.node))
        .filter(|part| part.kind() == "namespace_use_clause");
    Role::Import(clauses.filter_map(entry).collect())
}

fn require<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let is_statement = site.level == Level::Top && site.parent().kind() == "expression_statement";
    let Some(path) = only_part(site.node).filter(|_| is_statement) else {
        return Role::Plain;
    };
    let path = site.compact(without_parentheses(path));
    let path = if path.contains('$') { path } else { path.replace('"', "'") };
    Role::Import(vec![Imported::unnamed(path).with(site.node.kind())])
}

fn function_call<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let name = site.field("function").and_then(last_name);
    let is_define = name.is_some_and(|name| site.bytes(name).eq_ignore_ascii_case(b"define"));
    defined_constant(site).filter(|_| is_define).map_or_else(|| call(site, name), Role::Define)
}

fn defined_constant(site: &NodeContext) -> Option<Definition> {
    let arguments = site.field("arguments").filter(|_| site.level == Level::Top)?;
    let literal =
        only_part(parts(arguments).next()?).filter(|literal| literal.kind().ends_with("string"))?;
    let name = Name { text: site.text(only_part(literal)?), range: literal.byte_range() };
    let holds_position = site.parent().kind() != "expression_statement";
    Some(Definition { holds_position, ..Definition::new(SymbolKind::Variable, name) })
}

fn method_call<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    call(site, site.field("name").filter(|name| name.kind() == "name"))
}

/// `f(...)` makes a closure, and calls nothing, unless a pipe leads into it: `$x |> f(...)`.
fn call<'t>(site: &NodeContext<'_, 't>, name: Option<Node>) -> Role<'t> {
    let first_argument = site.field("arguments").and_then(|arguments| arguments.child(1));
    let is_closure = first_argument.is_some_and(|first| first.kind() == "variadic_placeholder");
    let is_piped = || {
        let first = site.source.token_index(site.node.start_byte());
        let pipe = (0..first).rfind(|&index| site.source.token(index) != b"(");
        pipe.is_some_and(|end| end > 0 && site.source.reads(end - 1, &["|", ">"]))
    };
    call_of(site, name.filter(|_| !is_closure || is_piped()))
}

fn construction<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    call_of(
        site,
        parts(site.node).next().filter(|class| class.kind() != "variable_name").and_then(last_name),
    )
}

fn last_name(path: Node) -> Option<Node> {
    let name = descend(path, |node| node.kind().ends_with("_name").then(|| parts(node).last())?);
    (name.kind() == "name").then_some(name)
}

fn any_case<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let word = site.bytes(site.node);
    if word.iter().any(u8::is_ascii_uppercase) {
        Role::Token(word.to_ascii_lowercase().into())
    } else {
        Role::Plain
    }
}

/// Formatters write `array(1)` and `list($a)` as `[1]` and `[$a]`.
fn array<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    if !matches!(site.parent().kind(), "array_creation_expression" | "list_literal") {
        return any_case(site);
    }
    match site.bytes(site.node) {
        b"(" => Role::Token(b"[".into()),
        b")" => Role::Token(b"]".into()),
        _ => Role::Skip,
    }
}

/// `new (A)` and `(A)()` use the value of the constant `A`.
fn parenthesized<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let is_callee =
        matches!(site.parent().kind(), "object_creation_expression" | "function_call_expression");
    let holds_constant = || only_part(site.node).is_some_and(|only| only.kind() == "name");
    // The grammar reads `print $a and $b` as `print ($a and $b)`.
    let regroups = site.parent().kind() == "print_intrinsic"
        && matches!(operator(without_parentheses(site.node)), Some("and" | "or" | "xor"));
    chained(site, logical_operator, group_if(!(regroups || is_callee && holds_constant())))
}

fn logical_operator(node: Node<'_>) -> Option<&str> {
    operator(node).filter(|operator| matches!(*operator, "&&" | "||" | "??"))
}

/// Formatters write `new A` as `new A()`, and `die` as `die()`.
fn arguments<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let is_optional = matches!(
        site.parent().kind(),
        "object_creation_expression" | "anonymous_class" | "attribute"
    );
    let ends_script = matches!(site.bytes(site.parent()), b"die()" | b"exit()");
    group_if((is_optional || ends_script) && parts(site.node).next().is_none())
}

/// A comma only counts where it skips an element of a list.
fn comma<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    skip_if(
        !(site.parent().kind() == "list_literal"
            && matches!(site.token_before(site.node), b"[" | b"(" | b",")),
    )
}

fn semicolon<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    skip_if(site.parent().kind() != "for_statement")
}
