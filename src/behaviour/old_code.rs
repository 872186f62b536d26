//! The code before a fix, with today's tests: how it differs from the working tree.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::target::{Target, stays_below};
use super::tree::{NATIVE_MODULES, Tree, has_extension, is_dependency};
use crate::detector::{self, FactType, Finding};
use crate::paths::{file_name, split_extension};
use crate::scanner;
use crate::sides::Sides;
use crate::states::{self, EntryKind, Filter, PathState, States, WorkingTree};
use crate::text::holds_name;
use crate::text::{decode, words_of};

const NATIVE_SOURCES: &[&str] = &["c", "cc", "cpp", "h", "hpp", "pyx", "rs"];

pub struct OldCode {
    /// The top of the working tree.
    pub root: PathBuf,
    /// `git:` and the commit's id.
    pub commit: String,
    /// What takes the place of today's files. Test files are not among them.
    pub files: BTreeMap<PathBuf, OldFile>,
    target: PathBuf,
    doubts: Doubts,
}

pub enum OldFile {
    Absent,
    File { bytes: Vec<u8>, executable: bool },
    Link(PathBuf),
}

/// Ways in which the old run is not simply today's test on the old code.
#[derive(Clone, Default)]
pub struct Doubts {
    /// The run would prove nothing.
    pub about_any_run: Option<String>,
    /// A failure still counts, as the two runs differ only in old code.
    pub about_a_pass: Option<String>,
    /// A new file that stayed behind may be the test's data, and no part of the fix.
    pub about_a_missing_file: Option<String>,
}

impl OldCode {
    pub fn at(repo: &Path, revision: &str, target: &Target) -> Result<Self> {
        let outside =
            || format!("--fixed-since needs git, and {} is in no working tree", repo.display());
        let repo = dunce::canonicalize(repo).with_context(outside)?;
        let tree = WorkingTree::discover(&repo)?.with_context(outside)?;
        let root = dunce::canonicalize(tree.top())?;
        let (commit, tree) = states::commit_and_tree(&root, revision).map_err(|error| {
            anyhow!("{error:#}: give --fixed-since a commit that `git log` shows, or fetch it")
        })?;
        // A tree is compared as it is, where a commit would stand for its merge base.
        let states = states::compare(&root, &tree.to_string(), &Filter::default())?;

        let target = repo.join(&target.path);
        let target = dunce::canonicalize(&target).unwrap_or(target);
        let mut old = Self {
            commit: format!("git:{commit}"),
            target: target.clone(),
            root,
            files: BTreeMap::new(),
            doubts: Doubts::default(),
        };
        for change in states.changes()? {
            ensure!(
                stays_below(change.path.as_ref()),
                "{revision} has an unsafe path, {}",
                change.path
            );
            if !old.carries_back(&change, &target, &*states)? {
                old.take_back(&change, &*states)?;
            }
        }
        Ok(old)
    }

    pub fn doubts(&self, tree: &Tree) -> Doubts {
        let mut doubts = self.doubts.clone();
        let mut absent = self.files.iter().filter(|(_, old)| matches!(old, OldFile::Absent));
        doubts.about_a_missing_file = absent
            .find(|(file, _)| !scanner::FileKind::of(&file.to_string_lossy()).is_source())
            .map(|(file, _)| {
                format!(
                    "a file was missing, and {} is new. Keep test data under tests/",
                    file.display()
                )
            });
        let is_built = |file: &PathBuf| has_extension(file, NATIVE_MODULES);
        if self.files.keys().any(|file| has_extension(file, NATIVE_SOURCES))
            && let Some(built) = tree.ignored().into_iter().flatten().find(is_built)
        {
            doubts.about_a_pass = Some(format!("{} was built from today's", built.display()));
        }
        doubts
    }

    /// Whether a name that the old run missed is one that the fix brought, or that the test itself
    /// asks for. Any other is a mistake in the old code, such as `self.nmae`.
    pub fn lacks(&self, name: &str) -> bool {
        let holds = |bytes: &[u8]| holds_name(&decode(bytes), name);
        let holds_today = |file: &Path| std::fs::read(file).is_ok_and(|bytes| holds(&bytes));
        holds_today(&self.target)
            || self.files.iter().any(|(file, old)| {
                !matches!(old, OldFile::File { bytes, .. } if holds(bytes))
                    && holds_today(&self.root.join(file))
            })
    }

    /// Whether today's version of a file belongs to the test, and so goes into the old run.
    fn carries_back(
        &mut self,
        change: &PathState,
        target: &Path,
        states: &dyn States,
    ) -> Result<bool> {
        let path = &change.path;
        let is_test_file = is_test_file(path);
        let file = self.root.join(path);
        if !file.starts_with(target) {
            return Ok(is_test_file);
        }
        let findings = findings(change, states)?;
        let mut other_code =
            findings.iter().flatten().filter(|it| !it.is_test).map(|it| it.fact.change_type);
        if is_test_file {
            if other_code
                .any(|change| matches!(change, FactType::Changed(_) | FactType::ChangedModule))
            {
                self.doubts.about_a_pass =
                    Some(format!("other code changed in {path}, and went back with it"));
            }
            return Ok(true);
        }
        if file != target && !findings.iter().flatten().any(|it| it.is_test) {
            return Ok(false);
        }
        // New tests bring imports and calls with them.
        let is_code = |change: FactType| {
            !change.is_call() && !matches!(change, FactType::ChangedImports | FactType::FileCreated)
        };
        if other_code.any(is_code) || findings.is_none() {
            self.doubts.about_any_run = Some(format!(
                "The test shares {path} with other changed code, so it cannot go back alone. Give it a file of its own."
            ));
        } else if findings
            .iter()
            .flatten()
            .any(|it| it.fact.change_type == FactType::ChangedImports)
        {
            self.doubts.about_a_pass =
                Some(format!("the imports of {path} changed, and went back with it"));
        }
        Ok(true)
    }

    fn take_back(&mut self, change: &PathState, states: &dyn States) -> Result<()> {
        let path = Path::new(&change.path);
        let old = match &change.entries.before {
            // Packages that nobody thought to ignore are still installed, and no part of the fix.
            None if path
                .ancestors()
                .skip(1)
                .any(|it| it != "" && is_dependency(&self.root.join(it))) =>
            {
                return Ok(());
            }
            None => OldFile::Absent,
            Some(entry) => match entry.kind {
                EntryKind::File => {
                    OldFile::File { bytes: states.read(entry)?, executable: entry.is_executable }
                }
                EntryKind::Link => OldFile::Link(decode(&states.read(entry)?).into_owned().into()),
                EntryKind::Submodule
                | EntryKind::Special
                | EntryKind::Folder
                | EntryKind::Unkept => {
                    self.doubts.about_a_pass = Some(format!("{} was not taken back", change.path));
                    return Ok(());
                }
            },
        };
        self.files.insert(path.into(), old);
        Ok(())
    }
}

/// What changed in a source file. Nothing if the file cannot be analysed.
fn findings(change: &PathState, states: &dyn States) -> Result<Option<Vec<Finding>>> {
    let Some(language) = scanner::FileKind::of(&change.path).language() else {
        return Ok(None);
    };
    let entries = change.entries.as_ref().map(Option::as_ref);
    let bytes = entries.try_map(|entry| entry.map(|entry| states.read(entry)).transpose())?;
    let scan = |bytes: Vec<u8>| scanner::scan(language, &bytes, &scanner::Names::new());
    let outlines: Option<Sides<_>> = bytes.try_map(|bytes| bytes.map(scan).transpose()).ok();
    Ok(outlines
        .map(|both| detector::compare(&change.path, both.as_ref().map(Option::as_ref)).findings))
}

/// Data may be named as a test is: `test_rows.csv`, `rows_test.json`.
fn is_test_file(path: &str) -> bool {
    let words = words_of(split_extension(file_name(path)).0);
    let is_named = [words.first(), words.last()].into_iter().flatten().any(|word| word == "test");
    scanner::is_test_path(path) || is_named && !scanner::FileKind::of(path).is_source()
}
