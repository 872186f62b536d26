//! Checks a claim about behaviour by running a test. Nothing else here runs a project's code.
//!
//! [`verify`] is all of `nowreck verify`: an [`Input`] says what to check, a [`Policy`] what may
//! run, and the [`Report`] what was seen.
//!
//! ```
//! use nowreck::behaviour::{Input, Policy, Verdict, verify};
//!
//! let repo = tempfile::tempdir()?;
//! std::fs::write(repo.path().join("test_add.py"), "def test_add():\n    1 + 'a'\n")?;
//!
//! let mut input = Input::new(repo.path(), "test_add.py", "adding a string raises a TypeError");
//! input.hypothesis.expected_observation.match_patterns.push("TypeError".into());
//!
//! // The default policy is a dry run. With `Mode::TrustedLocal` or `Mode::Sandbox`, pytest runs
//! // and the verdict is `Supported`.
//! let report = verify(&input, &Policy::default())?;
//! assert_eq!(report.verdict, Verdict::Blocked);
//! assert!(report.evidence.is_empty());
//! # anyhow::Ok(())
//! ```

mod bench;
mod input;
mod judge;
mod old_code;
mod patterns;
mod process;
mod proof;
mod report;
mod runners;
mod sandbox;
mod scratch;
mod target;
mod tree;

use std::sync::atomic::Ordering;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};

pub use input::{
    CheckSpec, CheckType, ExpectedObservation, ExpectedOutcome, Hypothesis, Input, Mode, Policy,
};
pub use report::{Evidence, Finding, Report, ResourceUsage, Verdict};

use bench::TestRun;
use judge::{Judgement, Prediction};
use old_code::OldCode;
use proof::Proof;
use runners::Runner;
use target::Target;
use tree::Tree;

/// Runs the input's test, if the policy allows it, and judges the hypothesis by what happened.
///
/// # Errors
///
/// When the request itself is wrong, or the run was cancelled. Whatever else keeps the test from
/// running is a report with the verdict [`Verdict::Blocked`].
pub fn verify(input: &Input, policy: &Policy) -> Result<Report> {
    let started = Instant::now();
    let target = Target::parse(&input.check_spec.target_path)?;
    let runner = Runner::choose(input.check_spec.check_type, &target);
    if let Ok(runner) = runner {
        runner.approve(&input.check_spec.args)?;
    }
    let old_code = match &input.fixed_since {
        Some(revision) => Some(OldCode::at(&input.repo_path, revision, &target)?),
        None => None,
    };

    let mut verification =
        Verification { input, policy, target, fingerprint: String::new(), evidence: Vec::new() };
    let judgement = verification
        .carry_out(runner, old_code.as_ref())
        .unwrap_or_else(|error| Judgement::new(Verdict::Blocked, format!("{error:#}.")));
    ensure!(!policy.cancel.load(Ordering::Relaxed), "interrupted");
    Ok(Report::new(
        &input.hypothesis.id,
        judgement,
        verification.evidence,
        verification.fingerprint,
        started.elapsed(),
    ))
}

/// One request, and what has been gathered for it so far.
struct Verification<'a> {
    input: &'a Input,
    policy: &'a Policy,
    target: Target,
    fingerprint: String,
    evidence: Vec<Evidence>,
}

impl Verification<'_> {
    /// Any error means that the check is blocked.
    fn carry_out(
        &mut self,
        runner: Result<&'static Runner>,
        old_code: Option<&OldCode>,
    ) -> Result<Judgement> {
        let Input { repo_path, .. } = self.input;
        let repo = dunce::canonicalize(repo_path)
            .with_context(|| format!("The repository {} cannot be opened", repo_path.display()))?;
        let named = || self.input.target_files.iter().chain([&self.target.path]);
        named().try_for_each(|path| target::ensure_inside(&repo, path))?;
        let mut tree = Tree::list(old_code.map_or(&repo, |old| &old.root))?;
        tree.include(named().map(|path| repo.join(path)));
        self.fingerprint = tree.fingerprint()?;

        let runner = runner?;
        match self.policy.mode {
            Mode::DryRun => bail!(
                "Nothing was run, as the mode is 'dry_run'. Use --mode trusted_local or --mode sandbox"
            ),
            Mode::TrustedLocal if self.policy.untrusted => {
                bail!("Untrusted code does not run on the bare host. Use --mode sandbox")
            }
            Mode::TrustedLocal | Mode::Sandbox => {}
        }

        let bench = TestRun::new(runner, &tree, &repo, &self.target, self.input, self.policy)?;
        let mut run = |old_code: Option<&OldCode>| {
            let run = bench.run(old_code)?;
            self.evidence.push(Evidence::new(
                &run,
                self.evidence.len() + 1,
                &self.input.check_spec.check_id,
                old_code.map_or(&self.fingerprint, |old| &old.commit),
            ));
            anyhow::Ok(run)
        };
        let prediction = Prediction::of(&self.input.hypothesis);
        let Some(old) = old_code else {
            return Ok(prediction.judge(&run(None)?));
        };
        let proof = Proof { patterns: &prediction.patterns, old, doubts: old.doubts(&tree) };
        let judgement = proof.judge(run)?;
        // Repeats that agree with the first two runs add nothing to them.
        if judgement.verdict == Verdict::Supported {
            self.evidence.truncate(2);
        }
        Ok(judgement)
    }
}
