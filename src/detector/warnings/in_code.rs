//! The warnings that a source file's own notes give: suppressions, handlers, stubs and syntax.

use rustc_hash::FxHashSet;

use super::moves::cancel;
use super::notes::{FileNotes, PlacedSign};
use super::{Warning, WarningEvent, is_authored};
use crate::detector::{Evidence, FactType, FileEvidence};
use crate::scanner::SymbolKind;
use crate::scanner::is_test_path;
use crate::sides::Sides;
use crate::states::Status;

pub fn collect(evidence: &Evidence) -> Vec<Warning> {
    let is_read = |file: &&FileEvidence| file.is_parsed && file.facts_count();
    let files = evidence.files.iter().filter(is_read);
    let files: Vec<_> =
        files.filter(|it| is_authored(&it.path) && !it.notes.is_generated).collect();
    let mut warnings: Vec<_> = files.iter().filter_map(|file| syntax(file)).collect();
    // In a test, a directive that expects an error is an assertion.
    let asserts =
        |path: &str, it: &PlacedSign| it.sign.marker.contains("expect") && is_test_path(path);
    let suppressions = new_signs(&files, |notes| &notes.suppressions).into_iter();
    for (path, placed) in suppressions.filter(|(path, placed)| !asserts(path, placed)) {
        warnings.push(warn(
            path,
            placed,
            WarningEvent::Suppressed { directive: placed.sign.text.clone() },
        ));
    }
    // In a test, a handler that hides a failure weakens it, and any other is a clean-up.
    let handlers = new_signs(&files, |notes| &notes.empty_handlers).into_iter();
    let handlers = handlers.filter(|(path, placed)| !placed.is_in_test && !is_test_path(path));
    warnings.extend(handlers.map(|(path, placed)| warn(path, placed, WarningEvent::Swallowed)));
    warnings.extend(stubs(&files));
    warnings
}

fn syntax(file: &FileEvidence) -> Option<Warning> {
    let conflict = file.notes.conflict.map(|line| (line, WarningEvent::ConflictMarkers));
    // A new file may be in a dialect that the grammar has never read.
    let is_sure = file.status == Status::Modified || file.notes.has_unpaired_bracket;
    let error = file.notes.error.filter(|_| is_sure);
    let (line, event) = conflict.or(error.map(|line| (line, WarningEvent::SyntaxError)))?;
    Some(Warning::new(&file.path, line, None, event))
}

fn warn(path: &str, placed: &PlacedSign, event: WarningEvent) -> Warning {
    Warning::new(path, placed.sign.line, placed.symbol.as_deref(), event)
}

/// The items of all files, each with its path.
fn pooled<'a, T>(
    files: &[&'a FileEvidence],
    list: fn(&FileNotes) -> &Sides<Vec<T>>,
) -> Sides<Vec<(&'a str, &'a T)>> {
    let mut all: Sides<Vec<_>> = Sides::default();
    for file in files {
        let (own, path) = (list(&file.notes), file.path.as_str());
        all.before.extend(own.before.iter().map(|item| (path, item)));
        all.after.extend(own.after.iter().map(|item| (path, item)));
    }
    all
}

fn new_signs<'a>(
    files: &[&'a FileEvidence],
    list: fn(&FileNotes) -> &Sides<Vec<PlacedSign>>,
) -> Vec<(&'a str, &'a PlacedSign)> {
    // `#[allow(a, b)]` counts twice, so that a longer list is new and a merged one is not.
    let mut signs = pooled(files, list).map(|signs| {
        let rules = |it: &PlacedSign| {
            it.sign.text.trim_end_matches([',', ' ', ')', ']']).split(',').count()
        };
        Vec::from_iter(signs.into_iter().flat_map(|it| std::iter::repeat_n(it, rules(it.1))))
    });
    cancel(&mut signs, |&(path, it)| Some((path, it.sign.context, &it.symbol, &it.sign.text)));
    // The directive moved with its line, or another tool's directive took its place.
    cancel(&mut signs, |&(_, it)| Some(it.sign.context));
    // The directive stayed while its line was edited.
    cancel(&mut signs, |&(_, it)| Some((it.symbol.as_ref()?, it.sign.marker)));
    cancel(&mut signs, |&(path, it)| Some((path, &it.sign.text)));
    signs.after.dedup_by(|a, b| std::ptr::eq(a.1, b.1));
    signs.after
}

fn stubs(files: &[&FileEvidence]) -> impl Iterator<Item = Warning> {
    let mut stubs = pooled(files, |notes| &notes.stubs);
    // It moved, or was renamed.
    cancel(&mut stubs, |&(_, stub)| stub.is_new.then_some(&stub.name));
    cancel(&mut stubs, |&(_, stub)| stub.is_new.then_some(stub.digest));
    // A method that only raises is abstract if the change gives a namesake work to do.
    if stubs.after.iter().any(|(_, stub)| stub.is_overridable) {
        let idle: FxHashSet<_> =
            stubs.after.iter().map(|&(path, stub)| (path, stub.line)).collect();
        let facts = files
            .iter()
            .filter(|it| !is_test_path(&it.path))
            .flat_map(|file| &file.comparison.findings);
        let methods = facts.filter(|it| {
            it.fact.change_type == FactType::Add(SymbolKind::Function)
                && it.fact.parent_class.is_some()
        });
        let working = methods.filter(|it| !idle.contains(&(it.fact.file_path.as_str(), it.line)));
        let names: FxHashSet<_> = working.filter_map(|it| it.fact.symbol_name.as_ref()).collect();
        stubs.after.retain(|(_, stub)| {
            !(stub.is_overridable && stub.is_new && names.contains(&stub.name))
        });
    }
    let outside_tests = stubs.after.into_iter().filter(|(path, _)| !is_test_path(path));
    outside_tests
        .map(|(path, it)| Warning::new(path, it.line, Some(&it.name), WarningEvent::Stub(it.form)))
}
