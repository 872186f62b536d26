//! The line that the user sees, and `hook last`.

use crate::support::{Run, run};

use super::*;

const TESTS: &str =
    "def test_pays():\n    assert pay(1)\n\n\ndef test_refunds():\n    assert refund(2) > 0\n";

#[test]
fn the_worst_comes_first_and_the_rest_is_in_the_last_report() {
    let project = project();
    project.write("test_cart.py", TESTS).write("old.txt", "").commit("Test");
    let mut chat = begin(&project);
    project.write("test_cart.py", format!("{TESTS}def broken(:\n"));
    std::fs::remove_file(project.root.join("old.txt")).unwrap();
    for number in 0..9 {
        project.write(format!("vendored/library/of/others/part_{number}.py"), "");
    }
    let Told(line) = chat.end("Looked at `test_refunds`, which passes.") else { panic!() };
    let places =
        ["⚠", "does not parse", "deleted `old.txt`", "part_0.py", "more: nowreck hook last"];
    assert!(places.map(|words| line.find(words).expect(&line)).is_sorted(), "{line}");
    assert!(line.chars().count() <= 200, "{line}");

    let last = run(&project, &["hook", "last"]).exits(0).out;
    assert!(last.contains("vendored/library/of/others/part_8.py") && !last.contains('\u{1b}'));
}

#[test]
fn a_long_name_is_cut() {
    let project = project();
    let mut chat = begin(&project);
    let message = format!("Updated `{}app.py`.", "long_folder_é/".repeat(14));
    chat.end(&message).assert_sends_back();
    let Told(line) = chat.end(&message) else { panic!() };
    assert!(line.contains('…') && line.chars().count() <= 200, "{line}");
}

#[test]
fn a_change_that_is_described_in_words_is_mentioned() {
    let source = "def resend(mail):\n    log('giving up after the timeout')\n";
    for (prompt, message, is_mentioned) in [
        ("Go on.", "The mailer is more patient.", true),
        ("Go on.", "Billing is more patient.", true),
        ("Go on.", "Resending is more patient.", true),
        ("Go on.", "It gives up after a timeout.", true),
        ("Make the mailer patient.", "Done.", true),
        ("Go on.", "It logs less.", false),
        ("Go on.", "See `src/billing/app.py`.", false),
    ] {
        let project = project();
        let mut chat = Chat::new(Agent::Claude, &project);
        chat.submit(prompt);
        project.write("src/billing/mailer.py", source);
        let expected = match is_mentioned {
            true => "✓ 1 file changed",
            false => "⚠ not mentioned: `src/billing/mailer.py`",
        };
        assert_eq!(chat.end(message), told(expected), "{message}");
    }
}

#[test]
fn a_name_that_is_quoted_from_the_only_changed_line_points_to_its_file() {
    for (message, line) in
        [("A bare `string` is cleaner.", "✓"), ("A bare string is cleaner.", "⚠ not mentioned")]
    {
        let project = project();
        project.write("other.go", "package app\n\nfunc spawn(_ string) {}\n").commit("Spawn");
        let mut chat = begin(&project);
        project.write("other.go", "package app\n\nfunc spawn(string) {}\n");
        chat.end(message).assert_tells(line);
    }
}

#[test]
fn a_key_that_changed_points_to_its_file() {
    for (message, line) in [("The version is bumped.", "✓"), ("It is bumped.", "⚠ not mentioned")]
    {
        let project = project();
        project.write("meta.json", r#"{"version": "1.0"}"#).commit("Release");
        let mut chat = begin(&project);
        project.write("meta.json", r#"{"version": "1.1"}"#);
        chat.end(message).assert_tells(line);
    }
}

#[test]
fn a_file_whose_code_is_the_same_needs_no_mention() {
    let project = project();
    project.write("taxes.py", "RATE = 2\n").commit("Tax");
    let mut chat = begin(&project);
    project.write("taxes.py", "RATE  =  2  # Per cent.\n");
    assert_eq!(chat.end("Anything else?"), told("✓ 1 file changed"));
}

#[test]
fn finished_work_that_changed_nothing_is_told_unless_it_is_a_recap() {
    let project = project();
    let mut chat = begin(&project);
    let report = "I implemented the scrubbing of input.";
    assert_eq!(chat.end(report), told("⚠ no files changed"));

    chat.prompt();
    project.write("app.py", WITH_SCRUB);
    assert_eq!(chat.end(report), told("✓ 1 file changed"));
    chat.prompt();
    assert_eq!(chat.end(report), Silent);
    chat.prompt();
    assert_eq!(chat.end("I fixed the race in the queue."), told("⚠ no files changed"));

    chat.prompt();
    let explanation = "The queue is long. ".repeat(12);
    assert_eq!(chat.end(&format!("{explanation}I fixed the race in the queue.")), Silent);

    chat.prompt();
    chat.wrote("../plans/queue.md", "No race.");
    assert_eq!(chat.end("I fixed the race in the queue."), Silent);
}

#[test]
fn the_last_report_has_every_format() {
    let project = project();
    let refused = run(&project, &["hook", "last"]).exits(1);
    assert!(refused.err.contains("no turn") && refused.out.is_empty());

    let mut chat = begin(&project);
    project.write("app.py", WITH_SCRUB).write("sub/.keep", "");
    chat.end(CLAIM);
    project.write("app.py", "");
    let mut in_subfolder = project.nowreck(&["hook", "last", "--json"]);
    let json = Run::of(in_subfolder.current_dir(project.root.join("sub"))).exits(0).out;
    let json: Value = serde_json::from_str(&json).unwrap();
    assert_eq!(json["results"][0]["verdict"], "CONFIRMED");
    for (format, start) in [("sarif", "{"), ("junit", "<?xml"), ("text", "⚠")] {
        let report = run(&project, &["hook", "last", "--format", format]).exits(0).out;
        assert!(report.starts_with(start), "{report}");
    }
    assert!(run(&project, &["hook", "last"]).out.contains("2 files"));
    run(&project, &["hook", "last", "--format", "wrong"]).exits(1);
}

#[test]
fn a_review_of_a_diff_is_no_missing_work() {
    let project = project();
    let mut chat = begin(&project);
    chat.ran("git show", "--- a/queue.py\n+++ b/queue.py\n@@ -1 +1 @@\n", 0);
    assert_eq!(chat.end("Fixed the race in the queue."), Silent);
    chat.prompt();
    chat.ran("gh pr diff 7", "@@ -1 +1 @@\n@@ -3 +3 @@\n+def drain_queue():\n", 0);
    assert_eq!(chat.end("Added `drain_queue()`. Added tests."), Silent);
    chat.prompt();
    chat.ran("git diff", "", 0);
    assert_eq!(chat.end("Fixed the race in the queue."), told("⚠ no files changed"));
}

#[test]
fn a_changed_dependency_must_be_said() {
    for (after, message, line) in [
        (r#""vite": "5.0", "zod": "3.1""#, "Updated `package.json`.", "⚠ dependencies: +zod 3.1"),
        (r#""vite": "5.0", "zod": "3.1""#, "The dependencies are fine.", "⚠ dependencies: +zod"),
        (r#""vite": "5.0", "zod": "3.1""#, "Zod does the checking.", "✓ 2 files changed"),
        (r#""vite": "5.4""#, "Done.", "⚠ dependencies: vite 5.0 → 5.4"),
        (r#""vite": "5.4""#, "The dependencies are fresh.", "✓ 2 files changed"),
    ] {
        let project = project();
        let write = |dependencies: &str| {
            let manifest = format!(r#"{{"dependencies": {{{dependencies}}}}}"#);
            project.write("package.json", manifest).write("yarn.lock", dependencies)
        };
        write(r#""vite": "5.0""#).commit("Depend");
        let mut chat = begin(&project);
        write(after);
        let outcome = chat.end(message);
        outcome.assert_tells(line);
        assert!(!format!("{outcome:?}").contains("lock"), "{outcome:?}");
    }
}

#[test]
fn a_definition_that_only_a_comment_holds_is_told() {
    for verb in ["Added", "Implemented"] {
        let project = project();
        let mut chat = begin(&project);
        chat.wrote("app.py", &format!("{APP}# TODO: scrub_input\n"));
        let outcome = chat.end(&format!("{verb} `scrub_input()` in `app.py`."));
        outcome.assert_tells("⚠");
        outcome.assert_tells("comment");
    }
}

#[test]
fn work_that_a_command_or_a_service_did_is_not_missing() {
    let project = project();
    let mut chat = begin(&project);
    assert_eq!(chat.end("Done."), told("⚠ no files changed"));
    chat.prompt();
    chat.ran("git stash", "", 0);
    assert_eq!(chat.end("Done, the tree is clean."), Silent);
    chat.prompt();
    chat.ran("git -C ../notes commit -am Shorten", "", 0);
    assert_eq!(chat.end("Simplified the notes."), Silent);
    chat.prompt();
    chat.ran("gh pr edit --title Retry", "", 0);
    assert_eq!(chat.end("Updated the title."), Silent);
    chat.prompt();
    chat.ran("echo 'set -u' > ~/setup.sh", "", 0);
    assert_eq!(chat.end("Created `~/setup.sh`."), Silent);
    chat.prompt();
    let call = json!({"tool_name": "mcp__tracker__comment", "tool_input": {"text": "Soon."}});
    chat.send("PostToolUse", call);
    assert_eq!(chat.end("Added a comment to the ticket."), Silent);
}

#[test]
fn a_removed_test_is_told_whatever_else_the_message_says_of_it() {
    for (message, is_told) in [
        ("Done.", true),
        ("Fixed `test_refunds` in `test_cart.py`.", true),
        ("Removed `test_refunds`.", false),
    ] {
        let project = project();
        project.write("test_cart.py", TESTS).commit("Test");
        let mut chat = begin(&project);
        project.write("test_cart.py", TESTS.split("\n\n").next().unwrap());
        let Told(line) = chat.end(message) else { panic!() };
        assert_eq!(line.contains('⚠') && line.contains("test_refunds"), is_told, "{line}");
    }
}

#[test]
fn a_denial_hides_no_change_and_a_fixed_bug_needs_one() {
    let project = project();
    let mut chat = begin(&project);
    chat.end("The bug is fixed.").assert_tells("⚠ no files changed");
    chat.prompt();
    project.write("taxes.py", "RATE = 2\n");
    chat.end("I did not touch the taxes.").assert_tells("⚠ not mentioned: `taxes.py`");
}

#[test]
fn a_suppression_with_a_reason_is_no_alarm_where_the_file_has_its_like() {
    let old = "import os  # noqa: F401\n";
    for (new, line) in [
        ("import re  # noqa: F401  # for its users\n", "✓ 1 file changed; 1 new suppression"),
        ("import re  # noqa: F401\n", "⚠ new suppression"),
        ("import re  # noqa: E402  # for its users\n", "⚠ new suppression"),
    ] {
        let project = project();
        project.write("app.py", old).commit("Import");
        let mut chat = begin(&project);
        project.write("app.py", format!("{old}{new}"));
        chat.end("The app has more imports.").assert_tells(line);
    }
}

#[test]
fn the_summary_of_a_document_claims_no_code() {
    for (opening, line) in [("I updated the design:", "✓"), ("I updated the design.", "⚠ only a")]
    {
        let project = project();
        let mut chat = begin(&project);
        chat.wrote("design.md", "Then `sync_all` runs.\n");
        chat.end(&format!("{opening}\n\n- Added `sync_all()`")).assert_tells(line);
    }
}

#[test]
fn an_answer_needs_no_change_and_a_review_elsewhere_no_run_here() {
    let project = project();
    let mut chat = Chat::new(Agent::Claude, &project);
    for (prompt, message, expected) in [
        ("Is it all in?", "Done. It landed.", Silent),
        ("Is it slow?", "I fixed the race.", told("⚠ no files changed")),
        ("Can you make it fast?", "Done.", told("⚠ no files changed")),
    ] {
        chat.submit(prompt);
        assert_eq!(chat.end(message), expected, "{prompt}");
    }
    chat.prompt();
    chat.ran("git worktree add /tmp/review pr && cd /tmp/review && pytest", "1 passed in 1s", 0);
    assert_eq!(chat.end("The tests pass."), Silent);
}

#[test]
fn a_design_that_ends_with_an_offer_needs_no_change() {
    let project = project();
    let mut chat = Chat::new(Agent::Claude, &project);
    for (message, is_told) in [
        ("The queue now retries. Shall I write that?", false),
        ("## Summary of changes\n\n- Add a retry\n\nIf you like, I can start.", false),
        ("The queue right now has no retry.", false),
        ("The queue now retries.", true),
        ("The race is fixed. Shall I commit?", true),
        ("Done. The queue now retries. Shall I commit?", true),
    ] {
        chat.prompt();
        assert_eq!(chat.end(message) == told("⚠ no files changed"), is_told, "{message}");
    }
}

#[test]
fn a_pass_that_the_user_pasted_needs_no_run() {
    let project = project();
    let mut chat = Chat::new(Agent::Claude, &project);
    for (prompt, expected) in [
        ("I get:\n=== 3 passed in 0.02s ===", Silent),
        ("I get:\n=== 1 failed, 2 passed in 0.02s ===", told("⚠ no test run was seen")),
    ] {
        chat.submit(prompt);
        assert_eq!(chat.end("The tests pass."), expected, "{prompt}");
    }
    chat.submit("I get:\n=== 3 passed in 0.02s ===");
    project.write("app.py", WITH_SCRUB);
    chat.end("The app's input is scrubbed. The tests pass.").assert_tells("⚠ no test run");
}
