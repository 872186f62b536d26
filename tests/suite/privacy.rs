//! What never reaches a model, and what `--apply` never does to the user's files.

use serde_json::json;

use crate::model_server::{APP, Server, adds_greet, app_and_server, fix, says};
use crate::patches::apply;
use crate::support::{Project, run};

const SECRET: &str = "q8Zt3Lm0Xw7Rk2Vb9Nc4";

#[test]
fn a_secret_is_not_sent_wherever_it_stands() {
    let (project, server) = app_and_server(&[says(adds_greet())]);
    let forms = [
        ("a.ts", "const apiKey: string = \"VALUE\";"),
        ("a.php", "<?php define('DB_PASSWORD', 'VALUE');"),
        ("a.h", "#define API_TOKEN \"VALUE\""),
        ("a.py", "key = os.getenv(\"STRIPE\", \"VALUE\")"),
        ("a.java", "class A { String secret =\n    \"VALUE\"; }"),
        ("a.yaml", "password: VALUE # rotate"),
        ("a.xml", "<add name=\"x\" value=\"VALUE\"/>"),
        ("a.js", "fetch('https://example.com/hooks/T0/VALUE?k=1')"),
        ("a.go", "package a\nvar dsn = \"app:VALUE@tcp(db:3306)/app\""),
        ("a.ini", "db=Server=db;User Id=app;Pwd=VALUE;"),
        ("a.rs", "fn a() { connect(HOST, \"VALUE\") } // was VALUE"),
        ("a.md", "curl -H 'Authorization: Bearer VALUE'"),
    ];
    for secret in [SECRET, "9f86d081884c7d659a2f", "k#8Lp!2xQz@7Wm%4Rt&v", "zx7kqmwp2rnvb9tyhj4d"] {
        for (path, form) in forms {
            project.write(path, form.replace("VALUE", secret));
        }
        let paths = forms.map(|(path, _)| path).join(" and ");
        run(&project, &["fix", &format!("Tidy {paths} and app.py")]);
        let message = server.message();
        assert!(message.contains(APP) && !message.contains(secret), "{message}");
    }
}

#[test]
fn a_patch_beside_a_masked_value_gets_the_value_back() {
    let reply = json!({
        "claims": [{"type": "ADD_VARIABLE", "file_path": "app.py", "symbol_name": "SIZE"}],
        "patch": "--- a/app.py\n+++ b/app.py\n@@\n DIGEST = '<withheld-1>'\n+SIZE = 3\n",
    });
    let (project, server) = app_and_server(&[says(reply)]);
    project.write("app.py", format!("DIGEST = '{SECRET}'\n"));
    fix(&project, &["--apply"]).exits(0);
    assert!(server.message().contains("DIGEST = '<withheld-1>'"), "{}", server.message());
    assert_eq!(project.read("app.py"), format!("DIGEST = '{SECRET}'\nSIZE = 3\n"));
}

#[test]
fn an_untracked_file_that_is_no_source_is_sent_only_by_name() {
    let (project, server) = app_and_server(&[says(adds_greet())]);
    project.write("customers.md", "tracked customers\n").commit("Start");
    project.write("customers.py", "new_customers = []\n");
    for path in ["customers_export.csv", "export.csv", "customers", "dump/customers.json"] {
        project.write(path, format!("customers in {path}\n"));
    }
    run(&project, &["fix", "List the customers for export"]);
    let message = server.message();
    assert!(message.contains("tracked customers") && message.contains("new_customers"));
    assert!(!message.contains("customers in") && !message.contains(".csv"), "{message}");

    run(&project, &["fix", "Parse ./customers_export.csv."]);
    assert_eq!(server.message().matches("customers in").count(), 1);
}

#[test]
fn a_ref_or_a_path_is_no_prompt() {
    let (project, server) = app_and_server(&[says(adds_greet())]);
    project.write("b.py", "").write("my notes", "").commit("One");
    project.commit("Two");
    for (args, command) in [
        (&["HEAD~1"][..], "nowreck fix --compare HEAD~1`"),
        (&["main"], "nowreck fix --compare main`"),
        (&["origin/main...HEAD"], "--compare origin/main...HEAD`"),
        (&["--compare", "HEAD~1", "b.py"], "nowreck fix --compare HEAD~1`"),
        (&["--compare", "HEAD~1", "HEAD"], "--compare HEAD~1..HEAD`"),
        (&["@summary.md"], "--summary @summary.md"),
        (&["my notes"], "is a path"),
        (&["."], "is a path"),
    ] {
        run(&project, &[&["fix"], args].concat()).stops_with(&[command]);
    }
    assert!(server.requests().is_empty());
    for prompt in ["refactor", "给app.py添加greet"] {
        run(&project, &["fix", prompt]).exits(0);
    }
}

#[test]
fn a_summary_that_lacks_its_at_sign_is_refused() {
    let project = Project::repository();
    project.write("notes.md", "Added `greet`.").commit("Start");
    let check = |text| run(&project, &["fix", "--compare", "HEAD", "--summary", text]);
    for path in ["notes.md", "./ntoes.md", "-"] {
        check(path).stops_with(&["@FILE", &format!("--summary @{path}")]);
    }
    for text in ["Done.", "", "See notes.md"] {
        check(text).exits(0);
    }
}

#[test]
fn apply_loses_no_work_that_the_model_has_not_seen() {
    let project = Project::repository();
    project.write("kept.txt", "x\n").write("edited.txt", "x\n").commit("Start");
    project.write("edited.txt", "work\n").write("staged.txt", "work\n").git(&["add", "staged.txt"]);
    project.write("new.txt", "work\n");
    for path in ["edited.txt", "staged.txt", "new.txt"] {
        let [deleted, modified] = ["DELETED", "MODIFIED"].map(|how| format!("FILE_{how} {path}"));
        for (patch, claims) in [
            (format!("*** Delete File: {path}\n"), vec![&*deleted]),
            (format!("*** Delete File: {path}\n*** Add File: {path}\n+y\n"), vec![&modified]),
            (
                format!("*** Update File: {path}\n*** Move to: moved.txt\n"),
                vec![&deleted, "FILE_CREATED moved.txt"],
            ),
        ] {
            let run = apply(&project, &patch, &claims, &[]).exits(1);
            assert!(run.err.contains("is not committed"), "{patch}: {}", run.err);
            assert_eq!(project.read(path), "work\n");
        }
    }
    apply(&project, "*** Delete File: kept.txt\n", &["FILE_DELETED kept.txt"], &[]).exits(0);
    project.write("app.py", APP);
    apply(&project, "*** Delete File: app.py\n", &["FILE_DELETED app.py"], &[]).exits(0);
}

#[test]
fn apply_writes_no_syntax_error_ignored_file_or_agent_setting() {
    let project = Project::repository();
    project.write(".gitignore", "build/\n").write(".git/info/exclude", "local.txt\n");
    for (path, text, cause) in [
        ("broken.py", "def f(:", "syntax error at broken.py"),
        (".ci/broken.py", "def f(:", "syntax error at .ci/broken.py"),
        ("broken.json", "{", "syntax error at broken.json"),
        ("build/run.txt", "x", "git ignores"),
        ("local.txt", "x", "git ignores"),
        ("tools/.gitignore", "*", "git ignores"),
        (".claude/settings.json", "{}", "agent's settings"),
        ("web/.Cursor/hooks.json", "{}", "agent's settings"),
        (".github/hooks/a.json", "{}", "agent's settings"),
        (".mcp.json", "{}", "agent's settings"),
    ] {
        let patch = format!("*** Add File: {path}\n+{text}\n");
        let options = ["--fail-on", "contradicted"];
        let run = apply(&project, &patch, &[&format!("FILE_CREATED {path}")], &options).exits(1);
        assert!(run.err.contains(cause), "{path}: {}", run.err);
        assert!(!project.root.join(path).exists());
    }
    let workflow = ".github/workflows/ci.yml";
    let patch = format!("*** Add File: {workflow}\n+on: push\n");
    apply(&project, &patch, &[&format!("FILE_CREATED {workflow}")], &[]).exits(0);

    let reply = json!({
        "claims": [{"type": "FILE_MODIFIED", "file_path": "app.py"}],
        "patch": "--- a/app.py\n+++ b/app.py\n@@\n-    return 0\n+    return (0\n",
    });
    project.write("app.py", APP);
    Server::playing(&[says(reply)]).serve(&project);
    let run = fix(&project, &["--apply", "--fail-on", "contradicted"]).exits(1);
    assert!(run.err.contains("syntax error at app.py"), "{}", run.err);
}

#[test]
fn data_scripts_and_notebooks_are_no_source_to_a_prompt_that_matches_nothing() {
    let (project, server) = app_and_server(&[says(adds_greet())]);
    let notebook = r#"{"cells": [{"cell_type": "code", "source": "rows = 'private'"}]}"#;
    project
        .write("a.yaml", "host: private\n")
        .write("a.sh", "HOST=private\n")
        .write("a.ipynb", notebook);
    project
        .write("secrets/Keys.swift", "let host = \"private\"\n")
        .write("Cart.cs", "class Cart { }\n");
    project.commit("Start");
    run(&project, &["fix", "Tidy up"]);
    let message = server.message();
    assert!(message.contains("class Cart { }") && !message.contains("private"), "{message}");
}
