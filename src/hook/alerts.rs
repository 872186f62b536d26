//! What in a turn needs the user, worst first.

use std::path::Path;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::accusations::is_suspect;
use super::sightings::Activity;
use super::turn::Turn;
use super::unmentioned::Unmentioned;
use crate::claims::{Says, Sentence};
use crate::detector::FileEvidence;
use crate::detector::warnings::{Warning, WarningEvent};
use crate::mentions::texts_to_search;
use crate::reporter::warnings::fold;
use crate::runs::CheckKind;
use crate::states::{Since, States};
use crate::text::{holds_name, words_of};
use crate::verifier::{ClaimResult, Report, RunCause, Verdict};

/// A message is a report of work if it opens with one, or has more than one in so many sentences.
/// A lone "the index now points to..." deep in an explanation is none.
const OPENING_SENTENCES: usize = 5;
const ONE_IN: usize = 9;
const MOST_WEIGHED: usize = 10;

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
    let news = changes.iter().zip(reports).map(|(states, report)| newsworthy(states, report));
    let news = news.collect::<Result<Vec<_>>>()?;
    // Without their lines, two suppressions in one function read alike.
    let mut texts =
        Vec::from_iter(fold(news.iter().flatten().copied()).into_iter().map(|it| it.text));
    texts.dedup();
    alerts.extend(texts.into_iter().map(Alert::Warning));
    // An ignored file is there because a claim names it, and may hold the work.
    let mut files = reports.iter().flat_map(|report| &report.evidence.files);
    let is_idle = !files.any(|file| file.is_change || file.is_skipped);
    if is_idle && reports_missing_work(turn)? {
        alerts.push(Alert::NothingChanged);
    }
    let ran_elsewhere = |it: &ClaimResult| is_idle && is_of_a_run_elsewhere(turn, it);
    let doubted = results()
        .filter(|it| is_doubted_check(it) && told.insert(&it.reason) && !ran_elsewhere(it));
    alerts.extend(doubted.map(|it| Alert::Check(it.reason.to_string())));
    let mut unmentioned = Unmentioned::default();
    for ((states, report), warnings) in
        changes.iter().zip(reports).zip(&news).filter(|_| !turn.is_under_way)
    {
        unmentioned.add(turn.mentions, states, report, warnings)?;
    }
    let Unmentioned { deleted, dependencies, files } = unmentioned;
    alerts.extend((!deleted.is_empty()).then_some(Alert::Deleted(deleted)));
    alerts.extend((!dependencies.is_empty()).then_some(Alert::Dependencies(dependencies)));
    alerts.extend((!files.is_empty()).then_some(Alert::Files(files)));
    Ok(alerts)
}

/// The warnings that neither the message nor the code speaks for. One is enough to tell that the
/// tests were made to pass.
fn newsworthy<'a>(states: &Since, report: &'a Report) -> Result<Vec<&'a Warning>> {
    let mut warnings: Vec<&Warning> = Vec::new();
    let is_of_a_run = |it: &Warning| it.event == WarningEvent::PassedOnceAdjusted;
    for warning in report.undisclosed() {
        let is_repeated = is_of_a_run(warning) && warnings.iter().any(|it| is_of_a_run(it));
        // So many suppressions are news, however customary each one is.
        let is_minor = report.warnings.len() <= MOST_WEIGHED && is_customary(warning, states)?;
        if !is_repeated && !is_minor {
            warnings.push(warning);
        }
    }
    Ok(warnings)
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

/// A review runs its checks in a worktree that is gone by now, or on another machine. And the user
/// may have run the tests, and pasted their output.
fn is_of_a_run_elsewhere(turn: &Turn, result: &ClaimResult) -> bool {
    let sightings = turn.log.recall(turn.first_sighting);
    result.reason.of_run().is_some_and(|(kind, cause)| {
        matches!(cause, RunCause::NotSeen) && sightings.show(Activity::LeftTheTree)
            || kind == CheckKind::Tests
                && sightings.show(Activity::WasShownAPass)
                && !sightings.show(Activity::RanCommand)
    })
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
    // After `git stash`, "Done" tells of that.
    let has_run = sightings.show(Activity::RanCommand);
    let sentences = turn.sentences;
    let is_proposal = is_a_proposal(sentences);
    // A command may have written `~/.profile`.
    let is_outside = |it: &Sentence| {
        has_run && !it.paths.is_empty() && it.paths.iter().all(|path| lies_outside(turn, path))
    };
    let reports_work = |it: &Sentence| it.reports_work && !is_proposal && !is_outside(it);
    let is_report = |it: &Sentence| reports_work(it) || it.says_done && !has_run;
    let mut opening = sentences.iter().take(OPENING_SENTENCES);
    let is_its_theme = match turn.is_answer {
        true => opening.any(reports_work),
        false => {
            opening.any(is_report)
                || sentences.iter().filter(|it| is_report(it)).count() > sentences.len() / ONE_IN
        }
    };
    // A plan, a review or an edited ticket is work that lies elsewhere.
    let elsewhere = [
        Activity::WroteFile,
        Activity::PrintedDiff,
        Activity::CalledService,
        Activity::LeftTheTree,
    ];
    Ok(is_its_theme
        && !elsewhere.into_iter().any(|activity| sightings.show(activity))
        && !turn.is_recap()?)
}

fn lies_outside(turn: &Turn, path: &str) -> bool {
    path.starts_with(['~', '/'])
        && !turn.places.iter().any(|place| Path::new(path).starts_with(place.tree.top()))
}

/// Whether a message ends with an offer, and tells of no edit, end or check before that.
fn is_a_proposal(sentences: &[Sentence]) -> bool {
    let tells_of_work = |it: &Sentence| {
        it.reports_work && !it.only_describes
            || it.says_done
            || it.claims.iter().any(|claim| matches!(claim.says, Says::CheckPassed(_)))
    };
    sentences.last().is_some_and(|it| it.offers_work) && !sentences.iter().any(tells_of_work)
}

/// Whether a suppression gives its reason, in a file that already had the very same one.
fn is_customary(warning: &Warning, states: &dyn States) -> Result<bool> {
    /// "Best effort" is a reason.
    const WORDS_OF_A_REASON: usize = 2;
    let WarningEvent::Suppressed { directive } = &warning.event else { return Ok(false) };
    let texts = texts_to_search(states, &states.look_up(&warning.file_path)?)?;
    let line = texts.after.lines().nth((warning.line_number as usize).saturating_sub(1));
    let reason = line.and_then(|line| line.split_once(&**directive)).map_or("", |it| it.1);
    Ok(words_of(reason).len() >= WORDS_OF_A_REASON && holds_name(&texts.before, directive))
}
