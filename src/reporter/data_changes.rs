//! Words for the keys and dependencies that came, went or changed.

use crate::data::{DataChange, EntryChange, EntryEdit, is_lock_file};
use crate::detector::Unread;
use crate::sides::Sides;
use crate::states::Status;
use crate::verifier::{EntryCause, NotAnalysed};

/// How many a line names.
const LISTED: usize = 6;

/// What there is to say of a data file or a lock file, in place of "in no supported language".
pub(super) fn account(file: &NotAnalysed) -> Option<String> {
    let (path, is_plain_file) = (&file.file_path, file.reason == Unread::OtherLanguage);
    match &file.data {
        Some(change) => Some(summary(change)),
        None if is_plain_file && is_lock_file(path) => Some("it is a lock file".into()),
        None if is_plain_file && DataChange::reads(path) => Some(match file.status {
            Status::Modified => "it does not parse, or is too large".into(),
            _ => "it is a data file".into(),
        }),
        None => None,
    }
}

/// `+zod 3.1.0, -moment, vite ^5.0.0 → ^5.4.0, +scripts.lint and 2 more`.
pub fn summary(change: &DataChange) -> String {
    let mut all = change.dependencies.iter().chain(change.listed_keys());
    let listed = Vec::from_iter(all.by_ref().take(LISTED).map(entry)).join(", ");
    match all.count() {
        0 if listed.is_empty() && change.has_only_dependencies => "no dependency changed".into(),
        0 if listed.is_empty() => "no key changed".into(),
        0 => listed,
        more => format!("{listed} and {more} more"),
    }
}

pub fn entry(change: &EntryChange) -> String {
    let (name, Sides { before, after }) = (change.shown_name(), change.shown_values());
    let sign = if change.edit == EntryEdit::Added { '+' } else { '-' };
    match (change.edit, before, after) {
        (EntryEdit::Changed, Some(before), Some(after)) => format!("{name} {before} → {after}"),
        (EntryEdit::Changed, ..) => format!("{name} changed"),
        _ if change.is_item => format!("{sign}{name}[{}]", after.or(before).unwrap_or("…")),
        (_, _, Some(after)) => format!("{sign}{name} {after}"),
        _ => format!("{sign}{name}"),
    }
}

pub(super) fn reason(name: &str, cause: &EntryCause) -> String {
    match cause {
        EntryCause::Edited { edit, value, is_as_claimed } => {
            let joint = if *edit == EntryEdit::Changed { "to" } else { "with" };
            let value = value.as_ref().map(|it| format!(" {joint} `{it}`")).unwrap_or_default();
            let doubt = if *is_as_claimed { "" } else { ", which is not quite what was said" };
            format!("`{name}` was {edit}{value}{doubt}")
        }
        EntryCause::NoSuchChange(Some(path)) => {
            format!("nothing named `{name}` was seen to come, go or change in {path}")
        }
        EntryCause::NoSuchChange(None) => format!("no manifest shows a change of `{name}`"),
        EntryCause::NoDependency => {
            format!("`{name}` is no dependency, and no changed line names it")
        }
        EntryCause::StillADependency => format!("`{name}` is still a dependency"),
        EntryCause::SameVersion => format!("`{name}` has the same version as before"),
        EntryCause::FileUntouched(path) => {
            format!("{path} is unchanged, and no changed line names `{name}`")
        }
    }
}
