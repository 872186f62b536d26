//! The files that a model may see, ranked by what they have to do with the prompt.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;

use super::file_text::FileText;
use super::outline::{self, Cache};
use super::query::Query;
use crate::paths::file_name;
use crate::scanner::{FileKind, MAX_FILE_BYTES};
use crate::secrets::is_secret_name;
use crate::states::{Filter, tracked_files, unignored_files};

/// Of the files that are no source code, this many are searched, those nearest the root first.
const MAX_OTHER_FILES: usize = 200;
const MAX_OTHER_FILE_BYTES: u64 = 64 << 10;
/// A name that more files define is just a word.
const MAX_DEFINERS: usize = 5;
/// What a word in the path is worth, where a text full of it is worth 1.
const PATH_WEIGHT: f64 = 1.5;

#[derive(Default)]
pub struct Candidate {
    pub path: String,
    /// Only a source file has them.
    pub definitions: Option<String>,
    /// See [`Query::names_path`].
    named_components: usize,
    defines_named_symbol: bool,
    score: f64,
    hits: Vec<usize>,
    size: usize,
}

impl Candidate {
    pub fn is_named_by_path(&self) -> bool {
        self.named_components > 0
    }

    pub fn is_named(&self) -> bool {
        self.is_named_by_path() || self.defines_named_symbol
    }

    pub fn is_relevant(&self) -> bool {
        self.is_named() || self.score > 0.0
    }
}

pub struct Survey {
    /// The most relevant first.
    pub candidates: Vec<Candidate>,
    /// Files that the prompt names, but that look like credentials.
    pub withheld: Vec<String>,
}

pub fn survey(root: &Path, filter: &Filter, query: &Query) -> Result<Survey> {
    let (paths, cache) = rayon::join(|| visible_paths(root, filter), || Cache::load(root));
    let (mut source, mut other, mut secret) = (Vec::new(), Vec::new(), Vec::new());
    let tracked = tracked_files(root)?;
    for path in paths? {
        let kind = FileKind::of(&path).for_a_model();
        // An export or a notebook that merely lies in the folder may be anyone's data.
        let is_project_file = matches!(kind, FileKind::Code(_)) || tracked.contains(&path);
        if !is_project_file && !query.asks_for_file(&path) {
            continue;
        }
        match kind {
            _ if is_secret_name(&path) => secret.push(path),
            FileKind::Code(language) => source.push((path, language)),
            // A notebook holds the output of its runs too.
            FileKind::Embedded(_) | FileKind::Data | FileKind::Other => other.push(path),
        }
    }

    let outlined = source.into_par_iter().map(|(path, language)| {
        let text = read_text(root, &path, MAX_FILE_BYTES);
        let (key, definitions) = cache.entry(language, &text);
        let file = Candidate { definitions: definitions.clone(), ..candidate(query, path, &text) };
        (file, (key, definitions))
    });
    let (mut candidates, entries): (Vec<_>, _) = outlined.unzip();
    cache.replace(root, &entries);
    secret
        .extend(candidates.extract_if(.., |file| file.definitions.is_none()).map(|file| file.path));

    candidates.par_extend(other.into_par_iter().enumerate().map(|(index, path)| {
        let text = (index < MAX_OTHER_FILES).then(|| read_text(root, &path, MAX_OTHER_FILE_BYTES));
        candidate(query, path, &text.unwrap_or_default())
    }));
    rank(&mut candidates, query);
    secret.retain(|path| query.names_path(path) > 0);
    Ok(Survey { candidates, withheld: secret })
}

/// Regular files that are not ignored, hidden or excluded, those nearest the root first.
fn visible_paths(root: &Path, filter: &Filter) -> Result<Vec<String>> {
    let excluded = filter.excluded()?;
    let visible = |file: &Path| {
        let path = file.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
        let is_hidden = path.starts_with('.') || path.contains("/.");
        let is_excluded =
            || file.ancestors().any(|part| excluded.matched(part, part != file).is_ignore());
        (!is_hidden && (excluded.is_empty() || !is_excluded())).then_some(path)
    };
    let mut paths: Vec<String> =
        unignored_files(root)?.iter().filter_map(|file| visible(file)).collect();
    paths.sort_by_cached_key(|path| path.matches('/').count());
    Ok(paths)
}

/// `None` for a file that is larger than the limit or cannot be read.
pub fn read_bytes(root: &Path, path: &str, limit: u64) -> Option<Vec<u8>> {
    let mut file = File::open(root.join(path)).ok()?;
    let mut bytes = Vec::new();
    (file.metadata().ok()?.len() <= limit && file.read_to_end(&mut bytes).is_ok()).then_some(bytes)
}

fn read_text(root: &Path, path: &str, limit: u64) -> String {
    let file = read_bytes(root, path, limit).and_then(|bytes| FileText::decode(&bytes));
    file.map(|file| file.text).unwrap_or_default()
}

fn candidate(query: &Query, path: String, text: &str) -> Candidate {
    Candidate {
        named_components: query.names_path(&path),
        hits: query.hits(text),
        size: text.len(),
        path,
        ..Candidate::default()
    }
}

fn rank(candidates: &mut [Candidate], query: &Query) {
    keep_best_named_paths(candidates);
    mark_definers(candidates, query);
    score(candidates, query);
    candidates.sort_by(|one, other| {
        let tier = |file: &Candidate| Reverse((file.is_named_by_path(), file.defines_named_symbol));
        tier(one).cmp(&tier(other)).then(other.score.total_cmp(&one.score))
    });
}

/// `db/base.py` does not name every other `base.py`.
fn keep_best_named_paths(candidates: &mut [Candidate]) {
    let mut by_name: HashMap<String, Vec<&mut usize>> = HashMap::new();
    for file in candidates.iter_mut().filter(|file| file.is_named_by_path()) {
        let name = file_name(&file.path).to_owned();
        by_name.entry(name).or_default().push(&mut file.named_components);
    }
    for namesakes in by_name.into_values() {
        let best = namesakes.iter().map(|named| **named).max();
        for named in namesakes.into_iter().filter(|named| Some(**named) != best) {
            *named = 0;
        }
    }
}

fn mark_definers(candidates: &mut [Candidate], query: &Query) {
    let mut definers: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, file) in candidates.iter().enumerate() {
        for name in file.definitions.iter().flat_map(|all| outline::names(all)) {
            if query.names_symbol(name) {
                definers.entry(name.to_owned()).or_default().push(index);
            }
        }
    }
    for mut files in definers.into_values() {
        files.dedup();
        for &index in files.iter().filter(|_| files.len() <= MAX_DEFINERS) {
            candidates[index].defines_named_symbol = true;
        }
    }
}

/// After BM25: a rare word counts for more, and a hit in a long file for less.
fn score(candidates: &mut [Candidate], query: &Query) {
    let read = candidates.iter().filter(|file| file.size > 0).count().max(1) as f64;
    let usual_size = 1.0 + candidates.iter().map(|file| file.size).sum::<usize>() as f64 / read;
    let rarity = |word: usize| {
        let holders = candidates.iter().filter(|file| file.hits[word] > 0).count();
        (1.0 + read / (1 + holders) as f64).ln()
    };
    let rarities: Vec<f64> = (0..query.word_count()).map(rarity).collect();
    for file in candidates {
        let damping = 0.5 + file.size as f64 / usual_size;
        let hits = query.hits(&file.path).into_iter().zip(&file.hits);
        let weights = hits.map(|(in_path, &in_text)| {
            PATH_WEIGHT * in_path.min(1) as f64 + in_text as f64 / (in_text as f64 + damping)
        });
        file.score = weights.zip(&rarities).map(|(weight, rarity)| weight * rarity).sum();
    }
}
