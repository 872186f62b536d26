//! The ordinary claims that a loose one may mean.

use super::index::{Definition, Index, has_components};
use super::tests_claim::TESTS_PATH;
use crate::claims::{Action, Claim, ClaimType, LooseClaim, Subject};
use crate::detector::{Fate, FileEvidence};
use crate::scanner::SymbolKind;
use crate::states::Status;

/// The likeliest comes first.
pub fn meanings(claim: &LooseClaim, index: &Index) -> Vec<Claim> {
    let place = claim.place.as_deref();
    let mut meanings = match &claim.subject {
        Subject::Symbol { name, owner, .. } => {
            let definitions = index.within(name, [owner.as_deref(), place]);
            let of_definitions =
                definitions.iter().flat_map(|&it| of_symbol(&claim.action, it, index));
            of_definitions.chain(of_members(claim, name, index)).collect()
        }
        Subject::File(path) => {
            let is_in_place = |file: &&FileEvidence| {
                place.is_none_or(|folder| has_components(&file.path, index.plain(folder)))
            };
            let files = match claim.action {
                Action::Move { .. } => index.namesakes(path).to_vec(),
                _ => index.files(path),
            };
            let files = files.into_iter().filter(is_in_place);
            files.flat_map(|file| of_file(&claim.action, path, file, index)).collect()
        }
        Subject::Tests => Vec::new(),
    };
    // Overloads make the same claim.
    meanings.dedup();
    meanings
}

fn of_symbol(action: &Action, definition: Definition, index: &Index) -> Vec<Claim> {
    let kind = definition.symbol().kind;
    let claims = |types: &[ClaimType]| types.iter().map(|&it| definition.claim(it)).collect();
    match (action, definition.fate) {
        (Action::Add, Fate::Added) => claims(&[ClaimType::Add(kind)]),
        (Action::Remove, Fate::Removed) => claims(&[ClaimType::Remove(kind)]),
        (Action::Change | Action::Touch, fate) => {
            let is_new = *action == Action::Touch && fate == Fate::Added;
            claims(&[ClaimType::Changed(kind), ClaimType::Add(kind)][..1 + usize::from(is_new)])
        }
        (Action::Rename { old }, Fate::Added) => {
            Vec::from_iter(renamed(definition, index.named(old)))
        }
        (Action::Move { from }, Fate::Added) => {
            let sources = index.within(&definition.symbol().name, [from.as_deref(), None]);
            Vec::from_iter(renamed(definition, &sources))
        }
        (Action::Call { callee }, _) => vec![Claim {
            symbol_name: None,
            caller_name: Some(definition.symbol().name.clone()),
            called_name: Some(callee.clone()),
            ..definition.claim(ClaimType::CallsFunction)
        }],
        _ => Vec::new(),
    }
}

/// A type also changes through methods in files that do not define it.
fn of_members(claim: &LooseClaim, name: &str, index: &Index) -> Vec<Claim> {
    let is_change = matches!(claim.action, Action::Change | Action::Touch);
    let is_meant = |file: &&&FileEvidence| {
        is_change
            && index.named(name).iter().all(|it| it.file.path != file.path)
            && claim.place.as_ref().is_none_or(|it| has_components(&file.path, index.plain(it)))
    };
    let changed = |file: &&FileEvidence| Claim {
        symbol_name: Some(name.to_owned()),
        ..Claim::new(ClaimType::Changed(SymbolKind::Class), &file.path)
    };
    index.files_with_members_of(name).iter().filter(is_meant).map(changed).collect()
}

/// That `new` is what became of the nearest of `sources` that went.
fn renamed(new: Definition, sources: &[Definition]) -> Option<Claim> {
    let distance = |old: &&Definition| {
        let is_in_other_type = old.symbol().parent_class != new.symbol().parent_class;
        (is_in_other_type, old.file.path != new.file.path)
    };
    let old = sources.iter().filter(|it| it.fate == Fate::Removed).min_by_key(distance)?;
    let name = &old.symbol().name;
    let old_name = match &old.symbol().parent_class {
        Some(parent) if distance(&old).0 => format!("{parent}.{name}"),
        _ => name.clone(),
    };
    Some(Claim {
        old_name: Some(old_name),
        old_file_path: Some(old.file.path.clone()),
        ..new.claim(ClaimType::RenameSymbol)
    })
}

fn of_file(action: &Action, stated: &str, file: &FileEvidence, index: &Index) -> Vec<Claim> {
    let claims = |types: &[ClaimType]| types.iter().map(|&it| Claim::new(it, &file.path)).collect();
    let renamed_from = |old: &str| {
        let sources = index.files(old).into_iter().filter(|old| old.status == Status::Deleted);
        let renamed = |old: &FileEvidence| Claim {
            old_file_path: Some(old.path.clone()),
            ..Claim::new(ClaimType::FileRenamed, &file.path)
        };
        sources.take(1).map(renamed).collect()
    };
    match action {
        Action::Add => claims(&[ClaimType::FileCreated]),
        Action::Remove => claims(&[ClaimType::FileDeleted]),
        Action::Change => claims(&[ClaimType::FileModified]),
        Action::Touch => claims(&[ClaimType::FileModified, ClaimType::FileCreated]),
        Action::Rename { old } => renamed_from(old),
        Action::Move { .. } => renamed_from(stated),
        Action::Call { .. } => Vec::new(),
    }
}

/// The claim that a report shows where no fact has filled in what the sentence leaves out.
pub fn as_stated(claim: &LooseClaim) -> Claim {
    let old = match &claim.action {
        Action::Rename { old } => Some(old.clone()),
        _ => None,
    };
    match &claim.subject {
        Subject::Tests => Claim::new(ClaimType::FileModified, TESTS_PATH),
        Subject::File(path) => {
            let claim_type = match claim.action {
                Action::Add => ClaimType::FileCreated,
                Action::Remove => ClaimType::FileDeleted,
                Action::Rename { .. } | Action::Move { .. } => ClaimType::FileRenamed,
                _ => ClaimType::FileModified,
            };
            Claim { old_file_path: old, ..Claim::new(claim_type, path) }
        }
        Subject::Symbol { name, owner, kind } => {
            let kind = kind.unwrap_or(SymbolKind::Function);
            let (claim_type, called_name) = match &claim.action {
                Action::Add => (ClaimType::Add(kind), None),
                Action::Remove => (ClaimType::Remove(kind), None),
                Action::Change | Action::Touch => (ClaimType::Changed(kind), None),
                Action::Rename { .. } | Action::Move { .. } => (ClaimType::RenameSymbol, None),
                Action::Call { callee } => (ClaimType::CallsFunction, Some(callee.clone())),
            };
            let file = claim.place.as_ref().filter(|place| place.contains(['.', '/']));
            let holder = claim.place.as_ref().filter(|_| file.is_none());
            Claim {
                symbol_name: called_name.is_none().then(|| name.clone()),
                caller_name: called_name.is_some().then(|| name.clone()),
                called_name,
                parent_class: owner.as_ref().or(holder).cloned(),
                old_name: old,
                ..Claim::new(claim_type, file.cloned().unwrap_or_default())
            }
        }
    }
}
