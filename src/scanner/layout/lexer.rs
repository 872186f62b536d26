//! Splits source into words, literals, brackets and punctuation, and drops comments.

use std::ops::Range;

use memchr::memmem;

/// Recognises a language's comments and literals. It is asked at the start of the file, and at
/// each byte that can start one.
pub type Lexicon = for<'s> fn(&LexCursor<'s>) -> Option<Lexeme<'s>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A name, keyword or number.
    Word,
    /// A literal, or the part of one between interpolations.
    Text,
    Open,
    Close,
    /// One byte of any other kind.
    Mark,
    /// A line or tag that stands outside the language's statements, such as `#include`.
    Directive,
    /// Follows the last token.
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    start: u32,
    end: u32,
    /// Just past the first line break since the token before, or 0 if there is none. Three bytes hold
    /// any offset of a source file, and clearing memory is a tenth of a small run.
    line_break: [u8; 3],
}

const NO_BREAK: [u8; 3] = [0; 3];

impl Token {
    pub fn start(self) -> usize {
        self.start as usize
    }

    pub fn end(self) -> usize {
        self.end as usize
    }

    pub fn range(self) -> Range<usize> {
        self.start()..self.end()
    }

    pub fn first_byte(self) -> Self {
        Self { kind: Kind::Mark, end: self.start + 1, ..self }
    }

    /// Where the line of the token before ends, if this token starts another.
    pub fn line_break(self) -> Option<usize> {
        let [low, middle, high] = self.line_break;
        Some(u32::from_le_bytes([low, middle, high, 0]) as usize).filter(|&offset| offset > 0)
    }
}

/// A place where a comment or literal may start.
pub struct LexCursor<'s> {
    pub text: &'s [u8],
    pub at: usize,
    pub previous: Option<Token>,
}

/// What a [`Lexicon`] found. Offsets count from the start of the text.
pub enum Lexeme<'s> {
    /// A comment or line continuation, up to this offset.
    Blank(usize),
    Token(Kind, usize),
    /// A literal whose content starts at this offset.
    Quoted(usize, Quote<'s>),
    /// A mark such as `<<END`, up to this offset, whose text follows the line.
    Heredoc(usize, Heredoc<'s>),
}

/// How a heredoc ends.
pub struct Heredoc<'s> {
    pub label: &'s [u8],
    pub may_indent: bool,
}

/// How a literal ends.
#[derive(Clone, Copy)]
pub struct Quote<'s> {
    pub close: &'s [u8],
    pub has_escapes: bool,
    pub spans_lines: bool,
    /// Whether a closing or interpolating mark stands for itself when doubled, as in `"a""b{{"`.
    pub has_doubles: bool,
    /// What starts code, such as `${`. Each ends in a brace or parenthesis.
    pub interpolations: &'static [&'static [u8]],
}

impl<'s> Quote<'s> {
    pub fn one_line(close: &'s [u8]) -> Self {
        Self {
            close,
            has_escapes: true,
            spans_lines: false,
            has_doubles: false,
            interpolations: &[],
        }
    }

    pub fn multiline(close: &'s [u8]) -> Self {
        Self { spans_lines: true, ..Self::one_line(close) }
    }

    pub fn raw(close: &'s [u8]) -> Self {
        Self { has_escapes: false, ..Self::multiline(close) }
    }

    pub fn interpolating(self, interpolations: &'static [&'static [u8]]) -> Self {
        Self { interpolations, ..self }
    }

    fn interpolation(&self, text: &[u8]) -> Option<&'static [u8]> {
        self.interpolations.iter().copied().find(|opener| text.starts_with(opener))
    }
}

impl<'s> LexCursor<'s> {
    pub fn rest(&self) -> &'s [u8] {
        &self.text[self.at..]
    }

    pub fn previous_text(&self) -> &'s [u8] {
        self.previous.map_or(&[], |token| &self.text[token.range()])
    }

    /// The word that touches this spot, such as the `r` of a raw string.
    pub fn prefix(&self) -> &'s [u8] {
        let touches = |token: Token| token.kind == Kind::Word && token.end() == self.at;
        if self.previous.is_some_and(touches) { self.previous_text() } else { &[] }
    }

    /// The offset just past the next `needle`, searching from `skip` bytes on.
    pub fn past(&self, skip: usize, needle: &[u8]) -> usize {
        let from = (self.at + skip).min(self.text.len());
        memmem::find(&self.text[from..], needle)
            .map_or(self.text.len(), |at| from + at + needle.len())
    }

    pub fn line_end(&self) -> usize {
        memchr::memchr(b'\n', self.rest()).map_or(self.text.len(), |length| self.at + length)
    }

    /// A literal that opens with the bytes that close it.
    pub fn quoted(&self, quote: Quote<'s>) -> Option<Lexeme<'s>> {
        Some(Lexeme::Quoted(self.at + quote.close.len(), quote))
    }

    /// The comments and quotes that most languages took from C.
    pub fn like_c(&self) -> Option<Lexeme<'s>> {
        match self.rest() {
            [b'/', b'/', ..] => Some(Lexeme::Blank(self.line_end())),
            [b'/', b'*', ..] => Some(Lexeme::Blank(self.past(2, b"*/"))),
            rest @ [b'"' | b'\'', ..] => self.quoted(Quote::one_line(&rest[..1])),
            _ => None,
        }
    }

    /// A `/* */` comment in which others may nest.
    pub fn nesting_comment(&self) -> Option<Lexeme<'s>> {
        let (mut at, mut depth) = (self.at + 2, 1_usize);
        while depth > 0 && at < self.text.len() {
            (at, depth) = match self.text[at..] {
                [b'/', b'*', ..] => (at + 2, depth + 1),
                [b'*', b'/', ..] => (at + 2, depth - 1),
                _ => (at + 1, depth),
            };
        }
        Some(Lexeme::Blank(at))
    }
}

pub const fn is_word_byte(byte: u8) -> bool {
    const WORD_BYTES: [bool; 256] = {
        let (mut table, mut byte) = ([true; 256], 0_u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$');
            byte += 1;
        }
        table
    };
    WORD_BYTES[byte as usize]
}

/// The position of the angle bracket that pairs with the first of `tokens`, in either direction.
pub fn matching_angle<'t>(tokens: impl Iterator<Item = &'t [u8]>) -> Option<usize> {
    // Each `<` may be a comparison that nothing closes, so the search needs a bound.
    const MAX_GENERIC_TOKENS: usize = 1024;
    let mut depth = 0;
    tokens.take(MAX_GENERIC_TOKENS).take_while(|token| token != b";").position(|token| {
        depth += i32::from(token == b"<") - i32::from(token == b">");
        depth == 0
    })
}

/// The runs of word bytes in any text.
pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| !is_word_byte(byte)).filter(|word| !word.is_empty())
}

/// The word by which a name such as `~T`, `#p` or `operator==` is found in source text.
pub fn first_word(name: &str) -> Option<&str> {
    name.split(|c: char| c.is_ascii() && !is_word_byte(c as u8)).find(|word| !word.is_empty())
}

/// The tokens in `range` of `text`, and then one of [`Kind::End`].
pub fn lex(lexicon: Lexicon, text: &[u8], range: Range<usize>) -> Vec<Token> {
    let mut lexer = Lexer {
        text: &text[..range.end],
        at: range.start,
        line_break: NO_BREAK,
        tokens: Vec::with_capacity(range.len() / 5),
        depths: [0; 2],
        interrupted: Vec::new(),
        heredocs: Vec::new(),
    };
    if range.start == 0 {
        lexer.special(lexicon);
    }
    while let Some(&byte) = lexer.text.get(lexer.at) {
        lexer.step(lexicon, byte);
    }
    lexer.push(Kind::End, range.end);
    lexer.tokens
}

/// Takes tokens out. Where one started a line, the next that stays does so in its place.
pub fn drop_tokens(tokens: &mut Vec<Token>, is_dropped: impl Fn(Token) -> bool) {
    let mut line_break = NO_BREAK;
    tokens.retain_mut(|token| {
        if line_break == NO_BREAK {
            line_break = token.line_break;
        }
        let stays = !is_dropped(*token);
        if stays {
            token.line_break = std::mem::take(&mut line_break);
        }
        stays
    });
}

struct Lexer<'s> {
    text: &'s [u8],
    at: usize,
    line_break: [u8; 3],
    tokens: Vec<Token>,
    /// How many parentheses and braces are open.
    depths: [isize; 2],
    /// The literals that go on after an interpolation, each with its kind of bracket and depth.
    interrupted: Vec<((usize, isize), Quote<'s>)>,
    /// Those whose text follows this line.
    heredocs: Vec<Heredoc<'s>>,
}

impl<'s> Lexer<'s> {
    fn step(&mut self, lexicon: Lexicon, byte: u8) {
        let next = self.at + 1;
        match byte {
            _ if is_word_byte(byte) => self.push(Kind::Word, self.end_of_run(is_word_byte)),
            b' ' | b'\t' | 0x0b | 0x0c => self.at = self.end_of_run(|next| next == byte),
            b'\n' if !self.heredocs.is_empty() => self.heredoc_texts(),
            b'\n' => {
                self.at = self.end_of_run(|next| next == b' ');
                if self.line_break == NO_BREAK {
                    let [low, middle, high, _] = (next as u32).to_le_bytes();
                    self.line_break = [low, middle, high];
                }
            }
            b'[' => self.push(Kind::Open, next),
            b']' => self.push(Kind::Close, next),
            b'(' | b'{' => _ = self.open(),
            b')' | b'}' => self.close(usize::from(byte == b'}')),
            b'"' | b'\'' | b'`' | b'/' | b'#' | b'<' | b'?' | b'%' | b'\\'
                if self.special(lexicon) => {}
            b'=' if self.line_break != NO_BREAK && self.special(lexicon) => {}
            _ => self.push(Kind::Mark, next),
        }
    }

    /// Returns the kind of bracket, and how many of them were open before.
    fn open(&mut self) -> (usize, isize) {
        let bracket = usize::from(self.text[self.at] == b'{');
        self.push(Kind::Open, self.at + 1);
        self.depths[bracket] += 1;
        (bracket, self.depths[bracket] - 1)
    }

    fn close(&mut self, bracket: usize) {
        self.push(Kind::Close, self.at + 1);
        self.depths[bracket] -= 1;
        let closed = (bracket, self.depths[bracket]);
        if let Some((_, quote)) = self.interrupted.pop_if(|(opened, _)| *opened == closed) {
            self.literal(self.at, quote);
        }
    }

    /// Each is one token, from the line break before it to the end of its label.
    fn heredoc_texts(&mut self) {
        for Heredoc { label, may_indent } in std::mem::take(&mut self.heredocs) {
            let mut end = self.at;
            for line in self.text[self.at..].split(|&byte| byte == b'\n').skip(1) {
                end += 1 + line.len();
                if label == if may_indent { line.trim_ascii_start() } else { line } {
                    break;
                }
            }
            self.push(Kind::Text, end);
        }
    }

    fn end_of_run(&self, belongs: impl Fn(u8) -> bool) -> usize {
        let mut end = self.at + 1;
        while self.text.get(end).is_some_and(|&byte| belongs(byte)) {
            end += 1;
        }
        end
    }

    fn push(&mut self, kind: Kind, end: usize) {
        let line_break = std::mem::take(&mut self.line_break);
        self.tokens.push(Token { kind, start: self.at as u32, end: end as u32, line_break });
        self.at = end;
    }

    fn special(&mut self, lexicon: Lexicon) -> bool {
        let spot =
            LexCursor { text: self.text, at: self.at, previous: self.tokens.last().copied() };
        match lexicon(&spot) {
            Some(Lexeme::Blank(end)) => self.at = end,
            Some(Lexeme::Token(kind, end)) => self.push(kind, end),
            Some(Lexeme::Quoted(content, quote)) => return self.literal(content, quote),
            Some(Lexeme::Heredoc(end, heredoc)) => {
                self.push(Kind::Text, end);
                self.heredocs.push(heredoc);
            }
            None => return false,
        }
        true
    }

    /// A quote that its line does not close is no literal: think of an apostrophe in JSX text.
    fn literal(&mut self, mut at: usize, quote: Quote<'s>) -> bool {
        let close = quote.close[0];
        while let Some(&byte) = self.text.get(at) {
            match byte {
                b' ' | b'a'..=b'z' if byte != close => at += 1,
                b'"' | b'{' if quote.has_doubles && self.text.get(at + 1) == Some(&byte) => at += 2,
                b'$' | b'#' | b'{' | b'\\'
                    if let Some(opener) = quote.interpolation(&self.text[at..]) =>
                {
                    self.push(Kind::Text, at + opener.len() - 1);
                    let opened = self.open();
                    self.interrupted.push((opened, quote));
                    return true;
                }
                b'\\' if quote.has_escapes => at += 2,
                b'\n' if !quote.spans_lines => return false,
                _ if byte == close && self.text[at..].starts_with(quote.close) => {
                    self.push(Kind::Text, at + quote.close.len());
                    return true;
                }
                _ => at += 1,
            }
        }
        self.push(Kind::Text, self.text.len());
        true
    }
}
