//! JavaScript, with JSX. TypeScript builds on it.

pub mod conventions;
mod definitions;
pub mod flow;
mod imports;
mod lines;
mod literals;
mod modules;
mod name_forms;
mod operators;
mod order;
mod reserved;
mod testing;

use tree_sitter::Node;

use super::common::{
    call_of, chained, class, closure, function, group_if, has_any, skip, skip_if, starts_with_any,
    verbatim,
};
use crate::scanner::language::{Language, Role, Rule};
use crate::scanner::layout::lexer::{is_word_byte, matching_angle};
use crate::scanner::layout::units::{Ending, Shape};
use crate::scanner::precedence;
use crate::scanner::site::{NodeContext, descend, only_part, parts};

pub use definitions::method;
pub use lines::repair;
pub use literals::{lexicon, mend_ampersands, unquoted};

pub static JAVASCRIPT: Language = Language {
    name: "JavaScript",
    extensions: &["js", "mjs", "cjs", "jsx"],
    conventions: &conventions::CONVENTIONS,
    testing: &testing::TESTING,
    folders_are_packages: true,
    grammar: || tree_sitter_javascript::LANGUAGE.into(),
    nodes: &[NODES],
    tokens: &[(",", comma), (";", semicolon)],
    operators: operators::OPERATORS,
    order: order::order,
    dialect: |text| flow::is_flow(text).then_some(&super::typescript::FLOW),
    members: MEMBERS,
    targets: TARGETS,
    lexicon,
    ending: Ending::SemicolonOrLineEnd,
    classify,
    repair: Some(|source| {
        repair(source).into_iter().chain(reserved::mend_reserved_names(source)).collect()
    }),
    name_forms: name_forms::FORMS,
    ..Language::DEFAULTS
};

pub const NODES: &[(&str, Rule)] = &[
    ("function_declaration", function),
    ("generator_function_declaration", function),
    ("class_declaration", class),
    ("method_definition", method),
    ("function_expression", definitions::expression),
    ("generator_function", definitions::expression),
    ("class", definitions::expression),
    ("arrow_function", closure),
    ("class_static_block", closure),
    ("for_statement", closure),
    ("for_in_statement", closure),
    ("lexical_declaration", definitions::variables),
    ("variable_declaration", definitions::variables),
    ("using_declaration", definitions::variables),
    ("variable_declarator", definitions::variable),
    ("assignment_expression", definitions::assignment),
    ("pair", definitions::property),
    ("field_definition", definitions::property),
    ("public_field_definition", definitions::property),
    ("export_statement", definitions::export),
    ("import_statement", imports::statement),
    ("call_expression", call),
    ("new_expression", construction),
    ("jsx_opening_element", element),
    ("jsx_self_closing_element", element),
    ("expression_statement", order::statement),
    ("spread_element", order::spread),
    ("comment", lines::comment),
    ("html_comment", skip),
    ("parenthesized_expression", parenthesized),
    ("sequence_expression", link),
    ("formal_parameters", parameters),
    ("arguments", arguments),
    ("number", literals::number),
    ("string", literals::string),
    ("string_fragment", verbatim),
    ("escape_sequence", verbatim),
    ("regex_flags", literals::regex_flags),
    ("jsx_text", literals::jsx_text),
    ("html_character_reference", verbatim),
    ("jsx_expression", literals::jsx_expression),
];

pub const MEMBERS: &[(&str, &str)] = &[
    ("field_definition", "property"),
    ("public_field_definition", "name"),
    ("property_signature", "name"),
    ("method_signature", "name"),
    ("enum_body", "name"),
    ("enum_assignment", "name"),
];

pub const TARGETS: &[(&str, &str)] = &[
    ("assignment_expression", "left"),
    ("variable_declarator", "name"),
    ("augmented_assignment_expression", "left"),
    ("for_in_statement", "left"),
    ("method_definition", "name"),
    ("pair", "key"),
    ("function_expression", "name"),
    ("class", "name"),
];

pub fn classify(header: &[&[u8]]) -> Shape {
    const CONTINUATIONS: &[&str] = &[
        "else",
        "catch",
        "finally",
        "while",
        "from",
        "as",
        "satisfies",
        "extends",
        "implements",
        "instanceof",
        "in",
    ];
    let holds_members = header.last().is_some_and(|last| last == b"{")
        && has_any(header, &["class", "interface", "namespace", "module", "global"])
        && !has_any(header, &["function", "=", ":"]);
    let is_suite = starts_with_any(header, &["describe", "suite", "context"]);
    if starts_with_any(header, CONTINUATIONS) {
        Shape::Continuation
    } else if matches!(header, [[b'"' | b'\'', ..], ..]) {
        // A directive.
        Shape::Pinned
    } else if holds_members || is_suite {
        Shape::Container
    } else {
        Shape::Whole
    }
}

fn call<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let Some(callee) = site.field("function") else {
        return Role::Plain;
    };
    imports::bare_require(site).unwrap_or_else(|| call_of(site, last_name(callee)))
}

fn construction<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    call_of(site, site.field("constructor").and_then(last_name))
}

/// A lower-case tag is markup.
fn element<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let is_component = |tag: &Node| {
        tag.kind() != "identifier" || !site.bytes(*tag).first().is_some_and(u8::is_ascii_lowercase)
    };
    call_of(site, site.field("name").filter(is_component).and_then(last_name))
}

fn last_name(expression: Node) -> Option<Node> {
    let name = descend(expression, |node| match node.kind() {
        "member_expression" => node.child_by_field_name("property"),
        "parenthesized_expression" | "non_null_expression" => only_part(node),
        "as_expression" | "satisfies_expression" => parts(node).next(),
        // The TypeScript grammar reads `await f<T>()` as a call of `await f`.
        "await_expression" | "unary_expression" => only_part(node),
        "binary_expression" => node.child_by_field_name("right"),
        _ => None,
    });
    name.kind().ends_with("identifier").then_some(name)
}

fn parenthesized<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let role = if changes_meaning(site) { Role::Plain } else { precedence::parentheses(site) };
    chained(site, associative_operator, role)
}

/// Whether parentheses matter though the nesting is the same: `() => ({})` and `(a?.b).c`.
fn changes_meaning(site: &NodeContext) -> bool {
    let is_optional = |link: Node| link.child(1).is_some_and(|mark| site.bytes(mark) == b"?.");
    let next = || site.source.token_index(site.node.end_byte());
    let inner = || parts(site.node).next();
    match site.parent().kind() {
        _ if inner().is_some_and(|it| it.kind() == "instantiation_expression") => true,
        // The TypeScript grammar reads `a < f<T>(b)` as three comparisons.
        "binary_expression" => follows_type_arguments(site),
        "arrow_function" => inner().is_some_and(|body| body.kind() == "object"),
        // `(a?.b)!` alone is the same as `a?.b!`.
        "non_null_expression" if !matches!(site.source.token(next() + 1), b"." | b"[" | b"(") => {
            false
        }
        _ if is_access(site.parent()) && site.position == 0 && !is_optional(site.parent()) => {
            let links = std::iter::successors(inner(), |link| link.child(0));
            links.take_while(|&link| is_access(link)).any(is_optional)
        }
        _ => false,
    }
}

fn follows_type_arguments(site: &NodeContext) -> bool {
    let (source, opener) = (site.source, site.source.token_index(site.node.start_byte()));
    let before = (0..opener).rev().map(|index| source.token(index));
    source.token_before(opener) == b">"
        && source.touches_previous(opener)
        && matching_angle(before).is_some()
}

fn is_access(node: Node) -> bool {
    matches!(
        node.kind(),
        "member_expression" | "subscript_expression" | "call_expression" | "non_null_expression"
    )
}

pub fn link<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    chained(site, associative_operator, Role::Plain)
}

fn associative_operator(node: Node<'_>) -> Option<&str> {
    Some(node.kind())
        .filter(|kind| matches!(*kind, "sequence_expression" | "union_type" | "intersection_type"))
}

pub fn parenthesized_type<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    chained(site, associative_operator, Role::Group)
}

fn parameters<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    group_if(site.parent().kind() == "arrow_function" && only_part(site.node).is_some())
}

fn arguments<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    group_if(site.parent().kind() == "new_expression" && parts(site.node).next().is_none())
}

/// A comma only counts where it follows no item: a hole in an array, and an error elsewhere.
pub fn comma<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let before = site.source.text[..site.node.start_byte()].last();
    let touches_item = before.is_some_and(|&byte| is_word_byte(byte));
    skip_if(touches_item || !matches!(site.token_before(site.node), b"[" | b"(" | b"{" | b","))
}

pub fn semicolon<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let holder = site.ancestor(if site.parent().kind() == "empty_statement" { 2 } else { 1 });
    skip_if(holder.kind() != "for_statement")
}
