//! A report in, one of its formats out.

mod json;
mod page;
mod text;
mod wording;

use crate::verifier::Report;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For people
    #[default]
    Text,
    /// For programs
    Json,
}

/// How the text format is laid out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    /// Shows every field, and folds nothing.
    pub verbose: bool,
    pub colour: bool,
    /// The columns of the terminal. Without one, no line is wrapped.
    pub width: Option<usize>,
}

/// The whole report, with its final line break.
pub fn render(report: &Report, format: Format, style: &Style) -> String {
    let (rendered, harmless) = match format {
        Format::Text => (text::render(report, style), r"##\["),
        Format::Json => (json::render(report), r"##\u005b"),
    };
    // GitHub's runner obeys `##[` anywhere in a log, and any format may be printed to one.
    if rendered.contains("##[") {
        rendered.replace("##[", harmless)
    } else {
        rendered
    }
}
