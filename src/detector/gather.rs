//! Reads and scans the files that matter, each in one task.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::sync::Arc;

use anyhow::Result;
use rayon::iter::{ParallelBridge, ParallelIterator};
use rustc_hash::FxHashMap;

use super::request::{NameSearch, locate};
use super::warnings::{self, FileNotes};
use super::{
    Comparison, Evidence, Extent, FactType, FileEvidence, Finding, Incidental, Request, Unread,
    compare,
};
use crate::data::{DataChange, MAX_DATA_BYTES, Manifest};
use crate::scanner::testing::TestSource;
use crate::scanner::{
    self, FileKind, Language, MAX_FILE_BYTES, Names, Outline, ScanOptions, Unreadable,
};
use crate::sides::Sides;
use crate::states::{Entry, EntryKind, PathState, Skipped, States, Status};
use crate::text::without_bom;

/// Below this much source in all, starting threads costs more than it saves.
const BYTES_WORTH_THREADS: u64 = 8 << 10;

/// Finds the facts of every changed file, and what `request` asks for besides.
pub fn gather(states: &dyn States, request: &Request) -> Result<Evidence> {
    let changes = states.changes()?;
    let (located, others) = locate(states, &changes, request)?;
    let mut asked: FxHashMap<&str, Asked> = FxHashMap::default();
    for (interest, file) in request.files.values().zip(located.values()) {
        let asked = asked.entry(file.best_path()).or_default();
        asked.names.extend(interest.names.iter().cloned());
        asked.is_renamed |= interest.is_renamed;
    }
    // A claim may use either path of a renamed pair, and is judged against both.
    let renamed = asked.values().filter(|asked| asked.is_renamed);
    let in_renamed =
        Asked { names: renamed.flat_map(|asked| asked.names.clone()).collect(), is_renamed: true };
    let asked_of = |path: &str| {
        let asked = asked.get(path)?;
        Some(if asked.is_renamed { &in_renamed } else { asked })
    };
    let anywhere = &NameSearch::new(&request.anywhere)?;
    let changed = changes.iter().map(|state| (state, true));
    let others = others.iter().map(|state| (state, false));
    let jobs = changed.chain(others).map(|(state, is_change)| FileJob {
        states,
        request,
        anywhere,
        state,
        is_change,
        asked: asked_of(&state.path),
        kind: kind_of(states, state),
    });
    let has_warnings = request.extent == Extent::FactsAndWarnings;
    let of_settings =
        || if has_warnings { warnings::of_settings(states, &changes) } else { Vec::new() };
    let (mut files, loosened) = run_all(jobs.collect(), of_settings)?;
    files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    let mut evidence = Evidence { files, located, warnings: Vec::new() };
    if has_warnings {
        evidence.warnings = warnings::collect(states, &changes, &evidence, loosened)?;
    }
    Ok(evidence)
}

/// A file with no extension is a script if its first line says so on either side, and the other side
/// names no other language.
fn kind_of(states: &dyn States, state: &PathState) -> FileKind {
    // A larger one is a program, or a script that carries an archive.
    const MAX_SCRIPT_BYTES: u64 = 1 << 20;
    if !FileKind::needs_first_line(&state.path) || state.skipped == Some(Skipped::Excluded) {
        return FileKind::of(&state.path);
    }
    let entries = state.entries.as_ref().into_iter().flatten();
    let files = entries.filter(|it| it.kind == EntryKind::File && it.size <= MAX_SCRIPT_BYTES);
    let kinds = files.filter_map(|file| FileKind::of_script(&states.read(file).ok()?));
    let name = |kind: FileKind| kind.language().map(|it| it.name);
    let agreed =
        kinds.reduce(|old, new| if name(old) == name(new) { new } else { FileKind::Other });
    agreed.unwrap_or(FileKind::Other)
}

/// `other_work` runs beside them.
fn run_all<T: Send>(
    mut jobs: Vec<FileJob>,
    other_work: impl FnOnce() -> T + Send,
) -> Result<(Vec<FileEvidence>, T)> {
    jobs.sort_by_cached_key(|job| Reverse(job.cost()));
    let parsed = jobs.iter().map(FileJob::cost).take_while(|&cost| cost > 0);
    if parsed.clone().count() < 2 || parsed.sum::<u64>() < BYTES_WORTH_THREADS {
        return Ok((jobs.iter().map(FileJob::run).collect::<Result<_>>()?, other_work()));
    }
    // The bridge hands out jobs in order, so the largest file starts first.
    let numbered = jobs.iter().enumerate().par_bridge();
    let run = || numbered.map(|(at, job)| (at, job.run())).collect::<Vec<_>>();
    let (mut done, other) = rayon::join(run, other_work);
    done.sort_unstable_by_key(|(at, _)| *at);
    Ok((done.into_iter().map(|(_, file)| file).collect::<Result<_>>()?, other))
}

/// What all the claims about one file ask.
#[derive(Default)]
struct Asked {
    names: Names,
    is_renamed: bool,
}

struct FileJob<'a> {
    states: &'a dyn States,
    request: &'a Request,
    anywhere: &'a NameSearch<'a>,
    state: &'a PathState,
    is_change: bool,
    asked: Option<&'a Asked>,
    kind: FileKind,
}

impl FileJob<'_> {
    fn run(&self) -> Result<FileEvidence> {
        let mut file = FileEvidence {
            path: self.state.path.clone(),
            status: self.state.status,
            is_change: self.is_change,
            is_skipped: self.state.skipped.is_some(),
            unread: self.obstacle(),
            is_parsed: false,
            comparison: Comparison::default(),
            outlines: None,
            incidental: Incidental::default(),
            notes: FileNotes::default(),
            test_source: None,
            data: self.data(),
            content: self.content()?,
        };
        if let Some(language) = self.language() {
            self.analyse(language, &mut file)?;
        }
        Ok(file)
    }

    fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.state.entries.as_ref().into_iter().flatten()
    }

    /// The bytes that there are to parse.
    fn cost(&self) -> u64 {
        let size = || self.entries().map(|entry| entry.size).sum();
        if self.language().is_some() || self.is_data() { size() } else { 0 }
    }

    /// Whether it is a data file or a manifest that is worth reading.
    fn is_data(&self) -> bool {
        let path = &self.state.path;
        let is_wanted = match self.state.status {
            Status::Modified => true,
            Status::Created | Status::Deleted => {
                self.asked.is_some() || self.request.all_keys || Manifest::of(path).is_some()
            }
            Status::Same | Status::Absent => false,
        };
        is_wanted
            && DataChange::reads(path)
            && self.state.skipped != Some(Skipped::Excluded)
            && self.entries().all(|it| it.kind == EntryKind::File && it.size <= MAX_DATA_BYTES)
    }

    /// No verdict needs it, so a file that a partial clone lacks is no error.
    fn data(&self) -> Option<DataChange> {
        let bytes = self.is_data().then(|| self.read().ok())??;
        DataChange::between(&self.state.path, bytes.as_ref().map(Option::as_deref))
    }

    fn is_renamed(&self) -> bool {
        self.asked.is_some_and(|asked| asked.is_renamed)
    }

    fn is_hidden(&self) -> bool {
        self.is_change && self.state.in_hidden_folder()
    }

    /// The language to read it in, if it is a source file worth reading.
    fn language(&self) -> Option<&'static Language> {
        let is_wanted = match self.asked {
            Some(asked) => self.state.status != Status::Same || !asked.names.is_empty(),
            None => self.is_change && !self.is_hidden(),
        };
        let is_file = self.entries().any(|entry| entry.kind == EntryKind::File);
        let is_excluded = self.state.skipped == Some(Skipped::Excluded);
        self.kind.language().filter(|_| is_wanted && is_file && !is_excluded)
    }

    /// What keeps it from being analysed, as far as that shows without reading it.
    fn obstacle(&self) -> Option<Unread> {
        match self.state.skipped {
            Some(Skipped::Excluded) => return Some(Unread::Excluded),
            Some(Skipped::OutOfReach) => return Some(Unread::OutOfReach),
            Some(Skipped::Ignored) | None => {}
        }
        let by_kind = self.entries().find_map(|entry| match entry.kind {
            EntryKind::File => None,
            EntryKind::Link => Some(Unread::Link),
            EntryKind::Submodule => Some(Unread::Submodule),
            EntryKind::Special => Some(Unread::Special),
            EntryKind::Unkept => Some(Unread::Unkept),
            EntryKind::Folder if self.is_change => Some(Unread::IgnoredFolder),
            EntryKind::Folder => Some(Unread::Folder),
        });
        let is_source = self.kind.is_source();
        (self.is_hidden().then_some(Unread::Hidden))
            .or(by_kind)
            .or((!is_source).then_some(Unread::OtherLanguage))
    }

    fn content(&self) -> Result<Option<blake3::Hash>> {
        let entry = self.entries().next().filter(|entry| {
            let has_bytes = !matches!(entry.kind, EntryKind::Special | EntryKind::Folder);
            self.is_renamed() && has_bytes && entry.size <= MAX_FILE_BYTES
        });
        let hash = |entry| Ok(blake3::hash(&self.states.read(entry)?));
        entry.map(hash).transpose()
    }

    fn analyse(&self, language: &'static Language, file: &mut FileEvidence) -> Result<()> {
        if self.entries().any(|entry| entry.kind != EntryKind::File) {
            self.note_opaque_change(file);
            return Ok(());
        }
        let mut bytes = Sides::default();
        let (limit, too_large) = self.kind.size_limit();
        let scanned = if self.entries().any(|entry| entry.size > limit) {
            Err(too_large)
        } else {
            bytes = self.read()?;
            let sides = bytes.as_ref().map(Option::as_deref);
            let names = self.names(sides);
            self.scan(language, sides, &names).map(|scanned| (scanned, self.keeps(&names)))
        };
        let ((outlines, tests), keep) = match scanned {
            Ok(scanned) => scanned,
            Err(cause) => {
                file.unread.get_or_insert(Unread::Source(cause));
                self.note_opaque_change(file);
                return Ok(());
            }
        };
        let present = outlines.as_ref().zip(self.state.entries.as_ref());
        let present = present.map(|(outline, entry)| entry.as_ref().and(Some(outline)));
        file.comparison = compare(&file.path, present);
        file.is_parsed = true;
        file.notes = FileNotes::new(&outlines, &file.comparison);
        file.test_source = tests.map(Arc::new);
        if keep {
            let bytes = bytes.as_ref().map(|side| side.as_deref().unwrap_or_default());
            file.incidental =
                Incidental::find(language, bytes, outlines.as_ref(), &file.comparison.findings);
            file.outlines = Some(Box::new(outlines));
        } else {
            file.comparison.pairs = Vec::new();
        }
        Ok(())
    }

    /// A source file that cannot be parsed still yields a fact.
    fn note_opaque_change(&self, file: &mut FileEvidence) {
        let change_type = match file.status {
            Status::Created => FactType::FileCreated,
            Status::Deleted => FactType::FileDeleted,
            Status::Modified => FactType::ChangedModule,
            Status::Same | Status::Absent => return,
        };
        file.comparison.findings = vec![Finding::about_file(change_type, &file.path, 1)];
    }

    fn read(&self) -> Result<Sides<Option<Vec<u8>>>> {
        let read = |entry| self.states.read(entry);
        let entries = self.state.entries.as_ref();
        entries.try_map(|entry| entry.as_ref().map(read).transpose())
    }

    /// Whether claims need the outlines.
    fn keeps(&self, names: &Names) -> bool {
        !names.is_empty() || self.is_renamed()
    }

    fn scan(
        &self,
        language: &'static Language,
        bytes: Sides<Option<&[u8]>>,
        names: &Names,
    ) -> Result<(Sides<Outline>, Option<TestSource>), Unreadable> {
        if self.request.extent == Extent::NamedFiles && !self.keeps(names) {
            return Ok(Default::default());
        }
        let is_whole = self.is_renamed() || self.request.whole_scans;
        let has_tests = self.is_change && self.request.extent != Extent::Facts;
        let tests_at = has_tests.then_some(self.state.path.as_str());
        scanner::scan_change(language, bytes, names, ScanOptions { is_whole, tests_at })
    }

    /// The names claimed for this file, and those claimed for no file that occur in it.
    fn names(&self, bytes: Sides<Option<&[u8]>>) -> Cow<'_, Names> {
        let asked = self.asked.map(|asked| Cow::Borrowed(&asked.names));
        let mut names = asked.unwrap_or_default();
        for text in bytes.into_iter().flatten().map(without_bom) {
            for name in self.anywhere.found_in(&text) {
                if !names.contains(name) {
                    names.to_mut().insert(name.clone());
                }
            }
        }
        names
    }
}
