//! Claims and evidence in, verdicts out.
//!
//! ```text
//! prose::meanings ──► resolve ──► rules ──► prose::refute ──► explain
//! (exact claims)      (symbols)   (rulings)  (second round)    (what is left)
//! ```
//!
//! A claim from JSON gets whatever its rule says. One from prose is confirmed if a rule confirms an
//! exact claim that it may mean, and contradicted only by the narrow rules of `prose::refute`.

mod disclosure;
mod explain;
mod judged;
mod prose;
mod reason;
mod report;
mod resolve;
mod rules;
mod ruling;

use std::collections::{BTreeMap, BTreeSet};

pub use self::disclosure::disclose;
pub use self::reason::*;
pub use self::report::*;
pub use crate::detector::Position;

use self::judged::Judged;
use self::ruling::Ruling;
use crate::claims::{ClaimId, ClaimRecord, Claims, Origin, Says, Stance};
use crate::detector::index::ChangeIndex;
use crate::detector::{ChangedLines, Evidence, Manifests, NameUses};
use crate::runs::SeenRun;
use crate::scanner::Names;

/// The verdicts on all that was said about one change. A claim from prose may have none.
pub struct Verdicts<'a> {
    index: ChangeIndex<'a>,
    claims: Claims<'a>,
    judged: Vec<Judged<'a>>,
    rulings: BTreeMap<Says, Ruling>,
}

impl<'a> Verdicts<'a> {
    /// The evidence must have been gathered for [`crate::claims::request`] of the same claims.
    pub fn new(claims: Claims<'a>, evidence: &'a Evidence) -> Self {
        let index = ChangeIndex::new(evidence);
        let mut judged = Vec::from_iter(claims.iter().map(|(id, claim)| {
            let grounds = match claim.origin {
                Origin::Json(_) => vec![claim.says.clone()],
                Origin::Prose | Origin::Model => prose::meanings(&claim.says, index.bare_names()),
            };
            Judged { claim, id, grounds, result: None, doubts: Vec::new() }
        }));
        let mut asked = BTreeSet::from_iter(judged.iter().flat_map(|it| it.grounds.clone()));
        if asked.contains(&Says::TestsAdded) {
            asked.extend(rules::tests::claims(evidence));
        }
        let index = rules::pair_renames(index, &asked);
        let rulings = rules::rule_on(&index, asked);
        for Judged { claim, grounds, result, .. } in &mut judged {
            *result = match &claim.origin {
                Origin::Json(_) => Some(rulings[&claim.says].result(claim.record(), &index)),
                Origin::Prose | Origin::Model => {
                    grounds.retain(|says| rulings[says].verdict == Verdict::Confirmed);
                    grounds
                        .first()
                        .map(|says| rulings[says].result(ClaimRecord::from(says), &index))
                }
            };
        }
        Self { index, claims, judged, rulings }
    }

    /// Judges the claims that a check passed.
    pub fn compare_with_runs(&mut self, runs: &[SeenRun]) {
        for Judged { claim, result, .. } in &mut self.judged {
            if let Says::CheckPassed(check) = &claim.says {
                let ruling = rules::runs::as_stated(check, claim.stance, runs);
                *result = ruling.map(|it| it.result(claim.record(), &self.index));
            }
        }
    }

    /// Whether [`Self::refute`] has anything to do, so that the changed lines are worth reading.
    pub fn needs_lines(&self, accuses_from: Stance) -> bool {
        self.judged.iter().any(|it| it.is_refutable(accuses_from))
    }

    /// Contradicts the false claims in prose that are made at least as plainly as `accuses_from`.
    pub fn refute(&mut self, accuses_from: Stance, lines: &ChangedLines) {
        let sentences = self.claims.sentences().unwrap_or_default();
        let refuter = prose::Refuter::new(&self.index, &self.rulings, lines);
        for suspect in self.judged.iter_mut().filter(|it| it.is_refutable(accuses_from)) {
            suspect.result = suspect
                .id
                .and_then(|id| refuter.refute(&suspect.claim.says, &sentences[id.sentence]));
        }
    }

    /// Whether [`Self::refute_entries`] has anything to do, so that the manifests are worth reading.
    pub fn needs_manifests(&self, accuses_from: Stance) -> bool {
        let mut suspects = self.judged.iter().filter(|it| it.is_refutable(accuses_from));
        suspects.any(|it| matches!(it.claim.says, Says::Entry(_)))
    }

    /// As [`Self::refute`], for the claims about dependencies and keys.
    pub fn refute_entries(
        &mut self,
        accuses_from: Stance,
        lines: &ChangedLines,
        manifests: &Manifests,
    ) {
        let refuter = prose::EntryRefuter { names: self.index.bare_names(), lines, manifests };
        for suspect in self.judged.iter_mut().filter(|it| it.is_refutable(accuses_from)) {
            if let Says::Entry(entry) = &suspect.claim.says {
                suspect.result =
                    refuter.rule(entry).map(|it| it.result(suspect.claim.record(), &self.index));
            }
        }
    }

    /// The contradicted claims in prose.
    pub fn accused(&self) -> BTreeSet<ClaimId> {
        self.judged
            .iter()
            .filter(|it| it.has(Verdict::Contradicted))
            .filter_map(|it| it.id)
            .collect()
    }

    pub fn withdraw(&mut self, accusations: &BTreeSet<ClaimId>) {
        let withdrawn =
            self.judged.iter_mut().filter(|it| it.id.is_some_and(|id| accusations.contains(&id)));
        withdrawn.for_each(|it| it.result = None);
    }

    /// The names that [`Self::doubt_parts`] needs looked for in the changed files.
    pub fn open_names(&self) -> Names {
        let sentences = self.claims.sentences().unwrap_or_default();
        let mut names = Names::new();
        for judged in self.judged.chunk_by(Judged::shares_sentence) {
            let parts = judged[0]
                .sentence_index()
                .into_iter()
                .flat_map(|at| prose::open_parts(&sentences[at], judged));
            names.extend(
                parts.filter_map(|part| prose::searched_name(part, judged)).map(str::to_owned),
            );
        }
        names
    }

    /// Takes the tick from each sentence that is only partly borne out.
    pub fn doubt_parts(&mut self, uses: &NameUses) {
        let Some(sentences) = self.claims.sentences() else { return };
        let judge = prose::PartJudge {
            evidence: self.index.evidence,
            names: self.index.bare_names(),
            uses,
        };
        for judged in self.judged.chunk_by_mut(Judged::shares_sentence) {
            if let Some(at) = judged[0].sentence_index() {
                prose::doubt_parts(&sentences[at], judged, &judge);
            }
        }
    }

    /// The report, but for its evidence.
    pub fn into_report(mut self, policy: Policy) -> Report {
        let sentences = self.claims.sentences();
        let sentences_left_alone = sentences.map(|it| prose::finish(it, &mut self.judged));
        let softened = prose::softened(sentences.unwrap_or_default(), &self.judged);
        let of_tests = self
            .rulings
            .contains_key(&Says::TestsAdded)
            .then(|| rules::tests::claims(self.index.evidence));
        let grounds =
            self.judged.iter().flat_map(|it| &it.grounds).chain(of_tests.iter().flatten());
        let rulings =
            BTreeSet::from_iter(grounds).into_iter().map(|says| (says, &self.rulings[says]));
        let explained = explain::report(&self.index, rulings, policy);
        let results =
            self.judged.into_iter().flat_map(|it| it.result.into_iter().chain(it.doubts)).collect();
        let mut warnings = self.index.evidence.warnings.clone();
        disclosure::disclose(&mut warnings, self.claims);
        Report { results, sentences_left_alone, softened, warnings, ..explained }
    }
}
