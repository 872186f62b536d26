//! What was said about a change.

mod claim;
mod loose;
pub mod prose;

pub use claim::{Claim, ClaimType};
pub use loose::{Action, LooseClaim, Sentence, Stance, Subject};
