//! Workflow commands, which GitHub Actions shows as annotations.

use super::findings::{self, Annotation, Severity};
use super::wording::{self, clipped};
use crate::text::printable;
use crate::verifier::Report;

/// The runner keeps this many annotations of each level, so the rest are plain log lines.
const ANNOTATIONS_PER_LEVEL: usize = 10;
const LONGEST_MESSAGE: usize = 4000;
const LONGEST_TITLE: usize = 200;

pub fn render(report: &Report) -> String {
    let mut lines = Vec::new();
    let mut shown = [0; 3];
    for finding in findings::findings(report, false) {
        let shown = &mut shown[finding.kind.level() as usize];
        *shown += 1;
        lines.push(if *shown <= ANNOTATIONS_PER_LEVEL {
            annotation(&finding)
        } else {
            log_line(&finding.message)
        });
    }
    let passed_over = report.not_analysed.iter().filter(|file| !file.needs_claim);
    lines.extend(passed_over.map(|file| log_line(&findings::not_analysed_message(file))));
    lines.push(log_line(&wording::headline(report)));
    lines.extend(wording::next_step(report).map(log_line));
    lines.join("\n") + "\n"
}

/// The prefix keeps the text from starting a command.
fn log_line(text: &str) -> String {
    format!("nowreck: {}", printable(text))
}

fn annotation(finding: &Annotation) -> String {
    let command = match finding.kind.level() {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let place = finding.place.map_or_else(String::new, |(path, line)| {
        format!("file={},line={line},", property(&printable(path)))
    });
    let title = format!("{} {}", finding.kind.label(), finding.subject);
    let title = property(&clipped(&title, LONGEST_TITLE));
    let message = data(&clipped(&finding.message, LONGEST_MESSAGE));
    format!("::{command} {place}title={title}::{message}")
}

/// Takes printable text, which has no line break to escape.
fn data(text: &str) -> String {
    text.replace('%', "%25")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
