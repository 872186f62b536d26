//! Verdicts and limits, shown with pytest.

use serde_json::json;

use super::*;

const TESTS: &str = r#"
import os, subprocess, sys, time
import pytest

def test_fails(): 1 + "a"
def test_passes(): pass
@pytest.mark.skip
def test_skipped(): pass
def test_floods():
    print("x" * 3_000_000)
    raise KeyError
def test_sees_no_token(): assert "API_TOKEN" not in os.environ
def test_hangs():
    child = "import os, time; open('pid', 'w').write(str(os.getpid())); time.sleep(600)"
    subprocess.run([sys.executable, "-c", child])
"#;

fn project() -> Option<Project> {
    let project = Project::new();
    project.write("test_a.py", TESTS);
    (!lacks(&[PYTEST])).then_some(project)
}

#[test]
fn only_the_predicted_failure_is_supported() {
    let Some(project) = project() else { return };
    for (args, verdict, reason) in [
        ("test_fails --match-pattern Type.*unsupported", "supported", "predicted output"),
        ("test_fails --match-pattern '1 + \"a\"|('", "inconclusive", "does not match"),
        ("test_fails --match-pattern 'operand type(s'", "supported", "predicted output"),
        ("test_fails --match-pattern KeyError", "inconclusive", "does not match"),
        ("test_fails --match-pattern ''", "inconclusive", "--match-pattern"),
        ("test_passes --match-pattern TypeError", "refuted", "passed"),
        ("test_skipped", "inconclusive", "skipped"),
        ("test_missing --match-pattern .", "inconclusive", "not found"),
    ] {
        run(&project, &format!("test_a.py::{args}")).is(verdict, reason);
    }
    project.write("test_b.py", "import nowhere\n");
    run(&project, "test_b.py --match-pattern nowhere").is("inconclusive", "import");
    project.write("pytest.ini", "[pytest]\naddopts = -qq\n");
    run(&project, "test_a.py::test_passes").is("refuted", "passed");
}

#[test]
fn a_python_without_pytest_supports_nothing() {
    let Some(project) = project() else { return };
    if lacks(&["python3 -m venv --help"]) {
        return;
    }
    let venv = ["-m", "venv", "--without-pip", ".venv"];
    project.command("python3").args(venv).assert().success();
    run(&project, "test_a.py --match-pattern .").is("inconclusive", "No module named pytest");
}

#[test]
fn a_request_may_predict_a_pass_or_an_error() {
    let Some(project) = project() else { return };
    project.write("test_b.py", "import nowhere\n");
    let pass = json!({"expected_outcome": "pass"});
    let error = json!({"expected_outcome": "error", "expected_exit_codes": [2, 5]});
    for (target, expected, verdict) in [
        ("test_a.py::test_passes", &pass, "supported"),
        ("test_a.py::test_fails", &pass, "refuted"),
        ("test_b.py", &pass, "inconclusive"),
        ("test_b.py", &error, "supported"),
        ("test_a.py::test_fails", &error, "inconclusive"),
        ("test_a.py::test_fails", &json!({}), "supported"),
    ] {
        let request = json!({
            "repo_path": ".",
            "hypothesis": {"id": "h", "claim": "c", "failure_mechanism": "Error", "expected_observation": expected},
            "check_spec": {"check_id": "k", "target_path": target, "args": ["-q", "--tb=short"]},
        });
        project.write("request.json", request.to_string());
        let verified = verify(&project, "--input request.json --mode trusted_local");
        assert_eq!(verified.is(verdict, "")["evidence"][0]["check_id"], "k");
    }
}

#[test]
fn tokens_stay_out_and_output_is_capped() {
    let Some(project) = project() else { return };
    let mut with_token =
        command(&project, "--mode trusted_local --target test_a.py::test_sees_no_token");
    Verified::of(with_token.env("API_TOKEN", "secret")).is("refuted", "passed");

    let flooded = run(&project, "test_a.py::test_floods --match-pattern KeyError");
    let evidence = &flooded.is("supported", "")["evidence"][0];
    assert_eq!(evidence["output_truncated"], true);
    assert!(evidence["stdout"].as_str().unwrap().len() <= 64 << 10);
}

#[test]
fn a_time_out_is_inconclusive() {
    let Some(project) = project() else { return };
    let verified = run(&project, "test_a.py::test_hangs --timeout 0.5 --match-pattern .");
    assert_eq!(verified.is("inconclusive", "timed out")["evidence"][0]["exit_code"], 124);
}

#[cfg(unix)]
#[test]
fn a_signal_ends_the_whole_process_group_and_leaves_no_folder() {
    use std::os::unix::fs::MetadataExt;
    use std::os::unix::process::CommandExt;
    for signal in ["INT", "HUP"] {
        let Some(project) = project() else { return };
        let mut nowreck = Command::new(env!("CARGO_BIN_EXE_nowreck"));
        nowreck
            .args("verify --claim c --mode trusted_local --timeout 300".split(' '))
            .args(["--target", "test_a.py::test_hangs"])
            .current_dir(&project.root)
            .env("TMPDIR", &project.home)
            .stderr(std::process::Stdio::null());
        // SAFETY: `signal` may be called after a fork. These tests may run under `nohup`.
        unsafe {
            nowreck.pre_exec(|| {
                libc::signal(libc::SIGHUP, libc::SIG_DFL);
                Ok(())
            });
        }
        let mut nowreck = nowreck.spawn().unwrap();
        eventually(|| project.root.join("pid").exists() && !project.read("pid").is_empty());
        let scratch = project.home.read_dir().unwrap().next().unwrap().unwrap().path();
        assert_eq!(scratch.metadata().unwrap().mode() & 0o777, 0o700);
        let kill = format!("kill -{signal} {}", nowreck.id());
        project.command("sh").args(["-c", &kill]).assert().success();
        assert_eq!(nowreck.wait().unwrap().code(), Some(1));
        assert!(!scratch.exists());
        eventually(|| {
            let state =
                Command::new("ps").args(["-o", "stat=", "-p", &project.read("pid")]).output();
            matches!(state.unwrap().stdout.trim_ascii().first(), None | Some(b'Z'))
        });
    }
}

#[cfg(unix)]
#[track_caller]
fn eventually(holds: impl Fn() -> bool) {
    let pause = || std::thread::sleep(std::time::Duration::from_millis(100));
    assert!(std::iter::repeat_with(pause).take(1200).any(|()| holds()));
}
