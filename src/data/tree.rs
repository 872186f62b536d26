//! JSON, YAML and TOML as one kind of tree, without their layout, comments and style of quoting.

use super::{json, toml, yaml};
use crate::text::decode;

/// A larger file is a data set, whose keys nobody wants listed.
pub const MAX_DATA_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DataFormat {
    /// With comments and trailing commas too.
    Json,
    Yaml,
    Toml,
}

#[derive(Clone, Debug)]
pub struct DataNode {
    /// For the value of a key, the key's line.
    pub line: u32,
    pub value: DataValue,
}

#[derive(Clone, Debug)]
pub enum DataValue {
    /// A YAML alias is the text `*name`. Expanded, ten lines of aliases can fill the memory.
    Scalar(String),
    /// A number, boolean, date or null. `false` is not `"false"`.
    Literal(String),
    List(Vec<DataNode>),
    Map(Vec<(String, DataNode)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DataError {
    Syntax { line: u32 },
    PastLimit,
}

impl DataFormat {
    /// By the extension, in any letter case.
    pub fn of(path: &str) -> Option<Self> {
        match path.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "json" | "jsonc" => Some(Self::Json),
            "yaml" | "yml" => Some(Self::Yaml),
            "toml" => Some(Self::Toml),
            _ => None,
        }
    }

    /// An empty file is an empty map, and several YAML documents are a list.
    pub fn read(self, bytes: &[u8]) -> Result<DataNode, DataError> {
        if bytes.len() as u64 > MAX_DATA_BYTES {
            return Err(DataError::PastLimit);
        }
        let text = decode(bytes).replace("\r\n", "\n");
        match self {
            Self::Json => json::read(&text),
            Self::Yaml => yaml::read(&text),
            Self::Toml => toml::read(&text),
        }
    }
}

impl DataNode {
    pub fn empty() -> Self {
        Self { line: 1, value: DataValue::Map(Vec::new()) }
    }

    /// Of a key that stands twice, the last counts.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().rfind(|(name, _)| name == key).map(|(_, node)| node)
    }

    pub fn text(&self) -> Option<&str> {
        match &self.value {
            DataValue::Scalar(text) | DataValue::Literal(text) => Some(text),
            _ => None,
        }
    }

    /// Nothing, unless it is a list.
    pub fn items(&self) -> &[Self] {
        match &self.value {
            DataValue::List(items) => items,
            _ => &[],
        }
    }

    /// Nothing, unless it is a map.
    pub fn entries(&self) -> &[(String, Self)] {
        match &self.value {
            DataValue::Map(entries) => entries,
            _ => &[],
        }
    }
}

/// Turns the byte offsets that parsers give into line numbers.
pub struct LineBreaks(Vec<usize>);

impl LineBreaks {
    pub fn of(text: &str) -> Self {
        Self(memchr::memchr_iter(b'\n', text.as_bytes()).collect())
    }

    pub fn line_at(&self, offset: usize) -> u32 {
        self.0.partition_point(|&line_break| line_break < offset) as u32 + 1
    }
}
