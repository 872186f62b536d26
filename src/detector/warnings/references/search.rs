//! Finds the files that still hold a name that went: by bytes first, then by tokens.

use aho_corasick::AhoCorasick;
use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::departures::Departures;
use super::project::{ProjectView, ends_in};
use super::{Breakage, Warning, is_authored, modules_of, warn};
use crate::scanner::Names;
use crate::scanner::links::{Home, LinkedFile, Reference, ancestors, code_of, is_generated};
use crate::states::{EntryKind, SideFile};
use crate::text::without_bom;

/// Each costs a parse, and a few make the point.
const MOST_BARE_NAMES_OF_A_FILE: usize = 8;
const MOST_WARNINGS: usize = 1000;

/// A file that holds a name that went.
struct Hit<'a> {
    path: &'a str,
    names: Names,
    /// A file whose tokens cannot be read may be of any package.
    package: Option<String>,
    is_readable: bool,
    /// The references that something gone served.
    suspects: Vec<(Reference, Breakage)>,
}

pub fn broken_uses(project: &ProjectView, departures: &Departures) -> Result<Vec<Warning>> {
    if departures.areas.is_empty() {
        return Ok(Vec::new());
    }
    let files = list(project, departures)?;
    let words: Vec<&str> =
        departures.definitions.keys().chain(departures.files.keys()).copied().collect();
    let search = Search { project, departures, finder: AhoCorasick::new(&words)?, words };
    let wanted: Vec<_> = files.iter().filter(|file| is_in_area(departures, &file.path)).collect();
    let hits: Result<Vec<_>> = match wanted.len() < super::FILES_WORTH_THREADS {
        true => wanted.iter().map(|file| search.examine(file)).collect(),
        false => wanted.par_iter().map(|file| search.examine(file)).collect(),
    };
    let hits: Vec<_> = hits?.into_iter().flatten().collect();
    let (mut warnings, mut served) = (Vec::new(), FxHashSet::default());
    for hit in &hits {
        for (reference, breakage) in &hit.suspects {
            let key = (&reference.name, &reference.homes);
            if served.contains(&key) || warnings.len() == MOST_WARNINGS {
                continue;
            }
            match is_served(project, reference, &hits, &files)? {
                true => drop(served.insert(key)),
                false => warnings.push(warn(hit.path, reference, breakage.clone())),
            }
        }
    }
    Ok(warnings)
}

/// The files of the areas and of the folders on the way to them, by path.
fn list(project: &ProjectView, departures: &Departures) -> Result<Vec<SideFile>> {
    let folders: FxHashSet<&str> =
        departures.areas.iter().flat_map(|(_, it)| &it.folders).map(String::as_str).collect();
    let on_the_way: FxHashSet<_> = folders.iter().flat_map(|folder| ancestors(folder)).collect();
    let enters = |folder: &str| {
        let inner = format!("{folder}/");
        (on_the_way.contains(folder) || ancestors(&inner).any(|it| folders.contains(it)))
            && !folder.ends_with("node_modules")
    };
    let mut files = if folders.is_empty() { Vec::new() } else { project.side.files(enters)? };
    files.retain(|file| project.change(&file.path).is_none());
    files.extend(project.changes.iter().filter_map(|change| {
        let entry = change.entries.after.clone().filter(|entry| entry.kind == EntryKind::File)?;
        Some(SideFile { path: change.path.clone(), entry, is_excluded: false })
    }));
    files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    Ok(files)
}

fn is_in_area(departures: &Departures, path: &str) -> bool {
    let Some((_, modules)) = modules_of(path) else { return false };
    departures.areas.iter().any(|(own, area)| {
        std::ptr::eq(*own, modules)
            && (area.files.contains(path) || ancestors(path).any(|it| area.folders.contains(it)))
    })
}

struct Search<'a, 'p> {
    project: &'a ProjectView<'p>,
    departures: &'a Departures<'a>,
    words: Vec<&'a str>,
    finder: AhoCorasick,
}

impl Search<'_, '_> {
    fn examine<'f>(&self, file: &'f SideFile) -> Result<Option<Hit<'f>>> {
        let (path, Some((language, modules))) = (&*file.path, modules_of(&file.path)) else {
            return Ok(None);
        };
        let bytes = self.project.states.read(&file.entry)?;
        let text = without_bom(&bytes);
        let names = self.words_in(&text);
        if !names.iter().any(|name| self.departures.may_be_used_in(name, path, &text, modules)) {
            return Ok(None);
        }
        let (language, code) = code_of(language, &bytes);
        let linked = LinkedFile::read(language, path, &code);
        let package = linked.as_ref().and_then(LinkedFile::package);
        let mut hit =
            Hit { path, names, package, is_readable: linked.is_some(), suspects: Vec::new() };
        let is_own = !file.is_excluded && is_authored(path) && !is_generated(&bytes);
        let Some(linked) = linked.filter(|_| is_own) else { return Ok(Some(hit)) };
        for reference in linked.references_to(&hit.names, self.project) {
            let cause = |home| self.departures.cause(&reference.name, home, modules);
            if let Some(breakage) = reference.homes.iter().find_map(cause) {
                hit.suspects.push((reference, breakage));
            }
        }
        let bare = self.bare_uses(&hit, &linked);
        hit.suspects.extend(bare);
        Ok(Some(hit))
    }

    fn words_in(&self, text: &[u8]) -> Names {
        let goes_on =
            |at: usize| text.get(at).is_some_and(|it| it.is_ascii_alphanumeric() || *it == b'_');
        let found = self.finder.find_overlapping_iter(text);
        let whole = found.filter(|it| !goes_on(it.start().wrapping_sub(1)) && !goes_on(it.end()));
        let words: FxHashSet<_> = whole.map(|found| self.words[found.pattern()]).collect();
        words.into_iter().map(str::to_owned).collect()
    }

    /// The uses that need no import: in the file of the definition, or in its package.
    fn bare_uses(&self, hit: &Hit, linked: &LinkedFile) -> Vec<(Reference, Breakage)> {
        let names =
            hit.names.iter().filter(|name| !self.departures.new_members.contains(name.as_str()));
        let tied = names.filter_map(|name| {
            let departure = self.departures.definitions.get(name.as_str())?.iter().find(|it| {
                let shares_package =
                    it.owner.is_none() && it.package.is_some() && it.package == hit.package;
                !it.is_import && (it.path == hit.path || shares_package && linked.sees(it.path))
            })?;
            Some((name, departure))
        });
        let uses = tied.take(MOST_BARE_NAMES_OF_A_FILE).filter_map(|(name, departure)| {
            let (line, home) = match departure.owner {
                Some(owner) => (linked.unbound_method(name, owner)?, None),
                None => (linked.unbound_use(name)?, hit.package.clone().map(Home::Package)),
            };
            let homes = Vec::from_iter(home);
            Some((
                Reference { name: name.clone(), homes, line, asks_by_name: false },
                departure.breakage(),
            ))
        });
        uses.collect()
    }
}

fn is_served(
    project: &ProjectView,
    reference: &Reference,
    hits: &[Hit],
    files: &[SideFile],
) -> Result<bool> {
    let name = &reference.name;
    for home in &reference.homes {
        let serves = match home {
            Home::Path(path) => project.exists(path)?,
            Home::Ending(ending) => files.iter().any(|file| ends_in(&file.path, ending)),
            Home::NameIn(path) => project.exists(path)? && project.offers(path, name, None)?,
            Home::Package(package) => {
                let mut offers = false;
                for hit in hits.iter().filter(|hit| hit.names.contains(name)) {
                    let is_member = !hit.is_readable || hit.package.as_ref() == Some(package);
                    offers = offers || is_member && project.offers(hit.path, name, None)?;
                }
                offers
            }
            // A member counts as gone only if its type no longer offers it.
            Home::Member { .. } => false,
        };
        if serves {
            return Ok(true);
        }
    }
    Ok(false)
}
