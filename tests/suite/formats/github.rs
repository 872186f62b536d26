use percent_encoding::percent_decode_str;

use super::*;

/// Each command as the runner splits it: name, decoded properties, decoded message.
fn commands(report: &Report) -> Vec<(String, Vec<String>, String)> {
    let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let output = shown(report, Format::Github);
    let lines = output.lines().filter_map(|line| line.trim_start().strip_prefix("::"));
    let split = lines.map(|line| {
        let (head, message) = line.split_once("::").unwrap();
        let (name, properties) = head.split_once(' ').unwrap();
        (name.to_owned(), properties.split(',').map(decoded).collect(), decoded(message))
    });
    split.collect()
}

fn names(report: &Report) -> Vec<String> {
    commands(report).into_iter().map(|(name, ..)| name).collect()
}

#[test]
fn annotates_the_worst_first() {
    assert_eq!(names(&mixed()), ["error", "warning", "warning", "notice"]);
}

#[test]
fn the_runner_reads_back_what_was_meant() {
    let mut report = Report::default();
    report.results.push(judged(Verdict::Contradicted, "A::f%0A", "a,b.py"));
    let (_, properties, message) = commands(&report).remove(0);
    assert_eq!(properties, ["file=a,b.py", "line=3", "title=CONTRADICTED ADD_FUNCTION A::f%0A"]);
    assert!(message.ends_with("about `A::f%0A` in a,b.py:3"));
}

#[test]
fn what_the_runner_would_drop_goes_to_the_log() {
    let report = huge();
    assert_eq!(names(&report).iter().filter(|name| *name == "notice").count(), 10);
    assert!(
        shown(&report, Format::Github).contains("\nnowreck: No claim explains ADD_FUNCTION f25999")
    );
}

#[test]
fn hostile_text_adds_no_command() {
    for report in hostile() {
        assert_eq!(names(&report), ["error", "error", "warning", "notice"]);
    }
}
