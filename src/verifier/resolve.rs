//! The file that a claimed path stands for, and the symbols that a claimed name may mean.

use std::path::Path;

use super::reason::{FileCause, Listed, QualifiedName};
use super::ruling::{OrRuling, Ruling};
use crate::claims::Spelling;
use crate::detector::index::{ChangeIndex, FileId, InRename, IndexedSymbol, Occurrences, SymbolId};
use crate::detector::{Fate, Position, Unread};
use crate::scanner::{FileKind, NameForms, SymbolKind};
use crate::sides::Sides;
use crate::states::Status;

/// The end of a path is enough if one changed file has it. A file that `is_new` needs the whole,
/// since "created `util.py`" is no truth about `lib/util.py`.
pub fn locate(index: &ChangeIndex, written: &str, is_new: bool) -> OrRuling<FileId> {
    let doubt = |cause: FileCause, path| Err(Ruling::unverifiable(cause.of(path)).into());
    let located = index.evidence.located.get(written);
    let longer = located.map_or(&[][..], |it| &it.longer_paths);
    if longer.len() > 1 || (longer.len() == 1 && is_new) {
        return doubt(FileCause::EndOf(Listed::new(longer.iter())), written);
    }
    let path = located.map_or(written, |it| it.best_path());
    let Some(file) = index.evidence.index_of(path) else {
        return doubt(FileCause::NotLookedAt, path);
    };
    match index.evidence.files[file].unread {
        Some(why @ (Unread::Excluded | Unread::OutOfReach | Unread::Folder)) => {
            doubt(FileCause::NotAnalysed(why), path)
        }
        _ => Ok(file),
    }
}

/// The symbols of one file that a claimed name may mean.
pub struct Candidates<'i, 'e> {
    pub index: &'i ChangeIndex<'e>,
    pub file: FileId,
    pub name: String,
    pub parent: Option<String>,
    /// The symbols, of any kind, that the claim names rightly.
    pub fitting: Vec<SymbolId>,
    /// Those that it would name if it gave their `parent_class`.
    pub near: Vec<SymbolId>,
    /// One of either that a syntax error may hide on one side.
    pub lost: Option<Position>,
}

impl<'i, 'e> Candidates<'i, 'e> {
    pub fn find(
        index: &'i ChangeIndex<'e>,
        file: FileId,
        name: &str,
        parent: Option<&str>,
    ) -> OrRuling<Self> {
        let evidence = &index.evidence.files[file];
        if evidence.outlines.is_none() && evidence.status != Status::Absent {
            let cause = FileCause::NoOutline(evidence.unread).of(&evidence.path);
            return Err(Ruling::unverifiable(cause).into());
        }
        let file = index.home(file);
        let is_known = |name: &str| {
            let mut sides = index.occurrences(file).as_ref().into_iter();
            defines(index, file, name) || sides.any(|side| side.has(name))
        };
        let is_symbol = |name: &str| !index.named(file, name, None).is_empty();
        let Spelling { qualifiers, name } = Spelling::marked_in(&evidence.path, name)
            .or_else(|| Spelling::find(name, is_symbol))
            .unwrap_or_else(|| Spelling::choose(name, is_known));
        let parent = parent.map(|parent| Spelling::choose(parent, is_known));
        let parent = parent.map(|it| [it.qualifiers, vec![it.name]].concat());
        let mut scopes = [parent.unwrap_or_default(), qualifiers].concat();
        let module = scopes.iter().rposition(|it| names_the_file(index, file, it));
        scopes.drain(..module.map_or(0, |at| at + 1));
        let parent = scopes.pop();
        // Many languages name a constructor as its class. Swift's `init` may be claimed so too.
        let own_name = FileKind::of(&evidence.path).language().and_then(|it| it.constructor);
        let constructor = parent.as_deref().and_then(|class| {
            let is_meant = name == class || name == "constructor" && !is_symbol(&name);
            let constructor = own_name.unwrap_or(class);
            (is_meant && !index.named(file, constructor, Some(class)).is_empty())
                .then_some(constructor)
        });
        let name = constructor.unwrap_or(&name).to_owned();
        let mut named =
            Self { index, file, name, parent, fitting: Vec::new(), near: Vec::new(), lost: None };
        (named.fitting, named.near) = named.fitting_and_near(&scopes);
        let lost = named.all().find(|symbol| symbol.fate == Fate::Lost);
        named.lost = lost.map(|symbol| index.position(symbol.last_seen()));
        Ok(named)
    }

    fn fitting_and_near(&self, outer_scopes: &[String]) -> (Vec<SymbolId>, Vec<SymbolId>) {
        let Self { index, file, .. } = *self;
        let parent = self.parent.as_deref();
        let foreign = parent.filter(|it| !defines(index, file, it));
        let named = index.named(file, &self.name, parent.filter(|_| foreign.is_none()));
        let lies_in = |id: &SymbolId, scope: &str| {
            let within = index.named(file, &self.name, Some(scope));
            index.scoped(file, scope).is_empty() || within.binary_search(id).is_ok()
        };
        named
            .iter()
            .filter(|&&id| index.symbols[id].in_rename != InRename::Replaced)
            .filter(|id| outer_scopes.iter().all(|scope| lies_in(id, scope)))
            .filter(|&&id| foreign.is_none_or(|it| self.may_lie_in(&index.symbols[id], it)))
            .partition(|&&id| foreign.is_none() && is_placed_by(&index.symbols[id], parent))
    }

    /// A parent that the file does not define may still head an expression around the symbol:
    /// `Runnable.run` for `new Runnable() { void run() {} }`.
    fn may_lie_in(&self, symbol: &IndexedSymbol, parent: &str) -> bool {
        let mut sides = symbol.definitions.zip(self.occurrences(parent)).into_iter();
        sides.any(|(definition, parent)| {
            definition.is_some_and(|definition| {
                let container = definition.symbol().container;
                parent.users.contains(&container)
                    || container.is_some() && !parent.top_level_calls.is_empty()
            })
        })
    }

    pub fn fitting(&self) -> impl Iterator<Item = &IndexedSymbol<'e>> + Clone {
        self.index.symbols_at(&self.fitting)
    }

    /// The fitting symbols, then the near ones.
    pub fn all(&self) -> impl Iterator<Item = &IndexedSymbol<'e>> + Clone {
        self.fitting().chain(self.index.symbols_at(&self.near))
    }

    pub fn title(&self) -> QualifiedName {
        QualifiedName { parent: self.parent.clone(), name: self.name.clone() }
    }

    pub fn occurrences(&self, name: &str) -> Sides<&'i Occurrences<'e>> {
        self.index.occurrences(self.file).as_ref().map(|side| side.of(name))
    }

    pub fn paths(&self) -> Sides<&'e str> {
        self.index.sides_of(self.file).map(|file| self.index.path(file))
    }

    /// The place of the first of what `find` finds for a name, on the side after if it is there.
    pub fn first_place(
        &self,
        name: &str,
        find: impl Fn(&Occurrences) -> Option<u32>,
    ) -> Option<Position> {
        let sides = self.occurrences(name).zip(self.paths());
        let places = sides.map(|(occurrences, path)| Some(Position::new(path, find(occurrences)?)));
        places.after.or(places.before)
    }
}

/// Whether a name is that of a symbol, or of a scope that holds some.
fn defines(index: &ChangeIndex, file: FileId, name: &str) -> bool {
    !index.named(file, name, None).is_empty() || !index.scoped(file, name).is_empty()
}

/// Whether a qualifier is only the file's module or package, as in `utils.slug`.
fn names_the_file(index: &ChangeIndex, file: FileId, qualifier: &str) -> bool {
    let path = Path::new(index.path(file));
    let mut folders = path.iter().rev().skip(1);
    // `User.js` is named after a class, which a claim about `User.save` says is there.
    let is_module = path.file_stem().is_some_and(|stem| stem == qualifier)
        && !qualifier.starts_with(char::is_uppercase);
    let mut sides = index.occurrences(file).as_ref().into_iter();
    let is_package = folders.any(|folder| folder == qualifier)
        || sides.any(|side| side.packages.contains(qualifier));
    (is_module || is_package || NameForms::is_empty_qualifier(qualifier))
        && !defines(index, file, qualifier)
}

/// Whether `parent` is enough to name a symbol that lies in it. A method needs its own type.
fn is_placed_by(indexed: &IndexedSymbol, parent: Option<&str>) -> bool {
    indexed.each().any(|definition| {
        let symbol = definition.symbol();
        let class = symbol.parent_class.as_deref();
        let Some(class) = class.filter(|_| symbol.kind == SymbolKind::Function) else {
            return true;
        };
        let inner = definition.scopes().take_while(|&scope| scope != class);
        let mut names = inner.chain([class]).flat_map(|scope| indexed.aliases(scope));
        names.any(|name| Some(name) == parent)
    })
}
