//! "The tests pass", against the runs that were seen.

use crate::claims::{CheckClaim, CheckScope};
use crate::runs::{Extent, RunOutcome, SeenRun};
use crate::verifier::reason::{Cause, RunCause};
use crate::verifier::report::Verdict;
use crate::verifier::ruling::Ruling;

/// `seen` is in the order in which the runs began.
pub fn rule(claim: &CheckClaim, seen: &[SeenRun]) -> Ruling {
    let cause = cause(claim, &runs_for(claim, seen));
    let verdict = match cause {
        RunCause::Passed(_) => Verdict::Confirmed,
        RunCause::Failed { is_certain: true, .. } => Verdict::Contradicted,
        _ => Verdict::Unverifiable,
    };
    Ruling::new(verdict, Cause::Run(claim.kind, cause))
}

/// A claim that names a command is about that command's runs, if they are of the present code.
fn runs_for<'a>(claim: &CheckClaim, seen: &'a [SeenRun]) -> Vec<&'a SeenRun> {
    let mut runs = Vec::from_iter(seen.iter().filter(|it| it.run.kind == claim.kind));
    if let CheckScope::Command(command, extent) = &claim.scope {
        let is_named = |it: &&SeenRun| it.run.command == *command;
        if runs.iter().any(|it| is_named(it) && it.changed_since.is_none()) {
            runs.retain(is_named);
        } else if *extent == Extent::Whole {
            runs.retain(|it| it.run.extent != Extent::Part);
        }
    }
    runs
}

fn cause(claim: &CheckClaim, runs: &[&SeenRun]) -> RunCause {
    let fresh = Vec::from_iter(runs.iter().copied().filter(|it| it.changed_since.is_none()));
    let with = |outcome| fresh.iter().copied().filter(move |it| it.run.outcome == outcome);
    let pass = with(RunOutcome::Passed).max_by_key(|it| it.run.extent != Extent::Part);
    let stands = |&at: &usize| {
        let is_failure = match fresh[at].run.outcome {
            RunOutcome::Failed => true,
            // Another command may have been mistyped.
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
        !(is_same(pass, failure) || claim.scope == CheckScope::All && is_narrower)
    });
    let is_certain = (is_general || is_named(failure))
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
    (&one.run.command, &one.run.folder) == (&other.run.command, &other.run.folder)
}

fn is_decided(seen: &SeenRun) -> bool {
    matches!(seen.run.outcome, RunOutcome::Passed | RunOutcome::Failed)
}

fn command(seen: &SeenRun) -> String {
    seen.run.command.clone()
}
