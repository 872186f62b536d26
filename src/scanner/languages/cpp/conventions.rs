//! What warnings look for in C++.

use crate::scanner::conventions::Conventions;

pub static CONVENTIONS: Conventions = Conventions {
    silencing_comments: &[
        "NOLINT",
        "NOLINTNEXTLINE",
        "NOLINTBEGIN",
        "cppcheck-suppress",
        "coverity[",
        "GCOVR_EXCL_LINE",
        "GCOVR_EXCL_START",
    ],
    silencing_code: &[
        "#pragma…diagnostic ignored",
        "#pragma warning…disable",
        "#pragma warning…suppress",
        "_Pragma(…diagnostic ignored",
        "[[gsl::suppress",
        "[[clang::suppress",
    ],
    handler: "catch",
    broad_errors: "exception",
    idle: &["(void)$"],
    raising: "throw assert abort exit",
    printing: "fprintf printf puts",
    constants: "true false nullptr NULL std nullopt",
    modules: Some(&super::modules::MODULES),
    ..Conventions::NONE
};
