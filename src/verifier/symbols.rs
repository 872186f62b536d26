//! Claims that a symbol was added, removed, changed or left unchanged.

use super::Position;
use super::entry::{Entry, Standing};
use super::matcher::{EntryId, FoundId};
use super::ruling::Ruling;
use super::subject::{Subject, UNSEEN_FORMS};
use super::wording::{describe, title};
use crate::detector::{FactType, Fate};
use crate::scanner::{MentionForm, SymbolKind};
use crate::sides::Sides;

/// An addition, or a removal, which is the same with the sides swapped.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Direction {
    pub fate: Fate,
    opposite: Fate,
    stays: &'static str,
}

pub(super) const CAME: Direction =
    Direction { fate: Fate::Added, opposite: Fate::Removed, stays: "was already there" };

pub(super) const WENT: Direction =
    Direction { fate: Fate::Removed, opposite: Fate::Added, stays: "is still there" };

impl Direction {
    /// Puts the side that should have the symbol after.
    fn orient<T>(self, sides: Sides<T>) -> Sides<T> {
        match self.fate {
            Fate::Added => sides,
            _ => sides.swapped(),
        }
    }

    fn is_stated_by(self, change_type: FactType) -> bool {
        matches!(
            (self.fate, change_type),
            (Fate::Added, FactType::Add(_)) | (Fate::Removed, FactType::Remove(_))
        )
    }
}

/// `None` stands for any kind.
fn is_kind(entry: &Entry, kind: Option<SymbolKind>) -> bool {
    let mut symbols = entry.each().map(|definition| definition.symbol());
    kind.is_none() || symbols.any(|it| Some(it.kind) == kind || it.also_kind == kind)
}

impl Subject<'_, '_> {
    fn with_fate(&self, ids: &[EntryId], kind: Option<SymbolKind>, fate: Fate) -> Vec<FoundId> {
        let entries = self.entries(ids);
        let entries = entries.filter(|entry| entry.fate == fate && is_kind(entry, kind));
        entries.filter_map(|entry| entry.found).collect()
    }

    pub fn came_or_went(&self, direction: Direction, kind: Option<SymbolKind>) -> Ruling {
        let confirm = |ids: &[EntryId], kind| {
            Ruling::stated_by(self.matcher, self.with_fate(ids, kind, direction.fate))
        };
        confirm(&self.fitting, kind)
            .or_else(|| self.doubt_from_damage(&self.name))
            .or_else(|| self.doubt_from_near_miss(kind, confirm))
            .or_else(|| self.doubt_from_new_mention(direction, kind))
            .or_else(|| self.did_otherwise(direction, kind))
            .unwrap_or_else(|| self.never_did(direction))
    }

    /// The name is a member, or is new in a form that may define it unseen.
    fn doubt_from_new_mention(
        &self,
        direction: Direction,
        kind: Option<SymbolKind>,
    ) -> Option<Ruling> {
        let is_symbol = self.entries(&self.fitting).any(|it| is_kind(it, kind));
        // A field may share its name with a variable, but nothing else redefines a symbol.
        let forms = match kind {
            _ if !is_symbol => &UNSEEN_FORMS[..],
            Some(SymbolKind::Variable) => &[MentionForm::Member],
            _ => &[],
        };
        let occurrences = direction.orient(self.occurrences(&self.name));
        let new = self.possible(forms).find_map(|form| {
            let &line = occurrences.after.in_form(form).last()?;
            let counts = occurrences.map(|side| side.in_form(form).len());
            let place = Position::new(direction.orient(self.paths()).after, line);
            (counts.after > counts.before).then(|| self.unseen(form).at(place))
        });
        let lasting = [MentionForm::Member, MentionForm::InMacro];
        let scope = || {
            let mut members = self.entries(self.matcher.scoped(self.file, &self.name));
            let is_new = members.all(|member| member.fate == direction.fate);
            self.doubt_from_scope().filter(|_| is_new)
        };
        new.or_else(|| self.doubt_from_forms(&lasting).filter(|_| !is_symbol)).or_else(scope)
    }

    /// The symbol stayed, or did the opposite.
    fn did_otherwise(&self, direction: Direction, kind: Option<SymbolKind>) -> Option<Ruling> {
        let opposite = self.with_fate(&self.fitting, kind, direction.opposite);
        let staying = self.all().find(|entry| entry.is_on_both_sides());
        let ruling = match staying.and_then(|it| direction.orient(it.definitions).before) {
            Some(definition) => {
                let reason = format!("{} {}", title(definition.symbol()), direction.stays);
                Ruling::contradicted(reason).at(self.matcher.position(definition))
            }
            None => {
                self.instead(*opposite.first().or(self.all().find_map(|it| it.found.as_ref()))?)
            }
        };
        Some(ruling.settling(self.matcher, opposite))
    }

    /// Contradicts a claim by what happened instead.
    pub fn instead(&self, found: FoundId) -> Ruling {
        let finding = self.matcher.finding(found);
        let mut ruling = Ruling::contradicted(format!("instead, {}", describe(finding)));
        ruling.position = Some(finding.into());
        ruling
    }

    /// There is no such symbol. Says where the name does occur.
    fn never_did(&self, direction: Direction) -> Ruling {
        let matcher = self.matcher;
        let occurrences = direction.orient(self.occurrences(&self.name)).after;
        let place = |line| Position::new(direction.orient(self.paths()).after, line);
        let mut ruling = self.absent(|change_type| direction.is_stated_by(change_type));
        let elsewhere = direction.orient(matcher.traffic().first.as_ref()).after;
        if let Some(&found) = elsewhere.get(&self.name) {
            let found = describe(matcher.finding(found));
            if !ruling.reason.ends_with(&found) {
                ruling = self.absent(|_| false);
                ruling.reason.extend(["; ", &found]);
            }
        } else if let Some(import) = occurrences.import.or(occurrences.alias) {
            ruling.reason = format!("{} is only imported, not defined", self.title());
            return ruling.at(place(import.line));
        } else if let Some(lines) = occurrences.mentions.values().next()
            && matcher.named(self.file, &self.name, None).is_empty()
        {
            ruling.reason = format!("{} is only used, not defined", self.title());
            return ruling.at(place(lines[0]));
        }
        ruling
    }

    pub fn changed(&self, kind: SymbolKind) -> Ruling {
        let confirm = |ids: &[EntryId], kind| self.confirm_changed(ids, kind);
        let is_symbol = self.entries(&self.fitting).any(|it| is_kind(it, Some(kind)));
        confirm(&self.fitting, Some(kind))
            .or_else(|| self.changed_out_of_line(kind))
            .or_else(|| self.doubt_from_damage(&self.name))
            .or_else(|| self.doubt_from_near_miss(Some(kind), confirm))
            .or_else(|| self.doubt_from_replacement())
            .or_else(|| self.doubt_from_namesake())
            .or_else(|| self.doubt_from_class_header())
            .or_else(|| self.doubt_from_mentions(&UNSEEN_FORMS).filter(|_| !is_symbol))
            .unwrap_or_else(|| self.did_not_change(kind))
    }

    fn confirm_changed(&self, ids: &[EntryId], kind: Option<SymbolKind>) -> Option<Ruling> {
        let matcher = self.matcher;
        let is_class = kind == Some(SymbolKind::Class);
        let (mut own, mut members, mut arrivals) = (Vec::new(), Vec::new(), Vec::new());
        for (&id, entry) in ids.iter().zip(self.entries(ids)) {
            let is_meant =
                is_kind(entry, kind) || is_class && is_kind(entry, Some(SymbolKind::Enum));
            match entry.fate {
                _ if !is_meant || entry.standing == Standing::Half => {}
                Fate::Changed => own.extend(entry.found),
                Fate::Added | Fate::Removed if entry.is_overload => own.extend(entry.found),
                Fate::Added => arrivals.extend(entry.found),
                Fate::Same => members.extend(self.findings_in(id)),
                Fate::Removed | Fate::Lost => {}
            }
        }
        let keeps_members = matches!(kind, Some(SymbolKind::Class | SymbolKind::Enum));
        if own.is_empty() {
            let moved = || arrivals.iter().find_map(|&it| self.moved_here(it));
            return self.changed_through(members, keeps_members).or_else(moved);
        }
        own.extend(members.into_iter().filter(|_| !keeps_members));
        Ruling::stated_by(matcher, own)
    }

    /// The findings of a symbol and its members, calls aside.
    fn findings_in(&self, id: EntryId) -> impl Iterator<Item = FoundId> {
        let entries = self.matcher.with_members(id);
        entries.filter_map(|id| self.matcher.entries[id].found)
    }

    fn changed_through(&self, members: Vec<FoundId>, keeps_members: bool) -> Option<Ruling> {
        let mut ruling = Ruling::stated_by(self.matcher, members)?;
        ruling.reason = format!("{} changed: {}", self.title(), ruling.reason);
        if keeps_members {
            ruling.settles.clear();
        }
        Some(ruling)
    }

    /// The type is defined in another file, and its methods in this one.
    fn changed_out_of_line(&self, kind: SymbolKind) -> Option<Ruling> {
        let Self { matcher, file, .. } = *self;
        let is_method = |entry: &Entry| {
            let symbol = entry.symbol();
            symbol.kind == SymbolKind::Function && symbol.parent_class.is_some()
        };
        let mut namesakes = self.entries(matcher.named(file, &self.name, None));
        if !matches!(kind, SymbolKind::Class | SymbolKind::Enum)
            || matcher.scoped(file, &self.name).is_empty()
            || !namesakes.all(is_method)
        {
            return None;
        }
        let methods = self.entries(matcher.scoped(file, &self.name));
        let methods = methods.filter(|it| it.symbol().parent_class.as_ref() == Some(&self.name));
        self.changed_through(methods.filter_map(|it| it.found).collect(), true)
    }

    /// An added symbol has changed if it came from another file, and differs from what left there.
    fn moved_here(&self, arrival: FoundId) -> Option<Ruling> {
        let matcher = self.matcher;
        let added = matcher.finding(arrival);
        let sources = matcher.traffic().sources(added);
        let &source = sources.iter().find(|&&it| matcher.found[it].file != self.file)?;
        if matcher.traffic().moved_unchanged(added) {
            return None;
        }
        let from = Position::from(matcher.finding(source));
        let reason = format!("{} moved here from {from}, and differs", self.title());
        let halves = [arrival].into_iter().chain((sources.len() == 1).then_some(source));
        let ruling = Ruling::confirmed(reason).at(added.into());
        Some(ruling.showing(matcher, Some(arrival)).settling(matcher, halves.collect()))
    }

    /// One symbol of this name went and another came, of another kind or in another scope.
    fn doubt_from_replacement(&self) -> Option<Ruling> {
        let find = |fate| {
            let mut entries = self.entries(&self.fitting);
            entries.find(|it| it.fate == fate && it.standing != Standing::Half)?.found
        };
        let (removed, added) = (find(Fate::Removed)?, find(Fate::Added)?);
        let removed = describe(self.matcher.finding(removed));
        let added = Ruling::stated_by(self.matcher, vec![added])?;
        Some(added.doubted(&format!("{removed}, so claim both")))
    }

    /// One symbol of this name stayed, and another came or went in another module.
    fn doubt_from_namesake(&self) -> Option<Ruling> {
        let is_plain = |entry: &&Entry| {
            entry.standing == Standing::Untouched && entry.symbol().container.is_none()
        };
        let mut entries = self.entries(&self.fitting).filter(is_plain);
        entries.clone().find(|entry| entry.is_on_both_sides())?;
        let namesake = entries.find_map(|entry| entry.found)?;
        Some(Ruling::stated_by(self.matcher, vec![namesake])?.doubted("claim that instead"))
    }

    /// A constructor that is no symbol may be the header of its class, which has changed.
    fn doubt_from_class_header(&self) -> Option<Ruling> {
        let class = self.parent.as_deref().filter(|_| self.fitting.is_empty())?;
        if ![class, "constructor"].contains(&self.name.as_str()) {
            return None;
        }
        let classes = self.matcher.named(self.file, class, None);
        let changed = self.with_fate(classes, Some(SymbolKind::Class), Fate::Changed);
        Some(Ruling::stated_by(self.matcher, changed)?.doubted("claim that instead"))
    }

    fn did_not_change(&self, kind: SymbolKind) -> Ruling {
        let matcher = self.matcher;
        if let Some(entry) = self.all().find(|entry| entry.is_on_both_sides()) {
            let aside = match entry.renamed {
                Some(_) => "its name, formatting and comments",
                None => "formatting and comments",
            };
            let reason = format!("{} is the same, {aside} aside", title(entry.symbol()));
            return Ruling::contradicted(reason).at(matcher.position(entry.last_seen()));
        }
        let opposites = [Fate::Added, Fate::Removed];
        let opposites = opposites.map(|fate| self.with_fate(&self.fitting, Some(kind), fate));
        let opposites = opposites.concat();
        match opposites.first().copied().or(self.all().find_map(|it| it.found)) {
            Some(found) => self.instead(found).settling(matcher, opposites),
            None => self.absent(|change_type| matches!(change_type, FactType::Changed(_))),
        }
    }

    pub fn unchanged(&self) -> Ruling {
        let matcher = self.matcher;
        let may_be_hidden = matcher.files[self.file].touches_damage;
        let doubt = || self.doubt_from_damage(&self.name);
        let meant = self.closest();
        let first_fact = |&id: &EntryId| {
            let findings = self.findings_in(id);
            findings.min_by_key(|&found| matcher.finding(found).line)
        };
        if let Some(found) = meant.iter().find_map(first_fact) {
            return self.instead(found).showing(matcher, Some(found));
        }
        let Some(entry) = self.entries(&meant).next() else {
            return doubt()
                .or_else(|| self.unchanged_without_parent())
                .or_else(|| self.doubt_from_mentions(&UNSEEN_FORMS))
                .unwrap_or_else(|| self.absent(|_| false));
        };
        let reason = format!("{} is unchanged", title(entry.symbol()));
        let confirmed = Ruling::confirmed(reason).at(matcher.position(entry.last_seen()));
        let mut members = meant.iter().flat_map(|&id| matcher.with_members(id));
        match members.find(|&id| matcher.entries[id].fate == Fate::Lost) {
            Some(lost) => {
                let reason = format!("a syntax error hides part of {}", self.title());
                Ruling::unverifiable(reason).at(matcher.position(matcher.entries[lost].last_seen()))
            }
            None => doubt().filter(|_| may_be_hidden).unwrap_or(confirmed),
        }
    }

    /// The fitting symbols, or only those directly in the claimed scope if there are such.
    fn closest(&self) -> Vec<EntryId> {
        let entries = &self.matcher.entries;
        let whole = self.fitting.iter().copied();
        let whole = whole.filter(|&id| entries[id].standing != Standing::Half);
        let (direct, deeper): (Vec<_>, _) = whole
            .partition(|&id| entries[id].last_seen().scopes().next() == self.parent.as_deref());
        if direct.is_empty() { deeper } else { direct }
    }

    fn unchanged_without_parent(&self) -> Option<Ruling> {
        let Some(same) = self.entries(&self.near).find(|it| it.fate == Fate::Same) else {
            return Some(self.instead(self.all().find_map(|entry| entry.found)?));
        };
        let reason = format!("{} is unchanged", title(same.symbol()));
        let ruling = Ruling::confirmed(reason).at(self.matcher.position(same.last_seen()));
        Some(ruling.doubted(self.parent_advice()))
    }
}
