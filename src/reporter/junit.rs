//! JUnit XML, as GitLab and Jenkins read it: one case for each claim, warning and unexplained change.

use std::collections::HashMap;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite, XmlString};

use super::findings::{self, Annotation};
use super::wording;
use crate::text::printable;
use crate::verifier::{ClaimResult, Report, Verdict};

/// GitLab refuses a file of over 30 MB.
const MOST_CHANGES: usize = 25_000;

pub fn render(report: &Report) -> String {
    let mut suite = JunitSuite::new();
    for result in &report.results {
        suite.add_claim(result, report.policy.fails_on(result.verdict));
    }
    if let Some(finding) = findings::unusable_patch(report) {
        suite.add_finding(&finding, true);
    }
    for finding in findings::undisclosed(report) {
        suite.add_finding(&finding, report.policy.fail_on_warning);
    }
    let mut changes = findings::unexplained(report, false);
    for finding in changes.by_ref().take(MOST_CHANGES) {
        suite.add_finding(&finding, report.policy.fail_on_unexplained);
    }
    // Jenkins takes a report without a case for an error.
    if suite.cases.test_cases.is_empty() {
        suite.add("no claims".to_owned(), "", TestCaseStatus::success());
    }
    suite.cases.set_system_out(notes(report, changes.count()));
    let mut document = quick_junit::Report::new("nowreck");
    document.add_test_suite(suite.cases);
    document.to_string().expect("a string takes any text")
}

/// What makes no case.
fn notes(report: &Report, left_out: usize) -> String {
    let mut notes = vec![wording::headline(report)];
    notes.extend((left_out > 0).then(|| wording::left_out(left_out)));
    let errors = wording::doubtful_syntax(report).map(findings::syntax_error);
    notes.extend(errors.map(|finding| finding.message));
    let files = report.not_analysed.iter().take(MOST_CHANGES);
    notes.extend(files.map(findings::not_analysed_message));
    let notes: Vec<_> = notes.iter().map(|note| printable(note)).collect();
    notes.join("\n")
}

struct JunitSuite {
    cases: TestSuite,
    /// How often each name was asked for.
    names: HashMap<XmlString, usize>,
}

impl JunitSuite {
    fn new() -> Self {
        Self { cases: TestSuite::new("verification"), names: HashMap::new() }
    }

    fn add_claim(&mut self, result: &ClaimResult, fails: bool) {
        let claim = &result.claim;
        let name = match &claim.symbol_name {
            Some(symbol) => format!("{} {symbol}", claim.claim_type),
            None => claim.claim_type.to_string(),
        };
        let message = findings::verdict_message(result);
        let status = match result.verdict {
            Verdict::Confirmed => TestCaseStatus::success(),
            verdict => not_passed(fails, &verdict.to_string(), &message),
        };
        self.add(name, &claim.file_path, status).set_system_out(printable(&message));
    }

    fn add_finding(&mut self, finding: &Annotation, fails: bool) {
        let label = finding.kind.label();
        let path = finding.place.map_or("", |(path, _)| path);
        let status = not_passed(fails, label, &finding.message);
        self.add(format!("{label} {}", finding.subject), path, status);
    }

    fn add(&mut self, name: String, path: &str, status: TestCaseStatus) -> &mut TestCase {
        let mut case = TestCase::new(self.unique(&printable(&name)), status);
        if path.is_empty() {
            case.set_classname("nowreck");
        } else {
            case.set_classname(printable(path));
            case.extra.insert("file".into(), printable(path).into());
        }
        let cases = &mut self.cases.add_test_case(case).test_cases;
        cases.last_mut().expect("one was just added")
    }

    /// GitLab keeps only the first of the cases that share a name.
    fn unique(&mut self, name: &str) -> XmlString {
        let uses = self.names.entry(name.into()).or_default();
        *uses += 1;
        match *uses {
            1 => name.into(),
            uses => self.unique(&format!("{name} ({uses})")),
        }
    }
}

/// What `--fail-on` lets through is skipped, so that cases fail exactly when the run does.
fn not_passed(fails: bool, label: &str, message: &str) -> TestCaseStatus {
    let mut status = match fails {
        true => TestCaseStatus::non_success(NonSuccessKind::Failure),
        false => TestCaseStatus::skipped(),
    };
    let message = printable(message);
    status.set_type(label).set_message(&message).set_description(&message);
    status
}
