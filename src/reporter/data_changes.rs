//! Words for the keys and dependencies that came, went or changed.

use crate::data::{DataChange, EntryChange, EntryEdit};
use crate::sides::Sides;

/// How many a line names.
const LISTED: usize = 6;

/// `+zod 3.1.0, -moment, vite ^5.0.0 → ^5.4.0, +scripts.lint and 2 more`.
pub fn summary(change: &DataChange) -> String {
    let mut all = change.dependencies.iter().chain(change.listed_keys());
    let listed = Vec::from_iter(all.by_ref().take(LISTED).map(entry)).join(", ");
    match all.count() {
        0 if listed.is_empty() => "no key or dependency changed".into(),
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
