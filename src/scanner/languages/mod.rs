//! One file for each language: its table, and the few functions that the table names.

mod c;
mod common;
mod component;
mod cpp;
mod csharp;
mod evaluation;
mod go;
mod java;
mod javascript;
mod kotlin;
mod literals;
mod notebook;
mod php;
mod pragmas;
mod python;
mod ruby;
mod rust;
mod shell;
mod swift;
mod typescript;

use std::sync::OnceLock;

pub use evaluation::scripted;

use super::language::Language;
use super::rules::Rules;

pub const LANGUAGES: &[&Language] = &[
    &python::PYTHON,
    &javascript::JAVASCRIPT,
    &typescript::TYPESCRIPT,
    &typescript::TSX,
    &typescript::FLOW,
    &rust::RUST,
    &go::GO,
    &java::JAVA,
    &kotlin::KOTLIN,
    &php::PHP,
    &cpp::CPP,
    &c::C,
    &csharp::CSHARP,
    &ruby::RUBY,
    &swift::SWIFT,
    &shell::SHELL,
    &component::VUE,
    &component::SVELTE,
    &notebook::NOTEBOOK,
];

/// A language's rules, built when its first file is seen.
pub fn rules(language: &Language) -> &'static Rules {
    static RULES: [OnceLock<Rules>; LANGUAGES.len()] = [const { OnceLock::new() }; LANGUAGES.len()];
    let index = LANGUAGES.iter().position(|listed| listed.name == language.name);
    RULES[index.expect("every language is listed")]
        .get_or_init(|| Rules::new(language, &(language.grammar)()))
}

#[cfg(test)]
mod tests {
    use super::LANGUAGES;
    use crate::scanner::language::{ANY_TOKEN, Language};

    fn first_kinds(language: &Language) -> Vec<&str> {
        language.nodes.iter().take(1).copied().flatten().map(|&(kind, _)| kind).collect()
    }

    /// Dialects share tables, so a kind need only be in one of the grammars that use its table.
    #[test]
    fn every_kind_and_field_in_a_table_is_in_a_grammar() {
        for language in LANGUAGES {
            let dialects =
                LANGUAGES.iter().filter(|other| first_kinds(other) == first_kinds(language));
            let grammars: Vec<_> = dialects.map(|dialect| (dialect.grammar)()).collect();
            let has_kind = |kind, is_named| {
                grammars.iter().any(|grammar| grammar.id_for_node_kind(kind, is_named) != 0)
            };
            let nodes = language.nodes.iter().copied().flatten().map(|(kind, _)| kind);
            for kind in nodes.chain(language.operators.iter().map(|(kind, _)| kind)) {
                assert!(has_kind(kind, true), "{} has no node {kind}", language.name);
            }
            for (kind, _) in language.tokens.iter().filter(|(kind, _)| *kind != ANY_TOKEN) {
                assert!(has_kind(kind, false), "{} has no token {kind}", language.name);
            }
            for (kind, field) in language.members.iter().chain(language.targets) {
                let has_field =
                    grammars.iter().any(|grammar| grammar.field_id_for_name(field).is_some());
                assert!(
                    has_kind(kind, true) && (field.is_empty() || has_field),
                    "{} has no {kind}.{field}",
                    language.name
                );
            }
        }
    }
}
