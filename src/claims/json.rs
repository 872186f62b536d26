//! Reads claims from JSON. One invalid claim stops the run: none is ever dropped.

use anyhow::{Context, Result, anyhow, bail, ensure};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use serde_json::{Map, Value};

use super::claim::Claim;
use super::record::{ClaimRecord, ClaimType};

/// The most claims that one run takes.
pub const MAX_CLAIMS: usize = 200_000;
/// The most text that claims may take up.
pub const MAX_CLAIMS_BYTES: usize = 32 << 20;
/// The longest type, path or name.
const MAX_FIELD_BYTES: usize = 4096;

const EXAMPLE: &str =
    r#"[{"type": "ADD_FUNCTION", "symbol_name": "greet", "file_path": "app.py"}]"#;

/// Reads `{"claims": [...]}`, a bare list, or either in a Markdown fence.
pub fn parse(text: &str) -> Result<Vec<Claim>> {
    ensure!(
        text.len() <= MAX_CLAIMS_BYTES,
        "the claims are larger than {} MiB; split them over several runs",
        MAX_CLAIMS_BYTES >> 20
    );
    let text = text.trim_start_matches('\u{feff}').trim_end();
    ensure!(
        !text.is_empty(),
        "the claims are empty; give [] for no claims, or a list such as {EXAMPLE}"
    );
    let documents = match serde_json::from_str(text) {
        Ok(document) => vec![document],
        Err(error) => {
            let blocks = fenced_json(text);
            if blocks.is_empty() {
                return Err(not_json(&error));
            }
            let documents = blocks.iter().map(|block| serde_json::from_str(block));
            let documents: Result<Vec<Value>, _> = documents.collect();
            documents.map_err(|error| not_json(&error))?
        }
    };
    let lists: Vec<_> = documents.iter().map(list_in).collect::<Result<_>>()?;
    read_all(lists.into_iter().flatten())
}

/// Reads `{"claims": [...]}` or a bare list.
pub fn from_json(document: &Value) -> Result<Vec<Claim>> {
    read_all(list_in(document)?.iter())
}

fn not_json(error: &serde_json::Error) -> anyhow::Error {
    anyhow!("the claims are not valid JSON ({error}); give @FILE, or a list such as {EXAMPLE}")
}

/// The text of each fenced block that starts like JSON.
fn fenced_json(text: &str) -> Vec<String> {
    let mut blocks: Vec<String> = Vec::new();
    let mut is_fenced = false;
    for (event, range) in Parser::new(text).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => {
                is_fenced = true;
                blocks.push(String::new());
            }
            Event::End(TagEnd::CodeBlock) => is_fenced = false,
            Event::Text(line) if is_fenced => {
                blocks.last_mut().into_iter().for_each(|block| block.push_str(&line))
            }
            // A fence on one line is inline code to Markdown.
            Event::Code(code) if text[range].starts_with("```") => {
                blocks.push(code.trim_start_matches(char::is_alphabetic).to_owned());
            }
            _ => {}
        }
    }
    blocks.retain(|block| block.trim_start().starts_with(['{', '[']));
    blocks
}

fn list_in(document: &Value) -> Result<&Vec<Value>> {
    let list = document.get("claims").unwrap_or(document).as_array();
    list.with_context(|| {
        format!(r#"the claims must be {{"claims": [...]}} or a list such as {EXAMPLE}"#)
    })
}

fn read_all<'a>(values: impl Iterator<Item = &'a Value> + Clone) -> Result<Vec<Claim>> {
    ensure!(
        values.clone().count() <= MAX_CLAIMS,
        "there are more than {MAX_CLAIMS} claims; split them over several runs"
    );
    let numbered = values.zip(1..);
    numbered.map(|(value, number)| read(value).with_context(|| format!("claim {number}"))).collect()
}

fn read(value: &Value) -> Result<Claim> {
    let Some(fields) = value.as_object().map(Fields) else {
        bail!(r#"it must be an object with "type" and "file_path""#);
    };
    let claim_type = fields.name("type")?;
    let claim_type = claim_type.context(r#""type" is missing; give one such as "ADD_FUNCTION""#)?;
    let claim = ClaimRecord {
        claim_type: claim_type.parse().context(r#""type""#)?,
        file_path: fields.name("file_path")?.unwrap_or_default(),
        symbol_name: fields.name("symbol_name")?,
        parent_class: fields.name("parent_class")?,
        line_number: fields.line_number()?,
        caller_name: fields.name("caller_name")?,
        called_name: fields.name("called_name")?,
        confidence: fields.confidence()?,
        explanation: fields.text("explanation")?.map(str::to_owned),
        old_name: fields.name("old_name")?,
        old_file_path: fields.name("old_file_path")?,
    };
    for choices in needed_fields(claim.claim_type) {
        ensure!(
            choices.iter().any(|field| fields.get(field).is_some()),
            r#"{} needs "{}"; add it"#,
            claim.claim_type,
            choices.join(r#"" or ""#)
        );
    }
    Ok(claim.into())
}

/// A claim of this type needs one field of each list.
pub(super) fn needed_fields(claim_type: ClaimType) -> &'static [&'static [&'static str]] {
    use ClaimType::{Add, CallsFunction, Changed, FileRenamed, Remove, RemoveCall, RenameSymbol};
    const PATH: &[&str] = &["file_path"];
    match claim_type {
        Add(_) | Remove(_) | Changed(_) => &[PATH, &["symbol_name"]],
        CallsFunction | RemoveCall => &[PATH, &["caller_name"], &["called_name"]],
        FileRenamed => &[PATH, &["old_file_path"]],
        RenameSymbol => &[PATH, &["symbol_name"], &["old_name", "old_file_path"]],
        _ => &[PATH],
    }
}

struct Fields<'a>(&'a Map<String, Value>);

impl Fields<'_> {
    /// Null and the empty string stand for an absent field.
    fn get(&self, field: &str) -> Option<&Value> {
        let is_blank = |value: &Value| value.as_str().is_some_and(|it| it.is_empty());
        let value = self.0.get(field)?;
        (!value.is_null() && !is_blank(value)).then_some(value)
    }

    fn text(&self, field: &str) -> Result<Option<&str>> {
        let wrong = || format!("{field:?} must be a string");
        let text = self.get(field).map(|it| it.as_str().with_context(wrong));
        text.transpose()
    }

    fn name(&self, field: &str) -> Result<Option<String>> {
        let text = self.text(field)?;
        ensure!(
            text.is_none_or(|text| text.len() <= MAX_FIELD_BYTES),
            "{field:?} must be at most {MAX_FIELD_BYTES} bytes long"
        );
        Ok(text.map(str::to_owned))
    }

    /// Models often put a number in quotes.
    fn number(&self, field: &str) -> Result<Option<f64>> {
        let number = self.get(field).map(|value| {
            let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
            number.with_context(|| format!("{field:?} must be a number, or left out"))
        });
        number.transpose()
    }

    /// It is only a hint, so a number that no line can have is as good as none.
    fn line_number(&self) -> Result<Option<u32>> {
        let line = self.number("line_number")?;
        Ok(line.and_then(|line| line.to_string().parse().ok()))
    }

    fn confidence(&self) -> Result<f64> {
        let confidence = self.number("confidence")?.unwrap_or(1.0);
        ensure!(
            (0.0..=1.0).contains(&confidence),
            r#""confidence" must be a number from 0 to 1, such as 0.95"#
        );
        Ok(confidence)
    }
}
