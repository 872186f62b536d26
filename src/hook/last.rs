//! The report of a working tree's newest turn, kept as text: the states behind it do not last.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use clap::ValueEnum;

use super::alerts::Alert;
use super::store::Record;
use crate::reporter::{Format, Style, render};
use crate::states::WorkingTree;
use crate::verifier::Report;

pub fn save(top: &Path, report: &Report, alerts: &[Alert]) -> Result<()> {
    let formats = Format::value_variants().iter().map(|format| (*format, false));
    let renderings = formats.chain([(Format::Text, true)]).map(|(format, verbose)| {
        let body = render(report, format, &Style { verbose, colour: true, ..Style::default() });
        let alerts = alerts.iter().filter(|_| format == Format::Text);
        let head = String::from_iter(alerts.map(|alert| format!("⚠ {}\n", alert.in_full())));
        let gap = if head.is_empty() { "" } else { "\n" };
        (key(format, verbose), head.replace("##[", r"##\[") + gap + &body)
    });
    Record::of_last_turn(top)?.save(&BTreeMap::from_iter(renderings))
}

/// The report of the newest turn in the working tree that holds `folder`.
pub fn last_report(folder: &Path, format: Format, style: &Style) -> Result<String> {
    let tree = WorkingTree::discover(folder)?;
    let tree =
        tree.context("this folder is in no git repository, so the hook checks nothing here")?;
    let renderings: Option<BTreeMap<String, String>> = Record::of_last_turn(tree.top())?.load();
    let report = renderings.and_then(|mut it| it.remove(&key(format, style.verbose))).context(
        "the hook has checked no turn in this working tree yet; see `nowreck hook status`",
    )?;
    let is_as_kept = style.colour || format != Format::Text;
    Ok(if is_as_kept { report } else { anstream::adapter::strip_str(&report).to_string() })
}

fn key(format: Format, verbose: bool) -> String {
    let name = format.to_possible_value().map(|it| it.get_name().to_owned()).unwrap_or_default();
    if verbose && format == Format::Text { name + ", verbose" } else { name }
}
