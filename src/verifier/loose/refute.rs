//! The few ways in which the states prove a loose claim false.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::index::{Definition, Index};
use super::meanings::as_stated;
use super::tests_claim::any_test_changed;
use crate::claims::{Action, ClaimType, LooseClaim, Sentence, Subject};
use crate::detector::{ChangedLine, ChangedLines, FactType, Fate, FileEvidence, fold};
use crate::scanner::SymbolKind;
use crate::states::Status;
use crate::text::file_name;
use crate::verifier::wording::{describe, list, nearest, quoted, title};
use crate::verifier::{ClaimResult, Position, Verdict};

pub struct Refuter<'a, 'e> {
    index: &'a Index<'e>,
    lines: &'a ChangedLines,
    any_test_changed: OnceCell<bool>,
}

impl<'a, 'e> Refuter<'a, 'e> {
    pub fn new(index: &'a Index<'e>, lines: &'a ChangedLines) -> Self {
        Self { index, lines, any_test_changed: OnceCell::new() }
    }

    pub fn refute(&self, claim: &LooseClaim, sentence: &Sentence) -> Option<ClaimResult> {
        let is_compared = |path: &String| self.index.at(path).is_some_and(|file| !file.is_skipped);
        if !sentence.paths.iter().chain(&claim.place).all(is_compared) {
            return None;
        }
        let (name, owner) = match &claim.subject {
            Subject::Tests => return self.tests(claim),
            Subject::File(path) => return self.file(claim, path).filter(|_| is_compared(path)),
            Subject::Symbol { name, owner, .. } => (name, owner.as_deref()),
        };
        if self.lines.has_gaps || !owner.is_none_or(|owner| self.is_own_type(owner)) {
            return None;
        }
        let meant = self.index.within(name, [owner, claim.place.as_deref()]);
        match &claim.action {
            Action::Add => self.addition(claim, name, &meant),
            Action::Remove => self.removal(name, &meant),
            Action::Call { callee } => self.call(claim, callee, &meant),
            _ => None,
        }
    }

    /// Any other qualifier may be a library's.
    fn is_own_type(&self, name: &str) -> bool {
        let is_type = |it: &Definition| it.file.is_change && it.symbol().kind.is_type();
        self.index.named(name).iter().any(is_type)
            || self.index.files_with_members_of(name).iter().any(|file| file.is_change)
    }

    fn addition(
        &self,
        claim: &LooseClaim,
        name: &str,
        meant: &[Definition],
    ) -> Option<ClaimResult> {
        if self.lines.resemble(name) || self.has_changed(name) {
            return None;
        }
        if let Some(&old) = meant.first() {
            return Some(of_definition(ClaimType::Add, old, "was already there"));
        }
        let files = self.index.evidence.files.iter();
        let findings = files.flat_map(|file| &file.comparison.findings);
        let added = nearest(name, findings, |change_type| matches!(change_type, FactType::Add(_)));
        let hint = added.map(|finding| format!("; {}", describe(finding))).unwrap_or_default();
        Some(contradicted(claim, format!("no such name: no changed line holds `{name}`{hint}")))
    }

    /// Whether a symbol of this name changed, or a member of one. A stub may have been filled in.
    fn has_changed(&self, name: &str) -> bool {
        let has_changed_member = |file: &&FileEvidence| {
            let mut findings = file.comparison.findings.iter();
            findings.any(|finding| finding.fact.parent_class.as_deref() == Some(name))
        };
        self.index.named(name).iter().any(|it| it.fate != Fate::Same)
            || self.index.files_with_members_of(name).iter().any(has_changed_member)
    }

    fn removal(&self, name: &str, meant: &[Definition]) -> Option<ClaimResult> {
        let &kept = meant.iter().find(|it| matches!(it.fate, Fate::Same | Fate::Changed))?;
        let is_unnamed = self.lines.naming(name).is_empty();
        is_unnamed.then(|| of_definition(ClaimType::Remove, kept, "is still there"))
    }

    fn call(&self, claim: &LooseClaim, callee: &str, meant: &[Definition]) -> Option<ClaimResult> {
        let is_caller = |it: &&Definition| it.file.is_change && it.fate != Fate::Removed;
        let callers: Vec<_> = meant.iter().filter(is_caller).collect();
        let &&caller = callers.iter().find(|it| it.symbol().kind == SymbolKind::Function)?;
        let is_of_callee = |line: &ChangedLine| self.is_in_definition(line, callee);
        if callers.iter().any(|it| may_reach(self.index, **it, callee))
            || !self.lines.naming(callee).iter().all(is_of_callee)
        {
            return None;
        }
        let symbol = caller.symbol();
        let mut called: Vec<_> = symbol.calls.iter().map(|call| quoted(None, &call.name)).collect();
        called.sort_unstable();
        called.dedup();
        let position = Position::new(&caller.file.path, symbol.line);
        let instead = match called.is_empty() {
            true => "nothing".to_owned(),
            false => list(called.into_iter()),
        };
        let reason = format!("{} calls {instead}, not `{callee}` ({position})", title(symbol));
        let mut verdict = contradicted(claim, reason);
        verdict.claim.file_path.clone_from(&caller.file.path);
        verdict.position = Some(position);
        Some(verdict)
    }

    /// Whether a line lies in the definition of `name`, or is the comment that opens with it.
    fn is_in_definition(&self, line: &ChangedLine, name: &str) -> bool {
        let path = &self.index.evidence.files[line.file].path;
        let mut definitions = self.index.named(name).iter().filter(|it| it.file.path == *path);
        let comment = line.text.strip_prefix("//").map(|text| text.trim_start_matches(['/', ' ']));
        let is_its_comment = comment.is_some_and(|text| text.starts_with(&name.to_lowercase()));
        definitions.any(|it| {
            is_its_comment || line.number.is_some_and(|number| it.symbol().lines.contains(&number))
        })
    }

    fn file(&self, claim: &LooseClaim, stated: &str) -> Option<ClaimResult> {
        let file = self.index.at(stated)?;
        let is_whole_path = file.status == Status::Same && file.path.contains('/');
        // A sentence may leave out folders, get them wrong, or write `.ts` for `.tsx`.
        let is_misnamed = !is_whole_path
            && spellings(&file.path).any(|path| !self.index.namesakes(&path).is_empty());
        let name = file_name(&file.path);
        let is_an_ending = name.starts_with(['.', '_', '-']) && self.lines.resemble(name);
        if is_misnamed
            || is_an_ending
            || claim.place.is_some() && file.status == Status::Same
            || !self.index.files(stated).is_empty()
            || !self.lines.naming(name).is_empty()
        {
            return None;
        }
        let reason = match (&claim.action, file.status) {
            (Action::Add, Status::Same) => "was already there, and is unchanged",
            (Action::Remove, Status::Same) => "is still there",
            (Action::Change | Action::Touch, Status::Same) => "is unchanged",
            // The program may write this file, and its template have changed.
            (Action::Change | Action::Touch, Status::Absent)
                if self.lines.is_in_a_source(stated) =>
            {
                return None;
            }
            (Action::Add | Action::Change | Action::Touch, Status::Absent) => {
                "is not among the changed files, in any folder"
            }
            _ => return None,
        };
        let mut verdict = contradicted(claim, format!("{} {reason}", file.path));
        verdict.claim.file_path.clone_from(&file.path);
        Some(verdict)
    }

    fn tests(&self, claim: &LooseClaim) -> Option<ClaimResult> {
        let find = || any_test_changed(self.index.evidence, self.lines);
        let reason = "no test file, test or assertion changed";
        (!self.any_test_changed.get_or_init(find)).then(|| contradicted(claim, reason))
    }
}

fn contradicted(claim: &LooseClaim, reason: impl Into<String>) -> ClaimResult {
    ClaimResult::new(as_stated(claim), Verdict::Contradicted, reason)
}

fn of_definition(
    claim_type: fn(SymbolKind) -> ClaimType,
    it: Definition,
    stays: &str,
) -> ClaimResult {
    let position = Position::new(&it.file.path, it.symbol().line);
    let reason = format!("{} {stays} ({position})", title(it.symbol()));
    ClaimResult {
        position: Some(position),
        ..ClaimResult::new(it.claim(claim_type(it.symbol().kind)), Verdict::Contradicted, reason)
    }
}

/// A path, and the same with the extensions that people mix up with its own.
fn spellings(path: &str) -> impl Iterator<Item = String> {
    const ALIKE: [&[&str]; 4] = [
        &["js", "jsx", "mjs", "cjs", "ts", "tsx"],
        &["yml", "yaml"],
        &["md", "mdx", "rst"],
        &["h", "hpp"],
    ];
    let (stem, extension) = path.rsplit_once('.').unwrap_or((path, ""));
    let others = ALIKE.into_iter().filter(move |group| group.contains(&extension)).flatten();
    others.map(move |other| format!("{stem}.{other}")).chain([path.to_owned()])
}

/// Whether a function names `callee`, or any function of its file that it leads to does.
fn may_reach(index: &Index, caller: Definition, callee: &str) -> bool {
    let outline = caller.outline;
    let is_beside = |it: &&Definition| std::ptr::eq(it.outline, outline);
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
            waiting.extend(index.named(&call.name).iter().filter(is_beside).map(|it| it.index));
        }
    }
    let mut mentions = outline.mentions.iter().filter(|mention| mention.name == callee);
    mentions.any(|mention| mention.symbol.is_some_and(|symbol| reached.contains(&symbol)))
        || outline.imports.iter().any(|it| it.original == callee && it.name != callee)
        || outline.damage.iter().any(|region| region.words.contains(callee))
}
