//! One small syntax for test code in any language, read from the lexer's tokens.
//!
//! A grammar's tree would not do: it leaves the arguments of `assert_eq!` as bare tokens, and the
//! shortcut leaves out the helpers that did not change. Here a function's body is read only when
//! it is needed. What the parser does not understand becomes [`Form::Other`], and never an error.

mod blocks;
mod chain;
mod definitions;
mod expressions;
mod operands;
mod parser;
mod statements;
mod term;
mod tokens;

pub use chain::{Chain, Link};
pub use parser::parse_file;
pub use term::{Form, Node, Routine, Term, digest_of};
pub use tokens::Tokens;
