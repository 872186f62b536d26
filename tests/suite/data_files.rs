//! The keys and dependencies that reports show for data files.

use serde_json::{Value, json};

use crate::model_server::{adds_greet, app_and_server, says};
use crate::support::{Project, each, run};

fn project_with(path: &str, before: impl AsRef<[u8]>, after: impl AsRef<[u8]>) -> Project {
    let project = Project::repository();
    project.write(path, before).commit("Start");
    project.write(path, after);
    project
}

/// Each listed key, as `CHANGE NAME BEFORE AFTER`.
fn keys(project: &Project) -> Vec<String> {
    let report = project.report(&["--compare", "HEAD"]);
    assert_eq!(report["success"], true);
    let keys = report["not_analysed"][0]["keys"].as_array().cloned().unwrap_or_default();
    let words = |key: Value| {
        ["change", "name", "before", "after"].map(|it| key[it].as_str().unwrap_or("-").to_owned())
    };
    keys.into_iter().map(|key| words(key).join(" ")).collect()
}

#[test]
fn dependencies_are_told_apart_from_other_keys() {
    let project = project_with(
        "package.json",
        json!({"dependencies": {"moment": "2.30.0", "vite": "^5.0.0"}}).to_string(),
        json!({"dependencies": {"vite": "^5.4.0"}, "devDependencies": {"zod": "3.1.0"}, "type": "module"}).to_string(),
    );
    assert_eq!(keys(&project), ["added type - module"]);
    let report = project.report(&["--compare", "HEAD"]);
    assert_eq!(
        each(&report["not_analysed"][0]["dependencies"], "change"),
        ["removed", "changed", "added"]
    );
    for format in ["text", "markdown"] {
        let shown = run(&project, &["fix", "--compare", "HEAD", "--format", format]).exits(0).out;
        assert!(shown.contains("5.4.0") && shown.contains("zod"), "{shown}");
    }
}

#[test]
fn items_are_paired_by_their_names() {
    let project = project_with(
        ".github/workflows/ci.yml",
        "steps:\n- uses: a/checkout@v4\n- {name: Test, run: make}\n- name: Old\nos: [a, b]\n",
        "steps:\n- name: New\n- uses: a/checkout@v5\n- {run: make test, name: Test}\nos: [b, a]\n",
    );
    let expected = [
        "changed steps.uses a/checkout@v4 a/checkout@v5",
        "changed steps.run make make test",
        "added steps - New",
        "removed steps Old -",
        "changed os - -",
    ];
    assert_eq!(keys(&project), expected);
}

#[test]
fn how_a_file_is_saved_changes_no_key() {
    let text = "a: |\n  one\n  two\nb: [1, 'x']\n";
    let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = Vec::from_iter(saved.encode_utf16().flat_map(u16::to_le_bytes));
    for after in [saved.into_bytes(), utf16] {
        let project = project_with("A.YAML", text, after);
        assert!(
            run(&project, &["fix", "--compare", "HEAD", "--verbose"])
                .out
                .contains("no key changed")
        );
    }
}

#[test]
fn no_report_prints_what_may_be_a_secret() {
    for (path, text) in [
        ("secrets.yaml", "db: VALUE"),
        ("app.yaml", "db: {password: VALUE}"),
        ("app.yaml", "password: fixed\nother: VALUE"),
        ("app.yaml", "tokens: [VALUE]"),
        ("app.yaml", "env: [{name: DB_PASSWORD, value: VALUE}]"),
        ("app.yaml", "environment: [DB_PASSWORD=VALUE]"),
        ("app.yaml", "kind: Secret\ndata: {db: VALUE}"),
        ("app.yaml", "cmd: mysql --password=VALUE"),
        ("app.yaml", "dsn: 'app:VALUE@tcp(db)/app'"),
        ("app.yaml", "hook: https://b.example/?token=VALUE"),
        ("app.yaml", "db_pw: VALUE\nstripe_key: VALUE"),
        ("app.toml", "db = 'postgres://app:VALUE@db/app'"),
        ("app.json", r#"{"a": "q8Zt3Lm0Xw7Rk2Vb9Nc4VALUE", "q8Zt3Lm0Xw7Rk2Vb9Nc4VALUE": 1}"#),
        ("package.json", r#"{"dependencies": {"db": "https://a:VALUE@b.example"}}"#),
    ] {
        let project =
            project_with(path, text.replace("VALUE", "hunter1"), text.replace("VALUE", "hunter2"));
        let summary = format!("Set `db` to 5 in `{path}`.");
        for format in ["text", "json", "markdown", "sarif"] {
            let args = [
                "fix",
                "--compare",
                "HEAD",
                "--verbose",
                "--format",
                format,
                "--summary",
                &summary,
            ];
            let shown = run(&project, &args).exits(0).out;
            assert!(shown.contains(path) && !shown.contains("hunter"), "{shown}");
        }
    }
}

#[test]
fn a_value_of_another_type_is_a_change() {
    for (path, before, after, shown) in [
        ("app.json", r#"{"debug": false}"#, r#"{"debug": "false"}"#, r#"false → "false""#),
        ("app.toml", "port = 80", r#"port = "80""#, r#"80 → "80""#),
        ("app.yaml", "python: '3.10'", "python: 3.10", r#""3.10" → 3.10"#),
    ] {
        let digest = run(&project_with(path, before, after), &["check"]).out;
        assert!(digest.contains(shown), "{digest}");
    }
}

#[test]
fn only_a_sentence_may_group_digits_with_commas() {
    for (value, stated, verdict) in [
        ("1,5", "15", "UNVERIFIABLE"),
        ("10", "10,000", "UNVERIFIABLE"),
        ("10000", "10,000", "CONFIRMED"),
    ] {
        let project = project_with("app.yaml", "limit: 2", format!("limit: {value}"));
        let summary = format!("Set `limit` to {stated} in `app.yaml`.");
        let report = project.report(&["--compare", "HEAD", "--summary", &summary]);
        assert_eq!(each(&report["results"], "verdict"), [verdict], "{report:#}");
    }
}

#[test]
fn a_bump_to_another_version_says_so() {
    let project = project_with("requirements.txt", "zod==3.0.0\n", "zod==3.2.0\n");
    let report = project.report(&["--compare", "HEAD", "--summary", "Bumped `zod` to 3.1.0."]);
    assert_eq!(each(&report["results"], "verdict"), ["UNVERIFIABLE"]);
    assert!(each(&report["results"], "reason")[0].contains("3.2.0"), "{report:#}");
}

#[test]
fn nested_aliases_are_not_expanded() {
    let level = |at: usize| format!("a{at}: &a{at} [{}]\n", format!("*a{},", at - 1).repeat(9));
    let file = |seed| format!("a0: &a0 {seed}\n{}", String::from_iter((1..60).map(level)));
    assert_eq!(keys(&project_with("a.yaml", file(1), file(2))), ["changed a0 1 2"]);
}

#[test]
fn what_cannot_be_read_is_compared_by_its_bytes() {
    for (path, after) in [
        ("a.json", "[".repeat(100_000)),
        ("a.yaml", "[".repeat(100_000)),
        ("a.toml", format!("a = {}", "[".repeat(100_000))),
        ("a.json", format!("[{}1]", "1,".repeat(1 << 20))),
        ("package-lock.json", r#"{"a": 1}"#.into()),
    ] {
        assert_eq!(keys(&project_with(path, "", after)), [""; 0], "{path}");
    }
}

#[test]
fn a_data_file_is_no_source_for_a_model() {
    let (project, server) = app_and_server(&[says(adds_greet())]);
    project.write("secrets/db.yaml", "canary: 1").write("values.yaml", "canary: 1").commit("Start");
    run(&project, &["fix", "Say goodbye"]);
    assert!(server.message().contains("def main") && !server.message().contains("canary"));
}
