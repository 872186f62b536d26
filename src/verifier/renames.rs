//! Pairs what was renamed with what it became, so that a rename cannot hide a rewrite.

use std::borrow::Cow;

use super::entry::{Definition, Entry, Standing};
use super::matcher::{Compared, EntryId, FileId};
use super::ruling::Ruling;
use super::subject::Subject;
use super::symbols::{CAME, WENT};
use super::wording::title;
use super::{Matcher, Verdict};
use crate::claims::{Claim, ClaimType, Spelling};
use crate::detector::{Fate, Selection, compare_renamed};
use crate::sides::Sides;

/// How deep renames may lie in one another: a method of a renamed class is at depth two.
const ROUNDS: usize = 8;

/// A true rename of a symbol.
pub(super) struct Rename {
    /// The overloads that went and came. Within a renamed pair, both sides are the same entry.
    halves: Sides<Vec<EntryId>>,
    files: Sides<FileId>,
}

impl Rename {
    pub fn ruling(self, matcher: &Matcher) -> Ruling {
        let entries = self.halves.as_ref().map(|ids| &matcher.entries[ids[0]]);
        let old = entries.before.each().next().expect("it has a definition");
        let new = entries.after.last_seen();
        let reason = format!(
            "{} is gone from {}, and {} has come",
            title(old.symbol()),
            matcher.position(old),
            title(new.symbol())
        );
        let halves = self.halves.into_iter().flatten();
        let halves = halves.map(|id| &matcher.entries[id]);
        let halves = halves.filter(|entry| !entry.is_on_both_sides());
        Ruling::confirmed(reason)
            .at(matcher.position(new))
            .showing(matcher, entries.after.found)
            .settling(matcher, halves.filter_map(|it| it.found).collect())
            .in_files(self.files)
    }
}

impl<'e> Matcher<'e> {
    pub(super) fn pair_renamed_files(&mut self, claims: &[Claim]) {
        let renames = claims
            .iter()
            .filter(|it| it.claim_type == ClaimType::FileRenamed);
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
        let renames = claims
            .iter()
            .filter(|it| it.claim_type == ClaimType::RenameSymbol);
        let mut renames: Vec<_> = renames.collect();
        renames.sort_by_key(|claim| super::question(claim));
        renames.dedup_by_key(|claim| super::question(claim));
        for _ in 0..ROUNDS {
            let found = renames.iter().filter_map(|it| self.find_rename(it).ok());
            let mut halves: Vec<_> = found.map(|rename| rename.halves).collect();
            halves.sort_unstable_by_key(|it| (it.after[0], it.before[0]));
            let entries_before = self.entries.len();
            halves.iter().for_each(|halves| self.pair(halves));
            if self.entries.len() == entries_before {
                break;
            }
        }
    }

    /// Finds the old symbol gone and the new one come, or says which half is untrue.
    pub(super) fn find_rename(&self, claim: &Claim) -> Result<Rename, Ruling> {
        let name = claim.symbol_name.as_deref().unwrap_or_default();
        let paths = Sides::new(claim.old_file_path.as_ref(), None);
        let paths = paths.map(|path| path.unwrap_or(&claim.file_path));
        let files = paths.try_map(|path| self.locate(path, claim.claim_type))?;
        let new = self.subject(files.after, name, claim.parent_class.as_deref())?;
        let old = self.old_subject(claim, &new, files.before)?;
        let mut paired = new
            .fitting
            .iter()
            .filter(|id| old.fitting.binary_search(id).is_ok());
        let is_renamed = |&&id: &&EntryId| {
            let Sides { before, after } = self.entries[id].definitions;
            before.zip(after).is_some_and(|(before, after)| {
                let names = Sides::new(&before.symbol().name, &after.symbol().name);
                names == Sides::new(&old.name, &new.name)
                    && Sides::new(before.file, after.file) == files
                    && files.before != files.after
            })
        };
        let halves = match paired.find(is_renamed) {
            Some(&id) => Sides::new(vec![id], vec![id]),
            None => Sides::new(old.with(Fate::Removed), new.with(Fate::Added)),
        };
        if halves.before.is_empty() || halves.after.is_empty() {
            return Err(untrue_half(&old, &new));
        }
        Ok(Rename { halves, files })
    }

    /// The old symbol has the new one's parent, unless its name says otherwise or it had none.
    fn old_subject<'m>(
        &'m self,
        claim: &Claim,
        new: &Subject,
        file: FileId,
    ) -> Result<Subject<'m, 'e>, Ruling> {
        let name = claim.old_name.as_ref().unwrap_or(&new.name);
        let is_qualified = !Spelling::forgiven(name).qualifiers.is_empty();
        let parent = new.parent.as_deref().filter(|_| !is_qualified);
        let beside = self.subject(file, name, parent)?;
        let is_paired = |entry: &Entry| entry.renamed.is_some() && entry.is_on_both_sides();
        if parent.is_some() && beside.all().all(is_paired) {
            let alone = self.subject(file, name, None)?;
            if beside.fitting.is_empty() || !alone.with(Fate::Removed).is_empty() {
                return Ok(alone);
            }
        }
        Ok(beside)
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
            let Definition {
                file: own, index, ..
            } = entry.last_seen();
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

impl Subject<'_, '_> {
    fn with(&self, fate: Fate) -> Vec<EntryId> {
        let entries = &self.matcher.entries;
        let with_fate = self.fitting.iter().filter(|&&id| entries[id].fate == fate);
        with_fate.copied().collect()
    }
}

/// One false half makes a rename false, even where the other is in doubt.
fn untrue_half(old: &Subject, new: &Subject) -> Ruling {
    let halves = [
        (old.came_or_went(WENT, None), "the old symbol did not go"),
        (new.came_or_went(CAME, None), "the new symbol did not come"),
    ];
    let weight = |verdict| match verdict {
        Verdict::Contradicted => 0,
        Verdict::Unverifiable => 1,
        Verdict::Confirmed => 2,
    };
    let worst = halves.into_iter().min_by_key(|(it, _)| weight(it.verdict));
    let (mut ruling, untrue) = worst.expect("there are two halves");
    if ruling.verdict == Verdict::Contradicted {
        ruling.reason = format!("{untrue}: {}", ruling.reason);
    }
    ruling.settles.clear();
    ruling
}
