use serde_json::{Value, json};

use super::*;
use crate::support::Project;

fn schema(name: &str) -> Value {
    let run = Project::new().nowreck(&["schema", name]).assert().success();
    serde_json::from_slice(&run.get_output().stdout).unwrap()
}

#[test]
fn the_claims_schema_and_the_reader_agree() {
    let validate = validator(schema("claims"));
    let agree = |document: Value| {
        let read = nowreck::claims::from_json(&document);
        assert_eq!(validate(&document).is_ok(), read.is_ok(), "{document}");
    };
    let fields =
        ["file_path", "symbol_name", "caller_name", "called_name", "old_name", "old_file_path"];
    for claim_type in ClaimType::all() {
        for given in 0..1 << fields.len() {
            let mut claim = json!({"type": claim_type.to_string()});
            for (bit, field) in fields.iter().enumerate() {
                claim[field] = json!((given >> bit & 1 == 1).then_some("x"));
            }
            agree(json!({"claims": [claim]}));
        }
    }
    for confidence in [json!(0.5), json!(95), json!("high"), Value::Null] {
        agree(json!([{"type": "UNCHANGED", "file_path": "a", "confidence": confidence}]));
    }
    agree(json!([{"type": "UNCHANGED", "file_path": "a"}]));
    agree(json!([{"type": "ADD_THING", "file_path": "a"}]));
    agree(json!({"claim": []}));
}

#[test]
fn every_kind_of_report_fits_the_report_schema() {
    let validate = validator(schema("report"));
    let parsed = |report| serde_json::from_str::<Value>(&shown(&report, Format::Json)).unwrap();
    let mut renamed = mixed();
    renamed.results[0].claim.claim_type = ClaimType::RenameSymbol;
    for report in
        [Report::default(), renamed, from_prose(), with_patch(None), with_patch(Some("empty"))]
    {
        validate(&parsed(report)).unwrap();
    }
    for field in
        ["/results/0/verdict", "/results/0/claim/type", "/unexplained_changes/0/change_type"]
    {
        let mut report = parsed(mixed());
        *report.pointer_mut(field).unwrap() = "OTHER".into();
        assert!(validate(&report).is_err(), "{field}");
    }
}
