//! The row of one changed file.

use rustc_hash::{FxHashMap, FxHashSet};

use super::folders::FileRow;
use super::line::{Item, name, words};
use crate::detector::overview::{ChangedFile, FilePurpose, SymbolChange, SymbolEdit};
use crate::paths::file_name;
use crate::reporter::data_changes;
use crate::reporter::wording::counted;
use crate::scanner::SymbolKind;
use crate::states::Status;
use crate::verifier::Report;

/// With more files left out than this, the mark alone says so.
const FEW_LEFT_OUT: usize = 8;

/// Words the files of one report.
pub struct Describer<'r> {
    /// With claims in JSON, the files that hold an unexplained change, and the symbols in them.
    unexplained: FxHashMap<&'r str, FxHashSet<String>>,
    /// What is said of a change that the claims leave out.
    left_out: &'static str,
    left_out_count: usize,
    /// Room is short: nested symbols go unnamed, and so does the class that a file is named for.
    pub is_brief: bool,
}

impl<'r> Describer<'r> {
    pub fn new(report: &'r Report, files: &[ChangedFile]) -> Self {
        let is_prose = report.sentences_left_alone.is_some();
        let mut unexplained: FxHashMap<_, FxHashSet<_>> = FxHashMap::default();
        if !is_prose && !report.results.is_empty() {
            for fact in report.unexplained.iter().map(|change| &change.fact) {
                let symbol = fact.qualified_symbol();
                unexplained.entry(fact.file_path.as_str()).or_default().extend(symbol);
            }
            for file in report.not_analysed.iter().filter(|file| file.needs_claim) {
                unexplained.entry(&file.file_path).or_default();
            }
        }
        let left_out = if is_prose { "not mentioned" } else { "unexplained" };
        let describer = Self { unexplained, left_out, left_out_count: 0, is_brief: false };
        let left_out_count = files.iter().filter(|file| describer.is_left_out(file)).count();
        Self { left_out_count, ..describer }
    }

    /// `3 files not mentioned`.
    pub fn files_left_out(&self) -> Option<String> {
        let count = self.left_out_count;
        let legend = if count > FEW_LEFT_OUT { " (!)" } else { "" };
        (count > 0).then(|| format!("{} {}{legend}", counted(count, "file"), self.left_out))
    }

    fn is_left_out(&self, file: &ChangedFile) -> bool {
        file.is_unmentioned || self.unexplained.contains_key(&*file.path)
    }

    /// What happened in a file, unless that is all said among removals, renames and moves.
    pub fn row<'f>(&self, file: &'f ChangedFile) -> Option<FileRow<'f>> {
        use SymbolChange::{Added, Changed, MovedOut, Removed};
        if file.follows_a_manifest {
            return None;
        }
        let mut items = self.symbols(file, |change| match change {
            Removed => file.purpose == FilePurpose::Test,
            _ => matches!(change, Added | Changed),
        });
        let entries =
            file.data.iter().flat_map(|it| it.dependencies.iter().chain(it.listed_keys()));
        items.extend(entries.map(|entry| Item::from(name(data_changes::entry(entry)))));
        let outside =
            [(file.changes_imports, "imports"), (file.changes_top_level, "top-level code")];
        let outside = outside.into_iter().filter(|&(changed, _)| changed);
        let outside = outside.map(|(_, what)| Item { verb: verb(&Changed), what: words(what) });
        let before_removals = items.partition_point(|item| item.verb != verb(&Removed));
        items.splice(before_removals..before_removals, outside);
        let state = match file.status {
            Status::Created => Some("new"),
            Status::Deleted => {
                items = self.symbols(file, |change| matches!(change, Removed | MovedOut));
                Some("deleted")
            }
            _ if items.is_empty() && !file.symbols.is_empty() => return None,
            _ => None,
        };
        Some(self.row_of(file, state, items))
    }

    /// The definitions that a file lost, while it stayed itself. A lost test is a warning.
    pub fn removals<'f>(&self, file: &'f ChangedFile) -> Option<FileRow<'f>> {
        let removed = self.symbols(file, |change| *change == SymbolChange::Removed);
        let is_listed = file.status != Status::Deleted && file.purpose != FilePurpose::Test;
        (is_listed && !removed.is_empty()).then(|| self.row_of(file, None, removed))
    }

    fn row_of<'f>(
        &self,
        file: &'f ChangedFile,
        state: Option<&'static str>,
        items: Vec<Item>,
    ) -> FileRow<'f> {
        let left_out = self.is_left_out(file).then_some(self.left_out);
        let says_so = self.marked_symbols(file).is_none() && self.left_out_count <= FEW_LEFT_OUT;
        let lock = file.has_a_changed_lock.then_some("with its lock file");
        let symbols = items.iter().filter(|item| item.is_name() && file.data.is_none()).count();
        FileRow {
            path: &file.path,
            notes: [state, lock, left_out.filter(|_| says_so)].into_iter().flatten().collect(),
            items,
            symbols,
            is_new: file.status == Status::Created,
            left_out,
        }
    }

    /// Where claims explain some of a file's symbols, the others are marked, and not the file.
    fn marked_symbols(&self, file: &ChangedFile) -> Option<&FxHashSet<String>> {
        let unexplained = self.unexplained.get(&*file.path)?;
        let listed = file.symbols.iter().filter(|edit| unexplained.contains(&edit.name)).count();
        (0 < listed && listed < file.symbols.len()).then_some(unexplained)
    }

    fn symbols(&self, file: &ChangedFile, wanted: impl Fn(&SymbolChange) -> bool) -> Vec<Item> {
        let is_shown =
            |edit: &&SymbolEdit| wanted(&edit.change) && !(self.is_brief && edit.is_nested);
        let mut edits = Vec::from_iter(file.symbols.iter().filter(is_shown));
        edits.sort_by_key(|edit| {
            (edit.change.clone(), edit.is_test, edit.kind == SymbolKind::Variable)
        });
        let marked = self.marked_symbols(file);
        let own_class = file_name(&file.path).split_inclusive('.').next().filter(|_| self.is_brief);
        let item = |edit: &SymbolEdit| {
            let short = own_class.and_then(|class| edit.name.strip_prefix(class));
            let shown = name(short.filter(|it| !it.is_empty()).unwrap_or(&edit.name));
            let what = match marked.is_some_and(|marked| marked.contains(&edit.name)) {
                true => shown.words(format!(" ({})", self.left_out)),
                false => shown,
            };
            let is_whole_file = matches!(
                (file.status, &edit.change),
                (Status::Created, SymbolChange::Added) | (Status::Deleted, SymbolChange::Removed)
            );
            Item { verb: if is_whole_file { "" } else { verb(&edit.change) }, what }
        };
        edits.into_iter().map(item).collect()
    }
}

fn verb(change: &SymbolChange) -> &'static str {
    match change {
        SymbolChange::Added => "added ",
        SymbolChange::Changed => "changed ",
        SymbolChange::Removed => "removed ",
        SymbolChange::Renamed { .. } | SymbolChange::MovedIn { .. } => "",
        SymbolChange::MovedOut => "moved out ",
    }
}
