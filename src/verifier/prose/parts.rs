//! A tick means that all which a sentence names is borne out. This finds the parts that are not.

use rustc_hash::FxHashSet;

use crate::claims::{Action, ClaimRecord, Expected, Part, Says, Sentence, SymbolRef};
use crate::detector::index::{BareNames, NamedSymbol};
use crate::detector::warnings::WarningKind;
use crate::detector::{
    Evidence, FactType, Fate, FileEvidence, NameUses, Position, UseInFile, fold,
};
use crate::scanner::{FileKind, Symbol, SymbolKind};
use crate::sides::Sides;
use crate::states::Status;
use crate::text::words_of;
use crate::verifier::judged::Judged;
use crate::verifier::reason::{Cause, FileCause, QualifiedName, Reason, SymbolCause};
use crate::verifier::report::{ClaimResult, Verdict};
use crate::verifier::rules::tests;

use super::meanings::as_stated;
use crate::paths::{file_name, has_components};

/// The parts that decide a sentence's verdict. With no tick to take back, only a claimed
/// definition matters, which a comment may be passing for.
pub fn open_parts<'a>(
    sentence: &'a Sentence,
    judged: &[Judged],
) -> impl Iterator<Item = &'a Part> + use<'a> {
    let is_settled = judged.iter().any(|it| it.has(Verdict::Contradicted));
    let is_ticked = judged.iter().any(|it| it.has(Verdict::Confirmed));
    let is_definition =
        |part: &Part| matches!(part.expected, Expected::Defined | Expected::Implemented);
    sentence.parts.iter().filter(move |part| !is_settled && (is_ticked || is_definition(part)))
}

/// The name to look for in the changed files, unless a confirmed claim has answered for the part.
pub fn searched_name<'a>(part: &'a Part, judged: &[Judged]) -> Option<&'a str> {
    let is_open = !part.hosts.is_empty() || confirming(part, judged).is_none();
    Some(file_name(&part.name)).filter(|name| is_open && !name.is_empty())
}

/// The confirmed claim that is about a part, with the exact claim that confirmed it.
fn confirming<'a>(part: &Part, judged: &'a [Judged]) -> Option<&'a Says> {
    let is_about_it = |says: &Says| match says {
        Says::TestsAdded => part.name.is_empty(),
        Says::Symbol(_, Action::Rename { old: Some(old), .. }) if *old == part.name => true,
        Says::Call { callee, .. } if *callee == part.name => true,
        _ => says.subject() == Some(&part.name),
    };
    judged.iter().filter(|it| is_about_it(&it.claim.says)).find_map(|it| it.grounds.first())
}

/// Gives a sentence an UNVERIFIABLE result for each part that is not borne out, in place of the
/// ticks that the part would have had.
pub fn doubt_parts(sentence: &Sentence, judged: &mut [Judged], judge: &PartJudge) {
    let is_ticked = judged.iter().any(|it| it.has(Verdict::Confirmed));
    let doubts = open_parts(sentence, judged)
        .filter_map(|part| Some((part, judge.doubt(part, confirming(part, judged))?)));
    let is_told = |reason: &Reason| {
        is_ticked || matches!(reason.cause, Cause::Symbol(_, SymbolCause::OnlyInComment))
    };
    for (part, reason) in Vec::from_iter(doubts.filter(|(_, reason)| is_told(reason))) {
        let is_its_own = |it: &Judged| {
            it.claim.says.subject().unwrap_or_default() == part.name
                && !matches!(it.claim.says, Says::CheckPassed(_) | Says::NoReferences(_))
        };
        for it in judged.iter_mut() {
            // A changed `calc.py` is no tick for "added `sub()` to `calc.py`".
            let is_its_file = matches!(&it.claim.says, Says::File(file, Action::Touch) if part.place.as_ref() == Some(&file.path));
            if is_its_file {
                it.grounds.clear();
            }
            it.result.take_if(|_| is_its_file);
        }
        let own = judged.iter().position(is_its_own);
        let holder = &mut judged[own.unwrap_or(0)];
        let record = match own {
            Some(_) => {
                holder.result.take().map_or_else(|| as_stated(&holder.claim.says), |it| it.claim)
            }
            None => as_mentioned(part),
        };
        let position = reason.position.clone();
        holder.doubts.push(ClaimResult {
            position,
            ..ClaimResult::new(record, Verdict::Unverifiable, reason)
        });
    }
}

fn as_mentioned(part: &Part) -> ClaimRecord {
    let action = if part.expected == Expected::Went { Action::Remove } else { Action::Touch };
    as_stated(&Says::Symbol(SymbolRef { name: part.name.clone(), ..SymbolRef::default() }, action))
}

pub struct PartJudge<'a, 'e> {
    pub evidence: &'e Evidence,
    pub names: &'a BareNames<'e>,
    pub uses: &'a NameUses,
}

impl PartJudge<'_, '_> {
    /// Why a part is not borne out, if it is not.
    fn doubt(&self, part: &Part, confirmed: Option<&Says>) -> Option<Reason> {
        let of_name = |cause: SymbolCause| Reason::from(cause.of(QualifiedName::bare(&part.name)));
        match (part.expected, confirmed) {
            (Expected::Tests(count), _) => {
                confirmed.and(tests::shortfall(self.evidence, count)).map(Reason::from)
            }
            (Expected::Receiver, _) => None,
            (Expected::Tested, _) => {
                (!self.is_tested(&part.name)).then(|| of_name(SymbolCause::NotInTests))
            }
            (Expected::File | Expected::FileWithCode, _) => self.of_file(part, confirmed),
            (_, Some(says)) => (says.symbol().filter(|it| it.name == part.name))
                .and_then(|symbol| self.of_confirmed(part, symbol).or_else(|| self.of_rename(says)))
                .or_else(|| self.of_hosted(part).flatten())
                .map(of_name),
            (_, None) => match self.of_hosted(part) {
                Some(cause) => cause.map(of_name),
                None => {
                    self.only_in_comment(part).or_else(|| self.of_unconfirmed(part).map(of_name))
                }
            },
        }
    }

    fn of_file(&self, part: &Part, confirmed: Option<&Says>) -> Option<Reason> {
        let Some(path) = confirmed.and_then(Says::subject) else {
            let is_value =
                self.uses.of(file_name(&part.name)).iter().any(|it| it.is_on_changed_line);
            let changed = self.names.files(&part.name).first().copied();
            let file =
                changed.or(self.names.at(&part.name)).filter(|it| !it.is_skipped && !is_value)?;
            let cause = if file.status == Status::Absent {
                FileCause::NotAmongChanges
            } else {
                FileCause::Status(file.status)
            };
            return Some(cause.of(&file.path).into());
        };
        let file = &self.evidence.files[self.evidence.index_of(path)?];
        if let Some(Says::File(_, Action::Rename { old: Some(old), .. })) = confirmed
            && are_unrelated(&self.evidence.files[self.evidence.index_of(old)?], file)
        {
            return Some(SymbolCause::Unrelated(old.clone()).of(QualifiedName::bare(path)).into());
        }
        let has_no_fact = file.is_parsed && file.comparison.findings.is_empty();
        (has_no_fact && part.expected == Expected::FileWithCode)
            .then(|| FileCause::SameCode.of(path).into())
    }

    /// A rule has confirmed the symbol, but the sentence says more of it than the rule checks.
    fn of_confirmed(&self, part: &Part, symbol: &SymbolRef) -> Option<SymbolCause> {
        let namesakes = self.names.named(&symbol.name).iter();
        let namesakes = namesakes.filter(|it| it.symbol().parent_class == symbol.owner);
        let is_here = |it: &&NamedSymbol| symbol.place.as_ref() == Some(&it.file.path);
        let own = namesakes.clone().find(is_here)?;
        let is_stub = || {
            own.file.notes.empty_functions.contains(&symbol.name)
                || self.evidence.warnings.iter().any(|it| {
                    it.kind() == WarningKind::Stub
                        && it.file_path == own.file.path
                        && it.symbol_name.as_ref() == Some(&symbol.name)
                })
        };
        // "Removed `slug()`" is not what happened if it only went to another file.
        let has_moved = |other: &&NamedSymbol| match (part.expected, own.fate, other.fate) {
            (Expected::Went, Fate::Removed, Fate::Added)
            | (Expected::Came | Expected::Defined, Fate::Added, Fate::Removed) => {
                part.place.is_none() && other.symbol().digest == own.symbol().digest
            }
            _ => false,
        };
        // A module may also be a block within a file, so another file must have its name.
        let is_another_file = |module: &&String| {
            let is_in = |file: &FileEvidence| file.path.split(['/', '.']).any(|it| it == *module);
            !is_in(own.file) && self.evidence.files.iter().any(is_in)
        };
        if let Some(module) = part.module.as_ref().filter(is_another_file) {
            Some(missing(part.expected, Some(module.clone())))
        } else if let Some(kind) = part.kind.filter(|&kind| !may_be_called(own, kind)) {
            Some(SymbolCause::OtherKind { said: kind, is: own.symbol().kind })
        } else if part.expected == Expected::Implemented && is_stub() {
            Some(SymbolCause::Stub)
        } else {
            let other = namesakes.filter(|it| !is_here(it)).find(has_moved)?;
            let paths = Sides::new(own, other).map(|it| it.file.path.clone());
            Some(SymbolCause::OnlyMoved(if own.fate == Fate::Removed {
                paths
            } else {
                paths.swapped()
            }))
        }
    }

    /// `test_parse_blank` may reach `parse` through a helper.
    fn is_tested(&self, name: &str) -> bool {
        let has_new_tests = |file: &FileEvidence| tests::new_tests(file).next().is_some();
        let is_in_titles = |file: &FileEvidence| {
            tests::new_tests(file).any(|(title, _)| fold(title).contains(&fold(name)))
        };
        self.uses.of(name).iter().any(|it| has_new_tests(self.file(it)))
            || self.evidence.files.iter().any(is_in_titles)
    }

    /// That one function went and another came makes no rename.
    fn of_rename(&self, says: &Says) -> Option<SymbolCause> {
        let Says::Symbol(new, Action::Rename { old: Some(old), from }) = says else { return None };
        let old = old.rsplit('.').next().filter(|old| *old != new.name)?;
        let with = |name: &str, place: &Option<String>, fate| {
            let mut named = self.names.within(name, [place.as_deref(), None]);
            named.retain(|it| it.fate == fate);
            named
        };
        let (went, came) =
            (with(old, from, Fate::Removed), with(&new.name, &new.place, Fate::Added));
        let ([went], [came]) = (&went[..], &came[..]) else { return None };
        (!are_alike(went.symbol(), came.symbol())).then(|| SymbolCause::Unrelated(old.to_owned()))
    }

    /// `None` if the part has no host that is a symbol, and otherwise the doubt about it.
    fn of_hosted(&self, part: &Part) -> Option<Option<SymbolCause>> {
        // A function may well reach a field or a type through another, but it calls what it is said to.
        let is_function = |it: &NamedSymbol| it.symbol().kind == SymbolKind::Function;
        if part.expected == Expected::Involved
            && !self.names.named(&part.name).iter().any(is_function)
        {
            return None;
        }
        let mut hosts = part.hosts.iter().flat_map(|host| self.names.named(host)).peekable();
        let first = hosts.peek()?.symbol().name.clone();
        let holds_it = |host: &NamedSymbol| {
            let uses =
                self.uses.of(&part.name).iter().find(|it| std::ptr::eq(self.file(it), host.file));
            uses.is_some_and(|uses| {
                is_as_expected(part.expected, host.count_within(uses.lines.as_ref()))
            })
        };
        // A method in Go or C++ stands outside its type.
        let is_member = |it: &NamedSymbol| {
            it.symbol().parent_class.as_ref().is_some_and(|it| part.hosts.contains(it))
        };
        let holds = hosts.any(holds_it)
            || self.names.named(&part.name).iter().any(|it| is_member(it) && it.fate != Fate::Same);
        Some((!holds).then(|| missing(part.expected, Some(first))))
    }

    /// A definition is claimed, and its name stands in a new comment or document but in no code.
    fn only_in_comment(&self, part: &Part) -> Option<Reason> {
        let uses = self.uses.of(&part.name);
        let is_document = |it: &UseInFile| FileKind::is_document(&self.file(it).path);
        let is_for_code = match &part.place {
            Some(place) => FileKind::of(place).is_source() && part.expected != Expected::Went,
            None => false,
        };
        let is_claimed = matches!(part.expected, Expected::Defined | Expected::Implemented)
            && !part.place.as_deref().is_some_and(FileKind::is_document)
            || part.expected == Expected::Came && is_for_code;
        if !is_claimed
            || uses.iter().any(|it| !is_document(it) && !it.lines.after.is_empty())
            || !self.names.named(&part.name).is_empty()
        {
            return None;
        }
        let (holder, line) = uses
            .iter()
            .filter(|it| it.is_on_changed_line)
            .find_map(|it| Some((it, it.first_line?)))?;
        let cause = SymbolCause::OnlyInComment.of(QualifiedName::bare(&part.name));
        Some(Reason {
            position: Some(Position::new(&self.file(holder).path, line)),
            ..cause.into()
        })
    }

    fn of_unconfirmed(&self, part: &Part) -> Option<SymbolCause> {
        let path = part.place.as_deref().filter(|it| it.contains(['.', '/']));
        let is_in_place = |it: &&UseInFile| {
            path.is_none_or(|path| has_components(&self.file(it).path, self.names.plain(path)))
        };
        let mut uses = self.uses.of(&part.name).iter().filter(is_in_place);
        let defined = self.names.within(&part.name, [part.place.as_deref(), None]);
        let has_changed = defined.iter().any(|it| it.fate != Fate::Same)
            || self.names.has_changed_members(&part.name);
        let holds = match part.expected {
            Expected::Came | Expected::Went => {
                uses.any(|it| is_as_expected(part.expected, it.lines.as_ref().map(Vec::len)))
            }
            // What a language that nowreck cannot read defines shows only in its lines.
            Expected::Defined => uses.any(|it| !self.file(it).is_parsed && it.is_on_changed_line),
            Expected::Changed if !defined.is_empty() => has_changed,
            _ => {
                has_changed
                    || uses.any(|it| {
                        it.is_on_changed_line || self.file(it).has_change_around(&it.lines.after)
                    })
                    || !self.names.namesakes(&part.name).is_empty()
            }
        };
        (!holds).then(|| missing(part.expected, part.place.clone()))
    }

    fn file(&self, uses: &UseInFile) -> &FileEvidence {
        &self.evidence.files[uses.file]
    }
}

/// Whether each file defines something, and nothing that the other does under any name.
fn are_unrelated(old: &FileEvidence, new: &FileEvidence) -> bool {
    let [old, new] = [old, new].map(|file| {
        let findings = file.comparison.findings.iter();
        let symbols = findings
            .filter(|it| matches!(it.fact.change_type, FactType::Add(_) | FactType::Remove(_)));
        symbols
            .map(|it| (&it.fact.symbol_name, it.digest))
            .collect::<(FxHashSet<_>, FxHashSet<_>)>()
    });
    !old.0.is_empty() && !new.0.is_empty() && old.0.is_disjoint(&new.0) && old.1.is_disjoint(&new.1)
}

/// A rename often comes with an edit, so one shared call or word of the name is enough. Where a
/// function calls nothing, the same parameters are.
fn are_alike(old: &Symbol, new: &Symbol) -> bool {
    let words = words_of(&old.name);
    let calls = FxHashSet::from_iter(old.calls.iter().map(|call| &call.name));
    [old, new].iter().any(|it| it.kind != SymbolKind::Function)
        || old.digest == new.digest
        || words_of(&new.name).iter().any(|word| words.contains(word))
        || new.calls.iter().any(|call| calls.contains(&call.name))
        || old.signature == new.signature && (calls.is_empty() || new.calls.is_empty())
}

fn is_as_expected(expected: Expected, counts: Sides<usize>) -> bool {
    match expected {
        Expected::Came | Expected::Defined => counts.after > counts.before,
        Expected::Went => counts.after < counts.before,
        _ => counts.after + counts.before > 0,
    }
}

fn missing(expected: Expected, place: Option<String>) -> SymbolCause {
    match expected {
        Expected::Came | Expected::Defined => SymbolCause::DidNotCome(place),
        Expected::Went => SymbolCause::DidNotGo(place),
        _ => SymbolCause::NotInChange(place),
    }
}

/// People call a Go type with constants an enum and a Python `Protocol` an interface, so only kinds
/// that nobody mixes up count.
fn may_be_called(named: &NamedSymbol, said: SymbolKind) -> bool {
    use SymbolKind::*;
    let symbol = named.symbol();
    symbol.also_kind == Some(said)
        || !matches!(
            (said, symbol.kind),
            (Function, Class | Interface | Enum)
                | (Class | Interface | Enum, Function)
                | (Enum, Class | Interface)
                | (Interface, Enum)
        )
}
