//! The evidence, indexed so that a claim costs the same however large the change is.

mod bare_names;
mod items;
mod moves;
mod occurrences;
mod renames;

use std::borrow::Cow;
use std::cell::OnceCell;

use rustc_hash::FxHashMap;

pub use self::bare_names::{BareNames, NamedSymbol};
pub use self::items::*;
use self::moves::SymbolMoves;
use self::occurrences::FileOccurrences;
pub use self::occurrences::Occurrences;
use super::{Comparison, Evidence, FactType, Finding, Position, compare};
use crate::scanner::Outline;
use crate::sides::Sides;

/// It knows no claim and gives no verdict. Tables that few runs need are built on first use.
pub struct ChangeIndex<'e> {
    pub evidence: &'e Evidence,
    pub files: Vec<IndexedFile<'e>>,
    pub symbols: Vec<IndexedSymbol<'e>>,
    /// Each comes after the one that it is inside.
    pub findings: Vec<IndexedFinding<'e>>,
    /// By name alone, and by name with each scope around it.
    by_name: FxHashMap<(FileId, &'e str, Option<&'e str>), Vec<SymbolId>>,
    by_scope: FxHashMap<(FileId, &'e str), Vec<SymbolId>>,
    moves: OnceCell<SymbolMoves>,
    bare_names: OnceCell<BareNames<'e>>,
}

#[derive(Default)]
pub struct IndexedFile<'e> {
    /// The old and the new file of a confirmed rename.
    pub renamed: Option<Sides<FileId>>,
    /// Its `FILE_CREATED` or `FILE_DELETED`.
    pub whole: Option<FindingId>,
    /// Its other findings.
    pub found: Vec<FindingId>,
    pub redirects_import: bool,
    pub touches_damage: bool,
    occurrences: OnceCell<Box<Sides<FileOccurrences<'e>>>>,
}

/// A comparison, and what its indices refer to.
struct Compared<'e> {
    comparison: Cow<'e, Comparison>,
    files: Sides<FileId>,
    renamed: Option<Sides<&'e str>>,
    /// The finding that holds all of it.
    inside: Option<FindingId>,
}

impl<'e> ChangeIndex<'e> {
    pub fn new(evidence: &'e Evidence) -> Self {
        Self::build(evidence, &[])
    }

    fn build(evidence: &'e Evidence, renamed: &[Sides<FileId>]) -> Self {
        let mut index = Self {
            evidence,
            files: evidence.files.iter().map(|_| IndexedFile::default()).collect(),
            symbols: Vec::new(),
            findings: Vec::new(),
            by_name: FxHashMap::default(),
            by_scope: FxHashMap::default(),
            moves: OnceCell::new(),
            bare_names: OnceCell::new(),
        };
        for &pair in renamed {
            if pair.into_iter().all(|it| index.files[it].renamed.is_none()) {
                pair.map(|file| index.files[file].renamed = Some(pair));
            }
        }
        (0..evidence.files.len()).for_each(|file| index.add_file(file));
        index
    }

    fn add_file(&mut self, file: FileId) {
        let own = &self.evidence.files[file].comparison;
        let files = self.sides_of(file);
        let mut comparison = Cow::Borrowed(own);
        if files.before != files.after {
            let half = self.push_finding(Cow::Borrowed(&own.findings[0]), file, None, false);
            self.findings[half].in_rename = InRename::Half;
            if file == files.before {
                return;
            }
            comparison = Cow::Owned(compare(self.path(file), self.outlines(files)));
        }
        self.files[file].redirects_import = comparison.redirects_import;
        self.files[file].touches_damage = comparison.touches_damage;
        self.add(Compared { comparison, files, renamed: None, inside: None });
    }

    fn add(&mut self, compared: Compared<'e>) {
        let (first_symbol, first_found) = (self.symbols.len(), self.findings.len());
        let outlines = self.outlines(compared.files).zip(compared.files);
        for pair in &compared.comparison.pairs {
            let definitions = outlines.zip(pair.symbols).map(|((outline, file), index)| {
                Some(OutlineSymbol { file, outline: outline?, index: index? })
            });
            let entry = IndexedSymbol {
                definitions,
                fate: pair.fate,
                is_overload: pair.is_overload,
                in_rename: InRename::No,
                found: None,
                calls: 0..0,
                holder: pair.holder.map(|holder| first_symbol + holder),
                members: Vec::new(),
                renamed: compared.renamed,
            };
            self.push_symbol(entry, compared.files);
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
            let id = self.push_finding(finding, file, inside.or(compared.inside), counts);
            // A symbol's finding is followed by those of its calls.
            match pair.and_then(|pair| self.symbols.get_mut(first_symbol + pair)) {
                Some(entry) if is_call => entry.calls.end = id + 1,
                Some(entry) => (entry.found, entry.calls) = (Some(id), id + 1..id + 1),
                None => {}
            }
        }
    }

    fn push_finding(
        &mut self,
        finding: Cow<'e, Finding>,
        file: FileId,
        inside: Option<FindingId>,
        counts: bool,
    ) -> FindingId {
        let id = self.findings.len();
        match finding.fact.change_type {
            FactType::FileCreated | FactType::FileDeleted => self.files[file].whole = Some(id),
            _ => self.files[file].found.push(id),
        }
        self.findings.push(IndexedFinding {
            finding,
            file,
            inside,
            counts,
            in_rename: InRename::No,
        });
        id
    }

    /// Lists a symbol under its old and its new file, name and scopes.
    fn push_symbol(&mut self, entry: IndexedSymbol<'e>, files: Sides<FileId>) {
        let id = self.symbols.len();
        if let Some(holder) = entry.holder {
            self.symbols[holder].members.push(id);
        }
        let list_once = |list: &mut Vec<SymbolId>| {
            if list.last() != Some(&id) {
                list.push(id);
            }
        };
        let mut homes = Vec::from_iter(files.map(|file| self.home(file)));
        homes.dedup();
        let mut names =
            Vec::from_iter(entry.each().flat_map(|it| entry.aliases(&it.symbol().name)));
        names.dedup();
        let scopes = entry.each().flat_map(OutlineSymbol::scopes);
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
        self.symbols.push(entry);
    }

    /// The files whose old and new outlines are compared for `file`: itself, or its renamed pair.
    pub fn sides_of(&self, file: FileId) -> Sides<FileId> {
        let is_outlined = |file: FileId| self.evidence.files[file].outlines.is_some();
        let renamed = self.files[file].renamed;
        let renamed = renamed.filter(|pair| pair.into_iter().all(is_outlined));
        renamed.unwrap_or(Sides::new(file, file))
    }

    /// The file under which the symbols and findings of `file` are listed.
    pub fn home(&self, file: FileId) -> FileId {
        self.sides_of(file).after
    }

    pub fn path(&self, file: FileId) -> &'e str {
        &self.evidence.files[file].path
    }

    pub fn outlines(&self, files: Sides<FileId>) -> Sides<Option<&'e Outline>> {
        let both = files.map(|file| self.evidence.files[file].outlines.as_deref());
        Sides::new(
            both.before.map(|outlines| &outlines.before),
            both.after.map(|outlines| &outlines.after),
        )
    }

    /// Where names occur in a file's own two outlines.
    pub fn occurrences(&self, file: FileId) -> &Sides<FileOccurrences<'e>> {
        self.files[file].occurrences.get_or_init(|| {
            let outlines = self.outlines(self.sides_of(file));
            Box::new(outlines.map(|outline| outline.map(FileOccurrences::new).unwrap_or_default()))
        })
    }

    /// The symbols of a name, in any scope or in the given one.
    pub fn named<'a>(
        &'a self,
        file: FileId,
        name: &'a str,
        scope: Option<&'a str>,
    ) -> &'a [SymbolId] {
        let entries = self.by_name.get(&(file, name, scope));
        entries.map_or(&[], Vec::as_slice)
    }

    /// The symbols in the types, functions and namespaces of a name.
    pub fn scoped<'a>(&'a self, file: FileId, scope: &'a str) -> &'a [SymbolId] {
        self.by_scope.get(&(file, scope)).map_or(&[], Vec::as_slice)
    }

    /// A symbol and all that belongs to it, at any depth.
    pub fn with_members(&self, root: SymbolId) -> impl Iterator<Item = SymbolId> {
        let mut waiting = vec![root];
        std::iter::from_fn(move || {
            let next = waiting.pop()?;
            waiting.extend(self.symbols[next].members.iter().rev());
            Some(next)
        })
    }

    pub fn symbols_at<'a>(
        &'a self,
        ids: &'a [SymbolId],
    ) -> impl Iterator<Item = &'a IndexedSymbol<'e>> + Clone {
        ids.iter().map(|&id| &self.symbols[id])
    }

    pub fn finding(&self, id: FindingId) -> &Finding {
        &self.findings[id].finding
    }

    pub fn position(&self, definition: OutlineSymbol) -> Position {
        Position::new(self.path(definition.file), definition.symbol().line)
    }

    pub fn moves(&self) -> &SymbolMoves {
        self.moves.get_or_init(|| SymbolMoves::new(&self.findings))
    }

    pub fn bare_names(&self) -> &BareNames<'e> {
        self.bare_names.get_or_init(|| BareNames::new(self.evidence))
    }
}
