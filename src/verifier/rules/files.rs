//! Claims about a file as a whole.

use crate::claims::Action;
use crate::detector::FactType;
use crate::detector::index::{ChangeIndex, FileId, FindingId, InRename};
use crate::sides::Sides;
use crate::states::Status;
use crate::verifier::reason::{Cause, FileCause};
use crate::verifier::report::Verdict;
use crate::verifier::resolve::locate;
use crate::verifier::ruling::{OrRuling, Ruling};

pub fn rule(index: &ChangeIndex, path: &str, action: &Action) -> OrRuling<Ruling> {
    let file = locate(index, path, *action == Action::Add)?;
    let ruling = match action {
        Action::Add => has_status(index, file, Status::Created),
        Action::Remove => has_status(index, file, Status::Deleted),
        Action::Change | Action::Touch => modified(index, file),
        Action::Keep => unchanged(index, file),
        Action::Rename { old, .. } => {
            return Ok(renamed(index, find_rename(index, old.as_deref(), path)?));
        }
    };
    Ok(ruling.in_files([file]))
}

fn status_of(index: &ChangeIndex, file: FileId) -> Cause {
    FileCause::Status(index.evidence.files[file].status).of(index.path(file))
}

fn has_status(index: &ChangeIndex, file: FileId, claimed: Status) -> Ruling {
    let holds = index.evidence.files[file].status == claimed;
    let verdict = if holds { Verdict::Confirmed } else { Verdict::Contradicted };
    Ruling::new(verdict, status_of(index, file))
        .settling(index, Vec::from_iter(index.files[file].whole))
}

fn modified(index: &ChangeIndex, file: FileId) -> Ruling {
    let ruling = match (index.files[file].renamed, index.evidence.files[file].status) {
        (Some(pair), _) => by_content(index, pair, false),
        (None, Status::Modified) => Ruling::confirmed(FileCause::Modified.of(index.path(file))),
        (None, _) => return has_status(index, file, Status::Modified),
    };
    // A file's own findings come before those of its symbols.
    let is_top_level = |&id: &FindingId| {
        let change_type = index.finding(id).fact.change_type;
        matches!(change_type, FactType::ChangedImports | FactType::ChangedModule)
    };
    let found = index.files[index.home(file)].found.iter().copied();
    ruling.settling(index, found.take_while(is_top_level).collect())
}

/// Rules on a renamed file by whether its bytes differ.
fn by_content(index: &ChangeIndex, pair: Sides<FileId>, claims_same: bool) -> Ruling {
    let contents = pair.map(|file| index.evidence.files[file].content);
    let is_same = contents.before.zip(contents.after).map(|(old, new)| old == new);
    let verdict = match is_same {
        Some(is_same) if is_same == claims_same => Verdict::Confirmed,
        Some(_) => Verdict::Contradicted,
        None => Verdict::Unverifiable,
    };
    let old = index.path(pair.before).to_owned();
    Ruling::new(verdict, FileCause::BytesOf { old, is_same }.of(index.path(pair.after)))
}

fn unchanged(index: &ChangeIndex, file: FileId) -> Ruling {
    let evidence = &index.evidence.files[file];
    let sides = index.sides_of(file);
    match (index.files[file].renamed, evidence.status) {
        (Some(pair), _) if pair != sides => return by_content(index, pair, true),
        (Some(_), _) => {}
        (None, Status::Modified) if evidence.is_parsed => {}
        (None, Status::Same) => return Ruling::confirmed(status_of(index, file)),
        (None, _) => {
            return Ruling::contradicted(status_of(index, file))
                .showing(index, index.files[file].whole);
        }
    }
    let found = index.files[sides.after].found.iter().copied();
    let found = found.filter(|&id| index.findings[id].in_rename != InRename::Replaced);
    match found.min_by_key(|&id| index.finding(id).line) {
        Some(first) => Ruling::contradicted(Cause::Fact(index.finding(first).into()))
            .showing(index, Some(first)),
        None => Ruling::confirmed(FileCause::SameCode.of(&evidence.path)),
    }
}

/// The old and the new file of a rename, if the old is gone and the new has come.
pub fn find_rename(index: &ChangeIndex, old: Option<&str>, new: &str) -> OrRuling<Sides<FileId>> {
    let files =
        Sides::new(old.unwrap_or_default(), new).try_map(|path| locate(index, path, false))?;
    for (file, status) in files.zip(Sides::new(Status::Deleted, Status::Created)) {
        if index.evidence.files[file].status != status {
            let (is_old, reason) =
                (status == Status::Deleted, Box::new(status_of(index, file).into()));
            return Err(Ruling::contradicted(Cause::Half { is_old, is_file: true, reason }).into());
        }
    }
    Ok(files)
}

fn renamed(index: &ChangeIndex, files: Sides<FileId>) -> Ruling {
    let Sides { before, after } = files.map(|file| index.path(file));
    let halves = files.swapped().into_iter().filter_map(|file| index.files[file].whole);
    let ruling = Ruling::confirmed(FileCause::RenamedTo(after.to_owned()).of(before));
    ruling.settling(index, halves.collect()).in_files(files)
}
