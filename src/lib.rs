//! Checks what was said about a change against what really changed, by parsing both states.
//!
//! ```text
//! states ──► scanner ──► detector ──► verifier ──► reporter
//!                                        ▲
//!                                      claims
//! ```

pub mod atomic;
pub mod behaviour;
pub mod claims;
pub mod config;
pub mod detector;
mod fix;
pub mod hook;
pub mod own_folder;
pub mod prompt;
pub mod provider;
pub mod reporter;
pub mod scanner;
pub mod sides;
pub mod states;
pub mod summary;
pub mod text;
pub mod verifier;

pub use fix::fix;
