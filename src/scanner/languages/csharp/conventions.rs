//! What warnings look for in C#.

use crate::scanner::conventions::Conventions;

pub static CONVENTIONS: Conventions = Conventions {
    silencing_comments: &["ReSharper disable"],
    silencing_code: &[
        "#pragma warning disable",
        "#nullable disable",
        "SuppressMessage(",
        "UnconditionalSuppressMessage(",
        "[ExcludeFromCodeCoverage",
    ],
    handler: "catch",
    broad_errors: "Exception",
    handler_guard: "when",
    expression_body: "=>",
    idle: &["_=$"],
    raising: "throw",
    printing: "Console",
    constants: "null true false default Task CompletedTask FromResult string Empty",
    abstract_marks: "virtual",
    modules: Some(&super::modules::MODULES),
    ..Conventions::NONE
};
