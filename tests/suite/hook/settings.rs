use super::*;

const FILES: [(&str, &str, &[&str]); 4] = [
    ("claude", ".claude/settings.json", &["UserPromptSubmit", "Stop"]),
    ("codex", ".codex/hooks.json", &["UserPromptSubmit", "Stop"]),
    ("cursor", ".cursor/hooks.json", &["beforeSubmitPrompt", "afterAgentResponse", "stop"]),
    ("gemini", ".gemini/settings.json", &["BeforeAgent", "AfterAgent"]),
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
        assert!(found["hooks"].as_object().unwrap().keys().eq(events));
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
