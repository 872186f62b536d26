//! Traces the touched tests of all changed files, on both sides.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::edits::Edits;
use super::helper_changes::{
    changed_definitions, checks_that_use, has_influence, idle_hooks, is_intact,
};
use super::model::{TestKey, TracedTest};
use super::paths::{is_named_for_tests, stem};
use super::rounds::trace_tests;
use super::suites::TestModule;
use super::syntax::ExprRef;
use super::touched::{ChangedNames, ModulePair, OwnEdits, TouchedTests};
use super::trace::Library;
use super::{TestSource, key_of};
use crate::sides::Sides;

/// With fewer files, threads cost more than they save.
const FILES_WORTH_THREADS: usize = 2;

/// With more tests and helpers edited, a change is broad, and fewer tests are followed.
const EDITS_OF_A_NARROW_CHANGE: usize = 10;

/// Each changed file is searched for the names of so many others.
const MOST_SEARCHED: usize = 16;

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
    let mut modules = for_each(sources.len(), |file| sources[file].modules());
    link_heirs(sources, &mut modules);
    let pairs: Vec<_> = modules.iter().map(|sides| sides.as_ref().map(Option::as_ref)).collect();
    let paths: Vec<_> = sources.iter().map(|source| source.path()).collect();
    let libraries = Sides::new(
        Library::new(&paths, pairs.iter().map(|pair| pair.before).collect()),
        Library::new(&paths, pairs.iter().map(|pair| pair.after).collect()),
    );
    let files = TestFiles { sources, pairs: &pairs, libraries, is_code_changed };
    let edited = for_each(sources.len(), |file| {
        (files.changed_helpers(file), OwnEdits::of(pairs[file], files.edits(file)))
    });
    let (helpers, own_edits): (Vec<_>, Vec<_>) = edited.into_iter().unzip();
    let kept =
        Vec::from_iter(helpers.iter().zip(&pairs).map(|(names, &it)| on_both_sides(names, it)));
    let count = kept.iter().map(Vec::len).chain(own_edits.iter().map(OwnEdits::count));
    let is_broad = count.sum::<usize>() > EDITS_OF_A_NARROW_CHANGE;
    let touched = files.touched(&helpers, &own_edits, is_broad);
    let traced = trace_tests(&files.libraries, &touched, is_code_changed, is_broad);
    // A sample may miss the branch of a helper that changed, so the helper is followed by itself.
    let whole = traced.iter().filter(|it| !it.is_sample && !is_broad);
    let all = whole.flat_map(|it| it.tests.before.iter().chain(&it.tests.after));
    let reached: FxHashSet<TestKey> =
        all.filter(|it| !it.is_partial).flat_map(|it| &it.helpers).copied().collect();
    let changes = traced.into_iter().zip(kept).enumerate();
    let changes = changes.map(|(file, (it, names))| files.change(file, it.tests, &names, &reached));
    let changes = changes.collect();
    if modules.len() >= FILES_WORTH_THREADS {
        modules.into_par_iter().for_each(drop);
    }
    changes
}

/// A runner passes over `tests/checks.py`, and still runs the tests that `test_cart.py` inherits from it.
fn link_heirs(sources: &[&TestSource], modules: &mut [Sides<Option<TestModule>>]) {
    let (mut bases, mut passed_over) = (FxHashSet::default(), Vec::new());
    for (source, sides) in sources.iter().zip(modules) {
        for module in [&mut sides.before, &mut sides.after].into_iter().flatten() {
            let table = module.tokens.table;
            match table.needs_file_name && !is_named_for_tests(table, source.path()) {
                true => passed_over.push(module),
                false => bases.extend(&module.bases),
            }
        }
    }
    passed_over.into_iter().for_each(|module| module.take_heirs(&bases));
}

struct TestFiles<'m, 'a> {
    sources: &'m [&'m TestSource],
    pairs: &'m [ModulePair<'m, 'a>],
    libraries: Sides<Library<'m, 'a>>,
    is_code_changed: bool,
}

impl<'m, 'a> TestFiles<'m, 'a> {
    fn edits(&self, file: usize) -> Option<Edits<'m, 'a>> {
        let modules = self.pairs[file].try_map(|it| it.ok_or(())).ok()?;
        Some(Edits { modules, is_code_changed: self.is_code_changed })
    }

    fn changed_helpers(&self, file: usize) -> ChangedNames<'m> {
        // No test that stayed as it was can have used what a new file defines.
        let modules = self.pairs[file];
        let mut names = modules.before.map(|_| changed_definitions(modules)).unwrap_or_default();
        names.retain(|name| self.edits(file).is_none_or(|edits| !is_intact(&edits, name)));
        names.retain(|name| !self.is_code_changed || has_influence(&self.libraries, file, name));
        if let Some(module) = modules.after.filter(|_| self.is_shared(file)) {
            names.extend(checks_that_use(module, &names));
        }
        names
    }

    fn is_shared(&self, file: usize) -> bool {
        self.sources[file].is_for_tests
            && self.pairs[file].into_iter().flatten().all(|it| it.tests.is_empty())
    }

    /// The functions of the new shared files that a file now names. One may stand in for the real one.
    fn newly_imported(&self, file: usize) -> impl Iterator<Item = &'m str> {
        let is_new = |&it: &usize| self.pairs[it].before.is_none() && self.is_shared(it);
        let is_imported = move |&it: &usize| {
            let name = stem(self.sources[it].path()).as_bytes();
            let names = |it: &TestModule| memchr::memmem::find(it.tokens.bytes(), name).is_some();
            self.pairs[file].map(|it| it.is_some_and(names)) == Sides::new(false, true)
        };
        let searched = self.pairs.len().min(MOST_SEARCHED);
        let modules =
            (0..searched).filter(is_new).filter(is_imported).filter_map(|it| self.pairs[it].after);
        let definitions = modules.flat_map(|module| &module.definitions);
        let is_function = |(_, node): &(usize, ExprRef)| node.routine().is_some();
        definitions.filter(move |(_, nodes)| nodes.iter().any(is_function)).map(|(name, _)| &**name)
    }

    /// In a broad change, a helper that only asserts is judged by itself, and touches no test.
    fn touched(
        &self,
        helpers: &[ChangedNames<'m>],
        own_edits: &[OwnEdits<'m, 'a>],
        is_broad: bool,
    ) -> Vec<TouchedTests<'m, 'a>> {
        let with_users = |file: usize| {
            let module = self.pairs[file].after;
            let only_asserts = move |name: &&str| {
                let nodes = module.and_then(|it| it.definitions.get(*name));
                matches!(nodes.map(Vec::as_slice), Some([(_, node)]) if node.reports_failure() && !node.may_disable())
            };
            helpers[file].iter().copied().filter(move |name| !(is_broad && only_asserts(name)))
        };
        let mut shared = ChangedNames::default();
        for file in (0..self.pairs.len()).filter(|&file| self.is_shared(file)) {
            let old = self.pairs[file].before;
            let was_there = |name: &&str| old.is_some_and(|it| it.definitions.contains_key(*name));
            shared.extend(with_users(file).filter(was_there));
        }
        for_each(self.pairs.len(), |file| match self.edits(file) {
            Some(edits) => {
                let names = with_users(file).chain(shared.iter().copied());
                let names = names.chain(self.newly_imported(file)).collect();
                own_edits[file].with_users(
                    &edits,
                    names,
                    &idle_hooks(&self.libraries, file, &edits),
                )
            }
            None => own_edits[file].alone(),
        })
    }

    /// Adds to the tests of a file those of its changed `helpers` that no test has `reached`.
    fn change(
        &self,
        file: usize,
        mut touched: Sides<Vec<TracedTest>>,
        helpers: &[&str],
        reached: &FxHashSet<TestKey>,
    ) -> TestChange {
        let (libraries, is_shared) = (self.libraries.as_ref(), self.is_shared(file));
        let unreached = helpers.iter().filter(|name| !reached.contains(&key_of(name)));
        let traced = unreached
            .filter_map(|name| libraries.try_map(|it| it.trace_helper(file, name).ok_or(())).ok());
        for sides in traced.chain(is_shared.then(|| libraries.map(|it| it.trace_hooks(file)))) {
            touched.before.push(sides.before);
            touched.after.push(sides.after);
        }
        let other_code = self.pairs[file].map(|module| module.map_or(0, |it| it.other_code));
        TestChange {
            touched,
            shared_names: helpers.iter().filter(|_| is_shared).map(|&it| it.to_owned()).collect(),
            changes_other_code: other_code.before != other_code.after,
        }
    }
}

/// In order.
fn on_both_sides<'m>(names: &ChangedNames<'m>, modules: ModulePair) -> Vec<&'m str> {
    let has = |name: &str| {
        modules.into_iter().all(|it| it.is_some_and(|it| it.definitions.contains_key(name)))
    };
    let mut names =
        Vec::from_iter(names.iter().copied().filter(|name| !name.is_empty() && has(name)));
    names.sort_unstable();
    names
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
