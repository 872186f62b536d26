//! What stands in each section of the digest.

use super::alerts::{alerts, verdicts};
use super::files::Describer;
use super::folders::{FileRow, by_folder, shared_folder};
use super::line::{DigestMark, Phrase, Row, words};
use super::moves::{moved_files, moved_symbols};
use crate::detector::overview::{ChangedFile, FilePurpose};
use crate::states::Status;
use crate::verifier::{Report, Verdict};

/// A shared folder this long, such as `src/main/java/org/acme/`, stands once, in the title.
const LONG_FOLDER: usize = 16;

pub struct Section<'r> {
    name: &'static str,
    /// Cut from the end where there is no room.
    rows: Vec<Row>,
    /// Folded by folder where there is no room.
    files: Vec<FileRow<'r>>,
    /// The start of their paths that the title shows in their place.
    folder: &'r str,
    /// Its rows where room is short. It gets twice as many at most.
    pub fair_share: usize,
}

/// In the order of what matters.
pub fn sections<'r>(
    report: &Report,
    files: &'r [ChangedFile],
    describer: &Describer,
    lists_confirmed: bool,
) -> Vec<Section<'r>> {
    let rows_of = |holds: &dyn Fn(&ChangedFile) -> bool| {
        Vec::from_iter(files.iter().filter(|it| holds(it)).filter_map(|it| describer.row(it)))
    };
    let stayed = |file: &ChangedFile| file.status != Status::Deleted && file.moved_from.is_none();
    let with = |purpose| rows_of(&|it| it.purpose == purpose && stayed(it) && !it.has_same_code());
    let removals = files.iter().filter_map(|file| describer.removals(file));
    let edited_moves = rows_of(&|file| file.moved_from.is_some() && !file.has_same_code());
    let same_code = rows_of(&|file| stayed(file) && file.has_same_code());
    let confirmed = verdicts(report, Verdict::Confirmed).filter(|_| lists_confirmed);
    let is_brief = describer.is_brief;
    let all = [
        Section::of_rows("Needs a look", Section::ALL_IT_NEEDS, alerts(report)),
        Section::of_files("Dependencies", 4, with(FilePurpose::Dependencies)),
        Section::of_files("CI", 3, with(FilePurpose::Ci)),
        Section::of_files("Migrations", 2, with(FilePurpose::Migration)),
        Section::of_files("Settings", 3, with(FilePurpose::Settings)),
        Section::of_files("Deleted files", 5, rows_of(&|file| file.status == Status::Deleted)),
        Section::of_files("Removed definitions", 4, removals.collect()).shortened(is_brief),
        Section {
            rows: [moved_files(files), moved_symbols(files)].concat(),
            ..Section::of_files("Moved and renamed", 6, edited_moves)
        },
        Section::of_files("Source", 8, with(FilePurpose::Source)).shortened(is_brief),
        Section::of_files("Tests", 2, with(FilePurpose::Test)).shortened(is_brief),
        Section::of_files("Other files", 1, with(FilePurpose::Other)),
        Section::of_files("Only formatting, comments or order", 1, same_code),
        Section::of_rows("Confirmed", 4, confirmed.collect()),
    ];
    all.into_iter().filter(|section| section.len() > 0).collect()
}

impl<'r> Section<'r> {
    pub const ALL_IT_NEEDS: usize = usize::MAX;

    fn of_files(name: &'static str, fair_share: usize, files: Vec<FileRow<'r>>) -> Self {
        Self { name, rows: Vec::new(), files, folder: "", fair_share }
    }

    fn of_rows(name: &'static str, fair_share: usize, rows: Vec<Row>) -> Self {
        Self { rows, ..Self::of_files(name, fair_share, Vec::new()) }
    }

    fn shortened(mut self, is_brief: bool) -> Self {
        let folder = shared_folder(self.files.iter().map(|file| file.path));
        if is_brief && self.files.len() > 1 && folder.len() >= LONG_FOLDER {
            self.folder = folder;
            self.files.iter_mut().for_each(|file| file.path = &file.path[folder.len()..]);
        }
        self
    }

    pub fn title(&self) -> Phrase {
        match self.folder {
            "" => words(self.name),
            folder => words(self.name).words(", in ").name(folder),
        }
    }

    /// The rows that it has when nothing is folded.
    pub fn len(&self) -> usize {
        self.rows.len() + self.files.len()
    }

    pub fn in_rows(&self, room: usize) -> Vec<Row> {
        let for_files = self.files.len().min(room.saturating_sub(self.rows.len()).max(room / 3));
        let for_rows = room - for_files;
        let mut rows = Vec::from_iter(self.rows.iter().take(for_rows).cloned());
        if let Some(last) = rows.last_mut().filter(|_| self.rows.len() > for_rows) {
            let cut = self.rows.len() - for_rows;
            *last = match for_rows {
                1 => Row::new(last.mark, last.lead.clone().words(format!(" (and {cut} more)"))),
                _ => Row::new(DigestMark::Plain, words(format!("and {} more", cut + 1))),
            };
        }
        if for_files > 0 {
            rows.extend(by_folder(&self.files, for_files));
        }
        rows
    }
}
