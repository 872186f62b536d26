//! Java.

mod conventions;
pub mod modules;
mod testing;

use tree_sitter::Node;

use super::common::{
    call_of, caseless, class, closure, dedented, enumeration, function, group, has_any, interface,
    named, skip_if, starts_with_any, verbatim, whole_import, without_parentheses,
};
use super::evaluation::{Evaluates, compiled, initialiser};
use super::pragmas::{single_lines, starts_with_one_of};
use crate::scanner::language::{Definition, Imported, Language, Role};
use crate::scanner::layout::lexer::{Kind, LexCursor, Lexeme, Quote};
use crate::scanner::layout::source::{Mend, Source};
use crate::scanner::layout::units::{Ending, Shape};
use crate::scanner::order::Order;
use crate::scanner::outline::SymbolKind;
use crate::scanner::site::{Level, NodeContext, descend, parts};

pub static JAVA: Language = Language {
    name: "Java",
    extensions: &["java"],
    conventions: &conventions::CONVENTIONS,
    testing: &testing::TESTING,
    folders_are_packages: true,
    grammar: || tree_sitter_java::LANGUAGE.into(),
    nodes: &[&[
        ("method_declaration", function),
        ("constructor_declaration", function),
        ("compact_constructor_declaration", function),
        ("annotation_type_element_declaration", function),
        ("class_declaration", class),
        ("record_declaration", class),
        ("interface_declaration", interface),
        ("annotation_type_declaration", interface),
        ("enum_declaration", enumeration),
        ("local_variable_declaration", variables),
        ("variable_declarator", variable),
        ("lambda_expression", closure),
        ("package_declaration", whole_import),
        ("import_declaration", import),
        ("method_invocation", call),
        ("object_creation_expression", construction),
        ("line_comment", comment),
        ("block_comment", comment),
        ("parenthesized_expression", group),
        ("inferred_parameters", group),
        ("decimal_integer_literal", caseless),
        ("hex_integer_literal", caseless),
        ("octal_integer_literal", caseless),
        ("binary_integer_literal", caseless),
        ("decimal_floating_point_literal", caseless),
        ("hex_floating_point_literal", caseless),
        ("string_literal", string),
    ]],
    tokens: &[(",", comma), (";", semicolon)],
    order,
    members: &[("enum_constant", "name"), ("variable_declarator", "name")],
    targets: &[("assignment_expression", "left"), ("formal_parameter", "name")],
    lexicon,
    ending: Ending::Semicolon,
    classify,
    repair: Some(repair),
    ..Language::DEFAULTS
};

fn lexicon<'s>(spot: &LexCursor<'s>) -> Option<Lexeme<'s>> {
    if spot.rest().starts_with(TEXT_BLOCK) {
        spot.quoted(Quote::multiline(TEXT_BLOCK))
    } else {
        spot.like_c()
    }
}

const TEXT_BLOCK: &[u8] = br#"""""#;

/// An enum stays whole: without its constants, its other members do not parse.
fn classify(header: &[&[u8]]) -> Shape {
    let is_record = header
        .windows(2)
        .any(|pair| pair[0] == b"record" && pair[1].first().is_some_and(u8::is_ascii_uppercase));
    if starts_with_any(header, &["else", "catch", "finally", "while"]) {
        Shape::Continuation
    } else if (has_any(header, &["class", "interface"]) || is_record) && !has_any(header, &["="]) {
        Shape::Container
    } else {
        Shape::Whole
    }
}

/// The grammar does not know `import module`, nor the qualified name of a record in a pattern.
fn repair(source: &Source) -> Vec<Mend> {
    let modules = source.find_word("module").filter(|&index| {
        source.token_before(index) == b"import" && source.tokens[index + 1].kind == Kind::Word
    });
    let patterns = source.find_word("case").chain(source.find_word("instanceof"));
    let qualifiers = patterns.flat_map(|index| record_qualifiers(source, index + 1));
    modules.map(|index| source.hide(index..index + 1)).chain(qualifiers).collect()
}

/// Hides each `Shape.` in `Shape.Pair(Shape.Circle(var r), var b)`.
fn record_qualifiers(source: &Source, first: usize) -> Vec<Mend> {
    // The last word of the name at `start`, and the token after its components.
    let record = |start: usize| {
        let name = (start..).step_by(2).find(|&word| source.token(word + 1) != b".")?;
        let has_generics = source.token(name + 1) == b"<";
        let opener = if has_generics { source.closing_angle(name + 1)? } else { name } + 1;
        let is_record = source.tokens.get(name)?.kind == Kind::Word && source.token(opener) == b"(";
        is_record.then(|| (name, source.partner(opener) + 1))
    };
    let next_label =
        |&(_, end): &(usize, usize)| (source.token(end) == b",").then(|| record(end + 1))?;
    let is_label = source.token(first - 1) == b"case";
    let labels = std::iter::successors(record(first), |it| next_label(it).filter(|_| is_label));
    let end = labels.last().map_or(first, |(_, end)| end);
    let starts =
        (first..end).filter(|&it| it == first || matches!(source.token(it - 1), b"(" | b","));
    let qualifiers = starts.filter_map(|start| Some(start..record(start)?.0));
    qualifiers.filter(|it| !it.is_empty()).map(|it| source.hide(it)).collect()
}

/// JBang runs a file by its first line and its directives, and jtreg a test by its tags.
fn comment<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    single_lines(site, |line| {
        let directives = ["usr/bin/env ", "DEPS ", "JAVA ", "JAVA_OPTIONS ", "SOURCES ", "@run "];
        starts_with_one_of(line, &directives)
    })
}

fn order<'t>(site: &NodeContext<'_, 't>, role: &Role) -> Order {
    let evaluates = |node: Node| match node.kind() {
        "identifier" | "object_creation_expression" => Evaluates::Code,
        _ => Evaluates::Parts,
    };
    compiled(site, role, || initialiser(site, site.field("value"), evaluates))
}

/// A lambda that is declared alone takes in its type. Its position decides what it captures.
fn variables<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    if site.level == Level::Top {
        return Role::Declaration;
    }
    let first = site.field("declarator");
    let only = first.filter(|&first| {
        holds_lambda(first) && site.source.token(site.source.token_index(first.end_byte())) == b";"
    });
    let lambda = only.and_then(|declarator| {
        let name = site.name(declarator.child_by_field_name("name")?);
        Some(Definition {
            absorbs: Some(declarator.id()),
            holds_position: true,
            ..Definition::new(SymbolKind::Function, name)
        })
    });
    lambda.into()
}

fn holds_lambda(declarator: Node) -> bool {
    let value = declarator.child_by_field_name("value");
    value.is_some_and(|value| without_parentheses(value).kind() == "lambda_expression")
}

/// A lambda bound to a local name, or a variable of a file that has no class.
fn variable<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let kind = holds_lambda(site.node)
        .then_some(SymbolKind::Function)
        .or((site.level == Level::Top).then_some(SymbolKind::Variable));
    kind.filter(|_| site.parent().kind() == "local_variable_declaration")
        .and_then(|kind| named(site, kind))
        .into()
}

fn import<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let line = site.compact(site.node);
    let (keywords, path) = line.trim_end_matches(';').rsplit_once(' ').unwrap_or(("", &line));
    let import = if path.ends_with('*') {
        Imported::unnamed(path.to_owned())
    } else {
        Imported::from_path(path, ".", None)
    };
    Role::Import(vec![import.with(keywords)])
}

fn call<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    call_of(site, site.field("name"))
}

fn construction<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let last_name = |class| {
        descend(class, |node| parts(node).filter(|part| part.kind() != "type_arguments").last())
    };
    call_of(site, site.field("type").map(last_name))
}

/// The compiler drops the indentation of a text block.
fn string<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    site.bytes(site.node)
        .strip_prefix(TEXT_BLOCK)
        .map_or_else(|| verbatim(site), |lines| Role::Text(dedented(lines).into()))
}

fn comma<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    skip_if(matches!(site.next_token(), b"}" | b";"))
}

/// A semicolon of its own means nothing among members or in a block, nor after the last resource.
fn semicolon<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let parent = site.parent().kind();
    skip_if(
        parent.ends_with("_body")
            || matches!(parent, "enum_body_declarations" | "program" | "block")
            || parent == "resource_specification" && site.next_token() == b")",
    )
}
