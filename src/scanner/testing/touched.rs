//! Picks the tests that a change may have touched. All others are the same on both sides.

use rustc_hash::{FxHashMap, FxHashSet};

use super::edits::Edits;
use super::key_of;
use super::model::TracedTest;
use super::suites::{DeclaredTest, TestModule};
use super::syntax::{ExprRef, digest_of};
use crate::sides::Sides;

/// A change is followed through this many helpers that call each other.
const MAX_HELPER_CHAIN: usize = 6;

/// So many tests stand for all that use the same changed helpers and hooks.
const SAMPLED_USERS: usize = 3;
/// A helper that returns many others gives each test its own set of them.
const SAMPLED_USERS_OF_A_FILE: usize = 8;

pub type ChangedNames<'m> = FxHashSet<&'m str>;
pub type ModulePair<'m, 'a> = Sides<Option<&'m TestModule<'a>>>;
pub type TestPair<'m, 'a> = Sides<&'m DeclaredTest<'a>>;

#[derive(Default)]
pub struct TouchedTests<'m, 'a> {
    /// Those that went, came or were edited, and a sample of those that use something changed.
    pub differing: Sides<Vec<&'m DeclaredTest<'a>>>,
    /// The titles of that sample.
    sample: FxHashSet<&'m str>,
    /// The rest of those users. They matter only if the sample was weakened.
    pub further_users: Vec<TestPair<'m, 'a>>,
    /// Their edit weakens nothing. They matter only if they took over from another test.
    pub intact: Vec<TestPair<'m, 'a>>,
}

impl TouchedTests<'_, '_> {
    pub fn is_sampled(&self, test: &TracedTest) -> bool {
        test.suite.iter().chain([&test.title]).any(|title| self.sample.contains(&**title))
    }
}

/// The tests of a file by their own code, whatever became of what they use.
pub struct OwnEdits<'m, 'a> {
    /// Those that went, came or were edited.
    differing: Sides<Vec<KeyedTest<'m, 'a>>>,
    /// Those that are the same, or whose edit weakens nothing.
    staying: Vec<Sides<KeyedTest<'m, 'a>>>,
}

impl<'m, 'a> OwnEdits<'m, 'a> {
    pub fn of(modules: ModulePair<'m, 'a>, edits: Option<Edits<'m, 'a>>) -> Self {
        let mut open = modules.map(|module| module.map(keyed_tests).unwrap_or_default());
        let Some(edits) = edits else { return Self { differing: open, staying: Vec::new() } };
        let mut staying = take_pairs(&mut open, |it| digest_of((it.place, it.code)), |_| true);
        staying.extend(take_pairs(&mut open, |it| it.place, |it| edits.leave_test_intact(it)));
        // `@Test` became `@CartesianTest`, which may run it as well.
        let possible = edits.modules.map(|it| &it.possible_tests);
        let titles = FxHashSet::from_iter(open.after.iter().map(|it| &it.test.title));
        open.before.retain(|it| {
            let has_mark = possible.map(|all| all.contains(&key_of(&it.test.title)));
            has_mark.before || !has_mark.after || titles.contains(&it.test.title)
        });
        Self { differing: open, staying }
    }

    /// How many old tests went or were edited.
    pub fn count(&self) -> usize {
        self.differing.before.len()
    }

    /// For a file that only one side has.
    pub fn alone(&self) -> TouchedTests<'m, 'a> {
        let differing = self.differing.as_ref().map(|all| all.iter().map(|it| it.test).collect());
        TouchedTests { differing, ..TouchedTests::default() }
    }

    /// With the tests that use one of `changed`, or that have other hooks. `idle_hooks` touch none.
    pub fn with_users(
        &self,
        edits: &Edits<'m, 'a>,
        mut changed: ChangedNames<'m>,
        idle_hooks: &FxHashSet<u64>,
    ) -> TouchedTests<'m, 'a> {
        add_users(edits.modules, &mut changed);
        let suites = edits.modules.map(|module| surroundings(module, &changed, idle_hooks));
        let (mut touched, mut sampled) = (self.alone(), FxHashMap::<_, usize>::default());
        for pair in &self.staying {
            let tests = pair.map(|it| it.test);
            let around = tests.zip(suites.as_ref()).map(|(test, suites)| suites[test.suite]);
            let uses = tests.zip(around).map(|(test, (_, used))| {
                test.marks
                    .iter()
                    .chain([&test.function])
                    .fold(used, |all, it| all | uses(it, &changed))
            });
            let hooks = around.map(|(hooks, _)| hooks);
            let has_other_hooks = hooks.before != hooks.after;
            if uses == Sides::default() && !has_other_hooks {
                touched.intact.extend((pair.before.code != pair.after.code).then_some(tests));
                continue;
            }
            let count = sampled.entry((uses, has_other_hooks.then_some(hooks))).or_default();
            *count += 1;
            // A hook may set another value that only one test expects.
            let is_enough = *count > SAMPLED_USERS && (edits.is_code_changed || !has_other_hooks)
                || edits.is_code_changed && touched.sample.len() >= SAMPLED_USERS_OF_A_FILE;
            if is_enough {
                touched.further_users.push(tests);
            } else {
                touched.sample.insert(&tests.before.title);
                touched.differing.before.push(tests.before);
                touched.differing.after.push(tests.after);
            }
        }
        touched
    }
}

fn add_users<'m>(modules: Sides<&'m TestModule>, changed: &mut ChangedNames<'m>) {
    for _ in 0..MAX_HELPER_CHAIN {
        let definitions = modules.into_iter().flat_map(|module| &module.definitions);
        let users = definitions.filter(|(name, nodes)| {
            !changed.contains(name.as_str()) && nodes.iter().any(|(_, it)| uses(it, changed) != 0)
        });
        let users: Vec<_> = users.map(|(name, _)| name.as_str()).collect();
        if users.is_empty() {
            return;
        }
        changed.extend(users);
    }
}

#[derive(Clone, Copy)]
struct KeyedTest<'m, 'a> {
    test: &'m DeclaredTest<'a>,
    /// Its title, and the titles and marks of the suites around it.
    place: u64,
    code: u64,
}

fn digest_of_all<'n, 'a: 'n>(start: u64, nodes: impl Iterator<Item = &'n ExprRef<'a>>) -> u64 {
    nodes.fold(start, |all, node| digest_of((all, node.digest)))
}

fn keyed_tests<'m, 'a>(module: &'m TestModule<'a>) -> Vec<KeyedTest<'m, 'a>> {
    let mut places: Vec<u64> = Vec::with_capacity(module.suites.len());
    for suite in &module.suites {
        let outer = suite.outer.map_or(0, |outer| places[outer]);
        places.push(digest_of_all(digest_of((outer, &suite.title)), suite.marks.iter()));
    }
    let keyed = module.tests.iter().map(|test| KeyedTest {
        test,
        place: digest_of((places[test.suite], &test.title)),
        code: digest_of_all(0, test.marks.iter().chain([&test.function])),
    });
    keyed.collect()
}

/// For each suite, a digest of the hooks around its tests, and a bit for each changed name in those
/// and in the marks.
fn surroundings(
    module: &TestModule,
    changed: &ChangedNames,
    idle_hooks: &FxHashSet<u64>,
) -> Vec<(u64, u64)> {
    let mut suites: Vec<(u64, u64)> = Vec::with_capacity(module.suites.len());
    for suite in &module.suites {
        let (outer, used) = suite.outer.map_or((0, 0), |outer| suites[outer]);
        let hooks = suite.prelude.iter().filter(|hook| !idle_hooks.contains(&hook.digest));
        let used =
            suite.marks.iter().chain(hooks.clone()).fold(used, |all, it| all | uses(it, changed));
        suites.push((digest_of_all(outer, hooks), used));
    }
    suites
}

/// Takes out the tests that have a counterpart with their key, if the two fit.
fn take_pairs<'m, 'a>(
    open: &mut Sides<Vec<KeyedTest<'m, 'a>>>,
    key: impl Fn(&KeyedTest) -> u64,
    fit: impl Fn(TestPair) -> bool,
) -> Vec<Sides<KeyedTest<'m, 'a>>> {
    let mut waiting = FxHashMap::<u64, Vec<usize>>::default();
    for (index, new) in open.after.iter().enumerate().rev() {
        waiting.entry(key(new)).or_default().push(index);
    }
    let (mut pairs, mut is_taken) = (Vec::new(), vec![false; open.after.len()]);
    open.before.retain(|old| {
        let found = waiting.get_mut(&key(old)).and_then(Vec::pop);
        let found = found.filter(|&index| fit(Sides::new(old.test, open.after[index].test)));
        if let Some(index) = found {
            is_taken[index] = true;
            pairs.push(Sides::new(*old, open.after[index]));
        }
        found.is_none()
    });
    let mut is_taken = is_taken.into_iter();
    open.after.retain(|_| is_taken.next() == Some(false));
    pairs
}

/// A bit for each of `names` that a node holds. Two names may share a bit.
fn uses(node: &ExprRef, names: &ChangedNames) -> u64 {
    let bit = |word: &str| if names.contains(word) { 1 << (digest_of(word) % 64) } else { 0 };
    let mut bits = 0;
    if !names.is_empty() {
        node.walk(&mut |term| {
            let words = term.routine().into_iter().flat_map(|routine| routine.words());
            bits = words.fold(bits | bit(&term.text), |bits, word| bits | bit(word));
            true
        });
    }
    bits
}
