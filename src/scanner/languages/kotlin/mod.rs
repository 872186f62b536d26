//! Kotlin.

mod conventions;
mod literals;
mod modifiers;
mod nesting;
mod operators;
mod repair;
mod testing;

use tree_sitter::Node;

use super::common::{closure, group, has_any, skip, skip_if, starts_with_any, without_parentheses};
use super::evaluation::{Evaluates, compiled, initialiser};
use crate::scanner::NameForms;
use crate::scanner::language::{Definition, Imported, Language, Name, Role};
use crate::scanner::layout::lexer::Kind;
use crate::scanner::layout::units::{Ending, Shape};
use crate::scanner::order::Order;
use crate::scanner::outline::SymbolKind;
use crate::scanner::precedence::parentheses;
use crate::scanner::site::{Level, NodeContext, child_of_kind, children, descend, parts, spell};

pub static KOTLIN: Language = Language {
    name: "Kotlin",
    extensions: &["kt", "kts"],
    conventions: &conventions::CONVENTIONS,
    testing: &testing::TESTING,
    folders_are_packages: true,
    grammar: || tree_sitter_kotlin_sg::LANGUAGE.into(),
    nodes: &[&[
        ("class_declaration", class),
        ("object_declaration", class),
        ("type_alias", type_alias),
        ("function_declaration", function),
        ("secondary_constructor", constructor),
        ("property_declaration", property),
        ("getter", accessor),
        ("setter", accessor),
        ("anonymous_initializer", closure),
        ("anonymous_function", closure),
        ("lambda_literal", closure),
        ("call_suffix", call),
        ("infix_expression", infix_call),
        ("constructor_invocation", supertype_call),
        ("package_header", package),
        ("import_header", import),
        ("parenthesized_expression", parentheses),
        ("parenthesized_type", group),
        ("control_structure_body", group),
        ("class_body", group),
        ("enum_class_body", group),
        ("value_arguments", arguments),
        ("annotation", modifiers::annotation),
        ("simple_identifier", identifier),
        ("type_identifier", identifier),
        ("integer_literal", literals::literal),
        ("real_literal", literals::literal),
        ("hex_literal", literals::literal),
        ("bin_literal", literals::literal),
    ]],
    tokens: &[
        (",", comma),
        (";", skip),
        ("companion", companion),
        ("return", jump),
        ("return@", jump),
    ],
    operators: operators::OPERATORS,
    order,
    members: &[
        ("class_parameter", ""),
        ("variable_declaration", ""),
        ("enum_entry", ""),
        ("companion_object", ""),
        ("anonymous_initializer", ""),
    ],
    targets: &[("directly_assignable_expression", "")],
    lexicon: literals::lexicon,
    ending: Ending::SemicolonOrLineEnd,
    classify,
    repair: Some(repair::repair),
    name_forms: NameForms { keywords: "private data class fun", ..NameForms::NONE },
    ..Language::DEFAULTS
};

/// The name of a companion object that states none.
const COMPANION: &str = "Companion";

/// The words that start a declaration.
const DECLARING: &[&str] = &["class", "interface", "object", "fun", "val", "var", "typealias"];

/// The words that carry on what the line before began.
const CONTINUING: &[&str] = &["else", "catch", "finally", "while", "as", "by", "where"];

fn classify(header: &[&[u8]]) -> Shape {
    let declares = |token: &&[u8]| has_any(&[token], DECLARING);
    let lead = &header[..header.iter().position(declares).unwrap_or(header.len())];
    let is_part = |pair: &[&[u8]]| matches!(pair, [b"get" | b"set" | b"constructor", b"("]);
    if starts_with_any(header, CONTINUING)
        || lead.windows(2).any(is_part)
        || matches!(lead, [.., b"get" | b"set"])
    {
        return Shape::Continuation;
    }
    let keyword = header.iter().rposition(declares).unwrap_or(0);
    // An enum's methods do not parse without its entries.
    match header.split_at(keyword) {
        ([.., b"companion"], _) => Shape::Container,
        ([.., b"enum" | b":"], _) | (_, [b"object", b":" | b"{", ..]) => Shape::Whole,
        (_, [b"class" | b"interface" | b"object", ..]) => Shape::Container,
        _ => Shape::Whole,
    }
}

fn order<'t>(site: &NodeContext<'_, 't>, role: &Role) -> Order {
    let evaluates = |node: Node| match node.kind() {
        "simple_identifier" | "interpolated_identifier" => Evaluates::Name,
        "property_declaration" => {
            Evaluates::PartsBut(&["modifiers", "variable_declaration", "getter", "setter"])
        }
        // The repair shows a string with its templates as other code.
        _ if site.bytes(node).starts_with(b"\"") && !site.bytes(node).contains(&b'$') => {
            Evaluates::Nothing
        }
        _ => Evaluates::Parts,
    };
    compiled(site, role, || initialiser(site, Some(site.node), evaluates))
}

fn without_backticks(word: &[u8]) -> &[u8] {
    match word {
        [b'`', name @ .., b'`'] => name,
        _ => word,
    }
}

fn name(site: &NodeContext, node: Node) -> Name {
    Name { text: spell(without_backticks(site.bytes(node))), range: node.byte_range() }
}

fn identifier<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    Role::Token(without_backticks(site.bytes(site.node)).into())
}

/// A trailing one is formatting, and one that disguises a template is none at all.
fn comma<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let next = site.source.token_index(site.node.end_byte());
    skip_if(
        site.bytes(site.node) != b","
            || matches!(site.source.token(next), b")" | b"]" | b"}" | b">" | b";")
            || site.source.reads(next, &["-", ">"]),
    )
}

/// Tells `return f()` from a bare `return` above `f()`, which nest alike.
fn jump<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    if parts(site.parent()).any(|part| part.kind() != "label") {
        Role::Plain
    } else {
        Role::Token([site.bytes(site.node), b";"].concat().into())
    }
}

/// Spelled as its name, so that a claim about it is not called false.
fn companion<'t>(_: &NodeContext<'_, 't>) -> Role<'t> {
    Role::Token(COMPANION.as_bytes().into())
}

/// The grammar has no fields: a declaration's name is the identifier among its children.
fn declared_name(site: &NodeContext, declaration: Node) -> Option<Name> {
    let identifier = parts(declaration).find(|part| part.kind().ends_with("_identifier"))?;
    (!identifier.byte_range().is_empty()).then(|| name(site, identifier))
}

fn named(site: &NodeContext, kind: SymbolKind) -> Option<Definition> {
    Some(Definition::new(kind, declared_name(site, site.node)?))
}

fn class<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let is_annotation = child_of_kind(site.node, "class").is_some_and(|keyword| {
        modifiers::has_modifier(site.source, keyword.start_byte(), b"annotation")
    });
    let kind = if is_annotation || child_of_kind(site.node, "interface").is_some() {
        SymbolKind::Interface
    } else if child_of_kind(site.node, "enum").is_some() {
        SymbolKind::Enum
    } else {
        SymbolKind::Class
    };
    named(site, kind).into()
}

fn type_alias<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    named(site, SymbolKind::TypeAlias).into()
}

/// Each entry of an enum may override the same method, so the entry is its scope.
fn function<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let entry = Some(site.ancestor(2)).filter(|holder| holder.kind() == "enum_entry");
    let entry = entry.and_then(|entry| declared_name(site, entry));
    let scopes = entry.into_iter().map(|entry| entry.text).collect();
    let receiver = extended_type(site).or_else(|| companion_name(site));
    named(site, SymbolKind::Function)
        .map(|function| Definition { scopes, receiver, ..function })
        .into()
}

/// `List` of `fun List<T>?.second()`.
fn extended_type(site: &NodeContext) -> Option<String> {
    let path = descend(site.field("receiver")?, |node| {
        parts(node).find(|part| part.kind().ends_with("_type"))
    });
    last_type_name(path).map(|node| name(site, node).text)
}

fn last_type_name(path: Node) -> Option<Node> {
    parts(path).filter(|part| part.kind() == "type_identifier").last()
}

fn companion_name(site: &NodeContext) -> Option<String> {
    let companion = Some(site.ancestor(2)).filter(|holder| holder.kind() == "companion_object")?;
    Some(declared_name(site, companion).map_or_else(|| COMPANION.to_owned(), |name| name.text))
}

/// A function with the name of its class or property, which `keyword` stands for.
fn named_after(site: &NodeContext, text: &str, keyword: &str) -> Option<Definition> {
    let start = child_of_kind(site.node, keyword)?.start_byte();
    let name = Name { text: text.to_owned(), range: start..start };
    Some(Definition::new(SymbolKind::Function, name))
}

fn constructor<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    site.type_name.and_then(|class| named_after(site, class, "constructor")).into()
}

fn property<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    // Its accessor is its child on the same line and its sibling on the next: this evens them out.
    if site.parent().kind().ends_with("class_body") {
        return Role::Splice;
    }
    let kind = match (holds_function(site.node), site.level) {
        (true, _) => SymbolKind::Function,
        (false, Level::Top) => SymbolKind::Variable,
        _ => return Role::Plain,
    };
    let variable = Definition::of_each(kind, property_names(site, site.node));
    Some(Definition {
        receiver: extended_type(site),
        holds_position: site.level == Level::Local,
        ..variable
    })
    .into()
}

fn holds_function(property: Node) -> bool {
    let mut value = children(property).skip_while(|child| child.kind() != "=");
    value.nth(1).is_some_and(|value| {
        // Past a label or an annotation.
        let value = descend(without_parentheses(value), |node| {
            (node.kind() == "prefix_expression").then(|| parts(node).nth(1))?
        });
        matches!(value.kind(), "lambda_literal" | "anonymous_function")
    })
}

fn property_names(site: &NodeContext, property: Node) -> Vec<Name> {
    let holder = child_of_kind(property, "multi_variable_declaration").unwrap_or(property);
    let variables = parts(holder).filter(|part| part.kind() == "variable_declaration");
    variables.filter_map(|variable| declared_name(site, variable)).collect()
}

/// Without a body, as in `private set`, it is only a modifier of its property.
fn accessor<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    if child_of_kind(site.node, "function_body").is_none() {
        return Role::Plain;
    }
    let keyword = &site.node.kind()[.."get".len()];
    // Local properties have none: this is a call such as `set(key) { value }`.
    if site.level == Level::Local
        && matches!(site.parent().kind(), "statements" | "control_structure_body")
    {
        return child_of_kind(site.node, keyword)
            .map_or(Role::Plain, |callee| Role::Call(site.name(callee)));
    }
    let property =
        accessed_property(site).and_then(|property| property_names(site, property).pop());
    let definition = property.and_then(|property| {
        let accessor = named_after(site, &property.text, keyword)?;
        // On a line of its own, it is the sibling of its variable.
        if site.level == Level::Top {
            return Some(Definition {
                part_of: Some(property.range.start),
                scopes: vec![property.text],
                ..accessor
            });
        }
        Some(accessor)
    });
    definition.into()
}

fn accessed_property<'t>(site: &NodeContext<'_, 't>) -> Option<Node<'t>> {
    let before = |node: &Node| {
        let index = site.source.token_index(node.start_byte());
        let last = (0..index).rfind(|&index| site.source.token(index) != b";")?;
        site.parent().first_named_child_for_byte(site.source.tokens[last].start())
    };
    let siblings = std::iter::successors(before(&site.node), before).take(2);
    std::iter::once(site.parent())
        .chain(siblings)
        .find(|node| node.kind() == "property_declaration")
}

/// The callee is the word before the arguments, wherever the grammar has put it.
fn call<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let index = site.source.token_index(site.node.start_byte()).saturating_sub(1);
    let (callee, word) = (site.source.tokens[index], site.source.token(index));
    let is_label = site.source.token_before(index) == b"@";
    if callee.kind != Kind::Word || matches!(word, b"this" | b"super") || is_label {
        return Role::Plain;
    }
    Role::Call(Name { text: spell(without_backticks(word)), range: callee.range() })
}

fn infix_call<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let callee = parts(site.node).nth(1);
    callee.map_or(Role::Plain, |callee| Role::Call(name(site, callee)))
}

/// `object : Base(1) {}` calls `Base`. An annotation has the same form, and calls nothing.
fn supertype_call<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let supertype = site.node.child(0).filter(|_| site.parent().kind() == "delegation_specifier");
    let callee = supertype.and_then(last_type_name);
    callee.map_or(Role::Plain, |callee| Role::Call(name(site, callee)))
}

/// Empty parentheses before a trailing lambda are formatting.
fn arguments<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let is_empty = site.node.named_child_count() == 0;
    skip_if(
        is_empty && site.next_token() == b"{" && site.node.end_byte() < site.parent().end_byte(),
    )
}

fn path(site: &NodeContext) -> String {
    let path = child_of_kind(site.node, "identifier").map(|path| site.compact(path));
    path.unwrap_or_default().replace('`', "")
}

fn package<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    Role::Import(vec![Imported::unnamed(path(site)).with("package")])
}

fn import<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    if child_of_kind(site.node, "wildcard_import").is_some() {
        return Role::Import(vec![Imported::unnamed(path(site))]);
    }
    let alias =
        child_of_kind(site.node, "import_alias").and_then(|alias| declared_name(site, alias));
    Role::Import(vec![Imported::from_path(&path(site), ".", alias.map(|alias| alias.text))])
}
