//! For a repository and some of its comparisons, such as `HEAD~2..HEAD~1`, prints the facts and
//! warnings in which the shortcut and whole parses differ. Exits 1 if there are any.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use nowreck::detector::{self, Fact, Request};
use nowreck::states::{self, Filter};

fn main() -> Result<ExitCode> {
    let repository = std::env::args().nth(1).context("name a repository")?;
    let (mut total, mut differing) = (0, 0);
    for comparison in std::env::args().skip(2) {
        let states = states::compare(Path::new(&repository), &comparison, &Filter::default())?;
        let rows = |whole_scans| -> Result<BTreeSet<String>> {
            let evidence =
                detector::gather(&*states, &Request { whole_scans, ..Request::default() })?;
            // Of several definitions of one name, any may stand for the change.
            let facts = evidence.facts().map(|fact| Fact { line_number: None, ..fact.clone() });
            let warnings = evidence.warnings.iter().map(|warning| format!("{warning:?}"));
            Ok(facts.map(|fact| format!("{fact:?}")).chain(warnings).collect())
        };
        let (short, whole) = (rows(false)?, rows(true)?);
        for row in short.symmetric_difference(&whole) {
            let side = if short.contains(row) { "the shortcut" } else { "whole parses" };
            eprintln!("{comparison}: only by {side}: {row}");
            differing += 1;
        }
        total += whole.len();
    }
    println!("{differing} of {total} facts and warnings differ");
    Ok(ExitCode::from(u8::from(differing > 0)))
}
