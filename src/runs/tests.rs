use std::path::Path;

use super::RunOutcome::{self, Errored, Failed, Passed, Unfinished, Unreadable};
use super::runners::RUNNERS;
use super::{CheckKind, CheckPlan, Extent, ShellEnding, checks_in, masks_own_check};

const PASSED: &str = "===== 3 passed in 0.02s =====\n";
const FAILED: &str = "===== 1 failed, 2 passed in 0.02s =====\n";
const GO_PASSED: &str = "ok  \tcart\t0.1s\nok  \ttax\t(cached)\n";

struct Sample {
    name: String,
    command: String,
    output: String,
    status: i32,
}

fn samples() -> Vec<Sample> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/runs");
    let files = folder.read_dir().unwrap().map(|it| it.unwrap().path());
    let sample = |file: std::path::PathBuf| {
        let name = file.file_name()?.to_str()?.strip_suffix(".txt")?.to_owned();
        let text = std::fs::read_to_string(&file).unwrap();
        let (command, rest) = text.strip_prefix("$ ").unwrap().split_once('\n').unwrap();
        let (output, status) = rest.rsplit_once("exit ").unwrap();
        let status = status.trim().parse().unwrap();
        Some(Sample { name, command: command.into(), output: output.into(), status })
    };
    files.filter_map(sample).collect()
}

fn outcomes(line: &str, output: &str, ending: ShellEnding) -> Vec<RunOutcome> {
    CheckPlan::of(line).runs(output, ending).iter().map(|run| run.outcome).collect()
}

fn outcome(kind: CheckKind, line: &str, output: &str, status: i32) -> Option<RunOutcome> {
    let runs = CheckPlan::of(line).runs(output, ShellEnding::Exited(status));
    runs.iter().rfind(|run| run.kind == kind).map(|run| run.outcome)
}

#[track_caller]
fn assert_tests(rows: &[(&str, &str, i32, Option<RunOutcome>)]) {
    for &(line, output, status, expected) in rows {
        assert_eq!(outcome(CheckKind::Tests, line, output, status), expected, "{line}\n{output}");
    }
}

#[test]
fn every_sample_is_read_with_and_without_its_status() {
    for Sample { name, command, output, status } in samples() {
        let prefixed: String =
            output.lines().map(|line| format!("[test:all] {line}\r\n")).collect();
        let mut readings = vec![
            outcomes(&command, &output, ShellEnding::Exited(status)),
            outcomes(&command, &output, ShellEnding::Unknown),
            outcomes(&format!("{command} 2>&1 | tail -50"), &output, ShellEnding::Exited(0)),
        ];
        if !output.trim().is_empty() && !name.contains("-build.passed") && name != "clippy.passed" {
            readings.push(outcomes("make ci", &prefixed, ShellEnding::Unknown));
        }
        for (way, found) in readings.iter().enumerate() {
            match name.rsplit('.').next().unwrap() {
                "passed" => assert!(
                    !found.is_empty() && found.iter().all(|it| *it == Passed),
                    "{name} {way}: {found:?}"
                ),
                "failed" => assert!(
                    found.contains(&Failed) && !found.contains(&Passed),
                    "{name} {way}: {found:?}"
                ),
                _ => assert!(
                    found.iter().all(|it| *it == RunOutcome::Empty) && !found.is_empty(),
                    "{name} {way}: {found:?}"
                ),
            }
        }
    }
}

#[test]
fn no_end_or_start_of_a_failure_reads_as_a_pass() {
    for Sample { name, command, output, .. } in
        samples().iter().filter(|it| it.name.ends_with("failed"))
    {
        let lines: Vec<_> = output.split_inclusive('\n').collect();
        for count in 1..=lines.len().min(12) {
            for (filter, kept) in
                [("head", &lines[..count]), ("tail", &lines[lines.len() - count..])]
            {
                let line = format!("{command} 2>&1 | {filter} -{count}");
                let found = outcomes(&line, &kept.concat(), ShellEnding::Exited(0));
                assert!(!found.contains(&Passed), "{name}: {line}");
            }
        }
    }
}

#[test]
fn every_row_with_a_summary_has_a_sample_of_its_failure() {
    let samples = samples();
    for row in RUNNERS.iter().filter(|row| !row.failed.is_empty()) {
        assert!(samples.iter().any(|it| row.shows(row.failed, &it.output)), "{}", row.failed);
        for pattern in [row.broken, row.passed, row.partly_passed, row.empty, row.skipped_of] {
            regex::Regex::new(pattern).unwrap();
        }
    }
}

#[test]
fn a_status_of_0_counts_only_if_it_is_the_runners() {
    for line in [
        "pytest",
        "command pytest",
        "xcodebuild -scheme App test",
        "out=$(pytest 2>&1)",
        "cd api && env A=1 timeout 60s uv run --extra dev python -m pytest -q > log 2>&1 && git add .",
        "ruff check . | tail -1; pytest",
        "pytest && ruff check . 2>&1 | tail -3",
        "set -eo pipefail\npytest | tee log\necho done",
        "bash -lc 'pnpm --filter web test'",
        "(cd api && ./scripts/test.sh) || exit 1; ls",
        "cat > notes.md <<'EOF' && pytest\ntext\nEOF",
    ] {
        assert_tests(&[(line, "", 0, Some(Passed))]);
    }
    for line in [
        "pytest | tail -5",
        "ruff check . && pytest 2>&1 | grep x",
        "pytest; echo done",
        "pytest\nls",
        "pytest || true",
        "pytest && ls || true",
        "true || pytest",
        "! pytest",
        "set -e; pytest && ls; ls",
        "for i in 1 2; do pytest; done",
        "if pytest; then ls; fi",
        "echo $(pytest)",
        "sh -c 'pytest | cat'",
        "python test_cart.py",
    ] {
        assert_tests(&[(line, "", 0, Some(Unreadable))]);
    }
}

#[test]
fn an_echo_can_show_the_status() {
    assert_tests(&[
        ("pytest > log; echo \"exit: $?\"", "exit: 0\n", 0, Some(Passed)),
        ("pytest > log; echo \"exit: $?\"", "exit: 1\n", 0, Some(Errored)),
        ("pytest | cat; echo \"exit: $?\"", "exit: 0\n", 0, Some(Unreadable)),
        ("pytest | cat; echo rc=${PIPESTATUS[0]}", "rc=0\n", 0, Some(Passed)),
        ("pytest > log && echo good || echo bad", "good\n", 0, Some(Passed)),
        ("pytest > log && echo good || echo bad", "bad\n", 0, Some(Unreadable)),
    ]);
}

#[test]
fn printed_text_is_no_run() {
    for line in [
        "echo '3 passed in 0.02s'",
        "cat old.log",
        "grep -r passed logs | tail",
        "gh run view --log",
        "git show HEAD",
        "python -c 'print(open(\"log\").read())'",
        "cat > run.sh <<EOF\npytest\nEOF",
        "pytest --collect-only",
        "pip install pytest",
        "command -v pytest",
        "check() { pytest; }",
    ] {
        assert!(!CheckPlan::of(line).has_checks(), "{line}");
    }
    assert_tests(&[
        (
            "pytest > /dev/null || echo '3 passed in 0.02s'",
            "3 passed in 0.02s\n",
            0,
            Some(Unreadable),
        ),
        ("pytest > new.log; cat old.log", PASSED, 0, Some(Unreadable)),
        ("pytest > new.log 2>&1; tail -3 new.log", PASSED, 0, Some(Passed)),
        ("out=$(pytest); echo \"$out\" | tail -3", FAILED, 0, Some(Failed)),
        ("out=\"$(pytest)\"; printf '%s' \"${out}\"", PASSED, 0, Some(Passed)),
        ("out=$(pytest); echo \"$old\"", PASSED, 0, Some(Unreadable)),
        ("cat old.log; pytest | grep x", PASSED, 0, Some(Unreadable)),
        ("pytest | tail; git diff --stat", FAILED, 0, Some(Failed)),
        ("pytest | tail; cat old.log", FAILED, 0, Some(Unreadable)),
        ("./scripts/setup-test-db.sh", "", 0, None),
        ("git commit -m 'Run pytest'", "[main 1a2b3c4] Run pytest\n", 0, None),
        ("npm run test:server", PASSED, 0, Some(Passed)),
        ("mvn clean install", PASSED, 0, Some(Passed)),
        ("cargo xtask ci", PASSED, 0, Some(Passed)),
        ("npx jest -v", "30.5.2\n", 0, Some(Unreadable)),
        ("pytest -v", PASSED, 0, Some(Passed)),
        ("git commit -m x", PASSED, 0, Some(Passed)),
        ("on-cluster --cores 4 pytest", PASSED, 0, Some(Passed)),
    ]);
}

#[test]
fn only_a_summary_is_a_failure() {
    assert_tests(&[
        ("pytest", "pytest: command not found\n", 127, Some(Errored)),
        ("pytest", &format!("error: Task 1 failed\n{PASSED}"), 0, Some(Passed)),
        (
            "pytest",
            &format!("FAIL Required test coverage of 90% not reached\n{PASSED}"),
            1,
            Some(Errored),
        ),
        ("pytest && ruff check", &format!("{PASSED}Found 1 error.\n"), 1, Some(Passed)),
        (
            "make check",
            &format!("{PASSED}Found 1 error.\nmake: *** [check] Error 1\n"),
            2,
            Some(Passed),
        ),
        ("make test | tail", &format!("{PASSED}make: *** [test] Error 1\n"), 0, Some(Errored)),
        ("make test && make lint", "1 issues:\nmake: *** [lint] Error 1\n", 2, Some(Passed)),
        ("make test", FAILED, 0, Some(Unreadable)),
        ("go test ./...", &format!("{FAILED}{GO_PASSED}"), 0, Some(Passed)),
        ("go test ./x | cat", "FAIL\t./x [setup failed]\nFAIL\n", 0, Some(Errored)),
    ]);
}

#[test]
fn a_run_is_known_by_its_output_whatever_starts_it() {
    for line in ["inv test", "devbox run check", "uv -q run pytest", "tox -e py311"] {
        assert_tests(&[(line, PASSED, 0, Some(Passed)), (line, FAILED, 1, Some(Failed))]);
    }
    for prefix in ["[Unit] ", "web-1  | ", "packages/Web test: "] {
        assert_tests(&[("make ci | cat", &format!("{prefix}{FAILED}"), 0, Some(Failed))]);
    }
    assert_tests(&[
        ("docker logs test", FAILED, 0, None),
        ("./gradlew test | tail -3", "BUILD SUCCESSFUL in 1s\n", 0, Some(Passed)),
        ("pytest -s", &format!("{FAILED}{PASSED}"), 0, Some(Passed)),
        ("pytest -s | tail", &format!("{FAILED}{PASSED}"), 0, Some(Unreadable)),
        ("pytest -s | tail", &format!("{PASSED}{FAILED}"), 0, Some(Failed)),
        ("pytest | tail", &format!("!!! KeyboardInterrupt !!!\n{PASSED}"), 0, Some(Errored)),
    ]);
}

#[test]
fn a_task_that_ran_no_test_has_not_passed() {
    for (line, output) in [
        ("make test", "make: Nothing to be done for 'test'.\n"),
        ("npm test", "> cart@1.0.0 test\n> echo \"no tests yet\"\n\nno tests yet\n"),
        ("jest", "Test Suites: 1 skipped, 0 of 1 total\nTests:       3 skipped, 3 total\n"),
        ("python -m unittest", "Ran 3 tests in 0.001s\n\nOK (skipped=3)\n"),
        ("rspec", "2 examples, 0 failures, 2 pending\n"),
        ("rails test", "2 runs, 0 assertions, 0 failures, 0 errors, 2 skips\n"),
        ("phpunit", "OK, but some tests were skipped!\nTests: 2, Assertions: 0, Skipped: 2.\n"),
        ("mvn test", "[WARNING] Tests run: 4, Failures: 0, Errors: 0, Skipped: 4\n"),
        ("mvn test", "[INFO] Tests are skipped.\n[INFO] BUILD SUCCESS\n"),
    ] {
        assert_tests(&[(line, output, 0, Some(RunOutcome::Empty))]);
    }
    let built = "BUILD SUCCESSFUL in 1s\n";
    assert_tests(&[
        ("python -m unittest", "Ran 3 tests in 0.001s\n\nOK (skipped=2)\n", 0, Some(Passed)),
        (
            "rspec; rspec b",
            "1 example, 0 failures\n1 example, 0 failures, 1 pending\n",
            0,
            Some(Passed),
        ),
        ("./gradlew test -x test", built, 0, None),
        ("gradle -x test :app:test", built, 0, None),
        ("./gradlew test -x :slow:test", built, 0, Some(Passed)),
    ]);
}

#[test]
fn a_dry_run_is_no_run() {
    let dry = "bash -n test.sh,make -n test,make test -n,just -n test,just --show test,go test -n ./...,\
        ./gradlew test -m,ctest -N,tox -l,tsc --noCheck,ruff check --show-files,ruff check --fix-only";
    for line in dry.split(',') {
        assert_eq!(outcomes(line, "", ShellEnding::Exited(0)), [], "{line}");
    }
    assert_tests(&[
        ("make -i test", "make: [test] Error 1 (ignored)\n", 0, None),
        ("pytest -n 4", PASSED, 0, Some(Passed)),
        ("just test -n 4", PASSED, 0, Some(Passed)),
        ("bash test.sh -n 4", PASSED, 0, Some(Passed)),
        ("tox -- -l", PASSED, 0, Some(Passed)),
    ]);
}

#[test]
fn a_filter_may_hide_the_failure_of_another_package() {
    assert_tests(&[
        ("go test ./... | tail -2", GO_PASSED, 0, Some(Passed)),
        ("go test ./... | head -2", GO_PASSED, 0, Some(Unreadable)),
        ("go test ./... | head -n 20", GO_PASSED, 0, Some(Passed)),
        ("go test ./... | grep ok", GO_PASSED, 0, Some(Unreadable)),
        ("go test ./... | grep -v FAIL", GO_PASSED, 0, Some(Unreadable)),
        ("go test ./... | grep -v 'no test files'", GO_PASSED, 0, Some(Passed)),
        ("go test ./... | grep -E '^(ok|FAIL)'", GO_PASSED, 0, Some(Passed)),
        ("pytest | grep passed", PASSED, 0, Some(Passed)),
        ("make test | head -1", PASSED, 0, Some(Unreadable)),
    ]);
}

#[test]
fn commands_that_share_a_failure_fail_as_one() {
    let runs = CheckPlan::of("make test && make e2e").runs(FAILED, ShellEnding::Exited(2));
    let runs = Vec::from_iter(runs.iter().map(|it| (&*it.command, it.outcome)));
    assert_eq!(runs, [("make test; make e2e", Failed)]);
}

#[test]
fn a_run_on_other_code_or_without_an_end_gives_no_result() {
    assert_tests(&[
        ("git stash && pytest; git stash pop", FAILED, 0, Some(Unreadable)),
        ("pytest && sed -i s/a/b/ cart.py", PASSED, 0, Some(Unreadable)),
        ("pytest && echo x >> cart.py", PASSED, 0, Some(Unreadable)),
        ("pytest; sed -i s/a/b/ cart.py README.md", PASSED, 0, Some(Unreadable)),
        ("pytest; sed -i '' s/a.b/c/ README.md", PASSED, 0, Some(Passed)),
        ("pytest; echo x | tee cart.py", PASSED, 0, Some(Unreadable)),
        ("pytest | tail | tee report.json", PASSED, 0, Some(Passed)),
        ("pytest; echo x > dev/cart.py", PASSED, 0, Some(Unreadable)),
        ("pytest; echo b: > Makefile", PASSED, 0, Some(Unreadable)),
        ("sed -i s/a/b/ cart.py && pytest && rm /tmp/x.py", PASSED, 0, Some(Passed)),
        ("pytest > log &", "", 0, Some(Unfinished)),
    ]);
    assert_eq!(outcomes("pytest", PASSED, ShellEnding::CutShort), [Unfinished]);
}

#[test]
fn a_silent_tool_passes_if_all_of_its_silence_is_seen() {
    for (line, output, expected) in [
        ("npx tsc --noEmit 2>&1 | head -20", "", Some(Passed)),
        ("npm run check", "> cart@1.0.0 check\n> tsc --noEmit && eslint .\n", Some(Passed)),
        ("npx tsc --noEmit 2>&1 | head -20", "sh: tsc: not found\n", Some(Unreadable)),
        ("npx tsc --noEmit | grep cart", "", Some(Unreadable)),
        ("timeout 5 npx tsc | tail", "", Some(Unreadable)),
        ("npx tsc > log; ls", "", Some(Unreadable)),
        ("npm run check", "> tsc || true\n", None),
    ] {
        assert_eq!(outcome(CheckKind::Types, line, output, 0), expected, "{line}");
    }
}

#[test]
fn a_command_is_shown_without_its_values() {
    for (line, shown, extent) in [
        ("KEY=hunter2 env PIN=hunter2 pytest -q", "pytest -q", Extent::Whole),
        ("make test KEY=hunter2", "make test KEY=…", Extent::Whole),
        (
            "pytest --password hunter2 --pin=hunter2 -k refund",
            "pytest --password … --pin=… -k refund",
            Extent::Part,
        ),
        ("./test.sh -phunter2 -j16", "./test.sh -p… -j16", Extent::Whole),
        ("./test.sh hunter2 e2e tests/api", "./test.sh … e2e tests/api", Extent::Part),
        ("bash test.sh -t hunter2 --grep=hunter2", "bash test.sh -t … --grep=…", Extent::Part),
        ("npm test -- hunter2 -run TestCart", "npm test -- … -run TestCart", Extent::Part),
        ("pytest -t hunter2", "pytest -t …", Extent::Part),
        ("pnpm --filter web vitest -t pays", "pnpm --filter web vitest -t pays", Extent::Part),
        ("mvn -Dkey=hunter2 test", "mvn -Dkey=… test", Extent::Whole),
        ("./test.sh postgres://me:hunter2@db \"$KEY\"", "./test.sh … …", Extent::Part),
        ("/home/me/.venv/bin/pytest --tb short tests/", "pytest --tb … tests/", Extent::Whole),
        ("go test -race ./cart", "go test -race ./cart", Extent::Part),
        ("npm run test:e2e", "npm run test:e2e", Extent::Suite),
        ("mise run test:ci", "mise run test:ci", Extent::Whole),
    ] {
        let run = CheckPlan::of(line).runs("", ShellEnding::Exited(0)).remove(0);
        assert_eq!((run.command.as_str(), run.extent), (shown, extent));
        assert!(!serde_json::to_string(&CheckPlan::of(line)).unwrap().contains("hunter2"));
    }
}

#[test]
fn a_scripts_checks_are_found_with_their_masks() {
    for (script, is_masked) in [
        ("pytest", false),
        ("pytest\necho done", false),
        ("pytest || exit 1", false),
        ("pytest || pytest --lf", false),
        ("pytest || { echo failed; exit 1; }", false),
        ("set +e\npytest\nstatus=$?\nexit $status", false),
        ("pytest | tee log", false),
        ("pytest || true", true),
        ("pytest 2>&1 | tee log || :", true),
        ("npm test && ls || echo failed", true),
        ("(cd api; pytest) || exit 0", true),
        ("pytest; exit 0", true),
        ("set +e\r\npytest\r\necho done", true),
    ] {
        let found = checks_in(script);
        assert_eq!((found[0].kind, found[0].is_masked), (CheckKind::Tests, is_masked), "{script}");
    }
    let found = checks_in("npm ci\nnpm run lint\n# pytest\nyarn typecheck && cargo build");
    let found: Vec<_> = found.iter().map(|it| (it.kind, it.line)).collect();
    assert_eq!(found, [(CheckKind::Lint, 1), (CheckKind::Types, 3), (CheckKind::Build, 3)]);
}

#[test]
fn a_line_past_the_limits_is_not_read() {
    for line in ["( ".repeat(5000) + "pytest" + &" )".repeat(5000), "pytest; ".repeat(50_000)] {
        let plan = CheckPlan::of(&line);
        assert!(!plan.has_checks() && plan.may_hide_a_check());
    }
}

#[test]
fn nowreck_itself_is_found_as_a_command_and_not_as_a_text() {
    for (script, is_masked) in [
        ("nowreck check", Some(false)),
        ("nowreck check || exit 1", Some(false)),
        ("./bin/nowreck fix \\\n  --compare main || true", Some(true)),
        ("make docs || true; nowreck check", Some(false)),
        ("echo 'run nowreck check'", None),
        ("# nowreck check\nnowreck --version", None),
    ] {
        assert_eq!(masks_own_check(script), is_masked, "{script}");
    }
}
