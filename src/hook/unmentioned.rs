//! The changes of a turn to which nothing points, in the message or the prompt.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::alerts::changed_files;
use crate::data::{EntryChange, EntryEdit};
use crate::detector::warnings::Warning;
use crate::mentions::Mentions;
use crate::paths::file_name;
use crate::reporter::data_changes;
use crate::states::{States, Status};
use crate::verifier::Report;

#[derive(Default)]
pub struct Unmentioned {
    pub deleted: Vec<String>,
    /// As `+zod 3.1.0`.
    pub dependencies: Vec<String>,
    /// Those with changed code come first.
    pub files: Vec<String>,
}

impl Unmentioned {
    /// Leaves out the files that a warning brings up anyway, and those whose code is the same.
    pub fn add(
        &mut self,
        mentions: &Mentions,
        states: &dyn States,
        report: &Report,
        warnings: &[&Warning],
    ) -> Result<()> {
        let warned = warnings.iter().map(|warning| &*warning.file_path);
        let overview = report.overview.iter().flat_map(|it| &it.files);
        let reformatted = overview.filter(|it| it.has_same_code() && it.moved_from.is_none());
        let claimed = report.claimed_files.iter().chain(reformatted.map(|it| &it.path));
        let told = FxHashSet::from_iter(claimed.map(|it| &**it).chain(warned));
        let created = changed_files(report).filter(|file| file.status == Status::Created);
        let created = FxHashSet::from_iter(created.map(|file| file_name(&file.path)));
        let mut files = Vec::from_iter(changed_files(report));
        files.sort_by_key(|file| file.comparison.findings.is_empty());
        for file in files {
            // A new manifest is a new project, which is told as a file.
            let data = file.data.iter().filter(|_| file.status == Status::Modified);
            let dependencies = Vec::from_iter(data.flat_map(|data| &data.dependencies));
            let unsaid = dependencies.iter().filter(|it| !is_said(mentions, it));
            self.dependencies.extend(unsaid.map(|it| data_changes::entry(it)));
            if !dependencies.is_empty()
                || told.contains(&*file.path)
                || report.evidence.manifests_of(&file.path).next().is_some()
                || mentions.point_to_facts(file)
            {
                continue;
            }
            if file.status != Status::Deleted {
                let is_described = mentions.point_to_lines(states, &states.look_up(&file.path)?)?;
                self.files.extend((!is_described).then(|| file.path.clone()));
            } else if !created.contains(file_name(&file.path)) {
                // A file that moved is told of where it arrived.
                self.deleted.push(file.path.clone());
            }
        }
        Ok(())
    }
}

/// "Updated the dependencies" tells of new versions, but of no new package.
fn is_said(mentions: &Mentions, change: &EntryChange) -> bool {
    let is_hosted = |(host, _): &(&str, &str)| host.contains('.');
    let name = change.name.split_once('/').filter(is_hosted).map_or(&*change.name, |it| it.1);
    mentions.point_to_name(name)
        || change.edit != EntryEdit::Added && mentions.point_to_name("dependencies deps")
}
