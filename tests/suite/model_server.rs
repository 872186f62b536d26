//! A model's service on loopback, which plays a script and keeps the requests that arrive.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::support::{Project, Run};

pub const KEY: &str = "key-0123456789-abcdefghij";

#[derive(Clone, Debug)]
pub struct Request {
    pub path: String,
    /// By name in lower case.
    pub headers: BTreeMap<String, String>,
    pub body: Value,
}

pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    /// Sends these bytes in turn, and the last of them from then on.
    pub fn playing(script: &[String]) -> Self {
        let script = script.to_vec();
        Self::answering(move |turn| script[turn.min(script.len() - 1)].clone())
    }

    pub fn answering(answer: impl Fn(usize) -> String + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::<Mutex<Vec<Request>>>::default();
        let log = Arc::clone(&requests);
        std::thread::spawn(move || {
            for (turn, mut stream) in listener.incoming().flatten().enumerate() {
                let request = read_request(&stream);
                log.lock().unwrap().push(request);
                // The client may have been killed.
                let _ = stream.write_all(answer(turn).as_bytes());
            }
        });
        Self { url, requests }
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    /// The user's message in the latest request, in OpenAI's format.
    pub fn message(&self) -> String {
        let latest = self.requests().pop().unwrap();
        latest.body["messages"][1]["content"].as_str().unwrap().to_owned()
    }

    /// Points the project at this server.
    pub fn serve(self, project: &Project) -> Self {
        set(project, "base_url", &self.url);
        self
    }
}

pub fn read_request(stream: impl Read) -> Request {
    let mut reader = BufReader::new(stream);
    let mut head = reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
    let path = head.next().unwrap().split(' ').nth(1).unwrap().to_owned();
    let header = |line: String| {
        line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned()))
    };
    let headers: BTreeMap<_, _> = head.filter_map(header).collect();
    let mut body =
        vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut body).unwrap();
    Request { path, headers, body: serde_json::from_slice(&body).unwrap_or_default() }
}

pub fn set(project: &Project, key: &str, value: &str) {
    project.nowreck(&["config", "set", key, value]).assert().success();
}

/// `headers` ends each of its lines with CRLF.
pub fn http(status: u16, headers: &str, body: impl ToString) -> String {
    let body = body.to_string();
    let length = body.len();
    format!(
        "HTTP/1.1 {status} Status\r\nConnection: close\r\nContent-Length: {length}\r\n{headers}\r\n{body}"
    )
}

/// An answer in OpenAI's format.
pub fn says(text: impl ToString) -> String {
    let choice = json!({"message": {"content": text.to_string()}, "finish_reason": "stop"});
    http(200, "", json!({"choices": [choice]}))
}

pub const APP: &str = "def main():\n    return 0\n";
pub const APP_WITH_GREET: &str = "def main():\n    return 0\n\ndef greet():\n    return 1\n";

/// An honest reply that turns [`APP`] in `app.py` into [`APP_WITH_GREET`].
pub fn adds_greet() -> Value {
    json!({
        "claims": [{"type": "ADD_FUNCTION", "file_path": "app.py", "symbol_name": "greet"}],
        "patch": "--- a/app.py\n+++ b/app.py\n@@ -1,2 +1,5 @@\n def main():\n     return 0\n+\n+def greet():\n+    return 1\n",
    })
}

/// A project that holds [`APP`], and the server that it is pointed at.
pub fn app_and_server(script: &[String]) -> (Project, Server) {
    let project = Project::repository();
    project.write("app.py", APP);
    let server = Server::playing(script).serve(&project);
    (project, server)
}

pub fn fix(project: &Project, options: &[&str]) -> Run {
    Run::of(project.nowreck(&["fix", "Add greet to app.py"]).args(options))
}
