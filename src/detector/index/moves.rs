//! The symbols that came and went in all files, for claims that name the wrong file or one end of
//! a move.

use rustc_hash::{FxHashMap, FxHashSet};

use super::items::{FindingId, InRename, IndexedFinding};
use crate::detector::{FactType, Finding};
use crate::scanner::Digest;
use crate::sides::Sides;

#[derive(Default)]
pub struct SymbolMoves {
    /// The first removal of each name on the side before, and its first addition after.
    pub first: Sides<FxHashMap<String, FindingId>>,
    removals: FxHashMap<SymbolIdentity, Vec<FindingId>>,
    removed_digests: FxHashSet<(SymbolIdentity, Digest)>,
}

/// A symbol's name and parent.
type SymbolIdentity = (Option<String>, Option<String>);

fn identity(Finding { fact, .. }: &Finding) -> SymbolIdentity {
    (fact.symbol_name.clone(), fact.parent_class.clone())
}

impl SymbolMoves {
    pub fn new(found: &[IndexedFinding]) -> Self {
        let mut moves = Self::default();
        for (id, found) in found.iter().enumerate() {
            if found.counts && found.in_rename == InRename::No {
                moves.note(id, &found.finding);
            }
        }
        moves
    }

    fn note(&mut self, id: FindingId, finding: &Finding) {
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
    pub fn sources(&self, added: &Finding) -> &[FindingId] {
        let removals = self.removals.get(&identity(added));
        removals.map_or(&[], Vec::as_slice)
    }

    /// Whether one of those is the very same code.
    pub fn moved_unchanged(&self, added: &Finding) -> bool {
        let whole = (identity(added), added.digest);
        self.removed_digests.contains(&whole)
    }
}
