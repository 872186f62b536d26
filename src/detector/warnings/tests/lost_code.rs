//! What the change removed from the code that its tests use.

use std::cell::OnceCell;

use aho_corasick::AhoCorasick;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::other_code::OtherCode;
use crate::detector::FactType;
use crate::detector::changed_lines::texts_of;
use crate::paths::file_name;
use crate::scanner::testing::{Contents, TestKey, TracedTest, key_of};
use crate::sides::Sides;
use crate::states::Status;
use crate::text::is_whole_name;

pub struct LostCode<'a> {
    other_code: &'a OtherCode<'a>,
    /// Only their words are looked for.
    old_tests: Vec<&'a TracedTest>,
    definitions: OnceCell<FxHashSet<TestKey>>,
    words: OnceCell<FxHashSet<TestKey>>,
}

impl<'a> LostCode<'a> {
    pub fn new(other_code: &'a OtherCode<'a>, old_tests: Vec<&'a TracedTest>) -> Self {
        Self { other_code, old_tests, definitions: OnceCell::new(), words: OnceCell::new() }
    }

    /// Whether a test or assertion uses something that the change removed.
    pub fn is_used_by<'c>(&self, mut all: impl Iterator<Item = &'c Contents> + Clone) -> bool {
        let definitions = self.definitions.get_or_init(|| self.find_definitions());
        let words = || self.words.get_or_init(|| self.find_words());
        all.clone().flat_map(Contents::all_keys).any(|key| definitions.contains(&key))
            || all.any(|it| members_and_values(it).any(|key| words().contains(key)))
    }

    /// The definitions and modules that no file took over.
    fn find_definitions(&self) -> FxHashSet<TestKey> {
        let mut names = Sides::<FxHashSet<TestKey>>::default();
        for file in &self.other_code.files {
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
    fn find_words(&self) -> FxHashSet<TestKey> {
        let OtherCode { states, files } = self.other_code;
        let contents = self.old_tests.iter().flat_map(|test| test.contents());
        let wanted = FxHashSet::from_iter(contents.flat_map(members_and_values));
        let parsed = files.par_iter().filter(|file| file.is_parsed);
        let texts: Vec<_> = parsed.filter_map(|file| texts_of(*states, &file.path).ok()?).collect();
        let lost_lines = texts.par_iter().flat_map_iter(|Sides { before, after }| {
            let kept = FxHashSet::from_iter(after.lines());
            before.lines().filter(move |line| !kept.contains(line))
        });
        let keyed = lost_lines.flat_map_iter(words_and_strings).map(|word| (key_of(word), word));
        let lost: FxHashMap<_, _> = keyed.filter(|(key, _)| wanted.contains(key)).collect();
        let (keys, words): (Vec<_>, Vec<_>) = lost.into_iter().unzip();
        let Some(search) = AhoCorasick::new(words).ok().filter(|_| !keys.is_empty()) else {
            return FxHashSet::default();
        };
        let kept = texts.par_iter().flat_map_iter(|Sides { after, .. }| {
            let found = search.find_overlapping_iter(after);
            found.filter(|it| is_whole_name(after, it.range())).map(|it| keys[it.pattern()])
        });
        &keys.iter().copied().collect::<FxHashSet<_>>() - &kept.collect()
    }
}

fn members_and_values(contents: &Contents) -> impl Iterator<Item = &TestKey> {
    contents.members.iter().chain(&contents.values)
}

/// Shorter ones, such as `id`, come and go by chance.
fn words_and_strings(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|it: char| !it.is_alphanumeric() && it != '_');
    let mut opened = None;
    let strings =
        memchr::memchr3_iter(b'"', b'\'', b'`', text.as_bytes()).filter_map(move |quote| {
            let string = opened.map(|start| &text[start..quote]).filter(|it| !it.contains('\n'));
            opened = string.is_none().then_some(quote + 1);
            string
        });
    words.chain(strings).filter(|it| it.len() > 3)
}
