//! Patterns, statements and comments in a file's tokens.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use memchr::memmem::Finder;
use rustc_hash::FxHasher;

use crate::scanner::conventions::Conventions;
use crate::scanner::layout::lexer::{Kind, Lexicon, words};
use crate::scanner::layout::source::Source;

/// The most tokens that tell one piece of code from another.
const CONTEXT_TOKENS: usize = 48;

#[derive(Clone, Copy)]
pub struct TokenReader<'a> {
    pub source: &'a Source<'a>,
    /// The bytes that the shortcut did not skip.
    pub parsed: &'a [Range<usize>],
    pub conventions: &'static Conventions,
    pub lexicon: Lexicon,
}

impl TokenReader<'_> {
    /// The offsets at which some text stands in what was parsed.
    pub fn find<'r>(&'r self, text: &'r str) -> impl Iterator<Item = usize> + 'r {
        let finder = Finder::new(text);
        self.parsed.iter().flat_map(move |part| {
            let found = finder.find_iter(&self.source.text[part.clone()]);
            Vec::from_iter(found.map(|offset| part.start + offset))
        })
    }

    pub fn kind(&self, index: usize) -> Kind {
        self.source.tokens.get(index).map_or(Kind::End, |token| token.kind)
    }

    pub fn starts_line(&self, index: usize) -> bool {
        self.source.tokens.get(index).is_none_or(|token| token.line_break().is_some())
    }

    pub fn start(&self, index: usize) -> usize {
        self.source.tokens.get(index).map_or(self.source.text.len(), |token| token.start())
    }

    /// Whether a token that is no literal starts at an offset.
    pub fn is_code(&self, offset: usize) -> bool {
        let index = self.source.token_index(offset);
        self.start(index) == offset && self.kind(index) != Kind::Text
    }

    /// The index after the tokens from `index` on, if they fit a pattern.
    pub fn past(&self, mut index: usize, pattern: &str) -> Option<usize> {
        let mut rest = pattern.as_bytes();
        while !rest.is_empty() {
            rest = match (rest, self.kind(index)) {
                (_, Kind::End) => return None,
                ([b'$', rest @ ..], Kind::Word) => rest,
                _ => rest.strip_prefix(self.source.token(index))?,
            };
            index += 1;
        }
        Some(index)
    }

    /// The first token of `body` that is in no idle statement and no docstring.
    pub fn past_idle(&self, body: Range<usize>) -> usize {
        let ends_statement = |&next: &usize| {
            next >= body.end || self.starts_line(next) || self.source.token(next) == b";"
        };
        let mut index = body.start;
        while index < body.end {
            let idle = self.conventions.idle.iter().filter_map(|idle| self.past(index, idle));
            let docstring = (self.conventions.has_docstrings && self.kind(index) == Kind::Text)
                .then_some(index + 1);
            match idle.chain(docstring).find(ends_statement) {
                Some(next) => index = next,
                None if self.source.token(index) == b";" => index += 1,
                None => break,
            }
        }
        index.min(body.end)
    }

    /// The bytes of the line that holds an offset, without its end.
    pub fn line_around(&self, offset: usize) -> Range<usize> {
        let text = &self.source.text;
        let end = memchr::memchr(b'\n', &text[offset..]).map_or(text.len(), |at| offset + at);
        offset - self.source.point(offset).column..end
    }

    /// What stands before the token at `index`: space and comments.
    pub fn gap_before(&self, index: usize) -> &[u8] {
        let start = index.checked_sub(1).map_or(0, |before| self.source.tokens[before].end());
        &self.source.text[start..self.start(index)]
    }

    /// The lines of comments among some tokens, with those that trail the last: on its line, or
    /// indented deeper than the first.
    pub fn comments_in(&self, tokens: Range<usize>) -> impl Iterator<Item = &[u8]> {
        let lines = |index| self.gap_before(index).split(|&byte| byte == b'\n');
        let first_line = self.line_around(self.start(tokens.start));
        let depth = indentation(&self.source.text[first_line]);
        let trailing = lines(tokens.end).enumerate();
        let trailing = trailing.take_while(move |(at, line)| *at == 0 || indentation(line) > depth);
        let all = (tokens.start + 1..tokens.end).flat_map(lines).chain(trailing.map(|it| it.1));
        all.filter(|line| !line.trim_ascii().is_empty())
    }

    pub fn hash(&self, tokens: impl Iterator<Item = usize>) -> u64 {
        let mut hasher = FxHasher::default();
        let words = tokens.take(CONTEXT_TOKENS).filter(|&index| self.kind(index) == Kind::Word);
        words.for_each(|index| self.source.token(index).hash(&mut hasher));
        hasher.finish()
    }
}

fn indentation(line: &[u8]) -> usize {
    line.len() - line.trim_ascii_start().len()
}

/// Whether a comment says that work is left. A sentence about a todo list does not.
pub fn is_todo(comment: &[u8]) -> bool {
    let first = words(comment).next().unwrap_or_default();
    first.eq_ignore_ascii_case(b"todo")
        || first.eq_ignore_ascii_case(b"fixme")
        || words(comment).any(|word| matches!(word, b"TODO" | b"FIXME" | b"XXX" | b"TBD"))
        || says_unimplemented(comment)
}

/// `NotImplementedError`, `"not yet implemented"`, `unimplemented`.
pub fn says_unimplemented(text: &[u8]) -> bool {
    let letters = text.iter().filter(|byte| byte.is_ascii_alphabetic());
    let letters: String = letters.map(|byte| char::from(byte.to_ascii_lowercase())).collect();
    [
        "notimplemented",
        "notyetimplemented",
        "unimplemented",
        "tobeimplemented",
        "implementme",
        "implementlater",
        "notsupportedyet",
    ]
    .iter()
    .any(|phrase| letters.contains(phrase))
}
