//! Checks what was said about a change against what really changed, by parsing both states.
//!
//! ```text
//! states ──► scanner ──► detector ──► verifier ──► reporter
//!                           ▲            ▲
//!                           └── claims ──┘
//! ```
//!
//! [`check::check`] runs those stages, and [`fix()`] is its short form for a list of claims.
//! [`hook`], [`prompt`] and [`behaviour`] are the commands that are built on them.

pub mod behaviour;
mod cache;
pub mod check;
pub mod claims;
pub mod config;
pub mod data;
pub mod detector;
mod fix;
pub mod hook;
pub mod mentions;
pub mod paths;
pub mod prompt;
pub mod provider;
pub mod reporter;
pub mod runs;
pub mod scanner;
mod secrets;
pub mod sides;
pub mod states;

pub mod verifier;

// Plumbing that the binary shares, and no part of the API.
#[doc(hidden)]
pub mod atomic;
#[doc(hidden)]
pub mod own_folder;
#[doc(hidden)]
pub mod text;

pub use fix::fix;
