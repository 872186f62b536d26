//! The words by which a sentence owns up to each kind of warning.
//!
//! In a list, `*` ends a stem and `+` joins the words of a phrase, between which "now" or "yet" may stand.

use crate::detector::warnings::WarningKind::{self, *};
use crate::text::words_of;

pub struct Cue<'a> {
    pub kind: WarningKind,
    pub words: &'a str,
    /// One of these must be what the verb acts on. Empty where the words say enough.
    pub objects: &'static str,
    /// A name can stand in the place of such an object.
    pub takes_names: bool,
}

const REMOVES: &str = "remov* delet* drop* prun* retir* rid comment*+out gone";
const LOOSENS: &str = "loosen* looser relax* weaken* widen* wider soften* less+strict more+lenient";
const MERGES: &str = "replac* consolidat* rewr* reduc*";
const TESTS: &str = "test tests spec specs suite* benchmark*";
const ASSERTIONS: &str =
    "assert* expectation* check checks case* row* tolerance* comparison* bound bounds";
const CHECKS: &str = "ci workflow* job* step* check checks hook* lint* rule* strict* \
    threshold* coverage test tests script* target gate warning* typecheck* action* error*";
const ADJUSTS: &str = "updat* adjust* adapt* align* tweak*";
const EXPECTED: &str = "expect* snapshot* golden assert* input* value* timeout*";
const ERRORS: &str = "error* exception* failure* panic* rejection*";

const fn verb(kind: WarningKind, words: &'static str, objects: &'static str) -> Cue<'static> {
    Cue { kind, words, objects, takes_names: true }
}

const fn verb_of<'a>(kind: WarningKind, words: &'a str, objects: &'static str) -> Cue<'a> {
    Cue { kind, words, objects, takes_names: false }
}

pub const fn alone(kind: WarningKind, words: &str) -> Cue<'_> {
    verb_of(kind, words, "")
}

#[rustfmt::skip]
pub const CUES: &[Cue] = &[
    verb(TestRemoved, REMOVES, TESTS),
    verb_of(TestRemoved, MERGES, TESTS),
    verb(TestRemoved, "merged combined", TESTS),
    verb(TestSkipped, "skip* xfail* ignor* disabl* quarantin* mute* pending turn*+off \
        expected+to+fail expected+failure", TESTS),
    verb(TestWeakened, LOOSENS, TESTS),
    verb_of(TestWeakened, LOOSENS, ASSERTIONS),
    verb_of(TestWeakened, REMOVES, ASSERTIONS),
    verb_of(TestWeakened, MERGES, ASSERTIONS),
    verb_of(TestWeakened, "increas* rais* bump*", "tolerance* delta"),
    alone(TestWeakened, "no+longer+assert* no+longer+check* no+longer+verif* only+assert* only+check* \
        placeholder+test* always+pass* cannot+fail"),
    verb(TestAdjusted, ADJUSTS, TESTS),
    verb_of(TestAdjusted, ADJUSTS, EXPECTED),
    verb_of(TestAdjusted, "chang* fix* correct* regenerat* refresh* bump* accept* increas* lower*", EXPECTED),
    verb_of(TestAdjusted, "changed modified edited", TESTS),
    alone(TestAdjusted, "now+expect* to+expect"),
    verb_of(CheckSuppressed, "suppress* silenc* ignor* allow* disabl* mute* quiet* exclud* expect",
        "warning* lint* error* rule* check checks clippy mypy pyright eslint ruff coverage \
        deprecation* positive* dead unused"),
    alone(CheckSuppressed, "suppression*"),
    verb(CheckSuppressed, "suppress* silenc* allow*", "suppression*"),
    verb(CheckLoosened, REMOVES, CHECKS),
    verb(CheckLoosened, "disabl* off loosen* relax* lower* reduc* skip* ignor* exclud* deselect* downgrad* \
        uninstall* stop+running no+longer+run* false", CHECKS),
    alone(CheckLoosened, "non+blocking advisory to+fail may+fail can+fail no+longer+fail* \
        no+longer+block* continue+on+error allow+failure ||+true"),
    alone(Stub, "stub* placeholder* todo* unimplemented not+implemented no+op \
        noop hardcod* hard+cod* always+return* skeleton* scaffold*"),
    verb_of(ErrorSwallowed, "swallow* ignor* suppress* discard* silenc*", ERRORS),
    alone(ErrorSwallowed, "swallow* fail*+silently empty+catch empty+except empty+handler* best+effort catch+all"),
    alone(SyntaxError, "syntax+error* not+parse not+compile no+longer+parse* no+longer+compile* conflict+marker*"),
    alone(BrokenReference, "still+import* still+use* still+call* still+refer* still+need* broken+import* \
        broken+reference* dangling not+updated now+broken"),
];

/// Before a cue, these deny it as the prose reader's denials do.
pub const AVOIDANCES: &str = "none nor avoid* consider* prevent*";
/// Before a cue that is a noun, these say that the thing was taken away.
pub const UNDOINGS: &str = "remov* delet* drop* fix* resolv* replac* implement implements implemented \
    implementing revert* un re+enabl* rid fill* stop* clean*";
/// After these, such a verb tells how it was done: "fixed it by skipping".
pub const MEANS: &str = "by with as and via using into to for except but";
/// These part a verb from a noun that is not its object, as the prepositions of place do: "removed an
/// import from the tests".
pub const PREPOSITIONS: &str = "of for with when across after before";
/// What follows these is a reason or a result.
pub const REASONS: &str = "because since until so as+it as+they due+to";

/// The cue by which a sentence quotes a suppression: `noqa*` for `noqa: E501`, and `type+ignore*` for
/// `type: ignore[index]`.
pub fn of_directive(directive: &str) -> String {
    let words = words_of(directive);
    match words.first().filter(|word| word.starts_with("no") && *word != "no") {
        // `NOLINTNEXTLINE` is called a `NOLINT`.
        Some(word) => format!("{word:.6}*"),
        None => words[..words.len().min(2)].join("+") + "*",
    }
}

/// Whether code that a sentence quotes is the means of a skip, a stub or a check that may fail.
pub fn is_directive(code: &str) -> bool {
    const DIRECTIVES: &str =
        "xfail NotImplemented todo! TODO unimplemented! continue-on-error allow_failure";
    let is_skip = matches!(code.rsplit('.').next(), Some("skip" | "Skip" | "skipif"));
    is_skip || DIRECTIVES.split(' ').any(|start| code.starts_with(start))
}
