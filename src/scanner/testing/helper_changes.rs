//! The helpers and hooks that a change edited, and whether those edits can matter to a test.

use rustc_hash::{FxHashMap, FxHashSet};

use super::edits::Edits;
use super::suites::TestModule;
use super::syntax::{ExprRef, digest_of};
use super::table::Meaning;
use super::touched::{ChangedNames, ModulePair};
use super::trace::Library;
use crate::sides::Sides;

/// The most hooks or overloads that are compared with each other.
const MOST_COMPARED: usize = 16;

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

/// The helpers that assert with one of `changed` which does not, such as a tolerance.
pub fn checks_that_use<'m>(module: &'m TestModule, changed: &ChangedNames) -> Vec<&'m str> {
    let asserts = |name: &str| {
        module.definitions.get(name).is_some_and(|it| it.iter().any(|(_, it)| it.reports_failure()))
    };
    let is_used = |word: &str| changed.contains(word) && !asserts(word);
    let uses = |node: &ExprRef| {
        node.reports_failure() && node.routine().is_some_and(|it| it.words().any(is_used))
    };
    let definitions = module.definitions.iter().filter(|_| !changed.is_empty());
    definitions
        .filter(|(_, nodes)| nodes.iter().any(|(_, it)| uses(it)))
        .map(|it| &**it.0)
        .collect()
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
