//! What the change did outside its tests.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use crate::detector::{Evidence, FactType, FileEvidence};
use crate::scanner::testing::{Contents, TestKey, is_test_setting, key_of};
use crate::scanner::{FileKind, is_test_path};
use crate::sides::Sides;
use crate::states::{States, Status};
use crate::text::{decode, file_name};

pub struct OtherCode<'e> {
    states: &'e dyn States,
    /// The changed files that are neither tests nor documents.
    files: Vec<&'e FileEvidence>,
    departed: OnceCell<Departed>,
}

#[derive(Default)]
struct Departed {
    /// Definitions and modules that no file took over.
    definitions: FxHashSet<TestKey>,
    /// Words and strings that the changed files held, and hold no more.
    words: FxHashSet<TestKey>,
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
            departed: OnceCell::new(),
        }
    }

    pub fn is_same(&self) -> bool {
        self.files.is_empty()
    }

    /// Whether a test or assertion uses something that the change removed.
    pub fn has_lost(&self, contents: &Contents) -> bool {
        let departed = self.departed.get_or_init(|| self.find_departed());
        contents.all_names().any(|name| departed.definitions.contains(&name))
            || contents
                .members
                .iter()
                .chain(&contents.values)
                .any(|key| departed.words.contains(key))
    }

    fn find_departed(&self) -> Departed {
        let (mut names, mut words) =
            (Sides::<FxHashSet<TestKey>>::default(), Sides::<FxHashSet<TestKey>>::default());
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
            if file.is_parsed
                && let Some(texts) = texts_of(self.states, &file.path)
            {
                words.before.extend(words_and_strings(&texts.before));
                words.after.extend(words_and_strings(&texts.after));
            }
        }
        Departed { definitions: &names.before - &names.after, words: &words.before - &words.after }
    }
}

/// The two sides of a file. One that it lacks is empty.
pub fn texts_of(states: &dyn States, path: &str) -> Option<Sides<String>> {
    let read = |entry: Option<_>| entry.map_or(Ok(Vec::new()), |entry| states.read(&entry));
    let bytes = states.look_up(path).ok()?.entries.try_map(read).ok()?;
    Some(bytes.map(|bytes| decode(&bytes).into_owned()))
}

/// Shorter ones, such as `id`, come and go by chance.
fn words_and_strings(text: &str) -> impl Iterator<Item = TestKey> {
    let words = text.split(|it: char| !it.is_alphanumeric() && it != '_');
    let strings = text.lines().flat_map(|line| line.split(['"', '\'', '`']).skip(1).step_by(2));
    words.chain(strings).filter(|it| it.len() > 3).map(key_of)
}
