//! Claims that a symbol was renamed or moved.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::symbols::added_or_removed;
use crate::claims::{Spelling, SymbolRef};
use crate::detector::Fate;
use crate::detector::index::{ChangeIndex, FileId, IndexedSymbol, SymbolId};
use crate::sides::Sides;
use crate::verifier::reason::{Cause, SymbolCause};
use crate::verifier::report::Verdict;
use crate::verifier::resolve::{Candidates, locate};
use crate::verifier::ruling::{OrRuling, Ruling};

/// A true rename of a symbol.
pub struct Rename {
    /// The overloads that went and came. Within a renamed class, both sides are the same symbol.
    pub halves: Sides<Vec<SymbolId>>,
    files: Sides<FileId>,
}

/// What became of the old or of the new name.
pub struct RenameEnd {
    name: String,
    parent: Option<String>,
    /// The symbols that went, at the old end, or that came, at the new one.
    symbols: Vec<SymbolId>,
    /// The symbols on both sides, which the rename of a file or type may have taken along.
    carried: Vec<SymbolId>,
    /// Some symbol has this name and parent, and not only through a rename.
    is_taken: bool,
    /// The ruling on this half alone.
    ruling: Ruling,
}

/// The ends that were looked up, by file, name and parent as claimed. Many claims may share one.
pub type KnownEnds = FxHashMap<(FileId, String, Option<String>, Fate), Rc<RenameEnd>>;

pub fn confirm(index: &ChangeIndex, Rename { halves, files }: Rename) -> Ruling {
    let first = halves.as_ref().map(|ids| &index.symbols[ids[0]]);
    let old = first.before.each().next().expect("it has a definition");
    let new = first.after.last_seen();
    let cause = SymbolCause::Renamed { from: index.position(old), to: new.symbol().into() };
    let halves = halves.into_iter().flatten().map(|id| &index.symbols[id]);
    let halves = halves.filter(|symbol| !symbol.is_on_both_sides());
    Ruling::confirmed(cause.of(old.symbol()))
        .at(index.position(new))
        .showing(index, first.after.found)
        .settling(index, halves.filter_map(|it| it.found).collect())
        .in_files(files)
}

/// Finds the old symbol gone and the new one come, or says which half is untrue.
pub fn find(
    index: &ChangeIndex,
    known: &mut KnownEnds,
    symbol: &SymbolRef,
    old_name: &Option<String>,
    old_path: &Option<String>,
) -> OrRuling<Rename> {
    let new_file = locate(index, symbol.place.as_deref().unwrap_or_default(), false)?;
    let old_file = old_path.as_ref().map_or(Ok(new_file), |path| locate(index, path, false))?;
    let files = Sides::new(old_file, new_file);
    let mut end = |file, name: &str, parent: Option<&str>, fate| -> OrRuling<_> {
        let key = (file, name.to_owned(), parent.map(str::to_owned), fate);
        if !known.contains_key(&key) {
            let named = Candidates::find(index, file, name, parent)?;
            known.insert(key.clone(), Rc::new(rename_end(&named, fate)));
        }
        Ok(Rc::clone(&known[&key]))
    };
    let new = end(new_file, &symbol.name, symbol.owner.as_deref(), Fate::Added)?;
    // The old symbol has the new one's parent, unless its name says otherwise or it had none.
    let name = old_name.as_ref().unwrap_or(&new.name);
    let parent = new.parent.as_deref().filter(|_| Spelling::forgiven(name).qualifiers.is_empty());
    let mut old = end(old_file, name, parent, Fate::Removed)?;
    if !old.is_taken {
        let alone = end(old_file, name, None, Fate::Removed)?;
        if old.carried.is_empty() || !alone.symbols.is_empty() {
            old = alone;
        }
    }
    let halves = match carried_along(index, Sides::new(&old, &new), files) {
        Some(id) => Sides::new(vec![id], vec![id]),
        None if old.symbols.is_empty() || new.symbols.is_empty() => {
            return Err(untrue_half(&old, &new).into());
        }
        None => Sides::new(old.symbols.clone(), new.symbols.clone()),
    };
    Ok(Rename { halves, files })
}

fn rename_end(named: &Candidates, fate: Fate) -> RenameEnd {
    let those = |test: &dyn Fn(&IndexedSymbol) -> bool| {
        named.fitting.iter().copied().filter(|&id| test(&named.index.symbols[id])).collect()
    };
    let mut ruling = added_or_removed(named, fate, None);
    ruling.settles = Vec::new();
    RenameEnd {
        name: named.name.clone(),
        parent: named.parent.clone(),
        symbols: those(&|symbol| symbol.fate == fate),
        carried: those(&has_travelled),
        is_taken: !named.all().all(|it| it.renamed.is_some() && it.is_on_both_sides()),
        ruling,
    }
}

/// A symbol that another rename has already taken from the old end to the new one, as
/// `Cart` to `Basket` takes `Cart.total` to `Basket.total`.
fn carried_along(
    index: &ChangeIndex,
    ends: Sides<&RenameEnd>,
    files: Sides<FileId>,
) -> Option<SymbolId> {
    if files.before == files.after && ends.before.parent == ends.after.parent {
        return None;
    }
    let is_between_the_ends = |id: &SymbolId| {
        let sides = index.symbols[*id].definitions.zip(ends).zip(files);
        sides.into_iter().all(|((definition, end), file)| {
            end.carried.binary_search(id).is_ok()
                && definition.is_some_and(|it| it.file == file && it.symbol().name == end.name)
        })
    };
    let fewer = ends.into_iter().min_by_key(|end| end.carried.len())?;
    fewer.carried.iter().copied().find(is_between_the_ends)
}

/// Whether a symbol is on both sides, in a renamed type or file.
fn has_travelled(symbol: &IndexedSymbol) -> bool {
    let files = symbol.definitions.map(|definition| Some(definition?.file));
    symbol.is_on_both_sides() && (symbol.renamed.is_some() || files.before != files.after)
}

/// One false half makes a rename false, even where the other is in doubt.
fn untrue_half(old: &RenameEnd, new: &RenameEnd) -> Ruling {
    let is_old = !matches!(
        (old.ruling.verdict, new.ruling.verdict),
        (Verdict::Confirmed, _) | (Verdict::Unverifiable, Verdict::Contradicted)
    );
    let mut ruling = if is_old { old } else { new }.ruling.clone();
    if ruling.verdict == Verdict::Contradicted {
        ruling.reason =
            Cause::Half { is_old, is_file: false, reason: Box::new(ruling.reason) }.into();
    }
    ruling
}
