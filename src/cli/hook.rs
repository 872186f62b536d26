//! `nowreck hook`: answers an agent's event, or edits its settings.
//!
//! Nothing here exits with 2, which agents take as an order to erase the prompt or to go on working.

use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use clap::{Args, Subcommand};
use nowreck::hook::{self, Agent, Reply};
use nowreck::text::printable;

use super::output;

#[derive(Args)]
pub struct Options {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Add the hook to an agent's settings
    Install(Target),
    /// Take the hook out of an agent's settings
    Uninstall(Target),
}

#[derive(Args)]
struct Target {
    #[arg(ignore_case = true)]
    agent: Agent,
    /// Use your own settings file, which holds for every project
    #[arg(long)]
    user: bool,
}

pub fn run(options: Options) -> Result<ExitCode> {
    match options.action {
        None => print(&respond()?),
        Some(Action::Install(target)) => install(&target)?,
        Some(Action::Uninstall(target)) => uninstall(&target)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Ends any `nowreck hook` that could not run: with an error for a person, or a reply for an agent.
pub fn fail(error: &anyhow::Error) -> ExitCode {
    let is_setup = std::env::args_os().any(|it| it == "install" || it == "uninstall");
    if is_setup || io::stdin().is_terminal() {
        super::print_error(error);
        return ExitCode::FAILURE;
    }
    print(&Reply::failure(error));
    ExitCode::SUCCESS
}

fn respond() -> Result<Reply> {
    ensure!(
        !io::stdin().is_terminal(),
        "agents run this command; set one up with `nowreck hook install claude`"
    );
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input)?;
    std::panic::catch_unwind(|| hook::respond(&input))
        .unwrap_or_else(|_| bail!("nowreck crashed; please report this"))
}

fn print(reply: &Reply) {
    // An agent that has stopped listening is no failure.
    _ = writeln!(io::stdout(), "{}", reply.json);
    if let Some(line) = &reply.log {
        _ = writeln!(io::stderr(), "{line}");
    }
}

fn install(target: &Target) -> Result<()> {
    let file = target.agent.settings_file(target.user)?;
    if !hook::install(target.agent, &file)? {
        return tell("The hook is already in", &file);
    }
    tell("Added the hook to", &file)?;
    if target.agent == Agent::Codex {
        output::print("Codex skips it until you approve it with /hooks\n")?;
    }
    if which::which("nowreck").is_err() {
        output::print("It does nothing until `nowreck` is on your PATH\n")?;
    }
    Ok(())
}

fn uninstall(target: &Target) -> Result<()> {
    let file = target.agent.settings_file(target.user)?;
    match hook::uninstall(target.agent, &file)? {
        true => tell("Removed the hook from", &file),
        false => tell("The hook is not in", &file),
    }
}

fn tell(outcome: &str, file: &Path) -> Result<()> {
    output::print(&format!("{outcome} {}\n", printable(&file.to_string_lossy())))
}
