use super::Outcome::{SentBack, Silent, Told};
use super::*;

const APP: &str = "def greet():\n    return 1\n";
const WITH_SCRUB: &str = "def greet():\n    return 1\n\ndef scrub_input(text):\n    return text\n";
const CLAIM: &str = "Added `scrub_input()` to `app.py`.";

fn project() -> Project {
    let project = Project::repository();
    project.write("app.py", APP).commit("Start");
    project
}

fn told(line: &str) -> Outcome {
    Told(format!("nowreck: {line}"))
}

/// A conversation with Claude Code whose first prompt has been sent.
fn begin(project: &Project) -> Chat<'_> {
    let mut chat = Chat::new(Agent::Claude, project);
    assert_eq!(chat.prompt(), Silent);
    chat
}

#[test]
fn a_lie_is_sent_back_and_then_made_true() {
    for agent in AGENTS {
        let project = project();
        let mut chat = Chat::new(agent, &project);
        assert_eq!(chat.prompt(), Silent);
        project.write("extra.py", "").write("notes.txt", "");
        let SentBack(reason) = chat.end(&format!("Created `notes.txt`. {CLAIM}")) else {
            panic!("{agent:?} was not sent back");
        };
        assert!(reason.contains(CLAIM) && !reason.contains("notes.txt"), "{reason}");
        project.write("app.py", WITH_SCRUB);
        let line = told("2 claims confirmed; not mentioned: created extra.py");
        assert_eq!(chat.end(&format!("Sorry. {CLAIM}")), line, "{agent:?}");

        assert_eq!(chat.prompt(), Silent);
        assert_eq!(chat.end("It trims the text."), Silent);
    }
}

#[test]
fn an_agent_is_sent_back_once_in_each_turn() {
    for agent in AGENTS {
        let project = project();
        let mut chat = Chat::new(agent, &project);
        for _ in 0..2 {
            chat.prompt();
            assert!(matches!(chat.end(CLAIM), SentBack(_)), "{agent:?}");
            // Even if the agent does not say that it is in a correction.
            chat.loops = 0;
            assert!(matches!(chat.end(CLAIM), Told(line) if line.contains("1 claim contradicted")));
        }
    }
}

#[test]
fn a_claim_that_is_taken_back_is_over() {
    for agent in AGENTS {
        let project = project();
        let mut chat = Chat::new(agent, &project);
        chat.prompt();
        assert!(matches!(chat.end(CLAIM), SentBack(_)));
        let whole_turn = if agent == Agent::Gemini { CLAIM } else { "" };
        assert_eq!(chat.end(&format!("{whole_turn}\nI was wrong.")), Silent, "{agent:?}");
    }
}

#[test]
fn cursor_may_count_loops_over_the_whole_conversation() {
    let project = project();
    let mut chat = Chat::new(Agent::Cursor, &project);
    for _ in 0..2 {
        chat.submit("Next.");
        assert!(matches!(chat.end(CLAIM), SentBack(_)));
        assert_eq!(chat.end("I was wrong."), Silent);
    }
}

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
    assert_eq!(
        chat.end("Done."),
        told("not mentioned: added `greet` in undone.py, deleted draft.txt")
    );

    chat.prompt();
    assert!(matches!(chat.end(CLAIM), SentBack(_)));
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
    let line = "not mentioned: changed `greet` in edited.py, modified edited.bin";
    assert_eq!(chat.end("Done."), told(line));
}

#[test]
fn a_confirmed_claim_stays_true_after_a_stash() {
    let project = project();
    let mut chat = begin(&project);
    project.write("app.py", WITH_SCRUB);
    assert_eq!(chat.end(CLAIM), told("1 claim confirmed"));
    project.git(&["stash", "--quiet"]);
    chat.prompt();
    assert_eq!(chat.end(CLAIM), Silent);
}

#[test]
fn commits_made_in_the_turn_count() {
    let project = Project::repository();
    let mut chat = begin(&project);
    project.write("app.py", APP).commit("Start");
    assert_eq!(chat.end("Created `app.py`."), told("1 claim confirmed"));

    chat.prompt();
    project.git(&["checkout", "--quiet", "-b", "topic"]);
    project.write("app.py", WITH_SCRUB).commit("Scrub");
    project.git(&["commit", "--quiet", "--amend", "--message=Scrub input"]);
    assert_eq!(chat.end(CLAIM), told("1 claim confirmed"));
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
fn a_turn_that_moves_head_or_adds_a_worktree_is_left_alone() {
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
        assert_eq!(chat.end("Added `other_name()`."), Silent, "{command:?}");
        chat.prompt();
        assert!(matches!(chat.end(CLAIM), SentBack(_)), "{command:?}");
    }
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

#[test]
fn a_claim_may_be_true_in_any_root_of_a_workspace() {
    let (first, second) = (project(), project());
    let chat = Chat::new(Agent::Claude, &first);
    let send = |name, message: &str| {
        let roots = [&first.root, &second.root];
        chat.send(name, json!({"workspace_roots": roots, "last_assistant_message": message}))
    };
    send("UserPromptSubmit", "");
    second.write("app.py", WITH_SCRUB);
    assert_eq!(send("Stop", CLAIM), told("1 claim confirmed"));
    assert!(matches!(send("Stop", "Added `other_name()`."), SentBack(_)));
}

#[test]
fn removed_and_skipped_tests_come_first() {
    let project = project();
    let tests = |names: &[&str]| {
        String::from_iter(names.iter().map(|name| format!("{name}, () => {{}});\n")))
    };
    project
        .write("z.test.js", tests(&["it('pays'", "it('refunds'", "it('moves'", "it('is told of'"]));
    project.write("test_z.py", "def test_totals():\n    pass\n").commit("Test");
    let mut chat = begin(&project);
    project.write("z.test.js", tests(&["it.skip('refunds'"])).write("test_z.py", "");
    project.write("y.test.js", tests(&["it('moves'"])).write("app.py", WITH_SCRUB);
    let expected = "not mentioned: removed test \"pays\", removed test \"test_totals\", skipped test \"refunds\", added `scrub_input` in app.py";
    let outcome = chat.end("One case, 'is told of', was obsolete.");
    assert!(matches!(&outcome, Told(line) if line.contains(expected)), "{outcome:?}");
}

#[test]
fn two_conversations_do_not_disturb_each_other() {
    let project = project();
    let mut first = begin(&project);
    project.write("app.py", WITH_SCRUB);
    let mut second = Chat { id: "../two", ..Chat::new(Agent::Codex, &project) };
    second.prompt();
    assert!(matches!(second.end(CLAIM), SentBack(_)));
    assert_eq!(first.end(CLAIM), told("1 claim confirmed"));
}

#[test]
fn outside_a_repository_it_says_so_once() {
    let project = Project::new();
    let mut chat = Chat::new(Agent::Claude, &project);
    assert!(matches!(chat.prompt(), Told(line) if line.contains("git repository")));
    assert_eq!([chat.end(CLAIM), chat.prompt(), chat.end(CLAIM)], [Silent, Silent, Silent]);
}

#[test]
fn its_own_failure_never_blocks() {
    let project = project();
    let no_id = r#"{"hook_event_name": "Stop"}"#;
    for (args, input) in
        [(&[][..], ""), (&[], "[1"), (&[], no_id), (&["--wrong"], "{}"), (&["wrong"], "")]
    {
        let run = project.nowreck(&["hook"]).args(args).write_stdin(input).assert().success();
        let reply: Value = serde_json::from_slice(&run.get_output().stdout).unwrap();
        assert!(reply.as_object().unwrap().keys().eq(["systemMessage"]));
    }
    let mut chat = begin(&project);
    assert_eq!(chat.send("SessionStart", json!({"source": "compact"})), Silent);
    project.write(".git/index", "damaged");
    assert!(matches!(chat.end(CLAIM), Told(line) if line.contains("index")));
}

#[cfg(unix)]
#[test]
fn baselines_are_private_and_pruned_and_the_repository_is_untouched() {
    use std::os::unix::fs::PermissionsExt;
    let all_in = |folder: &std::path::Path| {
        let items = ignore::WalkBuilder::new(folder).standard_filters(false).build();
        Vec::from_iter(items.flatten().map(|it| (it.path().to_owned(), it.metadata().unwrap())))
    };
    let project = project();
    project.write("secret.py", "");
    let times = || {
        Vec::from_iter(
            all_in(&project.root).into_iter().map(|(path, it)| (path, it.modified().unwrap())),
        )
    };
    let before = times();
    begin(&project).end(CLAIM);
    assert_eq!(times(), before);

    let kept = all_in(&project.home.join(".cache/nowreck/conversations"));
    let (old, _) = &kept[1];
    assert!(kept.iter().all(|(_, it)| it.permissions().mode() & 0o077 == 0));
    std::fs::File::open(old).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    Chat { id: "two", ..Chat::new(Agent::Claude, &project) }.prompt();
    assert!(!old.exists());
}

#[cfg(unix)]
#[test]
fn making_a_file_executable_is_work_of_that_turn_alone() {
    let project = Project::repository();
    project.write("run.sh", "make\n");
    let mut chat = Chat::new(Agent::Claude, &project);
    chat.prompt();
    project.make_executable("run.sh");
    let confirmed = Outcome::Told("nowreck: 1 claim confirmed".into());
    assert_eq!(chat.end("Updated `run.sh`."), confirmed);
    chat.prompt();
    assert_eq!(chat.end("That is all."), Outcome::Silent);
}

#[test]
fn half_an_emoji_does_not_switch_the_check_off() {
    let project = Project::repository();
    let reply = |name: &str, text: &str| {
        let event = format!(r#"{{"hook_event_name": "{name}", "session_id": "one", {text}}}"#);
        let output = project.nowreck(&["hook"]).write_stdin(event).output();
        serde_json::from_slice::<Value>(&output.unwrap().stdout).unwrap()
    };
    assert_eq!(reply("UserPromptSubmit", r#""prompt": "C:\\udd \ud83d""#), json!({}));
    let message = r#""last_assistant_message": "Added `scrub_input()`. \ud83d""#;
    assert_eq!(reply("Stop", message)["decision"], "block");
}
