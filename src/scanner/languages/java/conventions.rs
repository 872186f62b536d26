//! What warnings look for in Java.

use crate::scanner::conventions::Conventions;

pub static CONVENTIONS: Conventions = Conventions {
    silencing_comments: &["NOPMD", "CHECKSTYLE:OFF", "CHECKSTYLE.OFF", "noinspection"],
    silencing_code: &[
        "@SuppressWarnings",
        "@java.lang.SuppressWarnings",
        "@SuppressFBWarnings",
        "@SuppressLint",
    ],
    handler: "catch",
    broad_errors: "Exception Throwable",
    raising: "throw",
    printing: "System",
    constants: "null true false new ArrayList HashMap List Map Set of Collections emptyList emptyMap emptySet Optional empty",
    trusts_grammar: true,
    unread_syntax: &["super(", "this(", "$_,", "@$...", "casefinal"],
    modules: Some(&super::modules::MODULES),
    ..Conventions::NONE
};
