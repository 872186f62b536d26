//! `nowreck verify`: checks a claim about behaviour by running a test.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use nowreck::behaviour::{self, CheckType, Input, Mode, Policy};
use nowreck::text::decode;

use super::{examples, output, progress};

#[derive(clap::Args)]
#[command(
    args_override_self = true,
    infer_long_args = true,
    after_help = examples::VERIFY
)]
pub struct Options {
    /// A JSON request, in place of --repo, --target, --claim and --match-pattern
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// The project's folder
    #[arg(long, value_name = "DIR", default_value = ".")]
    repo: PathBuf,
    /// The test to run: PATH or PATH::TEST, relative to the project
    #[arg(long, required_unless_present = "input")]
    target: Option<String>,
    /// What the test is meant to show
    #[arg(
        long,
        required_unless_present_any = ["input", "fixed_since"],
        allow_hyphen_values = true,
        value_parser = claim
    )]
    claim: Option<String>,
    /// A regular expression that the output of the failure must match
    #[arg(long, value_name = "PATTERN", allow_hyphen_values = true, value_parser = free_text)]
    match_pattern: Option<String>,
    /// Prove a fix: the test must fail on this git revision's code and pass on today's
    #[arg(long, value_name = "REF")]
    fixed_since: Option<String>,
    /// The test runner [default: by the target's extension]
    #[arg(long)]
    runner: Option<CheckType>,
    /// Where the test may run
    #[arg(long, value_enum, default_value_t)]
    mode: Mode,
    /// The limit for each run [default: 30, or 300 for cargo and go]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// The code is a stranger's, and may run only in the sandbox
    #[arg(long)]
    untrusted: bool,
    /// The report's format
    #[arg(long, default_value = "summary")]
    format: VerifyFormat,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum VerifyFormat {
    Summary,
    Json,
}

/// If this command is the one given, the status of its errors. The usual 2 means refuted here.
pub fn error_status() -> Option<u8> {
    let mut args = std::env::args_os().skip(1);
    let command = args.find(|arg| !arg.as_encoded_bytes().starts_with(b"-"))?;
    (command == "verify").then_some(1)
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let input = options.input()?;
    let policy = Policy {
        mode: options.mode,
        untrusted: options.untrusted,
        timeout: options.timeout,
        ..Policy::default()
    };
    // The test has a process group of its own, which Ctrl-C does not reach.
    for signal in signal_hook::consts::TERM_SIGNALS.iter().copied().chain(hang_up()) {
        signal_hook::flag::register(signal, Arc::clone(&policy.cancel))?;
    }
    let report = progress::while_doing("Running the test", || behaviour::verify(&input, &policy))?;
    let text = match options.format {
        VerifyFormat::Summary => report.to_string(),
        VerifyFormat::Json => serde_json::to_string_pretty(&report)? + "\n",
    };
    output::print(&text)?;
    Ok(report.verdict.exit_status().into())
}

/// The signal of a closed terminal, unless `nohup` has asked to live through it.
#[cfg(unix)]
fn hang_up() -> Option<i32> {
    // SAFETY: ignoring a signal installs no handler. The call returns the earlier choice.
    let earlier = unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    (earlier != libc::SIG_IGN).then_some(libc::SIGHUP)
}

#[cfg(not(unix))]
fn hang_up() -> Option<i32> {
    None
}

impl Options {
    fn input(&self) -> Result<Input> {
        let mut input = match &self.input {
            Some(file) => {
                read_input(file).with_context(|| format!("--input {}", file.display()))?
            }
            None => {
                let [target, claim] =
                    [&self.target, &self.claim].map(|text| text.as_deref().unwrap_or_default());
                let mut input = Input::new(&self.repo, target, claim);
                let expected = &mut input.hypothesis.expected_observation;
                expected.match_patterns.extend(self.match_pattern.clone());
                input
            }
        };
        input.fixed_since = self.fixed_since.clone().or(input.fixed_since);
        input.check_spec.check_type = self.runner.or(input.check_spec.check_type);
        Ok(input)
    }
}

fn read_input(file: &Path) -> Result<Input> {
    Ok(serde_json::from_str(&decode(&std::fs::read(file)?))?)
}

fn claim(text: &str) -> Result<String, &'static str> {
    if text.is_empty() { Err("say what the test is meant to show") } else { free_text(text) }
}

/// It may start with a hyphen, but a missing value must not swallow `--untrusted`.
fn free_text(text: &str) -> Result<String, &'static str> {
    let is_option = text.starts_with("--") && !text.contains(' ');
    if is_option { Err("the value is missing") } else { Ok(text.into()) }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.1..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give seconds, from 0.1 to 86400")
}
