//! Which file a claim means, and claims about a file as a whole.

use super::entry::Standing;
use super::matcher::{FileId, FoundId};
use super::ruling::Ruling;
use super::wording::{describe, list};
use super::{Matcher, Verdict};
use crate::claims::{Claim, ClaimType};
use crate::detector::{FactType, Unread};
use crate::sides::Sides;
use crate::states::Status;

impl Matcher<'_> {
    /// The file that a claimed path stands for.
    pub(super) fn locate(&self, written: &str, claim_type: ClaimType) -> Result<FileId, Ruling> {
        let doubt = |reason| Err(Ruling::unverifiable(reason));
        let located = self.evidence.located.get(written);
        let longer = located.map_or(&[][..], |it| &it.longer_paths);
        if longer.len() > 1 || (longer.len() == 1 && claim_type == ClaimType::FileCreated) {
            let paths = list(longer.iter().cloned());
            return doubt(format!("there is no {written}, but {paths}; give the whole path"));
        }
        let path = located.map_or(written, |it| it.best_path());
        let Some(file) = self.evidence.index_of(path) else {
            return doubt(format!("{path} was not looked at"));
        };
        match self.evidence.files[file].unread {
            Some(cause @ (Unread::Excluded | Unread::OutOfReach | Unread::Folder)) => {
                doubt(format!("{path} was not analysed: {cause}"))
            }
            _ => Ok(file),
        }
    }

    pub(super) fn rule_on_file(&self, claim: &Claim, file: FileId) -> Result<Ruling, Ruling> {
        let ruling = match claim.claim_type {
            ClaimType::FileRenamed => return Ok(self.renamed_file(self.find_file_rename(claim)?)),
            ClaimType::FileCreated => self.came_or_went(file, Status::Created),
            ClaimType::FileDeleted => self.came_or_went(file, Status::Deleted),
            ClaimType::FileModified => self.modified(file),
            ClaimType::Unchanged => self.unchanged(file),
            other => Ruling::unverifiable(format!("{other} needs a name")),
        };
        Ok(ruling.in_files([file]))
    }

    /// What became of a file, as a verdict that rests on its `FILE_*` fact.
    fn by_status(&self, file: FileId, verdict: Verdict) -> Ruling {
        let ruling = Ruling::new(verdict, self.fate_of(file));
        ruling.settling(self, self.files[file].whole.into_iter().collect())
    }

    fn fate_of(&self, file: FileId) -> String {
        let path = self.path(file);
        match self.evidence.files[file].status {
            Status::Created => format!("{path} was created"),
            Status::Deleted => format!("{path} was deleted"),
            Status::Modified => format!("{path} is there before and after, and was modified"),
            Status::Same => format!("{path} is there before and after, with the same bytes"),
            Status::Absent => format!("there is no file {path}, before or after"),
        }
    }

    fn came_or_went(&self, file: FileId, claimed: Status) -> Ruling {
        match self.evidence.files[file].status == claimed {
            true => self.by_status(file, Verdict::Confirmed),
            false => self.by_status(file, Verdict::Contradicted),
        }
    }

    fn modified(&self, file: FileId) -> Ruling {
        let ruling = match (self.files[file].renamed, self.evidence.files[file].status) {
            (Some(pair), _) => self.by_content(pair, Verdict::Confirmed, Verdict::Contradicted),
            (None, Status::Modified) => {
                Ruling::confirmed(format!("{} was modified", self.path(file)))
            }
            (None, _) => return self.by_status(file, Verdict::Contradicted),
        };
        // A file's own findings come before those of its symbols.
        let is_top_level = |&id: &FoundId| {
            let change_type = self.finding(id).fact.change_type;
            matches!(change_type, FactType::ChangedImports | FactType::ChangedModule)
        };
        let found = self.files[self.home(file)].found.iter().copied();
        ruling.settling(self, found.take_while(is_top_level).collect())
    }

    /// Rules on a renamed file by whether its bytes differ.
    fn by_content(&self, pair: Sides<FileId>, if_other: Verdict, if_same: Verdict) -> Ruling {
        let contents = pair.map(|file| self.evidence.files[file].content);
        let (verdict, finding) = match contents.before.zip(contents.after) {
            Some((old, new)) if old == new => (if_same, "has the same bytes as"),
            Some(_) => (if_other, "differs from"),
            None => (Verdict::Unverifiable, "is too large to compare with"),
        };
        let Sides { before, after } = pair.map(|file| self.path(file));
        Ruling::new(verdict, format!("{after} {finding} {before}"))
    }

    fn unchanged(&self, file: FileId) -> Ruling {
        let evidence = &self.evidence.files[file];
        let sides = self.sides_of(file);
        match (self.files[file].renamed, evidence.status) {
            (Some(pair), _) if pair != sides => {
                return self.by_content(pair, Verdict::Contradicted, Verdict::Confirmed);
            }
            (Some(_), _) => {}
            (None, Status::Modified) if evidence.is_parsed => {}
            (None, Status::Same) => return Ruling::confirmed(self.fate_of(file)),
            (None, _) => {
                return Ruling::contradicted(self.fate_of(file))
                    .showing(self, self.files[file].whole);
            }
        }
        let found = self.files[sides.after].found.iter().copied();
        let found = found.filter(|&id| self.found[id].standing != Standing::Replaced);
        match found.min_by_key(|&id| self.finding(id).line) {
            Some(first) => {
                Ruling::contradicted(describe(self.finding(first))).showing(self, Some(first))
            }
            None => Ruling::confirmed(format!(
                "{} is the same, formatting and comments aside",
                evidence.path
            )),
        }
    }

    /// The old and the new file of a rename, if the old is gone and the new has come.
    pub(super) fn find_file_rename(&self, claim: &Claim) -> Result<Sides<FileId>, Ruling> {
        let old_path = claim.old_file_path.as_deref().unwrap_or_default();
        let paths = Sides::new(old_path, &claim.file_path);
        let files = paths.try_map(|path| self.locate(path, claim.claim_type))?;
        let halves = Sides::new(
            (Status::Deleted, "the old file did not go"),
            (Status::Created, "the new file did not come"),
        );
        for (file, (status, untrue)) in files.zip(halves) {
            if self.evidence.files[file].status != status {
                return Err(Ruling::contradicted(format!("{untrue}: {}", self.fate_of(file))));
            }
        }
        Ok(files)
    }

    fn renamed_file(&self, files: Sides<FileId>) -> Ruling {
        let Sides { before, after } = files.map(|file| self.path(file));
        let halves = files.swapped().into_iter();
        let halves = halves.filter_map(|file| self.files[file].whole).collect();
        let ruling = Ruling::confirmed(format!("{before} is gone, and {after} has come"));
        ruling.settling(self, halves).in_files(files)
    }
}
