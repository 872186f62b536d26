//! The words for what happened to a test.

use crate::detector::warnings::tests::TestEvent;

/// Names stand in backticks, and the place is left out.
pub fn message(event: &TestEvent, name: Option<&str>) -> String {
    let test = name.map_or_else(|| "a test".to_owned(), |name| format!("test `{name}`"));
    match event {
        TestEvent::Removed => format!("{test} no longer runs"),
        TestEvent::Skipped => format!("{test} is now skipped"),
        TestEvent::Weakened => format!("{test} now checks less"),
        TestEvent::Adjusted => format!("{test} now has another value"),
    }
}
