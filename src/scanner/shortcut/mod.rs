//! Leaves out of both parses the units that have the same bytes on both sides.
//!
//! Equal units cancel out, unless what is left depends on them. So those that hold a claimed name
//! are parsed all the same, and where the outlines show that others matter, they are parsed again
//! with those.

mod align;
mod needs;
mod uses;

use std::ops::Range;

use tree_sitter::Tree;

use self::align::{SkippedRange, find_skips};
use self::needs::Needs;
use self::uses::WordUses;
use super::language::{DEFAULT_EXPORT, Language};
use super::layout::lexer::first_word;
use super::layout::source::Source;
use super::limits::Unreadable;
use super::outline::Outline;
use super::parse::parse;
use super::scan_source;
use super::walk::{Names, Walked, walk};
use crate::sides::Sides;

/// With less to parse on a side, a second thread costs more than it saves. With more, two trees at
/// once take too much memory.
const BYTES_WORTH_A_THREAD: Range<usize> = 4 << 10..2 << 20;

/// After so many parses that were not enough, the next is whole.
const MAX_ROUNDS: usize = 2;

pub fn scan(
    language: &'static Language,
    sources: Sides<&Source>,
    names: &Names,
) -> Result<Sides<Outline>, Unreadable> {
    let mut skips = skips_without(names, language, sources);
    let uses = WordUses::new(language, sources.after);
    let mut trees = Sides::default();
    for _ in 0..MAX_ROUNDS {
        let walked = walk_both(language, sources, &skips, names, &mut trees)?;
        let needed = Needs::of(&uses, &skips, walked.as_ref());
        if !needed.contains(&true) {
            return Ok(walked.map(|walked| walked.outline));
        }
        let mut needed = needed.into_iter();
        skips.retain(|_| needed.next() == Some(false));
    }
    Ok(walk_both(language, sources, &[], names, &mut trees)?.map(|walked| walked.outline))
}

/// The outline of only those parts of a file that hold one of `names`.
pub fn scan_around(
    language: &'static Language,
    source: &Source,
    names: &Names,
) -> Result<Outline, Unreadable> {
    let skips = skips_without(names, language, Sides::new(source, source));
    let skips = Vec::from_iter(skips.into_iter().map(|skip| skip.bytes.after));
    scan_source(language, source, &skips, names)
}

fn skips_without(
    names: &Names,
    language: &'static Language,
    sources: Sides<&Source>,
) -> Vec<SkippedRange> {
    let claimed = names.iter().filter_map(|name| first_word(name)).map(str::as_bytes).collect();
    // A default export need not spell its name.
    match names.contains(DEFAULT_EXPORT) {
        true => Vec::new(),
        false => find_skips(language, sources, &claimed),
    }
}

/// `trees` has those of the round before, and gets those that the next may reuse.
fn walk_both(
    language: &'static Language,
    sources: Sides<&Source>,
    skips: &[SkippedRange],
    names: &Names,
    trees: &mut Sides<Option<Tree>>,
) -> Result<Sides<Walked>, Unreadable> {
    let (before, after) =
        skips.iter().map(|it| it.bytes.clone()).map(|it| (it.before, it.after)).unzip();
    let skipped: usize = skips.iter().map(|skip| skip.bytes.after.len()).sum();
    let length = |source: &Source| source.text.len() - skipped;
    let run = |((source, skips), tree): ((&Source, Vec<_>), &mut Option<Tree>)| {
        let parsed = parse(language, source, &skips, tree.take())?;
        let walked = walk(language, source, &parsed, &skips, names);
        *tree = (skipped > 0 && length(source) < BYTES_WORTH_A_THREAD.end).then_some(parsed.tree);
        walked
    };
    let jobs = sources.zip(Sides::new(before, after)).zip(trees.as_mut());
    let is_worth_it = sources.into_iter().all(|it| BYTES_WORTH_A_THREAD.contains(&length(it)));
    jobs.map_at_once(is_worth_it, run).try_map(|walked| walked)
}
