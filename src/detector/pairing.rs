//! Which symbol of one side is which symbol of the other.
//!
//! Symbols are grouped by kind, name, parent and the names of the symbols around them. A group
//! of several (overloads, accessors, one definition for each platform) is paired in stages, the
//! surest first.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::scanner::{Outline, Symbol, SymbolKind};
use crate::sides::Sides;

/// One symbol, on the sides that have it.
#[derive(Clone, Debug)]
pub struct Pair {
    /// Indices into each side's [`Outline::symbols`].
    pub symbols: Sides<Option<usize>>,
    pub fate: Fate,
    /// The earlier pair that this one belongs to: the symbol around it, or a method's type.
    pub holder: Option<usize>,
    /// It came or went beside a symbol of the same name that stays.
    pub is_overload: bool,
}

impl Pair {
    /// The symbol as it last stood.
    pub fn symbol<'a>(&self, outlines: Sides<&'a Outline>) -> &'a Symbol {
        let (outline, index) = self.last_seen(outlines);
        &outline.symbols[index]
    }

    /// The later of the outlines that have the symbol, and its index there.
    pub fn last_seen<'a>(&self, outlines: Sides<&'a Outline>) -> (&'a Outline, usize) {
        match (self.symbols.before, self.symbols.after) {
            (_, Some(index)) => (outlines.after, index),
            (Some(index), None) => (outlines.before, index),
            (None, None) => unreachable!("a pair has a symbol"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Same,
    Changed,
    Added,
    Removed,
    /// On one side only, where a syntax error may hide it on the other.
    Lost,
}

/// A renamed symbol and what belongs to it, on one side.
#[derive(Clone, Debug)]
pub struct Selection<'a> {
    pub outline: &'a Outline,
    /// The symbol, or one of its overloads.
    pub root: &'a Symbol,
    /// Ascending indices into [`Outline::symbols`].
    pub symbols: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Pairing {
    pub pairs: Vec<Pair>,
    /// The line of a top-level symbol that moved to another block or branch.
    pub moved_at: Option<u32>,
}

/// Pairs all symbols of two outlines.
pub(super) fn pair_all(outlines: Sides<&Outline>) -> Pairing {
    pair(outlines.map(|outline| {
        let all: Vec<_> = (0..outline.symbols.len()).collect();
        nodes(outline, &all, None)
    }))
}

/// Pairs a renamed symbol and its members, as if the name and the place had stayed.
pub(super) fn pair_renamed(selections: Sides<&Selection>) -> Vec<Pair> {
    pair(selections.map(|side| nodes(side.outline, &side.symbols, Some(side.root)))).pairs
}

/// What two symbols must share to be paired. It sorts a holder before what it holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key<'a> {
    depth: usize,
    is_function: bool,
    /// A hash of the names of the symbols around it.
    chain: u64,
    kind: Option<SymbolKind>,
    name: &'a str,
    parent: Option<&'a str>,
}

/// A symbol that takes part. `container` and `holder` are positions in its side's list of nodes.
struct Node<'a> {
    index: usize,
    symbol: &'a Symbol,
    key: Key<'a>,
    /// A hash of the names of its scopes.
    scope: u64,
    container: Option<usize>,
    holder: Option<usize>,
}

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

fn nodes<'a>(outline: &'a Outline, indices: &[usize], renamed: Option<&Symbol>) -> Vec<Node<'a>> {
    let mut scopes: Vec<u64> = Vec::new();
    if renamed.is_none() {
        for scope in &outline.scopes {
            scopes.push(hash((scope.outer.map(|outer| scopes[outer]), &scope.name)));
        }
    }
    let mut nodes: Vec<Node> = Vec::with_capacity(indices.len());
    for &index in indices {
        let symbol = &outline.symbols[index];
        let container = symbol
            .container
            .and_then(|container| indices.binary_search(&container).ok());
        let outer = container.map(|container| nodes[container].key);
        let mut key = Key {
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
        nodes.push(Node {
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

impl Key<'_> {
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
fn attach_methods(nodes: &mut [Node]) {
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

/// Positions in the two lists of nodes.
type Positions = Sides<Vec<usize>>;

struct Pairer<'n, 'a> {
    nodes: Sides<&'n [Node<'a>]>,
    /// The pair of each node.
    pair_of: Sides<Vec<Option<usize>>>,
    pairing: Pairing,
}

fn pair(nodes: Sides<Vec<Node>>) -> Pairing {
    let nodes = nodes.as_ref().map(Vec::as_slice);
    let mut keyed = Vec::with_capacity(nodes.before.len() + nodes.after.len());
    for (is_after, side) in [(false, nodes.before), (true, nodes.after)] {
        let positions = side.iter().enumerate();
        keyed.extend(positions.map(|(position, node)| (&node.key, is_after, position)));
    }
    keyed.sort_unstable();
    let mut pairer = Pairer {
        nodes,
        pair_of: nodes.map(|side| vec![None; side.len()]),
        pairing: Pairing::default(),
    };
    for group in keyed.chunk_by(|a, b| a.0 == b.0) {
        let (before, after) = group.split_at(group.partition_point(|member| !member.1));
        let positions = |side: &[(_, _, usize)]| side.iter().map(|member| member.2).collect();
        pairer.pair_group(Sides::new(before, after).map(positions));
    }
    pairer.pairing
}

/// The stages, each as what two symbols must share. The second argument is the container's pair.
const STAGES: [fn(&Node, Option<usize>) -> u64; 6] = [
    |node, within| hash((within, node.scope, node.symbol.place, node.symbol.digest)),
    |node, within| {
        hash((
            within,
            node.scope,
            node.symbol.place.block,
            node.symbol.digest,
        ))
    },
    |node, within| {
        hash((
            within,
            node.scope,
            node.symbol.place.block,
            node.symbol.signature,
        ))
    },
    |node, _| hash(node.symbol.digest),
    |node, _| hash((node.scope, node.symbol.signature)),
    |node, _| node.scope,
];

impl Pairer<'_, '_> {
    fn pair_group(&mut self, group: Positions) {
        let (mut matches, rest) = self.match_up(group);
        matches.sort_unstable_by_key(|positions| positions.after);
        let first = self.pairing.pairs.len();
        for &positions in &matches {
            self.push_match(positions);
        }
        if matches.len() > 1 {
            self.note_reordered_assignments(&matches, first);
        }
        if !(rest.before.is_empty() && rest.after.is_empty()) {
            self.push_unmatched(&matches, rest);
        }
    }

    /// Returns the matches, and the symbols that are left.
    fn match_up(&self, mut rest: Positions) -> (Vec<Sides<usize>>, Positions) {
        let Sides { before, after } = self.nodes;
        if let (&[old], &[new]) = (&rest.before[..], &rest.after[..])
            && before[old].scope == after[new].scope
        {
            return (vec![Sides::new(old, new)], Positions::default());
        }
        let mut matches = Vec::new();
        for stage in STAGES {
            if rest.before.is_empty() || rest.after.is_empty() {
                break;
            }
            let mark = |node: &Node, pair_of: &[Option<usize>]| {
                stage(
                    node,
                    node.container.and_then(|container| pair_of[container]),
                )
            };
            let mut waiting: FxHashMap<u64, VecDeque<usize>> = FxHashMap::default();
            for &old in &rest.before {
                let queue = waiting.entry(mark(&before[old], &self.pair_of.before));
                queue.or_default().push_back(old);
            }
            rest.after.retain(|&new| {
                let queue = waiting.get_mut(&mark(&after[new], &self.pair_of.after));
                let old = queue.and_then(VecDeque::pop_front);
                matches.extend(old.map(|old| Sides::new(old, new)));
                old.is_none()
            });
            rest.before = waiting.into_values().flatten().collect();
            rest.before.sort_unstable();
        }
        (matches, rest)
    }

    fn push_match(&mut self, positions: Sides<usize>) {
        let Sides { before, after } = self.nodes.zip(positions).map(|(side, at)| &side[at]);
        let is_same = before.symbol.digest == after.symbol.digest;
        let fate = if is_same { Fate::Same } else { Fate::Changed };
        self.push(positions.map(Some), fate, false);
        if before.symbol.place == after.symbol.place && before.scope == after.scope {
            return;
        }
        // A move changes the code around the symbol, even where no digest shows it.
        match after.container.and_then(|at| self.pair_of.after[at]) {
            Some(container) => self.mark_changed(container),
            None => _ = self.pairing.moved_at.get_or_insert(after.symbol.line),
        }
    }

    /// The last assignment to a variable wins, so their order counts.
    fn note_reordered_assignments(&mut self, matches: &[Sides<usize>], first_pair: usize) {
        let mut latest = FxHashMap::default();
        for (offset, positions) in matches.iter().enumerate() {
            let symbol = self.nodes.after[positions.after].symbol;
            let previous = latest.insert(symbol.place.block, positions.before);
            if symbol.kind == SymbolKind::Variable && previous > Some(positions.before) {
                self.mark_changed(first_pair + offset);
            }
        }
    }

    fn push_unmatched(&mut self, matches: &[Sides<usize>], rest: Positions) {
        let Sides { before, after } = self.nodes;
        let staying = matches
            .iter()
            .flat_map(|positions| [&before[positions.before], &after[positions.after]]);
        let scopes: FxHashSet<_> = staying.clone().map(|node| node.scope).collect();
        let blocks: FxHashSet<_> = staying.map(|node| node.symbol.place.block).collect();
        let removed = rest.before.iter().map(|&old| {
            let positions = Sides::new(Some(old), None);
            (&before[old], positions, Fate::Removed)
        });
        let added = rest.after.iter().map(|&new| {
            let positions = Sides::new(None, Some(new));
            (&after[new], positions, Fate::Added)
        });
        for (node, positions, fate) in removed.chain(added) {
            let is_assignment = node.symbol.kind == SymbolKind::Variable
                && blocks.contains(&node.symbol.place.block);
            let fate = if is_assignment { Fate::Changed } else { fate };
            self.push(positions, fate, scopes.contains(&node.scope));
        }
    }

    fn push(&mut self, positions: Sides<Option<usize>>, fate: Fate, is_overload: bool) {
        let pair = Some(self.pairing.pairs.len());
        let mut holder = None;
        let pair_of = Sides::new(&mut self.pair_of.before, &mut self.pair_of.after);
        let sides = self.nodes.zip(positions).zip(pair_of);
        let symbols = sides.map(|((nodes, position), pair_of)| {
            let node = &nodes[position?];
            pair_of[position?] = pair;
            holder = node.holder.and_then(|holder| pair_of[holder]);
            Some(node.index)
        });
        self.pairing.pairs.push(Pair {
            symbols,
            fate,
            holder,
            is_overload,
        });
    }

    fn mark_changed(&mut self, pair: usize) {
        let fate = &mut self.pairing.pairs[pair].fate;
        if *fate == Fate::Same {
            *fate = Fate::Changed;
        }
    }
}
