//! How a language silences a check, swallows an error and leaves a function unwritten.
//!
//! Lists of words are one string, with spaces between. A pattern is tokens without the spaces
//! between them, in which `$` stands for any one word.

use super::links::Modules;

/// A table ends in `..Conventions::NONE`. All of it is read from the lexer's tokens.
pub struct Conventions {
    /// How a comment starts that silences a check. Spaces and letter case do not count.
    pub silencing_comments: &'static [&'static str],
    /// How code starts that does so. `…` stands for anything on the same line.
    pub silencing_code: &'static [&'static str],
    pub blocks: Blocks,
    /// The keyword of a clause that handles errors.
    pub handler: &'static str,
    /// The types that make such a clause catch everything, as it does if it names none.
    pub broad_errors: &'static str,
    /// The word before a condition, by which such a clause catches only some errors.
    pub handler_guard: &'static str,
    /// Patterns of other handlers that catch everything and do nothing.
    pub empty_handlers: &'static [&'static str],
    /// What stands before a body that is one expression.
    pub expression_body: &'static str,
    /// Patterns of statements that do nothing.
    pub idle: &'static [&'static str],
    pub has_docstrings: bool,
    /// The first words of a statement that fails, or of a returned error.
    pub raising: &'static str,
    /// The first words of a statement that prints a message.
    pub printing: &'static str,
    /// The words that a constant may hold, besides literals.
    pub constants: &'static str,
    /// Words before a function's name which say that its body is not meant to run.
    pub abstract_marks: &'static str,
    /// The keyword of a class, where a method that only raises is the way to say "abstract".
    pub informally_abstract: &'static str,
    /// The names of constructors, other than that of their type.
    pub constructors: &'static str,
    /// Whether the grammar reads nearly all valid code. If not, only a bracket without a partner
    /// is surely a syntax error.
    pub trusts_grammar: bool,
    /// Patterns of valid code that even a trusted grammar rejects.
    pub unread_syntax: &'static [&'static str],
    /// How its files refer to each other. Without this, no reference counts as broken.
    pub modules: Option<&'static Modules>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blocks {
    Braces,
    /// A colon, and then deeper lines.
    Indented,
    /// From the next line up to one of these words.
    EndedBy(&'static str),
}

impl Conventions {
    pub const NONE: Self = Self {
        silencing_comments: &[],
        silencing_code: &[],
        blocks: Blocks::Braces,
        handler: "",
        broad_errors: "",
        handler_guard: "",
        empty_handlers: &[],
        expression_body: "",
        idle: &[],
        has_docstrings: false,
        raising: "",
        printing: "",
        constants: "",
        abstract_marks: "",
        informally_abstract: "",
        constructors: "",
        trusts_grammar: false,
        unread_syntax: &[],
        modules: None,
    };
}

/// Whether a list of words holds a token.
pub fn lists(words: &str, token: &[u8]) -> bool {
    !token.is_empty() && words.as_bytes().split(|&byte| byte == b' ').any(|word| word == token)
}
