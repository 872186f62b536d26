//! Follows no more of the touched tests than their verdicts need.

use rustc_hash::FxHashSet;

use super::changes::{for_each, map_indices};
use super::losses::{Losses, may_be_weaker, namesakes};
use super::model::TracedTest;
use super::suites::DeclaredTest;
use super::table::Meaning;
use super::touched::{TestPair, TouchedTests};
use super::trace::{Library, TraceExtent};
use super::words::{Glossary, TestWords, compare_titles, note_gaps};
use crate::sides::Sides;

/// With fewer tests, threads cost more than they save.
const TESTS_WORTH_THREADS: usize = 4;

/// So many further users of a helper that became weaker make the point.
const MOST_USERS: usize = 16;

/// With more, only those are followed whose words leave a doubt that they can fail.
const FEW_NEW_TESTS: usize = 10;

pub struct TracedFile {
    pub tests: Sides<Vec<TracedTest>>,
    /// Some users of its changed helpers were not followed.
    pub is_sample: bool,
}

/// A test that is new, or whose edit weakens nothing.
struct Candidate<'m, 'a> {
    file: usize,
    old: Option<&'m DeclaredTest<'a>>,
    new: &'m DeclaredTest<'a>,
}

/// Most changes only add tests. All of a new test matters only if it may have taken over from an old one.
pub fn trace_tests<'m, 'a>(
    libraries: &Sides<Library<'m, 'a>>,
    touched: &[TouchedTests<'m, 'a>],
    is_code_changed: bool,
    is_broad: bool,
) -> Vec<TracedFile> {
    let first =
        for_each(touched.len(), |file| trace_old(libraries, file, &touched[file], is_broad));
    let (mut files, candidates): (Vec<_>, Vec<_>) = first.into_iter().unzip();
    let candidates = Vec::from_iter(candidates.into_iter().flatten());
    let losses = Losses::of(files.iter().map(|it| &it.tests), is_code_changed);
    let (mut words, mut takers) = (Vec::new(), vec![false; candidates.len()]);
    let has_losses = !losses.is_empty();
    let needs_words =
        has_losses || !is_code_changed && files.iter().any(|it| !it.tests.before.is_empty());
    let glossaries = libraries.as_ref().map(|library| {
        let files = if needs_words { 0..touched.len() } else { 0..0 };
        Vec::from_iter(files.map(|file| library.module_of(file).map(|it| (it, Glossary::of(it)))))
    });
    let words_of = |glossary: &Option<(&'m _, Glossary<'m, 'a>)>, test: &DeclaredTest<'a>| {
        glossary.as_ref().map(|(module, it)| it.words_of(module, test)).unwrap_or_default()
    };
    if has_losses {
        words =
            each(&candidates, |it| (&*it.new.title, words_of(&glossaries.after[it.file], it.new)));
        takers = losses.takers(&words);
    }
    let wanted = candidates.iter().enumerate().filter(|(at, it)| takers[*at] || it.old.is_none());
    let are_many = candidates.iter().filter(|it| it.old.is_none()).count() > FEW_NEW_TESTS;
    let later = each(&Vec::from_iter(wanted), |&(at, &Candidate { file, old, new })| {
        let old = old.map(|old| libraries.before.trace_test(file, old, TraceExtent::Whole));
        let extent = match takers[at] {
            true => TraceExtent::Whole,
            false if are_many && checks_plainly(new) => TraceExtent::Marks,
            false => TraceExtent::FirstAssertion,
        };
        let mut new = libraries.after.trace_test(file, new, extent);
        let words = words.get(at).map(|(_, it)| TestWords::clone(it)).unwrap_or_default();
        new.iter_mut().for_each(|test| test.words = words.clone());
        (file, Sides::new(old.unwrap_or_default(), new))
    });
    for (file, traced) in files.iter_mut().enumerate().filter(|_| needs_words) {
        let modules = libraries.as_ref().map(|it| it.module_of(file));
        if let Ok(modules) = modules.try_map(|it| it.ok_or(())) {
            compare_titles(&mut traced.tests.before, modules);
        }
        let sides = traced.tests.as_mut().zip(modules).zip(glossaries.as_ref());
        for ((tests, module), glossaries) in sides {
            for family in tests.chunk_by_mut(|a, b| a.declaration == b.declaration) {
                let declared = module.map(|it| &it.tests[family[0].declaration]);
                let words = declared.map(|it| words_of(&glossaries[file], it)).unwrap_or_default();
                family.iter_mut().for_each(|test| test.words = words.clone());
            }
        }
    }
    for (file, traced) in later {
        files[file].tests.before.extend(traced.before);
        files[file].tests.after.extend(traced.after);
    }
    for (file, traced) in files.iter_mut().enumerate().filter(|_| has_losses) {
        if let Ok(modules) = libraries.as_ref().try_map(|it| it.module_of(file).ok_or(())) {
            note_gaps(&mut traced.tests, modules);
        }
    }
    files
}

/// Follows the old tests of a file, and the new ones that have their titles.
fn trace_old<'m, 'a>(
    libraries: &Sides<Library<'m, 'a>>,
    file: usize,
    touched: &TouchedTests<'m, 'a>,
    is_broad: bool,
) -> (TracedFile, Vec<Candidate<'m, 'a>>) {
    let Sides { before, after } = &touched.differing;
    let titles: FxHashSet<_> = before.iter().map(|test| &test.title).collect();
    let (kept, new): (Vec<_>, Vec<_>) = after.iter().partition(|test| titles.contains(&test.title));
    let trace = |tests: Sides<&[&DeclaredTest<'a>]>| {
        tests.zip(libraries.as_ref()).map(|(tests, library)| {
            let families = each(tests, |it| library.trace_test(file, it, TraceExtent::Whole));
            Vec::from_iter(families.into_iter().flatten())
        })
    };
    let mut tests = trace(Sides::new(before, &kept));
    let users = &touched.further_users;
    let is_weakened = |(old, new): (_, Option<_>)| {
        touched.is_sampled(old) && new.is_none_or(|new| may_be_weaker(old, new))
    };
    let is_sample = !users.is_empty() && (is_broad || !namesakes(&tests).any(is_weakened));
    if !is_sample {
        let (old, new): (Vec<_>, Vec<_>) =
            users.iter().take(MOST_USERS).map(|it| (it.before, it.after)).unzip();
        let more = trace(Sides::new(&old, &new));
        tests.as_mut().zip(more).into_iter().for_each(|(all, more)| all.extend(more));
    }
    let left = &users[if is_sample { 0 } else { users.len().min(MOST_USERS) }..];
    let edited = left.iter().filter(|it| it.before.function.digest != it.after.function.digest);
    let intact = touched.intact.iter().chain(edited);
    let intact =
        intact.map(|it: &TestPair| Candidate { file, old: Some(it.before), new: it.after });
    let new = new.into_iter().map(|new| Candidate { file, old: None, new });
    (TracedFile { tests, is_sample }, new.chain(intact).collect())
}

/// Whether a test spells several assertions, and nothing that skips or catches.
fn checks_plainly(test: &DeclaredTest) -> bool {
    use Meaning::*;
    test.function.routine().is_some_and(|body| {
        let meanings = body.body_tokens.clone().map(|at| body.tokens.meanings(at));
        meanings.filter(|it| it.has_any(&[Assert, Subject, Fail])).nth(1).is_some()
            && !body.meanings().has_any(&[Skip, SkipIf, SkipUnless, ExpectsFailure, Catch, Swallow])
    })
}

fn each<T: Sync, U: Send>(tests: &[T], work: impl Fn(&T) -> U + Sync + Send) -> Vec<U> {
    map_indices(tests.len(), TESTS_WORTH_THREADS, |at| work(&tests[at]))
}
