//! Claims and evidence in, verdicts out.

mod report;

pub use report::*;
