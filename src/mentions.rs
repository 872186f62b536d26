//! Whether a text points to a changed file: by its name, a word of its path, or what changed in it.

use std::hash::BuildHasher;

use anyhow::Result;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::detector::FileEvidence;
use crate::paths::{file_name, split_extension};
use crate::sides::Sides;
use crate::states::{EntryKind, PathState, States};
use crate::text::{decode, is_listed, stem, words_of};

/// The lines of a larger file are not looked at.
const LARGEST_FILE: u64 = 1 << 20;
/// Of a prompt with a log pasted into it, only so many words are kept.
const MOST_WORDS: usize = 5_000;
/// One word of a changed line, such as `return`, turns up in a message by chance.
const WORDS_OF_LINES: usize = 2;
const SHORTEST_STEM: usize = 3;

/// The words of a text, as hashes of their stems: a prompt may hold secrets, and is kept on disk.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Mentions {
    words: FxHashSet<u32>,
    /// What stands in backticks.
    quoted: FxHashSet<u32>,
}

impl Mentions {
    pub fn of(text: &str) -> Self {
        let mut mentions = Self::default();
        mentions.add(text);
        mentions
    }

    /// The folders of `src/app.py` do not count: they would point to every other file in `src`.
    pub fn add(&mut self, text: &str) {
        let most = self.words.len() + MOST_WORDS;
        self.quoted.extend(text.split('`').skip(1).step_by(2).take(MOST_WORDS).map(quoted_key));
        for run in text.split(|c: char| !c.is_alphanumeric() && !"_-./".contains(c)) {
            let run = run.trim_end_matches(['.', '/']);
            let (name, extension) = split_extension(file_name(run));
            let is_a_file = run.contains('/') && !extension.is_empty();
            self.words.extend(stems(if is_a_file { name } else { run }));
            self.words.extend((!extension.is_empty()).then(|| key(file_name(run))));
            if self.words.len() > most {
                break;
            }
        }
    }

    /// The words that an edit made rarer, and those that it made more frequent, but for those of `except`.
    pub fn of_edit(texts: Sides<&str>, except: &str) -> Sides<Self> {
        let mut gains = FxHashMap::<&str, isize>::default();
        texts.before.lines().for_each(|line| *gains.entry(line.trim()).or_default() -= 1);
        texts.after.lines().for_each(|line| *gains.entry(line.trim()).or_default() += 1);
        let mut words = FxHashMap::<u32, isize>::default();
        for (line, gain) in gains.into_iter().filter(|(_, gain)| *gain != 0) {
            stems(line).for_each(|stem| *words.entry(stem).or_default() += gain);
        }
        stems(except).for_each(|stem| _ = words.remove(&stem));
        Sides::new(-1, 1).map(|sign| {
            let words = words.iter().filter(|(_, gain)| gain.signum() == sign).map(|it| *it.0);
            Self { words: words.collect(), ..Self::default() }
        })
    }

    pub fn count_shared(&self, other: &Self) -> usize {
        self.words.intersection(&other.words).count()
    }

    pub fn point_to_name(&self, name: &str) -> bool {
        stems(name).any(|stem| self.words.contains(&stem))
    }

    pub fn point_to_path(&self, path: &str) -> bool {
        self.words.contains(&key(file_name(path))) || self.point_to_name(split_extension(path).0)
    }

    /// Whether the text points to a file's path, or to a definition or key that changed in it.
    pub fn point_to_facts(&self, file: &FileEvidence) -> bool {
        let facts = file.comparison.findings.iter().map(|finding| &finding.fact);
        let names = facts.flat_map(|fact| [&fact.symbol_name, &fact.parent_class]).flatten();
        let keys = file.data.iter().flat_map(|data| &data.keys).map(|key| &key.name);
        let mut names = names.chain(keys);
        self.point_to_path(&file.path) || names.any(|name| self.point_to_name(name))
    }

    /// Whether the text points to a file's path, or to a definition or line that changed in it.
    pub fn point_to_file(&self, states: &dyn States, file: &FileEvidence) -> Result<bool> {
        Ok(self.point_to_facts(file)
            || self.point_to_lines(states, &states.look_up(&file.path)?)?)
    }

    /// Whether the text shares words with the lines that came or went.
    pub fn point_to_lines(&self, states: &dyn States, change: &PathState) -> Result<bool> {
        self.find_in_lines(states, change, &mut FxHashSet::default(), WORDS_OF_LINES)
    }

    /// Whether a good part of the text's words stand in the paths and lines of a change.
    pub fn describe(&self, states: &dyn States) -> Result<bool> {
        let (mut shared, needed) = (FxHashSet::default(), self.words.len().div_ceil(3));
        for change in states.changes()? {
            shared.extend(stems(&change.path).filter(|stem| self.words.contains(stem)));
            if shared.len() >= needed || self.find_in_lines(states, &change, &mut shared, needed)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Adds to `shared` until it holds `needed` words, and tells whether it came to.
    fn find_in_lines(
        &self,
        states: &dyn States,
        change: &PathState,
        shared: &mut FxHashSet<u32>,
        needed: usize,
    ) -> Result<bool> {
        let texts = texts_to_search(states, change)?;
        let lines = texts.as_ref().map(|text| FxHashSet::from_iter(text.lines().map(str::trim)));
        let mut changed = lines.before.symmetric_difference(&lines.after);
        let is_one_line = changed.clone().nth(2).is_none();
        Ok(changed.any(|line| {
            shared.extend(stems(line).filter(|stem| self.words.contains(stem)));
            // A name that is quoted from the only line that changed counts twice.
            let names = line.split(|c: char| !c.is_alphanumeric() && c != '_');
            let quoted = names.filter(|it| is_one_line && !is_empty_word(it)).map(quoted_key);
            shared.extend(quoted.filter(|key| self.quoted.contains(key)));
            shared.len() >= needed
        }))
    }
}

/// Both versions of a file. One that is missing or too large is empty.
pub fn texts_to_search(states: &dyn States, change: &PathState) -> Result<Sides<String>> {
    change.entries.as_ref().try_map(|entry| match entry {
        Some(entry) if entry.kind == EntryKind::File && entry.size <= LARGEST_FILE => {
            Ok(decode(&states.read(entry)?).into_owned())
        }
        _ => Ok(String::new()),
    })
}

/// Words that any message holds, whatever it is about.
pub fn is_empty_word(word: &str) -> bool {
    const STEMS: &str = "add all also and any are but can chang doe fil fix for from has hav into its \
        new not now one onl that the then this updat use was wer when with you";
    word.len() < 2
        || !word.contains(char::is_alphabetic)
        || word.len() == 2 && "an as at be by do if in is it no of on or so to we".contains(word)
        || is_listed(STEMS, word)
        || is_listed(STEMS, stem(word, SHORTEST_STEM))
}

/// "Retries" and `retry`, or "validation" and `validate`, have one stem.
fn stems(text: &str) -> impl Iterator<Item = u32> {
    const LETTERS: usize = 6;
    words_of(text).into_iter().filter(|word| !is_empty_word(word)).map(|word| {
        let mut letters = Vec::from_iter(stem(&word, SHORTEST_STEM).chars());
        // "Logging" doubles the last letter of `log`.
        letters.dedup();
        key(&String::from_iter(letters.into_iter().take(LETTERS)))
    })
}

fn quoted_key(code: &str) -> u32 {
    FxBuildHasher.hash_one((code, '`')) as u32
}

fn key(word: &str) -> u32 {
    FxBuildHasher.hash_one(word) as u32
}
