//! The project as the change leaves it. Each file is read once, and only on demand.

use std::sync::{Arc, Mutex, OnceLock};

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::modules_of;
use crate::paths::file_name;
use crate::scanner::MAX_FILE_BYTES;
use crate::scanner::links::{LinkedFile, Modules, ProjectFiles};
use crate::states::{Entry, EntryKind, NewSide, PathState, States, Status};
use crate::text::decode;

pub struct ProjectView<'a> {
    pub states: &'a dyn States,
    /// Sorted by path. They lie over `side`, which in Prompt Mode lacks the patch.
    pub changes: &'a [PathState],
    pub side: NewSide<'a>,
    grown: OnceLock<Vec<&'a str>>,
    by_name: OnceLock<FxHashMap<&'a str, Vec<&'a PathState>>>,
    texts: Mutex<FxHashMap<String, Option<Arc<str>>>>,
    offers: Mutex<FxHashMap<(String, String), bool>>,
}

impl<'a> ProjectView<'a> {
    pub fn new(states: &'a dyn States, changes: &'a [PathState]) -> Option<Self> {
        let (grown, by_name, texts, offers) = Default::default();
        Some(Self { states, changes, side: states.new_side()?, grown, by_name, texts, offers })
    }

    pub fn change(&self, path: &str) -> Option<&'a PathState> {
        let index = self.changes.binary_search_by(|change| change.path.as_str().cmp(path));
        index.ok().map(|index| &self.changes[index])
    }

    /// The changes under a folder.
    pub fn changes_under(&self, folder: &str) -> impl Iterator<Item = &'a PathState> + use<'a> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        self.changes_starting(prefix)
    }

    pub fn changes_starting(
        &self,
        prefix: String,
    ) -> impl Iterator<Item = &'a PathState> + use<'a> {
        let first = self.changes.partition_point(|change| change.path < prefix);
        self.changes[first..].iter().take_while(move |change| change.path.starts_with(&prefix))
    }

    fn entry(&self, path: &str) -> Result<Option<Entry>> {
        match self.change(path) {
            Some(change) => Ok(change.entries.after.clone()),
            None => self.side.entry(path),
        }
    }

    pub fn exists(&self, path: &str) -> Result<bool> {
        Ok(self.entry(path)?.is_some()
            || self.changes_under(path).any(|it| it.status != Status::Deleted))
    }

    /// `None` for what is no regular file, or is too large.
    pub fn text(&self, path: &str) -> Result<Option<Arc<str>>> {
        if let Some(text) = self.texts.lock().unwrap().get(path) {
            return Ok(text.clone());
        }
        let text = self.read(self.entry(path)?.as_ref())?.map(Arc::from);
        self.texts.lock().unwrap().insert(path.to_owned(), text.clone());
        Ok(text)
    }

    pub fn read(&self, entry: Option<&Entry>) -> Result<Option<String>> {
        let entry = entry.filter(|it| it.kind == EntryKind::File && it.size <= MAX_FILE_BYTES);
        entry.map(|entry| Ok(decode(&self.states.read(entry)?).into_owned())).transpose()
    }

    /// Whether a manifest of these languages grew, so that it may bring in what went.
    pub fn gained_dependency(&self, modules: &'static Modules) -> bool {
        let grown = self.grown.get_or_init(|| {
            let size = |entry: &Option<Entry>| entry.as_ref().map_or(0, |entry| entry.size);
            let has_grown = |it: &&PathState| size(&it.entries.after) > size(&it.entries.before);
            self.changes.iter().filter(has_grown).map(|change| change.path.as_str()).collect()
        });
        grown.iter().any(|path| modules.is_manifest(path))
    }

    /// Whether a file keeps a name from all others.
    pub fn hides(&self, path: &str, name: &str) -> Result<bool> {
        self.ask(path, |file| file.hides(name)).map(|hides| hides == Some(true))
    }

    /// `None` for a file whose tokens cannot be read.
    fn ask(&self, path: &str, question: impl Fn(&LinkedFile) -> bool) -> Result<Option<bool>> {
        let text = self.text(path)?;
        let file = text
            .as_deref()
            .zip(modules_of(path))
            .and_then(|(text, (language, _))| LinkedFile::read(language, path, text.as_bytes()));
        Ok(file.as_ref().map(question))
    }

    /// Whether a file may offer a name, by itself or through its type `owner`. One that cannot be
    /// read may.
    pub fn offers(&self, path: &str, name: &str, owner: Option<&str>) -> Result<bool> {
        let key = (path.to_owned(), format!("{}.{name}", owner.unwrap_or_default()));
        if let Some(&offers) = self.offers.lock().unwrap().get(&key) {
            return Ok(offers);
        }
        let offers = self.ask(path, |file| file.may_offer(name, owner))? != Some(false);
        self.offers.lock().unwrap().insert(key, offers);
        Ok(offers)
    }
}

impl ProjectFiles for ProjectView<'_> {
    fn has(&self, path: &str) -> bool {
        self.change(path).is_some()
            || self.changes_under(path).next().is_some()
            || self.side.entry(path).is_ok_and(|entry| entry.is_some())
    }

    fn text_of(&self, path: &str) -> Option<Arc<str>> {
        self.text(path).ok().flatten()
    }

    fn changed_ending_in(&self, ending: &str) -> Vec<(&str, bool)> {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name = FxHashMap::<_, Vec<_>>::default();
            self.changes
                .iter()
                .for_each(|it| by_name.entry(file_name(&it.path)).or_default().push(it));
            by_name
        });
        let named = by_name.get(file_name(ending)).into_iter().flatten();
        let ending_so = named.filter(|change| ends_in(&change.path, ending));
        ending_so.map(|change| (change.path.as_str(), change.status == Status::Created)).collect()
    }
}

/// By whole components.
pub fn ends_in(path: &str, ending: &str) -> bool {
    path.strip_suffix(ending).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}
