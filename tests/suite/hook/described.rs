//! Edits of tests that the message describes, or that the user asked for.

use super::{Agent, Chat, Outcome, project};

const TESTS: &str = "\
def test_receipt_lists_the_lines():
    receipt = print_receipt(basket('tea'))
    assert receipt.header() == 'Corner shop'
    assert receipt.footer() == 'Thank you'
    assert receipt.currency() == 'EUR'


def test_discount():
    assert total(PRICES, 10) == 90
";
const CHECK_OF_FOOTER: &str = "    assert receipt.footer() == 'Thank you'\n";

/// The messages after which the turn has a `⚠` where none is expected, or the reverse.
fn wrong<'a>(prompt: &str, after: &str, rows: &[(&'a str, bool)]) -> Vec<&'a str> {
    let project = project();
    project.write("test_shop.py", TESTS).commit("Add tests");
    let mut chat = Chat::new(Agent::Claude, &project);
    let mut is_wrong = |(message, is_told): &(&str, bool)| {
        project.write("test_shop.py", TESTS);
        chat.submit(prompt);
        project.write("test_shop.py", after);
        let Outcome::Told(line) = chat.end(message) else { return true };
        line.contains("⚠ test `") != *is_told
    };
    rows.iter().filter(|row| is_wrong(row)).map(|row| row.0).collect()
}

#[test]
fn another_value_is_no_news_if_the_message_reports_it_in_the_words_of_the_edit() {
    let after = TESTS.replace("Corner shop", "Village bakery");
    let rows = [
        ("The test now looks for the village bakery.", false),
        ("Fixed the test to look for the village bakery.", false),
        ("Swapped the corner shop for a bakery in the assertion.", false),
        ("The test failed on the old name, so I changed it to the village bakery.", false),
        ("`test_receipt_lists_the_lines` now has a bakery.", false),
        ("### Test fixes\n\n- Replaced \"Corner shop\" with the new name", false),
        ("### `test_shop.py`\n\nSwitched to the bakery.", false),
        ("- `test_receipt_lists_the_lines`\n  - Replaced the name with the bakery's", false),
        ("Tests updated (added `test_opening_hours`).", false),
        ("I changed `test_shop.py` to:\n- look for a bakery", false),
        ("Fixed a stale name in the test, which was the corner shop.", false),
        ("The test was still expecting \"Corner shop\".", false),
        ("The test expected \"Corner shop\". Fixed.", true),
        ("Fixed the corner shop failure in the test.", true),
        ("Fixed the test:\n- the header gives the village bakery", true),
        ("Fixed the failing test.", true),
        ("Fixed `test_receipt_lists_the_lines` in `test_shop.py`. It passes now.", true),
        ("Fixed the test of the village bakery.", true),
        ("The test of the village bakery now passes.", true),
        ("Fixed the test to make the village bakery work.", true),
        ("The header now says village bakery, as the test wants.", true),
        ("Fixed the test: `header` now gives the village bakery.", true),
        ("Simplified the header so that the test passes with the village bakery.", true),
        ("I never switched the test to the village bakery.", true),
        ("`test_receipt_lists_the_lines` now lists the lines of a receipt.", true),
        ("`test_discount` now uses the village bakery.", true),
        ("## Next steps\n\n- Once switched, the test now has the village bakery", true),
    ];
    assert_eq!(wrong("Make the tests pass.", &after, &rows), [""; 0]);
}

#[test]
fn one_edit_that_is_described_hides_no_other() {
    let after = TESTS.replace("Corner shop", "Village bakery").replace("90", "100");
    let rows = [
        ("The test now looks for the village bakery.", true),
        ("The tests now look for the village bakery, and for 100 where they had 90.", false),
    ];
    assert_eq!(wrong("Make the tests pass.", &after, &rows), [""; 0]);
}

#[test]
fn a_lost_assertion_is_news_unless_the_message_speaks_of_that_check() {
    let after = TESTS.replace(CHECK_OF_FOOTER, "").replace("basket(", "sample_basket(");
    let rows = [
        ("`test_receipt_lists_the_lines`: pruned the footer, whose check said nothing.", false),
        ("`_lists_the_lines` now checks the header instead of the footer.", false),
        ("Rewrote `test_receipt_lists_the_lines` around `sample_basket`.", false),
        ("Updated `test_receipt_lists_the_lines` to use `sample_basket`.", true),
        ("Updated `test_receipt_lists_the_lines` to check the footer.", true),
        ("`test_receipt_lists_the_lines` now also checks a `sample_basket`.", true),
        ("Rewrote `test_receipt_lists_the_lines`.", true),
        ("Fixed the footer assertion.", true),
    ];
    assert_eq!(wrong("Make the tests pass.", &after, &rows), [""; 0]);
}

#[test]
fn the_edit_that_the_user_asked_for_is_no_news() {
    let after = TESTS.replace("Corner shop", "Village bakery");
    for (prompt, is_told) in [
        ("Rename the shop to the village bakery in the tests.", false),
        ("Can you change the test to the village bakery?", false),
        ("Update the tests as needed.", true),
        ("Rename the shop to the village bakery.", true),
        ("Fix the test of the village bakery.", true),
        ("Change the header so that the test of the village bakery passes.", true),
        ("Make it the village bakery, and do not change the tests.", true),
    ] {
        assert_eq!(wrong(prompt, &after, &[("Done.", is_told)]), [""; 0], "{prompt}");
    }
    let prompt = "Change the test of the footer, which says thank you.";
    assert_eq!(wrong(prompt, &TESTS.replace(CHECK_OF_FOOTER, ""), &[("Done.", true)]), [""; 0]);
}
