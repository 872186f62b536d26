//! What warnings look for in Kotlin.

use crate::scanner::conventions::Conventions;

pub static CONVENTIONS: Conventions = Conventions {
    silencing_comments: &["ktlint-disable", "noinspection"],
    silencing_code: &[
        "@Suppress(",
        "@SuppressLint",
        "@SuppressWarnings",
        "@file:Suppress",
        "@kotlin.Suppress",
    ],
    handler: "catch",
    broad_errors: "Exception Throwable",
    expression_body: "=",
    idle: &["Unit"],
    raising: "TODO throw error",
    printing: "println",
    constants: "null true false listOf mapOf setOf emptyList emptyMap emptySet",
    constructors: "constructor",
    modules: Some(&crate::scanner::languages::java::modules::MODULES),
    ..Conventions::NONE
};
