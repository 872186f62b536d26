//! What the hook keeps on disk.

use std::path::PathBuf;

use super::*;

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

/// The content of each file in the cache.
fn kept(project: &Project) -> Vec<(PathBuf, Vec<u8>)> {
    let items =
        ignore::WalkBuilder::new(project.home.join(".cache")).standard_filters(false).build();
    let read = |path: PathBuf| Some((path.clone(), std::fs::read(path).ok()?));
    items.flatten().filter_map(|item| read(item.into_path())).collect()
}

fn copies_of(project: &Project, text: &str) -> usize {
    let holds = |bytes: &[u8]| String::from_utf8_lossy(bytes).contains(text);
    kept(project).iter().filter(|(_, bytes)| holds(bytes)).count()
}

#[test]
fn credentials_and_what_is_never_parsed_are_kept_as_hashes() {
    let key = "q8Zt3".repeat(8);
    let files = [
        (".env", format!("KEY={key}\n")),
        ("secrets.py", format!("KEY = '{key}'\n")),
        ("client.py", format!("def connect():\n    return 'ghp_{key}'\n")),
        ("export.csv", format!("name\n{key}\n")),
    ];
    let project = project();
    files.iter().for_each(|(path, text)| _ = project.write(path, text));
    let mut chat = begin(&project);
    assert_eq!(chat.end("Nothing to do."), Silent);
    for (path, text) in &files {
        chat.prompt();
        project.write(path, text.replace("q8", "q9"));
        assert_eq!(chat.end("Done."), told(&format!("⚠ not mentioned: `{path}`")));
    }
    assert_eq!(copies_of(&project, "Zt3"), 0);

    // Without the old text, what was there already must not pass for new.
    chat.prompt();
    project.write("client.py", format!("{}\n", files[2].1));
    let outcome = chat.end("Added `connect()`.");
    assert!(!format!("{outcome:?}").contains("confirmed"), "{outcome:?}");
}

#[test]
fn prompts_commands_and_outputs_are_not_kept() {
    let project = project();
    let mut chat = Chat::new(Agent::Claude, &project);
    chat.submit("Log in with hunter_one.");
    chat.ran("PASSWORD=hunter_two ./login", "token hunter_three", 0);
    chat.wrote("../scratch/key", "hunter_four");
    chat.end("Logged in.");
    assert!(!kept(&project).is_empty());
    assert_eq!(copies_of(&project, "hunter"), 0);
}

#[test]
fn conversations_share_their_copies_and_uninstalling_clears_them() {
    for scope in [&[][..], &["--user"]] {
        let project = project();
        project.write("draft.py", "def draft_of_mine(): pass\n");
        for id in ["one", "two"] {
            Chat { id, ..Chat::new(Agent::Claude, &project) }.prompt();
        }
        assert_eq!(copies_of(&project, "draft_of_mine"), 1);
        project.write("../home/.cache/nowreck/conversations/old/copies/1", "draft_of_mine");
        project.nowreck(&["hook", "uninstall", "claude"]).args(scope).assert().success();
        assert_eq!(copies_of(&project, "draft_of_mine"), 0);
        // A conversation that goes on has lost its copies, and is not misled by that.
        assert_eq!(Chat::new(Agent::Claude, &project).end("Nothing to do."), Silent);
    }
}

#[test]
fn the_state_does_not_grow_with_the_turns() {
    let project = project();
    let mut chat = Chat::new(Agent::Claude, &project);
    let sizes = Vec::from_iter((0..6).map(|turn| {
        chat.prompt();
        project.write("app.py", format!("def step_{turn}(): pass\n"));
        chat.end(&format!("Added `step_{turn}()`.")).assert_tells("confirmed");
        kept(&project).iter().find(|(path, _)| path.ends_with("state.json")).unwrap().1.len()
    }));
    assert_eq!(sizes[2], sizes[5]);
}

#[test]
fn parallel_events_and_a_write_that_was_cut_off_lose_nothing() {
    let project = project();
    let mut chat = begin(&project);
    chat.ran("make first", "", 0);
    let (log, bytes) = kept(&project).into_iter().find(|it| it.0.ends_with("sightings")).unwrap();
    std::fs::write(log, &bytes[..bytes.len() - 2]).unwrap();
    let names = Vec::from_iter((0..8).map(|number| format!("made_{number}")));
    std::thread::scope(|scope| {
        for name in &names {
            scope.spawn(|| chat.ran("make", name, 0));
        }
    });
    let message = String::from_iter(names.iter().map(|name| format!("Added `{name}()`. ")));
    let SentBack(reason) = chat.end(&format!("{message}Added `made_up()`.")) else { panic!() };
    assert_eq!(reason.matches("Added").count(), 1, "{reason}");
}

#[test]
fn a_tool_event_needs_no_repository_and_may_have_any_shape() {
    let project = project();
    project.write(".git/index", "damaged").write(".git/HEAD", "damaged");
    for agent in AGENTS {
        let chat = Chat::new(agent, &project);
        chat.ran("ls", "app.py", 0);
        for name in ["PostToolUse", "PostToolUseFailure", "postToolUse", "AfterTool"] {
            for tool in ["Bash", "Shell", "run_shell_command", "Write", "apply_patch"] {
                let odd = json!({"tool_name": tool, "tool_input": {"command": "ls"}, "tool_response": [1], "tool_output": 2});
                assert_eq!(chat.send(name, odd), Silent);
            }
        }
    }
}
