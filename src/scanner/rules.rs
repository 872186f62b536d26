//! A language's tables by kind id, which is how the walker meets nodes.

use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::language::{ANY_TOKEN, Language, Rule};
use super::precedence::Operator;

pub struct Rules(Vec<(Option<Rule>, Option<Operator>)>);

impl Rules {
    /// One pass over the kinds, since a grammar searches all of them for each name that it is asked.
    pub fn new(language: &Language, grammar: &tree_sitter::Language) -> Self {
        let nodes = FxHashMap::from_iter(language.nodes.iter().copied().flatten().copied());
        let tokens = FxHashMap::from_iter(language.tokens.iter().copied());
        let operators = FxHashMap::from_iter(language.operators.iter().copied());
        let entry = |id: u16| {
            let kind = grammar.node_kind_for_id(id).unwrap_or_default();
            match grammar.node_kind_is_named(id) {
                true => (nodes.get(kind).copied(), operators.get(kind).copied()),
                false => {
                    (tokens.get(kind).or(tokens.get(ANY_TOKEN)).copied().filter(|_| id > 0), None)
                }
            }
        };
        Self((0..grammar.node_kind_count() as u16).map(entry).collect())
    }

    pub fn get(&self, node: Node) -> Option<Rule> {
        self.0.get(usize::from(node.kind_id()))?.0
    }

    pub fn operator(&self, node: Node) -> Option<Operator> {
        self.0.get(usize::from(node.kind_id()))?.1
    }
}
