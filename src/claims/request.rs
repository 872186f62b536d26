//! The paths and names that claims need looked at.

use std::collections::btree_map::Entry;
use std::path::Path;

use anyhow::{Context, Result};

use super::claim::{Action, Claims, Origin, Says};
use super::spelling::{Spelling, plain_path};
use crate::detector::{Interest, Request};
use crate::paths::file_name;
use crate::text::without_mark;

/// A file that holds one of these keeps its outline, so that "added tests" can explain its tests.
const SIGNS_OF_TESTS: [&str; 3] = ["test", "Test", "TEST"];

/// What to gather for these claims. A path outside all of `roots` is an error in JSON, and is left
/// out in prose.
pub fn request(claims: Claims, roots: &[&Path]) -> Result<Request> {
    let mut needs = RequestBuilder { request: Request::default(), roots };
    let claiming = claims.sentences().into_iter().flatten().filter(|it| !it.claims.is_empty());
    for sentence in claiming {
        sentence.paths.iter().for_each(|path| _ = needs.in_prose(path));
        let hosted = sentence.parts.iter().filter(|part| !part.hosts.is_empty());
        needs.request.anywhere.extend(hosted.map(|part| part.name.clone()));
    }
    for ((_, claim), number) in claims.iter().zip(1..) {
        match claim.origin {
            Origin::Json(_) => {
                needs.of_json(&claim.says).with_context(|| format!("claim {number}"))?
            }
            Origin::Prose | Origin::Model => needs.of_prose(&claim.says),
        }
    }
    Ok(needs.request)
}

struct RequestBuilder<'a> {
    request: Request,
    roots: &'a [&'a Path],
}

impl RequestBuilder<'_> {
    /// The claim gives its file, so its names are looked for there alone.
    fn of_json(&mut self, says: &Says) -> Result<()> {
        let (path, old_path) = match says {
            Says::Symbol(_, Action::Rename { from, .. }) => (says.place(), from.as_deref()),
            Says::File(_, Action::Rename { old, .. }) => (says.subject(), old.as_deref()),
            _ => (says.place().or(says.subject()), None),
        };
        for (field, path) in [("file_path", path), ("old_file_path", old_path)] {
            let Some(path) = path else { continue };
            let file = self.interest(path).with_context(|| {
                format!(
                    "{field:?} {path:?} is no file under the compared root; \
                     give a path relative to the root"
                )
            })?;
            file.is_renamed |= old_path.is_some();
            for mut reading in names_in(says).flat_map(|name| Spelling::readings(name)) {
                file.names.extend(reading.qualifiers.pop().into_iter().chain([reading.name]));
            }
        }
        Ok(())
    }

    /// A sentence may leave the file out, so its names are looked for in every changed one.
    fn of_prose(&mut self, says: &Says) {
        let (old, from) = match says.action() {
            Some(Action::Rename { old, from }) => (old.as_deref(), from.as_deref()),
            _ => (None, None),
        };
        for place in [says.place(), from].into_iter().flatten() {
            if let (Some(file), Some(symbol)) = (self.in_prose(place), says.symbol()) {
                file.names.insert(symbol.name.clone());
            }
        }
        let names = names_in(says).flat_map(|name| [name, without_mark(name)]);
        self.request.anywhere.extend(names.map(str::to_owned));
        match says {
            Says::File(file, action) => {
                let moved =
                    file.folder.as_ref().map(|it| format!("{it}/{}", file_name(&file.path)));
                for path in [Some(&*file.path), old, moved.as_deref()].into_iter().flatten() {
                    if let Some(file) = self.in_prose(path) {
                        file.is_renamed |= matches!(action, Action::Rename { .. });
                    }
                }
            }
            Says::Entry(entry) => self.request.all_keys |= entry.may_be_of_key(),
            Says::TestsAdded => self.request.anywhere.extend(SIGNS_OF_TESTS.map(str::to_owned)),
            Says::Symbol(..) | Says::Call { .. } | Says::NoReferences(_) | Says::CheckPassed(_) => {
            }
        }
    }

    /// In a sentence, `~/a.py` and `$HOME/a.py` lie outside the project.
    fn in_prose(&mut self, path: &str) -> Option<&mut Interest> {
        if path.starts_with(['~', '$']) { None } else { self.interest(path) }
    }

    fn interest(&mut self, path: &str) -> Option<&mut Interest> {
        Some(match self.request.files.entry(path.to_owned()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Interest {
                plain_path: plain_path(path, self.roots)?,
                ..Interest::default()
            }),
        })
    }
}

fn names_in(says: &Says) -> impl Iterator<Item = &String> {
    let other = match says {
        Says::Symbol(_, Action::Rename { old, .. }) => old.as_ref(),
        Says::Call { callee, .. } => Some(callee),
        _ => None,
    };
    says.symbol().into_iter().flat_map(|it| it.owner.iter().chain([&it.name])).chain(other)
}
