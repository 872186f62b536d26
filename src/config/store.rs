//! The JSON files that hold settings.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use etcetera::BaseStrategy;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::Key;
use crate::text;

pub const FILE_NAME: &str = "config.json";

/// One config file. Keys that nowreck does not know are kept as they are.
pub struct Store {
    pub path: PathBuf,
    values: Map<String, Value>,
}

impl Store {
    pub fn read(path: PathBuf) -> Result<Self> {
        let values = read_json(&path)?;
        Ok(Self { path, values })
    }

    /// A value as text, since NoWreck 0.17 stores numbers as strings. An empty one is not set.
    pub fn get(&self, key: Key) -> Option<String> {
        let value = match self.values.get(&key.to_string())? {
            Value::Null => return None,
            Value::String(text) => text.trim().to_owned(),
            other => other.to_string(),
        };
        (!value.is_empty()).then_some(value)
    }

    /// The file's bytes with one value set, or removed if it is empty.
    pub fn with(mut self, key: Key, value: &str) -> Vec<u8> {
        if value.is_empty() {
            self.values.shift_remove(&key.to_string());
        } else {
            self.values.insert(key.to_string(), value.into());
        }
        format!("{:#}\n", Value::Object(self.values)).into_bytes()
    }

    pub fn unknown_keys(&self) -> impl Iterator<Item = &str> {
        self.values.keys().map(String::as_str).filter(|name| Key::named(name).is_err())
    }
}

pub fn user_file(name: &str) -> Result<PathBuf> {
    let folders = etcetera::choose_base_strategy().context("no home folder; set HOME")?;
    Ok(folders.config_dir().join("nowreck").join(name))
}

/// A file that is missing or blank holds the default.
pub fn read_json<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    let bytes = match std::fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        read => read.with_context(|| format!("cannot read {}", path.display()))?,
    };
    let json = text::decode(&bytes);
    match serde_json::from_str(&json) {
        Ok(value) => Ok(value),
        Err(_) if json.trim().is_empty() => Ok(T::default()),
        // Such an error would quote the value, which may be the key.
        Err(error) if error.is_data() => {
            bail!("{} does not hold settings; mend or delete it", path.display())
        }
        Err(error) => bail!("{} is not valid JSON ({error}); mend or delete it", path.display()),
    }
}
