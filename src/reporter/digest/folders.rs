//! Any number of files in a given number of rows.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::line::{DigestMark, Item, Row, name};
use crate::paths::folders_of;
use crate::reporter::wording::counted;

/// A file, and the row that it gets if there is room.
pub struct FileRow<'a> {
    pub path: &'a str,
    /// What stands in parentheses after the path.
    pub notes: Vec<&'static str>,
    pub items: Vec<Item>,
    pub symbols: usize,
    pub is_new: bool,
    /// How to say that the claims leave it out, if they do.
    pub left_out: Option<&'static str>,
}

impl FileRow<'_> {
    fn alone(&self) -> Row {
        let lead = match self.notes.join(", ") {
            notes if notes.is_empty() => name(self.path),
            notes => name(self.path).words(format!(" ({notes})")),
        };
        Row::new(mark(self.left_out), lead).listing(self.items.clone())
    }
}

fn mark(left_out: Option<&str>) -> DigestMark {
    left_out.map_or(DigestMark::Plain, |_| DigestMark::LeftOut)
}

type Group<'r, 'a> = Vec<&'r FileRow<'a>>;

/// Starts from one row for all, and gives each further row to the largest part of the largest row.
pub fn by_folder(files: &[FileRow], rows: usize) -> Vec<Row> {
    let mut groups = vec![Vec::from_iter(files)];
    while groups.len() < rows {
        let divisible = groups.iter_mut().filter(|group| group.len() > 1);
        let Some(largest) = divisible.max_by_key(|group| weight(group)) else { break };
        let part = take_largest_part(largest);
        groups.push(part);
    }
    // What is left of a folder comes after the parts that were taken from it.
    groups.sort_by_cached_key(|group| match &group[..] {
        [file] => file.path.to_owned(),
        _ => format!("{}{}", shared_folder(group.iter().map(|file| file.path)), char::MAX),
    });
    let row = |(at, group): (usize, &Group)| match &group[..] {
        [file] => file.alone(),
        _ => folder_row(group, at.checked_sub(1).map(|above| groups[above][0].path)),
    };
    groups.iter().enumerate().map(row).collect()
}

fn weight(group: &Group) -> usize {
    group.iter().map(|file| 3 + file.symbols).sum()
}

/// A part is a subfolder, or a file that lies right in the group's folder.
fn take_largest_part<'r, 'a>(group: &mut Group<'r, 'a>) -> Group<'r, 'a> {
    let folder = shared_folder(group.iter().map(|file| file.path)).len();
    let part_of = |file: &FileRow<'a>| file.path[folder..].split_inclusive('/').next();
    let mut parts: BTreeMap<_, Group> = BTreeMap::new();
    group.iter().for_each(|&file| parts.entry(part_of(file)).or_default().push(file));
    let largest = parts.into_iter().min_by_key(|(_, part)| Reverse(weight(part)));
    let (taken, part) = largest.expect("a group holds a file");
    group.retain(|file| part_of(file) != taken);
    part
}

/// The deepest folder that holds all of `paths`, with its last `/`.
pub fn shared_folder<'a>(mut paths: impl Iterator<Item = &'a str> + Clone) -> &'a str {
    let first = paths.next().unwrap_or_default();
    let folders = folders_of(first).map(|folder| &first[..=folder.len()]);
    let shared = folders.take_while(|folder| paths.clone().all(|path| path.starts_with(folder)));
    shared.last().unwrap_or_default()
}

fn folder_row(group: &Group, path_above: Option<&str>) -> Row {
    let folder = shared_folder(group.iter().map(|file| file.path));
    let is_rest = path_above.is_some_and(|above| above.starts_with(folder));
    let count = |holds: fn(&FileRow) -> bool| group.iter().filter(|file| holds(file)).count();
    let new = count(|file| file.is_new);
    let left_out = group.iter().find_map(|file| file.left_out);
    let marked = count(|file| file.left_out.is_some());
    let symbols = group.iter().map(|file| file.symbols).sum();
    let counts = [
        Some(counted(group.len(), if is_rest { "more file" } else { "file" })),
        (new > 0).then(|| format!("{new} new")),
        (symbols > 0).then(|| counted(symbols, "symbol")),
        left_out.map(|words| format!("{marked} {words}")),
    ];
    let counts = Vec::from_iter(counts.into_iter().flatten()).join(", ");
    let lead = name(if folder.is_empty() { "./" } else { folder }).words(format!(" ({counts})"));
    let mut files = group.clone();
    files.sort_by_key(|file| (file.left_out.is_none(), Reverse(file.symbols)));
    let names = files.iter().map(|file| Item::from(name(&file.path[folder.len()..])));
    Row::new(mark(left_out), lead).listing(names)
}
