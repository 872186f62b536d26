//! What warnings look for in Swift.

use crate::scanner::conventions::Conventions;

pub static CONVENTIONS: Conventions = Conventions {
    silencing_comments: &["swiftlint:disable", "periphery:ignore"],
    handler: "catch",
    idle: &["_=$"],
    raising: "fatalError preconditionFailure assertionFailure throw",
    constants: "nil true false",
    abstract_marks: "required open",
    constructors: "init deinit",
    ..Conventions::NONE
};
