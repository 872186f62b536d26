//! The symbols of one side, with what pairing goes by.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::scanner::{Outline, Symbol, SymbolKind};

/// What two symbols must share to be paired. It sorts a holder before what it holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PairingKey<'a> {
    depth: usize,
    is_function: bool,
    /// A hash of the names of the symbols around it.
    chain: u64,
    kind: Option<SymbolKind>,
    name: &'a str,
    parent: Option<&'a str>,
}

/// A symbol that takes part. `container` and `holder` are positions in its side's list of nodes.
pub(super) struct PairingNode<'a> {
    pub outline: &'a Outline,
    pub index: usize,
    pub symbol: &'a Symbol,
    pub key: PairingKey<'a>,
    /// A hash of the names of its scopes.
    pub scope: u64,
    pub container: Option<usize>,
    pub holder: Option<usize>,
}

pub(super) fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

pub(super) fn nodes<'a>(
    outline: &'a Outline,
    indices: &[usize],
    renamed: Option<&Symbol>,
) -> Vec<PairingNode<'a>> {
    let mut scopes: Vec<u64> = Vec::new();
    if renamed.is_none() {
        for scope in &outline.scopes {
            scopes.push(hash((scope.outer.map(|outer| scopes[outer]), &scope.name)));
        }
    }
    let mut nodes: Vec<PairingNode> = Vec::with_capacity(indices.len());
    for &index in indices {
        let symbol = &outline.symbols[index];
        let container =
            symbol.container.and_then(|container| indices.binary_search(&container).ok());
        let outer = container.map(|container| nodes[container].key);
        let mut key = PairingKey {
            depth: outer.map_or(0, |outer| outer.depth + 1),
            is_function: symbol.kind == SymbolKind::Function,
            chain: outer.map_or(0, |outer| hash((outer.chain, outer.name, outer.depth + 1))),
            kind: Some(symbol.kind),
            name: &symbol.name,
            parent: symbol.parent_class.as_deref(),
        };
        if let Some(root) = renamed {
            key.forget(root);
        }
        let scope = symbol.scope.and_then(|scope| scopes.get(scope));
        nodes.push(PairingNode {
            outline,
            index,
            symbol,
            key,
            scope: scope.copied().unwrap_or_default(),
            container,
            holder: container,
        });
    }
    attach_methods(&mut nodes);
    nodes
}

impl PairingKey<'_> {
    /// Blanks what a rename may change, in the symbol itself, its members and its constructors.
    fn forget(&mut self, root: &Symbol) {
        let is_member = self.parent == Some(&root.name);
        let is_in_place = self.parent == root.parent_class.as_deref();
        if self.name == root.name && is_in_place && self.depth == 0 {
            (self.name, self.kind, self.is_function) = ("", None, false);
        } else if self.name == root.name && is_member {
            self.name = "";
        }
        if is_member || is_in_place {
            self.parent = None;
        }
    }
}

/// Gives a method that is written beside its type, as in Go and Rust, that type as its holder.
fn attach_methods(nodes: &mut [PairingNode]) {
    let mut types: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (position, node) in nodes.iter().enumerate() {
        let Symbol { kind, name, .. } = node.symbol;
        if kind.is_type() || *kind == SymbolKind::TypeAlias {
            let namesakes = types.entry((node.container, name)).or_default();
            namesakes.push(position);
        }
    }
    for (position, node) in nodes.iter_mut().enumerate() {
        if node.key.is_function
            && let Some(parent) = &node.symbol.parent_class
            && let Some(namesakes) = types.get(&(node.container, parent))
        {
            // Where several modules of a file have a type of that name, the nearest above.
            let above = namesakes.partition_point(|&candidate| candidate < position);
            node.holder = Some(namesakes[above.saturating_sub(1)]);
        }
    }
}
