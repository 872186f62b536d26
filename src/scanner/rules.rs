//! A language's tables by kind id, which is how the walker meets nodes.

use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::language::{ANY_TOKEN, Language, Rule};
use super::precedence::Operator;

pub struct Rules {
    kinds: Vec<(Option<Rule>, Option<Operator>)>,
    fields: FxHashMap<Box<str>, u16>,
}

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
        let field = |id: u16| Some((grammar.field_name_for_id(id)?.into(), id));
        Self {
            kinds: (0..grammar.node_kind_count() as u16).map(entry).collect(),
            fields: (1..=grammar.field_count() as u16).filter_map(field).collect(),
        }
    }

    /// As `child_by_field_name`, which compares the name with that of each field.
    pub fn field<'t>(&self, node: Node<'t>, name: &str) -> Option<Node<'t>> {
        node.child_by_field_id(*self.fields.get(name)?)
    }

    pub fn get(&self, node: Node) -> Option<Rule> {
        self.kinds.get(usize::from(node.kind_id()))?.0
    }

    pub fn operator(&self, node: Node) -> Option<Operator> {
        self.kinds.get(usize::from(node.kind_id()))?.1
    }
}
