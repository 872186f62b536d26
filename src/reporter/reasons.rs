//! The words for the reason of a verdict. Names stand in backticks, and places as `path:line`.

use std::fmt::{Display, Formatter, Result};

use super::wording::counted;
use crate::claims::Softener;
use crate::detector::FactType;
use crate::scanner::MentionForm;
use crate::states::Status;
use crate::verifier::{
    CallCause, Cause, FactAt, FileCause, Hint, Listed, QualifiedName, Reason, SymbolCause,
};

impl Display for Reason {
    fn fmt(&self, formatter: &mut Formatter) -> Result {
        let position = self.position.as_ref().map(|it| format!(" ({it})")).unwrap_or_default();
        let hint = self.hint.as_ref().map(|it| format!("; {}", hint(it))).unwrap_or_default();
        let cell = self.cell.map(|it| format!(" in cell {it}")).unwrap_or_default();
        formatter.pad(&(cause(&self.cause) + &position + &cell + &hint))
    }
}

fn cause(cause: &Cause) -> String {
    match cause {
        Cause::Fact(fact) => fact.to_string(),
        Cause::Instead(fact) => format!("instead, {fact}"),
        Cause::Symbol(name, cause) => of_symbol(name, cause),
        Cause::Call { caller, callee, cause } => of_call(caller, callee, cause),
        Cause::File(path, cause) => of_file(path, cause),
        Cause::Half { is_old, is_file, reason } => {
            let (age, verb) = if *is_old { ("old", "go") } else { ("new", "come") };
            let noun = if *is_file { "file" } else { "symbol" };
            format!("the {age} {noun} did not {verb}: {reason}")
        }
        Cause::TestsAdded(paths) => format!("tests were added in {}", list(paths, "")),
        Cause::Entry(name, cause) => super::data_changes::reason(name, cause),
        Cause::NoTestChanged => "no test file, test or assertion changed".into(),
        Cause::Run(kind, cause) => super::run_reasons::words(*kind, cause),
        Cause::FewerTests(count) => format!("the change adds only {}", counted(*count, "test")),
        Cause::TestsCannotFail => "no test that was added can fail".into(),
        Cause::StillUsed(name) => format!("`{name}` is gone, and still used"),
        Cause::Undecided => "the change neither shows this nor rules it out".into(),
        Cause::PatchFailed(error) => error.clone(),
    }
}

fn of_symbol(name: &QualifiedName, cause: &SymbolCause) -> String {
    use SymbolCause::*;
    let within = |word, place: &Option<String>| {
        place.as_ref().map(|it| format!(" {word} `{it}`")).unwrap_or_default()
    };
    match cause {
        AlreadyThere => format!("{name} was already there"),
        StillThere => format!("{name} is still there"),
        Unchanged => format!("{name} is unchanged"),
        SameCode { is_renamed } => {
            let its_name = if *is_renamed { "its name, " } else { "" };
            format!("{name} is the same, {its_name}formatting and comments aside")
        }
        MemberChanged(fact) => format!("{name} changed: {fact}"),
        MovedAndDiffers { from } => format!("{name} moved here from {from}, and differs"),
        Renamed { from, to } => format!("{name} is gone from {from}, and {to} has come"),
        NotIn(path) => format!("there is no {name} in {path}"),
        InNoChangedLine => format!("no such name: no changed line holds {name}"),
        OnlyInComment => format!("only a comment or a document holds {name}"),
        DidNotCome(place) => format!("{name} was not added{}", within("to", place)),
        DidNotGo(place) => format!("{name} was not removed{}", within("from", place)),
        NotInChange(place) => {
            format!("nothing that changed{} involves {name}", within("in", place))
        }
        NotInTests => format!("no file with a new test names {name}"),
        OnlyMoved(paths) => format!("{name} only moved from {} to {}", paths.before, paths.after),
        Unrelated(old) => format!("{name} came and `{old}` went, but their code is not alike"),
        OtherKind { said, is } => format!("the {} {name} is no {}", is.noun(), said.noun()),
        Stub => format!("{name} is only a stub"),
        OnlyImported => format!("{name} is only imported, not defined"),
        OnlyUsed => format!("{name} is only used, not defined"),
        OnlyMentioned(form) => {
            let what = match form {
                MentionForm::Member => "a field or variant; claim the change of its type",
                MentionForm::InMacro => "a name in a macro, which may define it unseen",
                MentionForm::Assigned => "the target of an assignment; claim the change around it",
                _ => "a string, which may define it unseen",
            };
            format!("{name} is no symbol here, but {what}")
        }
        OnlyHoldsSymbols => format!("{name} is no symbol here, but holds some; claim those"),
        NamesItsFile => format!("{name} is no symbol, but the whole file; claim that instead"),
        Unparsed => format!("{name} lies in code that could not be parsed"),
        PartlyUnparsed => format!("a syntax error hides part of {name}"),
    }
}

fn of_call(caller: &QualifiedName, callee: &str, cause: &CallCause) -> String {
    use CallCause::*;
    match cause {
        ChangedAndCalls => format!("{caller} changed, and calls `{callee}`"),
        AlreadyCalled => format!("{caller} is untouched, and already called `{callee}`"),
        StillCalls => format!("{caller} still calls `{callee}`"),
        NeverCalled => format!("{caller} never called `{callee}`"),
        Fewer(counts) => {
            format!(
                "calls of `{callee}` in {caller} fell from {} to {}",
                counts.before, counts.after
            )
        }
        CallsOthers(others) if others.first.is_empty() => {
            format!("{caller} calls nothing, so not `{callee}`")
        }
        CallsOthers(others) | NeverReaches(others) => {
            format!("{caller} calls {}, not `{callee}`", list(others, "`"))
        }
        OnlyNames => format!("{caller} names `{callee}` without calling it"),
        OnlyAtTopLevel => format!("there is no function {caller}; top-level code calls `{callee}`"),
        WrittenOtherwise => format!("{caller} calls `{callee}`, but not written as claimed"),
        Aliased { alias, is_old } => {
            let is = if *is_old { "was" } else { "is" };
            format!("`{callee}` {is} imported as `{alias}`; claim that name")
        }
    }
}

fn of_file(path: &str, cause: &FileCause) -> String {
    let rest = match cause {
        FileCause::Status(Status::Absent) => {
            return format!("there is no file {path}, before or after");
        }
        FileCause::EndOf(paths) => {
            return format!("there is no {path}, but {}; give the whole path", list(paths, ""));
        }
        FileCause::Status(Status::Created) => "was created",
        FileCause::Status(Status::Deleted) => "was deleted",
        FileCause::Status(Status::Modified) => "is there before and after, and was modified",
        FileCause::Status(Status::Same) => "is there before and after, with the same bytes",
        FileCause::Modified => "was modified",
        FileCause::SameCode => "is the same, formatting and comments aside",
        FileCause::RenamedTo(new) => &format!("is gone, and {new} has come"),
        FileCause::BytesOf { old, is_same: Some(true) } => &format!("has the same bytes as {old}"),
        FileCause::BytesOf { old, is_same: Some(false) } => &format!("differs from {old}"),
        FileCause::BytesOf { old, is_same: None } => &format!("is too large to compare with {old}"),
        FileCause::NotLookedAt => "was not looked at",
        FileCause::NotAnalysed(why) => &format!("was not analysed: {why}"),
        FileCause::NoOutline(why) => {
            let why = why.map(|why| format!(": {why}")).unwrap_or_default();
            &format!("was not analysed{why}; only claims about the file itself can be judged")
        }
        FileCause::AlreadyThere => "was already there, and is unchanged",
        FileCause::StillThere => "is still there",
        FileCause::Unchanged => "is unchanged",
        FileCause::NotAmongChanges => "is not among the changed files, in any folder",
    };
    format!("{path} {rest}")
}

fn hint(hint: &Hint) -> String {
    match hint {
        Hint::Nearest(fact) => fact.to_string(),
        Hint::NameTheFunction => "name the function itself, with its type as parent_class".into(),
        Hint::GiveParent => "give its type as parent_class".into(),
        Hint::DropParent => "leave parent_class out".into(),
        Hint::NotOfKind(kind) => format!("it is no {}, so claim it as what it is", kind.noun()),
        Hint::HasPrefix(prefix) => format!("its name includes the `{prefix}`"),
        Hint::NotWrittenAs(written) => format!("it is not written `{written}`"),
        Hint::ClaimBoth(removal) => format!("{removal}, so claim both"),
        Hint::ClaimThat => "claim that instead".into(),
    }
}

pub fn softener(why: Softener) -> &'static str {
    match why {
        Softener::Verb => "the verb does not say what came or went",
        Softener::Object => "it may be a field, a call or a value, and no definition or file",
        Softener::Qualifier => "it may not be the verb's object",
        Softener::Aside => "it is only named as a place",
        Softener::Voice => "it is not plainly the author's account",
        Softener::OtherTime => "it may be about another time or place",
        Softener::History => "the text is a squash, a revert or a cherry-pick",
        Softener::Advice => "it may be advice",
        Softener::Undone => "the text takes it back",
        Softener::NotStated => "the text does not state the name",
        Softener::Settled => "an earlier message said it",
    }
}

impl Display for QualifiedName {
    fn fmt(&self, formatter: &mut Formatter) -> Result {
        match &self.parent {
            Some(parent) => write!(formatter, "`{parent}.{}`", self.name),
            None => write!(formatter, "`{}`", self.name),
        }
    }
}

impl Display for FactAt {
    fn fmt(&self, formatter: &mut Formatter) -> Result {
        let (fact, path) = (&self.fact, &self.fact.file_path);
        let name = fact.symbol_name.as_ref().or(fact.caller_name.as_ref()).cloned();
        let name =
            QualifiedName { parent: fact.parent_class.clone(), name: name.unwrap_or_default() };
        let called = fact.called_name.as_deref().unwrap_or_default();
        let what = match fact.change_type {
            FactType::Add(kind) => format!("{} {name} was added", kind.noun()),
            FactType::Remove(kind) => format!("{} {name} was removed", kind.noun()),
            FactType::Changed(kind) => format!("{} {name} changed", kind.noun()),
            FactType::CallDetected => format!("{name} now calls `{called}`"),
            FactType::CallRemoved => format!("{name} no longer calls `{called}`"),
            FactType::ChangedImports => "the imports changed".to_owned(),
            FactType::ChangedModule => {
                return write!(formatter, "code outside symbols changed in {path}");
            }
            FactType::FileCreated => return write!(formatter, "{path} was created"),
            FactType::FileDeleted => return write!(formatter, "{path} was deleted"),
        };
        write!(formatter, "{what} ({})", self.position())
    }
}

/// `nothing`, `a`, `a, b and c`, or the first few and how many more.
fn list(Listed { first, more }: &Listed, quote: &str) -> String {
    let mut shown = Vec::from_iter(first.iter().map(|item| format!("{quote}{item}{quote}")));
    shown.extend((*more > 0).then(|| format!("{more} more")));
    match shown.split_last() {
        None => "nothing".to_owned(),
        Some((only, [])) => only.clone(),
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
    }
}
