//! Where `require_relative` leads. Any file may define any name, so only files are followed.

use crate::scanner::links::{
    Home, LinkReader, Modules, ProjectFiles, Reference, folder_of, joined,
};

pub static MODULES: Modules =
    Modules { is_named_by_path: |path| path.ends_with(".rb"), references, ..Modules::DEFAULTS };

fn references(reader: &LinkReader, _: &dyn ProjectFiles) -> Vec<Reference> {
    // An indented one may stand under a condition, or before `rescue LoadError`.
    let is_plain =
        |keyword: usize| reader.source.point(reader.source.tokens[keyword].start()).column == 0;
    let required =
        reader.each("require_relative").filter(|&it| is_plain(it)).filter_map(|keyword| {
            let brackets = usize::from(reader.text(keyword + 1) == "(");
            let written = reader.string(keyword + 1 + brackets)?;
            let is_whole = reader.starts_line(keyword + 2 + 2 * brackets);
            let path = format!("{}.rb", written.trim_end_matches(".rb"));
            let path = joined(folder_of(reader.path), &path).filter(|_| is_whole)?;
            let is_sought = reader.seeks(MODULES.word_for(&path));
            is_sought.then(|| reader.reference(written, keyword, vec![Home::Path(path)]))
        });
    required.collect()
}
