//! The facts of one file.

use std::collections::BTreeMap;

use super::damage::TouchedDamage;
use super::pairing::{pair_all, pair_renamed};
use super::top_level::{compare_imports, module_change};
use super::{Fact, FactType, Fate, Pair, Selection};
use crate::scanner::{Digest, Outline, Symbol};
use crate::sides::Sides;

/// How two versions of a file, or of a renamed symbol, differ.
#[derive(Clone, Debug, Default)]
pub struct Comparison {
    /// A finding comes before those inside it.
    pub findings: Vec<Finding>,
    /// Every symbol of the two outlines, changed or not.
    pub pairs: Vec<Pair>,
    /// A name that both sides import now comes from elsewhere.
    pub redirects_import: bool,
    /// The change touches a region that the grammar could not read.
    pub touches_damage: bool,
    /// The line of a syntax error that the file did not have before.
    pub syntax_error: Option<u32>,
}

/// A fact, and how it stands to the others of its file.
#[derive(Clone, Debug)]
pub struct Finding {
    pub fact: Fact,
    /// A line to point to: on the side before for what went, else on the side after.
    pub line: u32,
    /// The symbol or caller, as an index into [`Comparison::pairs`].
    pub pair: Option<usize>,
    /// The finding of the nearest symbol or file that holds this one.
    pub inside: Option<usize>,
    /// For a symbol, a hash of all of it, which tells whether it moved unchanged.
    pub digest: Digest,
    pub is_test: bool,
}

impl Finding {
    pub(super) fn about_file(change_type: FactType, path: &str, line: u32) -> Self {
        Self {
            fact: Fact::about_file(change_type, path),
            line,
            pair: None,
            inside: None,
            digest: 0,
            is_test: false,
        }
    }
}

/// Compares two outlines of a file. A side on which the file does not exist has none.
pub fn compare(path: &str, outlines: Sides<Option<&Outline>>) -> Comparison {
    let whole_file = match (outlines.before, outlines.after) {
        (None, Some(_)) => Some(FactType::FileCreated),
        (Some(_), None) => Some(FactType::FileDeleted),
        _ => None,
    };
    let nothing = Outline::default();
    let outlines = outlines.map(|side| side.unwrap_or(&nothing));
    let damage = TouchedDamage::new(outlines);
    let mut pairing = pair_all(outlines);
    damage.mark_lost(&mut pairing.pairs, outlines);

    let mut comparison = Comparison {
        pairs: pairing.pairs,
        touches_damage: damage.line().is_some(),
        syntax_error: damage.gained_error(),
        ..Comparison::default()
    };
    let findings = &mut comparison.findings;
    let mut push = |change_type, line| findings.push(Finding::about_file(change_type, path, line));
    if let Some(change_type) = whole_file {
        push(change_type, 1);
    } else {
        let imports = compare_imports(outlines);
        if let Some(line) = imports.changed_at {
            push(FactType::ChangedImports, line);
        }
        let lost_any = comparison.pairs.iter().any(|pair| pair.fate == Fate::Lost);
        let changed_at = (damage.line().filter(|_| lost_any))
            .or(module_change(outlines))
            .or(pairing.moved_at)
            .or(imports.moved_at);
        if let Some(line) = changed_at {
            push(FactType::ChangedModule, line);
        }
        comparison.redirects_import = imports.redirects_a_name;
    }
    let writer = Writer { path, outlines, damage, renamed: None };
    writer.describe(&mut comparison, whole_file.map(|_| 0));
    comparison
}

/// Compares a renamed symbol with what it became. The facts carry the new name and `path`.
pub fn compare_renamed(path: &str, selections: Sides<&Selection>) -> Comparison {
    let mut comparison = Comparison { pairs: pair_renamed(selections), ..Comparison::default() };
    let writer = Writer {
        path,
        outlines: selections.map(|side| side.outline),
        damage: TouchedDamage::default(),
        renamed: Some(selections.map(|side| side.root.name.as_str())),
    };
    writer.describe(&mut comparison, None);
    comparison
}

/// Turns pairs into findings.
struct Writer<'a> {
    path: &'a str,
    outlines: Sides<&'a Outline>,
    damage: TouchedDamage<'a>,
    renamed: Option<Sides<&'a str>>,
}

impl Writer<'_> {
    fn describe(&self, comparison: &mut Comparison, whole_file: Option<usize>) {
        let Comparison { findings, pairs, .. } = comparison;
        // For each pair, its own finding or else the nearest one around it.
        let mut nearest: Vec<Option<usize>> = Vec::with_capacity(pairs.len());
        for (index, pair) in pairs.iter().enumerate() {
            let inside = pair.holder.map_or(whole_file, |holder| nearest[holder]);
            let Some(finding) = self.symbol_finding(index, pair, inside) else {
                nearest.push(inside);
                continue;
            };
            let own = findings.len();
            let calls = self.call_findings(pair, &finding, own);
            findings.push(finding);
            findings.extend(calls);
            nearest.push(Some(own));
        }
    }

    fn symbol_finding(&self, index: usize, pair: &Pair, inside: Option<usize>) -> Option<Finding> {
        let symbol = pair.symbol(self.outlines);
        let change_type = match pair.fate {
            Fate::Added => FactType::Add(symbol.kind),
            Fate::Removed => FactType::Remove(symbol.kind),
            Fate::Changed => FactType::Changed(symbol.kind),
            Fate::Same | Fate::Lost => return None,
        };
        let shown = |name: &String| match self.renamed {
            Some(names) if name == names.before && pair.symbols.after.is_none() => {
                names.after.to_owned()
            }
            _ => name.clone(),
        };
        let (outline, position) = pair.last_seen(self.outlines);
        Some(Finding {
            fact: Fact {
                symbol_name: Some(shown(&symbol.name)),
                parent_class: symbol.parent_class.as_ref().map(shown),
                line_number: Some(symbol.line),
                ..Fact::about_file(change_type, self.path)
            },
            line: symbol.line,
            pair: Some(index),
            inside,
            digest: outline.whole_digest(position),
            is_test: symbol.is_test,
        })
    }

    fn call_findings(&self, pair: &Pair, caller: &Finding, inside: usize) -> Vec<Finding> {
        let sides = self.outlines.zip(pair.symbols);
        let symbols = sides.map(|(outline, index)| Some(&outline.symbols[index?]));
        let called = symbols.map(|symbol| symbol.map(called_names).unwrap_or_default());
        let mut findings = Vec::new();
        let change_types = Sides::new(FactType::CallRemoved, FactType::CallDetected);
        let others = called.as_ref().zip(symbols).zip(self.damage.words.as_ref());
        let sides = change_types.zip(called.as_ref()).zip(others.swapped());
        for ((change_type, own), ((other, other_symbol), hidden)) in sides {
            for (&name, &line) in own {
                let is_lost = other_symbol.is_some() && hidden.contains(name);
                if other.contains_key(name) || is_lost {
                    continue;
                }
                let fact = Fact {
                    parent_class: caller.fact.parent_class.clone(),
                    caller_name: caller.fact.symbol_name.clone(),
                    called_name: Some(name.to_owned()),
                    ..Fact::about_file(change_type, self.path)
                };
                findings.push(Finding { fact, line, inside: Some(inside), digest: 0, ..*caller });
            }
        }
        findings
    }
}

/// Each name that a function calls, with the line of the first such call.
fn called_names(symbol: &Symbol) -> BTreeMap<&str, u32> {
    let calls = symbol.calls.iter().rev();
    let mut names = BTreeMap::new();
    names.extend(calls.map(|call| (call.name.as_str(), call.line)));
    names
}
