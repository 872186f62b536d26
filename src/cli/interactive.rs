//! `nowreck --interactive`: a menu over the same code as the flags.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use nowreck::config::{Config, Key};
use nowreck::own_folder;
use nowreck::reporter::{self, Format, Style};
use nowreck::text::{decode, printable};
use nowreck::verifier::Report;

use super::checking::Checking;
use super::{ask, config, output, prompt, root};

const LAST_REPORT: &str = "last-report.txt";

type MenuTask = fn() -> Result<()>;

const MENU: [(Option<MenuTask>, &str); 6] = [
    (Some(verify_with_prompt), "Verify with an AI prompt"),
    (Some(scan_folders), "Scan two directories"),
    (Some(compare_with_git), "Compare with git"),
    (Some(set_up_key), "Set up or change the API key"),
    (Some(view_last_report), "View the last report"),
    (None, "Exit"),
];

pub fn run() -> Result<ExitCode> {
    ensure!(
        io::stdin().is_terminal() && io::stderr().is_terminal(),
        "--interactive needs a terminal; in a script, use `nowreck fix`"
    );
    while let Some(task) = ask::choose("What would you like to do?", &MENU)?.flatten() {
        if let Err(error) = task() {
            super::print_error(&error);
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn verify_with_prompt() -> Result<()> {
    // Before the user has typed a prompt that could not be sent.
    Config::read(root())?.settings()?;
    let Some(text) = ask::text("Describe the change")? else {
        return Ok(());
    };
    let mut proposal = prompt::propose(&Checking::default(), &text)?;
    show(&proposal.report)?;
    let answers = [(false, "No, leave the files as they are"), (true, "Yes, write it")];
    if proposal.report.passed() && ask::choose("Apply the patch?", &answers)? == Some(true) {
        prompt::apply(&mut proposal);
    }
    Ok(())
}

fn scan_folders() -> Result<()> {
    if let Some(pre) = ask::text("The directory before the change")?
        && let Some(post) = ask::text("The directory after the change")?
    {
        compare(Checking { pre: Some(pre.into()), post: Some(post.into()), ..Default::default() })?;
    }
    Ok(())
}

fn compare_with_git() -> Result<()> {
    let spec = ask::text("Compare with REF or A..B (empty for HEAD)")?;
    compare(Checking { compare: spec.or(Some("HEAD".into())), ..Default::default() })
}

/// Shows what changed, and then checks any claims about it.
fn compare(mut options: Checking) -> Result<()> {
    show(&options.report()?)?;
    if let Some(claims) = ask::text("Claims as JSON or @FILE (empty for none)")? {
        options.claims = Some(claims.into());
        show(&options.report()?)?;
    }
    Ok(())
}

fn set_up_key() -> Result<()> {
    let config = Config::read(root())?;
    let ask_for = |key, name| {
        let (current, _) = config.value(key).unzip();
        ask::text(&format!(
            "{name} (now {}; empty keeps it)",
            printable(current.as_deref().unwrap_or("not set"))
        ))
    };
    let answers = [
        (Key::ApiKey, ask::secret("API key (empty keeps it)")?),
        (Key::BaseUrl, ask_for(Key::BaseUrl, "Address")?),
        (Key::Model, ask_for(Key::Model, "Model")?),
    ];
    let changes =
        Vec::from_iter(answers.into_iter().filter_map(|(key, value)| Some((key, value?))));
    // A key must not be saved without the address that it is meant for.
    changes.iter().try_for_each(|(key, value)| key.check(value))?;
    let places = [(false, "This project"), (true, "Every project")];
    if !changes.is_empty()
        && let Some(global) = ask::choose("Where should it count?", &places)?
    {
        changes.iter().try_for_each(|(key, value)| config::set(global, *key, value))?;
    }
    Ok(())
}

fn show(report: &Report) -> Result<()> {
    output::Output::default().deliver(report)?;
    let text = reporter::render(report, Format::Text, &Style::default());
    // The menu goes on in a folder that cannot be written to.
    if let Err(error) = own_folder::write(root(), LAST_REPORT, text.as_bytes()) {
        super::print_error(&error);
    }
    Ok(())
}

fn view_last_report() -> Result<()> {
    let saved = std::fs::read(own_folder::path(root(), LAST_REPORT)?).ok();
    let saved = saved.context("there is no report yet; run one of the checks first")?;
    // The file can arrive with a clone, escape sequences and all.
    output::print(&String::from_iter(
        decode(&saved).lines().map(|line| format!("{}\n", printable(line))),
    ))
}
