//! One walk down both trees at once, which finds the changes and applies the ignore rules.

use std::sync::Arc;

use anyhow::Result;
use gix::bstr::{BStr, BString, ByteSlice};
use rayon::prelude::*;

use super::comparison::TreeComparison;
use super::ignores::{Ignores, hides_own_folder};
use super::names::{pair_up, shown};
use super::{Entry, EntryKind, Location, PathState, Skipped, States, Status};
use crate::sides::Sides;

const IGNORE_FILE: &str = ".gitignore";
/// Fewer files or folders than this are not worth waking other threads for.
const WORTH_SHARING: usize = 8;

/// A folder of either side, with what it inherits from those above it.
pub struct Folder {
    /// Its path and a slash, or nothing for the top.
    pub prefix: BString,
    pub locations: Sides<Option<Location>>,
    /// Left out where no rule can matter.
    pub ignores: Option<Sides<Ignores>>,
    /// Applies to all inside it, tracked or not.
    pub skipped: Option<Skipped>,
}

pub struct OpenFolder {
    pub folder: Folder,
    /// Sorted by name.
    pub children: Vec<Child>,
}

#[derive(Clone, Default)]
pub struct Child {
    pub name: BString,
    pub entries: Sides<Option<Entry>>,
    pub tracked: bool,
}

impl Child {
    /// Git gives equal files, and equal folders, one id.
    fn is_known_same(&self) -> bool {
        let (Some(before), Some(after)) = (&self.entries.before, &self.entries.after) else {
            return false;
        };
        before.is_like(after)
            && matches!((&before.location, &after.location),
                (Location::Git(one), Location::Git(other)) if one == other)
    }

    pub fn has(&self, wanted: impl Fn(&Entry) -> bool) -> bool {
        self.entries.as_ref().into_iter().flatten().any(wanted)
    }

    /// One name can be a folder on one side and a file on the other.
    fn only(&self, wanted: impl Fn(&Entry) -> bool) -> Sides<Option<Entry>> {
        let entries = self.entries.as_ref();
        entries.map(|entry| entry.as_ref().filter(|entry| wanted(entry)).cloned())
    }
}

impl Folder {
    pub fn path_of(&self, child: &Child) -> BString {
        [&self.prefix[..], &child.name].concat().into()
    }

    pub fn hides(&self, path: &BStr, is_folder: bool) -> Sides<bool> {
        let ignores = self.ignores.as_ref();
        ignores.map_or_else(Sides::default, |ignores| {
            ignores.as_ref().map(|side| side.hides(path, is_folder))
        })
    }

    fn ignored(&self) -> Sides<bool> {
        let ignores = self.ignores.as_ref();
        ignores.map_or_else(Sides::default, |it| it.as_ref().map(|side| side.everything))
    }
}

impl TreeComparison {
    pub(super) fn all_changes(&self) -> Result<Vec<PathState>> {
        // Between two commits every file is tracked.
        let mut changes = self.changes_in(self.top(self.reads_disk())?)?;
        changes.sort_unstable_by(|one, other| one.path.cmp(&other.path));
        Ok(changes)
    }

    /// Goes level by level, so that depth costs no stack.
    pub fn changes_in(&self, top: Folder) -> Result<Vec<PathState>> {
        let mut changes = Vec::new();
        let mut level = vec![top];
        while !level.is_empty() {
            let visits = self.each(std::mem::take(&mut level), |folder| self.visit(folder))?;
            for (found, below) in visits {
                changes.extend(found);
                level.extend(below);
            }
        }
        Ok(changes)
    }

    pub fn each<T: Send, U: Send>(
        &self,
        items: Vec<T>,
        work: impl Fn(T) -> Result<U> + Sync + Send,
    ) -> Result<Vec<U>> {
        if items.len() < WORTH_SHARING {
            return items.into_iter().map(work).collect();
        }
        // Collected in order first, so that the same error wins on every run.
        let results: Vec<_> = items.into_par_iter().map(work).collect();
        results.into_iter().collect()
    }

    /// The changes that lie directly in a folder, and the folders in it that need a visit.
    fn visit(&self, folder: Folder) -> Result<(Vec<PathState>, Vec<Folder>)> {
        let OpenFolder { folder, children } = self.open(folder)?;
        let (mut changes, mut below, mut files) = (Vec::new(), Vec::new(), Vec::new());
        for child in children.iter().filter(|child| !child.is_known_same()) {
            if child.has(|entry| !entry.is_folder()) && self.skipped(&folder, child).is_none() {
                files.push(child);
            }
            if !child.has(Entry::is_folder) {
                continue;
            }
            let inner = self.enter(&folder, child);
            let ignored = inner.ignored();
            if inner.skipped.is_some() || (ignored.before && ignored.after && !child.tracked) {
                continue;
            }
            if !ignored.after || child.tracked || child.entries.before.is_some() {
                below.push(inner);
            } else if !is_self_hiding(&inner) {
                changes.push(self.state(&folder, child, child.entries.clone(), Status::Created)?);
            }
        }
        let found = self.each(files, |child| {
            let mut entries = child.only(|entry| !entry.is_folder());
            match self.status(folder.path_of(child).as_bstr(), &mut entries)? {
                Status::Same => Ok(None),
                _ if child.has(|entry| self.skips.is_stream(entry)) => Ok(None),
                status => self.state(&folder, child, entries, status).map(Some),
            }
        })?;
        changes.extend(found.into_iter().flatten());
        Ok((changes, below))
    }

    fn state(
        &self,
        folder: &Folder,
        child: &Child,
        mut entries: Sides<Option<Entry>>,
        status: Status,
    ) -> Result<PathState> {
        self.fill_in_sizes(&mut entries)?;
        Ok(PathState { path: shown(&folder.path_of(child)), entries, status, skipped: None })
    }

    pub(super) fn descend_to(&self, path: &str) -> Result<PathState> {
        let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
        let mut open = self.open_once(BString::default(), || self.top(true))?;
        let mut out_of_reach = false;
        for name in folders.split_terminator('/') {
            let child = open.child(name);
            out_of_reach |=
                child.has(|it| matches!(it.kind, EntryKind::Link | EntryKind::Submodule));
            let path = open.folder.path_of(&child);
            open = self.open_once(path, || Ok(self.enter(&open.folder, &child)))?;
        }
        let (folder, child) = (&open.folder, &open.child(name));
        let mut entries = child.only(|entry| !entry.is_folder());
        let mut status = self.status(folder.path_of(child).as_bstr(), &mut entries)?;
        let mut skipped = self.skipped(folder, child);
        if status == Status::Absent && child.has(Entry::is_folder) {
            entries = child.entries.clone();
            status = self.folder_status(self.enter(folder, child), skipped)?;
        } else if status == Status::Absent && out_of_reach {
            skipped = Some(Skipped::OutOfReach);
        } else if child.has(|entry| self.skips.is_stream(entry)) {
            skipped = skipped.or(Some(Skipped::Ignored));
        }
        let state = self.state(folder, child, entries, status)?;
        Ok(PathState { skipped, ..state })
    }

    fn folder_status(&self, folder: Folder, skipped: Option<Skipped>) -> Result<Status> {
        Status::of(folder.locations.clone(), |_, _| {
            Ok(skipped.is_some() || self.changes_in(folder)?.is_empty())
        })
    }

    pub fn open_once(
        &self,
        path: BString,
        folder: impl FnOnce() -> Result<Folder>,
    ) -> Result<Arc<OpenFolder>> {
        if let Some(open) = self.opened.lock().unwrap().get(&path) {
            return Ok(open.clone());
        }
        let open = Arc::new(self.open(folder()?)?);
        self.opened.lock().unwrap().insert(path, open.clone());
        Ok(open)
    }

    pub fn top(&self, needs_ignores: bool) -> Result<Folder> {
        let shared = (needs_ignores && !self.no_ignore).then(|| self.shared_ignores());
        Ok(Folder {
            prefix: BString::default(),
            locations: self.tops.clone().map(Some),
            ignores: shared.transpose()?.map(|it| Sides::new(it.clone(), it)),
            skipped: None,
        })
    }

    pub fn enter(&self, parent: &Folder, child: &Child) -> Folder {
        let path = parent.path_of(child);
        let ignores = parent.ignores.clone().map(|ignores| {
            ignores.map(|mut side| {
                side.everything = side.hides(path.as_bstr(), true);
                side
            })
        });
        Folder {
            prefix: [&path[..], b"/"].concat().into(),
            locations: (child.only(Entry::is_folder)).map(|entry| entry.map(|it| it.location)),
            ignores,
            skipped: self.skipped_by_run(parent, &path, true),
        }
    }

    pub fn open(&self, mut folder: Folder) -> Result<OpenFolder> {
        let listings = folder.locations.as_ref().try_map(|location| match location {
            Some(location) => self.list(folder.prefix.as_bstr(), location),
            None => Ok(Vec::new()),
        })?;
        let children =
            pair_up(listings.before, listings.after).map(|(name, before, after)| Child {
                name,
                tracked: before.iter().chain(&after).any(|(_, tracked)| *tracked),
                entries: Sides::new(before, after).map(|side| side.map(|(entry, _)| entry)),
            });
        let children: Vec<_> = children.collect();
        if let Some(ignore_file) = find(&children, IGNORE_FILE) {
            self.add_ignore_file(&mut folder, ignore_file)?;
        }
        Ok(OpenFolder { folder, children })
    }

    fn add_ignore_file(&self, folder: &mut Folder, file: &Child) -> Result<()> {
        let Some(ignores) = &mut folder.ignores else {
            return Ok(());
        };
        let texts = file.only(|entry| entry.kind == EntryKind::File);
        let texts = texts.try_map(|entry| match entry {
            Some(entry) if self.is_available(&entry)? => self.read(&entry),
            _ => Ok(Vec::new()),
        })?;
        let self_hiding = (folder.locations.as_ref().zip(texts.as_ref()).into_iter())
            .all(|(location, text)| location.is_none() || hides_own_folder(text));
        for (side, text) in [&mut ignores.before, &mut ignores.after].into_iter().zip(texts) {
            side.add(&folder.prefix, &text);
            side.everything |= self_hiding;
        }
        Ok(())
    }

    fn skipped(&self, folder: &Folder, child: &Child) -> Option<Skipped> {
        let path = folder.path_of(child);
        let is_folder = child.has(|_| true)
            && !child.has(|entry| !matches!(entry.kind, EntryKind::Folder | EntryKind::Submodule));
        self.skipped_by_run(folder, &path, is_folder).or_else(|| {
            let ignored =
                !child.tracked && folder.hides(path.as_bstr(), is_folder) == Sides::new(true, true);
            ignored.then_some(Skipped::Ignored)
        })
    }

    pub fn skipped_by_run(&self, folder: &Folder, path: &[u8], is_folder: bool) -> Option<Skipped> {
        match (folder.skipped, self.skips.reason(&shown(path), is_folder)) {
            (_, Some(Skipped::Excluded)) => Some(Skipped::Excluded),
            (inherited, own) => inherited.or(own),
        }
    }
}

impl OpenFolder {
    /// The child that is shown under `name`, which has no entries if there is none.
    fn child(&self, name: &str) -> Child {
        let mut escaped = self.children.iter().take_while(|_| name.contains('%'));
        let found =
            find(&self.children, name).or_else(|| escaped.find(|it| shown(&it.name) == name));
        found.cloned().unwrap_or_else(|| Child { name: name.into(), ..Child::default() })
    }
}

fn find<'a>(children: &'a [Child], name: &str) -> Option<&'a Child> {
    let position = children.binary_search_by(|child| child.name[..].cmp(name.as_bytes()));
    position.ok().map(|position| &children[position])
}

/// Whether a new folder hides itself, found without entering it.
fn is_self_hiding(folder: &Folder) -> bool {
    let Some(Location::Disk(path)) = &folder.locations.after else {
        return false;
    };
    let file = path.join(IGNORE_FILE);
    file.symlink_metadata().is_ok_and(|it| it.is_file())
        && std::fs::read(file).is_ok_and(|text| hides_own_folder(&text))
}
