//! A table's words by their spelling, built when its first test file is read.

use rustc_hash::FxHashMap;

use super::meaning::{COMMON_WORDS, Meaning};
use super::table::Meanings;
use crate::paths::fits_pattern;

/// What a word fits, small enough to keep with each token: its own entry or the longest `start*`,
/// and the longest `*end`. Each is an index of `Vocabulary::entries`.
pub type WordEntries = [u16; 2];

pub struct Vocabulary {
    /// Each has the meanings of the shorter patterns that it fits too. The first means nothing.
    entries: Vec<(&'static str, Meanings)>,
    words: FxHashMap<&'static str, u16>,
    /// For each first byte, a bit for each length of a word. That rules out most others.
    lengths: [u32; 128],
    /// The patterns by their first and by their last byte, longest first.
    starts: [Vec<u16>; 128],
    ends: [Vec<u16>; 128],
}

impl Vocabulary {
    pub fn new(words: &[(Meaning, &'static str)]) -> Self {
        let mut vocabulary = Self {
            entries: vec![("", Meanings::default())],
            words: FxHashMap::with_capacity_and_hasher(256, Default::default()),
            lengths: [0; 128],
            starts: [const { Vec::new() }; 128],
            ends: [const { Vec::new() }; 128],
        };
        for &(meaning, list) in COMMON_WORDS.iter().chain(words) {
            list.split_ascii_whitespace().for_each(|word| vocabulary.add(word, meaning));
        }
        let Self { entries, starts, ends, .. } = &mut vocabulary;
        for patterns in starts.iter_mut().chain(&mut *ends) {
            patterns.sort_by_key(|&it| std::cmp::Reverse(entries[usize::from(it)].0.len()));
        }
        for index in 1..entries.len() {
            let (word, own) = entries[index];
            let [first, last] = ends_of(word);
            let patterns = starts[first].iter().chain(&ends[last]);
            let fitting = patterns.map(|&it| entries[usize::from(it)]);
            let fitting = fitting.filter(|(pattern, _)| fits_pattern(pattern, word));
            entries[index].1 = fitting.fold(own, |all, (_, more)| all.and(more));
        }
        vocabulary
    }

    fn add(&mut self, word: &'static str, meaning: Meaning) {
        let (next, [first, last]) = (self.entries.len() as u16, ends_of(word));
        let index = *self.words.entry(word).or_insert(next);
        if index == next {
            self.entries.push((word, Meanings::default()));
            match (word.starts_with('*'), word.ends_with('*')) {
                (true, false) => self.ends[last].push(index),
                (false, true) => self.starts[first].push(index),
                _ => self.lengths[first] |= length_bit(word),
            }
        }
        let (_, meanings) = &mut self.entries[usize::from(index)];
        *meanings = meanings.and(Meanings::of(meaning));
    }

    pub fn look_up(&self, word: &str) -> WordEntries {
        let [first, last] = ends_of(word);
        let may_be_listed = self.lengths[first] & length_bit(word) != 0;
        if let Some(&own) = may_be_listed.then(|| self.words.get(word)).flatten() {
            return [own, 0];
        }
        let fits = |index: &u16| fits_pattern(self.entries[usize::from(*index)].0, word);
        [&self.starts[first], &self.ends[last]].map(|it| it.iter().copied().find(fits).unwrap_or(0))
    }

    #[inline]
    pub fn meanings(&self, [start, end]: WordEntries) -> Meanings {
        self.entries[usize::from(start)].1.and(self.entries[usize::from(end)].1)
    }
}

/// The slots of its first and its last byte.
fn ends_of(word: &str) -> [usize; 2] {
    [word.bytes().next(), word.bytes().last()].map(|byte| usize::from(byte.unwrap_or(0) & 127))
}

fn length_bit(word: &str) -> u32 {
    1 << word.len().min(31)
}
