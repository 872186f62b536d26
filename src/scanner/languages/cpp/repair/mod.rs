//! Shows the parser only the skeleton of C++, since no grammar knows what a macro stands for.
//!
//! ```text
//! template <class T> API const Box<T>& Shelf<T>::top(int n = {}) const NOEXCEPT { return f(n); }
//! $$$$$$$$                             $$$$$   ::$$$(          )                { return f(n); }
//! ```
//!
//! Hidden text still counts, token by token. Only what reads as valid code is hidden: the rest is
//! left for the parser to reject.

mod code;
mod conditionals;
mod declarations;
mod declarators;
mod expressions;
mod functions;
mod heads;
mod macros;
mod operands;
mod paths;
mod statements;

use std::ops::Range;

use self::code::Code;
use crate::scanner::layout::source::{Mend, Source};

/// What the parser sees for each byte of a name that the repair has read.
pub const NAME_FILLER: u8 = b'$';

pub fn repair(source: &Source) -> Vec<Mend> {
    let tokens = &source.tokens;
    let hidden = conditionals::hidden_tokens(source);
    let starts = std::iter::once(0).chain(hidden.iter().map(|range| range.end));
    let ends = hidden.iter().map(|range| range.start).chain([tokens.len()]);
    let visible = starts.zip(ends).flat_map(|(start, end)| &tokens[start..end]);
    let code = Code::new(&source.text, visible.copied());
    let mut mender = Mender {
        code: &code,
        mends: Vec::new(),
        bodies: vec![(0..code.end(), RepairScope::Namespace)],
    };
    while let Some((body, scope)) = mender.bodies.pop() {
        let mut at = body.start;
        while at < body.end {
            at = mender.statement(at, scope);
        }
    }
    let bytes = |range: &Range<usize>| tokens[range.start].start()..tokens[range.end - 1].end();
    mender.mends.extend(hidden.iter().map(bytes).map(Mend::HideStatement));
    mender.mends
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum RepairScope<'s> {
    Namespace,
    /// With its name.
    Class(&'s [u8]),
    Function,
}

/// Works in indices of [`Code`]. A method that reads something returns the index after it.
struct Mender<'s> {
    code: &'s Code<'s>,
    mends: Vec<Mend>,
    /// Those still to read. They wait here, so that deep input costs no stack.
    bodies: Vec<(Range<usize>, RepairScope<'s>)>,
}

impl<'s> Mender<'s> {
    /// Takes back all that `read` did if it finds nothing.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (mends, bodies) = (self.mends.len(), self.bodies.len());
        let found = read(self);
        if found.is_none() {
            self.mends.truncate(mends);
            self.bodies.truncate(bodies);
        }
        found
    }

    fn body(&mut self, brace: usize, scope: RepairScope<'s>) -> usize {
        self.bodies.push((self.code.inside(brace), scope));
        self.code.after(brace)
    }

    /// Hides words that describe a definition, which neither call nor define anything.
    fn hide(&mut self, pieces: Range<usize>) -> usize {
        if !pieces.is_empty() {
            self.mends.push(Mend::Hide(self.code.bytes(pieces.clone())));
        }
        pieces.end
    }

    /// Hides `pieces`, but for some in their middle.
    fn hide_around(&mut self, pieces: Range<usize>, shown: Range<usize>) -> usize {
        self.hide(pieces.start..shown.start);
        self.hide(shown.end..pieces.end)
    }

    /// Hides code that may call or define anything.
    fn hide_code(&mut self, pieces: Range<usize>) -> usize {
        if !pieces.is_empty() {
            self.mends.push(Mend::HideStatement(self.code.bytes(pieces.clone())));
        }
        pieces.end
    }

    /// Hides a list of sizes or captures, which is code only where it calls something.
    fn hide_list(&mut self, pieces: Range<usize>) -> usize {
        if pieces.clone().any(|at| self.code.text(at) == b"(") {
            self.hide_code(pieces)
        } else {
            self.hide(pieces)
        }
    }

    /// Makes one plain name of some pieces, whatever they are.
    fn show_as_name(&mut self, pieces: Range<usize>) -> usize {
        self.mends.push(Mend::Fill(self.code.bytes(pieces.clone()), NAME_FILLER));
        pieces.end
    }

    /// Lets the first word of a type stand in for it.
    fn show_first_word(&mut self, pieces: Range<usize>) -> Option<usize> {
        let word = pieces.clone().find(|&at| self.code.is_word(at))?;
        self.show_as_name(word..word + 1);
        Some(self.hide_around(pieces, word..word + 1))
    }

    /// Shows `text` in place of a piece that is at least as long.
    fn show_as(&mut self, at: usize, text: &[u8]) {
        let bytes = self.code.bytes(at..at + 1);
        let padded = text.iter().chain(std::iter::repeat(&b' '));
        self.mends.extend(bytes.zip(padded).map(|(at, &byte)| Mend::Replace(at, byte)));
    }
}
