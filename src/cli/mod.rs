//! The command line: one file for each command.

mod config;
mod fix;
mod input;
mod output;
mod progress;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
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
    /// Check claims against what really changed
    Fix(Box<fix::Options>),
    /// Show or set which model `fix "PROMPT"` calls
    #[command(subcommand)]
    Config(config::Action),
}

pub fn run() -> ExitCode {
    parse().and_then(dispatch).unwrap_or_else(|error| {
        anstream::eprintln!("nowreck: {}", printable(&format!("{error:#}")));
        ExitCode::from(COULD_NOT_RUN)
    })
}

/// Reads the arguments. What is wrong with them is one line, like any other error.
fn parse() -> anyhow::Result<Cli> {
    Cli::try_parse().map_err(|error| {
        let message = error.to_string();
        let Some(problem) = message.strip_prefix("error: ") else {
            error.exit()
        };
        let parts = problem.split("\n\n");
        let parts = parts.take_while(|it| !it.starts_with("Usage:") && !it.starts_with("For more"));
        let parts = parts.map(|part| Vec::from_iter(part.split_whitespace()).join(" "));
        anyhow::anyhow!("{}; see --help", Vec::from_iter(parts).join("; "))
    })
}

fn banner() -> anyhow::Result<ExitCode> {
    let (version, help) = (env!("CARGO_PKG_VERSION"), Cli::command().render_help());
    output::print(&format!("NoWreck v{version}\n\n{help}"))?;
    Ok(ExitCode::SUCCESS)
}

fn dispatch(cli: Cli) -> anyhow::Result<ExitCode> {
    match cli.command {
        None => banner(),
        Some(Command::Fix(options)) => fix::run(&options),
        Some(Command::Config(action)) => config::run(action),
    }
}
