//! A git repository that many threads read at once.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use gix::ObjectId;
use gix::bstr::BString;
use gix::glob::pattern::Case;
use gix::objs::{Kind, tree};
use rustc_hash::FxHashMap;

use super::ignores::Ignores;
use super::{Entry, EntryKind, Location, disk};

pub struct Repository {
    shared: gix::ThreadSafeRepository,
    /// Each thread needs a handle of its own, and a used one has its packs open.
    idle: Mutex<Vec<gix::Repository>>,
    deltas: DeltaCache,
    /// The top of the working tree, without links. A bare repository has none.
    pub top: Option<PathBuf>,
}

impl Repository {
    /// The repository that holds `folder`, if one does.
    pub fn discover(folder: &Path) -> Result<Option<Arc<Self>>> {
        let folder = &std::path::absolute(folder)?;
        let shared = match gix::ThreadSafeRepository::discover_with_environment_overrides(folder) {
            Ok(shared) => shared,
            Err(_) if gix::discover::upwards(folder).is_err() => return Ok(None),
            Err(error) => return Err(error).context("cannot open the git repository"),
        };
        let top = shared.work_dir().map(Path::canonicalize).transpose()?;
        Ok(Some(Arc::new(Self {
            shared,
            idle: Mutex::default(),
            deltas: DeltaCache::default(),
            top,
        })))
    }

    pub fn open(folder: &Path) -> Result<Arc<Self>> {
        Self::discover(folder)?.with_context(|| {
            let folder = std::path::absolute(folder).unwrap_or(folder.into());
            format!(
                "{} is not in a git repository: run this inside one, or use --pre and --post",
                folder.display()
            )
        })
    }

    pub fn with<T>(&self, work: impl FnOnce(&gix::Repository) -> T) -> T {
        let idle = self.idle.lock().unwrap().pop();
        let git = idle.unwrap_or_else(|| {
            let mut git = self.shared.to_thread_local();
            let deltas = self.deltas.clone();
            git.objects.set_pack_cache(move || Box::new(deltas.clone()));
            git
        });
        let result = work(&git);
        self.idle.lock().unwrap().push(git);
        result
    }

    pub fn read(&self, id: ObjectId) -> Result<Vec<u8>> {
        let object = self.with(|git| git.try_find_object(id).map(|it| it.map(|it| it.detach())))?;
        object.map(|object| object.data).with_context(|| {
            format!(
                "git object {id} is missing: in a partial clone, `git diff` of the same commits fetches it"
            )
        })
    }

    /// A partial clone may lack the object, which is no error until it is read.
    pub fn size(&self, id: ObjectId) -> Result<Option<u64>> {
        let header = self.with(|git| git.try_find_header(id))?;
        Ok(header.map(|header| header.size()))
    }

    pub fn list(&self, tree: ObjectId) -> Result<Vec<(BString, Entry)>> {
        let data = self.read(tree)?;
        let items = gix::objs::TreeRefIter::from_bytes(&data, tree.kind()).map(|item| {
            let item = item?;
            Ok((item.filename.into(), entry(item.mode.kind(), item.oid.into())))
        });
        items.collect()
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.with(|git| git.config_snapshot().boolean(key))
    }

    /// The global ignore file and `info/exclude`.
    pub fn ignores(&self) -> Result<Ignores> {
        let folds = self.flag("core.ignoreCase") == Some(true);
        let mut ignores = Ignores::new(if folds { Case::Fold } else { Case::Sensitive });
        let global = self
            .with(|git| git.config_snapshot().trusted_path("core.excludesFile"))
            .unwrap_or_default()
            .or_else(|| gix::path::env::xdg_config("ignore", &mut gix::path::env::var))
            .map(|path| self.top.clone().unwrap_or_default().join(path));
        let local = self.with(|git| git.common_dir().join("info/exclude"));
        for path in global.into_iter().chain([local]).filter(|it| it.is_file()) {
            ignores.add(b"", &disk::read(&path)?);
        }
        Ok(ignores)
    }
}

pub fn entry(kind: tree::EntryKind, id: ObjectId) -> Entry {
    let is_executable = kind == tree::EntryKind::BlobExecutable;
    let kind = match kind {
        tree::EntryKind::Commit => return Entry::submodule(&id),
        tree::EntryKind::Tree => EntryKind::Folder,
        tree::EntryKind::Link => EntryKind::Link,
        tree::EntryKind::Blob | tree::EntryKind::BlobExecutable => EntryKind::File,
    };
    Entry { is_executable, ..Entry::at(kind, Location::Git(id)) }
}

/// Unpacked objects that others are deltas of. One thread's work serves all of them.
#[derive(Clone, Default)]
struct DeltaCache(Arc<Mutex<Unpacked>>);

#[derive(Default)]
struct Unpacked {
    by_offset: FxHashMap<(u32, u64), (Vec<u8>, Kind, usize)>,
    bytes: usize,
}

impl gix::odb::pack::cache::DecodeEntry for DeltaCache {
    fn put(&mut self, pack: u32, offset: u64, data: &[u8], kind: Kind, packed_size: usize) {
        const CAPACITY: usize = 8 << 20;
        let object = (data.to_vec(), kind, packed_size);
        let mut unpacked = self.0.lock().unwrap();
        if unpacked.bytes > CAPACITY {
            *unpacked = Unpacked::default();
        }
        unpacked.bytes += data.len();
        unpacked.by_offset.insert((pack, offset), object);
    }

    fn get(&mut self, pack: u32, offset: u64, out: &mut Vec<u8>) -> Option<(Kind, usize)> {
        let unpacked = self.0.lock().unwrap();
        let (data, kind, packed_size) = unpacked.by_offset.get(&(pack, offset))?;
        out.clone_from(data);
        Some((*kind, *packed_size))
    }
}
