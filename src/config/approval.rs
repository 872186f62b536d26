//! What the user has approved of a project's settings, which can arrive with a clone.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use super::Key;
use super::store::{read_json, user_file};
use crate::atomic;
use crate::provider::BaseUrl;

/// The user's own servers, for any project.
const URLS: &str = "approved-urls.json";
/// For each project's folder, the approved value of each setting.
const PROJECTS: &str = "approved-projects.json";

type Projects = BTreeMap<String, BTreeMap<String, String>>;

/// The settings that decide who gets the code. A key does: it chooses the account.
pub const GUARDED: [Key; 3] = [Key::BaseUrl, Key::Provider, Key::ApiKey];

pub fn is_approved_url(url: &BaseUrl) -> Result<bool> {
    Ok(read_json::<BTreeSet<String>>(&user_file(URLS)?)?.contains(&url.to_string()))
}

pub fn is_approved(root: &Path, key: Key, value: &str) -> Result<bool> {
    let projects: Projects = read_json(&user_file(PROJECTS)?)?;
    let approved = projects.get(&folder(root)?).and_then(|values| values.get(&key.to_string()));
    Ok(approved == Some(&as_noted(key, value)?))
}

/// Anyone can name a hosted service, so it is approved for this project alone.
pub fn approve(root: &Path, key: Key, value: &str) -> Result<()> {
    if key == Key::BaseUrl && !BaseUrl::parse(value)?.is_hosted() {
        return approve_url(&BaseUrl::parse(value)?);
    }
    let mut projects: Projects = read_json(&user_file(PROJECTS)?)?;
    projects.entry(folder(root)?).or_default().insert(key.to_string(), as_noted(key, value)?);
    write(PROJECTS, &projects)
}

pub fn approve_url(url: &BaseUrl) -> Result<()> {
    let mut urls: BTreeSet<String> = read_json(&user_file(URLS)?)?;
    if !url.is_hosted() && urls.insert(url.to_string()) { write(URLS, &urls) } else { Ok(()) }
}

fn as_noted(key: Key, value: &str) -> Result<String> {
    Ok(match key {
        Key::ApiKey => format!("blake3:{}", blake3::hash(value.as_bytes())),
        Key::BaseUrl => BaseUrl::parse(value)?.to_string(),
        _ => value.to_lowercase(),
    })
}

fn folder(root: &Path) -> Result<String> {
    Ok(dunce::canonicalize(root)?.to_string_lossy().into_owned())
}

fn write(name: &str, approvals: &impl Serialize) -> Result<()> {
    atomic::write_private(&user_file(name)?, &serde_json::to_vec_pretty(approvals)?)
}
