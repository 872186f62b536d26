//! The few ways in which the states prove a claim about a dependency or a key false.

use super::refute::spellings;
use crate::claims::{Action, EntryClaim, EntryNoun};
use crate::data::{Dependency, Manifest};
use crate::detector::index::BareNames;
use crate::detector::{ChangedLines, Manifests, Position};
use crate::scanner::FileKind;
use crate::states::Status;
use crate::text::words_of;
use crate::verifier::reason::{Cause, EntryCause};
use crate::verifier::rules::entries;
use crate::verifier::ruling::Ruling;

pub struct EntryRefuter<'a, 'e> {
    pub names: &'a BareNames<'e>,
    pub lines: &'a ChangedLines,
    pub manifests: &'a Manifests,
}

impl EntryRefuter<'_, '_> {
    /// For a plain claim that nothing confirms. One that may be about something else, as "bumped
    /// `VERSION` to 2" may, gets no verdict.
    pub fn rule(&self, claim: &EntryClaim) -> Option<Ruling> {
        if let Some((_, doubt)) = entries::rulings(claim, self.names).into_iter().next() {
            return Some(doubt);
        }
        let said = |cause| Cause::Entry(claim.name.clone(), cause);
        match self.disproof(claim).filter(|_| !self.lines.has_gaps) {
            Some((cause, Some(position))) => Some(Ruling::contradicted(said(cause)).at(position)),
            Some((cause, None)) => Some(Ruling::contradicted(said(cause))),
            None if !self.is_about_project(claim) => None,
            None => Some(Ruling::unverifiable(said(EntryCause::NoSuchChange(claim.file.clone())))),
        }
    }

    /// "Add `kind` to `state.json`" may be about a file that the program writes.
    fn is_about_project(&self, claim: &EntryClaim) -> bool {
        let is_listed = self.manifests.listing(&claim.name, None).is_some_and(|it| !it.is_empty());
        claim.file.as_deref().map_or(claim.is_of_dependency() || is_listed, |stated| {
            !self.names.files(stated).is_empty()
                || self.names.at(stated).is_some_and(|file| file.status == Status::Same)
        })
    }

    fn disproof(&self, claim: &EntryClaim) -> Option<(EntryCause, Option<Position>)> {
        let stated = claim.file.as_deref().map(|path| self.names.plain(path));
        let is_of_manifest =
            claim.noun != EntryNoun::Key && stated.is_none_or(|it| Manifest::of(it).is_some());
        if !is_of_manifest {
            return self.untouched_file(claim);
        }
        let listed = self.manifests.listing(&claim.name, stated)?;
        let Some(&(path, dependency)) = listed.first() else {
            let is_absent = claim.action == Action::Add && !self.is_named(&claim.name);
            return is_absent
                .then_some((EntryCause::NoDependency, None))
                .or_else(|| self.untouched_file(claim));
        };
        let cause = match claim.action {
            Action::Remove if !self.is_named(&claim.name) && !self.is_named(&dependency.name) => {
                EntryCause::StillADependency
            }
            Action::Change | Action::Touch if self.keeps_version(claim, &listed) => {
                EntryCause::SameVersion
            }
            _ => return None,
        };
        Some((cause, Some(Position::new(path, dependency.line))))
    }

    fn untouched_file(&self, claim: &EntryClaim) -> Option<(EntryCause, Option<Position>)> {
        let stated = claim.file.as_deref()?;
        let file = self.names.at(stated)?;
        let is_there = file.status == Status::Same
            || file.status == Status::Absent && self.manifests.is_an_ending(&file.path);
        // A sentence may leave out folders, or write `.yml` for `.yaml`.
        let is_misnamed = spellings(&file.path).any(|path| !self.names.files(&path).is_empty());
        let key = claim.name.rsplit('.').next().unwrap_or_default();
        (is_there && !is_misnamed && !self.is_named(key))
            .then(|| (EntryCause::FileUntouched(file.path.clone()), None))
    }

    /// `max_retries` is also `maxRetries`, but `port` is not in `import`.
    fn is_named(&self, name: &str) -> bool {
        // Code names a Go module by its last folder, which `/v2` is not.
        let last = name
            .rsplit('/')
            .find(|part| !part.trim_start_matches('v').starts_with(char::is_numeric));
        let name = last.filter(|_| !name.starts_with('@')).unwrap_or(name);
        // A line that keeps its text may have come to lie in another table.
        let mut keys =
            self.names.evidence.files.iter().flat_map(|it| &it.data).flat_map(|it| &it.keys);
        keys.any(|key| key.name.strip_suffix(name).is_some_and(|table| table.ends_with(['.', '/'])))
            || !self.lines.naming(name).is_empty()
            || words_of(name).len() > 1 && self.lines.resemble(name)
    }

    fn keeps_version(&self, claim: &EntryClaim, listed: &[(&str, &Dependency)]) -> bool {
        let is_known = |it: &Dependency| it.version.contains(|c: char| c.is_ascii_digit());
        // `${spring.version}` and `catalog:` take the version from another file.
        let is_elsewhere = |it: &Dependency| it.version.contains(['$', ':']);
        // An override, a constraint or a Dockerfile may set it too. A changelog only talks.
        let number = claim
            .value
            .as_deref()
            .unwrap_or_default()
            .trim_start_matches(|c: char| !c.is_ascii_digit());
        let sets_it = self.lines.naming(&claim.name).into_iter().any(|line| {
            line.text.contains(number)
                && !FileKind::is_document(&self.names.evidence.files[line.file].path)
        });
        listed.iter().any(|(_, it)| is_known(it))
            && !listed
                .iter()
                .any(|(_, it)| is_elsewhere(it) || self.manifests.has_new_lock_entry(&it.name))
            && !sets_it
    }
}
