//! Source code in, [`Outline`] out. Only this module knows a language or sees a syntax tree.
//!
//! ```text
//! layout ──► shortcut ──► parse ──► walk ──► outline
//! (tokens,   (what need   (tree)      ▲
//!  units)     no parse)           languages
//! ```

mod conventions;
mod docstrings;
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

pub use docstrings::without_docstrings;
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

use std::ops::Range;

use self::embedded::Extracted;
use self::layout::source::Source;
use self::testing::{TestSource, TestTokens};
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
    scan_source(language, &language.read(bytes)?, &[], names)
}

fn scan_source(
    language: &'static Language,
    source: &Source,
    skips: &[Range<usize>],
    names: &Names,
) -> Result<Outline, Unreadable> {
    let parsed = parse::parse(language, source, skips, None)?;
    Ok(walk::walk(language, source, &parsed, skips, names)?.outline)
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
    Ok(scan_change(language, bytes.map(Some), names, ScanOptions::default())?.0)
}

#[derive(Clone, Copy, Default)]
pub struct ScanOptions<'a> {
    /// Leaves nothing out of the outlines.
    pub is_whole: bool,
    /// The path of the file, if its tests are wanted too.
    pub tests_at: Option<&'a str>,
}

/// Like [`scan_differences`], for a file that a side may lack. Its tests are read from the same tokens.
pub fn scan_change(
    language: &'static Language,
    bytes: Sides<Option<&[u8]>>,
    names: &Names,
    options: ScanOptions,
) -> Result<(Sides<Outline>, Option<TestSource>), Unreadable> {
    if let Some(extract) = language.extract {
        let outlines = match (bytes.before, bytes.after) {
            (Some(before), Some(after)) if !options.is_whole => {
                scan_extracted(Sides::new(before, after).try_map(extract)?, names)?
            }
            _ => bytes
                .try_map(|it| it.map_or(Ok(Outline::default()), |it| scan(language, it, names)))?,
        };
        return Ok((outlines, None));
    }
    let tests_at = options.tests_at.filter(|path| TestSource::is_touched(language, path, bytes));
    let read = |bytes| ScannedSide::read(language.dialect_of(bytes), bytes, tests_at.is_some());
    let is_long = is_long(bytes.map(Option::unwrap_or_default));
    let mut sides = bytes.map_at_once(is_long, |it| it.map(read).transpose()).try_map(|it| it)?;
    let tests = sides.as_mut().map(|side| side.as_mut().map(|side| side.tests.take()));
    let outlines = match (&sides.before, &sides.after) {
        (Some(old), Some(new)) if !options.is_whole && std::ptr::eq(old.language, new.language) => {
            shortcut::scan(new.language, Sides::new(&old.source, &new.source), names)?
        }
        _ => sides.as_ref().try_map(|side| match side {
            Some(side) => scan_source(side.language, &side.source, &[], names),
            None => Ok(Outline::default()),
        })?,
    };
    Ok((outlines, tests_at.and_then(|path| TestSource::new(path, tests))))
}

struct ScannedSide<'b> {
    language: &'static Language,
    source: Source<'b>,
    tests: Option<TestTokens>,
}

impl<'b> ScannedSide<'b> {
    fn read(
        language: &'static Language,
        bytes: &'b [u8],
        has_tests: bool,
    ) -> Result<Self, Unreadable> {
        let (source, tests) = match has_tests {
            true => TestTokens::read(language, bytes)?,
            false => (language.read(bytes)?, None),
        };
        Ok(Self { language, source, tests })
    }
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
