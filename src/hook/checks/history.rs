//! What the log of checks says at the end of a turn.

use std::collections::BTreeSet;

use anyhow::Result;

use super::code_changes::code_changes;
use super::{CheckLog, LoggedLine, Moment};
use crate::claims::{Says, Sentence};
use crate::hook::turn::WatchedTree;
use crate::runs::{CheckKind, SeenRun};
use crate::states::{States, WorkingTree};

/// So many of the newest command lines of a kind are compared with the present code.
const MOST_COMPARED: usize = 12;

impl CheckLog {
    /// The runs of the checks that the sentences speak of, oldest first. `None` if they speak of none.
    pub fn runs_for(
        &self,
        sentences: &[Sentence],
        places: &[WatchedTree],
    ) -> Result<Option<Vec<SeenRun>>> {
        let claims = sentences.iter().flat_map(|sentence| &sentence.claims);
        let kinds = BTreeSet::from_iter(claims.filter_map(|claim| match &claim.says {
            Says::CheckPassed(check) => Some(check.kind),
            _ => None,
        }));
        if kinds.is_empty() {
            return Ok(None);
        }
        let lines = self.lines();
        let last_unseen: Moment = self.last_unseen().load().unwrap_or_default();
        let place_of = |line: &LoggedLine| places.iter().find(|it| it.tree.top() == line.top);
        let wanted = BTreeSet::from_iter(kinds.iter().flat_map(|&kind| {
            newest(&lines, kind, |line| place_of(line).is_some()).map(move |at| (at, kind))
        }));
        let mut seen = Vec::new();
        for of_line in Vec::from_iter(wanted).chunk_by(|one, other| one.0 == other.0) {
            let line = &lines[of_line[0].0];
            let other_tree = match place_of(line) {
                Some(_) => None,
                None => WorkingTree::discover(&line.top)?.filter(|it| it.top() == line.top),
            };
            let Some(tree) = place_of(line).map(|it| &it.tree).or(other_tree.as_ref()) else {
                continue;
            };
            let since = line.snapshot.compare(tree)?;
            let changed_since = code_changes(&since)?.next().transpose()?.map(|it| it.file.path);
            // A linter also reads comments, layout and documents.
            let is_touched = !since.changes()?.is_empty();
            let runs = line.runs.iter().filter(|run| of_line.iter().any(|it| it.1 == run.kind));
            seen.extend(runs.map(|run| SeenRun {
                run: run.clone(),
                changed_since: changed_since.clone(),
                may_be_superseded: last_unseen > line.noted
                    || other_tree.is_some()
                    || is_touched && run.kind != CheckKind::Tests,
            }));
        }
        Ok(Some(seen))
    }
}

/// The indices of the newest lines that ran a kind of check. Those of another working tree count
/// only if there are no others: the agent may work there, or may only have tried the old code.
fn newest(
    lines: &[LoggedLine],
    kind: CheckKind,
    is_own: impl Fn(&LoggedLine) -> bool,
) -> impl Iterator<Item = usize> {
    let of_kind = (0..lines.len()).filter(|&at| lines[at].runs.iter().any(|run| run.kind == kind));
    let (own, others): (Vec<_>, Vec<_>) = of_kind.partition(|&at| is_own(&lines[at]));
    if own.is_empty() { others } else { own }.into_iter().rev().take(MOST_COMPARED)
}
