//! `nowreck fix`: checks claims against a change, or has a model make both.

use std::mem::ManuallyDrop;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;

use super::checking::{self, Checking};
use super::examples;
use super::prompt::{self, Prompt};

#[derive(Args)]
#[command(args_override_self = true, after_help = examples::FIX)]
#[command(after_long_help = checking::long_help(examples::FIX))]
pub struct FixArgs {
    #[command(flatten)]
    checking: Checking,
    #[command(flatten)]
    prompt: Prompt,
}

pub fn run(FixArgs { checking, prompt }: &FixArgs) -> Result<ExitCode> {
    let report = match &prompt.text {
        Some(text) => prompt::report(checking, prompt, text)?,
        None => checking.report()?,
    };
    // The process ends here, and freeing a large report takes milliseconds.
    checking.output.deliver(&ManuallyDrop::new(report))
}
