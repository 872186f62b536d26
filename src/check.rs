//! The one way in: states and claims to a report.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use rayon::prelude::*;

use crate::claims::{self, ClaimId, Claims, Stance, prose};
use crate::detector::overview::Overview;
use crate::detector::{self, ChangedLines, Evidence, Extent, Manifests, NameUses, Request};
use crate::mentions::Mentions;
use crate::runs::SeenRun;
use crate::states::{Commit, Filter, States};
use crate::verifier::{Policy, Report, Unexplained, Verdicts};

/// What to check, and how.
#[derive(Clone, Copy)]
pub struct Check<'a> {
    pub states: &'a dyn States,
    pub claims: Claims<'a>,
    /// Without them, a claim that a check passed is left alone.
    pub runs: Option<&'a [SeenRun]>,
    pub policy: Policy,
    /// The least plain claim in prose that can be contradicted.
    pub accuses_from: Stance,
    /// A claim in prose is contradicted only if it is false of this comparison too, such as the
    /// same one without `--exclude`. It is read only when there is an accusation.
    pub wider: Option<&'a dyn States>,
    /// Without this, a file is parsed only if a claim may be about it. The verdicts are the same,
    /// and there are no warnings.
    pub lists_unexplained: bool,
}

impl<'a> Check<'a> {
    pub fn new(states: &'a dyn States, claims: Claims<'a>, policy: Policy) -> Self {
        let accuses_from = Stance::Imperative;
        Self {
            states,
            claims,
            runs: None,
            policy,
            accuses_from,
            wider: None,
            lists_unexplained: true,
        }
    }

    fn gather(self) -> Result<Evidence> {
        let request = claims::request(self.claims, &self.states.roots())?;
        let extent =
            if self.lists_unexplained { Extent::FactsAndWarnings } else { Extent::NamedFiles };
        detector::gather(self.states, &Request { extent, ..request })
    }

    /// The changed files are diffed only if a verdict depends on their lines.
    fn judge(self, evidence: &'a Evidence) -> Result<Verdicts<'a>> {
        let mut verdicts = Verdicts::new(self.claims, evidence);
        if verdicts.needs_lines(self.accuses_from) {
            let lines = ChangedLines::read(self.states, evidence)?;
            verdicts.refute(self.accuses_from, &lines);
            if verdicts.needs_manifests(self.accuses_from) {
                let manifests = Manifests::read(self.states, evidence)?;
                verdicts.refute_entries(self.accuses_from, &lines, &manifests);
            }
        }
        Ok(verdicts)
    }

    fn accused_in(self, states: &'a dyn States) -> Result<BTreeSet<ClaimId>> {
        let check = Self { states, ..self };
        let evidence = check.gather()?;
        Ok(check.judge(&evidence)?.accused())
    }
}

/// Judges claims against what differs between two states, and lists what they leave unexplained.
///
/// It fails only if the states cannot be read, or a path in JSON leaves their root.
pub fn check(check: Check) -> Result<Report> {
    let evidence = check.gather()?;
    let mut verdicts = check.judge(&evidence)?;
    let accused = verdicts.accused();
    if let Some(wider) = check.wider.filter(|_| !accused.is_empty()) {
        verdicts.withdraw(&(&accused - &check.accused_in(wider)?));
    }
    verdicts.doubt_parts(&NameUses::read(check.states, &evidence, &verdicts.open_names())?);
    if let Some(runs) = check.runs {
        verdicts.compare_with_runs(runs);
    }
    let mut report = verdicts.into_report(check.policy);
    if !check.lists_unexplained {
        report.forget_unclaimed();
    }
    Ok(Report { evidence, ..report })
}

/// Checks states that `filter` narrowed. `open` gives the same states under another filter.
pub fn check_filtered(
    narrow: Check,
    filter: &Filter,
    open: impl Fn(&Filter) -> Result<Box<dyn States>>,
) -> Result<Report> {
    let wider = narrow.claims.sentences().and_then(|_| without_exclude(filter));
    let wider = wider.map(|filter| open(&filter)).transpose()?;
    check(Check { wider: wider.as_deref(), ..narrow })
}

/// Adds what the digest shows, and marks the files that `description` leaves out, if there is one.
pub fn add_overview(report: &mut Report, states: &dyn States, description: &str) -> Result<()> {
    let mut overview = Overview::of(states, &report.evidence);
    if !description.trim().is_empty() {
        let mentions = Mentions::of(description);
        let evidence = &report.evidence;
        let claimed = BTreeSet::from_iter(&report.claimed_files);
        for file in &mut overview.files {
            let needs_words =
                !file.has_same_code() && !claimed.contains(&file.path) && !file.follows_a_manifest;
            if let Some(at) = evidence.index_of(&file.path).filter(|_| needs_words) {
                file.is_unmentioned = !mentions.point_to_file(states, &evidence.files[at])?;
            }
        }
    }
    report.overview = Some(overview);
    Ok(())
}

/// The same for a report of commits, whose own evidence is gone. `range` holds them all.
pub fn add_range_overview(report: &mut Report, range: &dyn States, messages: &str) -> Result<()> {
    let request = Request { extent: Extent::Facts, ..Request::default() };
    report.evidence = detector::gather(range, &request)?;
    add_overview(report, range, messages)
}

/// What `--exclude` leaves out may hold the very thing that a sentence claims.
fn without_exclude(filter: &Filter) -> Option<Filter> {
    (!filter.exclude.is_empty()).then(|| Filter { exclude: Vec::new(), ..filter.clone() })
}

/// Checks each message against its own commit. Unexplained changes are listed only if they fail
/// the run.
pub fn check_commits(commits: &[Commit], filter: &Filter, policy: Policy) -> Result<Report> {
    let check = |commit: &Commit| {
        check_commit(commit, filter, policy).with_context(|| format!("commit {}", commit.id))
    };
    let reports: Vec<_> = commits.par_iter().map(check).collect();
    let mut all = Report { sentences_left_alone: Some(0), policy, ..Report::default() };
    for report in reports {
        append(&mut all, report?);
    }
    Ok(all)
}

fn check_commit(commit: &Commit, filter: &Filter, policy: Policy) -> Result<Report> {
    let sentences = prose::read(&commit.message)?;
    let states = commit.states(filter)?;
    let narrow = Check::new(&*states, Claims::Prose(&sentences), policy);
    let mut report = check_filtered(narrow, filter, |filter| commit.states(filter))?;
    if !policy.fail_on_unexplained {
        report.forget_unclaimed();
    }
    for warning in &mut report.warnings {
        warning.commit = Some(commit.id.clone());
    }
    for result in &mut report.results {
        result.commit = Some(commit.id.clone());
    }
    Ok(Report { evidence: Evidence::default(), ..report })
}

fn append(all: &mut Report, report: Report) {
    let offset = all.unexplained.len();
    all.unexplained.extend(report.unexplained.into_iter().map(|change| Unexplained {
        inside: change.inside.map(|inside| inside + offset),
        ..change
    }));
    all.results.extend(report.results);
    all.softened.extend(report.softened);
    all.warnings.extend(report.warnings);
    all.not_analysed.extend(report.not_analysed);
    all.syntax_errors.extend(report.syntax_errors);
    *all.sentences_left_alone.get_or_insert(0) += report.sentences_left_alone.unwrap_or(0);
}
