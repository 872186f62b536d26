//! What the scanner says of one file. Nothing here depends on a language.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::ops::RangeInclusive;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::order::Step;

/// A hash of code that ignores its formatting.
pub type Digest = u128;

/// The definitions, imports and other code of one side of one file.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// In source order, so a symbol comes before the symbols in it.
    pub symbols: Vec<Symbol>,
    pub scopes: Vec<Scope>,
    pub imports: Vec<Import>,
    /// All code outside symbols and imports. An empty file has 0.
    pub module: Digest,
    /// The tokens outside symbols and imports, which say where `module` differs.
    pub top_level_tokens: Vec<TopLevelToken>,
    pub blocks: Vec<Block>,
    /// The top-level definitions and imports, in their order.
    pub steps: Vec<Step>,
    /// The calls that belong to no function.
    pub top_level_calls: Vec<Call>,
    /// Each use in code of a name that the scan was asked about. Comments do not count.
    pub mentions: Vec<Mention>,
    pub damage: Vec<Damage>,
    pub signs: super::CodeSigns,
    /// In a notebook, the line at which each cell starts.
    pub cells: Vec<u32>,
}

impl Outline {
    /// Whether it has an empty block whose header no block of `other` has.
    pub fn has_own_empty_block(&self, other: &Self) -> bool {
        let headers: FxHashSet<_> = other.blocks.iter().map(|block| block.header).collect();
        self.blocks.iter().any(|block| block.is_empty && !headers.contains(&block.header))
    }

    /// The names of the types, functions, objects and namespaces around a symbol, innermost first.
    pub fn scope_names<'a>(&'a self, symbol: &'a Symbol) -> impl Iterator<Item = &'a str> {
        let scopes = std::iter::successors(symbol.scope, |&scope| self.scopes[scope].outer);
        let names = scopes.map(|scope| self.scopes[scope].name.as_str());
        symbol.receiver.as_deref().into_iter().chain(names)
    }

    /// A symbol's digest together with its members, in any order.
    pub fn whole_digest(&self, index: usize) -> Digest {
        let symbol = &self.symbols[index];
        if symbol.kind == SymbolKind::Function {
            return symbol.digest;
        }
        let members = self.symbols[self.nested_in(index)].iter();
        members
            .map(|member| FxBuildHasher.hash_one((&member.name, member.digest)))
            .fold(symbol.digest, |sum, member| sum.wrapping_add(member.into()))
    }

    /// The indices of the symbols written inside the one at `index`, at any depth.
    pub fn nested_in(&self, index: usize) -> std::ops::Range<usize> {
        index + 1..self.symbols[index].nested_end
    }
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display, strum::EnumIter,
)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum SymbolKind {
    Function,
    Class,
    Interface,
    Enum,
    TypeAlias,
    Variable,
}

impl SymbolKind {
    /// Whether the symbols inside carry this one's name as their `parent_class`.
    pub fn is_type(self) -> bool {
        matches!(self, Self::Class | Self::Interface | Self::Enum)
    }

    /// What a programmer calls it.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Function => "function",
            Self::Class => "class",
            Self::Interface => "interface",
            Self::Enum => "enum",
            Self::TypeAlias => "type alias",
            Self::Variable => "variable",
        }
    }
}

/// A named definition.
#[derive(Clone, Debug)]
pub struct Symbol {
    pub kind: SymbolKind,
    /// A second kind that claims may use: a Python `Enum` subclass is a class and an enum.
    pub also_kind: Option<SymbolKind>,
    pub name: String,
    /// The innermost enclosing type, or the `impl` or receiver type.
    pub parent_class: Option<String>,
    /// What else claims may give as its parent: the type that it extends, or its companion object.
    pub receiver: Option<String>,
    /// The symbol that this one is written in, as an index into [`Outline::symbols`].
    pub container: Option<usize>,
    /// One past the index of the last symbol written inside this one.
    pub nested_end: usize,
    /// The innermost scope, as an index into [`Outline::scopes`].
    pub scope: Option<usize>,
    /// The line of the name, from 1.
    pub line: u32,
    /// From the first decorator to the end of the body.
    pub lines: RangeInclusive<u32>,
    /// All of a function, or the shell of anything else. It leaves out the symbol's own name.
    pub digest: Digest,
    /// Up to the end of the parameters, which tells overloads apart.
    pub signature: Digest,
    pub place: Place,
    /// The definitions and imports right in it, in their order.
    pub steps: Vec<Step>,
    /// A function's own calls, each as often as it is written. Nested functions keep theirs.
    pub calls: Vec<Call>,
    /// Named or marked as a test, or in a test module.
    pub is_test: bool,
}

impl Symbol {
    /// How many of these ascending lines lie in it.
    pub fn count_of(&self, lines: &[u32]) -> usize {
        let end = lines.partition_point(|line| line <= self.lines.end());
        end - lines[..end].partition_point(|line| line < self.lines.start())
    }
}

/// Where a symbol or import stands within its container, or within the file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// The headers of the `impl`, `mod` and `namespace` blocks around it.
    pub block: Digest,
    /// The branch or access section. Comparable only where the code around it has the same digest.
    pub section: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct TopLevelToken {
    pub hash: u32,
    pub line: u32,
}

/// Anything with a name that definitions lie in.
#[derive(Clone, Debug)]
pub struct Scope {
    pub name: String,
    pub outer: Option<usize>,
}

/// An `impl`, `mod` or `namespace` block. Code in it counts for [`Outline::module`].
#[derive(Clone, Debug)]
pub struct Block {
    /// Its header, and those of the blocks around it.
    pub header: Digest,
    /// Holds no symbol, import or block, so that only the block itself can stand for it.
    pub is_empty: bool,
}

/// One imported or exported name, or one whole include.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Import {
    /// The name that the file uses. Empty where the import binds none.
    pub name: String,
    /// The name where it is defined, which differs from `name` under an alias.
    pub original: String,
    /// The module, path or header.
    pub source: String,
    /// Whatever else tells two imports apart, such as `pub`, `type` or an attribute.
    pub detail: Digest,
    pub place: Place,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    /// The last name: `loads` in `ctx.codec.loads(text)`.
    pub name: String,
    /// The names written before it, `["ctx", "codec"]`. Only for names the scan was asked about.
    pub qualifiers: Vec<String>,
    pub line: u32,
}

/// A use of a name, other than as the name of a symbol or in an import.
#[derive(Clone, Debug)]
pub struct Mention {
    pub name: String,
    pub form: MentionForm,
    /// The innermost symbol around it, as an index into [`Outline::symbols`].
    pub symbol: Option<usize>,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum MentionForm {
    /// Declared as a field, property or variant.
    Member,
    /// In a macro's arguments or body, where it may be defined unseen.
    InMacro,
    /// The target of an assignment, or a local declaration.
    Assigned,
    /// A whole string literal.
    WholeString,
    /// A word within a longer string.
    InString,
    /// Any other use, calls included.
    Used,
}

/// A region that the grammar could not read.
#[derive(Clone, Debug)]
pub struct Damage {
    pub line: u32,
    pub last_line: u32,
    /// Brackets do not pair up, so it runs to the end of the file.
    pub is_endless: bool,
    /// The same for a region that the change did not touch.
    pub digest: Digest,
    /// The words in it and in the function around it, but for the names of recognised symbols.
    pub words: BTreeSet<String>,
}
