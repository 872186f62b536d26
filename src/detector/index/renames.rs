//! Pairs what was renamed with what it became, so that a rename cannot hide a rewrite.

use std::borrow::Cow;

use super::items::{FileId, InRename, IndexedSymbol, OutlineSymbol, SymbolId};
use super::{ChangeIndex, Compared};
use crate::detector::{Selection, compare_renamed};
use crate::sides::Sides;

impl ChangeIndex<'_> {
    /// The index in which each old file is compared with its new one.
    pub fn with_renamed_files(self, mut pairs: Vec<Sides<FileId>>) -> Self {
        if pairs.is_empty() {
            return self;
        }
        // Of two renames that share a file, the same one is paired in any order of the claims.
        pairs.sort_unstable_by_key(|pair| (pair.after, pair.before));
        Self::build(self.evidence, &pairs)
    }

    /// The index in which the symbols that went are compared with those that came.
    pub fn with_renamed_symbols(mut self, mut halves: Vec<Sides<Vec<SymbolId>>>) -> Self {
        halves.sort_unstable_by_key(|it| (it.after[0], it.before[0]));
        halves.iter().for_each(|halves| self.pair(halves));
        self.moves.take();
        self
    }

    /// Replaces a removal and an addition, and all that lies in them, with their comparison.
    fn pair(&mut self, halves: &Sides<Vec<SymbolId>>) {
        let is_free =
            |entry: &IndexedSymbol| entry.in_rename == InRename::No && !entry.is_on_both_sides();
        let mut roots = halves.as_ref().into_iter().flatten();
        if !roots.all(|&id| is_free(&self.symbols[id])) {
            return;
        }
        let taken = halves.as_ref().map(|roots| self.take(roots));
        let roots = halves.as_ref().map(|ids| self.symbols[ids[0]].last_seen());
        let selections = roots.zip(taken).map(|(root, symbols)| Selection {
            path: self.path(self.home(root.file)),
            outline: root.outline,
            root: root.symbol(),
            symbols,
        });
        let files = roots.map(|root| root.file);
        let comparison = compare_renamed(self.path(self.home(files.after)), selections.as_ref());
        let arrival = &self.symbols[halves.after[0]];
        let (holder, first) = (arrival.holder, self.symbols.len());
        self.add(Compared {
            comparison: Cow::Owned(comparison),
            files,
            renamed: Some(roots.map(|root| root.symbol().name.as_str())),
            inside: arrival.found.and_then(|found| self.findings[found].inside),
        });
        if let Some(holder) = holder {
            let roots = (first..self.symbols.len()).filter(|&id| self.symbols[id].holder.is_none());
            let roots: Vec<_> = roots.collect();
            self.symbols[holder].members.extend(roots);
        }
    }

    /// Retires one half of a rename, and returns the indices of its symbols in their outline.
    fn take(&mut self, roots: &[SymbolId]) -> Vec<usize> {
        let root = &self.symbols[roots[0]];
        let (fate, file) = (root.fate, root.last_seen().file);
        let members = roots.iter().flat_map(|&root| self.with_members(root));
        let mut symbols = Vec::new();
        for id in Vec::from_iter(members) {
            let entry = &mut self.symbols[id];
            let OutlineSymbol { file: own, index, .. } = entry.last_seen();
            if entry.fate != fate || entry.in_rename != InRename::No || own != file {
                continue;
            }
            symbols.push(index);
            for call in std::mem::take(&mut entry.calls) {
                self.findings[call].in_rename = InRename::Replaced;
            }
            let (in_rename, found) = match roots.binary_search(&id) {
                Ok(_) => (InRename::Half, entry.found),
                Err(_) => (InRename::Replaced, entry.found.take()),
            };
            entry.in_rename = in_rename;
            if let Some(found) = found {
                self.findings[found].in_rename = in_rename;
            }
        }
        symbols.sort_unstable();
        symbols
    }
}
