//! Files whose bytes on disk are not those that git stores.

use std::io::Read;
use std::path::Path;

use anyhow::Result;
use gix::ObjectId;
use gix::bstr::{BStr, ByteSlice};
use gix::filter::plumbing::{Pipeline, pipeline};
use gix::objs::{Find, Kind};
use gix::worktree::stack::state::attributes::Source;

use super::disk;
use super::index::Index;

/// Git's built-in conversions, and the attributes that choose among them.
pub type Filters = (Pipeline, gix::worktree::Stack);

impl Index {
    /// A file as `git add` would store it, if line ends, `ident` or an encoding make that differ.
    /// Filter programs are not run.
    pub fn converted(&self, path: &BStr, file: &Path) -> Result<Option<Vec<u8>>> {
        let mut filters = self.filters.lock().unwrap();
        self.repository.with(|git| {
            let (pipeline, attributes) = match &mut *filters {
                Some(filters) => filters,
                empty => empty.insert(self.filters(git)?),
            };
            let attributes = attributes.at_entry(path, None, &git.objects)?;
            let outcome = pipeline.convert_to_git(
                disk::open(file)?,
                &gix::path::from_bstr(path)?,
                &mut |_, found| _ = attributes.matching_attributes(found),
                &mut |buffer| match self.state.entry_by_path(path) {
                    Some(entry) => Ok(git.objects.try_find(&entry.id, buffer)?.map(|_| ())),
                    None => Ok(None),
                },
            );
            // A file that is not in the encoding that its attributes name is taken as it is.
            let converted = outcome.ok();
            Ok(converted.and_then(|outcome| outcome.as_bytes().map(<[u8]>::to_vec)))
        })
    }

    fn filters(&self, git: &gix::Repository) -> Result<Filters> {
        let options = pipeline::Options {
            drivers: Vec::new(),
            crlf_roundtrip_check: pipeline::CrlfRoundTripCheck::Skip,
            ..gix::filter::Pipeline::options(git)?
        };
        let attributes = git.attributes_only(&self.state, Source::WorktreeThenIdMapping)?;
        let pipeline = Pipeline::new(Default::default(), git.object_hash(), options);
        Ok((pipeline, attributes.detach()))
    }

    /// Whether a file has the bytes of a blob, or those that the blob points to in Git LFS.
    pub fn holds(&self, file: &Path, size: u64, blob: ObjectId) -> Result<bool> {
        const LARGEST_POINTER: u64 = 1024;
        let digest = |mut hasher: gix::hash::io::Write<_>| -> Result<ObjectId> {
            std::io::copy(&mut disk::open(file)?.take(size), &mut hasher)?;
            Ok(hasher.hash.try_finalize()?)
        };
        let hasher = |kind| gix::hash::io::Write::new(std::io::sink(), kind);
        match self.repository.size(blob)? {
            Some(other) if other != size && other > LARGEST_POINTER => Ok(false),
            Some(other) if other != size => {
                let pointer = self.repository.read(blob)?;
                let has = |line: String| pointer.lines().any(|it| it == line.as_bytes());
                Ok(has(format!("size {size}"))
                    && has(format!("oid sha256:{}", digest(hasher(gix::hash::Kind::Sha256))?)))
            }
            _ => {
                let mut hasher = hasher(blob.kind());
                hasher.hash.update(&gix::objs::encode::loose_header(Kind::Blob, size));
                Ok(digest(hasher)? == blob)
            }
        }
    }
}
