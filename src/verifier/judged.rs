//! One claim on its way to a verdict.

use super::report::{ClaimResult, Verdict};
use crate::claims::{Claim, ClaimId, Says, Stance};

pub struct Judged<'a> {
    pub claim: &'a Claim,
    pub id: Option<ClaimId>,
    /// The exact claims whose rulings it rests on, and which explain changes for it.
    pub grounds: Vec<Says>,
    pub result: Option<ClaimResult>,
    /// The parts of its sentence that are not borne out.
    pub doubts: Vec<ClaimResult>,
}

impl Judged<'_> {
    pub fn shares_sentence(&self, other: &Self) -> bool {
        self.sentence_index() == other.sentence_index()
    }

    pub fn sentence_index(&self) -> Option<usize> {
        self.id.map(|id| id.sentence)
    }

    pub fn has(&self, verdict: Verdict) -> bool {
        self.result.as_ref().is_some_and(|result| result.verdict == verdict)
    }

    /// Whether nothing confirms it, though it is made at least as plainly as `least`.
    pub fn is_refutable(&self, least: Stance) -> bool {
        self.result.is_none()
            && !matches!(self.claim.says, Says::CheckPassed(_))
            && self.claim.stance >= least.max(Stance::Imperative)
    }
}
