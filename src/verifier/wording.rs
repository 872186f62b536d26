//! The phrases that reasons share.

use super::Position;
use crate::detector::{FactType, Finding};
use crate::scanner::Symbol;

/// How many names a reason lists.
const LISTED: usize = 8;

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
