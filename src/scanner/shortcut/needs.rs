//! Which skipped units two outlines turn out to depend on.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::align::{SkippedRange, Words};
use super::uses::WordUses;
use crate::scanner::layout::lexer::{first_word, words};
use crate::scanner::layout::units::Unit;
use crate::scanner::order::Moves;
use crate::scanner::outline::{Digest, Import, Outline, Symbol, SymbolKind};
use crate::scanner::walk::Walked;
use crate::sides::Sides;

/// What tells a symbol from most others.
type Identity<'a> = (SymbolKind, &'a str, Option<&'a str>);

fn identity(symbol: &Symbol) -> Identity<'_> {
    (symbol.kind, &symbol.name, symbol.parent_class.as_deref())
}

pub struct Needs<'a> {
    /// The side after, whose skips have the same text as those before.
    uses: &'a WordUses<'a>,
    skips: &'a [SkippedRange],
    walked: Sides<&'a Walked>,
    outlines: Sides<&'a Outline>,
    needed: Vec<bool>,
}

impl<'a> Needs<'a> {
    /// For each skip, whether a whole parse might give other facts because of it.
    pub fn of(
        uses: &'a WordUses<'a>,
        skips: &'a [SkippedRange],
        walked: Sides<&'a Walked>,
    ) -> Vec<bool> {
        let outlines = walked.map(|walked| &walked.outline);
        let mut needs = Self { uses, skips, walked, outlines, needed: vec![false; skips.len()] };
        if !skips.is_empty() {
            needs.check_parse();
            needs.check_blocks();
            needs.check_other_code();
            needs.check_moves(None);
            needs.check_symbols();
            needs.check_variables();
            needs.check_imports();
        }
        needs.needed
    }

    fn need(&mut self, skips: Range<usize>) {
        self.needed[skips].fill(true);
    }

    fn need_all(&mut self) {
        self.needed.fill(true);
    }

    fn need_if(&mut self, skips: Range<usize>, matters: impl Fn(&SkippedRange) -> bool) {
        for (skip, needed) in self.skips[skips.clone()].iter().zip(&mut self.needed[skips]) {
            *needed = *needed || matters(skip);
        }
    }

    /// The layout is a guess, so a skip may have cut into a statement.
    fn check_parse(&mut self) {
        // Whether the file parsed before decides whether its error is worth a warning.
        if self.outlines.before.damage.is_empty() && !self.outlines.after.damage.is_empty() {
            return self.need_all();
        }
        for walked in self.walked {
            walked.misplaced_skips.iter().for_each(|&index| self.needed[index] = true);
            if !walked.outline.damage.is_empty() {
                self.need_if(0..self.skips.len(), |skip| skip.nesting.is_in_block);
                let symbols = walked.outline.symbols.iter().zip(&walked.layouts);
                let functions = symbols.filter(|(symbol, _)| symbol.kind == SymbolKind::Function);
                functions.for_each(|(_, layout)| self.need(layout.skips.clone()));
            }
        }
    }

    fn check_blocks(&mut self) {
        let Sides { before, after } = self.outlines;
        // Under another header, as in `impl Show for &T`, the same members mean something else.
        if !before.blocks.iter().map(|it| it.header).eq(after.blocks.iter().map(|it| it.header)) {
            self.need_if(0..self.skips.len(), |skip| skip.nesting.has_new_header);
        }
        // The other side may have such a block in a skip.
        if before.has_own_empty_block(after) || after.has_own_empty_block(before) {
            self.need_all();
        }
    }

    /// Code that looks the same on both sides must also stand between the same skips.
    fn check_other_code(&mut self) {
        let Sides { before, after } = self.walked.map(|walked| {
            let mut hashes = FxHashMap::<(&str, Digest), u64>::default();
            hashes.insert(("", walked.outline.module), walked.module_order_hash);
            for (symbol, layout) in walked.outline.symbols.iter().zip(&walked.layouts) {
                let sum = hashes.entry((&symbol.name, symbol.digest)).or_default();
                *sum = sum.wrapping_add(layout.order_hash);
            }
            hashes
        });
        let has_moved = |code| before.get(&code).zip(after.get(&code)).is_some_and(|(a, b)| a != b);
        if has_moved(("", self.outlines.after.module)) {
            return self.need_all();
        }
        for walked in self.walked {
            for (symbol, layout) in walked.outline.symbols.iter().zip(&walked.layouts) {
                if has_moved((&symbol.name, symbol.digest)) {
                    self.need(layout.skips.clone());
                }
            }
        }
    }

    /// Only the skipped code tells whether a move past it matters.
    fn check_moves(&mut self, symbols: Option<Sides<usize>>) {
        let code = match symbols {
            Some(pair) => self.outlines.zip(pair).map(|(own, index)| own.symbols[index].digest),
            None => self.outlines.map(|outline| outline.module),
        };
        let moves = Moves::within(self.outlines, symbols);
        moves.past_skips.into_iter().for_each(|skips| self.need(skips));
        // A namesake in a skip may show that what seems to have moved is another definition.
        let is_shifted = moves.past_code.is_some() && code.before == code.after;
        if is_shifted || moves.past_step.is_some() || !moves.swapped_namesakes.is_empty() {
            self.need_all();
        }
    }

    /// What is left of a symbol may only be compared with what is left of its other version.
    fn check_symbols(&mut self) {
        let mut namesakes = FxHashMap::<Identity, Sides<Vec<usize>>>::default();
        for (index, symbol) in self.outlines.before.symbols.iter().enumerate() {
            namesakes.entry(identity(symbol)).or_default().before.push(index);
        }
        for (index, symbol) in self.outlines.after.symbols.iter().enumerate() {
            namesakes.entry(identity(symbol)).or_default().after.push(index);
        }
        for group in namesakes.into_values() {
            if let (&[old], &[new]) = (&group.before[..], &group.after[..]) {
                self.check_pair(Sides::new(old, new));
                continue;
            }
            let mut overloads = FxHashMap::<Digest, Sides<Vec<usize>>>::default();
            for index in group.before {
                let signature = self.outlines.before.symbols[index].signature;
                overloads.entry(signature).or_default().before.push(index);
            }
            for index in group.after {
                let signature = self.outlines.after.symbols[index].signature;
                overloads.entry(signature).or_default().after.push(index);
            }
            for group in overloads.into_values() {
                match (&group.before[..], &group.after[..]) {
                    (&[old], &[new]) => self.check_pair(Sides::new(old, new)),
                    _ => self.need_whole(group.as_ref().map(Vec::as_slice)),
                }
            }
        }
    }

    fn need_whole(&mut self, symbols: Sides<&[usize]>) {
        for (walked, symbols) in self.walked.zip(symbols) {
            symbols.iter().for_each(|&index| self.need(walked.layouts[index].skips.clone()));
        }
    }

    fn check_pair(&mut self, pair: Sides<usize>) {
        let skips = self.walked.zip(pair).map(|(walked, index)| &walked.layouts[index].skips);
        if skips.before.is_empty() && skips.after.is_empty() {
            return;
        }
        if skips.before != skips.after {
            return self.need_whole(pair.as_ref().map(std::slice::from_ref));
        }
        self.check_moves(Some(pair));
        // A call that came or went may be there a second time.
        let called = self.outlines.zip(pair).map(|(outline, index)| {
            FxHashSet::from_iter(outline.symbols[index].calls.iter().map(|call| &*call.name))
        });
        let one_sided = as_words(called.before.symmetric_difference(&called.after).copied());
        let uses = self.uses;
        self.need_if(skips.after.clone(), |skip| uses.may_use(&skip.unit, &one_sided));
    }

    /// A variable that came or went may be assigned a second time.
    fn check_variables(&mut self) {
        let names = self.outlines.map(|outline| {
            let variables = outline.symbols.iter().filter(|it| it.kind == SymbolKind::Variable);
            FxHashSet::from_iter(variables.map(|symbol| &*symbol.name))
        });
        let one_sided = as_words(names.before.symmetric_difference(&names.after).copied());
        let uses = self.uses;
        self.need_if(0..self.skips.len(), |skip| uses.may_use(&skip.unit, &one_sided));
    }

    /// An import that came or went may be there a second time. It also matters whether other code
    /// binds its name, or still loads its module.
    fn check_imports(&mut self) {
        let key = |it: &'a Import| [&*it.name, &*it.original, &*it.source];
        let imports = self.outlines.map(|it| FxHashSet::from_iter(it.imports.iter().map(key)));
        let parts = |part: usize| {
            imports.as_ref().map(|all| FxHashSet::from_iter(all.iter().map(|it| it[part])))
        };
        let (names, modules) = (parts(0), parts(2));
        let names = as_words(names.before.symmetric_difference(&names.after).copied());
        let lost_modules = modules.before.difference(&modules.after).map(|&it| ["", "", it]);
        let phrases =
            imports.before.symmetric_difference(&imports.after).copied().chain(lost_modules);
        let phrases = phrases.map(|[name, _, module]| {
            Vec::from_iter(words(name.as_bytes()).chain(words(module.as_bytes())))
        });
        let phrases = Vec::from_iter(phrases.filter(|phrase| !phrase.is_empty()));
        if phrases.is_empty() && names.is_empty() {
            return;
        }
        let uses = self.uses;
        let matters = |unit: &Unit| uses.may_bind(unit, &names) || uses.may_import(unit, &phrases);
        // What lies in a symbol binds no name of the file.
        let mut next = 0;
        for layout in &self.walked.after.layouts {
            self.need_if(next..layout.skips.start.max(next), |skip| matters(&skip.unit));
            next = layout.skips.end.max(next);
        }
        self.need_if(next..self.skips.len(), |skip| matters(&skip.unit));
    }
}

fn as_words<'a>(names: impl Iterator<Item = &'a str>) -> Words<'a> {
    names.filter_map(first_word).map(str::as_bytes).collect()
}
