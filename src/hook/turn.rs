//! The verdicts on one closing message.

use std::borrow::Borrow;
use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::Result;

use super::unmentioned::Changes;
use crate::check::{Check, check};
use crate::claims::{Claims, Sentence, Stance};
use crate::reporter::wording::counted;
use crate::states::{Snapshot, States, WorkingTree};

use crate::verifier::{ClaimResult, Policy, Report, Verdict};

/// How many unmentioned changes the user's line names.
const MOST_NAMED: usize = 5;

/// A working tree, as it was when the conversation and the turn began.
pub struct Place<'a> {
    pub tree: WorkingTree,
    pub start: &'a Snapshot,
    pub baseline: &'a Snapshot,
}

#[derive(Default)]
pub struct Turn {
    /// What is false in every working tree, both for this turn and since the conversation began.
    pub contradicted: Vec<ClaimResult>,
    confirmed: Vec<ClaimResult>,
    changes: Changes,
}

impl Turn {
    /// Nothing is contradicted unless `places` hold all of the turn's work, as `sees_all` says.
    pub fn check(
        places: &[Place],
        copies: &Path,
        sentences: &[Sentence],
        sees_all: bool,
    ) -> Result<Self> {
        let check = |states: &dyn States, lists_unexplained| {
            let usual = Check::new(states, Claims::Prose(sentences), Policy::default());
            check(Check { accuses_from: Stance::Reported, lists_unexplained, ..usual })
        };
        let refuted_in = |report: Report| {
            BTreeMap::from_iter(
                report.with_verdict(Verdict::Contradicted).map(|it| (it.id, it.clone())),
            )
        };
        let mut turn = Self::default();
        let mut checks = Vec::new();
        for place in places {
            let this_turn = place.baseline.compare(&place.tree, copies)?;
            let checked = check(&this_turn, true)?;
            turn.note(&checked);
            checks.push(refuted_in(checked));
        }
        let mut refuted = checks.pop().filter(|_| sees_all).unwrap_or_default();
        refuted.retain(|claim, _| checks.iter().all(|other| other.contains_key(claim)));
        for place in places {
            if refuted.is_empty() {
                break;
            }
            let since_start = place.start.compare(&place.tree, copies)?;
            let also = refuted_in(check(&since_start, false)?);
            refuted.retain(|claim, _| also.contains_key(claim));
            if !refuted.is_empty() && since_start.has_work_in_submodules()? {
                refuted.clear();
            }
        }
        turn.contradicted = distinct(refuted.into_values());
        Ok(turn)
    }

    fn note(&mut self, report: &Report) {
        let confirmed = report.with_verdict(Verdict::Confirmed);
        self.confirmed.extend(confirmed.cloned());
        self.changes.add(report, &report.evidence);
    }

    pub fn bears_out(&self, sentence: &Sentence) -> bool {
        let quotes = |result: &ClaimResult| result.sentence.as_ref() == Some(&sentence.text);
        self.confirmed.iter().any(quotes) && !self.contradicted.iter().any(quotes)
    }

    /// What the user is told, if there is anything to tell.
    pub fn line(&self, message: &str) -> Option<String> {
        let mut parts = Vec::new();
        if let Some(first) = self.contradicted.first() {
            let claims = counted(self.contradicted.len(), "claim");
            parts.push(format!("{claims} contradicted ({:.200})", first.reason));
        }
        if !self.confirmed.is_empty() {
            parts.push(format!("{} confirmed", counted(distinct(&self.confirmed).len(), "claim")));
        }
        let mut unmentioned = self.changes.not_in(message);
        let more = unmentioned.len().saturating_sub(MOST_NAMED);
        unmentioned.truncate(MOST_NAMED);
        unmentioned.extend((more > 0).then(|| format!("and {more} more")));
        if !unmentioned.is_empty() {
            parts.push(format!("not mentioned: {}", unmentioned.join(", ")));
        }
        (!parts.is_empty()).then(|| parts.join("; "))
    }
}

/// A claim that is made twice counts once.
fn distinct<T: Borrow<ClaimResult>>(results: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::new();
    let is_new = |result: &T| seen.insert(result.borrow().reason.clone());
    results.into_iter().filter(is_new).collect()
}
