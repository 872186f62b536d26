//! Each entry of a table has that table's effect, so that none is dead.

use super::read;
use super::table::Table;
use super::vocabulary::*;
use crate::claims::Claim;

fn claims(text: &str) -> Vec<Claim> {
    read(text).unwrap().into_iter().flat_map(|sentence| sentence.claims).collect()
}

fn can_accuse(text: &str) -> bool {
    claims(text).iter().any(|claim| !claim.stance.is_tentative())
}

/// The entries that do not make `holds` differ from what it is for `control`, each put for `_`.
fn idle(table: &Table, template: &str, control: &str, holds: fn(&str) -> bool) -> Vec<String> {
    let with = |entry: &str| holds(&template.replace('_', entry));
    table.entries().filter(|entry| with(entry) == with(control)).collect()
}

#[test]
fn each_entry_decides_whether_its_sentence_can_accuse() {
    let rows = [
        (&HEDGES, "I _ added `f()`.", "also"),
        (&AUTHORS, "_ added `f()`.", "others"),
        (&PASSIVES, "`f()` _ added.", "gets"),
        (&OTHER_TIMES, "I added `f()`, _.", "gladly"),
        (&OTHER_ONES, "I added `f()` in the _ commit.", "same"),
        (&OCCASIONS, "I added `f()` in the last _.", "file"),
        (&STATUS_WORDS, "I added `f()`, _.", "gladly"),
        (&CHECKS, "_, I added `f()`.", "to help"),
        (&UNDOINGS, "I added `f()`. _.", "It works"),
        (&SCRATCH_WORDS, "I added `f()`. It was _.", "easy"),
        (&THE_READER, "Add `f()`, as _ asked.", "they"),
        (&RUN_TIMES, "Create `a.json` and go on _.", "in peace"),
        (&SKIPPED_SECTIONS, "# _\nAdded `f()`.", "Cart"),
        (&SKIPPED_SECTION_OPENERS, "# _ x\nAdded `f()`.", "Cart"),
        (&TITLE_WORDS, "# Problem _\nAdded `f()`.", "solved"),
        (&ADVISING_SECTIONS, "**_**\n- Add `f()`.", "Cart"),
        (&KIND_NOUNS, "Add CartTotal _.", "support"),
        (&PLURAL_KIND_NOUNS, "Add CartTotal and CartTax _.", "support"),
        (&STRICT_KIND_NOUNS, "Add Cart _.", "type"),
        (&MEMBER_NOUNS, "Added `total` — my _.", "work"),
        (&FILE_NOUNS, "Added the `a.py` and `b.py` _.", "rule"),
        (&ARTICLES_AND_ADJECTIVES, "Added _ `total`.", "column"),
        (&AFTER_AN_OBJECT, "Removed the file `a.py` _ `b/`.", "against"),
        (&FUNCTION_PREFIXES, "Add _CartTotal.", "my"),
        (&EXTENSIONS, "Updated a._ accordingly.", "total"),
        (&FILES_WITHOUT_EXTENSION, "Added `_` as the default.", "total"),
        (&LEFT_ALONE, "`a.py`: _.", "fine"),
        (&AS_IT_WAS, "I left `a.py` _.", "open"),
        (&ASPECTS, "`a.py` is unchanged, _.", "really"),
        (&USERS, "Updated all _.", "tables"),
        (&NO_USERS, "Renamed `f` to `g` _.", "gladly"),
    ];
    let idle = rows
        .map(|(table, template, control)| (template, idle(table, template, control, can_accuse)));
    assert_eq!(Vec::from_iter(idle.into_iter().filter(|(_, entries)| !entries.is_empty())), []);
}

#[test]
fn each_entry_decides_whether_its_sentence_is_read() {
    let is_read = |text: &str| !claims(text).is_empty();
    for (table, template, control) in [
        (&FILLERS, "I _ added `f()`.", "wish"),
        (&ABSENCES, "`f()` _.", "is slow"),
        (&ROLE_NOUNS, "The `f` _ now waits.", "queue"),
        (&PLACE_PREPOSITIONS, "Fixed a bug _ `f()`.", "beside"),
    ] {
        assert_eq!(idle(table, template, control, is_read), [""; 0], "{template}");
    }
}

#[test]
fn a_shape_stands_for_the_words_that_no_table_holds() {
    for (text, accuses) in [
        ("We've added `f()`.", true),
        ("`f()` has also been added.", true),
        ("Added `f()` bridging the two queues.", true),
        ("Removed `f()` timing code.", false),
        ("Add CartTotal and CartTax decorators.", true),
        ("Added six `Row` and `Cell` classes.", true),
        ("I cannot add `f()`.", false),
        ("We intend to:\n- Add `f()`", false),
        ("Feel free to delete `a.py`.", false),
        ("Perhaps add `f()` and remove `g()`.", false),
        ("I added `f()` in PR #12.", false),
        ("I updated `a.py` in that release.", false),
        ("I added `f()` in a later commit.", false),
        ("Added `f()` in the session store.", true),
        ("Created `a.py` and `b.py`. I cleaned them up.", false),
        ("Follow-ups:\n- Add `f()`", false),
        ("Review follow-ups:\n- Added `f()`", true),
        ("Action required:\n- Create `.env`", false),
        ("Migration guide:\n- Remove `f()`", false),
        ("Updated `Gemfile`.", true),
        ("Updated notes.rst.", true),
    ] {
        assert_eq!(can_accuse(text), accuses, "{text}");
    }
}

#[test]
fn each_form_of_each_verb_is_read() {
    for word in VERBS.iter().flat_map(|verbs| verbs.words()) {
        let text = format!("{word} `f()` to `g()`. I did it by {word} `f()` to `g()`.");
        assert!(!claims(&text).is_empty(), "{word}");
    }
}
