//! Leaves out of both parses the units that have the same bytes on both sides.
//!
//! Equal units cancel out, unless what is left depends on them. So those that hold a name which
//! matters are parsed after all, and where their order matters, both sides are parsed whole.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};
use rustc_hash::{FxHashMap, FxHashSet};

use super::language::{DEFAULT_EXPORT, Language};
use super::layout::lexer::{first_word, words};
use super::layout::source::Source;
use super::layout::units::{self, Unit};
use super::limits::Unreadable;
use super::order::Moves;
use super::outline::{Digest, Outline, SymbolKind};
use super::walk::{Names, Walked, walk};
use crate::sides::Sides;

/// With less to parse on a side, a second thread costs more than it saves. With more, two trees at
/// once take too much memory.
const BYTES_WORTH_A_THREAD: Range<usize> = 4 << 10..2 << 20;

type Holes = Sides<Vec<Range<usize>>>;
type Words<'a> = FxHashSet<&'a [u8]>;

pub fn scan(
    language: &'static Language,
    sources: Sides<&Source>,
    names: &Names,
) -> Result<Sides<Outline>, Unreadable> {
    let units = sources.map(|source| units::split(source, language.ending, language.classify));
    let holes_without = |needed: &Words| {
        let mut holes = Holes::default();
        // A default export need not spell its name.
        if !names.contains(DEFAULT_EXPORT) {
            find_holes(sources, units.as_ref().map(Vec::as_slice), needed, &mut holes);
        }
        holes
    };
    let walk_without = |holes: &Holes| walk_both(language, sources, holes, names);

    let claimed: Words =
        names.iter().filter_map(|name| first_word(name)).map(str::as_bytes).collect();
    let mut holes = holes_without(&claimed);
    let mut walked = walk_without(&holes)?;
    let one_sided = one_sided_names(walked.as_ref().map(|walked| &walked.outline));
    if holes.after.iter().any(|hole| holds_any(&sources.after.text[hole.clone()], &one_sided)) {
        holes = holes_without(&(&claimed | &one_sided));
        walked = walk_without(&holes)?;
    }
    if !holes.after.is_empty() && !holes_cancel_out(walked.as_ref(), holes.after.len()) {
        walked = walk_without(&Holes::default())?;
    }
    Ok(walked.map(|walked| walked.outline))
}

fn walk_both(
    language: &'static Language,
    sources: Sides<&Source>,
    holes: &Holes,
    names: &Names,
) -> Result<Sides<Walked>, Unreadable> {
    let jobs = sources.zip(holes.as_ref());
    let run = |(source, holes): (&Source, &Vec<_>)| walk(language, source, holes, names);
    let in_holes: usize = holes.after.iter().map(Range::len).sum();
    if sources
        .into_iter()
        .any(|source| !BYTES_WORTH_A_THREAD.contains(&(source.text.len() - in_holes)))
    {
        return jobs.try_map(run);
    }
    let (before, after) = rayon::join(|| run(jobs.before), || run(jobs.after));
    Ok(Sides::new(before?, after?))
}

fn find_holes(sources: Sides<&Source>, units: Sides<&[Unit]>, needed: &Words, holes: &mut Holes) {
    for pair in align(sources, units) {
        let text = sources.zip(pair).map(|(source, unit)| &source.text[unit.range.clone()]);
        let is_pinned = pair.before.is_pinned || pair.after.is_pinned;
        if text.before == text.after && !is_pinned && !holds_any(text.after, needed) {
            add_hole(holes, pair.map(|unit| unit.range.clone()));
        } else if let (Some(before), Some(after)) = (&pair.before.body, &pair.after.body)
            && !holds_any(&sources.after.text[pair.after.code_start..after.range.start], needed)
        {
            find_holes(sources, Sides::new(&before.members, &after.members), needed, holes);
        }
    }
}

fn holds_any(text: &[u8], needed: &Words) -> bool {
    !needed.is_empty() && words(text).any(|word| needed.contains(word))
}

/// Pairs units in order: containers by their header, and the others by all of their text.
fn align<'u>(sources: Sides<&Source>, units: Sides<&'u [Unit]>) -> Vec<Sides<&'u Unit>> {
    let keys = sources.zip(units).map(|(source, units)| {
        units.iter().map(|unit| match &unit.body {
            Some(body) => &source.text[unit.code_start..body.range.start],
            None => &source.text[unit.range.clone()],
        })
    });
    let mut input = InternedInput::default();
    input.update_before(keys.before);
    input.update_after(keys.after);
    let diff = Diff::compute(Algorithm::Myers, &input);
    let before = (0..).zip(units.before).filter(|&(index, _)| !diff.is_removed(index));
    let after = (0..).zip(units.after).filter(|&(index, _)| !diff.is_added(index));
    before.zip(after).map(|((_, before), (_, after))| Sides::new(before, after)).collect()
}

fn add_hole(holes: &mut Holes, hole: Sides<Range<usize>>) {
    match (holes.before.last_mut(), holes.after.last_mut()) {
        (Some(before), Some(after))
            if before.end == hole.before.start && after.end == hole.after.start =>
        {
            (before.end, after.end) = (hole.before.end, hole.after.end);
        }
        _ => {
            holes.before.push(hole.before);
            holes.after.push(hole.after);
        }
    }
}

fn holes_cancel_out(walked: Sides<&Walked>, holes: usize) -> bool {
    let outlines = walked.map(|walked| &walked.outline);
    // The other side may have such a block in a hole.
    let has_lone_block = |(own, other): (&Outline, &Outline)| own.has_own_empty_block(other);
    walked.into_iter().all(|walked| walked.holes_outside_functions == holes)
        && keeps_order(walked)
        && outlines.into_iter().all(has_distinct_types)
        && keeps_steps(outlines)
        && !outlines.zip(outlines.swapped()).into_iter().any(has_lone_block)
}

/// Whether code that looks the same on both sides also stands between the same holes.
fn keeps_order(walked: Sides<&Walked>) -> bool {
    let traces = walked.map(|walked| {
        let mut traces = FxHashMap::<(&str, Digest), u64>::default();
        traces.insert(("", walked.outline.module), walked.module_trace);
        for (symbol, &trace) in walked.outline.symbols.iter().zip(&walked.traces) {
            let sum = traces.entry((&symbol.name, symbol.digest)).or_default();
            *sum = sum.wrapping_add(trace);
        }
        traces
    });
    traces
        .before
        .iter()
        .all(|(code, trace)| traces.after.get(code).is_none_or(|other| other == trace))
}

/// Whether no definition or import has moved, where only a whole parse tells if that matters.
fn keeps_steps(outlines: Sides<&Outline>) -> bool {
    let types = outlines.map(|outline| {
        let types = outline.symbols.iter().zip(0..).filter(|(symbol, _)| symbol.kind.is_type());
        FxHashMap::from_iter(types.map(|(it, index)| ((&it.name, &it.parent_class), index)))
    });
    let pairs = types
        .before
        .iter()
        .filter_map(|(name, &old)| Some(Sides::new(old, *types.after.get(name)?)));
    pairs.map(Some).chain([None]).all(|symbols| {
        let code = match symbols {
            Some(symbols) => outlines.zip(symbols).map(|(own, index)| own.symbols[index].digest),
            None => outlines.map(|outline| outline.module),
        };
        let moves = Moves::within(outlines, symbols);
        moves.swapped_namesakes.is_empty()
            && !moves.past_hole
            && moves.past_step.is_none()
            && (moves.past_code.is_none() || code.before != code.after)
    })
}

/// Of two classes with one header, the holes may have been cut from one here and the other there.
fn has_distinct_types(outline: &Outline) -> bool {
    let mut seen = FxHashSet::default();
    let mut types = outline.symbols.iter().filter(|symbol| symbol.kind.is_type());
    types.all(|symbol| seen.insert((&symbol.name, &symbol.parent_class)))
}

/// The variables and imports of one side only. In a hole, each may be there a second time.
fn one_sided_names(outlines: Sides<&Outline>) -> Words<'_> {
    let names = outlines.map(|outline| {
        let variables = outline.symbols.iter().filter(|symbol| symbol.kind == SymbolKind::Variable);
        let imports =
            outline.imports.iter().map(|import| (import.name.as_str(), import.source.as_str()));
        variables.map(|symbol| (symbol.name.as_str(), "")).chain(imports).collect::<FxHashSet<_>>()
    });
    let one_sided = names.before.symmetric_difference(&names.after);
    one_sided
        .filter_map(|(name, source)| first_word(name).or(first_word(source)))
        .map(str::as_bytes)
        .collect()
}
