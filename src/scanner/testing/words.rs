//! The names and literals that a test spells. They show where its checks went, however it is written.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::key_of;
use super::model::{TestKey, TestRole, TracedTest};
use super::paths::may_concern_tests;
use super::suites::{DeclaredTest, TestModule};
use super::syntax::{Expr, ExprRef};
use crate::sides::Sides;
use crate::text::words_of;

/// A word that more tests have tells none of them apart, and would make the search quadratic.
const MOST_HOLDERS: usize = 256;

/// So many statements beside a test are searched for its rows.
const MOST_STATEMENTS: usize = 64;

pub type TestWords = Arc<FxHashSet<TestKey>>;

/// The definitions of a file by the keys of their names.
pub struct Glossary<'m, 'a>(FxHashMap<TestKey, &'m Expr<'a>>);

impl<'m, 'a> Glossary<'m, 'a> {
    pub fn of(module: &'m TestModule<'a>) -> Self {
        let all = module.definitions.iter();
        Self(all.filter_map(|(name, nodes)| Some((key_of(name), &*nodes.last()?.1))).collect())
    }

    /// Those of a test and the loops around it, and of the helpers and tables that it names.
    pub fn words_of(&self, module: &TestModule<'a>, test: &DeclaredTest<'a>) -> TestWords {
        let mut words = FxHashSet::with_capacity_and_hasher(56, Default::default());
        let around = module.around(test.suite).flat_map(|(_, suite)| &suite.marks);
        around.chain(&test.marks).chain([&test.function]).for_each(|it| add(it, &mut words));
        // `INSTANTIATE_TEST_SUITE_P(All, WrapTest, Values(...))` has the rows of that suite.
        let title = module.suites[test.suite].title.as_deref();
        let has_rows = |it: &&ExprRef| {
            it.call().is_some_and(|(_, given)| {
                given.iter().any(|it| it.is_name() && Some(&*it.text) == title)
            })
        };
        let beside = module.around(test.suite).flat_map(|(_, suite)| &suite.prelude);
        beside.take(MOST_STATEMENTS).filter(has_rows).for_each(|it| add(it, &mut words));
        let named = Vec::from_iter(words.iter().filter_map(|word| self.0.get(word)));
        let others = named.into_iter().filter(|it| it.digest != test.function.digest);
        others.for_each(|definition| add(definition, &mut words));
        Arc::new(words)
    }
}

fn add(node: &Expr, words: &mut FxHashSet<TestKey>) {
    node.walk(&mut |term| {
        words.insert(term.key());
        words.extend(term.routine().into_iter().flat_map(|routine| routine.keys()));
        true
    });
}

pub fn title_words(title: &str) -> FxHashSet<TestKey> {
    let words = words_of(title).into_iter().filter(|word| !may_concern_tests(word));
    words.map(|word| key_of(&word)).collect()
}

/// Notes for each old test that is gone how near its title comes to that of one that stays.
pub fn compare_titles(old: &mut [TracedTest], modules: Sides<&TestModule>) {
    let titles = modules.map(|it| FxHashSet::from_iter(it.tests.iter().map(|test| &*test.title)));
    let mut index = None;
    let is_gone =
        |it: &&mut TracedTest| it.role == TestRole::Test && !titles.after.contains(&*it.title);
    for test in old.iter_mut().filter(is_gone) {
        let (stayers, index): &(Vec<_>, _) = index.get_or_insert_with(|| {
            let stayers =
                Vec::from_iter(titles.before.intersection(&titles.after).map(|it| title_words(it)));
            let index = WordIndex::new(stayers.iter().map(FxHashSet::iter));
            (stayers, index)
        });
        let own = title_words(&test.title);
        let nearest = index.richest_in(&Vec::from_iter(own.iter().copied()), 1).next();
        test.words_shared_with_stayer =
            nearest.map_or(0, |at| stayers[at].intersection(&own).count());
    }
}

/// Notes where each test stands that only one side has, if one went.
pub fn note_gaps(tests: &mut Sides<Vec<TracedTest>>, modules: Sides<&TestModule>) {
    let titles = modules.map(|it| FxHashSet::from_iter(it.tests.iter().map(|test| &*test.title)));
    if titles.before.is_subset(&titles.after) {
        return;
    }
    for ((tests, module), others) in tests.as_mut().zip(modules).zip(titles.as_ref().swapped()) {
        let gaps = module.tests.iter().scan(0, |last, test| {
            let stays = others.contains(&*test.title);
            *last = if stays { key_of(&test.title) } else { *last };
            Some((!stays).then_some(*last))
        });
        let gaps = Vec::from_iter(gaps);
        tests.iter_mut().for_each(|test| test.gap = gaps[test.declaration]);
    }
}

/// Which of some tests have each word.
#[derive(Default)]
pub struct WordIndex(FxHashMap<TestKey, Vec<usize>>);

impl WordIndex {
    pub fn new<'w>(tests: impl Iterator<Item = impl Iterator<Item = &'w TestKey>>) -> Self {
        let mut holders = FxHashMap::<_, Vec<_>>::default();
        for (test, words) in tests.enumerate() {
            words.for_each(|&word| holders.entry(word).or_default().push(test));
        }
        holders.retain(|_, tests| tests.len() <= MOST_HOLDERS);
        Self(holders)
    }

    /// The tests that have the most of `words`, the best first.
    pub fn richest_in(
        &self,
        words: &[TestKey],
        count: usize,
    ) -> impl Iterator<Item = usize> + use<> {
        let mut shared = FxHashMap::<usize, usize>::default();
        for &test in words.iter().filter_map(|word| self.0.get(word)).flatten() {
            *shared.entry(test).or_default() += 1;
        }
        let mut ranked = Vec::from_iter(shared.into_iter().map(|(test, it)| (Reverse(it), test)));
        ranked.sort_unstable();
        ranked.into_iter().take(count).map(|(_, test)| test)
    }
}
