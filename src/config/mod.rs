//! Which model to call, from the project's settings, the environment and the user's settings.

mod approval;
mod key;
mod store;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

pub use key::Key;
use store::{FILE_NAME, Store};

use crate::provider::{BaseUrl, Model, Service, WireFormat};
use crate::states::tracked_files;
use crate::{atomic, own_folder};

const KEY_VARIABLE: &str = "NOWRECK_API_KEY";
const DEFAULT_MAX_RETRIES: u32 = 1;
const DEFAULT_CONTEXT_KB: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum SettingSource {
    Project,
    #[strum(to_string = "NOWRECK_API_KEY")]
    Environment,
    Global,
    Default,
}

/// All that a run needs to call a model.
pub struct Settings {
    pub model: Model,
    /// How often a reply that cannot be read is sent back.
    pub max_retries: u32,
    /// How much of the project goes into a request.
    pub context_bytes: usize,
}

pub struct Config {
    root: PathBuf,
    project: Store,
    global: Store,
    key_from_environment: Option<String>,
}

impl Config {
    pub fn read(root: &Path) -> Result<Self> {
        let key = std::env::var(KEY_VARIABLE).unwrap_or_default();
        Ok(Self {
            root: root.into(),
            project: Store::read(own_folder::path(root, FILE_NAME)?)?,
            global: Store::read(store::user_file(FILE_NAME)?)?,
            key_from_environment: Some(key.trim().to_owned()).filter(|key| !key.is_empty()),
        })
    }

    /// The value in force, valid or not, and where it comes from.
    pub fn value(&self, key: Key) -> Option<(String, SettingSource)> {
        self.given(key).or_else(|| Some((self.default(key)?, SettingSource::Default)))
    }

    pub fn unknown_keys(&self) -> impl Iterator<Item = &str> {
        self.project.unknown_keys().chain(self.global.unknown_keys())
    }

    /// Checks every value, and that the key and the code may go where the settings point.
    pub fn settings(&self) -> Result<Settings> {
        let service = self.service()?;
        self.check_approval(&service)?;
        let api_key = self.parsed(Key::ApiKey, key::api_key)?;
        let host = service.base_url.host();
        if api_key.is_none() && service.base_url.is_hosted() {
            let aside = match self.global.get(Key::ApiKey) {
                Some(_) => " (the global key goes only to the global base_url)",
                None => "",
            };
            bail!(
                "no API key for {host}{aside}; run `nowreck config set api_key KEY` or set {KEY_VARIABLE}"
            );
        }
        let (name, _) = self.value(Key::Model).with_context(|| {
            format!("{host} has no default model; run `nowreck config set model NAME`")
        })?;
        let temperature = self.parsed(Key::Temperature, key::temperature)?;
        let max_retries = self.parsed(Key::MaxRetries, key::max_retries)?;
        let context_kb = self.parsed(Key::ContextKb, key::context_kb)?;
        Ok(Settings {
            model: Model { service, name, api_key, temperature },
            max_retries: max_retries.unwrap_or(DEFAULT_MAX_RETRIES),
            context_bytes: context_kb.unwrap_or(DEFAULT_CONTEXT_KB) << 10,
        })
    }

    fn given(&self, key: Key) -> Option<(String, SettingSource)> {
        let environment = self.key_from_environment.clone().filter(|_| key == Key::ApiKey);
        let global = || self.global.get(key).filter(|_| self.inherits(key));
        (self.project.get(key).zip(Some(SettingSource::Project)))
            .or(environment.zip(Some(SettingSource::Environment)))
            .or_else(|| global().zip(Some(SettingSource::Global)))
    }

    /// A global value that belongs to one service does not follow a project to another.
    fn inherits(&self, key: Key) -> bool {
        let names_service = || self.global.get(Key::BaseUrl).or(self.global.get(Key::Provider));
        match key {
            Key::ApiKey => self.uses_global_address(),
            Key::Model | Key::Provider => names_service().is_none() || self.uses_global_address(),
            _ => true,
        }
    }

    fn uses_global_address(&self) -> bool {
        let address = |stores: &[&Store]| -> Result<String> {
            let first = |key| stores.iter().find_map(|store| store.get(key));
            let format = first(Key::Provider).as_deref().map(key::provider).transpose()?;
            let url = first(Key::BaseUrl).as_deref().map(BaseUrl::parse).transpose()?;
            Ok(Service::resolve(format, url).base_url.to_string())
        };
        let both = (address(&[&self.project, &self.global]), address(&[&self.global]));
        matches!(both, (Ok(used), Ok(global)) if used == global)
    }

    fn default(&self, key: Key) -> Option<String> {
        match key {
            Key::ApiKey | Key::Temperature => None,
            Key::BaseUrl => Some(self.service().ok()?.base_url.to_string()),
            Key::Model => self.service().ok()?.default_model().map(str::to_owned),
            Key::Provider => Some(self.service().ok()?.format.to_string()),
            Key::MaxRetries => Some(DEFAULT_MAX_RETRIES.to_string()),
            Key::ContextKb => Some(DEFAULT_CONTEXT_KB.to_string()),
        }
    }

    fn service(&self) -> Result<Service> {
        let format: Option<WireFormat> = self.parsed(Key::Provider, key::provider)?;
        Ok(Service::resolve(format, self.parsed(Key::BaseUrl, BaseUrl::parse)?))
    }

    fn parsed<T>(&self, key: Key, parse: fn(&str) -> Result<T>) -> Result<Option<T>> {
        let Some((value, source)) = self.given(key) else {
            return Ok(None);
        };
        parse(&value).map(Some).map_err(|error| {
            let command = match source {
                SettingSource::Environment => return error.context(KEY_VARIABLE),
                SettingSource::Global => "nowreck config set --global",
                _ => "nowreck config set",
            };
            anyhow::anyhow!("{error:#}; change it with `{command} {key} VALUE`")
        })
    }

    /// A project's settings can arrive with a clone, so they cannot choose who gets the code.
    fn check_approval(&self, service: &Service) -> Result<()> {
        let (file, url) = (self.project.path.display(), &service.base_url);
        for key in approval::GUARDED {
            let Some(value) = self.project.get(key) else { continue };
            if self.needs_no_approval(key, service)?
                || approval::is_approved(&self.root, key, &value)?
            {
                continue;
            }
            let (what, command) = match key {
                Key::ApiKey => (" under a key of its own", "approve".into()),
                Key::BaseUrl => ("", format!("set base_url {}", url.as_shell_word())),
                _ => (" as its provider", format!("set provider {}", service.format)),
            };
            bail!(
                "{file} would send your code to {}{what}, which you have not approved; \
                 if you trust it, run `nowreck config {command}`",
                url.host()
            );
        }
        Ok(())
    }

    fn needs_no_approval(&self, key: Key, service: &Service) -> Result<bool> {
        let url = &service.base_url;
        let has_own_address = self.project.get(Key::BaseUrl).is_some();
        // With no global setting at all, the default service is nobody's choice.
        let is_users_choice = self.uses_global_address()
            && approval::GUARDED.iter().any(|&key| self.global.get(key).is_some());
        // No stranger has an account on a server that the user runs for this project.
        let is_own_server = has_own_address && !is_users_choice && url.is_loopback();
        Ok(match key {
            Key::BaseUrl => is_users_choice || approval::is_approved_url(url)?,
            Key::Provider => {
                let global = self.global.get(key).filter(|_| self.inherits(key));
                let global = global.as_deref().map(key::provider).transpose()?;
                let is_implied =
                    Service::resolve(global, Some(url.clone())).format == service.format;
                is_own_server || is_implied && (has_own_address || is_users_choice)
            }
            _ => is_own_server || self.global.get(key) == self.project.get(key),
        })
    }
}

/// Approves the address, provider and key that the project at `root` has now, and returns them.
pub fn approve(root: &Path) -> Result<Vec<(Key, String)>> {
    let project = Store::read(own_folder::path(root, FILE_NAME)?)?;
    let given = approval::GUARDED.into_iter().filter_map(|key| Some((key, project.get(key)?)));
    let given = Vec::from_iter(given);
    given.iter().try_for_each(|(key, value)| key.check(value))?;
    given.iter().try_for_each(|(key, value)| approval::approve(root, *key, value))?;
    Ok(given)
}

/// Sets a value for the project at `root`, or with `global` for the user. An empty one unsets.
pub fn set(root: &Path, global: bool, key: Key, value: &str) -> Result<PathBuf> {
    if !value.is_empty() {
        key.check(value)?;
    }
    let path =
        if global { store::user_file(FILE_NAME)? } else { own_folder::path(root, FILE_NAME)? };
    let bytes = Store::read(path.clone())?.with(key, value);
    match key {
        _ if value.is_empty() => {}
        Key::BaseUrl if global => approval::approve_url(&BaseUrl::parse(value)?)?,
        _ if global => {}
        Key::ApiKey
            if tracked_files(root)?.contains(&format!("{}/{FILE_NAME}", own_folder::NAME)) =>
        {
            bail!(
                "git tracks {0}, so the key would be committed; use --global, or run `git rm --cached {0}`",
                path.display()
            )
        }
        _ if approval::GUARDED.contains(&key) => approval::approve(root, key, value)?,
        _ => {}
    }
    if global {
        atomic::write_private(&path, &bytes)?;
    } else {
        own_folder::write(root, FILE_NAME, &bytes)?;
    }
    Ok(path)
}
