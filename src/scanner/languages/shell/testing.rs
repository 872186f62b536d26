//! Tests in shell: Bats, shUnit2 and their kin.

use crate::scanner::testing::table::{BlockStyle, Meaning::*, SyntaxTrait::*, Testing};

pub static TESTING: Testing = Testing {
    files: "*_test test_*",
    redefines: true,
    blocks: BlockStyle::Keywords,
    traits: &[EndsAtLine, BareHeaders, BareMethods, Commands, WordArguments],
    words: &[
        (Function, "function"),
        (Import, "source"),
        (Modifier, "local export readonly"),
        (ElseIf, "elif"),
        (In, "in"),
        (Switch, "case"),
        (Begin, "do then"),
        (TestName, "test*"),
        (TestBlock, "test"),
        (Hook, "setUp tearDown setup teardown"),
        (Skip, "startSkipping skip"),
        (Assert, "assert* refute* ["),
        (Fail, "fail die"),
        (Inert, "echo printf"),
    ],
    ..Testing::defaults()
};
