//! Finds the units that are the same on both sides, down to the statements of a changed function.

use std::cmp::Reverse;
use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};
use memchr::memmem;
use rustc_hash::{FxBuildHasher, FxHashSet, FxHasher};

use crate::scanner::language::Language;
use crate::scanner::layout::lexer::{Kind, words};
use crate::scanner::layout::source::Source;
use crate::scanner::layout::units::{InnerBlock, MAX_DEPTH, Splitter, Unit};
use crate::sides::Sides;

pub type Words<'a> = FxHashSet<&'a [u8]>;

/// A unit that neither parse sees.
#[derive(Clone)]
pub struct SkippedRange {
    pub bytes: Sides<Range<usize>>,
    /// On the side after.
    pub unit: Unit,
    pub nesting: BracketDepth,
}

#[derive(Clone, Copy, Default)]
pub struct BracketDepth {
    depth: usize,
    /// In a block of code, and not among the members of the file or of a type.
    pub is_in_block: bool,
    /// In a container whose header has changed.
    pub has_new_header: bool,
}

/// In source order. No skip holds a word of `claimed`, or lies in a definition named by one.
pub fn find_skips(
    language: &Language,
    sources: Sides<&Source>,
    claimed: &Words,
) -> Vec<SkippedRange> {
    let splitters = sources.map(|source| Splitter::new(source, language.ending, language.classify));
    let units = splitters.as_ref().map(Splitter::top_level);
    let mut aligner = Aligner { sources, splitters, claimed, skips: Vec::new() };
    aligner.align(units.as_ref().map(Vec::as_slice), &KEYS, BracketDepth::default());
    longest_runs(aligner.skips)
}

/// At each token, the parser searches all the gaps that skips leave in its text.
fn longest_runs(skips: Vec<SkippedRange>) -> Vec<SkippedRange> {
    const MOST_RUNS: usize = 256;
    let touch = |a: &SkippedRange, b: &SkippedRange| {
        a.bytes.as_ref().map(|it| it.end) == b.bytes.as_ref().map(|it| it.start)
    };
    let length =
        |run: &[SkippedRange]| run[run.len() - 1].bytes.after.end - run[0].bytes.after.start;
    let mut runs = Vec::from_iter(skips.chunk_by(touch));
    if runs.len() <= MOST_RUNS {
        return skips;
    }
    runs.sort_by_key(|run| Reverse(length(run)));
    runs.truncate(MOST_RUNS);
    runs.sort_by_key(|run| run[0].bytes.after.start);
    runs.concat()
}

/// So many tokens before a list tell it from others: `valid: [`.
const LIST_LEAD: usize = 3;

/// Up to so many words, a search for each is faster than splitting a text into its own.
const FEW_WORDS: usize = 16;

pub fn holds_any(text: &[u8], wanted: &Words) -> bool {
    offsets_of(text, wanted).next().is_some()
}

/// Where the wanted words stand. A name may lack the `$` that it is written with.
pub fn offsets_of<'t>(text: &'t [u8], wanted: &'t Words) -> impl Iterator<Item = usize> + 't {
    let is_wanted = |word: &&[u8]| {
        wanted.contains(word) || word.split(|&byte| byte == b'$').any(|it| wanted.contains(it))
    };
    let may_hold =
        wanted.len() > FEW_WORDS || wanted.iter().any(|word| memmem::find(text, word).is_some());
    let found = words(if may_hold { text } else { b"" }).filter(is_wanted);
    found.map(|word| word.as_ptr().addr() - text.as_ptr().addr())
}

/// What two units must share to be taken for versions of each other.
type UnitKey = fn(&Source, &Unit) -> u64;

/// The surest first: all bytes, all words, those of the header, those outside its brackets, and the
/// name. Statements start with the second, since equal ones abound.
const KEYS: [UnitKey; 5] = [
    |source, unit| {
        let tokens = if unit.is_container { &unit.header } else { &unit.tokens };
        FxBuildHasher.hash_one(&source.text[source.span(tokens.clone())])
    },
    |source, unit| hash_words(source, unit.tokens.clone()),
    |source, unit| hash_words(source, unit.header.clone()),
    |source, unit| hash_words(source, outermost(source, unit)),
    |source, unit| hash_words(source, likely_name(source, unit).into_iter()),
];

fn outermost<'s>(source: &'s Source, unit: &'s Unit) -> impl Iterator<Item = usize> + 's {
    source.outermost(unit.header.start).take_while(|&index| index < unit.header.end)
}

/// A container's first word with a capital, or the word before the parameters. Decorators aside.
fn likely_name(source: &Source, unit: &Unit) -> Option<usize> {
    outermost(source, unit).filter(|&index| source.token_before(index) != b"@").find(|&index| {
        match unit.is_container {
            true => source.token(index).first().is_some_and(u8::is_ascii_uppercase),
            false => is_callee(source, index),
        }
    })
}

fn is_callee(source: &Source, index: usize) -> bool {
    source.tokens[index].kind == Kind::Word && matches!(source.token(index + 1), b"(" | b"!")
}

/// Blind to formatting, or else a reformatted `i++` might be taken for another one nearby, and what
/// is left of the two sides would differ.
fn hash_words(source: &Source, tokens: impl Iterator<Item = usize>) -> u64 {
    let mut hasher = FxHasher::default();
    for token in tokens.map(|index| source.tokens[index]) {
        match (token.kind, &source.text[token.range()]) {
            (Kind::Word | Kind::Directive, word) | (Kind::Text, [_, word @ .., _]) => {
                hasher.write(word)
            }
            _ => {}
        }
    }
    hasher.finish()
}

struct Aligner<'a> {
    sources: Sides<&'a Source<'a>>,
    splitters: Sides<Splitter<'a>>,
    claimed: &'a Words<'a>,
    skips: Vec<SkippedRange>,
}

impl Aligner<'_> {
    /// Pairs units by the first key, and those between the pairs by the next.
    fn align(&mut self, units: Sides<&[Unit]>, keys: &[UnitKey], nesting: BracketDepth) {
        let ([key, weaker @ ..], false) = (keys, units.into_iter().any(<[Unit]>::is_empty)) else {
            return;
        };
        let hashes =
            self.sources.zip(units).map(|(source, units)| units.iter().map(|it| key(source, it)));
        let mut next = Sides::new(0, 0);
        for pair in common(hashes) {
            let between = units.zip(next.zip(pair)).map(|(units, (from, to))| &units[from..to]);
            self.align(between, weaker, nesting);
            self.compare(units.zip(pair).map(|(units, index)| &units[index]), nesting);
            next = pair.map(|index| index + 1);
        }
        self.align(units.zip(next).map(|(units, from)| &units[from..]), weaker, nesting);
    }

    fn compare(&mut self, pair: Sides<&Unit>, nesting: BracketDepth) {
        let text = self.sources.zip(pair).map(|(source, unit)| &source.text[unit.range.clone()]);
        let is_pinned = pair.before.is_pinned || pair.after.is_pinned;
        if text.before == text.after && !is_pinned && !holds_any(text.after, self.claimed) {
            let bytes = pair.map(|unit| unit.range.clone());
            return self.skips.push(SkippedRange { bytes, unit: pair.after.clone(), nesting });
        }
        let nesting = BracketDepth { depth: nesting.depth + 1, ..nesting };
        match (pair.before.is_container, pair.after.is_container) {
            _ if nesting.depth > MAX_DEPTH => {}
            (true, true) => self.compare_members(pair, nesting),
            (false, false) => {
                let first = self.skips.len();
                self.compare_blocks(pair, nesting);
                if !nesting.is_in_block && first < self.skips.len() {
                    self.keep_repeated_calls(pair, first);
                }
            }
            _ => {}
        }
    }

    /// A call that seems to have come or gone is no fact if a skipped statement makes it too. With
    /// one such statement kept, a second parse is seldom needed to learn that.
    fn keep_repeated_calls(&mut self, pair: Sides<&Unit>, first: usize) {
        let mut skips = self.skips.split_off(first);
        let skipped = Sides::<fn(&SkippedRange) -> &Range<usize>>::new(
            |it| &it.bytes.before,
            |it| &it.bytes.after,
        );
        let called = self.sources.zip(pair).zip(skipped).map(|((source, unit), bytes)| {
            let is_parsed = |&index: &usize| {
                let start = source.tokens[index].start();
                let next = skips.get(skips.partition_point(|skip| bytes(skip).end <= start));
                next.is_none_or(|skip| start < bytes(skip).start)
            };
            let callees = unit.tokens.clone().filter(|&index| is_callee(source, index));
            Words::from_iter(callees.filter(is_parsed).map(|index| source.token(index)))
        });
        let (mut one_sided, source) = (&called.before ^ &called.after, self.sources.after);
        skips.retain(|skip| {
            let callees = skip.unit.tokens.clone().filter(|&index| is_callee(source, index));
            one_sided.is_empty()
                || callees.filter(|&it| one_sided.remove(source.token(it))).count() == 0
        });
        self.skips.extend(skips);
    }

    fn compare_members(&mut self, pair: Sides<&Unit>, nesting: BracketDepth) {
        let headers = self
            .sources
            .zip(pair)
            .map(|(source, unit)| &source.text[source.span(unit.header.clone())]);
        if !headers.into_iter().any(|header| holds_any(header, self.claimed)) {
            let has_new_header = nesting.has_new_header || headers.before != headers.after;
            let nesting = BracketDepth { has_new_header, ..nesting };
            let members = self.splitters.as_ref().zip(pair).map(|(it, unit)| it.members(unit));
            self.align(members.as_ref().map(Vec::as_slice), &KEYS, nesting);
        }
    }

    /// Pairs the blocks of two units by what leads up to each, such as `else`.
    fn compare_blocks(&mut self, pair: Sides<&Unit>, nesting: BracketDepth) {
        let splitters = self.splitters.as_ref();
        let blocks = splitters.zip(pair).map(|(it, unit)| it.blocks(unit, nesting.is_in_block));
        let is_claimed = |((source, unit), blocks): ((&Source, &Unit), &Vec<InnerBlock>)| {
            // With the tokens that a repair hid.
            let start = |index: usize| source.tokens[index].start();
            let mut bytes = leads(unit, blocks).map(|lead| start(lead.start)..start(lead.end));
            bytes.any(|bytes| holds_any(&source.text[bytes], self.claimed))
        };
        let sides = self.sources.zip(pair).zip(blocks.as_ref());
        if blocks.before.is_empty() || blocks.after.is_empty() || sides.into_iter().any(is_claimed)
        {
            return;
        }
        let words = self.sources.zip(pair).map(|(it, unit)| hash_words(it, unit.tokens.clone()));
        let hashes = sides.map(|((source, unit), blocks)| {
            let keys = if words.before == words.after { places_among_words } else { lead_keys };
            keys(source, unit, blocks).into_iter()
        });
        let nesting = BracketDepth { is_in_block: true, ..nesting };
        for pair in common(hashes) {
            let sides = self.splitters.as_ref().zip(blocks.as_ref()).zip(pair);
            let units = sides.map(|((it, blocks), index)| it.contents(&blocks[index]));
            self.align(units.as_ref().map(Vec::as_slice), &KEYS[1..], nesting);
        }
    }
}

/// The tokens before each block of a unit, and those after the last.
fn leads(unit: &Unit, blocks: &[InnerBlock]) -> impl Iterator<Item = Range<usize>> {
    let starts = std::iter::once(unit.tokens.start).chain(blocks.iter().map(|it| it.tokens.end));
    let ends = blocks.iter().map(|it| it.tokens.start).chain([unit.tokens.end]);
    starts.zip(ends).map(|(start, end)| start..end)
}

fn lead_keys(source: &Source, unit: &Unit, blocks: &[InnerBlock]) -> Vec<u64> {
    // The first body follows the header, which is paired already.
    let body = blocks.iter().position(|block| !block.is_list);
    let key = |(index, (block, lead)): (usize, (&InnerBlock, Range<usize>))| match block.is_list {
        true => !hash_words(source, lead.rev().take(LIST_LEAD)),
        false if body == Some(index) => 0,
        false => hash_words(source, lead),
    };
    blocks.iter().zip(leads(unit, blocks)).enumerate().map(key).collect()
}

/// How many words come before each block. Where only formatting differs, leads would mislead: of two
/// callbacks, the first may have become one line, and so no block.
fn places_among_words(source: &Source, unit: &Unit, blocks: &[InnerBlock]) -> Vec<u64> {
    let (mut counted, mut words) = (unit.tokens.start, 0);
    let place = |block: &InnerBlock| {
        let tokens = std::mem::replace(&mut counted, block.tokens.start)..block.tokens.start;
        words += source.tokens[tokens].iter().filter(|token| token.kind == Kind::Word).count();
        words as u64
    };
    blocks.iter().map(place).collect()
}

/// The positions of the items that two lists share, in order.
fn common(hashes: Sides<impl Iterator<Item = u64>>) -> Vec<Sides<usize>> {
    let Sides { before, after } = hashes.map(Vec::from_iter);
    // Most lists differ in one place, and need no table of all their items.
    let head = before.iter().zip(&after).take_while(|(old, new)| old == new).count();
    let ends = before[head..].iter().rev().zip(after[head..].iter().rev());
    let tail = ends.take_while(|(old, new)| old == new).count();
    let middles = Sides::new(&before, &after).map(|all| &all[head..all.len() - tail]);
    let mut pairs = Vec::from_iter((0..head).map(|index| Sides::new(index, index)));
    if !middles.into_iter().any(<[u64]>::is_empty) {
        let mut input = InternedInput::default();
        input.update_before(middles.before.iter().copied());
        input.update_after(middles.after.iter().copied());
        let diff = Diff::compute(Algorithm::Myers, &input);
        let old = (0..input.before.len()).filter(|&index| !diff.is_removed(index as u32));
        let new = (0..input.after.len()).filter(|&index| !diff.is_added(index as u32));
        pairs.extend(old.zip(new).map(|(old, new)| Sides::new(head + old, head + new)));
    }
    pairs.extend((0..tail).map(|index| middles.map(|middle| head + middle.len() + index)));
    pairs
}
