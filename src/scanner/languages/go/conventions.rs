//! What warnings look for in Go.

use crate::scanner::conventions::Conventions;

pub static CONVENTIONS: Conventions = Conventions {
    silencing_comments: &["nolint", "lint:ignore", "lint:file-ignore", "nosec", "revive:disable"],
    empty_handlers: &["err!=nil{}", "recover()}()", "recover();$!=nil{}", "recover()!=nil{}"],
    idle: &["_=$", "_,_=$,$"],
    raising: "panic errors fmt log status ErrNotImplemented errNotImplemented",
    constants: "nil true false string int byte",
    trusts_grammar: true,
    modules: Some(&super::modules::MODULES),
    ..Conventions::NONE
};
