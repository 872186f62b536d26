//! Picks the tests that a change may have touched. All others are the same on both sides.

use rustc_hash::{FxHashMap, FxHashSet};

use super::suites::{DeclaredTest, TestModule};
use super::syntax::{ExprRef, digest_of};
use super::table::Meaning;
use super::trace::Library;
use crate::sides::Sides;

/// A change is followed through this many helpers that call each other.
const MAX_HELPER_CHAIN: usize = 6;

pub type ChangedNames<'m> = FxHashSet<&'m str>;
pub type ModulePair<'m, 'a> = Sides<Option<&'m TestModule<'a>>>;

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

/// The digests of the hooks that only one side of a file has, and that have no influence.
pub fn idle_hooks(libraries: &Sides<Library>, file: usize) -> FxHashSet<u64> {
    let Ok(modules) = libraries.as_ref().try_map(|it| it.module_of(file).ok_or(())) else {
        return FxHashSet::default();
    };
    let hooks = modules.map(|module| {
        let suites = module.suites.iter().enumerate();
        let hooks = suites.flat_map(|(suite, it)| it.prelude.iter().map(move |hook| (suite, hook)));
        FxHashMap::from_iter(hooks.map(|(suite, hook)| (hook.digest, (suite, hook))))
    });
    let sides = libraries.as_ref().zip(hooks.as_ref()).zip(hooks.as_ref().swapped());
    let idle = sides.into_iter().flat_map(|((library, own), other)| {
        own.iter().filter(move |(digest, (suite, hook))| {
            !other.contains_key(digest) && !library.has_influence(file, *suite, hook)
        })
    });
    idle.map(|(digest, _)| *digest).collect()
}

/// The tests of each side that differ, or that use one of `changed`. `idle_hooks` touch none.
pub fn touched_tests<'m, 'a>(
    modules: ModulePair<'m, 'a>,
    mut changed: ChangedNames<'m>,
    idle_hooks: &FxHashSet<u64>,
) -> Sides<Vec<&'m DeclaredTest<'a>>> {
    let is_whole = modules.into_iter().any(|module| module.is_none());
    if is_whole {
        return modules.map(|module| module.iter().flat_map(|it| &it.tests).collect());
    }
    add_users(modules, &mut changed);
    let keys = modules
        .map(|module| module.map_or_else(Vec::new, |it| keyed_tests(it, &changed, idle_hooks)));
    let mut counts = FxHashMap::<u64, Sides<usize>>::default();
    keys.before
        .iter()
        .filter_map(|(key, _)| *key)
        .for_each(|key| counts.entry(key).or_default().before += 1);
    keys.after
        .iter()
        .filter_map(|(key, _)| *key)
        .for_each(|key| counts.entry(key).or_default().after += 1);
    let is_touched =
        |key: Option<u64>| key.is_none_or(|key| counts[&key].before != counts[&key].after);
    keys.map(|tests| {
        tests.into_iter().filter(|(key, _)| is_touched(*key)).map(|(_, test)| test).collect()
    })
}

fn add_users<'m>(modules: ModulePair<'m, '_>, changed: &mut ChangedNames<'m>) {
    for _ in 0..MAX_HELPER_CHAIN {
        let definitions = modules.into_iter().flatten().flat_map(|module| &module.definitions);
        let users = definitions.filter(|(name, nodes)| {
            !changed.contains(name.as_str()) && nodes.iter().any(|(_, node)| uses(node, changed))
        });
        let users: Vec<_> = users.map(|(name, _)| name.as_str()).collect();
        if users.is_empty() {
            return;
        }
        changed.extend(users);
    }
}

/// Each test with a digest of all that it rests on, or with none if it uses something changed.
fn keyed_tests<'m, 'a>(
    module: &'m TestModule<'a>,
    changed: &ChangedNames,
    idle_hooks: &FxHashSet<u64>,
) -> Vec<(Option<u64>, &'m DeclaredTest<'a>)> {
    let key =
        |outer: Option<u64>, title: Option<&String>, nodes: &mut dyn Iterator<Item = &ExprRef>| {
            let start = digest_of((outer?, title));
            nodes
                .map(|node| (!uses(node, changed)).then_some(node.digest))
                .try_fold(start, |all, own| Some(digest_of((all, own?))))
        };
    let mut suites: Vec<Option<u64>> = Vec::with_capacity(module.suites.len());
    for suite in &module.suites {
        let outer = suite.outer.map_or(Some(0), |outer| suites[outer]);
        let hooks = suite.prelude.iter().filter(|hook| !idle_hooks.contains(&hook.digest));
        suites.push(key(outer, suite.title.as_ref(), &mut suite.marks.iter().chain(hooks)));
    }
    let keyed = module.tests.iter().map(|test| {
        let mut nodes = test.marks.iter().chain([&test.function]);
        (key(suites[test.suite], Some(&test.title), &mut nodes), test)
    });
    keyed.collect()
}

fn uses(node: &ExprRef, names: &ChangedNames) -> bool {
    !names.is_empty()
        && node.holds(|term| {
            names.contains(&*term.text)
                || term
                    .routine()
                    .is_some_and(|routine| routine.words().any(|word| names.contains(word)))
        })
}
