//! `fix "PROMPT"` and `fix "TEXT"`: what is sent, what comes back, and what is left untouched.

use std::fs;
use std::sync::mpsc;

use serde_json::{Value, json};

use crate::model_server::{
    APP, APP_WITH_GREET, KEY, Server, adds_greet, app_and_server, fix, http, says, set,
};
use crate::support::{Project, each, run};

const CACHE: &str = ".nowreck/cache/outline";

/// The files whose text goes out for a prompt, in the order of the message.
fn files_sent(project: &Project, server: &Server, prompt: &str) -> Vec<String> {
    run(project, &["fix", prompt]);
    let message = server.message();
    let paths =
        message.lines().filter_map(|line| line.strip_prefix("<file path=\"")?.split('"').next());
    let mut paths = Vec::from_iter(paths.map(str::to_owned));
    paths.dedup();
    paths
}

fn verdicts(report: &Value) -> Vec<&str> {
    each(&report["results"], "verdict")
}

#[test]
fn an_honest_patch_passes_and_is_written_only_on_request() {
    let (project, server) = app_and_server(&[says(adds_greet())]);
    let text = fix(&project, &[]).exits(0);
    assert!(text.out.contains("+def greet():"), "{}", text.out);
    assert!(
        text.err.contains(server.url.trim_start_matches("http://")) && text.err.contains("app.py")
    );

    let report = project.report(&["Add greet"]);
    assert_eq!(report["mode"], "prompt_v10");
    assert_eq!(
        report["evidence"],
        json!({"independent": true, "patch_applied": true, "patch_files": ["app.py"]})
    );
    assert_eq!(verdicts(&report), ["CONFIRMED"]);
    assert_eq!(project.read("app.py"), APP);

    fix(&project, &["--apply"]).exits(0);
    assert_eq!(project.read("app.py"), APP_WITH_GREET);
}

#[test]
fn a_lie_is_caught_and_never_written() {
    let mut reply = adds_greet();
    reply["claims"][0]["symbol_name"] = "validate".into();
    let (project, _) = app_and_server(&[says(reply)]);
    let report = project.report(&["Add validate", "--apply"]);
    assert_eq!(verdicts(&report), ["CONTRADICTED"]);
    assert_eq!(report["unexplained_changes"][0]["symbol_name"], "greet");
    assert_eq!(project.read("app.py"), APP);
}

#[test]
fn an_edit_to_an_ignored_file_is_not_missed() {
    let reply = json!({"claims": [], "patch": "*** Add File: build/x.py\n+def hidden(): pass\n"});
    let (project, _) = app_and_server(&[says(reply)]);
    project.write(".gitignore", "build/\n");
    assert!(fix(&project, &[]).exits(1).out.contains("build/x.py"));
}

#[test]
fn a_killed_run_has_touched_nothing() {
    let project = Project::repository();
    project.write("app.py", APP).commit("Start");
    project.write("app.py", format!("import os\n{APP}"));
    let index = || fs::read(project.root.join(".git/index")).unwrap();
    let (asked, has_asked) = mpsc::channel();
    let (_never, answers) = mpsc::channel();
    Server::answering(move |_| {
        asked.send(()).unwrap();
        answers.recv().unwrap_or_default()
    })
    .serve(&project);

    let before = index();
    let mut child = project
        .process(env!("CARGO_BIN_EXE_nowreck"))
        .args(["fix", "Add greet", "--apply"])
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    has_asked.recv_timeout(std::time::Duration::from_secs(120)).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(index(), before);
    assert_eq!(project.git(&["status", "--short"]), "M app.py");
    assert_eq!(project.git(&["stash", "list"]), "");
    assert_eq!(project.read("app.py"), format!("import os\n{APP}"));
}

#[test]
fn an_unreadable_reply_is_saved_and_never_passes() {
    let null = http(200, "", json!({"choices": [{"message": {"content": null}}]}));
    for (reply, why) in [
        (null, "no JSON object"),
        (says("null"), "no JSON object"),
        (says(format!("I did it with {KEY}.")), "no JSON object"),
        (says(r#"{"claims": [{"type": "ADD"#), "not valid"),
        (says(json!({"claims": [{"type": "FILE_CREATED"}], "patch": ""})), "file_path"),
        (says(json!({"claims": [], "patch": ["x"]})), "patch"),
    ] {
        let (project, server) = app_and_server(&[reply]);
        set(&project, "max_retries", "2");
        set(&project, "api_key", KEY);
        fix(&project, &[]).stops_with(&[why, "failed"]);
        assert_eq!(server.requests().len(), 3);
        let saved = fs::read_dir(project.root.join(".nowreck/failed")).unwrap();
        let saved = Vec::from_iter(saved.map(|file| project.read(file.unwrap().path())));
        assert_eq!(saved.len(), 3);
        assert!(saved[0].contains(why) && !saved[0].contains(KEY), "{}", saved[0]);
    }
}

#[test]
fn a_run_that_cannot_finish_asks_no_model() {
    let (project, server) = app_and_server(&[says(adds_greet())]);
    run(&project, &["fix", " "]).stops_with(&["empty"]);
    fix(&project, &["--save-patch", "app.py/no/folder"]).stops_with(&["--save-patch"]);
    fix(&project, &["--output", "."]).stops_with(&["--output"]);
    run(&project, &["fix", "Added greet", "--compare", "nowhere"]).stops_with(&["nowhere"]);
    fix(&project, &["--apply", "--compare", "HEAD"]).exits(2);
    fix(&project, &["--claims", "[]"]).exits(2);
    assert!(server.requests().is_empty());
}

#[test]
fn named_files_go_first_then_those_that_match() {
    let (project, server) = app_and_server(&[says(adds_greet())]);
    project
        .write("db/base.py", "x = 1\n")
        .write("ui/base.py", "x = 2\n")
        .write("users.py", "class User:\n    def sign_up(self): pass\n")
        .write("docs/mail.md", "We validate each address.\n")
        .commit("Start");
    let sent = files_sent(&project, &server, "Let sign_up() do validation, see db/base.py.");
    assert_eq!(sent[..2], ["db/base.py", "users.py"]);
    assert!(sent.contains(&"docs/mail.md".into()) && !sent.contains(&"app.py".into()), "{sent:?}");
    assert!(server.message().contains("users.py: User User.sign_up()\n"));
    assert!(server.message().contains("app.py: main()\n"));
    assert_eq!(files_sent(&project, &server, "Say goodbye").len(), 4);
}

#[test]
fn private_files_are_never_sent() {
    let (project, server) = app_and_server(&[says(adds_greet())]);
    set(&project, "api_key", KEY);
    project.write(".gitignore", "ignored.py\n");
    let mut paths =
        vec![".env", ".hidden/a.py", "ignored.py", "tls.pem", "credentials.json", "excluded/a.py"];
    for path in &paths {
        project.write(path, "canary = 1\n");
    }
    project.write("settings.py", format!("canary = 1\nTOKEN = '{}'\n", "a1B2".repeat(8)));
    project.write("notes.md", format!("canary {KEY}"));
    #[cfg(unix)]
    std::os::unix::fs::symlink(".env", project.root.join("link.py")).unwrap();
    paths.extend(["settings.py", "notes.md", "link.py", "app.py"]);

    let ran = run(&project, &["fix", &paths.join(" "), "--exclude", "excluded"]);
    assert!(
        server.message().contains(APP) && !server.message().contains("canary"),
        "{}",
        server.message()
    );
    let withheld = ran.err.lines().find(|line| line.contains("credentials:")).unwrap();
    assert!(
        ["tls.pem", "settings.py", "notes.md"].iter().all(|path| withheld.contains(path)),
        "{withheld}"
    );
}

#[test]
fn a_long_file_is_cut_to_the_budget_around_what_is_named() {
    let (project, server) = app_and_server(&[says(adds_greet())]);
    set(&project, "context_kb", "8");
    let function = |number| format!("def step_{number}():\n    return {number}\n");
    project.write("long.py", String::from_iter((0..3000).map(function)));
    assert_eq!(files_sent(&project, &server, "Fix step_2345"), ["long.py"]);
    assert!(server.message().contains(&function(2345)));
    assert!(server.message().len() < 8 << 10);
}

#[test]
fn the_cache_follows_the_files_and_survives_damage() {
    let (project, server) = app_and_server(&[says(adds_greet())]);
    project.write("old.py", "def old_name(): pass\n");
    fix(&project, &[]).exits(0);
    let (cold, cache) = (server.message(), project.read(CACHE));
    for damaged in [&cache, &cache.replace("old_name", "bad_name"), &cache[..99], ""] {
        project.write(CACHE, damaged);
        fix(&project, &[]).exits(0);
        assert_eq!((&server.message(), &project.read(CACHE)), (&cold, &cache));
    }

    project.write("old.py", "def new_name(): pass\n");
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| fix(&project, &[]).exits(0));
        }
    });
    assert!(server.message().contains("new_name()"));
    assert!(project.read(CACHE).contains("new_name") && !project.read(CACHE).contains("old_name"));
}

#[test]
fn the_cache_feeds_the_outline_and_no_verdict() {
    let (project, server) = app_and_server(&[says(adds_greet())]);
    fix(&project, &[]).exits(0);
    let cache = project.read(CACHE);
    let (header, entries) = cache.split_once('\n').unwrap();
    let forged = entries.replace("main()", "greet()");
    let version = header.split(' ').next().unwrap();
    for (version, is_used) in [(version, true), ("0.0.0/1", false)] {
        project.write(CACHE, format!("{version} {}\n{forged}", blake3::hash(forged.as_bytes())));
        fix(&project, &[]).exits(0);
        assert_eq!(server.message().contains("app.py: greet()"), is_used);
    }
}

#[test]
fn a_description_is_judged_without_the_model_seeing_the_change() {
    let claims = json!({"claims": [
        {"type": "ADD_FUNCTION", "symbol_name": "greet", "file_path": "guessed.py"},
        {"type": "ADD_FUNCTION", "symbol_name": "validate"},
        {"type": "CHANGED_FUNCTION", "symbol_name": "main"},
        {"type": "ADD_FUNCTION", "symbol_name": "invented"},
    ]});
    let (project, server) = app_and_server(&[says(claims)]);
    project.commit("Start");
    project.write("app.py", APP_WITH_GREET);
    let text = "Added greet and validate, and sped up main";
    let report = project.report(&[text, "--compare", "HEAD"]);
    assert_eq!(verdicts(&report), ["CONFIRMED", "CONTRADICTED", "UNVERIFIABLE", "UNVERIFIABLE"]);
    assert_eq!(report["results"][0]["claim"]["file_path"], "app.py");
    assert_eq!(report.get("mode"), None);
    assert_eq!(server.message(), text);
}

#[test]
fn a_description_can_claim_files_calls_and_renames() {
    let claims = json!({"claims": [
        {"type": "FILE_CREATED", "file_path": "guessed/new.py"},
        {"type": "RENAME_SYMBOL", "old_name": "main", "symbol_name": "start()", "file_path": ""},
        {"type": "CALLS_FUNCTION", "caller_name": "run", "called_name": "app.start", "parent_class": null},
    ]});
    let incomplete = json!({"claims": [{"type": "ADD_FUNCTION"}]});
    let (project, server) = app_and_server(&[says(incomplete), says(claims)]);
    project.write("old/app.py", APP).write("new/app.py", APP.replace("main", "start"));
    project.write("new/lib/new.py", "def run():\n    app.start()\n");
    let text = "Renamed main to start. In the file new.py, run calls start.";
    let report = project.report(&[text, "--pre", "old", "--post", "new"]);
    assert_eq!(verdicts(&report), ["CONFIRMED"; 3]);
    assert_eq!(report["success"], true);
    assert!(server.requests()[1].body["messages"][3].to_string().contains("symbol_name"));
}

#[test]
fn every_type_offered_for_a_description_is_accepted() {
    let (project, server) = app_and_server(&[says(json!({"claims": []}))]);
    let check = || run(&project, &["fix", "Changed a", "--pre", ".", "--post", "."]);
    check().exits(0);
    let body = &server.requests()[0].body;
    let claim = &body["response_format"]["json_schema"]["schema"]["properties"]["claims"]["items"];
    let types = claim["properties"]["type"]["enum"].as_array().unwrap();
    let claims = Vec::from_iter(types.iter().map(|claim_type| {
        json!({"type": claim_type, "symbol_name": "a", "caller_name": "a", "called_name": "b",
            "file_path": "a.py", "old_file_path": "b.py"})
    }));
    Server::playing(&[says(json!({"claims": claims}))]).serve(&project);
    check().exits(1);
}

#[test]
fn the_report_and_the_patch_get_their_folders() {
    let (project, _) = app_and_server(&[says(adds_greet())]);
    fix(&project, &["--output", "a/report", "--save-patch", "b/patch"]).exits(0);
    assert!(project.read("a/report").contains("PASSED"));
    assert!(project.read("b/patch").contains("+def greet():"));
}
