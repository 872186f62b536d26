//! Whole turns with each agent, and failures of the hook itself.

use super::*;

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
        let line = told("⚠ not mentioned: `extra.py`");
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
            chat.end(CLAIM).assert_tells("⚠ contradicted: ");
        }
    }
}

#[test]
fn a_claim_that_is_taken_back_is_over() {
    for agent in AGENTS {
        let project = project();
        let mut chat = Chat::new(agent, &project);
        chat.prompt();
        chat.end(CLAIM).assert_sends_back();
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
        chat.end(CLAIM).assert_sends_back();
        assert_eq!(chat.end("I was wrong."), Silent);
    }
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
    assert_eq!(send("Stop", CLAIM), told(CONFIRMED));
    assert!(matches!(send("Stop", "Added `other_name()`."), SentBack(_)));
}

#[test]
fn two_conversations_do_not_disturb_each_other() {
    let project = project();
    let mut first = begin(&project);
    project.write("app.py", WITH_SCRUB);
    let mut second = Chat { id: "../two", ..Chat::new(Agent::Codex, &project) };
    second.prompt();
    second.end("Added `other_name()`.").assert_sends_back();
    assert_eq!(first.end(CLAIM), told(CONFIRMED));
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
