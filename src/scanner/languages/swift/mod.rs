//! Swift.

mod conventions;
mod layout;
mod modules;
mod operators;
mod testing;

use tree_sitter::Node;

use super::common::{closure, group, skip, skip_if};
use super::evaluation::{Evaluates, compiled, initialiser};
use super::literals::{CODE, literal, separated_number, without_margin};
use crate::scanner::language::{BlockHead, Definition, Imported, Language, Name, Role};
use crate::scanner::layout::units::Ending;
use crate::scanner::order::Order;
use crate::scanner::outline::SymbolKind::{
    self, Class, Enum, Function, Interface, TypeAlias, Variable,
};
use crate::scanner::site::{Level, NodeContext, child_of_kind, children, descend, leaves, parts};

pub static SWIFT: Language = Language {
    name: "Swift",
    extensions: &["swift"],
    conventions: &conventions::CONVENTIONS,
    testing: &testing::TESTING,
    constructor: Some("init"),
    grammar: || tree_sitter_swift::LANGUAGE.into(),
    nodes: &[&[
        ("function_declaration", |site| define(site, Function, site.field("name"))),
        ("protocol_function_declaration", |site| define(site, Function, site.field("name"))),
        ("init_declaration", |site| function_at(site, "init")),
        ("deinit_declaration", |site| function_at(site, "deinit")),
        ("subscript_declaration", |site| function_at(site, "subscript")),
        ("macro_declaration", |site| function_at(site, "simple_identifier")),
        ("class_declaration", type_or_extension),
        ("protocol_declaration", |site| define(site, Interface, site.field("name"))),
        ("typealias_declaration", |site| define(site, TypeAlias, site.field("name"))),
        ("property_declaration", property),
        ("statements", closure),
        ("import_declaration", import),
        ("call_expression", call),
        ("constructor_expression", construction),
        ("macro_invocation", |site| call_of(site, child_of_kind(site.node, "simple_identifier"))),
        ("directive", |_| Role::Label),
        ("diagnostic", |site| Role::Token(site.bytes(site.node).trim_ascii().into())),
        ("comment", comment),
        ("multiline_comment", skip),
        ("tuple_expression", operators::tuple),
        ("lambda_function_type", group),
        ("integer_literal", separated_number),
        ("real_literal", separated_number),
        ("hex_literal", separated_number),
        ("oct_literal", separated_number),
        ("bin_literal", separated_number),
        ("line_string_literal", string),
        ("multi_line_string_literal", string),
        ("raw_string_literal", string),
        ("line_str_text", skip),
        ("multi_line_str_text", skip),
        ("raw_str_part", skip),
        ("raw_str_end_part", skip),
    ]],
    tokens: &[(",", |site| skip_if(matches!(site.next_token(), b"]" | b")" | b">"))), (";", skip)],
    operators: operators::OPERATORS,
    order,
    members: &[
        ("property_declaration", "name"),
        ("protocol_property_declaration", "name"),
        ("associatedtype_declaration", "name"),
        ("enum_entry", "name"),
    ],
    targets: &[("assignment", "target"), ("parameter", "name")],
    lexicon: layout::lexicon,
    ending: Ending::SemicolonOrLineEnd,
    classify: layout::classify,
    repair: Some(layout::repair),
    ..Language::DEFAULTS
};

/// Backticks are no part of a name.
fn name(site: &NodeContext, node: Node) -> Name {
    Name { text: site.text(node).trim().trim_matches('`').to_owned(), range: node.byte_range() }
}

fn define<'t>(site: &NodeContext<'_, 't>, kind: SymbolKind, node: Option<Node>) -> Role<'t> {
    node.filter(|node| !node.is_missing())
        .map(|node| Definition::new(kind, name(site, node)))
        .into()
}

fn function_at<'t>(site: &NodeContext<'_, 't>, kind_of_name: &str) -> Role<'t> {
    define(site, Function, child_of_kind(site.node, kind_of_name))
}

fn call_of<'t>(site: &NodeContext<'_, 't>, node: Option<Node>) -> Role<'t> {
    node.filter(|node| !node.is_missing()).map_or(Role::Plain, |node| Role::Call(name(site, node)))
}

/// `C` of `A.B<T>.C<U>`.
fn last_type_name(path: Node) -> Option<Node> {
    parts(path).filter(|part| part.kind() == "type_identifier").last()
}

fn type_or_extension<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let (extended, body) = match site.field("declaration_kind").map(|keyword| keyword.kind()) {
        Some("extension") => (site.field("name"), site.field("body")),
        Some("enum") => return define(site, Enum, site.field("name")),
        _ => return define(site, Class, site.field("name")),
    };
    let Some((extended, body)) = extended.zip(body) else {
        return Role::Plain;
    };
    let owner = last_type_name(extended).unwrap_or(extended);
    let outer = parts(extended).filter(|&part| part.kind() == "type_identifier" && part != owner);
    let scopes = outer.filter(|_| owner != extended).map(|scope| site.text(scope)).collect();
    Role::Block(BlockHead { scopes, owner: Some(name(site, owner)), body })
}

/// A computed property and a closure are functions. Any other is a variable only at the top level.
fn property<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    if site.level != Level::Top && !site.bytes(site.node).contains(&b'{') {
        return Role::Plain;
    }
    let mut cursor = site.node.walk();
    let patterns = site.node.children_by_field_name("name", &mut cursor);
    let bound = patterns.flat_map(|pattern| {
        leaves(pattern, |node| (node.kind() == "pattern").then(|| parts(node).collect()))
    });
    let names: Vec<_> = bound
        .filter(|node| node.kind() == "simple_identifier")
        .map(|node| name(site, node))
        .collect();
    let is_closure = site.field("value").is_some_and(|value| value.kind() == "lambda_literal");
    if names.len() == 1 && (is_closure || site.field("computed_value").is_some()) {
        let holds_position = site.level == Level::Local;
        return Role::Define(Definition { holds_position, ..Definition::of_each(Function, names) });
    }
    (site.level == Level::Top).then(|| Definition::of_each(Variable, names)).into()
}

/// `import struct Shop.Cart` binds one name, and `import Shop` takes a module whole.
fn import<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let Some(path) = child_of_kind(site.node, "identifier") else {
        return Role::Plain;
    };
    let import = match site.token_before(path) {
        b"import" => Imported::unnamed(site.compact(path)),
        _ => Imported::from_path(&site.compact(path), ".", None),
    };
    let keywords = children(site.node).filter(|&child| child != path && !child.is_extra());
    Role::Import(vec![keywords.fold(import, |import, keyword| import.with(&site.compact(keyword)))])
}

/// The grammar reads `a + b.f(1)` as a call of `a + b.f`, so the name is the callee's last token.
fn call<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let is_subscript =
        parts(site.node).last().is_some_and(|suffix| site.bytes(suffix).starts_with(b"["));
    let last_token = |node: Node<'t>| {
        // `handler?(event)` and `handler!(event)` call `handler`.
        let counts = |child: &Node| !child.is_extra() && !matches!(child.kind(), "?" | "bang");
        children(node).filter(counts).last().filter(|_| node.kind() != "simple_identifier")
    };
    let callee = parts(site.node).next().map(|callee| descend(callee, last_token));
    let is_name = |&node: &Node| node.kind() == "simple_identifier" && site.bytes(node) != b"defer";
    call_of(site, callee.filter(|_| !is_subscript).filter(is_name))
}

fn construction<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    call_of(site, site.field("constructed_type").and_then(last_type_name))
}

/// The package manager reads the first line of a manifest.
fn comment<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let words = site.bytes(site.node).get(2..).unwrap_or_default().trim_ascii_start();
    match words.starts_with(b"swift-tools-version") {
        true => Role::Token(words.iter().copied().filter(|&byte| byte != b' ').collect()),
        false => Role::Skip,
    }
}

/// Only the initialiser of a variable runs where it stands.
fn order<'t>(site: &NodeContext<'_, 't>, role: &Role<'t>) -> Order {
    let evaluates = |node: Node| match node.kind() {
        "simple_identifier" | "constructor_expression" => Evaluates::Code,
        _ => Evaluates::Parts,
    };
    compiled(site, role, || initialiser(site, site.field("value"), evaluates))
}

fn string<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let is_code =
        |part: Node| matches!(part.kind(), "interpolated_expression" | "raw_str_interpolation");
    literal(site, is_code, |text| {
        if site.node.kind() == "raw_string_literal" || !text.contains(&CODE) {
            return without_margin(text);
        }
        // The spaces of `\( a )` stand beside the code.
        let pieces = text.split(|&byte| byte == CODE).map(<[u8]>::trim_ascii);
        without_margin(pieces.collect::<Vec<_>>().join(&CODE).into())
    })
}
