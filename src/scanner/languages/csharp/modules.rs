//! Which namespaces a C# file sees, and where a name in it can only be a type.

use crate::paths::{ancestors, file_name, joined};
use crate::scanner::conventions::lists;
use crate::scanner::links::{
    DefinitionText, LinkReader, Modules, ProjectFiles, Reference, Visibility, open_conditions,
};
use crate::text::words_of;

pub static MODULES: Modules = Modules {
    imports_whole: true,
    references,
    package,
    is_open: may_declare,
    offers_only_definitions: true,
    imports_unseen: |reader| reader.has(&["using", "static"]),
    // `User.Name` may be a property of a base class, so `references` picks the uses.
    sees: |_, _| false,
    reach,
    built_in: "Action Activity Assert Attribute Buffer Color Console Constants Convert Directory \
        Environment Equals Exception File Func GetHashCode GetType HttpClient HttpMethod ILogger Index \
        Lazy List Lock Math Path Point PriorityQueue Program Queue Random Range ReferenceEquals Resources \
        Results Stack Stopwatch Stream Task TimeProvider TimeoutException Timer ToString Tuple Type Version \
        BindingContext ControllerContext DataContext DialogResult HttpContext ModelState RouteData TempData \
        TestContext ViewBag ViewData ViewState WindowState",
    own_instance: "this",
    has_implicit_instance: true,
    dynamic_members: "partial",
    project_file: "*.csproj",
    local_dependency: "ProjectReference",
    manifests: "*.csproj *.props *.targets *Usings.cs *.proto *.resx *.razor *.tt packages.config",
    ..Modules::DEFAULTS
};

const DECLARING: &str = "class struct interface enum record namespace using";
/// The words that follow an expression, where any other follows a type.
const OPERATORS: &str = "and as by descending equals group in into is join let on or orderby select \
    switch when where with ascending from";

/// `None` for a file with several namespaces.
fn package(reader: &LinkReader) -> Option<String> {
    let mut keywords = reader.each("namespace");
    let name = keywords.next().map(|keyword| reader.chain(keyword + 1, &["."]).0.join("."));
    keywords.next().is_none().then(|| name.unwrap_or_default())
}

/// Its own namespace, those around that, and those that it uses.
fn visible_namespaces(reader: &LinkReader) -> Vec<String> {
    let own = package(reader).unwrap_or_default();
    let outer = own.match_indices('.').map(|(dot, _)| &own[..dot]).chain([&*own, ""]);
    let used = reader.each("using").map(|keyword| reader.chain(keyword + 1, &["."]));
    let used = used.filter(|(_, end)| reader.text(*end) == ";").map(|(names, _)| names.join("."));
    outer.map(str::to_owned).chain(used).collect()
}

/// Those that the customary files above it make all files of a project use.
fn global_namespaces(path: &str, project: &dyn ProjectFiles) -> Vec<String> {
    let mut found = Vec::new();
    for folder in ancestors(path) {
        let own = format!("{}.csproj", file_name(folder));
        let files = ["GlobalUsings.cs", "Usings.cs", "Directory.Build.props", &own];
        for text in files.iter().filter_map(|name| project.text_of(&joined(folder, name)?)) {
            let starts = ["global using ", "<Using Include=\""].map(|it| text.split(it).skip(1));
            let names = starts.into_iter().flatten().filter_map(|it| it.split([';', '"']).next());
            found.extend(names.map(|name| name.trim_start_matches("global::").to_owned()));
        }
    }
    found
}

fn references(reader: &LinkReader, project: &dyn ProjectFiles) -> Vec<Reference> {
    let namespaces = [visible_namespaces(reader), global_namespaces(reader.path, project)].concat();
    // Without a base, each property that a name may mean is written in the project.
    let has_base = ["class", "record"].iter().flat_map(|it| reader.each(it)).any(|keyword| {
        let header = reader.source.outermost(keyword).map(|index| reader.text(index));
        header.take_while(|token| !matches!(*token, "{" | ";" | "")).any(|token| token == ":")
            || reader.before(keyword) == "partial"
    });
    let is_type = |index: usize| {
        let (before, next) = (reader.before(index), reader.text(index + 1));
        let is_bracketed = before == "(" && matches!(reader.before(index - 1), "typeof" | "catch");
        let is_generic = next == "<"
            && reader.source.touches_previous(index + 1)
            && reader.source.closing_angle(index + 1).is_some_and(|it| reader.text(it + 1) != "(");
        // The properties of a framework's bases are single words, but for a few that are built in.
        let may_be_inherited = has_base && words_of(reader.text(index)).len() == 1;
        matches!(before, "new" | "as") && next != "."
            || is_bracketed
            || is_generic
            || matches!((before, next), ("<", ">") | ("<", ",") | (",", ">"))
            || before == ":" && lists(DECLARING, reader.source.token(index.wrapping_sub(3)))
            || reader.word(index + 1).is_some_and(|word| !lists(OPERATORS, word.as_bytes()))
            || next == "." && !may_be_inherited && before != "using"
    };
    // No build may define the symbol of an `#if`.
    let is_compiled = |index: &usize| {
        open_conditions(&reader.source.text[..reader.source.tokens[*index].start()]) == 0
    };
    let uses = reader.each_sought().filter(is_compiled).filter_map(|index| {
        match reader.owner_before(index) {
            Some(owner)
                if (!has_base || reader.text(index + 1) == "(") && !is_variable(reader, owner) =>
            {
                Some(reader.use_from(&namespaces, Some(owner), index))
            }
            _ => (!reader.is_qualified(index) && is_type(index))
                .then(|| reader.use_from(&namespaces, None, index)),
        }
    });
    uses.collect()
}

/// Whether the file has a field, property or parameter of this name.
fn is_variable<'a>(reader: &LinkReader<'a>, name: &'a str) -> bool {
    reader.each(name).any(|index| {
        follows_type(reader, index) && !lists(DECLARING, reader.source.token_before(index))
    })
}

/// Whether the name at `index` is being declared, after a type or a keyword such as `class`.
fn follows_type(reader: &LinkReader, index: usize) -> bool {
    const BEFORE_USES: &str = "as await case catch else in is new not out ref return throw";
    let ends_type = match reader.before(index) {
        ">" => reader.before(index - 1) != "=",
        "]" | "?" | ")" => true,
        word => {
            reader.word(index.wrapping_sub(1)).is_some() && !lists(BEFORE_USES, word.as_bytes())
        }
    };
    // After a modifier, as in `public List<T> Items`, a name before `<` is a type.
    let is_modifier = lists(
        "public private protected internal static readonly",
        reader.source.token_before(index),
    );
    ends_type
        && !is_modifier
        && matches!(reader.text(index + 1), "{" | "=" | ";" | "," | ")" | "(" | "<" | ":" | "where")
}

/// As a type, a member, an alias or a part of a namespace.
fn may_declare(reader: &LinkReader, name: &str) -> bool {
    let mut namespaces = reader.each("namespace").map(|it| reader.chain(it + 1, &["."]).0);
    reader.each(name).any(|index| follows_type(reader, index))
        || namespaces.any(|names| names.contains(&name))
}

fn reach(definition: &DefinitionText) -> Visibility {
    // A polyfill goes once the runtime has the type, and a generator may write the rest of a partial one.
    let is_polyfill =
        ["namespace System", "namespace Microsoft"].iter().any(|it| definition.file.contains(it));
    let may_remain = is_polyfill || definition.open_conditions() > 0 || definition.has("partial");
    match definition.is_member {
        _ if definition.is_import || definition.is_nested || may_remain => Visibility::Nowhere,
        true if definition.has("override") => Visibility::Nowhere,
        true if !definition.has("static") || definition.has("private") => Visibility::File,
        _ => Visibility::Under(String::new()),
    }
}
