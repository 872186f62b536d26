//! Tests in Go: `testing`, testify, Ginkgo and Gomega.

use crate::scanner::testing::table::{Meaning::*, SyntaxTrait::*, Testing};

pub static TESTING: Testing = Testing {
    files: "*_test",
    needs_file_name: true,
    traits: &[EndsAtLine, BareHeaders, NameFirst],
    comment_marks: &["//go:", "// +"],
    words: &[
        (Function, "func"),
        (Class, "type"),
        (Import, "import package"),
        (Modifier, "var const go defer"),
        (In, "range"),
        (Switch, "switch select"),
        (Null, "nil"),
        (TestName, "Test* Fuzz*"),
        (TestBlock, "It Specify XIt PIt FIt DescribeTable"),
        (SuiteBlock, "Describe Context When XDescribe PDescribe FDescribe XContext PContext"),
        (Row, "Entry"),
        (TitleFirst, "Entry"),
        (Subtest, "Run"),
        (Hook, "TestMain SetupTest SetupSuite BeforeEach AfterEach"),
        (Launcher, "TestMain"),
        (Skip, "Skip Skipf SkipNow"),
        (SkippedName, "XIt PIt XDescribe PDescribe XContext PContext"),
        (SkipIf, "build"),
        (Only, "FIt FDescribe"),
        (Assert, "assert* Assert* require* Require"),
        (Subject, "Expect Eventually"),
        (Handle, "t tt tb b f T s suite is c g"),
        (Runner, "t tb T"),
        (HandleAssert, "Equal* NotEqual* True False Nil NotNil NoErr* Len Contains Empty NotEmpty"),
        (Fail, "Error Errorf Fatal Fatalf Fail FailNow"),
        (Pass, "Exit"),
        (Logger, "ObjectsAre*"),
        (MockMaker, "NewMock*"),
        (Wildcard, "Anything"),
        (Pop, "delete"),
        (Inert, "Log Logf Print* Helper Parallel Cleanup"),
    ],
    ..Testing::defaults()
};
