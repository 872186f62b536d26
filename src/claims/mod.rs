//! What was said about a change.

mod claim;
mod json;
mod loose;
pub mod prose;
mod request;
mod schema;
mod spelling;

pub use claim::{Claim, ClaimType};
pub use json::{MAX_CLAIMS, MAX_CLAIMS_BYTES, from_json, parse};
pub use loose::{Action, LooseClaim, Sentence, Stance, Subject};
pub use request::request;
pub use schema::Claims;
pub use spelling::{Spelling, plain_path};
