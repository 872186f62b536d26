use super::*;
use crate::support::{Run, run};

const FILES: [(&str, &str, &str); 4] = [
    ("claude", ".claude/settings.json", "UserPromptSubmit PostToolUse PostToolUseFailure Stop"),
    ("codex", ".codex/hooks.json", "UserPromptSubmit PreToolUse PostToolUse Stop"),
    (
        "cursor",
        ".cursor/hooks.json",
        "beforeSubmitPrompt postToolUse postToolUseFailure afterFileEdit afterAgentResponse stop",
    ),
    ("gemini", ".gemini/settings.json", "BeforeAgent AfterTool AfterAgent"),
];

fn hook(project: &Project, args: &[&str]) {
    project.nowreck(&["hook"]).args(args).assert().success();
}

fn settings(project: &Project, file: &str) -> Value {
    serde_json::from_str(&project.read(file)).unwrap()
}

#[test]
fn each_agent_gets_its_events_once_at_the_top_of_the_repository() {
    let project = Project::repository();
    project.write("src/a.py", "");
    for (agent, file, events) in FILES {
        let mut install = project.nowreck(&["hook", "install", agent]);
        install.current_dir(project.root.join("src")).assert().success();
        let first = project.read(file);
        hook(&project, &["install", agent]);
        assert_eq!(project.read(file), first);
        let found = settings(&project, file);
        assert!(found["hooks"].as_object().unwrap().keys().eq(events.split(' ')));
        hook(&project, &["uninstall", agent]);
        assert!(!project.read(file).contains("nowreck"));
    }
    assert_eq!(settings(&project, ".cursor/hooks.json"), json!({"version": 1, "hooks": {}}));
}

#[test]
fn user_settings_lie_in_the_home_folder() {
    let project = Project::new();
    hook(&project, &["install", "gemini", "--user"]);
    hook(&project, &["uninstall", "claude"]);
    let found = settings(&project, "../home/.gemini/settings.json");
    assert_eq!(found["hooks"]["AfterAgent"][0]["hooks"][0]["timeout"], 30_000);
    assert_eq!(std::fs::read_dir(&project.root).unwrap().count(), 0);
}

#[test]
fn everything_else_in_the_file_stays() {
    let theirs = json!({"model": "é", "hooks": {"Stop": [{"hooks": [{"command": "lint"}]}], "Other": []}, "env": {}});
    let text = format!("{theirs:#}\n").replace("  ", "\t").replace('\n', "\r\n");
    let project = Project::new();
    project.write(FILES[0].1, format!("\u{feff}{text}"));
    hook(&project, &["install", "claude"]);
    assert_eq!(settings(&project, FILES[0].1)["hooks"]["Stop"].as_array().unwrap().len(), 2);
    hook(&project, &["uninstall", "claude"]);
    assert_eq!(project.read(FILES[0].1), text);
}

#[test]
fn a_file_that_is_not_understood_is_left_alone() {
    for text in
        ["{\"a\": 1,}", "// note\n{}", "[]", "{\"hooks\": []}", "{\"hooks\": {\"Stop\": 1}}"]
    {
        let project = Project::new();
        project.write(FILES[0].1, text);
        let run = project.nowreck(&["hook", "install", "claude"]).assert().code(1);
        assert!(String::from_utf8_lossy(&run.get_output().stderr).contains("is left as it is"));
        assert_eq!(project.read(FILES[0].1), text);
    }
    Project::new().nowreck(&["hook", "install", "emacs"]).assert().code(1);
}

#[cfg(unix)]
#[test]
fn the_command_blocks_nobody_who_lacks_this_nowreck() {
    let project = Project::new();
    hook(&project, &["install", "claude"]);
    let entry = &settings(&project, FILES[0].1)["hooks"]["Stop"][0]["hooks"][0];
    project.write_script("old/nowreck", "echo usage >&2\nexit 2");
    for path in ["old", "none"] {
        let mut shell = project.command("/bin/sh");
        shell.env("PATH", project.root.join(path)).args(["-c", entry["command"].as_str().unwrap()]);
        shell.assert().success().stdout("{}\n");
    }
}

/// What version 1.0.0 wrote for each agent of `FILES`.
fn first_release() -> [Value; 4] {
    let command = "nowreck hook || echo {}";
    let group =
        |timeout| json!([{"hooks": [{"type": "command", "command": command, "timeout": timeout}]}]);
    let flat = json!([{"command": command, "timeout": 30}]);
    let claude = json!({"hooks": {"UserPromptSubmit": group(30), "Stop": group(30)}});
    [
        claude.clone(),
        claude,
        json!({"version": 1, "hooks": {"beforeSubmitPrompt": flat, "afterAgentResponse": flat, "stop": flat}}),
        json!({"hooks": {"BeforeAgent": group(30_000), "AfterAgent": group(30_000)}}),
    ]
}

#[test]
fn the_entries_of_the_first_release_are_updated_in_place() {
    for ((agent, file, _), old) in FILES.into_iter().zip(first_release()) {
        let (project, fresh) = (Project::repository(), Project::repository());
        project.write(file, format!("{old:#}\n"));
        assert!(run(&project, &["hook", "status"]).out.contains("outdated"));
        assert!(run(&project, &["hook", "install", agent]).out.starts_with("Updated"));
        assert!(run(&project, &["hook", "status"]).out.contains(": current"));
        hook(&fresh, &["install", agent]);
        assert_eq!(settings(&project, file), settings(&fresh, file));
    }
}

fn with_stop_command(command: &str) -> Project {
    let project = Project::new();
    let hooks = json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}});
    project.write(FILES[0].1, hooks.to_string());
    project
}

#[test]
fn new_events_run_the_hook_as_the_user_does() {
    let project = with_stop_command("/opt/bin/nowreck hook && ./notify.sh");
    hook(&project, &["install", "claude"]);
    let hooks = &settings(&project, FILES[0].1)["hooks"];
    assert_eq!(hooks["PostToolUse"][0]["hooks"][0]["command"], "/opt/bin/nowreck hook");
    assert_eq!(hooks["Stop"].as_array().unwrap().len(), 1);
}

#[test]
fn uninstalling_takes_only_our_part_of_a_command() {
    for (command, left) in [
        ("nowreck hook && ./notify.sh", Some("./notify.sh")),
        ("./lint.sh 'a && b'; nowreck hook || echo {}", Some("./lint.sh 'a && b'")),
        ("a && nowreck hook || echo '{}' && b > log", Some("a && b > log")),
        ("a && nowreck hook 2>> log", Some("a")),
        ("/usr/local/bin/nowreck hook", None),
        ("LOG=1 \"$HOME/my bin/nowreck\" hook 2>/dev/null || echo {}", None),
        ("nowreck hook last --json > report.json", Some("nowreck hook last --json > report.json")),
        ("echo 'nowreck hook'", Some("echo 'nowreck hook'")),
        ("nowreck hook | ./filter", Some("nowreck hook | ./filter")),
    ] {
        let project = with_stop_command(command);
        hook(&project, &["uninstall", "claude"]);
        let found = settings(&project, FILES[0].1);
        assert_eq!(found["hooks"]["Stop"][0]["hooks"][0]["command"].as_str(), left, "{command}");
    }
}

#[test]
fn numbers_and_escapes_keep_their_spelling() {
    let text =
        "{\n  \"a\": [1.10, 1e3, 123456789012345678901234567890],\n  \"b\": \"\\u00e9\"\n}\n";
    let project = Project::new();
    project.write(FILES[0].1, text);
    hook(&project, &["install", "claude"]);
    hook(&project, &["uninstall", "claude"]);
    assert_eq!(project.read(FILES[0].1), text);
}

#[test]
fn user_settings_go_where_the_agents_own_variables_say() {
    for (agent, variable, file) in [
        ("claude", "CLAUDE_CONFIG_DIR", "moved/settings.json"),
        ("codex", "CODEX_HOME", "moved/hooks.json"),
        ("gemini", "GEMINI_CLI_HOME", "moved/.gemini/settings.json"),
    ] {
        let project = Project::new();
        let mut install = project.nowreck(&["hook", "install", agent, "--user"]);
        install.env(variable, project.root.join("moved")).assert().success();
        assert!(project.read(file).contains("nowreck hook"));
    }
}

#[test]
fn outside_git_it_says_that_nothing_will_be_checked() {
    let says =
        |project| run(&project, &["hook", "install", "claude"]).out.contains("check nothing");
    assert!(says(Project::new()) && !says(Project::repository()));
}

#[test]
fn the_status_tells_whether_the_hook_has_run_and_what_to_do_if_not() {
    let project = project();
    hook(&project, &["install", "claude"]);
    hook(&project, &["install", "codex", "--user"]);
    let status = || Run::of(&mut project.nowreck(&["hook", "status"])).exits(0).out;
    for words in ["subfolder", "/hooks", "Gemini CLI: not installed"] {
        assert!(status().contains(words), "{}", status());
    }
    begin(&project);
    let status = status();
    assert!(status.contains("Last ran here") && !status.contains("subfolder"), "{status}");
    assert!(status.contains("approve"), "{status}");
}
