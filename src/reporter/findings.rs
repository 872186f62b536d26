//! A report as one list of things to look at, for the formats that CI services read.

use super::warnings::{self, WarningLine};
use super::wording::{self, place};
use crate::claims::ClaimType;
use crate::detector::warnings::WarningKind;
use crate::verifier::{ClaimResult, NotAnalysed, Position, Report, Unexplained, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnnotationKind {
    UnusablePatch,
    Contradicted(ClaimType),
    Warning(WarningKind),
    Unverifiable,
    Unexplained,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

impl AnnotationKind {
    pub fn level(self) -> Severity {
        match self {
            Self::UnusablePatch | Self::Contradicted(_) => Severity::Error,
            Self::Unverifiable | Self::Warning(_) => Severity::Warning,
            Self::Unexplained => Severity::Note,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::UnusablePatch => "PATCH",
            Self::Contradicted(_) => "CONTRADICTED",
            Self::Unverifiable => "UNVERIFIABLE",
            Self::Warning(kind) => kind.into(),
            Self::Unexplained => "UNEXPLAINED",
        }
    }
}

pub struct Annotation<'a> {
    pub kind: AnnotationKind,
    /// The claim or change, without a line number, so that it stays the same as code moves.
    pub subject: String,
    pub message: String,
    /// A path and a line. A sentence may name no file.
    pub place: Option<(&'a str, u32)>,
}

/// Worst first. Unless `unfolded`, a change stands for those inside it.
pub fn findings(report: &Report, unfolded: bool) -> impl Iterator<Item = Annotation<'_>> {
    let contradicted = report
        .with_verdict(Verdict::Contradicted)
        .map(|result| claim(result, AnnotationKind::Contradicted(result.claim.claim_type)));
    let unverifiable = report
        .with_verdict(Verdict::Unverifiable)
        .map(|result| claim(result, AnnotationKind::Unverifiable));
    unusable_patch(report)
        .into_iter()
        .chain(contradicted)
        .chain(undisclosed(report))
        .chain(unverifiable)
        .chain(wording::doubtful_syntax(report).map(syntax_error))
        .chain(unexplained(report, unfolded))
}

pub fn unusable_patch(report: &Report) -> Option<Annotation<'_>> {
    report.patch_failure().map(|failure| Annotation {
        kind: AnnotationKind::UnusablePatch,
        subject: "not applied".to_owned(),
        message: format!("The model's patch was not applied: {failure}"),
        place: None,
    })
}

/// The warnings that nothing discloses, folded.
pub fn undisclosed(report: &Report) -> impl Iterator<Item = Annotation<'_>> {
    warnings::fold(report.undisclosed()).into_iter().map(|line: WarningLine| Annotation {
        kind: AnnotationKind::Warning(line.kind),
        message: line.to_string(),
        place: Some((line.path, line.line)),
        subject: line.text,
    })
}

/// The changes, and with `--strict` the files, that still need a claim.
pub fn unexplained(report: &Report, unfolded: bool) -> impl Iterator<Item = Annotation<'_>> {
    let files = report.not_analysed.iter().filter(|file| file.needs_claim);
    wording::folded(report, unfolded)
        .into_iter()
        .map(|(listed, inside)| change(listed, inside))
        .chain(files.map(unclaimed_file))
}

fn claim(result: &ClaimResult, kind: AnnotationKind) -> Annotation<'_> {
    let claim = &result.claim;
    let place = match &result.position {
        Some(position) => (position.path.as_str(), position.line),
        None => (claim.file_path.as_str(), 1),
    };
    Annotation {
        kind,
        subject: wording::claim_title(claim),
        message: verdict_message(result),
        place: Some(place).filter(|(path, _)| !path.is_empty()),
    }
}

/// `ADD_FUNCTION greet is CONTRADICTED: ...`, with the sentence if there is one.
pub fn verdict_message(result: &ClaimResult) -> String {
    let title = wording::claim_title(&result.claim);
    let message = format!("{title} is {}: {}", result.verdict, result.reason);
    match wording::quotation(result) {
        Some(quotation) => format!("{message} — {quotation}"),
        None => message,
    }
}

fn change(change: &Unexplained, inside: usize) -> Annotation<'_> {
    let path = &change.fact.file_path;
    let subject = wording::fact_title(&change.fact);
    let shown = place(path, wording::line_of(change));
    let note = wording::inside_note(inside);
    Annotation {
        kind: AnnotationKind::Unexplained,
        message: format!("No claim explains {subject} ({shown}){note}"),
        subject,
        place: Some((path, change.line)),
    }
}

fn unclaimed_file(file: &NotAnalysed) -> Annotation<'_> {
    Annotation {
        kind: AnnotationKind::Unexplained,
        subject: file.file_path.clone(),
        message: not_analysed_message(file),
        place: Some((&file.file_path, 1)),
    }
}

pub fn not_analysed_message(file: &NotAnalysed) -> String {
    let why = wording::why_not_analysed(file);
    format!("Not analysed: {} ({why})", file.file_path)
}

pub fn syntax_error(error: &Position) -> Annotation<'_> {
    Annotation {
        kind: AnnotationKind::Warning(WarningKind::SyntaxError),
        subject: error.path.clone(),
        message: format!("{error} {}", wording::SYNTAX_ERROR),
        place: Some((&error.path, error.line)),
    }
}
