//! What warnings look for in Rust.

use crate::scanner::conventions::Conventions;

pub static CONVENTIONS: Conventions = Conventions {
    silencing_code: &[
        "#[allow(",
        "#![allow(",
        "#[expect(",
        "#![expect(",
        "#[cfg_attr(…allow(",
        "#![cfg_attr(…allow(",
        "#[coverage(off",
        "#[cfg(not(tarpaulin_include",
    ],
    empty_handlers: &["Err(_)=>{}", "Err(_)=>()", "Err(_e)=>{}", "Err(_err)=>{}"],
    idle: &["let_=$", "let_=&$", "let_=($,$)"],
    raising: "todo unimplemented panic unreachable Err bail anyhow",
    printing: "println eprintln",
    constants: "true false None Ok Some Vec String HashMap Default new default vec to_string to_owned into",
    trusts_grammar: true,
    unread_syntax: &[
        "macro_rules!",
        "macro$(",
        "implconst",
        "consttrait",
        "trait$=",
        "{#[",
        ",#[",
        "wheredyn",
        ",dyn",
        "():",
        "struct$where",
        "type$;",
        "#!/",
    ],
    modules: Some(&super::modules::MODULES),
    ..Conventions::NONE
};
