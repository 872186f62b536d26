//! Gets a reply that can be read: one that cannot is saved, and sent back with the error.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use serde_json::{Value, json};

use crate::config::Settings;
use crate::own_folder;
use crate::provider::{AnswerForm, Client, Dialogue, Model, ModelReply};

/// Asks until `read` accepts the reply's JSON, or the tries are used up.
pub fn ask<T>(
    root: &Path,
    settings: &Settings,
    form: &AnswerForm,
    message: String,
    read: impl Fn(&Value) -> Result<T>,
) -> Result<T> {
    let mut client = Client::new(&settings.model);
    let mut conversation = Dialogue { form, messages: vec![message] };
    let mut retries = 0..settings.max_retries;
    loop {
        let ModelReply { text, flaw } = client.ask(&conversation)?;
        let outcome = match flaw {
            Some(flaw) => Err(anyhow!(flaw)),
            None => json_in(&text).and_then(|json| read(&json)),
        };
        let error = match outcome {
            Ok(value) => return Ok(value),
            Err(error) => settings.model.redact(&format!("{error:#}")),
        };
        let saved = save(root, &settings.model, &text, &error);
        if retries.next().is_none() {
            let place = saved.map_or_else(
                |why| format!("{why:#}"),
                |path| format!("it is in {}", path.display()),
            );
            bail!(
                "the model's reply cannot be used: {error} ({place}); try again, or set another model"
            );
        }
        // Only the latest try goes back, so that the request does not keep growing.
        conversation.messages.truncate(1);
        conversation.messages.extend([
            if text.trim().is_empty() { "(no text)".to_owned() } else { text },
            format!("That reply cannot be used: {error}. Answer again with the JSON object alone."),
        ]);
    }
}

fn save(root: &Path, model: &Model, reply: &str, error: &str) -> Result<PathBuf> {
    let name = format!("failed/{}.json", chrono::Utc::now().format("%Y%m%dT%H%M%S%.6f"));
    let record = json!({"model": model.name, "error": error, "reply": model.redact(reply)});
    own_folder::write(root, &name, format!("{record:#}\n").as_bytes())
}

/// The last object with claims, be it bare, in a fence or after reasoning. Earlier ones are drafts.
fn json_in(reply: &str) -> Result<Value> {
    let mut rest = match reply.trim_start().strip_prefix("<think>") {
        Some(thoughts) => thoughts.split_once("</think>").context("its reasoning never ends")?.1,
        None => reply,
    };
    let mut found = Err(anyhow!(r#"it holds no JSON object with "claims""#));
    while let Some(start) = rest.find('{') {
        let mut values = serde_json::Deserializer::from_str(&rest[start..]).into_iter::<Value>();
        let parsed = values.next();
        rest = &rest[start + values.byte_offset().max(1)..];
        let is_meant =
            || [r#""claims""#, r#""patch""#].iter().any(|key| rest.trim_start().starts_with(key));
        match parsed {
            Some(Ok(object)) if object.get("claims").is_some() => found = Ok(object),
            Some(Err(error)) if is_meant() => {
                found = Err(anyhow!("its JSON is not valid: {error}"))
            }
            _ => {}
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_answer_is_found_wherever_models_put_it() {
        let answer = json!({"claims": [], "patch": "+```json {\"claims\": 1} </think>"});
        for reply in [
            format!("{answer}"),
            format!("Here it is:\n```json\n{answer:#}\n```\nUse {{braces}} or {{\"a\": 1}}."),
            format!("<think>Perhaps {{\"claims\": [1</think>{answer}"),
            format!("A draft: {{\"claims\": [1]}}. Better: {answer}"),
        ] {
            assert_eq!(json_in(&reply).unwrap(), answer, "{reply}");
        }
    }

    #[test]
    fn a_draft_never_stands_in_for_the_answer() {
        for reply in [
            r#"<think>{"claims": []}</think>I cannot help."#,
            r#"<think>{"claims": []}"#,
            r#"{"claims": []} No, rather: {"claims": [{"type": "#,
        ] {
            assert!(json_in(reply).is_err(), "{reply}");
        }
    }
}
