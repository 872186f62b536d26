//! Opens and closes symbols, and the declarations around them.

use std::ops::Range;

use super::{Builder, Declared, Mark, Owner, Placement, Written};
use crate::scanner::language::{Definition, Name};
use crate::scanner::outline::{Symbol, SymbolKind};
use crate::scanner::walk::stream::combine;

impl Builder<'_> {
    /// Returns the symbols.
    pub fn open_symbol(
        &mut self,
        definition: Definition,
        start: Mark,
        placement: Placement,
    ) -> Range<usize> {
        let section = placement.section;
        let Definition { kind, owner, names, .. } = &definition;
        let type_name = self.type_name_with(owner.as_ref());
        let scope = self.add_scopes(
            self.owner.scope,
            definition.scopes.iter().chain(owner.iter().map(|owner| &owner.text)),
        );
        let first = self.outline.symbols.len();
        for name in names {
            self.push_symbol(name, &definition, scope, start, section);
        }
        let symbols = first..self.outline.symbols.len();
        let located = self.locate(placement, self.outline.symbols[first].line);
        self.owner.steps.define(&definition, first, located);
        let last = &names[names.len() - 1];
        // With several names, which is which matters, so they stay in the digest.
        let own_name = if names.len() == 1 { last.range.clone() } else { 0..0 };
        let inner = Owner {
            stream_start: start.stream,
            symbol: Some(symbols.end - 1),
            type_name: if kind.is_type() { Some(last.text.as_str().into()) } else { type_name },
            scope: self.add_scopes(scope, [&last.text]),
            in_function: self.owner.in_function || *kind == SymbolKind::Function,
            unhashed: [own_name, owner.as_ref().map_or(0..0, |owner| owner.range.clone())],
            awaits_signature: *kind == SymbolKind::Function,
            ..Owner::default()
        };
        self.push_owner(inner);
        symbols
    }

    fn push_symbol(
        &mut self,
        name: &Name,
        definition: &Definition,
        scope: Option<usize>,
        start: Mark,
        section: usize,
    ) {
        let whole = definition
            .part_of
            .and_then(|at| self.written.iter().rposition(|whole| whole.name.start == at));
        let line = self.source.line(name.range.start);
        self.written.push(Written {
            range: start.offset..start.offset,
            name: name.range.clone(),
            order_hash: 0,
        });
        self.outline.symbols.push(Symbol {
            kind: definition.kind,
            also_kind: definition.also_kind,
            name: name.text.clone(),
            parent_class: self
                .type_name_with(definition.owner.as_ref())
                .as_deref()
                .map(str::to_owned),
            receiver: definition.receiver.clone(),
            container: whole.or(self.owner.symbol),
            nested_end: self.outline.symbols.len() + 1,
            scope,
            line,
            lines: line..=line,
            digest: definition.salt.into(),
            signature: 0,
            place: self.place(section),
            steps: Vec::new(),
            calls: Vec::new(),
            is_test: definition.is_test,
        });
    }

    pub fn close_symbol(
        &mut self,
        symbols: Range<usize>,
        start: Mark,
        end: usize,
        in_declaration: bool,
    ) {
        let owner = self.pop_owner();
        // Its first token may follow a skipped range, which lies outside it.
        let order_hash = self.stream.order_hash(start.stream + 1).wrapping_add(owner.order_hash);
        let code = combine(self.take(start), owner.unordered);
        let last = symbols.end - 1;
        self.outline.symbols[last].steps = owner.steps.list;
        self.outline.symbols[last].nested_end = self.outline.symbols.len();
        // A container that has closed already grows by its later parts.
        if let Some(container) = self.outline.symbols[last].container {
            self.outline.symbols[container].nested_end = self.outline.symbols.len();
            self.written[container].range.end = end;
        }
        self.claim_uses(last, start);
        for index in symbols {
            if index != last {
                self.outline.symbols[index].calls = self.outline.symbols[last].calls.clone();
            }
            let symbol = &mut self.outline.symbols[index];
            symbol.digest = combine(code, symbol.digest);
            self.written[index].range.end = end;
            self.written[index].order_hash = order_hash;
            if in_declaration {
                self.declared.push(Declared::Symbol(index));
            }
        }
    }

    /// Shares the declaration's own tokens among what it declares. Returns whether there is any.
    pub fn close_declaration(&mut self, start: Mark, end: usize, in_declaration: bool) -> bool {
        if self.declared.len() == start.declared {
            return false;
        }
        let shared = self.take(start);
        for &declared in &self.declared[start.declared..] {
            let digest = match declared {
                Declared::Symbol(index) => &mut self.outline.symbols[index].digest,
                Declared::Import(index) => &mut self.outline.imports[index].detail,
            };
            *digest = combine(*digest, shared);
        }
        if let [Declared::Symbol(only)] = self.declared[start.declared..] {
            self.written[only].range = start.offset..end;
            self.claim_uses(only, start);
        }
        if !in_declaration {
            self.declared.truncate(start.declared);
        }
        true
    }

    /// Gives a function the calls and mentions from `start` on, those in its decorators included.
    fn claim_uses(&mut self, index: usize, start: Mark) {
        let symbol = &mut self.outline.symbols[index];
        if symbol.kind == SymbolKind::Function {
            symbol.calls.reserve_exact(self.outline.top_level_calls.len() - start.calls);
            symbol.calls.splice(..0, self.outline.top_level_calls.drain(start.calls..));
            let mentions = self.outline.mentions[start.mentions..].iter_mut();
            mentions
                .filter(|mention| mention.symbol == self.owner.symbol)
                .for_each(|mention| mention.symbol = Some(index));
        }
    }
}
