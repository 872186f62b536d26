//! The short form of [`check`] for a list of claims.

use anyhow::Result;

use crate::check::{Check, check};
use crate::claims::{Claim, Claims};
use crate::states::States;
use crate::verifier::{Policy, Report};

/// Judges claims against what differs between two states.
///
/// It fails only if the states cannot be read, or a claimed path leaves their root.
///
/// ```
/// use std::path::Path;
///
/// use nowreck::states::{self, Filter};
/// use nowreck::verifier::{Policy, Verdict};
///
/// let example = Path::new("fixtures/example");
/// let (before, after) = (example.join("before"), example.join("after"));
/// let states = states::folders(&before, &after, &Filter::default())?;
/// let claims = nowreck::claims::parse(
///     r#"[{"type": "ADD_FUNCTION", "symbol_name": "scrub_input", "file_path": "app.py"}]"#,
/// )?;
///
/// let report = nowreck::fix(&*states, &claims, Policy::default())?;
///
/// assert_eq!(report.results[0].verdict, Verdict::Contradicted);
/// assert!(!report.passed());
/// # anyhow::Ok(())
/// ```
pub fn fix(states: &dyn States, claims: &[Claim], policy: Policy) -> Result<Report> {
    check(Check::new(states, Claims::Listed(claims), policy))
}
