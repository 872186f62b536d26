//! The `warnings` section of a case.

use serde_json::Value;

use crate::case::Section;

/// How the undisclosed warnings differ from the rows `[?] KIND[|KIND] PATH [name]`.
pub fn wrong_warnings(section: &Section, report: &Value) -> Vec<String> {
    let all = report["warnings"].as_array().unwrap();
    let found: Vec<_> = all.iter().filter(|warning| warning["disclosed"] == false).collect();
    let missing = section
        .rows()
        .filter(|row| !row.starts_with('?') && !found.iter().any(|warning| fits(row, warning)))
        .map(|row| format!("warnings: missing {row}"));
    let unexpected = found
        .iter()
        .filter(|warning| !section.rows().any(|row| fits(row, warning)))
        .map(|warning| format!("warnings: unexpected {warning}"));
    missing.chain(unexpected).collect()
}

fn fits(row: &str, warning: &Value) -> bool {
    let mut words = row.trim_start_matches(['?', ' ']).splitn(3, ' ');
    let (kinds, path) = (words.next().unwrap(), words.next().unwrap());
    kinds.split('|').any(|kind| warning["kind"] == kind)
        && warning["file_path"] == path
        && words.next().is_none_or(|name| warning["symbol_name"] == name)
}
