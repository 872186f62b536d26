//! The tests that came or grew, and whether they took over what another one lost.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::edit::cases;
use super::ledger::{can_fail, live};
use super::pairing::TestPairs;
use crate::scanner::testing::{
    Assertion, Contents, Relation, Repetition, SkipState, TestKey, TestRole, TracedTest, WordIndex,
    title_words,
};

/// Of so many names or values, a rewritten test may lack one.
const WORDS_FOR_A_GAP: usize = 4;
/// The same for its values, if no other source changed.
const VALUES_FOR_A_GAP: usize = 8;
/// The same for its names, if its values tell it from others.
const NAMES_FOR_A_GAP: usize = 3;
pub const MOST_SUCCESSORS: usize = 8;

pub struct Successors<'t> {
    pub tests: Vec<&'t TracedTest>,
    /// The meanings that they assert only in vain, as for a row that is skipped.
    idle: FxHashSet<TestKey>,
    /// What the touched tests asserted before.
    old_meanings: FxHashSet<TestKey>,
    index: OnceCell<WordIndex>,
    is_code_same: bool,
}

impl<'t> Successors<'t> {
    pub fn new(tests: &TestPairs<'t>, is_code_same: bool) -> Self {
        let has_grown = |old: &TracedTest, new: &TracedTest| {
            live(new).count() > live(old).count() || old.title != new.title
        };
        let grown = tests.pairs.iter().filter(|it| has_grown(it.before, it.after));
        let new = grown.map(|it| it.after).chain(tests.single.after.iter().copied());
        let old = tests.pairs.iter().map(|it| it.before).chain(tests.single.before.iter().copied());
        let old_meanings = old.flat_map(live).map(|it| it.meaning).collect();
        let tests = Vec::from_iter(new.filter(|it| may_take_over(it)));
        let (live, idle): (Vec<_>, Vec<_>) =
            tests.iter().flat_map(|it| &it.assertions).partition(|it| can_fail(it));
        let [live, idle] =
            [live, idle].map(|all| FxHashSet::from_iter(all.iter().map(|it| it.meaning)));
        Self { tests, old_meanings, idle: &idle - &live, index: OnceCell::new(), is_code_same }
    }

    pub fn index(&self) -> &WordIndex {
        self.index.get_or_init(|| WordIndex::new(self.tests.iter().map(|it| it.words.iter())))
    }

    /// Whether each of its checks is an old one as it was. A further row that it spells does not run.
    pub fn is_accounted_for(&self, test: &TracedTest) -> bool {
        let is_old_row = |it: &Assertion| {
            it.repetition <= Repetition::Case && self.old_meanings.contains(&it.meaning)
        };
        !test.is_partial && live(test).next().is_some() && live(test).all(is_old_row)
    }

    /// Whether they spell nearly all the names and values of `lost`, as they do once a test has been
    /// rewritten, split or turned into rows. `heir` is what became of `old` itself.
    pub fn have_taken_over<'c>(
        &self,
        old: &TracedTest,
        heir: Option<&TracedTest>,
        lost: impl Iterator<Item = &'c Contents> + Clone,
    ) -> bool {
        if old.assertions.iter().any(|it| can_fail(it) && self.idle.contains(&it.meaning)) {
            return false;
        }
        let spelled = |keys: FxHashSet<TestKey>| {
            Vec::from_iter(keys.into_iter().filter(|key| old.words.contains(key)))
        };
        let mut values = spelled(lost.clone().flat_map(|it| &it.values).copied().collect());
        let calls: FxHashSet<_> = lost.clone().flat_map(|it| &it.calls).collect();
        let members = lost.clone().flat_map(|it| &it.members);
        let fields: FxHashSet<_> = members.filter(|it| !calls.contains(it)).collect();
        let has_many_values = heir.is_none() && values.len() > 2;
        let mut names = spelled(lost.flat_map(Contents::all_names).collect());
        // What the test still has is its set-up, which a part that was split off may do anew.
        let is_kept = |key: &TestKey| heir.is_some_and(|heir| heir.words.contains(key));
        if !values.iter().all(is_kept) {
            values.retain(|key| !is_kept(key));
        }
        let gaps = (
            values.len() / if self.is_code_same { VALUES_FOR_A_GAP } else { WORDS_FOR_A_GAP },
            names.len() / if values.is_empty() { WORDS_FOR_A_GAP } else { NAMES_FOR_A_GAP },
        );
        let index = self.index();
        if heir.is_none() && old.role == TestRole::Test && !self.is_code_same {
            let old_title = title_words(&old.title);
            // `test_key_with_spaces` gave way to `test_key_invalid`, and no other test is about a key.
            let takes_its_place = |new: &TracedTest| {
                let shared = title_words(&new.title).intersection(&old_title).count();
                shared > old.words_shared_with_stayer
                    && (shared == old_title.len() || shared > 1 && 2 * shared >= old_title.len())
                    && names.iter().filter(|key| !new.words.contains(key)).count() <= gaps.1
            };
            let nearest = index.richest_in(&[&values[..], &names].concat(), MOST_SUCCESSORS);
            if nearest.map(|at| self.tests[at]).any(takes_its_place) {
                return true;
            }
        }
        // Several tests together have a few small numbers by chance.
        for _ in 0..=(values.len() / WORDS_FOR_A_GAP).min(MOST_SUCCESSORS) {
            let best = index.richest_in(&[&values[..], &names].concat(), 2);
            let is_other = |it: &&TracedTest| {
                heir.is_none_or(|heir| !std::ptr::eq(heir, *it)) && !self.is_accounted_for(it)
            };
            let Some(successor) = best.map(|at| self.tests[at]).find(is_other) else { break };
            let met = self.is_code_same.then(|| values_of_rows(successor)).flatten();
            values.retain(|key| {
                !met.as_ref().map_or(successor.words.contains(key), |it| it.contains(key))
            });
            names.retain(|key| !successor.words.contains(key));
            // A row may give the fields of a record by their places.
            let is_row = has_many_values
                && values.is_empty()
                && cases(successor) > 1
                && names.iter().all(|it| fields.contains(it));
            if is_row || values.len() <= gaps.0 && names.len() <= gaps.1 {
                return true;
            }
        }
        false
    }
}

/// The values that a table's test meets, if all of it was read. It may spell those of further rows.
fn values_of_rows(test: &TracedTest) -> Option<FxHashSet<TestKey>> {
    let is_read = |it: &Assertion| {
        let has_rows_only = it.operands.iter().all(|it| it.is_constant || it.producer.is_some());
        it.repetition == Repetition::Case && it.relation == Relation::Equal && has_rows_only
    };
    let values = test.contents().flat_map(|it| &it.values).copied();
    (!test.is_partial && live(test).next().is_some() && live(test).all(is_read))
        .then(|| values.collect())
}

pub fn may_take_over(test: &TracedTest) -> bool {
    test.role < TestRole::Helper && !test.is_empty && test.skip <= Some(SkipState::OnCondition)
}
