//! One side of one file, made ready for the parser.

use std::borrow::Cow;
use std::ops::Range;

use tree_sitter::Point;

use super::lexer::{self, Kind, Lexicon, Token};
use crate::scanner::limits::{MAX_FILE_BYTES, MAX_NESTING, MAX_TOKENS, Unreadable};
use crate::text::without_bom;

/// Git looks this far for a zero byte to call a file binary.
const BINARY_PROBE: usize = 8000;

/// A form feed, which is white space to every grammar.
const DROPPED: u8 = 0x0c;

/// Finds the valid code that a grammar gets wrong, and says what to show the parser instead.
pub type Repair = fn(&Source) -> Vec<Mend>;

/// A change to what the parser sees. Names and digests still come from the real text.
#[derive(Clone, Debug)]
pub enum Mend {
    /// Hides whole tokens, which count for the definition that holds the token after them.
    Hide(Range<usize>),
    /// Hides whole tokens, which count as a statement of their own.
    HideStatement(Range<usize>),
    /// Hides a bracket or mark that is only formatting, so that it counts for nothing.
    Drop(usize),
    Replace(usize, u8),
    /// Replaces each byte, line ends too.
    Fill(Range<usize>, u8),
    /// Makes a syntax error of a token that the grammar accepts and the language does not.
    Reject(usize),
    /// Gives the token at an index another kind, so that `do` and `end` pair up as brackets.
    Recast(usize, Kind),
}

pub struct Source<'b> {
    /// Without a byte order mark, with `\n` for each line end, and ending in one.
    pub text: Cow<'b, [u8]>,
    /// Those that the parser sees.
    pub tokens: Vec<Token>,
    /// For each bracket, the index of the other one. Empty if they do not all pair up.
    partners: Vec<u32>,
    mended: Option<Vec<u8>>,
    pub hidden_statements: Vec<Range<usize>>,
    /// Where the tokens start that a repair rejected, in order.
    pub rejected: Vec<usize>,
    pub line_starts: Vec<u32>,
}

impl<'b> Source<'b> {
    pub fn new(
        bytes: &'b [u8],
        lexicon: Lexicon,
        repair: Option<Repair>,
    ) -> Result<Self, Unreadable> {
        let text = plain_text(bytes)?;
        let line_ends = memchr::memchr_iter(b'\n', &text).map(|at| at as u32 + 1);
        let mut source = Self {
            tokens: lexer::lex(lexicon, &text, 0..text.len()),
            partners: Vec::new(),
            mended: as_utf8(&text),
            hidden_statements: Vec::new(),
            rejected: Vec::new(),
            line_starts: std::iter::once(0).chain(line_ends).collect(),
            text,
        };
        if source.tokens.len() > MAX_TOKENS {
            return Err(Unreadable::TooManyTokens);
        }
        source.pair_brackets()?;
        source.repaired(repair)
    }

    pub fn repaired(mut self, repair: Option<Repair>) -> Result<Self, Unreadable> {
        let mends = repair.map_or_else(Vec::new, |repair| repair(&self));
        let recasts = mends.iter().any(|mend| matches!(mend, Mend::Recast(..)));
        let tokens = self.tokens.len();
        if !mends.is_empty() {
            self.apply(mends);
        }
        if recasts || self.tokens.len() < tokens {
            self.pair_brackets()?;
        }
        Ok(self)
    }

    /// The text to parse, with every byte where it is in the real one.
    pub fn parser_text(&self) -> &[u8] {
        self.mended.as_deref().unwrap_or(&self.text)
    }

    /// The text of the token at `index`, or nothing past either end.
    pub fn token(&self, index: usize) -> &[u8] {
        self.tokens.get(index).map_or(&[], |token| &self.text[token.range()])
    }

    pub fn token_before(&self, index: usize) -> &[u8] {
        self.token(index.wrapping_sub(1))
    }

    /// Whether no space stands between the token at `index` and the one before.
    pub fn touches_previous(&self, index: usize) -> bool {
        index > 0 && self.tokens[index - 1].end() == self.tokens[index].start()
    }

    /// The bytes of the tokens in a range of indices.
    pub fn span(&self, tokens: Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].start()..self.tokens[tokens.end - 1].end()
    }

    pub fn is_dropped(&self, offset: usize) -> bool {
        self.parser_text()[offset] == DROPPED
    }

    /// Whether a byte that is no space lies in a comment. What a repair hid has no token either.
    pub fn is_comment(&self, offset: usize) -> bool {
        self.tokens.get(self.token_index(offset)).is_some_and(|token| token.start() > offset)
            && self.parser_text()[offset] == self.text[offset]
    }

    /// The index of the first token that ends after `offset`.
    pub fn token_index(&self, offset: usize) -> usize {
        self.tokens.partition_point(|token| token.end() <= offset)
    }

    /// Whether the tokens from `index` on are these.
    pub fn reads(&self, index: usize, tokens: &[&str]) -> bool {
        (index..).zip(tokens).all(|(index, token)| self.token(index) == token.as_bytes())
    }

    /// Hides the tokens in a range of indices.
    pub fn hide(&self, tokens: Range<usize>) -> Mend {
        Mend::Hide(self.span(tokens))
    }

    /// The index of the `>` that closes the `<` at `index`, if one comes soon enough.
    pub fn closing_angle(&self, index: usize) -> Option<usize> {
        let is_inside = |&at: &usize| !matches!(self.token(at), b"" | b")" | b"]" | b"}");
        let ends_arrow =
            |at: usize| self.token(at) == b">" && matches!(self.token(at - 1), b"=" | b"-");
        let ahead = || self.outermost(index).take_while(is_inside).filter(|&at| !ends_arrow(at));
        ahead().nth(lexer::matching_angle(ahead().map(|at| self.token(at)))?)
    }

    /// The indices of the tokens that are spelled so. A search of the bytes is faster than a look at each.
    pub fn find_word<'s>(&'s self, word: &'s str) -> impl Iterator<Item = usize> + 's {
        let indices =
            memchr::memmem::find_iter(&self.text, word).map(|at| (at, self.token_index(at)));
        let is_whole = |&(at, index): &(usize, usize)| {
            self.tokens.get(index).is_some_and(|token| token.range() == (at..at + word.len()))
        };
        indices.filter(is_whole).map(|(_, index)| index)
    }

    /// The indices from `first` on, without what stands in brackets and the brackets that close.
    pub fn outermost(&self, first: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(first), |&index| Some(self.partner(index).max(index) + 1))
    }

    pub fn is_balanced(&self) -> bool {
        !self.partners.is_empty()
    }

    /// The other bracket of the one at `index`. Any other token is its own partner.
    pub fn partner(&self, index: usize) -> usize {
        self.partners.get(index).map_or(index, |&partner| partner as usize)
    }

    pub fn point(&self, offset: usize) -> Point {
        let row = self.line_starts.partition_point(|&start| start as usize <= offset) - 1;
        Point::new(row, offset - self.line_starts[row] as usize)
    }

    /// How many spaces and tabs stand right before `offset`.
    pub fn indentation(&self, offset: usize) -> usize {
        let before = self.text[..offset].iter().rev();
        before.take_while(|byte| matches!(byte, b' ' | b'\t')).count()
    }

    /// Where the first line after `code` starts that is indented no further than `code` is.
    pub fn indented_end(&self, code: Range<usize>) -> usize {
        let column = self.indentation(code.start);
        let tokens = self.outermost(self.token_index(code.end)).map_while(|it| self.tokens.get(it));
        let mut outside =
            tokens.filter(|it| it.line_break().is_some() && self.indentation(it.start()) <= column);
        outside.next().and_then(|token| token.line_break()).unwrap_or(self.text.len())
    }

    pub fn line(&self, offset: usize) -> u32 {
        self.point(offset).row as u32 + 1
    }

    fn pair_brackets(&mut self) -> Result<(), Unreadable> {
        let mut partners: Vec<u32> = (0..self.tokens.len() as u32).collect();
        let mut open = Vec::new();
        let mut all_pair = true;
        let first_byte = |index: usize| self.text[self.tokens[index].start()];
        for (index, token) in self.tokens.iter().enumerate() {
            match token.kind {
                Kind::Open if open.len() == MAX_NESTING => return Err(Unreadable::TooDeep),
                Kind::Open => open.push(index),
                Kind::Close => match open.pop() {
                    Some(opener) if pairs(first_byte(opener), first_byte(index)) => {
                        partners.swap(opener, index);
                    }
                    _ => all_pair = false,
                },
                _ => {}
            }
        }
        self.partners = if all_pair && open.is_empty() { partners } else { Vec::new() };
        Ok(())
    }

    fn apply(&mut self, mends: Vec<Mend>) {
        let mended = self.mended.get_or_insert_with(|| self.text.to_vec());
        for mend in mends {
            let hidden = match mend {
                Mend::Replace(at, byte) => {
                    mended[at] = byte;
                    continue;
                }
                Mend::Drop(at) => {
                    mended[at] = DROPPED;
                    continue;
                }
                Mend::Fill(range, byte) => {
                    mended[range].fill(byte);
                    continue;
                }
                Mend::Reject(at) => {
                    self.rejected.push(at);
                    continue;
                }
                Mend::Recast(index, kind) => {
                    self.tokens[index].kind = kind;
                    continue;
                }
                Mend::Hide(range) => range,
                Mend::HideStatement(range) => {
                    self.hidden_statements.push(range.clone());
                    range
                }
            };
            mended[hidden].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        }
        self.hidden_statements.sort_by_key(|range| range.start);
        lexer::drop_tokens(&mut self.tokens, |token| {
            matches!(mended.get(token.start()), Some(&(b' ' | DROPPED)))
        });
    }
}

fn pairs(opener: u8, closer: u8) -> bool {
    matches!([opener, closer], [b'(', b')'] | [b'[', b']'] | [b'{', b'}'] | [b'#', b'#'])
        || opener.is_ascii_alphabetic() && closer.is_ascii_alphabetic()
}

/// A file as [`Source::text`] has it.
pub fn plain_text(bytes: &[u8]) -> Result<Cow<'_, [u8]>, Unreadable> {
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(Unreadable::TooLarge);
    }
    let text = with_plain_line_ends(without_bom(bytes));
    if memchr::memchr(0, &text[..text.len().min(BINARY_PROBE)]).is_some() {
        return Err(Unreadable::Binary);
    }
    Ok(text)
}

fn with_plain_line_ends(mut text: Cow<'_, [u8]>) -> Cow<'_, [u8]> {
    if memchr::memchr(b'\r', &text).is_some() {
        let mut lines = text.split(|&byte| byte == b'\r');
        let mut plain = lines.next().unwrap_or_default().to_vec();
        for line in lines {
            plain.push(b'\n');
            plain.extend(line.strip_prefix(b"\n").unwrap_or(line));
        }
        text = Cow::Owned(plain);
    }
    if !text.ends_with(b"\n") {
        text.to_mut().push(b'\n');
    }
    text
}

/// Grammars reject bytes that are not UTF-8, so the parser sees a letter for each.
fn as_utf8(text: &[u8]) -> Option<Vec<u8>> {
    std::str::from_utf8(text).err()?;
    let chunks = text.utf8_chunks();
    Some(
        chunks
            .flat_map(|chunk| chunk.valid().bytes().chain(chunk.invalid().iter().map(|_| b'z')))
            .collect(),
    )
}
