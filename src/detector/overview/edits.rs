//! The changed symbols of each file, with those that were only renamed or moved told apart.

use rustc_hash::FxHashMap;

use super::ChangedFile;
use crate::detector::{FactType, Finding};
use crate::scanner::{Digest, SymbolKind};

/// What happened to one symbol.
#[derive(Clone, Debug)]
pub struct SymbolEdit {
    pub change: SymbolChange,
    pub kind: SymbolKind,
    /// With its type, as in `Cart.total`.
    pub name: String,
    /// It came or went with the symbol around it, or is local to a function.
    pub is_nested: bool,
    pub is_test: bool,
    digest: Digest,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SymbolChange {
    Added,
    Changed,
    Removed,
    Renamed { from: String },
    MovedIn { from: String },
    MovedOut,
}

pub fn symbol_edits(findings: &[Finding]) -> Vec<SymbolEdit> {
    let edit = |finding: &Finding| {
        let fact = &finding.fact;
        let (change, kind) = match fact.change_type {
            FactType::Add(kind) => (SymbolChange::Added, kind),
            FactType::Changed(kind) => (SymbolChange::Changed, kind),
            FactType::Remove(kind) => (SymbolChange::Removed, kind),
            _ => return None,
        };
        let is_nested = finding.inside.is_some_and(|outer| {
            use FactType::{Add, Changed, Remove};
            let around = findings[outer].fact.change_type;
            matches!(around, Add(_) | Remove(_) | Changed(SymbolKind::Function))
        });
        Some(SymbolEdit {
            change,
            kind,
            name: fact.qualified_symbol()?,
            is_nested,
            is_test: finding.is_test,
            digest: finding.digest,
        })
    };
    // A name stands once: a new overload, or a function that became a constant, changed it.
    let mut edits: Vec<SymbolEdit> = Vec::new();
    let mut by_name = FxHashMap::default();
    for edit in findings.iter().filter_map(edit) {
        let first = *by_name.entry(edit.name.clone()).or_insert(edits.len());
        match edits.get_mut(first) {
            Some(first) if first.change != edit.change => first.change = SymbolChange::Changed,
            Some(_) => {}
            None => edits.push(edit),
        }
    }
    edits
}

/// Joins a removed symbol with the one added symbol that it became.
pub fn join_moves_and_renames(files: &mut [ChangedFile]) {
    // A digest leaves out the symbol's own name, so within a file it finds a rename.
    join(files, |file, edit| (edit.kind != SymbolKind::Variable).then_some((file, edit.digest)));
    join(files, |_, edit| Some((edit.name.clone(), edit.digest)));
}

fn join<K: std::hash::Hash + Eq>(
    files: &mut [ChangedFile],
    key: impl Fn(usize, &SymbolEdit) -> Option<K>,
) {
    let mut groups: FxHashMap<_, [Vec<(usize, usize)>; 2]> = FxHashMap::default();
    for (file, changed) in files.iter().enumerate() {
        for (at, edit) in changed.symbols.iter().enumerate().filter(|(_, edit)| !edit.is_nested) {
            let side = match edit.change {
                SymbolChange::Removed => 0,
                SymbolChange::Added => 1,
                _ => continue,
            };
            if let Some(key) = key(file, edit) {
                groups.entry((key, edit.kind)).or_default()[side].push((file, at));
            }
        }
    }
    for [removed, added] in groups.into_values() {
        let ([(old_file, old)], [(new_file, new)]) = (&removed[..], &added[..]) else { continue };
        files[*old_file].symbols[*old].change = SymbolChange::MovedOut;
        files[*new_file].symbols[*new].change = match old_file == new_file {
            true => SymbolChange::Renamed { from: files[*old_file].symbols[*old].name.clone() },
            false => SymbolChange::MovedIn { from: files[*old_file].path.clone() },
        };
    }
}
