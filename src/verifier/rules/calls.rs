//! Claims that a function calls another, or no longer does.

use rustc_hash::FxHashMap;

use super::call_sites::{CallSites, dotted, findings};
use super::doubts;
use crate::claims::Spelling;
use crate::detector::index::{InRename, SymbolId};
use crate::detector::{FactType, Position};
use crate::scanner::SymbolKind;
use crate::sides::Sides;
use crate::verifier::reason::{CallCause, Cause, Hint, Listed};
use crate::verifier::resolve::Candidates;
use crate::verifier::ruling::Ruling;

/// The calls in the symbols that a claimed caller may mean.
pub struct CallTable<'e> {
    /// In the functions that the claim names rightly.
    fitting: CallSites<'e>,
    /// In those that lack only their `parent_class`, and in symbols of other kinds.
    near: CallSites<'e>,
    /// The rulings on `loads` in both, which each of `a.loads`, `b.loads`, ... would work out anew.
    by_last_name: FxHashMap<(String, bool), [Option<Ruling>; 2]>,
}

impl<'e> CallTable<'e> {
    pub fn new(caller: &Candidates<'_, 'e>) -> Self {
        let symbols = &caller.index.symbols;
        let is_whole = |&id: &SymbolId| symbols[id].in_rename != InRename::Half;
        let is_function = |&id: &SymbolId| symbols[id].symbol().kind == SymbolKind::Function;
        let fitting = caller.fitting.iter().copied().filter(is_whole);
        let (functions, mut near): (Vec<_>, Vec<_>) = fitting.partition(is_function);
        near.extend(caller.near.iter().copied().filter(is_whole));
        near.sort_unstable();
        let [fitting, near] = [functions, near].map(|ids| CallSites::new(caller.index, ids));
        Self { fitting, near, by_last_name: FxHashMap::default() }
    }

    fn meant(&self) -> &CallSites<'e> {
        if self.fitting.callers.is_empty() { &self.near } else { &self.fitting }
    }
}

pub fn rule(caller: &Candidates, table: &mut CallTable, callee: &str, is_removed: bool) -> Ruling {
    let is_known = |it: &str| table.fitting.has(it) || table.near.has(it);
    let marked = Spelling::marked_in(caller.index.path(caller.file), callee);
    let called = &marked.unwrap_or_else(|| Spelling::choose(callee, is_known));
    let confirm = if is_removed { confirm_removed_call } else { confirm_call };
    let by_other_name = || {
        let bare = Spelling::bare(&called.name);
        let known = table.by_last_name.entry((called.name.clone(), is_removed));
        match known
            .or_insert_with(|| [&table.fitting, &table.near].map(|it| confirm(caller, it, &bare)))
        {
            [Some(it), _] => {
                Some(it.doubted(Hint::NotWrittenAs(dotted(&called.qualifiers, &called.name))))
            }
            [_, near] => Some(near.as_ref()?.doubted(doubts::parent_hint(caller))),
        }
    };
    let ruling = confirm(caller, &table.fitting, called)
        .or_else(by_other_name)
        .or_else(|| doubts::from_damage(caller, &caller.name))
        .or_else(|| doubts::from_damage(caller, &called.name));
    match is_removed {
        false => (ruling.or_else(|| doubt_unproven_call(caller, table, called)))
            .or_else(|| doubt_caller(caller, table, called, |counts| counts.after > 0))
            .unwrap_or_else(|| does_not_call(caller, table, called)),
        true => (ruling.or_else(|| doubt_removed_call(caller, table.meant(), called)))
            .or_else(|| doubt_caller(caller, table, called, |counts| counts.after < counts.before))
            .unwrap_or_else(|| kept_the_call(caller, table, called)),
    }
}

fn because(caller: &Candidates, called: &Spelling, cause: CallCause) -> Cause {
    Cause::Call { caller: caller.title(), callee: called.name.clone(), cause }
}

fn confirm_call(caller: &Candidates, calls: &CallSites, called: &Spelling) -> Option<Ruling> {
    let mut sites = calls.of(called).after.to_vec();
    sites.retain(|site| site.caller_changed);
    let site = sites.first()?;
    Ruling::stated_by(caller.index, findings(&sites)).or_else(|| {
        Some(
            Ruling::confirmed(because(caller, called, CallCause::ChangedAndCalls))
                .at(site.position()),
        )
    })
}

/// The call is old, or may be made in a way that does not show as one: `map(check, rows)`.
fn doubt_unproven_call(
    caller: &Candidates,
    table: &CallTable,
    called: &Spelling,
) -> Option<Ruling> {
    let doubt = |cause, place| Some(Ruling::unverifiable(because(caller, called, cause)).at(place));
    for calls in [&table.fitting, &table.near] {
        if let Some(sites) = calls.sites.after.get(called.name.as_str()) {
            return doubt(CallCause::AlreadyCalled, sites[0].position());
        }
        if let Some(&(path, line)) = calls.mentions.get(called.name.as_str()) {
            return doubt(CallCause::OnlyNames, Position::new(path, line));
        }
    }
    let alias = caller.occurrences(&called.name).after.alias?;
    let cause = CallCause::Aliased { alias: alias.name.clone(), is_old: false };
    doubt(cause, Position::new(caller.paths().after, alias.line))
}

/// The caller is no function of the file, but the call may be there all the same.
fn doubt_caller(
    caller: &Candidates,
    table: &CallTable,
    called: &Spelling,
    would_hold: impl Fn(Sides<usize>) -> bool,
) -> Option<Ruling> {
    if !table.fitting.callers.is_empty() {
        return None;
    }
    let counts = caller.occurrences(&called.name).map(|it| it.top_level_calls.len());
    let place = caller.first_place(&called.name, |it| Some(it.top_level_calls.first()?.line));
    let doubt = Ruling::unverifiable(because(caller, called, CallCause::OnlyAtTopLevel));
    let at_top_level = place.filter(|_| would_hold(counts)).map(|place| doubt.at(place));
    at_top_level.or_else(|| doubts::from_mentions(caller))
}

fn does_not_call(caller: &Candidates, table: &CallTable, called: &Spelling) -> Ruling {
    let (index, calls) = (caller.index, table.meant());
    let removed = findings(table.fitting.of(called).before);
    Ruling::by_first(index, removed, Ruling::instead).unwrap_or_else(|| {
        let Some(function) = index.symbols_at(&calls.callers).find_map(|it| it.definitions.after)
        else {
            return no_caller(caller);
        };
        let cause = CallCause::CallsOthers(Listed::new(calls.sites.after.keys()));
        Ruling::contradicted(because(caller, called, cause)).at(index.position(function))
    })
}

fn no_caller(caller: &Candidates) -> Ruling {
    match caller.all().find_map(|it| it.found) {
        Some(removal) => Ruling::instead(caller.index.finding(removal)),
        None => doubts::absent(caller, |it| matches!(it, FactType::Add(_) | FactType::Changed(_))),
    }
}

fn confirm_removed_call(
    caller: &Candidates,
    calls: &CallSites,
    called: &Spelling,
) -> Option<Ruling> {
    let sites @ Sides { before, after } = calls.of(called);
    let is_stated = before.iter().any(|it| it.is_own && it.found.is_some());
    // A call that a syntax error swallowed has no finding, and is not gone.
    let may_be_hidden = caller.index.files[caller.file].touches_damage
        && doubts::from_damage(caller, &called.name).is_some();
    if !is_stated && (after.len() >= before.len() || may_be_hidden) {
        return None;
    }
    Ruling::stated_by(caller.index, findings(before)).or_else(|| {
        let cause = because(caller, called, CallCause::Fewer(sites.map(<[_]>::len)));
        Some(Ruling::confirmed(cause).at(after.first().or(before.first())?.position()))
    })
}

/// The call may have been made under an alias, or with other qualifiers than are claimed.
fn doubt_removed_call(caller: &Candidates, calls: &CallSites, called: &Spelling) -> Option<Ruling> {
    let doubt = |cause, place| Some(Ruling::unverifiable(because(caller, called, cause)).at(place));
    if calls.of(called).into_iter().any(|sites| !sites.is_empty()) {
        return None;
    }
    if let Some(sites) = calls.sites.before.get(called.name.as_str()) {
        return doubt(CallCause::WrittenOtherwise, sites[0].position());
    }
    let alias = caller.occurrences(&called.name).before.alias?;
    let cause = CallCause::Aliased { alias: alias.name.clone(), is_old: true };
    doubt(cause, Position::new(caller.paths().before, alias.line))
}

fn kept_the_call(caller: &Candidates, table: &CallTable, called: &Spelling) -> Ruling {
    let (index, calls) = (caller.index, table.meant());
    let added = findings(table.fitting.of(called).after);
    Ruling::by_first(index, added, Ruling::instead).unwrap_or_else(|| {
        let (cause, place) = match (index.symbols_at(&calls.callers).next(), calls.of(called).after)
        {
            (None, _) => return no_caller(caller),
            (_, [site, ..]) => (CallCause::StillCalls, site.position()),
            (Some(function), []) => (CallCause::NeverCalled, index.position(function.last_seen())),
        };
        Ruling::contradicted(because(caller, called, cause)).at(place)
    })
}
