//! The two things that a model is asked for.

use serde_json::{Map, Value, json};

use crate::claims::ClaimType;
use crate::provider::AnswerForm;

/// Claims and a patch.
pub fn change() -> AnswerForm {
    let claims = claims(ClaimType::all(), &["type", "file_path"]);
    let fields = json!({"claims": claims, "patch": {"type": "string"}});
    AnswerForm {
        instructions: include_str!("change.txt"),
        schema: object(fields, &["claims", "patch"]),
    }
}

/// The claims that a description makes.
pub fn description() -> AnswerForm {
    // Prose has no such claims, so a reply that held one would be sent back.
    let types =
        ClaimType::all().filter(|it| !matches!(it, ClaimType::RemoveCall | ClaimType::Unchanged));
    let fields = json!({"claims": claims(types, &["type"])});
    AnswerForm {
        instructions: include_str!("description.txt"),
        schema: object(fields, &["claims"]),
    }
}

fn claims(types: impl Iterator<Item = ClaimType>, required: &[&str]) -> Value {
    let types = Vec::from_iter(types.map(|it| it.to_string()));
    // A server that enforces the schema also enforces this order, so the examples keep to it.
    let names = [
        "file_path",
        "symbol_name",
        "parent_class",
        "caller_name",
        "called_name",
        "old_name",
        "old_file_path",
    ];
    let mut fields = Map::from_iter([("type".to_owned(), json!({"enum": types}))]);
    fields.extend(names.map(|name| (name.to_owned(), json!({"type": "string"}))));
    json!({"type": "array", "items": object(fields.into(), required)})
}

fn object(fields: Value, required: &[&str]) -> Value {
    json!({"type": "object", "properties": fields, "required": required, "additionalProperties": false})
}
