//! Runs the parser, and keeps each syntax error from spreading.
//!
//! A parser that recovers from an error may swallow the rest of the file. So each unit that holds
//! an error is cut out and parsed apart, as an island, and the others are parsed without it.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Once;

use tree_sitter::{Node, Parser, Tree};

use super::language::Language;
use super::layout::source::Source;
use super::layout::units::{self, Ending, Unit};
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
    Hole,
    /// A statement that a repair hid from the parser.
    Hidden,
    /// A unit with an error, parsed within the headers of its containers.
    Island(Tree),
}

/// Parses all but `holes`, which are in source order.
pub fn parse(language: &Language, source: &Source, holes: &[Range<usize>]) -> Parsed {
    let whole = 0..source.text.len();
    let job = Job { grammar: (language.grammar)(), source, holes, ending: language.ending };
    let mut tree = job.parse(without(whole.clone(), holes));
    let mut cuts = Vec::new();
    if tree.root_node().has_error() {
        let units = units::split(source, language.ending, language.classify);
        // An opening tag tells a parser which language follows.
        let opening = units
            .first()
            .filter(|unit| unit.is_pinned && unit.body.is_none())
            .map(|unit| unit.range.clone());
        job.isolate(&units, opening.as_slice(), &errors(tree.root_node()), &mut cuts);
    }
    let islands: Vec<_> = cuts.iter().map(|cut| cut.range.clone()).collect();
    let is_outside =
        |hole: &&Range<usize>| first_overlap(&islands, &(hole.start..hole.start + 1)).is_none();
    let holes = holes.iter().filter(is_outside).cloned();
    cuts.extend(holes.map(|range| Cut { range, filling: Filling::Hole }));
    if !islands.is_empty() {
        cuts.sort_by_key(|cut| cut.range.start);
        let left_out: Vec<_> = cuts.iter().map(|cut| cut.range.clone()).collect();
        tree = job.parse(without(whole, &left_out));
    }
    let hidden = source.hidden_statements.iter().cloned();
    cuts.extend(hidden.map(|range| Cut { range, filling: Filling::Hidden }));
    cuts.sort_by_key(|cut| cut.range.start);
    Parsed { tree, cuts }
}

struct Job<'a> {
    grammar: tree_sitter::Language,
    source: &'a Source<'a>,
    holes: &'a [Range<usize>],
    ending: Ending,
}

impl Job<'_> {
    /// `context` holds the headers and closing brackets of the containers around `units`.
    fn isolate(
        &self,
        units: &[Unit],
        context: &[Range<usize>],
        errors: &[Range<usize>],
        islands: &mut Vec<Cut>,
    ) {
        let with = |ranges: &[Range<usize>]| {
            let mut all = [context, ranges].concat();
            all.sort_by_key(|range| (range.start, Reverse(range.end)));
            // The opening unit holds its own header and members.
            all.dedup_by(|next, kept| next.end <= kept.end);
            all
        };
        for unit in units {
            let is_hole = first_overlap(self.holes, &unit.range)
                .is_some_and(|hole| hole.start <= unit.range.start && unit.range.end <= hole.end);
            if is_hole || first_overlap(errors, &unit.range).is_none() {
                continue;
            }
            // Only a closing bracket tells the walker which container an island lies in.
            if let Some(body) = unit.body.as_ref().filter(|_| self.ending != Ending::Indentation) {
                let shell =
                    with(&[unit.range.start..body.range.start, body.range.end..unit.range.end]);
                if !self.parse(shell.clone()).root_node().has_error() {
                    self.isolate(&body.members, &shell, errors, islands);
                    continue;
                }
            }
            let tree = self.parse(with(std::slice::from_ref(&unit.range)));
            if tree.root_node().has_error() {
                islands.push(Cut { range: unit.range.clone(), filling: Filling::Island(tree) });
            }
        }
    }

    fn parse(&self, mut ranges: Vec<Range<usize>>) -> Tree {
        ranges.retain(|range| !range.is_empty());
        if ranges.is_empty() {
            // To the parser, no range means all of the text.
            ranges.push(0..0);
        }
        let included = ranges.into_iter().map(|range| tree_sitter::Range {
            start_point: self.source.point(range.start),
            end_point: self.source.point(range.end),
            start_byte: range.start,
            end_byte: range.end,
        });
        PARSER.with_borrow_mut(|parser| {
            parser.set_language(&self.grammar).expect("the grammars are built for this parser");
            parser
                .set_included_ranges(&included.collect::<Vec<_>>())
                .expect("units do not overlap");
            parser.parse(self.source.parser_text(), None).expect("nothing cancels a parse")
        })
    }
}

thread_local! {
    static PARSER: RefCell<Parser> = {
        share_allocator();
        RefCell::new(Parser::new())
    };
}

/// The parser allocates each node by itself, and mimalloc does that far faster than the C library.
fn share_allocator() {
    static SHARED: Once = Once::new();
    SHARED.call_once(|| {
        let allocator = tree_sitter::Allocator {
            malloc: libmimalloc_sys::mi_malloc,
            calloc: libmimalloc_sys::mi_calloc,
            realloc: libmimalloc_sys::mi_realloc,
            free: libmimalloc_sys::mi_free,
        };
        // SAFETY: every tree comes from `PARSER`, so tree-sitter has allocated nothing yet.
        unsafe { tree_sitter::set_allocator(Some(allocator)) };
    });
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

fn without(whole: Range<usize>, left_out: &[Range<usize>]) -> Vec<Range<usize>> {
    let starts = std::iter::once(whole.start).chain(left_out.iter().map(|range| range.end));
    let ends = left_out.iter().map(|range| range.start).chain([whole.end]);
    starts.zip(ends).map(|(start, end)| start..end).collect()
}
