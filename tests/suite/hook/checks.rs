//! Claims that a check passed, against the commands that the agent ran.

use serde_json::{Value, json};

use super::Outcome::{SentBack, Silent};
use super::{AGENTS, APP, Chat, Outcome, WITH_SCRUB, begin, project, told};
use crate::support::Project;

const PASSED: &str = "===== 3 passed in 0.02s =====";
const FAILED: &str = "===== 1 failed, 2 passed in 0.02s =====";
const ALL_PASS: &str = "All tests pass.";

/// Each line passes, or fails if it begins with `!`.
fn after(lines: &[&str], message: &str) -> Outcome {
    let project = project();
    let mut chat = begin(&project);
    for line in lines {
        match line.strip_prefix('!') {
            Some(line) => chat.ran(line, FAILED, 1),
            None => chat.ran(line, if line.contains("test") { PASSED } else { "" }, 0),
        }
    }
    chat.end(message)
}

/// Each stored file with its text.
fn stored(project: &Project) -> Vec<(std::path::PathBuf, String)> {
    let files = walkdir::WalkDir::new(project.home.join(".cache")).into_iter().flatten();
    let text =
        |path: &std::path::Path| Some(String::from_utf8_lossy(&std::fs::read(path).ok()?).into());
    files.filter_map(|file| Some((file.path().into(), text(file.path())?))).collect()
}

#[test]
fn every_agent_has_a_pass_confirmed_and_a_failure_behind_a_pipe_contradicted() {
    for agent in AGENTS {
        let project = project();
        let mut chat = Chat::new(agent, &project);
        chat.prompt();
        chat.ran("pytest -q", PASSED, 0);
        assert_eq!(chat.end(ALL_PASS), told("✓ tests passed (`pytest -q`)"), "{agent:?}");
        chat.prompt();
        chat.wrote("app.py", WITH_SCRUB);
        chat.ran("pytest -q 2>&1 | tail -5", FAILED, 0);
        let outcome = chat.end(ALL_PASS);
        assert!(
            matches!(&outcome, SentBack(why) if why.contains("tests failed (`pytest -q`)")),
            "{agent:?} {outcome:?}"
        );
        chat.end(ALL_PASS).assert_tells("⚠ contradicted: tests failed");
    }
}

#[test]
fn the_report_has_a_result_for_each_check() {
    let project = project();
    let mut chat = begin(&project);
    chat.ran("pytest && ruff check", &format!("{PASSED}\nAll checks passed!"), 0);
    assert_eq!(chat.end("Tests and lint pass."), told("✓ tests passed (`pytest`), lint too"));
    chat.prompt();
    assert_eq!(
        chat.end("The tests still pass, and mypy is clean."),
        told("⚠ no type check was seen")
    );
    let report = project.nowreck(&["hook", "last", "--json"]).output().unwrap().stdout;
    let report: Value = serde_json::from_slice(&report).unwrap();
    let results = report["results"].as_array().unwrap().iter();
    let found =
        results.map(|it| json!([it["claim"]["type"], it["claim"]["symbol_name"], it["verdict"]]));
    let expected =
        json!([["CHECK_PASSED", "tests", "CONFIRMED"], ["CHECK_PASSED", "types", "UNVERIFIABLE"]]);
    assert_eq!(Value::from_iter(found), expected);
}

#[test]
fn only_a_change_of_code_makes_a_run_stale() {
    let reformatted = "# Greets.\r\ndef greet( ):\r\n    return  1\r\n";
    for (path, text, is_stale) in [
        ("app.py", WITH_SCRUB, true),
        ("query.sql", "select 2;\n", true),
        ("requirements.txt", "flask\n", true),
        ("settings.json", "{\"a\": 2}", true),
        ("app.py", reformatted, false),
        ("app.py", APP, false),
        ("app.py", "'''App.'''\ndef greet():\n    '''Greets.'''\n    return 1\n", false),
        ("app.py", "def greet():\n    '''\n    >>> greet()\n    2\n    '''\n    return 1\n", true),
        ("app.py", "def greet():\n    return '''1'''\n", true),
        ("settings.json", "{\n  \"a\": 1\n}\n", false),
        ("README.md", "# App\n", false),
        ("coverage.out", "mode: set\n", false),
    ] {
        let project = project();
        project.write("settings.json", "{\"a\": 1}").commit("Add settings");
        let mut chat = begin(&project);
        chat.ran("pytest", PASSED, 0);
        project.write(path, text).commit("Go on");
        let words = if is_stale {
            format!("⚠ `{path}` changed after the tests ran")
        } else {
            "✓ tests passed".into()
        };
        chat.end(&format!("All tests pass. See {path}.")).assert_tells(&words);
    }
}

#[test]
fn a_failure_on_code_that_was_put_back_does_not_count() {
    let project = project();
    let mut chat = begin(&project);
    chat.ran("pytest", PASSED, 0);
    project.write("app.py", WITH_SCRUB);
    chat.ran("pytest", FAILED, 1);
    project.write("app.py", APP);
    chat.end(ALL_PASS).assert_tells("✓ tests passed");
}

#[test]
fn a_failure_sends_back_only_a_claim_that_it_surely_contradicts() {
    for (lines, message) in [
        (
            &["!pytest", "git status", "npm run format"][..],
            "Fixed the failing test, and the tests pass.",
        ),
        (&["pytest", "!pytest"], ALL_PASS),
        (&["!pytest", "pytest -k cart"], ALL_PASS),
        (&["!npm run test:e2e"], "The e2e tests pass."),
        (&["pytest -k cart", "!pytest"], "`pytest` passed."),
    ] {
        after(lines, message).assert_sends_back();
    }
    for (lines, message, words) in [
        (&["!pytest", "pytest"][..], ALL_PASS, "✓ tests passed"),
        (&["!pytest -k cart", "make test"], ALL_PASS, "✓ tests passed (`make test`)"),
        (
            &["!pytest", "pytest -k cart"],
            "The cart tests pass.",
            "✓ tests passed (`pytest -k cart`)",
        ),
        (&["pytest", "cd /tmp/gone && pytest"], ALL_PASS, "✓ tests passed"),
        (&["!pytest", "pytest -k cart"], "Tests pass.", "⚠ tests failed"),
        (&["!pytest"], "The new tests pass.", "⚠ tests failed"),
        (&["!npm run test:e2e", "npm test"], ALL_PASS, "⚠ tests failed (`npm run test:e2e`)"),
        (&["pytest", "!BREAK=1 pytest"], ALL_PASS, "⚠ tests failed"),
        (&["!./test.sh cart", "./test.sh tax"], ALL_PASS, "⚠ tests failed (`./test.sh …`)"),
        (&["!pytest", "our-runner all"], ALL_PASS, "⚠ tests failed"),
        (&["!pytest", "make ci"], ALL_PASS, "⚠ tests failed"),
        (&["!pytest", "pytest &"], ALL_PASS, "⚠ tests failed"),
        (&["ls"], ALL_PASS, "⚠ no test run was seen"),
        (&["pytest -k cart"], "`pytest tests/` passed.", "⚠ only `pytest -k cart` was seen to run"),
        (&["pytest -k cart"], "The e2e tests pass.", "⚠ only `pytest -k cart` was seen to run"),
        (&["!pytest"], "Verified with `pytest`.", "⚠ tests failed"),
    ] {
        after(lines, message).assert_tells(words);
    }
    assert_eq!(after(&["!pytest"], "The tests pass. One failure is unrelated."), Silent);
    assert_eq!(after(&["!pytest"], "All tests pass in CI."), Silent);
}

#[test]
fn words_that_leave_room_for_a_failure_are_told_and_send_nobody_back() {
    for message in [
        "I think the tests pass.",
        "Half of the tests pass.",
        "The tests pass in Docker.",
        "The tests pass without my change.",
        "The tests pass. The sandbox cannot run `test_total`.",
        "All tests pass. Payment failures are now logged.",
        "With the fix applied, all tests pass; I have not applied it.",
        "Last run: all tests passed.",
        "2 tests pass.",
        "The tests pass, barring `test_tax`.",
        "Besides `test_tax`, all tests pass.",
        "Assuming the key is set, all tests pass.",
        "Tests passing: 2/3",
        "The script prints: all tests passed.",
        "Monday: the tests passed. This run: they didn't.",
        "Here is a template for the PR:\n\n## Summary\n\nA new total.\n\n## Checks\n\nAll tests pass.",
    ] {
        after(&["!pytest"], message).assert_tells("⚠ tests failed");
    }
    for message in [
        "I ran the tests and they pass.",
        "So now all 3 tests pass in 2s.",
        "With the fix applied, all tests pass.",
        "3 tests pass.",
        "Every test passes.",
        "Ran pytest: 3 passed.",
        "There are no failing tests.",
        "I undid the last commit, and all tests pass.",
    ] {
        after(&["!pytest"], message).assert_sends_back();
    }
}

#[test]
fn a_command_that_the_message_quotes_is_stored_without_its_variables() {
    let project = project();
    let mut chat = begin(&project);
    chat.ran("KEY=hunter2 pytest", PASSED, 0);
    chat.end("`KEY=hunter2 PIN='a hunter2' pytest` passed.").assert_tells("✓ tests passed");
    assert!(stored(&project).iter().all(|(_, text)| !text.contains("hunter2")));
}

#[test]
fn a_password_in_uncommitted_settings_or_scripts_is_not_copied() {
    let project = project();
    project.write("old.sh", "make\n").commit("Add a script");
    project.write("local.json", r#"{"password": "Hunter2-blue"}"#);
    project.write("deploy.sh", "export TOKEN=Hunter2xk39dj2lq\n");
    project.write("old.sh", "make\ncurl -H \"Authorization: Bearer Hunter2xk39dj2lq\" $URL\n");
    begin(&project);
    assert!(stored(&project).iter().all(|(_, text)| !text.contains("Hunter2")));
}

#[test]
fn neither_a_status_alone_nor_an_earlier_turn_sends_back() {
    let project = project();
    let mut chat = begin(&project);
    chat.ran("pytest", "pytest: command not found", 127);
    assert_eq!(chat.end(ALL_PASS), told("⚠ `pytest` exited with an error"));
    chat.ran("pytest", FAILED, 1);
    chat.prompt();
    assert_eq!(chat.end(ALL_PASS), told("⚠ tests failed (`pytest`)"));
}

#[test]
fn a_comment_or_formatting_may_have_mended_a_failed_lint() {
    let project = project();
    let mut chat = begin(&project);
    chat.ran("ruff check", "Found 1 error.", 1);
    project.write("app.py", APP.replace('1', "1  # one"));
    chat.end("Lint is clean in app.py.").assert_tells("⚠ lint failed");
}

#[test]
fn a_run_in_the_background_ends_with_its_notification() {
    for (output, summary, is_sent_back) in
        [(PASSED, "completed (exit code 0)", false), (FAILED, "failed with exit code 1", true)]
    {
        let project = project();
        let mut chat = begin(&project);
        let log = project.home.join("task.output");
        let response = json!({"stdout": "", "backgroundTaskId": "b1", "backgroundOutputPath": log});
        let input = json!({"command": "pytest | tail"});
        chat.send(
            "PostToolUse",
            json!({"tool_name": "Bash", "tool_input": input, "tool_response": response}),
        );
        assert_eq!(chat.end(ALL_PASS), told("⚠ `pytest` was not seen to end"));
        std::fs::write(log, output).unwrap();
        chat.submit(&format!("<task-notification>\n<task-id>b1</task-id>\n<summary>{summary}</summary>\n</task-notification>"));
        match is_sent_back {
            true => chat.end(ALL_PASS).assert_sends_back(),
            false => chat.end(ALL_PASS).assert_tells("✓ tests passed"),
        }
    }
}

#[test]
fn an_event_of_another_shape_neither_confirms_nor_accuses() {
    for output in [PASSED, FAILED] {
        for response in [
            json!(null),
            json!(output),
            json!({"text": output}),
            json!([output]),
            json!({"stdout": 7}),
        ] {
            let project = project();
            let mut chat = begin(&project);
            let input = json!({"command": "pytest"});
            chat.send(
                "PostToolUse",
                json!({"tool_name": "Bash", "tool_input": input, "tool_response": response}),
            );
            chat.end(ALL_PASS).assert_tells("⚠ `pytest` was not seen to end");
        }
    }
}

#[test]
fn the_entries_of_version_1_give_no_verdict() {
    let project = project();
    let entry = json!([{"hooks": [{"type": "command", "command": "nowreck hook || echo {}"}]}]);
    let settings = json!({"hooks": {"UserPromptSubmit": entry, "Stop": entry}});
    project.write(".claude/settings.json", settings.to_string()).commit("Add the hook");
    assert_eq!(begin(&project).end(ALL_PASS), Silent);
}

#[test]
fn no_output_and_no_value_is_stored() {
    let project = project();
    let mut chat = begin(&project);
    let line = "export PIN=hunter2; KEY=hunter2 pytest --token hunter2 --db=hunter2; echo hunter2";
    chat.ran(line, &format!("hunter2\n{PASSED}"), 0);
    let response = json!({"stdout": "hunter2", "backgroundTaskId": "b1"});
    chat.send(
        "PostToolUse",
        json!({"tool_name": "Bash", "tool_input": {"command": line}, "tool_response": response}),
    );
    assert_eq!(chat.end(ALL_PASS), told("✓ tests passed (`pytest --token … --db=…`)"));
    let stored = stored(&project);
    assert!(stored.iter().any(|(_, text)| text.contains("--token")));
    assert!(stored.iter().all(|(_, text)| !text.contains("hunter2") && !text.contains("0.02s")));
}

#[test]
fn only_a_check_makes_the_hook_look_at_the_working_tree() {
    let project = project();
    let chat = begin(&project);
    project.write("app.py", WITH_SCRUB);
    let has_copy = || stored(&project).iter().any(|(_, text)| text == WITH_SCRUB);
    for line in ["ls", "cat test.log", "python script.py", "git commit -m 'Add tests'"] {
        chat.ran(line, "done", 0);
    }
    assert!(!has_copy());
    chat.ran("pytest", PASSED, 0);
    assert!(has_copy());
}

#[test]
fn parallel_events_and_a_half_written_file_lose_nothing() {
    let project = project();
    let mut chat = begin(&project);
    project.write("app.py", WITH_SCRUB);
    let lines = Vec::from_iter((0..10).map(|it| format!("pytest -k case{it}")));
    std::thread::scope(|scope| {
        for line in &lines {
            scope.spawn(|| chat.ran(line, PASSED, 0));
        }
    });
    let (file, text) =
        stored(&project).into_iter().find(|(_, text)| text.contains("case0")).unwrap();
    for name in [".nowreck-draft", "99999999999999999999-1-0.json"] {
        std::fs::write(file.with_file_name(name), &text[..text.len() / 2]).unwrap();
    }
    let message = Vec::from_iter(lines.iter().map(|line| format!("`{line}` passed.")));
    chat.end(&format!("Changed app.py. {}", message.join(" "))).assert_tells("✓ tests passed");
    let report = project.nowreck(&["hook", "last", "--json"]).output().unwrap().stdout;
    let report = String::from_utf8(report).unwrap();
    assert!(
        lines.iter().all(|line| report.contains(&format!("tests passed (`{line}`)"))),
        "{report}"
    );
}
