//! Finds the files that still hold a name that went: by bytes first, then by tokens.

use aho_corasick::AhoCorasick;
use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::departures::Departures;
use super::project::{ProjectView, ends_in};
use super::{Breakage, Warning, is_authored, modules_of, warn};
use crate::paths::{ancestors, file_name, fits_pattern, folder_of};
use crate::scanner::Names;
use crate::scanner::links::{Home, LinkedFile, Modules, Reference, code_of, is_generated};
use crate::states::{BlobFiles, EntryKind, SideFile};
use crate::text::without_bom;

/// Each costs a parse, and a few make the point.
const MOST_BARE_NAMES_OF_A_FILE: usize = 8;
const MOST_WARNINGS: usize = 1000;
/// A larger file is a bundle, such as `.yarn/releases/yarn.cjs`, and holds every short word.
const LARGEST_SEARCHED: usize = 2 << 20;

/// A file that holds a name that went.
struct Hit<'a> {
    path: &'a str,
    modules: &'static Modules,
    names: Names,
    /// A file without one, such as one whose tokens cannot be read, may be of any package.
    package: Option<String>,
    /// The references that something gone served.
    suspects: Vec<(Reference, Breakage)>,
}

pub fn broken_uses(project: &ProjectView, departures: &Departures) -> Result<Vec<Warning>> {
    if departures.areas.is_empty() {
        return Ok(Vec::new());
    }
    let files = list(project, departures)?;
    let (words, names): (Vec<_>, _) = departures.words().into_iter().unzip();
    // Others' code, and a changed file elsewhere that a name may have moved to, can only serve a use.
    let (mut own, mut servers) = (Vec::new(), Vec::new());
    for file in &files {
        let Some((_, modules)) = modules_of(&file.path) else { continue };
        match is_in_area(departures, modules, &file.path) {
            true if is_own(file) => own.push(file),
            true => servers.push(file),
            false => servers.extend(project.change(&file.path).map(|_| file)),
        }
    }
    let (finder, blob_files) = (AhoCorasick::new(words)?, project.side.blob_files(own.len()));
    let search = Search { project, departures, finder, names, blob_files };
    let mut hits = search.examine_all(&own, Sought::Uses)?;
    if hits.iter().any(|hit| !hit.suspects.is_empty()) {
        hits.extend(search.examine_all(&servers, Sought::Names)?);
    }
    let (mut warnings, mut served) = (Vec::new(), FxHashSet::default());
    for hit in &hits {
        // The import of a file that is gone stands for the uses of that file's names.
        let mut lost_files = Vec::new();
        for (reference, breakage) in &hit.suspects {
            let key = (&reference.name, &reference.homes);
            let names_file =
                matches!(reference.homes.first(), Some(Home::Path(_) | Home::Ending(_)));
            let is_unsure =
                hit.modules.imports_whole && departures.importing_more.contains(hit.path);
            if served.contains(&key)
                || warnings.len() == MOST_WARNINGS
                || !names_file && (is_unsure || lost_files.contains(&breakage))
            {
                continue;
            }
            if is_served(project, reference, hit.modules, &hits, &files)? {
                served.insert(key);
            } else if !uses_release(project, hit, breakage, &files)? {
                warnings.push(warn(hit.path, reference, breakage.clone()));
                lost_files.extend(names_file.then_some(breakage));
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

fn is_own(file: &SideFile) -> bool {
    !file.is_excluded && is_authored(&file.path)
}

fn is_in_area(departures: &Departures, modules: &Modules, path: &str) -> bool {
    departures.areas.iter().any(|(own, area)| {
        std::ptr::eq(*own, modules)
            && (area.files.contains(path) || ancestors(path).any(|it| area.folders.contains(it)))
    })
}

/// What is asked of a file: only the names that it holds, or also how it uses them.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sought {
    Names,
    Uses,
}

struct Search<'a, 'p> {
    project: &'a ProjectView<'p>,
    departures: &'a Departures<'a>,
    /// One for each word of `finder`.
    names: Vec<&'a str>,
    finder: AhoCorasick,
    blob_files: Option<BlobFiles<'p>>,
}

impl Search<'_, '_> {
    fn examine_all<'f>(&self, files: &[&'f SideFile], sought: Sought) -> Result<Vec<Hit<'f>>> {
        let examine = |file: &&'f SideFile| self.examine(file, sought).transpose();
        match files.len() < super::FILES_WORTH_THREADS {
            true => files.iter().filter_map(examine).collect(),
            false => files.par_iter().filter_map(examine).collect(),
        }
    }

    fn examine<'f>(&self, file: &'f SideFile, sought: Sought) -> Result<Option<Hit<'f>>> {
        let path = &*file.path;
        // In Prompt Mode, the disk lacks the patch.
        let blob_files = self.blob_files.as_ref().filter(|_| self.project.change(path).is_none());
        let on_disk = blob_files.and_then(|it| it.read(file));
        let bytes = on_disk.map_or_else(|| self.project.states.read(&file.entry), Ok)?;
        if bytes.len() > LARGEST_SEARCHED {
            return Ok(None);
        }
        let text = without_bom(&bytes);
        let names = self.words_in(&text);
        let Some((language, modules)) = names.first().and_then(|_| modules_of(path)) else {
            return Ok(None);
        };
        if !names.iter().any(|name| self.departures.may_be_used_in(name, path, &text, modules)) {
            return Ok(None);
        }
        let (language, code) = code_of(language, &bytes);
        let linked = LinkedFile::read(language, path, &code);
        let package = linked.as_ref().and_then(LinkedFile::package);
        let mut hit = Hit { path, modules, names, package, suspects: Vec::new() };
        let Some(linked) = linked.filter(|_| sought == Sought::Uses && !is_generated(&bytes))
        else {
            return Ok(Some(hit));
        };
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
        let words: FxHashSet<_> = whole.map(|found| self.names[found.pattern()]).collect();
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
                it.is_in_scope && (it.path == hit.path || shares_package && linked.sees(it.path))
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

/// Whether a file lies in a project of its own, such as a sample, that builds against a published
/// version of what changed.
fn uses_release(
    project: &ProjectView,
    hit: &Hit,
    breakage: &Breakage,
    files: &[SideFile],
) -> Result<bool> {
    let Modules { project_file, local_dependency, .. } = *hit.modules;
    let in_folder = |folder: &str| {
        let later = files[files.partition_point(|file| *file.path < *folder)..].iter();
        let mut under = later.map(|file| &*file.path).take_while(|path| path.starts_with(folder));
        under.find(|path| fits_pattern(project_file, file_name(path)) && folder_of(path) == folder)
    };
    let Some(own) = ancestors(hit.path).filter(|_| !project_file.is_empty()).find_map(in_folder)
    else {
        return Ok(false);
    };
    let (Breakage::DefinitionGone { path } | Breakage::FileGone { path }) = breakage else {
        return Ok(false);
    };
    Ok(ancestors(path).all(|folder| folder != folder_of(own))
        && project.text(own)?.is_none_or(|text| !text.contains(local_dependency)))
}

fn is_served(
    project: &ProjectView,
    reference: &Reference,
    modules: &Modules,
    hits: &[Hit],
    files: &[SideFile],
) -> Result<bool> {
    let name = &reference.name;
    let is_offered = |counts: &dyn Fn(&Hit) -> bool| {
        let holders = hits.iter().filter(|hit| hit.names.contains(name) && counts(hit));
        let mut offers = holders.map(|hit| project.offers(hit.path, name, None));
        offers.find(|offers| !matches!(offers, Ok(false))).unwrap_or(Ok(false))
    };
    for home in &reference.homes {
        let serves = match home {
            Home::Path(path) => project.exists(path)?,
            Home::Ending(ending) => files.iter().any(|file| ends_in(&file.path, ending)),
            Home::NameIn(path) => project.exists(path)? && project.offers(path, name, None)?,
            Home::Package(_) | Home::Member { .. } if modules.imports_whole => {
                is_offered(&|_| true)?
            }
            Home::Package(package) => is_offered(&|hit| {
                std::ptr::eq(hit.modules, modules)
                    && hit.package.as_ref().is_none_or(|own| own == package)
            })?,
            // A member counts as gone only if its type no longer offers it.
            Home::Member { .. } => false,
        };
        if serves {
            return Ok(true);
        }
    }
    Ok(false)
}
