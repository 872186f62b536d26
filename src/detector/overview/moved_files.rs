//! Which created files are deleted ones under a new path.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::paths::file_name;
use crate::sides::Sides;
use crate::text::without_bom;

/// A line that more files hold, such as `}` or a licence, says nothing of where a file came from.
const MOST_FILES_WITH_A_LINE: usize = 8;

/// A deleted or created file, reduced to what tells it from others.
pub struct Fingerprint<'a> {
    path: &'a str,
    /// A hash of each line that is not blank, sorted.
    lines: Vec<u64>,
}

impl<'a> Fingerprint<'a> {
    pub fn new(path: &'a str, bytes: &[u8]) -> Self {
        let text = without_bom(bytes);
        let lines = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
        let hashes = lines.filter(|line| !line.is_empty()).map(|line| FxBuildHasher.hash_one(line));
        let mut lines = Vec::from_iter(hashes);
        lines.sort_unstable();
        Self { path, lines }
    }

    fn distinct_lines(&self) -> impl Iterator<Item = u64> {
        self.lines.chunk_by(u64::eq).map(|same| same[0])
    }
}

/// Pairs files that share at least half of their lines, as git does, the most alike first.
///
/// Each pair holds an index into either list. `may_pair` can refuse one.
pub fn pair(
    files: Sides<&[Fingerprint]>,
    may_pair: impl Fn(Sides<usize>) -> bool,
) -> Vec<Sides<usize>> {
    let mut scored = Vec::new();
    for pair in candidates(files) {
        let both = files.zip(pair).map(|(files, index)| &files[index]);
        let share = shared_percent(both);
        if share >= 50 && may_pair(pair) {
            scored.push((Reverse((share, shared_ending(both))), pair.before, pair.after));
        }
    }
    scored.sort_unstable();
    let mut is_taken = files.map(|files| vec![false; files.len()]);
    let pairs = scored.into_iter().map(|(_, before, after)| Sides::new(before, after));
    let take = |pair: &Sides<usize>| {
        let is_free = !is_taken.before[pair.before] && !is_taken.after[pair.after];
        if is_free {
            (is_taken.before[pair.before], is_taken.after[pair.after]) = (true, true);
        }
        is_free
    };
    pairs.filter(take).collect()
}

/// For each created file, the few deleted ones that share a rare line or a rare end of its path.
fn candidates(files: Sides<&[Fingerprint]>) -> Vec<Sides<usize>> {
    // The ends of the path find the right one of a hundred empty `__init__.py`.
    let keys = |file: &Fingerprint| {
        let ends = crate::paths::ends_of(file.path).map(|end| FxBuildHasher.hash_one(end));
        Vec::from_iter(file.distinct_lines().chain(ends))
    };
    let mut holders: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    for (index, file) in files.before.iter().enumerate() {
        keys(file).into_iter().for_each(|key| holders.entry(key).or_default().push(index));
    }
    holders.retain(|_, files| files.len() <= MOST_FILES_WITH_A_LINE);
    let mut pairs = Vec::new();
    for (after, file) in files.after.iter().enumerate() {
        let mut votes: FxHashMap<usize, usize> = FxHashMap::default();
        for &before in keys(file).iter().filter_map(|key| holders.get(key)).flatten() {
            *votes.entry(before).or_default() += 1;
        }
        let mut best = Vec::from_iter(votes);
        best.sort_unstable_by_key(|&(before, votes)| (Reverse(votes), before));
        let best = best.into_iter().take(MOST_FILES_WITH_A_LINE);
        pairs.extend(best.map(|(before, _)| Sides::new(before, after)));
    }
    pairs
}

fn shared_percent(files: Sides<&Fingerprint>) -> usize {
    let Sides { before, after } = files.map(|file| &file.lines[..]);
    let longer = before.len().max(after.len());
    if longer == 0 {
        return if file_name(files.before.path) == file_name(files.after.path) { 100 } else { 0 };
    }
    let mut rest = after.iter().peekable();
    let is_shared = |line: &&u64| {
        while rest.next_if(|other| other < line).is_some() {}
        rest.next_if_eq(line).is_some()
    };
    before.iter().filter(is_shared).count() * 100 / longer
}

fn shared_ending(files: Sides<&Fingerprint>) -> usize {
    let names = files.map(|file| file.path.rsplit('/'));
    names.before.zip(names.after).take_while(|(before, after)| before == after).count()
}
