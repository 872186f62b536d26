//! Each report format, read with the kind of parser that its consumer uses.

use nowreck::claims::{ClaimRecord, ClaimType};
use nowreck::detector::{Fact, FactType, Unread};
use nowreck::reporter::{Format, Style, render};
use nowreck::scanner::SymbolKind::{Class, Function};
use nowreck::states::Status;
use nowreck::verifier::{
    Cause, ClaimResult, NotAnalysed, PatchOutcome, Position, Report, Unexplained, Verdict,
};

mod github;
mod json;
mod junit;
mod markdown;
mod sarif;
mod schemas;
mod text;

/// Pieces of text that mean something to a terminal, a parser or GitHub.
const HOSTILE: [&str; 30] = [
    "\x1b[2J",
    "\r",
    "\n",
    "\0",
    "\u{9b}",
    "\u{202e}",
    "\u{ffff}",
    "]]>",
    "\n::error::x",
    "##[error]",
    "@someone",
    "#12",
    "`",
    "```",
    "<b>",
    "</details>",
    "[a](http://x.test)",
    "**",
    "_",
    "www.x.test",
    ":smile:",
    "%0A",
    "{0}",
    "\\",
    "\"",
    "(",
    ")",
    " ",
    " ",
    "word",
];

fn shown(report: &Report, format: Format) -> String {
    render(report, format, &Style::default())
}

fn judged(verdict: Verdict, name: &str, path: &str) -> ClaimResult {
    ClaimResult {
        claim: ClaimRecord {
            symbol_name: Some(name.to_owned()),
            confidence: 0.7,
            ..ClaimRecord::new(ClaimType::Add(Function), path)
        },
        verdict,
        matched: None,
        reason: Cause::PatchFailed(format!("about `{name}` in {path}:3")).into(),
        position: (!path.is_empty()).then(|| Position::new(path, 3)),
        sentence: None,
        id: None,
        commit: None,
    }
}

fn added(name: &str, path: &str) -> Unexplained {
    Unexplained {
        fact: Fact {
            symbol_name: Some(name.to_owned()),
            line_number: Some(7),
            ..Fact::about_file(FactType::Add(Function), path)
        },
        line: 7,
        inside: None,
    }
}

fn unread(path: &str) -> NotAnalysed {
    NotAnalysed {
        file_path: path.to_owned(),
        status: Status::Modified,
        reason: Unread::OtherLanguage,
        needs_claim: false,
        data: None,
    }
}

/// One of each verdict, and a new class with a method.
fn mixed() -> Report {
    let (mut class, mut method) = (added("Cart", "app.py"), added("total", "app.py"));
    class.fact.change_type = FactType::Add(Class);
    method.fact.parent_class = Some("Cart".to_owned());
    method.inside = Some(1);
    Report {
        results: vec![
            judged(Verdict::Confirmed, "greet", "app.py"),
            judged(Verdict::Unverifiable, "guess", "app.py"),
            judged(Verdict::Contradicted, "wave", "app.py"),
        ],
        unexplained: vec![method, class],
        not_analysed: vec![unread("logo.png")],
        syntax_errors: vec![Position::new("broken.py", 2)],
        ..Report::default()
    }
}

fn huge() -> Report {
    let mut report = mixed();
    let changes = (0..26_000).map(|n| added(&format!("f{n}"), "src/generated.py"));
    report.unexplained.extend(changes);
    report
}

fn from_prose() -> Report {
    let mut result = judged(Verdict::Contradicted, "wave", "");
    result.sentence = Some("Added wave() at last".to_owned());
    result.commit = Some("0123456789abcdef0123456789abcdef01234567".to_owned());
    let mut report = Report {
        results: vec![result],
        unexplained: vec![added("greet", "app.py")],
        sentences_left_alone: Some(2),
        ..Report::default()
    };
    report.policy.fail_on_unexplained = false;
    report
}

fn with_patch(failure: Option<&str>) -> Report {
    let patch = PatchOutcome {
        refusal: None,
        text: "--- a/app.py\n+++ b/app.py\n@@ -0,0 +1 @@\n+def greet(): pass\n".to_owned(),
        files: vec!["app.py".to_owned()],
        failure: failure.map(str::to_owned),
    };
    Report { patch: Some(patch), ..Report::default() }
}

/// Reports of one shape, with hostile text in every field that users control.
fn hostile() -> impl Iterator<Item = Report> {
    let mut random = fastrand::Rng::with_seed(5);
    let mut text = move || {
        let pieces = (0..random.usize(1..6)).map(|_| HOSTILE[random.usize(..HOSTILE.len())]);
        pieces.collect::<String>()
    };
    (0..200).map(move |_| {
        let mut result = judged(Verdict::Contradicted, &text(), &text());
        result.reason = Cause::PatchFailed(format!("{} {}", result.reason, text())).into();
        result.sentence = Some(text());
        result.claim.explanation = Some(text());
        let mut report = with_patch(Some(&text()));
        report.patch.as_mut().unwrap().text = text();
        report.results = vec![result];
        report.unexplained = vec![added(&text(), &text())];
        report.not_analysed = vec![unread(&text())];
        report.syntax_errors = vec![Position::new(&text(), 1)];
        report
    })
}

/// Checks documents against a JSON Schema.
fn validator(schema: serde_json::Value) -> impl Fn(&serde_json::Value) -> Result<(), String> {
    let mut schemas = boon::Schemas::new();
    let mut compiler = boon::Compiler::new();
    compiler.enable_format_assertions();
    compiler.add_resource("urn:schema", schema).unwrap();
    let index = compiler.compile("urn:schema", &mut schemas).unwrap();
    move |document| schemas.validate(document, index).map_err(|error| format!("{error:#}"))
}

#[test]
fn no_format_lets_a_terminal_escape_or_a_workflow_command_through() {
    let verbose = Style { verbose: true, ..Style::default() };
    for report in hostile() {
        for &format in <Format as clap::ValueEnum>::value_variants() {
            let output = render(&report, format, &verbose);
            assert!(!output.contains(['\x1b', '\r', '\0', '\u{9b}', '\u{202e}']), "{output}");
            assert!(!output.contains("##["), "{output}");
            let is_command = |line: &str| line.trim_start().starts_with("::");
            assert_eq!(output.lines().any(is_command), format == Format::Github, "{output}");
        }
    }
}

#[test]
fn every_format_covers_every_mode() {
    for &format in <Format as clap::ValueEnum>::value_variants() {
        for (report, expected) in [
            (from_prose(), "at last"),
            (from_prose(), "0123456789"),
            (with_patch(Some("no such context")), "no such context"),
            (mixed(), "logo.png"),
            (mixed(), "broken.py"),
        ] {
            let output = shown(&report, format);
            assert!(output.contains(expected), "{expected} in {output}");
            assert!(output.ends_with('\n'));
        }
    }
}
