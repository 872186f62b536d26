//! Which declarations are symbols, and under which names.

use tree_sitter::Node;

use super::lexicon::{keyword_of, lexicon};
use super::names::{is_macro, is_test_macro};
use super::repair::NAME_FILLER;
use crate::scanner::language::{BlockHead, Definition, Imported, Name, Role};
use crate::scanner::languages::common::without_parentheses;
use crate::scanner::layout::lexer::{self, Kind, Token, words};
use crate::scanner::outline::SymbolKind;
use crate::scanner::site::{Level, NodeContext, descend, parts, spell};

/// Qualifiers that are taken for namespaces. Any other may be a class.
const NAMESPACES: &[&str] = &["std", "ranges", "boost", "detail", "details", "internal"];

pub fn function<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let Some(declarator) = site.field("declarator") else {
        return Role::Plain;
    };
    let Some(function) = define(site, SymbolKind::Function, declarator) else {
        return Role::Plain;
    };
    let name = function.names[0].text.as_bytes();
    let is_member = function.owner.is_some() || site.level == Level::Member;
    let is_call = is_test_macro(name) || (is_macro(name) && site.field("type").is_none());
    match declarator.child_by_field_name("parameters") {
        Some(arguments) if is_call && !is_member => {
            macro_with_body(site, function.names[0].clone(), arguments)
        }
        _ => Role::Define(function),
    }
}

/// `TEST(Suite, Name) {}`, `TEST_CASE("title") {}` or `HANDLER(name) {}`.
fn macro_with_body<'t>(site: &NodeContext<'_, 't>, callee: Name, arguments: Node) -> Role<'t> {
    let text = &site.source.text;
    let tokens = lexer::lex(lexicon, text, arguments.byte_range());
    let name = |token: &Token| Name { text: spell(&text[token.range()]), range: token.range() };
    let is_test = is_test_macro(callee.text.as_bytes());
    let (name, owner) = match &tokens[..] {
        [_, title, ..] if title.kind == Kind::Text && is_test => return Role::Call(callee),
        [_, only, _, _] if only.kind == Kind::Word && &text[only.range()] != b"void" => {
            (name(only), None)
        }
        [_, first, _, second, _, _]
            if is_test && first.kind == Kind::Word && second.kind == Kind::Word =>
        {
            // Boost.Test puts the case before its fixture.
            if callee.text.starts_with("BOOST") {
                (name(first), None)
            } else {
                (name(second), Some(name(first)))
            }
        }
        _ => return Role::Macro(Some(callee)),
    };
    Role::Define(Definition { owner, is_test, ..Definition::new(SymbolKind::Function, name) })
}

/// Outside functions, each declarator is a symbol. In one, only a type or a lambda is.
pub fn declaration<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    if site.level != Level::Local {
        return Role::Declaration;
    }
    let declarator = site
        .field("declarator")
        .filter(|&declarator| site.node.kind() == "type_definition" || binds_lambda(declarator));
    declarator.and_then(|declarator| declared(site, site.node, declarator)).into()
}

pub fn field<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    match site.field("declarator") {
        Some(declarator) if is_function(declarator) => {
            define(site, SymbolKind::Function, declarator).into()
        }
        Some(_) => Role::Plain,
        // A nested type, which may stand anywhere among the fields.
        None => Role::Declaration,
    }
}

pub fn declarator<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    if site.level == Level::Local {
        return Role::Plain;
    }
    let declaration = site.parent();
    let is_declared = matches!(declaration.kind(), "declaration" | "type_definition")
        && declaration.child_by_field_name("type") != Some(site.node);
    // Near a syntax error, the parser takes local variables and parameters for global ones.
    let was_repaired =
        |found: &Definition| site.source.parser_text()[found.names[0].range.start] == NAME_FILLER;
    let found = is_declared.then(|| declared(site, declaration, site.node));
    found.flatten().filter(was_repaired).into()
}

fn declared(site: &NodeContext, declaration: Node, declarator: Node) -> Option<Definition> {
    if declaration.kind() == "type_definition" {
        // `typedef struct {} Point;` is how C names a struct.
        let body = declaration
            .child_by_field_name("type")
            .filter(|specifier| specifier.child_by_field_name("body").is_some());
        let also_kind = body.map(kind_of_type);
        return Some(Definition { also_kind, ..define(site, SymbolKind::TypeAlias, declarator)? });
    }
    let is_function = is_function(declarator) || binds_lambda(declarator);
    define(site, if is_function { SymbolKind::Function } else { SymbolKind::Variable }, declarator)
}

pub fn type_specifier<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let name = site.field("body").and(site.field("name"));
    name.and_then(|name| define(site, kind_of_type(site.node), name)).into()
}

pub fn alias<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    site.field("name").and_then(|name| define(site, SymbolKind::TypeAlias, name)).into()
}

pub fn block<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let Some(body) = site.field("body").filter(|body| body.kind() == "declaration_list") else {
        return Role::Declaration;
    };
    let path = site.field("name").map(|name| site.compact(name)).unwrap_or_default();
    let scopes = words(path.as_bytes()).map(spell).collect();
    Role::Block(BlockHead { scopes, owner: None, body })
}

/// Any preprocessor line but those of an `#if` group.
pub fn directive<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let (text, line) = (&site.source.text, site.node.byte_range());
    let tokens = lexer::lex(lexicon, text, line.start + 1..line.end);
    match (keyword_of(site.bytes(site.node)), &tokens[..]) {
        (b"define", [_, name, ..]) if name.kind == Kind::Word => {
            let takes_arguments = text[name.end()] == b'(';
            let kind = if takes_arguments { SymbolKind::Function } else { SymbolKind::Variable };
            let name = Name { text: spell(&text[name.range()]), range: name.range() };
            Role::Define(Definition {
                holds_position: site.level == Level::Local,
                ..Definition::new(kind, name)
            })
        }
        (keyword @ (b"include" | b"include_next" | b"import"), [_, path @ ..]) => {
            let path: String = path.iter().map(|token| spell(&text[token.range()])).collect();
            Role::Import(vec![Imported::unnamed(format!("#{} {path}", spell(keyword)))])
        }
        _ => Role::Plain,
    }
}

/// `using std::string;` binds a name. A namespace, a module or a namespace alias is taken whole.
pub fn import<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let statement = site.compact(site.node);
    let path = statement.trim_end_matches(';').strip_prefix("using ");
    Role::Import(vec![match path.filter(|path| !path.contains([' ', ','])) {
        Some(path) => Imported::from_path(path, "::", None),
        None => Imported::unnamed(statement),
    }])
}

/// The definition of the name in `declarator`, with the qualifiers that it has there.
fn define(site: &NodeContext, kind: SymbolKind, declarator: Node) -> Option<Definition> {
    let path = descend(declarator, inner_declarator);
    let name = last_name(path);
    if name.is_missing() || name.kind() == "structured_binding_declarator" {
        return None;
    }
    let qualified = std::iter::successors(Some(path), |node| node.child_by_field_name("name"));
    let scopes = qualified.filter_map(|node| node.child_by_field_name("scope"));
    let mut scopes: Vec<Name> = scopes.map(|scope| site.name(last_name(scope))).collect();
    let owner = scopes.pop_if(|scope| !NAMESPACES.contains(&scope.text.as_str()));
    let name = Name { text: site.compact(name), range: name.byte_range() };
    Some(Definition {
        owner,
        scopes: scopes.into_iter().map(|scope| scope.text).collect(),
        holds_position: site.level == Level::Local,
        ..Definition::new(kind, name)
    })
}

/// `c` of `c`, `a::c<T>` or `a.c`.
pub fn last_name(path: Node) -> Node {
    descend(path, |node| match node.kind() {
        "field_expression" => node.child_by_field_name("field"),
        "dependent_name" => parts(node).next(),
        _ => node.child_by_field_name("name"),
    })
}

fn inner_declarator(node: Node) -> Option<Node> {
    let is_declarator =
        node.kind().ends_with("_declarator") && node.kind() != "structured_binding_declarator";
    is_declarator.then(|| node.child_by_field_name("declarator").or_else(|| parts(node).next()))?
}

/// A pointer to a function has its name in parentheses.
fn is_function(declarator: Node) -> bool {
    let layers = std::iter::successors(Some(declarator), |&node| inner_declarator(node));
    let innermost = layers.filter(|&node| inner_declarator(node).is_some()).last();
    innermost.is_some_and(|node| node.kind() == "function_declarator")
}

fn binds_lambda(declarator: Node) -> bool {
    let value = declarator.child_by_field_name("value").map(without_parentheses);
    value.is_some_and(|value| value.kind() == "lambda_expression")
}

fn kind_of_type(specifier: Node) -> SymbolKind {
    match specifier.kind() {
        "enum_specifier" => SymbolKind::Enum,
        _ => SymbolKind::Class,
    }
}
