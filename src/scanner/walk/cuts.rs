//! What the main tree leaves out: skipped ranges, hidden statements, and islands with a tree of their own.

use std::ops::Range;

use tree_sitter::{Node, Tree};

use super::Walker;
use super::damage::Error;
use super::unparsed::Unparsed;
use crate::scanner::parse::Filling;
use crate::scanner::site::{children, leaves};

impl<'t> Walker<'t> {
    /// Accounts for what the tree leaves out before `offset`.
    pub(super) fn pass_cuts(&mut self, offset: usize) {
        while let Some((cut, rest)) =
            self.cuts.split_first().filter(|(cut, _)| cut.range.start < offset)
        {
            self.cuts = rest;
            // A hidden statement may lie in a skipped range.
            if cut.range.start < self.consumed && matches!(cut.filling, Filling::Hidden) {
                continue;
            }
            self.unparsed(cut.range.start, Unparsed::Header);
            match &cut.filling {
                Filling::Skipped => {
                    // It lies in a node that counts as a whole, such as an import.
                    if cut.range.start < self.consumed {
                        self.misplaced_skips
                            .push(self.skips.partition_point(|it| it.start < cut.range.start));
                    }
                    self.builder.stream.skips += 1;
                }
                Filling::Hidden => self.unparsed(cut.range.end, Unparsed::Code),
                Filling::Island(tree) => self.visit_island(tree, cut.range.clone()),
            }
            self.consumed = self.consumed.max(cut.range.end);
        }
    }

    pub(super) fn unparsed_up_to(&mut self, offset: usize) {
        if self.consumed < offset {
            self.pass_cuts(offset);
            self.unparsed(offset, Unparsed::Header);
        }
    }

    fn visit_island(&mut self, tree: &'t Tree, range: Range<usize>) {
        let root = tree.root_node();
        let overlaps = |node: &Node| node.start_byte() < range.end && range.start < node.end_byte();
        let is_inside = |node: Node| {
            node != root && range.start <= node.start_byte() && node.end_byte() <= range.end
        };
        let nodes = leaves(root, |node| {
            (!is_inside(node)).then(|| children(node).filter(overlaps).collect())
        });
        let errors_before = self.errors.len();
        self.island = Some(range.clone());
        nodes.into_iter().for_each(|node| self.visit(node));
        self.unparsed_up_to(range.end);
        self.island = None;
        if self.errors.len() == errors_before {
            self.errors.push(Error { range, within: None });
        }
    }
}
