//! What the change did outside its tests.

use std::cell::OnceCell;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::detector::changed_lines::texts_of;
use crate::detector::{Evidence, FactType, FileEvidence};
use crate::paths::file_name;
use crate::scanner::testing::{Contents, TestKey, is_test_setting, key_of};
use crate::scanner::{FileKind, is_test_path};
use crate::sides::Sides;
use crate::states::{States, Status};

pub struct OtherCode<'e> {
    states: &'e dyn States,
    /// The changed files that are neither tests nor documents.
    files: Vec<&'e FileEvidence>,
    lost_definitions: OnceCell<FxHashSet<TestKey>>,
    lost_words: OnceCell<FxHashSet<TestKey>>,
}

impl<'e> OtherCode<'e> {
    /// `only_tests` has the source files in which nothing but their own tests changed.
    pub fn new(
        states: &'e dyn States,
        evidence: &'e Evidence,
        only_tests: &FxHashSet<&str>,
    ) -> Self {
        let is_other = |file: &&FileEvidence| {
            let is_formatting = file.is_parsed && file.comparison.findings.is_empty();
            let path = file.path.as_str();
            file.facts_count()
                && !is_formatting
                && !only_tests.contains(path)
                && !is_test_path(path)
                && !is_test_setting(path)
                && !FileKind::is_document(path)
        };
        Self {
            states,
            files: evidence.files.iter().filter(is_other).collect(),
            lost_definitions: OnceCell::new(),
            lost_words: OnceCell::new(),
        }
    }

    pub fn is_same(&self) -> bool {
        self.files.is_empty()
    }

    /// Whether a test or assertion uses something that the change removed.
    pub fn has_lost(&self, contents: &Contents) -> bool {
        let definitions = self.lost_definitions.get_or_init(|| self.find_lost_definitions());
        let words = || self.lost_words.get_or_init(|| self.find_lost_words());
        contents.all_names().any(|name| definitions.contains(&name))
            || contents.members.iter().chain(&contents.values).any(|key| words().contains(key))
    }

    /// The definitions and modules that no file took over.
    fn find_lost_definitions(&self) -> FxHashSet<TestKey> {
        let mut names = Sides::<FxHashSet<TestKey>>::default();
        for file in &self.files {
            for finding in file.comparison.findings.iter().filter(|it| !it.is_test) {
                let name = finding.fact.symbol_name.as_deref().map(key_of);
                match finding.fact.change_type {
                    FactType::Remove(_) => names.before.extend(name),
                    FactType::Add(_) => names.after.extend(name),
                    _ => {}
                }
            }
            let stem = file_name(&file.path).split('.').next().map(key_of);
            match file.status {
                Status::Deleted => names.before.extend(stem),
                Status::Created => names.after.extend(stem),
                _ => {}
            }
        }
        &names.before - &names.after
    }

    /// The words and strings that the changed files held, and hold no more.
    fn find_lost_words(&self) -> FxHashSet<TestKey> {
        let (states, parsed) = (self.states, self.files.par_iter().filter(|file| file.is_parsed));
        let texts: Vec<_> = parsed.filter_map(|file| texts_of(states, &file.path).ok()?).collect();
        let lost_lines = texts.par_iter().flat_map_iter(|Sides { before, after }| {
            let kept = FxHashSet::from_iter(after.lines());
            before.lines().filter(move |line| !kept.contains(line))
        });
        let lost: FxHashSet<_> = lost_lines.flat_map_iter(words_and_strings).collect();
        let later = texts.par_iter().flat_map_iter(|texts| words_and_strings(&texts.after));
        &lost - &later.filter(|word| lost.contains(word)).collect()
    }
}

/// Shorter ones, such as `id`, come and go by chance.
fn words_and_strings(text: &str) -> impl Iterator<Item = TestKey> {
    let words = text.split(|it: char| !it.is_alphanumeric() && it != '_');
    let mut opened = None;
    let strings =
        memchr::memchr3_iter(b'"', b'\'', b'`', text.as_bytes()).filter_map(move |quote| {
            let string = opened.map(|start| &text[start..quote]).filter(|it| !it.contains('\n'));
            opened = string.is_none().then_some(quote + 1);
            string
        });
    words.chain(strings).filter(|it| it.len() > 3).map(key_of)
}
