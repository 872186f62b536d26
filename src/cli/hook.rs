//! `nowreck hook`: answers an agent's event, or serves the person who uses the hook.
//!
//! Nothing here exits with 2, which agents take as an order to erase the prompt or to go on working.

use std::io::{self, IsTerminal, Read, Write};
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use clap::{Args, Subcommand};
use nowreck::hook::{self, Agent, Reply};
use nowreck::text::printable;

use super::output::{self, Output};

#[derive(Args)]
pub struct HookOptions {
    #[command(subcommand)]
    action: Option<HookAction>,
}

#[derive(Subcommand)]
enum HookAction {
    /// Add the hook to an agent's settings
    Install(InstallTarget),
    /// Take the hook out of an agent's settings, and remove its copies of files
    Uninstall(InstallTarget),
    /// Show where the hook is installed, whether it is current, and when it last ran
    Status,
    /// Print the whole report of the newest turn in this working tree
    Last(Output),
}

#[derive(Args)]
struct InstallTarget {
    #[arg(ignore_case = true)]
    agent: Agent,
    /// Use your own settings file, which holds for every project
    #[arg(long)]
    user: bool,
}

pub fn run(options: HookOptions) -> Result<ExitCode> {
    match options.action {
        None => print(&respond()?),
        Some(HookAction::Install(target)) => tell(&hook::install(target.agent, target.user)?)?,
        Some(HookAction::Uninstall(target)) => tell(&hook::uninstall(target.agent, target.user)?)?,
        Some(HookAction::Status) => tell(&hook::status()?)?,
        Some(HookAction::Last(output)) => {
            output.emit(&hook::last_report(super::root(), output.format(), &output.style())?)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Ends any `nowreck hook` that could not run: with an error for a person, or a reply for an agent.
pub fn fail(error: &anyhow::Error) -> ExitCode {
    let is_action =
        |word: std::ffi::OsString| word.to_str().is_some_and(HookAction::has_subcommand);
    if std::env::args_os().any(is_action) || io::stdin().is_terminal() {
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

fn tell(lines: &[String]) -> Result<()> {
    output::print(&String::from_iter(lines.iter().map(|line| format!("{}\n", printable(line)))))
}
