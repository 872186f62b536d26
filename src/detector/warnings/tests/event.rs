//! What happened to a test, as data.

use crate::detector::warnings::WarningKind;
use crate::scanner::testing::{Hindrance, SkipState};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TestEvent {
    /// With the titles of the first new tests that stand where it did.
    Removed {
        in_its_place: Vec<String>,
    },
    /// It went to a file in which its runner does not look.
    OutOfReach,
    Skipped {
        how: SkipState,
        is_new: bool,
    },
    /// It has a mark such as `.only`.
    Focused,
    /// A shared file, which the warning names, now decides which tests run or how they end.
    Deselects,
    /// `is_helper`: the name is that of a function which tests call.
    Weakened {
        how: Weakening,
        is_helper: bool,
    },
    /// A new test, with what hinders all of its assertions. An empty test has none.
    CannotFail(Option<Hindrance>),
    /// These three are told only where no other source changed.
    OtherValue,
    NewMock {
        is_helper: bool,
    },
    OtherSnapshot,
}

/// From the least to the most telling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weakening {
    WiderTolerance,
    Looser,
    Inverted,
    LostCases { lost: usize, total: usize },
    LostAssertions { lost: usize, total: usize },
    Hindered(Hindrance),
}

impl TestEvent {
    pub fn kind(&self) -> WarningKind {
        match self {
            Self::Removed { .. } | Self::OutOfReach => WarningKind::TestRemoved,
            Self::Skipped { .. } | Self::Focused | Self::Deselects => WarningKind::TestSkipped,
            Self::Weakened { .. } | Self::CannotFail(_) => WarningKind::TestWeakened,
            Self::OtherValue | Self::NewMock { .. } | Self::OtherSnapshot => {
                WarningKind::TestAdjusted
            }
        }
    }
}
