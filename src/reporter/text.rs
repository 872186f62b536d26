//! The report for people.

use owo_colors::Style as Ink;
use serde::Serialize;
use serde_json::Value;

use super::digest::{DigestMark, DigestView, ShownSection};
use super::page::Page;
use super::warnings::{self, WarningLine};
use super::wording::{self, counted, place};
use super::{Style, json, reasons};
use crate::verifier::{ClaimResult, PatchOutcome, Report, Softened, Verdict};

// Only marks and headings have a colour, and one that reads on light and dark alike.
const PLAIN: Ink = Ink::new();
const GOOD: Ink = Ink::new().green();
const BAD: Ink = Ink::new().red();
const DOUBT: Ink = Ink::new().magenta();
const NOTE: Ink = Ink::new().cyan();

/// With more entries than this below them, contradictions have left the screen.
const SCREENFUL: usize = 12;
const CONTRADICTIONS_REPEATED: usize = 3;

pub fn render(report: &Report, style: &Style) -> String {
    let mut page = Page::new(style);
    let digest = DigestView::new(report, style);
    if style.digest_only {
        digest_lines(&mut page, &digest);
        brief_outcome(&mut page, report, &digest);
        return page.finish();
    }
    let rule = "═".repeat(style.width.unwrap_or(usize::MAX).min(55));
    page.line(PLAIN, &rule);
    page.line(PLAIN.bold(), "  Nowreck Verification Report");
    page.line(PLAIN, &rule);
    if report.overview.is_some() {
        page.blank();
        digest_lines(&mut page, &digest);
    }
    summary(&mut page, report);
    if let Some(outcome) = &report.patch {
        patch(&mut page, outcome);
    }
    verdicts(&mut page, report, Verdict::Confirmed, style.verbose);
    verdicts(&mut page, report, Verdict::Contradicted, style.verbose);
    warning_lines(&mut page, report, style.verbose);
    verdicts(&mut page, report, Verdict::Unverifiable, style.verbose);
    if style.verbose {
        softened(&mut page, report);
    }
    let listed = unexplained(&mut page, report, style.verbose);
    files(&mut page, report);
    let below = report.count(Verdict::Unverifiable) + listed + report.not_analysed.len();
    outcome(&mut page, report, &digest, below > SCREENFUL);
    page.finish()
}

fn digest_lines(page: &mut Page, digest: &DigestView) {
    page.line(PLAIN.bold(), &format!("  {}", digest.totals));
    for ShownSection { title, lines } in &digest.sections {
        page.blank();
        page.line(PLAIN.bold(), &format!("  {title}"));
        for line in lines {
            let (ink, mark) = match line.mark {
                DigestMark::Contradicted => (BAD, "  ✗ "),
                DigestMark::Warning => (DOUBT, "  ⚠ "),
                DigestMark::Unverifiable => (DOUBT, "  ? "),
                DigestMark::Confirmed => (GOOD, "  ✓ "),
                DigestMark::LeftOut => (NOTE, "  ! "),
                DigestMark::Plain | DigestMark::Continued => (PLAIN, "    "),
            };
            page.item(ink, mark, &line.to_string());
        }
    }
    if let Some(note) = &digest.cut_note {
        page.item(PLAIN, "  ", &note.to_string());
    }
}

/// A run that had nothing to check has not passed anything.
fn brief_outcome(page: &mut Page, report: &Report, digest: &DigestView) {
    page.blank();
    let (ink, label) = match report.passed() {
        false => (BAD, "  FAILED: "),
        true if report.results.is_empty() => (PLAIN, "  No claims were checked"),
        true if digest.earns_a_tick => (GOOD, "  PASSED: "),
        true => (PLAIN, "  PASSED: "),
    };
    let tally = match digest.tally.strip_prefix(wording::NO_CLAIMS) {
        Some(rest) if report.passed() => format!("{rest}."),
        _ => digest.tally.clone(),
    };
    page.item(ink.bold(), label, &tally);
    if let Some(step) = wording::next_step(report) {
        page.item(PLAIN.bold(), "  Next: ", step);
    }
}

fn summary(page: &mut Page, report: &Report) {
    page.blank();
    page.line(PLAIN.bold(), "  Summary");
    page.line(PLAIN, &format!("  {}", "─".repeat(20)));
    let mut bullet = |ink, text: String| page.item(ink, "  ● ", &text);
    let claims = counted(report.results.len(), "claim");
    bullet(PLAIN, format!("{claims} total"));
    let confirmed = report.count(Verdict::Confirmed);
    bullet(GOOD, format!("{confirmed} confirmed"));
    for (ink, verdict, word) in [
        (BAD, Verdict::Contradicted, "contradicted"),
        (DOUBT, Verdict::Unverifiable, "unverifiable"),
    ] {
        if let count @ 1.. = report.count(verdict) {
            bullet(ink, format!("{count} {word}"));
        }
    }
    if let count @ 1.. = report.undisclosed().count() {
        bullet(DOUBT, counted(count, "warning"));
    }
    if let count @ 1.. = report.unexplained.len() {
        bullet(NOTE, counted(count, "unexplained change"));
    }
    if let count @ 1.. = report.not_analysed.len() {
        bullet(PLAIN, counted(count, "file") + " not analysed");
    }
    if let Some(count @ 1..) = report.sentences_left_alone {
        bullet(PLAIN, counted(count, "sentence") + " left alone");
    }
}

fn patch(page: &mut Page, outcome: &PatchOutcome) {
    page.heading(PLAIN, "PATCH");
    for line in wording::patch_lines(outcome) {
        let ink = match line.chars().next() {
            Some('+') => GOOD,
            Some('-') => BAD,
            Some('@') => NOTE,
            _ => PLAIN,
        };
        // The bar keeps a line of the patch from passing for a line of the report.
        page.line(ink, &format!("  │ {line}"));
    }
    if let Some(failure) = outcome.why_not_applied() {
        page.item(BAD, "  ✗ ", failure);
    }
}

fn look(verdict: Verdict) -> (Ink, &'static str, &'static str) {
    match verdict {
        Verdict::Confirmed => (GOOD, "  ✓ ", "    Evidence: "),
        Verdict::Contradicted => (BAD, "  ✗ ", "    Evidence: "),
        Verdict::Unverifiable => (DOUBT, "  ? ", "    Reason: "),
    }
}

fn verdicts(page: &mut Page, report: &Report, verdict: Verdict, verbose: bool) {
    if report.count(verdict) > 0 {
        page.heading(look(verdict).0, &verdict.to_string());
    }
    for result in report.with_verdict(verdict) {
        judgement(page, result);
        if verbose {
            details(page, result);
        }
    }
}

fn warning_lines(page: &mut Page, report: &Report, verbose: bool) {
    let lines = match verbose {
        true => report.undisclosed().map(WarningLine::from).collect(),
        false => warnings::fold(report.undisclosed()),
    };
    if !lines.is_empty() {
        page.heading(DOUBT, "WARNINGS");
    }
    for line in lines {
        page.item(DOUBT, "  ⚠ ", &format!("{} {line}", line.kind));
    }
}

fn judgement(page: &mut Page, result: &ClaimResult) {
    let (ink, mark, label) = look(result.verdict);
    let claim = &result.claim;
    let mut title = wording::claim_title(claim);
    if !claim.file_path.is_empty() {
        title.extend([" → ", &place(&claim.file_path, claim.line_number)]);
    }
    page.item(ink, mark, &format!("{title}  (conf: {})", percent(result)));
    if let Some(quotation) = wording::quotation(result) {
        page.item(PLAIN, "    Said: ", &quotation);
    }
    page.item(PLAIN, label, &result.reason.to_string());
}

fn softened(page: &mut Page, report: &Report) {
    if !report.softened.is_empty() {
        page.heading(NOTE, "LEFT ALONE");
    }
    for Softened { claim, sentence, why } in &report.softened {
        page.item(
            NOTE,
            "  - ",
            &format!("{}: {}", wording::claim_title(claim), reasons::softener(*why)),
        );
        page.item(PLAIN, "    Said: ", &format!("\"{sentence}\""));
    }
}

fn percent(result: &ClaimResult) -> String {
    format!("{:3.0}%", json::confidence(result) * 100.0)
}

fn details(page: &mut Page, result: &ClaimResult) {
    page.line(PLAIN, "    Claim:");
    fields(page, json::JsonClaim::from(&result.claim));
    if let Some(explanation) = &result.claim.explanation {
        page.item(PLAIN, "      explanation: ", explanation);
    }
    if let Some(fact) = &result.matched {
        page.line(PLAIN, "    Matched:");
        fields(page, json::Change::from(fact));
    }
    page.item(PLAIN, "    Confidence: ", &percent(result));
}

/// Lists the fields that the JSON report has, but for the empty ones.
fn fields(page: &mut Page, record: impl Serialize) {
    let record = serde_json::json!(record);
    for (name, value) in record.as_object().into_iter().flatten() {
        match value {
            Value::Null => {}
            Value::String(text) => page.line(PLAIN, &format!("      {name}: {text}")),
            number => page.line(PLAIN, &format!("      {name}: {number}")),
        }
    }
}

/// Returns how many changes it listed.
fn unexplained(page: &mut Page, report: &Report, verbose: bool) -> usize {
    let listed = wording::folded(report, verbose);
    if !listed.is_empty() {
        page.heading(NOTE, "UNEXPLAINED CHANGES");
    }
    for &(change, inside) in &listed {
        let fact = &change.fact;
        let title = wording::fact_title(fact);
        let place = place(&fact.file_path, wording::line_of(change));
        let note = wording::inside_note(inside);
        page.item(NOTE, "  ! ", &format!("{title} ({place}){note}"));
        if verbose {
            page.line(PLAIN, "    Change:");
            fields(page, json::Change::from(fact));
        }
    }
    listed.len()
}

fn files(page: &mut Page, report: &Report) {
    if !report.not_analysed.is_empty() {
        page.heading(PLAIN, "NOT ANALYSED");
    }
    for file in &report.not_analysed {
        let text = format!("{} ({})", file.file_path, wording::why_not_analysed(file));
        page.item(NOTE, if file.needs_claim { "  ! " } else { "  - " }, &text);
    }
    if wording::doubtful_syntax(report).next().is_some() {
        page.heading(DOUBT, "SYNTAX ERRORS");
    }
    for error in wording::doubtful_syntax(report) {
        page.item(DOUBT, "  - ", &format!("{error} {}", wording::SYNTAX_ERROR));
    }
}

/// The last lines are all that a terminal shows of a long report.
fn outcome(page: &mut Page, report: &Report, digest: &DigestView, repeat_contradictions: bool) {
    page.blank();
    let (ink, label) = match report.passed() {
        true if digest.earns_a_tick => (GOOD, "  PASSED: "),
        true => (PLAIN, "  PASSED: "),
        false => (BAD, "  FAILED: "),
    };
    page.item(ink.bold(), label, &wording::tally(report));
    if repeat_contradictions {
        report
            .with_verdict(Verdict::Contradicted)
            .take(CONTRADICTIONS_REPEATED)
            .for_each(|result| judgement(page, result));
    }
    if let Some(step) = wording::next_step(report) {
        page.item(PLAIN.bold(), "  Next: ", step);
    }
}
