//! Which symbol of one side is which symbol of the other.
//!
//! Symbols are grouped by kind, name, parent and the names of the symbols around them. A group
//! of several (overloads, accessors, one definition for each platform) is paired in stages, the
//! surest first.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::nodes::{PairingNode, hash, nodes};
use crate::scanner::{Digest, Moves, Outline, Symbol, SymbolKind};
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    pub path: &'a str,
    pub outline: &'a Outline,
    /// The symbol, or one of its overloads.
    pub root: &'a Symbol,
    /// Ascending indices into [`Outline::symbols`].
    pub symbols: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Pairing {
    pub pairs: Vec<Pair>,
    /// The line of a top-level symbol that moved to another block or branch, or past code that runs.
    pub moved_at: Option<u32>,
}

/// Pairs all symbols of two outlines.
pub(super) fn pair_all(outlines: Sides<&Outline>) -> Pairing {
    let nodes = outlines.map(|outline| {
        let all: Vec<_> = (0..outline.symbols.len()).collect();
        nodes(outline, &all, None)
    });
    let mut pairer = pair(nodes.as_ref().map(Vec::as_slice), outlines);
    pairer.note_moves(None);
    pairer.pairing
}

/// Pairs a renamed symbol and its members, as if the name had stayed.
pub(super) fn pair_renamed(selections: Sides<&Selection>) -> Vec<Pair> {
    let nodes = selections.map(|side| nodes(side.outline, &side.symbols, Some(side.root)));
    let outlines = selections.map(|side| side.outline);
    let mut pairs = pair(nodes.as_ref().map(Vec::as_slice), outlines).pairing.pairs;
    let Sides { before, after } = selections;
    let stays = before.path == after.path && before.root.parent_class == after.root.parent_class;
    if !stays && before.root.place.block != after.root.place.block {
        return pairs;
    }
    // An `impl` or `mod` went and came with the symbols in it, so no other fact shows its edit.
    for pair in pairs.iter_mut().filter(|pair| pair.fate == Fate::Same) {
        let blocks = selections.zip(pair.symbols);
        let blocks = blocks.map(|(side, index)| Some(side.outline.symbols[index?].place.block));
        if blocks.before != blocks.after {
            pair.fate = Fate::Changed;
        }
    }
    pairs
}

/// Positions in the two lists of nodes.
type Positions = Sides<Vec<usize>>;

struct Pairer<'n, 'a> {
    nodes: Sides<&'n [PairingNode<'a>]>,
    outlines: Sides<&'a Outline>,
    /// The pair of each node.
    pair_of: Sides<Vec<Option<usize>>>,
    pairing: Pairing,
}

fn pair<'n, 'a>(
    nodes: Sides<&'n [PairingNode<'a>]>,
    outlines: Sides<&'a Outline>,
) -> Pairer<'n, 'a> {
    let mut keyed = Vec::with_capacity(nodes.before.len() + nodes.after.len());
    for (is_after, side) in [(false, nodes.before), (true, nodes.after)] {
        let positions = side.iter().enumerate();
        keyed.extend(positions.map(|(position, node)| (&node.key, is_after, position)));
    }
    keyed.sort_unstable();
    let mut pairer = Pairer {
        nodes,
        outlines,
        pair_of: nodes.map(|side| vec![None; side.len()]),
        pairing: Pairing::default(),
    };
    for group in keyed.chunk_by(|a, b| a.0 == b.0) {
        let (before, after) = group.split_at(group.partition_point(|member| !member.1));
        let positions = |side: &[(_, _, usize)]| side.iter().map(|member| member.2).collect();
        pairer.pair_group(Sides::new(before, after).map(positions));
    }
    for pair in 0..pairer.pairing.pairs.len() {
        pairer.note_moves(Some(pair));
    }
    pairer
}

/// What two symbols must share to be paired in one stage.
type Stage = fn(&PairingNode, Whereabouts) -> u64;

/// The pair of a symbol's container, its scopes and its block.
type Whereabouts = (Option<usize>, u64, Digest);

/// Strictest first: the same code in the same place, then the same code, and so on down to the
/// name alone. So of `f(int)` and `f(str)`, an edit to one never pairs it with the other.
const STAGES: [Stage; 8] = [
    |it, at| hash((at, it.symbol.place, it.outline.whole_digest(it.index))),
    |it, at| hash((at, it.outline.whole_digest(it.index))),
    |it, at| hash((at, it.symbol.place, it.symbol.digest)),
    |it, at| hash((at, it.symbol.digest)),
    |it, at| hash((at, it.symbol.signature)),
    |it, _| hash(it.symbol.digest),
    |it, _| hash((it.scope, it.symbol.signature)),
    |it, _| it.scope,
];

impl Pairer<'_, '_> {
    fn pair_group(&mut self, group: Positions) {
        let (mut matches, rest) = self.match_up(group);
        matches.sort_unstable_by_key(|positions| positions.after);
        for &positions in &matches {
            self.push_match(positions);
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
            let mark = |node: &PairingNode, pair_of: &[Option<usize>]| {
                let container = node.container.and_then(|container| pair_of[container]);
                stage(node, (container, node.scope, node.symbol.place.block))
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
        let containers = Sides::new(before, after).zip(self.pair_of.as_ref());
        let containers = containers.map(|(node, pair_of)| pair_of[node.container?]);
        let is_in_place = before.symbol.place == after.symbol.place
            && before.scope == after.scope
            && containers.before == containers.after;
        if is_in_place {
            return;
        }
        // A move changes the code around the symbol, even where no digest shows it.
        for container in containers {
            match container {
                Some(container) => self.mark_changed(container),
                None => _ = self.pairing.moved_at.get_or_insert(after.symbol.line),
            }
        }
    }

    /// Notes where order matters and has changed: in a pair's symbols, or with none, at the top level.
    fn note_moves(&mut self, pair: Option<usize>) {
        let symbols = match pair.map(|pair| self.pairing.pairs[pair].symbols) {
            Some(Sides { before: Some(old), after: Some(new) }) => Some(Sides::new(old, new)),
            Some(_) => return,
            None => None,
        };
        let moves = Moves::within(self.outlines, symbols);
        for symbol in moves.swapped_namesakes {
            let node = self.nodes.after.binary_search_by_key(&symbol, |node| node.index).ok();
            self.mark_reordered(node.and_then(|node| self.pair_of.after[node]));
        }
        match (moves.past_step.or(moves.past_code), pair) {
            (None, _) => {}
            (Some(_), Some(_)) => self.mark_reordered(pair),
            (Some(line), None) => _ = self.pairing.moved_at.get_or_insert(line),
        }
    }

    /// The functions around it change too, since a function is all that is in it.
    fn mark_reordered(&mut self, pair: Option<usize>) {
        let pairs = &self.pairing.pairs;
        let is_function =
            |&it: &usize| pairs[it].symbol(self.outlines).kind == SymbolKind::Function;
        let around = std::iter::successors(pair, |&pair| pairs[pair].holder).skip(1);
        for pair in Vec::from_iter(pair.into_iter().chain(around.filter(is_function))) {
            self.mark_changed(pair);
        }
    }

    fn push_unmatched(&mut self, matches: &[Sides<usize>], rest: Positions) {
        let Sides { before, after } = self.nodes;
        let staying = matches
            .iter()
            .flat_map(|positions| [&before[positions.before], &after[positions.after]]);
        let scopes: FxHashSet<_> = staying.clone().map(|node| node.scope).collect();
        let home = |node: &PairingNode| hash((node.symbol.place.block, &node.symbol.receiver));
        let homes: FxHashSet<_> = staying.map(home).collect();
        let removed = rest.before.iter().map(|&old| {
            let positions = Sides::new(Some(old), None);
            (&before[old], positions, Fate::Removed)
        });
        let added = rest.after.iter().map(|&new| {
            let positions = Sides::new(None, Some(new));
            (&after[new], positions, Fate::Added)
        });
        for (node, positions, fate) in removed.chain(added) {
            let is_assignment =
                node.symbol.kind == SymbolKind::Variable && homes.contains(&home(node));
            let fate = if is_assignment { Fate::Changed } else { fate };
            self.push(positions, fate, scopes.contains(&node.scope));
        }
    }

    fn push(&mut self, positions: Sides<Option<usize>>, fate: Fate, is_overload: bool) {
        let pair = Some(self.pairing.pairs.len());
        let mut holder = None;
        let sides = self.nodes.zip(positions).zip(self.pair_of.as_mut());
        let symbols = sides.map(|((nodes, position), pair_of)| {
            let node = &nodes[position?];
            pair_of[position?] = pair;
            holder = node.holder.and_then(|holder| pair_of[holder]);
            Some(node.index)
        });
        self.pairing.pairs.push(Pair { symbols, fate, holder, is_overload });
    }

    fn mark_changed(&mut self, pair: usize) {
        let fate = &mut self.pairing.pairs[pair].fate;
        if *fate == Fate::Same {
            *fate = Fate::Changed;
        }
    }
}
