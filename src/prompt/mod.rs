//! Prompt Mode: a model writes a patch and claims, and the claims are checked against the patch.

mod context;
mod description;
mod file_text;
mod forms;
mod masks;
mod outline;
mod patch;
mod query;
mod reply;
mod survey;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context as _, Result, bail};
use serde_json::Value;

pub use context::Context;
pub use description::claims_in;
pub use patch::Patch;

use crate::claims::{self, ClaimType, Claims};
use crate::config::Settings;
use crate::states::States;
use crate::verifier::{Cause, ClaimResult, PatchOutcome, Policy, Report, Verdict};
use patch::Overlay;

/// A model's answer, and the verdict on it.
pub struct Proposal {
    pub report: Report,
    /// `None` if the patch is empty or does not apply.
    pub patch: Option<Patch>,
    /// The files of which the model saw every line.
    seen_whole: BTreeSet<String>,
}

/// Asks for a change, and checks it in memory. `project` has the folder `root` on both sides.
pub fn propose(
    root: &Path,
    project: &dyn States,
    context: Context,
    settings: &Settings,
    policy: Policy,
) -> Result<Proposal> {
    let read = |answer: &Value| {
        let claims = claims::from_json(answer)?;
        let written = match &answer["patch"] {
            Value::Null => "",
            patch => {
                patch.as_str().context(r#""patch" must be a string that holds a unified diff"#)?
            }
        };
        let patch = Patch::apply(root, &context.seen, &context.masks.restore(written));
        if patch.is_ok() {
            // A claimed path outside the root is the reply's fault, so the model may mend it.
            claims::request(Claims::Listed(&claims), &project.roots())?;
        }
        Ok((claims, patch, written.to_owned()))
    };
    let (claims, patch, written) =
        reply::ask(root, settings, &forms::change(), context.message, read)?;
    let report = match &patch {
        Ok(patch) => {
            let outcome = PatchOutcome {
                text: patch.to_text(),
                files: patch.paths().cloned().collect(),
                ..Default::default()
            };
            let patched = Overlay { untouched: project, patch };
            let mut report = crate::fix(&patched, &claims, policy)?;
            crate::check::add_overview(&mut report, &patched, "")?;
            Report { patch: Some(outcome), ..report }
        }
        Err(error) => {
            let failure = format!("{error:#}");
            let results = claims
                .iter()
                .map(|claim| {
                    ClaimResult::new(
                        claim.record(),
                        Verdict::Unverifiable,
                        Cause::PatchFailed(failure.clone()),
                    )
                })
                .collect();
            let outcome =
                PatchOutcome { text: written, failure: Some(failure), ..Default::default() };
            Report { results, patch: Some(outcome), policy, ..Report::default() }
        }
    };
    Ok(Proposal { report, patch: patch.ok(), seen_whole: context.seen_whole })
}

impl Proposal {
    /// Writes the patch, if the run passed and a confirmed claim names every patched file.
    pub fn apply(&self, root: &Path) -> Result<()> {
        let patch =
            self.patch.as_ref().filter(|_| self.report.passed()).context("the run failed")?;
        let named = self.claimed_paths(&root.canonicalize()?);
        if let Some(path) = patch.paths().find(|path| !named.contains(*path)) {
            bail!("no confirmed claim names {path}");
        }
        for file in &self.report.evidence.files {
            if let Some(line) = file.comparison.syntax_error {
                bail!("it leaves a new syntax error at {}:{line}", file.path);
            }
        }
        patch.ensure_harmless(&self.seen_whole)?;
        patch.write()
    }

    fn claimed_paths(&self, root: &Path) -> BTreeSet<String> {
        let confirmed = (self.report.results.iter()).filter(|result| {
            result.verdict == Verdict::Confirmed && result.claim.claim_type != ClaimType::Unchanged
        });
        let paths = confirmed.flat_map(|ClaimResult { claim, position, .. }| {
            let old_path = claim.old_file_path.as_ref().filter(|_| claim.claim_type.is_rename());
            // A claim may give only the end of a path. The position has all of it.
            [Some(&claim.file_path), old_path, position.as_ref().map(|position| &position.path)]
        });
        paths.flatten().filter_map(|path| claims::plain_path(path, &[root])).collect()
    }
}
