//! What old tests no longer check, and which new tests may check it in their place.

use rustc_hash::{FxHashMap, FxHashSet};

use super::key_of;
use super::model::{Contents, TestKey, TracedTest};
use super::suites::{DeclaredTest, TestModule};
use super::syntax::{Expr, ExprKind};
use super::table::Meaning;
use crate::sides::Sides;

/// With more of them, following each new test costs less than the search.
const MOST_LOSSES: usize = 512;

#[derive(Default)]
pub struct Losses<'t> {
    /// The files that lost anything.
    files: FxHashSet<usize>,
    /// Those of the tests that went.
    titles: FxHashSet<&'t str>,
    contents: Vec<&'t Contents>,
}

impl<'t> Losses<'t> {
    /// From the old tests of each file, and the new ones that have their titles.
    pub fn of(files: impl Iterator<Item = &'t Sides<Vec<TracedTest>>>) -> Self {
        let mut losses = Self::default();
        for (file, Sides { before, after }) in files.enumerate() {
            let mut titles = FxHashMap::<&str, usize>::default();
            after.iter().for_each(|new| *titles.entry(&new.title).or_default() += 1);
            let assertions =
                after.iter().flat_map(|new| new.assertions.iter().map(move |it| (new, it)));
            let kept = FxHashSet::from_iter(assertions.map(|(new, it)| (&new.title, it.meaning)));
            for old in before {
                let count = losses.contents.len();
                let lost =
                    old.assertions.iter().filter(|it| !kept.contains(&(&old.title, it.meaning)));
                losses.contents.extend(lost.map(|it| &it.contents));
                let namesakes = titles.get_mut(old.title.as_str()).filter(|count| **count > 0);
                let is_gone = namesakes.map(|count| *count -= 1).is_none();
                if is_gone {
                    losses.titles.insert(&old.title);
                    let steps = old.steps.iter().filter(|_| old.assertions.is_empty());
                    losses.contents.extend(steps.map(|step| &step.contents));
                }
                if is_gone || losses.contents.len() > count {
                    losses.files.insert(file);
                }
            }
        }
        losses
    }

    /// Tells the new tests of a file that may have taken over: any in a file with a loss, and elsewhere
    /// those that have the title of a test that went, or the words of a lost assertion.
    pub fn takers_in(
        &self,
        file: usize,
        module: &TestModule,
    ) -> impl Fn(&DeclaredTest) -> bool + Sync + use<'_, 't> {
        let takes_all = self.files.contains(&file) || self.contents.len() > MOST_LOSSES;
        let mut around = FxHashSet::default();
        if !takes_all && !self.contents.is_empty() {
            let tests = FxHashSet::from_iter(module.tests.iter().map(|it| it.function.digest));
            let definitions = module.definitions.values().flatten().map(|(_, node)| node);
            let suites = module.suites.iter().flat_map(|it| it.prelude.iter().chain(&it.marks));
            for node in definitions.filter(|it| !tests.contains(&it.digest)).chain(suites) {
                add_keys(node, &mut around);
            }
        }
        move |test| {
            let has_words = || {
                let mut own = FxHashSet::default();
                test.marks.iter().chain([&test.function]).for_each(|it| add_keys(it, &mut own));
                let has = |key: TestKey| own.contains(&key) || around.contains(&key);
                // A table in another file has the values of a lost assertion.
                let has_table = test.marks.iter().any(|it| it.holds(|it| it.means(Meaning::Table)));
                self.contents.iter().any(|lost| {
                    lost.all_names().all(has)
                        && (has_table
                            || lost.values.is_empty()
                            || lost.values.iter().any(|&it| has(it)))
                })
            };
            takes_all
                || self.titles.contains(test.title.as_str())
                || !self.contents.is_empty() && has_words()
        }
    }
}

fn add_keys(node: &Expr, keys: &mut FxHashSet<TestKey>) {
    node.walk(&mut |term| {
        keys.insert(if matches!(term.form, ExprKind::Number(_)) {
            term.digest
        } else {
            key_of(&term.text)
        });
        keys.extend(term.routine().into_iter().flat_map(|routine| routine.keys()));
        true
    });
}
