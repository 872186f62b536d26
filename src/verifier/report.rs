//! The outcome of a run, which every report format shows.

use super::reason::Reason;
use crate::claims::{ClaimId, ClaimRecord, Softener};
use crate::data::DataChange;
use crate::detector::overview::Overview;
use crate::detector::warnings::Warning;
use crate::detector::{Evidence, Fact, Position, Unread};
use crate::states::Status;

#[derive(Clone, Debug, Default)]
pub struct Report {
    /// One for each claim, in the order of the claims.
    pub results: Vec<ClaimResult>,
    /// Disclosed or not.
    pub warnings: Vec<Warning>,
    /// In the order of NoWreck 0.17: by type of fact, then path and name.
    pub unexplained: Vec<Unexplained>,
    pub not_analysed: Vec<NotAnalysed>,
    /// Where files gained a syntax error.
    pub syntax_errors: Vec<Position>,
    /// For prose, how many sentences got no verdict.
    pub sentences_left_alone: Option<usize>,
    /// The claims in prose that nothing confirms, and whose wording kept them from being tested further.
    pub softened: Vec<Softened>,
    /// For Prompt Mode, the model's patch.
    pub patch: Option<PatchOutcome>,
    pub policy: Policy,
    /// The paths that confirmed claims say were changed.
    pub claimed_files: Vec<String>,
    /// All files and facts of the change. Empty for a range of commits.
    pub evidence: Evidence,
    /// The change as the digest shows it. Only text and Markdown need it.
    pub overview: Option<Overview>,
}

impl Report {
    /// Leaves only what is said of the claims, and the warnings.
    pub fn forget_unclaimed(&mut self) {
        (self.unexplained, self.not_analysed, self.syntax_errors) = Default::default();
    }

    pub fn with_verdict(&self, verdict: Verdict) -> impl Iterator<Item = &ClaimResult> {
        self.results.iter().filter(move |result| result.verdict == verdict)
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.with_verdict(verdict).count()
    }

    /// The warnings that no claim or sentence discloses.
    pub fn undisclosed(&self) -> impl Iterator<Item = &Warning> {
        self.warnings.iter().filter(|warning| !warning.disclosed)
    }

    pub fn fails_on_a_warning(&self) -> bool {
        self.policy.fail_on_warning && self.undisclosed().next().is_some()
    }

    pub fn patch_failure(&self) -> Option<&str> {
        self.patch.as_ref()?.why_not_applied()
    }

    /// Whether the run exits with 0.
    pub fn passed(&self) -> bool {
        let verdicts_pass = !self.results.iter().any(|result| self.policy.fails_on(result.verdict));
        let changes_pass = !self.policy.fail_on_unexplained
            || (self.unexplained.is_empty()
                && !self.not_analysed.iter().any(|file| file.needs_claim));
        verdicts_pass
            && changes_pass
            && !self.fails_on_a_warning()
            && self.patch_failure().is_none()
    }
}

/// What fails a run.
#[derive(Clone, Copy, Debug)]
pub struct Policy {
    pub fail_on_contradicted: bool,
    pub fail_on_unverifiable: bool,
    pub fail_on_unexplained: bool,
    /// A disclosed warning fails nothing.
    pub fail_on_warning: bool,
    /// Every fact, and every file that was not analysed, needs a claim of its own.
    pub strict: bool,
}

impl Policy {
    pub fn fails_on(self, verdict: Verdict) -> bool {
        match verdict {
            Verdict::Confirmed => false,
            Verdict::Contradicted => self.fail_on_contradicted,
            Verdict::Unverifiable => self.fail_on_unverifiable,
        }
    }
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            fail_on_contradicted: true,
            fail_on_unverifiable: true,
            fail_on_unexplained: true,
            fail_on_warning: false,
            strict: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantNames)]
#[strum(serialize_all = "UPPERCASE")]
pub enum Verdict {
    Confirmed,
    Contradicted,
    Unverifiable,
}

/// The verdict on one claim.
#[derive(Clone, Debug)]
pub struct ClaimResult {
    /// For prose, the exact claim that the sentence was taken to make.
    pub claim: ClaimRecord,
    pub verdict: Verdict,
    /// The fact that confirms the claim, or its opposite.
    pub matched: Option<Fact>,
    pub reason: Reason,
    /// The place that the reason points to.
    pub position: Option<Position>,
    /// The sentence that a claim from prose was read from.
    pub sentence: Option<String>,
    pub id: Option<ClaimId>,
    /// With `--commit-messages`, the commit whose message holds the sentence.
    pub commit: Option<String>,
}

impl ClaimResult {
    /// A verdict that rests on no fact and points to no place.
    pub fn new(claim: ClaimRecord, verdict: Verdict, reason: impl Into<Reason>) -> Self {
        Self {
            claim,
            verdict,
            matched: None,
            reason: reason.into(),
            position: None,
            sentence: None,
            id: None,
            commit: None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Softened {
    pub claim: ClaimRecord,
    pub sentence: String,
    pub why: Softener,
}

/// A fact that no claim accounts for.
#[derive(Clone, Debug)]
pub struct Unexplained {
    pub fact: Fact,
    /// A line to point to, also for the facts that have no `line_number`.
    pub line: u32,
    /// The outermost unexplained symbol or file that holds it, as an index into the same list.
    pub inside: Option<usize>,
}

/// A changed file whose content was not parsed.
#[derive(Clone, Debug)]
pub struct NotAnalysed {
    pub file_path: String,
    pub status: Status,
    pub reason: Unread,
    /// The keys and dependencies that differ, if it is a data file that could be read.
    pub data: Option<DataChange>,
    /// With `--strict`, no confirmed claim names it.
    pub needs_claim: bool,
}

#[derive(Clone, Debug, Default)]
pub struct PatchOutcome {
    pub text: String,
    pub files: Vec<String>,
    /// Why the patch is empty or does not apply.
    pub failure: Option<String>,
    /// Why `--apply` did not write a patch that had passed.
    pub refusal: Option<String>,
}

impl PatchOutcome {
    pub fn why_not_applied(&self) -> Option<&str> {
        self.failure.as_deref().or(self.refusal.as_deref())
    }
}
