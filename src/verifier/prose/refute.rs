//! The few ways in which the states prove a claim in prose false.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::meanings::{as_stated, definitions, exact, meanings};
use crate::claims::{Action, ClaimRecord, Expected, FileRef, Part, Says, Sentence};
use crate::detector::index::{BareNames, ChangeIndex, NamedSymbol};
use crate::detector::{ChangedLine, ChangedLines, FactType, Fate, Position, fold};
use crate::paths::{file_name, split_extension};
use crate::scanner::SymbolKind;
use crate::states::Status;
use crate::text::without_mark;
use crate::verifier::reason::{CallCause, Cause, FileCause, Listed, QualifiedName, SymbolCause};
use crate::verifier::report::{ClaimResult, Verdict};
use crate::verifier::rules::{doubts, references, tests};
use crate::verifier::ruling::Ruling;

pub struct Refuter<'a, 'e> {
    index: &'a ChangeIndex<'e>,
    names: &'a BareNames<'e>,
    rulings: &'a BTreeMap<Says, Ruling>,
    lines: &'a ChangedLines,
    any_test_changed: OnceCell<bool>,
}

impl<'a, 'e> Refuter<'a, 'e> {
    pub fn new(
        index: &'a ChangeIndex<'e>,
        rulings: &'a BTreeMap<Says, Ruling>,
        lines: &'a ChangedLines,
    ) -> Self {
        Self { index, names: index.bare_names(), rulings, lines, any_test_changed: OnceCell::new() }
    }

    pub fn refute(&self, says: &Says, sentence: &Sentence) -> Option<ClaimResult> {
        let is_compared = |path: &str| self.names.at(path).is_some_and(|file| !file.is_skipped);
        if !sentence.paths.iter().map(String::as_str).chain(says.place()).all(is_compared) {
            return None;
        }
        if let Some(symbol) = says.symbol()
            && (self.lines.has_gaps || !symbol.owner.as_ref().is_none_or(|it| self.is_own_type(it)))
        {
            return None;
        }
        let meant = says.symbol().map(|it| definitions(it, self.names)).unwrap_or_default();
        match says {
            Says::Symbol(_, Action::Keep) | Says::File(_, Action::Keep) => self.denial(says),
            Says::Symbol(symbol, Action::Add) => self.addition(says, &symbol.name, &meant),
            Says::Symbol(symbol, Action::Remove) => self.removal(&symbol.name, &meant),
            Says::Call { callee, is_removed: false, .. } => {
                self.call(says, without_mark(callee), &meant)
            }
            Says::Symbol(..) | Says::Call { .. } | Says::CheckPassed(_) | Says::Entry(_) => None,
            Says::File(file, action) => {
                // "Added `x` to `a.py`" only has the file wrong if `x` came in another.
                let mut placed =
                    sentence.parts.iter().filter(|it| it.place.as_ref() == Some(&file.path));
                let came_elsewhere =
                    *action == Action::Touch && placed.any(|it| self.lines.resemble(&it.name));
                let is_absent = self.names.at(&file.path)?.status == Status::Absent;
                let is_elsewhere = is_absent
                    && sentence.parts.contains(&Part::new(&file.path, Expected::Receiver));
                self.file(says, file, action)
                    .filter(|_| is_compared(&file.path) && !came_elsewhere && !is_elsewhere)
            }
            Says::NoReferences(name) => {
                let ruling = references::none_left(self.index.evidence, name.as_deref());
                let file_path = ruling.position.as_ref()?.path.clone();
                Some(ruling.result(ClaimRecord { file_path, ..as_stated(says) }, self.index))
            }
            Says::TestsAdded => self.tests(says),
        }
    }

    /// Contradicts a claim about a symbol that stayed.
    fn stayed(&self, it: NamedSymbol, action: Action, cause: SymbolCause) -> ClaimResult {
        let position = Position::new(&it.file.path, it.symbol().line);
        let ruling = Ruling::contradicted(cause.of(it.symbol())).at(position);
        ruling.result(ClaimRecord::from(&Says::Symbol(exact(it), action)), self.index)
    }

    /// Any other qualifier may be a library's.
    fn is_own_type(&self, name: &str) -> bool {
        let is_type = |it: &NamedSymbol| it.file.is_change && it.symbol().kind.is_type();
        self.names.named(name).iter().any(is_type)
            || self.names.files_with_members_of(name).iter().any(|file| file.is_change)
    }

    fn addition(&self, says: &Says, name: &str, meant: &[NamedSymbol]) -> Option<ClaimResult> {
        if self.lines.resemble(without_mark(name)) || self.has_changed(name) {
            return None;
        }
        if let Some(&old) = meant.first() {
            return Some(self.stayed(old, Action::Add, SymbolCause::AlreadyThere));
        }
        let files = self.index.evidence.files.iter();
        let findings = files.flat_map(|file| &file.comparison.findings);
        let hint = doubts::nearest(name, findings, |it| matches!(it, FactType::Add(_)));
        let cause = SymbolCause::InNoChangedLine.of(QualifiedName::bare(name));
        Some(Ruling::contradicted(cause).hinting(hint).result(as_stated(says), self.index))
    }

    /// Whether a symbol of this name changed, or a member of one. A stub may have been filled in.
    fn has_changed(&self, name: &str) -> bool {
        self.names.named(name).iter().any(|it| it.fate != Fate::Same)
            || self.names.has_changed_members(name)
    }

    /// A denial is false if the rules contradict all that it may mean.
    fn denial(&self, says: &Says) -> Option<ClaimResult> {
        let meant = meanings(says, self.names);
        let is_false = |says: &Says| self.rulings[says].verdict == Verdict::Contradicted;
        // "`index.ts` is untouched" is about the one that did not change, if the root has one.
        let is_ambiguous = matches!(says, Says::File(file, _) if self.names.at(&file.path).is_none_or(|it| it.status == Status::Same));
        let first = meant.first().filter(|_| meant.iter().all(is_false) && !is_ambiguous)?;
        Some(self.rulings[first].result(ClaimRecord::from(first), self.index))
    }

    fn removal(&self, name: &str, meant: &[NamedSymbol]) -> Option<ClaimResult> {
        let &kept = meant.iter().find(|it| matches!(it.fate, Fate::Same | Fate::Changed))?;
        let is_unnamed = self.lines.naming(without_mark(name)).is_empty();
        is_unnamed.then(|| self.stayed(kept, Action::Remove, SymbolCause::StillThere))
    }

    fn call(&self, says: &Says, callee: &str, meant: &[NamedSymbol]) -> Option<ClaimResult> {
        let is_caller = |it: &&NamedSymbol| it.file.is_change && it.fate != Fate::Removed;
        let callers: Vec<_> = meant.iter().filter(is_caller).collect();
        let &&caller = callers.iter().find(|it| it.symbol().kind == SymbolKind::Function)?;
        let is_of_callee = |line: &ChangedLine| self.is_in_definition(line, callee);
        if callers.iter().any(|it| may_reach(self.names, **it, callee))
            || !self.lines.naming(callee).iter().all(is_of_callee)
        {
            return None;
        }
        let symbol = caller.symbol();
        let called = BTreeSet::from_iter(symbol.calls.iter().map(|call| &call.name));
        let cause = CallCause::NeverReaches(Listed::new(called.iter()));
        let ruling = Ruling::contradicted(Cause::Call {
            caller: symbol.into(),
            callee: callee.to_owned(),
            cause,
        });
        let record = ClaimRecord { file_path: caller.file.path.clone(), ..as_stated(says) };
        Some(ruling.at(Position::new(&caller.file.path, symbol.line)).result(record, self.index))
    }

    /// Whether a line lies in the definition of `name`, or is the comment that opens with it.
    fn is_in_definition(&self, line: &ChangedLine, name: &str) -> bool {
        let path = &self.index.evidence.files[line.file].path;
        let mut definitions = self.names.named(name).iter().filter(|it| it.file.path == *path);
        let comment = line.text.strip_prefix("//").map(|text| text.trim_start_matches(['/', ' ']));
        let is_its_comment = comment.is_some_and(|text| text.starts_with(&name.to_lowercase()));
        definitions.any(|it| {
            is_its_comment || line.number.is_some_and(|number| it.symbol().lines.contains(&number))
        })
    }

    fn file(
        &self,
        says: &Says,
        FileRef { path: stated, folder }: &FileRef,
        action: &Action,
    ) -> Option<ClaimResult> {
        let file = self.names.at(stated)?;
        let is_kept = (action, file.status) == (&Action::Remove, Status::Modified)
            && self.names.namesakes(stated).iter().all(|it| it.status != Status::Deleted);
        let is_whole_path = is_kept || file.status == Status::Same && file.path.contains('/');
        // A sentence may leave out folders, get them wrong, or write `.ts` for `.tsx`.
        let is_misnamed = !is_whole_path
            && spellings(&file.path).any(|path| !self.names.namesakes(&path).is_empty());
        let name = file_name(&file.path);
        let is_an_ending = name.starts_with(['.', '_', '-']) && self.lines.resemble(name);
        if is_misnamed
            || is_an_ending
            || folder.is_some() && file.status == Status::Same
            || !is_kept && !self.names.files(stated).is_empty()
            || !self.lines.naming(name).is_empty()
        {
            return None;
        }
        let cause = match (action, file.status) {
            (Action::Add, Status::Same) => FileCause::AlreadyThere,
            (Action::Remove, Status::Same | Status::Modified) => FileCause::StillThere,
            (Action::Change | Action::Touch, Status::Same) => FileCause::Unchanged,
            // The program may write this file, and its template have changed.
            (Action::Change | Action::Touch, Status::Absent)
                if self.lines.is_in_a_source(stated) =>
            {
                return None;
            }
            (Action::Add | Action::Change | Action::Touch, Status::Absent) => {
                FileCause::NotAmongChanges
            }
            _ => return None,
        };
        let record = ClaimRecord { file_path: file.path.clone(), ..as_stated(says) };
        Some(Ruling::contradicted(cause.of(&file.path)).result(record, self.index))
    }

    fn tests(&self, says: &Says) -> Option<ClaimResult> {
        let find = || tests::any_test_changed(self.index.evidence, self.lines);
        let refute =
            || Ruling::contradicted(Cause::NoTestChanged).result(as_stated(says), self.index);
        (!self.any_test_changed.get_or_init(find)).then(refute)
    }
}

/// A path, and the same with the extensions that people mix up with its own.
pub fn spellings(path: &str) -> impl Iterator<Item = String> {
    const ALIKE: [&[&str]; 4] = [
        &["js", "jsx", "mjs", "cjs", "ts", "tsx"],
        &["yml", "yaml"],
        &["md", "mdx", "rst"],
        &["h", "hpp"],
    ];
    let (stem, extension) = split_extension(path);
    let others = ALIKE.into_iter().filter(move |group| group.contains(&extension)).flatten();
    others.map(move |other| format!("{stem}.{other}")).chain([path.to_owned()])
}

/// Whether a function names `callee`, or any function of its file that it leads to does.
fn may_reach(names: &BareNames, caller: NamedSymbol, callee: &str) -> bool {
    let outline = caller.outline;
    let is_beside = |it: &&NamedSymbol| std::ptr::eq(it.outline, outline);
    let folded = fold(callee);
    let (mut waiting, mut reached) = (vec![caller.index], FxHashSet::default());
    while let Some(at) = waiting.pop() {
        if !reached.insert(at) {
            continue;
        }
        waiting.extend(outline.nested_in(at));
        for call in &outline.symbols[at].calls {
            if fold(&call.name).contains(&folded) {
                return true;
            }
            waiting.extend(names.named(&call.name).iter().filter(is_beside).map(|it| it.index));
        }
    }
    let mut mentions = outline.mentions.iter().filter(|mention| mention.name == callee);
    mentions.any(|mention| mention.symbol.is_some_and(|symbol| reached.contains(&symbol)))
        || outline.imports.iter().any(|it| it.original == callee && it.name != callee)
        || outline.damage.iter().any(|region| region.words.contains(callee))
}
