//! A macro's arguments, which the grammar leaves as bare tokens although rustfmt formats them.

use tree_sitter::Node;

use super::last_name;
use crate::scanner::language::Role;
use crate::scanner::languages::common::skip_if;
use crate::scanner::layout::lexer::is_word_byte;
use crate::scanner::site::{Site, children};

pub fn invocation<'t>(site: &Site<'_, 't>) -> Role<'t> {
    Role::Macro(site.field("macro").map(|path| site.name(last_name(path))))
}

pub fn rule<'t>(_: &Site<'_, 't>) -> Role<'t> {
    Role::Macro(None)
}

/// A name before `(`, `::<T>(` or `!(` is a call.
pub fn word<'t>(site: &Site<'_, 't>) -> Role<'t> {
    if !site.in_macro || site.parent().kind() == "macro_invocation" {
        return Role::Plain;
    }
    let source = site.source;
    let index = source.token_index(site.node.start_byte());
    let has_arguments = match source.token(index + 1) {
        b"(" => true,
        b"!" => matches!(source.token(index + 2), b"(" | b"[" | b"{"),
        _ => {
            source.reads(index + 1, &[":", ":", "<"])
                && source
                    .closing_angle(index + 3)
                    .is_some_and(|end| source.token(end + 1) == b"(")
        }
    };
    let is_keyword = matches!(
        site.bytes(site.node),
        b"in" | b"else" | b"move" | b"dyn" | b"Fn" | b"FnMut" | b"FnOnce"
    );
    let is_declared = matches!(source.token(index.wrapping_sub(1)), b"fn" | b"struct")
        || (index > 1 && source.reads(index - 2, &["#", "["]));
    let is_in_path = site.parent().kind() == "scoped_identifier";
    if has_arguments && !(is_keyword || is_declared || is_in_path) {
        Role::Call(site.name(site.node))
    } else {
        Role::Plain
    }
}

pub fn tree<'t>(site: &Site<'_, 't>) -> Role<'t> {
    if site.in_macro && is_optional_block(site, site.node) {
        Role::Splice
    } else {
        Role::Plain
    }
}

/// The braces around the one expression of a closure or a match arm.
fn is_optional_block(site: &Site, tree: Node) -> bool {
    if !site.bytes(tree).starts_with(b"{") {
        return false;
    }
    let opener = site.source.token_index(tree.start_byte());
    let follows_head =
        site.token_before(tree) == b"|" || site.source.reads(opener.saturating_sub(2), &["=", ">"]);
    let statements = || children(tree).filter(|child| child.kind() == ";").count();
    follows_head && statements() <= usize::from(starts_with_jump(site, tree))
}

fn starts_with_jump(site: &Site, tree: Node) -> bool {
    tree.child(1)
        .is_some_and(|first| matches!(site.bytes(first), b"return" | b"break" | b"continue"))
}

pub fn ends_jump(site: &Site) -> bool {
    site.next_token() == b"}" && starts_with_jump(site, site.parent())
}

/// Trailing commas are formatting, and so are those after match arms, which come and go with braces.
pub fn comma<'t>(site: &Site<'_, 't>) -> Role<'t> {
    let tree = site.parent();
    skip_if(match site.next_token() {
        b")" => {
            let holds_arguments = site
                .token_before(tree)
                .last()
                .is_some_and(|&byte| is_word_byte(byte) || b"!>)".contains(&byte));
            holds_arguments
                || children(tree)
                    .filter(|child| child.kind() == ",")
                    .nth(1)
                    .is_some()
        }
        b"]" | b">" => true,
        _ => site.bytes(tree).starts_with(b"{"),
    })
}
