//! What stands in each section of the digest.

use super::alerts::{alerts, verdicts};
use super::files::Describer;
use super::folders::{FileRow, by_folder};
use super::line::{Mark, Row, words};
use super::moves::{moved_files, moved_symbols};
use crate::detector::overview::{ChangedFile, Purpose};
use crate::states::Status;
use crate::verifier::{Report, Verdict};

pub struct Section<'r> {
    pub title: &'static str,
    /// Cut from the end where there is no room.
    rows: Vec<Row>,
    /// Folded by folder where there is no room.
    files: Vec<FileRow<'r>>,
    /// Its rows where room is short. It gets twice as many at most.
    pub fair_share: usize,
}

/// In the order of what matters.
pub fn sections<'r>(
    report: &Report,
    files: &'r [ChangedFile],
    describer: &Describer,
) -> Vec<Section<'r>> {
    let section = |title, fair_share, rows, files| Section { title, rows, files, fair_share };
    let rows_of = |holds: &dyn Fn(&ChangedFile) -> bool| {
        Vec::from_iter(
            files.iter().filter(|file| holds(file)).filter_map(|file| describer.row(file)),
        )
    };
    let stayed = |file: &ChangedFile| file.status != Status::Deleted && file.moved_from.is_none();
    let in_place =
        |purpose| rows_of(&|file| file.purpose == purpose && stayed(file) && !file.has_same_code());
    let same_code = rows_of(&|file| stayed(file) && file.has_same_code());
    let removals = files.iter().filter_map(|file| describer.removals(file));
    let moves = [moved_files(files), moved_symbols(files)].concat();
    let edited_moves = rows_of(&|file| file.moved_from.is_some() && !file.has_same_code());
    let all = [
        section("Needs a look", usize::MAX, alerts(report), Vec::new()),
        section("Dependencies", 4, Vec::new(), in_place(Purpose::Dependencies)),
        section("CI", 3, Vec::new(), in_place(Purpose::Ci)),
        section("Migrations", 2, Vec::new(), in_place(Purpose::Migration)),
        section("Settings", 3, Vec::new(), in_place(Purpose::Settings)),
        section("Deleted files", 5, Vec::new(), rows_of(&|file| file.status == Status::Deleted)),
        section("Removed definitions", 5, Vec::new(), removals.collect()),
        section("Moved and renamed", 6, moves, edited_moves),
        section("Source", 9, Vec::new(), in_place(Purpose::Source)),
        section("Tests", 3, Vec::new(), in_place(Purpose::Test)),
        section("Other files", 1, Vec::new(), in_place(Purpose::Other)),
        section("Only formatting, comments or order", 1, Vec::new(), same_code),
    ];
    all.into_iter().filter(|section| section.len() > 0).collect()
}

impl Section<'_> {
    pub fn confirmed(report: &Report) -> Option<Self> {
        let rows = Vec::from_iter(verdicts(report, Verdict::Confirmed));
        (!rows.is_empty()).then_some(Self {
            title: "Confirmed",
            rows,
            files: Vec::new(),
            fair_share: 4,
        })
    }

    /// The rows that it has when nothing is folded.
    pub fn len(&self) -> usize {
        self.rows.len() + self.files.len()
    }

    pub fn in_rows(&self, room: usize, left_out: &str) -> Vec<Row> {
        let for_files = self.files.len().min(room.saturating_sub(self.rows.len()).max(room / 3));
        let for_rows = room - for_files;
        let shown = if self.rows.len() > for_rows { for_rows.max(2) - 1 } else { self.rows.len() };
        let mut rows = self.rows[..shown].to_vec();
        let cut = self.rows.len() - shown;
        if cut > 0 && shown < for_rows {
            rows.push(Row::new(Mark::Plain, words(format!("and {cut} more"))));
        } else if let (1.., Some(last)) = (cut, rows.last_mut()) {
            *last = Row::new(last.mark, last.lead.clone().words(format!(" (and {cut} more)")));
        }
        if for_files > 0 {
            rows.extend(by_folder(&self.files, for_files, left_out));
        }
        rows
    }
}
