//! Leaves out of both parses the units that have the same bytes on both sides.
//!
//! Equal units cancel out, unless what is left depends on them: on its order around them, or on
//! a name that they hold too. [`scan`] checks for that, and then gives way to two whole parses.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};
use rustc_hash::{FxHashMap, FxHashSet};

use super::language::Language;
use super::layout::lexer::{Kind, words};
use super::layout::source::Source;
use super::layout::units::{self, Unit};
use super::outline::{Digest, Outline, SymbolKind};
use super::walk::{Names, Walked, walk};
use crate::sides::Sides;

type Holes = Vec<Range<usize>>;

pub fn scan(language: &'static Language, sources: Sides<&Source>) -> Option<Sides<Outline>> {
    let units = sources.map(|source| units::split(source, language.ending, language.classify));
    let mut holes = Sides::<Holes>::default();
    find_holes(sources, units.as_ref().map(Vec::as_slice), &mut holes);
    let walked = sources
        .zip(holes.as_ref())
        .map(|(source, holes)| walk(language, source, holes, &Names::new()));
    let outlines = walked.as_ref().map(|walked| &walked.outline);
    let is_safe = holes.after.is_empty()
        || (walked
            .as_ref()
            .into_iter()
            .all(|walked| walked.holes_outside_functions == holes.after.len())
            && keeps_order(walked.as_ref())
            && outlines.into_iter().all(has_distinct_types)
&& empty_blocks_have_twins(outlines)
            && !holds_any(sources.after, &holes.after, &one_sided_names(outlines)));
    is_safe.then(|| walked.map(|walked| walked.outline))
}

fn find_holes(sources: Sides<&Source>, units: Sides<&[Unit]>, holes: &mut Sides<Holes>) {
    for pair in align(sources, units) {
        let text = sources
            .zip(pair)
            .map(|(source, unit)| &source.text[unit.range.clone()]);
        if text.before == text.after && !pair.before.is_pinned && !pair.after.is_pinned {
            add_hole(holes, pair.map(|unit| unit.range.clone()));
        } else if let (Some(before), Some(after)) = (&pair.before.body, &pair.after.body) {
            find_holes(sources, Sides::new(&before.members, &after.members), holes);
        }
    }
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
    let before = (0..)
        .zip(units.before)
        .filter(|&(index, _)| !diff.is_removed(index));
    let after = (0..)
        .zip(units.after)
        .filter(|&(index, _)| !diff.is_added(index));
    before
        .zip(after)
        .map(|((_, before), (_, after))| Sides::new(before, after))
        .collect()
}

fn add_hole(holes: &mut Sides<Holes>, hole: Sides<Range<usize>>) {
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

/// Of two classes with one header, the holes may have been cut from one here and the other there.
fn has_distinct_types(outline: &Outline) -> bool {
    let mut seen = FxHashSet::default();
    let mut types = outline.symbols.iter().filter(|symbol| symbol.kind.is_type());
    types.all(|symbol| seen.insert((&symbol.name, &symbol.parent_class)))
}

/// An empty block is no change if the other side has one with its header, perhaps in a hole.
fn empty_blocks_have_twins(outlines: Sides<&Outline>) -> bool {
    let headers = outlines.map(|outline| {
        outline
            .blocks
            .iter()
            .map(|block| block.header)
            .collect::<FxHashSet<_>>()
    });
    outlines
        .zip(headers.swapped())
        .into_iter()
        .all(|(outline, others)| {
            outline
                .blocks
                .iter()
                .all(|block| !block.is_empty || others.contains(&block.header))
        })
}

/// The variables and imports of one side only. In a hole, each may be there a second time.
fn one_sided_names(outlines: Sides<&Outline>) -> FxHashSet<&[u8]> {
    let names = outlines.map(|outline| {
        let variables = outline
            .symbols
            .iter()
            .filter(|symbol| symbol.kind == SymbolKind::Variable);
        let imports = outline
            .imports
            .iter()
            .map(|import| (import.name.as_str(), import.source.as_str()));
        variables
            .map(|symbol| (symbol.name.as_str(), ""))
            .chain(imports)
            .collect::<FxHashSet<_>>()
    });
    let one_sided = names.before.symmetric_difference(&names.after);
    one_sided
        .filter_map(|(name, source)| {
            let source = source.as_bytes();
            included_path(source).or(words(name.as_bytes()).chain(words(source).last()).next())
        })
        .collect()
}

/// The `<vector>` of `#include <vector>`, which is no use of the word `vector`.
fn included_path(line: &[u8]) -> Option<&[u8]> {
    let start = line
        .iter()
        .position(|byte| b"<\"".contains(byte))
        .filter(|_| line[0] == b'#')?;
    let length = line[start + 1..]
        .iter()
        .position(|byte| b">\"".contains(byte))?;
    Some(&line[start..start + length + 2])
}

fn holds_any(source: &Source, holes: &Holes, names: &FxHashSet<&[u8]>) -> bool {
    let holds = |index: usize| match source.tokens[index].kind {
        Kind::Word => names.contains(source.token(index)),
        Kind::Text | Kind::Directive => {
            let token = source.token(index);
            words(token)
                .chain(included_path(token))
                .any(|word| names.contains(word))
        }
        _ => false,
    };
    !names.is_empty()
        && holes
            .iter()
            .any(|hole| (source.token_index(hole.start)..source.token_index(hole.end)).any(holds))
}
