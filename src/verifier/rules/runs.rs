//! "The tests pass", against the runs that were seen.

use crate::claims::{CheckClaim, CheckScope, Softener, Stance};
use crate::runs::{CheckRun, Extent, RunOutcome, SeenRun};
use crate::verifier::reason::{Cause, RunCause};
use crate::verifier::report::Verdict;
use crate::verifier::ruling::Ruling;

/// A run of chosen tests is none of these unless its command says so.
const SUITES: [&str; 2] = ["integration", "e2e"];

/// `seen` is in the order in which the runs began.
pub fn rule(claim: &CheckClaim, seen: &[SeenRun]) -> Ruling {
    let of_kind = Vec::from_iter(seen.iter().filter(|it| it.run.kind == claim.kind));
    let cause = match (cause(claim, &runs_for(claim, &of_kind)), of_kind.last()) {
        (RunCause::NotSeen, Some(other)) => RunCause::OnlyOther(command(other)),
        (cause, _) => cause,
    };
    let verdict = match cause {
        RunCause::Passed(_) => Verdict::Confirmed,
        RunCause::Failed { is_certain: true, .. } => Verdict::Contradicted,
        _ => Verdict::Unverifiable,
    };
    Ruling::new(verdict, Cause::Run(claim.kind, cause))
}

/// What a claim in prose gets. One that may mean something else accuses nobody, and misses no run.
pub fn as_stated(claim: &CheckClaim, stance: Stance, seen: &[SeenRun]) -> Option<Ruling> {
    let ruling = rule(claim, seen);
    match (stance, ruling.verdict) {
        (_, Verdict::Confirmed) | (Stance::Reported, _) => Some(ruling),
        (Stance::Tentative(Softener::Settled), _) => None,
        _ if matches!(
            ruling.reason.of_run(),
            Some((_, RunCause::NotSeen | RunCause::OnlyOther(_)))
        ) =>
        {
            None
        }
        _ => Some(Ruling::unverifiable(ruling.reason.cause)),
    }
}

/// The runs that may be what a claim speaks of.
fn runs_for<'a>(claim: &CheckClaim, runs: &[&'a SeenRun]) -> Vec<&'a SeenRun> {
    let those = |is_meant: &dyn Fn(&CheckRun) -> bool| {
        runs.iter().copied().filter(|it| is_meant(&it.run)).collect()
    };
    let has_run = |command: &str| {
        runs.iter().any(|it| it.run.command == command && it.changed_since.is_none())
    };
    match &claim.scope {
        CheckScope::Command(command, _) if has_run(command) => {
            those(&|run| run.command == *command)
        }
        // "`go vet` is clean" names the tool, and "`go vet ./...` is clean" all of the code.
        CheckScope::Command(command, Extent::Whole) => {
            those(&|run| run.extent != Extent::Part || run.command.starts_with(command))
        }
        CheckScope::Some(words) => {
            let suites = || words.iter().filter(|it| SUITES.contains(&it.as_str()));
            let names = |run: &CheckRun, suite: &String| {
                run.command.contains(suite) || run.folder.contains(suite)
            };
            those(&|run| run.extent == Extent::Whole || suites().all(|suite| names(run, suite)))
        }
        _ => runs.to_vec(),
    }
}

fn cause(claim: &CheckClaim, runs: &[&SeenRun]) -> RunCause {
    let fresh = Vec::from_iter(runs.iter().copied().filter(|it| it.changed_since.is_none()));
    let with = |outcome| fresh.iter().copied().filter(move |it| it.run.outcome == outcome);
    let pass = with(RunOutcome::Passed).max_by_key(|it| it.run.extent != Extent::Part);
    let stands = |&at: &usize| {
        let is_failure = match fresh[at].run.outcome {
            RunOutcome::Failed => true,
            // A bare exit status may come of a typo, unless the same command has also passed.
            RunOutcome::Errored => with(RunOutcome::Passed).any(|it| is_same(it, fresh[at])),
            _ => false,
        };
        is_failure && !fresh[at..].iter().any(|later| makes_good(later, fresh[at]))
    };
    if let Some(at) = (0..fresh.len()).rfind(stands) {
        return beside_failure(claim, fresh[at], &fresh[at + 1..], pass);
    }
    if let Some(pass) = pass {
        let last_wide = runs.iter().rfind(|it| it.run.extent == Extent::Whole && is_decided(it));
        return match last_wide.filter(|it| it.run.outcome == RunOutcome::Failed) {
            Some(wide) if claim.scope == CheckScope::All && pass.run.extent == Extent::Part => {
                RunCause::OnlyPart { failed: command(wide), passed: command(pass) }
            }
            _ => RunCause::Passed(command(pass)),
        };
    }
    // Of a stale pass and a run that shows nothing, the pass tells more.
    let telling = runs.iter().rfind(|it| {
        it.changed_since.is_none() && it.run.outcome != RunOutcome::Unreadable || is_decided(it)
    });
    let Some(last) = telling.or(runs.last()) else {
        return RunCause::NotSeen;
    };
    match (&last.changed_since, last.run.outcome) {
        (Some(path), outcome) => {
            RunCause::Stale { path: path.clone(), had_failed: outcome == RunOutcome::Failed }
        }
        (None, RunOutcome::Errored) => RunCause::Errored(command(last)),
        (None, RunOutcome::Unfinished) => RunCause::Unfinished(command(last)),
        (None, RunOutcome::Empty) => RunCause::Empty(command(last)),
        (None, _) => RunCause::Unreadable(command(last)),
    }
}

/// The present code has failed a run. `pass` is another run that it has passed.
fn beside_failure(
    claim: &CheckClaim,
    failure: &SeenRun,
    later: &[&SeenRun],
    pass: Option<&SeenRun>,
) -> RunCause {
    let is_named = |run: &SeenRun| match &claim.scope {
        CheckScope::Some(words) => {
            let command = run.run.command.to_lowercase();
            words.iter().any(|word| command.contains(word))
        }
        CheckScope::Command(command, _) => run.run.command == *command,
        CheckScope::All | CheckScope::Unstated => false,
    };
    let is_general = matches!(claim.scope, CheckScope::All | CheckScope::Unstated);
    // "The new tests pass" may be true while an old one fails.
    let is_of_others = claim.scope != CheckScope::All && (claim.admits_failure || !is_general);
    if let Some(pass) =
        pass.filter(|it| is_of_others && !is_named(failure) && !is_same(it, failure))
    {
        return RunCause::Passed(command(pass));
    }
    if claim.admits_failure {
        return RunCause::Admitted(command(failure));
    }
    if failure.run.outcome == RunOutcome::Errored {
        return RunCause::Errored(command(failure));
    }
    let may_be_rerun =
        |it: &&SeenRun| matches!(it.run.outcome, RunOutcome::Unfinished | RunOutcome::Unreadable);
    let is_outweighed = pass.is_some_and(|pass| {
        let is_narrower = pass.run.extent == Extent::Part
            && failure.run.extent == Extent::Whole
            && pass.run.folder == failure.run.folder;
        // After a pass, `BREAK=1 pytest` may have been meant to fail.
        let is_repeated = is_same(pass, failure) && pass.run.line_hash == failure.run.line_hash;
        !(is_repeated || claim.scope == CheckScope::All && is_narrower)
    });
    let is_certain = (is_general || is_named(failure))
        && !claim.is_qualified
        && claim.count.is_none_or(|count| failure.run.passes != Some(count))
        && !is_outweighed
        && !failure.may_be_superseded
        && !later.iter().any(may_be_rerun);
    RunCause::Failed { command: command(failure), is_certain }
}

/// Whether a later run passed all that an earlier one failed.
fn makes_good(later: &SeenRun, failure: &SeenRun) -> bool {
    let is_wider = later.run.extent == Extent::Whole
        && failure.run.extent != Extent::Suite
        && std::path::Path::new(&failure.run.folder).starts_with(&later.run.folder);
    later.run.outcome == RunOutcome::Passed && (is_same(later, failure) || is_wider)
}

fn is_same(one: &SeenRun, other: &SeenRun) -> bool {
    one.run.is_like(&other.run)
}

fn is_decided(seen: &SeenRun) -> bool {
    matches!(seen.run.outcome, RunOutcome::Passed | RunOutcome::Failed)
}

fn command(seen: &SeenRun) -> String {
    seen.run.command.clone()
}
