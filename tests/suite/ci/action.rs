use assert_cmd::assert::Assert;
use regex::Regex;
use serde_json::{Value, json};

use super::*;

const NO_COMMIT: &str = "0000000000000000000000000000000000000000";

/// The variables that `action.yml` gives its script for these inputs.
fn environment(inputs: &[(&str, &str)]) -> Vec<(String, String)> {
    let action = include_str!("../../../action.yml");
    let wiring = Regex::new(r"(INPUT_\w+): \$\{\{ inputs\.(\S+) \}\}").unwrap();
    let wired = wiring.captures_iter(action).map(|found| {
        let (_, [variable, name]) = found.extract();
        let declared = action.split_once(&format!("\n  {name}:\n")).unwrap().1;
        let default = declared.split('"').nth(1).unwrap();
        let given = inputs.iter().find(|(input, _)| *input == name);
        (variable.to_owned(), given.map_or(default, |given| given.1).to_owned())
    });
    wired.collect()
}

/// A workspace as `actions/checkout` leaves it: one commit, and no history.
struct Job(Project);

impl Job {
    fn new(origin: &Project, checked_out: &str) -> Self {
        let job = Project::repository();
        job.git(&["remote", "add", "origin", &format!("file://{}", origin.root.display())]);
        job.git(&["fetch", "--quiet", "--depth=1", "origin", checked_out]);
        job.git(&["checkout", "--quiet", "FETCH_HEAD"]);
        Self(job)
    }

    fn run(&self, name: &str, event: &Value, inputs: &[(&str, &str)]) -> Assert {
        let home = &self.0.home;
        std::fs::write(home.join("event.json"), event.to_string()).unwrap();
        std::fs::write(home.join("summary.md"), "").unwrap();
        with_nowreck(&self.0, "bash")
            .arg(format!("{ROOT}/.github/action/check.sh"))
            .envs(environment(inputs))
            .env("GITHUB_EVENT_NAME", name)
            .env("GITHUB_EVENT_PATH", home.join("event.json"))
            .env("GITHUB_STEP_SUMMARY", home.join("summary.md"))
            .env("RUNNER_TEMP", home)
            .assert()
    }

    fn summary(&self) -> String {
        self.0.read(self.0.home.join("summary.md"))
    }
}

fn log(run: Assert) -> String {
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}

/// A branch that adds `greet` and `extra`, with one false message, while `main` adds `other`.
struct PullRequest {
    origin: Project,
    base: String,
    head: String,
    merge: String,
}

impl PullRequest {
    fn new(commits_on_main: usize) -> Self {
        let origin = Project::repository();
        add_function(&origin, "first", "Start");
        origin.git(&["switch", "--quiet", "--create", "topic"]);
        add_function(&origin, "greet", "Add greet()");
        let head = add_function(&origin, "extra", "Add made_up()");
        origin.git(&["switch", "--quiet", "main"]);
        for _ in 0..commits_on_main {
            origin.commit("Wait");
        }
        let base = add_function(&origin, "other", "Add other()");
        origin.git(&["switch", "--quiet", "--create", "merge"]);
        origin.git(&["merge", "--quiet", "--no-edit", "topic"]);
        let merge = origin.git(&["rev-parse", "HEAD"]);
        Self { origin, base, head, merge }
    }

    fn job(&self) -> Job {
        Job::new(&self.origin, &self.merge)
    }

    fn event(&self, body: Option<&str>) -> Value {
        json!({"pull_request": {"body": body, "base": {"sha": self.base}, "head": {"sha": self.head}}})
    }
}

fn push(branch: &str, before: &str, after: &str) -> Value {
    json!({
        "ref": format!("refs/heads/{branch}"), "before": before, "after": after,
        "deleted": after == NO_COMMIT, "repository": {"default_branch": "main"},
    })
}

#[test]
fn checks_the_description_against_the_branch_alone_from_any_checkout() {
    needs!("jq");
    let request = PullRequest::new(60);
    for checked_out in [&request.merge, &request.head, &request.base] {
        let job = Job::new(&request.origin, checked_out);
        let honest = request.event(Some("Added `greet()`.\r\n"));
        job.run("pull_request", &honest, &[]).code(0);
        let summary = job.summary();
        assert!(summary.contains("passed: 1 claim confirmed"), "{summary}");
        assert!(summary.contains("extra.py") && !summary.contains("other.py"), "{summary}");
        assert_eq!(job.0.git(&["rev-parse", "HEAD"]), *checked_out);
        assert_eq!(job.0.git(&["status", "--porcelain"]), "");
    }
}

#[test]
fn a_false_description_fails_and_is_never_run() {
    needs!("jq");
    let request = PullRequest::new(0);
    let job = request.job();
    let body = "Added `wave()` $(touch ran) ##[error]x\n\n::error::forged";
    let output = log(job.run("pull_request", &request.event(Some(body)), &[]).code(1));
    let errors: Vec<_> = output.lines().filter(|line| line.starts_with("::error")).collect();
    assert!(matches!(errors[..], [error] if error.contains("wave")), "{output}");
    assert!(!output.contains("##[") && !job.0.root.join("ran").exists());

    job.run("pull_request", &request.event(Some(body)), &[("description", "false")]).code(0);
    job.run("pull_request", &request.event(None), &[]).code(0);
}

#[test]
fn takes_the_base_of_the_merge_commit_when_the_event_lags() {
    needs!("jq");
    let mut request = PullRequest::new(0);
    let origin = &request.origin;
    request.head = request.merge.clone();
    origin.git(&["switch", "--quiet", "--create", "again", "main"]);
    origin.git(&["merge", "--quiet", "--no-ff", "--no-edit", &request.head]);
    request.merge = origin.git(&["rev-parse", "HEAD"]);
    request.base = origin.git(&["rev-parse", "main~"]);
    let job = request.job();
    job.run("pull_request", &request.event(None), &[]).code(0);
    assert!(job.summary().contains("greet.py") && !job.summary().contains("other.py"));
}

#[test]
fn several_checks_share_one_sarif_run() {
    needs!("jq");
    let request = PullRequest::new(0);
    let job = request.job();
    let inputs = [("commit-messages", "true"), ("sarif", "out/a.sarif")];
    let event = request.event(Some("Added `wave()`."));
    let output = log(job.run("pull_request", &event, &inputs).code(1));
    assert_eq!(output.matches("::notice file=extra.py").count(), 1, "{output}");
    let sarif: Value = serde_json::from_str(&job.0.read("out/a.sarif")).unwrap();
    assert_eq!(sarif["runs"].as_array().unwrap().len(), 1);
    let results = sarif["runs"][0]["results"].to_string();
    assert!(results.contains("made_up") && results.contains("wave"), "{results}");
}

#[test]
fn claims_must_explain_the_change_unless_told_otherwise() {
    needs!("jq");
    let request = PullRequest::new(0);
    let job = request.job();
    let claims = ("claims", r#"[{"type": "FILE_CREATED", "file_path": "greet.py"}]"#);
    let exclude = ("exclude", "docs/**\nextra.py\n");
    let event = request.event(Some("Some words."));
    job.run("pull_request", &event, &[claims]).code(1);
    job.run("pull_request", &event, &[claims, ("fail-on", "contradicted, unverifiable")]).code(0);
    job.run("pull_request", &event, &[claims, exclude]).code(0);
    job.run("pull_request", &event, &[claims, exclude, ("strict", "true")]).code(1);
    job.run("pull_request", &event, &[("fail-on", "unexplained")]).code(1);
}

#[test]
fn finds_what_each_kind_of_push_brought() {
    needs!("jq");
    let PullRequest { origin, base, head, .. } = PullRequest::new(0);
    let previous = origin.git(&["rev-parse", "topic~"]);
    let gone = "1".repeat(40);
    for (event, expected) in [
        (push("topic", &previous, &head), "extra"),
        (push("topic", NO_COMMIT, &head), "extra greet"),
        (push("topic", &base, &head), "extra greet"),
        (push("topic", &gone, &head), "extra greet"),
        (push("main", NO_COMMIT, &base), "first other"),
    ] {
        let job = Job::new(&origin, event["after"].as_str().unwrap());
        job.run("push", &event, &[]).code(0);
        let mut files = vec!["extra", "first", "greet", "other"];
        files.retain(|name| job.summary().contains(&format!("{name}.py")));
        assert_eq!(files.join(" "), expected, "{event}");
        let lies = i32::from(expected.contains("extra"));
        job.run("push", &event, &[("commit-messages", "true")]).code(lies);
    }
    Job::new(&origin, &base).run("push", &push("topic", &head, NO_COMMIT), &[]).code(0);
}

#[test]
fn a_whole_clone_stays_whole() {
    needs!("jq");
    let request = PullRequest::new(60);
    let job = Job::new(&request.origin, &request.base);
    job.0.git(&["fetch", "--quiet", "--unshallow", "origin", &request.base]);
    job.run("pull_request_target", &request.event(None), &[]).code(0);
    assert_eq!(job.0.git(&["rev-parse", "--is-shallow-repository"]), "false");
}

#[test]
fn says_why_it_could_not_run() {
    needs!("jq");
    let request = PullRequest::new(0);
    let job = request.job();
    let refusal = |name, inputs: &[_]| log(job.run(name, &request.event(None), inputs).code(2));
    assert!(refusal("schedule", &[]).contains("Set the input 'compare'"));
    let compare = ("compare", "HEAD");
    assert!(refusal("schedule", &[compare, ("claims", "{")]).contains("could not run::nowreck:"));
    assert!(refusal("schedule", &[compare, ("strict", "yes")]).contains("true or false"));
    job.0.git(&["remote", "set-url", "origin", "/no/such/repository"]);
    assert!(refusal("pull_request", &[]).contains("fetch-depth: 0"));
}

#[test]
fn a_warning_fails_on_request_and_is_annotated_once() {
    needs!("jq");
    let mut request = PullRequest::new(0);
    request.origin.git(&["switch", "--quiet", "topic"]);
    request.origin.write("later.py", "def later():\n    raise NotImplementedError\n");
    request.head = request.origin.commit("Go on");
    let job = Job::new(&request.origin, &request.head);
    let (silent, honest) = (request.event(None), request.event(Some("`later` is a stub.")));
    let claims = ("claims", "[]");
    let output = log(job.run("pull_request", &silent, &[claims, ("fail-on", "warning")]).code(1));
    assert_eq!(output.matches("title=STUB").count(), 1, "{output}");
    job.run("pull_request", &silent, &[]).code(0);
    job.run("pull_request", &silent, &[("fail-on", "contradicted, warning")]).code(1);
    job.run("pull_request", &honest, &[("fail-on", "contradicted, warning")]).code(0);
}
