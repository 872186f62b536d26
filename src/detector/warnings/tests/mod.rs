//! The warnings about tests.

use anyhow::Result;

use super::{Warning, WarningKind};
use crate::detector::Evidence;
use crate::states::States;

/// What happened to a test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TestEvent {
    Removed,
    Skipped,
    Weakened,
    Adjusted,
}

impl TestEvent {
    pub fn kind(&self) -> WarningKind {
        match self {
            Self::Removed => WarningKind::TestRemoved,
            Self::Skipped => WarningKind::TestSkipped,
            Self::Weakened => WarningKind::TestWeakened,
            Self::Adjusted => WarningKind::TestAdjusted,
        }
    }
}

pub(super) fn collect(_states: &dyn States, _evidence: &Evidence) -> Result<Vec<Warning>> {
    Ok(Vec::new())
}
