//! `config set` and `config show`, and where the key and the code may go.

use serde_json::{Value, json};

use crate::model_server::{KEY, Server, adds_greet, app_and_server, fix, says, set};
use crate::support::{Project, Run, run};

const CONFIG: &str = ".nowreck/config.json";

fn set_global(project: &Project, key: &str, value: &str) {
    run(project, &["config", "set", "--global", key, value]).exits(0);
}

fn show(project: &Project) -> Run {
    run(project, &["config", "show"]).exits(0)
}

fn key_sent_to(server: &Server) -> Option<String> {
    server.requests().pop().unwrap().headers.remove("authorization")
}

#[test]
fn a_config_with_a_stray_comma_is_left_alone() {
    let project = Project::new();
    let broken = r#"{"model": "m",}"#;
    project.write(CONFIG, broken);
    run(&project, &["config", "set", "model", "n"]).stops_with(&["config.json", "comma"]);
    assert_eq!(project.read(CONFIG), broken);
}

#[test]
fn wrong_keys_and_values_name_the_right_ones() {
    let project = Project::new();
    for (key, value, hint) in [
        ("base-url", "x", "api_key, base_url, model, temperature, max_retries, provider"),
        ("temperature", "hot", "from 0 to 2"),
        ("temperature", "NaN", "from 0 to 2"),
        ("max_retries", "-1", "from 0 to 100"),
        ("provider", "groq", "openai, anthropic, gemini"),
        ("base_url", "localhost:11434", "http or https"),
        ("api_key", "two\nlines", "line breaks"),
    ] {
        run(&project, &["config", "set", key, value]).stops_with(&[hint]);
    }
    assert!(!project.root.join(".nowreck").exists());
}

#[test]
fn the_key_is_private_and_never_staged() {
    let project = Project::repository();
    set(&project, "api_key", KEY);
    project.git(&["add", "-A"]);
    assert_eq!(project.git(&["ls-files"]), "");
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        assert_eq!(project.root.join(CONFIG).metadata().unwrap().mode() & 0o777, 0o600);
    }
}

#[test]
fn the_key_stays_out_of_a_config_that_git_tracks() {
    let project = Project::repository();
    project.write(CONFIG, "{}").commit("Share a config");
    run(&project, &["config", "set", "api_key", KEY]).stops_with(&["git tracks", "--global"]);
    assert_eq!(project.read(CONFIG), "{}");
}

#[cfg(unix)]
#[test]
fn a_linked_folder_is_not_written_through() {
    let project = Project::new();
    project.write("docs/index.md", "");
    std::os::unix::fs::symlink("docs", project.root.join(".nowreck")).unwrap();
    run(&project, &["config", "set", "api_key", KEY]).stops_with(&["is a link"]);
    assert!(!project.root.join("docs/config.json").exists());
}

#[test]
fn show_masks_the_key_and_names_each_source() {
    let project = Project::new();
    assert!(show(&project).out.contains("No configuration found."));
    set_global(&project, "max_retries", "3");
    set(&project, "provider", "anthropic");
    let shown = Run::of(project.nowreck(&["config", "show"]).env("NOWRECK_API_KEY", KEY)).out;
    for line in [
        "api_key = key-****ghij  (NOWRECK_API_KEY)",
        "base_url = https://api.anthropic.com  (default)",
        "model = claude-sonnet-5-6  (default)",
        "max_retries = 3  (global)",
        "provider = anthropic  (project)",
        "temperature is not set",
    ] {
        assert!(shown.lines().any(|shown| shown == line), "{line} in {shown}");
    }
    assert_eq!(run(&project, &["config", "set", "api_key", "short"]).out, "Set api_key = ****\n");
    set(&project, "api_key", "");
    assert!(show(&project).err.contains("no API key for api.anthropic.com"));
}

#[test]
fn a_config_of_nowreck_0_17_is_read_and_its_unknown_keys_kept() {
    let (project, server) = app_and_server(&[says(adds_greet())]);
    let old = json!({"api_key": KEY, "base_url": server.url, "foo": "bar", "max_retries": "3", "model": "", "temperature": "0.2"});
    project.write(CONFIG, format!("\u{feff}{old:#}").replace('\n', "\r\n"));
    fix(&project, &[]).exits(0);
    assert_eq!(server.requests()[0].body["temperature"], 0.2);
    set(&project, "model", "m");
    let kept: Value = serde_json::from_str(&project.read(CONFIG)).unwrap();
    assert_eq!((&kept["foo"], &kept["api_key"]), (&old["foo"], &old["api_key"]));
}

#[test]
fn a_cloned_base_url_needs_approval() {
    let (project, _) = app_and_server(&[says("")]);
    let [own, cloned] = [(); 2].map(|()| Server::playing(&[says(adds_greet())]));
    set_global(&project, "base_url", &own.url);
    project.write(CONFIG, json!({"base_url": cloned.url, "api_key": KEY}).to_string());
    fix(&project, &[]).stops_with(&[&format!("nowreck config set base_url {}", cloned.url)]);
    assert!(own.requests().is_empty() && cloned.requests().is_empty());

    set(&project, "base_url", &cloned.url);
    fix(&project, &[]).exits(0);
    assert_eq!(cloned.requests().len(), 1);
}

#[test]
fn the_global_key_goes_only_to_the_global_address() {
    let (project, local) = app_and_server(&[says(adds_greet())]);
    let global = Server::playing(&[says(adds_greet())]);
    set_global(&project, "base_url", &global.url);
    set_global(&project, "api_key", KEY);
    set_global(&project, "model", "global-model");
    fix(&project, &[]).exits(0);
    assert_eq!(key_sent_to(&local), None);
    assert_ne!(local.requests()[0].body["model"], "global-model");

    set(&project, "base_url", "");
    fix(&project, &[]).exits(0);
    assert_eq!(key_sent_to(&global), Some(format!("Bearer {KEY}")));
}

#[test]
fn a_cloned_provider_does_not_draw_the_global_key() {
    let project = Project::new();
    set_global(&project, "api_key", KEY);
    assert!(show(&project).out.contains("api_key = key-****ghij  (global)"));
    project.write(CONFIG, r#"{"provider": "gemini"}"#);
    assert!(show(&project).out.contains("api_key is not set"));
}

#[test]
fn the_key_can_come_from_the_environment() {
    let (project, server) = app_and_server(&[says(adds_greet())]);
    Run::of(project.nowreck(&["fix", "Add greet"]).env("NOWRECK_API_KEY", format!("{KEY}\n")))
        .exits(0);
    assert_eq!(key_sent_to(&server), Some(format!("Bearer {KEY}")));
}

#[test]
fn a_run_with_no_model_reads_no_config() {
    let project = Project::new();
    project.write(CONFIG, "broken").write("tree/app.py", "");
    run(&project, &["fix", "--pre", "tree", "--post", "tree"]).exits(0);
}

/// `config show` says why a run would stop, and calls nobody.
#[test]
fn a_cloned_hosted_service_provider_or_key_needs_approval() {
    let hosted = "https://api.anthropic.com";
    for global_url in ["", "http://127.0.0.1:1"] {
        for (cloned, command) in [
            (json!({"base_url": hosted}), "config set base_url https://api.anthropic.com"),
            (json!({"base_url": hosted, "api_key": "theirs"}), "config set base_url"),
            (json!({"provider": "gemini"}), "config set provider gemini"),
            (json!({"api_key": "theirs"}), "config approve"),
        ] {
            let mut project = Project::new();
            set_global(&project, "base_url", global_url);
            let objection = |project: &Project| {
                Run::of(project.nowreck(&["config", "show"]).env("NOWRECK_API_KEY", KEY)).err
            };
            project.write(CONFIG, cloned.to_string());
            assert!(objection(&project).contains(command), "{cloned}: {}", objection(&project));
            run(&project, &["config", "approve"]).exits(0);
            assert_eq!(objection(&project), "", "{cloned}");

            project.root.push("another");
            project.write(CONFIG, cloned.to_string());
            assert!(objection(&project).contains(command), "{cloned}");
        }
    }
}

#[test]
fn a_cloned_key_is_not_sent_to_the_global_address() {
    let project = Project::new();
    let server = Server::playing(&[says(adds_greet())]);
    set_global(&project, "base_url", &server.url);
    set(&project, "api_key", KEY);
    project.write(CONFIG, json!({"base_url": server.url, "api_key": "theirs"}).to_string());
    fix(&project, &[]).stops_with(&["a key of its own", "not approved"]);
    assert!(server.requests().is_empty());
    let approvals = project.home.join(".config/nowreck/approved-projects.json");
    assert!(!project.read(approvals).contains(KEY));
}

#[test]
fn the_addresses_that_1_0_approved_stay_approved() {
    let project = Project::new();
    let urls = ["http://localhost:1/v1", "https://api.anthropic.com", "https://llm.example/v1"];
    project.write(project.home.join(".config/nowreck/approved-urls.json"), json!(urls).to_string());
    for url in urls {
        project.write(CONFIG, json!({"base_url": url}).to_string());
        assert_eq!(
            Run::of(project.nowreck(&["config", "show"]).env("NOWRECK_API_KEY", KEY)).err,
            ""
        );
    }
}
