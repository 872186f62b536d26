//! Calls a model: OpenAI and compatible servers, Anthropic, and Gemini.

mod http;
mod proxy;
mod service;
mod wire;

use anyhow::{Context, Error, Result, anyhow};

pub use service::{BaseUrl, Service, WireFormat};

/// How much of a service's message is shown. An error page can be long.
const MAX_MESSAGE_CHARS: usize = 400;

pub struct Model {
    pub service: Service,
    pub name: String,
    pub api_key: Option<String>,
    pub temperature: Option<f64>,
}

/// What kind of answer is wanted, in words and as a JSON schema.
pub struct AnswerForm {
    pub instructions: &'static str,
    pub schema: serde_json::Value,
}

pub struct Dialogue<'a> {
    pub form: &'a AnswerForm,
    /// The user's and the model's messages in turn, the user's first.
    pub messages: Vec<String>,
}

impl Dialogue<'_> {
    fn turns(&self, model_role: &'static str) -> impl Iterator<Item = (&str, &str)> {
        ["user", model_role].into_iter().cycle().zip(self.messages.iter().map(String::as_str))
    }
}

pub struct ModelReply {
    pub text: String,
    /// Why the text must not be used, however well it reads: it was cut off, or refused.
    pub flaw: Option<String>,
}

/// A connection to a model, which remembers what the service has rejected.
pub struct Client<'a> {
    model: &'a Model,
    agent: ureq::Agent,
    extras: wire::Extras,
}

impl<'a> Client<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self {
            model,
            agent: http::agent(&model.service.base_url),
            extras: wire::Extras::new(model),
        }
    }

    pub fn ask(&mut self, conversation: &Dialogue) -> Result<ModelReply> {
        let Service { format, base_url } = &self.model.service;
        let answer = loop {
            let request = wire::request(self.model, conversation, self.extras);
            match http::post(&self.agent, &request) {
                Ok(answer) => break answer,
                Err(failure)
                    if matches!(failure.status, Some(400 | 422))
                        && self.extras.drop_rejected(&failure.message) => {}
                Err(failure) => return Err(self.model.explain(&failure)),
            }
        };
        wire::reply(*format, &answer).with_context(|| {
            format!(
                "{} sent no reply in the {format} format; check base_url and provider",
                base_url.host()
            )
        })
    }
}

impl Model {
    /// Masks the key wherever a service has quoted it.
    pub fn redact(&self, text: &str) -> String {
        match &self.api_key {
            Some(key) => text.replace(key, &mask(key)),
            None => text.to_owned(),
        }
    }

    fn explain(&self, failure: &http::Failure) -> Error {
        let host = self.service.base_url.host();
        let words = self.redact(&failure.message).split_whitespace().collect::<Vec<_>>().join(" ");
        let message: String = words.trim_end_matches('.').chars().take(MAX_MESSAGE_CHARS).collect();
        let way_out = way_out(failure);
        match failure.status {
            Some(status) => anyhow!("{host} answered {status}: {message}; {way_out}"),
            None => anyhow!("no answer from {host}: {message}; {way_out}"),
        }
    }
}

/// Gemini answers 400 to a bad key and to a long request alike, so the words count too.
fn way_out(failure: &http::Failure) -> &'static str {
    const SET_KEY: &str = "set a key with `nowreck config set api_key KEY`";
    const SEND_LESS: &str = "send less with `nowreck config set context_kb N`";
    let message = failure.message.to_lowercase();
    let says = |signs: &[&str]| signs.iter().any(|sign| message.contains(sign));
    match failure.status {
        _ if failure.lacks_credit => {
            "check the account's billing and quota, or set another key with `nowreck config set api_key KEY`"
        }
        None if says(&["certificate"]) => {
            "check base_url, or add the server's certificate authority to the system's store or to SSL_CERT_FILE"
        }
        None => "check base_url and that the server is up",
        Some(401 | 403) => SET_KEY,
        Some(400) if says(&["api key", "api_key"]) => SET_KEY,
        Some(404) => "check base_url, or choose a model with `nowreck config set model NAME`",
        Some(413) => SEND_LESS,
        Some(400 | 422) if says(&["context", "too long", "token count", "payload size"]) => {
            SEND_LESS
        }
        Some(400 | 429) if says(&["too large"]) => SEND_LESS,
        Some(200..400) => "check base_url",
        Some(408 | 409 | 429 | 500..) => "try again later",
        Some(_) => "check `nowreck config show`",
    }
}

/// Enough of a key to recognise it, and nothing of a short one.
pub fn mask(key: &str) -> String {
    let ends = key.get(..4).zip(key.get(key.len().saturating_sub(4)..));
    let (start, end) = ends.filter(|_| key.len() >= 16).unwrap_or_default();
    format!("{start}****{end}")
}
