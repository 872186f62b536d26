//! Which files and packages a file's imports and names lead to.
//!
//! The readers work on tokens, so that the many files which only hold a name cost no parse. Each
//! leaves out what it is unsure of, such as an import that a `try` guards.

mod names;
mod reader;

use std::borrow::Cow;

pub use super::language::DEFAULT_EXPORT;
pub use super::signs::is_generated;
pub(super) use reader::{LinkReader, MOST_USES};

use super::conventions::lists;
use super::language::Language;
use super::layout::source::{Repair, Source};
use super::walk::Names;
use crate::paths::{file_name, fits_pattern, split_extension};
use crate::text::{around_name, holds_name};

/// How the files of one family of languages refer to each other.
pub struct Modules {
    /// Whether other files can name this one by its path.
    pub is_named_by_path: fn(&str) -> bool,
    /// Whether an import can ask one file for a name.
    pub asks_files_for_names: bool,
    /// Whether imports take files or modules whole. A definition in any file may then serve a use,
    /// and so may one that a new import or dependency brings.
    pub imports_whole: bool,
    /// The word before a definition without which no other file can ask for it.
    pub export_mark: &'static str,
    /// Whether a file keeps a name from all others, even if it defines it.
    pub(super) hides: fn(&LinkReader, &str) -> bool,
    /// Makes its brackets pair up.
    pub(super) repair: Option<Repair>,
    /// Whether a name is used only where the grammar sees a call.
    pub(super) is_only_called: fn(&str) -> bool,
    /// The references that a file makes through imports and paths.
    pub(super) references: fn(&LinkReader, &dyn ProjectFiles) -> Vec<Reference>,
    /// The package whose names a file sees without importing them.
    pub(super) package: fn(&LinkReader) -> Option<String>,
    /// Whether a file may offer a name that it never spells, as after `export *`.
    pub(super) is_open: fn(&LinkReader, &str) -> bool,
    /// Whether only a definition offers a name, and no import or statement.
    pub(super) offers_only_definitions: bool,
    /// Whether a name without a qualifier may come from an import that does not spell it.
    pub(super) imports_unseen: fn(&LinkReader) -> bool,
    /// Whether a file can see what another of its package defines, given the path of that one.
    pub(super) sees: fn(&LinkReader, &str) -> bool,
    pub(super) reach: fn(&DefinitionText) -> Visibility,
    /// The names that are there without any definition, of those that projects also define.
    pub(super) built_in: &'static str,
    /// The word by which a method calls another of its own type.
    pub(super) own_instance: &'static str,
    /// Whether it can also do so without that word.
    pub(super) has_implicit_instance: bool,
    /// Words in a type that may give it members which it does not spell.
    pub(super) dynamic_members: &'static str,
    /// The first words of a line that imports within a function.
    pub(super) local_imports: &'static str,
    /// The files in which a dependency or a generator can take the place of what went. A name may
    /// start with `*`.
    pub(super) manifests: &'static str,
    /// The name of the file that makes a folder a project of its own, in the same form.
    pub project_file: &'static str,
    /// What that file holds if the project uses others of the repository, and not their releases.
    pub local_dependency: &'static str,
    /// What always stands before the word that names a file.
    pub(super) before_word: &'static str,
    /// The names of files that stand for their folder.
    pub(super) folder_files: &'static str,
}

/// What a reader may ask of the project.
pub trait ProjectFiles: Sync {
    /// On either side.
    fn has(&self, path: &str) -> bool;
    fn text_of(&self, path: &str) -> Option<std::sync::Arc<str>>;
    /// The changed paths that end in these components, each with whether it is new.
    fn changed_ending_in(&self, ending: &str) -> Vec<(&str, bool)>;
}

/// A use of a file, or of a name in one.
#[derive(Clone, Debug)]
pub struct Reference {
    /// The name, or for a whole file how it is spelled.
    pub name: String,
    /// It holds if any of these serves it.
    pub homes: Vec<Home>,
    pub line: u32,
    /// An import asks for this name, which the file that it names must then spell.
    pub asks_by_name: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Home {
    /// A file or folder at this path.
    Path(String),
    /// Any file whose path ends so.
    Ending(String),
    /// The file at this path, if it offers the name.
    NameIn(String),
    /// Any file of this package that offers the name.
    Package(String),
    /// The file that defines this type of this package, if the type offers the name.
    Member { package: String, owner: String },
}

/// Where a definition or an import was written.
pub struct DefinitionText<'a> {
    pub path: &'a str,
    pub name: &'a str,
    /// The line that holds the name, without its indentation.
    pub line: &'a str,
    pub file: &'a str,
    pub is_import: bool,
    pub is_member: bool,
    /// It is a member other than a method of a type at the top of its file.
    pub is_nested: bool,
    pub project: &'a dyn ProjectFiles,
}

impl DefinitionText<'_> {
    /// Whether a word stands on its line.
    pub(super) fn has(&self, word: &str) -> bool {
        holds_name(self.line, word)
    }

    /// `fun Cart.total()`. Without a qualifier, its name may as well mean a member of some receiver.
    pub fn extends_a_type(&self) -> bool {
        around_name(self.line, self.name).next().is_some_and(|(before, _)| before.ends_with('.'))
    }

    /// How many `#if` are open above it. There it may stand in for what a system lacks.
    pub(super) fn open_conditions(&self) -> usize {
        open_conditions(self.file.split(self.line).next().unwrap_or_default().as_bytes())
    }
}

/// How many `#if` a text leaves open.
pub(super) fn open_conditions(text: &[u8]) -> usize {
    let count = |word| memchr::memmem::find_iter(text, word).count();
    count("#if").saturating_sub(count("#endif"))
}

/// Which files can use a definition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Visibility {
    /// None in a way that can be followed.
    Nowhere,
    File,
    /// Those under this folder. The empty path is the whole project.
    Under(String),
}

impl Modules {
    pub(super) const DEFAULTS: Self = Self {
        is_named_by_path: |_| false,
        asks_files_for_names: false,
        imports_whole: false,
        export_mark: "",
        hides: |_, _| false,
        repair: None,
        is_only_called: |_| false,
        references: |_, _| Vec::new(),
        package: |_| None,
        is_open: |_, _| false,
        offers_only_definitions: false,
        imports_unseen: |_| false,
        sees: |_, _| true,
        reach: |_| Visibility::Nowhere,
        built_in: "",
        own_instance: "",
        has_implicit_instance: false,
        dynamic_members: "",
        local_imports: "",
        manifests: "",
        project_file: "",
        local_dependency: "",
        before_word: "",
        folder_files: "",
    };

    pub fn of(language: &Language) -> Option<&'static Self> {
        language.conventions.modules
    }

    pub fn reach(&self, definition: &DefinitionText) -> Visibility {
        let is_followed = match self.imports_whole {
            true => !lists(self.built_in, definition.name.as_bytes()),
            false => !definition.is_nested,
        };
        if is_followed { (self.reach)(definition) } else { Visibility::Nowhere }
    }

    pub fn manifests(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.manifests.split_whitespace()
    }

    pub fn is_manifest(&self, path: &str) -> bool {
        self.manifests().any(|pattern| fits_pattern(pattern, file_name(path)))
    }

    /// Whether the file at `user` may name the one at `path`, as far as its bytes tell.
    pub fn may_name(&self, path: &str, user: &str, text: &[u8]) -> bool {
        let word = self.word_for(path);
        let stands_for_folder = !file_name(path).starts_with(word);
        // `super` names a file from the folder that is called after it.
        let is_below = user.strip_prefix(split_extension(path).0).is_some();
        stands_for_folder
            || is_below
            || memchr::memmem::find(text, format!("{}{word}", self.before_word).as_bytes())
                .is_some()
    }

    /// The word by which other files name a file.
    pub fn word_for<'p>(&self, path: &'p str) -> &'p str {
        let mut stems = path.rsplit('/').map(|name| name.split('.').next().unwrap_or(name));
        let own = stems.next().unwrap_or(path);
        stems.next().filter(|_| lists(self.folder_files, own.as_bytes())).unwrap_or(own)
    }
}

/// One side of one file, read as far as its tokens.
pub struct LinkedFile<'a> {
    language: &'static Language,
    modules: &'static Modules,
    path: &'a str,
    bytes: &'a [u8],
    source: Source<'a>,
}

impl<'a> LinkedFile<'a> {
    /// `None` if its language has no modules, it is markup, or its brackets do not pair up.
    pub fn read(language: &'static Language, path: &'a str, bytes: &'a [u8]) -> Option<Self> {
        let modules = Modules::of(language).filter(|_| language.extract.is_none())?;
        let source = Source::new(bytes, language.lexicon, modules.repair).ok()?;
        source.is_balanced().then_some(Self { language, modules, path, bytes, source })
    }

    fn reader(&self) -> LinkReader<'_> {
        static NO_NAMES: Names = Names::new();
        LinkReader { source: &self.source, path: self.path, names: &NO_NAMES, lines: &[] }
    }

    pub fn package(&self) -> Option<String> {
        (self.modules.package)(&self.reader())
    }

    pub fn sees(&self, path: &str) -> bool {
        (self.modules.sees)(&self.reader(), path)
    }

    /// Whether no other file can ask this one for a name.
    pub fn hides(&self, name: &str) -> bool {
        let reader = self.reader();
        (self.modules.hides)(&reader, name) && !(self.modules.is_open)(&reader, name)
    }

    /// The references to `names`, and to files that one of `names` stands for.
    pub fn references_to(&self, names: &Names, project: &dyn ProjectFiles) -> Vec<Reference> {
        (self.modules.references)(&LinkReader { names, ..self.reader() }, project)
    }

    /// The names that the imports on some lines ask other files for. `lines` are in order.
    pub fn asked_on(&self, lines: &[u32], project: &dyn ProjectFiles) -> Vec<Reference> {
        let mut references =
            (self.modules.references)(&LinkReader { lines, ..self.reader() }, project);
        references.retain(|reference| reference.asks_by_name);
        references
    }
}

/// The code of a file: for a component or a notebook, what its markup holds.
pub fn code_of<'b>(
    language: &'static Language,
    bytes: &'b [u8],
) -> (&'static Language, Cow<'b, [u8]>) {
    match language.extract.and_then(|extract| extract(bytes).ok()) {
        Some(file) => (file.language, file.code.into()),
        None => (language, bytes.into()),
    }
}
