//! One rule for each thing that a claim can say. A rule reads the index and changes nothing.

mod call_sites;
mod calls;
pub mod doubts;
pub mod entries;
mod files;
pub mod references;
mod renames;
pub mod runs;
mod symbols;
pub mod tests;

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use self::calls::CallTable;
use self::renames::KnownEnds;
use super::resolve::{Candidates, locate};
use super::ruling::{OrRuling, Ruling};
use crate::claims::{Action, Says, SymbolRef};
use crate::detector::Fate;
use crate::detector::index::{ChangeIndex, FileId};

/// How deep renames may lie in one another: a method of a renamed class is at depth two.
const ROUNDS: usize = 8;

/// The ruling on each of these exact claims.
pub fn rule_on(index: &ChangeIndex, claims: BTreeSet<Says>) -> BTreeMap<Says, Ruling> {
    let mut known = Lookups::default();
    let ruled = claims.into_iter().map(|says| {
        let ruling = rule(index, &mut known, &says).unwrap_or_else(|early| *early);
        (says, ruling)
    });
    ruled.collect()
}

fn rule<'i, 'e>(
    index: &'i ChangeIndex<'e>,
    known: &mut Lookups<'i, 'e>,
    says: &Says,
) -> OrRuling<Ruling> {
    match says {
        Says::Symbol(symbol, action) => {
            let kind = symbol.kind;
            let rule: &dyn Fn(&Candidates) -> Ruling = match action {
                Action::Add => &|named| symbols::added_or_removed(named, Fate::Added, kind),
                Action::Remove => &|named| symbols::added_or_removed(named, Fate::Removed, kind),
                Action::Change | Action::Touch => &|named| symbols::changed(named, kind),
                Action::Keep => &symbols::unchanged,
                Action::Rename { old, from } => {
                    let rename = renames::find(index, &mut known.ends, symbol, old, from)?;
                    return Ok(renames::confirm(index, rename));
                }
            };
            let (file, (named, _)) = known.symbol(index, symbol)?;
            Ok(rule(named).in_files([file]))
        }
        Says::Call { caller, callee, is_removed } => {
            let (file, (caller, table)) = known.symbol(index, caller)?;
            let table = table.get_or_insert_with(|| Box::new(CallTable::new(caller)));
            Ok(calls::rule(caller, table, callee, *is_removed).in_files([file]))
        }
        Says::File(file, action) => files::rule(index, &file.path, action),
        Says::Entry(entry) => Ok(entries::of_exact(index, entry)),
        Says::TestsAdded => Ok(tests::added(index.evidence)),
        Says::NoReferences(name) => Ok(references::none_left(index.evidence, name.as_deref())),
        // The change alone shows no run.
        Says::CheckPassed(check) => Ok(runs::rule(check, &[])),
    }
}

/// Pairs what the true renames among `claims` say was renamed, so that a rename cannot hide a
/// rewrite.
pub fn pair_renames<'e>(index: ChangeIndex<'e>, claims: &BTreeSet<Says>) -> ChangeIndex<'e> {
    let files = claims.iter().filter_map(|says| match says {
        Says::File(file, Action::Rename { old, .. }) => {
            files::find_rename(&index, old.as_deref(), &file.path).ok()
        }
        _ => None,
    });
    let files = files.collect();
    let mut index = index.with_renamed_files(files);
    // Each round pairs the outermost renames, which may make those inside them true.
    for _ in 0..ROUNDS {
        let mut known = KnownEnds::default();
        let halves = claims.iter().filter_map(|says| match says {
            Says::Symbol(symbol, Action::Rename { old, from }) => {
                Some(renames::find(&index, &mut known, symbol, old, from).ok()?.halves)
            }
            _ => None,
        });
        let (halves, count) = (halves.collect(), index.symbols.len());
        index = index.with_renamed_symbols(halves);
        if index.symbols.len() == count {
            break;
        }
    }
    index
}

/// What many claims may share, such as a thousand about the calls of one function.
#[derive(Default)]
struct Lookups<'i, 'e> {
    symbols: FxHashMap<(FileId, String, Option<String>), LookedUp<'i, 'e>>,
    ends: KnownEnds,
}

type LookedUp<'i, 'e> = (Candidates<'i, 'e>, Option<Box<CallTable<'e>>>);

impl<'i, 'e> Lookups<'i, 'e> {
    fn symbol(
        &mut self,
        index: &'i ChangeIndex<'e>,
        symbol: &SymbolRef,
    ) -> OrRuling<(FileId, &mut LookedUp<'i, 'e>)> {
        let SymbolRef { name, owner, place, .. } = symbol;
        let file = locate(index, place.as_deref().unwrap_or_default(), false)?;
        let looked_up = match self.symbols.entry((file, name.clone(), owner.clone())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert((Candidates::find(index, file, name, owner.as_deref())?, None))
            }
        };
        Ok((file, looked_up))
    }
}
