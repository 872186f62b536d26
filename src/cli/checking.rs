//! What `check` and `fix` share: which states, which claims, and what fails the run.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::{Args, ValueEnum};
use nowreck::check::{Check, add_overview, add_range_overview, check_commits, check_filtered};
use nowreck::claims::{self, Claim, ClaimType, Claims};
use nowreck::states::{self, Filter, States};
use nowreck::verifier::{Policy, Report};

use super::input::TextInput;
use super::output::Output;
use super::{progress, root};

#[derive(Args, Default)]
pub struct Checking {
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
    pub claims: Option<TextInput>,
    /// Read claims from prose, such as an agent's closing message: TEXT, @FILE or @-
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, conflicts_with = "claims")]
    pub summary: Option<TextInput>,
    /// Check the message of each commit of the range against that commit
    #[arg(long, conflicts_with_all = ["claims", "summary", "pre", "post"])]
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
    pub output: Output,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Outcome {
    Contradicted,
    Unverifiable,
    Unexplained,
    Warning,
}

pub fn long_help(examples: &str) -> String {
    let types: Vec<_> = ClaimType::all().map(|it| it.to_string()).collect();
    format!("Claim types: {}\n\n{examples}", types.join(", "))
}

impl Checking {
    pub fn has_claims(&self) -> bool {
        self.claims.is_some() || self.summary.is_some() || self.commit_messages
    }

    pub fn report(&self) -> Result<Report> {
        // The threads start while git is opened. If this one only waited, each handover would cost a wake-up.
        rayon::ThreadPoolBuilder::new().use_current_thread().build_global().ok();
        if let Some(input) = &self.summary {
            let text = input.read("--summary")?;
            return self.check(Claims::Prose(&claims::prose::read(&text)?), &text);
        }
        if self.commit_messages {
            return progress::while_doing("Comparing", || self.check_commits());
        }
        self.check(Claims::Listed(&self.read_claims()?), "")
    }

    /// `description` is the text that the claims were read from, if there is one.
    pub fn check(&self, claims: Claims, description: &str) -> Result<Report> {
        progress::while_doing("Comparing", || {
            let states = self.states()?;
            let check = Check::new(&*states, claims, self.policy());
            let mut report = check_filtered(check, &self.filter(), |filter| self.open(filter))?;
            if self.output.has_digest() {
                add_overview(&mut report, &*states, description)?;
            }
            Ok(report)
        })
    }

    fn check_commits(&self) -> Result<Report> {
        let spec = self.compare.as_deref().context("--commit-messages needs --compare REF")?;
        let commits = states::commits(root(), spec)?;
        let mut report = check_commits(&commits, &self.filter(), self.policy())?;
        if self.output.has_digest() {
            let messages = Vec::from_iter(commits.iter().map(|commit| commit.message.as_str()));
            // The messages describe the commits, and not the work that is still uncommitted.
            let range =
                if spec.contains("..") { spec.to_owned() } else { format!("{spec}...HEAD") };
            let states = states::compare(root(), &range, &self.filter())?;
            add_range_overview(&mut report, &*states, &messages.join("\n"))?;
        }
        Ok(report)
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
        let inputs = self.claims.iter().chain(&self.summary).filter_map(TextInput::file);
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
