//! Where tests went and came, between those that stay.

use rustc_hash::{FxHashMap, FxHashSet};

use super::edit::cases;
use super::ledger::live;
use super::pairing::TestPairs;
use super::strength::is_demanding;
use super::successors::{MOST_SUCCESSORS, Successors, may_take_over};
use crate::scanner::testing::{Contents, TestKey, TestRole, TracedTest, title_words};

/// A rewritten test has more than this share of the old words, in the old place and in another file.
const SHARE_IN_PLACE: f64 = 0.5;
const SHARE_ELSEWHERE: f64 = 0.66;

/// A file, and a gap in it.
type Place = (usize, Option<TestKey>);

#[derive(Default)]
pub struct Places<'t> {
    by_gap: FxHashMap<Place, Vec<&'t TracedTest>>,
    /// How many tests went from each place.
    gone: FxHashMap<Place, usize>,
    /// How many cases came to each place, and in all.
    came: FxHashMap<Place, usize>,
    all_came: usize,
}

impl<'t> Places<'t> {
    pub fn new(tests: &TestPairs<'t>) -> Self {
        let mut places = Self::default();
        for old in tests.single.before.iter().filter(|it| it.role == TestRole::Test) {
            *places.gone.entry((old.file, old.gap)).or_default() += 1;
        }
        for &test in tests.single.after.iter().filter(|it| may_take_over(it)) {
            let count = cases(test).max(1);
            places.all_came += count;
            if test.gap.is_some() {
                *places.came.entry((test.file, test.gap)).or_default() += count;
                places.by_gap.entry((test.file, test.gap)).or_default().push(test);
            }
        }
        places
    }

    /// The first new tests that stand where `old` did.
    pub fn in_place_of(&self, old: &TracedTest) -> &[&'t TracedTest] {
        let all = self.by_gap.get(&(old.file, old.gap)).map_or(&[][..], Vec::as_slice);
        &all[..all.len().min(MOST_SUCCESSORS)]
    }

    /// Whether a test that went was written anew, in its place or in another file. Unless it
    /// `may_differ`, only a subtest with its title counts.
    pub fn show_rewriting(&self, old: &TracedTest, all: &Successors, may_differ: bool) -> bool {
        // `TestLoad_EmptyFile` became the subtest "empty file" of `TestLoad_Errors`.
        let is_subtest = |new: &&TracedTest| {
            let path = || new.suite.iter().chain([&new.title]).flat_map(|it| title_words(it));
            new.role == TestRole::Subtest && title_words(&old.title).is_subset(&path().collect())
        };
        let near = self.in_place_of(old);
        if !may_differ && !near.iter().any(is_subtest) {
            return false;
        }
        let keys = old.contents().flat_map(Contents::all_keys);
        let words = FxHashSet::from_iter(keys.filter(|key| old.words.contains(key)));
        // One new test is no rewriting of eight.
        let place = (old.file, old.gap);
        let are_enough = |cases: usize| 2 * cases >= self.gone.get(&place).copied().unwrap_or(1);
        // A table has a few small numbers by chance, so the names must be there too.
        let names = old.contents().flat_map(Contents::all_names);
        let names = FxHashSet::from_iter(names.filter(|key| words.contains(key)));
        let share_in = |tests: &[&TracedTest]| {
            let is_kept = |key: &&TestKey| tests.iter().any(|new| new.words.contains(key));
            let [kept, kept_names] = [&words, &names].map(|it| it.iter().filter(is_kept).count());
            let asks_as_much =
                !live(old).any(is_demanding) || tests.iter().any(|new| live(new).any(is_demanding));
            let counts = kept > 1
                && 2 * kept_names >= names.len()
                && asks_as_much
                && !tests.iter().all(|it| all.is_accounted_for(it));
            if counts { kept as f64 / words.len() as f64 } else { 0.0 }
        };
        let is_elsewhere = || {
            let richest = all.index().richest_in(&Vec::from_iter(words.iter().copied()), 1);
            are_enough(self.all_came)
                && richest
                    .map(|at| all.tests[at])
                    .any(|new| new.file != old.file && share_in(&[new]) > SHARE_ELSEWHERE)
        };
        are_enough(self.came.get(&place).copied().unwrap_or(0)) && share_in(near) > SHARE_IN_PLACE
            || may_differ && is_elsewhere()
    }
}
