//! `nowreck fix`: checks claims against a change.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use nowreck::check::{check_commits, check_filtered};
use nowreck::claims::{self, Claim, ClaimType, Claims};
use nowreck::states::{self, Filter, States};

use nowreck::verifier::{Policy, Report};

use super::input::Input;
use super::output::Output;
use super::prompt::{self, Prompt};
use super::{examples, progress, root};

#[derive(Args, Default)]
#[command(args_override_self = true, after_help = examples::FIX, after_long_help = long_help())]
pub struct Options {
    /// The folder before the change
    #[arg(long, value_name = "DIR", requires = "post")]
    pub pre: Option<PathBuf>,
    /// The folder after the change
    #[arg(long, value_name = "DIR", requires = "pre")]
    pub post: Option<PathBuf>,
    /// Compare in git: REF with the working tree, or two commits as A..B or A...B
    #[arg(long, value_name = "REF", conflicts_with_all = ["pre", "post"])]
    pub compare: Option<String>,
    /// Claims as JSON, @FILE, or @- for standard input
    #[arg(long, value_name = "JSON")]
    pub claims: Option<Input>,
    /// Read claims from prose, such as an agent's closing message: TEXT, @FILE or @-
    #[arg(
        long,
        value_name = "TEXT",
        allow_hyphen_values = true,
        conflicts_with_all = ["claims", "prompt"]
    )]
    pub summary: Option<Input>,
    /// Check the message of each commit that --compare covers against that commit
    #[arg(long, requires = "compare", conflicts_with_all = ["claims", "summary", "prompt", "pre", "post"])]
    pub commit_messages: bool,
    /// Every fact, and every file that was not analysed, needs a claim of its own
    #[arg(long)]
    pub strict: bool,
    /// What fails the run [default: all but warning; for prose, contradicted]
    #[arg(long, value_name = "OUTCOMES", value_delimiter = ',', ignore_case = true)]
    pub fail_on: Option<Vec<Outcome>>,
    /// Leave out the paths that match; may be repeated
    #[arg(long, value_name = "GLOB")]
    pub exclude: Vec<String>,
    /// Read what .gitignore hides
    #[arg(long)]
    pub no_ignore: bool,
    #[command(flatten)]
    pub prompt: Prompt,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Outcome {
    Contradicted,
    Unverifiable,
    Unexplained,
    Warning,
}

fn long_help() -> String {
    let types: Vec<_> = ClaimType::all().map(|it| it.to_string()).collect();
    format!("Claim types: {}\n\n{}", types.join(", "), examples::FIX)
}

pub fn run(options: &Options) -> Result<ExitCode> {
    options.output.deliver(&options.report()?)
}

impl Options {
    pub fn report(&self) -> Result<Report> {
        if let Some(text) = &self.prompt.text {
            return prompt::report(self, text);
        }
        if let Some(input) = &self.summary {
            let sentences = claims::prose::read(&input.read("--summary")?)?;
            return self.check(Claims::Prose(&sentences));
        }
        if let (true, Some(spec)) = (self.commit_messages, &self.compare) {
            return progress::while_doing("Comparing", || {
                let commits = states::commits(root(), spec)?;
                check_commits(&commits, &self.filter(), self.policy())
            });
        }
        self.check(Claims::Listed(&self.read_claims()?))
    }

    pub fn check(&self, claims: Claims) -> Result<Report> {
        progress::while_doing("Comparing", || {
            check_filtered(|filter| self.open(filter), &self.filter(), claims, self.policy())
        })
    }

    fn read_claims(&self) -> Result<Vec<Claim>> {
        match &self.claims {
            Some(input) => claims::parse(&input.read("--claims")?),
            None => Ok(Vec::new()),
        }
    }

    pub fn states(&self) -> Result<Box<dyn States>> {
        self.open(&self.filter())
    }

    fn open(&self, filter: &Filter) -> Result<Box<dyn States>> {
        match (&self.pre, &self.post, &self.compare) {
            (Some(pre), Some(post), _) => states::folders(pre, post, filter),
            (_, _, Some(spec)) => states::compare(root(), spec, filter),
            _ => bail!(
                "there is nothing to compare; give --compare REF, --pre DIR --post DIR, or a prompt"
            ),
        }
    }

    pub fn filter(&self) -> Filter {
        let inputs = self.claims.iter().chain(&self.summary).filter_map(Input::file);
        let own_files = inputs.chain(self.output.path.as_deref());
        Filter {
            exclude: self.exclude.clone(),
            no_ignore: self.no_ignore,
            own_files: own_files.map(Path::to_owned).collect(),
        }
    }

    pub fn policy(&self) -> Policy {
        let is_prose = self.summary.is_some() || self.commit_messages;
        let fails_on = |outcome| match &self.fail_on {
            Some(outcomes) => outcomes.contains(&outcome),
            None if is_prose => outcome == Outcome::Contradicted,
            None => outcome != Outcome::Warning,
        };
        Policy {
            fail_on_contradicted: fails_on(Outcome::Contradicted),
            fail_on_unverifiable: fails_on(Outcome::Unverifiable),
            fail_on_unexplained: fails_on(Outcome::Unexplained),
            fail_on_warning: fails_on(Outcome::Warning),
            strict: self.strict,
        }
    }
}
