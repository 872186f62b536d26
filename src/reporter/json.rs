//! The JSON report. Its comments are the descriptions in `nowreck schema report`.

use std::fmt::Display;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};
use serde::{Serialize, Serializer};
use strum::VariantNames;

use super::{warnings, wording};
use crate::claims::{self, ClaimType};
use crate::data::EntryChange;
use crate::detector::warnings::{Warning, WarningKind};
use crate::detector::{Fact, FactType};
use crate::text::is_unprintable;
use crate::verifier::{self, ClaimResult, Verdict};

pub fn render(report: &verifier::Report) -> String {
    to_string(&JsonReport::from(report))
}

/// The JSON Schema of the JSON report.
pub fn schema() -> Schema {
    let generator = SchemaSettings::default().for_serialize().into_generator();
    generator.into_root_schema_for::<JsonReport>()
}

/// Indented JSON that is safe to print: serde escapes only the control characters of ASCII.
pub fn to_string(value: &impl Serialize) -> String {
    let json = serde_json::to_string_pretty(value).expect("every key is a string") + "\n";
    if json.is_ascii() {
        return json;
    }
    let mut safe = String::with_capacity(json.len());
    for c in json.chars() {
        if !c.is_ascii() && is_unprintable(c) {
            safe.push_str(&format!("\\u{:04x}", u32::from(c)));
        } else {
            safe.push(c);
        }
    }
    safe
}

fn as_displayed<S: Serializer>(value: &impl Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}

fn change_types() -> Vec<String> {
    FactType::all().map(|it| it.to_string()).collect()
}

/// The outcome of `nowreck fix`.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Report")]
struct JsonReport<'a> {
    /// The version of nowreck.
    version: &'a str,
    /// True exactly when the exit status is 0.
    success: bool,
    #[serde(flatten)]
    prompt_mode: Option<PromptMode<'a>>,
    summary: Summary,
    /// One for each claim, in the order of the claims.
    results: Vec<JsonResult<'a>>,
    /// What a true claim can hide, such as a skipped test or a stub.
    warnings: Vec<WarningRecord<'a>>,
    /// The changes that no claim accounts for.
    unexplained_changes: Vec<Change<'a>>,
    /// The changed files whose content was not parsed.
    not_analysed: Vec<JsonNotAnalysed<'a>>,
    /// Where files gained a syntax error.
    syntax_errors: Vec<JsonPosition<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct PromptMode<'a> {
    /// `prompt_v10`, when a model wrote the change.
    mode: &'a str,
    evidence: JsonEvidence<'a>,
    /// The effect of the model's patch as a unified diff, or its own words if it does not apply.
    patch: &'a str,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Evidence")]
struct JsonEvidence<'a> {
    /// Whether there was a second state to read facts from. They never come from the claims.
    independent: bool,
    /// Whether the patch applied in memory. Only `--apply` writes it.
    patch_applied: bool,
    patch_files: &'a [String],
    /// Why the patch did not apply, or why `--apply` did not write it.
    #[serde(skip_serializing_if = "Option::is_none")]
    patch_error: Option<&'a str>,
}

#[derive(Serialize, JsonSchema)]
struct Summary {
    total_claims: usize,
    confirmed: usize,
    contradicted: usize,
    unverifiable: usize,
    unexplained_count: usize,
    /// For prose, how many sentences got no verdict.
    #[serde(skip_serializing_if = "Option::is_none")]
    sentences_left_alone: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "ClaimResult")]
struct JsonResult<'a> {
    claim: JsonClaim<'a>,
    #[serde(serialize_with = "as_displayed")]
    #[schemars(with = "String", extend("enum" = Verdict::VARIANTS))]
    verdict: Verdict,
    /// 1 for CONFIRMED and CONTRADICTED, and the claim's own for UNVERIFIABLE.
    verifier_confidence: f64,
    /// The change that confirms the claim, or its opposite.
    matched_change: Option<Change<'a>>,
    /// What was found, and where.
    reason: String,
    /// For prose, the sentence that the claim was read from.
    #[serde(skip_serializing_if = "Option::is_none")]
    sentence: Option<&'a str>,
    /// With `--commit-messages`, the commit whose message holds the sentence.
    #[serde(skip_serializing_if = "Option::is_none")]
    commit: Option<&'a str>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Claim")]
pub struct JsonClaim<'a> {
    #[serde(rename = "type", serialize_with = "as_displayed")]
    #[schemars(schema_with = "type_of_result")]
    claim_type: ClaimType,
    symbol_name: Option<&'a str>,
    /// Empty for a claim from prose that names no file and matches no change.
    file_path: &'a str,
    parent_class: Option<&'a str>,
    line_number: Option<u32>,
    caller_name: Option<&'a str>,
    called_name: Option<&'a str>,
    confidence: f64,
    #[serde(flatten)]
    renamed_from: Option<RenamedFrom<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct RenamedFrom<'a> {
    old_name: Option<&'a str>,
    old_file_path: Option<&'a str>,
}

/// One thing that differs between the two states.
#[derive(Serialize, JsonSchema)]
pub struct Change<'a> {
    #[serde(serialize_with = "as_displayed")]
    #[schemars(with = "String", extend("enum" = change_types()))]
    change_type: FactType,
    file_path: &'a str,
    symbol_name: Option<&'a str>,
    parent_class: Option<&'a str>,
    /// In the old state for a removed symbol, and otherwise in the new one.
    line_number: Option<u32>,
    caller_name: Option<&'a str>,
    called_name: Option<&'a str>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Warning")]
struct WarningRecord<'a> {
    #[serde(serialize_with = "as_displayed")]
    #[schemars(with = "String", extend("enum" = WarningKind::VARIANTS))]
    kind: WarningKind,
    file_path: &'a str,
    /// In the old state for what went, and otherwise in the new one.
    line_number: u32,
    /// A test's name or title, the name that a broken reference misses, or the innermost symbol.
    symbol_name: Option<&'a str>,
    /// What happened.
    message: String,
    /// Whether a claim or a sentence says this very thing. Then it fails no run.
    disclosed: bool,
    /// With `--commit-messages`, the commit that brought it.
    #[serde(skip_serializing_if = "Option::is_none")]
    commit: Option<&'a str>,
}

impl<'a> From<&'a Warning> for WarningRecord<'a> {
    fn from(warning: &'a Warning) -> Self {
        Self {
            kind: warning.kind(),
            file_path: &warning.file_path,
            line_number: warning.line_number,
            symbol_name: warning.symbol_name.as_deref(),
            message: warnings::message(warning),
            disclosed: warning.disclosed,
            commit: warning.commit.as_deref(),
        }
    }
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "NotAnalysed")]
struct JsonNotAnalysed<'a> {
    file_path: &'a str,
    /// `created`, `deleted` or `modified`.
    status: &'a str,
    reason: String,
    /// With `--strict`, true when no confirmed claim names the file.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    needs_claim: bool,
    /// For a manifest, those that came, went or changed their version.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    dependencies: Vec<DataEntry<'a>>,
    /// For JSON, YAML and TOML, the other keys and list items that came, went or changed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    keys: Vec<DataEntry<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct DataEntry<'a> {
    /// A dependency, or a path of keys such as `server.port`. An item has the path of its list.
    name: String,
    /// `added`, `removed` or `changed`.
    change: String,
    is_item: bool,
    line_number: u32,
    /// Null for a list, a table, a long value, and whatever may be a secret.
    before: Option<&'a str>,
    after: Option<&'a str>,
}

impl<'a> From<&'a EntryChange> for DataEntry<'a> {
    fn from(entry: &'a EntryChange) -> Self {
        let values = entry.shown_values();
        Self {
            name: entry.shown_name(),
            change: entry.edit.to_string(),
            is_item: entry.is_item,
            line_number: entry.line,
            before: values.before,
            after: values.after,
        }
    }
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Position")]
struct JsonPosition<'a> {
    file_path: &'a str,
    line_number: u32,
}

impl<'a> From<&'a verifier::Report> for JsonReport<'a> {
    fn from(report: &'a verifier::Report) -> Self {
        let not_analysed = report.not_analysed.iter().map(|file| JsonNotAnalysed {
            file_path: &file.file_path,
            status: wording::status(file.status),
            reason: file.reason.to_string(),
            needs_claim: file.needs_claim,
            dependencies: file
                .data
                .iter()
                .flat_map(|it| &it.dependencies)
                .map(Into::into)
                .collect(),
            keys: file.data.iter().flat_map(|it| it.listed_keys()).map(Into::into).collect(),
        });
        let syntax_errors = report
            .syntax_errors
            .iter()
            .map(|error| JsonPosition { file_path: &error.path, line_number: error.line });
        let facts = report.unexplained.iter().map(|change| &change.fact);
        Self {
            version: env!("CARGO_PKG_VERSION"),
            success: report.passed(),
            prompt_mode: report.patch.as_ref().map(PromptMode::from),
            summary: Summary {
                total_claims: report.results.len(),
                confirmed: report.count(Verdict::Confirmed),
                contradicted: report.count(Verdict::Contradicted),
                unverifiable: report.count(Verdict::Unverifiable),
                unexplained_count: report.unexplained.len(),
                sentences_left_alone: report.sentences_left_alone,
            },
            results: report.results.iter().map(JsonResult::from).collect(),
            warnings: report.warnings.iter().map(WarningRecord::from).collect(),
            unexplained_changes: facts.map(Change::from).collect(),
            not_analysed: not_analysed.collect(),
            syntax_errors: syntax_errors.collect(),
        }
    }
}

impl<'a> From<&'a verifier::PatchOutcome> for PromptMode<'a> {
    fn from(patch: &'a verifier::PatchOutcome) -> Self {
        Self {
            mode: "prompt_v10",
            evidence: JsonEvidence {
                independent: patch.failure.is_none(),
                patch_applied: patch.failure.is_none(),
                patch_files: &patch.files,
                patch_error: patch.why_not_applied(),
            },
            patch: &patch.text,
        }
    }
}

impl<'a> From<&'a ClaimResult> for JsonResult<'a> {
    fn from(result: &'a ClaimResult) -> Self {
        Self {
            claim: JsonClaim::from(&result.claim),
            verdict: result.verdict,
            verifier_confidence: confidence(result),
            matched_change: result.matched.as_ref().map(Change::from),
            reason: result.reason.to_string(),
            sentence: result.sentence.as_deref(),
            commit: result.commit.as_deref(),
        }
    }
}

pub fn confidence(result: &ClaimResult) -> f64 {
    match result.verdict {
        Verdict::Confirmed | Verdict::Contradicted => 1.0,
        Verdict::Unverifiable => result.claim.confidence,
    }
}

impl<'a> From<&'a claims::ClaimRecord> for JsonClaim<'a> {
    fn from(claim: &'a claims::ClaimRecord) -> Self {
        Self {
            claim_type: claim.claim_type,
            symbol_name: claim.symbol_name.as_deref(),
            file_path: &claim.file_path,
            parent_class: claim.parent_class.as_deref(),
            line_number: claim.line_number,
            caller_name: claim.caller_name.as_deref(),
            called_name: claim.called_name.as_deref(),
            confidence: claim.confidence,
            renamed_from: claim.claim_type.is_rename().then_some(RenamedFrom {
                old_name: claim.old_name.as_deref(),
                old_file_path: claim.old_file_path.as_deref(),
            }),
        }
    }
}

impl<'a> From<&'a Fact> for Change<'a> {
    fn from(fact: &'a Fact) -> Self {
        Self {
            change_type: fact.change_type,
            file_path: &fact.file_path,
            symbol_name: fact.symbol_name.as_deref(),
            parent_class: fact.parent_class.as_deref(),
            line_number: fact.line_number,
            caller_name: fact.caller_name.as_deref(),
            called_name: fact.called_name.as_deref(),
        }
    }
}

/// Prose makes two kinds of claim that JSON cannot.
fn type_of_result(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    let types = ClaimType::all().chain([ClaimType::CheckPassed, ClaimType::DataEntry]);
    schemars::json_schema!({"type": "string", "enum": Vec::from_iter(types.map(|it| it.to_string()))})
}
