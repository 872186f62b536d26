//! What the walker keeps of each open node.

use std::ops::Range;

use super::builder::Mark;
use crate::scanner::site::Level;

/// What a node takes over from the nodes around it.
#[derive(Clone, Copy)]
pub struct WalkContext {
    pub level: Level,
    pub in_macro: bool,
    /// The id of a node that is part of the open definition.
    pub absorbed: Option<usize>,
}

/// An open node.
pub struct Frame {
    pub start: Mark,
    pub context: WalkContext,
    pub close: Close,
    /// How many of its children count in the stream.
    pub items: usize,
    pub named_children: u32,
    /// Where the branch or access section of its children starts in the stream.
    pub section: usize,
    /// The start and items of attributes that wait for the next child.
    pub prefix: Option<(Mark, usize)>,
    pub errors_before: usize,
}

/// What to do when a node ends.
#[derive(PartialEq)]
pub enum Close {
    Node,
    Group,
    Splice,
    /// Part of the flat list of an expression.
    Operand,
    Inert,
    Prefix,
    Label,
    Declaration,
    Symbols {
        symbols: Range<usize>,
        holds_position: bool,
    },
    Block {
        body: usize,
    },
}

impl Frame {
    pub fn new(start: Mark, context: WalkContext, errors_before: usize) -> Self {
        let section = start.stream;
        Self {
            start,
            context,
            close: Close::Node,
            items: 0,
            named_children: 0,
            section,
            prefix: None,
            errors_before,
        }
    }
}
