//! Where the order of definitions and imports matters, and whether a change disturbed it.
//!
//! The order of other code is part of the digest of the file or symbol that holds it.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::outline::Outline;
use crate::sides::Sides;

/// What happens when a program reaches a definition or an import.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// Nothing, since it holds in all of its scope: a Go function, a Java method.
    Hoisted,
    /// It may change places with other imports, as formatters sort them.
    Imports,
    /// It binds a name and runs no code: `def f(): ...`, `LIMIT = 3`.
    Binds,
    /// `token = login()`
    Runs,
    /// It changes what all code after it means: `#define`.
    Directs,
}

impl Effect {
    const ALL: [Self; 5] = [Self::Hoisted, Self::Imports, Self::Binds, Self::Runs, Self::Directs];

    fn commutes_with(self, other: Self) -> bool {
        match (self.min(other), self.max(other)) {
            (_, Self::Directs) => false,
            (Self::Hoisted, _) => true,
            (one, other) => one == other && one != Self::Runs,
        }
    }
}

/// What a language says of the order of one definition or import.
#[derive(Clone, Debug)]
pub struct Order {
    pub effect: Effect,
    /// Whether the order of two of one name counts. It does not for Java's overloads.
    pub overrides: bool,
    /// The names that must be bound before it, such as its base class, by [`name_hash`].
    pub reads: Vec<u64>,
}

impl Order {
    pub fn overriding(self) -> Self {
        Self { overrides: true, ..self }
    }
}

impl From<Effect> for Order {
    fn from(effect: Effect) -> Self {
        Self { effect, overrides: false, reads: Vec::new() }
    }
}

pub fn name_hash(name: &[u8]) -> u64 {
    FxBuildHasher.hash_one(name)
}

/// One definition or import, among those of a file or a symbol.
#[derive(Clone, Debug)]
pub struct Step {
    /// The same on both sides, however the definition is edited.
    pub(super) key: u64,
    /// What it binds, by [`name_hash`].
    pub(super) name: u64,
    pub(super) order: Order,
    /// How much other code comes before it. Comparable only where that code has the same digest.
    pub(super) position: u64,
    /// An index into [`Outline::symbols`].
    pub(super) symbol: Option<usize>,
    pub(super) line: u32,
    /// How many skipped ranges come before it.
    pub(super) skips: usize,
}

/// The moves that may change what a file or a symbol does. Lines and indices are of the side after.
#[derive(Default)]
pub struct Moves {
    /// The symbols that changed places with another definition of their name.
    pub swapped_namesakes: Vec<usize>,
    /// The line of a definition or import that moved past one that it depends on.
    pub past_step: Option<u32>,
    /// The line of one that has other code before it than it had.
    pub past_code: Option<u32>,
    /// The runs of skipped ranges that one moved past, and whose code may be anything.
    pub past_skips: Vec<Range<usize>>,
}

impl Moves {
    /// Among the steps of two symbols, or with none, of the two files.
    pub fn within(outlines: Sides<&Outline>, symbols: Option<Sides<usize>>) -> Self {
        let steps = match symbols {
            Some(symbols) => outlines.zip(symbols).map(|(own, index)| &own.symbols[index].steps),
            None => outlines.map(|outline| &outline.steps),
        };
        let mut kept = kept_steps(outlines, steps.map(Vec::as_slice));
        let swapped_namesakes = take_swapped_namesakes(&mut kept);
        let is_shifted = |kept: &&Kept| {
            kept.effect() != Effect::Hoisted
                && kept.steps.before.position != kept.steps.after.position
        };
        Self {
            swapped_namesakes,
            past_skips: kept.iter().filter_map(Kept::passed_skips).collect(),
            past_step: first_past_step(&kept).map(Kept::line),
            past_code: kept.iter().find(is_shifted).map(Kept::line),
        }
    }
}

/// A step that both sides have.
struct Kept<'a> {
    steps: Sides<&'a Step>,
    /// Its place among the steps before, from 1.
    old_rank: usize,
}

impl Kept<'_> {
    fn effect(&self) -> Effect {
        self.steps.before.order.effect.max(self.steps.after.order.effect)
    }

    fn overrides(&self) -> bool {
        self.steps.into_iter().any(|step| step.order.overrides)
    }

    /// Only a directive or a namesake fixes what is hoisted, and no directive is skipped beside it.
    fn passed_skips(&self) -> Option<Range<usize>> {
        let Sides { before, after } = self.steps.map(|step| step.skips);
        let is_free = self.effect() == Effect::Hoisted && !self.overrides();
        (before != after && !is_free).then(|| before.min(after)..before.max(after))
    }

    fn line(&self) -> u32 {
        self.steps.after.line
    }
}

/// In the order of the side after. Several definitions of one name are told apart by their code.
/// Where that fails, one of them came, went or changed, which is a fact already.
fn kept_steps<'a>(outlines: Sides<&Outline>, steps: Sides<&'a [Step]>) -> Vec<Kept<'a>> {
    if steps.into_iter().any(<[Step]>::is_empty) {
        return Vec::new();
    }
    let mut repeated = FxHashSet::default();
    for side in steps {
        let mut seen = FxHashSet::default();
        repeated.extend(side.iter().map(|step| step.key).filter(|&key| !seen.insert(key)));
    }
    let sorted = outlines.zip(steps).map(|(outline, steps)| {
        let identity = |step: &Step| {
            let symbol = step.symbol.filter(|_| repeated.contains(&step.key));
            FxBuildHasher.hash_one((step.key, symbol.map(|index| outline.whole_digest(index))))
        };
        let mut sorted: Vec<_> = steps.iter().map(identity).zip(0_usize..).collect();
        sorted.sort_unstable();
        sorted
    });
    let mut ranks = Vec::new();
    for new in sorted.after.chunk_by(|a, b| a.0 == b.0) {
        let old = &sorted.before[sorted.before.partition_point(|old| old.0 < new[0].0)..];
        if old.partition_point(|old| old.0 == new[0].0) == new.len() {
            ranks.extend(new.iter().zip(old).map(|(new, old)| (new.1, old.1)));
        }
    }
    ranks.sort_unstable();
    let kept = |(new, old): (usize, usize)| Kept {
        steps: Sides::new(&steps.before[old], &steps.after[new]),
        old_rank: old + 1,
    };
    ranks.into_iter().map(kept).collect()
}

/// For each name or key, the highest old rank so far. A step with a lower one has been overtaken.
#[derive(Default)]
struct Latest(FxHashMap<u64, usize>);

impl Latest {
    fn has_overtaken(&self, name: u64, kept: &Kept) -> bool {
        self.0.get(&name).is_some_and(|&rank| rank > kept.old_rank)
    }

    fn note(&mut self, name: u64, kept: &Kept) {
        let rank = self.0.entry(name).or_default();
        *rank = kept.old_rank.max(*rank);
    }
}

fn take_swapped_namesakes(kept: &mut Vec<Kept>) -> Vec<usize> {
    let (mut latest, mut keys, mut symbols) = (Latest::default(), FxHashSet::default(), Vec::new());
    for kept in kept.iter().filter(|kept| kept.overrides()) {
        let Step { key, symbol, .. } = *kept.steps.after;
        if let Some(symbol) = symbol.filter(|_| latest.has_overtaken(key, kept)) {
            symbols.push(symbol);
            keys.insert(key);
        }
        latest.note(key, kept);
    }
    kept.retain(|kept| !keys.contains(&kept.steps.after.key));
    symbols
}

fn first_past_step<'k, 'a>(kept: &'k [Kept<'a>]) -> Option<&'k Kept<'a>> {
    if kept.is_sorted_by_key(|kept| kept.old_rank) {
        return None;
    }
    let [mut effects, mut bound, mut read] = <[Latest; 3]>::default();
    kept.iter().find(|kept| {
        let name = kept.overrides().then_some(kept.steps.after.name);
        let reads = || kept.steps.into_iter().flat_map(|step| step.order.reads.iter().copied());
        let mut fixing = Effect::ALL.into_iter().filter(|it| !it.commutes_with(kept.effect()));
        let is_overtaken = fixing.any(|effect| effects.has_overtaken(effect as u64, kept))
            || reads().chain(name).any(|name| bound.has_overtaken(name, kept))
            || name.is_some_and(|name| read.has_overtaken(name, kept));
        effects.note(kept.effect() as u64, kept);
        name.into_iter().for_each(|name| bound.note(name, kept));
        reads().for_each(|name| read.note(name, kept));
        is_overtaken
    })
}
