//! What counts as a turn's work, and how long its baseline lasts.

use super::*;

#[test]
fn work_that_was_uncommitted_is_not_the_agents() {
    let project = project();
    project.write("gone.py", "").write("undone.py", APP).commit("More");
    std::fs::remove_file(project.root.join("gone.py")).unwrap();
    project.write("app.py", WITH_SCRUB).write("undone.py", "");
    project.write("draft.txt", "").write("mine.py", APP);
    let mut chat = begin(&project);
    assert_eq!(chat.end("Nothing to do."), Silent);

    chat.prompt();
    std::fs::remove_file(project.root.join("draft.txt")).unwrap();
    project.write("undone.py", APP).commit("All");
    assert_eq!(chat.end("Done."), told("⚠ deleted `draft.txt`; not mentioned: `undone.py`"));
}

#[test]
fn old_and_large_uncommitted_files_are_told_apart_by_their_times() {
    let project = project();
    let write_old = |path: &str, text: &str, seconds| {
        let file = project.write(path, text).root.join(path);
        let time = std::time::UNIX_EPOCH + std::time::Duration::from_secs(seconds);
        std::fs::File::options().write(true).open(file).unwrap().set_modified(time).unwrap();
    };
    let large = "x".repeat(9 << 20);
    for (path, text) in
        [("kept.py", APP), ("edited.py", APP), ("kept.bin", &large), ("edited.bin", &large)]
    {
        write_old(path, text, 1);
    }
    let mut chat = begin(&project);
    chat.prompt();
    write_old("edited.py", &APP.replace('1', "2"), 2);
    write_old("edited.bin", &large.replace('x', "y"), 2);
    let line = "⚠ not mentioned: `edited.py`, `edited.bin`";
    assert_eq!(chat.end("Done."), told(line));
}

#[test]
fn commits_made_in_the_turn_count() {
    let project = Project::repository();
    let mut chat = begin(&project);
    project.write("app.py", APP).commit("Start");
    assert_eq!(chat.end("Created `app.py`."), told(CONFIRMED));

    chat.prompt();
    project.git(&["checkout", "--quiet", "-b", "topic"]);
    project.write("app.py", WITH_SCRUB).commit("Scrub");
    project.git(&["commit", "--quiet", "--amend", "--message=Scrub input"]);
    assert_eq!(chat.end(CLAIM), told(CONFIRMED));
}

#[cfg(unix)]
#[test]
fn making_a_file_executable_is_work_of_that_turn_alone() {
    let project = Project::repository();
    project.write("run.sh", "make\n");
    let mut chat = Chat::new(Agent::Claude, &project);
    chat.prompt();
    project.make_executable("run.sh");
    assert_eq!(chat.end("Updated `run.sh`."), told(CONFIRMED));
    chat.prompt();
    assert_eq!(chat.end("That is all."), Silent);
}

#[test]
fn a_turn_that_moves_head_or_adds_a_worktree_tells_only_of_its_own_edits() {
    let moves: [&[&str]; 4] = [
        &["checkout", "--quiet", "ahead"],
        &["pull", "--quiet", "--ff-only", ".", "ahead"],
        &["reset", "--hard", "ahead"],
        &["worktree", "add", "--quiet", "../linked", "ahead"],
    ];
    for command in moves {
        let project = project();
        project.write("theirs.py", APP).commit("Theirs");
        project.git(&["branch", "ahead"]);
        project.git(&["reset", "--hard", "HEAD~1"]);
        let mut chat = begin(&project);
        project.git(command);
        project.write("extra.py", "");
        let line = told("⚠ not mentioned: `extra.py`");
        assert_eq!(chat.end("Added `other_name()`."), line, "{command:?}");
        chat.prompt();
        assert!(matches!(chat.end(CLAIM), SentBack(_)), "{command:?}");
    }
}

const NOTIFICATION: &str = "<task-notification>\n<task-id>b1</task-id>\n</task-notification>";

fn end_beside(chat: &Chat, message: &str, task: &str) -> Outcome {
    let tasks = json!([{"id": "b1", "type": task, "status": "running"}]);
    chat.send("Stop", json!({"last_assistant_message": message, "background_tasks": tasks}))
}

#[test]
fn a_prompt_before_the_report_loses_nothing() {
    for agent in AGENTS {
        for prompt in ["And then this.", NOTIFICATION, ""] {
            let project = project();
            let mut chat = Chat::new(agent, &project);
            chat.prompt();
            project.write("app.py", WITH_SCRUB);
            chat.submit(prompt);
            assert_eq!(chat.end(CLAIM), told(CONFIRMED), "{agent:?} {prompt}");
        }
    }
}

#[test]
fn only_the_users_next_turn_allows_another_send_back() {
    for prompt in ["And then this.", NOTIFICATION, ""] {
        let project = project();
        let mut chat = begin(&project);
        chat.end(CLAIM).assert_sends_back();
        for prompt in [prompt, NOTIFICATION, ""] {
            chat.submit(prompt);
            chat.loops = 0;
            chat.end(CLAIM).assert_tells("contradicted");
        }
        chat.prompt();
        chat.end(CLAIM).assert_sends_back();
    }
}

#[test]
fn a_running_server_switches_nothing_off() {
    let project = project();
    end_beside(&begin(&project), CLAIM, "shell").assert_sends_back();
}

#[test]
fn what_a_background_command_writes_after_the_turn_is_told_when_it_ends() {
    let project = project();
    let mut chat = begin(&project);
    project.write("app.py", WITH_SCRUB);
    assert_eq!(end_beside(&chat, CLAIM, "shell"), told(CONFIRMED));
    project.write("late.py", "");
    chat.submit(NOTIFICATION);
    assert_eq!(chat.end("It has ended."), told("⚠ not mentioned: `late.py`"));
    chat.submit(NOTIFICATION);
    assert_eq!(chat.end("Done."), Silent);
}

#[test]
fn a_subagents_work_is_judged_when_it_is_done() {
    let project = project();
    let mut chat = begin(&project);
    project.write("extra.py", "");
    assert_eq!(end_beside(&chat, CLAIM, "subagent"), told("✓ 1 file changed"));
    project.write("app.py", WITH_SCRUB);
    chat.submit(NOTIFICATION);
    assert_eq!(chat.end(CLAIM), told("⚠ not mentioned: `extra.py`"));
}

#[test]
fn own_edits_are_told_apart_from_what_a_merge_or_rebase_brought() {
    let commands: [&[&str]; 3] = [
        &["merge", "--quiet", "--no-edit", "theirs"],
        &["merge", "--quiet", "--no-commit", "theirs"],
        &["pull", "--quiet", "--rebase", ".", "theirs"],
    ];
    for command in commands {
        let project = project();
        project.write("theirs.py", APP).write("both.py", APP).commit("Theirs");
        project.git(&["branch", "theirs"]);
        project.git(&["reset", "--hard", "HEAD~1"]);
        let mut chat = begin(&project);
        project.write("early.py", "").commit("Early");
        project.git(command);
        project.write("both.py", WITH_SCRUB).write("late.py", "");
        let both = if command.contains(&"--no-commit") { "" } else { "`both.py`, " };
        let line = told(&format!("⚠ not mentioned: {both}`early.py`, `late.py`"));
        assert_eq!(chat.end("Merged."), line, "{command:?}");
    }
}

#[test]
fn geminis_narration_is_no_closing_message() {
    let project = project();
    let mut chat = Chat::new(Agent::Gemini, &project);
    let closing = "The cause lies elsewhere.";
    let said = |text| json!({"type": "gemini", "content": text});
    std::fs::write(chat.transcript(), format!("{}\n{}\n", said(CLAIM), said(closing))).unwrap();
    chat.prompt();
    assert_eq!(chat.end(&format!("{CLAIM}\n{closing}")), Silent);
    // A transcript that lags behind hides nothing.
    chat.prompt();
    chat.end(&format!("{closing}\n{CLAIM}")).assert_sends_back();
}

#[test]
fn a_reftable_repository_is_watched_like_any_other() {
    let Some(project) = Project::reftable_repository() else { return };
    let mut chat = begin(&project);
    project.write("app.py", APP).commit("Start");
    assert_eq!(chat.end("Created `app.py`."), told(CONFIRMED));

    chat.prompt();
    project.git(&["checkout", "--quiet", "-b", "topic"]);
    project.write("app.py", WITH_SCRUB).commit("Scrub");
    assert_eq!(chat.end(CLAIM), told(CONFIRMED));

    // What a checkout brings is not the agent's work.
    chat.prompt();
    project.git(&["checkout", "--quiet", "main"]);
    let Outcome::Told(line) = chat.end("Done.") else { return };
    assert!(!line.contains("app.py"), "{line}");
}
