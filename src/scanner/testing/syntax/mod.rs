//! One small syntax for test code in any language, read from the lexer's tokens.
//!
//! A grammar's tree would not do: it leaves the arguments of `assert_eq!` as bare tokens, and the
//! shortcut leaves out the helpers that did not change. Here a function's body is read only when
//! it is needed. What the parser does not understand becomes [`ExprKind::Other`], and never an error.

mod blocks;
mod brackets;
mod chain;
mod closures;
mod control;
mod definitions;
mod expr;
mod expressions;
mod operands;
mod parser;
mod statements;
mod tokens;

pub use chain::{Chain, Link};
pub use expr::{Expr, ExprKind, ExprRef, GENERATOR, KEYED, Routine, SWITCH, digest_of};
pub use parser::parse_file;
pub use tokens::{TestTokens, TokenSort};
