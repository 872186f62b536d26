//! Where Python's imports lead.

use std::ops::Range;

use crate::paths::{ancestors, file_name, folder_of, joined};
use crate::scanner::conventions::lists;
use crate::scanner::links::{
    DefinitionText, Home, LinkReader, Modules, ProjectFiles, Reference, Visibility,
};

pub static MODULES: Modules = Modules {
    is_named_by_path: |_| true,
    asks_files_for_names: true,
    references,
    is_open,
    reach,
    built_in: "abs aiter all anext any ascii bin bool breakpoint bytes callable chr compile dict dir \
        divmod enumerate eval exec exit filter float format getattr hasattr hash help hex id input int \
        isinstance issubclass iter len list map max min next object oct open ord pow print quit range \
        repr reversed round set slice sorted str sum super tuple type vars zip _ \
        bytearray classmethod complex delattr frozenset globals locals memoryview property setattr \
        staticmethod BaseExceptionGroup \
        BrokenPipeError ConnectionError ConnectionRefusedError ConnectionResetError EncodingWarning \
        ExceptionGroup FileExistsError FileNotFoundError ImportError IOError ModuleNotFoundError \
        NotImplementedError OSError PermissionError RecursionError TimeoutError ValueError Warning \
        ChildProcessError ConnectionAbortedError InterruptedError IsADirectoryError NotADirectoryError \
        ProcessLookupError ResourceWarning StopAsyncIteration",
    own_instance: "self cls",
    dynamic_members: "__getattr__ __getattribute__ setattr __dict__",
    local_imports: "from import global nonlocal",
    manifests: "pyproject.toml setup.py setup.cfg requirements.txt Pipfile",
    folder_files: "__init__",
    ..Modules::DEFAULTS
};

/// A project's file of one of these names is seldom what an absolute import means.
const STANDARD_MODULES: &str = "abc argparse array ast asyncio base64 builtins calendar cmd code codecs \
    collections concurrent configparser contextlib copy csv ctypes dataclasses datetime decimal \
    difflib dis email enum fnmatch fractions functools gc glob gzip hashlib heapq hmac html http \
    importlib inspect io ipaddress itertools json keyword locale logging math mimetypes \
    multiprocessing numbers operator os pathlib pickle platform pprint profile queue random re \
    resource sched secrets select selectors shlex shutil signal site socket sqlite3 ssl stat \
    statistics string struct subprocess symtable sys tarfile tempfile test textwrap threading time \
    token tokenize tomllib trace traceback types typing typing_extensions unittest urllib uuid venv \
    warnings weakref xml zipfile zlib zoneinfo";
const SOURCE_FOLDERS: [&str; 3] = ["", "src", "lib"];

/// `..a.b` has two dots and two names.
#[derive(Clone)]
struct ModulePath<'a> {
    dots: usize,
    names: Vec<&'a str>,
}

fn references(reader: &LinkReader, project: &dyn ProjectFiles) -> Vec<Reference> {
    let mut imports = ImportReader { reader, project, found: Vec::new() };
    let is_statement = |&index: &usize| reader.starts_line(index) && !is_guarded(reader, index);
    for start in reader.each("from").filter(is_statement) {
        imports.read_from(start);
    }
    for start in reader.each("import").filter(is_statement) {
        imports.read_import(start);
    }
    imports.found
}

/// Within `try`, `if` or `with`, an import may be meant to fail.
fn is_guarded(reader: &LinkReader, statement: usize) -> bool {
    const MOST_TOKENS_BACK: usize = 2000;
    let depth_of = |index: usize| reader.source.indentation(reader.source.tokens[index].start());
    let depth = depth_of(statement);
    let mut earlier = (0..statement).rev().take(MOST_TOKENS_BACK);
    let is_header =
        |&it: &usize| reader.starts_line(it) && reader.word(it).is_some() && depth_of(it) < depth;
    depth > 0
        && !earlier.find(is_header).is_some_and(|it| matches!(reader.text(it), "def" | "async"))
}

struct ImportReader<'a> {
    reader: &'a LinkReader<'a>,
    project: &'a dyn ProjectFiles,
    found: Vec<Reference>,
}

impl<'a> ImportReader<'a> {
    fn statement_from(&self, start: usize) -> Range<usize> {
        let reader = self.reader;
        let mut ahead = reader.source.outermost(start).skip(1);
        start..ahead.find(|&it| reader.starts_line(it) || reader.text(it) == ";").unwrap_or(start)
    }

    fn read_from(&mut self, start: usize) {
        let (reader, statement) = (self.reader, self.statement_from(start));
        let dots = (start + 1..).take_while(|&index| reader.text(index) == ".").count();
        let (names, keyword) = match reader.text(start + 1 + dots) {
            "import" => (Vec::new(), start + 1 + dots),
            _ => reader.chain(start + 1 + dots, &["."]),
        };
        let module = ModulePath { dots, names };
        self.note_module(&module, start);
        let list = match reader.text(keyword + 1) {
            "(" => reader.inside(keyword + 1),
            _ => keyword + 1..statement.end,
        };
        for item in reader.items(list) {
            let Some(name) = reader.word(item.start) else { continue };
            if reader.wants(name, start) {
                self.found.push(reader.request(item.start, self.homes_of(&module, name)));
            }
            let inner = ModulePath { dots, names: [&module.names[..], &[name]].concat() };
            self.note_members(&inner, reader.text(item.end - 1), &[], &statement);
        }
    }

    fn read_import(&mut self, start: usize) {
        let (reader, statement) = (self.reader, self.statement_from(start));
        for item in reader.items(start + 1..statement.end) {
            let (names, end) = reader.chain(item.start, &["."]);
            let module = ModulePath { dots: 0, names };
            self.note_module(&module, start);
            match module.names.split_first() {
                Some((first, rest)) if end == item.end => {
                    self.note_members(&module, first, rest, &statement)
                }
                _ => self.note_members(&module, reader.text(item.end - 1), &[], &statement),
            }
        }
    }

    fn note_module(&mut self, module: &ModulePath, start: usize) {
        if !module.names.iter().any(|name| self.reader.seeks(name)) {
            return;
        }
        // A package may put a module into `sys.modules` by itself.
        let homes = self.bases(module).into_iter().flat_map(|base| {
            let parent = folder_of(&base);
            let text = joined(parent, "__init__.py").and_then(|it| self.project.text_of(&it));
            let redirects = text.is_some_and(|text| text.contains("sys.modules"));
            let parent = redirects.then(|| Home::Path(parent.to_owned()));
            module_files(&base).into_iter().chain(parent)
        });
        let spelled = ".".repeat(module.dots) + &module.names.join(".");
        let reference = self.reader.reference(&spelled, start, homes.collect());
        self.found.push(reference);
    }

    /// The uses of `alias.rest.name`, where `alias.rest` stands for `module`.
    fn note_members(
        &mut self,
        module: &ModulePath,
        alias: &'a str,
        rest: &[&str],
        statement: &Range<usize>,
    ) {
        let reader = self.reader;
        if !reader.seeks_any() {
            return;
        }
        for first in reader.members_of(alias, statement) {
            let (names, _) = reader.chain(first, &["."]);
            let name = names.strip_prefix(rest).and_then(<[_]>::first);
            if let Some(name) = name.filter(|name| reader.seeks(name)) {
                self.found.push(reader.reference(name, first, self.homes_of(module, name)));
            }
        }
    }

    fn homes_of(&self, module: &ModulePath, name: &str) -> Vec<Home> {
        let of_base = |base: String| {
            let package = |file: &str| joined(&base, file).unwrap_or_default();
            let mut files = vec![package("__init__.py"), package("__init__.pyi")];
            if !module.names.is_empty() {
                files.extend([format!("{base}.py"), format!("{base}.pyi")]);
            }
            let compiled = Home::Path(format!("{base}.pyx"));
            files
                .into_iter()
                .map(Home::NameIn)
                .chain(module_files(&package(name)))
                .chain([compiled])
        };
        self.bases(module).into_iter().flat_map(of_base).collect()
    }

    /// The paths, without an extension, at which a module may lie.
    fn bases(&self, module: &ModulePath) -> Vec<String> {
        let (path, project) = (self.reader.path, self.project);
        let relative = module.names.join("/");
        if module.dots > 0 {
            let folder = ancestors(path).nth(module.dots - 1);
            return Vec::from_iter(folder.and_then(|folder| joined(folder, &relative)));
        }
        let Some(&first) =
            module.names.first().filter(|it| !lists(STANDARD_MODULES, it.as_bytes()))
        else {
            return Vec::new();
        };
        // A monorepo's tests import packages that lie in none of the folders above them.
        let changed = [format!("{relative}.py"), format!("{relative}/__init__.py")]
            .into_iter()
            .flat_map(|ending| {
                let found = project.changed_ending_in(&ending).into_iter();
                let found = found.filter(|(_, is_new)| *is_new || ending.contains('/'));
                Vec::from_iter(
                    found.filter_map(|(path, _)| joined(&path[..path.len() - ending.len()], "")),
                )
            });
        let above = ancestors(path).flat_map(|it| SOURCE_FOLDERS.map(|inner| joined(it, inner)));
        let mut roots: Vec<_> = above.flatten().chain(changed).collect();
        roots.sort_unstable();
        roots.dedup();
        let holds = |root: &str, name: &str| joined(root, name).is_some_and(|it| project.has(&it));
        roots.retain(|root| {
            (holds(root, first) || holds(root, &format!("{first}.py")))
                && (root.is_empty() || file_name(root) == "src" || !holds(root, "__init__.py"))
        });
        roots.iter().filter_map(|root| joined(root, &relative)).collect()
    }
}

fn module_files(base: &str) -> Vec<Home> {
    let endings = [".py", ".pyi", ".pyx", "/__init__.py", ""];
    endings.map(|ending| Home::Path(format!("{base}{ending}"))).into()
}

fn is_open(reader: &LinkReader, name: &str) -> bool {
    let stem = MODULES.word_for(reader.path);
    // `redis.py` may wrap the package `redis`, which is then what others import too.
    let wraps_namesake = !reader.path.ends_with("__init__.py")
        && (reader.has(&["from", stem, "import"])
            || reader
                .each("import")
                .any(|it| reader.starts_line(it) && reader.text(it + 1) == stem));
    let is_module_hook = |index: usize| !reader.source.reads(index + 1, &["(", "self"]);
    let is_written_to =
        |index: usize| reader.text(index + 2) == ")" && matches!(reader.text(index + 3), "[" | ".");
    name.starts_with("__") && name.ends_with("__")
        || wraps_namesake
        || reader.has(&["import", "*"])
        || reader.each("__getattr__").any(is_module_hook)
        || reader.has(&["globals", "("])
        || ["locals", "vars"].iter().flat_map(|word| reader.each(word)).any(is_written_to)
        || reader
            .each("exec")
            .any(|index| reader.source.point(reader.source.tokens[index].start()).column == 0)
        || reader.has(&["modules", "[", "__name__"])
        || reader.has(&["__path__"])
}

fn reach(definition: &DefinitionText) -> Visibility {
    match definition {
        // Elsewhere an import that went was unused, and is not worth a search.
        DefinitionText { is_import: true, path, .. } if !path.ends_with("__init__.py") => {
            Visibility::Nowhere
        }
        DefinitionText { is_member: true, .. } => Visibility::File,
        DefinitionText { path, .. } if path.ends_with(".pyi") => Visibility::Nowhere,
        _ => Visibility::Under(String::new()),
    }
}
