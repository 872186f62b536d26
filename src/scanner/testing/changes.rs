//! Traces the touched tests of all changed files, on both sides.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::edits::Edits;
use super::model::{TestKey, TracedTest};
use super::rounds::trace_tests;
use super::touched::{
    ChangedNames, ModulePair, TouchedTests, changed_definitions, has_influence, idle_hooks,
    is_intact, touched_tests,
};
use super::trace::Library;
use super::{TestSource, key_of};
use crate::sides::Sides;

/// With fewer files, threads cost more than they save.
const FILES_WORTH_THREADS: usize = 2;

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
    let edits = |file: usize| {
        Some(Edits { modules: pairs[file].try_map(|it| it.ok_or(())).ok()?, is_code_changed })
    };
    let changed = for_each(sources.len(), |file| {
        // No test that stayed as it was can have used what a new file defines.
        let mut names =
            pairs[file].before.map(|_| changed_definitions(pairs[file])).unwrap_or_default();
        names.retain(|name| edits(file).is_none_or(|edits| !is_intact(&edits, name)));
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
    let touched = for_each(sources.len(), |file| match edits(file) {
        Some(edits) => {
            touched_tests(&edits, &changed[file] | &shared, &idle_hooks(&libraries, file, &edits))
        }
        None => TouchedTests::all(pairs[file]),
    });
    let traced = trace_tests(&libraries, &touched, is_code_changed);
    // A sample may miss the branch of a helper that changed, so the helper is followed by itself.
    let whole = traced.iter().filter(|it| !it.is_sample);
    let all = whole.flat_map(|it| it.tests.before.iter().chain(&it.tests.after));
    let reached: FxHashSet<TestKey> =
        all.filter(|it| !it.is_partial).flat_map(|it| &it.helpers).copied().collect();
    let changes = traced.into_iter().map(|it| it.tests).enumerate().map(|(file, mut touched)| {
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

pub(super) fn for_each<T: Send>(files: usize, work: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
    map_indices(files, FILES_WORTH_THREADS, work)
}

/// In parallel if there are at least `worth_threads`.
pub(super) fn map_indices<T: Send>(
    count: usize,
    worth_threads: usize,
    work: impl Fn(usize) -> T + Sync + Send,
) -> Vec<T> {
    match count < worth_threads {
        true => (0..count).map(work).collect(),
        false => (0..count).into_par_iter().map(work).collect(),
    }
}
