//! What warnings look for in shell scripts.

use crate::scanner::conventions::Conventions;

pub static CONVENTIONS: Conventions = Conventions {
    silencing_comments: &["shellcheck disable"],
    idle: &[":"],
    raising: "die fail exit",
    printing: "echo printf",
    constants: "true false",
    modules: Some(&super::modules::MODULES),
    ..Conventions::NONE
};
