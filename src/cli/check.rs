//! `nowreck check`: a change on one screen, with the verdicts on what is claimed of it.

use std::mem::ManuallyDrop;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use nowreck::states;

use super::checking::{self, Checking};
use super::{examples, root};

#[derive(Args)]
#[command(args_override_self = true, after_help = examples::CHECK)]
#[command(after_long_help = checking::long_help(examples::CHECK))]
pub struct CheckArgs {
    /// REF against the working tree, or two commits as A..B or A...B [default: where this branch
    /// left the default one, or HEAD on that one]
    #[arg(value_name = "REF", conflicts_with_all = ["compare", "pre", "post"])]
    reference: Option<String>,
    #[command(flatten)]
    checking: Checking,
}

pub fn run(CheckArgs { reference, mut checking }: CheckArgs) -> Result<ExitCode> {
    checking.compare = checking.compare.or(reference);
    let mut chosen_base = None;
    if checking.compare.is_none() && checking.pre.is_none() {
        chosen_base = Some(states::branch_point(root())?.map_or("HEAD".into(), |it| it.branch));
        checking.compare.clone_from(&chosen_base);
    }
    if !checking.has_claims() {
        checking.fail_on.get_or_insert_default();
    }
    checking.output.digest_only = !checking.output.verbose;
    let mut report = ManuallyDrop::new(checking.report()?);
    if let Some(overview) = &mut report.overview {
        overview.chosen_base = chosen_base;
    }
    checking.output.deliver(&report)
}
