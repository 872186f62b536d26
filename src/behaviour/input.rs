//! What is asked, and what is allowed. The two are apart so that a request cannot approve itself.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use serde::Deserialize;

/// A claim, and the test that decides it. Deserialises from VerifyCraft's input JSON.
///
/// Other keys are ignored, so evidence or a policy that comes with a request counts for nothing.
#[derive(Clone, Debug, Deserialize)]
pub struct Input {
    pub repo_path: PathBuf,
    pub hypothesis: Hypothesis,
    pub check_spec: CheckSpec,
    /// Files that must exist, and that count for the fingerprint even if git ignores them.
    #[serde(default)]
    pub target_files: Vec<String>,
    /// A git revision. The claim is then that the test fails there and passes now.
    pub fixed_since: Option<String>,
}

impl Input {
    /// The claim that the test at `target` fails. It needs a pattern to be supported.
    pub fn new(repo: impl Into<PathBuf>, target: &str, claim: &str) -> Self {
        Self {
            repo_path: repo.into(),
            hypothesis: Hypothesis {
                id: "hyp-cli".into(),
                claim: claim.into(),
                failure_mechanism: None,
                expected_observation: ExpectedObservation::default(),
            },
            check_spec: CheckSpec {
                check_id: "chk-cli".into(),
                check_type: None,
                target_path: target.into(),
                args: Vec::new(),
            },
            target_files: Vec::new(),
            fixed_since: None,
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
pub struct Hypothesis {
    pub id: String,
    /// For people to read. It takes no part in the verdict.
    pub claim: String,
    /// The pattern of the failure, where the observation gives none.
    pub failure_mechanism: Option<String>,
    #[serde(default, deserialize_with = "default_if_null")]
    pub expected_observation: ExpectedObservation,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct ExpectedObservation {
    pub expected_outcome: ExpectedOutcome,
    /// The runner's exit statuses that count as the failure. By default, that of a failed test.
    pub expected_exit_codes: Option<Vec<i32>>,
    /// Regular expressions that must all be found. One that is not valid is searched as plain text.
    pub match_patterns: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ExpectedOutcome {
    #[default]
    Fail,
    Pass,
    /// As `Fail`, but code that does not compile or import counts too, if its exit status does.
    Error,
}

#[derive(Clone, Debug, Deserialize)]
pub struct CheckSpec {
    pub check_id: String,
    /// By default, the target's extension chooses.
    pub check_type: Option<CheckType>,
    /// `PATH` or `PATH::TEST`, relative to the repository.
    pub target_path: String,
    /// Options for the runner, from the few that each one allows.
    #[serde(default)]
    pub args: Vec<String>,
}

/// A test runner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, clap::ValueEnum, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum CheckType {
    Pytest,
    Cargo,
    Go,
    Node,
    /// VerifyCraft's `static` and `fake`, which run no test and so are blocked.
    #[serde(rename = "static", alias = "fake")]
    #[value(skip)]
    NoTest,
}

/// What may run, and for how long. The default runs nothing.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    pub mode: Mode,
    /// The code comes from a stranger, so that only [`Mode::Sandbox`] runs it.
    pub untrusted: bool,
    /// For each run. By default 30 seconds, or 300 for a runner that compiles.
    pub timeout: Option<Duration>,
    /// Setting this ends the test's processes and removes the scratch copy.
    pub cancel: Arc<AtomicBool>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum Mode {
    /// Checks the request and runs nothing.
    #[default]
    DryRun,
    /// Runs the test on this machine, with your rights.
    TrustedLocal,
    /// Runs the test under bubblewrap, with no network and no home folder.
    Sandbox,
}

fn default_if_null<'de, D: serde::Deserializer<'de>>(
    field: D,
) -> Result<ExpectedObservation, D::Error> {
    Option::deserialize(field).map(Option::unwrap_or_default)
}
