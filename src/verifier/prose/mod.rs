//! What is particular to claims from prose: they are confirmed generously and contradicted narrowly.

mod entries;
mod meanings;
mod parts;
mod refute;

use rustc_hash::FxHashSet;

pub use self::entries::EntryRefuter;
use self::meanings::as_stated;
pub use self::meanings::meanings;
pub use self::parts::{PartJudge, doubt_parts, open_parts, searched_name};
pub use self::refute::Refuter;
use super::judged::Judged;
use super::reason::Cause;
use super::report::{ClaimResult, Softened, Verdict};
use crate::claims::{Action, ClaimType, Origin, Says, Sentence, Softener, Stance};

/// Leaves each sentence its distinct results, quoting it. Returns how many sentences have none.
pub fn finish(sentences: &[Sentence], judged: &mut [Judged]) -> usize {
    for Judged { claim, result, .. } in judged.iter_mut() {
        if let (Origin::Model, None) = (&claim.origin, &result) {
            *result = Some(ClaimResult::new(
                as_stated(&claim.says),
                Verdict::Unverifiable,
                Cause::Undecided,
            ));
        }
    }
    let mut left_alone = sentences.len();
    for judged in judged.chunk_by_mut(Judged::shares_sentence) {
        drop_restated_places(judged);
        let mut seen = FxHashSet::default();
        for Judged { id, result, doubts, .. } in judged {
            let mut is_new = |it: &ClaimResult| {
                seen.insert(it.reason.clone()) || it.reason.cause == Cause::Undecided
            };
            result.take_if(|it| !is_new(it));
            doubts.retain(is_new);
            for result in result.iter_mut().chain(doubts) {
                (result.id, result.sentence) =
                    (*id, id.map(|id| sentences[id.sentence].text.clone()));
            }
        }
        left_alone -= usize::from(!seen.is_empty());
    }
    left_alone
}

/// The tentative claims about the change that got no verdict. A place alone is no such claim.
pub fn softened(sentences: &[Sentence], judged: &[Judged]) -> Vec<Softened> {
    let open = judged
        .iter()
        .filter(|it| it.grounds.is_empty() && it.result.is_none() && it.doubts.is_empty());
    let softened = open.filter_map(|it| match (it.claim.stance, &it.claim.says) {
        (Stance::Tentative(Softener::Aside), _)
        | (_, Says::CheckPassed(_) | Says::NoReferences(_)) => None,
        (Stance::Tentative(why), says) => Some(Softened {
            claim: as_stated(says),
            sentence: sentences[it.id?.sentence].text.clone(),
            why,
        }),
        _ => None,
    });
    softened.collect()
}

/// "Added `f()` to `app.py`" is one claim. Its file counts only where `f` has no verdict.
fn drop_restated_places(judged: &mut [Judged]) {
    let of_symbols = judged.iter().filter(|it| it.claim.says.symbol().is_some());
    let covered = FxHashSet::from_iter(
        of_symbols.filter_map(|it| Some(it.result.as_ref()?.claim.file_path.clone())),
    );
    for place in judged.iter_mut().filter(|it| it.claim.says.action() == Some(&Action::Touch)) {
        let is_restated = |it: &mut ClaimResult| {
            it.claim.claim_type == ClaimType::FileModified && covered.contains(&it.claim.file_path)
        };
        if place.result.take_if(is_restated).is_some() {
            place.grounds.clear();
        }
    }
}
