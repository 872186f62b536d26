//! The English that the reader knows. To teach it a word, add the word here and a case to
//! `fixtures/cases/messages.txt`.

use super::table::{NounForms, Table, VerbEffect, Verbs};
use crate::scanner::SymbolKind;

/// Each verb as "base, third person, past, gerund", and then its participle if that differs.
pub static VERBS: &[Verbs] = &[
    Verbs::accusing(
        VerbEffect::Add,
        "add adds added adding, introduce introduces introduced introducing,
         create creates created creating, write writes wrote writing written",
    ),
    Verbs::accusing(
        VerbEffect::Remove,
        "remove removes removed removing, delete deletes deleted deleting,
         drop drops dropped dropping",
    ),
    Verbs::accusing(
        VerbEffect::Change,
        "update updates updated updating, modify modifies modified modifying,
         change changes changed changing, edit edits edited editing,
         rewrite rewrites rewrote rewriting rewritten",
    ),
    Verbs::confirming(
        VerbEffect::Add,
        "new new new new, define defines defined defining, declare declares declared declaring,
         restore restores restored restoring, re-add re-adds re-added re-adding,
         reintroduce reintroduces reintroduced reintroducing",
    ),
    Verbs::confirming(
        VerbEffect::Remove,
        "eliminate eliminates eliminated eliminating, retire retires retired retiring,
         inline inlines inlined inlining, prune prunes pruned pruning",
    ),
    Verbs::confirming(
        VerbEffect::Change,
        "fix fixes fixed fixing, refactor refactors refactored refactoring,
         improve improves improved improving, simplify simplifies simplified simplifying,
         extend extends extended extending, adjust adjusts adjusted adjusting,
         correct corrects corrected correcting, rework reworks reworked reworking,
         enhance enhances enhanced enhancing, optimize optimizes optimized optimizing,
         optimise optimises optimised optimising, harden hardens hardened hardening,
         tighten tightens tightened tightening, tweak tweaks tweaked tweaking,
         patch patches patched patching, revise revises revised revising,
         expand expands expanded expanding, bump bumps bumped bumping,
         raise raises raised raising, lower lowers lowered lowering,
         increase increases increased increasing, reduce reduces reduced reducing,
         switch switches switched switching, convert converts converted converting,
         migrate migrates migrated migrating, teach teaches taught teaching,
         guard guards guarded guarding, wrap wraps wrapped wrapping,
         deprecate deprecates deprecated deprecating, tidy tidies tidied tidying,
         clean cleans cleaned cleaning, speed speeds sped speeding,
         restructure restructures restructured restructuring",
    ),
    Verbs::confirming(
        VerbEffect::Touch,
        "implement implements implemented implementing, make makes made making,
         extract extracts extracted extracting, split splits split splitting,
         build builds built building, expose exposes exposed exposing,
         export exports exported exporting, factor factors factored factoring,
         pull pulls pulled pulling, wire wires wired wiring, put puts put putting,
         document documents documented documenting, generate generates generated generating,
         regenerate regenerates regenerated regenerating, give gives gave giving given",
    ),
    Verbs::confirming(VerbEffect::Replace, "replace replaces replaced replacing"),
    Verbs::confirming(VerbEffect::Rename, "rename renames renamed renaming"),
    Verbs::confirming(
        VerbEffect::Move,
        "move moves moved moving, relocate relocates relocated relocating",
    ),
];

/// In this form a verb often tells what the program does when it runs.
pub static RUN_TIME_VERBS: Table = Table::new("creates, writes, write, deletes, removes, drops");

pub static CALL_VERBS: Table = Table::new("calls, call, invokes, invoke");

/// Nouns that mark the name beside them as a definition.
pub static KIND_NOUNS: Table = Table::inflected(
    NounForms::Singular,
    &[&CLASSES, &INTERFACES, &ENUMS, &TYPE_ALIASES, &CONSTANTS],
    "function, func, fn, method, macro, helper, utility, constructor, component, hook, decorator,
     accessor, getter, setter, predicate, comparator, stub, union, record, closure, fixture",
);

/// They mark a list of names. After a single name ("GitLab types") they only say what it is about.
pub static PLURAL_KIND_NOUNS: Table = Table::inflected(NounForms::Plural, &[&KIND_NOUNS], "");

/// Before these, a plain capitalised word is a name: "the Close method", but not "the Redis type".
pub static STRICT_KIND_NOUNS: Table = Table::new("struct, class, enum, trait, method");

/// The kind that reports show for a name beside such a noun. With any other, it is a function.
pub static KINDS: [(SymbolKind, &Table); 5] = [
    (SymbolKind::Class, &CLASSES),
    (SymbolKind::Interface, &INTERFACES),
    (SymbolKind::Enum, &ENUMS),
    (SymbolKind::TypeAlias, &TYPE_ALIASES),
    (SymbolKind::Variable, &CONSTANTS),
];
static CLASSES: Table = Table::nouns("class, dataclass, struct, exception");
static INTERFACES: Table = Table::nouns("interface, trait, protocol");
static ENUMS: Table = Table::nouns("enum");
static TYPE_ALIASES: Table = Table::nouns("type, alias, typedef");
static CONSTANTS: Table = Table::nouns("constant, const");

/// The nouns that say exactly what a definition is.
pub static EXACT_KINDS: [(&str, SymbolKind); 6] = [
    ("function", SymbolKind::Function),
    ("method", SymbolKind::Function),
    ("class", SymbolKind::Class),
    ("struct", SymbolKind::Class),
    ("interface", SymbolKind::Interface),
    ("enum", SymbolKind::Enum),
];

/// They mark a name as something that no scanner lists.
pub static MEMBER_NOUNS: Table = Table::nouns(
    "field, option, flag, parameter, argument, property, attribute, setting, config, key, column,
     dependency, env, environment",
);

/// They mark no definition, but "the `login` endpoint now ..." is about `login`.
pub static ROLE_NOUNS: Table =
    Table::new("handler, endpoint, route, command, view, middleware, callback");

pub static NUMBERS: [&str; 6] = ["one", "two", "three", "four", "five", "six"];

pub static SEPARATORS: Table = Table::new("and, plus, as well as, along with");

/// With "of", they only count: "a couple of tests".
pub static AMOUNTS: Table = Table::new("couple, pair, handful, number, set, suite, series");

/// After one of these, "to `x`" names what is called or linked, and no place that changed.
pub static REFERENCES: Table = Table::nouns("call, reference, link, similar");

pub static TEST_NOUNS: Table =
    Table::nouns("test, test case, test coverage, test suite, test function");

/// A sentence with one of these is about a test, though it does not say "test".
pub static TEST_PARTS: Table = Table::nouns("assertion, expectation, mock, fixture, snapshot");

pub static FILE_NOUNS: Table = Table::new(
    "file, files, module, modules, script, scripts, header, page, guide, document, workflow,
     migration",
);

/// What may stand right before a name without changing what it is. "Field" may not.
pub static ARTICLES_AND_ADJECTIVES: Table = Table::new(
    "a, an, the, both, its, their, our, new, old, small, simple, shared, private, public,
     internal, exported, static, async, generic, reusable, dedicated, pure, tiny, unused, dead,
     legacy, deprecated, obsolete, redundant, duplicate, stale, now-unused, existing, missing,
     comprehensive, standalone, top-level, called, named, following, custom, data, error, test,
     abstract, all, these, convenience, extension, instance, free, empty, basic, main, root,
     your, minimal, initial, short, detailed, each, every, batch",
);

/// What may follow a verb's whole object. After any other word, the name only qualifies that word
/// ("`parse_row()` tests") or tells of a call or of run time ("`flush()` after each write").
pub static AFTER_AN_OBJECT: Table = Table::new(
    "to, in, into, from, for, with, as, so, that, which, because, since, and, but, plus, by,
     using, under, inside, alongside, next to, too, entirely, completely, along, per,
     rather than, instead, without, everywhere, covering, returning, containing, documenting",
);

/// Words that end a noun phrase, besides those above.
pub static PHRASE_ENDS: Table = Table::extending(
    &[&RELATIVES],
    "on, at, of, after, before, around, until, during, over, via, about, across, between, within,
     against, through, or, than, like, is, are, was, were, has, have, now, also, does, then,
     above, below, beside, behind, near, outside, throughout, except",
);

/// They lead to where a change was made.
pub static PLACE_PREPOSITIONS: Table =
    Table::new("in, to, into, from, inside, within, on, under, at");

/// What follows them describes the object, and is no further object.
pub static RELATIVES: Table = Table::new("that, which, so, because, since, where, when, if, while");

pub static LEFT_ALONE: Table = Table::new(
    "unchanged, untouched, unmodified, not changed, not touched, not modified, no change,
     no changes, the same",
);

/// They end "I left `a.py` ...".
pub static AS_IT_WAS: Table = Table::new("alone, as is, as-is, as it is, as it was");

/// They take something out of what is said.
pub static EXCEPTIONS: Table = Table::new("except, apart from, aside from, other than");

/// With one of these, "unchanged" is said of less than all the code.
pub static ASPECTS: Table = Table::inflected(
    NounForms::Both,
    &[&EXCEPTIONS],
    "behavior, behaviour, signature, api, semantics, otherwise, beyond, functionally",
);

/// What refers to a definition.
pub static USERS: Table =
    Table::new("callers, caller, call sites, call site, references, usages, imports");

/// At the end of a removal or a rename, they say that nothing refers to the old name.
pub static NO_USERS: Table = Table::new(
    "was unused, is unused, no longer used, nothing calls it, nothing uses it, everywhere,
     across the codebase",
);

/// The name after "which" and one of these must be in the code that came.
pub static HOLDING_VERBS: Table =
    Table::new("calls, raises, throws, defines, exports, extends, inherits from");

/// With one of these, a file in which no code changed may be what a sentence says.
pub static COMMENT_NOUNS: Table =
    Table::nouns("comment, doc, documentation, note, typo, formatting");

/// Where a new clause may begin, besides punctuation.
pub static CONJUNCTIONS: Table = Table::new("and, but, or, nor, so, then, plus, by, to, while");

pub static AUTHORS: Table = Table::new(
    "i, we, this commit, this pr, this pull request, this change, this patch, this branch,
     the pr, the commit, the patch, these changes, this fix, the fix, the change, my change,
     my changes, my fix",
);

/// What may stand between a subject and its verb, besides adverbs in "-ly".
pub static FILLERS: Table = Table::new(
    "also, have, has, had to, managed to, just, now, then, this, further, therefore, only, always, first,
     already",
);

/// What follows them did not happen, or only might.
pub static DENIALS: Table = Table::new(
    "n't, no, never, neither, nothing, without, instead of, rather than, would, could, should,
     might, want, consider, if, unless, whether",
);

/// They make a verb negated, future or conditional.
pub static HEDGES: Table = Table::extending(
    &[&DENIALS],
    "will, 'll, 'd, may, can, must, need, needs, let, let's, please, maybe, recommend, suggest,
     once, you, unchanged, untouched, unable, make sure, almost, nearly, possibly, optionally,
     ideally, alternatively, potentially, probably, going to, plan to, failed to, forgot",
);

/// They tell of a run, and of no edit.
pub static RAN: Table = Table::new("ran, reran, re-ran");

/// A clause with one of these tells how things are, or what was only looked at.
pub static STATIVES: Table = Table::extending(
    &[&RAN],
    "is, are, was, were, run, see, checked, looked, read, found, verified, reviewed, noticed,
     left, kept, lives, remains, stays, still, already, tested, pass, passes, like",
);

pub static ABSENCES: Table = Table::new("is gone, are gone");

pub static PASSIVES: Table = Table::new("has been, have been, was, were, is now, are now");

/// An imperative in a sentence with one of these is advice.
pub static THE_READER: Table = Table::new("you, your, you'll, yourself");

/// A sentence with one of these may be about another change, an attempt, or what is not compared.
pub static OTHER_TIMES: Table = Table::new(
    "at first, yesterday, ago, the future, on main, on master, not done, not yet, not committed,
     outside the repo, outside the repository, claimed, mistakenly, by mistake, accidentally,
     was wrong, be executable, filed, for example, a future, already existed, already there,
     already done",
);

/// So may one that has one of these before one of the occasions: "the last commit".
pub static OTHER_ONES: Table = Table::new(
    "last, previous, prior, next, another, other, separate, recent, related, first, failed,
     earlier, later, follow-up",
);

pub static OCCASIONS: Table = Table::nouns(
    "turn, time, week, month, year, session, message, commit, pr, branch, repo, release, version,
     attempt, try, work, run",
);

/// What is said with one of these was so before, or is so elsewhere.
pub static EARLIER: Table = Table::new("initially, originally, earlier, previously, upstream");

/// They put off what they are said of.
static LATER: Table = Table::nouns(
    "later, todo, planned, pending, deferred, follow-up, optional, skipped, postponed",
);

/// What they describe is not meant to stay.
static SCRATCH: Table = Table::new("temporary, throwaway, scratch");

/// So may one with one of these, but for where they describe something else ("pending jobs").
pub static STATUS_WORDS: Table = Table::inflected(
    NounForms::Singular,
    &[&EARLIER, &LATER, &SCRATCH],
    "tried, attempted, temporarily, briefly, uncommitted, untracked, gitignored,
     locally, stashed, already, recently",
);

/// What is done under such a title, or after such an opening, only served to check the change.
pub static CHECKS: Table = Table::new(
    "to verify, to confirm, to check that, dry run, to reproduce, to debug, for testing,
     for debugging, while testing, while debugging, manual testing, manual verification",
);

/// With one of these, "create `x.json`" tells what the program does when it runs.
pub static RUN_TIMES: Table = Table::new(
    "when, whenever, automatically, atomically, during, on each, on every, at startup, on startup",
);

/// In a sentence that names nothing, they refer to something that came and went.
pub static SCRATCH_WORDS: Table = Table::extending(&[&SCRATCH], "afterwards, afterward, discarded");

/// They take back what was said just before.
pub static UNDOINGS: Table = Table::new(
    "reverted, undid, undone, rolled back, backed out, since been, it's gone, it is gone,
     didn't work, did not work, didn't help, did not help",
);

/// The titles below that may stand in the plural. "Bugs" lists what was fixed.
static SKIPPED_TOPICS: Table = Table::nouns(
    "proposal, problem, symptom, example, prerequisite, option, alternative, suggestion,
     recommendation, idea, limitation, non-goal, workaround, instruction, action item, question,
     tip, nit",
);

/// A section is skipped if this is its title. If the title only ends so, the section advises.
pub static SKIPPED_SECTIONS: Table = Table::extending(
    &[&LATER, &SKIPPED_TOPICS],
    "to do, to-do, next, followup, follow up, plan, backlog, roadmap, issue, known issues, bug,
     background, context, motivation, history, cause, before, previously, usage, setup,
     installation, getting started, quick start, left, remaining, reproduce, repro, reproduction,
     upgrading, try it, request, missing, nice to have, post-merge",
);

/// They may go with the titles above, as in "Problem statement".
pub static TITLE_WORDS: Table = Table::nouns(
    "the, and, root, statement, description, analysis, note, work, item, task, step,
     implementation, other, further, additional",
);

/// A section is also skipped if its title begins with one of these.
pub static SKIPPED_SECTION_OPENERS: Table = Table::extending(
    &[&LATER],
    "how to, how it works, to, steps to, next steps, future, remaining, not, still, suggested,
     recommended, proposed, possible, potential, option, before, what's left, what's next,
     out of scope, outstanding, open items, left to, after merging, after merge",
);

/// In these sections an imperative is addressed to the reader.
pub static ADVISING_SECTIONS: Table = Table::nouns(
    "testing, verification, validation, qa, note, steps, guide, migration, deployment,
     configuration, breaking change, important, warning, caveat, goal, finding",
);

/// What follows a title or an introduction with one of these is a text that the author offers.
pub static DRAFTS: Table =
    Table::new("commit message, description, draft, template, release notes, pr body");

/// They announce an account of finished work.
pub static ACCOUNTS: Table =
    Table::new("summary of changes, summary of the changes, changes made, what was changed");

/// The headings under which a pull request lists its work, besides those below.
pub static OUTLINES: Table = Table::new("what, overview, description, details");

/// A title with one of these introduces an account of the change.
pub static CHANGE_SECTIONS: Table = Table::new(
    "changes, changed, change, summary, fix, fixes, solution, implementation, done, i did,
     commit, pr, what's new",
);

/// A text with a line that begins so tells the history of a branch.
pub static HISTORY_LINES: &[&str] = &[
    "Squashed commit of the following",
    "This reverts commit",
    "(cherry picked from",
    "Revert \"",
    "Reapply \"",
    "# This is a combination of",
    "Merge pull request #",
    "Merge branch '",
];

/// Marks of an item that is not done.
pub static OPEN_MARKS: &[char] = &['☐', '⬜', '🔲', '⏳', '🚧', '🔜', '❌', '✗'];

/// Words that look like names in code or like files, and are neither unless in backticks.
pub static BRANDS: Table = Table::new(
    "github, gitlab, typescript, javascript, oauth, oauth2, macos, ios, postgresql, mysql, sqlite,
     graphql, websocket, websockets, openai, openapi, mongodb, dynamodb, powershell, fastapi,
     grpc, pypi, nuget, devops, eslint, jsdoc, node.js, next.js, vue.js, nuxt.js, react.js, express.js,
     three.js, chart.js, d3.js",
);

/// Without a folder, `a.b` is a file only if `b` is one of these, or a source file, a data file or
/// a document has it.
pub static EXTENSIONS: Table = Table::new(
    "txt, jsonl, ini, cfg, conf, xml, csv, lock, mod, sum, sql, proto, graphql, html, css, scss,
     less, svg, png, jpg, gif, ico, pdf, zsh, ps1, bat, scala, lua, dart, ex, exs, zig, tf, nix,
     db, gradle, properties, cmake, prisma, tmpl, j2, example, snap",
);

/// `res.json` is a member, and no file.
pub static RECEIVERS: Table = Table::new("req, res, ctx");

/// Any other folder that begins with a slash is taken for the path of a URL.
pub static SYSTEM_FOLDERS: Table =
    Table::new("tmp, home, users, root, etc, usr, var, opt, mnt, private, workspace");

pub static FILES_WITHOUT_EXTENSION: Table =
    Table::new("makefile, dockerfile, justfile, procfile, jenkinsfile");

/// A bare name that begins with one of these may be a function's, as no feature's or brand's is.
pub static FUNCTION_PREFIXES: Table = Table::new(
    "get, set, is, has, should, check, validate, verify, ensure, build, create, parse, format,
     find, fetch, load, save, read, write, update, delete, remove, handle, compute, resolve,
     extract, apply, run, benchmark",
);
