//! C++, and the C that its headers hold.

mod conventions;
mod definitions;
mod lexicon;
mod modules;
mod name_forms;
mod names;
mod repair;
mod testing;

use self::definitions::{
    alias, block, declarator, directive, field, function, import, last_name, type_specifier,
};
use super::common::{
    call_of, closure, declaration, group_if, number, skip_if, verbatim, without_parentheses,
};
use super::evaluation::{Evaluates, initialiser};
use super::pragmas::{single_lines, starts_with_one_of};
use crate::scanner::language::{Language, Role};
use crate::scanner::layout::units::Ending;
use crate::scanner::order::{Effect, Order};
use crate::scanner::outline::SymbolKind;
use crate::scanner::site::{Level, NodeContext};

pub static CPP: Language = Language {
    name: "C++",
    extensions: &["cpp", "cc", "cxx", "c++", "hpp", "hh", "hxx", "h++", "h"],
    conventions: &conventions::CONVENTIONS,
    testing: &testing::TESTING,
    folders_are_packages: true,
    grammar: || tree_sitter_cpp::LANGUAGE.into(),
    nodes: &[&[
        ("function_definition", function),
        ("declaration", definitions::declaration),
        ("type_definition", definitions::declaration),
        ("field_declaration", field),
        ("template_declaration", declaration),
        ("identifier", declarator),
        ("type_identifier", declarator),
        ("qualified_identifier", declarator),
        ("init_declarator", declarator),
        ("function_declarator", declarator),
        ("pointer_declarator", declarator),
        ("reference_declarator", declarator),
        ("array_declarator", declarator),
        ("class_specifier", type_specifier),
        ("struct_specifier", type_specifier),
        ("union_specifier", type_specifier),
        ("enum_specifier", type_specifier),
        ("alias_declaration", alias),
        ("namespace_definition", block),
        ("linkage_specification", block),
        ("access_specifier", |_| Role::Label),
        ("enumerator_list", |_| Role::Macro(None)),
        ("preproc_call", directive),
        ("preproc_directive", opaque),
        ("using_declaration", import),
        ("namespace_alias_definition", import),
        ("compound_statement", compound_statement),
        ("lambda_expression", closure),
        ("call_expression", call),
        ("new_expression", new),
        ("parenthesized_expression", parenthesized),
        ("comment", comment),
        ("concatenated_string", |_| Role::Splice),
        ("number_literal", number_or_condition),
        ("string_literal", string),
        ("raw_string_literal", verbatim),
        ("char_literal", |site| Role::Token(site.bytes(site.node).into())),
    ]],
    tokens: &[
        (",", comma),
        (";", semicolon),
        ("#if", opaque),
        ("#elif", opaque),
        ("#else", opaque),
        ("#endif", opaque),
        // Only a condition ends in one. It sets the first branch apart from the code before.
        ("\n", |_| Role::Label),
    ],
    order,
    members: &[("field_declaration", "declarator"), ("enumerator", "name")],
    targets: &[
        ("assignment_expression", "left"),
        ("init_declarator", "declarator"),
        ("declaration", "declarator"),
    ],
    uncalled_words: "alignas alignof __attribute__ bool catch char const_cast constexpr decltype \
        __declspec defined double dynamic_cast elif float for if int long noexcept operator \
        _Pragma __pragma reinterpret_cast requires short size_t sizeof static_assert static_cast \
        switch typeid unsigned void while",
    words_before_calls: "and case co_await co_return co_yield do else new not or return throw",
    lexicon: lexicon::lexicon,
    ending: Ending::Semicolon,
    classify: lexicon::classify,
    repair: Some(repair::repair),
    name_forms: name_forms::FORMS,
    ..Language::DEFAULTS
};

/// The members of a class see each other in any order, but not those of another `#if` branch.
fn order<'t>(site: &NodeContext<'_, 't>, role: &Role) -> Order {
    let evaluates = |node: tree_sitter::Node| match node.kind() {
        "identifier" | "argument_list" | "new_expression" => Evaluates::Code,
        _ => Evaluates::Parts,
    };
    let in_branch = || {
        let outwards = site.ancestors.iter().rev().map(|node| node.kind());
        outwards
            .take_while(|&kind| kind != "field_declaration_list")
            .any(|kind| kind.starts_with("preproc"))
    };
    match role {
        Role::Import(_) => Effect::Imports,
        _ if site.node.kind() == "preproc_call" && site.level != Level::Member => Effect::Directs,
        // Without a value, its constructor may run.
        Role::Define(it) if it.kind == SymbolKind::Variable => match site.field("value") {
            None => Effect::Runs,
            value => initialiser(site, value, evaluates),
        },
        _ if site.level == Level::Member && !in_branch() => Effect::Hoisted,
        _ => Effect::Binds,
    }
    .into()
}

/// The commands and expected output of a compiler's tests, as lit and DejaGnu read them.
fn comment<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    single_lines(site, |line| {
        starts_with_one_of(
            line,
            &["RUN:", "CHECK:", "CHECK-", "expected-error", "expected-warning", "{ dg-"],
        )
    })
}

fn opaque<'t>(_: &NodeContext<'_, 't>) -> Role<'t> {
    Role::Opaque
}

/// The body of a macro such as `TEST_CASE("title")` is in no symbol, and still local.
fn compound_statement<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    match site.parent().kind() {
        "function_definition" => Role::Closure,
        _ => Role::Plain,
    }
}

/// The grammar reads `a && b = c` as `a && (b = c)` and `-a++` as `(-a)++`, so those parentheses count.
fn parenthesized<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let inner = || without_parentheses(site.node).kind();
    let regroups = match site.parent().kind() {
        "binary_expression" | "unary_expression" | "cast_expression" | "co_await_expression" => {
            inner() == "assignment_expression"
        }
        "update_expression" => matches!(inner(), "unary_expression" | "co_await_expression"),
        _ => false,
    };
    group_if(!regroups)
}

/// A name in parentheses is none: `(Type)(value)` is a cast.
fn call<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let is_cast = |name| {
        matches!(
            site.bytes(name),
            b"static_cast" | b"dynamic_cast" | b"const_cast" | b"reinterpret_cast"
        )
    };
    let name = site.field("function").map(last_name).filter(|&name| {
        matches!(name.kind(), "identifier" | "field_identifier" | "destructor_name")
            && !is_cast(name)
    });
    call_of(site, name)
}

fn new<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let name = site.field("type").map(last_name);
    call_of(site, name.filter(|name| name.kind() == "type_identifier"))
}

/// The repair shows each condition of an `#if` as a number.
fn number_or_condition<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    if site.parent().kind().starts_with("preproc") { Role::Opaque } else { number(site) }
}

/// Adjacent strings are one, and the first has the prefix of all.
fn string<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let literal = site.bytes(site.node);
    let literal = literal.strip_suffix(b"\"").unwrap_or(literal);
    let prefix =
        &literal[..literal.iter().position(|&byte| byte == b'"').map_or(0, |quote| quote + 1)];
    let whole = site.parent();
    let repeats_prefix = site.position > 0
        && whole.kind() == "concatenated_string"
        && site.bytes(whole).starts_with(prefix);
    let start = if prefix.len() == 1 || repeats_prefix { prefix.len() } else { 0 };
    Role::Text(literal[start..].into())
}

/// A comma after the last item is formatting, and one between declarators belongs to neither.
fn comma<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    skip_if(
        matches!(site.parent().kind(), "declaration" | "type_definition")
            || site.next_token() == b"}",
    )
}

/// After a definition a semicolon says nothing, and one more may follow it.
fn semicolon<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let holder = match site.parent().kind() {
        "expression_statement" => site.ancestor(2),
        _ => site.parent(),
    };
    skip_if(site.level != Level::Local || holder.kind() == "field_declaration_list")
}
