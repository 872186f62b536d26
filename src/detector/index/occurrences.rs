//! Where names occur in one outline, other than as the names of symbols.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::items::OutlineSymbol;
use crate::scanner::{Call, Import, Mention, MentionForm, Outline, SymbolKind};

#[derive(Default)]
pub struct FileOccurrences<'e> {
    by_name: FxHashMap<&'e str, Occurrences<'e>>,
    /// The last name of each import that binds none, as a package line does.
    pub packages: FxHashSet<&'e str>,
    /// The mentions that lie directly in each symbol, or in none.
    by_symbol: FxHashMap<Option<usize>, Vec<&'e Mention>>,
}

/// The occurrences of one name.
#[derive(Default)]
pub struct Occurrences<'e> {
    /// The lines that mention it, in each form.
    pub mentions: BTreeMap<MentionForm, Vec<u32>>,
    /// The types that have a field or variant of this name. `None` is one that is not known.
    pub owners: BTreeSet<Option<&'e str>>,
    /// The symbols in which an expression has it. `None` is top-level code.
    pub users: BTreeSet<Option<usize>>,
    /// Its calls outside all functions.
    pub top_level_calls: Vec<&'e Call>,
    pub import: Option<&'e Import>,
    /// An import that gives it another name.
    pub alias: Option<&'e Import>,
    /// The line of a damaged region that holds it.
    pub damage: Option<u32>,
}

impl<'e> FileOccurrences<'e> {
    pub fn new(outline: &'e Outline) -> Self {
        let mut occurrences = Self::default();
        occurrences.note_mentions(outline);
        for call in &outline.top_level_calls {
            occurrences.note(&call.name).top_level_calls.push(call);
        }
        for import in &outline.imports {
            occurrences.note(&import.name).import.get_or_insert(import);
            if import.name.is_empty() {
                occurrences.packages.extend(import.source.rsplit(['.', '\\', ' ']).next());
            } else if import.original != import.name {
                occurrences.note(&import.original).alias.get_or_insert(import);
            }
        }
        for region in &outline.damage {
            for word in &region.words {
                occurrences.note(word).damage.get_or_insert(region.line);
            }
        }
        occurrences
    }

    fn note_mentions(&mut self, outline: &'e Outline) {
        let calls = LazyCell::new(|| {
            let calls = outline.symbols.iter().flat_map(|symbol| &symbol.calls);
            FxHashSet::from_iter(calls.map(|call| (&call.name, call.line)))
        });
        for mention @ Mention { name, symbol, line, .. } in &outline.mentions {
            let around = symbol.map(|index| &outline.symbols[index]);
            let is_local = around.is_some_and(|it| it.kind == SymbolKind::Function);
            let form = match mention.form {
                // Java declares the field `int n;` and the local `int n;` alike.
                MentionForm::Member if is_local => MentionForm::Assigned,
                // `assert!(valid(x))` defines nothing.
                MentionForm::InMacro if is_local && calls.contains(&(name, *line)) => {
                    MentionForm::Used
                }
                form => form,
            };
            let owner = around.filter(|it| it.kind.is_type()).map(|it| it.name.as_str());
            let occurrences = self.note(name);
            occurrences.mentions.entry(form).or_default().push(*line);
            if form == MentionForm::Member {
                occurrences.owners.insert(owner);
            }
            if form == MentionForm::Member || owner.is_none() {
                occurrences.users.insert(*symbol);
            }
            self.by_symbol.entry(*symbol).or_default().push(mention);
        }
    }

    fn note(&mut self, name: &'e str) -> &mut Occurrences<'e> {
        self.by_name.entry(name).or_default()
    }

    pub fn has(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    pub fn of(&self, name: &str) -> &Occurrences<'e> {
        static NONE: Occurrences = Occurrences {
            mentions: BTreeMap::new(),
            owners: BTreeSet::new(),
            users: BTreeSet::new(),
            top_level_calls: Vec::new(),
            import: None,
            alias: None,
            damage: None,
        };
        self.by_name.get(name).unwrap_or(&NONE)
    }

    /// The mentions in a symbol and in the decorators above it.
    pub fn mentions_in(&self, definition: OutlineSymbol) -> impl Iterator<Item = &'e Mention> {
        let directly_in = |symbol| self.by_symbol.get(&symbol).map_or(&[][..], Vec::as_slice);
        let symbol = definition.symbol();
        let around = directly_in(symbol.container);
        let above = &around[..around.partition_point(|it| it.line < symbol.line)];
        let decorators = above.iter().rev().take_while(|it| symbol.lines.contains(&it.line));
        directly_in(Some(definition.index)).iter().chain(decorators).copied()
    }
}

impl Occurrences<'_> {
    pub fn in_form(&self, form: MentionForm) -> &[u32] {
        self.mentions.get(&form).map_or(&[], Vec::as_slice)
    }
}
