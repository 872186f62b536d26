//! The lexer's tokens, with operators and literals joined, and brackets around every block.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashMap;

use super::blocks::BlockMarker;
use super::expr::{Expr, ExprKind, digest_of};
use super::operands::{number, unquoted};
use crate::scanner::layout::lexer::Kind;
use crate::scanner::layout::source::Source;
use crate::scanner::testing::key_of;
use crate::scanner::testing::table::{BlockStyle, Meaning, Meanings, SyntaxTrait, Testing};
use crate::scanner::testing::vocabulary::{Vocabulary, WordEntries};
use crate::scanner::{Language, Unreadable};

/// Longer ones first.
const OPERATORS: [&str; 33] = [
    "===", "!==", "...", "..=", "..<", "?->", "==", "!=", "<=", ">=", "&&", "||", "=>", "->", "::",
    ":=", "?.", "??", "..", "**", "++", "--", "+=", "-=", "*=", "/=", "|=", "&=", ".=", "=~", "<<",
    "//", "?:",
];

pub const ASSIGNMENTS: [&str; 11] =
    ["=", ":=", "+=", "-=", "*=", "/=", "|=", "&=", ".=", "++", "--"];

/// The bracket of a block that is written without one.
pub const IMPLIED_BLOCK: u8 = b':';

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum TokenSort {
    Word,
    Number,
    Text,
    Template,
    Mark,
    Open(u8),
    Close,
}

#[derive(Clone, Copy)]
pub struct TestToken {
    pub kind: TokenSort,
    pub starts_line: bool,
    pub start: u32,
    pub end: u32,
    /// The index of the bracket that closes it. Any other piece has its own.
    pub partner: u32,
}

/// A region from an `#if` to its end. Its tokens show no condition.
pub struct Directive {
    pub bytes: Range<u32>,
    /// The key of its first line, unless it has another arm.
    pub condition: Option<u64>,
}

impl Directive {
    fn new(text: &str, bytes: Range<usize>) -> Self {
        let own = text.get(bytes.clone()).unwrap_or_default();
        let has_other_arm = own.split('#').any(|word| word.trim_start().starts_with("el"));
        let condition = own.lines().next().filter(|_| !has_other_arm).map(key_of);
        Self { bytes: bytes.start as u32..bytes.end as u32, condition }
    }
}

/// One side of one file.
pub struct TestTokens {
    pub table: &'static Testing,
    pub(super) pieces: Vec<TestToken>,
    vocabulary: &'static Vocabulary,
    /// The parser asks for the meanings of a piece many times, and for most pieces never. This has
    /// the inverted bits of its [`WordEntries`], or 0 until then.
    entries: Vec<AtomicU32>,
    text: String,
    line_starts: Vec<u32>,
    /// In order.
    directives: Vec<Directive>,
    /// Where each name is assigned to, or has a method called on it.
    changes: OnceLock<FxHashMap<u64, Vec<u32>>>,
    /// Those of all its tokens.
    spelled: OnceLock<Meanings>,
}

impl TestTokens {
    /// With the repaired source, for the scan. There are no tokens if its brackets do not pair up.
    pub fn read<'b>(
        language: &Language,
        bytes: &'b [u8],
    ) -> Result<(Source<'b>, Option<Self>), Unreadable> {
        // Only a repair knows which words open a block. Any other repair hides real code.
        let (first, later) = match language.testing.blocks {
            BlockStyle::Keywords => (language.repair, None),
            _ => (None, language.repair),
        };
        let source = Source::new(bytes, language.lexicon, first)?;
        let with_macros = (language.testing.macros_as_functions)(bytes).and_then(|bytes| {
            Self::of(language.testing, &Source::new(&bytes, language.lexicon, first).ok()?)
        });
        let tokens = with_macros.or_else(|| Self::of(language.testing, &source));
        Ok((source.repaired(later)?, tokens))
    }

    fn of(table: &'static Testing, source: &Source) -> Option<Self> {
        if !source.is_balanced() {
            return None;
        }
        let text = String::from_utf8(source.text.to_vec())
            .or_else(|_| String::from_utf8(source.parser_text().to_vec()))
            .ok()?;
        let mut marker = BlockMarker::new(table, source, &text);
        let (mut index, mut directives) = (0, Vec::new());
        while index + 1 < source.tokens.len() {
            let (kind, last) = match lone_sort(source, index) {
                Some(kind) => (Some(kind), index),
                None => join(table, source, index),
            };
            let (first, end) = (source.tokens[index], source.tokens[last].end() as u32);
            if let Some(kind) = kind {
                let starts_line = index == 0 || first.line_break().is_some();
                marker.add(TestToken {
                    kind,
                    starts_line,
                    start: first.start() as u32,
                    end,
                    partner: 0,
                });
            } else if first.kind == Kind::Open && last == index {
                let end = source.tokens[source.partner(index)].end();
                directives.push(Directive::new(&text, first.start()..end));
            }
            index = last + 1;
        }
        let pieces = marker.finish()?;
        let line_starts = source.line_starts.clone();
        let entries = pieces.iter().map(|_| AtomicU32::default()).collect();
        let (vocabulary, changes, spelled) = (table.vocabulary(), OnceLock::new(), OnceLock::new());
        Some(Self {
            table,
            pieces,
            vocabulary,
            entries,
            text,
            line_starts,
            directives,
            changes,
            spelled,
        })
    }

    pub fn bytes(&self) -> &[u8] {
        self.text.as_bytes()
    }

    pub fn text(&self, index: usize) -> &str {
        let bytes = self.pieces.get(index).map(|piece| piece.start as usize..piece.end as usize);
        bytes.and_then(|bytes| self.text.get(bytes)).unwrap_or_default()
    }

    pub fn word(&self, index: usize) -> Option<&str> {
        (self.pieces.get(index)?.kind == TokenSort::Word).then(|| self.text(index))
    }

    /// The text from the first of some tokens to the last.
    pub fn source(&self, range: Range<usize>) -> &str {
        let pieces = self.pieces.get(range).unwrap_or_default();
        let bytes = pieces.first().zip(pieces.last()).map(|(first, last)| first.start..last.end);
        bytes.and_then(|it| self.text.get(it.start as usize..it.end as usize)).unwrap_or_default()
    }

    /// The comments and white space before a token.
    pub fn gap_before(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |previous| self.pieces[previous].end);
        self.text.get(start as usize..self.pieces[index].start as usize).unwrap_or_default()
    }

    #[inline]
    pub fn meanings(&self, index: usize) -> Meanings {
        let Some(known) = self.entries.get(index) else { return Meanings::default() };
        let packed = match known.load(Relaxed) {
            0 => self.look_up(index),
            packed => packed,
        };
        self.vocabulary.meanings([!packed as u16, (!packed >> 16) as u16])
    }

    #[inline(never)]
    fn look_up(&self, index: usize) -> u32 {
        let [start, end] = match self.pieces[index].kind {
            TokenSort::Word | TokenSort::Mark => self.vocabulary.look_up(self.text(index)),
            _ => WordEntries::default(),
        };
        let packed = !(u32::from(start) | u32::from(end) << 16);
        self.entries[index].store(packed, Relaxed);
        packed
    }

    pub fn spells(&self, meaning: Meaning) -> bool {
        let all = || {
            (0..self.pieces.len()).fold(Meanings::default(), |all, at| all.and(self.meanings(at)))
        };
        self.spelled.get_or_init(all).has(meaning)
    }

    /// Whether the tokens in `range` may change a variable after its first value, in any way.
    pub fn is_changed(&self, name: &str, range: Range<usize>) -> bool {
        let changes = self.changes.get_or_init(|| {
            let mut changes = FxHashMap::<_, Vec<_>>::default();
            for at in (0..self.pieces.len()).filter(|&at| self.may_change(at)) {
                changes.entry(digest_of(self.text(at))).or_default().push(at as u32);
            }
            changes
        });
        let places = changes.get(&digest_of(name)).map_or(&[][..], Vec::as_slice);
        let [start, end] =
            [range.start, range.end].map(|end| places.partition_point(|&at| (at as usize) < end));
        end - start > 1
    }

    fn may_change(&self, index: usize) -> bool {
        let is_before_mark =
            self.pieces.get(index + 1).is_some_and(|it| it.kind == TokenSort::Mark);
        let is_counted = || matches!(self.text(index.wrapping_sub(1)), "++" | "--");
        self.pieces[index].kind == TokenSort::Word
            && (is_counted()
                || is_before_mark
                    && match self.text(index + 1) {
                        "." => self.meanings(index + 2).has(Meaning::Append),
                        // `var seen: [Int] = []`
                        ":" => {
                            self.table.has(SyntaxTrait::LambdaBraces)
                                && self.meanings(index.wrapping_sub(1)).has(Meaning::Modifier)
                        }
                        operator => ASSIGNMENTS.contains(&operator),
                    })
    }

    /// The keys of the names and literals in a range, as [`Contents`](crate::scanner::testing::Contents) has them.
    pub fn keys(&self, range: Range<usize>) -> impl Iterator<Item = u64> {
        range.filter_map(|index| {
            let literal = |form, text| Some(Expr::new(form, text, Vec::new()).key());
            match self.pieces[index].kind {
                TokenSort::Word => Some(key_of(self.text(index))),
                TokenSort::Text => literal(ExprKind::Text, unquoted(self.text(index))),
                TokenSort::Number => literal(ExprKind::Number(number(self.text(index))?), ""),
                _ => None,
            }
        })
    }

    /// The regions that start among some tokens, and are compiled only on a condition.
    pub fn directives(&self, range: Range<usize>) -> &[Directive] {
        let bytes = [range.start.saturating_sub(1), range.end].map(|at| self.position(at));
        let [first, end] =
            bytes.map(|byte| self.directives.partition_point(|it| it.bytes.start < byte));
        self.directives.get(first..end).unwrap_or_default()
    }

    pub fn position(&self, index: usize) -> u32 {
        self.pieces.get(index).map_or(0, |piece| piece.start)
    }

    pub fn line(&self, position: u32) -> u32 {
        self.line_starts.partition_point(|&start| start <= position) as u32
    }
}

/// The kind of a token that plainly joins no other, as nine in ten do not.
fn lone_sort(source: &Source, index: usize) -> Option<TokenSort> {
    let (token, next) = (source.tokens[index], source.tokens[index + 1].kind);
    // A heredoc that the file ends before may be an empty token.
    match (token.kind, source.text.get(token.start()).copied().unwrap_or_default()) {
        (_, b'#' | b':' | b'0'..=b'9') | (Kind::Mark, b'$') => None,
        (Kind::Word, _) if next != Kind::Text => Some(TokenSort::Word),
        (Kind::Mark, _) if next != Kind::Mark => Some(TokenSort::Mark),
        (Kind::Mark, b',' | b';') => Some(TokenSort::Mark),
        (Kind::Text, _) if next != Kind::Open => Some(TokenSort::Text),
        (Kind::Open, bracket) => Some(TokenSort::Open(bracket)),
        (Kind::Close, _) => Some(TokenSort::Close),
        _ => None,
    }
}

/// The kind of the piece that starts at token `first`, if it counts, and its last token.
#[inline(never)]
fn join(table: &Testing, source: &Source, first: usize) -> (Option<TokenSort>, usize) {
    let kind = |index: usize| source.tokens.get(index).map(|token| token.kind);
    let follows = |index, wanted| kind(index) == Some(wanted) && source.touches_previous(index);
    let token = source.token(first);
    match source.tokens[first].kind {
        Kind::Word if token[0].is_ascii_digit() => {
            (Some(TokenSort::Number), number_end(source, first))
        }
        // The prefix of `f"{name}"` or `b"bytes"`.
        Kind::Word if token.len() <= 2 && follows(first + 1, Kind::Text) && is_prefix(token) => {
            let (kind, last) = join(table, source, first + 1);
            let interpolates = token.iter().any(|letter| b"fF$".contains(letter));
            (if interpolates { Some(TokenSort::Template) } else { kind }, last)
        }
        Kind::Word => (Some(TokenSort::Word), first),
        Kind::Text => {
            let mut last = first;
            while follows(last + 1, Kind::Open) && follows(source.partner(last + 1) + 1, Kind::Text)
            {
                last = source.partner(last + 1) + 1;
            }
            (Some(if last == first { TokenSort::Text } else { TokenSort::Template }), last)
        }
        Kind::Open if table.dead_region.is_some_and(|it| it.as_bytes() == token.trim_ascii()) => {
            (None, source.partner(first))
        }
        Kind::Open | Kind::Close if token[0] == b'#' => (None, first),
        Kind::Open => (Some(TokenSort::Open(token[0])), first),
        Kind::Close => (Some(TokenSort::Close), first),
        // `#expect`, `#private` and a macro's `$value` are names.
        Kind::Mark
            if (token == b"#" || token == b"$" && table.has(SyntaxTrait::MacroTests))
                && follows(first + 1, Kind::Word) =>
        {
            (Some(TokenSort::Word), first + 1)
        }
        // Ruby's `:symbol`.
        Kind::Mark
            if token == b":"
                && table.blocks == BlockStyle::Keywords
                && follows(first + 1, Kind::Word) =>
        {
            (Some(TokenSort::Text), first + 1)
        }
        Kind::Mark if follows(first + 1, Kind::Mark) => {
            let rest = &source.text[source.tokens[first].start()..];
            // TypeScript's `size?: number` has no operator.
            let is_own = |it: &str| it != "?:" || table.meanings(it).has(Meaning::Fallback);
            let operator =
                OPERATORS.iter().find(|it| rest.starts_with(it.as_bytes()) && is_own(it));
            let length = operator.map_or(1, |it| it.len());
            let is_whole = (1..length).all(|more| follows(first + more, Kind::Mark));
            (Some(TokenSort::Mark), if is_whole { first + length - 1 } else { first })
        }
        Kind::Mark => (Some(TokenSort::Mark), first),
        Kind::Directive | Kind::End => (None, first),
    }
}

fn is_prefix(word: &[u8]) -> bool {
    word.iter().all(|letter| b"bfru8l$".contains(&letter.to_ascii_lowercase()))
}

/// The lexer splits `1.5e-3` at each mark.
fn number_end(source: &Source, mut last: usize) -> usize {
    loop {
        let goes_on = match source.token(last + 1) {
            b"." => true,
            b"-" | b"+" => source.token(last).ends_with(b"e") || source.token(last).ends_with(b"E"),
            _ => false,
        };
        let has_digits = source.token(last + 2).first().is_some_and(u8::is_ascii_digit);
        if !(goes_on && has_digits && source.touches_previous(last + 1)) {
            return last;
        }
        last += 2;
    }
}
