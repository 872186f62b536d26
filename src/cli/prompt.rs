//! `nowreck fix "PROMPT"`: the runs that call a model.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use clap::Args;
use nowreck::claims::Claims;
use nowreck::config::{Config, Settings};
use nowreck::prompt::{self, Context, Proposal};
use nowreck::text::printable;
use nowreck::verifier::Report;
use nowreck::{atomic, states};

use super::checking::Checking;
use super::{progress, root, slips};

#[derive(Args)]
#[command(next_help_heading = "With a model")]
pub struct Prompt {
    /// The change to ask a model for; with a comparison, a description that it turns into claims
    #[arg(id = "prompt", value_name = "PROMPT", conflicts_with_all = ["claims", "summary", "commit_messages"])]
    pub text: Option<String>,
    /// Write the model's patch if the run passes
    #[arg(long, requires = "prompt", conflicts_with_all = ["pre", "post", "compare"])]
    pub apply: bool,
    /// Keep the model's patch, as `git apply` takes it
    #[arg(long, value_name = "PATH", requires = "prompt", conflicts_with_all = ["pre", "post", "compare"])]
    pub save_patch: Option<PathBuf>,
}

pub fn report(options: &Checking, prompt: &Prompt, text: &str) -> Result<Report> {
    ensure!(!text.trim().is_empty(), "the prompt is empty; say what the change is");
    slips::ensure_is_prompt(text, options)?;
    ensure_room("--save-patch", &prompt.save_patch)?;
    ensure_room("--output", &options.output.path)?;
    if options.pre.is_some() || options.compare.is_some() {
        return check_description(options, text);
    }
    let mut proposal = propose(options, text)?;
    if let Some(path) = &prompt.save_patch {
        match &proposal.patch {
            Some(patch) => atomic::write(path, &patch.for_git()).context("--save-patch failed")?,
            None => tell("No patch was saved, since there is none that applies."),
        }
    }
    if prompt.apply {
        apply(&mut proposal);
    }
    Ok(proposal.report)
}

/// A reply costs money, so there must be a place to keep it.
fn ensure_room(option: &str, file: &Option<PathBuf>) -> Result<()> {
    let is_blocked = |file: &PathBuf| file.is_dir() || file.ancestors().skip(1).any(Path::is_file);
    ensure!(!file.iter().any(is_blocked), "give {option} the path of a file");
    Ok(())
}

fn check_description(options: &Checking, text: &str) -> Result<Report> {
    // A wrong folder or ref fails before the reply is paid for.
    options.states()?;
    let settings = Config::read(root())?.settings()?;
    let sentences =
        sending(&settings, "the description alone", || prompt::claims_in(root(), text, &settings))?;
    options.check(Claims::Prose(&sentences), text)
}

pub fn propose(options: &Checking, text: &str) -> Result<Proposal> {
    let settings = Config::read(root())?.settings()?;
    let project = states::folders(root(), root(), &options.filter())?;
    let context = progress::while_doing("Outlining the project", || {
        Context::gather(root(), &options.filter(), text, &settings)
    })?;
    if !context.withheld.is_empty() {
        tell(&format!("Not sending what looks like credentials: {}", context.withheld.join(", ")));
    }
    let files = Vec::from_iter(context.seen.keys().map(String::as_str)).join(", ");
    let files = if files.is_empty() { "no file" } else { &files };
    sending(&settings, &format!("the prompt, an outline of the project, and {files}"), || {
        prompt::propose(root(), &*project, context, &settings, options.policy())
    })
}

/// A refusal fails a run that had passed: whoever asked for the patch did not get it.
pub fn apply(proposal: &mut Proposal) {
    let Err(refusal) = proposal.apply(root()) else {
        return tell("The patch was written.");
    };
    tell(&format!("The patch was not written: {refusal:#}"));
    let had_passed = proposal.report.passed();
    if let Some(outcome) = proposal.report.patch.as_mut().filter(|_| had_passed) {
        outcome.refusal = Some(format!("{refusal:#}"));
    }
}

fn sending<T>(settings: &Settings, what: &str, ask: impl FnOnce() -> T) -> T {
    let model = &settings.model;
    tell(&format!("Sending to {} ({}): {what}", model.service.base_url.host(), model.name));
    progress::while_doing("Waiting for the model", ask)
}

fn tell(line: &str) {
    anstream::eprintln!("{}", printable(line));
}
