//! What old tests no longer check, and which new tests may check it in their place.

use rustc_hash::{FxHashMap, FxHashSet};

use super::model::{Assertion, Contents, TestKey, TracedTest};
use super::words::{TestWords, WordIndex};
use crate::sides::Sides;

/// So many new tests are followed for each loss: those that have the most of its words.
const TAKERS_OF_A_LOSS: usize = 3;

#[derive(Default)]
pub struct Losses<'t> {
    /// Those of the tests that went.
    titles: FxHashSet<&'t str>,
    /// The words of each test that went, and of each assertion that a test lost.
    words: FxHashSet<Vec<TestKey>>,
}

impl<'t> Losses<'t> {
    /// From the old tests of each file, and the new ones that have their titles.
    pub fn of(
        files: impl Iterator<Item = &'t Sides<Vec<TracedTest>>>,
        is_code_changed: bool,
    ) -> Self {
        let mut losses = Self::default();
        for (old, new) in files.flat_map(namesakes) {
            let Some(new) = new else {
                losses.titles.insert(&old.title);
                losses.add(old.contents());
                continue;
            };
            // Beside changed code, an assertion may well be about other values.
            if !is_code_changed || may_be_weaker(old, new) {
                let kept = FxHashSet::from_iter(new.assertions.iter().map(|it| it.meaning));
                let lost = old.assertions.iter().filter(|it| !kept.contains(&it.meaning));
                lost.for_each(|it| losses.add([&it.contents].into_iter()));
            }
        }
        losses
    }

    fn add(&mut self, contents: impl Iterator<Item = &'t Contents>) {
        let mut words = Vec::from_iter(contents.flat_map(Contents::all_keys));
        words.sort_unstable();
        words.dedup();
        self.words.insert(words);
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// For each candidate, by its title and its words, whether it may have taken over.
    pub fn takers(&self, candidates: &[(&str, TestWords)]) -> Vec<bool> {
        let mut takers = Vec::from_iter(candidates.iter().map(|it| self.titles.contains(it.0)));
        let wanted = FxHashSet::from_iter(self.words.iter().flatten().copied());
        let index = WordIndex::new(candidates.iter().map(|(_, own)| own.intersection(&wanted)));
        for words in &self.words {
            index.richest_in(words, TAKERS_OF_A_LOSS).for_each(|best| takers[best] = true);
        }
        takers
    }
}

/// Each old test with the new one of its title.
pub fn namesakes(
    tests: &Sides<Vec<TracedTest>>,
) -> impl Iterator<Item = (&TracedTest, Option<&TracedTest>)> {
    let mut waiting = FxHashMap::<&str, Vec<_>>::default();
    tests.after.iter().rev().for_each(|new| waiting.entry(&new.title).or_default().push(new));
    tests.before.iter().map(move |old| (old, waiting.get_mut(&*old.title).and_then(Vec::pop)))
}

/// Whether it is newly skipped or mocked, or has fewer assertions of some sort.
pub fn may_be_weaker(old: &TracedTest, new: &TracedTest) -> bool {
    let sort = |it: &Assertion| {
        let demands = (it.relation, it.is_negated, it.slack.map(f64::to_bits), it.wildcards);
        (demands, it.hindrance, it.operands.iter().map(|it| it.wholes.len()).sum::<usize>())
    };
    let mut surplus = FxHashMap::<_, isize>::default();
    new.assertions.iter().for_each(|it| *surplus.entry(sort(it)).or_default() += 1);
    old.assertions.iter().for_each(|it| *surplus.entry(sort(it)).or_default() -= 1);
    new.skip > old.skip || new.mocks.len() > old.mocks.len() || surplus.values().any(|&it| it < 0)
}
