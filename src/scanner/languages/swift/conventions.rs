//! What warnings look for in Swift.

use crate::scanner::conventions::Conventions;

pub static CONVENTIONS: Conventions = Conventions {
    silencing_comments: &["swiftlint:disable", "swift-format-ignore", "periphery:ignore"],
    handler: "catch",
    empty_handlers: &["catchlet${}", "catch_{}"],
    idle: &["_=$"],
    raising: "fatalError preconditionFailure assertionFailure throw",
    printing: "print",
    constants: "nil true false",
    abstract_marks: "required open",
    constructors: "init deinit",
    modules: Some(&super::modules::MODULES),
    ..Conventions::NONE
};
