//! An option whose value is text, `@FILE` or `@-`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use nowreck::claims::MAX_CLAIMS_BYTES;
use nowreck::text::decode;

use super::slips;

#[derive(Clone, Debug)]
pub enum TextInput {
    Text(String),
    File(PathBuf),
    Stdin,
}

impl From<String> for TextInput {
    fn from(value: String) -> Self {
        match value.strip_prefix('@') {
            Some("-") => Self::Stdin,
            Some(path) => Self::File(path.into()),
            None => Self::Text(value),
        }
    }
}

impl TextInput {
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            _ => None,
        }
    }

    /// The text, in whichever encoding it was saved. Errors name `option`.
    pub fn read(&self, option: &str) -> Result<String> {
        let bytes = match self {
            Self::Text(text) => return slips::ensure_is_text(text, option).map(|()| text.clone()),
            Self::File(path) => File::open(path).and_then(read_bounded).with_context(|| {
                format!("cannot read {}; check the path after {option} @", path.display())
            })?,
            Self::Stdin => read_bounded(io::stdin())
                .with_context(|| format!("cannot read {option} from standard input"))?,
        };
        ensure!(
            bytes.len() <= MAX_CLAIMS_BYTES,
            "{option} is larger than {} MiB; split it over several runs",
            MAX_CLAIMS_BYTES >> 20
        );
        Ok(decode(&bytes).into_owned())
    }
}

/// Stops one byte past the limit, so that an endless stream is refused too.
fn read_bounded(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut bounded = source.take(MAX_CLAIMS_BYTES as u64 + 1);
    bounded.read_to_end(&mut bytes)?;
    Ok(bytes)
}
