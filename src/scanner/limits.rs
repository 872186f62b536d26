//! What the scanner refuses to read.

/// Source files above this size are not analysed.
pub const MAX_FILE_BYTES: u64 = 8 << 20;

/// The deepest nesting of brackets that is analysed.
pub const MAX_NESTING: usize = 10_000;

/// Why a source file has no outline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Unreadable {
    #[strum(to_string = "it is binary")]
    Binary,
    #[strum(to_string = "it is larger than 8 MiB")]
    TooLarge,
    #[strum(to_string = "its brackets nest more than 10,000 deep")]
    TooDeep,
}
