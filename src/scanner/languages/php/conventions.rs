//! What warnings look for in PHP.

use crate::scanner::conventions::Conventions;

pub static CONVENTIONS: Conventions = Conventions {
    silencing_comments: &[
        "@phpstan-ignore",
        "@psalm-suppress",
        "@phan-suppress",
        "phpcs:ignore",
        "phpcs:ignoreFile",
        "phpcs:disable",
        "@codingStandardsIgnoreLine",
        "@codingStandardsIgnoreStart",
        "@codingStandardsIgnoreFile",
        "@codeCoverageIgnore",
        "@codeCoverageIgnoreStart",
        "@SuppressWarnings",
        "@noinspection",
    ],
    handler: "catch",
    broad_errors: "Exception Throwable",
    expression_body: "=>",
    raising: "throw",
    constants: "null true false NULL TRUE FALSE array",
    constructors: "__construct",
    trusts_grammar: true,
    modules: Some(&super::modules::MODULES),
    ..Conventions::NONE
};
