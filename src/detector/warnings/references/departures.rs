//! The definitions and files that a change took away, and where they could be used.

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::project::{ProjectView, ends_in};
use super::{Breakage, modules_of};
use crate::detector::warnings::notes::DepartedForm;
use crate::detector::{Evidence, FactType, FileEvidence};
use crate::paths::{ancestors, file_name, folder_of, joined, split_extension};
use crate::scanner::FileKind;
use crate::scanner::is_test_path;
use crate::scanner::links::{
    DEFAULT_EXPORT, DefinitionText, Home, LinkedFile, Modules, Visibility,
};
use crate::states::{PathState, Status};
use crate::text::holds_name;

/// No more of one file's names are followed.
const MOST_NAMES_OF_A_FILE: usize = 500;

#[derive(Default)]
pub struct Departures<'a> {
    /// By name.
    pub definitions: FxHashMap<&'a str, Vec<Departure<'a>>>,
    /// The deleted files, by the word that other files name them with.
    pub files: FxHashMap<&'a str, Vec<&'a str>>,
    /// Where to search for the files of each family of languages.
    pub areas: Vec<(&'static Modules, Area<'a>)>,
    /// The names of new members. A name without a qualifier may now mean an inherited one.
    pub new_members: FxHashSet<&'a str>,
    /// The new definitions that are no members of a type.
    new_names: FxHashSet<&'a str>,
    /// The files that gained an import which may bring any name.
    pub importing_more: FxHashSet<&'a str>,
}

pub struct Departure<'a> {
    pub path: &'a str,
    pub owner: Option<&'a str>,
    pub package: Option<String>,
    pub form: DepartedForm,
    /// A use without a qualifier or an import may mean it.
    pub is_in_scope: bool,
    is_file_gone: bool,
}

#[derive(Default)]
pub struct Area<'a> {
    pub folders: FxHashSet<String>,
    pub files: FxHashSet<&'a str>,
}

impl Departure<'_> {
    pub fn breakage(&self) -> Breakage {
        let path = self.path.to_owned();
        match self.form {
            _ if self.is_file_gone => Breakage::FileGone { path },
            DepartedForm::Export => Breakage::NotExported { path },
            _ => Breakage::DefinitionGone { path },
        }
    }
}

impl<'a> Departures<'a> {
    pub fn of(
        project: &ProjectView,
        files: &[&'a FileEvidence],
        evidence: &'a Evidence,
    ) -> Result<Self> {
        let mut departures = Self::default();
        let lost_something =
            |it: &&&FileEvidence| it.status == Status::Deleted || !it.notes.departed.is_empty();
        let losers: Vec<_> = files.iter().filter(lost_something).collect();
        if losers.is_empty() {
            return Ok(departures);
        }
        for fact in evidence.facts().filter(|fact| matches!(fact.change_type, FactType::Add(_))) {
            let names = match fact.parent_class {
                Some(_) => &mut departures.new_members,
                None => &mut departures.new_names,
            };
            names.extend(fact.symbol_name.as_deref());
        }
        let importers =
            files.iter().filter(|it| it.notes.imports_more && it.status != Status::Created);
        departures.importing_more = importers.map(|file| file.path.as_str()).collect();
        for file in losers.into_iter().filter(|file| !file.notes.is_generated) {
            departures.add(project, file)?;
        }
        Ok(departures)
    }

    fn add(&mut self, project: &ProjectView, file: &'a FileEvidence) -> Result<()> {
        let path = file.path.as_str();
        let (Some((language, modules)), Some(change)) = (modules_of(path), project.change(path))
        else {
            return Ok(());
        };
        let is_file_gone = file.status == Status::Deleted;
        if is_file_gone && may_be_supplied(project, modules, path) {
            return Ok(());
        }
        if is_file_gone && (modules.is_named_by_path)(path) {
            self.files.entry(modules.word_for(path)).or_default().push(path);
            self.widen(modules, path, String::new());
        }
        // A framework may bring names into a component that it never imports.
        if matches!(FileKind::of(path), FileKind::Embedded(_)) {
            return Ok(());
        }
        // Where imports are whole, a name that only moved is still there.
        let has_moved = |name: &str| modules.imports_whole && self.new_names.contains(name);
        let departed = file.notes.departed.iter().filter(|it| !has_moved(&it.name));
        let departed: Vec<_> = departed.take(MOST_NAMES_OF_A_FILE).collect();
        if departed.is_empty() || modules.imports_whole && project.gained_dependency(modules) {
            return Ok(());
        }
        let old = project.read(change.entries.before.as_ref())?.unwrap_or_default();
        let (lines, mut package) = (Vec::from_iter(old.lines()), None);
        for departed in departed {
            let (name, owner, form) = (&*departed.name, departed.owner.as_deref(), departed.form);
            let line = lines.get(departed.line as usize - 1).map_or("", |line| line.trim_start());
            let definition = DefinitionText {
                path,
                name,
                line,
                file: &old,
                is_import: form == DepartedForm::Import,
                is_member: owner.is_some(),
                is_nested: matches!(form, DepartedForm::NestedMethod | DepartedForm::NestedOther),
                project,
            };
            let reach = modules.reach(&definition);
            // A method goes with its type, where a nested type is looked for as any other.
            let holder = owner.filter(|_| form != DepartedForm::NestedOther);
            let is_used = match reach {
                Visibility::Nowhere => false,
                Visibility::File => project.text(path)?.is_some_and(|new| holds_name(&new, name)),
                Visibility::Under(_) => !(is_file_gone && holder.is_some()),
            };
            if !is_used {
                continue;
            }
            let read_package = || LinkedFile::read(language, path, old.as_bytes())?.package();
            let package = package.get_or_insert_with(read_package).clone();
            match reach {
                // The references to the file itself stand for those to its names.
                _ if is_file_gone && package.is_none() => break,
                Visibility::Under(_) if !is_file_gone && project.offers(path, name, holder)? => {
                    continue;
                }
                Visibility::Under(folder) => self.widen(modules, path, folder),
                _ if package.is_some() && owner.is_none() && !modules.imports_whole => {
                    self.widen(modules, path, folder_of(path).to_owned())
                }
                _ => drop(self.area(modules).files.insert(path)),
            }
            let is_in_scope = !matches!(form, DepartedForm::Import | DepartedForm::Export)
                && !definition.extends_a_type();
            let departure = Departure { path, owner, package, form, is_in_scope, is_file_gone };
            self.definitions.entry(name).or_default().push(departure);
        }
        Ok(())
    }

    fn area(&mut self, modules: &'static Modules) -> &mut Area<'a> {
        let known = self.areas.iter().position(|(own, _)| std::ptr::eq(*own, modules));
        let index = known.unwrap_or_else(|| {
            self.areas.push((modules, Area::default()));
            self.areas.len() - 1
        });
        &mut self.areas[index].1
    }

    /// Only tests use what a test defines, so its top folder is wide enough.
    fn widen(&mut self, modules: &'static Modules, path: &str, folder: String) {
        let top = path.split_once('/').filter(|_| folder.is_empty() && is_test_path(path));
        self.area(modules).folders.insert(top.map_or(folder, |(top, _)| top.to_owned()));
    }

    /// What to look for in the bytes of a file, each with the name that it may be a use of. The import
    /// of a default export spells only the file.
    pub fn words(&self) -> Vec<(&'a str, &'a str)> {
        let defaults = self.definitions.get(DEFAULT_EXPORT).into_iter().flatten();
        let files = defaults.filter_map(|it| Some(modules_of(it.path)?.1.word_for(it.path)));
        let names = self.definitions.keys().chain(self.files.keys()).map(|&name| (name, name));
        names.chain(files.map(|word| (word, DEFAULT_EXPORT))).collect()
    }

    /// Whether a file that holds `word` also names the file that lost it, or has no need to. This
    /// spares most hits for a common word their tokens.
    pub fn may_be_used_in(&self, word: &str, path: &str, text: &[u8], modules: &Modules) -> bool {
        let names = |gone: &str| modules.may_name(gone, path, text);
        let mut definitions = self.definitions.get(word).into_iter().flatten();
        definitions.any(|it| it.package.is_some() || it.path == path || names(it.path))
            || self.files.get(word).into_iter().flatten().any(|gone| names(gone))
    }

    /// What went that served a reference to `name` through `home`.
    pub fn cause(&self, name: &str, home: &Home, modules: &Modules) -> Option<Breakage> {
        let mut gone = self.definitions.get(name).into_iter().flatten();
        let file = |path: &str, fits: &dyn Fn(&str) -> bool| {
            let mut files = self.files.get(modules.word_for(path))?.iter();
            Some(Breakage::FileGone { path: (*files.find(|gone| fits(gone))?).to_owned() })
        };
        let departure = match home {
            Home::Path(path) => return file(path, &|gone| gone == path),
            Home::Ending(ending) => return file(ending, &|gone| ends_in(gone, ending)),
            Home::NameIn(path) => gone.find(|it| it.path == path && it.owner.is_none()),
            Home::Package(package) => {
                gone.find(|it| it.package.as_ref() == Some(package) && it.owner.is_none())
            }
            Home::Member { package, owner } => {
                gone.find(|it| it.package.as_ref() == Some(package) && it.owner == Some(owner))
            }
        };
        departure.map(Departure::breakage)
    }
}

/// Whether something else may stand in for a deleted file: a dependency, a generator whose output
/// is ignored, or a file of the same name in another language.
fn may_be_supplied(project: &ProjectView, modules: &'static Modules, path: &str) -> bool {
    let stem = split_extension(path).0;
    let is_rewritten = project.changes_starting(format!("{stem}.")).any(|change| {
        change.status == Status::Created
            && modules_of(&change.path).is_none_or(|(_, other)| !std::ptr::eq(other, modules))
    });
    let changed = |folder, name| project.change(&joined(folder, name)?);
    let manifests = ancestors(path)
        .flat_map(|folder| modules.manifests().filter_map(move |it| changed(folder, it)));
    let mut ignore_files = ancestors(path).filter_map(|folder| changed(folder, ".gitignore"));
    let names_it =
        |change| names_anew(project, change, [modules.word_for(path), file_name(folder_of(path))]);
    // A dependency that offers a package need not bear its name. One that offers a file does.
    let mut suppliers = manifests.filter(|it| !(modules.is_named_by_path)(path) || names_it(it));
    is_rewritten || suppliers.next().is_some() || ignore_files.any(names_it)
}

/// Whether a changed file holds one of some words more often than it did.
fn names_anew(project: &ProjectView, change: &PathState, words: [&str; 2]) -> bool {
    let texts = change
        .entries
        .as_ref()
        .map(|it| project.read(it.as_ref()).ok().flatten().unwrap_or_default());
    let came = |word: &&str| texts.after.matches(word).count() > texts.before.matches(word).count();
    words.iter().filter(|word| !word.is_empty()).any(came)
}
