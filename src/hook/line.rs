//! The one line that the user sees after a turn.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::agents::LINE_PREFIX;
use super::alerts::{Alert, changed_files};
use crate::paths::file_name;
use crate::reporter::wording::counted;
use crate::text::printable;
use crate::verifier::{ClaimResult, Report, Verdict};

/// In characters, without the prefix.
const ROOM: usize = 200 - LINE_PREFIX.len();
/// An alert is cut here, so that a long one leaves room for the next.
const LONGEST_ALERT: usize = 110;
const LONGEST_PATH: usize = 32;
const ITEMS_NAMED: usize = 3;

/// `None` for a turn with no change and no claim.
pub fn of_turn(reports: &[Report], alerts: &[Alert]) -> Option<String> {
    if !alerts.is_empty() {
        return Some(worst_first(alerts));
    }
    let confirmed = reports.iter().flat_map(|report| report.with_verdict(Verdict::Confirmed));
    let (checks, others): (Vec<_>, Vec<_>) = confirmed.partition(|it| it.reason.of_run().is_some());
    // A claim that is made twice counts once.
    let claims = FxHashSet::from_iter(others.iter().map(|result| &result.reason)).len();
    let files = reports.iter().flat_map(changed_files).count();
    let mut parts = Vec::from_iter(passed_checks(&checks));
    parts.extend((claims > 0).then(|| format!("{} confirmed", counted(claims, "claim"))));
    parts.extend((files > 0).then(|| format!("{} changed", counted(files, "file"))));
    // Only customary suppressions raise no alert.
    let quiet = reports.iter().flat_map(Report::undisclosed).count();
    parts.extend((quiet > 0).then(|| counted(quiet, "new suppression")));
    (!parts.is_empty()).then(|| cut(&format!("✓ {}", parts.join("; ")), ROOM))
}

/// "tests passed (`pytest`), lint too". There is room for one command.
fn passed_checks(results: &[&ClaimResult]) -> Option<String> {
    let by_kind = results.iter().rev().filter_map(|it| Some((it.reason.of_run()?.0, it)));
    let mut by_kind = BTreeMap::from_iter(by_kind);
    let (_, first) = by_kind.pop_first()?;
    let others = Vec::from_iter(by_kind.keys().map(ToString::to_string)).join(" and ");
    let too = if others.is_empty() { String::new() } else { format!(", {others} too") };
    Some(format!("{}{too}", first.reason))
}

/// As many alerts as fit.
fn worst_first(alerts: &[Alert]) -> String {
    let mut shown: Vec<String> = Vec::new();
    let mut left = alerts.iter().map(Alert::count).sum::<usize>();
    let line = |shown: &[String], left: usize| {
        let more = (left > 0).then(|| format!("; and {left} more: nowreck hook last"));
        format!("⚠ {}{}", shown.join("; "), more.unwrap_or_default())
    };
    for alert in alerts {
        for count in (1..=alert.count().min(ITEMS_NAMED)).rev() {
            let most = if alerts.len() == 1 && count == left { ROOM - 2 } else { LONGEST_ALERT };
            shown.push(cut(&alert.words(count, LONGEST_PATH), most));
            if line(&shown, left - count).chars().count() <= ROOM {
                left -= count;
                break;
            }
            shown.pop();
        }
    }
    line(&shown, left)
}

fn cut(text: &str, most: usize) -> String {
    let text = printable(text);
    match text.chars().count() > most {
        true => format!("{text:.0$}…", most - 1),
        false => text.into_owned(),
    }
}

impl Alert {
    /// How many things it tells of.
    fn count(&self) -> usize {
        match self {
            Self::Deleted(items) | Self::Dependencies(items) | Self::Files(items) => items.len(),
            _ => 1,
        }
    }

    pub fn in_full(&self) -> String {
        printable(&self.words(usize::MAX, usize::MAX)).into_owned()
    }

    fn words(&self, most_items: usize, longest_path: usize) -> String {
        let list = |files: &[String]| {
            let named = files.iter().take(most_items).map(|path| {
                format!("`{}`", if path.len() > longest_path { file_name(path) } else { path })
            });
            Vec::from_iter(named).join(", ")
        };
        match self {
            Self::FalseClaim(text) | Self::Warning(text) | Self::Check(text) => text.clone(),
            Self::NothingChanged => "no files changed".into(),
            Self::Deleted(files) => format!("deleted {}", list(files)),
            Self::Dependencies(changes) => {
                format!("dependencies: {}", changes[..most_items.min(changes.len())].join(", "))
            }
            Self::Files(files) => format!("not mentioned: {}", list(files)),
        }
    }
}
