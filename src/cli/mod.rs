//! The command line: one file for each command.

mod ask;
mod check;
mod checking;
mod completions;
mod config;
mod examples;
mod fix;
mod hook;
mod input;
mod interactive;
mod output;
mod progress;
mod prompt;
mod schema;
mod slips;
mod verify;

use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use nowreck::text::printable;

/// The status of a run that could not take place.
const COULD_NOT_RUN: u8 = 2;

/// Checks what a coding agent said against what really changed.
#[derive(Parser)]
#[command(name = "nowreck", version, args_conflicts_with_subcommands = true)]
#[command(after_help = examples::NOWRECK, infer_long_args = true)]
struct Cli {
    /// Choose what to do from a menu
    #[arg(long)]
    interactive: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Show a change on one screen, and check what is claimed of it
    Check(Box<check::CheckArgs>),
    /// Check claims in a full report, or have a model write the change
    Fix(Box<fix::FixArgs>),
    /// Check each turn of a coding agent; without a command, answer one event on standard input
    #[command(after_help = examples::HOOK)]
    Hook(hook::HookOptions),
    /// Check a claim about behaviour by running a test
    Verify(verify::Options),
    /// Show or set which model `fix "PROMPT"` calls
    #[command(subcommand, after_help = examples::CONFIG)]
    Config(config::ConfigAction),
    /// Print the JSON Schema of the claims or of the report
    Schema { document: schema::Document },
    /// Print a completion script for a shell
    #[command(after_help = examples::COMPLETIONS)]
    Completions { shell: clap_complete::Shell },
}

pub fn run() -> ExitCode {
    parse().and_then(dispatch).unwrap_or_else(|error| {
        if std::env::args_os().nth(1).is_some_and(|it| it == "hook") {
            return hook::fail(&error);
        }
        print_error(&error);
        ExitCode::from(verify::error_status().unwrap_or(COULD_NOT_RUN))
    })
}

/// The project is the current folder.
fn root() -> &'static Path {
    Path::new(".")
}

fn print_error(error: &anyhow::Error) {
    anstream::eprintln!("nowreck: {}", printable(&format!("{error:#}")));
}

/// Reads the arguments. What is wrong with them is one line, like any other error.
fn parse() -> anyhow::Result<Cli> {
    Cli::try_parse().map_err(|error| {
        let message = error.to_string();
        let Some(problem) = message.strip_prefix("error: ") else { error.exit() };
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
        None if cli.interactive => interactive::run(),
        None => banner(),
        Some(Command::Check(options)) => check::run(*options),
        Some(Command::Fix(options)) => fix::run(&options),
        Some(Command::Hook(options)) => hook::run(options),
        Some(Command::Verify(options)) => verify::run(&options),
        Some(Command::Config(action)) => config::run(action),
        Some(Command::Schema { document }) => schema::run(document),
        Some(Command::Completions { shell }) => completions::run(shell),
    }
}
