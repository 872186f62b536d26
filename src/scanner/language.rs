//! What a language tells the scanner: a table from kinds of node to their roles.

use std::borrow::Cow;
use std::ops::Range;

use tree_sitter::Node;

use super::conventions::Conventions;
use super::embedded::Extractor;
use super::languages::scripted;
use super::layout::lexer::Lexicon;
use super::layout::source::{Repair, Source};
use super::layout::units::{Classifier, Ending, Shape};
use super::limits::Unreadable;
use super::name_forms::NameForms;
use super::order::Order;
use super::outline::SymbolKind;
use super::precedence::Operator;
use super::site::NodeContext;
use super::testing::table::{NO_TESTS, Testing};

/// Decides the role of one node.
pub type Rule = for<'a, 't> fn(&NodeContext<'a, 't>) -> Role<'t>;

/// The name of a function or class that a file exports as a whole, without a name.
pub const DEFAULT_EXPORT: &str = "default";

/// In a table of tokens, stands for each one that has no rule of its own.
pub const ANY_TOKEN: &str = "";

/// How to read one programming language. A table ends in `..Language::DEFAULTS`.
pub struct Language {
    pub name: &'static str,
    pub(super) extensions: &'static [&'static str],
    /// What warnings look for.
    pub(super) conventions: &'static Conventions,
    pub(super) testing: &'static Testing,
    /// Whole names of files that have no extension of the language.
    pub(super) file_names: &'static [&'static str],
    /// The programs whose name after `#!` marks a file that has no extension.
    pub(super) interpreters: &'static [&'static str],
    /// Whether `secrets/` names a package that handles secrets, and no folder that holds them.
    pub(super) folders_are_packages: bool,
    /// Whether its files tend to hold settings or results beside their code.
    pub(super) holds_data: bool,
    /// For code within markup: takes the code out, and says which language reads it.
    pub(super) extract: Option<Extractor>,
    /// The name of each constructor, where claims may give the name of its type instead.
    pub constructor: Option<&'static str>,
    /// Whether a mark at the end is part of a name, so that `close!` is not `close`.
    pub has_marks_in_names: bool,
    pub(super) name_forms: NameForms,
    pub(super) grammar: fn() -> tree_sitter::Language,
    /// Rules for named nodes, by kind, in tables that dialects share. Any other node is plain.
    pub(super) nodes: &'static [&'static [(&'static str, Rule)]],
    /// Rules for keywords and punctuation.
    pub(super) tokens: &'static [(&'static str, Rule)],
    /// The kinds of node that make up expressions, where the grammar gets their precedence wrong.
    pub(super) operators: &'static [(&'static str, Operator)],
    /// Says how freely a definition, an import or a block may move.
    pub(super) order: for<'a, 't> fn(&NodeContext<'a, 't>, &Role<'t>) -> Order,
    /// Finds the files that need another table, though they have these extensions.
    pub(super) dialect: fn(&[u8]) -> Option<&'static Language>,
    /// Where fields and variants are named, as a kind and its field. `""` is any direct child.
    pub(super) members: &'static [(&'static str, &'static str)],
    /// Where the targets of assignments and local declarations stand, in the same form.
    pub(super) targets: &'static [(&'static str, &'static str)],
    /// In text that the grammar does not parse, the words that a parenthesis follows without a call.
    pub(super) uncalled_words: &'static str,
    /// There, the words that a call may follow. After any other, a name is being declared.
    pub(super) words_before_calls: &'static str,
    pub(super) lexicon: Lexicon,
    pub(super) ending: Ending,
    pub(super) classify: Classifier,
    pub(super) repair: Option<Repair>,
}

impl Language {
    /// With these, a language needs only a name, extensions, a grammar and rules for nodes. Its
    /// files are parsed whole until it has a layout: a lexicon, an ending and a classifier.
    pub(super) const DEFAULTS: Self = Self {
        name: "",
        extensions: &[],
        conventions: &Conventions::NONE,
        testing: &NO_TESTS,
        file_names: &[],
        interpreters: &[],
        folders_are_packages: false,
        holds_data: false,
        extract: None,
        constructor: None,
        has_marks_in_names: false,
        name_forms: NameForms::NONE,
        grammar: || unreachable!("each language names its grammar"),
        nodes: &[],
        tokens: &[],
        operators: &[],
        order: scripted,
        dialect: |_| None,
        members: &[],
        targets: &[],
        uncalled_words: "catch for if switch while",
        words_before_calls: "case do else new return throw",
        lexicon: |_| None,
        ending: Ending::Unknown,
        classify: |_| Shape::Whole,
        repair: None,
    };

    pub(super) fn dialect_of(&'static self, bytes: &[u8]) -> &'static Self {
        (self.dialect)(bytes).unwrap_or(self)
    }

    pub(super) fn read<'b>(&self, bytes: &'b [u8]) -> Result<Source<'b>, Unreadable> {
        Source::new(bytes, self.lexicon, self.repair)
    }
}

/// What a node means for the outline.
///
/// A digest covers tokens and how they nest, but not the kinds of nodes. A node with one child
/// that counts is the same as that child, and a node with none is not there.
pub enum Role<'t> {
    Plain,
    /// Formatting, with all that is in it.
    Skip,
    /// Counts as this one token, whatever is in it.
    Token(Cow<'t, [u8]>),
    /// The content of a string. It joins with text right before it, also across a `Splice`.
    Text(Cow<'t, [u8]>),
    /// Text that a template prints. It may hold code of another language, which defines names unseen.
    Template(Cow<'t, [u8]>),
    /// A comment, of which only these parts count.
    Pragmas(Pragmas),
    /// Plain, but it runs no code, so that a definition may move past it: the field `size = 3`.
    Inert,
    /// Plain, but its own parentheses or braces are formatting.
    Group,
    /// Its children count as its parent's, and its own parentheses or braces are formatting.
    Splice,
    /// Plain, with this text before its children: `f x` is a call, and no two statements.
    Tagged(Cow<'t, [u8]>),
    /// A token that may define these names unseen, as `:total` does after `attr_reader`.
    Naming(Vec<String>),
    /// The name of a local variable, where it is bound.
    Local,
    /// A bare name, which is a call unless its function has bound it by then.
    CallUnlessLocal,
    /// Text that the grammar does not parse, such as the body of a C++ macro.
    Opaque,
    /// An anonymous function: what is declared in it is local.
    Closure,
    Define(Definition),
    /// Its other tokens, such as `export` or a decorator, belong to each symbol or import that is
    /// its child. With no such child it is plain.
    Declaration,
    /// Belongs to the next sibling, as a Rust attribute does.
    Prefix,
    Block(BlockHead<'t>),
    /// Starts a section among its siblings, as `public:` does. A bare mark only shows the place.
    Label,
    /// Stands for these imports, whatever is in it.
    Import(Vec<Imported>),
    Call(Name),
    /// A call whose arguments may define names. Without a name, only the arguments.
    Macro(Option<Name>),
}

/// What tools execute of some comments.
#[derive(Default)]
pub struct Pragmas {
    /// Counts where it stands, as an interpreter line does.
    pub here: Vec<u8>,
    /// Belongs to the next sibling, as a doctest does.
    pub for_next: Vec<u8>,
}

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    /// Where it is written. These tokens are left out of a symbol's digest.
    pub range: Range<usize>,
}

/// One definition. It has several names where a pattern binds several.
pub struct Definition {
    pub kind: SymbolKind,
    pub also_kind: Option<SymbolKind>,
    pub names: Vec<Name>,
    /// The type that it belongs to from outside: a Go receiver, `A` in `A::f`.
    pub owner: Option<Name>,
    /// A name that it is reached through without belonging to it, as `A` is for `fun A.f()`.
    pub receiver: Option<String>,
    /// The objects or namespaces that its name is qualified with, outermost first.
    pub scopes: Vec<String>,
    /// The id of a node inside that is part of this definition, not one of its own.
    pub absorbs: Option<usize>,
    /// Where the name of an earlier symbol starts that it is part of, though the tree has it beside.
    pub part_of: Option<usize>,
    /// Whether its position matters, as in an expression. Its name then counts for the code around.
    pub holds_position: bool,
    /// Whatever else its meaning depends on, such as a position in an `iota` group.
    pub salt: u64,
    pub is_test: bool,
}

impl Definition {
    pub fn new(kind: SymbolKind, name: Name) -> Self {
        Self::of_each(kind, vec![name])
    }

    pub fn of_each(kind: SymbolKind, names: Vec<Name>) -> Self {
        Self {
            kind,
            also_kind: None,
            names,
            owner: None,
            receiver: None,
            scopes: Vec::new(),
            absorbs: None,
            part_of: None,
            holds_position: false,
            salt: 0,
            is_test: false,
        }
    }
}

impl From<Option<Definition>> for Role<'_> {
    fn from(definition: Option<Definition>) -> Self {
        definition
            .filter(|definition| !definition.names.is_empty())
            .map_or(Self::Plain, Self::Define)
    }
}

/// The header of an `impl`, `mod` or `namespace` block.
pub struct BlockHead<'t> {
    /// Its names, outermost first.
    pub scopes: Vec<String>,
    /// The type that the symbols in it belong to.
    pub owner: Option<Name>,
    /// A direct child of the block's node.
    pub body: Node<'t>,
}

/// One name of an import. Together, the fields must hold every token that is not formatting.
#[derive(Clone, Debug, Default)]
pub struct Imported {
    pub name: String,
    pub original: String,
    pub source: String,
    pub detail: String,
}

impl Imported {
    /// `original` from `source`, under its own name unless there is an alias.
    pub fn new(source: &str, original: String, alias: Option<String>) -> Self {
        let detail = if alias.is_some() { "as" } else { "" }.to_owned();
        let name = alias.unwrap_or_else(|| original.clone());
        Self { name, original, source: source.to_owned(), detail }
    }

    /// The last name of a path such as `a.b.C`, from the rest of it.
    pub fn from_path(path: &str, separator: &str, alias: Option<String>) -> Self {
        let (source, original) = path.rsplit_once(separator).unwrap_or(("", path));
        Self::new(source, original.to_owned(), alias)
    }

    /// An include, a package line or a glob, which binds no one name.
    pub fn unnamed(source: String) -> Self {
        Self { source, ..Self::default() }
    }

    pub fn with(mut self, detail: &str) -> Self {
        self.detail += " ";
        self.detail += detail;
        self
    }
}
