//! Claims and evidence in, verdicts out.
//!
//! The [`Matcher`] indexes the evidence and pairs what was renamed. Each claim then gets a ruling
//! from the module for its type, and the rulings decide which facts stay unexplained.

mod calls;
mod entry;
mod explain;
mod files;
mod loose;
mod matcher;
mod pairs;
mod renames;
mod report;
mod ruling;
mod subject;
mod survey;
mod symbols;
mod traffic;
mod wording;

pub use loose::{ClaimId, LooseVerdicts};
pub use matcher::Matcher;
pub use report::*;

use crate::claims::{Claim, ClaimType};
use crate::detector::Evidence;
use explain::Explained;
use ruling::Ruling;
use subject::Subject;

/// Judges each claim, and lists the changes that none of them explains.
pub fn verify(claims: &[Claim], evidence: &Evidence, policy: Policy) -> Report {
    let matcher = Matcher::new(evidence, claims);
    let mut explained = Explained::new(&matcher, policy.strict);
    // Sorted, so that a symbol is looked up once and a repeated claim is ruled on once.
    let mut sorted: Vec<_> = claims.iter().enumerate().collect();
    sorted.sort_by_key(|(_, claim)| question(claim));
    let mut results = Vec::with_capacity(claims.len());
    for about_one in sorted.chunk_by(|a, b| question(a.1).0 == question(b.1).0) {
        let mut subject = None;
        for repeats in about_one.chunk_by(|a, b| question(a.1) == question(b.1)) {
            let claim = repeats[0].1;
            let ruling = matcher.rule(claim, &mut subject);
            explained.note(claim, &ruling);
            let judged = |&(at, claim)| (at, ruling.judgement(claim, &matcher));
            results.extend(repeats.iter().map(judged));
        }
    }
    results.sort_unstable_by_key(|(at, _)| *at);
    Report {
        results: results.into_iter().map(|(_, result)| result).collect(),
        policy,
        warnings: evidence.warnings.clone(),
        ..explained.into_report()
    }
}

/// The fields that decide a verdict: whom the claim is about, and what it says.
fn question(claim: &Claim) -> (impl Ord + '_, impl Ord + '_) {
    let (old_name, old_path) = (&claim.old_name, &claim.old_file_path);
    (
        (&claim.file_path, claim.subject(), &claim.parent_class),
        (claim.claim_type, &claim.called_name, old_name, old_path),
    )
}

impl<'e> Matcher<'e> {
    /// The verdict on one claim, whose names the evidence must have been asked for.
    pub fn judge(&self, claim: &Claim) -> ClaimResult {
        self.rule(claim, &mut None).judgement(claim, self)
    }

    /// `subject` keeps the claim's symbol for further claims about it.
    fn rule<'m>(&'m self, claim: &Claim, subject: &mut Option<Subject<'m, 'e>>) -> Ruling {
        self.try_rule(claim, subject).unwrap_or_else(|early| early)
    }

    fn try_rule<'m>(
        &'m self,
        claim: &Claim,
        subject: &mut Option<Subject<'m, 'e>>,
    ) -> Result<Ruling, Ruling> {
        let file = self.locate(&claim.file_path, claim.claim_type)?;
        let Some(name) = claim.subject() else {
            return self.rule_on_file(claim, file);
        };
        if claim.claim_type == ClaimType::RenameSymbol {
            return Ok(self.find_rename(claim)?.ruling(self));
        }
        let subject = match subject {
            Some(subject) => subject,
            None => subject.insert(self.subject(file, name, claim.parent_class.as_deref())?),
        };
        let called = claim.called_name.as_deref().unwrap_or_default();
        let ruling = match claim.claim_type {
            ClaimType::Add(kind) => subject.came_or_went(symbols::CAME, Some(kind)),
            ClaimType::Remove(kind) => subject.came_or_went(symbols::WENT, Some(kind)),
            ClaimType::Changed(kind) => subject.changed(kind),
            ClaimType::CallsFunction => subject.calls(called),
            ClaimType::RemoveCall => subject.no_longer_calls(called),
            _ => subject.unchanged(),
        };
        Ok(ruling.in_files([file]))
    }
}
