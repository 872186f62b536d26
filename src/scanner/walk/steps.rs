//! Notes each definition and import in its order, for [`Moves`](crate::scanner::order::Moves).

use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use rustc_hash::FxBuildHasher;

use super::stream::mix;
use crate::scanner::language::{Definition, Imported};
use crate::scanner::order::{Effect, Order, Step, name_hash};
use crate::scanner::outline::Digest;

/// The steps of a file, a symbol or a block, while it is open.
#[derive(Clone, Default)]
pub struct Steps {
    pub list: Vec<Step>,
    /// The position of the block that they stand in.
    base: u64,
    /// The latest run of code that a definition may move past, in offsets from the owner's start.
    inert: Range<usize>,
}

/// Where a definition or import stands, and what its language says of that.
pub struct LocatedStep {
    pub order: Order,
    /// Where its declaration starts in the stream, from the start of its owner.
    pub offset: usize,
    /// The header of the block around it, since each block has names of its own.
    pub block: Digest,
    pub line: u32,
    pub skips: usize,
}

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

impl Steps {
    pub fn of_block_at(&self, offset: usize) -> Self {
        Self { base: self.position(offset), ..Self::default() }
    }

    pub fn note_inert(&mut self, code: Range<usize>) {
        let start = if self.inert.end == code.start { self.inert.start } else { code.start };
        self.inert = start..code.end;
    }

    pub fn define(&mut self, definition: &Definition, symbol: usize, mut located: LocatedStep) {
        let Definition { kind, names, owner, scopes, .. } = definition;
        // `a, b = 1, 2` binds more names than a step can tell.
        if names.len() > 1 && located.order.effect == Effect::Binds {
            located.order.effect = Effect::Runs;
        }
        let path = scopes.iter().chain(owner.iter().map(|owner| &owner.text));
        let name = path.fold(name_hash(names[0].text.as_bytes()), |name, it| hash((name, it)));
        self.push(hash((kind, name)), name, Some(symbol), &located);
    }

    pub fn import(&mut self, imports: &[Imported], located: &LocatedStep) {
        // The names of one statement have no order among themselves.
        let is_ordered = located.order.effect > Effect::Binds;
        let first = if is_ordered { imports.len().saturating_sub(1) } else { 0 };
        for Imported { name, original, source, detail } in &imports[first..] {
            let key = hash((name, original, source, detail));
            self.push(key, name_hash(name.as_bytes()), None, located);
        }
    }

    fn push(&mut self, key: u64, name: u64, symbol: Option<usize>, located: &LocatedStep) {
        let LocatedStep { order, offset, block, line, skips } = located;
        let in_block = |name: &u64| hash((block, name));
        self.list.push(Step {
            key: in_block(&key),
            name: in_block(&name),
            order: Order { reads: order.reads.iter().map(in_block).collect(), ..*order },
            position: self.position(*offset),
            symbol,
            line: *line,
            skips: *skips,
        });
    }

    fn position(&self, offset: usize) -> u64 {
        mix(self.base, if offset == self.inert.end { self.inert.start } else { offset })
    }
}
