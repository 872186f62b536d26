//! Ruby.

mod conventions;
mod layout;
mod literals;
mod modules;
mod order;
mod testing;

use tree_sitter::Node;

use super::common::{bare_keyword, closure, group_if, skip, skip_if, verbatim};
use super::literals::separated_number;
use crate::scanner::language::{Definition, Imported, Language, Name, Role};
use crate::scanner::layout::units::Ending;
use crate::scanner::outline::SymbolKind::{Class, Function, Variable};
use crate::scanner::site::{Level, NodeContext, leaves, only_part, parts};

pub static RUBY: Language = Language {
    name: "Ruby",
    extensions: &["rb", "rake", "gemspec"],
    conventions: &conventions::CONVENTIONS,
    testing: &testing::TESTING,
    file_names: &["Gemfile", "Rakefile"],
    has_marks_in_names: true,
    grammar: || tree_sitter_ruby::LANGUAGE.into(),
    nodes: &[&[
        ("method", method),
        ("singleton_method", method),
        ("class", class),
        ("module", class),
        ("assignment", assignment),
        ("call", call),
        ("identifier", identifier),
        ("hash_key_symbol", key),
        ("argument_list", list),
        ("method_parameters", list),
        ("lambda_parameters", list),
        ("block", closure),
        ("do_block", closure),
        ("return", bare_keyword),
        ("yield", bare_keyword),
        ("break", bare_keyword),
        ("next", bare_keyword),
        ("comment", comment),
        ("empty_statement", skip),
        ("parenthesized_statements", parenthesized),
        ("integer", separated_number),
        ("float", separated_number),
        ("simple_symbol", literals::symbol),
        ("string", literals::string),
        ("chained_string", |_| Role::Splice),
        ("string_content", verbatim),
        ("heredoc_beginning", literals::heredoc_mark),
        ("heredoc_body", literals::heredoc),
        ("heredoc_content", skip),
        ("uninterpreted", verbatim),
    ]],
    tokens: &[
        (",", comma),
        (";", skip),
        ("then", skip),
        ("(", parenthesis),
        (")", parenthesis),
        ("do", |site| block_mark(site, b"{")),
        ("end", |site| block_mark(site, b"}")),
        ("=>", literals::arrow),
    ],
    order: order::order,
    targets: &[("assignment", "left"), ("operator_assignment", "left"), ("alias", "name")],
    lexicon: layout::lexicon,
    ending: Ending::SemicolonOrLineEnd,
    classify: layout::classify,
    repair: Some(layout::repair),
    ..Language::DEFAULTS
};

/// On a line of its own, each of these changes the methods below it.
const VISIBILITIES: &[&str] = &["private", "protected", "public", "module_function"];

fn method<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let owner = site.field("object").filter(|object| object.kind() == "constant");
    let name = site.field("name").filter(|name| !name.is_missing());
    let method = name.map(|name| Definition {
        owner: owner.map(|owner| site.name(owner)),
        salt: literals::trailing_heredocs(site),
        ..Definition::new(Function, site.name(name))
    });
    method.into()
}

/// `class Depot::Parcel` is `Parcel` in `Depot`.
fn class<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let last = |path: Node<'t>| site.name(path.child_by_field_name("name").unwrap_or(path));
    let class = site.field("name").filter(|path| !path.is_missing()).map(|path| Definition {
        owner: path.child_by_field_name("scope").map(last),
        ..Definition::new(Class, last(path))
    });
    class.into()
}

/// A lambda bound to a name is a function. Any other value is a variable only at the top level.
fn assignment<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let (Some(left), Some(value)) = (site.field("left"), site.field("right")) else {
        return Role::Plain;
    };
    let maker = value.child_by_field_name("receiver").or(value.child_by_field_name("method"));
    let maker = maker.map_or(&[][..], |maker| site.bytes(maker));
    let is_lambda = value.kind() == "lambda"
        || matches!(maker, b"lambda" | b"proc" | b"Proc")
            && value.child_by_field_name("block").is_some();
    if !is_lambda && site.level != Level::Top {
        return if site.level == Level::Member && order::assigns_literal(site) {
            Role::Inert
        } else {
            Role::Plain
        };
    }
    let targets =
        leaves(left, |node| node.kind().contains("assignment").then(|| parts(node).collect()));
    let is_name =
        |node: &Node| matches!(node.kind(), "constant" | "identifier" | "global_variable");
    let names = targets.into_iter().filter(is_name).map(|name| site.name(name)).collect();
    Some(Definition {
        also_kind: matches!(maker, b"Struct" | b"Data" | b"Class" | b"Module").then_some(Class),
        holds_position: site.level == Level::Local,
        salt: literals::trailing_heredocs(site),
        ..Definition::of_each(if is_lambda { Function } else { Variable }, names)
    })
    .into()
}

fn call<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let Some(method) = site.field("method").filter(|method| method.kind() != "super") else {
        return Role::Plain;
    };
    let mut name: Name = site.name(method);
    let argument = site.field("arguments").and_then(only_part);
    if site.field("receiver").is_some() {
        let parent = site.parent();
        if parent.kind() == "assignment" && parent.child_by_field_name("left") == Some(site.node) {
            name.text.push('=');
        }
        return Role::Call(name);
    }
    let is_statement =
        matches!(site.parent().kind(), "program" | "body_statement" | "then" | "else" | "begin");
    match (name.text.as_str(), argument.and_then(|path| literals::plain_value(site, path))) {
        ("require" | "require_relative", Some(path))
            if is_statement && site.level == Level::Top =>
        {
            Role::Import(vec![Imported::unnamed(path).with(&name.text)])
        }
        // `private def code`
        _ if argument.is_some_and(is_method) => Role::Declaration,
        // `has_many :tracks` may define methods.
        _ if site.level == Level::Member && site.field("block").is_none() => {
            Role::Macro(Some(name))
        }
        _ => Role::Call(name),
    }
}

fn is_method(node: Node) -> bool {
    matches!(node.kind(), "method" | "singleton_method")
}

/// A bare name is a call, unless it was bound before.
fn identifier<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let parent = site.parent();
    let is = |field| parent.child_by_field_name(field) == Some(site.node);
    let text = site.bytes(site.node);
    match parent.kind() {
        "call" if is("method") => Role::Plain,
        "method" | "singleton_method" if !is("body") => Role::Plain,
        "setter" | "alias" | "undef" | "variable_reference_pattern" => Role::Plain,
        "body_statement" if VISIBILITIES.iter().any(|word| word.as_bytes() == text) => Role::Label,
        "assignment" | "operator_assignment" if is("left") => Role::Local,
        "for" | "in_clause" | "match_pattern" | "test_pattern" if is("pattern") => Role::Local,
        "optional_parameter" | "keyword_parameter" if is("value") => Role::CallUnlessLocal,
        "match_pattern" | "test_pattern" | "expression_reference_pattern" => Role::CallUnlessLocal,
        "left_assignment_list" | "destructured_left_assignment" | "rest_assignment" => Role::Local,
        "exception_variable" => Role::Local,
        kind if kind.contains("_parameter") || kind.ends_with("_pattern") => Role::Local,
        // The parameters that a block need not declare, and `__FILE__`.
        _ if matches!(text, b"it" | [b'_', b'1'..=b'9'] | [b'_', b'_', b'A'..=b'Z', ..]) => {
            Role::Plain
        }
        _ => Role::CallUnlessLocal,
    }
}

/// `in {body:}` binds `body`, and `enum state: {open: 0}` may define methods.
fn key<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    match site.parent().kind() {
        "keyword_pattern" => Role::Local,
        _ if site.in_macro => literals::symbol(site),
        _ => Role::Plain,
    }
}

/// Arguments or parameters, whose parentheses are optional.
fn list<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let parent = site.parent();
    let is_bare_call = parent.kind() == "call" && parent.child_by_field_name("receiver").is_none();
    match parts(site.node).next() {
        Some(first) if is_method(first) && is_bare_call => Role::Declaration,
        // `total()` is a call where `total` may be a variable, and `super` passes its arguments on.
        None if is_bare_call => Role::Token(b"()".into()),
        None => Role::Skip,
        Some(_) => Role::Tagged(b"(".into()),
    }
}

fn parenthesis<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    skip_if(matches!(
        site.parent().kind(),
        "argument_list" | "method_parameters" | "lambda_parameters"
    ))
}

/// `do` and `end` are braces. The tree shows which call the block goes to.
fn block_mark<'t>(site: &NodeContext<'_, 't>, brace: &'static [u8]) -> Role<'t> {
    match site.parent().kind() {
        "do_block" => Role::Token(brace.into()),
        // A loop's `do` is optional.
        parent => skip_if(parent == "do" && brace == b"{"),
    }
}

/// `(a&.b).c`, `(-2) ** 2` and `defined?(a) && b` keep their parentheses.
fn parenthesized<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let parent = site.parent();
    let is_power = parent.child_by_field_name("operator").is_some_and(|sign| sign.kind() == "**");
    let binds_tightly =
        is_power || matches!(parent.kind(), "call" | "element_reference" | "unary" | "range");
    group_if(!binds_tightly && only_part(site.node).is_some())
}

/// The comma of `|first,|` takes an array apart.
fn comma<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let is_last = matches!(site.next_token(), b")" | b"]" | b"}");
    skip_if(is_last && matches!(site.parent().kind(), "argument_list" | "array" | "hash"))
}

/// The interpreter reads `#!` and magic comments.
fn comment<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    const MAGIC: &[&str] =
        &["frozen_string_literal:", "coding:", "encoding:", "shareable_constant_value:"];
    if site.level != Level::Top {
        return Role::Skip;
    }
    let text = site.text(site.node).replace(' ', "");
    let words = text.trim_start_matches(['#', '-', '*']).to_ascii_lowercase();
    let is_read = site.node.start_byte() == 0 && text.starts_with("#!")
        || MAGIC.iter().any(|key| words.starts_with(key));
    if is_read { Role::Token(text.into_bytes().into()) } else { Role::Skip }
}
