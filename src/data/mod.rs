//! Data files: which keys and dependencies came, went or changed. Nothing here is a fact that
//! needs a claim, and nothing goes through the scanner.
//!
//! ```text
//! json, yaml, toml ──► tree ──► keys ──────► change
//!                        └────► manifests ────┘
//! ```

mod change;
mod json;
mod keys;
mod locks;
mod manifests;
mod toml;
mod tree;
mod versions;
mod yaml;

pub use change::{DataChange, EntryChange, EntryEdit};
pub use locks::{is_lock_file, is_lock_of, lock_entries};
pub use manifests::{Dependency, Manifest};
pub use tree::{DataError, DataFormat, DataNode, DataValue, LineBreaks, MAX_DATA_BYTES};
pub use versions::is_version;
