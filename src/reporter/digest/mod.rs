//! A change of any size on one screen, for the text and Markdown formats.

mod alerts;
mod files;
mod folders;
mod line;
mod moves;
mod sections;

pub use line::{DigestLine, Mark, Phrase, Span};

use super::Style;
use super::page::wrapped;
use super::wording::{self, counted};
use crate::detector::overview::{ChangedFile, SymbolChange};
use crate::states::Status;
use crate::verifier::{Report, Verdict};
use files::Describer;
use line::words;
use sections::{Section, sections};

/// One screen holds 60 lines. The others are the totals, the outcome and what they wrap to.
const LINES_FOR_SECTIONS: usize = 52;
/// A longer list of files is not read, even where it would fit.
const MOST_FILES_IN_FULL: usize = 25;
/// A blank line and a title.
const LINES_FOR_A_TITLE: usize = 2;
/// Where there is no terminal to ask, and on a wider one.
const MOST_COLUMNS: usize = 120;
/// What a format puts before a line: `  ✗ `.
const MARK_COLUMNS: usize = 4;

pub struct Digest {
    /// `12 files changed (3 new); 14 symbols added, 9 changed`.
    pub totals: Phrase,
    pub sections: Vec<(&'static str, Vec<DigestLine>)>,
    /// The titles of the sections for which there was no room.
    pub cut: Vec<&'static str>,
    /// The verdicts, the warnings, and the files that the claims leave out.
    pub tally: String,
    /// A claim is confirmed, and nothing is open.
    pub earns_a_tick: bool,
}

impl Digest {
    /// Standing alone, it also lists the confirmed claims.
    pub fn new(report: &Report, style: &Style) -> Self {
        let overview = report.overview.as_ref();
        let files = overview.map_or(&[][..], |overview| &overview.files);
        let layout = Layout { width: style.width };
        let sections_by = |describer: &Describer| {
            let confirmed = Section::confirmed(report).filter(|_| style.digest_only);
            Vec::from_iter(sections(report, files, describer).into_iter().chain(confirmed))
        };
        let mut describer = Describer::new(report, true);
        let (sections, cut) = match (files.len() <= MOST_FILES_IN_FULL)
            .then(|| layout.whole(&sections_by(&describer)))
            .flatten()
        {
            Some(whole) => (whole, Vec::new()),
            None => {
                describer.names_nested = false;
                layout.folded(&sections_by(&describer), describer.left_out)
            }
        };
        let left_out = files.iter().filter(|file| describer.is_left_out(file)).count();
        let left_out =
            (left_out > 0).then(|| format!("{} {}", counted(left_out, "file"), describer.left_out));
        let is_open = left_out.is_some()
            || report.count(Verdict::Confirmed) < report.results.len()
            || report.undisclosed().next().is_some();
        let tally = wording::verdict_tally(report).chain(left_out);
        Self {
            totals: match overview.and_then(|overview| overview.chosen_base.as_ref()) {
                Some(base) => words("Since ").name(base).words(": ").words(totals(files)),
                None => words(totals(files)),
            },
            sections,
            cut,
            tally: Vec::from_iter(tally).join("; "),
            earns_a_tick: report.passed() && !report.results.is_empty() && !is_open,
        }
    }

    /// What to say in place of the sections that were cut.
    pub fn cut_note(&self) -> Option<String> {
        (!self.cut.is_empty()).then(|| format!("No room for: {}.", self.cut.join(", ")))
    }
}

type Titled = Vec<(&'static str, Vec<DigestLine>)>;

struct Layout {
    width: Option<usize>,
}

impl Layout {
    fn columns(&self) -> usize {
        self.width
            .map_or(MOST_COLUMNS, |width| width.min(MOST_COLUMNS))
            .saturating_sub(MARK_COLUMNS)
    }

    fn height(&self, lines: &[DigestLine]) -> usize {
        let room = self.width.map(|width| width.saturating_sub(MARK_COLUMNS));
        lines.iter().map(|line| wrapped(&line.text.to_string(), room).len()).sum()
    }

    /// Every file and every symbol, if there is room.
    fn whole(&self, sections: &[Section]) -> Option<Titled> {
        let mut room = LINES_FOR_SECTIONS;
        let mut whole = Vec::new();
        for section in sections {
            room = room.checked_sub(LINES_FOR_A_TITLE).filter(|&room| section.len() <= room)?;
            let rows = section.in_rows(section.len(), "");
            let lines = rows.iter().flat_map(|row| row.in_full(self.columns()));
            let lines = Vec::from_iter(lines.take(room + 1));
            room = room.checked_sub(self.height(&lines))?;
            whole.push((section.title, lines));
        }
        Some(whole)
    }

    /// Each section gets one row, then its fair share, then what is left, each time from the top.
    fn folded(&self, sections: &[Section], left_out: &str) -> (Titled, Vec<&'static str>) {
        let mut room = LINES_FOR_SECTIONS;
        let mut shown: Vec<Vec<DigestLine>> = vec![Vec::new(); sections.len()];
        let rounds: [fn(usize) -> usize; 4] = [
            |share| if share == usize::MAX { share } else { 1 },
            |share| share.div_ceil(2),
            |share| share,
            |share| share.saturating_mul(2),
        ];
        for most_rows in rounds {
            for (section, lines) in sections.iter().zip(&mut shown) {
                let used = |lines: &[DigestLine]| {
                    if lines.is_empty() { 0 } else { LINES_FOR_A_TITLE + self.height(lines) }
                };
                room += used(lines);
                let most = most_rows(section.fair_share).min(section.len()).min(room);
                let fitted = |rows| {
                    Vec::from_iter(
                        section
                            .in_rows(rows, left_out)
                            .iter()
                            .map(|row| row.fitted(self.columns())),
                    )
                };
                let mut larger = (lines.len() + 1..=most).rev().map(fitted);
                if let Some(larger) = larger.find(|lines| used(lines) <= room) {
                    *lines = larger;
                }
                room -= used(lines);
            }
        }
        let titled = sections.iter().map(|section| section.title).zip(shown);
        let (cut, shown): (Titled, Titled) = titled.partition(|(_, lines)| lines.is_empty());
        (shown, cut.into_iter().map(|(title, _)| title).collect())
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
