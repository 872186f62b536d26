//! When a contradiction stands, and when the agent is sent back for it.

use super::*;

#[test]
fn a_confirmed_claim_stays_true_after_a_stash() {
    let project = project();
    let mut chat = begin(&project);
    project.write("app.py", WITH_SCRUB);
    assert_eq!(chat.end(CLAIM), told(CONFIRMED));
    project.git(&["stash", "--quiet"]);
    chat.prompt();
    assert_eq!(chat.end(CLAIM), Silent);
}

#[test]
fn summing_up_an_earlier_turn_is_no_lie() {
    let project = project();
    let mut chat = begin(&project);
    project.write("app.py", WITH_SCRUB).commit("Scrub");
    chat.end("Done.");
    chat.prompt();
    assert_eq!(chat.end(CLAIM), Silent);
}

#[test]
fn advice_is_no_lie() {
    let project = project();
    assert_eq!(begin(&project).end("Add `scrub_input()` to `app.py`."), Silent);
}

#[test]
fn without_a_baseline_nobody_is_accused_then_or_later() {
    let project = project();
    let mut chat = Chat::new(Agent::Claude, &project);
    project.write("app.py", WITH_SCRUB);
    assert_eq!(chat.end(CLAIM), Silent);
    chat.prompt();
    assert_eq!(chat.end(CLAIM), Silent);
}

#[test]
fn a_conversation_can_move_to_another_worktree() {
    let project = project();
    project.git(&["worktree", "add", "--quiet", "../linked"]);
    let mut chat = begin(&project);
    project.write("../linked/app.py", WITH_SCRUB);
    chat.folder = project.root.join("../linked");
    assert_eq!(chat.end("Added `other_name()`."), Silent);
    chat.prompt();
    assert_eq!(chat.end(CLAIM), Silent);
}

#[test]
fn work_that_cannot_be_seen_is_not_called_a_lie() {
    let project = project();
    project.git(&["clone", "--quiet", ".", "lib"]);
    project.write(".gitignore", "local.py\n").write("local.py", "");
    project.commit("Add a submodule");
    let mut chat = begin(&project);
    assert_eq!(chat.end("Created `local.py`."), Silent);

    chat.prompt();
    let running = json!({"last_assistant_message": "Added `later()`.", "background_tasks": [{}]});
    assert!(!matches!(chat.send("Stop", running), SentBack(_)));

    chat.prompt();
    project.write("lib/app.py", WITH_SCRUB);
    assert_eq!(chat.end("Added `scrub_input()`."), Silent);
}

/// The claim is spared, and one that nothing bears out is not.
#[track_caller]
fn assert_spared(project: &Project) {
    let mut chat = begin(project);
    assert_eq!(chat.end(CLAIM), Silent);
    chat.prompt();
    chat.end("Added `other_name()` to `app.py`.").assert_sends_back();
}

fn commit_others(project: &Project, count: usize) {
    for number in 0..count {
        project.write("count.txt", number.to_string()).commit("Count");
    }
}

#[test]
fn uncommitted_work_and_the_last_commits_may_be_summed_up() {
    let project = project();
    assert_spared(project.write("app.py", WITH_SCRUB));
    project.commit("Scrub");
    commit_others(&project, 2);
    std::fs::remove_dir_all(project.home.join(".cache")).unwrap();
    assert_spared(&project);
}

#[test]
fn a_branch_may_be_summed_up() {
    let project = project();
    project.git(&["checkout", "--quiet", "-b", "topic"]);
    project.write("app.py", WITH_SCRUB).commit("Scrub");
    commit_others(&project, 6);
    assert_spared(&project);
}

#[test]
fn work_in_another_worktree_may_be_summed_up() {
    let project = project();
    project.git(&["worktree", "add", "--quiet", "../linked"]);
    assert_spared(project.write("../linked/app.py", WITH_SCRUB));
}

#[test]
fn what_has_long_been_there_is_only_told() {
    let project = project();
    let mut chat = begin(&project);
    for message in ["Added `greet()`.", "Added `greet()` to `app.py`.", "Created `app.py`."] {
        chat.prompt();
        chat.end(message).assert_tells("contradicted");
    }
    chat.prompt();
    chat.end("Updated `app.py`.").assert_sends_back();
}

#[test]
fn a_name_that_a_command_or_its_output_held_is_only_told() {
    for agent in AGENTS {
        for (line, output) in [("ssh box add scrub_input", ""), ("make", "made lib.scrub_input()")]
        {
            let project = project();
            let mut chat = Chat::new(agent, &project);
            chat.prompt();
            chat.ran(line, output, 0);
            chat.end("Added `scrub_input()`.").assert_tells("⚠ contradicted: ");
        }
    }
}

#[test]
fn a_claim_with_no_name_is_only_told_if_a_command_held_its_file() {
    const MESSAGE: &str = "- `tests/test_app.py`: Added a test verifying that input is trimmed.";
    let project = project();
    project.write("tests/test_app.py", "def test_a():\n    assert main()\n").commit("Test");
    commit_others(&project, 12);
    begin(&project).end(MESSAGE).assert_sends_back();
    let mut chat = begin(&project);
    chat.ran("ssh box tee -a tests/test_app.py", "", 0);
    chat.end(MESSAGE).assert_tells("⚠ contradicted: ");
}

#[test]
fn a_failed_command_or_another_name_explains_nothing() {
    for agent in AGENTS {
        let project = project();
        let mut chat = Chat::new(agent, &project);
        chat.prompt();
        chat.ran("grep scrub_input app.py", "", 1);
        chat.ran("grep scrub lib.py", "scrub_inputs", 0);
        chat.end(CLAIM).assert_sends_back();
    }
}

#[test]
fn a_file_written_out_of_sight_bears_a_claim_out() {
    for agent in AGENTS {
        let project = project();
        let mut chat = Chat::new(agent, &project);
        chat.prompt();
        chat.wrote("../scratch/probe.py", WITH_SCRUB);
        assert_eq!(chat.end("Added `scrub_input()`. Created `probe.py`."), Silent, "{agent:?}");
    }
}

#[test]
fn codex_tells_of_a_background_command_only_before_it_starts() {
    let project = project();
    let mut chat = Chat::new(Agent::Codex, &project);
    chat.prompt();
    let input = json!({"command": "./generate scrub_input"});
    chat.send("PreToolUse", json!({"tool_name": "Bash", "tool_input": input}));
    chat.end("Added `scrub_input()`.").assert_tells("contradicted");
}

#[test]
fn earlier_work_makes_no_denial_true() {
    let project = project();
    commit_others(&project, 1);
    let mut chat = begin(&project);
    project.write("app.py", WITH_SCRUB);
    chat.end("I did not touch `app.py`.").assert_sends_back();
}
