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
    /// The text of the cells that are no code.
    pub prose: Vec<u8>,
    /// How many lines `code` has.
    pub lines: u32,
}

pub struct MarkupToken {
    pub text: Vec<u8>,
    pub line: u32,
    /// How the names in it are used.
    pub form: MentionForm,
}

impl Extracted {
    pub fn new(language: &'static Language) -> Self {
        Self {
            language,
            code: Vec::new(),
            markup: Vec::new(),
            later_scripts: Vec::new(),
            cells: Vec::new(),
            prose: Vec::new(),
            lines: 0,
        }
    }

    /// Adds code that starts at `line`, or at the first free one after it, which it returns.
    pub fn append(&mut self, line: u32, code: &[u8]) -> u32 {
        let first = line.max(self.lines + 1);
        let end = self.code.len();
        self.code.resize(end + (first - 1 - self.lines) as usize, b'\n');
        self.code.extend(code);
        if code.last().is_some_and(|&last| last != b'\n') {
            self.code.push(b'\n');
        }
        self.lines += count_lines(&self.code[end..]);
        first
    }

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

/// Gives the lines of offsets that only grow.
pub struct LineCounter<'t> {
    text: &'t [u8],
    offset: usize,
    line: u32,
}

impl<'t> LineCounter<'t> {
    pub fn new(text: &'t [u8]) -> Self {
        Self { text, offset: 0, line: 1 }
    }

    pub fn line(&mut self, offset: usize) -> u32 {
        self.line += count_lines(&self.text[self.offset..offset]);
        self.offset = offset;
        self.line
    }
}

fn count_lines(text: &[u8]) -> u32 {
    memchr::memchr_iter(b'\n', text).count() as u32
}
