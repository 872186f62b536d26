//! Where PHP's `use` and `require` lead.

use rustc_hash::FxHashMap;

use crate::paths::{folder_of, joined};
use crate::scanner::links::{
    DefinitionText, Home, LinkReader, Modules, ProjectFiles, Reference, Visibility,
};

pub static MODULES: Modules = Modules {
    // A class is loaded by its name, and its file is called after it.
    is_named_by_path: |path| !crate::paths::file_name(path).starts_with(char::is_uppercase),
    references,
    package,
    is_open: |reader, _| reader.has(&["class_alias"]),
    offers_only_definitions: true,
    reach,
    built_in: "Attribute Closure Countable DateTime Error Exception Generator InvalidArgumentException \
        Iterator JsonException Override RuntimeException Stringable ValueError",
    own_instance: "this self static",
    dynamic_members: "__call __callStatic use abstract trait",
    manifests: "composer.json",
    ..Modules::DEFAULTS
};

/// `None` for a file with several namespaces.
fn package(reader: &LinkReader) -> Option<String> {
    let mut keywords = reader.each("namespace").filter(|&index| !reader.is_qualified(index));
    let name = keywords.next().map(|keyword| reader.chain(keyword + 1, &["\\"]).0.join("\\"));
    keywords.next().is_none().then(|| name.unwrap_or_default())
}

/// The names that `use` binds: for each its path, and the token of the path's last name.
fn used_names<'a>(reader: &LinkReader<'a>) -> FxHashMap<&'a str, (Vec<&'a str>, usize)> {
    let mut names = FxHashMap::default();
    for keyword in reader.top_level().filter(|&index| reader.text(index) == "use") {
        let first =
            keyword + 1 + usize::from(matches!(reader.text(keyword + 1), "function" | "const"));
        let first = first + usize::from(reader.text(first) == "\\");
        let (prefix, end) = reader.chain(first, &["\\"]);
        let (prefix, items) = match reader.text(end + 1) {
            "{" => {
                (prefix, reader.items(reader.inside(end + 1)).iter().map(|it| it.start).collect())
            }
            _ => (Vec::new(), vec![first]),
        };
        for item in items {
            let (path, end) = reader.chain(item, &["\\"]);
            let alias = if reader.text(end) == "as" { end + 1 } else { end - 1 };
            if !path.is_empty() {
                names.insert(reader.text(alias), ([&prefix[..], &path].concat(), end - 1));
            }
        }
    }
    names
}

fn references(reader: &LinkReader, _: &dyn ProjectFiles) -> Vec<Reference> {
    if !reader.seeks_any() {
        return Vec::new();
    }
    let used = used_names(reader);
    let split =
        |path: &[&str]| (path[..path.len() - 1].join("\\"), path[path.len() - 1].to_owned());
    let mut found = required_files(reader);
    for (alias, (path, index)) in &used {
        // `use App\Models;` names a namespace, if `Models\User` follows.
        let is_namespace = reader.each(alias).any(|it| {
            !reader.is_qualified(it)
                && reader.text(it + 1) == "\\"
                && !matches!(reader.before(it), "use" | "namespace")
        });
        let (package, name) = split(path);
        // `use` loads nothing, so it breaks nothing until the name is used.
        if reader.seeks(&name) && !is_namespace && reader.each(alias).nth(1).is_some() {
            found.push(reader.reference(&name, *index, vec![Home::Package(package)]));
        }
    }
    for index in reader.each_sought() {
        let owner = reader
            .word(index.wrapping_sub(3))
            .filter(|_| reader.source.reads(index - 2, &[":", ":"]));
        let Some(owner) = owner.filter(|_| !reader.is_qualified(index - 3)) else { continue };
        let tied = used.get(owner).map(|(path, _)| split(path));
        let tied = tied.or_else(|| Some((package(reader)?, owner.to_owned())));
        let home = tied.map(|(package, owner)| Home::Member { package, owner });
        found.push(reader.reference(reader.text(index), index, Vec::from_iter(home)));
    }
    found
}

/// `require __DIR__ . '/a.php';` and `require 'a.php';`, which also searches the include path.
fn required_files(reader: &LinkReader) -> Vec<Reference> {
    let is_keyword = |&index: &usize| matches!(reader.text(index), "require" | "require_once");
    let required = reader.top_level().filter(is_keyword).filter_map(|keyword| {
        let first = keyword + 1 + usize::from(reader.text(keyword + 1) == "(");
        let is_relative = reader.source.reads(first, &["__DIR__", "."]);
        let index = if is_relative { first + 2 } else { first };
        let path = reader.string(index).filter(|_| matches!(reader.text(index + 1), ";" | ")"))?;
        let beside = joined(folder_of(reader.path), path).map(Home::Path);
        let elsewhere = joined("", path).filter(|_| !is_relative).map(Home::Ending);
        Some(reader.reference(path, index, beside.into_iter().chain(elsewhere).collect()))
    });
    required.collect()
}

fn reach(definition: &DefinitionText) -> Visibility {
    let is_static = definition.line.contains("static ") && !definition.line.contains("private ");
    let is_polyfill = ["function_exists(", "class_exists(", "!defined("]
        .iter()
        .any(|it| definition.file.contains(it))
        && !definition.is_member;
    match definition {
        DefinitionText { is_import: true, .. } => Visibility::Nowhere,
        // A polyfill goes once PHP has the function, and a variable is no definition.
        _ if is_polyfill => Visibility::Nowhere,
        _ if definition.line.starts_with('$') => Visibility::Nowhere,
        _ if definition.is_member && !is_static => Visibility::File,
        _ => Visibility::Under(String::new()),
    }
}
