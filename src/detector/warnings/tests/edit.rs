//! One test that stays: what became of its assertions, and how plain its edit is.
//!
//! The tracer misreads some code, and most edits are honest. So the larger an edit is, the less is
//! inferred from it.

use rustc_hash::FxHashSet;

use super::judge::Judge;
use super::ledger::{Assertions, Ledger, MOST_CANDIDATES, can_fail, live};
use crate::scanner::testing::{Assertion, Hindrance, TestKey, TestStep, TracedTest, key_of};
use crate::sides::Sides;

/// With more new names than this, an edit is no plain one.
pub const NAMES_OF_A_PLAIN_EDIT: usize = 2;
/// With more than this, the test or its helper was written anew.
pub const NAMES_OF_A_SMALL_EDIT: usize = 12;

pub struct TestEdit<'t> {
    pub pair: Sides<&'t TracedTest>,
    pub ledger: Ledger<'t>,
    pub is_code_same: bool,
    /// It is one of many edits in its file, as in a move to another framework.
    pub is_among_many: bool,
    /// The assertions that can fail, and whose code and meaning the test did not have.
    pub fresh: Assertions<'t>,
    pub called: Sides<FxHashSet<TestKey>>,
    pub values: Sides<FxHashSet<TestKey>>,
    /// How many words only that side spells, its values aside.
    pub own_names: Sides<usize>,
    /// It calls a function that it did not call before, and that nobody read.
    pub has_new_step: bool,
    /// The test code now defines or overrides a function that it used to import.
    pub replaces_subject: bool,
}

impl<'t> TestEdit<'t> {
    /// `open` has the assertions that only one side has.
    pub fn new(
        pair: Sides<&'t TracedTest>,
        mut open: Sides<Assertions<'t>>,
        judge: &Judge,
    ) -> Self {
        let Sides { before: old, after: new } = pair;
        let mut producers = open.before.iter().filter_map(|it| {
            it.operands.first()?.producer.filter(|name| !it.contents.members.contains(name))
        });
        let is_overridden = |lost: &&Assertion| {
            new.overrides.iter().any(|own @ [base, method]| {
                lost.operands.first().is_some_and(|it| it.producer == Some(*method))
                    && lost.contents.calls.contains(base)
                    && !old.overrides.contains(own)
            })
        };
        let replaces_subject = open.before.iter().take(MOST_CANDIDATES).any(is_overridden)
            || producers.any(|it| new.helpers.contains(&it) && !old.helpers.contains(&it));
        // The function may have moved to the tests.
        let replaces_subject = replaces_subject && !judge.lost_code.is_used_by(old.contents());
        // An assertion that one row does not reach still runs for the others.
        let running: FxHashSet<_> = live(new).map(|it| it.written).collect();
        open.after.retain(|it| {
            it.hindrance != Some(Hindrance::Unreachable) || !running.contains(&it.written)
        });
        let known: FxHashSet<_> =
            old.assertions.iter().flat_map(|it| [it.written, it.meaning]).collect();
        let is_fresh = |it: &&Assertion| {
            can_fail(it) && !known.contains(&it.written) && !known.contains(&it.meaning)
        };
        let called = pair
            .map(|test| FxHashSet::from_iter(test.contents().flat_map(|it| &it.calls).copied()));
        let is_new =
            |it: &TestStep| it.contents.calls.first().is_some_and(|it| !called.before.contains(it));
        let values = pair
            .map(|test| FxHashSet::from_iter(test.contents().flat_map(|it| &it.values).copied()));
        let own_names =
            pair.zip(pair.swapped()).zip(values.as_ref()).map(|((own, other), values)| {
                // A title or a blank names nothing that the test uses.
                let idle = [key_of(&own.title), key_of("_")];
                let words = own.words.difference(&other.words);
                words.filter(|it| !values.contains(it) && !idle.contains(it)).count()
            });
        let mut edit = Self {
            own_names,
            has_new_step: own_steps(new).any(is_new),
            pair,
            fresh: open.after.iter().copied().filter(is_fresh).collect(),
            ledger: Ledger::new(open, &judge.gains),
            is_code_same: judge.is_code_same,
            is_among_many: judge.is_among_many(new) || old.file != new.file,
            called,
            values,
            replaces_subject,
        };
        edit.excuse_losses(judge);
        edit.excuse_replacements(&judge.gains);
        edit
    }
}

/// The calls that may do something, and that are no part of an assertion.
pub fn own_steps(test: &TracedTest) -> impl Iterator<Item = &TestStep> {
    let checking_lines: FxHashSet<_> = test.assertions.iter().map(|it| it.line).collect();
    test.steps.iter().filter(move |it| !it.is_inert && !checking_lines.contains(&it.line))
}

pub fn sites(assertions: &[&Assertion]) -> usize {
    assertions.iter().map(|it| it.site).collect::<FxHashSet<_>>().len()
}

pub fn cases(test: &TracedTest) -> usize {
    live(test).map(|it| it.case).collect::<FxHashSet<_>>().len()
}
