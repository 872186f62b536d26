//! Keeps a syntax error from passing for a removal or an addition.

use rustc_hash::FxHashSet;

use super::{Fate, Pair};
use crate::scanner::{Damage, Outline, first_word};
use crate::sides::Sides;

/// The damaged regions that the change touched. The others hide the same on both sides.
#[derive(Default)]
pub(super) struct TouchedDamage<'a> {
    regions: Sides<Vec<&'a Damage>>,
    pub words: Sides<FxHashSet<&'a str>>,
}

impl<'a> TouchedDamage<'a> {
    pub fn new(outlines: Sides<&'a Outline>) -> Self {
        let regions = outlines.zip(outlines.swapped()).map(|(own, other)| {
            let untouched: FxHashSet<_> = other.damage.iter().map(|region| region.digest).collect();
            let regions = own.damage.iter();
            Vec::from_iter(regions.filter(|region| !untouched.contains(&region.digest)))
        });
        let words = regions.as_ref().map(|regions| {
            let words = regions.iter().flat_map(|region| &region.words);
            words.map(String::as_str).collect()
        });
        Self { regions, words }
    }

    /// The line of a touched region, on the side after if it has one.
    pub fn line(&self) -> Option<u32> {
        let region = self.regions.after.first().or(self.regions.before.first());
        region.map(|region| region.line)
    }

    /// The line of a syntax error that the file did not have before.
    pub fn gained_error(&self) -> Option<u32> {
        let has_more = self.regions.after.len() > self.regions.before.len();
        self.line().filter(|_| has_more)
    }

    /// Marks the symbols that may be on one side only because the parser lost them on the other.
    pub fn mark_lost(&self, pairs: &mut [Pair], outlines: Sides<&Outline>) {
        if self.line().is_none() {
            return;
        }
        let mut unpaired: Sides<FxHashSet<&str>> = Sides::default();
        for pair in pairs.iter() {
            match pair.fate {
                Fate::Removed => unpaired.before.insert(&pair.symbol(outlines).name),
                Fate::Added => unpaired.after.insert(&pair.symbol(outlines).name),
                _ => continue,
            };
        }
        // Where brackets no longer pair up, a local name or a call may pass for a definition.
        let others = self.regions.as_ref().zip(outlines).swapped();
        let misread_from = self.regions.as_ref().zip(others).map(|(own, (other, outline))| {
            let is_new = other.is_empty() && !outline.symbols.is_empty();
            own.first().filter(|region| is_new && region.is_endless).map(|region| region.line)
        });
        for index in 0..pairs.len() {
            let pair = &pairs[index];
            let (hidden, elsewhere, misread_from) = match pair.fate {
                Fate::Removed => (&self.words.after, &unpaired.after, misread_from.before),
                Fate::Added => (&self.words.before, &unpaired.before, misread_from.after),
                _ => continue,
            };
            let name = pair.symbol(outlines).name.as_str();
            // A name that is unpaired on both sides has only lost its parent.
            if first_word(name).is_some_and(|word| hidden.contains(word))
                || elsewhere.contains(name)
                || misread_from.is_some_and(|line| line <= pair.symbol(outlines).line)
                || pair.holder.is_some_and(|at| pairs[at].fate == Fate::Lost)
            {
                pairs[index].fate = Fate::Lost;
            }
        }
    }
}
