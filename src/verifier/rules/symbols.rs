//! Claims that a symbol was added, removed, changed or left unchanged.

use super::doubts::{self, UNSEEN_FORMS};
use crate::detector::index::{ChangeIndex, FindingId, InRename, IndexedSymbol, SymbolId};
use crate::detector::{FactType, Fate, Position};
use crate::scanner::{MentionForm, SymbolKind};
use crate::sides::Sides;
use crate::verifier::reason::{FactAt, Hint, SymbolCause};
use crate::verifier::resolve::Candidates;
use crate::verifier::ruling::Ruling;

/// A removal is an addition with the sides swapped. This puts the side with the symbol after.
fn orient<T>(fate: Fate, sides: Sides<T>) -> Sides<T> {
    if fate == Fate::Added { sides } else { sides.swapped() }
}

/// `None` stands for any kind.
fn is_kind(indexed: &IndexedSymbol, kind: Option<SymbolKind>) -> bool {
    let mut symbols = indexed.each().map(|definition| definition.symbol());
    kind.is_none() || symbols.any(|it| Some(it.kind) == kind || it.also_kind == kind)
}

fn with_fate(
    index: &ChangeIndex,
    ids: &[SymbolId],
    kind: Option<SymbolKind>,
    fate: Fate,
) -> Vec<FindingId> {
    let symbols = index.symbols_at(ids).filter(|it| it.fate == fate && is_kind(it, kind));
    symbols.filter_map(|it| it.found).collect()
}

/// The findings of a symbol and its members, calls aside.
fn findings_in(index: &ChangeIndex, id: SymbolId) -> impl Iterator<Item = FindingId> {
    index.with_members(id).filter_map(|id| index.symbols[id].found)
}

/// `fate` says which of the two is claimed.
pub fn added_or_removed(named: &Candidates, fate: Fate, kind: Option<SymbolKind>) -> Ruling {
    let index = named.index;
    let confirm =
        |ids: &[SymbolId], kind| Ruling::stated_by(index, with_fate(index, ids, kind, fate));
    confirm(&named.fitting, kind)
        .or_else(|| doubts::from_damage(named, &named.name))
        .or_else(|| doubts::from_near_miss(named, kind, confirm))
        .or_else(|| doubt_from_new_mention(named, fate, kind))
        .or_else(|| did_otherwise(named, fate, kind))
        .unwrap_or_else(|| never_did(named, fate))
}

/// The name is a member, or is new in a form that may define it unseen.
fn doubt_from_new_mention(
    named: &Candidates,
    fate: Fate,
    kind: Option<SymbolKind>,
) -> Option<Ruling> {
    let is_symbol = named.fitting().any(|it| is_kind(it, kind));
    // A field may share its name with a variable, but nothing else redefines a symbol.
    let forms = match kind {
        _ if !is_symbol => &UNSEEN_FORMS[..],
        Some(SymbolKind::Variable) => &[MentionForm::Member],
        _ => &[],
    };
    let occurrences = orient(fate, named.occurrences(&named.name));
    let new = doubts::possible(named, forms).find_map(|form| {
        let &line = occurrences.after.in_form(form).last()?;
        let counts = occurrences.map(|side| side.in_form(form).len());
        let place = Position::new(orient(fate, named.paths()).after, line);
        let cause = SymbolCause::OnlyMentioned(form).of(named.title());
        (counts.after > counts.before).then(|| Ruling::unverifiable(cause).at(place))
    });
    let lasting = [MentionForm::Member, MentionForm::InMacro];
    let scope = || {
        let mut members = named.index.symbols_at(named.index.scoped(named.file, &named.name));
        doubts::from_scope(named).filter(|_| members.all(|member| member.fate == fate))
    };
    new.or_else(|| doubts::from_forms(named, &lasting).filter(|_| !is_symbol)).or_else(scope)
}

/// The symbol stayed, or did the opposite.
fn did_otherwise(named: &Candidates, fate: Fate, kind: Option<SymbolKind>) -> Option<Ruling> {
    let index = named.index;
    let (opposite, stays) = match fate {
        Fate::Added => (Fate::Removed, SymbolCause::AlreadyThere),
        _ => (Fate::Added, SymbolCause::StillThere),
    };
    let opposite = with_fate(index, &named.fitting, kind, opposite);
    let staying = named.all().find(|it| it.is_on_both_sides());
    let ruling = match staying.and_then(|it| orient(fate, it.definitions).before) {
        Some(it) => Ruling::contradicted(stays.of(it.symbol())).at(index.position(it)),
        None => {
            let found = opposite.first().copied().or(named.all().find_map(|it| it.found))?;
            Ruling::instead(index.finding(found))
        }
    };
    Some(ruling.settling(index, opposite))
}

/// There is no such symbol. Says where the name does occur.
fn never_did(named: &Candidates, fate: Fate) -> Ruling {
    let Candidates { index, file, .. } = *named;
    let occurrences = orient(fate, named.occurrences(&named.name)).after;
    let only = |cause: SymbolCause, line| {
        let place = Position::new(orient(fate, named.paths()).after, line);
        Ruling::contradicted(cause.of(named.title())).at(place)
    };
    if let Some(&elsewhere) = orient(fate, index.moves().first.as_ref()).after.get(&named.name) {
        doubts::absent(named, |_| false)
            .hinting(Some(Hint::Nearest(index.finding(elsewhere).into())))
    } else if let Some(import) = occurrences.import.or(occurrences.alias) {
        only(SymbolCause::OnlyImported, import.line)
    } else if let Some(lines) = occurrences.mentions.values().next()
        && index.named(file, &named.name, None).is_empty()
    {
        only(SymbolCause::OnlyUsed, lines[0])
    } else {
        doubts::absent(named, |it| {
            matches!(
                (fate, it),
                (Fate::Added, FactType::Add(_)) | (Fate::Removed, FactType::Remove(_))
            )
        })
    }
}

pub fn changed(named: &Candidates, kind: Option<SymbolKind>) -> Ruling {
    let confirm = |ids: &[SymbolId], kind| confirm_changed(named, ids, kind);
    let is_symbol = || named.fitting().any(|it| is_kind(it, kind));
    confirm(&named.fitting, kind)
        .or_else(|| changed_out_of_line(named, kind))
        .or_else(|| doubts::from_damage(named, &named.name))
        .or_else(|| doubts::from_near_miss(named, kind, confirm))
        .or_else(|| doubt_from_replacement(named))
        .or_else(|| doubt_from_namesake(named))
        .or_else(|| doubt_from_class_header(named))
        .or_else(|| doubts::from_mentions(named).filter(|_| !is_symbol()))
        .unwrap_or_else(|| did_not_change(named, kind))
}

fn confirm_changed(
    named: &Candidates,
    ids: &[SymbolId],
    kind: Option<SymbolKind>,
) -> Option<Ruling> {
    let index = named.index;
    let is_class = kind == Some(SymbolKind::Class);
    let (mut own, mut members, mut arrivals) = (Vec::new(), Vec::new(), Vec::new());
    for (&id, symbol) in ids.iter().zip(index.symbols_at(ids)) {
        let is_meant = is_kind(symbol, kind) || is_class && is_kind(symbol, Some(SymbolKind::Enum));
        match symbol.fate {
            _ if !is_meant || symbol.in_rename == InRename::Half => {}
            Fate::Changed => own.extend(symbol.found),
            Fate::Added | Fate::Removed if symbol.is_overload => own.extend(symbol.found),
            Fate::Added => arrivals.extend(symbol.found),
            Fate::Same => members.extend(findings_in(index, id)),
            Fate::Removed | Fate::Lost => {}
        }
    }
    // "Changed `Cart`" must not explain a rewrite of each of its methods.
    let keeps_members = matches!(kind, Some(SymbolKind::Class | SymbolKind::Enum));
    if own.is_empty() {
        let moved = || arrivals.iter().find_map(|&it| moved_here(named, it));
        return changed_through(named, members, keeps_members).or_else(moved);
    }
    own.extend(members.into_iter().filter(|_| !keeps_members));
    Ruling::stated_by(index, own)
}

fn changed_through(
    named: &Candidates,
    members: Vec<FindingId>,
    keeps_members: bool,
) -> Option<Ruling> {
    let confirm = |fact| Ruling::confirmed(SymbolCause::MemberChanged(fact).of(named.title()));
    let mut ruling = Ruling::by_first(named.index, members, confirm)?;
    if keeps_members {
        ruling.settles.clear();
    }
    Some(ruling)
}

/// The type is defined in another file, and its methods in this one: `void Cart::clear() {}`.
fn changed_out_of_line(named: &Candidates, kind: Option<SymbolKind>) -> Option<Ruling> {
    let Candidates { index, file, .. } = *named;
    let is_method = |it: &IndexedSymbol| {
        it.symbol().kind == SymbolKind::Function && it.symbol().parent_class.is_some()
    };
    let mut namesakes = index.symbols_at(index.named(file, &named.name, None));
    if !matches!(kind, Some(SymbolKind::Class | SymbolKind::Enum)) || !namesakes.all(is_method) {
        return None;
    }
    let methods = index.symbols_at(index.scoped(file, &named.name));
    let methods = methods.filter(|it| it.symbol().parent_class.as_ref() == Some(&named.name));
    changed_through(named, methods.filter_map(|it| it.found).collect(), true)
}

/// An added symbol has changed if it came from another file, and differs from what left there.
fn moved_here(named: &Candidates, arrival: FindingId) -> Option<Ruling> {
    let index = named.index;
    let added = index.finding(arrival);
    let sources = index.moves().sources(added);
    let &source = sources.iter().find(|&&it| index.findings[it].file != named.file)?;
    if index.moves().moved_unchanged(added) {
        return None;
    }
    let [from, to] = [source, arrival].map(|id| FactAt::from(index.finding(id)).position());
    let halves = [arrival].into_iter().chain((sources.len() == 1).then_some(source));
    let ruling = Ruling::confirmed(SymbolCause::MovedAndDiffers { from }.of(named.title())).at(to);
    Some(ruling.showing(index, Some(arrival)).settling(index, halves.collect()))
}

/// One symbol of this name went and another came, of another kind or in another scope.
fn doubt_from_replacement(named: &Candidates) -> Option<Ruling> {
    let find =
        |fate| named.fitting().find(|it| it.fate == fate && it.in_rename != InRename::Half)?.found;
    let (removed, added) = (find(Fate::Removed)?, find(Fate::Added)?);
    let hint = Hint::ClaimBoth(named.index.finding(removed).into());
    Some(Ruling::stated_by(named.index, vec![added])?.doubted(hint))
}

/// One symbol of this name stayed, and another came or went in another module of the file.
fn doubt_from_namesake(named: &Candidates) -> Option<Ruling> {
    let is_plain =
        |it: &&IndexedSymbol| it.in_rename == InRename::No && it.symbol().container.is_none();
    let mut symbols = named.fitting().filter(is_plain);
    symbols.clone().find(|it| it.is_on_both_sides())?;
    let namesake = symbols.find_map(|it| it.found)?;
    Some(Ruling::stated_by(named.index, vec![namesake])?.doubted(Hint::ClaimThat))
}

/// A constructor that is no symbol may be the header of its class: `class Cart(val tax: Int)`.
fn doubt_from_class_header(named: &Candidates) -> Option<Ruling> {
    let Candidates { index, file, .. } = *named;
    let class = named.parent.as_deref().filter(|_| named.fitting.is_empty())?;
    if ![class, "constructor"].contains(&named.name.as_str()) {
        return None;
    }
    let changed =
        with_fate(index, index.named(file, class, None), Some(SymbolKind::Class), Fate::Changed);
    Some(Ruling::stated_by(index, changed)?.doubted(Hint::ClaimThat))
}

fn did_not_change(named: &Candidates, kind: Option<SymbolKind>) -> Ruling {
    let index = named.index;
    if let Some(same) = named.all().find(|it| it.is_on_both_sides()) {
        let cause = SymbolCause::SameCode { is_renamed: same.renamed.is_some() }.of(same.symbol());
        return Ruling::contradicted(cause).at(index.position(same.last_seen()));
    }
    let opposites =
        [Fate::Added, Fate::Removed].map(|fate| with_fate(index, &named.fitting, kind, fate));
    let opposites = opposites.concat();
    match opposites.first().copied().or(named.all().find_map(|it| it.found)) {
        Some(found) => Ruling::instead(index.finding(found)).settling(index, opposites),
        None => doubts::absent(named, |it| matches!(it, FactType::Changed(_))),
    }
}

pub fn unchanged(named: &Candidates) -> Ruling {
    let index = named.index;
    let doubt = || doubts::from_damage(named, &named.name);
    let meant = closest(named);
    let first_fact =
        |&id: &SymbolId| findings_in(index, id).min_by_key(|&it| index.finding(it).line);
    if let Some(found) = meant.iter().find_map(first_fact) {
        return Ruling::instead(index.finding(found)).showing(index, Some(found));
    }
    let Some(same) = index.symbols_at(&meant).next() else {
        return doubt()
            .or_else(|| unchanged_without_parent(named))
            .or_else(|| doubts::from_mentions(named))
            .unwrap_or_else(|| doubts::absent(named, |_| false));
    };
    let mut members = meant.iter().flat_map(|&id| index.with_members(id));
    match members.find(|&id| index.symbols[id].fate == Fate::Lost) {
        Some(lost) => Ruling::unverifiable(SymbolCause::PartlyUnparsed.of(named.title()))
            .at(index.position(index.symbols[lost].last_seen())),
        None => (doubt().filter(|_| index.files[named.file].touches_damage))
            .unwrap_or_else(|| confirm_unchanged(index, same)),
    }
}

fn confirm_unchanged(index: &ChangeIndex, same: &IndexedSymbol) -> Ruling {
    Ruling::confirmed(SymbolCause::Unchanged.of(same.symbol())).at(index.position(same.last_seen()))
}

/// The fitting symbols, or only those directly in the claimed scope if there are such.
fn closest(named: &Candidates) -> Vec<SymbolId> {
    let symbols = &named.index.symbols;
    let whole = named.fitting.iter().copied().filter(|&id| symbols[id].in_rename != InRename::Half);
    let (direct, deeper): (Vec<_>, _) =
        whole.partition(|&id| symbols[id].last_seen().scopes().next() == named.parent.as_deref());
    if direct.is_empty() { deeper } else { direct }
}

fn unchanged_without_parent(named: &Candidates) -> Option<Ruling> {
    let index = named.index;
    Some(match index.symbols_at(&named.near).find(|it| it.fate == Fate::Same) {
        Some(same) => confirm_unchanged(index, same).doubted(doubts::parent_hint(named)),
        None => Ruling::instead(index.finding(named.all().find_map(|it| it.found)?)),
    })
}
