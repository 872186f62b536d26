//! Differences in a file's imports, and in its other code outside symbols.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use crate::scanner::{Digest, Import, Outline, Place};
use crate::sides::Sides;

/// Where code outside symbols and imports first differs, if it does.
pub(super) fn module_change(outlines: Sides<&Outline>) -> Option<u32> {
    let Sides { before, after } = outlines;
    let differs = before.module != after.module
        || before.has_own_empty_block(after)
        || after.has_own_empty_block(before);
    differs.then(|| {
        let pairs = before.top_level_tokens.iter().zip(&after.top_level_tokens);
        let same = pairs.take_while(|(old, new)| old.hash == new.hash).count();
        let near = after.top_level_tokens.get(same).or(after.top_level_tokens.last());
        near.map_or(1, |token| token.line)
    })
}

#[derive(Default)]
pub(super) struct ImportChanges {
    /// The line of an import that came, or else of one that went.
    pub changed_at: Option<u32>,
    /// The line of an import that moved to another block or branch.
    pub moved_at: Option<u32>,
    /// A name that both sides import now comes from elsewhere.
    pub redirects_a_name: bool,
}

/// Each distinct import with its first occurrence, and the places where it stands.
type Imports<'a> = BTreeMap<(&'a str, &'a str, &'a str, Digest), (&'a Import, BTreeSet<Place>)>;

fn distinct(outline: &Outline) -> Imports<'_> {
    let mut imports = Imports::new();
    for import in &outline.imports {
        let key = (&*import.name, &*import.original, &*import.source, import.detail);
        let (_, places) = imports.entry(key).or_insert((import, BTreeSet::new()));
        places.insert(import.place);
    }
    imports
}

pub(super) fn compare_imports(outlines: Sides<&Outline>) -> ImportChanges {
    let imports = outlines.map(distinct);
    let imports = imports.as_ref();
    let surplus = imports.zip(imports.swapped()).map(|(own, other)| {
        let count = |key| other.get(key).map_or(0, |(_, places)| places.len());
        let surplus = own.iter().filter(|(key, (_, at))| at.len() > count(*key));
        Vec::from_iter(surplus.map(|(_, (import, _))| *import))
    });
    let first_line = |side: &[&Import]| side.iter().map(|import| import.line).min();
    let moved = imports.after.iter().find(|(key, (_, places))| {
        let old = imports.before.get(*key);
        old.is_some_and(|(_, old)| old.len() == places.len() && old != places)
    });
    ImportChanges {
        changed_at: first_line(&surplus.after).or(first_line(&surplus.before)),
        moved_at: moved.map(|(_, (import, _))| import.line),
        redirects_a_name: !surplus.after.is_empty()
            && rebinds_a_name(outlines, surplus.as_ref().map(Vec::as_slice)),
    }
}

/// `from fake import verify` rebinds `verify`, whether or not its old import or definition stays.
fn rebinds_a_name(outlines: Sides<&Outline>, surplus: Sides<&[&Import]>) -> bool {
    let old = || outlines.before.imports.iter();
    let defined = outlines
        .after
        .symbols
        .iter()
        .filter(|it| it.container.is_none() && it.parent_class.is_none());
    // A block has names of its own: `use super::slug;` in `mod tests` rebinds nothing.
    let names: FxHashSet<_> = (old().map(|it| (&it.name, it.place.block)))
        .chain(defined.map(|it| (&it.name, it.place.block)))
        .collect();
    let origins: FxHashSet<_> = old().map(|it| (&it.name, &it.original, &it.source)).collect();
    let lost: FxHashSet<_> = surplus.before.iter().map(|it| &it.name).collect();
    surplus.after.iter().any(|Import { name, original, source, place, .. }| {
        // `export { total }` names what the file has already.
        let binds_anew = !source.is_empty() || original != name;
        !name.is_empty()
            && (lost.contains(name) || binds_anew && names.contains(&(name, place.block)))
            && !origins.contains(&(name, original, source))
    })
}
