//! The symbols that a claimed name may mean, and the doubts that all claims about symbols share.

use std::cell::OnceCell;
use std::path::Path;

use super::calls::CallTable;
use super::entry::{Entry, Standing};
use super::matcher::{EntryId, FileId};
use super::ruling::Ruling;
use super::survey::Occurrences;
use super::wording::{describe, nearest, quoted};
use super::{Matcher, Position};
use crate::claims::Spelling;
use crate::detector::{FactType, Fate};
use crate::scanner::{MentionForm, SymbolKind};
use crate::sides::Sides;
use crate::states::Status;

/// Qualifiers that say nothing of where a symbol is.
const EMPTY_QUALIFIERS: [&str; 7] = ["self", "Self", "this", "$this", "cls", "crate", "super"];

/// What a private or an escaped name starts with, and people leave out.
const NAME_PREFIXES: [&str; 2] = ["#", "r#"];

/// The forms in which a name may be defined where the scanner sees no symbol.
pub(super) const UNSEEN_FORMS: [MentionForm; 4] =
    [MentionForm::Member, MentionForm::InMacro, MentionForm::Assigned, MentionForm::WholeString];

pub(super) struct Subject<'m, 'e> {
    pub matcher: &'m Matcher<'e>,
    pub file: FileId,
    pub name: String,
    pub parent: Option<String>,
    /// The symbols, of any kind, that the claim names rightly.
    pub fitting: Vec<EntryId>,
    /// Those that it would name if it gave their `parent_class`.
    pub near: Vec<EntryId>,
    /// One of either that a syntax error may hide on one side.
    lost: Option<Position>,
    pub call_table: OnceCell<CallTable<'e>>,
}

impl<'e> Matcher<'e> {
    /// Looks a name up in a file, which must have been analysed.
    pub(super) fn subject(
        &self,
        file: FileId,
        name: &str,
        parent: Option<&str>,
    ) -> Result<Subject<'_, 'e>, Ruling> {
        let evidence = &self.evidence.files[file];
        let file = self.home(file);
        let is_known = |name: &str| self.knows(file, name);
        let is_symbol = |name: &str| !self.named(file, name, None).is_empty();
        let Spelling { qualifiers, name } =
            Spelling::find(name, is_symbol).unwrap_or_else(|| Spelling::choose(name, is_known));
        let parent = parent.map(|parent| Spelling::choose(parent, is_known));
        let parent = parent.map(|it| [it.qualifiers, vec![it.name]].concat());
        let mut scopes = [parent.unwrap_or_default(), qualifiers].concat();
        let module = scopes.iter().rposition(|it| self.names_the_file(file, it));
        scopes.drain(..module.map_or(0, |at| at + 1));
        let parent = scopes.pop();
        // Many languages name a constructor as its class.
        let is_constructor = |class: &&String| {
            name == "constructor"
                && !is_symbol(&name)
                && !self.named(file, class, Some(class)).is_empty()
        };
        let mut subject = Subject {
            matcher: self,
            file,
            name: parent.as_ref().filter(is_constructor).unwrap_or(&name).clone(),
            parent,
            fitting: Vec::new(),
            near: Vec::new(),
            lost: None,
            call_table: OnceCell::new(),
        };
        if evidence.outlines.is_none() && evidence.status != Status::Absent {
            let cause = evidence.unread.map(|cause| format!(": {cause}"));
            return Err(Ruling::unverifiable(format!(
                "{} was not analysed{}; only claims about the file itself can be judged",
                evidence.path,
                cause.unwrap_or_default()
            )));
        }
        (subject.fitting, subject.near) = subject.candidates(&scopes);
        let lost = subject.all().find(|entry| entry.fate == Fate::Lost);
        subject.lost = lost.map(|entry| self.position(entry.last_seen()));
        Ok(subject)
    }

    fn knows(&self, file: FileId, name: &str) -> bool {
        let mut surveys = self.surveys(file).as_ref().into_iter();
        !self.named(file, name, None).is_empty()
            || !self.scoped(file, name).is_empty()
            || surveys.any(|survey| survey.has(name))
    }

    /// Whether a qualifier is only the file's module or package, as in `utils.slug`.
    fn names_the_file(&self, file: FileId, qualifier: &str) -> bool {
        let path = Path::new(self.path(file));
        let mut folders = path.iter().rev().skip(1);
        // `User.js` is named after a class, which a claim about `User.save` says is there.
        let is_module = path.file_stem().is_some_and(|stem| stem == qualifier)
            && !qualifier.starts_with(char::is_uppercase);
        let mut surveys = self.surveys(file).as_ref().into_iter();
        let is_package = folders.any(|folder| folder == qualifier)
            || surveys.any(|survey| survey.packages.contains(qualifier));
        (is_module || is_package || EMPTY_QUALIFIERS.contains(&qualifier))
            && self.scoped(file, qualifier).is_empty()
            && self.named(file, qualifier, None).is_empty()
    }
}

impl<'m, 'e> Subject<'m, 'e> {
    fn candidates(&self, outer_scopes: &[String]) -> (Vec<EntryId>, Vec<EntryId>) {
        let Self { matcher, file, .. } = *self;
        let parent = self.parent.as_deref();
        let is_defined = |scope: &str| {
            !matcher.scoped(file, scope).is_empty() || !matcher.named(file, scope, None).is_empty()
        };
        let foreign = parent.filter(|it| !is_defined(it));
        let named = matcher.named(file, &self.name, parent.filter(|_| foreign.is_none()));
        let lies_in = |id: &EntryId, scope: &str| {
            let within = matcher.named(file, &self.name, Some(scope));
            matcher.scoped(file, scope).is_empty() || within.binary_search(id).is_ok()
        };
        named
            .iter()
            .filter(|&&id| matcher.entries[id].standing != Standing::Replaced)
            .filter(|id| outer_scopes.iter().all(|scope| lies_in(id, scope)))
            .filter(|&&id| foreign.is_none_or(|it| self.may_lie_in(&matcher.entries[id], it)))
            .partition(|&&id| foreign.is_none() && is_placed_by(&matcher.entries[id], parent))
    }

    /// A parent that the file does not define may still head an expression around the symbol, as
    /// the base of an anonymous class does.
    fn may_lie_in(&self, entry: &Entry, parent: &str) -> bool {
        let mut sides = entry.definitions.zip(self.occurrences(parent)).into_iter();
        sides.any(|(definition, parent)| {
            definition.is_some_and(|definition| {
                let container = definition.symbol().container;
                parent.users.contains(&container)
                    || container.is_some() && !parent.top_level_calls.is_empty()
            })
        })
    }

    /// How to name the symbols that are only near.
    pub fn parent_advice(&self) -> &'static str {
        match self.entries(&self.near).next().map(Entry::symbol) {
            None => "name the function itself, with its type as parent_class",
            Some(symbol) if symbol.parent_class.is_some() => "give its type as parent_class",
            Some(_) => "leave parent_class out",
        }
    }

    pub fn entries<'a>(
        &self,
        ids: &'a [EntryId],
    ) -> impl Iterator<Item = &'m Entry<'e>> + Clone + use<'a, 'm, 'e> {
        let entries = &self.matcher.entries;
        ids.iter().map(move |&id| &entries[id])
    }

    /// The fitting symbols, then the near ones.
    pub fn all(&self) -> impl Iterator<Item = &'m Entry<'e>> + Clone {
        self.entries(&self.fitting).chain(self.entries(&self.near))
    }

    pub fn title(&self) -> String {
        quoted(self.parent.as_deref(), &self.name)
    }

    pub fn occurrences(&self, name: &str) -> Sides<&'m Occurrences<'e>> {
        let surveys = self.matcher.surveys(self.file);
        surveys.as_ref().map(|survey| survey.of(name))
    }

    pub fn paths(&self) -> Sides<&'e str> {
        let files = self.matcher.sides_of(self.file);
        files.map(|file| self.matcher.path(file))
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

    /// A syntax error may hide what became of `name`.
    pub fn doubt_from_damage(&self, name: &str) -> Option<Ruling> {
        let place = self.first_place(name, |it| it.damage);
        let place = place.or_else(|| self.lost.clone())?;
        let reason = format!("`{name}` lies in code that could not be parsed");
        Some(Ruling::unverifiable(reason).at(place))
    }

    /// The name is no symbol, but occurs in one of `forms`, where it may be defined all the same.
    pub fn doubt_from_mentions(&self, forms: &[MentionForm]) -> Option<Ruling> {
        let by_form = self.doubt_from_forms(forms);
        by_form.or_else(|| self.doubt_from_scope())
    }

    pub fn doubt_from_forms(&self, forms: &[MentionForm]) -> Option<Ruling> {
        self.possible(forms).find_map(|form| {
            let place = self.first_place(&self.name, |it| it.in_form(form).first().copied())?;
            Some(self.unseen(form).at(place))
        })
    }

    /// `forms`, but for a field where only other types than the claimed one have it.
    pub fn possible(&self, forms: &[MentionForm]) -> impl Iterator<Item = MentionForm> {
        let lacks_field = self.parent.as_deref().is_some_and(|parent| {
            let mut types = self.entries(self.matcher.named(self.file, parent, None));
            let mut owners = self.occurrences(&self.name).map(|it| &it.owners).into_iter();
            types.any(|it| it.symbol().kind.is_type() && it.renamed.is_none())
                && !owners.any(|it| it.contains(&None) || it.contains(&Some(parent)))
        });
        forms.iter().copied().filter(move |&form| form != MentionForm::Member || !lacks_field)
    }

    pub fn unseen(&self, form: MentionForm) -> Ruling {
        let what = match form {
            MentionForm::Member => "a field or variant; claim the change of its type",
            MentionForm::InMacro => "a name in a macro, which may define it unseen",
            MentionForm::Assigned => "the target of an assignment; claim the change around it",
            _ => "a string, which may define it unseen",
        };
        Ruling::unverifiable(format!("{} is no symbol here, but {what}", self.title()))
    }

    /// The name is that of a namespace, or of a type whose methods alone are in this file.
    pub fn doubt_from_scope(&self) -> Option<Ruling> {
        let Self { matcher, file, .. } = *self;
        let &member = matcher.scoped(file, &self.name).first()?;
        let is_no_symbol = matcher.named(file, &self.name, None).is_empty();
        is_no_symbol.then(|| {
            let name = self.title();
            let reason = format!("{name} is no symbol here, but holds some; claim those");
            Ruling::unverifiable(reason).at(matcher.position(matcher.entries[member].last_seen()))
        })
    }

    /// The claim would hold with another `parent_class`, as a private name, or with any kind for `None`.
    pub fn doubt_from_near_miss(
        &self,
        kind: Option<SymbolKind>,
        confirm: impl Fn(&[EntryId], Option<SymbolKind>) -> Option<Ruling>,
    ) -> Option<Ruling> {
        let parent = || Some(confirm(&self.near, kind)?.doubted(self.parent_advice()));
        let other_kind = || {
            let near = confirm(&self.fitting, None).or_else(|| confirm(&self.near, None))?;
            let noun = kind?.noun();
            Some(near.doubted(&format!("it is no {noun}, so claim it as what it is")))
        };
        let with_prefix = |prefix: &&str| {
            let name = format!("{prefix}{}", self.name);
            let named = self.matcher.named(self.file, &name, self.parent.as_deref());
            Some(confirm(named, kind)?.doubted(&format!("its name includes the `{prefix}`")))
        };
        parent().or_else(other_kind).or_else(|| NAME_PREFIXES.iter().find_map(with_prefix))
    }

    /// Says that there is no such symbol, and names one that the claim may have meant.
    pub fn absent(&self, is_meant: impl Fn(FactType) -> bool) -> Ruling {
        let Self { matcher, file, .. } = *self;
        let path = matcher.path(file);
        if matcher.evidence.files[file].status == Status::Absent {
            return Ruling::contradicted(format!("there is no file {path}, before or after"));
        }
        let standing = matcher.files[file].found.iter();
        let standing = standing.filter(|&&id| matcher.found[id].standing != Standing::Replaced);
        let similar = nearest(&self.name, standing.map(|&id| matcher.finding(id)), is_meant);
        let hint = similar.map(|finding| format!("; {}", describe(finding)));
        let (name, hint) = (self.title(), hint.unwrap_or_default());
        Ruling::contradicted(format!("there is no {name} in {path}{hint}"))
    }
}

/// Whether `parent` is enough to name a symbol that lies in it. A method needs its own type.
fn is_placed_by(entry: &Entry, parent: Option<&str>) -> bool {
    entry.each().any(|definition| {
        let symbol = definition.symbol();
        let class = symbol.parent_class.as_deref();
        let Some(class) = class.filter(|_| symbol.kind == SymbolKind::Function) else {
            return true;
        };
        let inner = definition.scopes().take_while(|&scope| scope != class);
        let mut names = inner.chain([class]).flat_map(|scope| entry.aliases(scope));
        names.any(|name| Some(name) == parent)
    })
}
