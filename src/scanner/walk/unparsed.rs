//! Text that no node shows: what a repair hid, a macro's body, a grammar's hidden tokens.
//! It counts token by token, so that no edit is missed.

use std::ops::Range;

use super::Walker;
use crate::scanner::language::{Language, Name};
use crate::scanner::layout::lexer::{self, Kind, Token};
use crate::scanner::layout::units::Ending;
use crate::scanner::outline::MentionForm;
use crate::scanner::site::spell;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unparsed {
    /// Types, parameters and modifiers. Only a default value or an annotation calls anything.
    Header,
    /// It may call or define anything.
    Code,
}

impl Walker<'_> {
    /// Accounts for the text from the last token up to `end`.
    pub(super) fn unparsed(&mut self, end: usize, kind: Unparsed) {
        let gap = self.consumed..end;
        self.consumed = self.consumed.max(end);
        if self
            .source
            .text
            .get(gap.clone())
            .is_some_and(|gap| !gap.iter().all(u8::is_ascii_whitespace))
        {
            self.count_tokens(&self.tokens_in(gap), kind);
        }
    }

    /// With each preprocessor line taken apart.
    fn tokens_in(&self, range: Range<usize>) -> Vec<Token> {
        let lex = |range| lexer::lex(self.language.lexicon, &self.source.text, range);
        let mut tokens = Vec::new();
        for token in lex(range) {
            if let [b'#', _, ..] = self.source.text[token.range()] {
                tokens.push(token.first_byte());
                tokens.extend(lex(token.start() + 1..token.end()));
            } else {
                tokens.push(token);
            }
        }
        tokens
    }

    fn count_tokens(&mut self, tokens: &[Token], kind: Unparsed) {
        let text = &*self.source.text;
        let words: Vec<&[u8]> = tokens.iter().map(|token| &text[token.range()]).collect();
        let mut may_call = kind == Unparsed::Code;
        let form = if may_call || self.frame.context.in_macro {
            MentionForm::InMacro
        } else {
            MentionForm::Used
        };
        for (index, token) in tokens.iter().enumerate() {
            let (bytes, start) = (words[index], token.start());
            match (token.kind, bytes) {
                (Kind::End, _) => {}
                (Kind::Open | Kind::Close | Kind::Mark, _) if self.source.is_dropped(start) => {}
                (_, b";") if self.language.ending == Ending::SemicolonOrLineEnd => {}
                (Kind::Text, [b'"', content @ .., b'"']) => self.join_text(content, start),
                (Kind::Text, _) => {
                    self.emit(bytes, start);
                    self.note_text(bytes, start);
                }
                (_, [b'0'..=b'9', ..]) => self.emit(&bytes.to_ascii_lowercase(), start),
                (Kind::Word, _) if !self.builder.is_own_name(start) => {
                    self.emit(bytes, start);
                    self.note(bytes, form, start);
                    let previous = index.checked_sub(1).filter(|&at| tokens[at].kind == Kind::Word);
                    if may_call
                        && is_called(self.language, previous.map(|at| words[at]), &words[index..])
                    {
                        let (text, range) = (spell(bytes), token.range());
                        self.call(Name { text, range });
                    }
                }
                // `a - -b` is not `a--b`.
                (_, b"+" | b"-") if text[token.end()] == bytes[0] => {
                    self.emit(&text[start..=token.end()], start);
                }
                _ => {
                    may_call |= matches!(bytes, b"=" | b"@");
                    self.emit(bytes, start);
                }
            }
        }
    }
}

/// Whether `words` start with a called name. A name in capitals before it is a macro, no type.
fn is_called(language: &Language, word_before: Option<&[u8]>, words: &[&[u8]]) -> bool {
    let is_in = |list: &str, word: &[u8]| list.split(' ').any(|listed| listed.as_bytes() == word);
    let is_type = |word: &[u8]| {
        word.iter().any(u8::is_ascii_lowercase) && !is_in(language.words_before_calls, word)
    };
    let opens_arguments = match after_generics(&words[1..]) {
        // A pointer to a function: `Result (*name)(int)`.
        [b"(", b"*", _, b")", b"(", ..] | [b"(", b"*", b")", ..] => false,
        rest => rest.first().is_some_and(|next| next == b"("),
    };
    opens_arguments
        && !is_in(language.uncalled_words, words[0])
        && !is_in(language.words_before_calls, words[0])
        && !word_before.is_some_and(is_type)
}

fn after_generics<'a, 'w>(words: &'a [&'w [u8]]) -> &'a [&'w [u8]] {
    let opens_generics = words.first().is_some_and(|first| first == b"<");
    let last = opens_generics.then(|| lexer::matching_angle(words.iter().copied()));
    &words[last.flatten().map_or(0, |last| last + 1)..]
}
