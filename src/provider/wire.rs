//! The three wire formats: what is sent, and how an answer is read.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Dialogue, Model, ModelReply, WireFormat};

const ANTHROPIC_VERSION: &str = "2026-10-21";
/// Anthropic demands a cap, and expects a much longer answer to be streamed.
const ANTHROPIC_MAX_TOKENS: u32 = 20_000;
const PATH_SEGMENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

pub struct HttpRequest {
    pub url: String,
    pub headers: Vec<(&'static str, String)>,
    pub body: Value,
}

/// The parts of a request that some services reject.
#[derive(Clone, Copy)]
pub struct Extras {
    pub temperature: Option<f64>,
    pub json: Json,
}

/// How firmly the service is asked to answer in JSON. The instructions ask for it in any case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Json {
    /// A small local model rarely keeps to the form unless its server enforces it.
    Schema,
    Object,
    Unasked,
}

impl Extras {
    pub fn new(model: &Model) -> Self {
        let json = match model.service.format {
            WireFormat::OpenAi if !model.service.base_url.is_hosted() => Json::Schema,
            WireFormat::OpenAi | WireFormat::Gemini => Json::Object,
            WireFormat::Anthropic => Json::Unasked,
        };
        Self { temperature: model.temperature, json }
    }

    /// Leaves out the part that a complaint is about, and says whether there was one.
    pub fn drop_rejected(&mut self, complaint: &str) -> bool {
        let complaint = complaint.to_lowercase();
        if complaint.contains("temperature") && self.temperature.take().is_some() {
            return true;
        }
        let about_json = ["response_format", "mime", "json", "schema"]
            .iter()
            .any(|word| complaint.contains(word));
        self.json = match self.json {
            Json::Schema if about_json => Json::Object,
            Json::Object if about_json => Json::Unasked,
            _ => return false,
        };
        true
    }
}

pub fn request(model: &Model, conversation: &Dialogue, extras: Extras) -> HttpRequest {
    let base = &model.service.base_url;
    let mut headers = Vec::new();
    let (url, (key_header, scheme), body) = match model.service.format {
        WireFormat::OpenAi => (
            base.join("/chat/completions"),
            ("authorization", "Bearer "),
            openai_body(model, conversation, extras),
        ),
        WireFormat::Anthropic => {
            headers.push(("anthropic-version", ANTHROPIC_VERSION.to_owned()));
            let body = anthropic_body(model, conversation, extras);
            (base.versioned().join("/messages"), ("x-api-key", ""), body)
        }
        WireFormat::Gemini => {
            let name = utf8_percent_encode(model.name.trim_start_matches("models/"), PATH_SEGMENT);
            let url = base.versioned().join(&format!("/models/{name}:generateContent"));
            (url, ("x-goog-api-key", ""), gemini_body(conversation, extras))
        }
    };
    headers.extend(model.api_key.iter().map(|key| (key_header, format!("{scheme}{key}"))));
    HttpRequest { url: url.to_string(), headers, body }
}

/// No output cap is sent: no spelling of it works on every compatible server.
fn openai_body(model: &Model, conversation: &Dialogue, extras: Extras) -> Value {
    let turns = std::iter::once(("system", conversation.form.instructions))
        .chain(conversation.turns("assistant"));
    let mut body = chat_body(model, turns, extras);
    let schema = json!({"name": "answer", "schema": conversation.form.schema});
    body["response_format"] = match extras.json {
        Json::Schema => json!({"type": "json_schema", "json_schema": schema}),
        Json::Object => json!({"type": "json_object"}),
        Json::Unasked => return body,
    };
    body
}

fn anthropic_body(model: &Model, conversation: &Dialogue, extras: Extras) -> Value {
    let mut body = chat_body(model, conversation.turns("assistant"), extras);
    body["system"] = conversation.form.instructions.into();
    body["max_tokens"] = ANTHROPIC_MAX_TOKENS.into();
    body
}

fn chat_body<'a>(
    model: &Model,
    turns: impl Iterator<Item = (&'a str, &'a str)>,
    extras: Extras,
) -> Value {
    let messages: Value =
        turns.map(|(role, text)| json!({"role": role, "content": text})).collect();
    let mut body = json!({"model": model.name, "messages": messages});
    if let Some(temperature) = extras.temperature {
        body["temperature"] = temperature.into();
    }
    body
}

fn gemini_body(conversation: &Dialogue, extras: Extras) -> Value {
    let turns = conversation.turns("model");
    let contents: Value =
        turns.map(|(role, text)| json!({"role": role, "parts": [{"text": text}]})).collect();
    let mut body = json!({
        "systemInstruction": {"parts": [{"text": conversation.form.instructions}]},
        "contents": contents,
    });
    if let Some(temperature) = extras.temperature {
        body["generationConfig"]["temperature"] = temperature.into();
    }
    if extras.json != Json::Unasked {
        body["generationConfig"]["responseMimeType"] = "application/json".into();
    }
    body
}

/// `None` if the answer is not in this format at all.
pub fn reply(format: WireFormat, answer: &Value) -> Option<ModelReply> {
    let (content, stop, refusal) = match format {
        WireFormat::OpenAi => {
            let choice = answer.get("choices")?.get(0)?;
            let message = &choice["message"];
            (&message["content"], &choice["finish_reason"], &message["refusal"])
        }
        WireFormat::Anthropic => {
            let refusal = &answer["stop_details"]["explanation"];
            (answer.get("content")?, &answer["stop_reason"], refusal)
        }
        WireFormat::Gemini => {
            answer.get("candidates").or(answer.get("promptFeedback"))?;
            let candidate = &answer["candidates"][0];
            let refusal = &answer["promptFeedback"]["blockReason"];
            (&candidate["content"]["parts"], &candidate["finishReason"], refusal)
        }
    };
    let flaw = match refusal.as_str().filter(|words| !words.is_empty()) {
        Some(words) => Some(format!("the model refused: {words}")),
        None => stop.as_str().and_then(flaw_of_stop),
    };
    Some(ModelReply { text: text_of(content), flaw })
}

/// Stop reasons are an open set, so only those known to mean "finished" pass.
fn flaw_of_stop(stop: &str) -> Option<String> {
    let what = match stop.to_lowercase().as_str() {
        "" | "stop" | "end_turn" | "stop_sequence" | "eos" | "eos_token" => return None,
        "length" | "max_tokens" | "model_context_window_exceeded" | "continuation" => {
            "it was cut off"
        }
        "refusal" | "content_filter" | "safety" | "recitation" | "blocklist"
        | "prohibited_content" | "spii" => "the model refused",
        _ => "the model did not finish",
    };
    Some(format!("{what} ({stop})"))
}

/// A string, or the text blocks of a list without the model's thoughts.
fn text_of(content: &Value) -> String {
    let Some(blocks) = content.as_array() else {
        return content.as_str().unwrap_or_default().to_owned();
    };
    blocks
        .iter()
        .filter(|block| {
            block["thought"] != true && block.get("type").is_none_or(|kind| kind == "text")
        })
        .filter_map(|block| block["text"].as_str())
        .collect()
}
