//! What in a turn needs the user, worst first.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::accusations::is_suspect;
use super::turn::Turn;
use crate::detector::FileEvidence;
use crate::mentions::Mentions;
use crate::reporter::warnings::fold;
use crate::states::{Since, States, Status};
use crate::text::file_name;
use crate::verifier::{ClaimResult, Report, RunCause, Verdict};

pub enum Alert {
    /// A contradiction, or a claimed definition that only a comment or a document holds.
    FalseClaim(String),
    Warning(String),
    NothingChanged,
    /// A claimed check that failed, is stale, is unfinished or was not seen.
    Check(String),
    Deleted(Vec<String>),
    Unmentioned(Vec<String>),
}

/// `changes` and `reports` have one item for each working tree.
pub fn of_turn(turn: &Turn, changes: &[Since], reports: &[Report]) -> Result<Vec<Alert>> {
    let results = || reports.iter().flat_map(|report| &report.results);
    let mut told = FxHashSet::default();
    let is_false = |it: &ClaimResult| is_suspect(it) || it.verdict == Verdict::Contradicted;
    let false_claims = results().filter(|it| is_false(it) && told.insert(&it.reason));
    let mut alerts = Vec::from_iter(false_claims.map(false_claim));
    let warnings = fold(reports.iter().flat_map(Report::undisclosed));
    alerts.extend(warnings.iter().map(|it| Alert::Warning(it.text.clone())));
    if reports.iter().all(|it| changed_files(it).next().is_none()) && reports_missing_work(turn)? {
        alerts.push(Alert::NothingChanged);
    }
    let doubted = results().filter(|it| is_doubted_check(it) && told.insert(&it.reason));
    alerts.extend(doubted.map(|it| Alert::Check(it.reason.to_string())));
    let (mut deleted, mut others) = (Vec::new(), Vec::new());
    for (states, report) in changes.iter().zip(reports).filter(|_| !turn.is_under_way) {
        for file in unmentioned(turn.mentions, states, report)? {
            let list = if file.status == Status::Deleted { &mut deleted } else { &mut others };
            list.push(file.path.clone());
        }
    }
    alerts.extend((!deleted.is_empty()).then_some(Alert::Deleted(deleted)));
    alerts.extend((!others.is_empty()).then_some(Alert::Unmentioned(others)));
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
    if !turn.sees_all
        || !turn.sentences.iter().any(|it| it.reports_work)
        || turn.places.iter().any(|place| place.activity.has_head_moved)
        || turn.log.recall(turn.first_sighting).hold_a_written_file()
    {
        return Ok(false);
    }
    let sightings = turn.log.recall(0);
    if turn.sentences.iter().flat_map(|it| &it.claims).any(|claim| sightings.is_settled(claim)) {
        return Ok(false);
    }
    let reports = turn.sentences.iter().filter(|it| it.reports_work || !it.claims.is_empty());
    let said = Mentions::of(&Vec::from_iter(reports.map(|it| &*it.text)).join("\n"));
    let is_recap = turn.any_earlier_work(|states| {
        for change in states.changes()? {
            if said.point_to_path(&change.path) || said.point_to_lines(states, &change)? {
                return Ok(true);
            }
        }
        Ok(false)
    })?;
    Ok(!is_recap)
}

/// The changed files to which nothing points, and that no warning has brought up. Code comes first.
fn unmentioned<'a>(
    mentions: &Mentions,
    states: &dyn States,
    report: &'a Report,
) -> Result<Vec<&'a FileEvidence>> {
    let warned = report.undisclosed().map(|warning| &*warning.file_path);
    let told = FxHashSet::from_iter(report.claimed_files.iter().map(|it| &**it).chain(warned));
    let created = changed_files(report).filter(|file| file.status == Status::Created);
    let created = FxHashSet::from_iter(created.map(|file| file_name(&file.path)));
    let mut files = Vec::new();
    for file in changed_files(report).filter(|file| !told.contains(&*file.path)) {
        let is_mentioned = match file.status {
            // A file that moved is told of where it arrived.
            Status::Deleted => {
                mentions.point_to_facts(file) || created.contains(file_name(&file.path))
            }
            _ => {
                mentions.point_to_facts(file)
                    || mentions.point_to_lines(states, &states.look_up(&file.path)?)?
            }
        };
        files.extend((!is_mentioned).then_some(file));
    }
    files.sort_by_key(|file| file.comparison.findings.is_empty());
    Ok(files)
}
