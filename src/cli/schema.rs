//! `nowreck schema`: prints a JSON Schema.

use std::process::ExitCode;

use anyhow::Result;
use clap::ValueEnum;
use nowreck::{claims, reporter};

use super::output;

#[derive(Clone, Copy, ValueEnum)]
pub enum Document {
    /// What `fix --claims` reads
    Claims,
    /// What `fix --json` writes
    Report,
}

pub fn run(document: Document) -> Result<ExitCode> {
    let schema = match document {
        Document::Claims => schemars::schema_for!(claims::ClaimsDocument),
        Document::Report => reporter::schema(),
    };
    output::print(&format!("{:#}\n", schema.as_value()))?;
    Ok(ExitCode::SUCCESS)
}
