//! Docstrings are code to a diff, since a program can read them, and comments to a run of tests.

use memchr::memmem;
use tree_sitter::Node;

use super::{Language, parser_for};

/// The source without the strings that are a statement of their own, but for those with a doctest.
/// `None` in a language that has no docstrings.
pub fn without_docstrings(language: &Language, source: &[u8]) -> Option<Vec<u8>> {
    (language.conventions.has_docstrings && language.extract.is_none()).then_some(())?;
    let tree = parser_for(&(language.grammar)()).parse(source, None)?;
    let (mut kept, mut end, mut waiting) = (Vec::new(), 0, vec![tree.root_node()]);
    while let Some(node) = waiting.pop() {
        if is_docstring(node, source) {
            kept.extend(&source[end..node.start_byte()]);
            end = node.end_byte();
        } else {
            let children = Vec::from_iter(node.named_children(&mut node.walk()));
            waiting.extend(children.into_iter().rev());
        }
    }
    kept.extend(&source[end..]);
    Some(kept)
}

/// A string is a value wherever it is not all of the node that holds it.
fn is_docstring(node: Node, source: &[u8]) -> bool {
    let text = &source[node.byte_range()];
    let is_lone_string = |it: Node| it.kind() == "string" && it.byte_range() == node.byte_range();
    node.child(0).is_some_and(is_lone_string)
        && node.kind().ends_with("statement")
        && memmem::find(text, b">>>").is_none()
}
