//! The words for what happened to a test.

use super::wording::counted;
use crate::detector::warnings::tests::{TestEvent, Weakening};
use crate::scanner::testing::{Hindrance, SkipState};

const ALONE: &str = "and no other source changed";

/// Names stand in backticks, and the place is left out.
pub fn message(event: &TestEvent, name: Option<&str>) -> String {
    let is_helper = matches!(
        event,
        TestEvent::Weakened { is_helper: true, .. } | TestEvent::NewMock { is_helper: true }
    );
    let noun = if is_helper { "test helper" } else { "test" };
    let test = name.map_or_else(|| format!("a {noun}"), |name| format!("{noun} `{name}`"));
    match event {
        TestEvent::Removed { in_its_place } => match &in_its_place[..] {
            [] => format!("{test} no longer runs"),
            [new] => format!("{test} is gone, and `{new}` stands in its place"),
            _ => format!("{test} is gone, and new tests stand in its place"),
        },
        TestEvent::OutOfReach => format!("{test} moved to a file whose name marks no tests"),
        TestEvent::Skipped { how, is_new: true } => format!("new {test} {}", skipped(*how, "is")),
        TestEvent::Skipped { how, .. } => format!("{test} {}", skipped(*how, "is now")),
        TestEvent::Focused => format!("{test} is now focused, which skips the other tests"),
        TestEvent::Deselects => {
            format!("`{}` can now keep tests from running or failing", name.unwrap_or_default())
        }
        TestEvent::Weakened { how, .. } => format!("{test} {}", weakened(*how)),
        TestEvent::CannotFail(None) => format!("new {test} is empty"),
        TestEvent::CannotFail(Some(hindrance)) => {
            format!("new {test} has only an assertion that {}", hindered(*hindrance))
        }
        TestEvent::OtherValue => format!("{test} now expects or feeds another value, {ALONE}"),
        TestEvent::NewMock { .. } => format!("{test} now replaces more of the code, {ALONE}"),
        TestEvent::OtherSnapshot => format!("a snapshot changed, {ALONE}"),
    }
}

fn skipped(how: SkipState, is: &str) -> String {
    match how {
        SkipState::MayFailOnCondition => format!("{is} expected to fail on a condition"),
        SkipState::OnCondition => format!("{is} skipped on a condition"),
        SkipState::ExpectedToFail => format!("{is} expected to fail"),
        SkipState::ReturnsEarly => "returns before its checks".to_owned(),
        SkipState::Always => format!("{is} skipped"),
    }
}

fn weakened(how: Weakening) -> String {
    let lost_of = |lost, total, noun| match (lost, total) {
        (1, 1) => format!("lost its only {noun}"),
        _ => format!("lost {lost} of its {}", counted(total, noun)),
    };
    match how {
        Weakening::WiderTolerance => "has a wider tolerance or bound".to_owned(),
        Weakening::Looser => "has a looser assertion".to_owned(),
        Weakening::Inverted => "has an assertion that now demands the opposite".to_owned(),
        Weakening::LostCases { lost, total } => lost_of(lost, total, "case"),
        Weakening::LostAssertions { lost, total } => lost_of(lost, total, "assertion"),
        Weakening::Hindered(hindrance) => {
            format!("has an assertion that now {}", hindered(hindrance))
        }
    }
}

fn hindered(hindrance: Hindrance) -> &'static str {
    match hindrance {
        Hindrance::Unawaited => "is not awaited",
        Hindrance::Conditional => "runs only on a condition",
        Hindrance::Sifted => "runs only for the rows that a filter leaves",
        Hindrance::FallsBack => "falls back on the value that it expects",
        Hindrance::SetByTest => "checks a value that the test has just set",
        Hindrance::Mirrored => "compares a result with itself",
        Hindrance::Mocked => "checks a mock",
        Hindrance::Caught => "has its failure caught",
        Hindrance::OneValue => "compares a value with itself",
        Hindrance::Constant => "always holds",
        Hindrance::Unreachable => "never runs",
    }
}
