//! The rough shape of a file, found without a parser: tokens, brackets and whole definitions.
//!
//! This is about fifty times as fast as parsing. It decides what need not be parsed, and where
//! the damage of a syntax error ends. It never yields a symbol.

pub mod lexer;
mod rows;
pub mod source;
pub mod units;
