//! The symbols and findings of the index.

use std::borrow::Cow;
use std::ops::Range;

use crate::detector::{Fate, Finding};
use crate::scanner::{Outline, Symbol};
use crate::sides::Sides;

/// An index into [`Evidence::files`](crate::detector::Evidence::files).
pub type FileId = usize;
pub type SymbolId = usize;
pub type FindingId = usize;

/// How many of the scopes around a symbol a claim may name as its parent.
const SCOPES_INDEXED: usize = 8;

/// One symbol, on the sides that have it.
pub struct IndexedSymbol<'e> {
    pub definitions: Sides<Option<OutlineSymbol<'e>>>,
    pub fate: Fate,
    pub is_overload: bool,
    pub in_rename: InRename,
    pub found: Option<FindingId>,
    /// The findings of the calls that it gained and lost.
    pub calls: Range<FindingId>,
    pub holder: Option<SymbolId>,
    pub members: Vec<SymbolId>,
    /// The old and the new name of the renamed symbol that it is, or lies in.
    pub renamed: Option<Sides<&'e str>>,
}

/// A symbol on one side.
#[derive(Clone, Copy)]
pub struct OutlineSymbol<'e> {
    pub file: FileId,
    pub outline: &'e Outline,
    pub index: usize,
}

/// A finding, with its links as ids.
pub struct IndexedFinding<'e> {
    pub finding: Cow<'e, Finding>,
    pub file: FileId,
    pub inside: Option<FindingId>,
    /// Whether it needs explaining.
    pub counts: bool,
    pub in_rename: InRename,
}

/// The part that a symbol or a finding has in a confirmed rename.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InRename {
    No,
    /// The removal or the addition that the rename consists of.
    Half,
    /// It lay in a half, as the methods of a renamed class do. The comparison of the old class with
    /// the new has taken its place.
    Replaced,
}

impl<'e> IndexedSymbol<'e> {
    pub fn each(&self) -> impl Iterator<Item = OutlineSymbol<'e>> + use<'e> {
        self.definitions.into_iter().flatten()
    }

    /// The definition as it last stood.
    pub fn last_seen(&self) -> OutlineSymbol<'e> {
        self.each().last().expect("a symbol has a definition")
    }

    pub fn symbol(&self) -> &'e Symbol {
        self.last_seen().symbol()
    }

    pub fn is_on_both_sides(&self) -> bool {
        self.each().count() == 2
    }

    /// A name, or both names if it is the renamed one.
    pub fn aliases(&self, name: &'e str) -> impl Iterator<Item = &'e str> + use<'e> {
        let both = self.renamed.filter(|it| it.before == name || it.after == name);
        both.unwrap_or(Sides::new(name, name)).into_iter()
    }
}

impl<'e> OutlineSymbol<'e> {
    pub fn symbol(self) -> &'e Symbol {
        &self.outline.symbols[self.index]
    }

    /// The names that a claim might give as its parent, innermost first.
    pub fn scopes(self) -> impl Iterator<Item = &'e str> {
        let scopes = self.outline.scope_names(self.symbol()).take(SCOPES_INDEXED);
        scopes.chain(self.symbol().parent_class.as_deref())
    }
}
