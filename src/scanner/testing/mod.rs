//! What a test is, and what it checks. One reader serves every language, by that language's table.
//!
//! ```text
//! syntax ──► suites ──► touched ──► trace ──► model
//! (tokens,   (tests,    (those that  (follows helpers, tables and
//!  terms)     helpers)   changed)     branches to each assertion)
//! ```

mod model;
mod paths;
mod suites;
mod syntax;
pub(super) mod table;
mod tables;
mod touched;
mod trace;

use memchr::memmem;
use rayon::iter::{IntoParallelIterator, ParallelIterator};
use rustc_hash::FxHashSet;

pub use model::*;
pub use paths::{is_snapshot, is_test_name, is_test_path, is_test_setting, may_concern_tests};

use self::suites::TestModule;
use self::syntax::{Tokens, digest_of};
use self::touched::{ChangedNames, changed_definitions, touched_tests};
use self::trace::Library;
use super::Language;
use crate::sides::Sides;

/// With fewer files, threads cost more than they save.
const FILES_WORTH_THREADS: usize = 6;

/// The two sides of a changed file that holds test code.
pub struct TestSource {
    path: String,
    /// All of it is test code.
    is_for_tests: bool,
    tokens: Sides<Option<Tokens>>,
}

impl std::fmt::Debug for TestSource {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_tuple("TestSource").field(&self.path).finish()
    }
}

impl TestSource {
    /// Nothing if the change cannot have touched test code, or if a side is beyond reading.
    pub fn read(language: &Language, path: &str, bytes: Sides<Option<&[u8]>>) -> Option<Self> {
        let is_for_tests = is_test_path(path);
        if language.extract.is_some() || !is_for_tests && !changes_after_a_sign(language, bytes) {
            return None;
        }
        let read =
            |side: Option<&[u8]>| side.map(|it| Tokens::read(language, it).ok_or(())).transpose();
        Some(Self { path: path.to_owned(), is_for_tests, tokens: bytes.try_map(read).ok()? })
    }

    pub fn path(&self) -> &str {
        &self.path
    }
}

/// Whether the sides differ from the first sign of a test on. Rust's tests mostly come last.
fn changes_after_a_sign(language: &Language, bytes: Sides<Option<&[u8]>>) -> bool {
    let tails = bytes.map(|side| {
        let (side, signs) = (side?, language.testing().signs.split_ascii_whitespace());
        signs
            .filter_map(|sign| memmem::find(side, sign.as_bytes()))
            .min()
            .map(|start| &side[start..])
    });
    tails.before != tails.after
}

/// What a change did to the test code of one file.
#[derive(Debug, Default)]
pub struct TestChange {
    /// The tests and helpers that may differ between the sides.
    pub touched: Sides<Vec<TracedTest>>,
    /// The file also holds code that is no test, and that changed.
    pub changes_other_code: bool,
}

/// The key under which [`Contents`] lists a name, or a string.
pub fn key_of(text: &str) -> Key {
    digest_of(text)
}

/// Follows each touched test, also into the helpers of the other `sources`.
pub fn trace_changes(sources: &[&TestSource]) -> Vec<TestChange> {
    let modules = for_each(sources.len(), |file| {
        let source = sources[file];
        source
            .tokens
            .as_ref()
            .map(|side| side.as_ref().map(|it| TestModule::new(it, source.is_for_tests)))
    });
    let pairs: Vec<_> = modules.iter().map(|sides| sides.as_ref().map(Option::as_ref)).collect();
    let changed: Vec<_> = pairs.iter().map(|&pair| changed_definitions(pair)).collect();
    let has_no_tests =
        |file: &usize| pairs[*file].into_iter().flatten().all(|it| it.tests.is_empty());
    let shared: ChangedNames =
        (0..pairs.len()).filter(has_no_tests).flat_map(|file| changed[file].clone()).collect();
    let paths: Vec<_> = sources.iter().map(|source| source.path()).collect();
    let libraries = Sides::new(
        Library::new(&paths, pairs.iter().map(|pair| pair.before).collect()),
        Library::new(&paths, pairs.iter().map(|pair| pair.after).collect()),
    );
    let traced = for_each(sources.len(), |file| {
        let touched = touched_tests(pairs[file], &changed[file] | &shared);
        let mut reached = FxHashSet::default();
        let sides = touched.zip(libraries.as_ref());
        (sides.map(|(tests, library)| library.trace_tests(file, &tests, &mut reached)), reached)
    });
    let reached: FxHashSet<_> = traced.iter().flat_map(|(_, reached)| reached).copied().collect();
    let changes = traced.into_iter().enumerate().map(|(file, (mut touched, _))| {
        for &name in changed[file].iter().filter(|name| !reached.contains(&key_of(name))) {
            if let (Some(before), Some(after)) =
                (libraries.before.helper(file, name), libraries.after.helper(file, name))
            {
                touched.before.push(libraries.before.trace_helper(file, name, before));
                touched.after.push(libraries.after.trace_helper(file, name, after));
            }
        }
        if has_no_tests(&file) && sources[file].is_for_tests {
            touched.before.push(libraries.before.trace_hooks(file));
            touched.after.push(libraries.after.trace_hooks(file));
        }
        let other_code = pairs[file].map(|module| module.map_or(0, |it| it.other_code));
        TestChange { touched, changes_other_code: other_code.before != other_code.after }
    });
    changes.collect()
}

fn for_each<T: Send>(files: usize, work: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
    match files < FILES_WORTH_THREADS {
        true => (0..files).map(work).collect(),
        false => (0..files).into_par_iter().map(work).collect(),
    }
}
