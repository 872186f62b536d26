//! tree-sitter's parser, with a fast allocator and budgets for memory and error recovery.

use std::cell::Cell;
use std::ffi::c_void;
use std::ops::{ControlFlow, Range};
use std::sync::Once;

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use super::layout::source::Source;
use super::limits::Unreadable;

/// Error recovery takes ten times as long as parsing, and tree-sitter does not say when it is at it.
/// But it then grows some 50 lists for each report of progress, and on valid code next to none. So
/// this counts those, which unlike a time is the same in each run. Random words use it up in 0.5 MB.
const RECOVERY_BUDGET: usize = 200_000;
/// What each report of progress adds to the budget, so that no amount of valid code uses it up.
const ALLOWANCE: usize = 4;
/// The tree grows by about 4 KB between two reports.
const MAX_REPORTS: usize = 160_000;

thread_local! {
    static GROWN_LISTS: Cell<usize> = const { Cell::new(0) };
}

/// The parser of one side of one file. A shared one would keep lists that earlier files have grown.
pub struct SourceParser<'s> {
    parser: Parser,
    source: &'s Source<'s>,
}

impl<'s> SourceParser<'s> {
    pub fn new(grammar: &tree_sitter::Language, source: &'s Source<'s>) -> Self {
        Self { parser: parser_for(grammar), source }
    }

    /// Parses these parts of the text, as if there were nothing between them.
    pub fn parse(&mut self, ranges: Vec<Range<usize>>) -> Result<Tree, Unreadable> {
        self.reparse(ranges, None)
    }

    /// The same, with what can be reused of a tree of other parts of this text.
    pub fn reparse(
        &mut self,
        mut ranges: Vec<Range<usize>>,
        earlier: Option<&Tree>,
    ) -> Result<Tree, Unreadable> {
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
        self.parser.set_included_ranges(&Vec::from_iter(included)).expect("units do not overlap");
        let (grown_before, mut reports) = (GROWN_LISTS.get(), 0);
        let mut within_budget = |_: &ParseState| {
            reports += 1;
            let is_lost = GROWN_LISTS.get() - grown_before > RECOVERY_BUDGET + reports * ALLOWANCE;
            if is_lost || reports > MAX_REPORTS {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let options = ParseOptions::new().progress_callback(&mut within_budget);
        let text = self.source.parser_text();
        let mut read = |offset, _| text.get(offset..).unwrap_or_default();
        let tree = self.parser.parse_with_options(&mut read, earlier, Some(options));
        tree.ok_or(if reports > MAX_REPORTS {
            Unreadable::TreeTooLarge
        } else {
            Unreadable::NoCode
        })
    }
}

/// The one way to get a parser, since the allocator must be set before the first is made.
pub fn parser_for(grammar: &tree_sitter::Language) -> Parser {
    share_allocator();
    let mut parser = Parser::new();
    parser.set_language(grammar).expect("the grammars are built for this parser");
    parser
}

/// The parser allocates each node by itself, and mimalloc does that far faster than the C library.
fn share_allocator() {
    static SHARED: Once = Once::new();
    SHARED.call_once(|| {
        let allocator = tree_sitter::Allocator {
            malloc: libmimalloc_sys::mi_malloc,
            calloc: libmimalloc_sys::mi_calloc,
            realloc: counting_realloc,
            free: libmimalloc_sys::mi_free,
        };
        // SAFETY: every parser comes from `parser_for`, so tree-sitter has allocated nothing yet.
        unsafe { tree_sitter::set_allocator(Some(allocator)) };
    });
}

unsafe extern "C" fn counting_realloc(list: *mut c_void, size: usize) -> *mut c_void {
    GROWN_LISTS.set(GROWN_LISTS.get() + 1);
    // SAFETY: tree-sitter passes null, or what it got from mimalloc.
    unsafe { libmimalloc_sys::mi_realloc(list, size) }
}
