//! What warnings look for in Ruby.

use crate::scanner::conventions::{Blocks, Conventions};

pub static CONVENTIONS: Conventions = Conventions {
    silencing_comments: &[
        "rubocop:disable",
        "rubocop:todo",
        "standard:disable",
        "steep:ignore",
        "typed: ignore",
        ":nocov:",
    ],
    blocks: Blocks::EndedBy("end ensure rescue else"),
    handler: "rescue",
    broad_errors: "Exception StandardError",
    idle: &["nil"],
    raising: "raise fail",
    printing: "puts warn",
    constants: "nil true false",
    informally_abstract: "class",
    constructors: "initialize",
    modules: Some(&super::modules::MODULES),
    ..Conventions::NONE
};
