//! The three wire formats and their failures, played from a loopback server.

use serde_json::{Value, json};

use crate::model_server::{KEY, Request, Server, adds_greet, app_and_server, fix, http, says, set};
use crate::support::Run;

const PROVIDERS: [&str; 3] = ["openai", "anthropic", "gemini"];
const AT_ONCE: &str = "Retry-After: 0\r\n";

/// A provider's answer, in which thoughts come first and the text comes in two pieces.
fn answer(provider: &str, text: &str, stop: &str) -> String {
    let (start, end) = text.split_at(text.len() / 2);
    let thought = r#"{"claims": "#;
    let body = match provider {
        "openai" => {
            json!({"choices": [{"message": {"content": text, "reasoning": thought}, "finish_reason": stop}]})
        }
        "anthropic" => json!({"stop_reason": stop, "content": [
            {"type": "thinking", "thinking": thought}, {"type": "text", "text": start}, {"type": "text", "text": end},
        ]}),
        _ => json!({"candidates": [{"finishReason": stop, "content": {"parts": [
            {"text": start}, {"text": thought, "thought": true}, {"text": end},
        ]}}]}),
    };
    http(200, "", body)
}

fn finished(provider: &str, text: impl ToString) -> String {
    let stop = match provider {
        "openai" => "stop",
        "anthropic" => "end_turn",
        _ => "STOP",
    };
    answer(provider, &text.to_string(), stop)
}

fn error(status: u16, headers: &str, message: &str) -> String {
    http(status, headers, json!({"error": {"message": message, "code": null}}))
}

fn exchange(provider: &str, settings: &[(&str, &str)], script: &[String]) -> (Run, Vec<Request>) {
    let (project, server) = app_and_server(script);
    for (key, value) in [("provider", provider), ("api_key", KEY)].iter().chain(settings) {
        set(&project, key, value);
    }
    let run = fix(&project, &[]);
    assert!(!run.out.contains(KEY) && !run.err.contains(KEY), "{}", run.err);
    (run, server.requests())
}

/// The one request of a run that passes, which carries the key in this header alone.
fn request_of(provider: &str, key_header: &str) -> Request {
    let (run, mut requests) = exchange(provider, &[], &[finished(provider, adds_greet())]);
    run.exits(0);
    assert_eq!(requests.len(), 1);
    let request = requests.remove(0);
    let with_key = request.headers.iter().filter(|(_, value)| value.contains(KEY));
    assert_eq!(Vec::from_iter(with_key.map(|(name, _)| name)), [key_header]);
    assert_eq!(request.headers["user-agent"], concat!("nowreck/", env!("CARGO_PKG_VERSION")));
    assert_eq!(request.headers["content-type"], "application/json");
    request
}

fn keys(object: &Value) -> Vec<&String> {
    object.as_object().unwrap().keys().collect()
}

#[track_caller]
fn assert_holds(text: &Value, part: &str) {
    assert!(text.as_str().unwrap().contains(part), "{text}");
}

#[test]
fn openai_request() {
    let Request { path, headers, body } = request_of("openai", "authorization");
    assert_eq!(path, "/chat/completions");
    assert_eq!(headers["authorization"], format!("Bearer {KEY}"));
    assert_eq!(keys(&body), ["model", "messages", "response_format"]);
    assert_eq!(body["messages"][0]["role"], "system");
    assert_holds(&body["messages"][1]["content"], "Add greet to app.py");
}

#[test]
fn anthropic_request() {
    let Request { path, headers, body } = request_of("anthropic", "x-api-key");
    assert_eq!(path, "/v1/messages");
    assert_eq!(headers["anthropic-version"], "2026-10-21");
    assert_eq!(keys(&body), ["model", "messages", "system", "max_tokens"]);
    assert_eq!(body["model"], "claude-sonnet-5-6");
    assert_holds(&body["messages"][0]["content"], "Add greet to app.py");
}

#[test]
fn gemini_request() {
    let Request { path, body, .. } = request_of("gemini", "x-goog-api-key");
    assert_eq!(path, "/v1/models/gemini-3.8-flash:generateContent");
    assert_eq!(body["generationConfig"], json!({"responseMimeType": "application/json"}));
    assert_holds(&body["systemInstruction"]["parts"][0]["text"], "unified diff");
    assert_holds(&body["contents"][0]["parts"][0]["text"], "Add greet to app.py");
}

#[test]
fn a_version_or_query_in_the_address_is_kept() {
    for (provider, tail, path) in [
        ("openai", "/v1/?api-version=1", "/v1/chat/completions?api-version=1"),
        ("anthropic", "/v1", "/v1/messages"),
        ("gemini", "/v1beta", "/v1beta/models/a%2Fb%3F:generateContent"),
    ] {
        let (project, server) = app_and_server(&[finished(provider, adds_greet())]);
        set(&project, "base_url", &format!("{}{tail}", server.url));
        set(&project, "provider", provider);
        set(&project, "model", "models/a/b?");
        fix(&project, &[]).exits(0);
        assert_eq!(server.requests()[0].path, path);
    }
}

#[test]
fn a_rejected_temperature_is_left_out_from_then_on() {
    for provider in PROVIDERS {
        let rejection = error(400, "", "`temperature` is not supported");
        let script = [rejection, finished(provider, "prose"), finished(provider, adds_greet())];
        let (run, requests) = exchange(provider, &[("temperature", "0.5")], &script);
        run.exits(0);
        let has_it = requests
            .iter()
            .map(|request| request.body.to_string().contains(r#""temperature":0.5"#));
        assert_eq!(Vec::from_iter(has_it), [true, false, false], "{provider}");
    }
}

#[test]
fn a_rejected_json_mode_steps_down_to_none() {
    let (run, requests) = exchange("openai", &[], &[error(400, "", "unknown response_format")]);
    run.stops_with(&["400", "unknown response_format"]);
    let modes = requests.iter().map(|request| request.body["response_format"]["type"].as_str());
    assert_eq!(Vec::from_iter(modes), [Some("json_schema"), Some("json_object"), None]);
}

#[test]
fn a_passing_failure_is_retried() {
    let cut_short = says(adds_greet())[..100].to_owned();
    for failure in
        [error(429, AT_ONCE, "slow down"), http(503, AT_ONCE, "<html>"), cut_short, String::new()]
    {
        let (run, requests) = exchange("openai", &[], &[failure, says(adds_greet())]);
        run.exits(0);
        assert_eq!(requests[0].body, requests[1].body);
    }
}

#[test]
fn retries_end_with_the_services_message_and_a_masked_key() {
    for provider in PROVIDERS {
        let (run, requests) =
            exchange(provider, &[], &[error(529, AT_ONCE, &format!("Busy\nfor {KEY}."))]);
        run.stops_with(&["529", "Busy for key-****ghij"]);
        assert_eq!(requests.len(), 3);
    }
}

#[test]
fn a_long_wait_is_reported_and_not_sat_out() {
    let gemini = json!({"error": {"message": "quota", "details": [{"retryDelay": "900s"}]}});
    for failure in [
        error(429, "Retry-After: 900\r\n", "quota"),
        error(429, "Retry-After: Fri, 01 Jan 2100 00:00:00 GMT\r\n", "quota"),
        http(429, "", gemini),
    ] {
        let (run, requests) = exchange("openai", &[], &[failure]);
        run.stops_with(&["quota", "try again in"]);
        assert_eq!(requests.len(), 1);
    }
}

#[test]
fn a_lasting_failure_names_the_way_out() {
    for (failure, words) in [
        (error(401, "", "Bad key"), ["Bad key", "config set api_key"]),
        (error(404, "", "No such model"), ["No such model", "config set model"]),
        (error(400, "", "Exceeds the context size"), ["Exceeds", "config set context_kb"]),
        (
            http(200, "", json!({"error": {"code": 402, "message": "No credit"}})),
            ["402", "No credit"],
        ),
        (error(400, "", "API key not valid."), ["not valid", "config set api_key"]),
        (error(400, "", "The input token count (9) exceeds the maximum"), ["400", "context_kb"]),
        (error(400, "", "Your credit balance is too low"), ["400", "billing"]),
        (
            http(429, AT_ONCE, json!({"error": {"code": "insufficient_quota", "message": "No"}})),
            ["429", "billing"],
        ),
        (http(200, "", "<html>Sign in"), ["Sign in", "check base_url"]),
        (finished("gemini", adds_greet()), ["openai format", "provider"]),
    ] {
        let (run, requests) = exchange("openai", &[], &[failure]);
        run.stops_with(&words);
        assert_eq!(requests.len(), 1);
    }
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = Server::playing(&[says(adds_greet())]);
    for status in [302, 307] {
        let redirect = http(status, &format!("Location: {}/v2\r\n", elsewhere.url), "");
        exchange("anthropic", &[], &[redirect]).0.stops_with(&["redirect", &elsewhere.url]);
    }
    assert!(elsewhere.requests().is_empty());
}

#[test]
fn a_local_server_needs_no_key_and_no_proxy() {
    let (project, server) = app_and_server(&[says(adds_greet())]);
    let proxy = Server::playing(&[http(502, "", "")]);
    let mut command = project.nowreck(&["fix", "Add greet"]);
    Run::of(command.env("ALL_PROXY", &proxy.url).env("NO_PROXY", "")).exits(0);
    assert!(!server.requests()[0].headers.contains_key("authorization"));
    assert!(proxy.requests().is_empty());
}

#[test]
fn a_reply_that_was_cut_off_or_refused_never_passes() {
    for (provider, stop, why) in [
        ("openai", "length", "cut off"),
        ("openai", "content_filter", "refused"),
        ("anthropic", "max_tokens", "cut off"),
        ("anthropic", "refusal", "refused"),
        ("anthropic", "schema_enforcement_failed", "did not finish"),
        ("gemini", "MAX_TOKENS", "cut off"),
        ("gemini", "SAFETY", "refused"),
    ] {
        let (run, requests) =
            exchange(provider, &[], &[answer(provider, &adds_greet().to_string(), stop)]);
        run.stops_with(&[why, stop]);
        assert_eq!(requests.len(), 2);
    }
    for (provider, refusal) in [
        ("openai", json!({"choices": [{"message": {"content": null, "refusal": "NOPE"}}]})),
        ("gemini", json!({"promptFeedback": {"blockReason": "NOPE"}})),
    ] {
        exchange(provider, &[], &[http(200, "", refusal)]).0.stops_with(&["refused: NOPE"]);
    }
}

#[test]
fn an_unreadable_reply_goes_back_in_the_models_own_role() {
    for (provider, pointer, role) in [
        ("openai", "/messages/2", "assistant"),
        ("anthropic", "/messages/1", "assistant"),
        ("gemini", "/contents/1", "model"),
    ] {
        let script = [finished(provider, "Sure thing!"), finished(provider, adds_greet())];
        let (run, requests) = exchange(provider, &[], &script);
        run.exits(0);
        let turn = requests[1].body.pointer(pointer).unwrap();
        assert_eq!(turn["role"], role);
        assert!(turn.to_string().contains("Sure thing!"));
        assert!(requests[1].body.to_string().contains("holds no JSON object"));
    }
}
