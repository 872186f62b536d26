//! The phrases that reasons share.

use super::Position;
use crate::detector::{FactType, Finding};
use crate::scanner::Symbol;

/// How many names a reason lists.
const LISTED: usize = 8;
/// How many findings are searched for a name like an absent one, and how many are compared.
const SEARCHED: usize = 500;
const COMPARED: usize = 30;
/// The least Jaro-Winkler similarity of a name worth suggesting.
const ALIKE: f64 = 0.75;

impl From<&Finding> for Position {
    fn from(finding: &Finding) -> Self {
        Self::new(&finding.fact.file_path, finding.line)
    }
}

/// `` `Cart.total` ``.
pub fn quoted(parent: Option<&str>, name: &str) -> String {
    match parent {
        Some(parent) => format!("`{parent}.{name}`"),
        None => format!("`{name}`"),
    }
}

pub fn title(symbol: &Symbol) -> String {
    quoted(symbol.parent_class.as_deref(), &symbol.name)
}

/// A finding as a sentence, with its place.
pub fn describe(finding: &Finding) -> String {
    let fact = &finding.fact;
    let path = &fact.file_path;
    let name = fact.symbol_name.as_ref().or(fact.caller_name.as_ref());
    let name = quoted(fact.parent_class.as_deref(), name.map_or("", |it| it));
    let called = fact.called_name.as_deref().unwrap_or_default();
    let what = match fact.change_type {
        FactType::Add(kind) => format!("{} {name} was added", kind.noun()),
        FactType::Remove(kind) => format!("{} {name} was removed", kind.noun()),
        FactType::Changed(kind) => format!("{} {name} changed", kind.noun()),
        FactType::CallDetected => format!("{name} now calls `{called}`"),
        FactType::CallRemoved => format!("{name} no longer calls `{called}`"),
        FactType::ChangedImports => "the imports changed".to_owned(),
        FactType::ChangedModule => return format!("code outside symbols changed in {path}"),
        FactType::FileCreated => return format!("{path} was created"),
        FactType::FileDeleted => return format!("{path} was deleted"),
    };
    format!("{what} ({})", Position::from(finding))
}

/// `a`, `a and b`, `a, b and c`, or the first few and how many more.
pub fn list(items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items.len().saturating_sub(LISTED);
    let mut shown: Vec<_> = items.take(LISTED).collect();
    shown.extend((more > 0).then(|| format!("{more} more")));
    match shown.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => shown.concat(),
    }
}

/// The finding whose name is most like one that is not there, if any is alike.
pub fn nearest<'a>(
    name: &str,
    findings: impl Iterator<Item = &'a Finding>,
    is_meant: impl Fn(FactType) -> bool,
) -> Option<&'a Finding> {
    let meant = findings.take(SEARCHED).filter(|finding| is_meant(finding.fact.change_type));
    let rated = meant.take(COMPARED).filter_map(|finding| {
        let other = finding.fact.symbol_name.as_ref()?;
        Some((strsim::jaro_winkler(other, name), finding))
    });
    let alike = rated.filter(|(likeness, _)| *likeness >= ALIKE);
    alike.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, finding)| finding)
}
