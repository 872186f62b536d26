//! Traces the touched tests of all changed files, on both sides.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::losses::Losses;
use super::model::{TestKey, TracedTest};
use super::suites::DeclaredTest;
use super::touched::{
    ChangedNames, ModulePair, changed_definitions, has_influence, idle_hooks, touched_tests,
};
use super::trace::Library;
use super::{TestSource, key_of};
use crate::sides::Sides;

/// With fewer files or tests, threads cost more than they save.
const FILES_WORTH_THREADS: usize = 2;
const TESTS_WORTH_THREADS: usize = 4;

/// What a change did to the test code of one file.
#[derive(Debug, Default)]
pub struct TestChange {
    /// The tests and helpers that may differ between the sides.
    pub touched: Sides<Vec<TracedTest>>,
    /// In a file without tests, the definitions that both sides have and that differ.
    pub shared_names: Vec<String>,
    /// The file also holds code that is no test, and that changed.
    pub changes_other_code: bool,
}

/// Follows each touched test, also into the helpers of the other `sources`.
///
/// If `is_code_changed`, a test may feed other values to that code. So the helpers and hooks that
/// only prepare those values touch no test.
pub fn trace_changes(sources: &[&TestSource], is_code_changed: bool) -> Vec<TestChange> {
    let modules = for_each(sources.len(), |file| sources[file].modules());
    let pairs: Vec<_> = modules.iter().map(|sides| sides.as_ref().map(Option::as_ref)).collect();
    let paths: Vec<_> = sources.iter().map(|source| source.path()).collect();
    let libraries = Sides::new(
        Library::new(&paths, pairs.iter().map(|pair| pair.before).collect()),
        Library::new(&paths, pairs.iter().map(|pair| pair.after).collect()),
    );
    let changed = for_each(sources.len(), |file| {
        // No test that stayed as it was can have used what a new file defines.
        let mut names =
            pairs[file].before.map(|_| changed_definitions(pairs[file])).unwrap_or_default();
        names.retain(|name| !is_code_changed || has_influence(&libraries, file, name));
        names
    });
    let is_shared = |file: usize| {
        sources[file].is_for_tests
            && pairs[file].into_iter().flatten().all(|it| it.tests.is_empty())
    };
    let mut shared = ChangedNames::default();
    for file in (0..pairs.len()).filter(|&file| is_shared(file)) {
        let was_there =
            |name: &&str| pairs[file].before.is_some_and(|it| it.definitions.contains_key(*name));
        shared.extend(changed[file].iter().copied().filter(was_there));
    }
    let touched = for_each(sources.len(), |file| {
        let idle = if is_code_changed { idle_hooks(&libraries, file) } else { Default::default() };
        touched_tests(pairs[file], &changed[file] | &shared, &idle)
    });
    let traced = trace_tests(&libraries, &touched);
    let all = traced.iter().flat_map(|sides| sides.before.iter().chain(&sides.after));
    let reached: FxHashSet<TestKey> =
        all.filter(|it| !it.is_partial).flat_map(|it| &it.helpers).copied().collect();
    let changes = traced.into_iter().enumerate().map(|(file, mut touched)| {
        let mut names = Vec::from_iter(
            changed[file]
                .iter()
                .copied()
                .filter(|name| !name.is_empty() && has_on_both_sides(pairs[file], name)),
        );
        names.sort_unstable();
        let unreached = names.iter().filter(|name| !reached.contains(&key_of(name)));
        let helpers = unreached.filter_map(|name| {
            libraries.as_ref().try_map(|it| it.trace_helper(file, name).ok_or(())).ok()
        });
        for traced in helpers
            .chain(is_shared(file).then(|| libraries.as_ref().map(|it| it.trace_hooks(file))))
        {
            touched.before.push(traced.before);
            touched.after.push(traced.after);
        }
        let other_code = pairs[file].map(|module| module.map_or(0, |it| it.other_code));
        TestChange {
            touched,
            shared_names: names
                .into_iter()
                .filter(|_| is_shared(file))
                .map(str::to_owned)
                .collect(),
            changes_other_code: other_code.before != other_code.after,
        }
    });
    let changes = changes.collect();
    if modules.len() >= FILES_WORTH_THREADS {
        modules.into_par_iter().for_each(drop);
    }
    changes
}

fn has_on_both_sides(modules: ModulePair, name: &str) -> bool {
    modules.into_iter().all(|module| module.is_some_and(|it| it.definitions.contains_key(name)))
}

/// Most changes only add tests. All of a new test matters only if it may have taken over from an old one.
fn trace_tests<'a>(
    libraries: &Sides<Library<'_, 'a>>,
    touched: &[Sides<Vec<&DeclaredTest<'a>>>],
) -> Vec<Sides<Vec<TracedTest>>> {
    let kept = for_each(touched.len(), |file| {
        let Sides { before, after } = &touched[file];
        let titles: FxHashSet<_> = before.iter().map(|test| &test.title).collect();
        let (old, new): (Vec<&DeclaredTest>, Vec<_>) =
            after.iter().partition(|test| titles.contains(&test.title));
        let trace = |(tests, library): (&Vec<&DeclaredTest<'a>>, &Library<'_, 'a>)| {
            trace_each(library, file, tests, |_| false)
        };
        (Sides::new(before, &old).zip(libraries.as_ref()).map(trace), new)
    });
    let losses = Losses::of(kept.iter().map(|(traced, _)| traced));
    let added = for_each(touched.len(), |file| {
        let tests = &kept[file].1;
        let Some(module) = libraries.after.module_of(file).filter(|_| !tests.is_empty()) else {
            return Vec::new();
        };
        let may_take_over = losses.takers_in(file, module);
        trace_each(&libraries.after, file, tests, |test| !may_take_over(test))
    });
    let whole = kept.into_iter().zip(added).map(|((mut traced, _), added)| {
        traced.after.extend(added);
        traced
    });
    whole.collect()
}

fn trace_each<'a>(
    library: &Library<'_, 'a>,
    file: usize,
    tests: &[&DeclaredTest<'a>],
    is_brief: impl Fn(&DeclaredTest) -> bool + Sync,
) -> Vec<TracedTest> {
    let trace = |test: &&DeclaredTest<'a>| library.trace_test(file, test, is_brief(test));
    match tests.len() < TESTS_WORTH_THREADS {
        true => tests.iter().flat_map(trace).collect(),
        false => tests.par_iter().flat_map_iter(trace).collect(),
    }
}

fn for_each<T: Send>(files: usize, work: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
    match files < FILES_WORTH_THREADS {
        true => (0..files).map(work).collect(),
        false => (0..files).into_par_iter().map(work).collect(),
    }
}
