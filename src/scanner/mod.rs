//! Source code in, [`Outline`] out. Only this module knows a language or sees a syntax tree.
//!
//! ```text
//! layout ──► shortcut ──► parse ──► walk ──► outline
//! (tokens,   (what need   (tree)      ▲
//!  units)     no parse)           languages
//! ```

mod conventions;
mod embedded;
mod file_kind;
mod language;
mod languages;
mod layout;
mod limits;
pub mod links;
mod name_forms;
mod order;
mod outline;
mod parse;
mod parser;
mod precedence;
mod rules;
mod shortcut;
mod signs;
mod site;
pub mod testing;
mod walk;
mod words_in_code;

pub use file_kind::FileKind;
pub use language::Language;
pub use layout::lexer::first_word;
pub use limits::{MAX_FILE_BYTES, Unreadable};
pub use name_forms::NameForms;
pub use order::Moves;
pub use outline::*;
pub use parser::parser_for;
pub use signs::{CodeSigns, IdleBody, Sign};
pub use testing::{is_test_name, is_test_path, may_concern_tests};
pub use walk::Names;
pub use words_in_code::lines_naming;

use self::embedded::Extracted;
use crate::sides::Sides;

/// Outlines a whole file, and notes where each of `names` is mentioned.
pub fn scan(
    language: &'static Language,
    bytes: &[u8],
    names: &Names,
) -> Result<Outline, Unreadable> {
    if let Some(extract) = language.extract {
        let file = extract(bytes)?;
        let outline = scan(file.language, &file.code, names)?;
        return Ok(file.complete(outline, names));
    }
    let language = language.dialect_of(bytes);
    Ok(walk::walk(language, &language.read(bytes)?, &[], names)?.outline)
}

/// Outlines two versions of a file, leaving out the definitions that have the same bytes in both
/// and hold none of `names`.
///
/// The two give the same facts and verdicts as two whole scans, for a fraction of the parsing.
pub fn scan_differences(
    language: &'static Language,
    bytes: Sides<&[u8]>,
    names: &Names,
) -> Result<Sides<Outline>, Unreadable> {
    if let Some(extract) = language.extract {
        return scan_extracted(bytes.try_map(extract)?, names);
    }
    let dialects = bytes.map(|bytes| language.dialect_of(bytes));
    if !std::ptr::eq(dialects.before, dialects.after) {
        return bytes.try_map(|bytes| scan(language, bytes, names));
    }
    let language = dialects.after;
    let sources =
        bytes.map_at_once(is_long(bytes), |it| language.read(it)).try_map(|source| source)?;
    shortcut::scan(language, sources.as_ref(), names)
}

fn scan_extracted(files: Sides<Extracted>, names: &Names) -> Result<Sides<Outline>, Unreadable> {
    let Sides { before, after } = files.as_ref();
    // Code that has the same bytes may have moved from one script to the other.
    let is_one_script = before.later_scripts.is_empty() && after.later_scripts.is_empty();
    let outlines = if is_one_script && before.language.name == after.language.name {
        scan_differences(after.language, Sides::new(&before.code, &after.code), names)?
    } else {
        files.as_ref().try_map(|file| scan(file.language, &file.code, names))?
    };
    Ok(files.zip(outlines).map(|(file, outline)| file.complete(outline, names)))
}

/// Whether lexing one side takes longer than handing it to another thread.
fn is_long(bytes: Sides<&[u8]>) -> bool {
    bytes.before.len().min(bytes.after.len()) >= 16 << 10
}
