//! What is decided before any test runs. These need no runner.

use serde_json::json;

use super::*;

fn project() -> Project {
    let project = Project::repository();
    project.write("test_a.py", "open('ran', 'w')\n");
    project
}

#[test]
fn the_default_is_a_dry_run_with_verifycrafts_keys() {
    let project = project();
    let verified = verify(&project, "--target test_a.py");
    let report = verified.is("blocked", "dry_run");
    let keys: Vec<_> = report.as_object().unwrap().keys().cloned().collect();
    assert_eq!(
        keys.join(" "),
        "schema_version verdict findings evidence resource_usage blocked_reason \
         inconclusive_reason fingerprint created_at"
    );
    assert_eq!(report["schema_version"], "verifycraft.v0");
    assert_eq!(report["blocked_reason"], report["findings"][0]["reason"]);
    assert!(!project.root.join("ran").exists());
}

#[test]
fn untrusted_code_is_blocked_on_the_host() {
    let project = project();
    run(&project, "test_a.py --untrusted").is("blocked", "--mode sandbox");
    assert!(!project.root.join("ran").exists());
}

#[test]
fn a_wrong_request_exits_1_with_no_report() {
    let project = project();
    project.write("bad.json", "{}");
    for args in [
        "",
        "--target test_a.py --bogus",
        "--target test_a.py --match-pattern --untrusted",
        "--target test_a.py --mode fake",
        "--target test_a.py --runner make",
        "--target test_a.py --timeout 0",
        "--target test_a.py --timeout nan",
        "--target test_a.py --fixed-since nowhere",
        "--target ../project/test_a.py",
        "--target /test_a.py",
        "--target ''",
        "--input bad.json",
        "--input missing.json",
    ] {
        command(&project, args).assert().code(1).stdout("");
    }
    project.nowreck(&["verify", "--target", "test_a.py"]).assert().code(1);
    project.nowreck(&["verify", "--help"]).assert().success();
}

#[test]
fn a_target_that_cannot_be_run_is_blocked() {
    let project = project();
    project.write("-x.py", "").write("Makefile", "");
    run(&project, "missing.py").is("blocked", "does not exist");
    run(&project, "Makefile").is("blocked", "--runner");
    run(&project, "test_a.py --repo missing").is("blocked", "cannot be opened");
    verify(&project, "--target=-x.py").is("blocked", "option");
    let mut without_python = command(&project, "--target test_a.py --mode trusted_local");
    Verified::of(without_python.env("PATH", &project.home)).is("blocked", "not on the PATH");
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_repository_is_blocked() {
    let project = project();
    let outside = project.home.join("test_b.py");
    std::fs::write(&outside, "").unwrap();
    std::os::unix::fs::symlink(outside, project.root.join("test_b.py")).unwrap();
    run(&project, "test_b.py").is("blocked", "leads out");
}

#[test]
fn a_request_brings_no_policy_evidence_or_free_arguments() {
    let project = project();
    let write = |spec: Value| {
        let request = json!({
            "repo_path": ".",
            "hypothesis": {"id": "h", "claim": "c", "expected_observation": null},
            "check_spec": spec,
            "policy": {"mode": "trusted_local"},
            "evidence": [{"exit_code": 1, "stdout": "TypeError"}],
        });
        project.write("request.json", format!("\u{feff}{request}"));
    };
    write(json!({"check_id": "c", "target_path": "test_a.py"}));
    let dry = verify(&project, "--input request.json");
    assert_eq!(dry.is("blocked", "dry_run")["evidence"], json!([]));

    let trusted = "--input request.json --mode trusted_local";
    write(json!({"check_id": "c", "target_path": "test_a.py", "check_type": "fake"}));
    verify(&project, trusted).is("blocked", "runs no test");
    for args in [json!(["--basetemp=."]), json!(["other.py"]), json!(["-k", "@file"])] {
        write(json!({"check_id": "c", "target_path": "test_a.py", "args": args}));
        command(&project, trusted).assert().code(1);
    }
}

#[test]
fn the_fingerprint_follows_every_file_that_git_does_not_ignore() {
    let project = project();
    project.write(".gitignore", "*.log\n");
    for number in 0..600 {
        project.write(format!("src/{number}.py"), "");
    }
    let fingerprint = || verify(&project, "--target test_a.py").report["fingerprint"].clone();
    let first = fingerprint();
    assert!(first.as_str().unwrap().starts_with("blake3:"));
    project.write("run.log", "noise");
    assert_eq!(fingerprint(), first);
    project.write("src/99.py", "x = 1");
    let edited = fingerprint();
    assert_ne!(edited, first);
    std::fs::rename(project.root.join("src/99.py"), project.root.join("src/99a.py")).unwrap();
    assert_ne!(fingerprint(), edited);
}
