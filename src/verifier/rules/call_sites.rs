//! The calls that some functions make, by the names that a claim may give them.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::claims::Spelling;
use crate::detector::index::{ChangeIndex, FindingId, InRename, OutlineSymbol, SymbolId};
use crate::detector::{Fate, Position};
use crate::scanner::Call;
use crate::sides::Sides;

#[derive(Default)]
pub struct CallSites<'e> {
    pub callers: Vec<SymbolId>,
    pub sites: Sides<BTreeMap<&'e str, Vec<CallSite<'e>>>>,
    /// The same, under each qualified ending of the call: `codec.loads` and `ctx.codec.loads`.
    qualified: Sides<FxHashMap<String, Vec<CallSite<'e>>>>,
    /// The names that the callers now use in any way, with a place for each.
    pub mentions: FxHashMap<&'e str, (&'e str, u32)>,
}

/// One call as it is written.
#[derive(Clone, Copy)]
pub struct CallSite<'e> {
    call: &'e Call,
    path: &'e str,
    /// It is in the caller itself, not in a nested function.
    pub is_own: bool,
    pub caller_changed: bool,
    /// The finding that the function around it gained or lost this name.
    pub found: Option<FindingId>,
}

impl<'e> CallSites<'e> {
    pub fn new(index: &ChangeIndex<'e>, callers: Vec<SymbolId>) -> Self {
        let mut calls = Self::default();
        let mut seen = FxHashSet::default();
        // A function may be nested in one of the same name, where its calls count once.
        let is_caller = |id| callers.binary_search(&id).is_ok();
        for &caller in &callers {
            if seen.contains(&caller) {
                continue;
            }
            let is_changed = |id: SymbolId| index.symbols[id].fate != Fate::Same;
            for id in index.with_members(caller) {
                seen.insert(id);
                calls.note(index, id, is_caller(id), is_changed(caller));
            }
        }
        Self { callers, ..calls }
    }

    fn note(&mut self, index: &ChangeIndex<'e>, id: SymbolId, is_own: bool, caller_changed: bool) {
        let entry = &index.symbols[id];
        if entry.in_rename != InRename::No || entry.fate == Fate::Lost {
            return;
        }
        let name_of = |found| index.finding(found).fact.called_name.as_deref();
        let found: FxHashMap<_, _> = entry.calls.clone().map(|id| (name_of(id), id)).collect();
        let sites = Sides::new(&mut self.sites.before, &mut self.sites.after);
        let qualified = Sides::new(&mut self.qualified.before, &mut self.qualified.after);
        for ((sites, qualified), definition) in sites.zip(qualified).zip(entry.definitions) {
            let Some(definition) = definition else {
                continue;
            };
            for call in &definition.symbol().calls {
                let site = CallSite {
                    call,
                    path: index.path(definition.file),
                    is_own,
                    caller_changed,
                    found: found.get(&Some(call.name.as_str())).copied(),
                };
                sites.entry(&call.name).or_default().push(site);
                for first in 0..call.qualifiers.len() {
                    let ending = dotted(&call.qualifiers[first..], &call.name);
                    qualified.entry(ending).or_default().push(site);
                }
            }
        }
        if let Some(definition @ OutlineSymbol { file, .. }) = entry.definitions.after {
            for mention in index.occurrences(file).after.mentions_in(definition) {
                let place = (index.path(file), mention.line);
                self.mentions.entry(&mention.name).or_insert(place);
            }
        }
    }

    pub fn has(&self, name: &str) -> bool {
        let mut sides = self.sites.as_ref().into_iter();
        sides.any(|sites| sites.contains_key(name))
    }

    /// The calls that end as `called` is written.
    pub fn of(&self, Spelling { qualifiers, name }: &Spelling) -> Sides<&[CallSite<'e>]> {
        let sites = match qualifiers[..] {
            [] => self.sites.as_ref().map(|it| it.get(name.as_str())),
            _ => self.qualified.as_ref().map(|it| it.get(&dotted(qualifiers, name))),
        };
        sites.map(|sites| sites.map_or(&[][..], Vec::as_slice))
    }
}

pub fn dotted(qualifiers: &[String], name: &str) -> String {
    let qualifiers = qualifiers.iter().map(|it| it.trim_start_matches('$'));
    Vec::from_iter(qualifiers.chain([name])).join(".")
}

impl CallSite<'_> {
    pub fn position(&self) -> Position {
        Position::new(self.path, self.call.line)
    }
}

/// The findings of the caller's own calls, or else of those in its nested functions.
pub fn findings(sites: &[CallSite]) -> Vec<FindingId> {
    let has_own = sites.iter().any(|site| site.is_own && site.found.is_some());
    let sites = sites.iter().filter(|site| site.is_own || !has_own);
    sites.filter_map(|site| site.found).collect()
}
