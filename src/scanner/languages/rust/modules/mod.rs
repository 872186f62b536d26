//! Where Rust's `mod`, `use` and paths lead.

mod crates;

use std::cell::OnceCell;
use std::ops::Range;

use self::crates::TARGET_FOLDERS;
use crate::paths::{ancestors, file_name, folder_of, joined};
use crate::scanner::links::{
    DefinitionText, Home, LinkReader, Modules, ProjectFiles, Reference, Visibility,
};

pub static MODULES: Modules = Modules {
    is_named_by_path: |_| true,
    asks_files_for_names: true,
    references,
    is_open,
    imports_unseen: has_glob,
    reach,
    built_in: "align_of drop size_of size_of_val AsRef Box Clone Copy Debug Default Drop Eq Err Extend Fn \
        From FromIterator Future Hash Into IntoIterator Iterator None Ok Option Ord Result Send Sized Some \
        String Sync ToString TryFrom TryInto Vec",
    local_imports: "use pub",
    folder_files: "mod lib",
    ..Modules::DEFAULTS
};

/// A module: the folder of its submodules, and the files that may hold it.
#[derive(Clone)]
struct Module {
    folder: String,
    files: Vec<String>,
}

impl Module {
    fn of_file(path: &str) -> Self {
        let is_root = matches!(file_name(path), "lib.rs" | "main.rs" | "mod.rs" | "build.rs")
            || TARGET_FOLDERS.contains(&file_name(folder_of(path)));
        let folder = if is_root { folder_of(path) } else { path.trim_end_matches(".rs") };
        Self { folder: folder.to_owned(), files: vec![path.to_owned()] }
    }

    fn of_folder(folder: &str) -> Self {
        let inside = ["mod.rs", "lib.rs", "main.rs"].map(|name| joined(folder, name));
        let files = inside.into_iter().flatten().chain([format!("{folder}.rs")]).collect();
        Self { folder: folder.to_owned(), files }
    }

    fn child(&self, name: &str) -> Self {
        let folder = joined(&self.folder, name).unwrap_or_default();
        Self { files: vec![format!("{folder}.rs"), format!("{folder}/mod.rs")], folder }
    }
}

fn references(reader: &LinkReader, project: &dyn ProjectFiles) -> Vec<Reference> {
    let own = Module::of_file(reader.path);
    // A module with `#[path]` lies anywhere, so no path through it can be followed.
    if reader.has(&["path", "="]) && reader.has(&["[", "path"]) {
        return Vec::new();
    }
    let mut found = Vec::new();
    let mut inline = Vec::new();
    let mut bound = Vec::new();
    for keyword in reader.top_level().filter(|&index| reader.text(index) == "mod") {
        let name = reader.text(keyword + 1);
        if reader.text(keyword + 2) == "{" {
            inline.push(reader.inside(keyword + 2));
        } else if reader.seeks(name) {
            let homes = own.child(name).files.into_iter().map(Home::Path).collect();
            found.push(reader.reference(name, keyword, homes));
        }
        bound.push((name, own.child(name)));
    }
    let crates = OnceCell::new();
    let mut paths = PathReader { reader, project, own, inline, bound, crates, found };
    for keyword in reader.each("use").filter(|&index| reader.word(index + 1).is_some()) {
        paths.read_tree(keyword, keyword + 1, &[]);
    }
    for index in reader.each_sought() {
        paths.read_path_to(index);
    }
    paths.found
}

struct PathReader<'a> {
    reader: &'a LinkReader<'a>,
    project: &'a dyn ProjectFiles,
    own: Module,
    /// The bodies of inline modules, in which only `crate` means the same.
    inline: Vec<Range<usize>>,
    /// The modules that a name stands for at the top of the file.
    bound: Vec<(&'a str, Module)>,
    /// The name and the root file of each library of the project that the file can use.
    crates: OnceCell<Vec<(String, String)>>,
    found: Vec<Reference>,
}

impl<'a> PathReader<'a> {
    const LONGEST_PATH: usize = 16;

    /// `prefix` holds the tokens of the names before a `{`.
    fn read_tree(&mut self, keyword: usize, start: usize, prefix: &[usize]) {
        let reader = self.reader;
        let (names, end) = reader.chain(start, &[":", ":"]);
        let own = (0..names.len())
            .map(|at| start + 3 * at)
            .filter(|&it| prefix.is_empty() || reader.text(it) != "self");
        let path: Vec<_> = prefix.iter().copied().chain(own).collect();
        if names.is_empty() || path.len() > Self::LONGEST_PATH {
            return;
        }
        if reader.source.reads(end, &[":", ":", "{"]) && path.len() > prefix.len() {
            for item in reader.items(reader.inside(end + 2)) {
                self.read_tree(keyword, item.start, &path);
            }
            return;
        }
        let alias = if reader.text(end) == "as" { end + 1 } else { path[path.len() - 1] };
        let is_top_level = reader.source.indentation(reader.source.tokens[keyword].start()) == 0;
        if reader.seeks_any()
            && is_top_level
            && let Some(module) = self.module_of(&path)
        {
            self.bound.push((reader.text(alias), module));
        }
        for at in (1..path.len()).filter(|&at| reader.wants(reader.text(path[at]), keyword)) {
            self.note(&path[..at], path[at], true);
        }
    }

    /// A path in code, whose last name is at `index`.
    fn read_path_to(&mut self, index: usize) {
        let reader = self.reader;
        let earlier = |&it: &usize| {
            it.checked_sub(3)
                .filter(|&it| reader.word(it).is_some() && reader.source.reads(it + 1, &[":", ":"]))
        };
        let mut path: Vec<_> =
            std::iter::successors(earlier(&index), earlier).take(Self::LONGEST_PATH).collect();
        path.reverse();
        let is_in_list = |&first: &usize| {
            matches!(reader.before(first), "{" | ",")
                && matches!(reader.text(index + 1), "," | "}" | ":" | "as")
        };
        if path.first().is_some_and(|first| !reader.is_qualified(*first) && !is_in_list(first)) {
            self.note(&path, index, false);
        }
    }

    fn note(&mut self, path: &[usize], index: usize, is_import: bool) {
        let (reader, name) = (self.reader, self.reader.text(index));
        let Some(module) = self.module_of(path).filter(|_| !matches!(name, "super" | "self"))
        else {
            return;
        };
        // `#[macro_export]` puts a macro at the root from any file.
        let may_be_macro = path.len() == 1 && reader.has(&[name, "!"])
            || module.files.iter().any(|it| it.ends_with("lib.rs"))
                && name.starts_with(char::is_lowercase);
        let submodule = module.child(name).files.into_iter().map(Home::Path);
        let homes = module.files.into_iter().map(Home::NameIn).chain(submodule).collect();
        let reference = reader.reference(name, index, homes);
        self.found.push(Reference { asks_by_name: is_import && !may_be_macro, ..reference });
    }

    fn module_of(&self, path: &[usize]) -> Option<Module> {
        let reader = self.reader;
        let is_inline = self.inline.iter().any(|body| body.contains(&path[0]));
        let parent = |module: &Module| Module::of_folder(folder_of(&module.folder));
        let mut module = match reader.text(path[0]) {
            "crate" => Module::of_folder(source_root(reader.path)?),
            _ if is_inline => return None,
            "self" => self.own.clone(),
            // A file that `#[path]` brings in may have any parent.
            "super" => Some(parent(&self.own))
                .filter(|it| self.declares(it, file_name(&self.own.folder)))?,
            name => match self.bound.iter().find(|(bound, _)| *bound == name) {
                Some((_, module)) => module.clone(),
                None => self.library(name)?,
            },
        };
        for &index in &path[1..] {
            module = match reader.text(index) {
                "super" => parent(&module),
                name if name.starts_with(char::is_uppercase) => return None,
                // The name may stand for a module that the parent imports or writes out.
                name => Some(module.child(name)).filter(|_| self.declares(&module, name))?,
            };
        }
        Some(module)
    }

    fn declares(&self, module: &Module, name: &str) -> bool {
        let texts: Vec<_> = module.files.iter().filter_map(|it| self.project.text_of(it)).collect();
        texts.is_empty()
            || texts.iter().any(|it| it.contains(&format!("mod {name};")) && !it.contains("path ="))
    }

    fn library(&self, name: &str) -> Option<Module> {
        if matches!(name, "std" | "core" | "alloc") || name.starts_with(char::is_uppercase) {
            return None;
        }
        let crates = self.crates.get_or_init(|| crates::usable(self.reader, self.project));
        crates.iter().find(|(own, _)| own == name).map(|(_, root)| Module::of_file(root))
    }
}

/// The folder of the crate's root, unless the file is a crate of its own.
fn source_root(path: &str) -> Option<&str> {
    let root = ancestors(path).find(|folder| file_name(folder) == "src")?;
    (!path[root.len()..].starts_with("/bin/")).then_some(root)
}

/// `use super::*` in a module of tests brings nothing that the file lacks.
fn has_glob(reader: &LinkReader) -> bool {
    reader.each("*").any(|star| {
        let is_indented =
            |it: usize| reader.source.indentation(reader.source.tokens[it].start()) > 0;
        let is_of_tests =
            star >= 4 && reader.source.reads(star - 4, &["use", "super"]) && is_indented(star - 4);
        star >= 2 && reader.source.reads(star - 2, &[":", ":"]) && !is_of_tests
    })
}

fn is_open(reader: &LinkReader, name: &str) -> bool {
    // `derive(Builder)` on `Order` makes `OrderBuilder`.
    let extends_a_type =
        ["struct", "enum", "trait"].iter().flat_map(|it| reader.each(it)).any(|it| {
            let defined = reader.text(it + 1);
            defined.len() < name.len() && name.contains(defined) && reader.has(&["#", "["])
        });
    let invokes_macro = reader.top_level().any(|index| {
        reader.text(index) == "!"
            && reader.word(index.wrapping_sub(1)).is_some_and(|it| it != "macro_rules")
    });
    has_glob(reader)
        || extends_a_type
        || invokes_macro
        || reader.has(&["proc_macro_derive", "(", name])
}

fn reach(definition: &DefinitionText) -> Visibility {
    let DefinitionText { line, path, .. } = definition;
    let package =
        ancestors(path).find(|it| file_name(it) == "src").map_or(folder_of(path), folder_of);
    match definition {
        _ if definition.is_member || line.contains("macro_rules") => Visibility::Nowhere,
        _ if line.starts_with("pub ") && has_public_path(path, definition.project) => {
            Visibility::Under(String::new())
        }
        _ if line.starts_with("pub") => Visibility::Under(package.to_owned()),
        DefinitionText { is_import: true, .. } => Visibility::Nowhere,
        _ => Visibility::Under(Module::of_file(path).folder),
    }
}

/// Whether other crates can spell the path of a file's module, since each `mod` on it is `pub`.
fn has_public_path(path: &str, project: &dyn ProjectFiles) -> bool {
    let (Some(root), own) = (source_root(path), Module::of_file(path).folder) else {
        return false;
    };
    let mut modules = std::iter::once(&*own).chain(ancestors(&own)).take_while(|it| *it != root);
    file_name(path) != "main.rs"
        && modules.all(|folder| {
            let declaration = format!("pub mod {};", file_name(folder));
            let parents = Module::of_folder(folder_of(folder)).files;
            parents.iter().filter_map(|it| project.text_of(it)).any(|it| it.contains(&declaration))
        })
}
