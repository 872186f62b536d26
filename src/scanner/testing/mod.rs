//! What a test is, and what it checks.

mod paths;
#[expect(dead_code)]
pub(super) mod table;
mod tables;

pub use paths::{is_snapshot, is_test_name, is_test_path, may_concern_tests};
