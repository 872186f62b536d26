//! The command line: one file for each command.

mod config;
mod progress;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use nowreck::text::printable;

/// The status of a run that could not take place.
const COULD_NOT_RUN: u8 = 2;

/// Checks what a coding agent said against what really changed.
#[derive(Parser)]
#[command(name = "nowreck", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Show or set which model `fix "PROMPT"` calls
    #[command(subcommand)]
    Config(config::Action),
}

pub fn run() -> ExitCode {
    dispatch(Cli::parse()).unwrap_or_else(|error| {
        anstream::eprintln!("nowreck: {}", printable(&format!("{error:#}")));
        ExitCode::from(COULD_NOT_RUN)
    })
}

fn dispatch(cli: Cli) -> anyhow::Result<ExitCode> {
    match cli.command {
        None => Ok(ExitCode::SUCCESS),
        Some(Command::Config(action)) => config::run(action),
    }
}
