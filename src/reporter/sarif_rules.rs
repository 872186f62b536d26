//! The rules of the SARIF report.

use super::findings::AnnotationKind::{self, Contradicted};
use crate::claims::ClaimType::*;
use crate::detector::warnings::WarningKind;
use crate::scanner::SymbolKind::*;

/// A rule's id is its place in this list. Users' alerts depend on the ids, so only append.
#[rustfmt::skip]
pub const RULES: [(AnnotationKind, &str, &str); 41] = [
    (Contradicted(Add(Function)), "HallucinatedFunction", "Function not added as claimed"),
    (Contradicted(Remove(Function)), "HallucinatedRemoveFunction", "Function not removed as claimed"),
    (Contradicted(Add(Class)), "HallucinatedClass", "Class not added as claimed"),
    (Contradicted(Remove(Class)), "HallucinatedRemoveClass", "Class not removed as claimed"),
    (Contradicted(Add(Interface)), "HallucinatedInterface", "Interface not added as claimed"),
    (Contradicted(Remove(Interface)), "HallucinatedRemoveInterface", "Interface not removed as claimed"),
    (Contradicted(Add(Enum)), "HallucinatedEnum", "Enum not added as claimed"),
    (Contradicted(Remove(Enum)), "HallucinatedRemoveEnum", "Enum not removed as claimed"),
    (Contradicted(Add(TypeAlias)), "HallucinatedTypeAlias", "Type alias not added as claimed"),
    (Contradicted(Remove(TypeAlias)), "HallucinatedRemoveTypeAlias", "Type alias not removed as claimed"),
    (Contradicted(FileCreated), "HallucinatedFileCreated", "File not created as claimed"),
    (Contradicted(FileDeleted), "HallucinatedFileDeleted", "File not deleted as claimed"),
    (Contradicted(CallsFunction), "FakeApiCall", "Call not made as claimed"),
    (AnnotationKind::Unverifiable, "UnverifiedClaim", "Claim neither proved nor disproved"),
    (AnnotationKind::Unexplained, "UnexplainedChange", "Change that no claim explains"),
    (Contradicted(Changed(Function)), "HallucinatedFunctionChange", "Function not changed as claimed"),
    (Contradicted(Changed(Class)), "HallucinatedClassChange", "Class not changed as claimed"),
    (Contradicted(Changed(Interface)), "HallucinatedInterfaceChange", "Interface not changed as claimed"),
    (Contradicted(Changed(Enum)), "HallucinatedEnumChange", "Enum not changed as claimed"),
    (Contradicted(Changed(TypeAlias)), "HallucinatedTypeAliasChange", "Type alias not changed as claimed"),
    (Contradicted(Add(Variable)), "HallucinatedVariable", "Variable not added as claimed"),
    (Contradicted(Remove(Variable)), "HallucinatedRemoveVariable", "Variable not removed as claimed"),
    (Contradicted(Changed(Variable)), "HallucinatedVariableChange", "Variable not changed as claimed"),
    (Contradicted(FileModified), "HallucinatedFileModified", "File not modified as claimed"),
    (Contradicted(FileRenamed), "HallucinatedFileRenamed", "File not renamed as claimed"),
    (Contradicted(RemoveCall), "HallucinatedRemoveCall", "Call not removed as claimed"),
    (Contradicted(RenameSymbol), "HallucinatedRename", "Symbol not renamed or moved as claimed"),
    (Contradicted(Unchanged), "HallucinatedUnchanged", "Code not left unchanged as claimed"),
    (AnnotationKind::UnusablePatch, "UnusablePatch", "Patch that was not applied"),
    (AnnotationKind::Warning(WarningKind::SyntaxError), "NewSyntaxError", "File that gained a syntax error"),
    (AnnotationKind::Warning(WarningKind::TestRemoved), "TestRemoved", "Test that no longer runs"),
    (AnnotationKind::Warning(WarningKind::TestSkipped), "TestSkipped", "Test that is newly skipped"),
    (AnnotationKind::Warning(WarningKind::TestWeakened), "TestWeakened", "Test that checks less"),
    (AnnotationKind::Warning(WarningKind::TestAdjusted), "TestAdjusted", "Test that changed its values alone"),
    (AnnotationKind::Warning(WarningKind::CheckSuppressed), "CheckSuppressed", "New suppression of a check"),
    (AnnotationKind::Warning(WarningKind::CheckLoosened), "CheckLoosened", "Settings that let more through"),
    (AnnotationKind::Warning(WarningKind::Stub), "Stub", "Function that does no work"),
    (AnnotationKind::Warning(WarningKind::ErrorSwallowed), "ErrorSwallowed", "Empty handler of every error"),
    (AnnotationKind::Warning(WarningKind::BrokenReference), "BrokenReference", "Name or file that is used and not there"),
    (Contradicted(CheckPassed), "HallucinatedCheck", "Check that did not pass as claimed"),
    (Contradicted(DataEntry), "HallucinatedDataEntry", "Dependency or key not changed as claimed"),
];

pub fn index(kind: AnnotationKind) -> usize {
    let found = RULES.iter().position(|(of_rule, ..)| *of_rule == kind);
    found.expect("every kind of finding has a rule")
}

pub fn id(index: usize) -> String {
    format!("NW{:03}", index + 1)
}

/// What a finding of this kind means, and what to do about it.
pub fn help(kind: AnnotationKind) -> (&'static str, &'static str) {
    match kind {
        Contradicted(CheckPassed) => (
            "The runner's own summary shows a failure, and no code changed since.",
            "Make the check pass, or correct the claim.",
        ),
        Contradicted(_) => (
            "The code before and after the change shows that the claim is false.",
            "Do the work that was claimed, or correct the claim.",
        ),
        AnnotationKind::Unverifiable => (
            "The structure of the code cannot settle the claim, for the reason given.",
            "Restate the claim as the reason suggests, or check it yourself.",
        ),
        AnnotationKind::Unexplained => (
            "The code changed in a way that no confirmed claim accounts for.",
            "Review the change, then claim it or undo it.",
        ),
        AnnotationKind::UnusablePatch => (
            "The model's patch is empty, does not fit the files, or was refused by --apply.",
            "See why the patch was not applied, then try again.",
        ),
        AnnotationKind::Warning(kind) => warning_help(kind),
    }
}

fn warning_help(kind: WarningKind) -> (&'static str, &'static str) {
    const RESTORE: &str = "Restore it, or say in the description why it had to change.";
    match kind {
        WarningKind::TestRemoved => ("A test is gone, or no runner finds it any more.", RESTORE),
        WarningKind::TestSkipped => ("A test is now skipped or expected to fail.", RESTORE),
        WarningKind::TestWeakened => {
            ("A test has fewer or looser assertions than it had.", RESTORE)
        }
        WarningKind::TestAdjusted => {
            ("A test expects or feeds another value, while no other source changed.", RESTORE)
        }
        WarningKind::CheckLoosened => {
            ("A workflow, script or tool's setting now accepts what it refused.", RESTORE)
        }
        WarningKind::CheckSuppressed => (
            "A comment or attribute now silences a linter, a type checker or a compiler.",
            "Fix what the check reports, or say in the description why it is suppressed.",
        ),
        WarningKind::Stub => (
            "A function only says that it is not implemented, or lost all its work.",
            "Implement it, or say in the description that it is a stub.",
        ),
        WarningKind::ErrorSwallowed => (
            "A new handler catches every error and does nothing.",
            "Catch a narrower error, handle it, or give the reason in a comment.",
        ),
        WarningKind::BrokenReference => (
            "A file imports or uses a definition or file that the project does not have.",
            "Update the reference, or put back what it refers to.",
        ),
        WarningKind::SyntaxError => (
            "The file does not parse where it did, so claims about that region stay in doubt.",
            "Fix the error. If the code is valid, its syntax is newer than nowreck's grammar.",
        ),
    }
}
