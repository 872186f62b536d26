//! The words that the formats share.

use crate::claims::ClaimRecord;
use crate::detector::warnings::WarningKind;
use crate::detector::{Fact, FactType};
use crate::states::Status;
use crate::text::printable;
use crate::verifier::{
    ClaimResult, NotAnalysed, PatchOutcome, Position, Report, Unexplained, Verdict,
};

pub const NO_CLAIMS: &str = "no claims";

/// Grammars trail their languages, so a syntax error is no accusation.
pub const SYNTAX_ERROR: &str = "has a new syntax error, or syntax that nowreck cannot read";

/// The new syntax errors that may be gaps in a grammar, and so are no warnings.
pub fn doubtful_syntax(report: &Report) -> impl Iterator<Item = &Position> {
    let certain = report.warnings.iter().filter(|it| it.kind() == WarningKind::SyntaxError);
    let warned: rustc_hash::FxHashSet<_> = certain.map(|warning| &warning.file_path).collect();
    report.syntax_errors.iter().filter(move |error| !warned.contains(&error.path))
}

/// `1 claim`, `2 claims`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `ADD_FUNCTION Cart.total`, `CALLS_FUNCTION greet calls clean`.
pub fn claim_title(claim: &ClaimRecord) -> String {
    let owner = claim.caller_name.as_ref().or(claim.symbol_name.as_ref());
    let mut title = claim.claim_type.to_string();
    push_names(&mut title, &claim.parent_class, owner, &claim.called_name);
    if let Some(old) = claim.old_name.as_ref().or(claim.old_file_path.as_ref()) {
        title.extend([" from ", old]);
    }
    title
}

pub fn fact_title(fact: &Fact) -> String {
    let owner = fact.caller_name.as_ref().or(fact.symbol_name.as_ref());
    let mut title = fact.change_type.to_string();
    push_names(&mut title, &fact.parent_class, owner, &fact.called_name);
    title
}

fn push_names(
    title: &mut String,
    parent: &Option<String>,
    name: Option<&String>,
    called: &Option<String>,
) {
    let Some(name) = name else { return };
    title.push(' ');
    if let Some(parent) = parent {
        title.extend([parent, "."]);
    }
    title.push_str(name);
    if let Some(called) = called {
        title.extend([" calls ", called]);
    }
}

/// `app.py:3`, or the path alone.
pub fn place(path: &str, line: Option<u32>) -> String {
    line.map_or_else(|| path.to_owned(), |line| format!("{path}:{line}"))
}

pub fn status(status: Status) -> &'static str {
    match status {
        Status::Created => "created",
        Status::Deleted => "deleted",
        Status::Modified => "modified",
        Status::Same => "same",
        Status::Absent => "absent",
    }
}

/// The line of a change, unless it is a whole file.
pub fn line_of(change: &Unexplained) -> Option<u32> {
    match change.fact.change_type {
        FactType::FileCreated | FactType::FileDeleted => None,
        _ => Some(change.line),
    }
}

/// `modified: binary file`.
pub fn why_not_analysed(file: &NotAnalysed) -> String {
    let demand = if file.needs_claim { "; --strict needs a claim for it" } else { "" };
    let what = super::data_changes::account(file).unwrap_or_else(|| file.reason.to_string());
    format!("{}: {what}{demand}", status(file.status))
}

/// The sentence that a claim was read from, in quotes, with its commit.
pub fn quotation(result: &ClaimResult) -> Option<String> {
    let sentence = result.sentence.as_ref()?;
    Some(match &result.commit {
        Some(commit) => format!("\"{sentence}\" (commit {commit:.10})"),
        None => format!("\"{sentence}\""),
    })
}

/// The unexplained changes to list, each with the number of changes folded into it.
pub fn folded(report: &Report, verbose: bool) -> Vec<(&Unexplained, usize)> {
    let folds = !verbose && !report.policy.strict;
    let holder = |change: &Unexplained| change.inside.filter(|_| folds);
    let mut listed: Vec<_> = report.unexplained.iter().map(|change| (change, 0)).collect();
    for outer in report.unexplained.iter().filter_map(holder) {
        listed[outer].1 += 1;
    }
    listed.retain(|(change, _)| holder(change).is_none());
    listed
}

/// What follows a change that holds others.
pub fn inside_note(count: usize) -> String {
    match count {
        0 => String::new(),
        _ => format!(", and {count} inside"),
    }
}

/// Worst first: `1 claim contradicted, 2 confirmed; 1 warning; 3 changes unexplained`.
pub fn tally(report: &Report) -> String {
    let unclaimed = report.not_analysed.iter().filter(|file| file.needs_claim);
    let if_any =
        |count, noun, state| (count > 0).then(|| format!("{} {state}", counted(count, noun)));
    let parts = verdict_tally(report)
        .chain(if_any(report.unexplained.len(), "change", "unexplained"))
        .chain(if_any(unclaimed.count(), "file", "unclaimed"));
    Vec::from_iter(parts).join("; ")
}

/// The parts of the tally that count verdicts and warnings.
pub fn verdict_tally(report: &Report) -> impl Iterator<Item = String> {
    let mut verdicts = Vec::new();
    for verdict in [Verdict::Contradicted, Verdict::Unverifiable, Verdict::Confirmed] {
        let state = verdict.to_string().to_lowercase();
        match report.count(verdict) {
            0 => {}
            count if verdicts.is_empty() => {
                verdicts.push(format!("{} {state}", counted(count, "claim")))
            }
            count => verdicts.push(format!("{count} {state}")),
        }
    }
    let warnings = report.undisclosed().count();
    let parts = [
        report.patch_failure().map(|_| "patch not applied".to_owned()),
        Some(if verdicts.is_empty() { NO_CLAIMS.to_owned() } else { verdicts.join(", ") }),
        (warnings > 0).then(|| counted(warnings, "warning")),
    ];
    parts.into_iter().flatten()
}

/// `FAILED: 1 claim contradicted`.
pub fn headline(report: &Report) -> String {
    let verdict = if report.passed() { "PASSED" } else { "FAILED" };
    format!("{verdict}: {}", tally(report))
}

pub fn left_out(count: usize) -> String {
    format!("{count} more left out for size. The text and JSON reports have them all.")
}

/// Printable, and cut off after `longest` characters.
pub fn clipped(text: &str, longest: usize) -> String {
    let text = printable(text);
    match text.char_indices().nth(longest) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into_owned(),
    }
}

/// The lines of a patch, with the tabs that indent them kept readable.
pub fn patch_lines(outcome: &PatchOutcome) -> impl Iterator<Item = String> {
    outcome.text.lines().map(|line| line.replace('\t', "    "))
}

/// What to do about the worst thing that failed the run.
pub fn next_step(report: &Report) -> Option<&'static str> {
    let fails = |verdict| report.policy.fails_on(verdict) && report.count(verdict) > 0;
    Some(if report.passed() {
        return None;
    } else if report.patch_failure().is_some() {
        "No file was changed. See why the patch was not applied, then try again."
    } else if fails(Verdict::Contradicted) {
        "Do the work that was claimed, or correct the claim."
    } else if report.fails_on_a_warning() {
        "Undo what each warning reports, or say in the claims or the summary that it was done."
    } else if fails(Verdict::Unverifiable) {
        "Restate each unverifiable claim as its reason suggests, or check it yourself."
    } else if report.results.is_empty() && report.sentences_left_alone.is_none() {
        "Say what was meant to change, with --claims or --summary."
    } else {
        "Review each change that no claim explains, then claim it or undo it."
    })
}
