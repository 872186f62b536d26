//! The settings that exist, and the values that each one takes.

use anyhow::{Context, Result, anyhow, ensure};
use strum::VariantNames;

use crate::provider::{BaseUrl, WireFormat};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::VariantNames,
)]
#[strum(serialize_all = "snake_case")]
pub enum Key {
    ApiKey,
    BaseUrl,
    Model,
    Temperature,
    MaxRetries,
    Provider,
    ContextKb,
}

impl Key {
    pub fn named(name: &str) -> Result<Self> {
        name.parse()
            .map_err(|_| anyhow!("no setting `{name}`; the keys are {}", Self::VARIANTS.join(", ")))
    }

    /// Refuses a value that a run could not use.
    pub fn check(self, value: &str) -> Result<()> {
        match self {
            Self::ApiKey => api_key(value).map(drop),
            Self::BaseUrl => BaseUrl::parse(value).map(drop),
            Self::Model => Ok(()),
            Self::Temperature => temperature(value).map(drop),
            Self::MaxRetries => max_retries(value).map(drop),
            Self::Provider => provider(value).map(drop),
            Self::ContextKb => context_kb(value).map(drop),
        }
    }
}

pub fn api_key(value: &str) -> Result<String> {
    ensure!(
        value.bytes().all(|byte| byte.is_ascii_graphic()),
        "api_key must be ASCII with no spaces or line breaks"
    );
    Ok(value.to_owned())
}

pub fn temperature(value: &str) -> Result<f64> {
    number(Key::Temperature, value, 0.0, 2.0)
}

pub fn max_retries(value: &str) -> Result<u32> {
    number(Key::MaxRetries, value, 0, 100)
}

pub fn context_kb(value: &str) -> Result<usize> {
    number(Key::ContextKb, value, 1, 4096)
}

pub fn provider(value: &str) -> Result<WireFormat> {
    value.parse().map_err(|_| {
        anyhow!("provider must be one of {}, not `{value}`", WireFormat::VARIANTS.join(", "))
    })
}

fn number<T>(key: Key, value: &str, least: T, most: T) -> Result<T>
where
    T: std::str::FromStr + std::fmt::Display + PartialOrd + Copy,
{
    let parsed = value.parse().ok().filter(|number| (least..=most).contains(number));
    parsed.with_context(|| format!("{key} must be a number from {least} to {most}, not `{value}`"))
}
