//! The symbols and changed files of the evidence, by the bare names that sentences use.

use rustc_hash::FxHashMap;

use crate::detector::{Evidence, Fate, FileEvidence, fold};
use crate::paths::{file_name, has_components, split_extension};
use crate::scanner::{FileKind, Outline, Symbol};
use crate::sides::Sides;
use crate::states::Status;

pub struct BareNames<'e> {
    pub evidence: &'e Evidence,
    by_name: FxHashMap<&'e str, Vec<NamedSymbol<'e>>>,
    /// The files that hold members of a type, which may be defined in another.
    by_parent: FxHashMap<&'e str, Vec<&'e FileEvidence>>,
    /// The files that differ, by their name in lower case, and by that without its extensions:
    /// people call `Dockerfile.dev` a `Dockerfile`.
    by_file_name: FxHashMap<String, Vec<&'e FileEvidence>>,
}

/// A symbol as it last stood, before any rename is paired.
#[derive(Clone, Copy)]
pub struct NamedSymbol<'e> {
    pub file: &'e FileEvidence,
    pub outline: &'e Outline,
    pub index: usize,
    pub fate: Fate,
    /// Its indices in the outlines of both sides.
    sides: Sides<Option<usize>>,
}

impl<'e> BareNames<'e> {
    pub fn new(evidence: &'e Evidence) -> Self {
        let mut index = Self {
            evidence,

            by_name: FxHashMap::default(),
            by_parent: FxHashMap::default(),
            by_file_name: FxHashMap::default(),
        };
        for file in &evidence.files {
            if !matches!(file.status, Status::Same | Status::Absent) {
                let name = file_name(&file.path).to_lowercase();
                let ends = name.match_indices('.').map(|(dot, _)| dot);
                for end in ends.chain([name.len()]) {
                    index.by_file_name.entry(name[..end].to_owned()).or_default().push(file);
                }
            }
            index.add_symbols(file);
        }
        index
    }

    fn add_symbols(&mut self, file: &'e FileEvidence) {
        let Some(outlines) = file.outlines.as_deref() else {
            return;
        };
        for pair in &file.comparison.pairs {
            let (outline, index) = pair.last_seen(outlines.as_ref());
            let symbol = &outline.symbols[index];
            self.by_name.entry(&symbol.name).or_default().push(NamedSymbol {
                file,
                outline,
                index,
                fate: pair.fate,
                sides: pair.symbols,
            });
            if let Some(parent) = &symbol.parent_class {
                let files = self.by_parent.entry(parent).or_default();
                if files.last().is_none_or(|last| last.path != file.path) {
                    files.push(file);
                }
            }
        }
    }

    /// `retry!` is also the macro `retry`, in a language where the mark is no part of a name.
    pub fn named(&self, name: &str) -> &[NamedSymbol<'e>] {
        let has_marks = |it: &NamedSymbol| {
            FileKind::of(&it.file.path).language().is_some_and(|it| it.has_marks_in_names)
        };
        let unmarked =
            || self.by_name.get(name.strip_suffix('!')?).filter(|all| !all.iter().any(has_marks));
        self.by_name.get(name).or_else(unmarked).map_or(&[], Vec::as_slice)
    }

    /// The symbols of a name that lie in all of the stated files, folders and types.
    pub fn within(&self, name: &str, stated: [Option<&str>; 2]) -> Vec<NamedSymbol<'e>> {
        let stated = stated.map(|place| place.map(|place| self.plain(place)));
        let agrees = |it: &&NamedSymbol| stated.iter().flatten().all(|place| it.lies_in(place));
        self.named(name).iter().filter(agrees).copied().collect()
    }

    pub fn files_with_members_of(&self, name: &str) -> &[&'e FileEvidence] {
        self.by_parent.get(name).map_or(&[], Vec::as_slice)
    }

    /// Whether a fact is about a member of this type.
    pub fn has_changed_members(&self, name: &str) -> bool {
        let findings =
            self.files_with_members_of(name).iter().flat_map(|it| &it.comparison.findings);
        findings.map(|it| it.fact.parent_class.as_deref()).any(|parent| parent == Some(name))
    }

    /// The files that differ and have the same name as `path`, in whichever folder.
    pub fn namesakes(&self, path: &str) -> &[&'e FileEvidence] {
        let files = self.by_file_name.get(&file_name(path).to_lowercase());
        files.map_or(&[], Vec::as_slice)
    }

    /// The file that a stated path is, if it differs, or else those that end with it.
    pub fn files(&self, stated: &str) -> Vec<&'e FileEvidence> {
        let path = self.plain(stated);
        let ending = self.namesakes(path).iter().copied();
        let ending = ending.filter(|file| has_components(&file.path, path));
        let (exact, longer): (Vec<_>, _) = ending.partition(|file| file.path == path);
        if exact.is_empty() { longer } else { exact }
    }

    /// What lies at exactly a stated path. Nothing is known of one outside the root.
    pub fn at(&self, stated: &str) -> Option<&'e FileEvidence> {
        let index = self.evidence.index_of(&self.evidence.located.get(stated)?.path)?;
        Some(&self.evidence.files[index])
    }

    /// A stated path relative to the root.
    pub fn plain<'a>(&'a self, stated: &'a str) -> &'a str {
        self.evidence.located.get(stated).map_or(stated, |it| &it.path)
    }
}

impl<'e> NamedSymbol<'e> {
    pub fn symbol(self) -> &'e Symbol {
        &self.outline.symbols[self.index]
    }

    /// How many of each side's lines lie in it.
    pub fn count_within(self, lines: Sides<&Vec<u32>>) -> Sides<usize> {
        let Some(outlines) = self.file.outlines.as_deref() else { return Sides::default() };
        let sides = outlines.as_ref().zip(self.sides).zip(lines);
        sides.map(|((outline, at), lines)| at.map_or(0, |at| outline.symbols[at].count_of(lines)))
    }

    /// Whether `place` is a file, folder, module or type around it, or an object of that type.
    fn lies_in(self, place: &str) -> bool {
        let symbol = self.symbol();
        let path = &self.file.path;
        let stem = split_extension(path).0;
        let mut scopes = self.outline.scope_names(symbol).chain(symbol.parent_class.as_deref());
        // `Heap.top` is not `Stack.top`, even in a file named after the heap.
        let may_be_module = symbol.parent_class.is_none() || !place.starts_with(char::is_uppercase);
        has_components(path, place)
            || may_be_module && fold(file_name(stem)) == fold(place)
            || scopes.any(|scope| fold(scope) == fold(place))
    }
}
