//! The paths and names that claims need looked at.

use std::collections::btree_map::Entry;
use std::path::Path;

use anyhow::{Context, Result};

use super::{Claim, Spelling, plain_path};
use crate::detector::{Interest, Request};

/// What to gather for these claims. Fails if a path lies outside all of `roots`.
pub fn request(claims: &[Claim], roots: &[&Path]) -> Result<Request> {
    let mut request = Request::default();
    for (claim, number) in claims.iter().zip(1..) {
        let old_path = claim.old_file_path.as_ref();
        let old_path = old_path.filter(|_| claim.claim_type.is_rename());
        let paths = [("file_path", Some(&claim.file_path)), ("old_file_path", old_path)];
        for (field, path) in paths {
            let Some(path) = path else { continue };
            let interest = match request.files.entry(path.clone()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(Interest {
                    plain_path: plain_path(path, roots).with_context(|| {
                        format!(
                            "claim {number}: {field:?} {path:?} is no file under the compared root; \
                             give a path relative to the root"
                        )
                    })?,
                    ..Interest::default()
                }),
            };
            interest.is_renamed |= old_path.is_some();
            interest.names.extend(names_in(claim));
        }
    }
    Ok(request)
}

/// Every name that a claim may mean, as written and as forgiven.
fn names_in(claim: &Claim) -> impl Iterator<Item = String> {
    let written = claim.subject().into_iter().flat_map(|subject| {
        let others = [&claim.parent_class, &claim.called_name, &claim.old_name];
        let others = others.into_iter().flatten().map(String::as_str);
        others.chain([subject])
    });
    written
        .flat_map(Spelling::readings)
        .flat_map(|mut reading| reading.qualifiers.pop().into_iter().chain([reading.name]))
}
