//! What was said about a change.

mod claim;
mod json;
mod loose;
mod loose_request;
pub mod prose;
mod request;
mod schema;
mod spelling;

pub use claim::{Claim, ClaimType};
pub use json::{MAX_CLAIMS, MAX_CLAIMS_BYTES, from_json, parse};
pub use loose::{Action, LooseClaim, Sentence, Stance, Subject};
pub use loose_request::loose_request;
pub use request::request;
pub use schema::Claims;
pub use spelling::{Spelling, plain_path};
