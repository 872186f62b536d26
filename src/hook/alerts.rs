//! What in a turn needs the user, worst first.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::accusations::is_suspect;
use super::sightings::Activity;
use super::turn::Turn;
use super::unmentioned::Unmentioned;
use crate::claims::Sentence;
use crate::detector::FileEvidence;
use crate::reporter::warnings::fold;
use crate::states::Since;
use crate::verifier::{ClaimResult, Report, RunCause, Verdict};

/// A message is a report of work if it opens with one, or has more than one in so many sentences.
/// A lone "the index now points to..." deep in an explanation is none.
const OPENING_SENTENCES: usize = 5;
const ONE_IN: usize = 9;

pub enum Alert {
    /// A contradiction, or a claimed definition that only a comment or a document holds.
    FalseClaim(String),
    Warning(String),
    NothingChanged,
    /// A claimed check that failed, is stale, is unfinished or was not seen.
    Check(String),
    Deleted(Vec<String>),
    Dependencies(Vec<String>),
    /// Changed files to which nothing points.
    Files(Vec<String>),
}

/// `changes` and `reports` have one item for each working tree.
pub fn of_turn(turn: &Turn, changes: &[Since], reports: &[Report]) -> Result<Vec<Alert>> {
    let results = || reports.iter().flat_map(|report| &report.results);
    let mut told = FxHashSet::default();
    let is_false = |it: &ClaimResult| is_suspect(it) || it.verdict == Verdict::Contradicted;
    let false_claims = results().filter(|it| is_false(it) && told.insert(&it.reason));
    let mut alerts = Vec::from_iter(false_claims.map(false_claim));
    // Without their lines, two suppressions in one function read alike.
    let warnings = fold(reports.iter().flat_map(Report::undisclosed));
    let mut texts = Vec::from_iter(warnings.into_iter().map(|it| it.text));
    texts.dedup();
    alerts.extend(texts.into_iter().map(Alert::Warning));
    // An ignored file is there because a claim names it, and may hold the work.
    let mut files = reports.iter().flat_map(|report| &report.evidence.files);
    if !files.any(|file| file.is_change || file.is_skipped) && reports_missing_work(turn)? {
        alerts.push(Alert::NothingChanged);
    }
    let doubted = results().filter(|it| is_doubted_check(it) && told.insert(&it.reason));
    alerts.extend(doubted.map(|it| Alert::Check(it.reason.to_string())));
    let mut unmentioned = Unmentioned::default();
    for (states, report) in changes.iter().zip(reports).filter(|_| !turn.is_under_way) {
        unmentioned.add(turn.mentions, states, report)?;
    }
    let Unmentioned { deleted, dependencies, files } = unmentioned;
    alerts.extend((!deleted.is_empty()).then_some(Alert::Deleted(deleted)));
    alerts.extend((!dependencies.is_empty()).then_some(Alert::Dependencies(dependencies)));
    alerts.extend((!files.is_empty()).then_some(Alert::Files(files)));
    Ok(alerts)
}

fn false_claim(result: &ClaimResult) -> Alert {
    let label = if result.verdict == Verdict::Contradicted { "contradicted: " } else { "" };
    Alert::FalseClaim(format!("{label}{}", result.reason))
}

/// A failure that the message tells of is no news.
fn is_doubted_check(result: &ClaimResult) -> bool {
    let is_news = |(_, cause)| !matches!(cause, &RunCause::Admitted(_));
    result.verdict == Verdict::Unverifiable && result.reason.of_run().is_some_and(is_news)
}

pub fn changed_files(report: &Report) -> impl Iterator<Item = &FileEvidence> {
    report.evidence.files.iter().filter(|file| file.is_change)
}

/// Whether the message of a turn that changed nothing reports finished work, and is no recap.
fn reports_missing_work(turn: &Turn) -> Result<bool> {
    if !turn.sees_all || turn.places.iter().any(|place| place.activity.has_head_moved) {
        return Ok(false);
    }
    let sightings = turn.log.recall(turn.first_sighting);
    // After `git stash`, a bare "Done." tells of that.
    let has_run = sightings.show(Activity::RanCommand);
    let is_report = |it: &Sentence| it.reports_work && (!has_run || it.text.contains(' '));
    let sentences = turn.sentences;
    let is_its_theme = sentences.iter().take(OPENING_SENTENCES).any(is_report)
        || sentences.iter().filter(|it| is_report(it)).count() > sentences.len() / ONE_IN;
    // A plan, a review or an edited ticket is work that lies elsewhere.
    let elsewhere = [Activity::WroteFile, Activity::PrintedDiff, Activity::CalledService];
    Ok(is_its_theme
        && !elsewhere.into_iter().any(|activity| sightings.show(activity))
        && !turn.is_recap()?)
}
