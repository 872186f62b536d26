//! Where the includes of C and C++ lead.
//!
//! A function may be declared in any header, a system's too, so only files are followed.

use crate::scanner::layout::lexer::Kind;
use crate::scanner::links::{Home, LinkReader, Modules, Project, Reference, folder_of, joined};

pub static MODULES: Modules = Modules {
    is_named_by_path: |path| path.rsplit_once('.').is_some_and(|(_, it)| it.starts_with('h')),
    manifests: "CMakeLists.txt conanfile.txt vcpkg.json",
    references,
    ..Modules::DEFAULTS
};

fn references(reader: &LinkReader, _: &dyn Project) -> Vec<Reference> {
    let tokens = reader.source.tokens.iter().enumerate().filter(|_| reader.seeks_any());
    let directives = tokens.filter(|(_, token)| token.kind == Kind::Directive);
    let includes = directives.filter_map(|(index, _)| {
        let rest = reader.text(index).strip_prefix('#')?.trim_start().strip_prefix("include")?;
        let (path, _) = rest.trim_start().strip_prefix(['"', '<'])?.split_once(['"', '>'])?;
        // `<math.h>` is the system's, whatever the project has lost.
        let is_own = rest.trim_start().starts_with('"') || path.contains('/');
        let name = path.rsplit('/').next()?.split('.').next()?;
        let beside = joined(folder_of(reader.path), path).map(Home::Path);
        // A build may make the header from a template.
        let endings = ["", ".in", ".cmake"].map(|it| Home::Ending(format!("{path}{it}")));
        (is_own && reader.seeks(name))
            .then(|| reader.reference(path, index, beside.into_iter().chain(endings).collect()))
    });
    includes.collect()
}
