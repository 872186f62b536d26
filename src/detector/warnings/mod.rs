//! Facts that a true claim can hide: a test skipped, a check switched off, a stub, a caller left
//! behind. A warning says what happened and never why. Where unsure, there is none.

mod notes;
mod syntax;
pub mod tests;
mod warning;

use anyhow::Result;

pub use notes::FileNotes;
pub use warning::*;

use super::Evidence;
use crate::states::{PathState, States};

/// The warnings of a whole change, by kind, path and line. None of them is disclosed yet.
pub(super) fn collect(
    states: &dyn States,
    _changes: &[PathState],
    evidence: &Evidence,
) -> Result<Vec<Warning>> {
    let mut warnings = tests::collect(states, evidence)?;
    warnings.extend(syntax::collect(evidence));
    for warning in &mut warnings {
        let file = evidence.index_of(&warning.file_path).map(|index| &evidence.files[index]);
        warning.is_file_gone = file.is_some_and(|it| it.status == crate::states::Status::Deleted);
    }
    warnings.sort_by(|a, b| a.order().cmp(&b.order()));
    Ok(warnings)
}
