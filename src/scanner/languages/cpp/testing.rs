//! Tests in C and C++: GoogleTest, Catch2, doctest, Boost.Test, Unity, CMocka and Check.

use crate::scanner::testing::table::{Meaning::*, SyntaxTrait::*, Testing};

pub static TESTING: Testing = Testing {
    files: "*_test *-test *_tests *_unittest *Test *Tests *.test test_* test tests",
    signs: "TEST_CASE( gtest/gtest.h",
    traits: &[BareMethods],
    dead_region: Some("#if 0"),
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
        (Handle, "doctest boost unit_test utf"),
        (Fail, "FAIL ADD_FAILURE FAIL_CHECK BOOST_FAIL TEST_FAIL* fail"),
        (Logger, "CHECK_NOFAIL"),
        (Inert, "printf fprintf puts SUCCEED INFO CAPTURE WARN*"),
    ],
    ..Testing::defaults()
};
