//! What warnings keep of a file's outlines, which are dropped as soon as they are compared.

use rustc_hash::FxHashSet;

use super::StubForm;
use crate::detector::{Comparison, Fate};
use crate::scanner::links::DEFAULT_EXPORT;
use crate::scanner::{Digest, IdleBody, Import, Outline, Sign, Symbol, SymbolKind};
use crate::sides::Sides;
use crate::text::words_of;

/// In the name of a type, these say that it is meant to do nothing.
const STAND_INS: &[&str] =
    &["dummy", "fake", "mock", "noop", "nop", "null", "stub", "unimplemented"];

#[derive(Clone, Debug, Default)]
pub struct FileNotes {
    pub(super) suppressions: Sides<Vec<PlacedSign>>,
    pub(super) empty_handlers: Sides<Vec<PlacedSign>>,
    /// The stubs that went with their function, and those that came.
    pub(super) stubs: Sides<Vec<StubFunction>>,
    /// The functions that came with an empty body. That is no warning, and no implementation either.
    pub empty_functions: Vec<String>,
    /// The line of conflict markers that the file did not have.
    pub(super) conflict: Option<u32>,
    /// The line of a sure syntax error, in a file that had none.
    pub(super) error: Option<u32>,
    pub(super) has_unpaired_bracket: bool,
    /// The definitions and imports that went, outside functions and tests.
    pub(super) departed: Vec<DepartedName>,
    /// The lines of the imports that came.
    pub(super) import_lines: Vec<u32>,
    /// An import came that takes a file or a module whole.
    pub(super) imports_more: bool,
    /// A program wrote it, so nobody chose what it holds.
    pub(super) is_generated: bool,
}

#[derive(Clone, Debug)]
pub(super) struct PlacedSign {
    pub sign: Sign,
    /// The innermost symbol around it.
    pub symbol: Option<String>,
    pub is_in_test: bool,
}

#[derive(Clone, Debug)]
pub(super) struct StubFunction {
    pub form: StubForm,
    pub name: String,
    pub digest: Digest,
    pub line: u32,
    pub is_new: bool,
    pub is_overridable: bool,
}

#[derive(Clone, Debug)]
pub(super) struct DepartedName {
    pub name: String,
    /// The type that it was a member of.
    pub owner: Option<String>,
    pub form: DepartedForm,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum DepartedForm {
    /// At the top of its file, or a method of a type that is.
    Outermost,
    /// A method of a type within types.
    NestedMethod,
    /// A type or a constant within types.
    NestedOther,
    Import,
    /// The definition stays, but has lost its `export`.
    Export,
}

impl FileNotes {
    /// `comparison` must still have its pairs.
    pub fn new(outlines: &Sides<Outline>, comparison: &Comparison) -> Self {
        let outlines = outlines.as_ref();
        let signs = outlines.map(|outline| &outline.signs);
        let placed = |list: fn(&Outline) -> &[Sign]| {
            outlines.map(|outline| list(outline).iter().map(|sign| place(sign, outline)).collect())
        };
        let mut notes = Self {
            conflict: signs.after.conflict.filter(|_| signs.before.conflict.is_none()),
            error: signs
                .after
                .sure_error
                .filter(|_| outlines.before.damage.is_empty() && signs.before.sure_error.is_none()),
            has_unpaired_bracket: outlines.after.damage.iter().any(|region| region.is_endless),
            is_generated: signs.into_iter().any(|signs| signs.is_generated),
            ..Self::default()
        };
        // A bracket that is never closed swallows the definitions after it, which would seem gone.
        if outlines.into_iter().flat_map(|outline| &outline.damage).any(|it| it.is_endless) {
            return notes;
        }
        notes.suppressions = placed(|outline| &outline.signs.suppressions);
        notes.empty_handlers = placed(|outline| &outline.signs.empty_handlers);
        notes.note_symbols(outlines, comparison);
        notes.note_imports(outlines);
        let lost_default =
            signs.before.default_export.filter(|_| signs.after.default_export.is_none());
        notes.departed.retain(|gone| gone.name != DEFAULT_EXPORT);
        notes.departed.extend(lost_default.map(|line| DepartedName {
            name: DEFAULT_EXPORT.to_owned(),
            owner: None,
            form: DepartedForm::Export,
            line,
        }));
        notes
    }

    fn note_symbols(&mut self, outlines: Sides<&Outline>, comparison: &Comparison) {
        for pair in comparison.pairs.iter().filter(|pair| pair.fate != Fate::Same) {
            let symbol = pair.symbol(outlines);
            let bodies = outlines.zip(pair.symbols).map(|(outline, index)| {
                let bodies = &outline.signs.idle_bodies;
                let found = bodies.binary_search_by_key(&index?, |(index, _)| *index);
                found.ok().map(|at| bodies[at].1)
            });
            if (pair.fate, bodies.after) == (Fate::Added, Some(IdleBody::Empty)) {
                self.empty_functions.push(symbol.name.clone());
            }
            let did_work = pair.fate == Fate::Changed && bodies.before.is_none();
            let (stubs, form) = match pair.fate {
                Fate::Removed => (&mut self.stubs.before, bodies.before),
                Fate::Added => (&mut self.stubs.after, bodies.after),
                _ => (&mut self.stubs.after, bodies.after.filter(|_| did_work)),
            };
            let form = form.and_then(|form| stub_form(form, did_work));
            stubs.extend(form.filter(|_| !is_stand_in(symbol)).map(|form| StubFunction {
                form,
                name: symbol.name.clone(),
                digest: symbol.digest,
                line: symbol.line,
                is_new: !did_work,
                is_overridable: bodies.after == Some(IdleBody::Overridable),
            }));
            let is_exported = outlines.zip(pair.symbols).map(|(outline, index)| {
                index.is_some_and(|index| outline.signs.exported.binary_search(&index).is_ok())
            });
            let old = pair.symbols.before.map(|index| &outlines.before.symbols[index]);
            let form = match pair.fate {
                Fate::Removed => {
                    departed_form(symbol, outlines.before).filter(|_| !pair.is_overload)
                }
                _ => (is_exported.before && !is_exported.after).then_some(DepartedForm::Export),
            };
            self.departed.extend(old.zip(form).map(|(old, form)| DepartedName {
                name: old.name.clone(),
                owner: old.parent_class.clone(),
                form,
                line: old.line,
            }));
        }
    }

    fn note_imports(&mut self, outlines: Sides<&Outline>) {
        let imports = outlines.map(|outline| &outline.imports);
        let key = |it: &Import| (it.name.clone(), it.original.clone(), it.source.clone());
        let old: FxHashSet<_> = imports.before.iter().map(key).collect();
        let came = imports.after.iter().filter(|it| !it.name.is_empty() && !old.contains(&key(it)));
        self.import_lines = came.map(|import| import.line).collect();
        self.import_lines.dedup();
        self.imports_more =
            imports.after.iter().any(|it| it.name.is_empty() && !old.contains(&key(it)));
        let bound: FxHashSet<_> = imports.after.iter().map(|import| &import.name).collect();
        // A definition that moved away and is imported back is still there.
        self.departed.retain(|gone| gone.owner.is_some() || !bound.contains(&gone.name));
        let went =
            imports.before.iter().filter(|it| !it.name.is_empty() && !bound.contains(&it.name));
        self.departed.extend(went.map(|import| DepartedName {
            name: import.name.clone(),
            owner: None,
            form: DepartedForm::Import,
            line: import.line,
        }));
    }
}

fn stub_form(body: IdleBody, did_work: bool) -> Option<StubForm> {
    match body {
        IdleBody::Unimplemented | IdleBody::Overridable => Some(StubForm::Unimplemented),
        IdleBody::Todo => Some(StubForm::Todo),
        IdleBody::Constant => did_work.then_some(StubForm::Constant),
        IdleBody::Empty => did_work.then_some(StubForm::Emptied),
        IdleBody::Other => None,
    }
}

fn is_stand_in(function: &Symbol) -> bool {
    let names = function.parent_class.iter().chain([&function.name]);
    let mut first_words = names.filter_map(|name| words_of(name).into_iter().next());
    function.is_test || first_words.any(|word| STAND_INS.contains(&word.as_str()))
}

/// `None` for a test, and for what lies in a function.
fn departed_form(symbol: &Symbol, outline: &Outline) -> Option<DepartedForm> {
    let outer = |symbol: &Symbol| symbol.container.map(|index| &outline.symbols[index]);
    let containers = || std::iter::successors(outer(symbol), |it| outer(it));
    let form = match (containers().count(), symbol.kind) {
        (0, _) | (1, SymbolKind::Function) => DepartedForm::Outermost,
        (_, SymbolKind::Function) => DepartedForm::NestedMethod,
        _ => DepartedForm::NestedOther,
    };
    (!symbol.is_test && containers().all(|it| it.kind.is_type())).then_some(form)
}

fn place(sign: &Sign, outline: &Outline) -> PlacedSign {
    let symbols = &outline.symbols;
    let started = symbols.partition_point(|symbol| *symbol.lines.start() <= sign.line);
    let around = std::iter::successors(started.checked_sub(1), |&index| symbols[index].container);
    let symbol = around.map(|index| &symbols[index]).find(|it| it.lines.contains(&sign.line));
    PlacedSign {
        sign: sign.clone(),
        symbol: symbol.map(|symbol| symbol.name.clone()),
        is_in_test: symbol.is_some_and(|symbol| symbol.is_test),
    }
}
