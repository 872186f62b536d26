//! The work that was there before a turn. Agents sum it up, and that is no lie.

use std::collections::BTreeSet;

use anyhow::Result;

use super::turn::{Turn, WatchedTree};
use crate::check::{Check, check};
use crate::claims::{ClaimId, Claims, Softener, Stance};
use crate::mentions::Mentions;
use crate::states::{Snapshot, States, WorkingTree};
use crate::verifier::{Report, Verdict};

/// How many commits count as the last ones.
const LAST_COMMITS: usize = 5;

/// A question to one comparison. The first yes ends the search.
pub type Question<'a> = &'a mut dyn FnMut(&dyn States) -> Result<bool>;

impl Turn<'_> {
    /// Asks of the conversation, the uncommitted files, the last commits, the branch and the other
    /// worktrees, in that order. Work in a submodule is not seen, and counts as a yes.
    pub fn any_earlier_work(&self, ask: Question) -> Result<bool> {
        for place in self.places {
            if any_recent_work(place, ask)? || any_commits(&place.tree, LAST_COMMITS, ask)? {
                return Ok(true);
            }
            for sibling in place.tree.siblings()? {
                if ask(&sibling.at_head()?.compare(&sibling)?)? || any_commits(&sibling, 0, ask)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Whether the message tells of earlier work. The words of a few commits would fit any message,
    /// so those must confirm a claim.
    pub fn is_recap(&self) -> Result<bool> {
        let mut claims = self.sentences.iter().flat_map(|it| &it.claims).peekable();
        let (has_claims, sightings) = (claims.peek().is_some(), self.log.recall(0));
        if claims.any(|claim| sightings.is_settled(claim)) {
            return Ok(true);
        }
        let reports = self.sentences.iter().filter(|it| it.reports_work || it.says_done);
        let said = Mentions::of(&Vec::from_iter(reports.map(|it| &*it.text)).join("\n"));
        for place in self.places {
            if any_recent_work(place, &mut |states| said.describe(states))? {
                return Ok(true);
            }
        }
        let confirms = |report: Report| report.count(Verdict::Confirmed) > 0;
        Ok(has_claims && self.any_earlier_work(&mut |it| Ok(confirms(self.verdicts_on(it)?)))?)
    }

    /// Those claims of an addition whose subject is there, however old it is. This reads every file.
    pub fn existing(&self, additions: &BTreeSet<ClaimId>) -> Result<Vec<ClaimId>> {
        // The claims are made tentative, since refuting a plain one would diff the whole tree.
        let mut sentences = self.sentences.to_vec();
        for claim in sentences.iter_mut().flat_map(|sentence| &mut sentence.claims) {
            claim.stance = Stance::Tentative(Softener::Settled);
        }
        let (nothing, mut found) = (Snapshot::of_commit(None), Vec::new());
        for place in self.places.iter().filter(|_| !additions.is_empty()) {
            let (everything, claims) = (nothing.compare(&place.tree)?, Claims::Prose(&sentences));
            let report =
                check(Check { claims, lists_unexplained: false, ..self.check(&everything) })?;
            let confirmed = report.with_verdict(Verdict::Confirmed).filter_map(|it| it.id);
            found.extend(confirmed.filter(|id| additions.contains(id)));
        }
        Ok(found)
    }

    /// Parses only the files that a claim may be about.
    pub fn verdicts_on(&self, states: &dyn States) -> Result<Report> {
        check(Check { lists_unexplained: false, ..self.check(states) })
    }
}

/// Asks of the conversation, and of the uncommitted files.
fn any_recent_work(WatchedTree { tree, start, .. }: &WatchedTree, ask: Question) -> Result<bool> {
    let conversation = start.compare(tree)?;
    Ok(ask(&conversation)?
        || conversation.has_work_in_submodules(tree)?
        || ask(&tree.at_head()?.compare(tree)?)?)
}

/// Compares commits alone, so that the working tree is not walked again.
fn any_commits(tree: &WorkingTree, last_commits: usize, ask: Question) -> Result<bool> {
    let head = tree.at_head()?;
    for earlier in tree.earlier_states(last_commits)? {
        if ask(&earlier.compare_with(&head, tree)?)? {
            return Ok(true);
        }
    }
    Ok(false)
}
