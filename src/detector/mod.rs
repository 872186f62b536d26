//! Two outlines in, facts out.

mod fact;

pub use fact::{Fact, FactType};
