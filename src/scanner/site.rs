//! What a rule may know about the node that it is asked about.

use std::borrow::Cow;
use std::fmt::Write;

use tree_sitter::Node;

use super::language::{Language, Name};
use super::layout::lexer::{self, is_word_byte};
use super::layout::source::Source;
use super::rules::Rules;

/// What kind of code a node stands in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// In no symbol and no anonymous function.
    Top,
    /// Among the members of a type or an `impl`.
    Member,
    /// In a function or an initialiser.
    Local,
}

pub struct NodeContext<'a, 't> {
    pub node: Node<'t>,
    pub level: Level,
    pub in_macro: bool,
    /// How many named siblings come before it, comments aside.
    pub position: u32,
    /// The innermost enclosing type.
    pub type_name: Option<&'a str>,
    /// Outermost first. `Node::parent` would search down from the root each time.
    pub ancestors: &'a [Node<'t>],
    pub source: &'t Source<'t>,
    pub language: &'static Language,
    pub rules: &'static Rules,
    /// Where the siblings start that belong to it, or else where it starts itself.
    pub start: usize,
}

impl<'t> NodeContext<'_, 't> {
    /// The parent is 1 up. Past the root, it is the root.
    pub fn ancestor(&self, up: usize) -> Node<'t> {
        self.ancestors[self.ancestors.len().saturating_sub(up)]
    }

    pub fn parent(&self) -> Node<'t> {
        self.ancestor(1)
    }

    pub fn field(&self, name: &str) -> Option<Node<'t>> {
        self.rules.field(self.node, name)
    }

    pub fn bytes(&self, node: Node) -> &'t [u8] {
        &self.source.text[node.byte_range()]
    }

    /// The decorators, attributes or doc block that the tree has before the node, and not in it.
    pub fn attributes(&self) -> &'t [u8] {
        &self.source.text[self.start..self.node.start_byte()]
    }

    pub fn text(&self, node: Node) -> String {
        spell(self.bytes(node))
    }

    pub fn name(&self, node: Node) -> Name {
        Name { text: self.text(node), range: node.byte_range() }
    }

    /// A name that the node has without spelling it, such as `default`.
    pub fn implied_name(&self, text: &str) -> Name {
        let start = self.node.start_byte();
        Name { text: text.to_owned(), range: start..start }
    }

    /// A node's text without comments, and with a space only between two words.
    pub fn compact(&self, node: Node) -> String {
        self.compact_with(node, |token, _| token.into())
    }

    /// The same, with each token as `respell` has it, given the next one.
    pub fn compact_with(
        &self,
        node: Node,
        respell: impl Fn(&'t [u8], &[u8]) -> Cow<'t, [u8]>,
    ) -> String {
        let text = &self.source.text;
        let mut compact: Vec<u8> = Vec::new();
        for [token, next] in
            lexer::lex(self.language.lexicon, text, node.byte_range()).array_windows()
        {
            let token = &*respell(&text[token.range()], &text[next.range()]);
            if [compact.last(), token.first()]
                .iter()
                .all(|byte| byte.is_some_and(|&byte| is_word_byte(byte)))
            {
                compact.push(b' ');
            }
            compact.extend(token);
        }
        spell(&compact)
    }

    /// The token after the node, comments aside.
    pub fn next_token(&self) -> &'t [u8] {
        self.source.token(self.source.token_index(self.node.end_byte()))
    }

    pub fn token_before(&self, node: Node) -> &'t [u8] {
        self.source.token(self.source.token_index(node.start_byte()).wrapping_sub(1))
    }
}

/// Text in which a byte that is not UTF-8 is spelled out, so that two of them stay different.
pub fn spell(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        let _ = write!(text, "{}", chunk.invalid().escape_ascii());
    }
    text
}

/// All children of a node, tokens and comments too.
pub fn children(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut cursor = node.walk();
    (0..node.child_count()).map_while(move |index| {
        let has_moved =
            if index == 0 { cursor.goto_first_child() } else { cursor.goto_next_sibling() };
        has_moved.then(|| cursor.node())
    })
}

/// The named children of a node, comments aside.
pub fn parts(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    children(node).filter(|child| child.is_named() && !child.is_extra())
}

pub fn only_part(node: Node<'_>) -> Option<Node<'_>> {
    let mut parts = parts(node);
    parts.next().filter(|_| parts.next().is_none())
}

pub fn child_of_kind<'t>(node: Node<'t>, kind: &str) -> Option<Node<'t>> {
    children(node).find(|child| child.kind() == kind)
}

/// Follows `step` for as long as it leads further. Declarators and call chains nest without
/// bound, so rules loop where they would recurse.
pub fn descend<'t>(node: Node<'t>, step: impl Fn(Node<'t>) -> Option<Node<'t>>) -> Node<'t> {
    std::iter::successors(Some(node), |&node| step(node)).last().unwrap_or(node)
}

/// The nodes where `expand` stops, in source order: the names in a pattern, say.
pub fn leaves<'t>(
    node: Node<'t>,
    expand: impl Fn(Node<'t>) -> Option<Vec<Node<'t>>>,
) -> Vec<Node<'t>> {
    let (mut found, mut pending) = (Vec::new(), vec![node]);
    while let Some(node) = pending.pop() {
        match expand(node) {
            Some(inner) => pending.extend(inner.into_iter().rev()),
            None => found.push(node),
        }
    }
    found
}
