//! What warnings look for in shell scripts.

use crate::scanner::conventions::Conventions;

pub static CONVENTIONS: Conventions = Conventions {
    silencing_comments: &["shellcheck disable"],
    idle: &[":"],
    raising: "echo printf die fail exit",
    constants: "true false",
    modules: Some(&super::modules::MODULES),
    ..Conventions::NONE
};
