//! Two outlines in, facts out.
//!
//! [`gather`] reads the changed files of two states, and [`compare`] finds the facts in each.

mod changed_lines;
mod compare;
mod damage;
mod evidence;
mod fact;
mod gather;
mod incidental;
pub(crate) mod index;
mod manifests;
mod name_uses;
mod nodes;
pub mod overview;
mod pairing;
mod request;
mod top_level;
pub mod warnings;

pub use changed_lines::{ChangedLine, ChangedLines, fold};
pub use compare::{Comparison, Finding, compare, compare_renamed};
pub use evidence::{Evidence, FileEvidence, Located, Unread};
pub use fact::{Fact, FactType, Position};
pub use gather::gather;
pub use incidental::Incidental;
pub use manifests::Manifests;
pub use name_uses::{NameUses, UseInFile};
pub use pairing::{Fate, Pair, Selection};
pub use request::{Extent, Interest, Request};
