//! SARIF 2.1.0, as GitHub Code Scanning reads it.

use std::collections::HashMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::findings::{self, Annotation, AnnotationKind};
use super::sarif_rules::{self, RULES};
use super::wording;
use crate::text::printable;
use crate::verifier::{Report, Verdict};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// GitHub refuses a run with more.
const MOST_RESULTS: usize = 25_000;
const ESCAPED_IN_URIS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn render(report: &Report) -> String {
    let mut findings = findings::findings(report, true);
    let mut shown: Vec<_> = findings.by_ref().take(MOST_RESULTS).collect();
    let spare = first_change(report);
    for finding in &mut shown {
        finding.place = finding.place.or(spare);
    }
    let run = SarifRun {
        tool: json!({"driver": {
            "name": "nowreck",
            "version": env!("CARGO_PKG_VERSION"),
            "rules": Value::from_iter(RULES.iter().enumerate().map(rule)),
        }}),
        invocations: [invocation(report, findings.count())],
        column_kind: "unicodeCodePoints",
        results: shown,
    };
    super::json::to_string(&Log { schema: SCHEMA, version: "2.1.0", runs: [run] })
}

#[derive(Serialize)]
struct Log<'a> {
    #[serde(rename = "$schema")]
    schema: &'a str,
    version: &'a str,
    runs: [SarifRun<'a>; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SarifRun<'a> {
    tool: Value,
    invocations: [Value; 1],
    column_kind: &'a str,
    #[serde(serialize_with = "results")]
    results: Vec<Annotation<'a>>,
}

fn rule((index, &(kind, name, title)): (usize, &(AnnotationKind, &str, &str))) -> Value {
    let (meaning, remedy) = sarif_rules::help(kind);
    json!({
        "id": sarif_rules::id(index),
        "name": name,
        "shortDescription": {"text": title},
        "fullDescription": {"text": meaning},
        "help": {"text": remedy},
        "defaultConfiguration": {"level": kind.level().to_string()},
    })
}

/// Holds what is worth knowing and is no alert.
fn invocation(report: &Report, left_out: usize) -> Value {
    let files = report.not_analysed.iter().filter(|file| !file.needs_claim);
    let notes = std::iter::once(wording::headline(report))
        .chain((left_out > 0).then(|| wording::left_out(left_out)))
        .chain(files.map(findings::not_analysed_message))
        .map(|note| json!({"level": "note", "message": message(&note)}));
    json!({
        "executionSuccessful": true,
        "exitCode": u8::from(!report.passed()),
        "toolExecutionNotifications": Value::from_iter(notes),
    })
}

/// Writes one result at a time: as one tree, 25,000 of them would take 100 MB.
fn results<'a, S: Serializer>(
    findings: &[Annotation<'a>],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    // GitHub merges the results of one rule at one place, unless their line hashes differ. Where
    // none is given it computes one, and it warns of each that is not its own.
    let spot = |finding: &Annotation<'a>| {
        (sarif_rules::index(finding.kind), finding.place.map(|(path, line)| (path, line.max(1))))
    };
    let mut at_spot: HashMap<_, usize> = HashMap::new();
    for finding in findings {
        *at_spot.entry(spot(finding)).or_default() += 1;
    }
    let mut seen: HashMap<String, usize> = HashMap::new();
    serializer.collect_seq(findings.iter().map(|finding| {
        let mut result = result(finding);
        if at_spot[&spot(finding)] > 1 || finding.place.is_none() {
            let identity = identity(finding);
            let count = seen.entry(identity.clone()).or_default();
            *count += 1;
            let hash = format!("{}:{count}", &identity[..16]);
            result["partialFingerprints"]["primaryLocationLineHash"] = hash.into();
        }
        result
    }))
}

/// Stays the same as code moves within its file.
fn identity(finding: &Annotation) -> String {
    let path = finding.place.map_or(".", |(path, _)| path);
    let index = sarif_rules::index(finding.kind);
    blake3::hash(format!("{index}\0{path}\0{}", finding.subject).as_bytes()).to_hex()[..32].into()
}

/// GitHub shows no result without a location, so one that names no file borrows a changed one.
fn first_change(report: &Report) -> Option<(&str, u32)> {
    let unexplained = report.unexplained.iter().map(|it| (&it.fact.file_path, it.line));
    let confirmed = report
        .with_verdict(Verdict::Confirmed)
        .filter_map(|it| it.position.as_ref().map(|at| (&at.path, at.line)));
    let unread = report.not_analysed.iter().map(|file| (&file.file_path, 1));
    let (path, line) = unexplained.chain(confirmed).chain(unread).next()?;
    Some((path, line))
}

fn result(finding: &Annotation) -> Value {
    let (path, line) = finding.place.unwrap_or((".", 1));
    let line = line.max(1);
    let index = sarif_rules::index(finding.kind);
    json!({
        "ruleId": sarif_rules::id(index),
        "ruleIndex": index,
        "level": finding.kind.level().to_string(),
        "message": message(&finding.message),
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": utf8_percent_encode(path, ESCAPED_IN_URIS).to_string()},
            "region": {"startLine": line, "startColumn": 1, "endLine": line, "endColumn": 2},
        }}],
        "partialFingerprints": {"nowreck/v1": identity(finding)},
    })
}

/// In SARIF's plain text, braces make a placeholder and `[text](target)` a link.
fn message(text: &str) -> Value {
    let mut text = printable(text).replace('{', "{{").replace('}', "}}");
    if text.contains("](") {
        text = text.replace('\\', r"\\");
        text = text.replace('[', r"\[").replace(']', r"\]");
    }
    json!({"text": text})
}
