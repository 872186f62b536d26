use serde_json::{Value, json};

use super::*;

fn parsed(report: &Report) -> Value {
    serde_json::from_str(&shown(report, Format::Json)).unwrap()
}

#[test]
fn has_the_keys_of_nowreck_0_17() {
    let report = parsed(&mixed());
    assert_eq!(report["success"], false);
    assert_eq!(
        report["summary"],
        json!({"total_claims": 3, "confirmed": 1, "contradicted": 1, "unverifiable": 1, "unexplained_count": 2})
    );
    assert_eq!(
        report["results"][1],
        json!({
            "claim": {
                "type": "ADD_FUNCTION", "symbol_name": "guess", "file_path": "app.py",
                "parent_class": null, "line_number": null, "caller_name": null,
                "called_name": null, "confidence": 0.7,
            },
            "verdict": "UNVERIFIABLE", "verifier_confidence": 0.7, "matched_change": null,
            "reason": "about `guess` in app.py:3",
        })
    );
    assert_eq!(
        report["unexplained_changes"][0],
        json!({
            "change_type": "ADD_FUNCTION", "file_path": "app.py", "symbol_name": "total",
            "parent_class": "Cart", "line_number": 7, "caller_name": null, "called_name": null,
        })
    );
    assert_eq!(report.get("mode"), None);
}

#[test]
fn prompt_mode_adds_its_keys() {
    let report = parsed(&with_patch(None));
    assert_eq!(report["mode"], "prompt_v10");
    assert_eq!(
        report["evidence"],
        json!({"independent": true, "patch_applied": true, "patch_files": ["app.py"]})
    );
    let evidence = &parsed(&with_patch(Some("empty")))["evidence"];
    assert_eq!([&evidence["independent"], &evidence["patch_applied"]], [false, false]);
}

#[test]
fn hostile_text_is_read_back_unchanged() {
    for report in hostile() {
        let sentence = report.results[0].sentence.as_deref().unwrap();
        assert_eq!(parsed(&report)["results"][0]["sentence"], sentence);
    }
}
