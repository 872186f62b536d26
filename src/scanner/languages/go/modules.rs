//! Where Go's imports lead. A package is a folder.

use crate::paths::{ancestors, file_name, folder_of, joined};
use crate::scanner::links::{
    DefinitionText, Home, LinkReader, Modules, ProjectFiles, Reference, Visibility,
};

pub static MODULES: Modules = Modules {
    references,
    package,
    imports_unseen: |reader| {
        reader.each("import").any(|it| specs(reader, it).any(|it| reader.before(it) == "."))
    },
    offers_only_definitions: true,
    reach,
    built_in: "append cap clear close complex copy delete imag init len main make max min new panic \
        print println real recover any",
    manifests: "go.mod go.work",
    ..Modules::DEFAULTS
};

/// Tests in `package a_test` are a package of their own.
fn package(reader: &LinkReader) -> Option<String> {
    let name = reader.word(reader.each("package").next()? + 1)?;
    let suffix = if name.ends_with("_test") { "_test" } else { "" };
    Some(format!("{}{suffix}", folder_of(reader.path)))
}

/// The paths in the declaration that starts at `keyword`.
fn specs<'r>(reader: &'r LinkReader, keyword: usize) -> impl Iterator<Item = usize> + 'r {
    let end = reader.inside(keyword + 1).end.max(keyword + 3);
    (keyword + 1..end).filter(|&index| reader.string(index).is_some())
}

fn references(reader: &LinkReader, project: &dyn ProjectFiles) -> Vec<Reference> {
    let mut found = Vec::new();
    let paths = reader.each("import").flat_map(|keyword| specs(reader, keyword));
    for index in paths.filter(|_| reader.seeks_any()) {
        let path = reader.string(index).unwrap_or_default();
        let alias =
            reader.word(index - 1).filter(|it| *it != "import" && !reader.starts_line(index));
        let members = reader.members_of(alias.unwrap_or(file_name(path)), &(index - 1..index));
        for member in members.into_iter().filter(|&it| reader.seeks(reader.text(it))) {
            let homes = folder_for(reader.path, path, project).map(Home::Package);
            found.push(reader.reference(reader.text(member), member, Vec::from_iter(homes)));
        }
    }
    found
}

/// The folder of a package of the importer's own module.
fn folder_for(importer: &str, package: &str, project: &dyn ProjectFiles) -> Option<String> {
    let manifest = |root| Some((root, project.text_of(&joined(root, "go.mod")?)?));
    let Some((root, text)) = ancestors(importer).find_map(manifest) else {
        // Without a manifest, the longest end of the path that is a folder.
        let mut ends = crate::paths::ends_of(package).skip(1);
        return ends.find(|end| project.has(end)).map(str::to_owned);
    };
    let module = text.lines().find_map(|line| line.strip_prefix("module "))?.trim();
    let rest = package.strip_prefix(module).filter(|it| it.is_empty() || it.starts_with('/'))?;
    joined(root, rest)
}

fn reach(definition: &DefinitionText) -> Visibility {
    match definition {
        DefinitionText { is_import: true, .. } | DefinitionText { is_member: true, .. } => {
            Visibility::Nowhere
        }
        _ if definition.name.starts_with(char::is_uppercase) => Visibility::Under(String::new()),
        _ => Visibility::Under(folder_of(definition.path).to_owned()),
    }
}
