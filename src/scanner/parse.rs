//! Runs the parser, and keeps each syntax error from spreading.
//!
//! A parser that recovers from an error may swallow the rest of the file. So each unit that holds
//! an error is cut out and parsed apart, as an island, and the others are parsed without it.

use std::cmp::Reverse;
use std::ops::Range;

use tree_sitter::{Node, Tree};

use super::language::Language;
use super::layout::source::Source;
use super::layout::units::{Ending, MAX_DEPTH, Splitter, Unit};
use super::limits::Unreadable;
use super::parser::SourceParser;
use super::site::{children, leaves};

pub struct Parsed {
    pub tree: Tree,
    /// What `tree` leaves out, in source order.
    pub cuts: Vec<Cut>,
}

pub struct Cut {
    pub range: Range<usize>,
    pub filling: Filling,
}

pub enum Filling {
    /// Units that are the same on both sides, which nobody reads.
    Skipped,
    /// A statement that a repair hid from the parser.
    Hidden,
    /// A unit with an error, parsed within the headers of its containers.
    Island(Tree),
}

/// Parses all but `skips`, which are in source order. `earlier` is a tree with more left out.
pub fn parse(
    language: &Language,
    source: &Source,
    skips: &[Range<usize>],
    earlier: Option<Tree>,
) -> Result<Parsed, Unreadable> {
    let whole = 0..source.text.len();
    let parser = SourceParser::new(&(language.grammar)(), source);
    let splitter = Splitter::new(source, language.ending, language.classify);
    let mut job = ParseJob { parser, splitter, skips, ending: language.ending };
    let ranges = || without(whole.clone(), skips);
    // How a parser recovers from an error depends on what it reuses.
    let is_sound = |tree: &Tree| !tree.root_node().has_error();
    let reparsed = earlier.filter(is_sound).map(|it| job.parser.reparse(ranges(), Some(&it)));
    let mut tree = match reparsed.transpose()?.filter(is_sound) {
        Some(tree) => tree,
        None => job.parser.parse(ranges())?,
    };
    let mut cuts = Vec::new();
    if tree.root_node().has_error() {
        let units = job.splitter.top_level();
        // An opening tag tells a parser which language follows.
        let opening = units
            .first()
            .filter(|unit| unit.is_pinned && !unit.is_container)
            .map(|unit| unit.range.clone());
        job.isolate(&units, opening.as_slice(), &errors(tree.root_node()), &mut cuts)?;
    }
    let islands: Vec<_> = cuts.iter().map(|cut| cut.range.clone()).collect();
    let is_outside =
        |skip: &&Range<usize>| first_overlap(&islands, &(skip.start..skip.start + 1)).is_none();
    let skips = skips.iter().filter(is_outside).cloned();
    cuts.extend(skips.map(|range| Cut { range, filling: Filling::Skipped }));
    if !islands.is_empty() {
        cuts.sort_by_key(|cut| cut.range.start);
        let left_out: Vec<_> = cuts.iter().map(|cut| cut.range.clone()).collect();
        tree = job.parser.parse(without(whole, &left_out))?;
    }
    let hidden = source.hidden_statements.iter().cloned();
    cuts.extend(hidden.map(|range| Cut { range, filling: Filling::Hidden }));
    cuts.sort_by_key(|cut| cut.range.start);
    Ok(Parsed { tree, cuts })
}

struct ParseJob<'a> {
    parser: SourceParser<'a>,
    splitter: Splitter<'a>,
    skips: &'a [Range<usize>],
    ending: Ending,
}

impl ParseJob<'_> {
    /// `context` holds the headers and closing brackets of the containers around `units`.
    fn isolate(
        &mut self,
        units: &[Unit],
        context: &[Range<usize>],
        errors: &[Range<usize>],
        islands: &mut Vec<Cut>,
    ) -> Result<(), Unreadable> {
        let with = |ranges: &[Range<usize>]| {
            let mut all = [context, ranges].concat();
            all.sort_by_key(|range| (range.start, Reverse(range.end)));
            // The opening unit holds its own header and members.
            all.dedup_by(|next, kept| next.end <= kept.end);
            all
        };
        for unit in units {
            let is_skipped = first_overlap(self.skips, &unit.range)
                .is_some_and(|skip| skip.start <= unit.range.start && unit.range.end <= skip.end);
            if is_skipped || first_overlap(errors, &unit.range).is_none() {
                continue;
            }
            // Only a closing bracket tells the walker which container an island lies in.
            let has_shell = self.ending != Ending::Indentation && context.len() < 2 * MAX_DEPTH;
            let members = if has_shell { self.splitter.members(unit) } else { Vec::new() };
            if let Some((first, last)) = members.first().zip(members.last()) {
                let shell =
                    with(&[unit.range.start..first.range.start, last.range.end..unit.range.end]);
                if !self.parser.parse(shell.clone())?.root_node().has_error() {
                    self.isolate(&members, &shell, errors, islands)?;
                    continue;
                }
            }
            let tree = self.parser.parse(with(std::slice::from_ref(&unit.range)))?;
            if tree.root_node().has_error() {
                islands.push(Cut { range: unit.range.clone(), filling: Filling::Island(tree) });
            }
        }
        Ok(())
    }
}

/// The innermost places of a tree that are known to be wrong, in source order.
fn errors(root: Node) -> Vec<Range<usize>> {
    let wrong_children =
        |node: Node<'_>| !node.is_error() && children(node).any(|child| child.has_error());
    let nodes = leaves(root, |node| {
        wrong_children(node).then(|| children(node).filter(Node::has_error).collect())
    });
    // A missing token has no width, and may belong to the unit on either side of it.
    nodes.iter().map(|node| node.start_byte().saturating_sub(1)..node.end_byte() + 1).collect()
}

/// The first of `sorted` that shares a byte with `range`.
fn first_overlap<'a>(sorted: &'a [Range<usize>], range: &Range<usize>) -> Option<&'a Range<usize>> {
    let first = sorted.partition_point(|other| other.end <= range.start);
    sorted.get(first).filter(|other| other.start < range.end)
}

/// The parts of `whole` between `left_out`, which is in source order.
pub fn without(whole: Range<usize>, left_out: &[Range<usize>]) -> Vec<Range<usize>> {
    let starts = std::iter::once(whole.start).chain(left_out.iter().map(|range| range.end));
    let ends = left_out.iter().map(|range| range.start).chain([whole.end]);
    starts.zip(ends).map(|(start, end)| start..end).filter(|part| !part.is_empty()).collect()
}
