//! What a skipped unit may do with a word, as far as its tokens tell.

use super::align::{Words, holds_any, offsets_of};
use crate::scanner::language::Language;
use crate::scanner::layout::lexer::{Kind, words};
use crate::scanner::layout::source::Source;
use crate::scanner::layout::units::{MAX_DEPTH, Splitter, Unit};

pub struct WordUses<'a> {
    language: &'a Language,
    source: &'a Source<'a>,
    splitter: Splitter<'a>,
}

impl<'a> WordUses<'a> {
    pub fn new(language: &'a Language, source: &'a Source<'a>) -> Self {
        let splitter = Splitter::new(source, language.ending, language.classify);
        Self { language, source, splitter }
    }

    /// Whether it holds one of `names` outside its comments, and is no docstring.
    pub fn may_use(&self, unit: &Unit, names: &Words) -> bool {
        let mut offsets = offsets_of(self.text(unit), names);
        !self.is_docstring(unit)
            && offsets.any(|offset| !self.source.is_comment(unit.range.start + offset))
    }

    /// Whether it may define or import one of `names` for the code around it.
    pub fn may_bind(&self, unit: &Unit, names: &Words) -> bool {
        self.may_bind_within(unit, names, MAX_DEPTH)
    }

    fn may_bind_within(&self, unit: &Unit, names: &Words, depth: usize) -> bool {
        let mut header = self.splitter.outermost(unit.header.clone());
        let mut is_named = || header.any(|index| holds_any(self.source.token(index), names));
        if !self.may_use(unit, names) {
            false
        } else if unit.is_container && depth > 0 {
            let members = self.splitter.members(unit);
            is_named() || members.iter().any(|it| self.may_bind_within(it, names, depth - 1))
        } else {
            !self.is_function(unit) || is_named()
        }
    }

    /// Whether it may be an import that has all the words of one of `phrases`.
    pub fn may_import(&self, unit: &Unit, phrases: &[Vec<&[u8]>]) -> bool {
        let has_phrase = || {
            let written = Words::from_iter(words(self.text(unit)));
            phrases.iter().any(|phrase| phrase.iter().all(|word| written.contains(word)))
        };
        !unit.is_container
            && self.source.tokens[unit.tokens.start].kind != Kind::Text
            && !self.has_statements(unit)
            && has_phrase()
    }

    /// Parameters and then a body, as `if (ready) {` has too.
    fn is_function(&self, unit: &Unit) -> bool {
        let first = self.source.token(unit.tokens.start);
        let mut header = self.splitter.outermost(unit.header.clone());
        header.any(|index| self.source.token(index) == b"(")
            && !self.language.uncalled_words.split(' ').any(|word| word.as_bytes() == first)
            && self.has_statements(unit)
    }

    fn has_statements(&self, unit: &Unit) -> bool {
        self.splitter.blocks(unit, false).iter().any(|block| !block.is_list)
    }

    fn is_docstring(&self, unit: &Unit) -> bool {
        let text = unit.tokens.start + usize::from(self.source.token(unit.tokens.start) == b"r");
        self.language.conventions.has_docstrings
            && text + 1 == unit.tokens.end
            && self.source.tokens[text].kind == Kind::Text
    }

    fn text(&self, unit: &Unit) -> &'a [u8] {
        &self.source.text[unit.range.clone()]
    }
}
