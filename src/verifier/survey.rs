//! Where names occur in one outline, other than as the names of symbols.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::scanner::{Call, Import, Mention, MentionForm, Outline};

#[derive(Default)]
pub(super) struct Survey<'e> {
    by_name: FxHashMap<&'e str, Occurrences<'e>>,
    /// The last name of each import that binds none, as a package line does.
    pub packages: FxHashSet<&'e str>,
    /// The mentions that lie directly in each symbol.
    by_symbol: FxHashMap<usize, Vec<&'e Mention>>,
}

/// The occurrences of one name.
#[derive(Default)]
pub(super) struct Occurrences<'e> {
    /// The lines that mention it, in each form.
    pub mentions: BTreeMap<MentionForm, Vec<u32>>,
    /// Its calls outside all functions.
    pub loose_calls: Vec<&'e Call>,
    pub import: Option<&'e Import>,
    /// An import that gives it another name.
    pub alias: Option<&'e Import>,
    /// The line of a damaged region that holds it.
    pub damage: Option<u32>,
}

impl<'e> Survey<'e> {
    pub fn new(outline: &'e Outline) -> Self {
        let mut survey = Self::default();
        for mention in &outline.mentions {
            let lines = survey.note(&mention.name).mentions.entry(mention.form);
            lines.or_default().push(mention.line);
            if let Some(symbol) = mention.symbol {
                survey.by_symbol.entry(symbol).or_default().push(mention);
            }
        }
        for call in &outline.loose_calls {
            survey.note(&call.name).loose_calls.push(call);
        }
        for import in &outline.imports {
            survey.note(&import.name).import.get_or_insert(import);
            if import.name.is_empty() {
                survey
                    .packages
                    .extend(import.source.rsplit(['.', '\\', ' ']).next());
            } else if import.original != import.name {
                survey.note(&import.original).alias.get_or_insert(import);
            }
        }
        for region in &outline.damage {
            for word in &region.words {
                survey.note(word).damage.get_or_insert(region.line);
            }
        }
        survey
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
            loose_calls: Vec::new(),
            import: None,
            alias: None,
            damage: None,
        };
        self.by_name.get(name).unwrap_or(&NONE)
    }

    pub fn mentions_in(&self, symbol: usize) -> &[&'e Mention] {
        self.by_symbol.get(&symbol).map_or(&[], Vec::as_slice)
    }
}

impl Occurrences<'_> {
    pub fn in_form(&self, form: MentionForm) -> &[u32] {
        self.mentions.get(&form).map_or(&[], Vec::as_slice)
    }
}
