//! Tests in C and C++: GoogleTest, Catch2, doctest, Boost.Test, Unity, CMocka and Check.

use crate::scanner::testing::table::{Meaning::*, SyntaxTrait::*, Testing};

pub static TESTING: Testing = Testing {
    files: "*_test *-test *_tests *_unittest *Test *Tests *.test test_* test tests",
    signs: "TEST_CASE( gtest/gtest.h",
    traits: &[BareMethods],
    dead_region: Some("#if 0"),
    macros_as_functions,
    words: &[
        (Class, "class struct namespace"),
        (Import, "using typedef"),
        (Modifier, "const constexpr static inline auto new virtual"),
        (In, ":"),
        (Switch, "switch"),
        (Try, "try"),
        (Catch, "catch"),
        (Throw, "throw"),
        (Access, "->"),
        (True, "AssertionSuccess"),
        (False, "AssertionFailure"),
        (Null, "nullptr NULL"),
        (This, "this"),
        (TestName, "test_*"),
        (Launcher, "main"),
        (TestBlock, "TEST TEST_F TEST_P TYPED_TEST TYPED_TEST_P SCENARIO TEST_CASE* START_TEST"),
        (TestBlock, "TEMPLATE_TEST_CASE BOOST_AUTO_TEST_CASE* BOOST_FIXTURE_TEST_CASE Test"),
        (TitleFirst, "BOOST_*"),
        (SuiteBlock, "TEST_SUITE"),
        (Subtest, "SECTION SUBCASE GIVEN WHEN THEN"),
        (Skip, "GTEST_SKIP SKIP TEST_IGNORE* skip disabled"),
        (SkippedName, "DISABLED_* [.* [!hide* [!mayfail* [!shouldfail*"),
        (ExpectsFailure, "[!mayfail* [!shouldfail* should_fail may_fail"),
        (Assert, "EXPECT_* ASSERT* REQUIRE* CHECK* BOOST_CHECK* BOOST_REQUIRE* BOOST_TEST"),
        (Assert, "assert* TEST_ASSERT* ck_assert* cr_assert* cr_expect* QCOMPARE QVERIFY"),
        (Handle, "doctest boost unit_test utf Catch Matchers"),
        (Fail, "FAIL ADD_FAILURE FAIL_CHECK BOOST_FAIL TEST_FAIL* fail"),
        (Logger, "CHECK_NOFAIL CHECKED_*"),
        (MockMaker, "Mock* NiceMock StrictMock"),
        (Inert, "printf fprintf puts SUCCEED INFO CAPTURE SCOPED_TRACE WARN*"),
    ],
    ..Testing::defaults()
};

/// `#define SAME(a, b) CHECK(a == b)` becomes `_ SAME(a, b){ CHECK(a == b);}`, padded to its length.
fn macros_as_functions(text: &[u8]) -> Option<Vec<u8>> {
    const KEYWORD: &[u8] = b"#define ";
    let (mut rewritten, mut read) = (None, 0);
    for start in memchr::memmem::find_iter(text, KEYWORD) {
        if start < read {
            continue;
        }
        let goes_on = |end: usize| matches!(text[start..end], [.., b'\\'] | [.., b'\\', b'\r']);
        let mut ends = memchr::memchr_iter(b'\n', &text[start..]).map(|end| start + end);
        let line = start..ends.find(|&end| !goes_on(end)).unwrap_or(text.len());
        read = line.end;
        let Some(mut function) = as_function(&text[start + KEYWORD.len()..line.end]) else {
            continue;
        };
        function.resize(line.len(), b' ');
        rewritten.get_or_insert_with(|| text.to_vec())[line].copy_from_slice(&function);
    }
    rewritten
}

/// Nothing for a macro without parameters, or one that pastes tokens or takes any number of them.
fn as_function(definition: &[u8]) -> Option<Vec<u8>> {
    let definition =
        str::from_utf8(definition).ok()?.replace("\\\r\n", " \n").replace("\\\n", " \n");
    let (head, body) = definition.split_once(')')?;
    let (name, _) = head.split_once('(')?;
    if name.contains(' ') || ["##", "...", "//"].iter().any(|it| definition.contains(it)) {
        return None;
    }
    // `if (!(ok)) failures++` is an assertion by its name alone.
    let spells =
        |word: &str| body.split(|it: char| !it.is_alphanumeric() && it != '_').any(|it| it == word);
    if spells("if") {
        return None;
    }
    // `do { ... } while (0)` is only there to take a `;`.
    let once = body.split_once("do").filter(|(space, _)| space.trim().is_empty());
    let body = match once.and_then(|(space, rest)| Some((space, rest.rsplit_once("while")?))) {
        Some((space, (block, end))) => {
            format!("{space}{block}{}", "\n".repeat(end.matches('\n').count()))
        }
        None => body.to_owned(),
    };
    Some(format!("_ {head}){{{body};}}").into_bytes())
}
