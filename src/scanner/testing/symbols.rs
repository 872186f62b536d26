//! Which symbols of an outline belong to tests.

use std::ops::Range;

use super::meaning::Meaning;
use super::paths::has_test_name;
use crate::scanner::Language;
use crate::scanner::layout::source::Source;
use crate::scanner::outline::Outline;
use crate::text::words_of;

/// `heads` has the bytes from the start of each symbol to its name, where its marks stand.
pub fn mark_symbols(
    language: &Language,
    source: &Source,
    outline: &mut Outline,
    heads: impl Iterator<Item = Range<usize>>,
) {
    let table = language.testing;
    let mut in_tests = Vec::with_capacity(outline.scopes.len());
    for scope in &outline.scopes {
        in_tests
            .push(is_suite_name(&scope.name) || scope.outer.is_some_and(|outer| in_tests[outer]));
    }
    for (symbol, head) in outline.symbols.iter_mut().zip(heads) {
        let mut head = source.token_index(head.start)..source.token_index(head.end);
        // In `#[cfg(test)]`, the word marks no test.
        let is_mark = |index: usize| {
            let word = std::str::from_utf8(source.token(index)).unwrap_or_default();
            matches!(source.token_before(index), b"@" | b"[" | b":" | b"." | b",")
                && table.meanings(word).has(Meaning::TestMark)
        };
        let is_marked = matches!(source.token(head.start), b"@" | b"#" | b"[") && head.any(is_mark);
        let is_named = match symbol.kind.is_type() {
            true => is_suite_name(&symbol.name),
            false => has_test_name(table, &symbol.name),
        };
        symbol.is_test |=
            is_marked || is_named || symbol.scope.is_some_and(|scope| in_tests[scope]);
    }
}

/// `tests`, `TestCart` or `CartTest`, but not `Contest`.
fn is_suite_name(name: &str) -> bool {
    let is_word =
        |word: Option<&String>| word.is_some_and(|word| word == "test" || word == "tests");
    name.contains("est") && {
        let words = words_of(name);
        is_word(words.first()) || is_word(words.last())
    }
}
