//! Where the imports of Java and Kotlin lead.

use crate::scanner::links::{
    DefinitionText, Home, LinkReader, Modules, ProjectFiles, Reference, Visibility,
};

pub static MODULES: Modules = Modules {
    references,
    package: |reader| Some(package(reader)),
    imports_unseen,
    offers_only_definitions: true,
    reach,
    built_in: "Any Array Boolean Character Class Cloneable Collection Comparable Deprecated Double Enum \
        Error Exception Function Integer Iterable Iterator Lazy List Long Map Math Module Number Object \
        Override Package Pair Process Record Regex Result Runnable Runtime Sequence Set String System \
        Thread Throwable Triple Unit Void also apply assert buildList buildMap buildString check \
        checkNotNull clone equals error finalize hashCode lazy let listOf mapOf maxOf minOf print println \
        repeat require requireNotNull run runCatching setOf toString use with",
    own_instance: "this",
    has_implicit_instance: true,
    dynamic_members: "Getter Setter Delegate With Builder companion",
    manifests: "pom.xml build.gradle build.gradle.kts libs.versions.toml BUILD BUILD.bazel",
    ..Modules::DEFAULTS
};

fn package(reader: &LinkReader) -> String {
    let keyword = reader.each("package").next();
    keyword.map(|keyword| reader.chain(keyword + 1, &["."]).0.join(".")).unwrap_or_default()
}

/// Each import's first token, its names, and whether it ends in `*`.
fn imports<'r>(reader: &'r LinkReader) -> impl Iterator<Item = (usize, Vec<&'r str>, bool)> {
    reader.each("import").filter(|&it| !reader.is_qualified(it)).map(|keyword| {
        let first = keyword + 1 + usize::from(reader.text(keyword + 1) == "static");
        let (names, end) = reader.chain(first, &["."]);
        (keyword, names, reader.source.reads(end, &[".", "*"]))
    })
}

/// Those of the standard library are known not to hold a project's names, but for a few.
fn imports_unseen(reader: &LinkReader) -> bool {
    imports(reader).any(|(_, names, is_glob)| is_glob && names.first() != Some(&"java"))
}

fn references(reader: &LinkReader, _: &dyn ProjectFiles) -> Vec<Reference> {
    let mut found = Vec::new();
    let mut types = rustc_hash::FxHashMap::default();
    for (keyword, names, is_glob) in imports(reader).filter(|_| reader.seeks_any()) {
        // The first name in upper case is a type. Kotlin also imports functions.
        let outermost = names.iter().position(|name| name.starts_with(char::is_uppercase));
        let Some(at) = outermost.or(names.len().checked_sub(1).filter(|_| !is_glob)) else {
            continue;
        };
        let (package, name) = (names[..at].join("."), names[at]);
        if reader.seeks(name) {
            found.push(reader.reference(name, keyword, vec![Home::Package(package.clone())]));
        }
        match names.get(at + 1) {
            Some(member) if reader.seeks(member) => {
                let home = Home::Member { package, owner: name.to_owned() };
                found.push(reader.reference(member, keyword, vec![home]));
            }
            Some(_) => drop(types.insert(names[names.len() - 1], None)),
            None => drop(types.insert(name, Some(package))),
        }
    }
    // `Type.member`, of a type that is imported or lies in the same package.
    for index in reader.each_sought() {
        let Some(owner) = reader.owner_before(index) else { continue };
        let package = types.get(owner).cloned().unwrap_or_else(|| Some(package(reader)));
        found.push(reader.use_from(package.as_slice(), Some(owner), index));
    }
    found
}

fn reach(definition: &DefinitionText) -> Visibility {
    match definition {
        DefinitionText { is_import: true, .. } => Visibility::Nowhere,
        // In Kotlin a call without a qualifier may be to any receiver in scope.
        DefinitionText { is_member: true, path, .. } if !path.ends_with(".java") => {
            Visibility::Nowhere
        }
        _ if definition.has("private") || definition.is_member && !definition.has("static") => {
            Visibility::File
        }
        _ => Visibility::Under(String::new()),
    }
}
