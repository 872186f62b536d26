//! The JSON Schema of claims, for telling an agent how to write them.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use super::json::needed_fields;
use super::record::{ClaimRecord, ClaimType};

/// What a change did: one claim for each thing.
#[derive(JsonSchema)]
#[schemars(untagged, rename = "Claims")]
pub enum ClaimsDocument {
    Wrapped { claims: Vec<ClaimRecord> },
    Bare(Vec<ClaimRecord>),
}

impl JsonSchema for ClaimType {
    fn schema_name() -> Cow<'static, str> {
        "ClaimType".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let names: Vec<_> = Self::all().map(|it| it.to_string()).collect();
        json_schema!({"type": "string", "enum": names})
    }
}

/// Which fields each type of claim needs, as the reader demands them.
pub(super) fn field_rules() -> Vec<Value> {
    let mut groups: Vec<(_, Vec<String>)> = Vec::new();
    for claim_type in ClaimType::all() {
        for &choices in needed_fields(claim_type) {
            match groups.iter_mut().find(|(known, _)| *known == choices) {
                Some((_, types)) => types.push(claim_type.to_string()),
                None => groups.push((choices, vec![claim_type.to_string()])),
            }
        }
    }
    let given = |field: &&str| json!({"required": [field], "properties": {*field: {"type": "string", "minLength": 1}}});
    let rules = groups.into_iter().map(|(choices, types)| {
        json!({
            "if": {"properties": {"type": {"enum": types}}},
            "then": {"anyOf": Value::from_iter(choices.iter().map(given))},
        })
    });
    rules.collect()
}
