//! Source code in, [`Outline`] out. Only this module knows a language or sees a syntax tree.

mod outline;

use std::collections::BTreeSet;

pub use outline::*;

use crate::sides::Sides;

/// Source files above this size are not analysed.
pub const MAX_FILE_BYTES: u64 = 8 << 20;

/// The names that claims ask about.
pub type Names = BTreeSet<String>;

/// How to read one programming language.
pub struct Language {
    pub name: &'static str,
}

/// Why a source file has no outline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Unreadable {
    #[strum(to_string = "it is binary")]
    Binary,
    #[strum(to_string = "it is larger than 8 MiB")]
    TooLarge,
}

/// The language that a path's extension stands for.
pub fn language_of(_path: &str) -> Option<&'static Language> {
    None
}

/// Outlines a whole file, and notes where each of `names` is mentioned.
pub fn scan(
    _language: &'static Language,
    _bytes: &[u8],
    _names: &Names,
) -> Result<Outline, Unreadable> {
    Ok(Outline::default())
}

/// Outlines two versions of a file, leaving out definitions that have the same bytes in both.
///
/// Comparing the two gives the facts that two whole scans give, for a fraction of the parsing.
pub fn scan_differences(
    language: &'static Language,
    bytes: Sides<&[u8]>,
) -> Result<Sides<Outline>, Unreadable> {
    bytes.try_map(|side| scan(language, side, &Names::new()))
}
