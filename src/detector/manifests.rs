//! The project's manifests, changed or not. Only an accusation about an entry needs them.

use std::collections::BTreeSet;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::Evidence;
use super::changed_lines::texts_of;
use crate::data::{Dependency, Manifest, is_lock_file, lock_entries};
use crate::paths::ends_of;
use crate::sides::Sides;
use crate::states::States;

#[derive(Default)]
pub struct Manifests {
    /// By path, as they are now. `None` for one that does not parse.
    dependencies: Vec<(String, Option<Vec<Dependency>>)>,
    /// The changed lock files, in lower case. `None` for one that is too large, or binary.
    locks: Vec<Option<Sides<String>>>,
    /// Those of the claimed paths that are the end of a file's path.
    endings: FxHashSet<String>,
}

impl Manifests {
    pub fn read(states: &dyn States, evidence: &Evidence) -> Result<Self> {
        let mut found = Self::default();
        let claimed = FxHashSet::from_iter(evidence.located.values().map(|it| &*it.path));
        let listed = states.new_side().map(|side| side.files(|_| true)).transpose()?;
        let paths = listed.iter().flatten().map(|file| &file.path);
        for path in BTreeSet::from_iter(paths.chain(evidence.files.iter().map(|it| &it.path))) {
            let ends = ends_of(path).skip(1).filter(|end| claimed.contains(end));
            found.endings.extend(ends.map(str::to_owned));
            if Manifest::of(path).is_some()
                && let Some(entry) = states.look_up(path)?.entries.after
            {
                let read = states.read(&entry).ok().and_then(|bytes| Manifest::read(path, &bytes));
                found.dependencies.push((path.clone(), read));
            }
        }
        for lock in evidence.files.iter().filter(|it| it.is_change && is_lock_file(&it.path)) {
            let texts = texts_of(states, &lock.path)?.filter(|texts| texts.before != texts.after);
            found.locks.push(texts.map(|texts| texts.map(|text| text.to_ascii_lowercase())));
        }
        Ok(found)
    }

    /// Where a dependency is listed, in all manifests or in those whose paths end with `stated`.
    /// `None` if there is no such manifest, or the one that is stated cannot be read.
    pub fn listing(&self, name: &str, stated: Option<&str>) -> Option<Vec<(&str, &Dependency)>> {
        let is_meant =
            |path: &str| stated.is_none_or(|stated| ends_of(path).any(|end| end == stated));
        let meant = Vec::from_iter(self.dependencies.iter().filter(|(path, _)| is_meant(path)));
        let is_known =
            !meant.is_empty() && (stated.is_none() || meant.iter().all(|it| it.1.is_some()));
        let all = meant
            .into_iter()
            .flat_map(|(path, all)| all.iter().flatten().map(move |it| (&**path, it)));
        is_known.then(|| all.filter(|(_, dependency)| dependency.is_called(name)).collect())
    }

    pub fn has_new_lock_entry(&self, name: &str) -> bool {
        // Python's lock files write `-` where a manifest may have `_` or `.`.
        let names = [name.to_lowercase(), name.to_lowercase().replace(['_', '.'], "-")];
        let differs = |lock: &Sides<String>| {
            names
                .iter()
                .any(|name| lock_entries(&lock.before, name) != lock_entries(&lock.after, name))
        };
        self.locks.iter().any(|lock| lock.as_ref().is_none_or(differs))
    }

    /// Whether some file's path ends with a claimed path that leaves out its folders.
    pub fn is_an_ending(&self, claimed: &str) -> bool {
        self.endings.contains(claimed)
    }
}
