//! `SYNTAX_ERROR`: a file that parsed no longer does.

use super::{Event, Warning};
use crate::detector::Evidence;
use crate::states::Status;

pub fn collect(evidence: &Evidence) -> impl Iterator<Item = Warning> {
    evidence.files.iter().filter(|file| file.facts_count()).filter_map(|file| {
        let parsed_before = file.status == Status::Modified && !file.notes.is_damaged.before;
        let line = file.comparison.syntax_error.filter(|_| parsed_before)?;
        Some(Warning::new(&file.path, line, None, Event::SyntaxError))
    })
}
