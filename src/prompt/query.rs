//! What a prompt is about: the paths and names in it, and its words.

use std::collections::BTreeSet;

use memchr::memmem::Finder;

use crate::paths::{ends_of, file_name};
use crate::text::{around_name, holds_name, stem, words_of};

const MAX_WORDS: usize = 32;
/// More hits of one word in one file say no more.
const MAX_HITS: usize = 16;
/// A stem is looked for within longer words too.
const SHORTEST_STEM: usize = 4;
const COMMON_WORDS: &str = "\
    add after all also an and any are as at be before but by call can change class code create \
    delete do does each every file first fix for from function get has have if implement in \
    instead into is it its keep last let make many method more new not of on only or please \
    remove rename return see set should so some than that the their them then there they this to \
    too update use when where which will with";

pub struct Query {
    /// In lower case, with `/` in paths.
    prompt: String,
    identifiers: BTreeSet<String>,
    stems: Vec<Finder<'static>>,
}

impl Query {
    pub fn new(prompt: &str) -> Self {
        let is_telling =
            |word: &str| !COMMON_WORDS.split(' ').any(|common| common.eq_ignore_ascii_case(word));
        let identifiers = prompt
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .filter(|word| word.len() > 1 && is_telling(word));
        let mut seen = BTreeSet::new();
        let stems = (identifiers.clone().flat_map(words_of))
            .filter(|word| word.len() > 2 && is_telling(word))
            .map(|word| stem(&word, SHORTEST_STEM).to_owned())
            .filter(|stem| seen.insert(stem.clone()));
        Self {
            prompt: prompt.to_lowercase().replace('\\', "/"),
            stems: stems.take(MAX_WORDS).map(|stem| Finder::new(&stem).into_owned()).collect(),
            identifiers: identifiers.map(str::to_owned).collect(),
        }
    }

    pub fn word_count(&self) -> usize {
        self.stems.len()
    }

    /// How often each word of the prompt occurs in a text.
    pub fn hits(&self, text: &str) -> Vec<usize> {
        let text = text.to_ascii_lowercase();
        self.stems
            .iter()
            .map(|stem| stem.find_iter(text.as_bytes()).take(MAX_HITS).count())
            .collect()
    }

    pub fn names_symbol(&self, name: &str) -> bool {
        self.identifiers.contains(name)
    }

    /// Whether the prompt means this very file. "List customers" does not mean a file `customers`,
    /// nor does `new-users.csv` mean `users.csv`.
    pub fn asks_for_file(&self, path: &str) -> bool {
        let (name, path) = (file_name(path), path.to_lowercase());
        let is_like_a_file = |end: &&str| {
            end.contains(['.', '/']) || name.contains(char::is_uppercase) && self.names_symbol(name)
        };
        ends_of(&path).filter(is_like_a_file).any(|end| {
            around_name(&self.prompt, end)
                .any(|(before, _)| before.ends_with("./") || !before.ends_with(['-', '.', '/']))
        })
    }

    /// How many of the last components of a path the prompt spells out, and one more for all.
    pub fn names_path(&self, path: &str) -> usize {
        let path = path.to_lowercase();
        ends_of(&path)
            .rev()
            .chain([path.as_str()])
            .take_while(|tail| holds_name(&self.prompt, tail))
            .count()
    }
}
