//! Go.

mod comments;
mod conventions;
mod modules;
mod testing;

use tree_sitter::Node;

use super::common::{
    bare_keyword, call_of, closure, end_statement_before, function, group, group_if, named, number,
    skip, skip_if, verbatim, whole_import, without_parentheses,
};
use super::evaluation::{Evaluates, header};
use crate::scanner::NameForms;
use crate::scanner::language::{Definition, Imported, Language, Role};
use crate::scanner::layout::lexer::{Kind, LexCursor, Lexeme, Quote, words};
use crate::scanner::layout::source::{Mend, Source};
use crate::scanner::layout::units::{Ending, Shape};
use crate::scanner::order::{Effect, Order};
use crate::scanner::outline::SymbolKind;
use crate::scanner::site::{Level, NodeContext, descend, leaves, only_part, parts};

pub static GO: Language = Language {
    name: "Go",
    extensions: &["go"],
    conventions: &conventions::CONVENTIONS,
    testing: &testing::TESTING,
    folders_are_packages: true,
    grammar: || tree_sitter_go::LANGUAGE.into(),
    nodes: &[&[
        ("function_declaration", function),
        ("method_declaration", method),
        ("method_elem", interface_method),
        ("type_declaration", declaration),
        ("const_declaration", declaration),
        ("var_declaration", declaration),
        ("var_spec_list", group),
        ("type_spec", named_type),
        ("type_alias", named_type),
        ("const_spec", variable),
        ("var_spec", variable),
        ("short_var_declaration", named_closure),
        ("assignment_statement", named_closure),
        ("func_literal", closure),
        ("package_clause", whole_import),
        ("import_declaration", import),
        ("call_expression", call),
        ("type_conversion_expression", call),
        ("comment", comments::comment),
        ("parenthesized_expression", parenthesized),
        ("parenthesized_type", parenthesized),
        ("parameter_list", result),
        ("empty_statement", skip),
        ("return_statement", bare_keyword),
        ("break_statement", bare_keyword),
        ("continue_statement", bare_keyword),
        ("int_literal", number),
        ("float_literal", number),
        ("imaginary_literal", number),
        ("interpreted_string_literal", verbatim),
        ("raw_string_literal", verbatim),
    ]],
    tokens: &[
        (",", skip),
        (";", semicolon),
        ("type", keyword),
        ("const", keyword),
        ("var", keyword),
    ],
    order,
    members: &[("field_declaration", "name"), ("method_elem", "name")],
    targets: &[
        ("short_var_declaration", "left"),
        ("assignment_statement", "left"),
        ("var_spec", "name"),
        ("const_spec", "name"),
        ("keyed_element", "key"),
    ],
    lexicon,
    ending: Ending::SemicolonOrLineEnd,
    classify: |_| Shape::Whole,
    repair: Some(repair),
    name_forms: NameForms { keywords: "func type const", ..NameForms::NONE },
    ..Language::DEFAULTS
};

/// The words after which a line break ends no statement.
const KEYWORDS_BEFORE_CODE: &str =
    "case chan const defer for func go if import map range switch type var";

const BASIC_TYPES: &[&str] = &[
    "any",
    "bool",
    "byte",
    "complex64",
    "complex128",
    "error",
    "float32",
    "float64",
    "int",
    "int8",
    "int16",
    "int32",
    "int64",
    "rune",
    "string",
    "uint",
    "uint8",
    "uint16",
    "uint32",
    "uint64",
    "uintptr",
];

fn lexicon<'s>(spot: &LexCursor<'s>) -> Option<Lexeme<'s>> {
    if spot.rest().starts_with(b"`") { spot.quoted(Quote::raw(b"`")) } else { spot.like_c() }
}

fn repair(source: &Source) -> Vec<Mend> {
    let news = source.find_word("new").filter_map(|index| mend_new(source, index));
    let methods = source.find_word("func").filter_map(|index| mend_generic_method(source, index));
    let joined = (1..source.tokens.len()).filter(|&next| seems_to_go_on(source, next));
    let ends = joined.filter_map(|next| end_statement_before(source, next)).flatten();
    news.chain(methods).chain(ends).collect()
}

/// The grammar may read on past the end of a line, from `a[T]` to a `(b)` below it.
fn seems_to_go_on(source: &Source, next: usize) -> bool {
    let is_keyword = |word| KEYWORDS_BEFORE_CODE.split(' ').any(|it| it.as_bytes() == word);
    source.tokens[next].line_break().is_some()
        && matches!(source.token(next), b"(" | b"[" | b"*" | b"&" | b"+" | b"-" | b"^" | b"<")
        && matches!(source.tokens[next - 1].kind, Kind::Word | Kind::Close | Kind::Text)
        && !is_keyword(source.token(next - 1))
}

/// The grammar takes only a type after `new`, so `new(1 + 2)` is shown to it as any other call.
fn mend_new(source: &Source, new: usize) -> Option<Mend> {
    let starts_type = matches!(
        source.token(new + 2),
        b"[" | b"*" | b"(" | b"<" | b"map" | b"chan" | b"func" | b"struct" | b"interface"
    );
    (source.token(new + 1) == b"(" && !starts_type)
        .then(|| Mend::Replace(source.tokens[new].start(), b'_'))
}

/// The grammar knows no type parameters after a method's name.
fn mend_generic_method(source: &Source, func: usize) -> Option<Mend> {
    let open = source.partner(func + 1) + 2;
    let end = source.partner(open) + 1;
    let is_method = source.tokens[func].line_break().is_some() && source.token(func + 1) == b"(";
    (is_method && source.token(open) == b"[" && source.token(end) == b"(")
        .then(|| source.hide(open..end))
}

fn method<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let receiver = site
        .field("receiver")
        .and_then(only_part)
        .and_then(|receiver| receiver.child_by_field_name("type"));
    let owner = receiver.map(|receiver| site.name(descend(receiver, |node| parts(node).next())));
    named(site, SymbolKind::Function).map(|method| Definition { owner, ..method }).into()
}

fn interface_method<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    if site.ancestor(2).kind() == "type_spec" { function(site) } else { Role::Plain }
}

/// The names of a group share nothing, but a directive above a single one belongs to it.
fn declaration<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let is_single =
        site.node.child(1).is_some_and(|first| !matches!(first.kind(), "(" | "var_spec_list"));
    if is_single { Role::Declaration } else { Role::Group }
}

/// A symbol's kind and salt stand for its keyword, so that grouping it changes nothing.
fn keyword<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let declares_symbols = site.level == Level::Top || site.parent().kind() == "type_declaration";
    skip_if(declares_symbols && site.next_token() != b"_")
}

fn named_type<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let kind = match site
        .field("type")
        .filter(|_| site.node.kind() == "type_spec")
        .map(|body| body.kind())
    {
        Some("struct_type") => SymbolKind::Class,
        Some("interface_type") => SymbolKind::Interface,
        _ => SymbolKind::TypeAlias,
    };
    named(site, kind).into()
}

fn variable<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let value = site.field("value");
    let is_function = value.is_some_and(is_function);
    if !(is_function || site.level == Level::Top) {
        return Role::Plain;
    }
    let names = parts(site.node)
        .take_while(|part| part.kind() == "identifier")
        .filter(|&name| site.bytes(name) != b"_");
    let kind = if is_function { SymbolKind::Function } else { SymbolKind::Variable };
    let counts_position =
        value.is_none_or(|value| words(site.bytes(value)).any(|word| word == b"iota"));
    let salt = match site.node.kind() {
        "const_spec" if counts_position => 2 + u64::from(site.position),
        kind => u64::from(kind == "const_spec"),
    };
    Some(Definition {
        salt,
        ..Definition::of_each(kind, names.map(|name| site.name(name)).collect())
    })
    .into()
}

fn named_closure<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let name = site
        .field("left")
        .filter(|_| site.field("right").is_some_and(is_function))
        .and_then(only_part);
    let name = name.filter(|&name| name.kind() == "identifier" && site.bytes(name) != b"_");
    name.map(|name| Definition::new(SymbolKind::Function, site.name(name))).into()
}

fn is_function(values: Node) -> bool {
    values.child_count() == 1
        && values.child(0).is_some_and(|value| without_parentheses(value).kind() == "func_literal")
}

fn import<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let entry = |spec: Node| {
        let path = site.text(spec.child_by_field_name("path")?).replace(['"', '`'], "");
        Some(match spec.child_by_field_name("name").map(|alias| site.text(alias)) {
            Some(alias) if alias == "_" || alias == "." => Imported::unnamed(path).with(&alias),
            alias => Imported::from_path(&path, "/", alias),
        })
    };
    let specs =
        leaves(site.node, |node| (node.kind() != "import_spec").then(|| parts(node).collect()));
    Role::Import(specs.into_iter().filter_map(entry).collect())
}

/// The grammar reads `f[T](x)` as a conversion or as a call of an element.
fn call<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let is_basic_type = |name: &[u8]| BASIC_TYPES.iter().any(|basic| basic.as_bytes() == name);
    let holds_type = |index: Node| {
        (index.kind() == "type_arguments" && parts(index).nth(1).is_some())
            || words(site.bytes(index))
                .any(|word| word[0].is_ascii_uppercase() || is_basic_type(word))
    };
    let name = site.node.child(0).map(|callee| {
        descend(callee, |node| match node.kind() {
            "selector_expression" => node.child_by_field_name("field"),
            "qualified_type" => node.child_by_field_name("name"),
            "generic_type" | "index_expression" => {
                parts(node).nth(1).is_some_and(holds_type).then(|| node.child(0))?
            }
            // The grammar reads `*f[T](x)` as a conversion to the type `*f[T]`.
            "parenthesized_expression" | "pointer_type" => only_part(node),
            _ => None,
        })
    });
    call_of(
        site,
        name.filter(|&name| {
            name.kind().ends_with("identifier") && !is_basic_type(site.bytes(name))
        }),
    )
}

/// A package's variables are initialised after those that they read, and else in their order.
fn order<'t>(site: &NodeContext<'_, 't>, role: &Role) -> Order {
    let evaluates = |node: Node| match node.kind() {
        "call_expression" | "type_conversion_expression" => Evaluates::Code,
        "func_literal" => Evaluates::Nothing,
        _ => Evaluates::Parts,
    };
    match (site.node.kind(), role) {
        (_, Role::Define(_)) if site.level == Level::Local => Effect::Runs.into(),
        ("function_declaration", _) => Order::from(Effect::Hoisted).overriding(),
        ("var_spec", _) if header(site, site.node, evaluates).effect == Effect::Runs => {
            Effect::Runs.into()
        }
        _ => Effect::Hoisted.into(),
    }
}

/// The grammar reads `*f[T](x)` as `(*f[T])(x)`, so those parentheses have to count.
fn parenthesized<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let is_callee = site.position == 0
        && matches!(site.parent().kind(), "call_expression" | "type_conversion_expression");
    group_if(
        !(is_callee && only_part(site.node).is_some_and(|it| site.bytes(it).starts_with(b"*"))),
    )
}

/// gofmt drops the parentheses around one unnamed result, or none.
fn result<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let is_result = site.parent().child_by_field_name("result") == Some(site.node);
    let is_bare =
        || parts(site.node).enumerate().all(|(at, only)| at == 0 && only.child_count() == 1);
    group_if(is_result && is_bare())
}

/// Semicolons count in a header, but gofmt drops those of `for ; more; {`.
fn semicolon<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let header = site.parent();
    let has = |field| header.child_by_field_name(field).is_some();
    skip_if(match header.kind() {
        "for_clause" | "expression_switch_statement" => !has("initializer") && !has("update"),
        _ => true,
    })
}
