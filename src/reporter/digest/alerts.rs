//! What the digest says of claims and warnings.

use super::line::{DigestMark, Phrase, Row, name, words};
use crate::reporter::warnings;
use crate::reporter::wording::{self, clipped};
use crate::verifier::{ClaimResult, Report, Verdict};

/// The reason matters more than the whole of a long sentence.
const LONGEST_SENTENCE: usize = 70;

/// Contradictions, warnings, and what was claimed but could not be checked.
pub fn alerts(report: &Report) -> Vec<Row> {
    let patch = report.patch_failure().map(|failure| {
        Row::new(DigestMark::Contradicted, words("The patch was not applied: ").quoted(failure))
    });
    let warnings = |is_disclosed: bool| {
        let chosen = report.warnings.iter().filter(move |it| it.disclosed == is_disclosed);
        warnings::fold(chosen).into_iter().map(move |line| {
            let (mark, lead) = if is_disclosed {
                (DigestMark::Plain, "As described: ")
            } else {
                (DigestMark::Warning, "")
            };
            Row::new(mark, words(lead).quoted(&line.text).words(" (").name(line.place()).words(")"))
        })
    };
    let syntax = wording::doubtful_syntax(report).map(|error| {
        Row::new(
            DigestMark::Unverifiable,
            name(error.to_string()).words(" ").words(wording::SYNTAX_ERROR),
        )
    });
    (patch.into_iter())
        .chain(verdicts(report, Verdict::Contradicted))
        .chain(warnings(false))
        .chain(verdicts(report, Verdict::Unverifiable))
        .chain(syntax)
        .chain(warnings(true))
        .collect()
}

pub fn verdicts(report: &Report, verdict: Verdict) -> impl Iterator<Item = Row> {
    let mark = match verdict {
        Verdict::Confirmed => DigestMark::Confirmed,
        Verdict::Contradicted => DigestMark::Contradicted,
        Verdict::Unverifiable => DigestMark::Unverifiable,
    };
    report.with_verdict(verdict).map(move |result| {
        Row::new(mark, claimed(result).words(": ").quoted(result.reason.to_string()))
    })
}

/// A reader knows a sentence better than the claim that was read from it.
fn claimed(result: &ClaimResult) -> Phrase {
    let said = match &result.sentence {
        Some(sentence) if result.verdict != Verdict::Confirmed => {
            Phrase::default().quoted(format!("\"{}\"", clipped(sentence, LONGEST_SENTENCE)))
        }
        _ => name(wording::claim_title(&result.claim)),
    };
    match &result.commit {
        Some(commit) => said.words(" in commit ").name(format!("{commit:.10}")),
        None => said,
    }
}
