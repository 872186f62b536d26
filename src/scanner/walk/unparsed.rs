//! Text that no node shows: what a repair hid, a macro's body, a grammar's hidden tokens.
//! It counts token by token, so that no edit is missed.

use std::ops::Range;

use super::Walker;
use crate::scanner::language::Name;
use crate::scanner::layout::lexer::{self, Kind};
use crate::scanner::layout::units::Ending;
use crate::scanner::outline::MentionForm;
use crate::scanner::site::spell;

/// Words that a parenthesis follows without a call.
const KEYWORDS: &[&str] = &[
    "alignas",
    "alignof",
    "catch",
    "constexpr",
    "decltype",
    "defined",
    "elif",
    "for",
    "if",
    "noexcept",
    "requires",
    "return",
    "sizeof",
    "switch",
    "void",
    "while",
];

impl Walker<'_> {
    /// Accounts for the text from the last token up to `end`.
    pub(super) fn unparsed(&mut self, end: usize) {
        let gap = self.consumed..end;
        self.consumed = self.consumed.max(end);
        if self
            .source
            .text
            .get(gap.clone())
            .is_some_and(|gap| !gap.iter().all(u8::is_ascii_whitespace))
        {
            self.lex_unparsed(gap);
        }
    }

    fn lex_unparsed(&mut self, range: Range<usize>) {
        let text = &*self.source.text;
        let mut pending = lexer::lex(self.language.lexicon, text, range);
        pending.reverse();
        while let Some(token) = pending.pop() {
            let (bytes, start) = (&text[token.range()], token.start());
            match (token.kind, bytes) {
                (Kind::End, _) => {}
                (_, b";") if self.language.ending == Ending::SemicolonOrLineEnd => {}
                (_, [b'#', _, ..]) => {
                    self.emit(b"#", start);
                    let inside = lexer::lex(self.language.lexicon, text, start + 1..token.end());
                    pending.extend(inside.into_iter().rev());
                }
                (Kind::Text, _) => {
                    self.emit(bytes, start);
                    self.note_text(bytes, start);
                }
                (kind, _) => {
                    self.emit(bytes, start);
                    self.note(bytes, MentionForm::InMacro, start);
                    let opens_arguments = pending
                        .last()
                        .is_some_and(|next| &text[next.range()] == b"(");
                    if kind == Kind::Word
                        && opens_arguments
                        && !KEYWORDS.iter().any(|word| word.as_bytes() == bytes)
                    {
                        self.call(Name {
                            text: spell(bytes),
                            range: token.range(),
                        });
                    }
                }
            }
        }
    }
}
