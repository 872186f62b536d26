//! What was said about a change.

mod claim;

pub use claim::{Claim, ClaimType};
