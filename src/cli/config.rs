//! `nowreck config`: shows and sets which model is called.

use std::process::ExitCode;

use anyhow::Result;
use clap::Subcommand;
use nowreck::config::{self, Config, Key, SettingSource};
use nowreck::provider::mask;
use nowreck::text::printable;
use strum::VariantArray;

use super::output::print;
use super::root;

#[derive(Subcommand)]
pub enum ConfigAction {
    /// Show each setting and where it comes from, with the key masked
    Show,
    /// Trust the address, provider and key that .nowreck/config.json has now
    Approve,
    /// Set a value in .nowreck/config.json
    Set {
        /// Set it for every project, in your config folder
        #[arg(long)]
        global: bool,
        /// api_key, base_url, model, temperature, max_retries, provider or context_kb
        key: String,
        /// The new value; an empty one unsets the key
        #[arg(allow_negative_numbers = true)]
        value: String,
    },
}

pub fn run(action: ConfigAction) -> Result<ExitCode> {
    match action {
        ConfigAction::Show => show()?,
        ConfigAction::Approve => approve()?,
        ConfigAction::Set { global, key, value } => set(global, Key::named(&key)?, &value)?,
    }
    Ok(ExitCode::SUCCESS)
}

pub fn set(global: bool, key: Key, value: &str) -> Result<()> {
    let value = value.trim();
    let path = config::set(root(), global, key, value)?;
    let done = match value {
        "" => format!("Unset {key}"),
        _ => format!("Set {key} = {}", shown(key, value)),
    };
    let place = if global { format!(" in {}", path.display()) } else { String::new() };
    print(&format!("{done}{place}\n"))
}

fn approve() -> Result<()> {
    let approved = config::approve(root())?;
    if approved.is_empty() {
        return print("This project sets no address, provider or key.\n");
    }
    approved
        .iter()
        .try_for_each(|(key, value)| print(&format!("Approved {key} = {}\n", shown(*key, value))))
}

fn show() -> Result<()> {
    let config = Config::read(root())?;
    let mut is_configured = false;
    for &key in Key::VARIANTS {
        match config.value(key) {
            Some((value, source)) => {
                is_configured |= source != SettingSource::Default;
                print(&format!("{key} = {}  ({source})\n", shown(key, &value)))?;
            }
            None => print(&format!("{key} is not set\n"))?,
        }
    }
    // Their values stay hidden: a misspelt `api_key` is among the likely ones.
    for name in config.unknown_keys() {
        print(&format!("{} is not a setting, and is ignored\n", printable(name)))?;
    }
    match config.settings() {
        _ if !is_configured => print("No configuration found.\n")?,
        Err(problem) => {
            anstream::eprintln!("A run would stop: {}", printable(&format!("{problem:#}")))
        }
        Ok(_) => {}
    }
    Ok(())
}

fn shown(key: Key, value: &str) -> String {
    let value = if key == Key::ApiKey { &mask(value) } else { value };
    printable(value).into_owned()
}
