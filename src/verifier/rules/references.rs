//! "All callers updated", "no references remain" and "unused".

use crate::detector::warnings::WarningKind;
use crate::detector::{Evidence, Position};
use crate::paths::file_name;
use crate::verifier::reason::Cause;
use crate::verifier::ruling::Ruling;

/// It is never confirmed, since only a use that an import or a package ties to `name` is found.
pub fn none_left(evidence: &Evidence, name: Option<&str>) -> Ruling {
    // `shop/old.py` is imported as `shop.old`.
    let stem = name.map(|name| file_name(name).split('.').next().unwrap_or_default());
    let broken = evidence.warnings.iter().filter(|it| it.kind() == WarningKind::BrokenReference);
    let mut missing = broken.filter_map(|it| Some((it, it.symbol_name.as_ref()?)));
    match missing.find(|(_, missing)| {
        stem.is_none_or(|stem| missing.split(['.', '/', ':']).any(|it| it == stem))
    }) {
        Some((used, name)) => Ruling::contradicted(Cause::StillUsed(name.clone()))
            .at(Position::new(&used.file_path, used.line_number)),
        None => Ruling::unverifiable(Cause::Undecided),
    }
}
