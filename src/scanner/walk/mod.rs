//! One pass over a syntax tree, for every language. Open nodes are kept in a list, so deep input
//! costs heap and never stack.

mod builder;
mod cuts;
mod damage;
mod frame;
mod implicit;
mod mentions;
mod steps;
mod stream;
mod unparsed;

use std::ops::Range;

use tree_sitter::Node;

pub use mentions::Names;

use self::builder::{Builder, ImportContext, Mark, Placement, Written};
use self::frame::{Close, Frame, WalkContext};
use self::unparsed::Unparsed;
use super::language::{Imported, Language, Name, Pragmas, Role};
use super::layout::source::Source;
use super::layout::units::Ending;
use super::limits::{MAX_DEFINITIONS, Unreadable, within_limits};
use super::order::{Effect, Order};
use super::outline::{Call, MentionForm, Outline, Symbol};
use super::parse::{Cut, Parsed};
use super::precedence::{Operator, is_outer_operand};
use super::rules::Rules;
use super::signs::{self, SymbolBytes};
use super::site::{Level, NodeContext, children};

/// An outline, with what the shortcut needs in order to check itself.
pub struct Walked {
    pub outline: Outline,
    /// The skips, by their index, that lie where the walk did not go.
    pub misplaced_skips: Vec<usize>,
    /// Between which skips the top-level code stands.
    pub module_order_hash: u64,
    /// One for each symbol.
    pub layouts: Vec<SymbolLayout>,
}

pub struct SymbolLayout {
    /// The indices of the skips in it.
    pub skips: Range<usize>,
    /// Between which skips its code stands.
    pub order_hash: u64,
}

/// Outlines all of `source` but `skips`, which `parsed` leaves out.
pub fn walk(
    language: &'static Language,
    source: &Source,
    parsed: &Parsed,
    skips: &[Range<usize>],
    names: &Names,
) -> Result<Walked, Unreadable> {
    let root = parsed.tree.root_node();
    let mut builder = Builder::new(source);
    let frame = Frame::new(
        builder.mark(0),
        WalkContext { level: Level::Top, in_macro: false, absorbed: None },
        0,
    );
    let mut walker = Walker {
        language,
        rules: super::languages::rules(language),
        source,
        names,
        builder,
        cuts: &parsed.cuts,
        rejected: &source.rejected,
        nodes: vec![root],
        frame,
        outer_frames: Vec::new(),
        consumed: 0,
        errors: Vec::new(),
        island: None,
        locals: implicit::Locals::default(),
        skips,
        misplaced_skips: Vec::new(),
    };
    children(root).for_each(|child| walker.visit(child));
    if walker.is_past_limit() {
        return Err(Unreadable::TooManyDefinitions);
    }
    let walked = walker.finish(root);
    within_limits(&walked.outline)?;
    Ok(walked)
}

struct Walker<'t> {
    language: &'static Language,
    rules: &'static Rules,
    source: &'t Source<'t>,
    names: &'t Names,
    builder: Builder<'t>,
    /// Those still ahead.
    cuts: &'t [Cut],
    /// Those still ahead.
    rejected: &'t [usize],
    /// The node of each frame.
    nodes: Vec<Node<'t>>,
    frame: Frame,
    outer_frames: Vec<Frame>,
    /// Each byte before this offset is accounted for, whether the tree shows it or not.
    consumed: usize,
    errors: Vec<damage::Error>,
    island: Option<Range<usize>>,
    locals: implicit::Locals<'t>,
    skips: &'t [Range<usize>],
    misplaced_skips: Vec<usize>,
}

impl<'t> Walker<'t> {
    fn is_past_limit(&self) -> bool {
        self.builder.outline.symbols.len() > MAX_DEFINITIONS
    }

    fn visit(&mut self, root: Node<'t>) {
        let mut cursor = root.walk();
        // To ask the cursor for a sibling that is not there costs as much as to get one.
        let mut siblings_left = Vec::with_capacity(32);
        while !self.is_past_limit() {
            let node = cursor.node();
            if self.enter(node) {
                if cursor.goto_first_child() {
                    siblings_left.push(node.child_count());
                    continue;
                }
                self.token(node, &self.source.text[node.byte_range()]);
                self.leave();
            }
            loop {
                let Some(left) = siblings_left.last_mut() else { return };
                *left -= 1;
                if *left > 0 && cursor.goto_next_sibling() {
                    break;
                }
                siblings_left.pop();
                cursor.goto_parent();
                self.leave();
            }
        }
    }

    /// Returns whether the node was opened, so that its children are to be visited.
    fn enter(&mut self, node: Node<'t>) -> bool {
        self.pass_cuts(node.start_byte());
        let role = self.role_of(node);
        let order = matches!(role, Role::Define(_) | Role::Import(_) | Role::Block(_))
            .then(|| (self.language.order)(&self.context(node), &role));
        self.frame.named_children += u32::from(node.is_named() && !node.is_extra());
        match role {
            Role::Plain if node.child_count() == 0 && !node.is_error() => self.leaf(node),
            Role::Skip => {
                self.pass(node);
                if !node.is_named() {
                    // A dropped comma still keeps two strings apart.
                    self.builder.stream.position();
                }
            }
            Role::Token(token) => self.token(node, &token),
            Role::Text(text) => self.text(node, &text),
            Role::Template(text) => {
                self.text(node, &text);
                self.note_template(&text, node.start_byte());
            }
            Role::Pragmas(pragmas) => self.pragmas(node, &pragmas),
            Role::Opaque => self.unparsed(node.end_byte(), Unparsed::Code),
            Role::Label if node.child_count() == 0 => {
                match self.source.text.get(node.start_byte()) {
                    _ if node.is_named() => self.leaf(node),
                    // The line end after `#if` takes in blank lines, also past a skipped range.
                    Some(b'\n') => self.unparsed_up_to(node.start_byte()),
                    _ => self.pass(node),
                }
                self.frame.section = self.builder.stream.position();
            }
            Role::Tagged(tag) => {
                self.open_tagged(node, &tag);
                return true;
            }
            Role::Naming(names) => self.naming(node, &names),
            Role::Local => self.local(node),
            Role::CallUnlessLocal => self.call_unless_local(node),
            Role::Import(imports) if !node.has_error() => self.import(node, imports, order),
            role => {
                self.open(node, role, order);
                return true;
            }
        }
        false
    }

    fn role_of(&mut self, node: Node<'t>) -> Role<'t> {
        if matches!(self.frame.close, Close::Block { body } if body == node.id()) {
            self.unparsed_up_to(node.start_byte());
            self.builder.end_block_header();
            self.frame.items = 0;
            return Role::Group;
        }
        let Some(rule) = self.rules.get(node) else {
            return Role::Plain;
        };
        // Without structure, a comma may be all that tells two texts apart.
        let is_stray = !node.is_named() && self.nodes.last().is_some_and(Node::is_error);
        if is_stray || self.frame.context.absorbed == Some(node.id()) {
            return Role::Plain;
        }
        rule(&self.context(node))
    }

    fn context(&self, node: Node<'t>) -> NodeContext<'_, 't> {
        NodeContext {
            node,
            level: self.frame.context.level,
            in_macro: self.frame.context.in_macro,
            position: self.frame.named_children,
            type_name: self.builder.type_name(),
            ancestors: &self.nodes,
            source: self.source,
            language: self.language,
            rules: self.rules,
            start: self.frame.prefix.map_or(node.start_byte(), |(start, _)| start.offset),
        }
    }

    /// A definition stands where its declaration starts, `export const` and all.
    fn placement(&self, start: Mark, order: Option<Order>) -> Placement {
        let frames = std::iter::once(&self.frame).chain(self.outer_frames.iter().rev());
        let declaration = frames.take_while(|frame| frame.close == Close::Declaration).last();
        Placement {
            section: self.frame.section,
            declaration: declaration.map_or(start, |frame| frame.start).stream,
            order: order.unwrap_or(Effect::Hoisted.into()),
        }
    }

    fn is_operand(&self, node: Node) -> bool {
        let parent = *self.nodes.last().expect("the root stays open");
        self.rules.operator(node).is_some_and(|own| !matches!(own, Operator::Parentheses))
            && self.rules.operator(parent).is_some_and(|outer| {
                matches!(outer, Operator::Parentheses) || is_outer_operand(node, parent)
            })
    }

    fn open(&mut self, node: Node<'t>, role: Role<'t>, order: Option<Order>) {
        let (start, items) = match role {
            // Marking the stream would keep the text before from joining the text inside.
            Role::Splice => (self.frame.start, 0),
            _ => self.start_of(node),
        };
        let mut frame = Frame { items, ..Frame::new(start, self.frame.context, self.errors.len()) };
        let section = self.frame.section;
        match role {
            Role::Group => frame.close = Close::Group,
            Role::Splice => {
                (frame.close, frame.section) = (Close::Splice, section);
                frame.prefix = self.frame.prefix.take();
            }
            Role::Inert => frame.close = Close::Inert,
            Role::Prefix => frame.close = Close::Prefix,
            Role::Label => frame.close = Close::Label,
            Role::Closure => frame.context.level = Level::Local,
            Role::Declaration => (frame.close, frame.section) = (Close::Declaration, section),
            Role::Define(definition) => {
                frame.context.level =
                    if definition.kind.is_type() { Level::Member } else { Level::Local };
                frame.context.absorbed = definition.absorbs;
                let holds_position = definition.holds_position;
                let symbols =
                    self.builder.open_symbol(definition, start, self.placement(start, order));
                frame.close = Close::Symbols { symbols, holds_position };
            }
            Role::Block(head) => {
                if head.owner.is_some() {
                    frame.context.level = Level::Member;
                }
                frame.close = Close::Block { body: head.body.id() };
                self.builder.open_block(
                    head.scopes,
                    head.owner,
                    start,
                    self.placement(start, order),
                );
            }
            Role::Call(name) => self.call(name),
            Role::Macro(name) => {
                frame.context.in_macro = true;
                name.into_iter().for_each(|name| self.call(name));
            }
            _ => {}
        }
        if frame.close == Close::Node && self.is_operand(node) {
            frame.close = Close::Operand;
        }
        self.nodes.push(node);
        self.outer_frames.push(std::mem::replace(&mut self.frame, frame));
    }

    /// Where a node starts and how many items it has so far, with the attributes before it.
    fn start_of(&mut self, node: Node) -> (Mark, usize) {
        let prefix = self.frame.prefix.take();
        prefix.unwrap_or_else(|| (self.builder.mark(node.start_byte()), 0))
    }

    fn leave(&mut self) {
        let node = *self.nodes.last().expect("the root stays open");
        let end = node.end_byte();
        self.unparsed_up_to(end);
        self.note_damage(node);
        self.nodes.pop();
        let outer = self.outer_frames.pop().expect("the root stays open");
        let frame = std::mem::replace(&mut self.frame, outer);
        let items = frame.items + frame.prefix.map_or(0, |(_, items)| items);
        if matches!(frame.close, Close::Splice | Close::Operand) {
            self.frame.items += items;
            return;
        }
        self.builder.stream.end_node(items);
        let in_declaration = self.frame.close == Close::Declaration;
        match frame.close {
            Close::Symbols { symbols, holds_position } => {
                self.builder.close_symbol(symbols.clone(), frame.start, end, in_declaration);
                if holds_position {
                    let name = self.builder.outline.symbols[symbols.start].name.clone();
                    self.emit(name.as_bytes(), end);
                }
            }
            Close::Block { .. } => self.builder.close_block(self.frame.context.level == Level::Top),
            Close::Declaration
                if self.builder.close_declaration(frame.start, end, in_declaration) => {}
            Close::Prefix => self.frame.prefix = Some((frame.start, items.min(1))),
            close => {
                self.frame.items += items.min(1);
                match close {
                    Close::Label => self.frame.section = self.builder.stream.position(),
                    Close::Inert => self.builder.inert(frame.start),
                    _ => {}
                }
            }
        }
    }

    fn leaf(&mut self, node: Node<'t>) {
        let token = &self.source.text[node.byte_range()];
        let is_grouping = matches!(self.frame.close, Close::Group | Close::Splice)
            && matches!(token, b"(" | b")" | b"{" | b"}");
        if token.is_empty() || (is_grouping && !node.is_named()) {
            self.pass(node);
        } else {
            self.token(node, token);
        }
    }

    fn pass(&mut self, node: Node) {
        self.unparsed_up_to(node.start_byte());
        self.note_rejected(node);
        self.consumed = self.consumed.max(node.end_byte());
    }

    fn token(&mut self, node: Node<'t>, token: &[u8]) {
        self.pass(node);
        self.emit(token, node.start_byte());
        self.note_name(node, token);
    }

    fn emit(&mut self, token: &[u8], offset: usize) {
        self.builder.token(token, offset);
        self.frame.items += 1 + self.frame.prefix.take().map_or(0, |(_, items)| items);
    }

    fn text(&mut self, node: Node<'t>, text: &[u8]) {
        self.pass(node);
        self.join_text(text, node.start_byte());
    }

    fn join_text(&mut self, text: &[u8], offset: usize) {
        if !self.builder.text(text, offset) {
            self.frame.items += 1;
        }
        self.note_text(text, offset);
    }

    fn pragmas(&mut self, comment: Node<'t>, Pragmas { here, for_next }: &Pragmas) {
        self.pass(comment);
        if !here.is_empty() {
            self.emit(here, comment.start_byte());
        }
        if !for_next.is_empty() {
            let (start, _) = self.start_of(comment);
            self.builder.token(for_next, comment.start_byte());
            self.frame.prefix = Some((start, 1));
        }
    }

    fn call(&mut self, name: Name) {
        let offset = name.range.start;
        let qualifiers = self.qualifiers_of(&name);
        self.builder.call(Call { name: name.text, qualifiers, line: self.source.line(offset) });
    }

    fn import(&mut self, node: Node<'t>, imports: Vec<Imported>, order: Option<Order>) {
        let (start, _) = self.start_of(node);
        self.pass(node);
        let is_top_level = self.frame.context.level == Level::Top;
        if !is_top_level {
            imports.iter().for_each(|import| {
                self.note(import.original.as_bytes(), MentionForm::Used, start.offset)
            });
        }
        let in_declaration = self.frame.close == Close::Declaration;
        let context =
            ImportContext { placement: self.placement(start, order), is_top_level, in_declaration };
        self.builder.import(imports, start, context);
    }

    fn finish(mut self, root: Node<'t>) -> Walked {
        self.unparsed_up_to(self.source.text.len());
        self.note_damage(root);
        // An island is parsed with the skips in it, so those after it are counted wrong.
        if self.builder.stream.skips < self.skips.len() {
            self.misplaced_skips = (0..self.skips.len()).collect();
        }
        let module_order_hash = self.builder.finish();
        let Builder { mut outline, written, .. } = self.builder;
        outline.damage = damage::describe(self.source, self.errors, &written);
        let places =
            written.iter().map(|it| SymbolBytes { whole: it.range.clone(), name: it.name.clone() });
        outline.signs = signs::read(self.language, self.source, &outline, self.skips, places);
        let heads = written.iter().map(|written| written.range.start..written.name.start);
        super::testing::mark_symbols(self.language, self.source, &mut outline, heads);
        let layout = |(symbol, written): (&Symbol, &Written)| {
            let range = &written.range;
            // The tree ends an indented class with the last member that was parsed.
            let is_open = symbol.kind.is_type() && self.language.ending == Ending::Indentation;
            let end = if is_open { self.source.indented_end(range.clone()) } else { range.end };
            let before = |offset| self.skips.partition_point(|skip| skip.end <= offset);
            SymbolLayout { skips: before(range.start)..before(end), order_hash: written.order_hash }
        };
        let layouts = outline.symbols.iter().zip(&written).map(layout).collect();
        Walked { outline, misplaced_skips: self.misplaced_skips, module_order_hash, layouts }
    }
}
