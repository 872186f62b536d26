//! What warnings look for in shell scripts.

use crate::scanner::conventions::Conventions;

pub static CONVENTIONS: Conventions = Conventions {
    silencing_comments: &["shellcheck disable"],
    idle: &[":"],
    constants: "true false",
    ..Conventions::NONE
};
