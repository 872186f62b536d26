//! Claims that a symbol was renamed or moved.

use std::rc::Rc;

use super::entry::Entry;
use super::matcher::{EntryId, FileId};
use super::ruling::Ruling;
use super::symbols::{CAME, Direction, WENT};
use super::wording::title;
use super::{Matcher, Verdict};
use crate::claims::{Claim, Spelling};
use crate::sides::Sides;

/// A true rename of a symbol.
pub(super) struct Rename {
    /// The overloads that went and came. Within a renamed pair, both sides are the same entry.
    pub halves: Sides<Vec<EntryId>>,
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

/// What became of the old or of the new name. Many claims may share one.
pub(super) struct End {
    name: String,
    parent: Option<String>,
    /// The symbols that went, at the old end, or that came, at the new one.
    symbols: Vec<EntryId>,
    /// The symbols on both sides, which the rename of a file or type may have taken along.
    carried: Vec<EntryId>,
    /// Some symbol has this name and parent, and not only through a rename.
    is_taken: bool,
    /// The ruling on this half alone.
    ruling: Ruling,
}

/// The file, name and parent of an end, as they are claimed.
pub(super) type EndKey = (FileId, String, Option<String>, Direction);

impl Matcher<'_> {
    /// Finds the old symbol gone and the new one come, or says which half is untrue.
    pub(super) fn find_rename(&self, claim: &Claim) -> Result<Rename, Ruling> {
        let name = claim.symbol_name.as_deref().unwrap_or_default();
        let paths = Sides::new(claim.old_file_path.as_ref(), None);
        let paths = paths.map(|path| path.unwrap_or(&claim.file_path));
        let files = paths.try_map(|path| self.locate(path, claim.claim_type))?;
        let new = self.end(files.after, name, claim.parent_class.as_deref(), CAME)?;
        let old = self.old_end(claim, &new, files.before)?;
        let halves = match self.carried_along(Sides::new(&old, &new), files) {
            Some(id) => Sides::new(vec![id], vec![id]),
            None if old.symbols.is_empty() || new.symbols.is_empty() => {
                return Err(untrue_half(&old, &new));
            }
            None => Sides::new(old.symbols.clone(), new.symbols.clone()),
        };
        Ok(Rename { halves, files })
    }

    /// The old symbol has the new one's parent, unless its name says otherwise or it had none.
    fn old_end(&self, claim: &Claim, new: &End, file: FileId) -> Result<Rc<End>, Ruling> {
        let name = claim.old_name.as_ref().unwrap_or(&new.name);
        let is_qualified = !Spelling::forgiven(name).qualifiers.is_empty();
        let parent = new.parent.as_deref().filter(|_| !is_qualified);
        let beside = self.end(file, name, parent, WENT)?;
        if beside.is_taken {
            return Ok(beside);
        }
        let alone = self.end(file, name, None, WENT)?;
        let is_alone = beside.carried.is_empty() || !alone.symbols.is_empty();
        Ok(if is_alone { alone } else { beside })
    }

    fn end(
        &self,
        file: FileId,
        name: &str,
        parent: Option<&str>,
        direction: Direction,
    ) -> Result<Rc<End>, Ruling> {
        let key = (file, name.to_owned(), parent.map(str::to_owned), direction);
        if let Some(known) = self.ends.borrow().get(&key) {
            return Ok(Rc::clone(known));
        }
        let subject = self.subject(file, name, parent)?;
        let those = |test: &dyn Fn(&Entry) -> bool| {
            let fitting = subject.fitting.iter().copied();
            fitting.filter(|&id| test(&self.entries[id])).collect()
        };
        let is_paired = |entry: &Entry| entry.renamed.is_some() && entry.is_on_both_sides();
        let mut ruling = subject.came_or_went(direction, None);
        ruling.settles = Vec::new();
        let end = Rc::new(End {
            name: subject.name.clone(),
            parent: subject.parent.clone(),
            symbols: those(&|entry| entry.fate == direction.fate),
            carried: those(&has_travelled),
            is_taken: !subject.all().all(is_paired),
            ruling,
        });
        self.ends.borrow_mut().insert(key, Rc::clone(&end));
        Ok(end)
    }

    /// A symbol that another rename has already taken from the old end to the new one.
    fn carried_along(&self, ends: Sides<&End>, files: Sides<FileId>) -> Option<EntryId> {
        if files.before == files.after && ends.before.parent == ends.after.parent {
            return None;
        }
        let is_between_the_ends = |id: &EntryId| {
            let sides = self.entries[*id].definitions.zip(ends).zip(files);
            sides.into_iter().all(|((definition, end), file)| {
                end.carried.binary_search(id).is_ok()
                    && definition.is_some_and(|it| it.file == file && it.symbol().name == end.name)
            })
        };
        let fewer = ends.into_iter().min_by_key(|end| end.carried.len())?;
        fewer.carried.iter().copied().find(is_between_the_ends)
    }
}

/// Whether a symbol is on both sides, in a renamed type or file.
fn has_travelled(entry: &Entry) -> bool {
    let files = entry.definitions.map(|definition| Some(definition?.file));
    entry.is_on_both_sides() && (entry.renamed.is_some() || files.before != files.after)
}

/// One false half makes a rename false, even where the other is in doubt.
fn untrue_half(old: &End, new: &End) -> Ruling {
    let (end, untrue) = match (old.ruling.verdict, new.ruling.verdict) {
        (Verdict::Confirmed, _) | (Verdict::Unverifiable, Verdict::Contradicted) => {
            (new, "the new symbol did not come")
        }
        _ => (old, "the old symbol did not go"),
    };
    let mut ruling = end.ruling.clone();
    if ruling.verdict == Verdict::Contradicted {
        ruling.reason = format!("{untrue}: {}", ruling.reason);
    }
    ruling
}
