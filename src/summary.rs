//! The whole pipeline for claims in prose: one text, or each message of a range of commits.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use rayon::prelude::*;

use crate::claims::{Sentence, Stance, loose_request, prose};
use crate::detector::{self, ChangedLines, Evidence, Request};
use crate::states::{Commit, Filter, States};
use crate::verifier::{ClaimId, ClaimResult, LooseVerdicts, Policy, Report, Unexplained, Verdict};

/// How to judge loose claims.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub policy: Policy,
    /// The least plain claim that can be contradicted. With `Reported`, imperatives accuse nobody.
    pub accuses_from: Stance,
    /// A claim is contradicted only if it is false of this comparison too, such as the same one
    /// without `--exclude`. It is read only when there is an accusation.
    pub wider: Option<&'a dyn States>,
    /// A claim that is neither confirmed nor contradicted is UNVERIFIABLE, and not left out.
    pub keeps_undecided: bool,
    /// Without this, a file is parsed only if a claim may be about it. The verdicts are the same.
    pub lists_unexplained: bool,
}

impl Options<'_> {
    pub fn new(policy: Policy) -> Self {
        Self {
            policy,
            accuses_from: Stance::Imperative,
            wider: None,
            keeps_undecided: false,
            lists_unexplained: true,
        }
    }
}

/// The outcome of judging one text.
pub struct Checked {
    pub report: Report,
    pub evidence: Evidence,
    /// The contradicted claims, by sentence and claim.
    pub refuted: BTreeMap<ClaimId, ClaimResult>,
}

/// Judges the claims of sentences, as [`prose::read`] gives them, against two states.
pub fn check(states: &dyn States, sentences: &[Sentence], options: Options) -> Result<Checked> {
    let evidence = gather(states, sentences, !options.lists_unexplained)?;
    let mut verdicts = LooseVerdicts::confirm(sentences, &evidence);
    let suspects = verdicts.suspects(options.accuses_from);
    let mut refuted = refute(states, &evidence, &verdicts, &suspects)?;
    if let Some(wider) = options.wider.filter(|_| !refuted.is_empty()) {
        let evidence = gather(wider, sentences, true)?;
        let verdicts = LooseVerdicts::confirm(sentences, &evidence);
        let mut suspects = verdicts.suspects(options.accuses_from);
        suspects.retain(|id| refuted.contains_key(id));
        let also = refute(wider, &evidence, &verdicts, &suspects)?;
        refuted.retain(|id, _| also.contains_key(id));
    }
    verdicts.accuse(refuted.clone());
    if options.keeps_undecided {
        verdicts.doubt_the_rest();
    }
    let mut report = verdicts.into_report(options.policy);
    if !options.lists_unexplained {
        (report.unexplained, report.not_analysed, report.syntax_errors) = Default::default();
    }
    Ok(Checked { report, evidence, refuted })
}

fn gather(states: &dyn States, sentences: &[Sentence], only_named: bool) -> Result<Evidence> {
    let request = Request { only_named, ..loose_request(sentences, &states.roots()) };
    detector::gather(states, &request)
}

/// Diffs the changed files only if there is a claim to refute.
fn refute(
    states: &dyn States,
    evidence: &Evidence,
    verdicts: &LooseVerdicts,
    suspects: &[ClaimId],
) -> Result<BTreeMap<ClaimId, ClaimResult>> {
    if suspects.is_empty() {
        return Ok(BTreeMap::new());
    }
    Ok(verdicts.refute(suspects, &ChangedLines::read(states, evidence)?))
}

/// Judges sentences against the states that `open` gives for a filter.
///
/// What `--exclude` leaves out may hold the very thing that is claimed, so an accusation must also
/// stand without it.
pub fn check_filtered(
    open: impl Fn(&Filter) -> Result<Box<dyn States>>,
    filter: &Filter,
    sentences: &[Sentence],
    options: Options,
) -> Result<Report> {
    let without_exclude = Filter { exclude: Vec::new(), ..filter.clone() };
    let wider = (!filter.exclude.is_empty()).then(|| open(&without_exclude)).transpose()?;
    let options = Options { wider: wider.as_deref(), ..options };
    Ok(check(&*open(filter)?, sentences, options)?.report)
}

/// Judges each message against its own commit. Unexplained changes are listed only if they fail
/// the run, so that a message which claims nothing costs no parse.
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
    if !policy.fail_on_unexplained && sentences.iter().all(|it| it.claims.is_empty()) {
        return Ok(Report { sentences_left_alone: Some(sentences.len()), ..Report::default() });
    }
    let check = |lists_unexplained| {
        let options = Options { lists_unexplained, ..Options::new(policy) };
        check_filtered(|filter| commit.states(filter), filter, &sentences, options)
    };
    let mut report = check(policy.fail_on_unexplained)?;
    // A reason names the nearest added symbol, which may be in any file.
    if !policy.fail_on_unexplained && report.count(Verdict::Contradicted) > 0 {
        report.results = check(true)?.results;
    }
    for result in &mut report.results {
        result.commit = Some(commit.id.clone());
    }
    Ok(report)
}

fn append(all: &mut Report, report: Report) {
    let offset = all.unexplained.len();
    all.unexplained.extend(report.unexplained.into_iter().map(|change| Unexplained {
        inside: change.inside.map(|inside| inside + offset),
        ..change
    }));
    all.results.extend(report.results);
    all.not_analysed.extend(report.not_analysed);
    all.syntax_errors.extend(report.syntax_errors);
    *all.sentences_left_alone.get_or_insert(0) += report.sentences_left_alone.unwrap_or(0);
}
