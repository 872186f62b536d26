//! Accounts for each assertion that a test had: it is still there, it went elsewhere, another took
//! its place, or it is lost.

use rustc_hash::{FxHashMap, FxHashSet};

use super::restating::{covers, may_have_row, may_restate, picks_items};
use super::strength::{has_same_subject, holds_all, is_within};
use crate::detector::warnings::moves::cancel;
use crate::scanner::testing::{
    Assertion, Contents, Hindrance, Relation, Repetition, TestKey, TestStep, TracedTest,
};
use crate::sides::Sides;

/// The most assertions that one assertion is compared with.
pub const MOST_CANDIDATES: usize = 64;

pub type Assertions<'t> = Vec<&'t Assertion>;

pub fn can_fail(assertion: &Assertion) -> bool {
    assertion.hindrance < Some(Hindrance::Mocked)
}

pub fn live(test: &TracedTest) -> impl Iterator<Item = &Assertion> {
    test.assertions.iter().filter(|it| can_fail(it))
}

/// The assertions that only one side of a test has.
pub fn differences<'t>(tests: Sides<Option<&'t TracedTest>>) -> Sides<Assertions<'t>> {
    let mut sides = tests.map(|test| test.iter().flat_map(|it| &it.assertions).collect::<Vec<_>>());
    cancel(&mut sides, |it| Some((it.meaning, it.hindrance)));
    cancel(&mut sides, |it| (!can_fail(it)).then_some(it.written));
    sides.before.retain(|it| can_fail(it) && !it.is_remote);
    sides
}

/// What the change brought to any test, and which may stand for what another test lost.
#[derive(Default)]
pub struct Gains<'t> {
    meanings: FxHashMap<TestKey, Option<Hindrance>>,
    by_content: FxHashMap<TestKey, Assertions<'t>>,
    /// Those that run for rows which nobody knows here.
    open_ended: Assertions<'t>,
    /// Calls of functions that no test called before, and that nobody read.
    steps: Vec<&'t TestStep>,
    /// The assertions of new tests by their code. A test that was split may set each part up anew.
    in_new_tests: FxHashSet<(usize, TestKey)>,
    /// The functions that those assertions call.
    called_in_new_tests: FxHashSet<(usize, TestKey)>,
    /// The values of which new tests check a part.
    wholes: FxHashSet<TestKey>,
}

impl<'t> Gains<'t> {
    pub fn new(assertions: impl Iterator<Item = &'t Assertion>, steps: Vec<&'t TestStep>) -> Self {
        let mut gains = Self { steps, ..Self::default() };
        for assertion in assertions.filter(|it| can_fail(it)) {
            let least = gains.meanings.entry(assertion.meaning).or_insert(assertion.hindrance);
            *least = assertion.hindrance.min(*least);
            gains
                .open_ended
                .extend((assertion.repetition == Repetition::UnknownCases).then_some(assertion));
            for key in assertion.contents.all_keys().collect::<FxHashSet<_>>() {
                gains.by_content.entry(key).or_default().push(assertion);
            }
        }
        gains
    }

    pub fn with_new_tests(self, tests: &[&TracedTest]) -> Self {
        let written = tests.iter().flat_map(|test| live(test).map(|it| (test.file, it.written)));
        let operands = tests.iter().flat_map(|test| live(test)).flat_map(|it| &it.operands);
        let wholes = operands.flat_map(|it| &it.wholes).copied().collect();
        let calls = tests.iter().flat_map(|test| {
            live(test).flat_map(|it| &it.contents.calls).map(|&call| (test.file, call))
        });
        Self {
            in_new_tests: written.collect(),
            called_in_new_tests: calls.collect(),
            wholes,
            ..self
        }
    }

    pub fn has_new_tests(&self) -> bool {
        !self.in_new_tests.is_empty()
    }

    pub fn has_part_in_new_test(&self, lost: &Assertion) -> bool {
        lost.operands.first().is_some_and(|it| self.wholes.contains(&it.key))
    }

    pub fn is_in_new_test(&self, file: usize, lost: &Assertion) -> bool {
        lost.repetition == Repetition::Once && self.in_new_tests.contains(&(file, lost.written))
    }

    /// Whether new tests of its file check all that it called, with whatever values.
    pub fn may_be_in_new_test(&self, file: usize, lost: &Assertion) -> bool {
        let calls = &lost.contents.calls;
        lost.repetition == Repetition::Once
            && !calls.is_empty()
            && calls.iter().all(|&call| self.called_in_new_tests.contains(&(file, call)))
    }

    pub fn has(&self, lost: &Assertion) -> bool {
        self.meanings.get(&lost.meaning).is_some_and(|&hindrance| hindrance <= lost.hindrance)
    }

    /// Whether it now stands only for a row that a filter may drop.
    pub fn has_only_sifted(&self, lost: &Assertion) -> bool {
        lost.hindrance.is_none()
            && self.meanings.get(&lost.meaning) == Some(&Some(Hindrance::Sifted))
    }

    /// Whether a row of a table, a helper's call or the like has all that `lost` had.
    pub fn restates(&self, lost: &Assertion) -> bool {
        let lists = lost
            .contents
            .all_keys()
            .map(|key| self.by_content.get(&key).map_or(&[][..], Vec::as_slice));
        let mut candidates =
            lists.min_by_key(|it| it.len()).unwrap_or_default().iter().take(MOST_CANDIDATES);
        let mut steps = self.steps.iter().take(MOST_CANDIDATES);
        let is_whole = |new: &Assertion| {
            holds_all(&[&new.contents], &lost.contents) && !picks_items(lost, &[new], &[])
        };
        candidates.any(|new| may_restate(lost, new) && is_whole(new))
            || self
                .open_ended
                .iter()
                .take(MOST_CANDIDATES)
                .any(|new| may_restate(lost, new) && may_have_row(lost, new))
            || steps.any(|step| is_handed(lost, &step.contents))
    }
}

/// Whether code that nobody read was given the subject of `lost`, and so may check it.
fn is_handed(lost: &Assertion, given: &Contents) -> bool {
    let own = &lost.contents;
    let has_source =
        |keys: &[TestKey]| keys.iter().any(|key| given.all_names().any(|it| it == *key));
    let shares_value =
        own.values.is_empty() || own.values.iter().any(|it| given.values.contains(it));
    match own.calls.is_empty() {
        true => has_source(&own.names),
        false => {
            has_source(&own.calls) && (shares_value || given.values.is_empty())
                || !own.values.is_empty() && is_within(&own.values, &given.values)
        }
    }
}

/// What became of the assertions that a test no longer has as they were.
#[derive(Default)]
pub struct Ledger<'t> {
    pub replaced: Vec<Sides<&'t Assertion>>,
    pub lost: Assertions<'t>,
    /// Those that took the place of none.
    pub added: Assertions<'t>,
}

impl<'t> Ledger<'t> {
    pub fn new(mut open: Sides<Assertions<'t>>, gains: &Gains) -> Self {
        let mut ledger = Self::default();
        let all_gained = open.after.clone();
        let moved: Vec<_> =
            open.before.extract_if(.., |old| gains.has(old)).map(|it| it.meaning).collect();
        let moved = FxHashSet::from_iter(moved);
        open.after.retain(|new| !moved.contains(&new.meaning));
        ledger.pair_by(&mut open, |it| it.meaning);
        let computed = open
            .after
            .iter()
            .filter(|it| it.repetition == Repetition::UnknownCases && can_fail(it));
        let computed: FxHashSet<_> = computed.map(|it| it.written).collect();
        open.before
            .retain(|old| old.repetition != Repetition::Case || !computed.contains(&old.written));
        ledger.pair_by(&mut open, |it| it.written ^ it.contents.shape);
        ledger.pair_by(&mut open, |it| it.written);
        // One assertion may have become several, and several one.
        let mut restating = FxHashSet::default();
        open.before.retain(|old| {
            let candidates = open.after.iter().take(MOST_CANDIDATES);
            let near = candidates.filter(|new| may_restate(old, new) || covers(old, new));
            let near: Vec<_> = near.copied().collect();
            let whole = near.iter().find(|new| {
                holds_all(&[&new.contents], &old.contents) && !picks_items(old, &[new], &all_gained)
                    || covers(old, new)
                    || may_have_row(old, new)
                    || new.relation == Relation::Unknown
                        && old.relation != Relation::Unknown
                        && is_handed(old, &new.contents)
            });
            let parts: Vec<_> =
                near.iter().copied().filter(|new| has_same_subject(old, new)).collect();
            let contents: Vec<_> = parts.iter().map(|it| &it.contents).collect();
            let used = match whole {
                Some(&whole) => vec![whole],
                None if parts.len() > 1
                    && !picks_items(old, &parts, &all_gained)
                    && holds_all(&contents, &old.contents) =>
                {
                    parts
                }
                None => Vec::new(),
            };
            restating.extend(used.iter().map(|it| std::ptr::from_ref::<Assertion>(it)));
            used.is_empty()
        });
        open.after.retain(|&new| !restating.contains(&std::ptr::from_ref(new)));
        ledger.pair_if(&mut open, has_same_subject);
        open.before
            .retain(|old| !all_gained.iter().take(MOST_CANDIDATES).any(|new| covers(old, new)));
        let is_own = |old: &&Assertion| {
            all_gained.iter().take(MOST_CANDIDATES).any(|it| it.written == old.written)
        };
        open.before.retain(|old| is_own(old) || !gains.restates(old));
        ledger.pair_if(&mut open, |old, new| old.contents.shape == new.contents.shape);
        ledger.pair_if(&mut open, |_, _| true);
        (ledger.lost, ledger.added) = (open.before, open.after);
        ledger
    }

    fn pair_by(&mut self, open: &mut Sides<Assertions<'t>>, key: impl Fn(&Assertion) -> TestKey) {
        let mut waiting = FxHashMap::<TestKey, Assertions>::default();
        open.after.iter().rev().for_each(|&new| waiting.entry(key(new)).or_default().push(new));
        let mut taken = FxHashSet::default();
        open.before.retain(|&old| {
            let new = waiting.get_mut(&key(old)).and_then(Vec::pop);
            taken.extend(new.map(std::ptr::from_ref));
            self.replaced.extend(new.map(|new| Sides::new(old, new)));
            new.is_none()
        });
        open.after.retain(|&new| !taken.contains(&std::ptr::from_ref(new)));
    }

    fn pair_if(
        &mut self,
        open: &mut Sides<Assertions<'t>>,
        fits: impl Fn(&Assertion, &Assertion) -> bool,
    ) {
        open.before.retain(|&old| {
            let index = open.after.iter().take(MOST_CANDIDATES).position(|new| fits(old, new));
            self.replaced.extend(index.map(|index| Sides::new(old, open.after.remove(index))));
            index.is_none()
        });
    }
}
