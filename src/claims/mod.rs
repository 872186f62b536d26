//! What was said about a change. Nothing here knows the change itself.

pub mod admissions;
mod check_claim;
mod claim;
mod entry_claim;
mod json;
mod part;
pub mod prose;
mod record;
mod request;
mod schema;
mod spelling;
mod stance;

pub use check_claim::{CheckClaim, CheckScope};
pub use claim::*;
pub use entry_claim::{EntryClaim, EntryNoun};
pub use json::{MAX_CLAIMS, MAX_CLAIMS_BYTES, from_json, parse};
pub use part::{Expected, Part};
pub use record::{ClaimRecord, ClaimType};
pub use request::request;
pub use schema::ClaimsDocument;
pub use spelling::{Spelling, plain_path};
pub use stance::{Softener, Stance};
