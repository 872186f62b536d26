//! The symbols and findings that the matcher indexes.

use std::borrow::Cow;
use std::ops::Range;

use super::matcher::{EntryId, FileId, FoundId};
use crate::detector::{Fate, Finding};
use crate::scanner::{Outline, Symbol};
use crate::sides::Sides;

/// How many of the scopes around a symbol a claim may name as its parent.
const SCOPES_INDEXED: usize = 8;

/// One symbol, on the sides that have it.
pub(super) struct Entry<'e> {
    pub definitions: Sides<Option<Definition<'e>>>,
    pub fate: Fate,
    pub is_overload: bool,
    pub standing: Standing,
    pub found: Option<FoundId>,
    /// The findings of the calls that it gained and lost.
    pub calls: Range<FoundId>,
    pub holder: Option<EntryId>,
    pub members: Vec<EntryId>,
    /// The old and the new name of the renamed symbol that it is, or lies in.
    pub renamed: Option<Sides<&'e str>>,
}

#[derive(Clone, Copy)]
pub(super) struct Definition<'e> {
    pub file: FileId,
    pub outline: &'e Outline,
    pub index: usize,
}

/// A finding, with its links as indices into the matcher.
pub(super) struct Found<'e> {
    pub finding: Cow<'e, Finding>,
    pub file: FileId,
    pub inside: Option<FoundId>,
    /// Whether it needs explaining.
    pub counts: bool,
    pub standing: Standing,
}

/// What a confirmed rename has made of an entry or a finding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    Untouched,
    /// The removal or the addition that the rename consists of.
    Half,
    /// It lay in a half, and the comparison of the pair has taken its place.
    Replaced,
}

impl<'e> Entry<'e> {
    pub fn each(&self) -> impl Iterator<Item = Definition<'e>> + use<'e> {
        self.definitions.into_iter().flatten()
    }

    /// The definition as it last stood.
    pub fn last_seen(&self) -> Definition<'e> {
        self.each().last().expect("an entry has a definition")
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

impl<'e> Definition<'e> {
    pub fn symbol(self) -> &'e Symbol {
        &self.outline.symbols[self.index]
    }

    /// The names that a claim might give as its parent, innermost first.
    pub fn scopes(self) -> impl Iterator<Item = &'e str> {
        let scopes = self.outline.scope_names(self.symbol()).take(SCOPES_INDEXED);
        scopes.chain(self.symbol().parent_class.as_deref())
    }
}
