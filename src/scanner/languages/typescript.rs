//! TypeScript and TSX: what they add to JavaScript.

use std::ops::Range;

use super::common::{class, enumeration, function, interface, skip_if, type_alias};
use super::javascript::{self, flow, mend_ampersands, method, unquoted};
use crate::scanner::language::{BlockHead, Language, Role, Rule};
use crate::scanner::layout::lexer::Kind;
use crate::scanner::layout::source::{Mend, Source};
use crate::scanner::site::{NodeContext, child_of_kind, only_part};

pub static TYPESCRIPT: Language = Language {
    name: "TypeScript",
    extensions: &["ts", "mts", "cts"],
    grammar: || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
    nodes: &[javascript::NODES, NODES],
    tokens: &[
        (",", javascript::comma),
        (";", javascript::semicolon),
        ("|", leading_operator),
        ("&", leading_operator),
        ("export", modifier),
        ("declare", modifier),
    ],
    dialect: |_| None,
    repair: Some(repair),
    ..javascript::JAVASCRIPT
};

pub static TSX: Language = Language {
    name: "TSX",
    extensions: &["tsx"],
    grammar: || tree_sitter_typescript::LANGUAGE_TSX.into(),
    repair: Some(|source| repair(source).into_iter().chain(mend_ampersands(source)).collect()),
    ..TYPESCRIPT
};

/// JavaScript with Flow's types, most of which TypeScript's grammar reads.
pub static FLOW: Language = Language {
    name: "Flow",
    extensions: &[],
    conventions: &javascript::conventions::FLOW_CONVENTIONS,
    repair: Some(|source| {
        let mends = javascript::repair(source).into_iter().chain(mend_ampersands(source));
        mends.chain(flow::repair(source)).collect()
    }),
    ..TSX
};

const NODES: &[(&str, Rule)] = &[
    ("abstract_class_declaration", class),
    ("interface_declaration", interface),
    ("enum_declaration", enumeration),
    ("type_alias_declaration", type_alias),
    ("function_signature", function),
    ("method_signature", signature),
    ("abstract_method_signature", signature),
    ("internal_module", namespace),
    ("module", namespace),
    ("ambient_declaration", ambient),
    ("decorator", decorator),
    ("parenthesized_type", javascript::parenthesized_type),
    ("union_type", javascript::link),
    ("intersection_type", javascript::link),
];

/// The methods of an unnamed object type are part of whatever that type is written in.
fn signature<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    if site.parent().kind() == "object_type" { Role::Plain } else { method(site) }
}

fn namespace<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let (Some(name), Some(body)) = (site.field("name"), site.field("body")) else {
        return Role::Plain;
    };
    let scopes = match name.kind() {
        "string" => vec![unquoted(site, name)],
        _ => site.compact(name).split('.').map(str::to_owned).collect(),
    };
    Role::Block(BlockHead { scopes, owner: None, body })
}

fn ambient<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let global =
        |body| Role::Block(BlockHead { scopes: vec!["global".to_owned()], owner: None, body });
    if only_part(site.node).is_some_and(|only| only.kind().ends_with("module")) {
        return Role::Splice;
    }
    child_of_kind(site.node, "statement_block").map_or(Role::Declaration, global)
}

/// Before a namespace, `export` and `declare` are part of its header.
fn modifier<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let next = site.source.token_index(site.node.end_byte());
    let keyword = next + usize::from(site.source.token(next) == b"declare");
    if matches!(site.source.token(keyword), b"namespace" | b"module") {
        Role::Prefix
    } else {
        Role::Plain
    }
}

/// This grammar puts a method's decorators beside it.
fn decorator<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    if site.parent().kind() == "class_body" { Role::Prefix } else { Role::Plain }
}

fn leading_operator<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    skip_if(
        site.position == 0 && matches!(site.parent().kind(), "union_type" | "intersection_type"),
    )
}

fn repair(source: &Source) -> Vec<Mend> {
    let mut mends = javascript::repair(source);
    for index in 1..source.tokens.len() {
        match source.token(index) {
            b"<" if starts_call_signature(source, index) => {
                mends.push(Mend::Replace(source.tokens[index - 1].end(), b';'))
            }
            b"<" => mends.extend(template_type_arguments(source, index).map(|it| source.hide(it))),
            b"type" if source.reads(index - 1, &["export", "type", "*"]) => {
                mends.push(source.hide(index..index + 1))
            }
            b"in" | b"out" if is_variance(source, index) => {
                mends.push(source.hide(index..index + 1))
            }
            b"import" if is_imported_type(source, index) => {
                // The parser sees `("m") & Name`.
                let first = index - usize::from(source.token(index - 1) == b"typeof");
                mends.push(source.hide(first..index + 1));
                if source.token(index + 4) == b"." {
                    mends.push(Mend::Replace(source.tokens[index + 4].start(), b'&'));
                }
            }
            _ => {}
        }
    }
    mends
}

/// `<T>(x: T): T` on a line of its own, after a member with no `;`.
fn starts_call_signature(source: &Source, index: usize) -> bool {
    let previous = source.tokens[index - 1];
    let ends_type = matches!(previous.kind, Kind::Word | Kind::Close | Kind::Text)
        || source.token(index - 1) == b">";
    source.tokens[index].line_break().is_some()
        && ends_type
        && source.text[previous.end()].is_ascii_whitespace()
        && source.closing_angle(index).is_some_and(|end| {
            source.token(end + 1) == b"(" && source.token(source.partner(end + 1) + 1) == b":"
        })
}

/// The `<Row>` of `` sql<Row>`...` ``, which the grammar takes for two comparisons.
fn template_type_arguments(source: &Source, index: usize) -> Option<Range<usize>> {
    let follows_tag = matches!(source.tokens[index - 1].kind, Kind::Word | Kind::Close);
    let is_markup = source.token(index + 1) == b"/" || source.token(index - 1) == b"return";
    let end = (follows_tag && !is_markup).then(|| source.closing_angle(index))?? + 1;
    (source.token(end).starts_with(b"`") && source.touches_previous(index)).then_some(index..end)
}

/// The `in` or `out` of `<in out T>`.
fn is_variance(source: &Source, index: usize) -> bool {
    let next = source.token(index + 1);
    matches!(source.token(index - 1), b"<" | b"," | b"in")
        && source.tokens[index + 1].line_break().is_none()
        && (next == b"out" || next.first().is_some_and(u8::is_ascii_uppercase))
}

/// `import("m").Name` before `<` or `[`, or `<typeof import("m")>`.
fn is_imported_type(source: &Source, index: usize) -> bool {
    let names_generic =
        source.token(index + 4) == b"." && matches!(source.token(index + 6), b"<" | b"[");
    source.token(index + 1) == b"("
        && source.token(index + 3) == b")"
        && (names_generic || source.token(index - 1) == b"typeof")
}
