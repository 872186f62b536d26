//! The symbols that came and went in all files, for claims that name the wrong file or one end of
//! a move.

use rustc_hash::{FxHashMap, FxHashSet};

use super::entry::{Found, Standing};
use super::matcher::FoundId;
use crate::detector::{FactType, Finding};
use crate::scanner::Digest;
use crate::sides::Sides;

#[derive(Default)]
pub(super) struct Traffic {
    /// The first removal of each name on the side before, and its first addition after.
    pub first: Sides<FxHashMap<String, FoundId>>,
    removals: FxHashMap<Identity, Vec<FoundId>>,
    removed_digests: FxHashSet<(Identity, Digest)>,
}

/// A symbol's name and parent.
type Identity = (Option<String>, Option<String>);

fn identity(Finding { fact, .. }: &Finding) -> Identity {
    (fact.symbol_name.clone(), fact.parent_class.clone())
}

impl Traffic {
    pub fn new(found: &[Found]) -> Self {
        let mut traffic = Self::default();
        for (id, found) in found.iter().enumerate() {
            if found.counts && found.standing == Standing::Untouched {
                traffic.note(id, &found.finding);
            }
        }
        traffic
    }

    fn note(&mut self, id: FoundId, finding: &Finding) {
        let first = match finding.fact.change_type {
            FactType::Add(_) => &mut self.first.after,
            FactType::Remove(_) => {
                self.removals.entry(identity(finding)).or_default().push(id);
                self.removed_digests.insert((identity(finding), finding.digest));
                &mut self.first.before
            }
            _ => return,
        };
        let name = finding.fact.symbol_name.clone().unwrap_or_default();
        first.entry(name).or_insert(id);
    }

    /// The removals that an added symbol may have come from.
    pub fn sources(&self, added: &Finding) -> &[FoundId] {
        let removals = self.removals.get(&identity(added));
        removals.map_or(&[], Vec::as_slice)
    }

    /// Whether one of those is the very same code.
    pub fn moved_unchanged(&self, added: &Finding) -> bool {
        let whole = (identity(added), added.digest);
        self.removed_digests.contains(&whole)
    }
}
