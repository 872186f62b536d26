//! Code within markup: the scripts of a component, the cells of a notebook.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::language::Language;
use super::layout::lexer::words;
use super::limits::Unreadable;
use super::outline::{Mention, MentionForm, Outline, TopLevelToken};
use super::walk::Names;

pub type Extractor = fn(&[u8]) -> Result<Extracted, Unreadable>;

/// A file taken apart.
pub struct Extracted {
    pub language: &'static Language,
    /// With each line where the file has it.
    pub code: Vec<u8>,
    /// The rest of the file that counts, without its formatting.
    pub markup: Vec<MarkupToken>,
    /// The first line of each script but the first. Code means something else in each.
    pub later_scripts: Vec<u32>,
    pub cells: Vec<u32>,
}

pub struct MarkupToken {
    pub text: Vec<u8>,
    pub line: u32,
    /// How the names in it are used.
    pub form: MentionForm,
}

impl Extracted {
    /// Adds the markup, as top-level code, to the outline of the code.
    pub fn complete(self, mut outline: Outline, names: &Names) -> Outline {
        let mut module = blake3::Hasher::new();
        module.update(&outline.module.to_le_bytes());
        for MarkupToken { text, line, form } in &self.markup {
            module.update(text).update(&text.len().to_le_bytes());
            let hash = FxBuildHasher.hash_one(text) as u32;
            outline.top_level_tokens.push(TopLevelToken { hash, line: *line });
            let asked = words(text).filter_map(|word| names.get(str::from_utf8(word).ok()?));
            let mention = |name: &String| Mention {
                name: name.clone(),
                form: *form,
                symbol: None,
                line: *line,
            };
            outline.mentions.extend(asked.map(mention));
        }
        if !self.markup.is_empty() {
            let hash = module.finalize();
            outline.module =
                u128::from_le_bytes(*hash.as_bytes().first_chunk().expect("a hash has 32 bytes"));
        }
        let script = |line| self.later_scripts.partition_point(|&first| first <= line) as u128;
        outline.symbols.iter_mut().for_each(|symbol| symbol.place.block ^= script(symbol.line));
        outline.imports.iter_mut().for_each(|import| import.place.block ^= script(import.line));
        Outline { cells: self.cells, ..outline }
    }
}
