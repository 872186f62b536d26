//! Moved and renamed files and symbols, in as few rows as tell the truth.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::line::{DigestMark, Item, Phrase, Row, name, words};
use crate::detector::overview::{ChangedFile, SymbolChange};
use crate::paths::file_name;
use crate::reporter::wording::counted;
use crate::sides::Sides;

/// What differs between two paths, where many files can share that.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Route<'a> {
    /// `a/x/y.py` to `b/x/y.py` is from `a/` to `b/`.
    Folders(&'a str, &'a str),
    /// `y.js` to `y.ts`.
    Extensions(&'a str, &'a str),
    Paths(&'a str, &'a str),
}

/// The largest move first.
pub fn moved_files(files: &[ChangedFile]) -> Vec<Row> {
    let mut routes: BTreeMap<Route, Vec<Sides<&str>>> = BTreeMap::new();
    for file in files {
        if let Some(from) = &file.moved_from {
            let paths = Sides::new(from.as_str(), file.path.as_str());
            routes.entry(route(paths)).or_default().push(paths);
        }
    }
    let mut routes = Vec::from_iter(routes);
    routes.sort_by_key(|(_, files)| Reverse(files.len()));
    routes.iter().map(|(route, files)| row(route, files)).collect()
}

fn route(paths: Sides<&str>) -> Route<'_> {
    let Sides { before, after } = paths;
    let shared = before.rsplit('/').zip(after.rsplit('/')).take_while(|(old, new)| old == new);
    let ending: usize = shared.map(|(part, _)| part.len() + 1).sum();
    match (before.rsplit_once('.'), after.rsplit_once('.')) {
        _ if ending > 0 => {
            let folders = paths.map(|path| &path[..path.len() + 1 - ending]);
            Route::Folders(folders.before, folders.after)
        }
        (Some((old, _)), Some((new, _))) if old == new => {
            Route::Extensions(&before[old.len()..], &after[new.len()..])
        }
        _ => Route::Paths(before, after),
    }
}

fn row(route: &Route, files: &[Sides<&str>]) -> Row {
    let between = |how: &str, from: &str, to: &str| {
        let [from, to] = [from, to].map(|end| if end.is_empty() { "./" } else { end });
        words(format!("{} {how} from ", counted(files.len(), "file")))
            .name(from)
            .words(" to ")
            .name(to)
    };
    let lead = match (route, files) {
        (Route::Folders(from, to), [_, _, ..]) => between("moved", from, to),
        (Route::Extensions(from, to), [_, _, ..]) => between("renamed", from, to),
        _ => return Row::new(DigestMark::Plain, one_file(files[0])),
    };
    Row::new(DigestMark::Plain, lead)
        .listing(files.iter().map(|paths| name(file_name(paths.after))))
}

fn one_file(paths: Sides<&str>) -> Phrase {
    let folders = paths.map(|path| &path[..path.len() - file_name(path).len()]);
    match folders.before == folders.after {
        true => name(paths.before).words(" renamed to ").name(file_name(paths.after)),
        false => name(paths.before).words(" moved to ").name(paths.after),
    }
}

/// For each file, its renamed symbols, and those that came from each other file.
pub fn moved_symbols(files: &[ChangedFile]) -> Vec<Row> {
    let mut rows = Vec::new();
    for file in files {
        let (mut renamed, mut arrived) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for edit in &file.symbols {
            match &edit.change {
                SymbolChange::Renamed { from } => renamed.push(Item {
                    verb: "renamed ",
                    what: name(from).words(" to ").name(&edit.name),
                }),
                SymbolChange::MovedIn { from } => {
                    arrived.entry(from).or_default().push(name(&edit.name))
                }
                _ => {}
            }
        }
        if !renamed.is_empty() {
            rows.push(Row::new(DigestMark::Plain, name(&file.path)).listing(renamed));
        }
        for (from, names) in arrived {
            let moved = words(format!("{} moved from ", counted(names.len(), "symbol")));
            let lead = moved.name(from).words(" to ").name(&file.path);
            rows.push(Row::new(DigestMark::Plain, lead).listing(names));
        }
    }
    rows.sort_by_key(|row| Reverse(row.items.len()));
    rows
}
