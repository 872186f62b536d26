//! Finds what became of each test, through moves and renames.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::scanner::testing::{TestKey, TestRole, TracedTest, title_words};
use crate::sides::Sides;

/// The share of their features that two tests must have in common. With like titles, a third of it.
const LEAST_LIKENESS: f64 = 0.4;

/// A feature that more tests have tells nothing, and would make the search quadratic.
const MOST_HOLDERS: usize = 64;

#[derive(Default)]
pub struct TestPairs<'t> {
    pub pairs: Vec<Sides<&'t TracedTest>>,
    /// The tests that went, and those that came.
    pub single: Sides<Vec<&'t TracedTest>>,
}

impl<'t> TestPairs<'t> {
    pub fn new(tests: Sides<Vec<&'t TracedTest>>) -> Self {
        let mut pairing = Self { pairs: Vec::new(), single: tests };
        let sort = |test: &TracedTest| test.role.max(TestRole::Subtest);
        // Of several tests with one title, each keeps to the one that checks the same.
        pairing.pair_by(|it| (it.file, &it.suite, &it.title, sort(it), meanings(it)));
        // A test was renamed, and a new one took its title.
        pairing.pair_by(|it| {
            (it.file, it.code, (it.role != TestRole::Test).then_some(&it.title), meanings(it))
        });
        pairing.pair_by(|it| (it.file, &it.suite, &it.title, sort(it)));
        pairing.pair_by(|it| (&it.title, meanings(it)));
        pairing.pair_by(|it| (it.file, &it.title, it.role == TestRole::Subtest));
        pairing.pair_alike();
        pairing
    }

    fn pair_by<K: Hash + Eq>(&mut self, key: impl Fn(&'t TracedTest) -> K) {
        if self.single.before.is_empty() {
            return;
        }
        let mut waiting = FxHashMap::<K, Vec<usize>>::default();
        for (index, test) in self.single.after.iter().enumerate().rev() {
            waiting.entry(key(test)).or_default().push(index);
        }
        let found = self.single.before.iter().enumerate();
        let found =
            found.filter_map(|(old, test)| Some((old, waiting.get_mut(&key(test))?.pop()?)));
        self.take(found.collect());
    }

    /// A test that was renamed, and perhaps edited too. The most alike go first.
    fn pair_alike(&mut self) {
        if self.single.before.is_empty() {
            return;
        }
        let features =
            self.single.as_ref().map(|tests| Vec::from_iter(tests.iter().map(|it| features(it))));
        let titles = self
            .single
            .as_ref()
            .map(|tests| Vec::from_iter(tests.iter().map(|it| title_words(&it.title))));
        let mut holders = FxHashMap::<TestKey, Vec<usize>>::default();
        for (index, own) in features.after.iter().enumerate() {
            own.iter().for_each(|&feature| holders.entry(feature).or_default().push(index));
        }
        let mut candidates = Vec::new();
        for (old, own) in features.before.iter().enumerate() {
            let lists = own.iter().filter_map(|feature| holders.get(feature));
            let sharing: FxHashSet<_> =
                lists.filter(|it| it.len() <= MOST_HOLDERS).flatten().collect();
            for &new in sharing {
                let shared = own.intersection(&features.after[new]).count() as f64;
                let likeness = shared / ((own.len() + features.after[new].len()) as f64 - shared);
                let titles = [&titles.before[old], &titles.after[new]];
                let has_title = 2 * titles[0].intersection(titles[1]).count()
                    > titles[0].union(titles[1]).count()
                    || titles[0].len() > 1 && titles[0].is_subset(titles[1]);
                if likeness >= LEAST_LIKENESS / if has_title { 3.0 } else { 1.0 } {
                    candidates.push((likeness + f64::from(has_title), old, new));
                }
            }
        }
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0).then((a.1, a.2).cmp(&(b.1, b.2))));
        let mut taken = Sides::<FxHashSet<usize>>::default();
        let mut found = Vec::new();
        for (_, old, new) in candidates {
            if !taken.before.contains(&old) && taken.after.insert(new) {
                taken.before.insert(old);
                found.push((old, new));
            }
        }
        self.take(found);
    }

    fn take(&mut self, found: Vec<(usize, usize)>) {
        let mut left = std::mem::take(&mut self.single)
            .map(|tests| Vec::from_iter(tests.into_iter().map(Some)));
        let pairs = found.into_iter().filter_map(|(old, new)| {
            Some(Sides::new(left.before[old].take()?, left.after[new].take()?))
        });
        self.pairs.extend(pairs);
        self.single = left.map(|tests| tests.into_iter().flatten().collect());
    }
}

fn meanings(test: &TracedTest) -> Vec<TestKey> {
    test.assertions.iter().map(|it| it.meaning).collect()
}

/// The words of its title, what it asserts, and all the names and values that it uses.
fn features(test: &TracedTest) -> FxHashSet<TestKey> {
    let mut features = title_words(&test.title);
    features.extend(test.assertions.iter().flat_map(|it| [it.meaning, it.written]));
    for contents in test.contents() {
        features.extend(contents.values.iter().chain(&contents.calls).chain(&contents.members));
    }
    features
}
