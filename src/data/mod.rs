//! Data files: their keys and values, and the dependencies in manifests.

mod json;
mod toml;
mod tree;
mod yaml;

pub use tree::{DataError, DataFormat, DataNode, DataValue, MAX_DATA_BYTES};
