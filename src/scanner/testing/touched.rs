//! Picks the tests that a change may have touched. All others are the same on both sides.

use rustc_hash::{FxHashMap, FxHashSet};

use super::edits::Edits;
use super::model::TracedTest;
use super::suites::{DeclaredTest, TestModule};
use super::syntax::{ExprRef, digest_of};
use super::table::Meaning;
use super::trace::Library;
use crate::sides::Sides;

/// A change is followed through this many helpers that call each other.
const MAX_HELPER_CHAIN: usize = 6;

/// So many tests stand for all that use the same changed helpers and hooks.
const SAMPLED_USERS: usize = 3;

/// The most hooks or overloads that are compared with each other.
const MOST_COMPARED: usize = 16;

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

impl<'m, 'a> TouchedTests<'m, 'a> {
    /// Those of a file that only one side has.
    pub fn all(modules: ModulePair<'m, 'a>) -> Self {
        let differing = modules.map(|module| module.iter().flat_map(|it| &it.tests).collect());
        Self { differing, ..Self::default() }
    }

    pub fn is_sampled(&self, test: &TracedTest) -> bool {
        test.suite.iter().chain([&test.title]).any(|title| self.sample.contains(&**title))
    }
}

/// The helpers, classes and variables that differ between the sides of a file.
pub fn changed_definitions<'m>(modules: ModulePair<'m, '_>) -> ChangedNames<'m> {
    let mut digests = FxHashMap::<&str, u64>::default();
    for module in modules.into_iter().flatten() {
        let tests: FxHashSet<_> = module.tests.iter().map(|test| test.function.digest).collect();
        for (name, definitions) in &module.definitions {
            let helpers =
                definitions.iter().map(|(_, node)| node.digest).filter(|it| !tests.contains(it));
            *digests.entry(name).or_default() ^= helpers.fold(0, |all, own| digest_of((all, own)));
        }
    }
    digests.into_iter().filter(|&(_, difference)| difference != 0).map(|(name, _)| name).collect()
}

/// Whether the functions of that name were edited in a way that weakens nothing.
pub fn is_intact(edits: &Edits, name: &str) -> bool {
    let Ok(Sides { before, after }) =
        edits.modules.try_map(|it| it.definitions.get(name).ok_or(()))
    else {
        return false;
    };
    before.len() == after.len()
        && before.iter().zip(after).all(|((_, old), (_, new))| {
            old.digest == new.digest || edits.leave_intact(Sides::new(old, new))
        })
}

/// Whether a definition of that name has influence on either side of a file.
pub fn has_influence(libraries: &Sides<Library>, file: usize, name: &str) -> bool {
    libraries.as_ref().into_iter().any(|library| {
        let Some(module) = library.module_of(file) else { return false };
        let mut definitions = module.definitions.get(name).into_iter().flatten();
        // `const it = () => {}`
        let of_runner =
            [Meaning::TestBlock, Meaning::SuiteBlock, Meaning::Subject, Meaning::Assert];
        let shadows = |node: &ExprRef| {
            node.routine().is_some() && module.tokens.table.meanings(name).has_any(&of_runner)
        };
        definitions.any(|(suite, node)| shadows(node) || library.has_influence(file, *suite, node))
    })
}

/// The digests of the hooks that only one side of a file has, and that weaken nothing.
pub fn idle_hooks<'a>(
    libraries: &Sides<Library<'_, 'a>>,
    file: usize,
    edits: &Edits<'_, 'a>,
) -> FxHashSet<u64> {
    let hooks = edits.modules.map(|module| {
        let suites = module.suites.iter().enumerate();
        let hooks = suites.flat_map(|(suite, it)| it.prelude.iter().map(move |hook| (suite, hook)));
        FxHashMap::from_iter(hooks.map(|(suite, hook)| (hook.digest, (suite, hook))))
    });
    let changed = hooks.as_ref().zip(hooks.as_ref().swapped()).map(|(own, other)| {
        Vec::from_iter(own.values().filter(|(_, hook)| !other.contains_key(&hook.digest)))
    });
    let mut idle = FxHashSet::default();
    for (suite, old) in changed.before.iter().take(MOST_COMPARED) {
        let titles = edits.modules.before.titles(*suite);
        let mut later = changed.after.iter().take(MOST_COMPARED);
        let successor = later.find(|(suite, new)| {
            edits.modules.after.titles(*suite) == titles && edits.leave_intact(Sides::new(old, new))
        });
        idle.extend(successor.into_iter().flat_map(|(_, new)| [old.digest, new.digest]));
    }
    for (library, hooks) in libraries.as_ref().zip(changed).into_iter() {
        for (suite, hook) in hooks.into_iter().filter(|_| edits.is_code_changed) {
            if !idle.contains(&hook.digest) && !library.has_influence(file, *suite, hook) {
                idle.insert(hook.digest);
            }
        }
    }
    idle
}

/// The tests of each side that differ, or that use one of `changed`. `idle_hooks` touch none.
pub fn touched_tests<'m, 'a>(
    edits: &Edits<'m, 'a>,
    mut changed: ChangedNames<'m>,
    idle_hooks: &FxHashSet<u64>,
) -> TouchedTests<'m, 'a> {
    add_users(edits.modules, &mut changed);
    let mut open = edits.modules.map(|module| keyed_tests(module, &changed, idle_hooks));
    let same = take_pairs(&mut open, |it| digest_of((it.place, it.code)), |_| true);
    let intact = take_pairs(&mut open, |it| it.place, |tests| edits.leave_test_intact(tests));
    let differing = open.map(|tests| tests.into_iter().map(|it| it.test).collect());
    let mut touched = TouchedTests { differing, ..TouchedTests::default() };
    let mut sampled = FxHashMap::<_, usize>::default();
    for pair in same.into_iter().chain(intact) {
        let (tests, uses, hooks) =
            (pair.map(|it| it.test), pair.map(|it| it.uses), pair.map(|it| it.hooks));
        let has_other_hooks = hooks.before != hooks.after;
        if uses == Sides::default() && !has_other_hooks {
            touched.intact.extend((pair.before.code != pair.after.code).then_some(tests));
            continue;
        }
        let count = sampled.entry((uses, has_other_hooks.then_some(hooks))).or_default();
        *count += 1;
        // A hook may set another value that only one test expects.
        if *count > SAMPLED_USERS && (edits.is_code_changed || !has_other_hooks) {
            touched.further_users.push(tests);
        } else {
            touched.sample.insert(&tests.before.title);
            touched.differing.before.push(tests.before);
            touched.differing.after.push(tests.after);
        }
    }
    touched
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
    /// The hooks of those suites.
    hooks: u64,
    code: u64,
    /// The changed names in all of that, as a bit for each.
    uses: u64,
}

fn keyed_tests<'m, 'a>(
    module: &'m TestModule<'a>,
    changed: &ChangedNames,
    idle_hooks: &FxHashSet<u64>,
) -> Vec<KeyedTest<'m, 'a>> {
    let add = |(digest, used): (u64, u64), node: &ExprRef| {
        (digest_of((digest, node.digest)), used | uses(node, changed))
    };
    let mut suites: Vec<(u64, u64, u64)> = Vec::with_capacity(module.suites.len());
    for suite in &module.suites {
        let (outer, outer_hooks, used) = suite.outer.map_or((0, 0, 0), |outer| suites[outer]);
        let hooks = suite.prelude.iter().filter(|hook| !idle_hooks.contains(&hook.digest));
        let (place, used) = suite.marks.iter().fold((digest_of((outer, &suite.title)), used), add);
        let (hooks, used) = hooks.fold((outer_hooks, used), add);
        suites.push((place, hooks, used));
    }
    let keyed = module.tests.iter().map(|test| {
        let (suite, hooks, used) = suites[test.suite];
        let (code, uses) = test.marks.iter().chain([&test.function]).fold((0, used), add);
        KeyedTest { test, place: digest_of((suite, &test.title)), hooks, code, uses }
    });
    keyed.collect()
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
