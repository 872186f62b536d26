//! Compares the binary's reports with what a case expects.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Output;
use std::time::Duration;

use assert_cmd::Command;
use libtest_mimic::Failed;
use serde_json::Value;

use crate::case::{Case, Section};

type Rows = BTreeSet<String>;
type Problems = Vec<String>;

pub fn run(case: &Case) -> Result<(), Failed> {
    let root = case.lay_out();
    let mut problems = check_facts(case, root.path())?;
    problems.extend(check_run(case, root.path())?);
    problems.extend(check_sentences(case, root.path())?);
    match problems.is_empty() {
        true => Ok(()),
        false => Err(problems.join("\n").into()),
    }
}

fn fix(root: &Path, args: &[String]) -> Output {
    let mut nowreck = Command::new(env!("CARGO_BIN_EXE_nowreck"));
    nowreck.args(["fix", "--pre", "pre", "--post", "post", "--json"]);
    nowreck.args(args).current_dir(root);
    nowreck.timeout(Duration::from_secs(120)).output().unwrap()
}

fn report_of(run: &Output) -> Result<Value, Failed> {
    let stderr = String::from_utf8_lossy(&run.stderr);
    serde_json::from_slice(&run.stdout).map_err(|_| format!("{}: {stderr}", run.status).into())
}

/// A run without claims.
fn check_facts(case: &Case, root: &Path) -> Result<Problems, Failed> {
    let sections = [case.get("facts"), case.get("calls")];
    if sections.iter().all(Option::is_none) {
        return Ok(Problems::new());
    }
    let all = unexplained(&report_of(&fix(root, &[]))?);
    let found: (Rows, Rows) = all.into_iter().partition(|row| !row.starts_with("CALL_"));
    let compared = sections.into_iter().zip([found.0, found.1]);
    let problems = compared.filter_map(|(section, found)| Some(differences(section?, &found)));
    Ok(problems.flatten().collect())
}

/// A run with the case's claims, summary and options.
fn check_run(case: &Case, root: &Path) -> Result<Problems, Failed> {
    let mut problems = Problems::new();
    if ["claims", "summary", "exit", "warnings"].iter().all(|kind| case.get(kind).is_none()) {
        return Ok(problems);
    }
    let run = fix(root, &arguments(case, root));
    if let Some(exit) = case.get("exit") {
        let expected = exit.args[0].parse().ok();
        if run.status.code() != expected {
            problems.push(format!("exit: expected {}, got {}", exit.args[0], run.status));
        }
        if expected == Some(2) {
            return Ok(problems);
        }
    }
    let report = report_of(&run)?;
    let results = report["results"].as_array().unwrap();
    for section in &case.sections {
        problems.extend(match section.kind.as_str() {
            "claims" => wrong_verdicts(section, results),
            "reasons" => differences(section, &reasons(results)),
            "unexplained" => differences(section, &unexplained(&report)),
            "verdicts" => differences(section, &verdicts(results)),
            "warnings" => crate::warnings::wrong_warnings(section, &report),
            _ => continue,
        });
    }
    Ok(problems)
}

/// One run for each sentence.
fn check_sentences(case: &Case, root: &Path) -> Result<Problems, Failed> {
    let mut problems = Problems::new();
    for row in case.get("sentences").into_iter().flat_map(Section::rows) {
        let (outcome, text) = row.split_once(' ').unwrap();
        let report = report_of(&fix(root, &[format!("--summary={}", text.replace("\\n", "\n"))]))?;
        let results = report["results"].as_array().unwrap();
        let has = |verdict: &&str| results.iter().any(|result| result["verdict"] == *verdict);
        let worst = ["CONTRADICTED", "UNVERIFIABLE", "CONFIRMED"].into_iter().find(has);
        let holds = match outcome {
            "TICKED" => worst == Some("CONFIRMED"),
            "UNTICKED" => worst != Some("CONFIRMED"),
            "DOUBTED" => worst == Some("UNVERIFIABLE"),
            "CAUGHT" => worst == Some("CONTRADICTED"),
            "SPARED" => worst != Some("CONTRADICTED"),
            other => panic!("unknown outcome {other:?}"),
        };
        problems.extend(
            (!holds).then(|| format!("sentences: got {worst:?} for {row}: {:?}", reasons(results))),
        );
    }
    Ok(problems)
}

fn arguments(case: &Case, root: &Path) -> Vec<String> {
    let mut args = case.get("args").map_or(Vec::new(), |it| it.args.clone());
    let mut give = |option: &str, file: &str, text: String| {
        fs::write(root.join(file), text).unwrap();
        args.extend([option.to_owned(), format!("@{file}")]);
    };
    if let Some(section) = case.get("claims") {
        let claims: Vec<_> = claims(section).map(|(_, claim)| claim).collect();
        let text = format!(r#"{{"claims": [{}]}}"#, claims.join(",\n"));
        give("--claims", "claims.json", text);
    }
    if let Some(section) = case.get("summary") {
        give("--summary", "summary.md", section.text());
    }
    args
}

/// Each row's allowed verdicts, and its claim.
fn claims(section: &Section) -> impl Iterator<Item = (&str, &str)> {
    section.rows().map(|row| row.split_once(' ').unwrap())
}

fn wrong_verdicts(section: &Section, results: &[Value]) -> Problems {
    let (given, judged) = (claims(section).count(), results.len());
    if given != judged {
        return vec![format!("claims: {given} given, {judged} judged")];
    }
    let wrong = claims(section).zip(results).filter(|((allowed, _), result)| {
        !allowed.split('|').any(|verdict| result["verdict"] == verdict)
    });
    let describe = |((allowed, claim), result): (_, &Value)| {
        let (verdict, reason) = (&result["verdict"], &result["reason"]);
        format!("claims: expected {allowed} for {claim}, got {verdict}: {reason}")
    };
    wrong.map(describe).collect()
}

/// The first of the fields that is set.
fn first_of<'a>(record: &'a Value, fields: &[&str]) -> Option<&'a str> {
    fields.iter().find_map(|field| record[field].as_str())
}

fn unexplained(report: &Value) -> Rows {
    let row = |change: &Value| {
        let name = first_of(change, &["symbol_name", "caller_name"]);
        let name = name.map(|name| match change["parent_class"].as_str() {
            Some(parent) => format!("{parent}.{name}"),
            None => name.to_owned(),
        });
        let field = |field: &str| change[field].as_str();
        let (change_type, path) = (field("change_type"), field("file_path"));
        let words = [change_type, path, name.as_deref(), field("called_name")];
        Vec::from_iter(words.into_iter().flatten()).join(" ")
    };
    let changes = report["unexplained_changes"].as_array().unwrap();
    changes.iter().map(row).collect()
}

fn verdicts(results: &[Value]) -> Rows {
    let row = |result: &Value| {
        let subject = first_of(&result["claim"], &["called_name", "symbol_name", "file_path"]);
        let verdict = result["verdict"].as_str().unwrap();
        (verdict != "UNVERIFIABLE").then(|| format!("{verdict} {}", subject.unwrap()))
    };
    results.iter().filter_map(row).collect()
}

fn reasons(results: &[Value]) -> Rows {
    let reasons = results.iter().map(|it| it["reason"].as_str().unwrap());
    reasons.map(str::to_owned).collect()
}

/// How the rows found differ from a section's. A row that starts with `?` may or may not be there.
fn differences(section: &Section, found: &Rows) -> Problems {
    let kind = &section.kind;
    let allowed: BTreeSet<_> =
        section.rows().map(|row| row.trim_start_matches(['?', ' '])).collect();
    let missing = section
        .rows()
        .filter(|row| !row.starts_with('?') && !found.contains(*row))
        .map(|row| format!("{kind}: missing {row}"));
    let unexpected = found
        .iter()
        .filter(|row| !allowed.contains(row.as_str()))
        .map(|row| format!("{kind}: unexpected {row}"));
    missing.chain(unexpected).collect()
}
