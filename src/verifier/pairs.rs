//! Pairs what was renamed with what it became, so that a rename cannot hide a rewrite.

use std::borrow::Cow;

use super::Matcher;
use super::entry::{Definition, Entry, Standing};
use super::matcher::{Compared, EntryId};
use crate::claims::{Claim, ClaimType};
use crate::detector::{Selection, compare_renamed};
use crate::sides::Sides;

/// How deep renames may lie in one another: a method of a renamed class is at depth two.
const ROUNDS: usize = 8;

impl<'e> Matcher<'e> {
    pub(super) fn pair_renamed_files(&mut self, claims: &[Claim]) {
        let renames = claims.iter().filter(|it| it.claim_type == ClaimType::FileRenamed);
        let mut pairs = Vec::from_iter(renames.filter_map(|it| self.find_file_rename(it).ok()));
        // Of two renames that share a file, the same one is paired in any order of the claims.
        pairs.sort_unstable_by_key(|pair| (pair.after, pair.before));
        for pair in pairs {
            if pair.into_iter().all(|it| self.files[it].renamed.is_none()) {
                pair.map(|file| self.files[file].renamed = Some(pair));
            }
        }
    }

    /// Each round pairs the outermost renames, which may make those inside them true.
    pub(super) fn pair_renamed_symbols(&mut self, claims: &[Claim]) {
        let renames = claims.iter().filter(|it| it.claim_type == ClaimType::RenameSymbol);
        let mut renames: Vec<_> = renames.collect();
        renames.sort_by_key(|claim| super::question(claim));
        renames.dedup_by_key(|claim| super::question(claim));
        for _ in 0..ROUNDS {
            let found = renames.iter().filter_map(|it| self.find_rename(it).ok());
            let mut halves: Vec<_> = found.map(|rename| rename.halves).collect();
            halves.sort_unstable_by_key(|it| (it.after[0], it.before[0]));
            let entries_before = self.entries.len();
            halves.iter().for_each(|halves| self.pair(halves));
            self.forget_lookups();
            if self.entries.len() == entries_before {
                break;
            }
        }
    }

    /// Replaces a removal and an addition, and all that lies in them, with their comparison.
    fn pair(&mut self, halves: &Sides<Vec<EntryId>>) {
        let is_free =
            |entry: &Entry| entry.standing == Standing::Untouched && !entry.is_on_both_sides();
        let mut roots = halves.as_ref().into_iter().flatten();
        if !roots.all(|&id| is_free(&self.entries[id])) {
            return;
        }
        let taken = halves.as_ref().map(|roots| self.take(roots));
        let roots = halves.as_ref().map(|ids| self.entries[ids[0]].last_seen());
        let selections = roots.zip(taken).map(|(root, symbols)| Selection {
            path: self.path(self.home(root.file)),
            outline: root.outline,
            root: root.symbol(),
            symbols,
        });
        let files = roots.map(|root| root.file);
        let comparison = compare_renamed(self.path(self.home(files.after)), selections.as_ref());
        let arrival = &self.entries[halves.after[0]];
        let (holder, first) = (arrival.holder, self.entries.len());
        self.add(Compared {
            comparison: Cow::Owned(comparison),
            files,
            renamed: Some(roots.map(|root| root.symbol().name.as_str())),
            inside: arrival.found.and_then(|found| self.found[found].inside),
        });
        if let Some(holder) = holder {
            let roots = (first..self.entries.len()).filter(|&id| self.entries[id].holder.is_none());
            let roots: Vec<_> = roots.collect();
            self.entries[holder].members.extend(roots);
        }
    }

    /// Retires one half of a rename, and returns the indices of its symbols in their outline.
    fn take(&mut self, roots: &[EntryId]) -> Vec<usize> {
        let root = &self.entries[roots[0]];
        let (fate, file) = (root.fate, root.last_seen().file);
        let members = roots.iter().flat_map(|&root| self.with_members(root));
        let mut symbols = Vec::new();
        for id in Vec::from_iter(members) {
            let entry = &mut self.entries[id];
            let Definition { file: own, index, .. } = entry.last_seen();
            if entry.fate != fate || entry.standing != Standing::Untouched || own != file {
                continue;
            }
            symbols.push(index);
            for call in std::mem::take(&mut entry.calls) {
                self.found[call].standing = Standing::Replaced;
            }
            let (standing, found) = match roots.binary_search(&id) {
                Ok(_) => (Standing::Half, entry.found),
                Err(_) => (Standing::Replaced, entry.found.take()),
            };
            entry.standing = standing;
            if let Some(found) = found {
                self.found[found].standing = standing;
            }
        }
        symbols.sort_unstable();
        symbols
    }
}
