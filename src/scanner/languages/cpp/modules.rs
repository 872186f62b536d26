//! Where the includes of C and C++ lead. All files are one package, of which each sees the
//! headers that it includes.

use crate::paths::{ends_of, folder_of, joined};
use crate::scanner::layout::lexer::Kind;
use crate::scanner::links::{
    DefinitionText, Home, LinkReader, Modules, ProjectFiles, Reference, Visibility,
};

pub static MODULES: Modules = Modules {
    is_named_by_path: is_header,
    imports_whole: true,
    references,
    package: |_| Some(String::new()),
    imports_unseen: |reader| reader.has(&["using", "namespace"]),
    sees: |reader, header| {
        includes(reader).any(|(_, path, _)| ends_of(header).any(|it| it == path))
    },
    reach,
    built_in: "abs accumulate asprintf begin clamp copy count data end exchange fill find forward get \
        getline hash isinf isnan log max memchr memmem min move round size snprintf sort strcasecmp \
        strdup strlcat strlcpy strndup strnlen swap to_string vsnprintf",
    manifests: "CMakeLists.txt conanfile.txt vcpkg.json",
    ..Modules::DEFAULTS
};

fn is_header(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| extension.starts_with('h'))
}

/// The token and the path of each include, and whether the path is in quotes.
fn includes<'r>(reader: &'r LinkReader) -> impl Iterator<Item = (usize, &'r str, bool)> {
    let tokens = reader.source.tokens.iter().enumerate();
    tokens.filter(|(_, token)| token.kind == Kind::Directive).filter_map(|(index, _)| {
        let rest = reader
            .text(index)
            .strip_prefix('#')?
            .trim_start()
            .strip_prefix("include")?
            .trim_start();
        let (path, _) = rest.strip_prefix(['"', '<'])?.split_once(['"', '>'])?;
        Some((index, path, rest.starts_with('"')))
    })
}

fn references(reader: &LinkReader, _: &dyn ProjectFiles) -> Vec<Reference> {
    // `<math.h>` is the system's, whatever the project has lost.
    let own = includes(reader).filter(|(_, path, is_quoted)| *is_quoted || path.contains('/'));
    let sought = own.filter(|(_, path, _)| reader.seeks(MODULES.word_for(path)));
    let reference = |(index, path, _)| {
        let beside = joined(folder_of(reader.path), path).map(Home::Path);
        // A build may make the header from a template.
        let endings = ["", ".in", ".cmake"].map(|it| Home::Ending(format!("{path}{it}")));
        reader.reference(path, index, beside.into_iter().chain(endings).collect())
    };
    sought.map(reference).collect()
}

fn reach(definition: &DefinitionText) -> Visibility {
    let DefinitionText { file, name, line, path, .. } = *definition;
    // Within a condition other than the guard of a header, it stands in for what a system lacks.
    let has_guard = is_header(path) && !file.contains("#pragma once");
    let is_conditional = definition.open_conditions() > usize::from(has_guard);
    // The compiler's command line may define a macro, and a system a name in its own style.
    let may_come_from_outside =
        line.starts_with('#') || name.starts_with('_') || !name.contains(char::is_lowercase);
    match definition.is_member || definition.is_import || is_conditional || may_come_from_outside {
        false if is_header(path) => Visibility::Under(String::new()),
        // C has no overloads, so no header can have offered the name as well.
        false if path.ends_with(".c") && definition.has("static") => Visibility::File,
        _ => Visibility::Nowhere,
    }
}
