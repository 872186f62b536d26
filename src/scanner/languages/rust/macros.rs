//! A macro's arguments, which the grammar leaves as bare tokens although rustfmt formats them.

use tree_sitter::Node;

use super::last_name;
use crate::scanner::language::Role;
use crate::scanner::languages::common::{call_of, skip_if};
use crate::scanner::layout::lexer::{Kind, is_word_byte};
use crate::scanner::site::{NodeContext, children};

pub fn invocation<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    call_of(site, site.field("macro").map(last_name))
}

pub fn rule<'t>(_: &NodeContext<'_, 't>) -> Role<'t> {
    Role::Macro(None)
}

/// A name before `(`, `::<T>(` or `!(` is a call.
pub fn word<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    if !site.in_macro {
        return Role::Plain;
    }
    let source = site.source;
    let index = source.token_index(site.node.start_byte());
    let has_arguments = match source.token(index + 1) {
        b"(" => true,
        b"!" => matches!(source.token(index + 2), b"(" | b"[" | b"{"),
        _ => {
            source.reads(index + 1, &[":", ":", "<"])
                && source.closing_angle(index + 3).is_some_and(|end| source.token(end + 1) == b"(")
        }
    };
    let is_keyword = matches!(
        site.bytes(site.node),
        b"in" | b"else" | b"move" | b"dyn" | b"Fn" | b"FnMut" | b"FnOnce"
    );
    let is_declared = matches!(source.token(index.wrapping_sub(1)), b"fn" | b"struct")
        || (index > 1 && source.reads(index - 2, &["#", "["]));
    if has_arguments && !(is_keyword || is_declared) {
        Role::Call(site.name(site.node))
    } else {
        Role::Plain
    }
}

pub fn tree<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    match site.parent().kind() {
        "macro_invocation" => Role::Macro(None),
        "macro_rule" => Role::Group,
        _ if site.in_macro && is_optional_block(site, site.node) => Role::Splice,
        _ => Role::Plain,
    }
}

/// rustfmt writes `vec!(..)` as `vec![..]`.
pub fn parenthesis<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    if !site.in_macro {
        return Role::Plain;
    }
    let opener = site.source.token_index(site.parent().start_byte());
    match site.bytes(site.node) {
        _ if !site.source.reads(opener.saturating_sub(2), &["vec", "!"]) => Role::Plain,
        b"(" => Role::Token(b"[".into()),
        _ => Role::Token(b"]".into()),
    }
}

/// The braces around the one expression of a closure or a match arm.
fn is_optional_block(site: &NodeContext, tree: Node) -> bool {
    if !site.bytes(tree).starts_with(b"{") {
        return false;
    }
    let next = site.source.token(site.source.token_index(tree.end_byte()));
    let ends_closure =
        site.token_before(tree) == b"|" && matches!(next, b"," | b";" | b")" | b"]" | b"}");
    let statements = || children(tree).filter(|child| child.kind() == ";").count();
    (ends_closure || follows(site, tree, "="))
        && statements() <= usize::from(starts_with_jump(site, tree))
}

fn starts_with_jump(site: &NodeContext, tree: Node) -> bool {
    tree.child(1)
        .is_some_and(|first| matches!(site.bytes(first), b"return" | b"break" | b"continue"))
}

pub fn ends_jump(site: &NodeContext) -> bool {
    site.next_token() == b"}" && starts_with_jump(site, site.parent())
}

/// Trailing commas are formatting, and so are those after match arms, which come and go with braces.
pub fn comma<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let tree = site.parent();
    let commas = || children(tree).filter(|child| child.kind() == ",");
    skip_if(match site.next_token() {
        b")" => holds_arguments(site, tree) || commas().nth(1).is_some(),
        b"]" | b"}" | b">" => true,
        _ => site.bytes(tree).starts_with(b"{") && precedes_arm(site),
    })
}

/// As opposed to a tuple, which needs the comma after its only element.
fn holds_arguments(site: &NodeContext, tree: Node) -> bool {
    match site.token_before(tree) {
        b"return" | b"in" | b"let" | b"mut" | b"match" | b"break" | b"as" => false,
        b">" => !follows(site, tree, "=") && !follows(site, tree, "-"),
        [.., last] => is_word_byte(*last) || b"!)".contains(last),
        [] => false,
    }
}

/// Whether the arrow `=>` or `->` with this shaft comes right before `tree`.
fn follows(site: &NodeContext, tree: Node, shaft: &str) -> bool {
    let opener = site.source.token_index(tree.start_byte());
    site.source.reads(opener.saturating_sub(2), &[shaft, ">"])
}

/// Whether a `=>` comes before the next comma.
fn precedes_arm(site: &NodeContext) -> bool {
    let source = site.source;
    let after = |&index: &usize| match source.tokens.get(index)?.kind {
        Kind::Open => Some(source.partner(index).max(index) + 1),
        Kind::Close | Kind::End => None,
        _ => Some(index + 1),
    };
    std::iter::successors(Some(source.token_index(site.node.end_byte())), after)
        .take_while(|&index| source.token(index) != b",")
        .any(|index| source.reads(index, &["=", ">"]))
}
