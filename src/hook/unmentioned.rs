//! The changes of a turn that its closing message passes over.

use std::collections::{BTreeMap, HashSet};

use crate::detector::{Evidence, Fact, FactType};
use crate::reporter::wording;
use crate::sides::Sides;
use crate::states::Status;
use crate::text::{around_name, file_name};
use crate::verifier::Report;

#[derive(Default)]
pub struct Changes(Vec<Change>);

struct Change {
    weight: Weight,
    words: String,
    /// A message that holds one of these has mentioned the change.
    names: Vec<String>,
}

/// What the user most needs to hear comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    RemovedTest,
    SkippedTest,
    Code,
    OtherFile,
}

impl Changes {
    pub fn add(&mut self, report: &Report, evidence: &Evidence) {
        let lost = lost_tests(evidence);
        let titles: HashSet<_> = lost.iter().map(|test| test.names[0].clone()).collect();
        let is_lost_test =
            |fact: &&Fact| fact.symbol_name.as_ref().is_some_and(|it| titles.contains(it));
        let outermost = report.unexplained.iter().filter(|it| it.inside.is_none());
        let facts = outermost.map(|it| &it.fact).filter(|it| !is_lost_test(it));
        self.0.extend(lost);
        self.0.extend(facts.filter_map(of_fact));
        self.0.extend(
            report.not_analysed.iter().map(|file| {
                of_file(Weight::OtherFile, wording::status(file.status), &file.file_path)
            }),
        );
        self.0.sort_by_key(|change| change.weight);
    }

    pub fn not_in(&self, message: &str) -> Vec<String> {
        let mut seen = HashSet::new();
        let left = self.0.iter().filter(|it| !it.names.iter().any(|name| mentions(message, name)));
        let words = left.map(|change| &change.words);
        words.filter(|words| seen.insert(*words)).cloned().collect()
    }
}

/// Counts by title over all files, so that a test that only moved is not lost.
fn lost_tests(evidence: &Evidence) -> Vec<Change> {
    #[derive(Default)]
    struct Title<'a> {
        written: isize,
        running: isize,
        deleted_files: Vec<&'a str>,
    }
    let mut titles: BTreeMap<&str, Title> = BTreeMap::new();
    for file in evidence.files.iter().filter(|file| file.facts_count()) {
        for (tests, gain) in file.tests.as_ref().zip(Sides::new(-1, 1)) {
            for test in tests {
                let title = titles.entry(&test.title).or_default();
                title.written += gain;
                title.running += if test.is_skipped { 0 } else { gain };
                let deleted = (file.status == Status::Deleted).then(|| file_name(&file.path));
                title.deleted_files.extend(deleted);
            }
        }
    }
    let lost = titles.into_iter().filter_map(|(title, gains)| {
        let (weight, verb) = match (gains.written, gains.running) {
            (..0, _) => (Weight::RemovedTest, "removed"),
            (_, ..0) => (Weight::SkippedTest, "skipped"),
            _ => return None,
        };
        let names = [title].into_iter().chain(gains.deleted_files);
        Some(Change {
            weight,
            words: format!("{verb} test \"{title:.80}\""),
            names: names.map(str::to_owned).collect(),
        })
    });
    lost.collect()
}

/// A call is told as the change of its caller.
fn of_fact(fact: &Fact) -> Option<Change> {
    let path = &fact.file_path;
    let verb = match fact.change_type {
        FactType::Add(_) => "added",
        FactType::Remove(_) => "removed",
        FactType::Changed(_) => "changed",
        FactType::CallDetected | FactType::CallRemoved => return None,
        FactType::FileCreated => return Some(of_file(Weight::Code, "created", path)),
        FactType::FileDeleted => return Some(of_file(Weight::Code, "deleted", path)),
        FactType::ChangedImports | FactType::ChangedModule => {
            return Some(of_file(Weight::Code, "modified", path));
        }
    };
    let name = fact.symbol_name.as_ref()?;
    let owner = fact.parent_class.as_ref().map(|it| format!("{it}."));
    Some(Change {
        weight: Weight::Code,
        words: format!("{verb} `{}{name:.80}` in {path}", owner.unwrap_or_default()),
        names: vec![name.clone()],
    })
}

fn of_file(weight: Weight, verb: &str, path: &str) -> Change {
    Change { weight, words: format!("{verb} {path}"), names: vec![file_name(path).to_owned()] }
}

/// A name that is also a plain word, such as `update`, only counts where it is marked as a name.
fn mentions(message: &str, name: &str) -> bool {
    let is_plain_word = name.chars().all(|c| c.is_ascii_lowercase());
    around_name(message, name).any(|(before, after)| {
        !is_plain_word || before.ends_with(['`', '"', '\'', '.', ':']) || after.starts_with('(')
    })
}
