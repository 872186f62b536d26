//! The exact claims that one from prose may mean.

use crate::claims::{Action, ClaimRecord, Says, SymbolRef};
use crate::detector::index::{BareNames, NamedSymbol};
use crate::detector::{Fate, FileEvidence};
use crate::paths::has_components;
use crate::scanner::SymbolKind;
use crate::states::Status;
use crate::verifier::rules::entries;

/// The likeliest comes first.
pub fn meanings(says: &Says, names: &BareNames) -> Vec<Says> {
    let is_in_place = |file: &&FileEvidence| {
        says.place().is_none_or(|place| has_components(&file.path, names.plain(place)))
    };
    let mut meanings: Vec<_> = match says {
        Says::Symbol(symbol, action) => {
            let own =
                definitions(symbol, names).into_iter().flat_map(|it| of_symbol(action, it, names));
            let others =
                names.files_with_members_of(&symbol.name).iter().copied().filter(is_in_place);
            own.chain(others.filter_map(|file| of_members(&symbol.name, action, file, names)))
                .collect()
        }
        Says::Call { caller, callee, is_removed } => {
            let call = |it| Says::Call {
                caller: exact(it),
                callee: callee.clone(),
                is_removed: *is_removed,
            };
            definitions(caller, names).into_iter().map(call).collect()
        }
        Says::File(stated, action) => {
            let files = match action {
                Action::Keep if names.files(&stated.path).is_empty() => Vec::from_iter(
                    names.at(&stated.path).filter(|it| !it.is_skipped && it.status == Status::Same),
                ),
                Action::Rename { old: None, .. } => names.namesakes(&stated.path).to_vec(),
                _ => names.files(&stated.path),
            };
            let files = files.into_iter().filter(is_in_place);
            files.flat_map(|file| of_file(action, &stated.path, file, names)).collect()
        }
        Says::Entry(entry) => entries::grounds(entry, names),
        Says::TestsAdded => vec![says.clone()],
        Says::NoReferences(_) | Says::CheckPassed(_) => Vec::new(),
    };
    // Overloads make the same claim.
    meanings.dedup();
    meanings
}

/// The symbols of that name which lie where the sentence says.
pub fn definitions<'e>(symbol: &SymbolRef, names: &BareNames<'e>) -> Vec<NamedSymbol<'e>> {
    names.within(&symbol.name, [symbol.owner.as_deref(), symbol.place.as_deref()])
}

/// How an exact claim names a symbol.
pub fn exact(named: NamedSymbol) -> SymbolRef {
    let symbol = named.symbol();
    SymbolRef {
        name: symbol.name.clone(),
        owner: symbol.parent_class.clone(),
        kind: Some(symbol.kind),
        place: Some(named.file.path.clone()),
    }
}

fn of_symbol(action: &Action, named: NamedSymbol, names: &BareNames) -> Vec<Says> {
    let actions = match (action, named.fate) {
        (Action::Add, Fate::Added) | (Action::Remove, Fate::Removed) | (Action::Keep, _) => {
            vec![action.clone()]
        }
        (Action::Touch, Fate::Added) => vec![Action::Change, Action::Add],
        (Action::Change | Action::Touch, _) => vec![Action::Change],
        (Action::Rename { old, from }, Fate::Added) => {
            let old = old.as_ref().unwrap_or(&named.symbol().name);
            Vec::from_iter(renamed(named, &names.within(old, [from.as_deref(), None])))
        }
        (Action::Add | Action::Remove | Action::Rename { .. }, _) => Vec::new(),
    };
    actions.into_iter().map(|action| Says::Symbol(exact(named), action)).collect()
}

/// A type also changes through its methods in a file that does not define it.
fn of_members(name: &str, action: &Action, file: &FileEvidence, names: &BareNames) -> Option<Says> {
    let is_meant = matches!(action, Action::Change | Action::Touch)
        && names.named(name).iter().all(|it| it.file.path != file.path);
    let (kind, place) = (Some(SymbolKind::Class), Some(file.path.clone()));
    is_meant.then(|| {
        Says::Symbol(SymbolRef { name: name.to_owned(), owner: None, kind, place }, Action::Change)
    })
}

/// That `new` is what became of the nearest of `sources` that went.
fn renamed(new: NamedSymbol, sources: &[NamedSymbol]) -> Option<Action> {
    let distance = |old: &&NamedSymbol| {
        let is_in_other_type = old.symbol().parent_class != new.symbol().parent_class;
        (is_in_other_type, old.file.path != new.file.path)
    };
    let old = sources.iter().filter(|it| it.fate == Fate::Removed).min_by_key(distance)?;
    let name = &old.symbol().name;
    let old_name = match &old.symbol().parent_class {
        Some(parent) if distance(&old).0 => format!("{parent}.{name}"),
        _ => name.clone(),
    };
    Some(Action::Rename { old: Some(old_name), from: Some(old.file.path.clone()) })
}

fn of_file(action: &Action, stated: &str, file: &FileEvidence, names: &BareNames) -> Vec<Says> {
    let actions = match action {
        Action::Add | Action::Remove | Action::Change | Action::Keep => vec![action.clone()],
        Action::Touch => vec![Action::Change, Action::Add],
        Action::Rename { old, .. } => {
            let mut sources = names.files(old.as_deref().unwrap_or(stated)).into_iter();
            let old = sources.find(|old| old.status == Status::Deleted);
            Vec::from_iter(
                old.map(|old| Action::Rename { old: Some(old.path.clone()), from: None }),
            )
        }
    };
    actions.into_iter().map(|action| Says::about_file(&file.path, action)).collect()
}

/// The record that a report shows where no fact has filled in what the sentence leaves out.
pub fn as_stated(says: &Says) -> ClaimRecord {
    let mut record = ClaimRecord::from(says);
    // The place of "added `total` to `Cart`" is no file.
    if says.symbol().is_some() && !record.file_path.contains(['.', '/']) {
        let holder = Some(std::mem::take(&mut record.file_path)).filter(|it| !it.is_empty());
        record.parent_class = record.parent_class.or(holder);
    }
    record
}
