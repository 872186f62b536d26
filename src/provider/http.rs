//! One POST, tried again a few times when the failure may pass.

use std::io::ErrorKind;
use std::time::Duration;

use serde_json::Value;
use ureq::Agent;
use ureq::http::HeaderMap;
use ureq::tls::{RootCerts, TlsConfig};

use super::wire::HttpRequest;
use super::{BaseUrl, proxy};

/// The pauses between tries, where the service names none.
const PAUSES: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(2)];
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
const ANSWER_TIMEOUT: Duration = Duration::from_secs(600);
const MAX_ANSWER_BYTES: u64 = 8 << 20;

pub struct Failure {
    /// `None` if no whole answer came.
    pub status: Option<u16>,
    /// In the service's own words, which may quote the key.
    pub message: String,
    /// The account has no money left, which no wait will mend.
    pub lacks_credit: bool,
    may_pass: bool,
    pause: Option<Duration>,
}

pub fn agent(base_url: &BaseUrl) -> Agent {
    Agent::config_builder()
        .user_agent(concat!("nowreck/", env!("CARGO_PKG_VERSION")))
        .proxy(proxy::for_address(base_url))
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        // A redirect would take the code and the key to an address that nobody approved.
        .max_redirects(0)
        .http_status_as_error(false)
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_global(Some(ANSWER_TIMEOUT))
        .build()
        .new_agent()
}

pub fn post(agent: &Agent, request: &HttpRequest) -> Result<Value, Failure> {
    for usual_pause in PAUSES {
        let mut failure = match post_once(agent, request) {
            Err(failure) if failure.may_pass => failure,
            outcome => return outcome,
        };
        let pause = failure.pause.unwrap_or(usual_pause);
        if pause > LONGEST_PAUSE {
            failure.message += &format!(" (try again in {} s)", pause.as_secs());
            return Err(failure);
        }
        std::thread::sleep(pause);
    }
    post_once(agent, request)
}

fn post_once(agent: &Agent, request: &HttpRequest) -> Result<Value, Failure> {
    let mut post = agent.post(&request.url).content_type("application/json");
    for (name, value) in &request.headers {
        post = post.header(*name, value);
    }
    let (head, body) = post.send(request.body.to_string())?.into_parts();
    let bytes = body.into_with_config().limit(MAX_ANSWER_BYTES).read_to_vec()?;
    let text = crate::text::decode(&bytes);
    let answer: Value = serde_json::from_str(&text).unwrap_or_default();

    // OpenRouter can report an error with status 200.
    let error = ["/error", "/0/error", "/choices/0/error"]
        .iter()
        .find_map(|pointer| answer.pointer(pointer).filter(|error| !error.is_null()));
    let status = match (head.status.is_success(), error) {
        (true, None) if answer.is_object() => return Ok(answer),
        (true, Some(error)) => error["code"].as_u64().and_then(|code| code.try_into().ok()),
        _ => None,
    };
    let status = status.unwrap_or(head.status.as_u16());
    let error = error.unwrap_or(&answer);
    let message = match header(&head.headers, "location") {
        Some(target) if head.status.is_redirection() => format!("a redirect to {target}"),
        _ => error["message"].as_str().or(error.as_str()).unwrap_or(&text).to_owned(),
    };
    // OpenAI says so with the 429 of a rate limit, and Anthropic with a 400.
    let lacks_credit = status == 402
        || ["code", "type"].iter().any(|field| error[field] == "insufficient_quota")
        || message.contains("credit balance");
    Err(Failure {
        status: Some(status),
        message,
        lacks_credit,
        may_pass: matches!(status, 408 | 409 | 429 | 500..)
            && !lacks_credit
            && header(&head.headers, "x-should-retry") != Some("false"),
        pause: requested_pause(&head.headers, error),
    })
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

fn requested_pause(headers: &HeaderMap, error: &Value) -> Option<Duration> {
    let seconds = |text: &str| Duration::try_from_secs_f64(text.parse().ok()?).ok();
    let until = |date: &str| {
        let time = chrono::DateTime::parse_from_rfc2822(date).ok()?;
        (time.to_utc() - chrono::Utc::now()).to_std().ok()
    };
    // Gemini says it in the body.
    let in_details = || {
        let delay =
            error["details"].as_array()?.iter().find_map(|detail| detail["retryDelay"].as_str())?;
        seconds(delay.trim_end_matches('s'))
    };
    let after = header(headers, "retry-after");
    (header(headers, "retry-after-ms").and_then(seconds).map(|pause| pause / 1000))
        .or_else(|| after.and_then(seconds))
        .or_else(|| after.and_then(until))
        .or_else(in_details)
}

impl From<ureq::Error> for Failure {
    fn from(error: ureq::Error) -> Self {
        use ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
        let (message, may_pass) = match error {
            ureq::Error::Io(cause) => match cause.kind() {
                UnexpectedEof | ConnectionReset | ConnectionAborted | BrokenPipe => {
                    ("the connection was cut short".to_owned(), true)
                }
                _ => (cause.to_string(), false),
            },
            ureq::Error::Timeout(_) => ("it took too long".to_owned(), false),
            other => (other.to_string(), matches!(other, ureq::Error::Protocol(_))),
        };
        Self { status: None, message, lacks_credit: false, may_pass, pause: None }
    }
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;

    use super::*;

    #[test]
    fn every_request_has_time_limits() {
        let agent = agent(&BaseUrl::parse("http://localhost").unwrap());
        let limits = agent.config().timeouts();
        assert!(limits.connect.is_some() && limits.global.is_some());
    }

    /// The service may still be writing its answer, which a second try would pay for again.
    #[test]
    fn a_silent_server_is_given_up_on_and_not_asked_again() {
        let server = TcpListener::bind("127.0.0.1:0").unwrap();
        let request = HttpRequest {
            url: format!("http://{}", server.local_addr().unwrap()),
            headers: Vec::new(),
            body: Value::Null,
        };
        let impatient = Agent::config_builder()
            .proxy(None)
            .timeout_recv_response(Some(Duration::from_millis(50)));
        let failure = post(&impatient.build().new_agent(), &request).unwrap_err();
        assert_eq!(failure.message, "it took too long");
        server.set_nonblocking(true).unwrap();
        assert!(server.incoming().map_while(Result::ok).count() <= 1);
    }
}
