//! What tells whether new variables and lost imports merely came along with a claimed change.

use rustc_hash::FxHashSet;

use super::{FactType, Finding};
use crate::scanner::{Import, Language, Outline, SymbolKind, first_word, lines_naming};
use crate::sides::Sides;

#[derive(Clone, Debug, Default)]
pub struct Incidental {
    /// Each line that names a new variable, in order.
    pub variable_uses: Vec<(u32, String)>,
    /// A module is no longer imported, though it may have been there for its effect alone:
    /// `mod tests;`, `import "./polyfill"`, or an `import plugins` that no code used.
    pub drops_module: bool,
}

impl Incidental {
    pub fn find(
        language: &'static Language,
        bytes: Sides<&[u8]>,
        outlines: Sides<&Outline>,
        findings: &[Finding],
    ) -> Self {
        let has = |change_type| findings.iter().any(|it| it.fact.change_type == change_type);
        let variables = names(findings, |it| it == FactType::Add(SymbolKind::Variable));
        let uses = lines_naming(language, bytes.after, variables).into_iter();
        Self {
            variable_uses: uses.map(|(line, name)| (line, name.to_owned())).collect(),
            drops_module: has(FactType::ChangedImports)
                && drops_module(language, bytes.before, outlines, findings),
        }
    }
}

fn names(findings: &[Finding], is_meant: fn(FactType) -> bool) -> impl Iterator<Item = &str> {
    let meant = findings.iter().filter(move |it| is_meant(it.fact.change_type));
    meant.filter_map(|it| it.fact.symbol_name.as_deref())
}

fn drops_module(
    language: &'static Language,
    before: &[u8],
    outlines: Sides<&Outline>,
    findings: &[Finding],
) -> bool {
    // `import os` has its module as its name.
    let module = |it: &Import| if it.source.is_empty() { &it.original } else { &it.source }.clone();
    let kept = FxHashSet::from_iter(outlines.after.imports.iter().map(module));
    let lost = outlines.before.imports.iter().filter(|it| !kept.contains(&module(it)));
    let (unnamed, named): (Vec<_>, Vec<_>) = lost.partition(|it| it.name.is_empty());
    let import_lines = FxHashSet::from_iter(named.iter().map(|it| it.line));
    let uses = lines_naming(language, before, named.iter().map(|it| &*it.name));
    let uses = uses.into_iter().filter(|(line, _)| !import_lines.contains(line));
    let used = FxHashSet::from_iter(uses.filter_map(|(_, name)| first_word(name)));
    // The entry of an export list goes with what it exported.
    let gone = names(findings, |it| matches!(it, FactType::Remove(_)));
    let gone = FxHashSet::from_iter(gone.chain(named.iter().map(|it| &*it.name)));
    named.iter().any(|it| first_word(&it.name).is_none_or(|name| !used.contains(name)))
        || unnamed.iter().any(|it| !it.source.split([' ', ':']).any(|word| gone.contains(word)))
}
