//! Builds the outline from what the walker meets. It knows nothing of syntax trees.

mod symbols;

use std::hash::BuildHasher;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxBuildHasher;

use super::steps::{LocatedStep, Steps};
use super::stream::{Stream, combine, digest, mix};
use crate::scanner::language::{Imported, Name};
use crate::scanner::layout::source::Source;
use crate::scanner::order::{Effect, Order};
use crate::scanner::outline::{
    Block, Call, Digest, Import, Outline, Place, Scope, SymbolKind, TopLevelToken,
};

/// Where some code starts, in each of the builder's lists.
#[derive(Clone, Copy)]
pub struct Mark {
    pub offset: usize,
    pub stream: usize,
    calls: usize,
    mentions: usize,
    top_level_tokens: usize,
    declared: usize,
}

/// Where a definition, a block or an import stands among the code around it.
pub struct Placement {
    /// Where its branch or access section starts in the stream.
    pub section: usize,
    /// Where its declaration starts in the stream.
    pub declaration: usize,
    pub order: Order,
}

/// What the outline does not keep of a symbol.
pub struct Written {
    /// With its decorators and attributes.
    pub range: Range<usize>,
    pub name: Range<usize>,
    /// Between which skipped ranges its code stands.
    pub order_hash: u64,
}

#[derive(Clone, Copy)]
enum Declared {
    Symbol(usize),
    Import(usize),
}

/// The file, or an open symbol or block: whatever has a digest of its own.
#[derive(Clone, Default)]
struct Owner {
    stream_start: usize,
    /// The innermost open symbol.
    symbol: Option<usize>,
    scope: Option<usize>,
    type_name: Option<Rc<str>>,
    in_function: bool,
    /// The place of the innermost block, if no symbol is further in.
    base: Place,
    /// Where its name and the name of its type are written.
    unhashed: [Range<usize>; 2],
    awaits_signature: bool,
    /// The sum of the digests of what it holds in no order: blocks and local imports.
    unordered: Digest,
    holds_definitions: bool,
    /// The sum of the order hashes of its blocks.
    order_hash: u64,
    steps: Steps,
    /// A block whose code runs where it stands.
    is_ordered: bool,
    /// How many skipped ranges come before a block.
    skips: usize,
}

pub struct Builder<'t> {
    pub outline: Outline,
    pub written: Vec<Written>,
    pub stream: Stream,
    source: &'t Source<'t>,
    owner: Owner,
    outer_owners: Vec<Owner>,
    /// The symbols and imports of the open declarations.
    declared: Vec<Declared>,
}

impl<'t> Builder<'t> {
    pub fn new(source: &'t Source<'t>) -> Self {
        Self {
            outline: Outline::default(),
            written: Vec::new(),
            stream: Stream::default(),
            source,
            owner: Owner::default(),
            outer_owners: Vec::new(),
            declared: Vec::new(),
        }
    }

    pub fn symbol(&self) -> Option<usize> {
        self.owner.symbol
    }

    pub fn type_name(&self) -> Option<&str> {
        self.owner.type_name.as_deref()
    }

    /// The outermost open function.
    pub fn function(&self) -> Option<usize> {
        let mut owners = self.outer_owners.iter().chain([&self.owner]);
        owners.find(|owner| owner.in_function)?.symbol
    }

    pub fn in_function(&self) -> bool {
        self.owner.in_function
    }

    /// Whether this is where the open symbol's name is written.
    pub fn is_own_name(&self, offset: usize) -> bool {
        self.owner.unhashed.iter().any(|name| name.contains(&offset))
    }

    pub fn mark(&mut self, offset: usize) -> Mark {
        let (calls, declared) = (self.outline.top_level_calls.len(), self.declared.len());
        Mark {
            offset,
            stream: self.stream.position(),
            calls,
            mentions: self.outline.mentions.len(),
            top_level_tokens: self.outline.top_level_tokens.len(),
            declared,
        }
    }

    pub fn token(&mut self, token: &[u8], offset: usize) {
        self.note_if_top_level(token, offset);
        self.stream.token(if self.is_own_name(offset) { b"" } else { token });
        // A parenthesis that a repair hid ends no parameters, and `item => ...` has none.
        if let (b")" | b"=>", true, Some(index)) =
            (token, self.owner.awaits_signature, self.owner.symbol)
            && self.source.parser_text().get(offset) != Some(&b' ')
        {
            self.outline.symbols[index].signature = self.stream.digest(self.owner.stream_start);
            self.owner.awaits_signature = false;
        }
    }

    /// Returns whether it joined the text before it.
    pub fn text(&mut self, text: &[u8], offset: usize) -> bool {
        self.note_if_top_level(text, offset);
        self.stream.text(if self.is_own_name(offset) { b"" } else { text })
    }

    /// Calls count as loose until a function around them closes.
    pub fn call(&mut self, call: Call) {
        self.outline.top_level_calls.push(call);
    }

    /// Lets definitions move past the code from `start` on.
    pub fn inert(&mut self, start: Mark) {
        let base = self.owner.stream_start;
        self.owner.steps.note_inert(start.stream - base..self.stream.position() - base);
    }

    pub fn open_block(
        &mut self,
        scopes: Vec<String>,
        owner: Option<Name>,
        start: Mark,
        placement: Placement,
    ) {
        let type_name = self.type_name_with(owner.as_ref());
        let names = scopes.iter().chain(owner.iter().map(|owner| &owner.text));
        let inner = Owner {
            stream_start: start.stream,
            symbol: self.owner.symbol,
            scope: self.add_scopes(self.owner.scope, names),
            type_name,
            in_function: self.owner.in_function,
            base: self.place(placement.section),
            steps: self.owner.steps.of_block_at(self.offset_in_owner(placement.declaration)),
            skips: self.stream.skips,
            is_ordered: placement.order.effect != Effect::Hoisted,
            unhashed: [0..0, owner.map_or(0..0, |owner| owner.range)],
            ..Owner::default()
        };
        self.push_owner(inner);
    }

    pub fn end_block_header(&mut self) {
        let header = self.stream.take(self.owner.stream_start);
        self.owner.base.block = combine(self.owner.base.block, header);
    }

    pub fn close_block(&mut self, is_top_level: bool) {
        let block = self.pop_owner();
        self.owner.steps.list.extend(block.steps.list);
        let order_hash = self.stream.order_hash(block.stream_start).wrapping_add(block.order_hash);
        let code = combine(self.stream.take(block.stream_start), block.unordered);
        let header =
            combine(block.base.block, digest(block.type_name.unwrap_or_default().as_bytes()));
        let is_empty = !block.holds_definitions && code == 0 && block.skips == self.stream.skips;
        if is_top_level {
            self.outline.blocks.push(Block { header, is_empty });
        }
        if code != 0 && block.is_ordered {
            self.stream.token(&combine(header, code).to_le_bytes());
        } else if code != 0 || !is_top_level {
            self.add_unordered(combine(combine(header, block.base.section.into()), code));
        }
        self.owner.order_hash = self.owner.order_hash.wrapping_add(order_hash);
    }

    /// An import below the top level is part of the code around it, in no order.
    pub fn import(&mut self, imports: Vec<Imported>, start: Mark, context: ImportContext) {
        let attributes = self.take(start);
        let place = self.place(context.placement.section);
        let line = self.source.line(start.offset);
        let located = self.locate(context.placement, line);
        self.owner.steps.import(&imports, &located);
        self.owner.holds_definitions = true;
        for Imported { name, original, source, detail } in imports {
            let detail = combine(digest(detail.as_bytes()), attributes);
            if context.is_top_level {
                if context.in_declaration {
                    self.declared.push(Declared::Import(self.outline.imports.len()));
                }
                self.outline.imports.push(Import { name, original, source, detail, place, line });
            } else {
                let text = digest([name, original, source].join("\n").as_bytes());
                self.add_unordered(combine(combine(text, detail), place.section.into()));
            }
        }
    }

    /// Returns between which skipped ranges the top-level code stands.
    pub fn finish(&mut self) -> u64 {
        let order_hash = self.stream.order_hash(0).wrapping_add(self.owner.order_hash);
        self.outline.module = combine(self.stream.take(0), self.owner.unordered);
        self.outline.steps = std::mem::take(&mut self.owner.steps.list);
        let symbols = &mut self.outline.symbols;
        let mut nested: Vec<Digest> = vec![0; symbols.len()];
        for (index, symbol) in symbols.iter_mut().enumerate().rev() {
            let range = &self.written[index].range;
            symbol.lines =
                self.source.line(range.start)..=self.source.line(range.end.saturating_sub(1));
            let whole = combine(symbol.digest, nested[index]);
            if symbol.kind == SymbolKind::Function {
                symbol.digest = whole;
            }
            if let Some(container) = symbol.container {
                let entry = nested_digest(&symbol.name, symbol.place, whole);
                nested[container] = nested[container].wrapping_add(entry);
            }
        }
        order_hash
    }

    fn note_if_top_level(&mut self, token: &[u8], offset: usize) {
        if self.owner.symbol.is_none() {
            let (hash, line) = (FxBuildHasher.hash_one(token) as u32, self.source.line(offset));
            self.outline.top_level_tokens.push(TopLevelToken { hash, line });
        }
    }

    /// Takes the code from `start` on out of the code around it, and returns its digest.
    fn take(&mut self, start: Mark) -> Digest {
        self.outline.top_level_tokens.truncate(start.top_level_tokens);
        self.stream.take(start.stream)
    }

    fn locate(&self, placement: Placement, line: u32) -> LocatedStep {
        let offset = self.offset_in_owner(placement.declaration);
        LocatedStep {
            order: placement.order,
            offset,
            block: self.owner.base.block,
            line,
            skips: self.stream.skips,
        }
    }

    fn offset_in_owner(&self, offset: usize) -> usize {
        offset.saturating_sub(self.owner.stream_start)
    }

    fn place(&self, section: usize) -> Place {
        let base = self.owner.base;
        Place { section: mix(base.section, self.offset_in_owner(section)), ..base }
    }

    fn type_name_with(&self, owner: Option<&Name>) -> Option<Rc<str>> {
        owner.map(|owner| owner.text.as_str().into()).or_else(|| self.owner.type_name.clone())
    }

    fn add_scopes<'n>(
        &mut self,
        outer: Option<usize>,
        names: impl IntoIterator<Item = &'n String>,
    ) -> Option<usize> {
        names.into_iter().fold(outer, |outer, name| {
            self.outline.scopes.push(Scope { name: name.clone(), outer });
            Some(self.outline.scopes.len() - 1)
        })
    }

    fn add_unordered(&mut self, digest: Digest) {
        self.owner.unordered = self.owner.unordered.wrapping_add(digest);
    }

    fn push_owner(&mut self, inner: Owner) {
        self.owner.holds_definitions = true;
        self.outer_owners.push(std::mem::replace(&mut self.owner, inner));
    }

    fn pop_owner(&mut self) -> Owner {
        let outer = self.outer_owners.pop().expect("each owner that closes was opened");
        std::mem::replace(&mut self.owner, outer)
    }
}

pub struct ImportContext {
    pub placement: Placement,
    pub is_top_level: bool,
    pub in_declaration: bool,
}

fn nested_digest(name: &str, place: Place, code: Digest) -> Digest {
    [place.block, place.section.into(), code].into_iter().fold(digest(name.as_bytes()), combine)
}
