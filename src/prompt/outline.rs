//! The names that each source file defines, and their cache. No verdict rests on either.

use std::collections::BTreeMap;
use std::path::Path;

use crate::own_folder;
use crate::scanner::{self, Language, Names, Symbol, SymbolKind};
use crate::secrets::holds_secret;

const CACHE_FILE: &str = "cache/outline";
/// Entries of another scanner are misses. The number after it stands for the form of an entry.
const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "/1");

/// The definitions of a file, as in `User User.save() MAX`. `None` if the file holds a secret.
type Definitions = Option<String>;
type OutlineEntries = BTreeMap<String, Definitions>;

/// One file that is replaced whole, so two runs at once leave a sound cache. Its first line is a
/// checksum of the rest.
pub struct Cache(OutlineEntries);

impl Cache {
    /// A cache that is missing or damaged is empty.
    pub fn load(root: &Path) -> Self {
        let read = || {
            let text = std::fs::read_to_string(own_folder::path(root, CACHE_FILE).ok()?).ok()?;
            let (sum, entries) = text.split_once('\n')?;
            (sum == checksum(entries)).then(|| serde_json::from_str(entries).ok())?
        };
        Self(read().unwrap_or_default())
    }

    /// Keeps the entries that are in use, which drops the stale ones.
    pub fn replace(self, root: &Path, in_use: &OutlineEntries) {
        if *in_use == self.0 {
            return;
        }
        let entries = serde_json::to_string(in_use).expect("strings make valid JSON");
        let text = format!("{}\n{entries}", checksum(&entries));
        // A project that cannot be written to still works, only not as fast.
        let _ = own_folder::write(root, CACHE_FILE, text.as_bytes());
    }

    /// The key and the definitions of a file, which is scanned only on a miss.
    pub fn entry(&self, language: &'static Language, text: &str) -> (String, Definitions) {
        let key = format!("{}:{}", language.name, blake3::hash(text.as_bytes()));
        let definitions = self.0.get(&key).cloned();
        (key, definitions.unwrap_or_else(|| (!holds_secret(text)).then(|| define(language, text))))
    }
}

fn checksum(entries: &str) -> String {
    format!("{VERSION} {}", blake3::hash(entries.as_bytes()))
}

fn define(language: &'static Language, text: &str) -> String {
    let symbols =
        scanner::scan(language, text.as_bytes(), &Names::new()).unwrap_or_default().symbols;
    let is_local = |symbol: &Symbol| {
        symbol.container.is_some_and(|outer| symbols[outer].kind == SymbolKind::Function)
    };
    let mut names: Vec<String> =
        symbols.iter().filter(|symbol| !is_local(symbol)).map(spell).collect();
    names.dedup();
    names.join(" ")
}

fn spell(symbol: &Symbol) -> String {
    let parent =
        symbol.parent_class.as_ref().map(|parent| format!("{parent}.")).unwrap_or_default();
    let call = if symbol.kind == SymbolKind::Function { "()" } else { "" };
    format!("{parent}{}{call}", symbol.name)
}

/// The bare names in the definitions of a file.
pub fn names(definitions: &str) -> impl Iterator<Item = &str> {
    definitions.split(' ').filter_map(|name| name.trim_end_matches("()").rsplit('.').next())
}
