//! What the scanner refuses to read.

use super::outline::Outline;

/// Source files above this size are not analysed.
pub const MAX_FILE_BYTES: u64 = 8 << 20;

/// The limit for a file that holds code within markup, such as a notebook with its outputs.
pub const MAX_MARKUP_BYTES: u64 = 128 << 20;

/// A syntax tree takes up to 200 bytes a token. Ordinary code has half as many in 8 MiB.
pub const MAX_TOKENS: usize = 3_500_000;

/// An outline and its facts take up to 2,000 bytes a definition.
pub const MAX_DEFINITIONS: usize = 300_000;

/// The deepest nesting of brackets that is analysed.
pub const MAX_NESTING: usize = 10_000;

/// The deepest nesting of definitions that is analysed. A claim may name any scope of a symbol,
/// so the work for each symbol grows with its depth.
const MAX_SCOPE_DEPTH: usize = 256;

/// Why a source file has no outline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
pub enum Unreadable {
    #[strum(to_string = "it is binary")]
    Binary,
    #[strum(to_string = "it is larger than 8 MiB")]
    TooLarge,
    #[strum(to_string = "it is larger than 128 MiB")]
    TooMuchMarkup,
    #[strum(to_string = "it has more than 3,500,000 tokens")]
    TooManyTokens,
    #[strum(to_string = "it has more than 300,000 definitions")]
    TooManyDefinitions,
    #[strum(to_string = "its syntax tree is too large")]
    TreeTooLarge,
    #[strum(to_string = "it has too many syntax errors to be code")]
    NoCode,
    #[strum(to_string = "its brackets nest more than 10,000 deep")]
    TooDeep,
    #[strum(to_string = "its definitions nest more than 256 deep")]
    TooManyScopes,
    #[strum(to_string = "it is not the JSON of a notebook")]
    NoNotebook,
}

pub fn within_limits(outline: &Outline) -> Result<(), Unreadable> {
    let mut depths = Vec::with_capacity(outline.scopes.len());
    for scope in &outline.scopes {
        depths.push(scope.outer.map_or(1, |outer| depths[outer] + 1));
    }
    if depths.iter().any(|&depth: &usize| depth > MAX_SCOPE_DEPTH) {
        Err(Unreadable::TooManyScopes)
    } else {
        Ok(())
    }
}
