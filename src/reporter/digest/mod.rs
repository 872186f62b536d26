//! A change of any size on one screen, for the text and Markdown formats.

mod alerts;
mod files;
mod folders;
mod layout;
mod line;
mod moves;
mod sections;

pub use layout::ShownSection;
pub use line::{DigestLine, DigestMark, Phrase, Span};

use super::Style;
use super::wording::{self, counted};
use crate::detector::overview::{ChangedFile, SymbolChange};
use crate::states::Status;
use crate::verifier::{Report, Verdict};
use files::Describer;
use layout::Screen;
use line::words;
use sections::sections;

/// A longer list of files is not read, even where it would fit.
const MOST_FILES_IN_FULL: usize = 25;

pub struct DigestView {
    /// `12 files changed (3 new); symbols: 14 added, 9 changed`.
    pub totals: Phrase,
    pub sections: Vec<ShownSection>,
    /// Names the sections for which there was no room, if there are any.
    pub cut_note: Option<Phrase>,
    /// The verdicts, the warnings, and the files that the claims leave out.
    pub tally: String,
    /// A claim is confirmed, and nothing is open.
    pub earns_a_tick: bool,
}

impl DigestView {
    pub fn new(report: &Report, style: &Style) -> Self {
        let overview = report.overview.as_ref();
        let files = overview.map_or(&[][..], |overview| &overview.files);
        let screen = Screen { width: style.width };
        let mut describer = Describer::new(report, files);
        let sections = |describer: &_| sections(report, files, describer, style.digest_only);
        let whole =
            (files.len() <= MOST_FILES_IN_FULL).then(|| screen.whole(&sections(&describer)));
        let shown = whole.flatten().unwrap_or_else(|| {
            describer.is_brief = true;
            screen.folded(&sections(&describer))
        });
        let (cut, shown): (Vec<_>, _) = shown.into_iter().partition(|it| it.lines.is_empty());
        let cut = cut.into_iter().map(|it| it.title).reduce(|all, next| all.words("; ").then(next));
        let left_out = describer.files_left_out();
        let is_open = left_out.is_some()
            || report.count(Verdict::Confirmed) < report.results.len()
            || report.undisclosed().next().is_some();
        Self {
            totals: match overview.and_then(|overview| overview.chosen_base.as_ref()) {
                Some(base) => words("Since ").name(base).words(": ").words(totals(files)),
                None => words(totals(files)),
            },
            sections: shown,
            cut_note: cut.map(|titles| words("No room for: ").then(titles)),
            tally: Vec::from_iter(wording::verdict_tally(report).chain(left_out)).join("; "),
            earns_a_tick: report.passed() && !report.results.is_empty() && !is_open,
        }
    }
}

fn totals(files: &[ChangedFile]) -> String {
    let counts = |counts: &[(usize, &str)]| {
        let some = counts.iter().filter(|(count, _)| *count > 0);
        Vec::from_iter(some.map(|(count, state)| format!("{count} {state}"))).join(", ")
    };
    let with = |status| files.iter().filter(|file| file.status == status).count();
    let moved = files.iter().filter(|file| file.moved_from.is_some()).count();
    let fates = counts(&[
        (with(Status::Created), "new"),
        (with(Status::Deleted), "deleted"),
        (moved, "moved"),
    ]);
    let edits = || files.iter().flat_map(|file| &file.symbols).filter(|edit| !edit.is_nested);
    let that = |is: fn(&SymbolChange) -> bool| edits().filter(|edit| is(&edit.change)).count();
    let symbols = counts(&[
        (that(|it| *it == SymbolChange::Added), "added"),
        (that(|it| *it == SymbolChange::Changed), "changed"),
        (that(|it| *it == SymbolChange::Removed), "removed"),
        (that(|it| matches!(it, SymbolChange::Renamed { .. })), "renamed"),
        (that(|it| matches!(it, SymbolChange::MovedIn { .. })), "moved"),
    ]);
    let mut totals = match files.len() {
        0 => return "0 files changed".to_owned(),
        count => format!("{} changed", counted(count, "file")),
    };
    if !fates.is_empty() {
        totals += &format!(" ({fates})");
    }
    if !symbols.is_empty() {
        totals += &format!("; symbols: {symbols}");
    }
    totals
}
