//! Python.

use std::borrow::Cow;

use tree_sitter::Node;

use super::common::{
    chained, closure, declaration, function, group, has_any, named, number, skip, starts_with_any,
    without_parentheses,
};
use crate::scanner::language::{Definition, Imported, Language, Role};
use crate::scanner::layout::lexer::{Quote, Special, Spot};
use crate::scanner::layout::units::{Ending, Shape};
use crate::scanner::outline::SymbolKind;
use crate::scanner::site::{
    Level, Site, child_of_kind, children, descend, leaves, only_part, parts,
};

pub static PYTHON: Language = Language {
    name: "Python",
    extensions: &["py", "pyi", "pyw"],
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
        ("comment", skip),
        ("line_continuation", skip),
        ("parenthesized_expression", parenthesized),
        ("binary_operator", union),
        ("union_type", union),
        ("type", union),
        ("type_parameter", type_arguments),
        ("parenthesized_list_splat", group),
        ("tuple", group),
        ("tuple_pattern", group),
        ("with_clause", group),
        ("argument_list", arguments),
        ("generator_expression", group),
        ("integer", number),
        ("float", number),
        ("string", string),
        ("string_start", string_start),
        ("string_content", string_content),
        ("string_end", skip),
        ("format_specifier", format_specifier),
    ]],
    tokens: &[(",", comma), (";", skip)],
    members: &[],
    targets: &[
        ("assignment", "left"),
        ("named_expression", "name"),
        ("for_statement", "left"),
    ],
    lexicon,
    ending: Ending::Indentation,
    classify,
    repair: None,
};

fn lexicon<'s>(spot: &Spot<'s>) -> Option<Special<'s>> {
    match spot.rest() {
        [b'#', ..] => Some(Special::Blank(spot.line_end())),
        [b'\\', b'\n', ..] => Some(Special::Blank(spot.at + 2)),
        rest @ ([b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..]) => {
            spot.quoted(Quote::multiline(&rest[..3]))
        }
        [b'"' | b'\'', ..] => spot.like_c(),
        _ => None,
    }
}

fn classify(header: &[&[u8]]) -> Shape {
    if starts_with_any(header, &["else", "elif", "except", "finally"]) {
        Shape::Continuation
    } else if has_any(header, &["class"]) {
        Shape::Container
    } else {
        Shape::Whole
    }
}

fn class<'t>(site: &Site<'_, 't>) -> Role<'t> {
    let bases = site.field("superclasses").into_iter().flat_map(parts);
    let also_kind = bases
        .filter_map(|base| Some(site.bytes(last_name(base)?)))
        .find_map(|base| {
            let is_enum = base.ends_with(b"Enum") || matches!(base, b"Flag" | b"IntFlag");
            is_enum
                .then_some(SymbolKind::Enum)
                .or((base == b"Protocol").then_some(SymbolKind::Interface))
        });
    named(site, SymbolKind::Class)
        .map(|class| Definition { also_kind, ..class })
        .into()
}

fn type_alias<'t>(site: &Site<'_, 't>) -> Role<'t> {
    let name = site
        .field("left")
        .map(|left| descend(left, |node| node.named_child(0)));
    // The grammar also reads `type(x).y = z` as an alias.
    let name = name.filter(|_| {
        !site.bytes(site.node)[b"type".len()..]
            .trim_ascii_start()
            .starts_with(b"(")
    });
    name.map(|name| Definition::new(SymbolKind::TypeAlias, site.name(name)))
        .into()
}

fn assignment<'t>(site: &Site<'_, 't>) -> Role<'t> {
    let Some(left) = site
        .field("left")
        .filter(|_| site.parent().kind() != "assignment")
    else {
        return Role::Plain;
    };
    let right = |node: Node<'t>| node.child_by_field_name("right");
    let chain: Vec<_> = std::iter::successors(Some(site.node), |&node| {
        right(node).filter(|next| next.kind() == "assignment")
    })
    .collect();
    let value = chain
        .last()
        .copied()
        .and_then(right)
        .map(without_parentheses);
    if site.level == Level::Top && site.bytes(left) == b"__all__" {
        return value
            .and_then(|value| exports(site, value))
            .unwrap_or_else(|| Role::Import(vec![Imported::unnamed(site.compact(site.node))]));
    }
    let is_lambda = value.is_some_and(|value| value.kind() == "lambda");
    if site.node.kind() != "assignment" || !(is_lambda || site.level == Level::Top) {
        return Role::Plain;
    }
    let targets = chain
        .iter()
        .filter_map(|node| node.child_by_field_name("left"))
        .flat_map(|left| {
            leaves(left, |node| {
                node.kind()
                    .contains("pattern")
                    .then(|| parts(node).collect())
            })
        });
    let names = targets
        .filter(|target| target.kind() == "identifier")
        .map(|name| site.name(name));
    let kind = if is_lambda {
        SymbolKind::Function
    } else {
        SymbolKind::Variable
    };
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

/// The names of `__all__`, where it is a plain list.
fn exports<'t>(site: &Site<'_, 't>, list: Node<'t>) -> Option<Role<'t>> {
    if !matches!(list.kind(), "list" | "tuple" | "expression_list") {
        return None;
    }
    let statement = site.compact(site.node);
    let (head, _) = statement.split_once('=')?;
    let entries = parts(list).map(|entry| match (entry.kind(), entry.child_count()) {
        ("string", 3) => entry
            .child(1)
            .map(|content| site.text(content))
            .unwrap_or_default(),
        _ => format!("({})", site.compact(entry)),
    });
    let entries = entries
        .chain([String::new()])
        .map(|entry| Imported::unnamed(format!("{head} {entry}")));
    Some(Role::Import(entries.collect()))
}

fn import<'t>(site: &Site<'_, 't>) -> Role<'t> {
    let module = match site.node.kind() {
        "future_import_statement" => Some("__future__".to_owned()),
        _ => site.field("module_name").map(|module| site.compact(module)),
    };
    if child_of_kind(site.node, "wildcard_import").is_some() {
        return Role::Import(module.map(Imported::unnamed).into_iter().collect());
    }
    let entry = |entry: Node| {
        let path = site.compact(entry.child_by_field_name("name").unwrap_or(entry));
        let alias = entry
            .child_by_field_name("alias")
            .map(|alias| site.text(alias));
        Imported::new(module.as_deref().unwrap_or_default(), path, alias)
    };
    Role::Import(
        site.node
            .children_by_field_name("name", &mut site.node.walk())
            .map(entry)
            .collect(),
    )
}

fn call<'t>(site: &Site<'_, 't>) -> Role<'t> {
    let callee = site.field("function").map(without_parentheses);
    // The grammar reads `*f(x)` as a call of `*f`.
    let callee = callee.map(|callee| {
        only_part(callee)
            .filter(|_| callee.kind() == "list_splat")
            .unwrap_or(callee)
    });
    let name = callee
        .filter(|callee| callee.kind() != "subscript")
        .and_then(last_name);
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
fn arguments<'t>(site: &Site<'_, 't>) -> Role<'t> {
    let is_formatting = match site.node.named_child_count() {
        0 => site.parent().kind() == "class_definition",
        _ => only_part(site.node)
            .is_some_and(|only| without_parentheses(only).kind() == "generator_expression"),
    };
    if is_formatting {
        Role::Group
    } else {
        Role::Plain
    }
}

fn parenthesized<'t>(site: &Site<'_, 't>) -> Role<'t> {
    chained(site, union_operator, Role::Group)
}

/// The grammar nests `A | B | C` in one way as a type, and in another within parentheses.
fn union<'t>(site: &Site<'_, 't>) -> Role<'t> {
    chained(site, union_operator, Role::Plain)
}

fn union_operator(node: Node<'_>) -> Option<&str> {
    let is_union = node.kind() == "union_type"
        || node
            .child_by_field_name("operator")
            .is_some_and(|operator| operator.kind() == "|");
    is_union.then_some("|")
}

/// Within parentheses, the grammar reads `list[T]` as a subscript, which is flat.
fn type_arguments<'t>(site: &Site<'_, 't>) -> Role<'t> {
    if site.parent().kind() == "generic_type" {
        Role::Splice
    } else {
        Role::Plain
    }
}

/// Nesting already separates the items of a list. A comma only counts where it makes a tuple.
fn comma<'t>(site: &Site<'_, 't>) -> Role<'t> {
    let items = match site.parent().kind() {
        "tuple" | "tuple_pattern" | "expression_list" | "pattern_list" | "expression_statement" => {
            1
        }
        "subscript" => 2,
        _ => return Role::Skip,
    };
    if site.position == items && parts(site.parent()).nth(items as usize).is_none() {
        Role::Plain
    } else {
        Role::Skip
    }
}

/// Adjacent strings are one.
fn string<'t>(site: &Site<'_, 't>) -> Role<'t> {
    if site.parent().kind() == "concatenated_string" {
        Role::Splice
    } else {
        Role::Plain
    }
}

fn has_prefix(site: &Site, string: Node, letter: u8) -> bool {
    let mut prefix = site
        .bytes(string)
        .iter()
        .take_while(|byte| byte.is_ascii_alphabetic());
    prefix.any(|byte| byte.eq_ignore_ascii_case(&letter))
}

/// The first of adjacent strings stands for the prefixes of all.
fn string_start<'t>(site: &Site<'_, 't>) -> Role<'t> {
    let whole = site.ancestor(2);
    let pieces = match whole.kind() {
        "concatenated_string" if whole.start_byte() < site.node.start_byte() => return Role::Skip,
        "concatenated_string" => parts(whole).collect(),
        _ => vec![site.parent()],
    };
    let is_used = |letter: &u8| pieces.iter().any(|piece| has_prefix(site, *piece, *letter));
    Role::Token(
        b"bft"
            .iter()
            .copied()
            .filter(is_used)
            .chain([b'"'])
            .collect(),
    )
}

fn string_content<'t>(site: &Site<'_, 't>) -> Role<'t> {
    let (string, mut content) = (site.parent(), Cow::Borrowed(site.bytes(site.node)));
    if content.iter().any(|byte| b"\\{}".contains(byte)) {
        let has_fields = has_prefix(site, string, b'f') || has_prefix(site, string, b't');
        content = Cow::Owned(as_one_style(
            &content,
            has_prefix(site, string, b'r'),
            has_fields,
        ));
    }
    // Formatters indent and trim every string that is a statement.
    let holder = site.ancestor(2);
    if holder.kind() == "expression_statement"
        && holder.child_count() == 1
        && string.child_count() == 3
    {
        let lines: Vec<_> = content
            .trim_ascii()
            .split(|&byte| byte == b'\n')
            .map(<[u8]>::trim_ascii)
            .collect();
        content = Cow::Owned(lines.join(&b'\n'));
    }
    Role::Text(content)
}

/// Spells content the same way whatever the string's quotes and prefix.
fn as_one_style(mut rest: &[u8], is_raw: bool, has_fields: bool) -> Vec<u8> {
    let mut plain = Vec::with_capacity(rest.len());
    while !rest.is_empty() {
        let hex_escape = |digits: usize| {
            let length = rest.len().min(2 + digits);
            (
                Cow::Owned([&rest[..2], &rest[2..length].to_ascii_lowercase()].concat()),
                length,
            )
        };
        let (kept, length): (Cow<[u8]>, usize) = match rest {
            [b'{', b'{', ..] | [b'}', b'}', ..] if has_fields => (rest[..1].into(), 2),
            [b'\\', ..] if is_raw => (br"\\".into(), 1),
            [b'\\', b'"' | b'\'', ..] => (rest[1..2].into(), 2),
            [b'\\', b'x', ..] => hex_escape(2),
            [b'\\', b'u', ..] => hex_escape(4),
            [b'\\', b'U', ..] => hex_escape(8),
            [b'\\', b'\\', ..] => (rest[..2].into(), 2),
            _ => (rest[..1].into(), 1),
        };
        plain.extend_from_slice(&kept);
        rest = &rest[length..];
    }
    plain
}

/// Spaces count in `{x: >8}`.
fn format_specifier<'t>(site: &Site<'_, 't>) -> Role<'t> {
    if children(site.node).any(|child| child.is_named()) {
        Role::Plain
    } else {
        Role::Token(site.bytes(site.node).into())
    }
}
