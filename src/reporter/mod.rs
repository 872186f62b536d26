//! A report in, one of its formats out.

pub mod data_changes;
mod digest;
mod findings;
mod github;
mod json;
mod junit;
mod markdown;
mod page;
mod reasons;
mod run_reasons;
mod sarif;
mod sarif_rules;
mod test_warnings;
mod text;
pub mod warnings;
pub(crate) mod wording;

pub use json::schema;

use crate::verifier::Report;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For people
    #[default]
    Text,
    /// For programs
    Json,
    /// For GitHub Code Scanning
    Sarif,
    /// For the test reports of GitLab and Jenkins
    Junit,
    /// For a pull request comment or a step summary
    Markdown,
    /// Annotations for GitHub Actions
    Github,
}

/// How the formats for people are laid out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    /// Shows every field, and folds nothing.
    pub verbose: bool,
    /// Shows the digest and the outcome alone.
    pub digest_only: bool,
    pub colour: bool,
    /// The columns of the terminal. Without one, no line is wrapped.
    pub width: Option<usize>,
}

/// The whole report, with its final line break.
pub fn render(report: &Report, format: Format, style: &Style) -> String {
    let (rendered, harmless) = match format {
        Format::Text => (text::render(report, style), r"##\["),
        Format::Json => (json::render(report), r"##\u005b"),
        Format::Sarif => (sarif::render(report), r"##\u005b"),
        Format::Junit => (junit::render(report), "##&#91;"),
        Format::Markdown => (markdown::render(report, style), r"##\["),
        Format::Github => (github::render(report), r"##\["),
    };
    // GitHub's runner obeys `##[` anywhere in a log, and any format may be printed to one.
    if rendered.contains("##[") { rendered.replace("##[", harmless) } else { rendered }
}
