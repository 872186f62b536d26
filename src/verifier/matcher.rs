//! The evidence, indexed so that a claim costs the same however large the change is.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Position;
use super::entry::{Definition, Entry, Found, Standing};
use super::renames::{End, EndKey};
use super::survey::Survey;
use super::traffic::Traffic;
use crate::claims::Claim;
use crate::detector::{Comparison, Evidence, FactType, Finding, compare};
use crate::scanner::Outline;
use crate::sides::Sides;

/// An index into [`Evidence::files`], and into the matcher's own list of them.
pub(super) type FileId = usize;
pub(super) type EntryId = usize;
pub(super) type FoundId = usize;

/// Judges claims against one body of evidence.
pub struct Matcher<'e> {
    pub(super) evidence: &'e Evidence,
    pub(super) files: Vec<File<'e>>,
    pub(super) entries: Vec<Entry<'e>>,
    /// Each comes after the one that it is inside.
    pub(super) found: Vec<Found<'e>>,
    /// By name alone, and by name with each scope around it.
    by_name: FxHashMap<(FileId, &'e str, Option<&'e str>), Vec<EntryId>>,
    by_scope: FxHashMap<(FileId, &'e str), Vec<EntryId>>,
    traffic: OnceCell<Traffic>,
    pub(super) ends: RefCell<FxHashMap<EndKey, Rc<End>>>,
}

#[derive(Default)]
pub(super) struct File<'e> {
    /// The old and the new file of a confirmed rename.
    pub renamed: Option<Sides<FileId>>,
    /// Its `FILE_CREATED` or `FILE_DELETED`.
    pub whole: Option<FoundId>,
    /// Its other findings.
    pub found: Vec<FoundId>,
    pub redirects_import: bool,
    pub touches_damage: bool,
    surveys: OnceCell<Box<Sides<Survey<'e>>>>,
}

/// A comparison, and what its indices refer to.
pub(super) struct Compared<'e> {
    pub comparison: Cow<'e, Comparison>,
    pub files: Sides<FileId>,
    pub renamed: Option<Sides<&'e str>>,
    /// The finding that holds all of it.
    pub inside: Option<FoundId>,
}

impl<'e> Matcher<'e> {
    /// Indexes the evidence, and pairs what the true renames among `claims` say was renamed.
    pub fn new(evidence: &'e Evidence, claims: &[Claim]) -> Self {
        let mut matcher = Self {
            evidence,
            files: evidence.files.iter().map(|_| File::default()).collect(),
            entries: Vec::new(),
            found: Vec::new(),
            by_name: FxHashMap::default(),
            by_scope: FxHashMap::default(),
            traffic: OnceCell::new(),
            ends: RefCell::default(),
        };
        matcher.pair_renamed_files(claims);
        (0..evidence.files.len()).for_each(|file| matcher.add_file(file));
        matcher.pair_renamed_symbols(claims);
        matcher
    }

    /// Drops what was looked up before a rename was paired.
    pub(super) fn forget_lookups(&mut self) {
        self.traffic.take();
        self.ends.take();
    }

    fn add_file(&mut self, file: FileId) {
        let own = &self.evidence.files[file].comparison;
        let files = self.sides_of(file);
        let mut comparison = Cow::Borrowed(own);
        if files.before != files.after {
            let half = self.push_found(Cow::Borrowed(&own.findings[0]), file, None, false);
            self.found[half].standing = Standing::Half;
            if file == files.before {
                return;
            }
            comparison = Cow::Owned(compare(self.path(file), self.outlines(files)));
        }
        self.files[file].redirects_import = comparison.redirects_import;
        self.files[file].touches_damage = comparison.touches_damage;
        self.add(Compared { comparison, files, renamed: None, inside: None });
    }

    pub(super) fn add(&mut self, compared: Compared<'e>) {
        let (first_entry, first_found) = (self.entries.len(), self.found.len());
        let outlines = self.outlines(compared.files).zip(compared.files);
        for pair in &compared.comparison.pairs {
            let definitions = outlines.zip(pair.symbols).map(|((outline, file), index)| {
                Some(Definition { file, outline: outline?, index: index? })
            });
            let entry = Entry {
                definitions,
                fate: pair.fate,
                is_overload: pair.is_overload,
                standing: Standing::Untouched,
                found: None,
                calls: 0..0,
                holder: pair.holder.map(|holder| first_entry + holder),
                members: Vec::new(),
                renamed: compared.renamed,
            };
            self.push_entry(entry, compared.files);
        }
        let findings: Vec<_> = match compared.comparison {
            Cow::Borrowed(it) => it.findings.iter().map(Cow::Borrowed).collect(),
            Cow::Owned(it) => it.findings.into_iter().map(Cow::Owned).collect(),
        };
        let mut files = compared.files.into_iter();
        let counts = files.any(|file| self.evidence.files[file].facts_count());
        for finding in findings {
            let inside = finding.inside.map(|inside| first_found + inside);
            let (pair, is_call) = (finding.pair, finding.fact.change_type.is_call());
            let file = self.home(compared.files.after);
            let id = self.push_found(finding, file, inside.or(compared.inside), counts);
            // A symbol's finding is followed by those of its calls.
            match pair.and_then(|pair| self.entries.get_mut(first_entry + pair)) {
                Some(entry) if is_call => entry.calls.end = id + 1,
                Some(entry) => (entry.found, entry.calls) = (Some(id), id + 1..id + 1),
                None => {}
            }
        }
    }

    fn push_found(
        &mut self,
        finding: Cow<'e, Finding>,
        file: FileId,
        inside: Option<FoundId>,
        counts: bool,
    ) -> FoundId {
        let id = self.found.len();
        match finding.fact.change_type {
            FactType::FileCreated | FactType::FileDeleted => self.files[file].whole = Some(id),
            _ => self.files[file].found.push(id),
        }
        self.found.push(Found { finding, file, inside, counts, standing: Standing::Untouched });
        id
    }

    /// Lists an entry under its old and its new file, name and scopes.
    fn push_entry(&mut self, entry: Entry<'e>, files: Sides<FileId>) {
        let id = self.entries.len();
        if let Some(holder) = entry.holder {
            self.entries[holder].members.push(id);
        }
        let list_once = |list: &mut Vec<EntryId>| {
            if list.last() != Some(&id) {
                list.push(id);
            }
        };
        let mut homes = Vec::from_iter(files.map(|file| self.home(file)));
        homes.dedup();
        let mut names =
            Vec::from_iter(entry.each().flat_map(|it| entry.aliases(&it.symbol().name)));
        names.dedup();
        let scopes = entry.each().flat_map(Definition::scopes);
        let mut scopes = Vec::from_iter(scopes.flat_map(|scope| entry.aliases(scope)));
        scopes.dedup();
        for file in homes {
            for &scope in &scopes {
                list_once(self.by_scope.entry((file, scope)).or_default());
            }
            for &name in &names {
                for scope in scopes.iter().copied().map(Some).chain([None]) {
                    list_once(self.by_name.entry((file, name, scope)).or_default());
                }
            }
        }
        self.entries.push(entry);
    }

    /// The files whose old and new outlines are compared for `file`: itself, or its renamed pair.
    pub(super) fn sides_of(&self, file: FileId) -> Sides<FileId> {
        let is_outlined = |file: FileId| self.evidence.files[file].outlines.is_some();
        let renamed = self.files[file].renamed;
        let renamed = renamed.filter(|pair| pair.into_iter().all(is_outlined));
        renamed.unwrap_or(Sides::new(file, file))
    }

    /// The file under which the symbols and findings of `file` are listed.
    pub(super) fn home(&self, file: FileId) -> FileId {
        self.sides_of(file).after
    }

    pub(super) fn path(&self, file: FileId) -> &'e str {
        &self.evidence.files[file].path
    }

    pub(super) fn outlines(&self, files: Sides<FileId>) -> Sides<Option<&'e Outline>> {
        let both = files.map(|file| self.evidence.files[file].outlines.as_deref());
        Sides::new(
            both.before.map(|outlines| &outlines.before),
            both.after.map(|outlines| &outlines.after),
        )
    }

    /// Where names occur in a file's own two outlines.
    pub(super) fn surveys(&self, file: FileId) -> &Sides<Survey<'e>> {
        self.files[file].surveys.get_or_init(|| {
            let outlines = self.outlines(self.sides_of(file));
            Box::new(outlines.map(|outline| outline.map(Survey::new).unwrap_or_default()))
        })
    }

    /// The symbols of a name, in any scope or in the given one.
    pub(super) fn named<'a>(
        &'a self,
        file: FileId,
        name: &'a str,
        scope: Option<&'a str>,
    ) -> &'a [EntryId] {
        let entries = self.by_name.get(&(file, name, scope));
        entries.map_or(&[], Vec::as_slice)
    }

    /// The symbols in the types, functions and namespaces of a name.
    pub(super) fn scoped<'a>(&'a self, file: FileId, scope: &'a str) -> &'a [EntryId] {
        self.by_scope.get(&(file, scope)).map_or(&[], Vec::as_slice)
    }

    /// An entry and all that belongs to it, at any depth.
    pub(super) fn with_members(&self, root: EntryId) -> impl Iterator<Item = EntryId> {
        let mut waiting = vec![root];
        std::iter::from_fn(move || {
            let next = waiting.pop()?;
            waiting.extend(self.entries[next].members.iter().rev());
            Some(next)
        })
    }

    pub(super) fn finding(&self, id: FoundId) -> &Finding {
        &self.found[id].finding
    }

    pub(super) fn position(&self, definition: Definition) -> Position {
        Position::new(self.path(definition.file), definition.symbol().line)
    }

    pub(super) fn traffic(&self) -> &Traffic {
        self.traffic.get_or_init(|| Traffic::new(&self.found))
    }
}
