//! Verdicts on loose claims: confirmed generously, contradicted narrowly.
//!
//! A loose claim is confirmed if the ordinary verifier confirms a claim that it may mean, and then
//! explains what that claim explains. It is contradicted only by the rules in [`refute`].

mod index;
mod meanings;
mod refute;
mod tests_claim;

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use self::index::Index;
use self::meanings::{as_stated, meanings};
use super::{ClaimResult, Matcher, Policy, Report, Verdict, verify};
use crate::claims::{Action, Claim, ClaimType, LooseClaim, Sentence, Stance, Subject};
use crate::detector::{ChangedLines, Evidence};

/// A claim, by the index of its sentence and its own index there.
pub type ClaimId = (usize, usize);

/// The verdicts on the claims of one text. A claim may have none.
pub struct LooseVerdicts<'a> {
    index: Index<'a>,
    sentences: &'a [Sentence],
    verdicts: BTreeMap<ClaimId, ClaimResult>,
    /// The ordinary claims that confirmed the loose ones.
    grounds: BTreeMap<ClaimId, Vec<Claim>>,
}

impl<'a> LooseVerdicts<'a> {
    /// Confirms what the evidence bears out, which was gathered for [`crate::claims::loose_request`].
    pub fn confirm(sentences: &'a [Sentence], evidence: &'a Evidence) -> Self {
        let index = Index::new(evidence);
        let meant: Vec<_> =
            claims_of(sentences).map(|(id, claim)| (id, claim, meanings(claim, &index))).collect();
        let all = meant.iter().flat_map(|(_, _, meant)| meant);
        let renames: Vec<_> = all.filter(|claim| claim.claim_type.is_rename()).cloned().collect();
        let matcher = Matcher::new(evidence, &renames);
        let (mut verdicts, mut grounds) = (BTreeMap::new(), BTreeMap::new());
        for (id, claim, meant) in meant {
            let judged = meant.iter().map(|claim| matcher.judge(claim));
            let confirmed: Vec<_> = judged.filter(|it| it.verdict == Verdict::Confirmed).collect();
            let verdict = match claim.subject {
                Subject::Tests => index.added_tests.as_ref().map(|tests| tests.verdict.clone()),
                _ => confirmed.first().cloned(),
            };
            if let Some(verdict) = verdict {
                verdicts.insert(id, verdict);
                grounds.insert(id, confirmed.into_iter().map(|it| it.claim).collect());
            }
        }
        Self { index, sentences, verdicts, grounds }
    }

    /// The unconfirmed claims that are made at least as plainly as `least`.
    pub fn suspects(&self, least: Stance) -> Vec<ClaimId> {
        let is_suspect = |(id, claim): &(ClaimId, &LooseClaim)| {
            claim.stance >= least.max(Stance::Imperative) && !self.verdicts.contains_key(id)
        };
        claims_of(self.sentences).filter(is_suspect).map(|(id, _)| id).collect()
    }

    /// Those of `suspects` that the states prove false, each with its verdict.
    pub fn refute(
        &self,
        suspects: &[ClaimId],
        lines: &ChangedLines,
    ) -> BTreeMap<ClaimId, ClaimResult> {
        let refuter = refute::Refuter::new(&self.index, lines);
        let refuted = suspects.iter().filter_map(|&(sentence, claim)| {
            let said = &self.sentences[sentence];
            Some(((sentence, claim), refuter.refute(&said.claims[claim], said)?))
        });
        refuted.collect()
    }

    pub fn accuse(&mut self, refuted: BTreeMap<ClaimId, ClaimResult>) {
        self.verdicts.extend(refuted);
    }

    /// Makes each claim that has no verdict UNVERIFIABLE.
    pub fn doubt_the_rest(&mut self) {
        for (id, claim) in claims_of(self.sentences) {
            let reason = "the change neither shows this nor rules it out";
            let doubt = || ClaimResult::new(as_stated(claim), Verdict::Unverifiable, reason);
            self.verdicts.entry(id).or_insert_with(doubt);
        }
    }

    pub fn into_report(mut self, policy: Policy) -> Report {
        self.drop_restated_places();
        let mut grounds: Vec<_> = self.grounds.into_values().flatten().collect();
        if claims_of(self.sentences).any(|(_, claim)| claim.subject == Subject::Tests) {
            grounds.extend(self.index.added_tests.into_iter().flat_map(|tests| tests.claims));
        }
        let judged: FxHashSet<_> = self.verdicts.keys().map(|&(sentence, _)| sentence).collect();
        let mut seen = FxHashSet::default();
        let verdicts = self.verdicts.into_iter();
        let distinct = verdicts.filter(|((sentence, _), it)| {
            it.verdict == Verdict::Unverifiable || seen.insert((*sentence, it.reason.clone()))
        });
        let quoting = distinct.map(|((sentence, _), verdict)| ClaimResult {
            sentence: Some(self.sentences[sentence].text.clone()),
            ..verdict
        });
        Report {
            results: quoting.collect(),
            sentences_left_alone: Some(self.sentences.len() - judged.len()),
            ..verify(&grounds, self.index.evidence, policy)
        }
    }

    /// "Added `f()` to `app.py`" is one claim. Its file counts only where `f` has no verdict.
    fn drop_restated_places(&mut self) {
        let claim = |&(sentence, claim): &ClaimId| &self.sentences[sentence].claims[claim];
        let of_symbols = self.verdicts.iter().filter(|(_, it)| it.claim.subject().is_some());
        let covered: FxHashSet<_> =
            of_symbols.map(|(id, it)| (id.0, it.claim.file_path.clone())).collect();
        self.verdicts.retain(|id, verdict| {
            claim(id).action != Action::Touch
                || verdict.claim.claim_type != ClaimType::FileModified
                || !covered.contains(&(id.0, verdict.claim.file_path.clone()))
        });
        self.grounds.retain(|id, _| self.verdicts.contains_key(id));
    }
}

fn claims_of(sentences: &[Sentence]) -> impl Iterator<Item = (ClaimId, &LooseClaim)> {
    sentences.iter().enumerate().flat_map(|(sentence, said)| {
        let claims = said.claims.iter().enumerate();
        claims.map(move |(at, claim)| ((sentence, at), claim))
    })
}
