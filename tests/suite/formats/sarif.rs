use serde_json::Value;

use super::*;

fn log(report: &Report) -> Value {
    serde_json::from_str(&shown(report, Format::Sarif)).unwrap()
}

fn run(report: &Report) -> Value {
    log(report)["runs"][0].take()
}

fn place(result: &Value) -> (&str, u64) {
    let place = &result["locations"][0]["physicalLocation"];
    let uri = place["artifactLocation"]["uri"].as_str().unwrap();
    (uri, place["region"]["startLine"].as_u64().unwrap())
}

#[test]
fn results_come_worst_first_with_their_rule_and_line() {
    let run = run(&mixed());
    let results = run["results"].as_array().unwrap();
    let found = results.iter().map(|result| {
        let rule = &run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
        assert_eq!(rule["id"], result["ruleId"]);
        assert_eq!(rule["defaultConfiguration"]["level"], result["level"]);
        for text in ["shortDescription", "fullDescription", "help"] {
            assert!(!rule[text]["text"].as_str().unwrap().is_empty());
        }
        let [id, level] = ["ruleId", "level"].map(|key| result[key].as_str().unwrap());
        (id, level, place(result))
    });
    let expected = [
        ("NW001", "error", ("app.py", 3)),
        ("NW014", "warning", ("app.py", 3)),
        ("NW030", "warning", ("broken.py", 2)),
        ("NW015", "note", ("app.py", 7)),
        ("NW015", "note", ("app.py", 7)),
    ];
    assert_eq!(found.collect::<Vec<_>>(), expected);
}

#[test]
fn each_type_of_claim_has_a_rule_of_its_own() {
    let mut report = Report::default();
    for claim_type in ClaimType::all() {
        let mut result = judged(Verdict::Contradicted, "f", "a.py");
        result.claim.claim_type = claim_type;
        report.results.push(result);
    }
    let run = run(&report);
    let results = run["results"].as_array().unwrap().iter();
    let ids: Vec<_> = results.map(|it| &it["ruleId"].as_str().unwrap()[3..]).collect();
    let expected = "01 02 16 03 04 17 05 06 18 07 08 19 09 10 20 21 22 23 11 12 24 25 13 26 27 28";
    assert_eq!(ids.join(" "), expected);
}

#[test]
fn paths_are_encoded_and_messages_hold_no_link_or_placeholder() {
    let mut report = Report::default();
    let result = judged(Verdict::Contradicted, "{0}[a](1)", "a:b/é #1%.py");
    report.results.push(result);
    let result = &run(&report)["results"][0];
    assert_eq!(place(result).0, "a%3Ab/%C3%A9%20%231%25.py");
    assert!(result["message"]["text"].as_str().unwrap().contains(r"{{0}}\[a\](1)"));
}

#[test]
fn a_sentence_without_a_file_is_placed_at_the_first_change() {
    let mut report = from_prose();
    report.not_analysed.push(unread("notes.md"));
    assert_eq!(place(&run(&report)["results"][0]), ("app.py", 7));
    report.unexplained.clear();
    assert_eq!(place(&run(&report)["results"][0]), ("notes.md", 1));
}

#[test]
fn stays_within_what_github_accepts_and_says_so() {
    let run = run(&huge());
    assert_eq!(run["results"].as_array().unwrap().len(), 25_000);
    assert_eq!(run["results"][0]["ruleId"], "NW001");
    assert!(run["invocations"].to_string().contains("1005 more left out"));
}

/// The schema belongs to OASIS, so it is not in this repository.
#[test]
fn fits_the_schema_that_sarif_schema_names() {
    let Some(path) = std::env::var_os("SARIF_SCHEMA") else {
        return eprintln!("skipped: SARIF_SCHEMA is not set");
    };
    let validate = validator(serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap());
    let reports = [Report::default(), mixed(), from_prose(), with_patch(Some("empty"))];
    for report in hostile().chain(reports) {
        validate(&log(&report)).unwrap();
    }
    let mut broken = log(&mixed());
    broken["runs"][0]["results"][0]["level"] = "fatal".into();
    assert!(validate(&broken).is_err());
}

#[test]
fn results_at_one_place_have_line_hashes_that_keep_them_apart() {
    let project = crate::support::Project::repository();
    project.write("app.py", "x = 1\n");
    let summary = "Added the function `greet`. Added the function `wave`.";
    let args = ["fix", "--compare", "HEAD", "--format", "sarif", "--summary", summary];
    let log: serde_json::Value =
        serde_json::from_str(&crate::support::run(&project, &args).out).unwrap();
    let [one, other] = [0, 1].map(|index| &log["runs"][0]["results"][index]);
    assert_eq!((&one["ruleId"], &one["locations"]), (&other["ruleId"], &other["locations"]));
    let [one, other] = [one, other]
        .map(|result| result["partialFingerprints"]["primaryLocationLineHash"].as_str().unwrap());
    assert_ne!(one, other);
}
