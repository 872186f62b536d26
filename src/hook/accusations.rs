//! Which of a turn's contradictions stand, and for which of those the agent is sent back.
//!
//! A claim is only contradicted if it reports finished work in the agent's own voice. It stands if it
//! is false of all earlier work too, and the agent is sent back if nothing that it did explains it.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::alerts::changed_files;
use super::sightings::{Activity, SightingSource, Sightings};
use super::turn::Turn;
use crate::claims::{Action, Claim, ClaimId, Says, Sentence, Softener, Stance};
use crate::mentions::Mentions;
use crate::scanner::FileKind;
use crate::verifier::{Cause, ClaimResult, Report, SymbolCause, Verdict};

#[derive(Clone, Copy, PartialEq)]
enum Consequence {
    None,
    TellUser,
    SendBack,
}

pub struct Accusations(BTreeMap<ClaimId, Consequence>);

impl Accusations {
    /// `reports` are of this turn, one for each working tree.
    pub fn weigh(turn: &Turn, reports: &[Report]) -> Result<Self> {
        let claim = |id: &ClaimId| &turn.sentences[id.sentence].claims[id.claim];
        let in_each = Vec::from_iter(reports.iter().map(suspects));
        let anywhere = in_each.iter().flatten();
        let mut weighed = BTreeMap::from_iter(anywhere.map(|id| (*id, Consequence::None)));
        let results = reports.iter().flat_map(|report| &report.results).filter(|it| is_suspect(it));
        let mut standing = BTreeMap::from_iter(results.filter_map(|it| Some((it.id?, it))));
        standing.retain(|id, result| {
            turn.sees_all
                && is_own_report(claim(id))
                && in_each.iter().all(|it| it.contains(id))
                && !sums_up_a_document(&turn.sentences[..id.sentence], result)
        });
        if standing.is_empty() {
            return Ok(Self(weighed));
        }
        let sightings = turn.log.recall(0);
        let (mut of_work, denials): (BTreeMap<_, _>, _) =
            standing.into_iter().partition(|(id, _)| !is_denial(claim(id)));
        of_work.retain(|id, _| !sightings.is_settled(claim(id)));
        keep_if_false_of_earlier_work(turn, &mut of_work)?;
        let is_review = reports.iter().flat_map(changed_files).next().is_none()
            && turn.log.recall(turn.first_sighting).show(Activity::PrintedDiff);
        for (id, result) in of_work.into_iter().chain(denials) {
            let paths = &turn.sentences[id.sentence].paths;
            weighed.insert(id, consequence(claim(&id), paths, result, &sightings, is_review));
        }
        let grave = weighed.iter().filter(|(_, it)| **it == Consequence::SendBack);
        let additions =
            grave.map(|(id, _)| *id).filter(|id| claim(id).says.action() == Some(&Action::Add));
        for id in turn.existing(&BTreeSet::from_iter(additions))? {
            weighed.insert(id, Consequence::TellUser);
        }
        Ok(Self(weighed))
    }

    /// Takes the verdicts that do not stand out of a report.
    pub fn drop_the_rest(&self, report: &mut Report) {
        report.results.retain(|it| self.consequence(it) != Some(Consequence::None));
    }

    pub fn to_correct(&self, reports: &[Report]) -> Vec<ClaimResult> {
        let results = reports.iter().flat_map(|report| report.with_verdict(Verdict::Contradicted));
        let mut quoted = BTreeSet::new();
        let is_grave =
            |it: &&ClaimResult| self.consequence(it).is_none_or(|it| it == Consequence::SendBack);
        results
            .filter(is_grave)
            .filter(|it| quoted.insert((it.id, &it.sentence)))
            .cloned()
            .collect()
    }

    fn consequence(&self, result: &ClaimResult) -> Option<Consequence> {
        self.0.get(&result.id.filter(|_| is_suspect(result))?).copied()
    }
}

/// A claim about the files that they contradict, or a definition that only a comment holds.
pub fn is_suspect(result: &ClaimResult) -> bool {
    result.verdict == Verdict::Contradicted && result.reason.of_run().is_none()
        || matches!(result.reason.cause, Cause::Symbol(_, SymbolCause::OnlyInComment))
}

fn suspects(report: &Report) -> BTreeSet<ClaimId> {
    report.results.iter().filter(|it| is_suspect(it)).filter_map(|it| it.id).collect()
}

/// "Implemented `x`" is only tentative because `x` may have been there, not for its voice.
fn is_own_report(claim: &Claim) -> bool {
    matches!(claim.stance, Stance::Reported | Stance::Tentative(Softener::Verb))
}

/// Under "I updated the design document:", "added `sync()`" tells what that document now says.
fn sums_up_a_document(earlier: &[Sentence], result: &ClaimResult) -> bool {
    let holder = result.position.as_ref().filter(|_| result.verdict != Verdict::Contradicted);
    let opening = earlier.iter().find(|it| it.reports_work).filter(|it| it.text.ends_with(':'));
    holder.zip(opening).is_some_and(|(holder, opening)| {
        FileKind::is_document(&holder.path)
            && Mentions::of(&opening.text).point_to_path(&holder.path)
    })
}

/// Earlier work makes no denial true: the turn's own changes contradict it.
fn is_denial(claim: &Claim) -> bool {
    matches!(claim.says, Says::NoReferences(_)) || claim.says.action() == Some(&Action::Keep)
}

fn keep_if_false_of_earlier_work(
    turn: &Turn,
    standing: &mut BTreeMap<ClaimId, &ClaimResult>,
) -> Result<()> {
    let is_cleared = standing.is_empty()
        || turn.any_earlier_work(&mut |states| {
            let report = turn.verdicts_on(states)?;
            let with = |verdict| BTreeSet::from_iter(report.with_verdict(verdict).map(|it| it.id));
            let (contradicted, confirmed) = (with(Verdict::Contradicted), with(Verdict::Confirmed));
            standing.retain(|_, result| match result.verdict {
                Verdict::Contradicted => contradicted.contains(&result.id),
                _ => !confirmed.contains(&result.id),
            });
            Ok(standing.is_empty())
        })?;
    if is_cleared {
        standing.clear();
    }
    Ok(())
}

/// A review changed nothing and printed a diff, whose work its "Added `x`" describes.
fn consequence(
    claim: &Claim,
    paths: &[String],
    result: &ClaimResult,
    sightings: &Sightings,
    is_review: bool,
) -> Consequence {
    if result.verdict != Verdict::Contradicted {
        return Consequence::TellUser;
    }
    let was_in = |source| match claim.says.subject() {
        Some(name) => sightings.hold(source, name),
        // "Added a test to `test_cart.py`" names nothing but its file.
        None => paths.iter().any(|path| sightings.hold(source, path)),
    };
    let is_written = match &claim.says {
        Says::File(_, Action::Remove | Action::Keep)
        | Says::Symbol(_, Action::Remove | Action::Keep) => false,
        Says::File(..) => was_in(SightingSource::WrittenPath),
        Says::Entry(entry) if entry.action == Action::Remove => false,
        Says::Symbol(..) | Says::Entry(_) => was_in(SightingSource::WrittenText),
        _ => false,
    };
    let sources =
        [SightingSource::Command, SightingSource::WrittenText, SightingSource::WrittenPath];
    if is_written
        || is_review && (was_in(SightingSource::Command) || claim.says.subject().is_none())
    {
        Consequence::None
    } else if is_review || sources.into_iter().any(was_in) {
        Consequence::TellUser
    } else {
        Consequence::SendBack
    }
}
