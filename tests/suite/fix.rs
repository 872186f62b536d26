//! `nowreck fix` with JSON claims: its input, its output and its exit status.

use std::path::Path;

use assert_cmd::Command;
use nowreck::claims::{MAX_CLAIMS, MAX_CLAIMS_BYTES};
use serde_json::{Value, json};

use crate::support::{Project, assert_refused};

const FOLDERS: [&str; 4] = ["--pre", "pre", "--post", "post"];
const TRUTH: &str = r#"{"claims": [
    {"type": "ADD_FUNCTION", "symbol_name": "grüße", "file_path": "app.py"}
]}
"#;

/// One function is added.
fn project() -> Project {
    let project = Project::new();
    project.write("pre/app.py", "A = 1\n");
    project.write("post/app.py", "A = 1\ndef grüße():\n    pass\n");
    project
}

fn fix(project: &Project, args: &[&str]) -> Command {
    project.nowreck(&[&["fix"], &FOLDERS[..], args].concat())
}

fn report(project: &Project, claims: &Value) -> Value {
    project.write("claims.json", claims.to_string());
    project.report(&[&FOLDERS[..], &["--claims", "@claims.json"]].concat())
}

#[test]
fn the_example_has_a_truth_a_lie_and_an_unexplained_change() {
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/example");
    let project = Project::new();
    let mut nowreck = project.nowreck(&["fix", "--pre", "before", "--post", "after"]);
    nowreck.args(["--claims", "@claims.json"]);
    let run = nowreck.current_dir(example).assert().code(1).stderr("");
    let text = String::from_utf8_lossy(&run.get_output().stdout);
    let marked = text.lines().map(str::trim);
    let marked: Vec<_> = marked.filter(|it| it.starts_with(['✓', '✗', '?', '!'])).collect();
    assert_eq!(
        marked,
        [
            "✗ CALLS_FUNCTION register calls validate_email: `register` calls `create_user`, not `validate_email` (app.py:5)",
            "! app.py: added validate_email; changed is_admin (unexplained)",
            "✓ ADD_FUNCTION validate_email → app.py  (conf: 100%)",
            "✗ CALLS_FUNCTION register calls validate_email → app.py  (conf: 100%)",
            "! CHANGED_FUNCTION is_admin (app.py:1)",
        ]
    );
}

#[test]
fn without_arguments_it_shows_its_name_and_usage() {
    let run = Project::new().nowreck(&[]).assert().success();
    let text = String::from_utf8_lossy(&run.get_output().stdout);
    assert!(text.starts_with("NoWreck v") && text.contains("Usage:"), "{text}");
}

#[test]
fn a_wrong_command_line_is_refused_in_one_line() {
    let project = project();
    for (args, cause) in [
        (&["fix"][..], "--compare"),
        (&["fix", "--pre", "pre"], "--post"),
        (&["fix", "--pre", "nowhere", "--post", "post"], "nowhere"),
        (&["fix", "--compare", "HEAD", "--pre", "pre"], "cannot be used with"),
        (&["fix", "--fail-on", "lies"], "contradicted, unverifiable, unexplained"),
        (&["fix", "--strikt"], "--strict"),
    ] {
        assert_refused(&mut project.nowreck(args), cause);
    }
}

#[test]
fn invalid_claims_are_refused_with_their_cause() {
    let project = project();
    for (claims, cause) in [
        ("", "empty"),
        (r#"{"claims": ["#, "line 1 column 12"),
        ("claims.json", "@FILE"),
        ("@absent.json", "absent.json"),
        ("@pre", "cannot read pre"),
        (r#"{"results": []}"#, r#"{"claims": [...]}"#),
        (r#"[{"explanation": "\ud800"}]"#, "escape"),
        (&"[".repeat(5000), "recursion limit"),
    ] {
        assert_refused(&mut fix(&project, &["--claims", claims]), cause);
    }
}

#[test]
fn an_invalid_claim_is_refused_by_its_number_and_field() {
    let project = project();
    let valid = json!({"type": "ADD_FUNCTION", "symbol_name": "f", "file_path": "app.py"});
    for (changes, cause) in [
        (json!({"confidence": 95}), r#""confidence" must be"#),
        (json!({"confidence": "high"}), r#""confidence" must be"#),
        (json!({"line_number": "top"}), r#""line_number" must be"#),
        (json!({"symbol_name": null, "name": "f"}), r#"ADD_FUNCTION needs "symbol_name""#),
        (json!({"symbol_name": ["f"]}), r#""symbol_name" must be a string"#),
        (json!({"symbol_name": "f".repeat(5000)}), r#""symbol_name" must be at most"#),
        (json!({"type": ""}), r#""type" is missing"#),
        (
            json!({"type": "ADD_FUNC"}),
            r#""type": "ADD_FUNC" is no claim type; the nearest is ADD_FUNCTION"#,
        ),
        (json!({"type": "RENAME_SYMBOL"}), r#"RENAME_SYMBOL needs "old_name" or"#),
        (json!({"type": "FILE_RENAMED", "old_file_path": "../a"}), r#""old_file_path""#),
        (json!({"file_path": "/elsewhere/app.py"}), r#""file_path""#),
    ] {
        let mut invalid = valid.as_object().unwrap().clone();
        invalid.extend(changes.as_object().unwrap().clone());
        let claims = json!([valid, invalid]).to_string();
        let cause = format!("claim 2: {cause}");
        assert_refused(&mut fix(&project, &["--claims", &claims]), &cause);
    }
}

#[test]
fn claims_past_a_limit_are_refused() {
    let project = project();
    let too_many = format!("[{}0]", "0,".repeat(MAX_CLAIMS));
    for (claims, cause) in [(too_many, "200000"), (" ".repeat(MAX_CLAIMS_BYTES + 1), "32 MiB")] {
        project.write("claims.json", claims);
        assert_refused(&mut fix(&project, &["--claims", "@claims.json"]), cause);
    }
}

#[test]
fn claims_are_read_however_they_were_saved() {
    let project = project();
    let windows = format!("\u{feff}{}", TRUTH.replace('\n', "\r\n"));
    let ticks = TRUTH.replace(r#""app.py""#, r#""app.py", "explanation": "```json\n[]\n```""#);
    let forms: [Vec<u8>; 8] = [
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into(),
        format!("Here they are:\r\n\r\n```JSON\r\n{TRUTH}```\r\nDone.").into(),
        format!("```diff\n+x\n```\n~~~\n[]\n~~~\n```\n{TRUTH}```").into(),
        format!("```json {}```", TRUTH.replace('\n', "")).into(),
        format!("```json\n{ticks}```").into(),
        ticks.into(),
    ];
    for bytes in forms {
        project.write("claims.json", &bytes);
        fix(&project, &["--claims", "@claims.json"]).assert().success();
        fix(&project, &["--claims", "@-"]).write_stdin(bytes).assert().success();
    }
}

#[test]
fn what_nowreck_0_17_forgives_is_forgiven() {
    let project = project();
    let claim = |line: Value| json!({"type": "FILE_MODIFIED", "file_path": "app.py", "line_number": line, "confidence": "0.5", "note": 1});
    let claims = json!([json!("3"), json!(3.0), json!(-1)].map(claim)).to_string();
    let args = ["--claims", &claims, "--form", "json", "--out", "new/folder/report"];
    fix(&project, &args).assert().code(1);
    let report: Value = serde_json::from_str(&project.read("new/folder/report")).unwrap();
    let claims = [0, 1, 2].map(|at| &report["results"][at]["claim"]);
    assert_eq!(claims.map(|it| it["line_number"].as_u64()), [Some(3), Some(3), None]);
    assert_eq!(claims[0]["confidence"], 0.5);
}

#[test]
fn an_absolute_path_inside_either_folder_is_forgiven() {
    let project = project();
    let claim = |side: &str| {
        let path = project.root.join(side).join("app.py");
        json!({"type": "FILE_MODIFIED", "file_path": path})
    };
    let claims = json!([claim("pre"), claim("post")]).to_string();
    let mut nowreck =
        project.nowreck(&["fix", "--claims", &claims, "--fail-on", "contradicted,unverifiable"]);
    nowreck.arg("--pre").arg(project.root.join("pre"));
    nowreck.arg("--post").arg(project.root.join("post"));
    nowreck.assert().success();
}

#[test]
fn only_an_unverifiable_claim_keeps_its_own_confidence() {
    let claim = |claim_type| json!({"type": claim_type, "symbol_name": "grüße", "file_path": "app.py", "confidence": 0.25});
    let claims = ["ADD_FUNCTION", "REMOVE_FUNCTION", "ADD_CLASS"].map(claim);
    let report = report(&project(), &json!(claims));
    let confidences = [0, 1, 2].map(|at| report["results"][at]["verifier_confidence"].as_f64());
    assert_eq!(confidences, [1.0, 1.0, 0.25].map(Some));
}

#[test]
fn facts_are_listed_in_the_order_of_nowreck_0_17() {
    let project = Project::new();
    project.write("pre/b.py", "class Z:\n  x = 1\n  def m(s): old()\ndef gone(): pass\n");
    project.write("post/b.py", "class Z:\n  x = 2\n  def m(s): z(); a()\ndef n(): k()\n");
    project.write("post/a.py", "class A: pass\ndef p(): pass\n");
    let report = project.report(&FOLDERS);
    let row = |change: &Value| {
        let values = change.as_object().unwrap().values().take(7);
        Vec::from_iter(values.map(|it| it.to_string().replace('"', ""))).join(" ")
    };
    let changes = report["unexplained_changes"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(changes.iter().map(row)),
        [
            "ADD_FUNCTION a.py p null 2 null null",
            "ADD_FUNCTION b.py n null 4 null null",
            "REMOVE_FUNCTION b.py gone null 4 null null",
            "ADD_CLASS a.py A null 1 null null",
            "CHANGED_FUNCTION b.py m Z 3 null null",
            "CHANGED_CLASS b.py Z null 1 null null",
            "FILE_CREATED a.py null null null null null",
            "CALL_DETECTED b.py null null null n k",
            "CALL_DETECTED b.py null Z null m a",
            "CALL_DETECTED b.py null Z null m z",
            "CALL_REMOVED b.py null Z null m old",
        ]
    );
}

#[test]
fn a_source_file_that_cannot_be_parsed_yields_a_fact_and_can_be_claimed() {
    let project = Project::new();
    project.write("pre/video.ts", b"\0\x01").write("post/video.ts", b"\0\x02");
    let too_large = vec![b' '; nowreck::scanner::MAX_FILE_BYTES as usize + 1];
    project.write("post/bundle.js", too_large);
    let symbol = json!([{"type": "ADD_FUNCTION", "symbol_name": "f", "file_path": "video.ts"}]);
    let report = report(&project, &symbol);
    assert_eq!(report["results"][0]["verdict"], "UNVERIFIABLE");
    let facts = [0, 1].map(|at| &report["unexplained_changes"][at]["change_type"]);
    assert_eq!(facts, ["FILE_CREATED", "CHANGED_MODULE"]);
    let causes = [0, 1].map(|at| report["not_analysed"][at]["reason"].as_str().unwrap());
    assert!(causes[0].contains("larger") && causes[1].contains("binary"), "{causes:?}");
    let truth = json!([
        {"type": "FILE_CREATED", "file_path": "bundle.js"},
        {"type": "FILE_MODIFIED", "file_path": "video.ts"},
    ]);
    fix(&project, &["--strict", "--claims", &truth.to_string()]).assert().success();
}

#[test]
fn in_git_a_hidden_source_file_is_listed_and_judged_only_as_claimed() {
    let project = Project::repository();
    project.commit("Start");
    project.write(".ci/release.py", "def tag(): pass\ndef upload(): pass\n");
    let report = project.report(&["--compare", "HEAD", "--strict"]);
    assert_eq!(report["not_analysed"][0]["file_path"], ".ci/release.py");
    assert_eq!((&report["success"], &report["unexplained_changes"]), (&json!(false), &json!([])));
    let claims =
        r#"[{"type": "ADD_FUNCTION", "symbol_name": "tag", "file_path": ".ci/release.py"}]"#;
    let args = ["fix", "--compare", "HEAD", "--strict", "--claims", claims];
    project.nowreck(&args).assert().success();
}

#[test]
fn a_new_syntax_error_is_named() {
    let project = project();
    project.write("post/app.py", "A = 1\ndef broken(a, b:\n    return 1\n");
    let run = fix(&project, &[]).assert().code(1);
    let text = String::from_utf8_lossy(&run.get_output().stdout);
    let (_, errors) = text.split_once("SYNTAX_ERROR").expect(&text);
    assert!(errors.contains("app.py:2"), "{text}");
}

#[test]
fn the_report_goes_to_its_file_and_is_no_change_itself() {
    let project = project();
    let args = ["--claims", TRUTH, "--strict", "--json", "--output", "post/report.json"];
    for _ in 0..2 {
        fix(&project, &args).assert().success().stdout("");
    }
    let report: Value = serde_json::from_str(&project.read("post/report.json")).unwrap();
    assert_eq!(report["summary"]["confirmed"], 1);
}

#[test]
fn a_report_that_cannot_be_saved_is_an_error_and_an_earlier_one_stays() {
    let project = project();
    assert_refused(&mut fix(&project, &["--output", "pre"]), "--output");
    assert_refused(&mut fix(&project, &["--output", "pre/app.py/report"]), "--output");
    project.write("report.txt", "earlier");
    assert_refused(&mut fix(&project, &["--output", "report.txt", "--claims", "["]), "JSON");
    assert_eq!(project.read("report.txt"), "earlier");
}

/// The binary, for tests that choose where its standard output goes.
fn redirected(
    project: &Project,
    args: &[&str],
    stdout: impl Into<std::process::Stdio>,
) -> (Option<i32>, String) {
    let mut nowreck = std::process::Command::new(env!("CARGO_BIN_EXE_nowreck"));
    nowreck.arg("fix").args(FOLDERS).args(args).current_dir(&project.root);
    let run = nowreck.stdout(stdout).output().unwrap();
    (run.status.code(), String::from_utf8(run.stderr).unwrap())
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_verdict() {
    let project = project();
    for (claims, status) in [(TRUTH, 0), ("[]", 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = redirected(&project, &["--claims", claims], writer);
        assert_eq!(run, (Some(status), String::new()));
    }
}

#[test]
fn a_file_that_the_shell_opened_for_the_report_is_no_change() {
    let project = project();
    let file = std::fs::File::create(project.root.join("post/report.json")).unwrap();
    let run = redirected(&project, &["--claims", TRUTH, "--strict", "--json"], file);
    assert_eq!(run, (Some(0), String::new()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let project = project();
    let full = std::fs::File::create("/dev/full").unwrap();
    assert_eq!(redirected(&project, &["--claims", TRUTH], full).0, Some(2));
}

#[test]
fn thousands_of_namesakes_and_claims_are_judged() {
    const COUNT: usize = 3000;
    let source = |method: &str| {
        let class =
            |at| format!("class C{at}:\n  def {method}(s): log()\ndef f(a{at}): {method}{at}()\n");
        String::from_iter((0..COUNT).map(class))
    };
    let project = Project::new();
    project.write("pre/app.py", source("run")).write("post/app.py", source("go"));
    let claims = (0..COUNT).flat_map(|at| {
        [
            json!({"type": "RENAME_SYMBOL", "symbol_name": format!("C{at}.go"), "old_name": "run", "file_path": "app.py"}),
            json!({"type": "CHANGED_FUNCTION", "symbol_name": "f", "file_path": "app.py"}),
            json!({"type": "CALLS_FUNCTION", "caller_name": "f", "called_name": format!("go{at}"), "file_path": "app.py"}),
            json!({"type": "ADD_FUNCTION", "symbol_name": format!("D{at}.go"), "file_path": "app.py"}),
        ]
    });
    let summary = &report(&project, &Value::from_iter(claims))["summary"];
    let counts = ["confirmed", "contradicted", "unexplained_count"].map(|key| &summary[key]);
    assert_eq!(counts, [3 * COUNT, COUNT, 0]);
}

#[test]
fn the_last_of_a_repeated_option_counts_and_excludes_add_up() {
    let project = Project::repository();
    project.write("a.py", "").write("b.py", "").write("c.py", "");
    let compare = ["--compare", "nowhere", "--compare", "HEAD"];
    let report = project.report(&[compare, ["--exclude", "a.py", "--exclude", "b.py"]].concat());
    assert_eq!(report["summary"]["unexplained_count"], 1);
    assert_eq!(report["unexplained_changes"][0]["file_path"], "c.py");
}

#[test]
fn a_change_of_top_level_code_points_to_its_line() {
    let project = Project::new();
    let source = "function f() {}\nit('adds', () => {\n  add(1);\n  check(MARK);\n});\n";
    project
        .write("pre/a.js", source.replace("MARK", "1"))
        .write("post/a.js", source.replace("MARK", "2"));
    let run = project.nowreck(&["fix", "--pre", "pre", "--post", "post"]).assert().code(1);
    let report = String::from_utf8_lossy(&run.get_output().stdout);
    assert!(report.contains("a.js:4"), "{report}");
}
