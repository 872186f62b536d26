//! Claims that a function calls another, or no longer does.

use std::cell::RefCell;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::entry::{Definition, Standing};
use super::matcher::{EntryId, FoundId};
use super::ruling::Ruling;
use super::subject::{Subject, UNSEEN_FORMS};
use super::wording::{list, quoted};
use super::{Matcher, Position, Verdict};
use crate::claims::{ClaimType, Spelling};
use crate::detector::{FactType, Fate};
use crate::scanner::{Call, SymbolKind};
use crate::sides::Sides;

/// The calls in the symbols that a claimed caller may mean.
pub(super) struct CallTable<'e> {
    /// In the functions that the claim names rightly.
    fitting: Calls<'e>,
    /// In those that lack only their `parent_class`, and in symbols of other kinds.
    near: Calls<'e>,
    /// What the last name alone would get, which any number of qualified claims may fall back on.
    by_last_name: RefCell<FxHashMap<(ClaimType, String), Confirmations>>,
}

/// From the fitting calls and from the near ones.
type Confirmations = [Option<Ruling>; 2];

#[derive(Default)]
struct Calls<'e> {
    callers: Vec<EntryId>,
    sites: Sides<BTreeMap<&'e str, Vec<Site<'e>>>>,
    /// The same, under each qualified ending of the call: `codec.loads` and `ctx.codec.loads`.
    qualified: Sides<FxHashMap<String, Vec<Site<'e>>>>,
    /// The names that the callers now use in any way, with a place for each.
    mentions: FxHashMap<&'e str, (&'e str, u32)>,
}

/// One call as it is written.
#[derive(Clone, Copy)]
struct Site<'e> {
    call: &'e Call,
    path: &'e str,
    /// It is in the caller itself, not in a nested function.
    is_own: bool,
    caller_changed: bool,
    /// The finding that the function around it gained or lost this name.
    found: Option<FoundId>,
}

impl<'e> Calls<'e> {
    fn new(matcher: &Matcher<'e>, callers: Vec<EntryId>) -> Self {
        let mut calls = Self::default();
        let mut seen = FxHashSet::default();
        // A function may be nested in one of the same name, where its calls count once.
        let is_caller = |id| callers.binary_search(&id).is_ok();
        for &caller in &callers {
            if seen.contains(&caller) {
                continue;
            }
            let is_changed = |id: EntryId| matcher.entries[id].fate != Fate::Same;
            for id in matcher.with_members(caller) {
                seen.insert(id);
                calls.note(matcher, id, is_caller(id), is_changed(caller));
            }
        }
        Self { callers, ..calls }
    }

    fn note(&mut self, matcher: &Matcher<'e>, id: EntryId, is_own: bool, caller_changed: bool) {
        let entry = &matcher.entries[id];
        if entry.standing != Standing::Untouched || entry.fate == Fate::Lost {
            return;
        }
        let name_of = |found| matcher.finding(found).fact.called_name.as_deref();
        let found: FxHashMap<_, _> = entry.calls.clone().map(|id| (name_of(id), id)).collect();
        let sites = Sides::new(&mut self.sites.before, &mut self.sites.after);
        let qualified = Sides::new(&mut self.qualified.before, &mut self.qualified.after);
        for ((sites, qualified), definition) in sites.zip(qualified).zip(entry.definitions) {
            let Some(definition) = definition else {
                continue;
            };
            for call in &definition.symbol().calls {
                let site = Site {
                    call,
                    path: matcher.path(definition.file),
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
        if let Some(definition @ Definition { file, .. }) = entry.definitions.after {
            for mention in matcher.surveys(file).after.mentions_in(definition) {
                let place = (matcher.path(file), mention.line);
                self.mentions.entry(&mention.name).or_insert(place);
            }
        }
    }

    fn has(&self, name: &str) -> bool {
        let mut sides = self.sites.as_ref().into_iter();
        sides.any(|sites| sites.contains_key(name))
    }

    /// The calls that end as `called` is written.
    fn of(&self, Spelling { qualifiers, name }: &Spelling) -> Sides<&[Site<'e>]> {
        let sites = match qualifiers[..] {
            [] => self.sites.as_ref().map(|it| it.get(name.as_str())),
            _ => self.qualified.as_ref().map(|it| it.get(&dotted(qualifiers, name))),
        };
        sites.map(|sites| sites.map_or(&[][..], Vec::as_slice))
    }
}

fn dotted(qualifiers: &[String], name: &str) -> String {
    let qualifiers = qualifiers.iter().map(|it| it.trim_start_matches('$'));
    Vec::from_iter(qualifiers.chain([name])).join(".")
}

impl Site<'_> {
    fn position(&self) -> Position {
        Position::new(self.path, self.call.line)
    }
}

/// The findings of the caller's own calls, or else of those in its nested functions.
fn findings(sites: &[Site]) -> Vec<FoundId> {
    let has_own = sites.iter().any(|site| site.is_own && site.found.is_some());
    let sites = sites.iter().filter(|site| site.is_own || !has_own);
    sites.filter_map(|site| site.found).collect()
}

impl<'e> Subject<'_, 'e> {
    fn table(&self) -> &CallTable<'e> {
        self.call_table.get_or_init(|| {
            let entries = &self.matcher.entries;
            let is_whole = |&id: &EntryId| entries[id].standing != Standing::Half;
            let is_function = |&id: &EntryId| entries[id].symbol().kind == SymbolKind::Function;
            let fitting = self.fitting.iter().copied().filter(is_whole);
            let (functions, mut near): (Vec<_>, Vec<_>) = fitting.partition(is_function);
            near.extend(self.near.iter().copied().filter(is_whole));
            near.sort_unstable();
            CallTable {
                fitting: Calls::new(self.matcher, functions),
                near: Calls::new(self.matcher, near),
                by_last_name: RefCell::default(),
            }
        })
    }

    fn read_called(&self, written: &str) -> Spelling {
        let table = self.table();
        Spelling::choose(written, |it| table.fitting.has(it) || table.near.has(it))
    }

    pub fn calls(&self, written: &str) -> Ruling {
        let called = self.read_called(written);
        self.confirm_call(&self.table().fitting, &called)
            .or_else(|| self.doubt_call(ClaimType::CallsFunction, &called))
            .or_else(|| self.doubt_unproven_call(&called))
            .or_else(|| self.doubt_caller(&called, |counts| counts.after > 0))
            .unwrap_or_else(|| self.does_not_call(&called))
    }

    fn confirm_call(&self, calls: &Calls<'e>, called: &Spelling) -> Option<Ruling> {
        let mut sites = calls.of(called).after.to_vec();
        sites.retain(|site| site.caller_changed);
        let site = sites.first()?;
        Ruling::stated_by(self.matcher, findings(&sites)).or_else(|| {
            let reason = format!("{} changed, and calls `{}`", self.title(), called.name);
            Some(Ruling::confirmed(reason).at(site.position()))
        })
    }

    /// The doubts that both kinds of call claim share.
    fn doubt_call(&self, claim_type: ClaimType, called: &Spelling) -> Option<Ruling> {
        let table = self.table();
        let bare = Spelling::bare(&called.name);
        let confirm = |calls| match claim_type {
            ClaimType::RemoveCall => self.confirm_removed_call(calls, &bare),
            _ => self.confirm_call(calls, &bare),
        };
        let mut known = table.by_last_name.borrow_mut();
        let [fitting, near] = known
            .entry((claim_type, called.name.clone()))
            .or_insert_with(|| [&table.fitting, &table.near].map(confirm));
        let other_qualifier = || {
            let written = dotted(&called.qualifiers, &called.name);
            Some(fitting.as_ref()?.doubted(&format!("it is not written `{written}`")))
        };
        let other_caller = || Some(near.as_ref()?.doubted(self.parent_advice()));
        other_qualifier()
            .or_else(other_caller)
            .or_else(|| self.doubt_from_damage(&self.name))
            .or_else(|| self.doubt_from_damage(&called.name))
    }

    /// The call is old, or may be made in a way that does not show as one.
    fn doubt_unproven_call(&self, Spelling { name, .. }: &Spelling) -> Option<Ruling> {
        let CallTable { fitting, near, .. } = self.table();
        let caller = self.title();
        let doubt = |reason, place| Some(Ruling::unverifiable(reason).at(place));
        for calls in [fitting, near] {
            if let Some(sites) = calls.sites.after.get(name.as_str()) {
                let reason = format!("{caller} is untouched, and already called `{name}`");
                return doubt(reason, sites[0].position());
            }
            if let Some(&(path, line)) = calls.mentions.get(name.as_str()) {
                let reason = format!("{caller} names `{name}` without calling it");
                return doubt(reason, Position::new(path, line));
            }
        }
        let alias = self.occurrences(name).after.alias?;
        let reason = format!("`{name}` is imported as `{}`; claim that name", alias.name);
        doubt(reason, Position::new(self.paths().after, alias.line))
    }

    /// The caller is no function of the file, but the call may be there all the same.
    fn doubt_caller(
        &self,
        Spelling { name, .. }: &Spelling,
        would_hold: impl Fn(Sides<usize>) -> bool,
    ) -> Option<Ruling> {
        if !self.table().fitting.callers.is_empty() {
            return None;
        }
        let counts = self.occurrences(name).map(|it| it.top_level_calls.len());
        let place = self.first_place(name, |it| Some(it.top_level_calls.first()?.line));
        let loose = place.filter(|_| would_hold(counts)).map(|place| {
            let caller = self.title();
            let reason = format!("there is no function {caller}; top-level code calls `{name}`");
            Ruling::unverifiable(reason).at(place)
        });
        loose.or_else(|| self.doubt_from_mentions(&UNSEEN_FORMS))
    }

    fn does_not_call(&self, called: &Spelling) -> Ruling {
        let calls = self.meant_calls();
        let removed = findings(self.table().fitting.of(called).before);
        if let Some(ruling) = self.opposite(removed) {
            return ruling;
        }
        let mut callers = self.entries(&calls.callers);
        let Some(caller) = callers.find_map(|entry| entry.definitions.after) else {
            return self.no_caller();
        };
        let names = calls.sites.after.keys().map(|name| quoted(None, name));
        let others = match list(names) {
            none if none.is_empty() => "nothing, so".to_owned(),
            names => names + ",",
        };
        let reason = format!("{} calls {others} not `{}`", self.title(), called.name);
        Ruling::contradicted(reason).at(self.matcher.position(caller))
    }

    fn meant_calls(&self) -> &Calls<'e> {
        let CallTable { fitting, near, .. } = self.table();
        if fitting.callers.is_empty() { near } else { fitting }
    }

    /// Contradicts a claim by the findings that say the opposite, if there are any.
    fn opposite(&self, findings: Vec<FoundId>) -> Option<Ruling> {
        let mut ruling = Ruling::stated_by(self.matcher, findings)?;
        ruling.verdict = Verdict::Contradicted;
        ruling.reason.insert_str(0, "instead, ");
        Some(ruling)
    }

    fn no_caller(&self) -> Ruling {
        match self.all().find_map(|entry| entry.found) {
            Some(removal) => self.instead(removal),
            None => self.absent(|it| matches!(it, FactType::Add(_) | FactType::Changed(_))),
        }
    }

    pub fn no_longer_calls(&self, written: &str) -> Ruling {
        let called = self.read_called(written);
        self.confirm_removed_call(&self.table().fitting, &called)
            .or_else(|| self.doubt_call(ClaimType::RemoveCall, &called))
            .or_else(|| self.doubt_removed_call(&called))
            .or_else(|| self.doubt_caller(&called, |counts| counts.after < counts.before))
            .unwrap_or_else(|| self.kept_the_call(&called))
    }

    fn confirm_removed_call(&self, calls: &Calls<'e>, called: &Spelling) -> Option<Ruling> {
        let Sides { before, after } = calls.of(called);
        let is_fewer = after.len() < before.len();
        let is_stated = before.iter().any(|it| it.is_own && it.found.is_some());
        // A call that a syntax error swallowed has no finding, and is not gone.
        let may_be_hidden = self.matcher.files[self.file].touches_damage
            && self.doubt_from_damage(&called.name).is_some();
        if !is_stated && (!is_fewer || may_be_hidden) {
            return None;
        }
        Ruling::stated_by(self.matcher, findings(before)).or_else(|| {
            let (caller, name, counts) = (self.title(), &called.name, (before.len(), after.len()));
            let reason =
                format!("calls of `{name}` in {caller} fell from {} to {}", counts.0, counts.1);
            Some(Ruling::confirmed(reason).at(after.first().or(before.first())?.position()))
        })
    }

    /// The call may have been made under an alias, or with other qualifiers than are claimed.
    fn doubt_removed_call(&self, called: &Spelling) -> Option<Ruling> {
        let (calls, name) = (self.meant_calls(), &called.name);
        if calls.of(called).into_iter().any(|sites| !sites.is_empty()) {
            return None;
        }
        if let Some(sites) = calls.sites.before.get(name.as_str()) {
            let reason = format!("{} calls `{name}`, but not written as claimed", self.title());
            return Some(Ruling::unverifiable(reason).at(sites[0].position()));
        }
        let alias = self.occurrences(name).before.alias?;
        let reason = format!("`{name}` was imported as `{}`; claim that name", alias.name);
        Some(Ruling::unverifiable(reason).at(Position::new(self.paths().before, alias.line)))
    }

    fn kept_the_call(&self, called: &Spelling) -> Ruling {
        let calls = self.meant_calls();
        let added = findings(self.table().fitting.of(called).after);
        if let Some(ruling) = self.opposite(added) {
            return ruling;
        }
        let Some(caller) = self.entries(&calls.callers).next() else {
            return self.no_caller();
        };
        let (title, name) = (self.title(), &called.name);
        match calls.of(called).after.first() {
            Some(site) => {
                Ruling::contradicted(format!("{title} still calls `{name}`")).at(site.position())
            }
            None => Ruling::contradicted(format!("{title} never called `{name}`"))
                .at(self.matcher.position(caller.last_seen())),
        }
    }
}
