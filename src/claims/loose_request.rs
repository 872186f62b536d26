//! The paths and names that loose claims need looked at.

use std::path::Path;

use super::{Action, LooseClaim, Sentence, Subject, plain_path};
use crate::detector::{Interest, Request};
use crate::text::file_name;

/// A file that holds one of these keeps its outline, so that "added tests" can explain its tests.
const SIGNS_OF_TESTS: [&str; 3] = ["test", "Test", "TEST"];

/// What to gather for these sentences. A path that lies outside all of `roots` is left out.
pub fn loose_request(sentences: &[Sentence], roots: &[&Path]) -> Request {
    let mut asking = Asking { request: Request::default(), roots };
    for sentence in sentences.iter().filter(|it| !it.claims.is_empty()) {
        sentence.paths.iter().for_each(|path| _ = asking.interest(path));
        sentence.claims.iter().for_each(|claim| asking.ask(claim));
    }
    asking.request
}

struct Asking<'a> {
    request: Request,
    roots: &'a [&'a Path],
}

impl Asking<'_> {
    fn ask(&mut self, claim: &LooseClaim) {
        let (other, from) = match &claim.action {
            Action::Rename { old } => (Some(old), None),
            Action::Call { callee } => (Some(callee), None),
            Action::Move { from } => (None, from.as_ref()),
            _ => (None, None),
        };
        for place in [claim.place.as_ref(), from].into_iter().flatten() {
            if let (Some(file), Subject::Symbol { name, .. }) =
                (self.interest(place), &claim.subject)
            {
                file.names.insert(name.clone());
            }
        }
        match &claim.subject {
            Subject::Symbol { name, owner, .. } => {
                let names = [Some(name), owner.as_ref(), other].into_iter().flatten();
                self.request.anywhere.extend(names.cloned());
            }
            Subject::File(path) => {
                let moved =
                    claim.place.as_ref().map(|folder| format!("{folder}/{}", file_name(path)));
                let is_renamed =
                    matches!(claim.action, Action::Rename { .. } | Action::Move { .. });
                for path in [Some(path), other, moved.as_ref()].into_iter().flatten() {
                    if let Some(file) = self.interest(path) {
                        file.is_renamed |= is_renamed;
                    }
                }
            }
            Subject::Tests => self.request.anywhere.extend(SIGNS_OF_TESTS.map(str::to_owned)),
        }
    }

    fn interest(&mut self, path: &str) -> Option<&mut Interest> {
        let is_in_home = path.starts_with(['~', '$']);
        let plain_path = plain_path(path, self.roots).filter(|_| !is_in_home)?;
        let interest = || Interest { plain_path, ..Interest::default() };
        Some(self.request.files.entry(path.to_owned()).or_insert_with(interest))
    }
}
